from fractions import Fraction

import pytest
import sympy as sp

from ledger.formula.from_sympy import decide_equal

z, w = sp.symbols("z w")
x, p, n = (
    sp.Symbol("x", real=True),
    sp.Symbol("p", positive=True),
    sp.Symbol("n", integer=True, positive=True),
)
odd, nonzero = sp.Symbol("m", odd=True), sp.Symbol("u", real=True, nonzero=True)
f, g = sp.Function("f"), sp.Function("g")
foreign = sp.totient(n)
entry = sp.IndexedBase("entry")
many = sp.symbols("a:6")


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (sp.Rational(1, 3), Fraction(1, 3), "exact"),
        (sp.sin(z) ** 2 + sp.cos(z) ** 2, 1, "exact"),
        ((z**2 - w**2) / (z - w), z + w, "exact"),
        (sum(many) ** 7, sp.expand(sum(many) ** 7), "exact"),
        (sum(many) ** 4, sp.expand(sum(many) ** 4) + many[0] / 10**80, "refuted"),
        (sp.log(p**2 + 2 * p + 1), 2 * sp.log(p + 1), "exact"),
        (sp.sqrt(x**2 + 2 * x + 1), x + 1, "refuted"),
        (sp.sqrt(z * w), sp.sqrt(z) * sp.sqrt(w), "refuted"),
        (sp.Sum(2 * z - 1, (z, 1, n)), n**2, "exact"),
        (sp.Integral(sp.exp(-p * z), (z, 0, sp.oo)), 1 / p, "exact"),
        (sp.Limit(sp.sin(z) / z, z, 0), 1, "exact"),
        (sp.hyper((1, 1), (2,), -p), sp.log(1 + p) / p, "exact"),
        (sp.Ei(p), sp.Shi(p) + sp.Chi(p), "sampled"),
        (sp.Derivative(f(x) * g(x), x), sp.diff(f(x) * g(x), x), "exact"),
        (sp.Derivative(f(z, w) ** 2, z, w), sp.diff(f(z, w) ** 2, w, z), "exact"),
        (f((z + 1) ** 2), f(z**2 + 2 * z + 1), "exact"),
        ((foreign + 1) ** 2, foreign**2 + 2 * foreign + 1, "exact"),
        (f(x), g(x), "inconclusive"),
        (f(z, w).diff(z), f(z, w).diff(w), "inconclusive"),
        (foreign**2, foreign, "inconclusive"),
        (sp.Symbol("x"), x, "refuted"),  # two symbols that print alike
        (sp.sign(nonzero, evaluate=False) * sp.Abs(nonzero) / nonzero, 1, "exact"),
        (sp.Mod(odd, 2, evaluate=False), 1, "inconclusive"),  # an even witness is outside the assumptions
        (sp.Symbol("A", commutative=False) * z, z, "inconclusive"),
        (sp.Sum(entry[sp.Idx(n)], (n, 1, 2)), 2 * entry[sp.Idx(n)], "inconclusive"),
        (sp.Derivative(entry[n] ** 2, entry[n]), 0, "inconclusive"),
        (sp.Derivative(sp.conjugate(z), z), 1, "inconclusive"),
        (sp.nan, sp.nan, "inconclusive"),
        (sp.oo, sp.oo, "inconclusive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdict(a, b, expected):
    decision = decide_equal(a, b)
    assert (decision.grade or decision.outcome) == expected
