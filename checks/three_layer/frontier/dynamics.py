"""Diagnostics of the dynamics: the mean-field state, the removal of one example, and the Onsager kernel."""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.closure import cavity_fields, comparisons, protocol, trends
from checks.three_layer.closure.protocol import MAIN_ARMS, SIZES, WRONG_THEORIES, Floats
from checks.three_layer.closure.trend_figures import trend_panels
from checks.three_layer.frontier import frontier_figures
from learning_dynamics import closure


@ledger.randomized
def dmft(ev: ledger.Evidence) -> None:
    arms = comparisons.load(MAIN_ARMS)
    errors = comparisons.converge(ev, "mean-field", arms, comparisons.STATE)
    for wrong in WRONG_THEORIES:
        with ev.control(wrong):
            comparisons.agree(ev, arms[:1], comparisons.STATE, wrong)
    caption = (
        f"Left: GD's training loss, with the mean and spread of runs at d = {SIZES[-1]}. "
        "Right: a run's error under GD and polar Muon. One that levelled off would count against it."
    )
    ev.figure("mean field and simulation", frontier_figures.mean_field(arms[0], errors), caption=caption)


@ledger.randomized
def leave_one_out(ev: ledger.Evidence) -> None:
    found = trends.pooled(_removals(arm, ev.rng) for arm in MAIN_ARMS)
    weights, blocks, retarded, memoryless = np.moveaxis(found, 2, 0)
    shifts = {"weights": weights, "others' blocks": blocks}
    trends.falls(ev, shifts | {"the error of Σ R_W g/α": retarded})
    with ev.control("only the last step is remembered"):
        trends.falls(ev, {"its error": memoryless})
    errors = {"the whole response": retarded, "last step only": memoryless}
    panels: dict[str, trends.Series] = {"relative shift": shifts, "error for the example's own field": errors}
    caption = (
        "Retraining for ten steps without one example. A shift that did not decay would count against it."
    )
    ev.figure("one example removed", trend_panels(panels), caption=caption)


def _removals(arm: str, rng: np.random.Generator) -> Floats:
    problem = replace(protocol.problem(arm), steps=10)
    kernel = closure.response(closure.solve(problem, rng=rng, points=4096)).of_weights
    return np.array(
        [[_removal(closure.simulate(problem, d, rng=rng), kernel) for _ in range(16)] for d in SIZES]
    )


def _removal(run: closure.Trajectory, kernel: Floats) -> list[float]:
    """What the first example moves, and how well two kernels predict its effect on its own field."""
    problem, example = run.problem, run.inputs[:1]
    without = closure.train(problem, run.inputs[1:])
    forces = np.vstack(
        [problem.derivatives(theta, example, problem.targets(example)).g for theta in run.states]
    )
    own_shift = (run.weights - without.weights) @ example[0]
    last_step = kernel * np.eye(len(kernel), k=-1)[:, :, None, None]
    pairs = [
        (without.weights[-1], run.weights[-1]),
        (without.derivatives(problem.steps).T, run.derivatives(problem.steps).T[1:]),
        *(
            (np.einsum("tsab,sb->ta", each, forces) / problem.sample_ratio, own_shift)
            for each in (kernel, last_step)
        ),
    ]
    return [float(np.linalg.norm(value - truth) / np.linalg.norm(truth)) for value, truth in pairs]


@ledger.randomized
def onsager_kernel(ev: ledger.Evidence) -> None:
    mismatch = cavity_fields.is_cavity_field(
        ev, cavity_fields.covariances("muon-polar", ev.rng, onsager=False)
    )
    caption = (
        "Along uncorrected polar Muon, the gradient less its memory term against the covariance E[ggᵀ]/α. "
        "A mismatch that did not decay would count against the hypothesis."
    )
    ev.figure(
        "cavity field", trend_panels({"relative mismatch of the covariance": mismatch}), caption=caption
    )
