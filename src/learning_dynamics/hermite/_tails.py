"""The geometry of a network with any smooth link, cut at a Hermite degree, and the size of what is cut."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from learning_dynamics._arguments import finite
from learning_dynamics._arrays import Floats, Integers
from learning_dynamics.hermite._polynomials import basis
from learning_dynamics.hermite._population import Geometry, matching
from learning_dynamics.hermite._quadrature import refined_moments
from learning_dynamics.network import Parameters, Smooth, forward, output_derivatives

MAX_PARAMETERS = 80  # the bracket for ε₂ holds size⁴ numbers: 330 MB at this size


@dataclass(frozen=True)
class Bracket:
    """Bounds on a supremum over pairs of unit vectors. The pair (u, v) attains the lower one."""

    lower: float
    upper: float
    u: Floats
    v: Floats


@dataclass(frozen=True)
class Truncation:
    """The risk with and without the degrees above R. A tail is (I − P_R) of a function, with the L² norm."""

    truncated: Geometry  # of the degrees up to R
    risk: float  # of all degrees, as are the next two
    gradient: Floats
    hessian: Floats
    epsilon0: float  # the tail of f − f*
    epsilon1: float  # the largest tail of Df[u], over unit u
    epsilon2: Bracket  # the largest tail of D²f[u, v], over unit u and v
    quadrature_error: float  # the last refinement's relative change: an estimate, not a bound
    nodes: int

    @property
    def gradient_bound(self) -> float:
        """ε₀ε₁, which bounds the norm of the gradient's truncation error."""
        return self.epsilon0 * self.epsilon1

    @property
    def hessian_bound(self) -> float:
        """ε₁² + ε₀ε₂ at the upper ε₂, which bounds the operator norm of the Hessian's truncation error."""
        return self.epsilon1**2 + self.epsilon0 * self.epsilon2.upper


def truncation(
    theta: Parameters,
    teacher: Parameters | Callable[[Floats], Floats],
    *,
    link: Smooth,
    degree: int = 4,
    tolerance: float = 1e-8,
    max_nodes: int = 2_000_000,
) -> Truncation:
    """Cut ½ E[(f − f*)²] at the Hermite degree R = `degree`, and measure the tails ε₀, ε₁ and ε₂.

    `teacher` is a network with the same link and k, or a function from n × k points to n values.
    θ ↦ f must be twice continuously differentiable into L², which rules out ReLU. The grid is refined until
    the results change by at most `tolerance`, relative to the largest L² norm among f, f − f* and f's
    derivatives. If that takes over `max_nodes` nodes, a ConvergenceError says so.

    >>> from learning_dynamics.network import QUADRATIC, Widths
    >>> theta = Widths(1, 1, 1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # He₄ + 4 He₂ + 1
    >>> cut = truncation(theta, lambda z: 0 * z[:, 0], link=QUADRATIC, degree=2)
    >>> round(cut.risk, 6), round(cut.truncated.risk, 6), round(cut.epsilon0**2, 6)
    (28.5, 16.5, 24.0)
    """
    theta = theta.as_numpy()
    k, size = theta.widths.k, theta.widths.size
    if size > MAX_PARAMETERS:
        raise ValueError(
            f"the tails are limited to {MAX_PARAMETERS} parameters, not {size}; narrow the network"
        )
    if not 0 < tolerance < 1:
        raise ValueError(f"tolerance is relative and must lie strictly between 0 and 1, not at {tolerance}")
    _require_smooth(link)
    hermite, (rows, columns) = basis(k, degree=degree), np.triu_indices(size)
    target = (
        partial(forward, matching(teacher, k).as_numpy(), link=link)
        if isinstance(teacher, Parameters)
        else teacher
    )

    def functions(z: Floats) -> Floats:
        y = target(z)
        if np.shape(y) != (len(z),):
            raise ValueError(
                f"the teacher must return one value a point, but maps {z.shape} to {np.shape(y)}"
            )
        f, df, ddf = output_derivatives(theta, z, link=link)
        values = np.column_stack([f - finite("the teacher's output", y), df, ddf[:, rows, columns], f])
        return np.asarray(finite("the network's output or a derivative", values))

    # Where `functions` puts each quantity, after the residual at 0.
    first = np.arange(1, size + 1)
    second = np.empty((size, size), dtype=int)
    second[rows, columns] = second[columns, rows] = size + 1 + np.arange(len(rows))

    moments, error = refined_moments(
        functions, hermite, leading=size + 1, tolerance=tolerance, max_nodes=max_nodes
    )
    projection, gram, tail = moments.projection, moments.gram, moments.tail_gram
    c = projection / np.sqrt(hermite.weights)[:, None]
    return Truncation(
        truncated=Geometry(hermite, c[:, -1], c[:, 0], c[:, first], (projection[:, 0] @ projection)[second]),
        risk=float(gram[0, 0] / 2),
        gradient=gram[0, first],
        hessian=gram[np.ix_(first, first)] + gram[0, second],
        epsilon0=math.sqrt(tail[0, 0]),
        epsilon1=math.sqrt(_top(tail[np.ix_(first, first)])[0]),
        epsilon2=_bracket(tail, second),
        quadrature_error=error,
        nodes=moments.nodes,
    )


