"""Discontinuous BBP transitions, their finite-size precursors, and what a count cannot tell."""

from collections.abc import Callable
from functools import partial

import numpy as np
import sympy

import ledger
from checks.three_layer.spectra import branch_figures
from learning_dynamics import Numbers, bbp, wishart


def _quadrature_law(alpha: float) -> wishart.BlockLaw:
    """Beta(1, 5) on Gauss–Legendre nodes, with the end of its support as an atom of weight zero."""
    nodes, weights = np.polynomial.legendre.leggauss(60)
    return wishart.BlockLaw([*(1 + nodes) / 2, 1], weights=[*weights * (1 - nodes) ** 4, 0], alpha=alpha)


def _roots(at: wishart.Edge, strength: float) -> wishart.Outliers:
    law = at.solution.law
    return wishart.schur_roots(at, wishart.teacher_kernel(law, np.full((len(law.atoms), 1, 1), strength)))


def _tops(draw: Callable[[], Numbers], count: int) -> Numbers:
    """For each draw, the top eigenvalue and its eigenvector's weight on the first coordinate."""
    from scipy.linalg import eigh

    pairs = (eigh(h, subset_by_index=[len(h) - 1] * 2) for h in (draw() for _ in range(count)))
    return np.array([(value[0], vector[0, 0] ** 2) for value, vector in pairs])


@ledger.numeric(digits=10)
def jump(ev: ledger.Evidence) -> None:
    """The hypergeometric solution against the closed forms, and against the general Schur solver."""
    for a, alpha in (4, 2), (3.5, 3):
        ensemble, critical, threshold = bbp.BetaEnsemble(a=a, alpha=alpha), a * (a - 1) / 2, 1 + a / alpha
        closed = [critical, 1 / alpha + 1 / a, threshold, 1 / (1 + threshold * alpha / (critical - alpha))]
        ev.close(
            [ensemble.critical_alpha, ensemble.edge, ensemble.threshold, ensemble.jump], closed, rtol=1e-11
        )
    for alpha in (2, 12):
        ensemble, at = bbp.BetaEnsemble(a=4, alpha=alpha), wishart.edge(_quadrature_law(alpha), "right")
        ev.close(ensemble.edge, at.location, rtol=1e-10, label="edge")
        below, above = (ensemble.threshold * (1 + shift) for shift in (-1e-5, 1e-5))
        ev.equal([len(_roots(at, below).roots), ensemble.outlier(below) is None], [0, True], label="below")
        for strength in (above, 6):
            (root,), spike = _roots(at, strength).roots, ensemble.outlier(strength) or bbp.Spike(0, 0)
            ev.close(
                [spike.location, spike.overlap], [root.location, root.overlap], rtol=1e-5, label="outlier"
            )
        ev.close(
            _roots(at, above).roots[0].overlap, ensemble.jump, atol=1e-3, label="overlap at the threshold"
        )
    with ev.control("a jump above the critical α"):
        ev.less(0.01, _roots(at, above).roots[0].overlap)


@ledger.randomized
def sampled_jump(ev: ledger.Evidence) -> None:
    ensemble, d = bbp.BetaEnsemble(a=4, alpha=2), 250
    critical, strong = (_tops(partial(ensemble.sample, strength, d, ev.rng), 40) for strength in (3, 6))
    spike = ensemble.outlier(6) or ev.inconclusive("There is no outlier to compare.")
    ev.agrees(strong, [spike.location, spike.overlap], rtol=0.01, label="well above the threshold")
    ev.agrees(critical, [ensemble.edge, ensemble.jump], atol=0.03, label="at the threshold")
    with ev.control("a continuous transition with the same threshold"):
        ev.agrees(_tops(lambda: _marchenko_pastur(3, d, ev.rng), 40)[:, 1], ensemble.jump, atol=0.03)


def _marchenko_pastur(strength: float, d: int, rng: np.random.Generator) -> Numbers:
    """T = 1 and α = 1/4, whose threshold is also 3."""
    n = round(d / 4)
    teacher = np.sqrt(strength) * rng.standard_normal((n, 1))
    return wishart.sample(wishart.BlockLaw(np.ones(n), alpha=0.25), d, rng, teacher=teacher)


