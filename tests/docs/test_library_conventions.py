"""What docs/library/README.md promises of every subpackage of learning_dynamics."""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import learning_dynamics
from learning_dynamics import amp, dmft, experiment, hermite, kernels, muon, network

MANUAL = Path(__file__).parents[2] / "docs/library/README.md"
PACKAGES = [each.name for each in pkgutil.iter_modules(learning_dynamics.__path__) if each.ispkg]

rng = np.random.default_rng(0)
THETA, TEACHER = network.Widths(3, 2, 2).random(rng, scale=0.5), network.Widths(3, 1, 1).random(rng)
X, U, Y = rng.normal(size=(5, 3)), rng.normal(size=(5, 4)), rng.normal(size=5)
PERCEPTRON = kernels.random_instance(rng, widths=(3, 4, 2), samples=5).problem
TRACEABLE = {
    "network.forward": (network.forward, THETA, X),
    "network.preactivations": (network.preactivations, THETA, X),
    "network.layers": (network.layers, THETA, U),
    "network.example_gradients": (network.example_gradients, THETA, U, Y),
    "network.example_derivatives": (network.example_derivatives, THETA, U, Y),
    "hermite.coefficients": (hermite.coefficients, THETA),
    "hermite.sector_errors": (hermite.sector_errors, THETA, TEACHER),
    "hermite.risk": (hermite.risk, THETA, hermite.coefficients(TEACHER)),
    "muon.power_map": (muon.power_map, X, 0.5),
    "muon.normalized_map": (muon.normalized_map, X, 0.5),
    "muon.divergence": (muon.divergence, X, 0.5),
    "muon.descent_rate": (muon.descent_rate, X, 0.5),
    "kernels.kernel_product": (kernels.kernel_product, PERCEPTRON, PERCEPTRON.labels),
}


def public_functions(package):
    module = importlib.import_module(f"learning_dynamics.{package}")
    members = {name: getattr(module, name) for name in module.__all__}
    return {name: each for name, each in members.items() if inspect.isfunction(inspect.unwrap(each))}


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_function_has_an_example(package):
    assert [name for name, each in public_functions(package).items() if ">>>" not in each.__doc__] == []


def test_every_module_is_private():
    modules = Path(learning_dynamics.__file__).parent.rglob("*.py")
    assert [path for path in modules if not path.name.startswith("_")] == []


def test_the_manual_lists_the_traceable_functions():
    section = MANUAL.read_text(encoding="utf-8").partition("## What JAX can trace")[2]
    rows = re.findall(r"(?m)^\| `(\w+)` \|(.*)\|$", section)
    assert {f"{package}.{name}" for package, row in rows for name in re.findall(r"`(\w+)`", row)} == {
        *TRACEABLE
    }


@pytest.mark.parametrize("name", TRACEABLE)
def test_a_traceable_function_compiles_to_the_same_values_and_has_the_right_slope(name):
    function, *arguments = TRACEABLE[name]

    def total(scale):
        results = function(jax.tree.map(lambda leaf: scale * leaf, arguments[0]), *arguments[1:])
        return sum(jnp.sum(leaf) for leaf in jax.tree.leaves(results))

    with jax.enable_x64(True):
        pairs = zip(
            *(jax.tree.leaves(each(*arguments)) for each in (jax.jit(function), function)), strict=True
        )
        for compiled, plain in pairs:
            assert_allclose(compiled, plain, rtol=1e-10, atol=1e-12)
        slope = (total(1 + 1e-6) - total(1 - 1e-6)) / 2e-6
        assert_allclose(jax.jit(jax.vmap(jax.grad(total)))(jnp.ones(1)), [slope], rtol=1e-6, atol=1e-7)


def test_the_traced_risk_has_the_closed_form_gradient_and_keeps_single_precision():
    with jax.enable_x64(True), jax.numpy_rank_promotion("raise"):
        gradient = jax.jit(jax.grad(hermite.risk))(THETA, TEACHER)
        assert_allclose(gradient.flatten(), hermite.geometry(THETA, TEACHER).gradient, rtol=1e-10)
        single = jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.float32), (THETA, TEACHER))
        assert jax.jit(hermite.risk)(*single).dtype == jnp.float32


def test_importing_without_the_extra_says_what_to_install():
    program = "import sys; sys.modules['optax'] = None; from learning_dynamics import wishart"
    message = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "needs optax" in message
    assert "claim-ledger[dynamics]" in message


def test_divergence_is_one_error_in_every_trainer():
    model = dmft.Regression(ratio=2)
    wild, instance = experiment.Optimizer(50, 50), experiment.draw_instance(rng)
    for diverging in (
        lambda: dmft.descend(model, model.sample(10, rng), [1e3] * 200),
        lambda: amp.amp(100 * X, Y, amp.soft_threshold(0), steps=200, onsager=False),
        lambda: experiment.train(instance, wild, steps=20),
    ):
        with pytest.raises(learning_dynamics.DivergenceError):
            diverging()
    assert len(experiment.train(instance, wild, steps=20, until_divergence=True)) < 21
