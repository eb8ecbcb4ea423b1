"""A Wigner-type bath in blocks, with the rank-two signal that a linear flow has learned so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.bbp._branch import Spike, require_strength


@dataclass(frozen=True, eq=False)
class Bath:
    """S = noise + θ (v (fv)ᵀ + fv vᵀ)/2, whose noise has variance (s_a + s_b)/(4N) between blocks a and b.

    The block averages g_a of (z − noise)⁻¹ solve 1/g_a = z − Σ_b π_b (s_a + s_b) g_b/4. Right of the support
    the solution is explicit in a parameter 0 < r < 1/max s. With m = Σ π/(1 − r s) and y = √(m/(4r)),
    g_a = 1/(y (1 − r s_a)) and z = y (2 − 1/m), which falls from infinity to the edge as r grows.
    Get one from `TransientModel.at`.
    """

    fractions: Numbers  # π
    learned: Numbers  # f
    noise: Numbers  # s

    def green(self, z: ArrayLike, *, max_steps: int = 100_000) -> Numbers:
        """g(z), of shape `z.shape + (blocks,)`, for z off the real axis or beyond an edge."""
        points = np.asarray(z)[..., None]
        if not np.isfinite(points).all() or ((points.imag == 0) & (np.abs(points) <= self.edge)).any():
            raise ValueError(f"z must be finite, and outside the support ±{self.edge} if it is real.")
        variance = self.fractions[:, None] * np.add.outer(self.noise, self.noise) / 4
        g = np.ones_like(self.noise) / points
        for _ in range(max_steps):
            update = 1 / (points - g @ variance)
            if (np.abs(update - g) <= 1e-14 * np.abs(update)).all():
                return np.asarray(update)
            g = (g + update) / 2
        raise ConvergenceError(
            f"g(z) did not converge in {max_steps} steps. Move z further from the support."
        )

    def _curve(self, r: float) -> tuple[float, Numbers, float, Numbers]:
        """z and g at the parameter r, then their derivatives in r."""
        poles = 1 / (1 - r * self.noise)
        m, m_slope = float(self.fractions @ poles), float(self.fractions @ (self.noise * poles**2))
        y, y_rate = np.sqrt(m / (4 * r)), (m_slope / m - 1 / r) / 2
        z, g = y * (2 - 1 / m), poles / y
        return z, g, z * y_rate + y * m_slope / m**2, g * (self.noise * poles - y_rate)

    @cached_property
    def _edge_parameter(self) -> float:
        from scipy.optimize import brentq

        pole = 1 / self.noise.max()
        return float(brentq(lambda r: self._curve(r)[2], 1e-3 * pole, (1 - 1e-14) * pole, xtol=1e-16 * pole))

    @property
    def edge(self) -> float:
        """The right end of the support, which is symmetric about zero."""
        return float(self._curve(self._edge_parameter)[0])

    def _moments(self, g: Numbers) -> Numbers:
        """φ = Σ π g, ψ = Σ π f g and χ = Σ π f² g."""
        return np.array([self.fractions @ (self.learned**power * g) for power in range(3)])

    def _gain(self, r: float) -> float:
        phi, psi, chi = self._moments(self._curve(r)[1])
        return float(psi + np.sqrt(phi * chi)) / 2

    def margin(self, strength: float) -> float:
        """θ/θ_c − 1 for θ = `strength`, where θ_c = 2/(ψ + √(φχ)) at the edge."""
        require_strength(strength)
        return strength * self._gain(self._edge_parameter) - 1

    def outlier(self, strength: float) -> Spike | None:
        """The root of (1 − θψ/2)² = θ² φχ/4 that leaves the right edge, or None below the threshold.

        Its overlap is (Σ π g u)²/(−Σ π g′ u²), with u = √χ + f √φ.
        """
        from scipy.optimize import brentq

        if self.margin(strength) <= 0:
            return None
        least = min(1 / (4 * strength) ** 2, self._edge_parameter / 4)  # there every g is below 1/θ
        r = brentq(lambda r: strength * self._gain(r) - 1, least, self._edge_parameter, xtol=1e-16 * least)
        z, g, z_slope, g_slope = self._curve(r)
        phi, _, chi = self._moments(g)
        u = np.sqrt(chi) + self.learned * np.sqrt(phi)
        overlap = -z_slope * (self.fractions @ (g * u)) ** 2 / (self.fractions @ (g_slope * u**2))
        return Spike(float(z), float(overlap))
