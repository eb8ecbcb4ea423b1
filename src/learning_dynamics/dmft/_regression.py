"""Ridge regression on frozen Gaussian features, and gradient descent on one finite sample of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, non_negative, positive
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import DivergenceError


@dataclass(frozen=True)
class Dataset:
    features: Floats  # X, n×d
    labels: Floats  # y = X w* + ε
    teacher: Floats  # w*
    variances: Floats  # λ_j, one for each column


@dataclass(frozen=True, kw_only=True)
class Regression:
    """Minimise ‖Xw − y‖²/(2α) + μ‖w‖²/2, where X_ij ~ N(0, λ_j/d), y = X w* + ε and w*_j = ±1.

    α = `ratio` is n/d, ε has variance σ² = `noise_variance`, and μ = `ridge`. The λ_j take each value
    in `spectrum` equally often.
    """

    ratio: float
    spectrum: tuple[float, ...] = (1.0,)
    noise_variance: float = 0.0
    ridge: float = 0.0

    def __post_init__(self) -> None:
        positive(ratio=self.ratio, spectrum=array("spectrum", self.spectrum, None))
        non_negative(noise_variance=self.noise_variance, ridge=self.ridge)

    def sample(self, dimension: int, rng: np.random.Generator) -> Dataset:
        """One dataset with d = `dimension`, whose columns are grouped in the order of `spectrum`."""
        count("dimension", dimension)
        samples, (repeats, left_over) = round(self.ratio * dimension), divmod(dimension, len(self.spectrum))
        if left_over or not np.isclose(samples, self.ratio * dimension):
            raise ValueError(
                f"dimension is {dimension}; choose a multiple of len(spectrum) = {len(self.spectrum)} "
                f"that makes {self.ratio} × dimension a whole number of samples"
            )
        variances = np.repeat(np.array(self.spectrum, dtype=float), repeats)
        features = rng.standard_normal((samples, dimension)) * np.sqrt(variances / dimension)
        teacher = rng.choice([-1.0, 1.0], dimension)
        noise = np.sqrt(self.noise_variance) * rng.standard_normal(samples)
        return Dataset(features, features @ teacher + noise, teacher, variances)


@dataclass(frozen=True)
class Descent:
    """One run, with the times 0, …, T on the first axis."""

    errors: Floats  # u = w − w*
    residuals: Floats  # r = Xw − y, also for a sample that was left out


def schedule(step_sizes: ArrayLike) -> Floats:
    steps = array("step_sizes", step_sizes, None)
    non_negative(step_sizes=steps)
    return steps


def descend(
    model: Regression, data: Dataset, step_sizes: ArrayLike, *, without: int | None = None
) -> Descent:
    """Gradient descent w⁺ = w − η_t (Xᵀr/α + μw) from w = 0, with η_t = `step_sizes[t]`.

    `without` is the index of a sample to leave out of the gradient.

    >>> model = Regression(ratio=4)
    >>> run = descend(model, model.sample(10, np.random.default_rng(0)), [0.5] * 100)
    >>> run.errors.shape, bool(np.abs(run.errors[-1]).max() < 1e-3)
    ((101, 10), True)
    """
    steps = schedule(step_sizes)
    if without not in (None, *range(len(data.labels))):
        raise ValueError(
            f"without must be a sample's index, from 0 to {len(data.labels) - 1}, not {without!r}"
        )
    used = np.arange(len(data.labels)) != (-1 if without is None else without)
    weights, residuals = [np.zeros_like(data.teacher)], [-data.labels]
    with np.errstate(over="ignore", invalid="ignore"):
        for step in steps:
            gradient = data.features.T @ (used * residuals[-1]) / model.ratio + model.ridge * weights[-1]
            weights.append(weights[-1] - step * gradient)
            residuals.append(data.features @ weights[-1] - data.labels)
    if not np.isfinite(residuals[-1]).all():
        raise DivergenceError("Gradient descent overflows with these step_sizes; lower them")
    return Descent(np.array(weights) - data.teacher, np.array(residuals))
