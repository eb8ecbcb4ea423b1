"""The quadratic network's Hermite coefficients and their derivatives, in closed form.

Each unit is held as a vector of Hermite coefficients: h of degree at most 1, q and r of degree at most 2.
"""

from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import finite, floats, namespace
from learning_dynamics._arrays import Array, Floats
from learning_dynamics.hermite._polynomials import basis, products
from learning_dynamics.hermite._population import Geometry, matching
from learning_dynamics.network import Parameters, Widths

Teacher: TypeAlias = Parameters | ArrayLike


def coefficients(theta: Parameters) -> Array:
    """c_γ = E[f He_γ]/γ! for |γ| ≤ 4, in the order of `basis(k)`. JAX can trace it.

    >>> coefficients(Widths(1, 1, 1).unflatten([1, 0, 0, 1, 0, 0, 1, 0]))  # (z² − 1)² − 1
    array([1., 0., 4., 0., 1.])
    """
    return _units(theta).f


def sector_errors(theta: Parameters, teacher: Teacher) -> Array:
    """E_r = ½ Σ_{|γ| = r} γ! (c_γ − c*_γ)², for r = 0, …, 4. JAX can trace it.

    `teacher` is a network of any widths on the same k, or the coefficients c* of any quartic.

    >>> student = Widths(1, 1, 1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # He₄ + 4 He₂ + 1
    >>> sector_errors(student, [1, 0, 3, 0, 0])
    array([ 0.,  0.,  1.,  0., 12.])
    """
    c, k = coefficients(theta), theta.widths.k
    return basis(k).sector_errors(c - _target(teacher, k))


def risk(theta: Parameters, teacher: Teacher) -> Array:
    """½ E[(f − f*)²] over z ~ N(0, I): the sum of the `sector_errors`. JAX can trace it.

    It is a float on NumPy arrays, and stays accurate near interpolation.

    >>> import jax
    >>> student = Widths(1, 1, 1).unflatten(np.array([1.0, 0, 0, 1, 0, 0, 1, 0]))
    >>> risk(student, np.zeros(5)), float(jax.grad(risk)(student, np.zeros(5)).a0)
    (28.5, 1.0)
    """
    total = sector_errors(theta, teacher).sum()
    return float(total) if namespace(total) is np else total


def geometry(theta: Parameters, teacher: Teacher) -> Geometry:
    """The risk with its gradient, Jacobian and both Hessian terms. `teacher` is as in `sector_errors`.

    >>> found = geometry(Widths(1, 1, 1).unflatten([1, 0, 0, 1, 0, 0, 1, 0]), np.zeros(5))
    >>> found.risk, found.jacobian.shape, found.hessian.shape
    (28.5, (5, 8), (8, 8))
    """
    units, k = _units(theta.as_numpy()), theta.widths.k
    target = _target(teacher.as_numpy() if isinstance(teacher, Parameters) else np.asarray(teacher), k)
    difference, (dq, dr) = units.f - target, _tangents(units)
    residual_hessian = _hessian(units, dq, dr, basis(k).weights * difference)
    return Geometry(basis(k), units.f, difference, _jacobian(units, dq, dr), residual_hessian)


def _target(teacher: Teacher, k: int) -> Array:
    if isinstance(teacher, Parameters):
        return coefficients(matching(teacher, k))
    target = floats("teacher", teacher) if namespace(teacher) is np else finite("teacher", teacher)
    size = len(basis(k).weights)
    if target.shape != (size,):
        raise ValueError(f"the teacher has shape {target.shape}; pass Parameters, or {size} coefficients")
    return target


@dataclass(frozen=True)
class _Units:
    theta: Parameters
    times_h: Array  # for each h_i, the matrix that multiplies an affine function by it
    q: Array
    r: Array
    f: Array


