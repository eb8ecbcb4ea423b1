"""Each arrow of the chain, and then the whole of it under Muon, against trained networks."""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.closure import comparisons, hessians, overlay_figures, protocol, theory, trends
from checks.three_layer.closure.comparisons import STATE, agree, agree_on_average, converge, side_by_side
from checks.three_layer.closure.protocol import BRANCH_TIME, MAIN_ARMS, NAMES, WRONG_THEORIES, Floats
from learning_dynamics import closure

_OVERLAY_DIMENSION = 200
_LATE = 35


@ledger.randomized
def block_law(ev: ledger.Evidence) -> None:
    arms = comparisons.load(MAIN_ARMS)
    converge(ev, "block law", arms, ["deciles", "φ"])
    for wrong in WRONG_THEORIES:
        with ev.control(wrong):
            agree(ev, arms, ["deciles", "φ"], wrong)
        with ev.control(f"{wrong}: the error falls as fast"):
            trends.falls(ev, comparisons.errors(arms, ["deciles", "φ"], wrong))


@ledger.randomized
def moving_edges(ev: ledger.Evidence) -> None:
    arms = comparisons.load(MAIN_ARMS)
    converge(ev, "edge", arms, ["edge", "transform"])
    agree_on_average(ev, arms, "least in the bulk")
    with ev.control("no noise"):
        agree(ev, arms, ["least in the bulk"], "no noise")
    with ev.control("an edge that lags by five steps"):
        agree_on_average(ev, arms, "least in the bulk", earlier=5)

    caption = f"The prediction is for d = {protocol.SIZES[-1]}: the left edge, moved by the Tracy–Widom mean."
    ev.table("left edges", side_by_side(arms, ["least in the bulk"]), caption=caption)


@ledger.randomized
def tail_limited_edges(ev: ledger.Evidence) -> None:
    ends = {
        (NAMES[name], side, t): theory.predicted(name)["full"][side, t]
        for name in MAIN_ARMS
        for side in ("left", "right")
        for t in theory.overlay_times(name)
    }
    left = [end for (_, side, _), end in ends.items() if side == "left"]
    ev.close([end.far_edge for end in left], [end.edge for end in left], rtol=0.05, label="left edges stay")
    ev.less(1.1 * ends["GD", "right", 0].edge, ends["GD", "right", 0].far_edge, label="a right edge moves")
    rows = [
        {"arm": name, "side": side, "step": t, "edge": round(end.edge, 4)}
        | {"with rare blocks": round(end.far_edge, 4), "tail-limited": "yes" if end.tail_limited else "no"}
        for (name, side, t), end in sorted(ends.items(), key=lambda item: not item[1].tail_limited)
    ]
    ev.table(
        "rare blocks",
        rows,
        caption="An edge is tail-limited if far-out inputs move it by over 5%. Those come first.",
    )


@ledger.randomized
def teacher_branch(ev: ledger.Evidence) -> None:
    arms = comparisons.load([*MAIN_ARMS, "muon-third"])
    converge(ev, "branch", arms, ["outlier", "overlap"])
    for quantity in ("outlier", "overlap"):
        agree_on_average(ev, arms, quantity)
    with ev.control("a branch that lags by five steps"):
        agree_on_average(ev, arms[:2], "outlier", earlier=5)
    sampled, predicted = arms[0].measured["outlier", BRANCH_TIME][-1], arms[0].theories["full"]
    with ev.control("the undressed kernel E[T ⊗ zzᵀ]"):
        ev.agrees(sampled, predicted["undressed outlier", BRANCH_TIME], rtol=0.06)
    with ev.control("no branch: the lowest mode is at the edge"):
        ev.agrees(sampled, predicted["edge", BRANCH_TIME], rtol=0.06)
    ev.table("lowest branch", side_by_side(arms, ["outlier", "overlap"]))


