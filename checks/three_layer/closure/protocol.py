"""The sizes, times and statistics at which the theory meets the simulations."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.three_layer.spectra.laws import parts
from learning_dynamics import closure

Floats = NDArray[Any]
Key = str | tuple[str, int]  # an order parameter's name, or a quantity of the Hessian and a time

SIZES = (20, 60, 180)
RUNS = 16

# The times at which each arm's Hessian is sampled. An arm ends at its last, and Muon before it oscillates.
CHECKPOINTS = {"gd": (0, 10, 20, 30), "muon-polar": (10, 20), "muon-third": (10,), "muon-detaching": (1, 12)}
MAIN_ARMS = ("gd", "muon-polar")
NAMES = {
    "gd": "GD",
    "muon-polar": "Muon, a = 0",
    "muon-third": "Muon, a = 1/3",
    "muon-detaching": "Muon, a = 0, negative start",
}
WRONG_THEORIES = ("no memory", "no noise")

BRANCH_TIME = 10  # the lowest outlier stands alone here; at t = 0 and 20 two nearly coincide, and repel
PROBE_POINT = -0.03 + 0.03j  # Stieltjes transforms are compared here, above the left part of the bulk


def same_data_times(arm: str) -> tuple[int, ...]:
    """When the Hessian on the training data is sampled."""
    return {"gd": (BRANCH_TIME,), "muon-polar": (BRANCH_TIME, 20)}.get(arm, ())


def problem(arm: str) -> closure.Problem:
    return replace(closure.preset(arm), steps=CHECKPOINTS[arm][-1])


def stream(rng: np.random.Generator, arm: str) -> np.random.Generator:
    """A generator for each arm, so that the arms' errors are independent and can be pooled."""
    return rng.spawn(len(CHECKPOINTS))[list(CHECKPOINTS).index(arm)]


def order_parameters(run: closure.Trajectory) -> dict[Key, Any]:
    return {"Q": run.correlations, "M": run.overlaps, "φ": run.head, "training loss": run.losses}


def transform(eigenvalues: Floats) -> Floats:
    """The Stieltjes transform of a sampled spectrum."""
    return parts(np.mean(1 / (eigenvalues - PROBE_POINT)))


def deciles(blocks: Floats) -> Floats:
    """Of each entry of T's upper triangle, over the examples."""
    rows, columns = np.triu_indices(blocks.shape[1])
    return np.quantile(blocks[:, rows, columns], np.arange(1, 10) / 10, axis=0)
