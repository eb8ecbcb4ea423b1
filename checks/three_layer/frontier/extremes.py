"""The diagnostic of truncation: without saturation, does one observation set the top of the spectrum?"""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.closure import hessians, trends
from checks.three_layer.closure.trend_figures import trend_panels
from learning_dynamics import closure, network

_SIZES = (6, 30, 150)
_LINKS = {
    "S = 1": network.saturated_link(1.0),
    "S = 4": network.saturated_link(4.0),
    "x² − 1": network.QUADRATIC,
}
_RUNS = {"S = 1": 24, "S = 4": 24, "x² − 1": 128}  # extremes vary most


@ledger.randomized
def truncation(ev: ledger.Evidence) -> None:
    largest, excess = {}, {}
    for name, link in _LINKS.items():
        found = [[_top_of_spectrum(link, d, ev.rng) for _ in range(_RUNS[name])] for d in _SIZES]
        largest[name], excess[name] = np.moveaxis(np.array(found), 2, 0)
    # Both move as powers of log d, so the fitted exponents are small.
    ev.less(0.05, trends.exponent(largest["x² − 1"], _SIZES), label="the unsaturated λ_max grows with d")
    ev.less(trends.exponent(excess["x² − 1"], _SIZES), -0.1, label="and nears its one-observation value")
    with ev.control("a saturated link, whose top is collective"):
        ev.less(trends.exponent(excess["S = 1"], _SIZES), -0.1)

    panels: dict[str, trends.Series] = {
        "top eigenvalue": largest,
        "relative gap to the largest single term": excess,
    }
    caption = (
        "The fresh Hessian at the teacher, as the saturation $S$ is lifted. With the paper's link, the top "
        r"eigenvalue grows and nears the largest $\lambda_{\max}(T) \|x\|^2/n$. A ratio that stayed "
        "away from 1 would count against it."
    )
    ev.figure("extreme observations", trend_panels(panels, _SIZES), caption=caption)


def _top_of_spectrum(link: network.Smooth, d: int, rng: np.random.Generator) -> tuple[float, float]:
    """λ_max, and its relative distance from that of the largest single term."""
    problem = replace(closure.preset("gd"), link=link, loss=network.SQUARED_LOSS)
    inputs = rng.standard_normal((8 * d, d))
    blocks = problem.derivatives(problem.teacher, inputs[:, : problem.k], problem.targets(inputs)).T
    top = hessians.largest_eigenvalue(blocks, inputs, rng)
    # At the teacher T has rank one, so its trace is its largest eigenvalue.
    single = np.max(np.einsum("naa->n", blocks) * np.einsum("ni,ni->n", inputs, inputs)) / len(inputs)
    return top, abs(top / single - 1)