@ledger.randomized
def same_data(ev: ledger.Evidence) -> None:
    arms = comparisons.load(MAIN_ARMS)
    converge(
        ev, "same-data", arms, ["same-data transform", "same-data outlier", "same-data overlap"], rate=-0.25
    )
    for wrong in WRONG_THEORIES:
        with ev.control(wrong):
            agree(ev, arms, ["same-data transform"], wrong)
    with ev.control("the fresh law"):
        for arm in arms:
            sampled = arm.measured["same-data transform", BRANCH_TIME][-1]
            ev.agrees(sampled, arm.theories["full"]["transform", BRANCH_TIME], rtol=0.03)
    ev.table("lowest same-data branch", side_by_side(arms, ["same-data outlier", "same-data overlap"]))


@ledger.randomized
def muon_chain(ev: ledger.Evidence) -> None:
    gd, polar, third, detaching = comparisons.load(protocol.CHECKPOINTS)
    converge(ev, "chain", [polar, third], [*STATE, "deciles", "edge", "outlier", "overlap"])
    agree(ev, [detaching], ["M", "outlier", "overlap"])
    start, branches = protocol.problem(detaching.name).student, detaching.theories["full"]
    ev.less([*start.alpha, *start.beta], 0, label="the output weights start negative")
    ev.less(branches["overlap", 1] + 0.2, branches["overlap", 12], label="and a branch detaches")
    for wrong in WRONG_THEORIES:
        with ev.control(wrong):
            agree(ev, [polar], STATE, wrong)

    caption = "From a negative start, the lowest mode gains its teacher weight as a branch detaches."
    ev.table("lowest mode", side_by_side([polar, third, detaching], ["outlier", "overlap"]), caption=caption)
    panels = [_overlay_panel(arm, ev.rng) for arm in (gd, polar)]
    caption = (
        "Lines and stars come from the mean-field state alone. Dots are the fresh Hessian's eigenvalues in "
        f"one run at d = {_OVERLAY_DIMENSION}, and carry its fluctuations. Rare blocks move the right edge."
    )
    ev.figure("predicted and sampled spectrum", overlay_figures.overlay(panels), caption=caption)


@ledger.randomized
def single_runs(ev: ledger.Evidence) -> None:
    """Each run has the predicted spectrum. A mean over runs would hide an oscillation's two phases."""

    def within_reach(sampled: Floats, predicted: Floats) -> None:
        error = np.linalg.norm(sampled - predicted, axis=-1) / np.linalg.norm(predicted)
        ev.less(error, 0.15, label="the relative error of a run's same-data Stieltjes transform")

    (polar,) = comparisons.load(["muon-polar"])
    for key in polar.keys("same-data transform"):
        within_reach(polar.measured[key][-1], polar.theories["full"][key])
    with ev.control(f"step {_LATE}, once Muon oscillates"):
        problem = replace(protocol.problem(polar.name), steps=_LATE)
        predicted = theory.transform(closure.same_data_law(closure.solve(problem, rng=ev.rng), _LATE))
        for _ in range(64):  # the first run that is out of phase ends the control
            run = closure.simulate(problem, protocol.SIZES[-1], rng=ev.rng)
            matrix = hessians.on_inputs(problem, run.state(_LATE), run.inputs, problem.k).matrix
            within_reach(protocol.transform(np.linalg.eigvalsh(matrix)), predicted)


def _overlay_panel(arm: comparisons.Arm, rng: np.random.Generator) -> overlay_figures.Panel:
    problem, predicted = protocol.problem(arm.name), arm.theories["full"]
    run = closure.simulate(problem, _OVERLAY_DIMENSION, rng=rng)
    sampled = {}
    for t in sorted({*theory.overlay_times(arm.name), *range(2, problem.steps, 5)}):
        matrix = hessians.on_probe(run, t, rng)[0].matrix
        sampled[t] = hessians.lowest_modes(problem, matrix, len(matrix))
    ends = {t: (predicted["left", t], predicted["right", t]) for t in theory.overlay_times(arm.name)}
    return overlay_figures.Panel(NAMES[arm.name], ends, sampled)
