"""How a quantity scales with d. A trend over three sizes is evidence about a limit, and no more."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

import ledger
from checks.three_layer.closure.protocol import SIZES, Floats

Series = Mapping[str, Floats]  # positive samples, indexed by size and then by run

# Fluctuations fall as d^(−1/2), and a wrong theory's error levels off. A fitted exponent is good to ±0.1.
FALLING = -0.3
GROWING = 0.25


def exponent(samples: Floats, sizes: Sequence[int] = SIZES) -> float:
    """The slope of the log of the mean sample against log d."""
    return float(np.polyfit(np.log(sizes), np.log(np.mean(samples, axis=1)), 1)[0])


def falls(ev: ledger.Evidence, series: Series, *, rate: float = FALLING) -> None:
    """Each quantity falls with d, and on average faster than d^`rate`."""
    exponents = [exponent(samples) for samples in series.values()]
    ev.less(exponents, 0, label=f"exponents in d of {', '.join(series)}")
    ev.less(np.mean(exponents), rate, label="their mean")


def stays_bounded(ev: ledger.Evidence, series: Series) -> None:
    for name, samples in series.items():
        ev.less(exponent(samples), GROWING, label=f"exponent in d of {name}")


def pooled(samples: Iterable[Floats]) -> Floats:
    """Several sets of runs as one."""
    return np.concatenate(list(samples), axis=1)


def table(series: Series, sizes: Sequence[int] = SIZES) -> dict[str, list[str] | list[float]]:
    means = {
        f"d = {d}": [float(f"{samples[index].mean():.3g}") for samples in series.values()]
        for index, d in enumerate(sizes)
    }
    exponents = [round(exponent(samples, sizes), 2) for samples in series.values()]
    return {"mean over runs": list(series), **means, "exponent": exponents}
