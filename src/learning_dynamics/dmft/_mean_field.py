"""The dynamical mean-field theory of `descend`, as d grows at fixed n/d."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, positive
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import DivergenceError
from learning_dynamics.dmft._regression import Regression, schedule

MAX_KERNEL_ENTRIES = 50_000_000


@dataclass(frozen=True)
class MeanField:
    """Two-time kernels over the times 0, …, T. The diagonals of the first two are the errors."""

    model: Regression
    step_sizes: Floats
    error_correlation: Floats  # C_u(t, s) = Σ_j λ_j u_j(t) u_j(s)/d: the excess test error
    residual_correlation: Floats  # C_r(t, s) = Σ_i r_i(t) r_i(s)/n: the training error
    residual_response: Floats  # R_r: a weight's memory
    cavity_kernel: Floats  # Γ = R_u/α: a sample's residual is its left-out residual less Γ r

    def noise(self, draws: int, rng: np.random.Generator) -> Floats:
        """Paths of the coloured noise ζ ~ N(0, C_r), with time on the first axis."""
        count("draws", draws)
        variances, modes = np.linalg.eigh(self.residual_correlation)
        paths: Floats = (modes * np.sqrt(variances.clip(0))) @ rng.standard_normal((len(modes), draws))
        return paths

    def single_site(self, variance: float, teacher: ArrayLike, noise: ArrayLike) -> Floats:
        """Paths of one weight's error once the data are averaged out, with time on the first axis.

            u(t+1) = u(t) − η_t [μ (u(t) + w*) + λ Σ_s R_r(t, s) u(s) + √(λ/α) ζ(t)],   u(0) = −w*

        λ = `variance`. `teacher` has one w* for each path, and `noise` one column ζ.
        """
        positive(variance=variance)
        teacher = array("teacher", teacher, None)
        noise = array("noise", noise, len(self.step_sizes) + 1, len(teacher))
        paths = np.zeros_like(noise)
        paths[0] = -teacher
        drive = np.sqrt(variance / self.model.ratio) * noise
        for time, step in enumerate(self.step_sizes):
            decay = self.model.ridge * (paths[time] + teacher)
            memory = variance * self.residual_response[time] @ paths
            paths[time + 1] = paths[time] - step * (decay + memory + drive[time])
        return paths


def mean_field(model: Regression, step_sizes: ArrayLike) -> MeanField:
    """Solve the closed equations exactly, one time after another, at a cost of T³ for each distinct λ.

        H = (I + Θ(μ + λR_r))⁻¹        R_u = ⟨λH⟩Θ        R_r = (I + R_u/α)⁻¹
        C_u = ⟨λH (bbᵀ + λ Θ C_r Θᵀ/α) Hᵀ⟩                C_r = R_r (C_u + σ² 11ᵀ) R_rᵀ

    Θ_ts is η_s = `step_sizes[s]` for s < t and otherwise 0, b = 1 + μΘ1, and ⟨·⟩ averages over the spectrum.

    >>> mean_field(Regression(ratio=2.0), [0.5]).error_correlation.diagonal().tolist()
    [1.0, 0.375]
    """
    steps = schedule(step_sizes)
    values, repeats = np.unique(np.array(model.spectrum, dtype=float), return_counts=True)
    times = len(steps) + 1
    if len(values) * times**2 > MAX_KERNEL_ENTRIES:
        raise ValueError(
            f"{len(values)} distinct variances over {times} times need more than {MAX_KERNEL_ENTRIES:,} "
            "kernel entries; bin the spectrum or take fewer steps"
        )
    shares = values * repeats / repeats.sum()  # ⟨λ ·⟩ is a sum with these weights
    with np.errstate(over="ignore", invalid="ignore"):
        kicks, decays, cavity, response = _responses(model, steps, values, shares)
        errors = (shares * decays.T) @ decays
        residuals = np.zeros((times, times))
        for time in range(times):
            past = slice(time + 1)
            driven = (shares * values / model.ratio)[:, None] * kicks[:, time, past] @ residuals[past, past]
            errors[time, past] += np.einsum("kts,ks->t", kicks[:, past, past], driven)
            errors[past, time] = errors[time, past]
            row = response[time, past] @ (errors[past, past] + model.noise_variance) @ response[past, past].T
            residuals[time, past] = residuals[past, time] = row
    if not np.isfinite(residuals).all():
        raise DivergenceError("Gradient descent overflows with these step_sizes; lower them")
    return MeanField(model, steps, errors, residuals, response, cavity)


def _responses(
    model: Regression, steps: Floats, values: Floats, shares: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """For each λ, the response HΘ to a force and the noiseless path Hb; then R_u/α and R_r."""
    times = len(steps) + 1
    kicks, decays = np.zeros((len(values), times, times)), np.ones((len(values), times))
    cavity, response = np.zeros((times, times)), np.eye(times)
    for time, step in enumerate(steps):
        now, memory = time + 1, response[time, : time + 1]
        drag = model.ridge * kicks[:, time] + values[:, None] * (memory @ kicks[:, :now])
        kicks[:, now] = kicks[:, time] - step * drag
        kicks[:, now, time] = step
        pull = model.ridge * (decays[:, time] - 1) + values * (decays[:, :now] @ memory)
        decays[:, now] = decays[:, time] - step * pull
        cavity[now] = shares @ kicks[:, now] / model.ratio
        response[now] -= cavity[now, :now] @ response[:now]
    return kicks, decays, cavity, response
