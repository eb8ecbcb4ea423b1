"""The dynamical mean-field theory of training on reused data: the limit d → ∞ at fixed α = n/d.

Training reads the data only along the directions that W has visited, and each gradient opens at most q new
ones. Given the past, the data along a new direction are fresh Gaussians plus f/√α, where f is the part of the
force g that opened it. That shift is the whole memory term, so no Jacobian is formed and Q is never inverted.
"""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.closure._problem import Problem
from learning_dynamics.closure._training import descend, refuse_oversize
from learning_dynamics.closure._trajectory import Trajectory

_NEGLIGIBLE = 1e-10  # of a force's size: a smaller new part is rounding error
_WORTH_OPENING = 3.0  # in units of the quadrature noise, 1/√points


@dataclass(frozen=True)
class Solution(Trajectory):
    """The limit of training, as a run in few dimensions whose examples are quadrature points.

    The coordinates are orthonormal directions: the teacher's, the rest of W⁰, and then up to q for each time.
    """

    innovations: Floats  # f, with a row for each point: the forces, orthonormalised in order of time
    opened: tuple[int, ...]  # how many innovations the first t gradients have opened

    @property
    def initial_span(self) -> int:
        """The number of leading coordinates that training did not open. They are independent Gaussians."""
        return int(self.inputs.shape[1] - self.innovations.shape[1])


def solve(
    problem: Problem,
    *,
    rng: np.random.Generator,
    points: int = 16384,
    compress: bool = False,
    memory: bool = True,
    noise: bool = True,
) -> Solution:
    """Solve the equations given under `Response` forward in time, on `points` scrambled Sobol points.

    `rng` only scrambles the points: two solves differ by the quadrature error. The equations are derived
    heuristically. Two wrong theories serve as controls: `memory=False` sets R_W = 0 in the examples' fields,
    and `noise=False` sets ξ = 0, which leaves nothing to remember and so trains on the population loss.

    Every direction that is opened adds quadrature noise to the gradients, and successive forces are nearly
    dependent. With `compress`, a force opens one only once its new part exceeds 3/√`points` of its size.
    The limit is the same, and past about 30 steps the error is several times smaller.

    >>> from learning_dynamics.closure import preset
    >>> solution = solve(preset("gd"), rng=np.random.default_rng(0), points=1024)
    >>> solution.correlations.shape, solution.losses[[0, -1]].round(2).tolist()
    ((31, 31, 3, 3), [0.18, 0.02])
    """
    span = max(problem.student.widths.k, problem.k + problem.rows)
    dimension = span + problem.rows * (problem.steps + 1)
    if points < 4 * dimension or points & (points - 1):
        raise ValueError(f"points must be a power of two, and at least {4 * dimension} here, not {points}")
    refuse_oversize(points, dimension, "use fewer points or steps")
    cut = _WORTH_OPENING / math.sqrt(points) if compress else 0.0
    bath = _Bath(_gaussian_points(points, dimension, rng), span, problem, cut, memory, noise)
    run = descend(problem, bath.inputs.T, bath.gradient)
    opened = bath.opened[-1]
    return Solution(
        problem,
        inputs=run.inputs[:, : span + opened],
        states=tuple(state.with_direct(state.direct[:, : span + opened]) for state in run.states),
        gradients=run.gradients[:, :, : span + opened],
        losses=run.losses,
        innovations=bath.innovations[:opened].T,
        opened=tuple(bath.opened),
    )


def _gaussian_points(points: int, dimension: int, rng: np.random.Generator) -> Floats:
    """Quadrature points for N(0, I), one a column."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    cells = qmc.Sobol(dimension, bits=30, rng=rng).random(points)
    return np.ascontiguousarray(ndtri(cells + 2.0**-31).T)  # the middle of each cell, so never 0


class _Bath:
    """The training data, revealed as the gradients ask for it. Its arrays have one column a point."""

    def __init__(
        self, gaussians: Floats, span: int, problem: Problem, cut: float, memory: bool, noise: bool
    ) -> None:
        self.inputs = gaussians.copy()
        self.innovations = np.zeros(gaussians[span:].shape)
        self.opened = [0]
        self._gaussians, self._span, self._cut = gaussians, span, cut
        self._memory = memory / math.sqrt(problem.sample_ratio)
        self._noise = noise / math.sqrt(problem.sample_ratio)

    def gradient(self, forces: Floats) -> Floats:
        """G = E[g εᵀ] + E[g fᵀ]/√α: the drift along known directions, and the noise ξ."""
        points, q = forces.shape
        span, start = self._span, self.opened[-1]
        new = _innovation(forces.T, self.innovations[:start], self._cut)
        stop = start + len(new)
        self.innovations[start:stop] = new
        self.inputs[span + start : span + stop] += self._memory * new
        self.opened.append(stop)

        gradient = np.zeros((q, len(self.inputs)))
        gradient[:, : span + start] = (self._gaussians[: span + start] @ forces).T / points
        gradient[:, span : span + stop] += self._noise * (self.innovations[:stop] @ forces).T / points
        return gradient


def _innovation(forces: Floats, earlier: Floats, cut: float) -> Floats:
    """Rows f with E[f fᵀ] = I that span what `forces` adds to `earlier`, but for parts below the `cut`.

    With no cut there are always q rows, of which some are zero for a lack of rank.
    """
    points = forces.shape[1]
    new = forces
    for _ in range(2):  # the second pass removes the first's rounding error
        new = new - (new @ earlier.T / points) @ earlier
    directions, sizes, _ = np.linalg.svd(new.T, full_matrices=False)
    kept = sizes > max(cut, _NEGLIGIBLE) * np.linalg.norm(forces)
    return np.asarray(math.sqrt(points) * (directions[:, kept] if cut else directions * kept).T)
