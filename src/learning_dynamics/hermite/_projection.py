"""The Hermite coefficients of a network with any link, on inputs of any dimension.

The student reads its input through q = m + p directions and the teacher through k, so each is projected in
its own few dimensions. The coefficients are then carried into one frame: the student's directions, the rest
of the teacher's, and one more that stands for all the others, which are alike.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from learning_dynamics._arrays import Floats, Integers
from learning_dynamics.hermite._polynomials import basis, products
from learning_dynamics.hermite._population import Geometry
from learning_dynamics.network import Parameters, Smooth, forward, output_derivatives

MAX_DIRECTIONS = 10  # of either network: the fit then holds 130 MB
_DEGREE = 4
_ENTRIES_AT_ONCE = 2**21


def projected_errors(theta: Parameters, teacher: Parameters, *, link: Smooth) -> Floats:
    """E_r = ½ ‖the part of f − f* of degree r‖², for r = 0, …, 4, when both networks have the same `link`.

    The teacher reads the first k of the student's d ≥ k inputs, and d costs nothing. The result is exact for
    the quadratic link, and otherwise has a quadrature error of about 1e-3 ‖f‖ in each coefficient.

    >>> from learning_dynamics.network import QUADRATIC, Widths
    >>> teacher = Widths(1, 1, 1).unflatten([1, 0, 0, 1, 0, 0, 1, 0])  # He₄ + 4 He₂ + 1
    >>> student = teacher.with_direct(np.array([[0, 1], [0, 0]]))  # the same, of another coordinate
    >>> projected_errors(student, teacher, link=QUADRATIC).round(9)
    array([ 0.,  0., 32.,  0., 24.])
    """
    frame = _frame(theta, teacher, link)
    return np.asarray(basis(frame.dimension).sector_errors(frame.coefficients - frame.target))


def projected_geometry(theta: Parameters, teacher: Parameters, *, link: Smooth) -> Geometry:
    """The `Geometry` of the risk up to degree four, in the setting of `projected_errors`.

    It is taken in at most q + k + 1 rotated coordinates. Further ones would only repeat the last, so
    `schur_sectors` finds the eigenvalues, radii and ratios of all d, although not the ranks.

    >>> from learning_dynamics.network import TANH, Widths
    >>> rng = np.random.default_rng(0)
    >>> student, teacher = Widths(500, 1, 1).random(rng, scale=0.05), Widths(2, 1, 1).random(rng)
    >>> projected_geometry(student, teacher, link=TANH).basis.multi_indices.shape
    (126, 5)
    """
    frame = _frame(theta, teacher, link)
    widths, whole = frame.student.widths, basis(frame.dimension)
    inner, outer = widths.k, frame.dimension - widths.k
    nodes, fit = _fit(inner)
    inner_part, outer_part = _split(frame.dimension, inner)
    difference = frame.coefficients - frame.target

    # Off its span the student has no weight, so a derivative there is that in u, times the coordinate. It is
    # computed once, on a column of ones: parameter i is `source[i]` times the polynomial `factor[i]`.
    probed = frame.student.padded(inner + 1)
    at = probed.widths.unflatten(np.arange(probed.widths.size))
    columns = np.arange(frame.dimension)
    source = at.with_direct(at.direct[:, columns.clip(max=inner)]).flatten().astype(int)
    factor = Parameters(*map(np.zeros_like, at)).with_direct(
        np.tile((columns - inner + 1).clip(min=0), (len(at.direct), 1))
    )
    factor = factor.flatten().astype(int)
    table = products(outer).affine if outer else np.ones((1, 1, 1))  # of two such polynomials

    # The residual's pairing with each outer polynomial of degree up to two, as weights on the nodes.
    pairing, low = np.zeros((len(table), len(fit))), outer_part < len(table)
    pairing[outer_part[low], inner_part[low]] = (whole.weights * difference)[low]
    pairing = pairing @ fit

    slopes = np.zeros((len(fit), probed.widths.size))
    bends = np.zeros((len(table), probed.widths.size, probed.widths.size))
    stride = max(1, _ENTRIES_AT_ONCE // probed.widths.size**2)
    for chunk in (slice(start, start + stride) for start in range(0, len(nodes), stride)):
        inputs = np.pad(nodes[chunk], ((0, 0), (0, 1)), constant_values=1)
        _, first, second = output_derivatives(probed, inputs, link=link)
        slopes += fit[:, chunk] @ first
        bends += np.tensordot(pairing[:, chunk], second, 1)
    jacobian = slopes[np.ix_(inner_part, source)] * (outer_part[:, None] == factor)
    residual_hessian = np.sum(bends[:, source[:, None], source] * table[:, factor[:, None], factor], axis=0)
    return Geometry(whole, frame.coefficients, difference, jacobian, residual_hessian)


@dataclass(frozen=True)
class _Frame:
    dimension: int
    student: Parameters  # on the leading coordinates, which span its weights
    coefficients: Floats  # the student's, in the basis of all `dimension` coordinates
    target: Floats  # the teacher's


def _frame(theta: Parameters, teacher: Parameters, link: Smooth) -> _Frame:
    theta, teacher = theta.as_numpy(), teacher.as_numpy()
    (q, d), k = theta.direct.shape, teacher.widths.k
    if d < k:
        raise ValueError(f"the student has fewer than the teacher's {k} columns; use `padded`")
    if max(min(q, d), k) > MAX_DIRECTIONS:
        raise ValueError(f"a network may read at most {MAX_DIRECTIONS} directions, not m + p = {q}, k = {k}")
    dimension = min(d, q + k + 1)
    rotated = np.linalg.qr(np.vstack([theta.direct, np.eye(k, d)]).T).R.T
    rotated = np.pad(rotated, ((0, 0), (0, dimension - rotated.shape[1])))
    student = theta.with_direct(rotated[:q, :q])
    inner_part, outer_part = _split(dimension, student.widths.k)
    coefficients = _project(student, link)[inner_part] * (outer_part == 0)
    return _Frame(dimension, student, coefficients, _carry(_project(teacher, link), rotated[q:]))


def _project(theta: Parameters, link: Smooth) -> Floats:
    nodes, fit = _fit(theta.widths.k)
    return np.asarray(fit @ forward(theta, nodes, link=link))


@lru_cache(maxsize=4)
def _fit(k: int) -> tuple[Floats, Floats]:
    """Sobol nodes, and the matrix that takes a function's values there to its coefficients.

    It is a least-squares fit, so a quartic has no error. The nodes are spread wider than the Gaussian, as
    the squares of the polynomials are, and weighted back.
    """
    from scipy.special import ndtri
    from scipy.stats import qmc

    hermite = basis(k)
    power = max(12, math.ceil(math.log2(16 * len(hermite.weights))))
    standard = ndtri(qmc.Sobol(k, scramble=False).random_base2(power) + 2.0 ** -(power + 1))
    variance = 1 + _DEGREE / k
    nodes = np.asfortranarray(math.sqrt(variance) * standard)
    design = hermite.evaluate(nodes)
    weighted = design.T * np.exp((1 - variance) / 2 * np.sum(standard**2, axis=1))
    return nodes, np.linalg.solve(weighted @ design, weighted)


@cache
def _split(dimension: int, inner: int) -> tuple[Integers, Integers]:
    """Each polynomial as a product: its factors' places in the bases of the first `inner` and the rest."""

    def places(indices: Integers) -> Integers:
        if not indices.shape[1]:
            return np.zeros(len(indices), dtype=int)
        known = {
            tuple(index): row for row, index in enumerate(basis(indices.shape[1]).multi_indices.tolist())
        }
        return np.array([known[tuple(index)] for index in indices.tolist()])

    first, rest = np.hsplit(basis(dimension).multi_indices, [inner])
    return places(first), places(rest)


def _carry(coefficients: Floats, axes: Floats) -> Floats:
    """The coefficients of x ↦ f(`axes` x), for orthonormal rows. Degree r turns as the tensor E[∇ʳ f]."""
    own, wide = basis(len(axes)), basis(axes.shape[1])
    derivatives, carried = own.weights * coefficients, np.empty(len(wide.weights))
    for degree in range(_DEGREE + 1):
        tensor = derivatives[_tensor_places(len(axes), degree)]
        for _ in range(degree):
            tensor = np.tensordot(tensor, axes, (0, 0))
        carried[_tensor_places(axes.shape[1], degree)] = tensor
    return carried / wide.weights


@cache
def _tensor_places(k: int, degree: int) -> Integers:
    """At [i, j, …], the place in `basis(k)` of the polynomial whose leading term is z_i z_j …"""
    digits = (_DEGREE + 1) ** np.arange(k)
    codes = basis(k).multi_indices @ digits
    order = np.argsort(codes)
    wanted = digits[np.indices((k,) * degree)].sum(axis=0)
    return np.asarray(order[np.searchsorted(codes, wanted, sorter=order)])
