"""The variational edges of the support, and the fluctuations about them."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

import ledger
from checks.three_layer.spectra.laws import ALPHA, ATOMS, COUNTS, noncommuting, pooled, sample_independently
from learning_dynamics import wishart

SIDES: tuple[wishart.Side, ...] = ("left", "right")
TRACY_WIDOM_MEAN, TRACY_WIDOM_VARIANCE = -1.2065336, 1.6077810  # of the law for real matrices


@ledger.symbolic
def certificates(ev: ledger.Evidence) -> None:
    """The primal and the dual bound meet, to 20 digits, and do so at the Marchenko–Pastur edges."""
    grain, alpha = Fraction(1, 10**20), Fraction(25, 9)
    for side, known in zip(SIDES, (Fraction(4, 25), Fraction(64, 25)), strict=True):
        scalar = wishart.certify_edge([1], side, alpha=alpha)
        ev.equal([scalar.low, scalar.high], [known - grain, known + grain], label="(1 ∓ α^−½)²")
        proof = wishart.certify_edge(ATOMS, side, weights=COUNTS, alpha=ALPHA)
        ev.equal(proof.verify(), True, label="both bounds")
        with ev.control(f"{side}: a lower bound above the edge"):
            ev.equal(replace(proof, low=proof.high).verify(), True)
        with ev.control(f"{side}: an upper bound below the edge"):
            ev.equal(replace(proof, high=proof.low).verify(), True)
        with ev.control(f"{side}: a dual matrix that is not feasible"):
            loose = replace(proof, low=proof.low - 100, high=proof.high + 100)
            ev.equal(replace(loose, w=proof.w**0).verify(), True)
        with ev.control(f"{side}: a primal matrix that is not feasible"):
            ev.equal(replace(loose, b=-10 * proof.b).verify(), True)


@ledger.numeric(digits=10)
def solver(ev: ledger.Evidence) -> None:
    """The floating-point edges against the certificates, closed forms and the density."""
    law = noncommuting()
    certified = [float(wishart.certify_edge(ATOMS, side, weights=COUNTS, alpha=ALPHA).low) for side in SIDES]
    ev.close(wishart.edges(law), certified, rtol=1e-12, label="certified edges")
    inside, outside = wishart.density(law, np.array(certified) + np.array([[1e-4, -1e-4], [-1e-4, 1e-4]]))
    ev.less(outside, 1e-4 * inside, label="the density ends there")
    ev.close(wishart.edges(wishart.BlockLaw([1], alpha=0.25)), [0, 9], atol=1e-11, label="mass at zero")
    rare = wishart.BlockLaw(
        [1, 9], weights=[1, 0], alpha=4
    )  # one sample of weight 9 is a spike of strength 9
    ev.close(wishart.edges(rare), [1 / 4, 9 / 4 + 9 / 8], rtol=1e-11, label="an atom of weight zero")
    with ev.control("pooled eigenvalues"):
        ev.close(wishart.edges(pooled(law)), certified, rtol=1e-2)


@ledger.randomized
def extreme_eigenvalues(ev: ledger.Evidence) -> None:
    law, d = noncommuting(), 200
    extremes = [np.linalg.eigvalsh(wishart.sample(law, d, ev.rng))[[0, -1]] for _ in range(16)]
    ev.agrees(extremes, wishart.edges(law), rtol=0.03, label="extreme eigenvalues")  # they lie O(d^−⅔) inside
    with ev.control("pooled eigenvalues"):
        ev.agrees(extremes, wishart.edges(pooled(law)), rtol=0.03)


@ledger.randomized
def tracy_widom(ev: ledger.Evidence) -> None:
    law, d = noncommuting(), 60
    ends, outward = [wishart.edge(law, side) for side in SIDES], np.array([-1, 1])
    where = np.array([end.location for end in ends])
    gamma = np.array([wishart.tracy_widom_scale(end) for end in ends])
    slope = np.pi * wishart.density(law, where - 1e-6 * outward) / 1e-3
    ev.close(gamma**1.5, slope, rtol=1e-4, label="γ from the density's square root")
    extremes = np.array([np.linalg.eigvalsh(wishart.sample(law, d, ev.rng))[[0, -1]] for _ in range(600)])
    scaled = gamma * (2 * d) ** (2 / 3) * outward * (extremes - where)
    ev.agrees(scaled, [TRACY_WIDOM_MEAN] * 2, rtol=0.15, label="mean")
    ev.agrees((scaled - scaled.mean(axis=0)) ** 2, [TRACY_WIDOM_VARIANCE] * 2, rtol=0.15, label="variance")
    with ev.control("the other edge's scale"):
        ev.agrees(scaled * gamma[::-1] / gamma, [TRACY_WIDOM_MEAN] * 2, rtol=0.15)
    with ev.control("blocks drawn independently"):
        drawn = np.array(
            [np.linalg.eigvalsh(sample_independently(law, d, ev.rng))[[0, -1]] for _ in range(600)]
        )
        spread = gamma * (2 * d) ** (2 / 3) * (drawn - drawn.mean(axis=0))
        ev.agrees(spread**2, [TRACY_WIDOM_VARIANCE] * 2, rtol=0.15)
