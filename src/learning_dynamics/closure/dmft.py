"""The dynamical mean-field theory of training on reused data: the limit d → ∞ at fixed α = n/d.

Training reads the data only along the directions that W has visited, and each gradient opens at most q new
ones. Given the past, the data along a new direction are fresh Gaussians plus f/√α, where f is the part of the
force g that opened it. That shift is the whole memory term, so no Jacobian is formed and Q is never inverted.
"""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics.arguments import Floats
from learning_dynamics.closure.problem import Problem
from learning_dynamics.closure.training import descend, refuse_oversize
from learning_dynamics.closure.trajectory import Trajectory

_NEGLIGIBLE = 1e-10  # of a force's size: a smaller new part is rounding error


@dataclass(frozen=True)
class Solution(Trajectory):
    """The limit of training, as a run in few dimensions whose examples are quadrature points.

    The coordinates are orthonormal directions: the teacher's, the rest of W⁰, and then q for each time.
    """

    innovations: Floats  # f, of shape points × q(steps + 1): the forces, orthonormalised in order of time
    loadings: Floats  # E[g fᵀ], with q rows for each time: the forces are g = `loadings` f

    @property
    def initial_span(self) -> int:
        """The number of leading coordinates that training did not open. They are independent Gaussians."""
        return int(self.inputs.shape[1] - self.innovations.shape[1])


def solve(
    problem: Problem,
    *,
    rng: np.random.Generator,
    points: int = 16384,
    memory: bool = True,
    noise: bool = True,
) -> Solution:
    """Solve the equations given under `Response` forward in time, on `points` scrambled Sobol points.

    `rng` only scrambles the points: two solves differ by the quadrature error. The equations are derived
    heuristically. Two wrong theories serve as controls: `memory=False` sets R_W = 0 in the examples' fields,
    and `noise=False` sets ξ = 0, which leaves nothing to remember and so trains on the population loss.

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
    bath = _Bath(_gaussian_points(points, dimension, rng), span, problem.sample_ratio, memory, noise)
    run = descend(problem, bath.inputs.T, bath.gradient)
    return Solution(
        problem, run.inputs, run.states, run.gradients, run.losses, bath.innovations.T, bath.loadings
    )


def _gaussian_points(points: int, dimension: int, rng: np.random.Generator) -> Floats:
    """Quadrature points for N(0, I), one a column."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    cells = qmc.Sobol(dimension, bits=30, rng=rng).random(points)
    return np.ascontiguousarray(ndtri(cells + 2.0**-31).T)  # the middle of each cell, so never 0


class _Bath:
    """The training data, revealed as the gradients ask for it. Its arrays have one column a point."""

    def __init__(self, gaussians: Floats, span: int, sample_ratio: float, memory: bool, noise: bool) -> None:
        self.inputs = gaussians.copy()
        self.innovations = np.zeros_like(gaussians[span:])
        self.loadings = np.zeros((len(self.innovations),) * 2)
        self._gaussians, self._span, self._opened = gaussians, span, 0
        self._memory = memory / math.sqrt(sample_ratio)
        self._noise = noise / math.sqrt(sample_ratio)

    def gradient(self, forces: Floats) -> Floats:
        """G = E[g εᵀ] + E[g fᵀ]/√α: the drift along known directions, and the noise ξ."""
        points, q = forces.shape
        span, start, stop = self._span, self._opened, self._opened + q
        self.innovations[start:stop] = _innovation(forces.T, self.innovations[:start])
        self.inputs[span + start : span + stop] += self._memory * self.innovations[start:stop]
        self.loadings[start:stop, :stop] = (self.innovations[:stop] @ forces).T / points
        self._opened = stop

        gradient = np.zeros((q, len(self.inputs)))
        gradient[:, : span + start] = (self._gaussians[: span + start] @ forces).T / points
        gradient[:, span : span + stop] += self._noise * self.loadings[start:stop, :stop]
        return gradient


def _innovation(forces: Floats, earlier: Floats) -> Floats:
    """Rows f with E[f fᵀ] = I that span what `forces` adds to `earlier`, and zero rows for a lack of rank."""
    points = forces.shape[1]
    new = forces
    for _ in range(2):  # the second pass removes the first's rounding error
        new = new - (new @ earlier.T / points) @ earlier
    directions, sizes, _ = np.linalg.svd(new.T, full_matrices=False)
    return np.asarray(math.sqrt(points) * (directions * (sizes > _NEGLIGIBLE * np.linalg.norm(forces))).T)
