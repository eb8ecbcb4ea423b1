import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from learning_dynamics import ConvergenceError, hermite
from learning_dynamics.network import ERF, QUADRATIC, TANH, Smooth, Widths, forward

RELU = Smooth(lambda x: np.maximum(x, 0), lambda x: np.heaviside(x, 0.5), np.zeros_like)


def pair(widths, scale=0.5):
    rng = np.random.default_rng(0)
    return widths.random(rng, scale=scale), widths.random(rng, scale=scale)


def test_the_quadratic_link_has_the_closed_form_and_no_tails():
    student, teacher = pair(Widths(2, 2, 1))
    cut, exact = hermite.truncation(student, teacher, link=QUADRATIC), hermite.geometry(student, teacher)
    for name in ("coefficients", "difference", "jacobian", "residual_hessian"):
        assert_allclose(getattr(cut.truncated, name), getattr(exact, name), rtol=1e-10, atol=1e-11)
    assert max(cut.epsilon0, cut.epsilon1, cut.epsilon2.upper) < 1e-10


def test_erf_has_its_known_risk_and_tail():
    # f = erf(z) has E f² = (2/π) asin(2/3) and E[z f] = 2/√(3π).
    student = Widths(1, 1, 1).unflatten([1, 0, 0, 0, 0, 1, 0, 0])
    cut = hermite.truncation(student, lambda z: np.zeros(len(z)), link=ERF, degree=2)
    power = 2 / math.pi * math.asin(2 / 3)
    assert_allclose([cut.risk, cut.epsilon0**2], [power / 2, power - 4 / (3 * math.pi)], rtol=1e-12)


def test_the_full_geometry_matches_autodiff():
    student, teacher = pair(Widths(1, 2, 2))
    z, weights = np.polynomial.hermite_e.hermegauss(150)

    def risk(flat):
        f, y = (forward(net, z[:, None], link=TANH) for net in (student.widths.unflatten(flat), teacher))
        return weights @ (f - y) ** 2 / (2 * weights.sum())

    cut = hermite.truncation(student, teacher, link=TANH)
    with jax.enable_x64(True):
        assert_allclose(cut.gradient, jax.jit(jax.grad(risk))(student.flatten()), atol=1e-10)
        assert_allclose(cut.hessian, jax.jit(jax.hessian(risk))(student.flatten()), atol=1e-10)


def test_a_users_link_gives_what_the_built_in_gives():
    student, teacher = pair(Widths(1, 1, 1))
    own, built_in = (
        hermite.truncation(student, teacher, link=link) for link in (Smooth.from_function(jnp.tanh), TANH)
    )
    assert_allclose(own.hessian_bound, built_in.hessian_bound, rtol=1e-10)


def test_the_reported_quadrature_error_covers_the_true_one():
    student, teacher = pair(Widths(1, 2, 1), scale=1.5)
    rough, fine = (hermite.truncation(student, teacher, link=TANH, tolerance=t) for t in (1e-3, 1e-12))
    assert rough.nodes < fine.nodes
    assert 0 < np.abs(rough.hessian - fine.hessian).max() < rough.quadrature_error <= 1e-3


def test_the_bracket_is_narrow():
    bracket = hermite.truncation(*pair(Widths(2, 2, 1)), link=ERF).epsilon2
    assert 0.7 * bracket.upper < bracket.lower <= bracket.upper


@pytest.mark.parametrize(
    ("widths", "options", "message"),
    [
        (Widths(1, 1, 1), {"teacher": lambda z: np.abs(z[:, 0] - 0.3), "max_nodes": 2000}, "error is still"),
        (Widths(1, 1, 1), {"teacher": lambda z: np.sign(z[:, 0] - 0.3)}, "on the finest grid"),
        (Widths(2, 1, 1), {"link": RELU}, "pass a C² link"),
        (Widths(1, 1, 1), {"link": Smooth(np.sin, np.cos, np.sin)}, "second derivative disagrees"),
        (Widths(6, 1, 1), {}, "two grids cannot be compared"),
        (Widths(2, 12, 3), {}, "limited to 80 parameters"),
        (Widths(1, 1, 1), {"teacher": lambda z: z}, "one value a point"),
        (Widths(1, 1, 1), {"teacher": lambda z: z[:, 0] * np.nan}, "teacher's output contains NaN"),
        (Widths(1, 1, 1), {"teacher": pair(Widths(2, 1, 1))[0]}, "teacher has k = 2"),
        (Widths(1, 1, 1), {"tolerance": 0}, "between 0 and 1"),
        (Widths(1, 1, 1), {"degree": -1}, "0 ≤ degree"),
    ],
)
def test_what_cannot_be_computed_is_refused(widths, options, message):
    student, teacher = pair(widths)
    unconverged = any(word in message for word in ("grid", "still"))
    with pytest.raises(ConvergenceError if unconverged else ValueError, match=message):
        hermite.truncation(student, **{"teacher": teacher, "link": TANH, **options})
