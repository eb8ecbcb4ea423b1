"""The global law of block Wishart matrices, and the gaps in its support."""

import numpy as np
from numpy.polynomial import Polynomial

import ledger
from checks.three_layer.spectra import bulk_figures
from checks.three_layer.spectra.laws import (
    ALPHA,
    ATOMS,
    COUNTS,
    iterated_blocks,
    noncommuting,
    parts,
    pooled,
    sample_independently,
)
from learning_dynamics import wishart


@ledger.numeric(digits=10)
def dyson_solution(ev: ledger.Evidence) -> None:
    """The solver against Marchenko–Pastur, plain iteration, and the first moments of H."""
    x, scalar = np.linspace(0.3, 2.2, 9), wishart.BlockLaw([1], alpha=4)
    marchenko_pastur = 4 * np.sqrt((2.25 - x) * (x - 0.25)) / (2 * np.pi * x)
    ev.close(wishart.density(scalar, x), marchenko_pastur, rtol=1e-7, label="Marchenko–Pastur")
    law = noncommuting()
    for z in (0.5 + 1j, -2 + 0.3j, 4.5, -2.0):
        blocks = iterated_blocks(z)
        b = np.average(blocks, axis=0, weights=COUNTS) - z * np.eye(2)
        if z.imag:
            ev.close(wishart.resolvent(law, z), np.linalg.inv(b), rtol=1e-10, label="resolvent")
            ev.close(wishart.stieltjes(law, z), np.trace(np.linalg.inv(b)) / 2, rtol=1e-10, label="its trace")
        else:
            solution = wishart.solve(law, z.real)
            slope = iterated_blocks(z + 1e-20j).imag / 1e-20
            ev.close(solution.b, b, rtol=1e-10, label="B on the real axis")
            ev.close(solution.dressed, blocks, rtol=1e-10, label="dressed blocks")
            ev.close(solution.dressed_slope, slope, rtol=1e-9, label="their derivative")
    grid, atoms = np.linspace(-1.7, 3.9, 400), np.array(ATOMS)
    mean, square = np.average([atoms, atoms @ atoms], axis=1, weights=COUNTS)
    moments = [1, np.trace(mean) / 2, np.trace(mean @ mean + square / ALPHA) / 2]
    density = wishart.density(law, grid)
    ev.close([np.trapezoid(grid**k * density, grid) for k in range(3)], moments, rtol=2e-3, label="moments")
    with ev.control("pooled eigenvalues"):
        ev.close(np.trapezoid(grid**2 * wishart.density(pooled(law), grid), grid), moments[2], rtol=2e-3)


@ledger.randomized
def global_law(ev: ledger.Evidence) -> None:
    law, d, z = noncommuting(), 120, np.array([-1 + 0.3j, 0.3j, 1 + 0.3j, 3 + 0.3j])
    draws = [np.linalg.eigh(wishart.sample(law, d, ev.rng)) for _ in range(16)]
    by_block = [(values, vectors.reshape(2, d, 2 * d)) for values, vectors in draws]
    traces = np.array(
        [np.einsum("abk,zk->zab", np.einsum("aik,bik->abk", u, u), 1 / (w - z[:, None])) for w, u in by_block]
    )
    bias = 2 / (2 * d)  # a real ensemble's resolvent is off by O(1/size)
    ev.agrees(parts(traces / d), parts(wishart.resolvent(law, z)), atol=bias, label="block traces")
    with ev.control("pooled eigenvalues"):
        sampled = np.trace(traces, axis1=2, axis2=3) / (2 * d)
        ev.agrees(parts(sampled), parts(wishart.stieltjes(pooled(law), z)), atol=bias)
    figure = bulk_figures.density([values for values, _ in draws], law, wrong=pooled(law))
    ev.figure("density", figure, "Eigenvalues of 16 matrices with p = 2, d = 120 and α = 3.")


@ledger.numeric(digits=10)
def scalar_gaps(ev: ledger.Evidence) -> None:
    """For p = 1 the ends of the bands are the critical values of z(b) = α b E[T/(αb + T)] − b."""
    wide, barely_open = ([1, 30, -20], [38, 1, 1], 4, 3), ([1, 4], [99, 1], 2.46, 2)
    for atoms, counts, alpha, bands in (wide, barely_open):
        t, w = np.array(atoms), np.array(counts) / sum(counts)
        poles = [Polynomial([atom, alpha]) ** 2 for atom in atoms]
        product = np.prod(np.array([*poles, 1], dtype=object))
        roots = (
            sum(alpha * w[j] * t[j] ** 2 * (product // pole) for j, pole in enumerate(poles)) - product
        ).roots()
        b = roots[roots.imag == 0].real[:, None]
        critical = np.sort((alpha * b * t / (alpha * b + t)) @ w - b[:, 0])
        law = wishart.BlockLaw(atoms, weights=counts, alpha=alpha)
        left, right = wishart.edges(law)
        found = [left, *(end for gap in wishart.gaps(law) for end in (gap.low, gap.high)), right]
        ev.equal([len(found), len(critical)], [2 * bands] * 2, label="number of ends")
        ev.close(found, critical, rtol=1e-10, label="ends")
    below, above = wishart.gaps(wishart.BlockLaw([1, -1, 50], weights=[3, 1, 0], alpha=0.5))
    ev.close([below.mass_below, above.mass_below], [1 / 8, 5 / 8], rtol=1e-12, label="rank counts")
    ev.close([below.high, above.low], 0, atol=1e-11, label="the point mass at zero")
    with ev.control("the outer ends of those gaps"):
        ev.close([below.low, above.high], 0, atol=1e-11)


@ledger.randomized
def sampled_gaps(ev: ledger.Evidence) -> None:
    atoms, d = [[[3, 1], [1, -2]], [[2, 0], [0, -3]], [[120, -10], [-10, 2]]], 100
    law = wishart.BlockLaw(atoms, weights=[20, 19, 1], alpha=10)
    spectra = np.array([np.linalg.eigvalsh(wishart.sample(law, d, ev.rng)) for _ in range(16)])
    found = wishart.gaps(law)
    ev.equal(len(found), 2, label="gaps")
    for gap in found:
        middle, count = (gap.low + gap.high) / 2, round(2 * d * gap.mass_below)
        ev.equal(
            [int(below) for below in (spectra < middle).sum(axis=1)], [count] * 16, label="exact separation"
        )
        ev.close(
            wishart.solve(law, middle).b,
            np.linalg.inv(wishart.resolvent(law, middle + 1e-9j)).real,
            rtol=1e-7,
        )
        ev.agrees(spectra[:, count - 1 : count + 1], [gap.low, gap.high], rtol=0.08, label="ends")
    with ev.control("pooled eigenvalues"):
        wrong = wishart.gaps(pooled(law))[0]
        ev.equal(int((spectra[0] < (wrong.low + wrong.high) / 2).sum()), round(2 * d * wrong.mass_below))
    with ev.control("blocks drawn independently"):
        for _ in range(16):
            ev.equal(int(np.sum(np.linalg.eigvalsh(sample_independently(law, d, ev.rng)) < middle)), count)
    ev.figure("gaps", bulk_figures.density(list(spectra), law, gaps=found), "p = 2, d = 100 and α = 10.")
