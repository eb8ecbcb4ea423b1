"""Full-batch training on half the mean squared error, as one compiled loop.

The network is a quartic, so its values at C(k + 4, 4) nodes fix its values everywhere. Where that is
cheaper, the sample is folded once into a Gram matrix on those nodes, and a step's cost is then free of n.
"""

from functools import cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np

from learning_dynamics import hermite, muon
from learning_dynamics._arguments import counts
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import DivergenceError
from learning_dynamics.experiment._instance import Instance
from learning_dynamics.experiment._protocol import Optimizer
from learning_dynamics.network import Parameters, forward

DIVERGED = 1e6  # a run ends when a parameter passes this size


def train(
    instance: Instance, optimizer: Optimizer, *, steps: int, every: int = 1, until_divergence: bool = False
) -> list[Parameters]:
    """The student at steps 0, `every`, …, `steps`, in float64.

    If training diverges it raises DivergenceError or, with `until_divergence`, returns the earlier records.

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> len(train(instance, Optimizer(0.01, 0.01), steps=50, every=10))
    6
    """
    counts(steps=steps, every=every)
    if steps % every:
        raise ValueError(f"every ({every}) must divide steps ({steps})")
    with jax.enable_x64(True):
        stacked = _train(instance.student, _fold(instance), optimizer.rates, optimizer.exponent, steps, every)
    blocks = [np.asarray(block) for block in stacked]
    bounded = np.all([abs(block).reshape(len(block), -1).max(axis=1) < DIVERGED for block in blocks], axis=0)
    records = list(map(Parameters, *blocks))
    kept = int(np.cumprod(bounded).sum())
    if kept < len(records) and not until_divergence:
        raise DivergenceError(f"training diverged by step {(kept + 1) * every}; lower the learning rates")
    return [instance.student, *records[:kept]]


def _step(theta: Parameters, gradient: Parameters, rates: tuple[float, float], exponent: Any) -> Parameters:
    """B − η Φ_a(G) for each matrix under Muon, and a gradient step for all else."""

    def move(block: Any, slope: Any) -> Any:
        if np.ndim(block) < 2:
            return block - rates[1] * slope
        return block - rates[0] * (slope if exponent is None else muon.normalized_map(slope, exponent))

    return Parameters(*map(move, theta, gradient))


class _Sample(NamedTuple):
    """The loss has gradient `gram` f − `target` in the outputs f at `points`. No Gram matrix means I/n."""

    points: Floats
    gram: Floats | None
    target: Floats


@cache
def _nodes(k: int) -> tuple[Floats, Floats]:
    """Well-spread nodes, and the matrix that takes a quartic's values there to its Hermite coefficients."""
    from scipy.linalg import qr

    basis = hermite.basis(k)
    size = len(basis.weights)
    candidates = np.random.default_rng(0).normal(size=(8 * size, k))  # any choice gives the same loss
    values = basis.evaluate(candidates)
    chosen = qr((values / np.sqrt(basis.weights)).T, mode="r", pivoting=True)[1][:size]
    return candidates[chosen], np.linalg.inv(values[chosen])


def _fold(instance: Instance) -> _Sample:
    samples, k = instance.inputs.shape
    basis = hermite.basis(k)
    if len(basis.weights) > min(samples, 10 * np.sqrt(samples)):
        return _Sample(instance.inputs, None, instance.labels / samples)
    nodes, to_coefficients = _nodes(k)
    lagrange = basis.evaluate(instance.inputs) @ to_coefficients
    return _Sample(nodes, lagrange.T @ lagrange / samples, instance.labels @ lagrange / samples)


@partial(jax.jit, static_argnames=("steps", "every"))
def _train(
    start: Parameters, sample: _Sample, rates: tuple[float, float], exponent: Any, steps: int, every: int
) -> Parameters:
    def advance(_: int, theta: Parameters) -> Parameters:
        outputs, pull = jax.vjp(lambda theta: forward(theta, sample.points), theta)
        weighted = outputs / len(outputs) if sample.gram is None else sample.gram @ outputs
        return _step(theta, pull(weighted - sample.target)[0], rates, exponent)

    def record(theta: Parameters, _: None) -> tuple[Parameters, Parameters]:
        theta = jax.lax.fori_loop(0, every, advance, theta)
        return theta, theta

    return jax.lax.scan(record, start, length=steps // every)[1]
