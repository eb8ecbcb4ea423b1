"""AMP and VAMP for y = A x + noise, with an m×N design A."""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, non_negative, positive
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import DivergenceError
from learning_dynamics.amp._scalar import Denoiser, SparsePrior


def amp(
    design: ArrayLike, observed: ArrayLike, denoiser: Denoiser, *, steps: int, onsager: bool = True
) -> Floats:
    """The estimates x¹, …, x^steps as rows, from x⁰ = 0 and z⁰ = y.

        x⁺ = η(x + Aᵀz; τ² = ‖z‖²/m)        z⁺ = y − A x⁺ + z Ση′/m

    A = `design` should have independent entries of variance 1/m; y = `observed` and η = `denoiser`.
    `onsager=False` drops the last term, which leaves iterative thresholding.

    >>> rng, prior = np.random.default_rng(0), SparsePrior(0.1)
    >>> design, signal = rng.normal(size=(200, 400)) / 200**0.5, prior.signal(400, rng)
    >>> estimates = amp(design, design @ signal, prior.posterior_mean, steps=20)
    >>> bool(np.mean((estimates[-1] - signal) ** 2) < 1e-6)
    True
    """
    design = array("design", design, None, None)
    observed = array("observed", observed, len(design))
    count("steps", steps)
    estimates, residual = np.zeros((steps + 1, design.shape[1])), observed
    for step in range(steps):
        with np.errstate(over="ignore"):
            variance = float(np.mean(residual**2))
        if not np.isfinite(variance):
            raise DivergenceError(f"The residual overflows at step {step}. Check the design's variance, 1/m.")
        estimates[step + 1], slope = denoiser(estimates[step] + design.T @ residual, variance)
        reaction = slope.sum() / len(design) if onsager else 0
        residual = observed - design @ estimates[step + 1] + reaction * residual
    return estimates[1:]


def amp_state_evolution(
    prior: SparsePrior, denoiser: Denoiser, *, ratio: float, noise_variance: float, steps: int
) -> Floats:
    """The limit of ‖xᵗ − x‖²/N for each row of `amp`.

        τ² = σ² + mse/δ        mse⁺ = E (η(x + τZ) − x)²

    δ = `ratio` is m/N, σ² = `noise_variance`, x follows `prior`, and mse starts at E x².

    >>> prior = SparsePrior(1.0)
    >>> amp_state_evolution(prior, prior.posterior_mean, ratio=1, noise_variance=0, steps=3).round(3).tolist()
    [0.5, 0.333, 0.25]
    """
    positive(ratio=ratio)
    non_negative(noise_variance=noise_variance)
    count("steps", steps)
    errors = [prior.density]
    for _ in range(steps):
        errors.append(prior.error(denoiser, noise_variance + errors[-1] / ratio))
    return np.array(errors[1:])


def vamp(
    design: ArrayLike,
    observed: ArrayLike,
    prior: SparsePrior,
    *,
    noise_variance: float,
    steps: int,
    onsager: bool = True,
) -> Floats:
    """Vector AMP's estimates as rows. A step is a linear stage, then the Bayes denoiser of `prior`.

    Each stage turns a message (r, γ) into a mean x̂ and an average posterior variance v, and sends on

        γ′ = 1/v − γ        r′ = (x̂/v − γr)/γ′

    The linear stage has x̂ = (AᵀA/σ² + γ)⁻¹(Aᵀy/σ² + γr), with A = `design`, y = `observed` and
    σ² = `noise_variance`. The first message is the prior's mean and precision. `onsager=False` sends r′ = x̂.

    >>> rng, prior = np.random.default_rng(0), SparsePrior(0.1)
    >>> design, signal = rng.normal(size=(200, 400)) / 200**0.5, prior.signal(400, rng)
    >>> estimates = vamp(design, design @ signal, prior, noise_variance=1e-4, steps=10)
    >>> bool(np.mean((estimates[-1] - signal) ** 2) < 1e-4)
    True
    """
    design = array("design", design, None, None)
    observed = array("observed", observed, len(design))
    positive(noise_variance=noise_variance)
    count("steps", steps)
    squares, frame = np.linalg.eigh(design @ design.T)
    size = design.shape[1]

    def send(mean: Floats, variance: float, field: Floats, precision: float) -> tuple[Floats, float]:
        gained = 1 / variance - precision
        if not gained > 0:
            raise DivergenceError(
                "A VAMP stage lost precision. Check that the prior and noise_variance describe the data, "
                "or use a larger problem."
            )
        return (mean / variance - precision * field) / gained if onsager else mean, gained

    estimates, field = np.zeros((steps + 1, size)), np.zeros(size)
    variance, precision = prior.density, 0.0  # the denoiser has heard nothing yet
    for step in range(steps):
        field, precision = send(estimates[step], variance, field, precision)
        misfit = frame.T @ (observed - design @ field)
        mean = field + design.T @ (frame @ (misfit / (squares + noise_variance * precision)))
        variance = _linear_variance(squares, size, noise_variance, precision)
        field, precision = send(mean, variance, field, precision)
        estimates[step + 1], slope = prior.posterior_mean(field, 1 / precision)
        variance = float(slope.mean()) / precision
    return estimates[1:]


def vamp_state_evolution(
    prior: SparsePrior, singular_values: ArrayLike, *, size: int, noise_variance: float, steps: int
) -> Floats:
    """The limit of ‖xᵗ − x‖²/N for each row of `vamp`, if the design's right singular vectors are Haar.

    The precisions follow γ′ = 1/v − γ as in `vamp`. The linear stage has v = tr (AᵀA/σ² + γ)⁻¹/N, from
    `singular_values`, N = `size` and σ² = `noise_variance`; the denoiser has the Bayes error at τ² = 1/γ.

    >>> vamp_state_evolution(SparsePrior(1.0), [1.0], size=1, noise_variance=1, steps=1).round(6)
    array([0.5])
    """
    squares = array("singular_values", singular_values, None) ** 2
    if not squares.any():
        raise ValueError("The design needs a nonzero singular value")
    count("size", size, least=len(squares))
    positive(noise_variance=noise_variance)
    count("steps", steps)
    errors, precision = np.empty(steps), 1 / prior.density
    for step in range(steps):
        precision = 1 / _linear_variance(squares, size, noise_variance, precision) - precision
        errors[step] = prior.error(prior.posterior_mean, 1 / precision)
        precision = 1 / errors[step] - precision
    return errors


def _linear_variance(squares: Floats, size: int, noise_variance: float, precision: float) -> float:
    return float(1 - np.sum(squares / (squares + noise_variance * precision)) / size) / precision
