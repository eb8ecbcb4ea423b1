"""The paper's three tables, and what it concludes from them."""

from fractions import Fraction
from typing import Literal

import numpy as np

import ledger
from checks.kernel_diagnostic import kernel_figures
from checks.kernel_diagnostic.family import replays
from learning_dynamics import kernels

PREDICTORS: tuple[Literal["frozen", "varying"], ...] = ("frozen", "varying")


@ledger.symbolic(complete="The claim is arithmetic on the printed numbers, and all of them are read.")
def consistent(ev: ledger.Evidence) -> None:
    for predictor in PREDICTORS:
        mean, mae = (
            {table: Fraction(ev.reported[f"{predictor}_{table}_{name}"]) for table in ("gap", "bp", "fa")}
            for name in ("mean", "mae")
        )
        ev.equal(mean["gap"], mean["fa"] - mean["bp"], label="the gap is FA less BP")
        ev.at_most(mae["gap"], Fraction(ev.reported[f"{predictor}_gap_max_abs"]), label="MAE ≤ maximum")
        for table in mae:
            ev.at_most(abs(mean[table]), mae[table], label="|mean| ≤ MAE")
            ev.at_most(mae[table], sum(mae.values()) - mae[table], label="triangle inequality")
        with ev.control("the gap read as BP less FA"):
            ev.equal(mean["gap"], mean["bp"] - mean["fa"])


@ledger.symbolic(complete="The claim is arithmetic on three printed numbers.")
def bp_share(ev: ledger.Evidence) -> None:
    gap, bp, fa = (Fraction(ev.reported[name]) for name in ("gap", "bp", "fa"))
    ev.equal(
        [round(-100 * bp / gap), round(100 * fa / gap)], [92, 8], label="BP's and FA's shares, in per cent"
    )
    with ev.control("most of it is FA's"):
        ev.less(Fraction(1, 2), fa / gap)


def _replay_table(ev: ledger.Evidence, quantity: Literal["gap", "bp", "fa"], *statistics: str) -> None:
    family = replays()
    columns: dict[str, list[object]] = {"network": ["the paper", *family]}
    for predictor in PREDICTORS:
        errors = [[c.errors(quantity, predictor) for c in member.campaigns] for member in family.values()]
        for statistic in statistics:
            name = f"{predictor}_{statistic}"
            values = np.array([[getattr(error, statistic) for error in row] for row in errors])
            ev.ranges(name, values.ravel())
            columns[name] = [ev.reported[name], *(f"{value:.6f}" for value in np.median(values, axis=1))]
    ev.table(f"{quantity}-errors", columns, caption="The median of each network's five campaigns.")


@ledger.replay
def gap_table(ev: ledger.Evidence) -> None:
    _replay_table(ev, "gap", "mean", "mae", "max_abs")


@ledger.replay
def bp_table(ev: ledger.Evidence) -> None:
    _replay_table(ev, "bp", "mean", "mae")


@ledger.replay
def fa_table(ev: ledger.Evidence) -> None:
    _replay_table(ev, "fa", "mean", "mae")


@ledger.replay
def drift_dominates(ev: ledger.Evidence) -> None:
    family = replays()
    first = {name: member.campaigns[0] for name, member in family.items()}
    ev.figure("gap", kernel_figures.gaps(first), caption="Each network's first campaign: the mean of 8 runs.")
    ev.figure("scatter", kernel_figures.scatter(first), caption="The losses of the same runs at T = 50.")
    ratios = {
        name: [c.errors("gap", "frozen").mae / c.errors("gap", "varying").mae for c in member.campaigns]
        for name, member in family.items()
    }
    columns = {"least": map(min, ratios.values()), "greatest": map(max, ratios.values())}
    ev.table(
        "gap-ratio",
        {"network": list(ratios), **{name: list(values) for name, values in columns.items()}},
        caption="The K(0) gap MAE over the K(t) gap MAE. The paper's is 101.",
    )
    ev.less(50, list(ratios.values()), label="K(t) removes 98% of the error")
    smooth = [np.median(ratios[name]) for name in ratios if name.startswith("tanh")]
    ev.close(smooth, [99, 99], rtol=0.1, label="with tanh, the factor is 2T − 1")
    with ev.control("a factor of T"):
        ev.close(smooth, [50, 50], rtol=0.1)
    with ev.control("K(0) with the best fitted offset does as well"):
        for campaign in first.values():
            error = (campaign.gap.frozen - campaign.gap.measured)[:, -1]
            ev.less(50, abs(error).mean() / abs(error - np.median(error)).mean())


@ledger.replay
def taylor_residual(ev: ledger.Evidence) -> None:
    for member in replays().values():
        for campaign in member.campaigns:
            bound = 0.05 * campaign.errors("gap", "frozen").mae
            ev.less(campaign.errors("bp", "varying").mae, bound, label="BP")
            ev.less(campaign.errors("fa", "varying").mae, bound, label="FA")
            with ev.control("the drift is as small"):
                ev.less(campaign.errors("bp", "frozen").mae, bound)


@ledger.replay
def absolute_errors(ev: ledger.Evidence) -> None:
    """The witness against the paper's absolute range, read as more than a fact of its instance."""
    found = {
        name: np.median([campaign.errors("bp", "varying").mae for campaign in member.campaigns])
        for name, member in replays().items()
    }
    ev.table("absolute-errors", {"network": list(found), "BP error of K(t)": list(found.values())})
    ev.less(10 * min(found.values()), max(found.values()), label="the networks differ more than tenfold")
    with ev.control("the paper's wording: between 1e-4 and 1e-3"):
        ev.close(list(found.values()), [5.5e-4] * 4, atol=4.5e-4)


@ledger.randomized
def bookkeeping(ev: ledger.Evidence) -> None:
    """A campaign's rows and statistics, against single runs; and its draws, against their stated law."""
    instances = [kernels.random_instance(ev.rng, gain=2.0) for _ in range(2)]
    campaign = kernels.run_campaign(instances)
    gaps = []
    for instance in instances:
        bp = kernels.diagnose(instance.problem, learning_rate=1e-3, steps=50)
        for feedback in instance.feedbacks:
            fa = kernels.diagnose(instance.problem, feedback=feedback, learning_rate=1e-3, steps=50)
            gaps.append((fa.frozen[50] - bp.frozen[50]) - (fa.measured[50] - bp.measured[50]))
    errors = campaign.errors("gap", "frozen")
    expected = [sum(gaps) / 8, sum(map(abs, gaps)) / 8, max(map(abs, gaps))]
    ev.close([errors.mean, errors.mae, errors.max_abs], expected, rtol=1e-9, atol=0)
    problem = instances[0].problem
    weights = [*(layer.weight for layer in problem.layers), *instances[0].feedbacks[0]]
    ev.equal([list(w.shape) for w in weights[:3]], [[16, 64], [64, 64], [64, 4]], label="the paper's widths")
    ev.equal([len(problem.inputs), sum(np.count_nonzero(b) for _, b in problem.layers)], [128, 0])
    draws = [*(w * np.sqrt(len(w) / 2) for w in weights), problem.inputs, problem.labels]
    ev.agrees(np.concatenate([draw.ravel() ** 2 for draw in draws]), 1.0, false_alarm=1e-6, label="variance")
