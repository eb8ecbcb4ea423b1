"""AMP and VAMP on a sparse signal."""

import math

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats, amp

PRIOR = amp.SparsePrior(0.1)
STEPS = np.arange(1, 7)


@ledger.randomized
def state_evolution(ev: ledger.Evidence) -> None:
    denoiser = amp.soft_threshold(1.5)

    def instance() -> list[Floats]:
        signal, design = PRIOR.signal(1000, ev.rng), ev.rng.standard_normal((500, 1000)) / math.sqrt(500)
        observed = design @ signal + 0.1 * ev.rng.standard_normal(500)
        runs = (amp.amp(design, observed, denoiser, steps=6, onsager=onsager) for onsager in (True, False))
        return [np.mean((estimates - signal) ** 2, axis=1) for estimates in runs]

    errors, uncorrected = np.stack([instance() for _ in range(32)], axis=1)
    theory = amp.amp_state_evolution(PRIOR, denoiser, ratio=0.5, noise_variance=0.01, steps=6)

    ev.agrees(errors, theory, rtol=0.04, label="mean squared error")
    with ev.control("no Onsager term"):
        ev.agrees(uncorrected, theory, rtol=0.04)
    figure = curves(
        STEPS,
        axes=("step", "mean squared error"),
        theory={"state evolution": theory},
        measured={"AMP": errors},
        control={"no Onsager term": np.mean(uncorrected, axis=0)},
    )
    ev.figure("amp", figure, caption="Soft-threshold AMP at N = 1,000, over 32 instances.")


@ledger.randomized
def identities(ev: ledger.Evidence) -> None:
    """Two steps by hand, ridge regression as a fixed point, and the soft threshold's error in closed form."""
    signal, design = PRIOR.signal(200, ev.rng), ev.rng.standard_normal((160, 200)) / math.sqrt(160)
    observed = design @ signal + 0.1 * ev.rng.standard_normal(160)
    ev.close([signal.mean() + 1, np.mean(signal**2), np.mean(signal != 0)], [1, 0.1, 0.1], rtol=1e-12)

    def shrink(field: Floats, residual: Floats) -> Floats:
        threshold = 1.5 * np.linalg.norm(residual) / math.sqrt(160)
        return np.asarray(field - field.clip(-threshold, threshold))

    first = shrink(design.T @ observed, observed)
    residual = (1 + np.count_nonzero(first) / 160) * observed - design @ first
    by_hand = [first, shrink(first + design.T @ residual, residual)]
    ev.close(amp.amp(design, observed, amp.soft_threshold(1.5), steps=2), by_hand, atol=1e-12)

    last = amp.amp(design, observed, lambda field, _: (field / 3, np.full(200, 1 / 3)), steps=100)[-1]
    ridge = design.T @ design + 2 * (1 - 200 / (3 * 160)) * np.eye(200)
    ev.close(
        last, np.linalg.solve(ridge, design.T @ observed), atol=1e-10, label="a linear denoiser's fixed point"
    )

    def beyond(level: float) -> tuple[float, float]:
        return math.erfc(level / math.sqrt(2)), 2 * level * math.exp(-(level**2) / 2) / math.sqrt(2 * math.pi)

    variance = 0.01 + 0.1 / 0.5
    closed_form = 0.0
    for share, power in ((0.9, 0), (0.1, 1)):
        total = power + variance
        tail, edge = beyond(1.5 * math.sqrt(variance / total))
        closed_form += share * (power + (variance * (1 + 1.5**2) - power) * tail - total * edge)
    predicted = amp.amp_state_evolution(
        PRIOR, amp.soft_threshold(1.5), ratio=0.5, noise_variance=0.01, steps=1
    )
    ev.close(predicted, [closed_form], rtol=1e-6, label="first step of state evolution")


@ledger.randomized
def vector(ev: ledger.Evidence) -> None:
    singular = np.geomspace(1, 0.01, 300)
    singular *= math.sqrt(600) / np.linalg.norm(singular)

    def instance(onsager: bool) -> Floats:
        # The noise is isotropic, so the left singular vectors do not matter.
        design = singular[:, None] * np.linalg.qr(ev.rng.standard_normal((600, 300)))[0].T
        signal = PRIOR.signal(600, ev.rng)
        observed = design @ signal + math.sqrt(1e-3) * ev.rng.standard_normal(300)
        estimates = amp.vamp(design, observed, PRIOR, noise_variance=1e-3, steps=6, onsager=onsager)
        return np.asarray(np.log(np.mean((estimates - signal) ** 2, axis=1)))

    errors, uncorrected = [instance(True) for _ in range(48)], [instance(False) for _ in range(12)]
    theory = amp.vamp_state_evolution(PRIOR, singular, size=600, noise_variance=1e-3, steps=6)

    ev.agrees(errors, np.log(theory), atol=0.1, label="log mean squared error")
    with ev.control("no Onsager term"):
        ev.agrees(uncorrected, np.log(theory), atol=0.1)
    figure = curves(
        STEPS,
        axes=("step", "log mean squared error"),
        theory={"state evolution": np.log(theory)},
        measured={"VAMP": errors},
        control={"no Onsager term": np.mean(uncorrected, axis=0)},
    )
    ev.figure("vamp", figure, caption="VAMP on 48 Haar designs of size 300×600 and condition number 100.")


@ledger.randomized
def vector_stages(ev: ledger.Evidence) -> None:
    """The Bayes denoiser by direct integration, and both stages where the prior is Gaussian."""
    fields, variance, grid = ev.rng.standard_normal(8), 0.2, np.linspace(-10, 10, 2001)
    slab = np.exp(-(grid**2) / 2 - (fields[:, None] - grid) ** 2 / (2 * variance))
    slab *= 0.1 * (grid[1] - grid[0]) / math.sqrt(2 * math.pi)
    evidence = slab.sum(axis=1) + 0.9 * np.exp(-(fields**2) / (2 * variance))
    mean, square = slab @ grid / evidence, slab @ grid**2 / evidence
    ev.close(PRIOR.posterior_mean(fields, variance), [mean, (square - mean**2) / variance], rtol=1e-9)

    gaussian, design, observed = amp.SparsePrior(1), ev.rng.standard_normal((5, 8)), ev.rng.standard_normal(5)
    covariance = np.linalg.inv(design.T @ design / 0.3 + np.eye(8))
    estimates = amp.vamp(design, observed, gaussian, noise_variance=0.3, steps=3)
    ev.close(estimates, [covariance @ design.T @ observed / 0.3] * 3, rtol=1e-8, label="posterior mean")
    errors = amp.vamp_state_evolution(
        gaussian, np.linalg.svdvals(design), size=8, noise_variance=0.3, steps=3
    )
    ev.close(errors, [np.trace(covariance) / 8] * 3, rtol=1e-9, label="posterior variance")

    # On an orthogonal design, the first message is the observation itself.
    estimates = amp.vamp(np.eye(8), fields, PRIOR, noise_variance=variance, steps=1)
    ev.close(estimates[0], mean, rtol=1e-8, label="orthogonal design")
