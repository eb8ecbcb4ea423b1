"""The paper's figure: three rows on one clock, and a column for each optimiser."""

from typing import TYPE_CHECKING, Any

import numpy as np

from learning_dynamics.experiment._observation import DEGREES, Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_STYLES = {2: ("#0072B2", "--", "o"), 3: ("#009E73", "-.", "s"), 4: ("#D55E00", ":", "^")}
_TICKS = (0.25, 0.5, 1, 2, 5, 10, 30, 100, 1000)  # of row C, whose scale is linear up to 1


def panel(pair: dict[str, Run]) -> "Figure":
    """Sector errors with their crossings, certificate ratios, and the fresh Hessian's spectrum.

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> protocol = experiment.Protocol(steps=50)
    >>> pair = experiment.replay(instance, protocol)
    >>> panel(pair).axes[0].get_title()
    'GD'
    """
    from matplotlib.figure import Figure

    if not all(run.spectra and run.checkpoints.size for run in pair.values()):
        raise ValueError("the figure needs certificates and spectra; pass what `replay` gives by default")
    figure = Figure(figsize=(10, 10), layout="constrained")
    grid = figure.subplots(3, len(pair), sharex=True, sharey="row", squeeze=False, height_ratios=(1, 1, 1.4))
    for (top, middle, bottom), (name, run) in zip(grid.T, pair.items(), strict=True):
        top.set_title(f"{name} (diverged)" if run.diverged else name)
        _errors(top, run)
        _ratios(middle, run)
        points = _spectra(bottom, run)
    labels = ("A. error / initial error", "B. certificate ratio λ⁺/ρ", "C. fresh Hessian eigenvalue")
    for row, label in zip(grid, labels, strict=True):
        row[0].set_ylabel(label)
        row[0].legend(loc="lower left", bbox_to_anchor=(0, 1.1 if row[0] is grid[0, 0] else 1), **_LEGEND)
    figure.colorbar(points, ax=grid[2], label="teacher weight", location="bottom", shrink=0.4, aspect=30)
    return figure


_LEGEND: dict[str, Any] = {"ncols": 4, "frameon": False, "fontsize": 8.5, "borderaxespad": 0}


def _errors(axes: "Axes", run: Run) -> None:
    risk = run.errors.sum(axis=1)
    axes.semilogy(run.steps, risk / risk[0], color="black", label="risk")
    axes.axhline(0.5, color="grey", linestyle="--", linewidth=0.8)
    for degree, (color, dashes, marker) in _STYLES.items():
        error = run.errors[:, degree] / run.errors[0, degree]
        axes.plot(run.steps, error, color=color, linestyle=dashes, label=f"degree {degree}")
        if np.isfinite(clock := run.clocks[degree]):
            axes.axvline(clock, color=color, linestyle=":", linewidth=0.9)
            axes.plot(clock, 0.5, marker, color=color, markersize=5)


def _ratios(axes: "Axes", run: Run) -> None:
    for degree, ratios in zip(DEGREES, run.sectors["ratio"].T, strict=True):
        color, dashes, marker = _STYLES[degree]
        axes.semilogy(run.checkpoints, ratios, dashes + marker, color=color, ms=3, label=f"degree {degree}")
    axes.axhline(1, color="black", linewidth=0.8, label="certified above")


def _spectra(axes: "Axes", run: Run) -> Any:
    from matplotlib.ticker import FixedLocator

    low, high = np.transpose([found.bulk for found in run.spectra.values()])
    axes.fill_between(list(run.spectra), low, high, color="#56B4E9", alpha=0.3, linewidth=0, label="bulk")
    steps, values, weights, marked = np.hstack(
        [np.broadcast_arrays(t, s.eigenvalues, s.teacher_weights, s.marked) for t, s in run.spectra.items()]
    )
    order, chosen = np.argsort(weights), marked == 1
    points = axes.scatter(
        steps[order], values[order], 5, weights[order], cmap="plasma_r", vmin=0, vmax=1, rasterized=True
    )
    axes.plot(steps[chosen], values[chosen], "D", color="#007A5A", mfc="none", ms=6, label="marked mode")
    axes.set_yscale("symlog", linthresh=1)
    axes.yaxis.set_major_locator(FixedLocator(sorted({0, *_TICKS, *(-tick for tick in _TICKS)})))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("step")
    return points
