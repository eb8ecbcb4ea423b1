"""Figures of overlaps along outlier branches."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from checks.three_layer.spectra.bulk_figures import BLUE, GREEN, ORANGE, PURPLE, canvas
from learning_dynamics import Numbers, bbp

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STYLES = ((BLUE, "-", "o"), (ORANGE, "--", "s"), (GREEN, "-.", "^"), (PURPLE, ":", "D"))


def _overlap(spike: bbp.Spike | None) -> float:
    return spike.overlap if spike else 0.0


def _curves_and_points(
    x: Numbers, curves: Mapping[str, Numbers], at: Sequence[float], points: Numbers, **labels: str
) -> "Figure":
    figure = canvas()
    axes = figure.subplots()
    for (name, curve), row, (colour, line, marker) in zip(curves.items(), points, STYLES, strict=False):
        axes.semilogx(x, curve, line, color=colour, label=name)
        axes.plot(at, row, marker, color=colour)
    axes.set(**labels)
    figure.legend(frameon=False, loc="outside right upper")
    return figure


def regimes(
    model: bbp.TransientModel, strengths: Sequence[float], times: Sequence[float], overlaps: Numbers
) -> "Figure":
    dense = np.geomspace(1e-3, 1e3, 150)
    baths = [model.at(time) for time in dense]
    curves = {f"θ = {s:g}": np.array([_overlap(bath.outlier(s)) for bath in baths]) for s in strengths}
    return _curves_and_points(
        dense, curves, times, overlaps.mean(axis=0), xlabel="time", ylabel="teacher overlap"
    )


def cascade(dense: Numbers, theory: Numbers, alphas: Sequence[float], sampled: Numbers) -> "Figure":
    curves = {f"feature {j + 1}": curve for j, curve in enumerate(theory.T)}
    return _curves_and_points(dense, curves, alphas, sampled.T, xlabel="α = n/d", ylabel="overlap")


def precursors(
    ensemble: bbp.BetaEnsemble, strength: float, found: Mapping[int, Numbers], ordinary: Mapping[int, Numbers]
) -> "Figure":
    figure, grid = canvas(), np.linspace(2, 6, 300)
    limit, finite = figure.subplots(1, 2)
    limit.plot(grid, [_overlap(ensemble.outlier(s)) for s in grid], color=BLUE)
    limit.plot(grid, np.maximum(0, (1 - 4 / (grid - 1) ** 2) / (1 + 4 / (grid - 1))), "--", color=ORANGE)
    limit.set(xlabel="strength l", ylabel="teacher overlap", title="d → ∞")
    named = {"T ~ Beta(1, 5), α = 2": found, "T = 1, α = 1/4": ordinary}
    for (name, series), (colour, line, marker) in zip(named.items(), STYLES, strict=False):
        means, errors = np.transpose([(s.mean(), 2 * s.std() / np.sqrt(len(s))) for s in series.values()])
        finite.errorbar(list(series), means, errors, fmt=line + marker, color=colour, label=name)
    finite.set(xlabel="d", xscale="log", ylim=(0, 0.45), title=f"l = {strength:g}, below the threshold")
    finite.minorticks_off()
    finite.set_xticks(list(found), [str(d) for d in found])
    finite.legend(frameon=False)
    return figure
