"""The replica potential of sparse regression, whose second minimum traps an algorithm."""

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats, amp

DENSITY, NOISE, SIZE = 0.3, 1e-8, 1000
HARD, EASY = 0.4, 0.7  # measurements for each unknown
ERRORS = np.geomspace(1e-10, DENSITY, 1500)


def potential(ratio: float) -> Floats:
    """I(x; x + τZ) + δ (log(τ²/σ²) + σ²/τ² − 1)/2 at τ² = σ² + e/δ, for each e of `ERRORS`."""
    grid = np.linspace(-12, 12, 481)
    z = 1e-4 * np.sinh(grid)  # crowded near zero, where the zeros' narrow peak lies
    mass = np.cosh(grid) * np.exp(-(z**2) / 2)
    mass, variance = mass / mass.sum(), (NOISE + ERRORS / ratio)[:, None]
    mixture = (1 - DENSITY, variance), (DENSITY, 1 + variance)

    def log_density(r: Floats) -> Floats:
        return np.asarray(
            np.logaddexp(*(np.log(w / np.sqrt(2 * np.pi * v)) - r**2 / (2 * v) for w, v in mixture))
        )

    entropy = -sum(w * log_density(np.sqrt(v) * z) for w, v in mixture) @ mass
    excess = variance[:, 0] / NOISE
    return np.asarray(
        entropy - (1 + np.log(2 * np.pi * variance[:, 0])) / 2 + ratio * (np.log(excess) + 1 / excess - 1) / 2
    )


def minima(values: Floats) -> list[int]:
    return [i for i in range(1, len(values) - 1) if values[i] < min(values[i - 1], values[i + 1])]


def final_errors(ratio: float, rng: np.random.Generator) -> list[float]:
    """Of Bayes AMP on one problem: started at the signal, and started at zero."""
    prior, rows = amp.SparsePrior(DENSITY), round(ratio * SIZE)
    signal, design = prior.signal(SIZE, rng), rng.standard_normal((rows, SIZE)) / np.sqrt(rows)
    noise = np.sqrt(NOISE) * rng.standard_normal(rows)

    def about_signal(field: Floats, variance: float) -> tuple[Floats, Floats]:
        estimate, slope = prior.posterior_mean(signal + field, variance)
        return estimate - signal, slope

    informed = amp.amp(design, noise, about_signal, steps=30)[-1]
    blind = amp.amp(design, design @ signal + noise, prior.posterior_mean, steps=60)[-1] - signal
    return [np.mean(informed**2), np.mean(blind**2)]


@ledger.randomized
def traps(ev: ledger.Evidence) -> None:
    hard, easy = potential(HARD), potential(EASY)
    ev.equal([len(minima(hard)), len(minima(easy))], [2, 1], label="the number of minima")
    ev.less(*hard[minima(hard)], label="the minimum of larger error is only local")
    trapped, free = (
        np.array([final_errors(ratio, ev.rng) for _ in range(runs)])
        for ratio, runs in ((HARD, 20), (EASY, 6))
    )
    ev.close(
        np.median(trapped, axis=0), ERRORS[minima(hard)], rtol=0.3, label="each start ends in its own minimum"
    )
    ev.close(
        np.median(free, axis=0), ERRORS[minima(easy)].repeat(2), rtol=0.3, label="or both in the only one"
    )
    with ev.control("a blind start reaches the global minimum"):
        ev.close(np.median(trapped[:, 1]), ERRORS[hard.argmin()], rtol=0.3)
    theory = {f"δ = {HARD}": hard - hard.min(), f"δ = {EASY}": easy - easy.min()}
    figure = curves(
        np.log10(ERRORS), axes=("log₁₀ mean squared error", "potential above its minimum"), theory=theory
    )
    figure.axes[0].set_ylim(-0.02, 1)
    ev.figure(
        "replica-potential",
        figure,
        caption="With fewer measurements, a second minimum appears at a large error.",
    )
