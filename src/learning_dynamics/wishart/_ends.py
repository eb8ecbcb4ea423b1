"""The ends of the support, and the scale on which the extreme eigenvalues fluctuate."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._dyson import apply_inverse, linearize
from learning_dynamics.wishart._law import BlockLaw
from learning_dynamics.wishart._real_axis import MAX_STEPS, TOLERANCE, Solution, move, outside

Side = Literal["left", "right"]


@dataclass(frozen=True, eq=False)
class Edge:
    """An end of the support. It lies within about `solution.tolerance` (|location| + E‖T‖) of `location`."""

    side: Side
    location: float
    solution: Solution = field(repr=False)  # at `location`


def inward(side: Side) -> int:
    """The direction from that side towards the support."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}.")
    return 1 if side == "left" else -1


def _stride(previous: Solution, current: Solution) -> float:
    """Most of the way to the edge, were it of square-root type: then 1/(tr B′)² falls linearly to 0."""
    growth = float(np.trace(current.b_slope) / np.trace(previous.b_slope)) ** 2 - 1
    if growth <= 0:
        return np.inf
    last = abs(current.z - previous.z)
    return last / growth * (1 - min(0.3, 30 * (last / (abs(current.z) + current.law.scale)) ** 0.5))


def approach(start: Solution, limit: float, max_steps: int) -> Solution:
    """The last solution on the way from `start` to `limit`, which lies at or beyond the support's edge."""
    direction = 1 if limit > start.z else -1
    previous, current, barrier = start, start, limit
    for _ in range(max_steps):
        width = start.tolerance * (abs(current.z) + start.law.scale)
        room = direction * (barrier - current.z)
        stride = _stride(previous, current)
        # In a gap a long stride can fail short of the edge, so only a failed short one ends the search.
        stride = max(width, stride if stride < 0.99 * room else room * (0.8 if stride < 2 * room else 0.5))
        z = current.z + direction * stride
        found = move(current, z, max_steps)
        if found is not None:
            previous, current = current, found
            if direction * (barrier - z) < -2 * width:
                barrier = limit
        elif stride == width:
            return current
        else:
            barrier = z
    raise ConvergenceError(
        f"The edge near {current.z} was not bracketed in {max_steps} steps. Raise max_steps."
    )


def _matrix_edge(law: BlockLaw, sign: int, max_steps: int, tolerance: float) -> Solution | None:
    start = outside(law, -sign * law.bound, sign, max_steps, tolerance=tolerance)
    return start and approach(start, sign * np.linalg.eigvalsh(sign * law.mean)[0], max_steps)


def _scalar_edge(law: BlockLaw, sign: int, max_steps: int) -> Solution | None:
    """For p = 1, K peaks where α E[D²] = 1, or else at the end of its domain. That is one root to find."""
    from scipy.optimize import brentq

    tau, weights = sign * law.atoms.ravel() / law.alpha, law.alpha * law.weights
    pole = max(0.0, -tau.min())
    hair = 1e-15 * (pole + law.scale)

    def stability(b: float) -> float:  # nearly linear in b; its root is just on the stable side
        return float((weights @ (tau / (b + tau)) ** 2) ** -0.5 - (1 + 1e-7))

    b = pole + hair
    if stability(b) < 0:
        b, search = brentq(
            stability, b, law.bound, xtol=hair, maxiter=max_steps, full_output=True, disp=False
        )
        if not search.converged:
            return None
        b += 4 * (hair + 1e-15 * b)
    z = b * (weights @ (tau / (b + tau)) - 1)
    return outside(law, sign * z, sign, max_steps, np.array([[sign * b]]))


def edge(law: BlockLaw, side: Side, *, max_steps: int = MAX_STEPS, tolerance: float = TOLERANCE) -> Edge:
    """One end of the support, where a point mass at zero counts.

    E_left = sup λ_min K(B) over B ≻ 0 with every B + T/α ≻ 0, and E_right(T) = −E_left(−T).
    `tolerance` is relative to |E| + E‖T‖. At 1e-6, this and `schur_roots` take about half the time.

    >>> round(edge(BlockLaw([1], alpha=4), "right").location, 11)
    2.25
    """
    sign = inward(side)
    if not TOLERANCE <= tolerance <= 1e-4:
        raise ValueError(f"tolerance must lie between {TOLERANCE} and 1e-4, not at {tolerance}.")
    last = _scalar_edge(law, sign, max_steps) if law.p == 1 else _matrix_edge(law, sign, max_steps, tolerance)
    if last is None:
        raise ConvergenceError(
            f"The {side} edge was not reached. Raise max_steps, or rescale or clip the blocks."
        )
    return Edge(side, float(last.z), last)


def edges(law: BlockLaw, *, max_steps: int = MAX_STEPS) -> tuple[float, float]:
    """The locations of the left and the right `edge`.

    >>> np.round(edges(BlockLaw([1], alpha=4)), 9)
    array([0.25, 2.25])
    """
    return edge(law, "left", max_steps=max_steps).location, edge(law, "right", max_steps=max_steps).location


def dual_matrix(at: Edge) -> Numbers:
    """The W ⪰ 0 of trace one with α E[D W Dᵀ] = W, at a simple square-root edge."""
    law, b = at.solution.law, at.solution.b
    operator = linearize(law, b)[2]
    critical = np.abs(np.linalg.eigvals(operator)) < 1e-4
    if critical.sum() != 1 or np.abs(np.linalg.eigvalsh(b)).min() < 1e-5 * law.scale:
        raise ValueError(
            f"The {at.side} edge is not a simple square-root edge: it is at zero, is set by an atom of"
            " negligible weight, or is shared by parts of a reducible law, which you can pass one by one."
        )
    w = apply_inverse(operator.T, np.eye(law.p))
    return np.asarray(w / np.trace(w))


def tracy_widom_scale(at: Edge) -> float:
    """γ such that γ (pd)^(2/3) × (how far the extreme eigenvalue lies beyond the edge) is Tracy–Widom.

    The density is γ^(3/2) √|x − E|/π near the edge, and γ^(3/2) = √(2/|tr W K″[V, V]|) |tr B⁻¹ V B⁻¹|/p.
    Here V ∝ B′ spans the kernel of K′, W is `dual_matrix`, and K″[V, V] = −2α E[Dᵀ V (B + τ)⁻¹ V D].

    >>> round(tracy_widom_scale(edge(BlockLaw([1], alpha=4), "right")), 5)
    1.16477
    """
    w = dual_matrix(at)
    law, b, v = at.solution.law, at.solution.b, at.solution.b_slope
    pushed = v @ at.solution.d
    curvature = law.alpha * law.expect(pushed.mT @ np.linalg.solve(b + law.atoms / law.alpha, pushed))
    s = np.linalg.inv(b)
    return float((np.trace(s @ v @ s) ** 2 / abs(np.trace(w @ curvature)) / law.p**2) ** (1 / 3))
