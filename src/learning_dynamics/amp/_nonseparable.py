"""Symmetric AMP on matrices, with a denoiser that couples all their entries."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, symmetric
from learning_dynamics._arrays import Floats

MatrixDenoiser = Callable[[Floats], tuple[Floats, float]]
"""Maps a field h to f(h), of the same shape, and to the divergence Σ_ij ∂f_ij/∂h_ij."""


@dataclass(frozen=True)
class Orbit:
    """One run, with time on the first axis."""

    fields: Floats  # h¹, …, h^steps
    outputs: Floats  # f(h⁰), …, f(h^(steps − 1))


@dataclass(frozen=True)
class Moments:
    """State evolution's prediction for an `Orbit`."""

    covariance: Floats  # ⟨hˢ, hᵗ⟩/N, steps × steps
    mean_outputs: Floats  # E f(hᵗ), shaped like Orbit.outputs


def muon_denoiser(offset: ArrayLike, *, exponent: float = 0.0) -> MatrixDenoiser:
    """f(h) = Φ_a(C + h): Muon's normalised power map, with C = `offset` and a = `exponent`.

    >>> output, divergence = muon_denoiser(np.eye(2))(np.eye(2))
    >>> output.diagonal().round(3), round(divergence, 3)
    (array([1.414, 1.414]), 0.707)
    """
    import jax

    from learning_dynamics import muon

    centre = array("offset", offset, None, None)

    @jax.jit
    def evaluate(matrix: jax.Array) -> tuple[jax.Array, jax.Array]:
        return muon.normalized_map(matrix, exponent), muon.divergence(matrix, exponent)

    def denoise(field: Floats) -> tuple[Floats, float]:
        with jax.enable_x64(True):
            output, divergence = evaluate(centre + array("the field", field, *centre.shape))
        return np.asarray(output), float(divergence)

    return denoise


def nonseparable_amp(
    coupling: ArrayLike, denoiser: MatrixDenoiser, start: ArrayLike, *, steps: int, onsager: bool = True
) -> Orbit:
    """Iterate h⁺ = W f(h) − b f(h⁻) with b = div f(h)/N, on matrices of N entries read row by row.

    W = `coupling` should be N×N symmetric Gaussian of variance 1/N, f = `denoiser`, and h⁰ = `start` must not
    depend on W. The first step has no reaction, and with `onsager=False` no step has.

    >>> def double(field):
    ...     return 2 * field, 2.0 * field.size
    >>> nonseparable_amp(np.eye(2), double, [[1, 3]], steps=2, onsager=False).fields.tolist()
    [[[2.0, 6.0]], [[4.0, 12.0]]]
    """
    field = array("start", start, None, None)
    coupling = symmetric("coupling", coupling, field.size)
    count("steps", steps)
    fields, outputs = np.empty((2, steps, *field.shape))
    for step in range(steps):
        outputs[step], divergence = denoiser(field)
        field = (coupling @ outputs[step].ravel()).reshape(field.shape)
        if onsager and step:
            field -= divergence / field.size * outputs[step - 1]
        fields[step] = field
    return Orbit(fields, outputs)


def nonseparable_state_evolution(
    denoiser: MatrixDenoiser, start: ArrayLike, *, steps: int, draws: int, rng: np.random.Generator
) -> Moments:
    """Replace the fields by Gaussian matrices Z¹, Z², … with E Zˢ⁺¹_ij Zᵗ⁺¹_ij = E ⟨f(Zˢ), f(Zᵗ)⟩/N.

    f = `denoiser` and Z⁰ = `start`. Each expectation is a mean over `draws` paths, with an error of order
    1/√(N · draws).

    >>> denoiser, rng = muon_denoiser(np.eye(3)), np.random.default_rng(0)
    >>> moments = nonseparable_state_evolution(denoiser, np.eye(3), steps=2, draws=4, rng=rng)
    >>> moments.covariance.diagonal().round(6)  # Φ has unit mean square
    array([1., 1.])
    """
    start = array("start", start, None, None)
    count("steps", steps)
    count("draws", draws)
    innovations = rng.standard_normal((steps - 1, draws, *start.shape))
    outputs = np.empty((steps, draws, *start.shape))
    outputs[0] = denoiser(start)[0]
    paths = outputs.reshape(steps, -1)
    for step in range(1, steps):
        # QR gives the covariance's Cholesky factor even when it is singular, as at a fixed point.
        factor = np.linalg.qr(paths[:step].T, mode="r") / np.sqrt(paths.shape[1])
        weights = np.copysign(1, factor.diagonal()) * factor[:, -1]
        outputs[step] = [
            denoiser(field)[0] for field in np.tensordot(weights, innovations[: len(weights)], 1)
        ]
    return Moments(paths @ paths.T / paths.shape[1], outputs.mean(axis=1))
