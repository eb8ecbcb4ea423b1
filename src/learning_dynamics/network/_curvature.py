"""The loss's derivatives at each example, and the Hessian in the direct weights that they make up."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning_dynamics._arguments import finite, namespace
from learning_dynamics._arrays import Array, Floats
from learning_dynamics.network._links import QUADRATIC, SQUARED_LOSS, Smooth
from learning_dynamics.network._parameters import Parameters
from learning_dynamics.network._passes import Backward, backward, output_hessian, preactivations


class ExampleGradients(NamedTuple):
    """The loss ℓ(f − y) at n examples, and its first derivatives. A JAX pytree."""

    loss: Array  # (n,)
    g: Array  # (n, m + p): its gradient in the pre-activations u
    head_gradient: Parameters  # of the mean loss at fixed u, so V and U are zero


class ExampleDerivatives(NamedTuple):
    """The same, with the second derivatives."""

    loss: Array
    g: Array
    T: Array  # (n, m + p, m + p): the loss's Hessian in u
    head_gradient: Parameters


def example_gradients(
    theta: Parameters, u: Array, y: Array, *, link: Smooth = QUADRATIC, loss: Smooth = SQUARED_LOSS
) -> ExampleGradients:
    """`example_derivatives` without T, which is most of its cost.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> example_gradients(theta, [[2.0, 0.0]], [7.0]).g
    array([[24.,  6.]])
    """
    theta = theta.checked()
    return _gradients(theta, *_residuals(theta, u, y, link), loss)


def example_derivatives(
    theta: Parameters, u: Array, y: Array, *, link: Smooth = QUADRATIC, loss: Smooth = SQUARED_LOSS
) -> ExampleDerivatives:
    """g = ℓ′ ∇f and T = ℓ″ ∇f ∇fᵀ + ℓ′ ∇²f, where ∇ = ∂/∂u and ℓ = `loss` is taken at f − y.

    `u` is n × (m + p), as from `preactivations`, and `y` has length n. JAX can trace it.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> example_derivatives(theta, [[2.0, 0.0]], [8.0]).T[0]  # at a zero residual, ∇f ∇fᵀ
    array([[576., 144.],
           [144.,  36.]])
    """
    theta = theta.checked()
    back, residual = _residuals(theta, u, y, link)
    first = _gradients(theta, back, residual, loss)
    outer = (loss.second(residual)[:, None] * back.by_u)[:, :, None] * back.by_u[:, None, :]
    blocks = outer + loss.first(residual)[:, None, None] * output_hessian(theta, back, link=link)
    return ExampleDerivatives(first.loss, first.g, blocks, first.head_gradient)


def _residuals(theta: Parameters, u: Array, y: Array, link: Smooth) -> tuple[Backward, Array]:
    u, y = finite("u", u), finite("y", y)
    if u.ndim != 2 or len(u) == 0 or y.shape != u.shape[:1]:
        raise ValueError(f"pass n ≥ 1 examples as rows and n targets, not shapes {u.shape} and {y.shape}")
    back = backward(theta, u, link=link)
    return back, back.layers.f - y


def _gradients(theta: Parameters, back: Backward, residual: Array, loss: Smooth) -> ExampleGradients:
    values, by_u, slope = back.layers, back.by_u, loss.first(residual)
    xp, weight, m = namespace(residual), slope / len(residual), theta.widths.m
    head_gradient = Parameters(
        V=xp.zeros_like(theta.V),
        b=weight @ by_u[:, :m],
        U=xp.zeros_like(theta.U),
        A=(weight[:, None] * back.by_r).T @ values.q,
        c=weight @ back.by_r,
        alpha=weight @ values.q,
        beta=weight @ values.s,
        a0=weight.sum(),
    )
    return ExampleGradients(loss.value(residual), slope[:, None] * by_u, head_gradient)


@dataclass(frozen=True)
class FreshHessian:
    """The mean loss's Hessian in W = (V; U). Entry (a, i) of W has the index a·d + i."""

    matrix: Floats  # (1/n) Σ T ⊗ x xᵀ
    blocks: Floats  # T at each example
    in_teacher: NDArray[np.bool_]  # True at the indices with i < k

    @property
    def orthogonal(self) -> Floats:
        """The block off the teacher's coordinates: (1/n) Σ T ⊗ ξ ξᵀ, where ξ = x[k:]."""
        return self.matrix[np.ix_(~self.in_teacher, ~self.in_teacher)]


def fresh_hessian(
    theta: Parameters, x: Array, y: Array, *, k: int, link: Smooth = QUADRATIC, loss: Smooth = SQUARED_LOSS
) -> FreshHessian:
    """The Hessian of (1/n) Σ ℓ(f(x) − y) in the direct weights, on the n × d probe `x`.

    The teacher's coordinates are the first `k`. `theta` has d columns: see `Parameters.padded`.
    On the training set it is the same-data Hessian.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> hessian = fresh_hessian(theta.padded(3), np.eye(3), np.zeros(3), k=1)
    >>> hessian.matrix.shape, hessian.orthogonal.shape
    ((6, 6), (4, 4))
    """
    theta = theta.as_numpy()
    d = theta.widths.k
    if not 0 <= k <= d:
        raise ValueError(f"the teacher's dimension k must lie between 0 and d = {d}, not at {k}")
    x, y = np.asarray(finite("x", x)), np.asarray(y)
    blocks = example_derivatives(theta, preactivations(theta, x), y, link=link, loss=loss).T
    return FreshHessian(_kronecker_mean(blocks, x), blocks, np.tile(np.arange(d) < k, blocks.shape[1]))


def _kronecker_mean(blocks: Floats, x: Floats) -> Floats:
    """(1/n) Σ T ⊗ x xᵀ. Both factors are symmetric, and the loop is over whichever has fewer parts."""
    (n, d), q = x.shape, blocks.shape[1]
    rows, columns = np.triu_indices(q)
    entries, matrix = blocks[:, rows, columns] / n, np.empty((q, d, q, d))
    if d < 2 * len(rows):
        coordinates, pair = np.ascontiguousarray(x.T), np.empty((q, q), dtype=int)
        pair[rows, columns] = pair[columns, rows] = np.arange(len(rows))
        for i in range(d):
            part = (entries.T @ (coordinates[i:] * coordinates[i]).T)[pair]
            matrix[:, i, :, i:], matrix[:, i:, :, i] = part, part.swapaxes(1, 2)
    else:
        for a, b, entry in zip(rows, columns, entries.T, strict=True):
            matrix[a, :, b] = matrix[b, :, a] = x.T @ (entry[:, None] * x)
    return matrix.reshape(q * d, q * d)
