"""The phase diagram and the three rows, as matplotlib figures."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from learning_dynamics.phases._branches import Phase, Track
from learning_dynamics.phases._diagram import SIDES, Diagram, Rows
from learning_dynamics.phases._sectors import DEGREES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DEGREE_STYLES = (("#0072B2", "o"), ("#009E73", "s"), ("#D55E00", "^"))
_FRESH, _SAME_DATA = "#000000", "#CC79A7"
_LEGEND = {"fontsize": 8, "frameon": False}


def diagram_figure(diagrams: Mapping[str, Diagram]) -> "Figure":
    """The teacher weight over time and α, with contacts and clocks: a column a diagram, and a row a side.

    >>> from learning_dynamics import closure, phases
    >>> found = phases.diagram(closure.preset("gd"), [2, 8], rng=np.random.default_rng(0), points=512)
    >>> diagram_figure({"GD": found}).axes[0].get_title()
    'GD: left end'
    """
    figure, grid = _canvas(len(SIDES), len(diagrams), height=3.0)
    for panels, (name, diagram) in zip(grid.T, diagrams.items(), strict=True):
        for axes, side in zip(panels, SIDES, strict=True):
            times, heights = diagram.columns[0].times, np.log(diagram.sample_ratios)
            shading = axes.pcolormesh(
                times, heights, diagram.weights(side), cmap="Purples", vmin=0, vmax=1, rasterized=True
            )
            _draw_events(axes, diagram, side)
            labelled = diagram.sample_ratios[:: math.ceil(len(heights) / 8)]
            axes.set_yticks(np.log(labelled), [f"{alpha:.3g}" for alpha in labelled])
            axes.set(title=f"{name}: {side} end", xlim=(0, times[-1]))
        panels[-1].set_xlabel("step")
    for axes in grid[:, 0]:
        axes.set_ylabel("α = n/d")
    figure.colorbar(shading, ax=grid, label="teacher weight of the branch", shrink=0.7)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5, **_LEGEND)
    return figure


def _draw_events(axes: Any, diagram: Diagram, side: Any) -> None:
    """The clocks, the contacts of teacher branches, and the name of each phase beside its range of α."""
    heights = np.log(diagram.sample_ratios)
    for degree, (colour, marker) in zip(DEGREES, _DEGREE_STYLES, strict=True):
        clocks = [column.clocks[degree] for column in diagram.columns]
        axes.plot(clocks, heights, color=colour, marker=marker, markersize=4, label=f"degree {degree} halved")
    for detaches, marker, label in ((True, ">", "branch detaches"), (False, "x", "branch is absorbed")):
        events = [
            (contact.time, height)
            for column, height in zip(diagram.columns, heights, strict=True)
            for branch in column.fresh[side].branches[:1]
            for contact in branch.contacts
            if contact.detaches == detaches and branch.phase != Phase.ABSENT
        ]
        axes.plot(*np.reshape(events, (-1, 2)).T, marker, color="black", markersize=6, label=label)
    phases = np.array(list(diagram.phases(side).values()))
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1.5}
    for phase in dict.fromkeys(phases):
        place = 0.98, np.quantile(heights[phases == phase], 0.5, method="lower")
        axes.annotate(phase, place, xycoords=("axes fraction", "data"), ha="right", va="center", bbox=box)


def rows_figure(panels: Mapping[str, Rows]) -> "Figure":
    """The paper's three rows, with a column for each entry. The spectrum's two ends have a row each.

    `figure.axes` lists the panels row by row, so that runs can be drawn over them.

    >>> from learning_dynamics import closure, phases
    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=512)
    >>> len(rows_figure({"GD": phases.rows(solution, every=30)}).axes)
    5
    """
    figure, grid = _canvas(5, len(panels), height=1.9)
    for (errors, ratios, right, left, weights), (name, rows) in zip(grid.T, panels.items(), strict=True):
        for index, (degree, (colour, _)) in enumerate(zip(DEGREES, _DEGREE_STYLES, strict=True)):
            errors.plot(rows.times, rows.errors[:, index], color=colour, label=f"degree {degree}")
            if math.isfinite(rows.clocks[degree]):
                errors.axvline(rows.clocks[degree], color=colour, linestyle=":", linewidth=1)
            ratios.semilogy(rows.times, rows.ratios[:, index], color=colour)
        errors.axhline(0.5, color="0.6", linestyle="--", linewidth=1)
        ratios.axhline(1, color="0.6", linestyle="--", linewidth=1)
        for law, colour, tracks in (("fresh", _FRESH, rows.fresh), ("same data", _SAME_DATA, rows.same_data)):
            for side, axes, line in zip(SIDES, (left, right), ("-", "--"), strict=True):
                _draw_end(axes, tracks[side], colour, law)
                weights.plot(rows.times, tracks[side].weights, line, color=colour, label=f"{side}, {law}")
        errors.set_title(f"{name}, α = {rows.sample_ratio:g}")
        weights.set_xlabel("step")
    labels = ("A: error / initial", "B: λ⁺/ρ", "C: right end", "C: left end", "C: teacher weight")
    for axes, label in zip(grid[:, 0], labels, strict=True):
        axes.set_ylabel(label)
    grid[0, 0].legend(**_LEGEND)
    grid[2, 0].legend(**_LEGEND)
    grid[4, 0].set_ylim(-0.04, 1.1)
    grid[4, 0].legend(ncols=2, loc="upper center", **_LEGEND)
    return figure


def _draw_end(axes: Any, track: Track, colour: str, law: str) -> None:
    axes.plot(track.times, track.edges, ":", color=colour, linewidth=1, label=f"edge, {law}")
    for rank, branch in enumerate(track.branches):
        label = None if rank else f"branch, {law}"
        axes.plot(track.times, branch.locations, ".-", color=colour, markersize=3, label=label)


def _canvas(rows: int, columns: int, *, height: float) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    if not columns:
        raise ValueError("there is nothing to draw; pass at least one entry")
    figure = Figure(figsize=(1.2 + 3.3 * columns, 0.6 + height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, sharex="col", sharey="row", squeeze=False)
