"""Single networks, drawn over the theory's three rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from checks.three_layer.phases.networks import LOCATION, WEIGHT, Measured
from checks.three_layer.phases.protocol import SECTOR_TIMES, SPECTRUM_TIMES
from learning_dynamics import phases

_MARK = {"linestyle": "none", "markerfacecolor": "none", "markersize": 5, "markeredgewidth": 0.7}


def rows_over_runs(rows: Mapping[str, phases.Rows], runs: Mapping[str, Measured]) -> Any:
    """Each mark takes the colour of the line that predicts it."""
    figure = phases.rows_figure(rows)
    for name, (errors, ratios, right, left, weights) in zip(
        rows, np.array(figure.axes).reshape(-1, len(rows)).T, strict=True
    ):
        largest = {key: samples[-1] for key, samples in runs[name].items()}
        for degree, colour in enumerate([line.get_color() for line in ratios.lines[:3]]):
            errors.plot(SECTOR_TIMES, largest["errors"][..., degree].T, color=colour, marker="o", **_MARK)
            ratios.plot(SPECTRUM_TIMES, largest["ratios"][..., degree].T, color=colour, marker="o", **_MARK)
        colours = {line.get_label(): line.get_color() for line in left.lines}
        for law in ("fresh", "same data"):
            for side, (axes, marker) in enumerate([(left, "o"), (right, "s")]):
                modes, style = largest[law][:, :, side], {"color": colours[f"edge, {law}"], "marker": marker}
                axes.plot(SPECTRUM_TIMES, modes[..., LOCATION].T, **style, **_MARK)
                weights.plot(SPECTRUM_TIMES, modes[..., WEIGHT].T, **style, **_MARK)
    return figure
