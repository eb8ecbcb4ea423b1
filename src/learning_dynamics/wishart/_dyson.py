"""The matrix Dyson equation K(B) = z I, and its solution off the real axis.

With τ = T/α and D = (B + τ)⁻¹ τ, K(B) = α B E[D] − B, and (H − z)⁻¹ is close to B⁻¹ ⊗ I.
"""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import floats
from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._law import BlockLaw, symmetric_part

_RESIDUAL = 1e-12  # |K(B) − z| at which Newton stops, in units of |z| + E‖T‖
HAIR = 1e-9  # the height above the real axis that stands for the limit, in units of E‖T‖
_ENTRIES_AT_ONCE = 2**20
_ENTRIES_WORTH_SAVING = 2**12  # below this, more calls cost more than they save


def linearize(law: BlockLaw, b: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """D for each atom, K(B), and the p²×p² matrix of L = −K′: X ↦ X − α E[Dᵀ X D]. `b` may be a stack."""
    tau = law.atoms / law.alpha
    return _linearized(law, b, np.linalg.solve(b[..., None, :, :] + tau, tau))


def linearize_definite(law: BlockLaw, b: Numbers, sign: int) -> tuple[Numbers, Numbers, Numbers]:
    """`linearize`, where B and every B + τ are definite with this `sign`. Raises LinAlgError if one is not.

    Such matrices need no pivoting, so all atoms are eliminated at once, along the fast axis.
    """
    np.linalg.cholesky(sign * b)
    p = law.p
    rows = np.empty((p, 2 * p, len(law.atoms)))  # (B + τ | τ), which becomes (I | D)
    np.divide(law.atoms.transpose(1, 2, 0), law.alpha, out=rows[:, p:])
    np.add(rows[:, p:], b[:, :, None], out=rows[:, :p])
    for i in range(p):
        if not (sign * rows[i, i]).min() > 0:
            raise np.linalg.LinAlgError("some B + τ is not definite")
        rest = rows[:, i + 1 :]
        rest[i] /= rows[i, i]
        for others in (slice(i), slice(i + 1, p)):
            rest[others] -= rows[others, i, None] * rest[i]
    return _linearized(law, b, rows[:, p:].copy().transpose(2, 0, 1))


def _linearized(law: BlockLaw, b: Numbers, d: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    p, stack = law.p, b.shape[:-2]
    flat = d.reshape(*stack, -1, p * p)
    value = symmetric_part(law.alpha * b @ (law.weights @ flat).reshape(b.shape) - b)
    moments = ((flat.mT * law.weights) @ flat).reshape(*stack, p, p, p, p)
    transfer = np.einsum("...aibj->...ijab", moments).reshape(*stack, p * p, p * p)
    return d, value, np.eye(p * p) - law.alpha * transfer


def apply_inverse(operator: Numbers, matrix: Numbers) -> Numbers:
    """L⁻¹[X], for a symmetric X."""
    column = matrix.reshape(*matrix.shape[:-2], -1, 1)
    return symmetric_part(np.linalg.solve(operator, column).reshape(matrix.shape))


def _newton(law: BlockLaw, z: Numbers, start: Numbers, tolerance: Numbers) -> tuple[Numbers, Numbers]:
    """A few steps at each z. Also says which reached the one solution that has Im B ≺ 0."""
    b, pending = start.copy(), np.arange(len(z))
    for _ in range(8):
        _, value, operator = linearize(law, b[pending])
        residual = value - z[pending, None, None] * np.eye(law.p)
        b[pending] += apply_inverse(operator, residual)
        pending = pending[np.abs(residual).max(axis=(1, 2)) > tolerance[pending]]
        if not pending.size:
            break
    solved = np.linalg.eigvalsh(b.imag)[:, -1] < 0
    solved[pending] = False
    return b, solved


def _tolerance(law: BlockLaw, z: Numbers) -> Numbers:
    return np.asarray(_RESIDUAL * (np.abs(z) + law.scale))


def _descend(law: BlockLaw, z: Numbers, max_steps: int) -> Numbers:
    """Follow B from high above each z down to it, with strides that adapt point by point."""
    height = np.maximum(z.imag, 2 * law.bound)
    b = law.mean - (z.real + 1j * height)[:, None, None] * np.eye(law.p)
    shrink, pending = np.full(len(z), 0.5), np.arange(len(z))
    for _ in range(max_steps):
        target = np.maximum(z.imag[pending], height[pending] * shrink[pending])
        last = target == z.imag[pending]
        points = z.real[pending] + 1j * target
        tolerance = np.maximum(_tolerance(law, points), ~last * 1e-3 * target)
        trial, solved = _newton(law, points, b[pending], tolerance)
        b[pending[solved]], height[pending[solved]] = trial[solved], target[solved]
        shrink[pending] = np.maximum(shrink[pending] ** np.where(solved, 1.5, 0.4), 1e-3)
        pending = pending[~(solved & last)]
        if not pending.size:
            return np.asarray(b)
    raise ConvergenceError(
        f"The Dyson equation did not converge at z = {z[pending[0]]} in {max_steps} steps."
        " Move z further from the real axis, or raise max_steps."
    )


def _along(law: BlockLaw, z: Numbers, max_steps: int) -> Numbers:
    """B at sorted points. Every other one starts between its neighbours, and descends only if that fails."""
    b = np.empty((len(z), law.p, law.p), dtype=np.complex128)
    pending = np.ones(len(z), dtype=bool)
    stride = max(1, _ENTRIES_AT_ONCE // (law.atoms.size + law.p**4))

    def chunks(indices: Numbers) -> list[Numbers]:
        return [indices[first : first + stride] for first in range(0, len(indices), stride)]

    if len(z) > 4 and len(z) * law.atoms.size > _ENTRIES_WORTH_SAVING:
        b[::2], pending[::2] = _along(law, z[::2], max_steps), False
        for at in chunks(np.arange(1, len(z) - 1, 2)):
            b[at], solved = _newton(law, z[at], (b[at - 1] + b[at + 1]) / 2, _tolerance(law, z[at]))
            pending[at] = ~solved
    for at in chunks(np.flatnonzero(pending)):
        b[at] = _descend(law, z[at], max_steps)
    return b


def resolvent(law: BlockLaw, z: ArrayLike, *, max_steps: int = 200) -> Numbers:
    """S(z) = B(z)⁻¹, the limit of the p×p matrix of normalised block traces of (H − z)⁻¹, for Im z > 0.

    The result has shape `z.shape + (p, p)`. For a real z outside the support, use `solve`.

    >>> resolvent(BlockLaw([1], alpha=1), 2 + 1e-12j).round(9)
    array([[-0.5+0.5j]])
    """
    points = np.asarray(z, dtype=np.complex128)
    if not (np.isfinite(points) & (points.imag > 0)).all():
        raise ValueError("z must be finite with Im z > 0. On the real axis, use `solve` or `density`.")
    ordered, places = np.unique(points.ravel(), return_inverse=True)
    return np.linalg.inv(_along(law, ordered, max_steps))[places].reshape(*points.shape, law.p, law.p)


def stieltjes(law: BlockLaw, z: ArrayLike, *, max_steps: int = 200) -> Numbers:
    """m(z) = ∫ ρ(dx)/(x − z) = tr S(z)/p, for Im z > 0.

    >>> complex(stieltjes(BlockLaw([1], alpha=1), 2 + 1e-12j).round(9))
    (-0.5+0.5j)
    """
    return np.asarray(np.trace(resolvent(law, z, max_steps=max_steps), axis1=-2, axis2=-1) / law.p)


def density(law: BlockLaw, x: ArrayLike, *, max_steps: int = 200) -> Numbers:
    """ρ(x) = Im m(x + iη)/π, at η = 1e-9 E‖T‖. A point mass at zero shows as a spike of that width.

    >>> (2 * np.pi * density(BlockLaw([1], alpha=1), [2.0, 5.0])).round(6)
    array([1., 0.])
    """
    points = floats("x", x) + 1j * HAIR * law.scale
    return np.asarray(stieltjes(law, points, max_steps=max_steps).imag / np.pi)
