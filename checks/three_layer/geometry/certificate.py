"""The Schur sectors and their curvature certificate: what it guarantees, and what it does not."""

from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import example, given, settings

import ledger
from checks.three_layer.geometry.instances import Instance, fixed, instances
from checks.three_layer.geometry.routes.definition import Array
from checks.three_layer.geometry.routes.nodal import Nodal
from checks.three_layer.geometry.routes.sectors import (
    SMALLEST,
    Witness,
    eliminate,
    exact_ranks,
    to_places,
    triangular_sectors,
    witness,
)
from checks.three_layer.geometry.routes.symbolic import PROVED
from learning_dynamics import hermite
from learning_dynamics.network import Widths

LARGEST = Widths(4, 4, 3)  # of the drawn instances
EXPERIMENT = Widths(4, 6, 3)
CERTIFIED = [1, 1, -1, 0, 0, fmpq(1, 2), 0, 0], [-1, 1, -1, 0, 0, 1, 0, 0]  # a student and its teacher


def spectrum(matrix: Array, tangent: Array) -> Array:
    """The eigenvalues of Qᵀ `matrix` Q, ascending."""
    return np.linalg.eigvalsh(tangent.T @ matrix @ tangent)


@ledger.randomized
@settings(max_examples=70)
@given(case=instances(LARGEST))
@example(case=fixed(PROVED))
def schur_psd(ev: ledger.Evidence, case: Instance) -> None:
    sectors, route = hermite.schur_sectors(hermite.geometry(*case.networks)), Nodal(case)
    tolerance = 1e-10 * np.sum(route.tangents**2)
    ev.equal(list(sectors), [2, 3, 4], label="the degrees")
    for exact in eliminate(route):
        sector, schur = sectors[exact.degree], exact.residualised.T @ exact.residualised
        ev.at_most(-tolerance, np.linalg.eigvalsh([schur, sector.matrix]), label="S is positive semidefinite")
        if exact.resolved:
            ev.equal(sector.rank, exact.rank, label="the rank")
            ev.close(sector.matrix, schur, atol=tolerance * exact.amplification, label="S")
            ev.close(sector.lambda_plus, exact.lambda_plus, rtol=1e-7 * exact.amplification, label="λ⁺")
        with ev.control("the earlier sectors' Gram matrix subtracted, not projected out"):
            wrong = exact.block.T @ exact.block - exact.earlier.T @ exact.earlier
            ev.at_most(-tolerance, np.linalg.eigvalsh(wrong))
        with ev.control("no residualising"):
            ev.close(sector.matrix, exact.block.T @ exact.block, atol=tolerance)


@ledger.randomized
@settings(max_examples=25)
@given(case=instances(LARGEST))
@example(case=fixed(PROVED))
def hypotheses(ev: ledger.Evidence, case: Instance) -> None:
    """The library's Q and λ⁺ are what the proof takes them for, with M and Π from the other route."""
    sectors = hermite.schur_sectors(hermite.geometry(*case.networks))
    for exact in (sector for sector in eliminate(Nodal(case)) if sector.resolved):
        q, atol = sectors[exact.degree].tangent, 1e-7 * exact.amplification
        residualised = exact.block @ exact.kernel @ exact.kernel.T
        on_range = exact.tangent @ exact.tangent.T
        ev.close(q.T @ q, np.eye(exact.rank), atol=atol, label="Q is orthonormal")
        ev.close(q @ q.T, on_range, atol=atol, label="and spans the range of S")
        ev.close(
            spectrum(residualised.T @ residualised, q)[0],
            sectors[exact.degree].lambda_plus,
            rtol=atol,
            label="λ⁺",
        )
        with ev.control("Q in the range of the block before residualising"):
            ev.close(np.linalg.pinv(exact.block) @ exact.block @ q, q, atol=atol)


@ledger.randomized
@settings(max_examples=70)
@given(case=instances(LARGEST))
@example(case=fixed(PROVED))
@example(case=fixed(PROVED).near(1e-3))
def certificate(ev: ledger.Evidence, case: Instance) -> None:
    """The reading of Q, ρ and λ⁺ that is proved, against four others."""
    route = Nodal(case)
    for sector in eliminate(route):
        least = spectrum(route.hessian, sector.tangent)[0] + 1e-12 * route.size**2  # room for rounding
        residual = spectrum(route.residual_hessian, sector.tangent)
        rho = np.abs(residual).max()
        ev.at_most(sector.lambda_plus - rho, least)

        with ev.control("residual curvature from this degree alone"):
            own = np.tensordot(route.part(route.residual, sector.degree, sector.degree), route.curvatures, 1)
            ev.at_most(sector.lambda_plus - np.abs(spectrum(own, sector.tangent)).max(), least)
        with ev.control("Q as the whole kernel of the earlier degrees"):
            wide = np.abs(spectrum(route.residual_hessian, sector.kernel)).max()
            ev.at_most(
                sector.lambda_plus - wide, spectrum(route.hessian, sector.kernel)[0] + 1e-12 * route.size**2
            )
        with ev.control("ρ as the largest eigenvalue, not the norm"):
            ev.at_most(sector.lambda_plus - residual[-1], least)
        with ev.control("λ⁺ from the block before residualising"):
            ev.at_most(np.linalg.svdvals(sector.block)[sector.rank - 1] ** 2 - rho, least)


