"""Witnesses against the paper's own wording, for the claims that had to amend it.

Each computes the numbers that its claim's `amended` quotes. Its control is the paper's wording, which fails.
"""

import jax
import mpmath
import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermeval

import ledger
from checks.three_layer import muon_routes
from checks.three_layer.geometry.routes.algebra import degree, plain, symbols
from learning_dynamics import hermite, muon, network
from learning_dynamics.network import Widths

SQUARE = Widths(1, 1, 1).unflatten([1, 0, 0, 0, 0, 1, 0, 1])  # the network z²


@ledger.symbolic
def cubic_network(ev: ledger.Evidence) -> None:
    (z,) = symbols(z=1)
    cancelling = Widths(1, 1, 2).unflatten(np.array([1, 1, 1, 2, 1, 1, 1, 1, 1, 1, -1, 1], dtype=object))
    f = network.forward(cancelling, z[None])
    ev.equal(plain(f), plain(-2 * z**3 - 6 * z**2 + 1), label="the network")
    with ev.control("the paper's wording: its degree is four"):
        ev.equal(degree(f[0], z), 4)


@ledger.numeric(digits=9)
def quintic_teacher(ev: ledger.Evidence) -> None:
    zero = Widths(1, 1, 1).unflatten(np.zeros(8))
    cut = hermite.truncation(zero, lambda z: hermeval(z[:, 0], np.eye(6)[5]), link=network.QUADRATIC)
    ev.close([cut.risk, cut.epsilon0**2, cut.risk - cut.truncated.risk], [60, 120, 60], label="against He₅")
    with ev.control("the paper's wording: nothing lies beyond degree four"):
        ev.close(cut.truncated.risk, cut.risk)


@ledger.numeric(digits=9)
def empty_sector(ev: ledger.Evidence) -> None:
    sectors = hermite.schur_sectors(hermite.geometry(SQUARE, SQUARE))
    ev.equal([sector.rank for sector in sectors.values()], [1, 0, 0], label="the ranks of S₂, S₃ and S₄")
    with ev.control("the paper's wording: every sector has a positive eigenvalue"):
        ev.less(0, sectors[4].rank)


@ledger.numeric(digits=8)
def relu_hessian(ev: ledger.Evidence) -> None:
    """At R = 0, the risk beyond R is half the variance of f − f*, and ε₁² is the variance of ∂f/∂b."""

    def beyond(b: mpmath.mpf) -> mpmath.mpf:
        def moment(power: int) -> mpmath.mpf:
            return mpmath.quad(
                lambda z: (max(z + b, 0) - 2 * max(z, 0)) ** power * mpmath.npdf(z), [*sorted([-b, 0]), 4, 12]
            )

        return (moment(2) - moment(1) ** 2) / 2

    with mpmath.workdps(36):
        step = mpmath.mpf(10) ** -11
        gap = (beyond(step) - 2 * beyond(mpmath.mpf(0)) + beyond(-step)) / step**2
    ev.close(gap, mpmath.mpf(1) / 4 + 1 / (2 * mpmath.pi), label="the Hessians' difference")
    with ev.control("the paper's wording: at most ε₁² = 1/4, as ε₂ = 0 almost everywhere"):
        ev.at_most(gap, 0.25)


@ledger.numeric(digits=12)
def outside_the_span(ev: ledger.Evidence) -> None:
    """The mean over ξ at three values of z, by a quadrature that is exact here."""
    student, (xi, mass) = SQUARE.with_direct(np.array([[1.0, 1], [0, 0]])), hermegauss(4)
    for z in (0.0, 1.0, 2.0):
        each = [network.fresh_hessian(student, np.array([[z, x]]), np.zeros(1), k=1) for x in xi]
        entry, block = np.average([[h.orthogonal[0, 0], h.blocks[0, 0, 0]] for h in each], 0, mass)
        ev.close([entry, block], [6 * z**2 + 18, 6 * z**2 + 6], label="the means of Tξ² and of T")
    with ev.control("the paper's wording: T is free of ξ, so they are equal"):
        ev.close(entry, block)


@ledger.numeric(digits=12)
def separable_cases(ev: ledger.Evidence) -> None:
    g = np.array([[2.0, -1, 1], [1, 4, -2]])
    ev.close(muon.power_map(g, 1.0), g, label="the identity at a = 1")
    signs = [muon.power_map(np.array([[entry]]), 0.0)[0, 0] for entry in (-3.0, 2.0, 2.5)]
    ev.close(signs, [-1, 1, 1], label="the sign at a = 0")
    with ev.control("the paper's wording: the output moves with the input"):
        ev.less(1e-9, abs(signs[2] - signs[1]))


@ledger.numeric(digits=12)
def tied_autodiff(ev: ledger.Evidence) -> None:
    g, delta = 2 * np.eye(3, 4), np.arange(1.0, 13).reshape(3, 4) ** 2
    exact = muon_routes.loewner(mpmath.matrix(g.tolist()), mpmath.matrix(delta.tolist()), mpmath.mpf(0))
    ours, through_eigh = (
        jax.jit(lambda x, f=f: jax.jvp(lambda y: f(y, 0.0), (x,), (delta,))[1])(g)
        for f in (muon.power_map, muon_routes.through_eigh)
    )
    ev.close(ours, muon_routes.floats(exact), atol=1e-11, label="the formula, at a triple singular value")
    with ev.control("the paper's wording: so does autodiff, whose entries are then finite"):
        ev.equal(int(np.isfinite(through_eigh).sum()), 12)


@ledger.numeric(digits=12)
def loewner_share(ev: ledger.Evidence) -> None:
    """The term S^b Δ has trace n tr S^b, which is 3n/2 here."""
    for n in (2, 20, 200):
        bracket = muon.divergence(np.diag([1.0, 2.0]) @ np.eye(2, n), 0.0) / np.sqrt(n)
        ev.close(bracket, 3 * n / 2 - 7 / 3, label="the brackets")
    with ev.control("the paper's wording: the rest of the derivative is needed, to within 1%"):
        ev.less(0.01, abs(bracket / (3 * n / 2) - 1))