def _require_smooth(link: Smooth) -> None:
    """Refuse a kink, or a wrong derivative, that finite differences on [−10, 10] can see."""
    x, step = np.linspace(-10, 10, 4001, retstep=True)
    value, first, second = link.value(x), link.first(x), link.second(x)
    for order, function, slope in (("first", value, first), ("second", first, second)):
        mismatch = np.abs(np.diff(function) / step - (slope[1:] + slope[:-1]) / 2)
        if not mismatch.max() <= 0.05 * np.abs(slope).max() + 1e-9:
            raise ValueError(
                f"the link's {order} derivative disagrees with its finite differences near "
                f"{x[mismatch.argmax()]:.1f}. Correct it, or pass a C² link, such as SOFTPLUS for ReLU."
            )


def _bracket(tail_gram: Floats, second: Integers) -> Bracket:
    """Bounds on sup ‖uᵀXv‖ over unit u and v, where X is the tail of ∇²f.

    Below: alternately maximise over u and v. One start is the direction in which X pairs most with the
    residual's tail, so the lower bound already suffices for the Hessian inequality.
    Above: the lesser of ‖E[X²]‖^½ and the supremum with any matrix of unit Frobenius norm in place of u vᵀ.
    """
    moment = tail_gram[second[:, :, None, None], second]  # E[X_ij X_kl]
    by_square, steepest = _top(np.einsum("ijil->jl", moment))
    entries, counts = np.unique(second, return_counts=True)
    by_matrices, _ = _top(tail_gram[np.ix_(entries, entries)] * np.sqrt(np.outer(counts, counts)))

    pairings, directions = np.linalg.eigh(tail_gram[0, second])
    starts = steepest, directions[:, np.abs(pairings).argmax()]
    lower, u, v = max((_ascend(moment, start) for start in starts), key=lambda found: found[0])
    upper = min(by_square, by_matrices)
    return Bracket(math.sqrt(min(lower, upper)), math.sqrt(upper), u, v)


def _ascend(moment: Floats, v: Floats) -> tuple[float, Floats, Floats]:
    """E[(uᵀXv)²], u and v, after each vector has in turn been made the best for the other."""
    for _ in range(20):
        u = v
        value, v = _top(u @ (moment @ u))
    return value, u, v


def _top(matrix: Floats) -> tuple[float, Floats]:
    """The largest eigenvalue of a positive semidefinite matrix, and its eigenvector."""
    values, vectors = np.linalg.eigh(matrix)
    return float(values[-1]), vectors[:, -1]
