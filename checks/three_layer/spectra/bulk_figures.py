"""Figures of whole spectra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from learning_dynamics import Numbers, wishart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"


def canvas() -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(7, 3), layout="constrained")


def density(
    spectra: Sequence[Numbers],
    law: wishart.BlockLaw,
    *,
    wrong: wishart.BlockLaw | None = None,
    gaps: Sequence[wishart.Gap] = (),
) -> "Figure":
    figure, values = canvas(), np.concatenate(spectra)
    axes = figure.subplots()
    x = np.linspace(values.min() - 0.4, values.max() + 0.4, 300)
    axes.hist(values, bins=90, density=True, histtype="stepfilled", color="0.8", label="sampled")
    axes.plot(x, wishart.density(law, x), color=BLUE, label="matrix Dyson equation")
    if wrong:
        axes.plot(x, wishart.density(wrong, x), "--", color=ORANGE, label="control: pooled eigenvalues")
    for gap in gaps:
        axes.axvspan(gap.low, gap.high, color=GREEN, alpha=0.2, label="gap" if gap is gaps[0] else None)
    axes.set(xlabel="eigenvalue", ylabel="density")
    axes.legend(frameon=False)
    return figure


def sparse_support(panels: Sequence[tuple[float, Numbers, Numbers, Numbers, Numbers]]) -> "Figure":
    figure = canvas()
    for axes, (disorder, spectrum, x, y, growth) in zip(figure.subplots(1, len(panels)), panels, strict=True):
        axes.scatter(spectrum.real, abs(spectrum.imag), s=3, color="0.45", linewidths=0, rasterized=True)
        for mirror in (1, -1):
            axes.contour(mirror * x, y, growth.T, [0], colors=ORANGE)
        axes.set(xlabel="Re λ", ylabel="|Im λ|", title=f"W = {disorder:g}")
    figure.suptitle("Eigenvalues (dots), and the boundary from population dynamics (line)", fontsize="medium")
    return figure
