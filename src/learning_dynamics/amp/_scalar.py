"""The scalar channel r = x + τZ: a prior for x, denoisers of r, and their error."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from learning_dynamics._arguments import count, non_negative
from learning_dynamics._arrays import Floats

Denoiser = Callable[[Floats, float], tuple[Floats, Floats]]
"""Maps (r, τ²) to the estimate η(r) and its slope η′(r), entry by entry."""


def normal_quadrature() -> tuple[Floats, Floats]:
    """Nodes and weights for E f(Z). They crowd near 0, where a denoiser turns sharply at low noise."""
    grid = np.linspace(-10, 10, 20_001)
    nodes = 1e-3 * np.sinh(grid)
    weights = np.cosh(grid) * np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()


def soft_threshold(level: float) -> Denoiser:
    """η(r) = sign(r) (|r| − kτ)₊, with k = `level`.

    >>> soft_threshold(1.5)(np.array([-4.0, 1.0]), 4.0)[0].tolist()
    [-1.0, 0.0]
    """
    non_negative(level=level)

    def denoise(field: Floats, variance: float) -> tuple[Floats, Floats]:
        excess = np.maximum(np.abs(field) - level * np.sqrt(variance), 0)
        return np.sign(field) * excess, np.sign(excess)

    return denoise


@dataclass(frozen=True)
class SparsePrior:
    """x is N(0, 1) with probability ρ = `density`, and otherwise 0."""

    density: float

    def __post_init__(self) -> None:
        if not 0 < self.density <= 1:
            raise ValueError(
                f"density is the share of nonzero entries and lies in (0, 1], not {self.density}"
            )

    def signal(self, size: int, rng: np.random.Generator) -> Floats:
        """The prior's quantiles, shuffled, with the nonzero ones rescaled to unit mean square.

        State evolution sees only a signal's empirical law, so this removes the noise of sampling that law.
        """
        count("size", size)
        nonzero = round(self.density * size)
        count("density × size, the number of nonzero entries,", nonzero, least=2)
        values = np.array([NormalDist().inv_cdf((rank + 0.5) / nonzero) for rank in range(nonzero)])
        return rng.permutation(np.concatenate([values / values.std(), np.zeros(size - nonzero)]))

    def posterior_mean(self, field: Floats, variance: float) -> tuple[Floats, Floats]:
        """The Bayes denoiser E[x | r] and its slope, at r = `field` and τ² = `variance`."""
        non_negative(variance=variance)
        if variance == 0:
            return field, np.asarray(field != 0, dtype=float)
        gain = 1 / (1 + variance)
        evidence = gain * field**2 / variance
        zero = (1 - self.density) * np.exp(-evidence / 2)
        active = 1 / (1 + zero / (self.density * np.sqrt(gain * variance)))
        return gain * active * field, gain * active * (1 + (1 - active) * evidence)

    def error(self, denoiser: Denoiser, variance: float) -> float:
        """E (η(x + τZ) − x)², for η = `denoiser` and τ² = `variance`, by quadrature."""
        non_negative(variance=variance)
        nodes, weights = normal_quadrature()
        on_zero = denoiser(np.sqrt(variance) * nodes, variance)[0] ** 2
        field, gain = np.sqrt(1 + variance) * nodes, 1 / (1 + variance)
        on_active = (denoiser(field, variance)[0] - gain * field) ** 2 + gain * variance
        return float(weights @ ((1 - self.density) * on_zero + self.density * on_active))
