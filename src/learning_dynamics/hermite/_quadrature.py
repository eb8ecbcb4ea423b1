"""Gaussian moments of a vector of functions, by the trapezoid rule, refined until they settle."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.hermite._polynomials import Basis

_FINEST_STEP = 1e-3
_CHUNK = 512  # nodes evaluated at once


@dataclass(frozen=True)
class Moments:
    """Of functions g_i. P projects on the basis."""

    projection: Floats  # E[He_γ g_i]/√γ!
    gram: Floats  # E[g_i g_j], for the first few i only
    tail_gram: Floats  # E[(g_i − P g_i)(g_j − P g_j)]
    nodes: int

    def distance(self, other: "Moments") -> float:
        """The largest difference in a coefficient, a tail norm or a tail product, in units of max ‖g_i‖."""
        tails, other_tails = np.sqrt(self.tail_gram.diagonal()), np.sqrt(other.tail_gram.diagonal())
        scale = np.hypot(np.linalg.norm(self.projection, axis=0), tails).max()
        changes = (
            self.projection - other.projection,
            tails - other_tails,
            (self.tail_gram - other.tail_gram) / scale,
        )
        return float(max(np.abs(change).max() for change in changes) / scale)


def refined_moments(
    functions: Callable[[Floats], Floats], basis: Basis, *, leading: int, tolerance: float, max_nodes: int
) -> tuple[Moments, float]:
    """The moments on the first grid within `tolerance` of the one before it, and that distance.

    `functions` maps n × k points to n rows of values. `gram` gets `leading` rows.
    Each grid is finer and also wider than the last, so that both sources of error show.
    """
    k = basis.multi_indices.shape[1]
    turning_point = 2 * math.sqrt(max(basis.degrees[-1], 4) + 0.5)  # He_γ √density decays beyond it
    step, radius = 3 / turning_point, turning_point + 5
    _require_room(k, step / 1.5, radius + 0.5, max_nodes, "two grids cannot be compared")
    moments = _moments(functions, basis, leading, _grid(k, step, radius))
    error = math.inf
    while not error <= tolerance:
        step, radius = step / 1.5, radius + 0.5
        _require_room(k, step, radius, max_nodes, f"the quadrature error is still {error:.1e}")
        coarse, moments = moments, _moments(functions, basis, leading, _grid(k, step, radius))
        error = moments.distance(coarse)
    return moments, error


def _require_room(k: int, step: float, radius: float, max_nodes: int, state: str) -> None:
    if step < _FINEST_STEP:
        raise ConvergenceError(
            f"{state} on the finest grid. Likely causes: very large weights, or a teacher with a kink. "
            "Raise tolerance."
        )
    ball = math.pi ** (k / 2) / math.gamma(k / 2 + 1) * (radius / step) ** k
    if ball > max_nodes:
        raise ConvergenceError(
            f"{state}, and the next grid needs about {ball:.1e} nodes, over max_nodes = {max_nodes:,}. "
            "Likely causes: k above 3, large weights, or a teacher with a kink. "
            "Raise max_nodes or tolerance."
        )


def _grid(k: int, step: float, radius: float) -> list[tuple[Floats, Floats]]:
    """The lattice points in a ball, with the square roots of their weights, in chunks."""
    count = int(radius / step)
    axis = step * np.arange(-count, count + 1.0)
    z = np.empty((1, 0))
    for _ in range(k):
        z = np.column_stack([z.repeat(len(axis), axis=0), np.tile(axis, len(z))])
        z = z[(z * z).sum(axis=1) <= radius**2]
    root = (step / math.sqrt(2 * math.pi)) ** (k / 2) * np.exp(-(z * z).sum(axis=1, keepdims=True) / 4)
    return [(z[at : at + _CHUNK], root[at : at + _CHUNK]) for at in range(0, len(z), _CHUNK)]


def _moments(
    functions: Callable[[Floats], Floats], basis: Basis, leading: int, grid: list[tuple[Floats, Floats]]
) -> Moments:
    """Two passes, so that each tail is formed at the nodes: a difference of squared norms would cancel."""

    def weighted() -> Iterator[tuple[Floats, Floats]]:
        for z, root in grid:
            yield root * basis.evaluate(z) / np.sqrt(basis.weights), root * functions(z)

    stacked = sum(np.hstack([hermite, values[:, :leading]]).T @ values for hermite, values in weighted())
    projection, gram = np.vsplit(np.asarray(stacked), [len(basis.weights)])
    tails = (values - hermite @ projection for hermite, values in weighted())
    return Moments(projection, gram, np.asarray(sum(t.T @ t for t in tails)), sum(len(z) for z, _ in grid))