@ledger.randomized
@settings(max_examples=70)
@given(case=instances(LARGEST))
@example(case=fixed(PROVED))
def library_certificate(ev: ledger.Evidence, case: Instance) -> None:
    sectors, route = hermite.schur_sectors(hermite.geometry(*case.networks)), Nodal(case)
    rounding = 1e-12 * route.size**2
    for exact in eliminate(route):
        sector = sectors[exact.degree]
        if sector.rank:
            ev.at_most(
                sector.lambda_plus - sector.rho, sector.hessian_min + rounding, label="the certificate"
            )
        if exact.resolved:
            rho = np.abs(spectrum(route.residual_hessian, exact.tangent)).max()
            least = spectrum(route.hessian, exact.tangent)[0]
            atol = 100 * rounding * exact.amplification
            ev.close([sector.rho, sector.hessian_min], [rho, least], atol=atol, label="ρ and λ_min")
            with ev.control("the least eigenvalue of the whole Hessian"):
                ev.close(sector.hessian_min, np.linalg.eigvalsh(route.hessian)[0], atol=atol)

        own = route.part(route.residual, exact.degree, exact.degree) @ route.tangents
        others = route.gradient - own
        rates = [-own @ own, -own @ others, -own @ route.gradient]
        drift = np.linalg.norm(route.part(route.tangents @ others, exact.degree, exact.degree))
        ev.close(
            [sector.own_rate, sector.cross_rate, sector.rate],
            rates,
            atol=rounding * route.size**2,
            label="rates",
        )
        ev.close(sector.drift, drift, atol=rounding * route.size, label="cross-sector drift")


@ledger.randomized
def ill_conditioned(ev: ledger.Evidence) -> None:
    """At the experiment's widths, as A shrinks and takes λ⁺ at degree 4 with it."""
    whole = fixed(EXPERIMENT)
    student, teacher = whole.networks
    for scale in (1, 1 / 32, 1 / 1024):
        shrunk = student._replace(A=scale * student.A)
        route = Nodal(replace(whole, student=tuple(shrunk.flatten().tolist())))
        geometry, ranks = hermite.geometry(shrunk, teacher), exact_ranks(route)
        sectors = hermite.schur_sectors(geometry).values()
        ev.equal([sector.rank for sector in sectors], ranks[2:], label="the ranks")
        for sector, (tangent, lambda_plus) in zip(sectors, triangular_sectors(route, ranks)[2:], strict=True):
            rho, least = (
                abs(spectrum(route.residual_hessian, tangent)).max(),
                spectrum(route.hessian, tangent)[0],
            )
            ev.close(
                [sector.lambda_plus, sector.rho, sector.hessian_min],
                [lambda_plus, rho, least],
                rtol=1e-6,
                label="λ⁺, ρ and λ_min",
            )
            ev.at_most(lambda_plus - rho, least, label="the certificate")
        with ev.control("a rank cut of 1e-6"):
            ev.equal(hermite.schur_sectors(geometry, cut=1e-6)[4].rank, ranks[4])


def confirmed(ev: ledger.Evidence, student: list[Any], teacher: list[Any]) -> Witness:
    """The exact degree-2 sector, once the library has agreed with it."""
    exact = witness(student, teacher)
    networks = (SMALLEST.unflatten(np.array(flat, dtype=float)) for flat in (student, teacher))
    sector = hermite.schur_sectors(hermite.geometry(*networks))[2]
    ev.equal(
        to_places(
            [sector.lambda_plus, sector.rho, sector.ratio, sector.hessian_min, sector.own_rate, sector.rate]
        ),
        to_places(
            [
                exact.lambda_plus,
                exact.rho,
                exact.lambda_plus / exact.rho,
                exact.hessian_min,
                exact.own_rate,
                exact.rate,
            ]
        ),
        label="the library, to ten places",
    )
    return exact


@ledger.symbolic
def not_necessary(ev: ledger.Evidence) -> None:
    sector = confirmed(ev, [1, 0, 0, 0, 0, 1, 0, 1], [1, 0, 0, 0, 0, -2, 0, 1])
    ev.equal([sector.lambda_plus, sector.rho, sector.rate], [fmpq(14, 3), fmpq(64, 7), -180])
    ev.less(sector.lambda_plus, sector.rho, label="the certificate is silent")
    ev.less(sector.rate, 0, label="the error falls")
    ev.equal(sector.hessian_min, fmpq(290, 21), label="the curvature is positive all the same")


@ledger.symbolic
def not_descent(ev: ledger.Evidence) -> None:
    sector = confirmed(ev, *CERTIFIED)
    ev.equal([sector.lambda_plus, sector.rho, sector.own_rate, sector.rate], [3, fmpq(4, 3), -3, 5])
    ev.less(sector.rho, sector.lambda_plus, label="the certificate passes")
    ev.less(0, sector.rate, label="the error rises")


def rescaled(flat: Array, widths: Widths, t: Array) -> Array:
    """Multiply each r_j by t_j, divide beta_j by t_j², and let a0 take up the constant."""
    V, b, U, A, c, alpha, beta, a0 = widths.unflatten(flat)
    blocks = V, b, t[:, None] * U, t[:, None] * A, t * c, alpha, beta / t**2, a0 + np.sum(beta / t**2 - beta)
    return np.concatenate([np.ravel(block) for block in blocks])


@ledger.symbolic
def gauge(ev: ledger.Evidence) -> None:
    student, teacher = CERTIFIED
    halved = rescaled(np.array(student, dtype=object), SMALLEST, np.array([fmpq(1, 2)], dtype=object))
    before, after = confirmed(ev, student, teacher), confirmed(ev, halved.tolist(), teacher)
    ev.equal(
        [before.lambda_plus / before.rho, after.lambda_plus / after.rho], [fmpq(9, 4), fmpq(9801, 32794)]
    )
    ev.less([before.rho, after.lambda_plus], [before.lambda_plus, after.rho], label="the ratio crosses one")
