"""Formulas at the edge of a rule's validity, where a missing side condition would give a wrong verdict."""

from contextlib import suppress

import pytest
from flint import acb, fmpq

from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.rewrite import lower
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.meaning import open_term
from ledger.formula.language.terms import ZERO, substitute
from ledger.outcomes import GUARANTEES

DOMAINS = {"x": "real", "n": "natural", "m": "integer", "z": "complex", "o": ["0", "0"]}


@pytest.mark.parametrize(
    "text",
    [
        "Integral(exp(-Abs(t-Sum(1/n**2, (k, 1, n)))), (t, -oo, oo)) == 2*Sum(1/n, (k, 1, n))",
        "Integral(exp(-Abs(t-Integral(exp(x*s), (s, 0, 1)))), (t, -oo, oo)) + acot(x) + acot(-x) == 2",
    ],
)
def test_a_division_made_to_find_a_kink_excuses_no_other(verdict, text):
    assert verdict(text, "defined", **DOMAINS) not in GUARANTEES


@pytest.mark.parametrize(
    "text",
    [
        "Sum((k-2)/(k-2), (k, n, n+4)) + KroneckerDelta(n, 0) == 5",
        "Sum(zeta(k+1) - zeta(k), (k, m, m+4)) + KroneckerDelta(m, -1) == zeta(m+5) - zeta(m)",
    ],
)
def test_a_closed_form_does_not_refute_where_a_term_has_no_value(verdict, text):
    assert verdict(text, "defined", **DOMAINS) == "sampled"


@pytest.mark.parametrize(
    "text",
    [
        "Sum(zeta(k-500) - zeta(k-500), (k, 1, 1000)) == 0",
        "Sum(0*Max(sqrt((k-5)**2-1), 0) + 1, (k, 1, 1000)) == 1000",
        "Integral(Sum(1, (k, 1, t)), (t, 0, 101)) == 101**2/2",
        "Integral(Max(sqrt(t), sqrt(t))**2, (t, -1, 3)) == 4",
        "Integral(0*gcd(t, 2) + 1, (t, 0, 101)) == 101",
        "Integral(Max(t, 0)/Max(t, 0), (t, -1, 3)) == 4",
        "Integral(floor(t)/floor(t), (t, 0, 5)) == 5",
        "Integral(exp(log(floor(t))) - floor(t), (t, 0, 5)) == 0",
    ],
)
def test_a_body_without_a_value_on_part_of_its_range_gives_none(verdict, text):
    assert verdict(text, "defined") in ("vacuous", "inconclusive")


@pytest.mark.parametrize(
    "jumping",
    [
        "log(-1 + o*sqrt(-1))",
        "log(-1 + o*sqrt(o-1))",
        "hyper((1/2,), (), 2 + I*o)",
        "acot(I/2 + o)",
        "acoth(1/2 + I*o)",
        "floor(1/2 + I*o)",
        "Max(I*o, I*o)",
        "atan2(log(1 + o), -1)",
        "sqrt((-1)**(1 + o))",
        "floor(sign(o) + 1/2)",
        "Integral(sqrt(-1 + t*sqrt(-1)), (t, -1, o))",
        "Integral(hyper((1/2,), (), 2 + I*t), (t, -1, o))",
    ],
)
def test_there_is_no_derivative_across_a_cut(verdict, jumping):
    assert verdict(f"Derivative({jumping}, o) == 7", **DOMAINS) in ("vacuous", "inconclusive")


@pytest.mark.parametrize(
    ("slope", "wrong"),
    [
        ("Derivative(besselj(1/2, x**2)**2, x, 2)", "0"),  # it is 4/pi at 0
        ("Derivative(lowergamma(1/2, x**2)**2, x, 2)", "0"),  # it is 8
        ("Derivative(sqrt(x)**2, x)", "0"),  # it is 1
        ("Derivative(x*Sum(sign(x)**2/k, (k, 1, n)), x)", "Sum(sign(x)**2/k, (k, 1, n))"),  # it is H(n)
    ],
)
def test_the_chain_rule_does_not_take_zero_times_a_pole_for_zero(verdict, slope, wrong):
    assert verdict(f"({slope} - {wrong})*KroneckerDelta(x, 0) == 0", **DOMAINS) not in GUARANTEES
    assert verdict(f"({slope} - {wrong})*(1 - sign(x)**2) == 0", **DOMAINS) not in GUARANTEES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Derivative(binomial(x, -1), x) == 0", "exact"),
        ("Derivative(binomial(o, 2), o) == -1/2", "exact"),
        ("Derivative(rf(o, 2), o) == 1", "exact"),
        ("Derivative(o*Abs(o), o) == 0", "inconclusive"),
        ("Derivative(log(log(1/2 + o)), o) == -2/log(2)", "exact"),  # along the cut
        ("Derivative(log(o), o) == 1", "vacuous"),
        ("Derivative(besselj(n, x), x) == (besselj(n-1, x) - besselj(n+1, x))/2", "exact"),
    ],
)
def test_verdict(verdict, text, expected):
    assert verdict(text, "defined", **DOMAINS) == expected


def test_a_real_gap_does_not_make_the_sides_real(verdict):
    assert verdict("sqrt(n-1) + n + 1 > sqrt(n-1)", **DOMAINS) == "inconclusive"


def test_a_slope_proved_at_a_special_point_is_the_limit_of_the_slopes_beside_it(generator):
    def factor():
        shape = generator.pick(["sqrt({})", "cbrt({})", "besselj(1/2, {})", "asin(1-{})", "sin({})", "({})"])
        return shape.format(generator.pick(["x", "x**2", "x**4", "Abs(x)", "(1+x)"]))

    step, compared = fmpq(1, 2**120), 0
    for _ in generator.rounds(200):
        text = f"Derivative({factor()}**{generator.pick('123')}*{factor()}, x, {generator.pick('12')})"
        slope = lower(open_term(text))
        with precision(1024), suppress(Unknown):
            form, value = canonical(substitute(slope, {"x": ZERO}), {}, Budget(30_000), circular=False)
            if form.is_trusted():
                evaluator = Evaluator(Budget(10**6))
                gap = evaluator.value(value.tree(), {}) - evaluator.value(slope, {"x": step})
                assert abs(acb(gap)) < 1e-6, text
                compared += 1
    assert compared >= 20
