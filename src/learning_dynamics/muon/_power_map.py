"""The maps Ψ_a and Φ_a, with a derivative that stays exact where singular values meet."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike

from learning_dynamics.muon._inputs import operands


def power_map(matrix: ArrayLike, exponent: ArrayLike = 0.0) -> jax.Array:
    """Ψ_a(G) = U Σ^a Vᵀ, for the thin SVD U Σ Vᵀ of G = `matrix` and a = `exponent` ≥ 0.

    Singular values at most max(m, n)·eps times the largest count as zero, and stay zero at a = 0.
    JAX differentiates it, in G and in a, by the Loewner formula. For a < 1 the map has no derivative at a
    rank-deficient G; the value given there is the derivative among matrices of that rank.

    >>> round(float(power_map(jnp.array([[4.0, 0.0], [0.0, 9.0]]), 0.5).trace()), 4)
    5.0
    """
    result: jax.Array = _power_map_compiled(*operands(matrix, exponent))
    return result


def normalized_map(matrix: ArrayLike, exponent: ArrayLike = 0.0) -> jax.Array:
    """Φ_a(G) = √(mn) Ψ_a(G) / ‖Ψ_a(G)‖_F, for an m×n G = `matrix` and a = `exponent`; Φ_a(0) = 0.

    >>> round(float(jnp.mean(normalized_map(jnp.array([[1.0, 2.0, 3.0], [0.0, 1.0, 5.0]])) ** 2)), 4)
    1.0
    """
    result: jax.Array = _normalized_map(*operands(matrix, exponent))
    return result


def divergence(matrix: ArrayLike, exponent: ArrayLike = 0.0) -> jax.Array:
    """The trace Σ_ij ∂Φ_a(G)_ij / ∂G_ij of the derivative, for a full-rank G = `matrix` and a = `exponent`.

        div Ψ = a Σ σ_i^(a−1) + Σ_{i<j} (L_ij + K_ij) + |m − n| Σ σ_i^(a−1)
        div Φ = √(mn / Σσ^(2a)) (div Ψ − a Σσ^(3a−1) / Σσ^(2a))

    Here L_ij = (σ_i^a − σ_j^a)/(σ_i − σ_j) and K_ij = (σ_i^a + σ_j^a)/(σ_i + σ_j). It costs one SVD.

    >>> round(float(divergence(jnp.eye(2))), 4)
    1.4142
    """
    result: jax.Array = _divergence(*operands(matrix, exponent))
    return result


def descent_rate(matrix: ArrayLike, exponent: ArrayLike = 0.0) -> jax.Array:
    """⟨G, Φ_a(G)⟩ = √(mn) Σσ^(1+a) / √(Σσ^(2a)), for G = `matrix` and a = `exponent`.

    A step of size η lowers a loss with gradient G by η times this, to first order.

    >>> round(float(descent_rate(jnp.array([[3.0, 4.0]]))), 3)  # √2 × 5
    7.071
    """
    result: jax.Array = _descent_rate(*operands(matrix, exponent))
    return result


class _Spectrum(NamedTuple):
    kept: jax.Array  # which singular values lie above the cut
    values: jax.Array  # σ, with 1 in place of those cut, so that dividing is safe
    powers: jax.Array  # σ^a
    slopes: jax.Array  # σ^(a−1)


def _spectrum(singular: jax.Array, shape: tuple[int, ...], exponent: jax.Array) -> _Spectrum:
    kept = singular > max(shape) * jnp.spacing(jnp.ones((), singular.dtype)) * singular[0]
    values = jnp.where(kept, singular, 1)
    powers = jnp.where(kept, values**exponent, 0)
    return _Spectrum(kept, values, powers, jnp.where(kept, powers / values, exponent == 1))


def _divided_differences(spectrum: _Spectrum, exponent: jax.Array) -> tuple[jax.Array, jax.Array]:
    """L and K, which scale the symmetric and the skew part of Uᵀ Δ V."""
    kept, values, powers, slopes = spectrum
    index = jnp.arange(values.size)
    larger, smaller = jnp.minimum(index[:, None], index), jnp.maximum(index[:, None], index)
    high, low = values[larger], values[smaller]
    gap = jnp.where(low == high, 1, (low - high) / high)
    log_ratio = jnp.where(gap > -0.5, jnp.log1p(gap), jnp.log(low / high))
    symmetric = slopes[larger] * jnp.where(low == high, exponent, jnp.expm1(exponent * log_ratio) / gap)
    skew = (powers[larger] + powers[smaller]) / (high + low)
    return jnp.where(kept[smaller], symmetric, slopes[larger]), jnp.where(kept[smaller], skew, slopes[larger])


@jax.custom_jvp
def _power_map(matrix: jax.Array, exponent: jax.Array) -> jax.Array:
    u, singular, vt = jnp.linalg.svd(matrix, full_matrices=False)
    # Adding 0·σ₁ lets a NaN through under `jit`, where the cut would turn it into a zero update.
    return (u * (_spectrum(singular, matrix.shape, exponent).powers + 0 * singular[0])) @ vt


@_power_map.defjvp
def _power_map_jvp(
    primals: tuple[jax.Array, jax.Array], tangents: tuple[jax.Array, jax.Array]
) -> tuple[jax.Array, jax.Array]:
    (matrix, exponent), (delta, exponent_delta) = primals, tangents
    u, singular, vt = jnp.linalg.svd(matrix, full_matrices=False)
    spectrum = _spectrum(singular, matrix.shape, exponent)
    symmetric, skew = _divided_differences(spectrum, exponent)
    x = u.T @ delta @ vt.T
    core = symmetric * (x + x.T) / 2 + skew * (x - x.T) / 2
    core += jnp.diag(spectrum.powers * jnp.log(spectrum.values)) * exponent_delta
    tangent = u @ core @ vt
    rows, columns = matrix.shape
    if rows < columns:
        tangent += (u * spectrum.slopes) @ (u.T @ delta - x @ vt)
    if rows > columns:
        tangent += ((delta @ vt.T - u @ x) * spectrum.slopes) @ vt
    return _power_map(matrix, exponent), tangent


_power_map_compiled = jax.jit(_power_map)


def _unit(matrix: jax.Array) -> jax.Array:
    """The largest entry's size. Φ ignores scale, so dividing by it avoids overflow and changes nothing."""
    largest = jax.lax.stop_gradient(jnp.abs(matrix).max())
    return jnp.where(largest == 0, 1, largest)


