"""The population flow of phase retrieval under a power-law spectrum."""

import itertools

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import dmft


@ledger.randomized
def gradient_flow(ev: ledger.Evidence) -> None:
    """The flow's velocity is minus the loss's gradient, by a quadrature that is exact for quartics."""
    spectrum, start = dmft.power_law(3, 2), ev.rng.standard_normal(3)
    ev.close(spectrum, np.array([36, 9, 4]) / 49, rtol=1e-14)
    nodes, masses = (np.array(list(itertools.product(values, repeat=3))) for values in hermegauss(3))
    inputs, weights = nodes * np.sqrt(spectrum), masses.prod(axis=1) / (2 * np.pi) ** 1.5

    before, now, after = dmft.phase_flow(spectrum, start, [0.1 - 1e-5, 0.1, 0.1 + 1e-5])
    student, teacher = inputs @ now, inputs.sum(axis=1)
    gradient = 4 * (weights * (student**2 - teacher**2) * student) @ inputs
    ev.close((after - before) / 2e-5, -gradient, atol=1e-6 * np.linalg.norm(gradient))


@ledger.randomized
def escape_and_tail(ev: ledger.Evidence) -> None:
    spectrum, times = dmft.power_law(500, 2), np.geomspace(0.25, 256, 21)
    direction = np.abs(ev.rng.standard_normal(500))

    early = dmft.phase_flow(spectrum, 1e-16 * direction, [3.5, 4]) @ spectrum
    rate = 2 * np.log(early[1] / early[0])
    ev.close(rate, dmft.escape_rate(spectrum), rtol=1e-5, label="growth rate of the overlap")
    with ev.control("the top eigenvalue alone"):
        ev.close(rate, 4 * spectrum[0], rtol=1e-5)

    errors = (dmft.phase_flow(spectrum, 1e-3 * direction, times) - 1) ** 2 @ spectrum
    theory = dmft.tail_error(spectrum, times)
    ev.close(errors[-3:], theory[-3:], rtol=0.04, label="error from t = 128 on")
    ev.less(np.diff(np.abs(errors / theory - 1)[-8:]), 0, label="the relative gap shrinks")
    ev.less(100 / rate, times[errors > 1e-2].max(), label="1% error takes over 100 escape times")
    with ev.control("every mode at the mean rate"):
        ev.close(errors[-3:], dmft.tail_error(dmft.power_law(500, 0), times[-3:]), rtol=0.04)
    figure = curves(
        times,
        axes=("time", "weighted squared error"),
        theory={"Σ λ exp(−16λt)": theory},
        measured={"gradient flow": errors},
        log="xy",
    )
    ev.figure(
        "phase-retrieval",
        figure,
        caption=r"An exponential escape, then a power law. $d = 500$, $\lambda_i \propto 1/i^2$.",
    )
