"""From the mean-field state to the law of the Hessian in W, on a fresh probe or on the training data."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics import wishart
from learning_dynamics._arrays import Floats
from learning_dynamics.closure._dmft import Solution

_FAR_SCALES = (2.0, 4.0, 16.0)  # in standard deviations: stand-ins for the Gaussian's unbounded support
_FAR_POINTS = 1024


@dataclass(frozen=True)
class HessianLaw:
    """The limit of (1/n) Σ T ⊗ x xᵀ: a block Wishart bulk, bordered by the directions that T depends on."""

    blocks: wishart.BlockLaw  # ν_t
    kernel: wishart.Kernel  # the Schur complement F on those directions, of which the teacher's come first
    k: int
    rare_blocks: Floats  # T at inputs too far out for the quadrature to reach


def fresh_law(solution: Solution, t: float, *, points: int = 4096, spread: float = 1.0) -> HessianLaw:
    """The law after t steps on inputs that training never saw. It needs only M(t), Q(t,t) and φ(t).

    With ζ ~ N(0, I_(k+q)), z = ζ[:k] and u = Mz + (Q − MMᵀ)^½ ζ[k:], ν_t is the law of T(u, z) and
    F = E[αBD ⊗ ζζᵀ]. The expectation is over the solution's first `points` points, or all if it has fewer.

    A `spread` above one widens the points by that factor and weights them back, which resolves the large
    blocks that shape the right edge. The law's atoms then have unequal weights.

    >>> from learning_dynamics.closure import preset, solve
    >>> solution = solve(preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> fresh_law(solution, 10).blocks.atoms.shape
    (2048, 3, 3)
    """
    _require_solution(solution)
    if not 1 <= spread <= 3:
        raise ValueError(f"spread must lie between 1 and 3, not at {spread}")
    if points < 1:
        raise ValueError(f"points must be positive, not {points}")
    problem = solution.problem
    standard = solution.inputs[:points, : problem.k + problem.rows]
    zeta, weights = spread * standard, np.exp((1 - spread**2) / 2 * np.sum(standard**2, axis=1))
    law = wishart.BlockLaw(_fresh_blocks(solution, t, zeta), alpha=problem.sample_ratio, weights=weights)
    return HessianLaw(law, wishart.teacher_kernel(law, zeta), problem.k, _rare_blocks(solution, t))


def same_data_law(solution: Solution, t: float) -> HessianLaw:
    """The law after t steps on the training inputs, whose blocks are the mean-field process's own T^t.

    With K = αBD, x the inputs along the directions visited so far, and f the innovations that opened them,

        F = E[K ⊗ x xᵀ] + E[K ⊗ x fᵀ] (αB ⊗ I − E[K ⊗ f fᵀ])⁻¹ E[K ⊗ f xᵀ].

    The second term is there because the data along all other directions are orthogonal to f.

    >>> from learning_dynamics.closure import preset, solve
    >>> solution = solve(preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> fresh, same = (law(solution, 20).blocks.mean.trace() for law in (fresh_law, same_data_law))
    >>> bool(same > fresh)  # training has fitted these examples, and the loss bends most near zero
    True
    """
    _require_solution(solution)
    problem = solution.problem
    law = wishart.BlockLaw(solution.derivatives(t).T, alpha=problem.sample_ratio)
    opened = solution.opened[math.ceil(t)]
    x, f = solution.inputs[:, : solution.initial_span + opened], solution.innovations[:, :opened]

    def kernel(b: Floats, dressed: Floats) -> Floats:
        cross = law.lift(dressed, x, f)
        constraint = law.alpha * np.kron(b, np.eye(opened)) - law.lift(dressed, f, f)
        return np.asarray(law.lift(dressed, x, x) + cross @ np.linalg.solve(constraint, cross.T))

    return HessianLaw(law, kernel, problem.k, _rare_blocks(solution, t))


def _require_solution(solution: Solution) -> None:
    if not isinstance(solution, Solution):
        raise ValueError("pass a solution from `solve`; for a simulated run, use `network.fresh_hessian`")


def _fresh_blocks(solution: Solution, t: float, zeta: Floats) -> Floats:
    problem, theta = solution.problem, solution.state(t)
    overlap, rest = np.hsplit(theta.direct, [problem.k])
    left, spread, _ = np.linalg.svd(rest, full_matrices=False)
    reduced = theta.with_direct(np.hstack([overlap, (left * spread) @ left.T]))
    return np.asarray(problem.derivatives(reduced, zeta, problem.targets(zeta)).T)


def _rare_blocks(solution: Solution, t: float) -> Floats:
    zeta = solution.inputs[:_FAR_POINTS, : solution.problem.k + solution.problem.rows]
    return _fresh_blocks(solution, t, np.vstack([scale * zeta for scale in _FAR_SCALES]))
