import json
import math
from fractions import Fraction
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from learning_dynamics import hermite
from learning_dynamics.network import Parameters, Widths, forward

NETWORKS = json.loads(Path(__file__).with_name("algebra.json").read_text(encoding="utf-8"))["networks"]
floats = np.vectorize(lambda text: float(Fraction(text)))


@pytest.fixture(params=NETWORKS, ids=lambda case: f"k={case['k']}")
def case(request):
    return request.param


@pytest.fixture
def pair(case):
    return [Parameters(**{k: floats(v) for k, v in case[who].items()}) for who in ("theta", "teacher")]


@pytest.fixture
def theta():
    return Widths(3, 3, 2).random(np.random.default_rng(0))


def test_orders_match_the_reference(case, pair):
    assert_array_equal(hermite.basis(case["k"]).multi_indices, case["multi_indices"])
    assert_array_equal(hermite.basis(case["k"]).weights, case["weights"])
    assert_array_equal(pair[0].flatten(), floats(case["theta_flat"]))


@pytest.mark.parametrize(
    "name",
    ["coefficients", "risk", "sector_errors", "gradient", "jacobian", "gauss_newton", "residual_hessian"],
)
def test_geometry_matches_the_reference(case, pair, name):
    expected, ours = floats(case[name]), np.asarray(getattr(hermite.geometry(*pair), name))
    assert_allclose(ours[expected != 0], expected[expected != 0], rtol=1e-12)
    assert_allclose(ours[expected == 0], 0, atol=1e-15 * np.abs(expected).max())


def test_shortcuts_match_the_reference(case, pair):
    student, teacher = pair
    target = floats(case["teacher_coefficients"])
    assert_allclose(hermite.coefficients(teacher), target, rtol=1e-12)
    assert_allclose(hermite.sector_errors(student, target), floats(case["sector_errors"]), rtol=1e-12)
    assert_allclose(hermite.risk(student, teacher), floats(case["risk"]), rtol=1e-12)


def test_certificate_matches_the_reference(case, pair):
    sectors = hermite.schur_sectors(hermite.geometry(*pair))
    assert list(sectors) == [2, 3, 4]
    for degree, sector in sectors.items():
        expected = case["certificate"][str(degree)]
        assert sector.rank == expected["rank"]
        assert_allclose(
            [sector.lambda_plus, sector.rho, sector.hessian_min],
            floats([expected[key] for key in ("lambda_min_plus", "rho", "projected_hessian_min")]),
            rtol=1e-12,
        )


def test_risk_keeps_its_digits_near_interpolation(theta):
    nearby = theta._replace(a0=theta.a0 + 2.0**-27)
    assert_allclose(hermite.risk(nearby, theta), 2.0**-55, rtol=1e-5)


def test_expansion_is_the_network_at_k_12():
    rng = np.random.default_rng(1)
    theta, z = Widths(12, 5, 3).random(rng, scale=0.3), rng.normal(size=(6, 12))
    assert_allclose(
        hermite.basis(12).evaluate(z) @ hermite.coefficients(theta), forward(theta, z), rtol=1e-11
    )


def test_float32_jax_parameters_keep_their_precision(theta):
    single = Parameters(*(jnp.asarray(block, dtype="float32") for block in theta))
    assert hermite.coefficients(single).dtype == np.float32
    assert_allclose(hermite.coefficients(single), hermite.coefficients(single.as_numpy()), rtol=1e-4)
    assert hermite.geometry(single, single).coefficients.dtype == np.float64


def test_it_can_be_traced_in_64_bits_and_then_used_in_32(theta):
    with jax.enable_x64(True):
        traced = jax.jit(lambda student: hermite.risk(student, theta))
        assert traced(Parameters(*map(jnp.asarray, theta))) < 1e-20
    single = Parameters(*(jnp.asarray(block, dtype="float32") for block in theta))
    assert hermite.risk(single, theta).dtype == np.float32


def test_an_empty_sector_certifies_nothing(theta):
    zero = theta.widths.unflatten(np.zeros(theta.widths.size))
    sector = hermite.schur_sectors(hermite.geometry(zero, theta))[4]
    assert sector.rank == 0
    assert math.isnan(sector.ratio)
    assert not sector.matrix.any()


def test_ratio_is_infinite_at_interpolation(theta):
    assert hermite.schur_sectors(hermite.geometry(theta, theta))[2].ratio == math.inf


def test_a_network_with_fewer_parameters_than_coefficients():
    rng = np.random.default_rng(2)
    sectors = hermite.schur_sectors(hermite.geometry(Widths(6, 1, 1).random(rng), rng.normal(size=210)))
    assert sectors[2].rank > 0
    assert sectors[4].rank == 0


def test_the_cached_basis_cannot_be_overwritten():
    with pytest.raises(ValueError, match="read-only"):
        hermite.basis(2).weights[0] = 2


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda theta: hermite.risk(theta, theta.padded(4)), "teacher has k = 4"),
        (lambda theta: hermite.risk(theta, np.zeros(34)), "or 35 coefficients"),
        (lambda theta: hermite.geometry(theta, np.full(35, np.nan)), "teacher contains NaN"),
        (lambda theta: hermite.coefficients(theta._replace(b=theta.c)), "b has shape"),
        (lambda theta: hermite.coefficients(theta._replace(V=theta.V * np.inf)), "V contains NaN"),
        (lambda theta: hermite.coefficients(theta._replace(V=theta.V * 1e100)), "expansion contains NaN"),
        (lambda theta: hermite.schur_sectors(hermite.geometry(theta, theta), cut=0), "between 0 and 1"),
        (lambda theta: hermite.coefficients(theta.padded(400)), "lower either"),
        (lambda theta: hermite.basis(0), "k ≥ 1"),
        (lambda theta: hermite.basis(2).evaluate([1.0, 2.0, 3.0]), "last axis"),
    ],
)
def test_bad_input_is_named(theta, call, message):
    with pytest.raises(ValueError, match=message):
        call(theta)
