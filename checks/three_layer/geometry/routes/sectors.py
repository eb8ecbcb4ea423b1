"""The Schur sectors by elimination over the rationals, where a rank needs no cut."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, nmod_mat
from numpy.polynomial.hermite_e import poly2herme

from checks.three_layer.geometry.instances import DENOMINATOR
from checks.three_layer.geometry.routes.algebra import derivative, evaluate, plain, symbols
from checks.three_layer.geometry.routes.definition import LINKS, Array, backpropagated, multi_indices
from checks.three_layer.geometry.routes.nodal import Nodal
from checks.three_layer.geometry.routes.symbolic import SymbolicRisk
from learning_dynamics.network import Widths

SMALLEST = Widths(1, 1, 1)


def residualise(rows: Array, earlier: Array) -> Any:
    """`rows` less their orthogonal projection on the span of `earlier`, as an exact matrix."""
    echelon, rank = fmpq_mat(earlier.tolist()).transpose().rref()
    pivots = [next(i for i, entry in enumerate(row) if entry != 0) for row in echelon.tolist()[:rank]]
    block, span = fmpq_mat(rows.tolist()), fmpq_mat(earlier[pivots].tolist())
    return block - (span * span.transpose()).solve(span * block.transpose()).transpose() * span


@dataclass(frozen=True)
class Eliminated:
    """One sector of a sampled instance. M̄_r is exact until it is rounded for its SVD."""

    degree: int
    block: Array  # M_r
    earlier: Array  # the rows of M of lower degree
    residualised: Array  # M̄_r
    rank: int
    tangent: Array  # Q_r
    kernel: Array  # an orthonormal basis of the kernel of `earlier`
    lambda_plus: float
    conditioning: float  # the least nonzero singular value of the rows up to this degree, over ‖M‖₂

    @property
    def resolved(self) -> bool:
        """Whether floats can find the rank at the library's cut."""
        return self.conditioning > 1e-6

    @property
    def amplification(self) -> float:
        """By how much more than in a well-conditioned sector rounding errors grow."""
        return max(1.0, 1e-4 / self.conditioning)


def eliminate(route: Nodal) -> list[Eliminated]:
    """The sectors of degree 2, 3 and 4 that are not empty."""
    unit = DENOMINATOR**6  # J has integer coefficients and degree at most 6 in θ, so rounding recovers it
    integers = np.rint(route.coefficients(route.tangents) * unit).astype(int)
    scale = np.sqrt(route.weights)[:, None] / unit
    weighted, sectors = scale * integers, []
    for degree in (2, 3, 4):
        below, at = route.degrees < degree, route.degrees == degree
        exact = residualise(integers[at], integers[below])
        rank, earlier_rank = exact.rank(), fmpq_mat(integers[below].tolist()).rank()
        if rank == 0:
            continue
        residualised = scale[at] * np.array(exact.tolist(), dtype=float)
        _, singular, right = np.linalg.svd(residualised)
        least = np.linalg.svdvals(weighted[below | at])[earlier_rank + rank - 1]
        sectors.append(
            Eliminated(
                degree=degree,
                block=weighted[at],
                earlier=weighted[below],
                residualised=residualised,
                rank=rank,
                tangent=right[:rank].T,
                kernel=np.linalg.svd(weighted[below]).Vh[earlier_rank:].T,
                lambda_plus=singular[rank - 1] ** 2,
                conditioning=least / np.linalg.norm(weighted, 2),
            )
        )
    return sectors


def exact_ranks(route: Nodal) -> list[int]:
    """The rank that each degree from 0 to 4 adds, with each float of θ read as the fraction that it is.

    The elimination is modulo a prime of 61 bits, which gives the rational rank unless it divides a minor.
    """
    (z,), indices, prime = symbols(z=route.widths.k), multi_indices(route.widths.k, 4), 2**61 - 1
    flat = np.array([fmpq(*value.as_integer_ratio()) for value in route.flat.tolist()], dtype=object)
    slopes = plain(backpropagated(flat, route.widths, z[None], LINKS["quadratic"])[0])
    monomials = fmpq_mat([[slope[index] for slope in slopes] for index in indices])
    powers = [[*map(int, poly2herme(row)), *[0] * 4] for row in np.eye(5)]  # zⁿ in the He_j
    change = [[math.prod(powers[n][j] for j, n in zip(a, b, strict=True)) for b in indices] for a in indices]
    rows = np.array((fmpq_mat(change) * monomials).numer_denom()[0].tolist(), dtype=object)
    ranks = [nmod_mat(rows[route.degrees <= degree].tolist(), prime).rank() for degree in range(5)]
    return [int(added) for added in np.diff([0, *ranks])]


def triangular_sectors(route: Nodal, ranks: list[int]) -> list[tuple[Array, float]]:
    """Q_r and λ⁺ for each degree, from Mᵀ = QR. It needs the rows below degree 4 to be independent."""
    q, r = np.linalg.qr((route.orthonormal @ route.tangents).T)
    sectors = []
    for degree, rank in enumerate(ranks):
        at = route.degrees == degree
        left, singular, _ = np.linalg.svd(r[np.ix_(at, at)])
        sectors.append((q[:, at] @ left[:, :rank], singular[rank - 1] ** 2))
    return sectors


@dataclass(frozen=True)
class Witness:
    """The degree-2 sector at k = m = p = 1, in rational numbers. Its tangent space is a line."""

    lambda_plus: Any
    rho: Any
    hessian_min: Any
    own_rate: Any
    rate: Any
    residual_hessian: Array


def witness(student: list[Any], teacher: list[Any]) -> Witness:
    """Differentiate the risk that Gaussian moments give, and put in the rational parameters."""
    model = SymbolicRisk(SMALLEST)
    monomials = evaluate(model.monomial_coefficients(model.f), [0, *teacher, *[0] * len(model.t)])

    def at(polynomials: Array) -> Array:
        return evaluate(polynomials, [0, *student, *monomials])

    slopes = derivative(model.risk, model.theta)
    gradient, hessian = at(slopes), at(derivative(slopes, model.theta))
    jacobian = at(derivative(model.c, model.theta))
    residual_hessian = hessian - (model.weights * jacobian.T) @ jacobian
    own = at(derivative(model.weights[2] * model.difference[2] ** 2 / 2, model.theta))
    line = np.array(residualise(jacobian[2:3], jacobian[:2]).entries())
    return Witness(
        lambda_plus=model.weights[2] * (line @ line),
        rho=abs(line @ residual_hessian @ line) / (line @ line),
        hessian_min=line @ hessian @ line / (line @ line),
        own_rate=-own @ own,
        rate=-own @ gradient,
        residual_hessian=residual_hessian,
    )


def to_places(numbers: Any) -> Array:
    """Floats or rationals in units of 10⁻¹⁰, so that the library's can be compared with a witness's."""
    return np.array(np.rint(np.array(numbers, dtype=float) * 1e10), dtype=np.int64)
