"""Seeded properties of the search among objects: generated theorems are never refuted."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
from scipy import stats
from scipy.integrate import quad

from ledger.formula.effort import Budget
from ledger.formula.kernel.enclosure import precision
from ledger.formula.refute.objects import ObjectSearch
from ledger.formula.refute.objects.points import Layout
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.syntax import parse

ARRAYS = {
    "c": ["real", "positive", "[0, 1]", "natural"],
    "x": ["vector(n)", "simplex(n)"],
    "y": ["vector(n)"],
    "A": ["matrix(n, n)", "symmetric(n)", "psd(n)", "pd(n)", "invertible(n)", "orthogonal(n)", "diagonal(n)"],
    "B": ["matrix(n, n)", "symmetric(n)", "pd(n)"],
}
GRAMMAR = {
    "s": ["c", "2", "n", "({s} + {s})", "({s}*{s})", "dot({v}, {v})", "norm({v})", "trace({m})", "det({m})",
          "opnorm({m})", "({v})[1]", "Abs({s})", "sin({s})", "(1/{s})", "lambda_max({m})", "Max({s}, {s})"],
    "v": ["x", "y", "ones(n)", "({v} - {v})", "({s}*{v})", "({m} @ {v})", "diag({m})", "hadamard({v}, {v})"],
    "m": ["A", "B", "eye(n)", "({m} + {m})", "({m} @ {m})", "({m}).T", "inv({m})", "outer({v}, {v})",
          "({s}*{m})", "diag({v})", "({m})**(1/2)"],
    "r": ["X", "Y", "c", "({r} + {r})", "({r}*{r})", "Abs({r})", "Max({r}, {r})", "exp(-{r}**2)",
          "Piecewise(({r}, {r} > {r}), (1, True))", "Expectation({r})"],
    "p": ["x", "y", "ones(n)", "({p} - c*grad(f, {p}))", "({p} + {p})/2", "(norm({p})*{p})"],
}  # fmt: skip
HYPOTHESES = ["norm(x) == 1", "dot(x, y) == c", "A >> B", "A @ A == A", "trace(A) == 1", "A @ y == x", "True"]
MATRIX_THEOREMS = [
    "norm({v0} + {v1}) <= norm({v0}) + norm({v1})",
    "dot({v0}, {m0} @ {v1}) <= opnorm({m0})*norm({v0})*norm({v1})",
    "det({m0} @ {m1}) == det({m0})*det({m1})",
    "{m0}.T @ {m0} + {m1}.T @ {m1} >> {m0}.T @ {m1} + {m1}.T @ {m0}",
    "det(block([[{m0}, {m1}], [zeros(n, n), {m0}]])) == det({m0})**2",
    "Gradient(dot(z, {m0} @ z), z) == ({m0} + {m0}.T) @ z",
    "lambda_min({m0} + {m0}.T)*n <= 2*trace({m0})",
]
LAWS = ["random", "Normal(c, 2)", "Uniform(-1, c)", "Exponential(c)", "Gamma(c, 2)", "Beta(2, c)",
        "Poisson(c)", "Bernoulli(c)", "Binomial(3, c)", "Rademacher", "ChiSquared(3)"]  # fmt: skip
RANDOM_THEOREMS = [
    "Expectation({r0}*{r1})**2 <= Expectation({r0}**2)*Expectation({r1}**2)",
    "Probability({r0} > {r1}) + Probability({r1} >= {r0}) == 1",
    "Expectation({r0} + {r1}) == Expectation({r0}) + Expectation({r1})",
    "c*Probability({r0} >= c) <= Expectation(Abs({r0}))",
]
GAP = "f({p0}) - f({p1}) - dot(grad(f, {p1}), {p0} - {p1})"
CLASS_THEOREMS = [
    ("smooth(n, L)", f"Abs({GAP}) <= L/2*norm({{p0}} - {{p1}})**2"),
    ("convex(n, smooth=L)", f"{GAP} >= norm(grad(f, {{p0}}) - grad(f, {{p1}}))**2/(2*L)"),
    ("convex(n, strong=L)", f"{GAP} >= L/2*norm({{p0}} - {{p1}})**2"),
    ("convex(n, lipschitz=L)", "f({p0}) - f({p1}) <= L*norm({p0} - {p1})"),
    ("convex(n, smooth=1, lipschitz=L)", "norm(grad(f, {p0})) <= L"),
    ("convex(n, strong=c, smooth=L)", "f({p0} + {p1}) + f({p0} - {p1}) >= 2*f({p0}) + c*norm({p1})**2"),
]


def term(generator, sort, depth):
    text = generator.pick(GRAMMAR[sort] if depth else GRAMMAR[sort][:3])
    while "{" in text:
        place = text.index("{")
        text = text[:place] + term(generator, text[place + 1], depth - 1) + text[place + 3 :]
    return text


def filled(generator, theorem):
    return theorem.format(**{f"{s}{i}": f"({term(generator, s, 2)})" for s in GRAMMAR for i in (0, 1)})


def is_refuted(formula, kinds, given=()):
    statement = parse(formula, kinds, given=given)
    with precision(128):
        search = ObjectSearch(statement)
        return search.first_look() or (search.allowed and search.thorough(range(len(statement.links))))


def test_a_theorem_about_generated_arrays_is_never_refuted(generator):
    for _ in generator.rounds(5):
        kinds = {"n": "size", "z": "vector(n)"} | {name: generator.pick(own) for name, own in ARRAYS.items()}
        case = filled(generator, generator.pick(MATRIX_THEOREMS)), kinds, [generator.pick(HYPOTHESES)]
        assert not is_refuted(*case), case


def test_a_theorem_about_generated_random_variables_is_never_refuted(generator):
    for _ in generator.rounds(4):
        kinds = {"c": "positive", "X": generator.pick(LAWS), "Y": generator.pick(LAWS)}
        case = filled(generator, generator.pick(RANDOM_THEOREMS)), kinds, ["defined"]
        assert not is_refuted(*case), case


def test_an_inequality_of_a_class_is_never_refuted_at_generated_points(generator):
    for _ in generator.rounds(4):
        kind, theorem = generator.pick(CLASS_THEOREMS)
        kinds = {"n": "size", "L": "positive", "c": "positive", "f": kind, "x": "vector(n)", "y": "vector(n)"}
        case = filled(generator, theorem), kinds, [generator.pick(["True", "grad(f, y) == 0"])]
        assert not is_refuted(*case), case


def value_of(text, kinds):
    statement = parse(f"{text} >= 0", kinds)
    with precision(128):
        trial = Trial(Plan(statement), Layout({}), {}, Budget(10**6), Random(0))
        return float(trial.point.root.value(statement.links[0].claim.args[0]))


@pytest.mark.parametrize(
    ("law", "peer"),
    [
        ("Normal(1, 3/2)", stats.norm(1, 1.5)),
        ("Uniform(-1, 3)", stats.uniform(-1, 4)),
        ("Exponential(2)", stats.expon(scale=0.5)),
        ("Gamma(5/2, 1/2)", stats.gamma(2.5, scale=0.5)),
        ("ChiSquared(3)", stats.chi2(3)),
        ("Beta(2, 3)", stats.beta(2, 3)),
        ("Poisson(3/2)", stats.poisson(1.5)),
        ("Binomial(5, 1/3)", stats.binom(5, 1 / 3)),
    ],
)
def test_exact_means_agree_with_scipy(law, peer):
    for body, function in {
        "X**3": lambda x: x**3,
        "X**2*exp(-X/3)": lambda x: x**2 * np.exp(-x / 3),
        "X**2*Abs(X - 3/4)": lambda x: x**2 * abs(x - 0.75),
        "Max(X**2, 2/3)": lambda x: np.maximum(x**2, 2 / 3),
        "Piecewise((1, X >= 1/2), (0, True))": lambda x: 1.0 * (x >= 0.5),
    }.items():
        if hasattr(peer, "pmf"):
            expected = peer.expect(function)
        else:
            ends = np.clip([-40, -((2 / 3) ** 0.5), 0.5, 0.75, (2 / 3) ** 0.5, 90], *peer.support())
            expected = sum(quad(lambda x: function(x) * peer.pdf(x), a, b)[0] for a, b in pairwise(ends))  # noqa: B023
        assert value_of(f"Expectation({body})", {"X": law}) == pytest.approx(expected, rel=1e-7)


def test_means_of_logarithms_powers_and_sums_of_gaussians_agree_with_scipy():
    peer, kinds = stats.gamma(2.5, scale=3), {"X": "Gamma(5/2, 3)"}
    assert value_of("Expectation(log(2*X)**2/X)", kinds) == pytest.approx(
        peer.expect(lambda x: np.log(2 * x) ** 2 / x)
    )
    assert value_of("Expectation(X**(1/3))", kinds) == pytest.approx(peer.expect(np.cbrt))
    kinds = {"X": "Normal(1, 2)", "z": "iid(2, Normal(0, 3))"}
    tail = stats.norm(2, np.sqrt(16 + 9 + 81)).sf(5)
    assert value_of("Probability(2*X + z[1] - 3*z[2] >= 5)", kinds) == pytest.approx(tail)
