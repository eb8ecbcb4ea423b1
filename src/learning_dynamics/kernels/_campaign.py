"""The campaign: random-label regression, trained by BP and by FA from shared initialisations."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import jax.numpy as jnp
import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.kernels._network import Activation, Layer, Problem
from learning_dynamics.kernels._training import Diagnosis, Feedback, diagnose


@dataclass(frozen=True)
class Instance:
    """One initialisation, with the feedback matrices of each of its FA runs."""

    problem: Problem
    feedbacks: tuple[tuple[Floats, ...], ...]


@dataclass(frozen=True)
class Errors:
    """Predicted less measured at the last step, over the FA runs."""

    mean: float
    mae: float
    max_abs: float


@dataclass(frozen=True)
class Campaign:
    """One row for each FA run. The same row of `bp` is the BP run from that initialisation."""

    bp: Diagnosis
    fa: Diagnosis

    @property
    def gap(self) -> Diagnosis:
        """FA less BP."""
        return Diagnosis(*(fa - bp for fa, bp in zip(astuple(self.fa), astuple(self.bp), strict=True)))

    def errors(self, quantity: Literal["gap", "bp", "fa"], predictor: Literal["frozen", "varying"]) -> Errors:
        """One row of the paper's tables."""
        if quantity not in ("gap", "bp", "fa") or predictor not in ("frozen", "varying"):
            raise ValueError(f"Choose gap, bp or fa, then frozen or varying; not {quantity}, {predictor}.")
        losses = getattr(self, quantity)
        error = (getattr(losses, predictor) - losses.measured)[:, -1]
        return Errors(float(error.mean()), float(abs(error).mean()), float(abs(error).max()))


def random_instance(
    rng: np.random.Generator,
    *,
    widths: Sequence[int] = (16, 64, 64, 4),
    samples: int = 128,
    activation: Activation = jnp.tanh,
    gain: float = 1.0,
    feedbacks: int = 4,
) -> Instance:
    """Standard normal inputs and labels, zero biases, and weights and feedback of variance `gain`/fan-in.

    >>> instance = random_instance(np.random.default_rng(0), widths=(3, 5, 2), samples=8)
    >>> instance.problem.labels.shape, len(instance.feedbacks)
    ((8, 2), 4)
    """
    if len(widths) < 2 or min(*widths, samples, feedbacks) < 1 or not 0 < gain < np.inf:
        raise ValueError("Give at least two widths, and positive widths, samples, feedbacks and gain.")

    def weights(sizes: Sequence[int]) -> tuple[Floats, ...]:
        return tuple(rng.normal(scale=np.sqrt(gain / shape[0]), size=shape) for shape in pairwise(sizes))

    layers = tuple(Layer(weight, np.zeros(weight.shape[1])) for weight in weights(widths))
    inputs, labels = rng.normal(size=(samples, widths[0])), rng.normal(size=(samples, widths[-1]))
    problem = Problem(layers, inputs, labels, activation)
    return Instance(problem, tuple(weights(widths[1:]) for _ in range(feedbacks)))


def run_campaign(instances: Sequence[Instance], *, learning_rate: float = 1e-3, steps: int = 50) -> Campaign:
    """`diagnose` each instance once under BP and once for each of its feedbacks. The paper has 2 × 4.

    >>> instance = random_instance(np.random.default_rng(0), widths=(3, 5, 2), samples=8)
    >>> campaign = run_campaign([instance], steps=10)
    >>> campaign.errors("gap", "varying").mae < campaign.errors("gap", "frozen").mae
    True
    """
    if not instances or not all(instance.feedbacks for instance in instances):
        raise ValueError("A campaign needs at least one instance, each with at least one feedback.")

    def run(problem: Problem, feedback: Feedback) -> tuple[Floats, ...]:
        return astuple(diagnose(problem, feedback=feedback, learning_rate=learning_rate, steps=steps))

    bp, fa = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # one run's products are too small to fill the cores
        batches = [pool.map(partial(run, one.problem), (None, *one.feedbacks)) for one in instances]
        try:
            for reference, *runs in batches:
                bp += [reference] * len(runs)
                fa += runs
        finally:
            pool.shutdown(cancel_futures=True)
    return Campaign(Diagnosis(*np.stack(bp, axis=1)), Diagnosis(*np.stack(fa, axis=1)))