def _units(theta: Parameters) -> _Units:
    xp = namespace(*theta)
    theta = theta.as_numpy() if xp is np else theta.checked()
    table, h = products(theta.widths.k), xp.column_stack([theta.b, theta.V])
    one = xp.eye(1, len(table.affine), dtype=h.dtype)  # the constant function, as a row
    times_h = (xp.asarray(table.affine, dtype=h.dtype) @ h.T).transpose(2, 0, 1)
    q = (times_h @ h[:, :, None])[:, :, 0] - one
    r = theta.A @ q + _widened(xp.column_stack([theta.c, theta.U]), one.size)
    squares = table.multiply((theta.beta[:, None] * r).T @ r)
    f = squares + _widened(theta.alpha @ q + (theta.a0 - theta.beta.sum()) * one[0], len(squares))
    return _Units(theta, times_h, q, r, finite("the network's expansion", f))


def _widened(lower: Array, size: int) -> Array:
    """The same polynomials in a basis of higher degree."""
    xp = namespace(lower)
    zeros = xp.zeros((*lower.shape[:-1], size - lower.shape[-1]), dtype=lower.dtype)
    return xp.concatenate([lower, zeros], axis=-1)


@cache
def _positions(widths: Widths) -> Parameters:
    """Each parameter's flat index. A bias is the constant term of its row, so V is (b, V) and U is (c, U)."""
    at = widths.unflatten(np.arange(widths.size))
    return at._replace(V=np.column_stack([at.b, at.V]), U=np.column_stack([at.c, at.U]))


def _tangents(units: _Units) -> tuple[Floats, Floats]:
    """∂q/∂θ and ∂r/∂θ, each indexed by unit, coefficient and parameter."""
    k, m, p = widths = units.theta.widths
    at, size = _positions(widths), units.q.shape[1]
    dq = np.zeros((m, size, widths.size))
    dq[np.arange(m)[:, None], :, at.V] = 2 * units.times_h.swapaxes(1, 2)
    dr = (units.theta.A @ dq.reshape(m, -1)).reshape(p, size, -1)
    dr[np.arange(p)[:, None], np.arange(k + 1), at.U] = 1
    dr[np.arange(p)[:, None], :, at.A] = units.q
    return dq, dr


def _jacobian(units: _Units, dq: Floats, dr: Floats) -> Floats:
    """df = Σ 2 beta_j r_j dr_j + alpha·dq + q·d(alpha) + (r² − 1)·d(beta) + d(a0)."""
    theta, (p, size) = units.theta, units.r.shape
    at = _positions(theta.widths)
    times_r = (products(theta.widths.k).by_factor @ units.r.T).reshape(-1, size, p)
    scaled = 2 * theta.beta[:, None] * dr.swapaxes(0, 1)
    jacobian: Floats = times_r.reshape(-1, size * p) @ scaled.reshape(size * p, -1)
    jacobian[:size] += theta.alpha @ dq.swapaxes(0, 1)
    jacobian[:size, at.alpha] = units.q.T
    jacobian[:, at.beta] = np.einsum("gij,ji->gj", times_r, units.r)
    jacobian[0, at.beta] -= 1
    jacobian[0, at.a0] = 1
    return jacobian


def _hessian(units: _Units, dq: Floats, dr: Floats, e: Floats) -> Floats:
    """The Hessian of e·c(θ) at fixed e."""
    theta, (p, size) = units.theta, units.r.shape
    at, table = _positions(theta.widths), products(theta.widths.k)
    form = (table.by_result.T @ e).reshape(size, size)  # e·(ab) = aᵀ form b
    by_r = 2 * units.r @ form  # ∂(e·r_j²)/∂r_j
    by_q = np.outer(theta.alpha, e[:size]) + (theta.beta * theta.A.T) @ by_r

    # Half the Hessian: each mixed term once, and each symmetric term halved.
    half: Floats = dr.reshape(p * size, -1).T @ (theta.beta[:, None, None] * form @ dr).reshape(p * size, -1)
    half[at.V[:, :, None], at.V[:, None, :]] += (by_q @ table.affine.swapaxes(0, 1)).swapaxes(0, 1)
    half[at.A] += ((theta.beta[:, None] * by_r) @ dq).swapaxes(0, 1)
    half[at.alpha] += e[:size] @ dq
    half[at.beta] += (by_r[:, None, :] @ dr)[:, 0]
    return half + half.T
