"""The tested update, against the paper's candidate long-memory update."""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.experiment.by_definition import STEPS, Arm, trained
from learning_dynamics import Floats, experiment, muon


def _restarted(one: experiment.Instance, flat: Floats, arm: Arm, omega: float) -> list[Floats]:
    return trained(replace(one, student=one.student.widths.unflatten(flat)), arm, omega)[:11]


@ledger.randomized
def not_amp(ev: ledger.Evidence) -> None:
    """Below 70 samples the library trains on the data themselves, and above on their Gram matrix."""
    for samples, exponent in ((100, 0.0), (100, 1 / 3), (40, None)):
        one, arm = (
            experiment.draw_instance(ev.rng, experiment.Sizes(samples=samples)),
            Arm(0.001, 0.01, exponent),
        )
        tested = [theta.flatten() for theta in experiment.train(one, experiment.Optimizer(*arm), steps=STEPS)]
        ev.close(tested, trained(one, arm), rtol=0, atol=1e-9, label="the candidate with Ω = 0")
        ev.close(
            tested[10:],
            _restarted(one, tested[10], arm, 0),
            rtol=0,
            atol=1e-9,
            label="a restart forgets nothing",
        )
        with ev.control("a faint memory, Ω(t, s) = 0.01/2^(t − s)"):
            remembering = trained(one, arm, 0.01)
            ev.close(remembering[10:], _restarted(one, remembering[10], arm, 0.01), rtol=0, atol=1e-9)


@ledger.randomized
def row_spaces(ev: ledger.Evidence) -> None:
    """A step has the row space of its argument, so it shows any part of M that lies off that of G."""
    for exponent in (0.0, 1 / 3, 1.0) * 4:
        g, memory = ev.rng.standard_normal((2, 3, 6))
        off = np.linalg.svd(g).Vh[3:].T
        plain, corrected = (np.asarray(muon.normalized_map(each, exponent)) for each in (g, g - memory))
        ev.close(
            plain - plain @ off @ off.T, plain, atol=1e-12, label="the tested step stays in G's row space"
        )
        weights = corrected @ np.linalg.pinv(g - memory)
        ev.less(1e-3, np.linalg.svdvals(weights), label="the candidate's is C (G − M), with C invertible")
        ev.close(corrected @ off, -weights @ memory @ off, atol=1e-10, label="and so leaves it as M does")
        ev.close(muon.normalized_map(g - g / 2, exponent), plain, atol=1e-12, label="M = G/2 changes nothing")
        with ev.control("any memory within G's row space changes nothing"):
            ev.close(muon.normalized_map(g - memory + memory @ off @ off.T, exponent), plain, atol=1e-12)
