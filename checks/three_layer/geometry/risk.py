"""The Hermite form of the population risk: the library against each identity."""

import numpy as np
from hypothesis import example, given, settings

import ledger
from checks.three_layer.geometry.instances import Instance, fixed, instances
from checks.three_layer.geometry.routes import sectors
from checks.three_layer.geometry.routes.definition import output
from checks.three_layer.geometry.routes.nodal import Nodal
from checks.three_layer.geometry.routes.symbolic import PROVED
from learning_dynamics import hermite, network
from learning_dynamics.network import Widths

LARGEST = Widths(4, 5, 3)
ROUNDING = 1e-13  # times the size of the functions involved


@ledger.randomized
@settings(max_examples=40)
@given(case=instances(LARGEST))
@example(case=fixed(Widths(5, 6, 3)))
def degree_four(ev: ledger.Evidence, case: Instance) -> None:
    student, _ = case.networks
    z = ev.rng.normal(scale=2, size=(20, case.widths.k))
    f = output(np.array(case.student), case.widths, z)
    basis, tolerance = hermite.basis(case.widths.k), 1e-11 * (1 + np.abs(f).max())
    terms = basis.evaluate(z) * hermite.coefficients(student)
    ev.close(network.forward(student, z), f, atol=tolerance, label="the forward pass")
    ev.close(terms.sum(axis=1), f, atol=tolerance, label="the expansion up to degree four")
    with ev.control("the expansion up to degree three"):
        ev.close(terms[:, basis.degrees < 4].sum(axis=1), f, atol=tolerance)


@ledger.randomized
@settings(max_examples=40)
@given(case=instances(LARGEST))
@example(case=fixed(Widths(4, 6, 3)))
def risk_sum(ev: ledger.Evidence, case: Instance) -> None:
    (student, teacher), route = case.networks, Nodal(case, degree=5, nodes=6)
    geometry, tolerance = hermite.geometry(student, teacher), ROUNDING * route.size**2
    errors = [np.sum(route.part(route.residual, r, r) ** 2) / 2 for r in range(5)]
    c, target = (route.coefficients(values)[route.degrees <= 4] for values in (route.f, route.y))
    ev.close(geometry.coefficients, c, atol=ROUNDING * route.size, label="coefficients")
    ev.close([geometry.risk, hermite.risk(student, teacher)], [route.risk] * 2, atol=tolerance, label="risk")
    ev.close(geometry.sector_errors, errors, atol=tolerance, label="sector errors")
    ev.close(hermite.sector_errors(student, target), errors, atol=tolerance, label="from the teacher's c*")
    with ev.control("without the weights γ!"):
        ev.close(np.sum(geometry.difference**2) / 2, route.risk, atol=tolerance)
    with ev.control("a teacher with a term of degree five"):
        ev.close(geometry.risk, np.sum((route.residual - route.orthonormal[-1]) ** 2) / 2, atol=tolerance)


@ledger.randomized
@settings(max_examples=40)
@given(case=instances(LARGEST))
@example(case=fixed(Widths(5, 4, 3)))
def gradient(ev: ledger.Evidence, case: Instance) -> None:
    geometry, route = hermite.geometry(*case.networks), Nodal(case)
    ev.close(geometry.jacobian, route.coefficients(route.tangents), atol=ROUNDING * route.size, label="J")
    ev.close(geometry.gradient, route.gradient, atol=ROUNDING * route.size**2, label="the gradient")
    with ev.control("without the weights γ!"):
        ev.close(geometry.difference @ geometry.jacobian, route.gradient, atol=ROUNDING * route.size**2)


@ledger.randomized
@settings(max_examples=30)
@given(case=instances(LARGEST))
@example(case=fixed(Widths(4, 6, 3)))
def hessian_split(ev: ledger.Evidence, case: Instance) -> None:
    geometry, route = hermite.geometry(*case.networks), Nodal(case)
    tolerance = ROUNDING * route.size**2
    ev.close(geometry.gauss_newton, route.tangents.T @ route.tangents, atol=tolerance, label="Gauss–Newton")
    ev.close(geometry.residual_hessian, route.residual_hessian, atol=tolerance, label="residual curvature")
    ev.close(geometry.hessian, route.hessian, atol=tolerance, label="the Hessian")
    with ev.control("Gauss–Newton alone"):
        ev.close(geometry.gauss_newton, route.hessian, atol=tolerance)


@ledger.symbolic
def residual_indefinite(ev: ledger.Evidence) -> None:
    student, teacher = [1, 0, 0, 0, 0, 1, 0, 1], [1, 0, 0, 0, 0, -2, 0, 1]
    curvature = sectors.witness(student, teacher).residual_hessian
    along_v, against_alpha = np.array([[1, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, -1, 0, 0]], dtype=object)
    ev.less(0, along_v @ curvature @ along_v, label="a direction of positive curvature")
    ev.less(against_alpha @ curvature @ against_alpha, 0, label="a direction of negative curvature")
    library = hermite.geometry(*map(sectors.SMALLEST.unflatten, (student, teacher))).residual_hessian
    ev.equal(sectors.to_places(library), sectors.to_places(curvature), label="the library, to ten places")


@ledger.randomized
@settings(max_examples=20)
@given(case=instances(LARGEST))
@example(case=fixed(PROVED))
def residual_vanishes(ev: ledger.Evidence, case: Instance) -> None:
    student, _ = case.networks
    mirrored = student._replace(V=-student.V, b=-student.b)  # other parameters, the same function
    route = Nodal(Instance(case.widths, case.student, case.widths, tuple(mirrored.flatten())))
    geometry, tolerance = hermite.geometry(student, mirrored), ROUNDING * route.size**2
    ev.close(geometry.residual_hessian, 0, atol=tolerance, label="residual curvature")
    ev.close(geometry.gauss_newton, route.hessian, atol=tolerance, label="Gauss–Newton is the Hessian")
    with ev.control("a teacher off by a constant"):
        ev.close(
            hermite.geometry(student, student._replace(a0=student.a0 + 1)).residual_hessian, 0, atol=tolerance
        )
