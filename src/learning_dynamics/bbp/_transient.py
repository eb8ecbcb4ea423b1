"""Gradient flow of linear regression, in which an outlier can detach and later be reabsorbed."""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import floats
from learning_dynamics._arrays import Numbers
from learning_dynamics.bbp._bath import Bath
from learning_dynamics.bbp._branch import Branch, classify
from learning_dynamics.wishart._law import symmetric_part


def regression_flow(start: ArrayLike, x: ArrayLike, y: ArrayLike, times: ArrayLike) -> Numbers:
    """The solution of dA/dt = (Y − AX) Xᵀ from A(0) = `start`, of shape `times.shape + start.shape`.

    With C = XXᵀ, which may be singular, A(t) = A(0) + (Y − A(0) X) Xᵀ ∫₀ᵗ exp(−Cs) ds.

    >>> regression_flow([[0.0]], [[1.0]], [[2.0]], np.log(2))
    array([[1.]])
    """
    a, x, y = floats("start", start), floats("x", x), floats("y", y)
    t = floats("times", times)[..., None, None]
    if a.ndim != 2 or x.ndim != 2 or a.shape[1] != len(x) or y.shape != (len(a), x.shape[1]):
        raise ValueError(f"start, x and y must be m×N, N×n and m×n, not {a.shape}, {x.shape} and {y.shape}.")
    if (t < 0).any():
        raise ValueError("times must not be negative.")
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    gain = -np.expm1(-t * singular**2) / np.where(singular > 0, singular, 1)
    return np.asarray(a + ((y - a @ x) @ right.T * gain) @ left.T)


class TransientModel:
    """`regression_flow` with Y = θ v vᵀ X + Z, observed through (A + Aᵀ)/2.

    XXᵀ is diagonal, with the value `variances[a]` = λ_a on a share `fractions[a]` = π_a of its N entries
    (equal shares by default). The unit teacher v is spread evenly, Z has entries N(0, 1/N), and A(0) has
    entries N(0, `initial_variance`/N).

    >>> [TransientModel([1, 0.02]).branch(strength, np.arange(100)).pattern for strength in (0.5, 2.5, 8)]
    ['absent', 'transient', 'persistent']
    """

    def __init__(
        self, variances: ArrayLike, *, fractions: ArrayLike | None = None, initial_variance: float = 0.01
    ) -> None:
        self.variances = floats("variances", variances).copy()
        if self.variances.ndim != 1 or not self.variances.size or self.variances.min() <= 0:
            raise ValueError("variances must be a list of positive numbers, one a block.")
        shares = np.ones_like(self.variances) if fractions is None else floats("fractions", fractions)
        if shares.shape != self.variances.shape or shares.min() <= 0:
            raise ValueError(f"fractions must be {len(self.variances)} positive numbers, one a block.")
        if not 0 < initial_variance < np.inf:
            raise ValueError(f"initial_variance must be positive and finite, not {initial_variance}.")
        self.fractions: Numbers = shares / shares.sum()
        self.initial_variance = initial_variance

    def at(self, time: float) -> Bath:
        """The limit N → ∞ at t ≤ ∞, with f = 1 − exp(−λt) and s = `initial_variance` exp(−2λt) + f²/λ."""
        if not time >= 0:
            raise ValueError(f"time must be zero or more, not {time}.")
        learned = -np.expm1(-self.variances * time)
        noise = self.initial_variance * np.exp(-2 * self.variances * time) + learned**2 / self.variances
        return Bath(self.fractions, learned, noise)

    def branch(self, strength: float, times: ArrayLike) -> Branch:
        """`classify` the top eigenvalue over `times`, for θ = `strength`."""

        def overlap(time: float) -> float:
            spike = self.at(time).outlier(strength)
            return spike.overlap if spike else 0.0

        return classify(lambda time: self.at(time).margin(strength), overlap, times)

    def sample(self, strength: float, times: ArrayLike, size: int, rng: np.random.Generator) -> Numbers:
        """(A + Aᵀ)/2 along one run with N = `size`. Blocks are contiguous, and every entry of v is 1/√N."""
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}.")
        block = np.searchsorted(np.cumsum(self.fractions), (np.arange(size) + 0.5) / size)
        roots = np.sqrt(self.variances[block])
        start, noise = rng.standard_normal((2, size, size)) / np.sqrt(size)
        y = strength * roots / size + noise
        return symmetric_part(
            regression_flow(np.sqrt(self.initial_variance) * start, np.diag(roots), y, times)
        )
