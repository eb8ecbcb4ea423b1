"""The Dyson equation at a real z outside the support.

Such a z is one at which K(B) = z I has a real solution that is stable: L⁻¹[I] ≻ 0. Left of the support
B and every B + τ are positive definite, and K is matrix-concave there. Newton's method then falls
monotonically to the solution from any stable start, so that leaving the domain shows that there is none.
The right is the mirror image. Throughout one gap, these matrices keep their signatures.
"""

from dataclasses import dataclass, field

import numpy as np

from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._dyson import (
    HAIR,
    apply_inverse,
    linearize,
    linearize_definite,
    resolvent,
)
from learning_dynamics.wishart._law import BlockLaw, symmetric_part

MAX_STEPS = 200
TOLERANCE = 1e-13  # on z, in units of |z| + E‖T‖


@dataclass(frozen=True, eq=False)
class Solution:
    """B(z) at a real z outside the support, with what a Schur kernel is built from."""

    law: BlockLaw = field(repr=False)
    z: float
    b: Numbers
    b_slope: Numbers  # B′(z) = −L⁻¹[I]
    d: Numbers = field(repr=False)  # D = (B + τ)⁻¹ τ, for each atom
    negatives: Numbers = field(repr=False)  # how many eigenvalues are negative in B, then in each B + τ
    tolerance: float = field(
        repr=False
    )  # on z, in units of |z| + E‖T‖. What is continued from here keeps it.

    @property
    def dressed(self) -> Numbers:
        """α B D = T (I + B⁻¹ T/α)⁻¹, for each atom."""
        return symmetric_part(np.tensordot(self.law.alpha * self.b, self.d, (1, 1)).transpose(1, 0, 2))

    @property
    def dressed_slope(self) -> Numbers:
        """α Dᵀ B′ D, the derivative of `dressed` in z."""
        return np.asarray(self.law.alpha * self.d.mT @ self.b_slope @ self.d)

    @property
    def mass_below(self) -> float:
        """The share of the spectrum left of z: ((1 − α) n₋(B) + α E n₋(B + τ))/p."""
        law = self.law
        return (
            float((1 - law.alpha) * self.negatives[0] + law.alpha * law.weights @ self.negatives[1:]) / law.p
        )


def _count_negatives(law: BlockLaw, b: Numbers) -> Numbers:
    shifted = np.concatenate([b[None], b + law.atoms / law.alpha])
    return np.asarray((np.linalg.eigvalsh(shifted) < 0).sum(axis=1))


def _newton(
    law: BlockLaw, z: float, b: Numbers, negatives: Numbers, max_steps: int, tolerance: float = TOLERANCE
) -> Solution | None:
    """The stable solution with these signatures, or None once an iterate is unstable or has others."""
    identity = np.eye(law.p)
    sign = 1 if not negatives.any() else -1 if (negatives == law.p).all() else 0
    allowed = tolerance / 5 * (abs(z) + law.scale)
    for _ in range(max_steps):
        try:
            if not sign and (_count_negatives(law, b) != negatives).any():
                return None
            d, value, operator = linearize_definite(law, b, sign) if sign else linearize(law, b)
            residual = value - z * identity
            response, step = apply_inverse(operator, np.stack([identity, residual]))
            np.linalg.cholesky(response)
        except np.linalg.LinAlgError:
            return None
        if np.abs(residual).max() <= allowed:
            return Solution(law, z, b, -response, d, negatives, tolerance)
        b = b + step
    raise ConvergenceError(
        f"Newton's method did not converge at z = {z} in {max_steps} steps."
        " Raise max_steps, or clip blocks that are many orders of magnitude above the rest."
    )


def move(start: Solution, z: float, max_steps: int = MAX_STEPS) -> Solution | None:
    """Continue a solution to z, if z lies in the same gap or on the same side."""
    b = start.b + (z - start.z) * start.b_slope
    return _newton(start.law, z, b, start.negatives, max_steps, start.tolerance)


def outside(
    law: BlockLaw,
    z: float,
    sign: int,
    max_steps: int,
    start: Numbers | None = None,
    tolerance: float = TOLERANCE,
) -> Solution | None:
    """The solution, if z is left (`sign` = 1) or right (−1) of the whole support."""
    if start is None:
        start = law.mean + sign * max(law.bound, -sign * z) * np.eye(law.p)
    negatives = np.full(len(law.atoms) + 1, 0 if sign > 0 else law.p)
    return _newton(law, z, start, negatives, max_steps, tolerance)


def land(law: BlockLaw, z: float, above: Numbers, max_steps: int = MAX_STEPS) -> Solution | None:
    """The solution, if z is in a gap, from the resolvent just `above` it."""
    b = np.linalg.inv(above)
    if np.abs(b.imag).max() > 1e-2 * np.abs(b.real).max():
        return None
    return _newton(law, z, b.real, _count_negatives(law, b.real), max_steps)


def solve(law: BlockLaw, z: float, *, max_steps: int = MAX_STEPS) -> Solution:
    """Solve α B E[(B + T/α)⁻¹ T/α] − B = z I at a real z: beside the support, or in a gap.

    >>> solve(BlockLaw([1], alpha=4), 3.375).b.round(9)
    array([[-2.25]])
    """
    if not np.isfinite(z):
        raise ValueError(f"z must be finite, not {z}.")
    z = float(z)
    found = outside(law, z, 1 if z < np.trace(law.mean) / law.p else -1, max_steps)
    found = found or land(law, z, resolvent(law, z + 1j * HAIR * law.scale), max_steps)
    if found is None:
        raise ValueError(f"z = {z} lies in the support. Use `resolvent` at a z with Im z > 0.")
    return found
