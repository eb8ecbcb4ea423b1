"""The Hermite-tail theorem for general links.

The library integrates by the trapezoid rule. The other route is Gauss quadrature with complex steps.
"""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ledger
from checks.three_layer.geometry.instances import Instance, fixed, instances
from checks.three_layer.geometry.routes.definition import LINKS, Array, output
from checks.three_layer.geometry.routes.nodal import Nodal, gaussian_rule
from checks.three_layer.geometry.tails_figures import draw_convergence
from learning_dynamics import hermite
from learning_dynamics.network import Widths

SMOOTH = ("tanh", "softplus", "erf", "saturated")
CASES, DEGREES = instances(Widths(1, 3, 2), SMOOTH), st.sampled_from([2, 4, 8])
PLANAR = fixed(Widths(2, 2, 1), "erf", largest=3)
QUADRATURE = 1e-9  # times the size of the functions involved


def both_routes(case: Instance, degree: int) -> tuple[hermite.Truncation, Nodal]:
    """The library's truncation, and the same functions on other nodes."""
    cut = hermite.truncation(*case.networks, link=LINKS[case.link].library, degree=degree)
    return cut, Nodal(case, degree=degree, nodes=None if case.widths.k == 1 else 110)


def norm(matrix: Array) -> float:
    """The operator norm of a matrix, or the length of a vector."""
    return float(np.linalg.norm(matrix, 2))


@ledger.randomized
def projector(ev: ledger.Evidence) -> None:
    """The proofs ask only that P_R be symmetric and idempotent. Here it is a matrix on quadrature nodes."""
    for k, degree in ((1, 8), (2, 4), (3, 2)):
        z, mass = gaussian_rule(k, degree + 3, degree)
        basis = hermite.basis(k, degree=degree)
        columns = np.sqrt(mass)[:, None] * basis.evaluate(z)
        kept = columns / basis.weights @ columns.T
        g, h = ev.rng.normal(size=(2, len(z)))
        ev.close(kept @ (kept @ g), kept @ g, atol=1e-11, label="P² = P")
        ev.close((kept @ g) @ (h - kept @ h), 0, atol=1e-11, label="what is kept is orthogonal to a tail")
        with ev.control("without the weights γ!"):
            wrong = columns @ columns.T
            ev.close(wrong @ (wrong @ g), wrong @ g, atol=1e-11)


@ledger.randomized
@settings(max_examples=15)
@given(case=CASES, degree=DEGREES)
@example(case=PLANAR, degree=4)
def risk(ev: ledger.Evidence, case: Instance, degree: int) -> None:
    cut, route = both_routes(case, degree)
    tolerance = QUADRATURE * route.size
    ev.close(cut.truncated.coefficients, route.coefficients(route.f), atol=tolerance, label="coefficients")
    ev.close(cut.epsilon0, norm(route.tail(route.residual)), atol=tolerance, label="ε₀")
    ev.close(cut.risk, route.risk, atol=tolerance * route.size, label="the whole risk")
    ev.close(route.risk - cut.truncated.risk, cut.epsilon0**2 / 2, atol=tolerance * route.size)
    with ev.control("without the factor ½"):
        ev.close(route.risk - cut.truncated.risk, cut.epsilon0**2, atol=tolerance * route.size)


@ledger.randomized
@settings(max_examples=15)
@given(case=CASES, degree=DEGREES)
@example(case=PLANAR, degree=4)
def gradient(ev: ledger.Evidence, case: Instance, degree: int) -> None:
    cut, route = both_routes(case, degree)
    tolerance = QUADRATURE * route.size**2
    epsilon0, epsilon1 = norm(route.tail(route.residual)), norm(route.tail(route.tangents))
    ev.close(cut.truncated.jacobian, route.coefficients(route.tangents), atol=tolerance, label="J")
    ev.close(cut.gradient, route.gradient, atol=tolerance, label="the whole gradient")
    ev.close([cut.epsilon1, cut.gradient_bound], [epsilon1, epsilon0 * epsilon1], atol=tolerance, label="ε₁")

    error = norm(route.gradient - cut.truncated.gradient)
    ev.at_most(error, epsilon0 * epsilon1 + tolerance)
    with ev.control("a tenth of the bound"):
        ev.at_most(error, epsilon0 * epsilon1 / 10 + tolerance)


