"""Phase retrieval on the unit circle, small enough that every critical point can be found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from learning_dynamics._arguments import array, count, positive
from learning_dynamics._arrays import Floats


@dataclass(frozen=True)
class CircleLosses:
    """A batch of losses L(φ) = mean ((x·w)² − (x·w*)²)²/4, with w = (cos φ, sin φ) and w* = (1, 0).

    Each is a constant plus Re(a e^(2iφ) + b e^(4iφ)), with a = `second` and b = `fourth`.
    """

    second: NDArray[np.complex128]
    fourth: NDArray[np.complex128]

    @classmethod
    def from_inputs(cls, inputs: ArrayLike) -> "CircleLosses":
        """`inputs` is datasets × samples × 2."""
        squares = (array("inputs", inputs, None, None, 2) @ np.array([1, -1j])) ** 2
        return cls(-np.mean(squares * squares.real, axis=1) / 8, np.mean(squares**2, axis=1) / 32)

    def derivative(self, angles: ArrayLike, order: int) -> Floats:
        """The derivative of this `order` at `angles`, whose last axis runs over the datasets."""
        count("order", order)
        if np.isinf(angles).any():  # NaN passes: it marks a missing critical point
            raise ValueError("angles must not be infinite")
        turn = np.exp(2j * np.asarray(angles, dtype=float))
        return np.asarray(((2j) ** order * self.second * turn + (4j) ** order * self.fourth * turn**2).real)

    def descend(self, angles: ArrayLike, *, step_size: float, steps: int) -> Floats:
        """The angles after `steps` steps of φ⁺ = φ − η L′(φ), with η = `step_size`."""
        angles = array("angles", angles, len(self.second))
        positive(step_size=step_size)
        count("steps", steps, least=0)
        for _ in range(steps):
            angles = angles - step_size * self.derivative(angles, 1)
        return angles

    def critical_points(self) -> Floats:
        """4 × datasets: the critical angles in (−π/2, π/2], and NaN where a loss has fewer than four.

        They are the roots on the unit circle of 2b z⁴ + a z³ − ā z − 2b̄, with z = e^(2iφ).
        """
        if np.any((self.second == 0) & (self.fourth == 0)):
            raise ValueError("A loss is constant, so every angle is critical; drop that dataset")
        floor = 1e-11 * np.abs(self.second)  # the companion matrix divides by b
        fourth = np.where(np.abs(self.fourth) < floor, floor, self.fourth)
        companions = np.tile(np.eye(4, k=-1, dtype=complex), (len(fourth), 1, 1))
        row = [-self.second, np.zeros_like(fourth), self.second.conj(), 2 * fourth.conj()]
        companions[:, 0] = np.transpose(np.array(row) / (2 * fourth))
        roots = np.linalg.eigvals(companions).T
        return np.where(np.abs(np.abs(roots) - 1) < 1e-7, np.angle(roots) / 2, np.nan)


@dataclass(frozen=True)
class HessianLaws:
    """Draws of L″ under four laws. The first three are taken at the same trained angles."""

    angles: Floats
    population: Floats  # of the population loss sin²φ
    fresh: Floats  # of a new dataset
    same_data: Floats  # of the dataset that was trained on
    critical: Floats  # at the critical points of the training datasets


def hessian_laws(
    training: CircleLosses,
    fresh: CircleLosses,
    starts: ArrayLike,
    *,
    step_size: float,
    steps: int,
    overlaps: tuple[float, float],
) -> HessianLaws:
    """Descend each `training` loss from its start, and keep the points with |cos φ| between `overlaps`.

    >>> inputs = np.random.default_rng(0).normal(size=(2, 500, 8, 2))
    >>> training, fresh = map(CircleLosses.from_inputs, inputs)
    >>> laws = hessian_laws(training, fresh, np.ones(500), step_size=0.1, steps=3, overlaps=(0, 1))
    >>> laws.fresh.shape, bool(np.allclose(laws.population, 2 * np.cos(2 * laws.angles)))
    ((500,), True)
    """
    low, high = overlaps
    if not 0 <= low < high <= 1:
        raise ValueError(f"overlaps must be (low, high) with 0 ≤ low < high ≤ 1, not {overlaps}")
    if fresh.second.shape != training.second.shape:
        raise ValueError("fresh must hold one dataset for each of training's")

    def in_band(angles: Floats) -> NDArray[np.bool_]:
        return np.asarray((low < np.abs(np.cos(angles))) & (np.abs(np.cos(angles)) < high))

    trained, critical = training.descend(starts, step_size=step_size, steps=steps), training.critical_points()
    kept = in_band(trained)
    return HessianLaws(
        angles=trained[kept],
        population=2 * np.cos(2 * trained[kept]),
        fresh=fresh.derivative(trained, 2)[kept],
        same_data=training.derivative(trained, 2)[kept],
        critical=training.derivative(critical, 2)[in_band(critical)],
    )
