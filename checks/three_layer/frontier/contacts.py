"""The diagnostic of a contact's type, where GD's second left branch returns to the bulk."""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.closure import comparisons, hessians, protocol, trends
from checks.three_layer.closure.protocol import BRANCH_TIME, SIZES
from checks.three_layer.frontier import frontier_figures
from learning_dynamics import closure

_TIMES = (20, 25, 30)
_RUNS = 20
_VANISHING = -0.15  # at a contact the weight falls only as d^(−1/3)


@ledger.randomized
def contact_order(ev: ledger.Evidence) -> None:
    (gd,) = comparisons.load(["gd"])
    ends = [gd.theories["full"]["left", t] for t in _TIMES]
    margins = np.array([end.margins[1] for end in ends])
    slope, intercept = np.polyfit(_TIMES, margins, 1)
    ev.less(slope, -0.001, label="the predicted margin crosses zero at a slope")
    contact = round(-intercept / slope)
    ev.close(contact, 27, atol=4, label="the contact lies among the times fitted")

    problem = replace(protocol.problem("gd"), steps=max(contact, _TIMES[-1]))
    edges = {_TIMES[0]: ends[0].edge, _TIMES[-1]: ends[-1].edge}
    runs = ((closure.simulate(problem, d, rng=ev.rng) for _ in range(_RUNS)) for d in SIZES)
    found = np.array([[_at_contact(run, contact, edges, ev.rng) for run in size] for size in runs])
    weights, slopes = found[:, :, 0], found[:, :, 1]
    detached = gd.measured["overlap", BRANCH_TIME]

    ev.less([slopes.mean(), slopes[-1].mean()], 0, label="the sampled slope: overall, and at the largest d")
    trends.falls(ev, {"the teacher weight at contact": weights}, rate=_VANISHING)
    with ev.control("a branch far from contact"):
        trends.falls(ev, {"its teacher weight": detached}, rate=_VANISHING)

    overlaps = {f"second mode, step {contact}": weights, f"lowest mode, step {BRANCH_TIME}": detached}
    caption = (
        "At a continuous contact the teacher weight vanishes as d grows. A weight that levelled off, or a "
        "margin whose slope changed sign with d, would count against that label."
    )
    ev.figure("contact", frontier_figures.contact(_TIMES, margins, slopes, overlaps), caption=caption)


def _at_contact(
    run: closure.Trajectory, contact: int, edges: dict[int, float], rng: np.random.Generator
) -> tuple[float, float]:
    """The second mode's teacher weight at contact, and the slope in time of its finite Schur margin."""
    weight = hessians.lowest_modes(run.problem, hessians.on_probe(run, contact, rng)[0].matrix, 2)[1][1]
    margins = []
    for t, edge in edges.items():
        kernel = hessians.schur_complement(hessians.on_probe(run, t, rng)[0], edge * (1 - 0.25j))
        margins.append(edge - np.linalg.eigvalsh(kernel.real)[1])
    return weight, (margins[1] - margins[0]) / (max(edges) - min(edges))