@ledger.randomized
@settings(max_examples=15)
@given(case=CASES, degree=DEGREES)
@example(case=PLANAR, degree=4)
@example(case=fixed(Widths(1, 2, 1), "tanh"), degree=2)
def hessian(ev: ledger.Evidence, case: Instance, degree: int) -> None:
    """ε₂ is a supremum, so the inequality is tested with a value that is attained, which is no larger."""
    cut, route = both_routes(case, degree)
    tolerance, bracket = QUADRATURE * route.size**2, cut.epsilon2
    epsilon0, epsilon1 = norm(route.tail(route.residual)), norm(route.tail(route.tangents))
    tail = route.tail(route.curvatures)
    attained = norm(tail @ bracket.u @ bracket.v) / (norm(bracket.u) * norm(bracket.v))
    upper = min(norm(tail.reshape(len(tail), -1)), norm(tail.reshape(-1, case.widths.size)))
    kept = np.tensordot(route.part(route.residual, 0, degree), route.curvatures, 1)
    ev.close(cut.truncated.residual_hessian, kept, atol=tolerance, label="truncated residual curvature")
    ev.close(cut.hessian, route.hessian, atol=tolerance, label="the whole Hessian")
    ev.close(
        [bracket.lower, bracket.upper], [attained, upper], atol=10 * tolerance, label="the bracket for ε₂"
    )
    ev.close(bracket.lower, norm(tail @ bracket.u), atol=10 * tolerance, label="no better v for this u")
    ev.close(cut.hessian_bound, epsilon1**2 + epsilon0 * upper, atol=10 * tolerance, label="the bound")
    pairing = norm(np.tensordot(route.tail(route.residual), tail, 1))
    ev.at_most(pairing, epsilon0 * attained + tolerance, label="the tail's residual curvature")

    error = norm(route.hessian - cut.truncated.hessian)
    ev.at_most(error, epsilon1**2 + epsilon0 * attained + tolerance)
    with ev.control("without ε₀ε₂"):
        ev.at_most(error, epsilon1**2 + tolerance)


@ledger.randomized
def transfer(ev: ledger.Evidence) -> None:
    widths, degrees, curves = Widths(1, 2, 1), [2, 4, 8, 16, 32, 64], {}
    for name in SMOOTH[:3]:
        student, teacher = (tuple(ev.rng.uniform(-0.5, 0.5, widths.size).tolist()) for _ in range(2))
        case = Instance(widths, student, widths, teacher, name)
        route = Nodal(case, nodes=None)
        cuts = [hermite.truncation(*case.networks, link=LINKS[name].library, degree=R) for R in degrees]
        errors = np.array([norm(cut.truncated.hessian - route.hessian) for cut in cuts])
        bounds = np.array([cut.hessian_bound for cut in cuts])
        ev.at_most(errors, bounds + 1e-12, label="the Hessian's error is within its bound")
        ev.at_most(bounds[1:], bounds[:-1] + 1e-12, label="the bound falls with R")
        ev.less(bounds[-1], 1e-5 * bounds[0], label="and nearly vanishes")
        with ev.control("the bound vanishes by R = 4"):
            ev.less(bounds[1], 1e-5 * bounds[0])

        last, tolerance = cuts[-1].truncated, 1e-9 * route.size**2
        ev.close(
            [last.risk, *last.gradient], [route.risk, *route.gradient], atol=tolerance, label="risk, gradient"
        )
        ev.close(last.hessian, route.hessian, atol=tolerance, label="the Hessian at R = 64")
        with ev.control("the Hessian at R = 2"):
            ev.close(cuts[0].truncated.hessian, route.hessian, atol=tolerance)
        curves[name] = errors, bounds
    caption = "The truncated Hessian's error (markers) and its bound (lines), for one random network a link."
    ev.figure("convergence", draw_convergence(degrees, curves), caption=caption)


@ledger.randomized
@settings(max_examples=10)
@given(case=CASES)
@example(case=fixed(Widths(1, 3, 2), "tanh"))
def refinement(ev: ledger.Evidence, case: Instance) -> None:
    """The tail relations hold for any discrete measure, so the quadrature needs a test of its own."""
    student, _ = case.networks
    route = Nodal(case, nodes=None)

    def teacher(z: Array) -> Array:
        return output(np.array(case.teacher), case.teacher_widths, z, route.link)

    fine, rough = (
        hermite.truncation(student, teacher, link=route.link.library, tolerance=t) for t in (1e-10, 0.5)
    )
    ev.at_most(fine.quadrature_error, 1e-10, label="the estimate meets the tolerance")
    with ev.control("the estimate of a single refinement"):
        ev.at_most(rough.quadrature_error, 1e-10)
    ev.at_most(rough.nodes, fine.nodes, label="the nodes")
    ev.close(fine.hessian, route.hessian, atol=1e-11 * route.size**2, label="the refined Hessian")
    with ev.control("a single refinement"):
        ev.close(rough.hessian, route.hessian, atol=1e-11 * route.size**2)


@ledger.randomized
@settings(max_examples=10)
@given(case=instances(Widths(2, 3, 2)))
@example(case=fixed(Widths(2, 2, 1)))
def quadratic(ev: ledger.Evidence, case: Instance) -> None:
    four, three = (
        hermite.truncation(*case.networks, link=LINKS["quadratic"].library, degree=R) for R in (4, 3)
    )
    route = Nodal(case)
    ev.close(
        [four.epsilon0, four.epsilon1, four.epsilon2.upper], 0, atol=1e-9 * route.size, label="the tails"
    )
    ev.close(four.truncated.hessian, route.hessian, atol=1e-10 * route.size**2, label="nothing is lost")
    with ev.control("the tails at R = 3"):
        ev.close(min(three.epsilon0, three.epsilon1, three.epsilon2.lower), 0, atol=1e-9 * route.size)
