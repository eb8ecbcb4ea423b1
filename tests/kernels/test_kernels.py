from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from learning_dynamics import DivergenceError, kernels


def small(seed=0, widths=(3, 5, 4, 2), **options):
    return kernels.random_instance(np.random.default_rng(seed), widths=widths, samples=6, **options)


def outputs(layers, problem, feedback):
    """The network, with a derivative that flows back through `feedback`."""
    x = problem.inputs @ layers[0].weight + layers[0].bias
    for (weight, bias), matrix in zip(layers[1:], feedback, strict=True):
        x = problem.activation(x)
        fixed = jax.lax.stop_gradient(x)
        x = fixed @ weight + bias + (x - fixed) @ matrix
    return x


@pytest.mark.parametrize("activation", [jnp.tanh, jax.nn.relu])
@pytest.mark.parametrize("widths", [(3, 2), (3, 5, 4, 4, 2)])
def test_kernel_product_matches_autodiff(activation, widths):
    instance = small(widths=widths, activation=activation)
    problem, feedback = instance.problem, instance.feedbacks[0]

    @jax.jit
    def expected(layers):
        direction = jax.vjp(lambda p: outputs(p, problem, feedback), layers)[1](problem.labels)
        upper = [layer.weight for layer in layers[1:]]
        return jax.jvp(lambda p: outputs(p, problem, upper), (layers,), direction)[1]

    with jax.enable_x64(True):
        found = kernels.kernel_product(problem, problem.labels, feedback=feedback)
        assert_allclose(found, expected(problem.layers), atol=1e-12)


def test_a_linear_model_is_predicted_to_float64_precision_without_global_x64():
    with jax.enable_x64(False):
        run = kernels.diagnose(small(widths=(3, 2)).problem, learning_rate=0.1, steps=5)
    assert run.measured[-1] < 0.9 * run.measured[0]
    assert_allclose(run.frozen, run.measured, rtol=1e-13)
    assert_allclose(run.varying, run.measured, rtol=1e-13)


def test_campaign_pairs_each_fa_run_with_its_own_bp_run():
    campaign = kernels.run_campaign([small(0, feedbacks=1), small(1, feedbacks=2)], steps=5)
    assert campaign.gap.measured.shape == (3, 6)
    assert_allclose(campaign.gap.measured[:, 0], 0, atol=1e-14)
    assert campaign.bp.measured[0, 0] != campaign.bp.measured[1, 0]


def test_errors_are_predicted_less_measured_at_the_last_step():
    zero, guess = np.zeros((2, 2)), np.array([[9.0, 1.0], [9.0, -3.0]])
    campaign = kernels.Campaign(kernels.Diagnosis(zero, zero, guess), kernels.Diagnosis(zero, guess, zero))
    assert campaign.errors("fa", "frozen") == kernels.Errors(mean=-1, mae=2, max_abs=3)
    assert campaign.errors("gap", "varying").mean == 1
    with pytest.raises(ValueError, match="frozen or varying"):
        campaign.errors("gap", "measured")


def test_evolution_starts_from_the_initial_kernel():
    found = kernels.evolution(small().problem, learning_rate=0.05, steps=5)
    run = kernels.diagnose(small().problem, learning_rate=0.05, steps=5)
    assert_allclose([found.drift[0], found.gain[0]], [0, 1], atol=1e-14)
    assert_allclose(found.extrapolated[:3], run.varying[:3], rtol=1e-13)
    assert_allclose(found.alignment, np.ones((6, 2)))


PROBLEM = small().problem


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        (replace(PROBLEM, labels=np.zeros(6)), {}, "labels"),
        (replace(PROBLEM, layers=PROBLEM.layers[::-1]), {}, "Layer 0"),
        (replace(PROBLEM, layers=()), {}, "at least one layer"),
        (replace(PROBLEM, inputs=PROBLEM.inputs * np.nan), {}, "NaN"),
        (PROBLEM, {"feedback": [np.ones((4, 5)), np.ones((2, 4))]}, "feedback matrix"),
        (PROBLEM, {"steps": 0}, "at least 1"),
        (PROBLEM, {"steps": 2.5}, "an integer"),
    ],
)
def test_diagnose_refuses_bad_input(problem, options, message):
    with pytest.raises(ValueError, match=message):
        kernels.diagnose(problem, **options)


def test_divergence_is_reported():
    with pytest.raises(DivergenceError, match="Lower it"):
        kernels.diagnose(PROBLEM, learning_rate=1e100, steps=5)


def test_campaign_refuses_bad_input():
    with pytest.raises(ValueError, match="at least one instance"):
        kernels.run_campaign([])
    with pytest.raises(ValueError, match="two widths"):
        small(widths=(3,))
