"""What the experiment shows across instances, of the certificate and of the marked modes."""

import numpy as np

import ledger
from checks.three_layer.experiment.campaign import SPECTRA_AT, campaign
from checks.three_layer.experiment.instance import contrasts
from learning_dynamics import Floats, experiment

OPTIMIZERS = ("GD", "Muon")


def _ratios_to_crossing(early: experiment.Run, run: experiment.Run, degree: int) -> Floats:
    """λ⁺/ρ wherever it was measured, up to the first such step at or after the error has halved."""
    later, column = run.checkpoints > early.checkpoints[-1], experiment.DEGREES.index(degree)
    steps = np.concatenate([early.checkpoints, run.checkpoints[later]])
    ratios = np.concatenate([early.sectors["ratio"], run.sectors["ratio"][later]])[:, column]
    return ratios[: np.searchsorted(steps, min(early.clocks[degree], run.clocks[degree])) + 1]


@ledger.replay
def learning_uncertified(ev: ledger.Evidence) -> None:
    runs, rows = campaign(), []
    for name in OPTIMIZERS:
        for degree in experiment.DEGREES:
            largest = np.array(
                [
                    _ratios_to_crossing(early[name], pair[name], degree).max()
                    for early, pair in zip(runs.early, runs.study.pairs, strict=True)
                    if np.isfinite(pair[name].clocks[degree])
                ]
            )
            rows.append((name, degree, len(largest), int(np.sum(largest < 1)), largest.max()))
            ev.at_most(0.75, np.mean(largest < 1), label="the share of crossings that are uncertified")
    columns = ("optimizer", "degree", "halved", "uncertified", "largest ratio until then")
    ev.table("crossings", rows, "Of twenty runs.", columns=columns)
    with ev.control("degree 2 stays uncertified after its crossing too"):
        silent = [pair["GD"].sectors["ratio"][:, 0].max() < 1 for pair in runs.study.pairs]
        ev.at_most(0.75, np.mean(silent))


def _where_inconclusive(name: str, degree: int) -> dict[str, Floats]:
    """Each field of one sector, at all the runs' checkpoints at which its ratio is below one."""
    sectors, column = (
        [pair[name].sectors for pair in campaign().study.pairs],
        experiment.DEGREES.index(degree),
    )
    fields = {field: np.concatenate([each[field][:, column] for each in sectors]) for field in sectors[0]}
    return {field: values[fields["ratio"] < 1] for field, values in fields.items()}


@ledger.replay
def certificate_slack(ev: ledger.Evidence) -> None:
    positive, forced = {}, {}
    for name in OPTIMIZERS:
        for degree in experiment.DEGREES:
            found = _where_inconclusive(name, degree)
            positive[name, degree] = np.mean(found["hessian_min"] > 0)
            forced[name, degree] = np.mean(abs(found["cross_rate"]) >= abs(found["own_rate"]) / 2)
        ev.less(1 / 2, positive[name, 2], label="at degree 2, the curvature is in fact positive")
        ev.less(1 / 3, forced[name, 3], label="at degree 3, the other sectors force the error")
    with ev.control("at degree 4 the bound is merely loose too"):
        ev.less(1 / 2, positive["Muon", 4])
    rows = [(*key, round(positive[key], 2), round(forced[key], 2)) for key in positive]
    columns = ("optimizer", "degree", "curvature in fact positive", "forcing")
    ev.table("slack", rows, "Shares of the checkpoints at which the ratio is below one.", columns=columns)


@ledger.replay
def negative_curvature(ev: ledger.Evidence) -> None:
    rows = []
    for name in OPTIMIZERS:
        found = _where_inconclusive(name, 4)
        least, checkpoints = (
            found["hessian_min"],
            sum(len(p[name].checkpoints) for p in campaign().study.pairs),
        )
        ev.at_most(0.99 * checkpoints, np.sum(least < 0), label="checkpoints with negative curvature")
        rows.append((name, checkpoints, int(np.sum(least < 0)), round(np.median(least / found["rho"]), 2)))
        with ev.control("so it is at degree 3, where the certificate is as silent"):
            ev.at_most(0.99 * checkpoints, np.sum(_where_inconclusive(name, 3)["hessian_min"] < 0))
    columns = ("optimizer", "checkpoints", "with negative curvature", "median least curvature over ρ")
    ev.table("degree-four-curvature", rows, "Twenty runs, every 50 steps.", columns=columns)


@ledger.replay
def modes_alike(ev: ledger.Evidence) -> None:
    pairs, rows = campaign().study.pairs, []
    for name in OPTIMIZERS:
        counts = np.array([[pair[name].marked_modes.get(step, 0) for step in SPECTRA_AT] for pair in pairs])
        persistent = int(counts.all(axis=1).sum())
        rows.append((name, persistent, *counts.mean(axis=0)))
        ev.at_most(len(pairs) / 4, persistent, label=f"{name}: runs with a mode at each step")
        ev.less(counts[:, -1].mean(), counts[:, 0].mean(), label=f"{name}: the mean count falls")
    contrasting = sum(map(contrasts, pairs))
    ev.at_most(contrasting, len(pairs) / 4, label="pairs in which GD loses all its modes and Muon does not")
    with ev.control("the paper's contrast is the rule"):
        ev.less(len(pairs) / 2, contrasting)
    columns = ("optimizer", "runs with a mode at each step", *(f"step {step}" for step in SPECTRA_AT))
    ev.table("marked-modes", rows, "Of twenty runs, and the mean count at each step.", columns=columns)