@ledger.randomized
def precursor(ev: ledger.Evidence) -> None:
    ensemble, strength, draws = bbp.BetaEnsemble(a=4, alpha=2), 2.5, {32: 400, 100: 150, 320: 100}
    ev.equal(ensemble.outlier(strength) is None, True, label="the limit has no outlier")
    found = {d: _tops(partial(ensemble.sample, strength, d, ev.rng), n)[:, 1] for d, n in draws.items()}
    ordinary = {d: _tops(partial(_marchenko_pastur, strength, d, ev.rng), 50)[:, 1] for d in draws}
    ev.less(
        ensemble.jump / 4, [found[d].mean() for d in draws], label="a quarter of the jump is there already"
    )
    ev.less(found[320].mean(), found[32].mean(), label="and it fades with d")
    with ev.control("a continuous transition with the same threshold"):
        ev.less(ensemble.jump / 4, ordinary[320].mean())
    figure = branch_figures.precursors(ensemble, strength, found, ordinary)
    ev.figure(
        "precursors", figure, "Both ensembles have their threshold at l = 3. Bars are two standard errors."
    )


@ledger.symbolic(
    complete="Beyond the edge the strength is continuous in β, and the claim's formula shows that it rises"
    " without bound. So the exact values at the edge settle both the count and the overlap."
)
def same_threshold(ev: ledger.Evidence) -> None:
    """At the edge, l_c = 1 + β/(αJ) and the overlap is (1 − q)/(1 − q + l_c q), with q = α E[T²/(β − T)²]."""
    t, half = sympy.Symbol("t"), sympy.Rational(1, 2)

    def contact(
        mean: Callable[[sympy.Expr], sympy.Expr], alpha: sympy.Expr, beta: sympy.Expr
    ) -> list[sympy.Expr]:
        load, threshold = (
            alpha * mean(t**2 / (beta - t) ** 2),
            1 + beta / (alpha * mean(t * beta / (beta - t))),
        )
        return [load, threshold, (1 - load) / (1 - load + threshold * load)]

    def beta_mean(f: sympy.Expr) -> sympy.Expr:
        return sympy.Poly(sympy.cancel(5 * (1 - t) ** 4 * f), t).integrate().eval(1)

    jumping = contact(beta_mean, sympy.Integer(2), sympy.Integer(1))  # q < 1 at the end of T's support
    smooth = contact(lambda f: f.subs(t, 1), half**2, 3 * half)  # q = 1: a square-root edge
    ev.equal(jumping, [sympy.Rational(1, 3), 3, sympy.Rational(2, 5)], label="T ~ Beta(1, 5), α = 2")
    ev.equal(smooth, [1, 3, 0], label="T = 1, α = 1/4")
    with ev.control("the same overlap"):
        ev.equal(jumping[2], smooth[2])


@ledger.numeric(digits=10)
def same_count(ev: ledger.Evidence) -> None:
    """Along l(t) = 4 − (t − 2)², both have one outlier for 1 < t < 3 and none otherwise."""
    times = np.linspace(0.3, 3.7, 8)

    def follow(law: wishart.BlockLaw) -> tuple[list[int], bbp.Branch]:
        at = wishart.edge(law, "right")

        def roots(time: float) -> wishart.Outliers:
            return _roots(at, 4 - (time - 2) ** 2)

        branch = bbp.classify(lambda t: roots(t).margins[0], lambda t: roots(t).roots[0].overlap, times)
        return [len(roots(time).roots) for time in times], branch

    (count, jumping), (other_count, smooth) = (
        follow(_quadrature_law(2)),
        follow(wishart.BlockLaw([1], alpha=0.25)),
    )
    ev.equal([count, other_count], [[0, 0, 1, 1, 1, 1, 0, 0]] * 2, label="counts")
    ev.equal([jumping.pattern, smooth.pattern], ["transient"] * 2, label="patterns")
    contacts = (*jumping.contacts, *smooth.contacts)
    ev.close([contact.time for contact in contacts], [1, 3, 1, 3], rtol=1e-5, label="contact times")
    ev.close([contact.overlap for contact in contacts], [0.4, 0.4, 0, 0], atol=1e-5, label="jumps")
    ev.equal([contact.kind for contact in contacts], ["discontinuous"] * 2 + ["continuous"] * 2)
    slow = bbp.classify(lambda t: t, lambda t: -1 / np.log(t), [-0.5, 0.5])
    ev.equal(slow.contacts[0].kind, "unresolved", label="an overlap that vanishes as 1/log")
