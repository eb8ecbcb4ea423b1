"""What feedback alignment gains as the weights turn towards the feedback, and when."""

import numpy as np

import ledger
from checks.kernel_diagnostic.family import replays
from learning_dynamics import Floats, kernels


def _changes(runs: list[kernels.Evolution]) -> Floats:
    """From the first step to the last, in the last layer's alignment and in the hidden layers' share."""
    return np.array(
        [[r.alignment[-1, -1] - r.alignment[0, -1], r.hidden_share[-1] - r.hidden_share[0]] for r in runs]
    )


@ledger.randomized
def gain(ev: ledger.Evidence) -> None:
    drawn = [kernels.random_instance(ev.rng, feedbacks=1) for _ in range(8)]
    long = _changes(
        [
            kernels.evolution(one.problem, feedback=one.feedbacks[0], learning_rate=0.05, steps=150)
            for one in drawn
        ]
    )
    short = _changes(replays()["tanh, gain 1"].evolutions)
    least = [0.25, 0.1]
    ev.less(least, long.mean(axis=0), label="in the long runs, both rise")
    ev.less(abs(short.mean(axis=0)), [0.02, 0.02], label="in the paper's, neither moves")
    with ev.control("they rise as far within the paper's horizon"):
        ev.less(least, short.mean(axis=0))
    rows = [(0.001, 50, *short.mean(axis=0)), (0.05, 150, *long.mean(axis=0))]
    columns = ("learning rate", "steps", "change in the cosine", "change in the hidden layers' share")
    ev.table("alignment-gain", rows, "The mean of eight FA runs.", columns=columns)
