"""Message passing on a symmetric Gaussian matrix: Low-RAMP, and AMP with Muon's map as its denoiser."""

import math

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats, amp, muon


def wigner(size: int, rng: np.random.Generator) -> Floats:
    noise = rng.standard_normal((size, size))
    return (noise + noise.T) / math.sqrt(2 * size)


@ledger.randomized
def low_rank(ev: ledger.Evidence) -> None:
    def instance(size: int) -> list[list[Floats]]:
        signal = ev.rng.choice([-1.0, 1.0], size)
        start = signal * np.where(np.arange(size) < 0.65 * size, 1, -1)
        observed = np.outer(1.5 / size * signal, signal) + wigner(size, ev.rng)
        runs = (amp.low_ramp(observed, start, strength=1.5, steps=6, onsager=on) for on in (True, False))
        return [[estimates @ signal / size, np.mean(estimates**2, axis=1)] for estimates in runs]

    overlaps, uncorrected = np.stack([instance(800) for _ in range(32)], axis=1)
    theory = amp.low_ramp_state_evolution(strength=1.5, overlap=0.3, square=1, steps=6)

    ev.agrees(overlaps, [theory.signal, theory.square], atol=0.01, label="overlap and mean square")
    with ev.control("no Onsager term"):
        ev.agrees(uncorrected, [theory.signal, theory.square], atol=0.01)
    late = amp.low_ramp_state_evolution(strength=1.5, overlap=0.3, square=1, steps=80)
    ev.close(late.signal[-1], late.square[-1], rtol=1e-9, label="Nishimori identity at the fixed point")
    figure = curves(
        np.arange(1, 7),
        axes=("step", "overlap with the signal"),
        theory={"state evolution": theory.signal},
        measured={"Low-RAMP": overlaps[:, 0]},
        control={"no Onsager term": np.mean(uncorrected, axis=0)[0]},
    )
    ev.figure("low-ramp", figure, caption="32 instances. Without its correction the overlap rises sooner.")


@ledger.randomized
def low_rank_steps(ev: ledger.Evidence) -> None:
    """Two steps by hand, and one step of state evolution by Gauss–Hermite quadrature."""
    observed, start = wigner(6, ev.rng), ev.rng.uniform(-1, 1, 6)
    first = np.tanh(1.5 * observed @ start)
    second = np.tanh(1.5 * observed @ first - 1.5**2 * np.mean(1 - first**2) * start)
    ev.close(amp.low_ramp(observed, start, strength=1.5, steps=2), [first, second], atol=1e-12)

    nodes, weights = np.polynomial.hermite_e.hermegauss(100)
    estimate = np.tanh(1.5 * (1.5 * 0.3 + 0.5 * nodes))
    step = amp.low_ramp_state_evolution(strength=1.5, overlap=0.3, square=0.25, steps=1)
    moments = np.average([estimate, estimate**2], axis=1, weights=weights)
    ev.close([*step.signal, *step.square], moments, rtol=1e-9)


@ledger.randomized
def chebyshev(ev: ledger.Evidence) -> None:
    """With the identity as denoiser, the Onsager term turns powers of W into Chebyshev polynomials."""
    coupling, start = wigner(6, ev.rng), ev.rng.standard_normal((2, 3))
    orbit = amp.nonseparable_amp(coupling, lambda field: (field, 6), start, steps=3)
    square = coupling @ coupling
    polynomials = np.array([coupling, square - np.eye(6), square @ coupling - 2 * coupling])
    ev.close(orbit.fields.reshape(3, 6), polynomials @ start.ravel(), atol=1e-12)


@ledger.randomized
def nonseparable(ev: ledger.Evidence) -> None:
    offset = ev.rng.standard_normal((16, 2)) @ ev.rng.standard_normal((2, 40))
    start, denoiser = ev.rng.standard_normal((16, 40)), amp.muon_denoiser(offset, exponent=1 / 3)
    upper = np.triu_indices(5)

    def summary(covariance: Floats, outputs: Floats) -> Floats:
        """The two-time covariances of the fields, then the later outputs' overlaps with the offset."""
        return np.concatenate([covariance[upper], np.mean(outputs[1:] * offset, axis=(1, 2))])

    def instance() -> list[Floats]:
        coupling = wigner(offset.size, ev.rng)
        orbits = [
            amp.nonseparable_amp(coupling, denoiser, start, steps=5, onsager=on) for on in (True, False)
        ]
        return [summary(np.einsum("sij,tij", o.fields, o.fields) / offset.size, o.outputs) for o in orbits]

    measured, uncorrected = np.stack([instance() for _ in range(32)], axis=1)
    moments = amp.nonseparable_state_evolution(denoiser, start, steps=5, draws=150, rng=ev.rng)
    theory = summary(moments.covariance, moments.mean_outputs)

    ev.agrees(measured, theory, atol=0.01, label="covariances and overlaps")
    with ev.control("no Onsager term"):
        ev.agrees(uncorrected, theory, atol=0.01)
    ev.close(moments.mean_outputs[0], by_gram_matrix(offset + start, 1 / 3), atol=1e-10, label="the denoiser")
    last = np.flatnonzero(upper[1] == 4)
    figure = curves(
        np.arange(1, 6),
        axes=("step t", "covariance of fields t and 5"),
        theory={"state evolution": theory[last]},
        measured={"AMP with Muon's map": measured[:, last]},
        control={"no Onsager term": np.mean(uncorrected, axis=0)[last]},
    )
    ev.figure("nonseparable", figure, caption="Fields of size 16×40, at exponent 1/3, over 32 couplings.")


def by_gram_matrix(matrix: Floats, exponent: float, *, normalize: bool = True) -> Floats:
    """Φ_a from its definition (GGᵀ)^b G, with no singular value decomposition."""
    if len(matrix) > matrix.shape[1]:
        return by_gram_matrix(matrix.T, exponent, normalize=normalize).T
    values, vectors = np.linalg.eigh(matrix @ matrix.T)
    image = (vectors * values ** ((exponent - 1) / 2)) @ vectors.T @ matrix
    return np.asarray(image / np.sqrt(np.mean(image**2)) if normalize else image)


@ledger.randomized
def divergence(ev: ledger.Evidence) -> None:
    def by_differences(matrix: Floats, exponent: float, normalize: bool = True) -> float:
        return sum(
            weight * np.vdot(entry, by_gram_matrix(matrix + step * entry, exponent, normalize=normalize))
            for entry in np.eye(matrix.size).reshape(-1, *matrix.shape)
            for step, weight in zip([-2e-3, -1e-3, 1e-3, 2e-3], np.array([1, -8, 8, -1]) / 12e-3, strict=True)
        )

    for shape in ((3, 5), (4, 3), (3, 3)):
        left, _, right = np.linalg.svd(ev.rng.standard_normal(shape), full_matrices=False)
        for singular in (ev.rng.uniform(0.5, 3, 3), [2, 2, 0.7], [1.3, 1.3, 1.3]):
            matrix = (left * singular) @ right
            for exponent in (0, 1 / 7, 1 / 3, 1):
                ev.close(muon.divergence(matrix, exponent), by_differences(matrix, exponent), rtol=1e-8)
    with ev.control("the normaliser held constant"):
        scale = np.sqrt(np.mean(by_gram_matrix(matrix, 1 / 3, normalize=False) ** 2))
        ev.close(muon.divergence(matrix, 1 / 3), by_differences(matrix, 1 / 3, False) / scale, rtol=1e-8)
