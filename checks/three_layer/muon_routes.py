"""The paper's own route to the Muon map, through S = GGᵀ. The library goes through the SVD."""

from typing import Any

import jax.numpy as jnp
import mpmath
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def gram_map(g: Any, a: Any) -> Any:
    """(GGᵀ)^b G in mpmath."""
    values, vectors = mpmath.eigsy(g * g.T)
    return vectors * mpmath.diag([value ** ((a - 1) / 2) for value in values]) * vectors.T * g


def through_eigh(g: Any, a: float) -> Any:
    """The same in JAX, which differentiates it by its own rule for `eigh`."""
    values, vectors = jnp.linalg.eigh(g @ g.T)
    return vectors * values ** ((a - 1) / 2) @ vectors.T @ g


def difference(g: Any, delta: Any, a: Any) -> Any:
    """DΨ[Δ] by a central difference at three times the working precision: no formula enters."""
    step = mpmath.mpf(10) ** -mpmath.mp.dps
    with mpmath.workdps(3 * mpmath.mp.dps):
        return (gram_map(g + step * delta, a) - gram_map(g - step * delta, a)) / (2 * step)


def loewner(g: Any, delta: Any, a: Any) -> Any:
    """D(S^b)[GΔᵀ + ΔGᵀ] G + S^b Δ in mpmath, with the derivative of s^b where eigenvalues meet."""
    tie = mpmath.mpf(10) ** -mpmath.mp.dps
    with mpmath.workdps(3 * mpmath.mp.dps):
        b = (a - 1) / 2
        s, q = mpmath.eigsy(g * g.T)
        e = q.T * (g * delta.T + delta * g.T) * q
        for i, j in np.ndindex(g.rows, g.rows):
            e[i, j] *= (
                b * s[i] ** (b - 1) if abs(s[i] - s[j]) < tie else (s[i] ** b - s[j] ** b) / (s[i] - s[j])
            )
        return q * e * q.T * g + q * mpmath.diag([value**b for value in s]) * q.T * delta


def entries(matrix: Any) -> list[Any]:
    return [entry for row in matrix.tolist() for entry in row]


def floats(matrix: Any) -> Array:
    return np.array(matrix.tolist(), dtype=float)


def with_singular_values(rng: np.random.Generator, values: list[float]) -> Array:
    """A 3×4 matrix with random singular frames."""
    left, right = np.linalg.qr(rng.normal(size=(3, 3))).Q, np.linalg.qr(rng.normal(size=(4, 3))).Q
    return np.asarray(left * values @ right.T)
