"""Kac–Rice for a centred Gaussian field on the unit sphere in ℝ^N with covariance ξ(x·y)."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics._arguments import array, count, non_negative
from learning_dynamics._arrays import Floats

MAX_DIMENSION = 5_000


@dataclass(frozen=True)
class ConditionedHessians:
    """Weighted draws: the mean of weight × F(Hessian) estimates E Σ F(Hessian) over the critical points."""

    hessians: Floats  # draws × (N − 1) × (N − 1)
    weights: Floats


@dataclass(frozen=True)
class SphericalField:
    """ξ(q) = Σ_p `coefficients[p]` q^p. The counts depend only on x₁ = ξ′(1) and x₂ = ξ″(1)."""

    coefficients: tuple[float, ...]

    def __post_init__(self) -> None:
        non_negative(coefficients=array("coefficients", self.coefficients, None))
        if not any(self.coefficients[2:]):
            raise ValueError("coefficients needs a positive term of degree 2 or more; ξ = q³ is (0, 0, 0, 1)")

    def complexity(self) -> float:
        """lim log E #critical / N, which is log(x₂/x₁)/2 if x₂ > x₁ and otherwise 0.

        >>> SphericalField((0, 3, 0, 1)).complexity()
        0.0
        """
        first, second = self._derivatives()
        return max(0.0, math.log(second / first) / 2)

    def log_critical_points(self, dimension: int) -> float:
        """log E #critical at N = `dimension`, without sampling.

            E # = 2 (x₂/x₁)^((N−1)/2) √(1 − c) ∫ R_N(x) exp(c x²/2) dx,    c = (x₁ − x₂)/(x₁ + x₂)

        R_N is the mean density of the N eigenvalues of a matrix drawn with weight exp(−tr M²/2).

        >>> round(math.exp(SphericalField((0, 0, 1)).log_critical_points(5)), 9)
        10.0
        """
        count("dimension", dimension, least=2)
        if dimension > MAX_DIMENSION:
            raise ValueError(f"dimension is above {MAX_DIMENSION:,}; use dimension × complexity() instead")
        first, second = self._derivatives()
        slack, edge = 2 * second / (first + second), math.sqrt(2 * dimension)  # 1 − c, and where R_N ends
        # A midpoint rule in asinh(x/edge) resolves R_N's ripples, and reaches as far as c near 1 needs.
        step = 1 / (dimension + 50)
        mapped = np.arange(step / 2, math.asinh((1 + 10 / edge) / math.sqrt(min(slack, 1))), step)
        points, widths = edge * np.sinh(mapped), 2 * step * edge * np.cosh(mapped)
        terms = _log_goe_density(dimension, points) - slack * points**2 / 2 + np.log(widths)
        prefactor = math.log(2 * math.sqrt(slack)) + (dimension - 1) / 2 * math.log(second / first)
        return float(prefactor + np.logaddexp.reduce(terms))

    def conditioned_hessians(
        self, dimension: int, draws: int, rng: np.random.Generator
    ) -> ConditionedHessians:
        """Hessians √x₂ M − √(x₁ + x₂) g I, weighted by Vol(S^(N−1)) (2π x₁)^(−(N−1)/2) |det|.

        M is symmetric Gaussian with variance 1 off the diagonal and 2 on it, and g is standard normal.
        Without the weights this is the Hessian's law at a fixed point.
        """
        count("dimension", dimension, least=2)
        count("draws", draws)
        (first, second), size = self._derivatives(), dimension - 1
        noise = rng.standard_normal((draws, size, size))
        shifts = math.sqrt(first + second) * rng.standard_normal((draws, 1, 1))
        hessians = math.sqrt(second / 2) * (noise + noise.mT) - shifts * np.eye(size)
        log_volume = math.log(2) + dimension / 2 * math.log(math.pi) - math.lgamma(dimension / 2)
        log_density = -size / 2 * math.log(2 * math.pi * first)
        return ConditionedHessians(
            hessians, np.exp(log_volume + log_density + np.linalg.slogdet(hessians)[1])
        )

    def _derivatives(self) -> tuple[float, float]:
        degrees = np.arange(len(self.coefficients))
        return float(degrees @ self.coefficients), float(degrees * (degrees - 1) @ self.coefficients)


def _log_goe_density(size: int, points: Floats) -> Floats:
    """log R_N + x²/2, from the Hermite functions φ_k and their primitives I_k = ∫ sign(x − t) φ_k(t) dt/2.

    R_N = Σ_{k<N} φ_k² + φ_{N−1} (√(N/2) I_N + [N odd]/∫φ_{N−1}). Each φ_k is held as a mantissa times
    exp(scale − x²/2), since it underflows where a strong field puts the mass.
    """
    from scipy.special import erf

    scale, decay = np.full_like(points, -math.log(math.pi) / 4), points**2 / 2
    previous, current, squares = np.zeros_like(points), np.ones_like(points), np.zeros_like(points)
    total = math.sqrt(2) * math.pi**0.25  # ∫φ_k, for the last even k
    earlier, primitive = np.zeros_like(points), total / 2 * erf(points / math.sqrt(2))
    for k in range(size):
        keep, gain = math.sqrt(k / (k + 1)), math.sqrt(2 / (k + 1))
        squares += current**2
        earlier, primitive = primitive, keep * earlier - gain * current * np.exp(scale - decay)
        previous, current = current, gain * points * current - keep * previous
        total *= keep if k % 2 else 1
        norm = np.hypot(previous, current)
        previous, current, squares = previous / norm, current / norm, squares / norm**2
        scale += np.log(norm)
    partner = math.sqrt(size / 2) * primitive + size % 2 / total
    return np.asarray(scale + np.log(np.exp(scale - decay) * squares + previous * partner))
