"""Censored clocks and the paired comparison. Every interval is exact and assumes no distribution."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Floats

MAX_RUNS = 1_000  # the signed-rank law has runs²/2 terms


def half_time(steps: ArrayLike, errors: ArrayLike) -> float:
    """The first of `steps` at which the error is at most half its first value; infinity if there is none.

    >>> half_time([0, 10, 20, 30], [8.0, 5.0, 4.0, 6.0]), half_time([0, 10], [8.0, 5.0])
    (20.0, inf)
    """
    steps, errors = np.asarray(steps, dtype=float), np.asarray(errors, dtype=float)
    if steps.ndim != 1 or not steps.size or steps.shape != errors.shape or np.isnan(errors).any():
        raise ValueError("pass one error for each step, and no NaN")
    return float(steps[errors <= errors[0] / 2].min(initial=math.inf))


@dataclass(frozen=True)
class ClockSummary:
    """Infinity stands for a time beyond the horizon."""

    reached: int  # runs whose event was seen
    median: float  # the first time by which half of all runs had the event, as Kaplan–Meier gives it
    low: float  # a confidence interval for the median, from order statistics
    high: float
    restricted_mean: float  # the mean of min(clock, horizon)


def summarize_clocks(clocks: ArrayLike, *, horizon: float, confidence: float = 0.95) -> ClockSummary:
    """Summarise runs that were all watched up to `horizon`. A clock beyond it, or infinite, is censored.

    >>> summarize_clocks([10, 20, math.inf, math.inf, math.inf], horizon=100).median
    inf
    """
    clocks = _sample("clocks", clocks, confidence)
    ordered = np.sort(np.where(clocks <= horizon, clocks, math.inf))
    runs = len(ordered)
    low, high = _interval(ordered, _coin_sum(np.ones(runs, dtype=int)), confidence)
    return ClockSummary(
        reached=int(np.isfinite(ordered).sum()),
        median=float(ordered[(runs - 1) // 2]),
        low=float(np.clip(low, 0, horizon)),
        high=high,
        restricted_mean=float(np.minimum(ordered, horizon).mean()),
    )


@dataclass(frozen=True)
class Comparison:
    """Of paired risks, through the logarithms of their ratios."""

    wins: int  # pairs in which the first risk is the lower
    ratio: float  # first over second: the Hodges–Lehmann estimate
    low: float  # its confidence interval
    high: float
    p_value: float  # of Wilcoxon's two-sided signed-rank test


def compare_risks(first: ArrayLike, second: ArrayLike, *, confidence: float = 0.95) -> Comparison:
    """Compare two optimisers' risks on the same instances. A diverged run has infinite risk, and loses.

    >>> compare_risks([1, 1, 1], [2, 3, 4]).p_value
    0.25
    """
    first, second = _sample("risks", first, confidence), _sample("risks", second, confidence)
    if first.shape != second.shape:
        raise ValueError(f"the risks come in pairs, but there are {len(first)} and {len(second)}")
    logs = np.subtract(*np.log(np.clip([first, second], 1e-100, 1e100)))
    averages = np.sort(np.add.outer(logs, logs)[np.triu_indices(len(logs))] / 2)
    law = _coin_sum(np.arange(1, len(logs) + 1))
    fewer = min(np.sum(averages <= 0), np.sum(averages >= 0))  # a tie counts against rejecting
    low, high = np.exp(_interval(averages, law, confidence)).tolist()
    p_value = min(1.0, 2 * float(law[: fewer + 1].sum()))
    return Comparison(int(np.sum(logs < 0)), math.exp(np.median(averages)), low, high, p_value)


def _sample(name: str, values: ArrayLike, confidence: float) -> Floats:
    values = np.asarray(values, dtype=float)
    if values.ndim != 1 or not 0 < len(values) <= MAX_RUNS or not (values >= 0).all():
        raise ValueError(f"pass a list of 1 to {MAX_RUNS} {name}, none of them negative or NaN")
    if not 0 < confidence < 1:
        raise ValueError(f"the confidence must lie strictly between 0 and 1, not at {confidence}")
    return values


def _coin_sum(weights: ArrayLike) -> Floats:
    """The law of a sum that takes each weight with probability one half."""
    law = np.ones(1)
    for weight in np.asarray(weights):
        law = (np.pad(law, (0, weight)) + np.pad(law, (weight, 0))) / 2
    return law


def _interval(ordered: Floats, law: Floats, confidence: float) -> tuple[float, float]:
    """The narrowest symmetric pair of `ordered`, where `law` is that of how many lie below the truth."""
    depth = np.sum(np.cumsum(law) <= (1 - confidence) / 2)
    padded = np.concatenate([[-math.inf], ordered, [math.inf]])
    return float(padded[depth]), float(padded[-1 - depth])