def _normalizer(powers: jax.Array, size: int) -> jax.Array:
    """√(mn)/‖Ψ‖, from Ψ or from its singular values."""
    square = jnp.sum(powers**2)
    return math.sqrt(size) / jnp.sqrt(jnp.where(square == 0, 1, square))


@jax.jit
def _normalized_map(matrix: jax.Array, exponent: jax.Array) -> jax.Array:
    image = _power_map(matrix / _unit(matrix), exponent)
    return _normalizer(image, matrix.size) * image


@jax.jit
def _divergence(matrix: jax.Array, exponent: jax.Array) -> jax.Array:
    unit = _unit(matrix)
    spectrum = _spectrum(jnp.linalg.svdvals(matrix / unit), matrix.shape, exponent)
    symmetric, skew = _divided_differences(spectrum, exponent)
    rows, columns = matrix.shape
    trace = jnp.triu(symmetric).sum() + jnp.triu(skew, 1).sum() + abs(rows - columns) * spectrum.slopes.sum()
    normalizer = _normalizer(spectrum.powers, matrix.size)
    radial = exponent * jnp.sum(spectrum.slopes * (normalizer * spectrum.powers) ** 2) / matrix.size
    return normalizer * (trace - radial) / unit


@jax.jit
def _descent_rate(matrix: jax.Array, exponent: jax.Array) -> jax.Array:
    unit = _unit(matrix)
    spectrum = _spectrum(jnp.linalg.svdvals(matrix / unit), matrix.shape, exponent)
    return unit * _normalizer(spectrum.powers, matrix.size) * jnp.sum(spectrum.values * spectrum.powers)
