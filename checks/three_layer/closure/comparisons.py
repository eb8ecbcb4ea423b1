"""The theory against the simulations: agreement at the largest size, and the error of single runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

import ledger
from checks.three_layer.closure import simulations, theory, trends
from checks.three_layer.closure.protocol import CHECKPOINTS, NAMES, SIZES, Floats, Key

# (rtol, atol) for finite-size bias at d = 180 and for quadrature error. Sampling error is the t-test's own.
_ALLOWANCES = {
    "Q": (0.0, 0.03),
    "M": (0.0, 0.02),
    "φ": (0.0, 0.004),
    "training loss": (0.0, 0.0015),
    "deciles": (0.04, 0.003),
    "transform": (0.03, 0.0),
    "least in the bulk": (0.05, 0.0),
    "outlier": (0.06, 0.0),
    "overlap": (0.0, 0.04),
    "same-data transform": (0.03, 0.0),
    "same-data outlier": (0.08, 0.0),
    "same-data overlap": (0.0, 0.05),
}
STATE = ("Q", "M", "φ", "training loss")


@dataclass(frozen=True)
class Arm:
    name: str
    measured: Mapping[Key, Floats]
    theories: Mapping[str, theory.Prediction]

    def keys(self, quantity: str, which: str = "full") -> list[Key]:
        """Where both the simulations and a theory have the quantity."""
        both = [key for key in self.measured if key in self.theories[which]]
        return [key for key in both if quantity == (key if isinstance(key, str) else key[0])]


def load(names: Iterable[str]) -> list[Arm]:
    return [Arm(name, simulations.measured(name), theory.predicted(name)) for name in names]


def agree(ev: ledger.Evidence, arms: Sequence[Arm], quantities: Iterable[str], which: str = "full") -> None:
    """The mean over runs at the largest size is the prediction of the theory `which`."""
    for quantity in quantities:
        rtol, atol = _ALLOWANCES[quantity]
        for arm in arms:
            if keys := arm.keys(quantity, which):
                samples = np.stack([arm.measured[key][-1] for key in keys], axis=1)
                prediction = np.stack([arm.theories[which][key] for key in keys])
                ev.agrees(samples, prediction, rtol=rtol, atol=atol, label=f"{quantity}, {NAMES[arm.name]}")


def agree_on_average(ev: ledger.Evidence, arms: Sequence[Arm], quantity: str, *, earlier: int = 0) -> None:
    """Sampled over predicted is one, averaged over a run's checkpoints. That is sharper than any one step.

    `earlier` takes the predictions from that many steps before, which makes a wrong theory.
    """
    ratios = []
    for arm in arms:
        times = [t for t in CHECKPOINTS[arm.name] if t >= earlier]
        each = [arm.measured[quantity, t][-1] / arm.theories["full"][quantity, t - earlier] for t in times]
        ratios.extend(np.mean(each, axis=0))
    ev.agrees(ratios, 1, rtol=0.05, label=f"{quantity}, over all checkpoints")


def errors(arms: Sequence[Arm], quantities: Iterable[str], which: str = "full") -> trends.Series:
    """Each run's error, relative to the prediction's norm and averaged over the checkpoints."""
    return {
        name: trends.pooled(_error(arm, name, which) for arm in arms if arm.keys(name)) for name in quantities
    }


def _error(arm: Arm, quantity: str, which: str) -> Floats:
    ratios = []
    for key in arm.keys(quantity, which):
        samples, prediction = arm.measured[key], arm.theories[which][key]
        gaps = (samples - prediction).reshape(*samples.shape[:2], -1)
        ratios.append(np.linalg.norm(gaps, axis=2) / np.linalg.norm(prediction))
    return np.asarray(np.mean(ratios, axis=0))


def converge(
    ev: ledger.Evidence,
    name: str,
    arms: Sequence[Arm],
    quantities: Sequence[str],
    *,
    rate: float = trends.FALLING,
) -> trends.Series:
    """The theory agrees at the largest size, and the error of single runs falls with d. Returns it."""
    agree(ev, arms, ["least in the bulk" if each == "edge" else each for each in quantities])
    series = errors(arms, quantities)
    trends.falls(ev, series, rate=rate)
    ev.table(f"{name} errors", trends.table(series), caption="A single run's relative error, by dimension.")
    return series


def side_by_side(arms: Sequence[Arm], quantities: Iterable[str]) -> list[dict[str, str | float]]:
    """Rows of predicted and mean sampled values, for scalar quantities of the Hessian."""
    return [
        {"arm": NAMES[arm.name], "quantity": quantity, "step": key[1]}
        | {"predicted": round(float(arm.theories["full"][key]), 4)}
        | {f"d = {d}": round(float(runs.mean()), 4) for d, runs in zip(SIZES, arm.measured[key], strict=True)}
        for quantity in quantities
        for arm in arms
        for key in arm.keys(quantity)
    ]
