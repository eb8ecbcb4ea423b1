"""Runs against a prediction. Samples are indexed by cell, size and run, and then as the prediction's cell."""

from collections.abc import Mapping

import numpy as np

import ledger
from checks.three_layer.closure import trends
from checks.three_layer.phases.protocol import FALLING, SIZES
from learning_dynamics import Floats


def mean_at_largest(samples: Floats) -> Floats:
    return np.asarray(samples[:, -1].mean(axis=1))


def distance(samples: Floats, prediction: Floats) -> float:
    """The root mean square error of the mean over runs, at the largest size."""
    return float(np.sqrt(np.mean((mean_at_largest(samples) - prediction) ** 2)))


def run_errors(samples: Floats, prediction: Floats) -> Floats:
    """Each run's own root mean square error, by size, with the cells pooled."""
    squares = (samples - prediction[:, None, None]).reshape(*samples.shape[:3], -1) ** 2
    return trends.pooled(np.sqrt(np.mean(squares, axis=-1)))


def errors_fall(ev: ledger.Evidence, series: Mapping[str, Floats]) -> None:
    """The error of a single run falls with d, for each quantity."""
    exponents = [trends.exponent(samples, SIZES) for samples in series.values()]
    ev.less(exponents, FALLING, label=f"exponents in d of the errors in {', '.join(series)}")
    ev.table("errors", trends.table(series, SIZES), caption="The error of a single run, by dimension.")


def by_size(samples: Floats) -> dict[str, float]:
    """Table cells: the mean of one scalar over runs, at each size."""
    return {f"d = {d}": round(float(runs.mean()), 3) for d, runs in zip(SIZES, samples, strict=True)}
