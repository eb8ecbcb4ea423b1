"""The output's first two derivatives in all the parameters, at each input."""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Floats
from learning_dynamics.network._links import QUADRATIC, Smooth
from learning_dynamics.network._parameters import Parameters
from learning_dynamics.network._passes import backward, output_hessian, preactivations


def output_derivatives(
    theta: Parameters, x: ArrayLike, *, link: Smooth = QUADRATIC
) -> tuple[Floats, Floats, Floats]:
    """f, ∇f and ∇²f at the n × k inputs `x`, with n as the first axis and θ in flat order. NumPy only.

    >>> from learning_dynamics.network import Widths
    >>> theta = Widths(k=1, m=1, p=1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # f = (x² − 1)² − 1
    >>> f, gradient, hessian = output_derivatives(theta, [[2.0]])
    >>> f, gradient, hessian.shape
    (array([8.]), array([[48., 24., 12., 18.,  6.,  3.,  8.,  1.]]), (1, 8, 8))
    """
    theta, x = theta.as_numpy(), np.asarray(x)
    if x.ndim != 2:
        raise ValueError(f"x has shape {x.shape}; pass the inputs as the rows of a matrix")
    back = backward(theta, preactivations(theta, x), link=link)
    _, m, p = widths = theta.widths
    at, values = widths.unflatten(np.arange(widths.size)), back.layers

    # The tangents of h, and of r at fixed q: each parameter below the output layer shifts one of them.
    shift = np.zeros((len(x), m + p, widths.size))
    units = np.arange(m + p)
    shift[:, units[:, None], at.direct] = x[:, None, :]
    shift[:, units, np.concatenate([at.b, at.c])] = 1
    shift[:, units[m:, None], at.A] = values.q[:, None, :]
    dq = back.slope[:, :, None] * shift[:, :m]
    dr = theta.A @ dq + shift[:, m:]

    first = (back.by_u[:, None, :] @ shift)[:, 0]
    first[:, at.alpha], first[:, at.beta], first[:, at.a0] = values.q, values.s, 1

    half = shift.swapaxes(1, 2) @ (
        output_hessian(theta, back, link=link) / 2 @ shift
    )  # and each mixed term once
    half[:, at.A] += back.by_r[:, :, None, None] * dq[:, None]
    half[:, at.alpha] += dq
    half[:, at.beta] += link.first(values.r)[:, :, None] * dr
    return values.f, first, half + half.swapaxes(1, 2)
