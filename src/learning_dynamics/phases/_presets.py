"""The settings of the phase diagram, and the paper's own network."""

from dataclasses import replace

import numpy as np

from learning_dynamics import closure, network


def presets() -> dict[str, closure.Problem]:
    """GD and Muon at a = 0 and 1/3, for 80 steps on the network, start and loss of `closure.preset("gd")`.

    Only the step of W differs: 0.8 under GD, and 0.08/(1 + t/10) under Muon. Muon still ends in a cycle of
    period two, but the cycle shrinks with the step. The steps have no finite sum, so W is never frozen.

    >>> list(presets())
    ['GD', 'Muon, a = 0', 'Muon, a = 1/3']
    """
    gd = replace(closure.preset("gd"), steps=80, learning_rate=0.8)
    muon = replace(gd, learning_rate=0.08, decay=0.1)
    return {
        "GD": gd,
        "Muon, a = 0": replace(muon, exponent=0.0),
        "Muon, a = 1/3": replace(muon, exponent=1 / 3),
    }


def paper_problem(scale: float, *, rng: np.random.Generator) -> closure.Problem:
    """The experiment's network, at (k, m, p) = (4, 6, 3), with its link and loss saturated at `scale`.

    An infinite `scale` gives the paper's x² − 1 and squared loss. `rng` draws the teacher and the start as in
    `experiment.draw_instance`. GD takes 60 steps of the experiment's size, at its probe's α = 1024/48.

    >>> paper_problem(4, rng=np.random.default_rng(0)).student.widths
    Widths(k=4, m=6, p=3)
    """
    from learning_dynamics import experiment  # it loads JAX, which nothing else here needs

    instance, rate = experiment.draw_instance(rng), experiment.Protocol().gd_learning_rate
    return closure.Problem(
        teacher=instance.teacher,
        student=instance.student,
        link=network.saturated_link(scale),
        loss=network.saturated_loss(scale),
        sample_ratio=len(instance.probe) / instance.probe.shape[1],
        steps=60,
        learning_rate=rate,
        head_learning_rate=rate,
    )
