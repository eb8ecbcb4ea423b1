"""The settings in which the closure is tested: one saturated network, under four optimisers."""

from dataclasses import replace

import numpy as np

from learning_dynamics.closure._problem import Problem
from learning_dynamics.network import Parameters, saturated_link, saturated_loss


def _presets() -> dict[str, Problem]:
    teacher = Parameters(
        V=np.eye(2),
        b=[0.3, -0.2],
        U=[[0.6, 0.5]],
        A=[[0.5, -0.4]],
        c=[0.1],
        alpha=[0.6, 0.5],
        beta=[0.5],
        a0=0,
    )
    # The student starts with some overlap: from none, finite networks approach the limit too slowly to test.
    direct = np.hstack([[[0.2, 0.05], [-0.05, 0.2], [0.1, 0.1]], 0.6 * np.eye(3)])
    student = Parameters(
        V=direct[:2], b=[0.1, 0], U=direct[2:], A=[[0.2, -0.1]], c=[0], alpha=[0.4, 0.4], beta=[0.3], a0=0
    )
    gd = Problem(
        teacher=teacher,
        student=student,
        link=saturated_link(1.0),
        loss=saturated_loss(0.3),
        sample_ratio=8,
        steps=30,
        learning_rate=1.2,
        head_learning_rate=0.2,
    )
    polar = replace(gd, loss=saturated_loss(0.15), learning_rate=0.05, head_learning_rate=0.3, exponent=0.0)
    negative = student._replace(alpha=[-0.1, -0.1], beta=[-0.1])
    return {
        "gd": gd,
        "muon-polar": polar,
        "muon-third": replace(polar, exponent=1 / 3),
        "muon-detaching": replace(polar, student=negative, learning_rate=0.06, head_learning_rate=0.6),
    }


def preset(name: str) -> Problem:
    """A problem with k = 2, m = 2, p = 1, n/d = 8 and 30 steps. Vary it with `dataclasses.replace`.

    The names are "gd", "muon-polar" (a = 0), "muon-third" (a = 1/3) and "muon-detaching", which is polar Muon
    from negative output weights, where a branch leaves the bulk in the first steps.

    >>> preset("muon-polar").exponent
    0.0
    """
    presets = _presets()
    if name not in presets:
        raise ValueError(f"there is no preset {name!r}; choose from {', '.join(presets)}")
    return presets[name]
