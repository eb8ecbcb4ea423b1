"""From the mean-field state to the law of the Hessian in W, on a fresh probe or on the training data."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics import wishart
from learning_dynamics.arguments import Floats
from learning_dynamics.closure.dmft import Solution

_FAR_SCALES = (2.0, 4.0, 16.0)  # in standard deviations: stand-ins for the Gaussian's unbounded support
_FAR_POINTS = 1024


@dataclass(frozen=True)
class HessianLaw:
    """The limit of (1/n) Σ T ⊗ x xᵀ: a block Wishart bulk, bordered by the directions that T depends on."""

    blocks: wishart.BlockLaw  # ν_t
    kernel: wishart.Kernel  # the Schur complement F on those directions, of which the teacher's come first
    k: int
    rare_blocks: Floats  # T at inputs too far out for the quadrature to reach


def fresh_law(solution: Solution, t: float, *, points: int = 4096) -> HessianLaw:
    """The law after t steps on inputs that training never saw. It needs only M(t), Q(t,t) and φ(t).

    With ζ ~ N(0, I_(k+q)), z = ζ[:k] and u = Mz + (Q − MMᵀ)^½ ζ[k:], ν_t is the law of T(u, z) and
    F = E[αBD ⊗ ζζᵀ]. The expectation is over the solution's first `points` points, or all if it has fewer.
    """
    _require_solution(solution)
    if points < 1:
        raise ValueError(f"points must be positive, not {points}")
    problem = solution.problem
    zeta = solution.inputs[:points, : problem.k + problem.rows]
    law = wishart.BlockLaw(_fresh_blocks(solution, t, zeta), alpha=problem.sample_ratio)
    return HessianLaw(law, wishart.teacher_kernel(law, zeta), problem.k, _rare_blocks(solution, t))


def same_data_law(solution: Solution, t: float, *, cut: float = 0.0) -> HessianLaw:
    """The law after t steps on the training inputs, whose blocks are the mean-field process's own T^t.

    With K = αBD, x the inputs along the directions visited so far, and f the innovations that opened them,

        F = E[K ⊗ x xᵀ] + E[K ⊗ x fᵀ] (αB ⊗ I − E[K ⊗ f fᵀ])⁻¹ E[K ⊗ f xᵀ].

    The second term is there because the data along all other directions are orthogonal to f.

    Successive forces are nearly dependent. A positive `cut` keeps only their principal components above that
    share of the largest, and the directions that those opened. Past about 20 steps, pass 0.01: the whole
    history is slow, and has so many directions that quadrature error makes spurious branches.
    """
    _require_solution(solution)
    if not 0 <= cut < 1:
        raise ValueError(f"cut is a share of the largest component, from 0 to below 1, not {cut}")
    problem = solution.problem
    law = wishart.BlockLaw(solution.derivatives(t).T, alpha=problem.sample_ratio)
    x, f = _history(solution, math.ceil(t), cut)

    def kernel(b: Floats, dressed: Floats) -> Floats:
        cross = law.lift(dressed, x, f)
        constraint = law.alpha * np.kron(b, np.eye(f.shape[1])) - law.lift(dressed, f, f)
        return np.asarray(law.lift(dressed, x, x) + cross @ np.linalg.solve(constraint, cross.T))

    return HessianLaw(law, kernel, problem.k, _rare_blocks(solution, t))


def _history(solution: Solution, steps: int, cut: float) -> tuple[Floats, Floats]:
    """The inputs along the directions visited in `steps` steps, and the innovations that opened them."""
    span, opened = solution.initial_span, solution.problem.rows * steps
    x, f = solution.inputs[:, : span + opened], solution.innovations[:, :opened]
    if not (cut and opened):
        return x, f
    mixtures, sizes, components = np.linalg.svd(solution.loadings[:opened, :opened])
    kept = sizes > cut * sizes[0]
    gradients = solution.gradients[:steps, :, span : span + opened].reshape(opened, opened)
    directions = np.linalg.qr(gradients.T @ mixtures[:, kept]).Q
    return np.hstack([x[:, :span], x[:, span:] @ directions]), f @ components[kept].T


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
