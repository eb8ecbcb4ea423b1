"""The forward pass, and the backward pass to the pre-activations u = (Vx, Ux)."""

from dataclasses import dataclass
from typing import NamedTuple

from learning_dynamics._arguments import namespace, rows
from learning_dynamics._arrays import Array
from learning_dynamics.network._links import QUADRATIC, Smooth
from learning_dynamics.network._parameters import Parameters


class Layers(NamedTuple):
    """Every layer's values. Leading axes are the input's. A JAX pytree."""

    h: Array
    q: Array
    r: Array
    s: Array
    f: Array


def preactivations(theta: Parameters, x: Array) -> Array:
    """u = (Vx, Ux), of shape (..., m + p), for inputs `x` of shape (..., k).

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> preactivations(theta, [[2.0]])
    array([[2., 0.]])
    """
    theta = theta.checked()
    return rows("x", x, theta.widths.k, "k") @ theta.direct.T


def layers(theta: Parameters, u: Array, *, link: Smooth = QUADRATIC) -> Layers:
    """h = u[:m] + b, q = σ(h), r = u[m:] + Aq + c, s = σ(r) and f = a0 + alpha·q + beta·s.

    σ is `link`, and `u` has shape (..., m + p). V and U are not used, beyond their shapes.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> [value.item() for value in layers(theta, [2.0, 0.0])]  # h, q, r, s and f
    [2.0, 3.0, 3.0, 8.0, 8.0]
    """
    return _layers(theta.checked(), u, link)


def _layers(theta: Parameters, u: Array, link: Smooth) -> Layers:
    _, m, p = theta.widths
    u = rows("u", u, m + p, "m + p")
    h = u[..., :m] + _spread(theta.b, u)
    q = link.value(h)
    r = u[..., m:] + q @ theta.A.T + _spread(theta.c, u)
    s = link.value(r)
    return Layers(h, q, r, s, q @ theta.alpha + s @ theta.beta + theta.a0)


def forward(theta: Parameters, x: Array, *, link: Smooth = QUADRATIC) -> Array:
    """The output f(x), of shape (...), for inputs `x` of shape (..., k). JAX can trace it.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> forward(theta, [[0.0], [2.0]])
    array([0., 8.])
    """
    return layers(theta, preactivations(theta, x), link=link).f


@dataclass(frozen=True)
class Backward:
    """The derivatives of f at each example."""

    layers: Layers
    slope: Array  # σ′(h)
    by_r: Array  # ∂f/∂r = beta ∘ σ′(r)
    by_q: Array  # ∂f/∂q = alpha + Aᵀ ∂f/∂r
    by_u: Array  # ∂f/∂u = (σ′(h) ∘ ∂f/∂q, ∂f/∂r)


def backward(theta: Parameters, u: Array, *, link: Smooth = QUADRATIC) -> Backward:
    """The layers and the first derivatives of f, for a `theta` that has been `checked`."""
    values = _layers(theta, u, link)
    slope = link.first(values.h)
    by_r = _spread(theta.beta, values.r) * link.first(values.r)
    by_q = _spread(theta.alpha, values.q) + by_r @ theta.A
    by_u = namespace(values.f).concatenate([slope * by_q, by_r], axis=-1)
    return Backward(values, slope, by_r, by_q, by_u)


def output_hessian(theta: Parameters, back: Backward, *, link: Smooth = QUADRATIC) -> Array:
    """∂²f/∂u² = Cᵀ diag(beta ∘ σ″(r)) C + diag(σ″(h) ∘ ∂f/∂q, 0), with C = [A diag σ′(h), I]."""
    values, slope, by_r, by_q, by_u = back.layers, back.slope, back.by_r, back.by_q, back.by_u
    xp, (_, m, p) = namespace(values.f), theta.widths
    through_q = slope[..., None, :] * _spread(theta.A, slope[..., None, :])
    identity = xp.broadcast_to(xp.eye(p, dtype=by_u.dtype), (*by_r.shape, p))
    chain = xp.concatenate([through_q, identity], axis=-1)
    bend = _spread(theta.beta, values.r) * link.second(values.r)
    by_uu = chain.swapaxes(-1, -2) @ (bend[..., None] * chain)
    inner = xp.concatenate([link.second(values.h) * by_q, xp.zeros_like(by_r)], axis=-1)
    return by_uu + inner[..., None] * _spread(xp.eye(m + p, dtype=by_u.dtype), by_uu)


def _spread(block: Array, like: Array) -> Array:
    """`block` with as many axes as `like`, since JAX can be set to forbid implicit rank promotion."""
    return block.reshape((1,) * (like.ndim - block.ndim) + block.shape)
