"""Low-RAMP for Y = λ x xᵀ/N + W, with x = ±1 and W symmetric Gaussian of variance 1/N."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, non_negative, symmetric
from learning_dynamics._arrays import Floats
from learning_dynamics.amp._scalar import normal_quadrature


@dataclass(frozen=True)
class Overlaps:
    """The limits of two averages, one entry a step."""

    signal: Floats  # m = ⟨f, x⟩/N
    square: Floats  # q = ⟨f, f⟩/N


def low_ramp(
    observed: ArrayLike, start: ArrayLike, *, strength: float, steps: int, onsager: bool = True
) -> Floats:
    """The estimates f¹, …, f^steps of x, as rows.

        f⁺ = tanh(λ (Y f − b f⁻))        b = λ (1 − ‖f‖²/N)

    Y = `observed` and λ = `strength`. f⁰ = `start` must not depend on the noise, and f⁻ starts at 0.
    `onsager=False` sets b = 0.

    >>> low_ramp(np.eye(2), [0.5, -0.5], strength=2, steps=1).round(3)  # tanh(±1)
    array([[ 0.762, -0.762]])
    """
    estimate = array("start", start, None)
    observed = symmetric("observed", observed, len(estimate))
    non_negative(strength=strength)
    count("steps", steps)
    estimates = [np.zeros_like(estimate), estimate]
    for _ in range(steps):
        previous, estimate = estimates[-2:]
        reaction = strength * (1 - np.mean(estimate**2)) if onsager else 0
        estimates.append(np.tanh(strength * (observed @ estimate - reaction * previous)))
    return np.array(estimates[2:])


def low_ramp_state_evolution(*, strength: float, overlap: float, square: float, steps: int) -> Overlaps:
    """The overlaps of each row of `low_ramp`, from a start with m = `overlap` and q = `square`.

    With λ = `strength` and F = tanh(λ²m + λ√q Z), a step gives m⁺ = E F and q⁺ = E F².

    >>> low_ramp_state_evolution(strength=2, overlap=0.1, square=0.1, steps=3).signal.round(2)
    array([0.3 , 0.61, 0.82])
    """
    non_negative(strength=strength, square=square)
    if not overlap**2 <= square:
        raise ValueError(f"No start has overlap {overlap} and mean square {square}: overlap² ≤ square always")
    count("steps", steps)
    nodes, weights = normal_quadrature()
    history = np.empty((2, steps))
    for step in range(steps):
        estimate = np.tanh(strength * (strength * overlap + np.sqrt(square) * nodes))
        overlap, square = history[:, step] = float(weights @ estimate), float(weights @ estimate**2)
    return Overlaps(*history)
