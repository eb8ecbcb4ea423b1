"""A spiked, weighted Wishart matrix whose density can vanish fast enough for the overlap to jump."""

import numpy as np

from learning_dynamics._arrays import Numbers
from learning_dynamics.bbp._branch import Spike, require_strength


class BetaEnsemble:
    """H = (1/n) Σ T_i x_i x_iᵀ, with T ~ Beta(1, a + 1), x = (√l z, ξ) Gaussian, and n/d = `alpha`.

    The law of T vanishes at 1 with the power `a` > 1, and l is the teacher's strength. With
    J(β) = E[Tβ/(β − T)] for β ≥ 1, the points right of the support are λ = J + β/α, as long as
    α E[T²/(β − T)²] < 1. Up to α_c = a(a − 1)/2 that holds down to β = 1: the edge is 1/α + 1/a, the
    threshold is l_c = 1 + a/α, and the overlap jumps to 1/(1 + l_c α/(α_c − α)). Above α_c it rises from 0.

    >>> ensemble = BetaEnsemble(a=4, alpha=2)
    >>> [round(value, 12) for value in (ensemble.edge, ensemble.threshold, ensemble.jump)]
    [0.75, 3.0, 0.4]
    """

    def __init__(self, *, a: float, alpha: float) -> None:
        from scipy.optimize import brentq

        if not (1 < a <= 50 and 0 < alpha < np.inf):
            raise ValueError(f"Need 1 < a ≤ 50 and a finite alpha > 0, not a = {a} and alpha = {alpha}.")
        self.a, self.alpha = a, alpha
        self.critical_alpha = a * (a - 1) / 2
        soft = self._load(1.0) > 1
        self._beta = (
            float(brentq(lambda b: self._load(b) - 1, 1, 1 + alpha**0.5, xtol=1e-15)) if soft else 1.0
        )
        self.edge = self._dressed(self._beta) + self._beta / alpha
        self.threshold = 1 + self._beta / (alpha * self._dressed(self._beta))
        self.jump = 0.0 if soft else self._overlap(self._beta, self.threshold)

    def _dressed(self, beta: float) -> float:
        """J(β)."""
        from scipy.special import hyp2f1

        return float(hyp2f1(1, 2, self.a + 3, 1 / beta) / (self.a + 2))

    def _load(self, beta: float) -> float:
        """α E[T²/(β − T)²], which is −α J′."""
        from scipy.special import hyp2f1

        second_moment = 2 / ((self.a + 2) * (self.a + 3))
        return float(self.alpha * second_moment * hyp2f1(2, 3, self.a + 4, 1 / beta) / beta**2)

    def _overlap(self, beta: float, strength: float) -> float:
        load = self._load(beta)
        return max(0.0, (1 - load) / (1 - load + strength * load))

    def outlier(self, strength: float) -> Spike | None:
        """The root of l J = λ for l = `strength`, with its overlap, or None up to the threshold."""
        from scipy.optimize import brentq

        def excess(beta: float) -> float:
            return self.alpha * (strength - 1) * self._dressed(beta) - beta

        require_strength(strength)
        if strength <= self.threshold or excess(self._beta) <= 0:
            return None
        beta = brentq(excess, self._beta, 1 + self.alpha * strength, xtol=1e-15)
        return Spike(strength * self._dressed(beta), self._overlap(beta, strength))

    def sample(self, strength: float, d: int, rng: np.random.Generator) -> Numbers:
        """One draw of H, of size 1 + d, with the teacher's coordinate first."""
        require_strength(strength)
        n = round(self.alpha * d)
        if n < 1:
            raise ValueError(f"d = {d} leaves no sample at alpha = {self.alpha}. Raise d.")
        rows = rng.standard_normal((n, 1 + d)) * np.sqrt(rng.beta(1, self.a + 1, (n, 1)) / n)
        rows[:, 0] *= np.sqrt(strength)
        return np.asarray(rows.T @ rows)
