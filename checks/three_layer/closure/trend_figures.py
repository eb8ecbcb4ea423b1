"""Quantities against the dimension, on logarithmic axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checks.three_layer.closure.protocol import SIZES
from checks.three_layer.closure.trends import Series, exponent

STYLES = (("#0072B2", "o"), ("#D55E00", "s"), ("#009E73", "^"), ("#CC79A7", "D"), ("#000000", "v"))


def canvas(panels: int) -> tuple[Any, Any]:
    """A figure, and its row of axes."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1 + 4 * panels, 4.2), layout="constrained")
    return figure, figure.subplots(1, panels, squeeze=False)[0]


def logarithmic(axes: Any, ticks: Sequence[float]) -> None:
    """Both axes, with plain numbers for labels."""
    from matplotlib.ticker import LogLocator, StrMethodFormatter

    axes.set(xscale="log", yscale="log")
    axes.minorticks_off()
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))


def draw_trends(axes: Any, series: Series, ylabel: str, sizes: Sequence[int] = SIZES) -> None:
    """Means over runs with one standard error, and each fitted exponent in the legend."""
    for (name, samples), (colour, marker) in zip(series.items(), STYLES, strict=False):
        error = samples.std(axis=1, ddof=1) / np.sqrt(samples.shape[1])
        label = f"{name} (slope {exponent(samples, sizes):+.2f})"
        axes.errorbar(sizes, samples.mean(axis=1), error, color=colour, marker=marker, capsize=2, label=label)
    logarithmic(axes, sizes)
    axes.set(xlabel="dimension d", ylabel=ylabel)
    axes.legend(fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.18), frameon=False)


def trend_panels(panels: dict[str, Series], sizes: Sequence[int] = SIZES) -> Any:
    """One panel for each vertical axis, by its label."""
    figure, row = canvas(len(panels))
    for axes, (ylabel, series) in zip(row, panels.items(), strict=True):
        draw_trends(axes, series, ylabel, sizes)
    return figure
