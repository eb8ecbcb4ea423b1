"""The Schur equation: exactly at finite size, and with the dressed kernel in the limit."""

import numpy as np

import ledger
from checks.three_layer.spectra.laws import COUNTS, iterated_blocks, noncommuting
from learning_dynamics import Numbers, wishart

TEACHER = np.array([[2.0, 0.5], [3.0, -2.0], [-0.5, 3.5]])  # z, for each atom of the noncommuting law


@ledger.randomized
def finite_roots(ev: ledger.Evidence) -> None:
    """Each eigenvalue of a sampled H outside its orthogonal block's range, and its eigenvector."""
    noise, teacher = ev.rng.standard_normal((44, 44)) / 10, np.arange(44) < 4
    h = noise + noise.T + np.diag([-4, -3, 3, 4, *[0] * 40])
    a, c, bulk = h[teacher][:, teacher], h[teacher][:, ~teacher], h[~teacher][:, ~teacher]
    (values, vectors), (low, high) = np.linalg.eigh(h), np.linalg.eigvalsh(bulk)[[0, -1]]
    for index in np.flatnonzero((values < low - 1e-3) | (values > high + 1e-3)):
        response = np.linalg.solve(bulk - values[index] * np.eye(len(bulk)), c.T)
        roots, v = np.linalg.eigh(a - c @ response)
        nearest = np.abs(roots - values[index]).argmin()
        ev.close(roots[nearest], values[index], rtol=1e-8, label="root")
        overlap = 1 / (1 + np.sum((response @ v[:, nearest]) ** 2))
        ev.close(overlap, np.sum(vectors[teacher, index] ** 2), rtol=1e-7, label="overlap")
    with ev.control("the teacher block alone"):
        ev.close(np.linalg.eigvalsh(a)[-1], values[-1], rtol=1e-8)


def _iterated_kernel(location: complex) -> Numbers:
    terms = [
        np.kron(block, np.outer(z, z)) for block, z in zip(iterated_blocks(location), TEACHER, strict=True)
    ]
    return np.asarray(np.average(terms, axis=0, weights=COUNTS))


@ledger.numeric(digits=10)
def limiting_roots(ev: ledger.Evidence) -> None:
    """The root finder against plain iteration on both sides, and against the spiked Marchenko–Pastur law."""
    law, moments = noncommuting(), TEACHER[:, :, None] * TEACHER[:, None, :]
    left, right = wishart.outliers(law, TEACHER, "left"), wishart.outliers(law, moments, "right", limit=1)
    ev.equal([len(left.roots), len(right.roots)], [1, 1])
    for root, index in (left.roots[0], 0), (right.roots[0], -1):
        kernel = _iterated_kernel(root.location + 1e-20j)
        values, vectors = np.linalg.eigh(kernel.real)
        v = vectors[:, index] / np.sqrt(1 - vectors[:, index] @ kernel.imag @ vectors[:, index] / 1e-20)
        ev.close(root.location, values[index], rtol=1e-10, label="root")
        ev.close(np.outer(root.amplitude, root.amplitude), np.outer(v, v), rtol=1e-8, label="eigenvector")
        ev.close(root.overlap_on([1]), v[1] ** 2 + v[3] ** 2, rtol=1e-8, label="one coordinate's share")
    (from_b,) = wishart.schur_roots(
        wishart.edge(law, "left"),
        lambda b, _: law.lift(b @ np.linalg.solve(b + law.atoms / law.alpha, law.atoms), TEACHER, TEACHER),
    ).roots
    ev.close(from_b.overlap, left.roots[0].overlap, rtol=1e-8, label="a kernel written in B alone")
    strength = np.array([3, 3, 2, 1.55, 1.45, 1.2])  # the threshold is 1.5, and the edge 2.25
    found = wishart.outliers(wishart.BlockLaw([1], alpha=4), [np.diag(strength)], "right", resolution=0.02)
    spike, excess = strength[:4], strength[:4] - 1
    overlap = (1 - 0.25 / excess**2) / (1 + 0.25 / excess)
    ev.close([root.location for root in found.roots], spike * (1 + 0.25 / excess), rtol=1e-11, label="spikes")
    ev.close([root.overlap for root in found.roots], overlap, rtol=1e-9, label="their overlaps")
    ev.close(found.margins, 1.5 * (strength - 1.5), atol=1e-5, label="margins")
    ev.equal([root.multiplicity for root in found.roots], [2, 2, 1, 1], label="a double root")
    ev.equal([root.resolved for root in found.roots], [True, True, True, False], label="near the threshold")
    ev.equal(found.unresolved, 2, label="on either side of it")


@ledger.randomized
def sampled_outliers(ev: ledger.Evidence) -> None:
    law, d = noncommuting(), 120
    (low,), (high, second) = (
        wishart.outliers(law, TEACHER, "left").roots,
        wishart.outliers(law, TEACHER, "right").roots,
    )
    draws = [np.linalg.eigh(wishart.sample(law, d, ev.rng, teacher=TEACHER)) for _ in range(24)]
    locations = [values[[0, -1, -2]] for values, _ in draws]
    overlaps = [(vectors[[0, 1, d + 2, d + 3]][:, [0, -1, -2]] ** 2).sum(axis=0) for _, vectors in draws]
    ev.agrees(locations, [root.location for root in (low, high, second)], rtol=0.01, label="locations")
    ev.agrees(overlaps, [root.overlap for root in (low, high, second)], atol=0.02, label="overlaps")
    with ev.control("the undressed kernel E[T ⊗ z zᵀ]"):
        undressed = np.linalg.eigvalsh(law.lift(law.atoms, TEACHER, TEACHER))
        ev.agrees(locations, undressed[[0, -1, -2]], rtol=0.01)
