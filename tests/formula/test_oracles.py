"""Each oracle alone. In `decide`, the search would hide a wrong answer."""

from collections import Counter

import pytest

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.rewrite import lower
from ledger.formula.decide import decide, search_for
from ledger.formula.effort import Budget, Unknown
from ledger.formula.evidence.estimates import Estimate, with_estimates
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.meaning import open_term
from ledger.formula.oracles import z3
from ledger.formula.oracles.answers import Proof
from ledger.formula.oracles.rules import cases as rules
from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import doubt_about

ORACLES = {
    "z3": lambda parsed: z3.ask(parsed, 0),
    "rules": lambda parsed: rules.ask(parsed, 0, lambda *asked: doubt_about(*asked) is None),
}


def statement(text, kinds, given=()):
    """`kinds` is as in "a b: positive"."""
    names, _, kind = kinds.partition(": ")
    return parse(text, dict.fromkeys(names.split(), kind), given=given)


def proves(oracle, parsed):
    with precision(128):
        return isinstance(ORACLES[oracle](parsed), Proof)


@pytest.mark.parametrize(
    ("oracle", "written"),
    [
        ("z3", ("a*b + a - b <= 1", "a b: real", "a**2 + b**2 == 1")),
        ("z3", ("sqrt(a*b) <= (a + b)/2", "a b: positive")),
        ("z3", ("x == 0", "x: real", "(x + 1)/(x - 1) == (x - 2)/(x + 2)")),
        ("z3", ("x > 0 or 1/(x - 1) < 0", "x: real")),
        ("z3", ("x/x == 1", "x: real", "defined")),
        ("z3", ("floor(n/2) + ceiling(n/2) == n", "n: integer")),
        ("z3", ("Piecewise((1/x, x > 0), (1, True)) > 0", "x: real")),
        ("rules", ("log(1 + x) >= x - x**2", "x: real", "x >= -1/2")),
        ("rules", ("Sum(x**k/factorial(k), (k, 0, oo)) == exp(x)", "x: real")),
        ("rules", ("Integral(t**(s-1)*exp(-t), (t, 0, oo)) == gamma(s)", "s: real", "s > 0")),
        ("rules", ("Piecewise((exp(x), x > 0), (cosh(x), True)) >= 1", "x: real")),
        ("rules", ("exp(x) != 0", "x: real")),
        ("rules", ("ForAll(exp(-k*x) <= 1, (k, 0, oo))", "x: positive")),
        ("rules", ("log(n + 1) == log(n) + O(1/n, (n, oo))", "")),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_what_an_oracle_proves(oracle, written):
    assert proves(oracle, statement(*written))


@pytest.mark.parametrize("oracle", ORACLES)
@pytest.mark.parametrize(
    "written",
    [
        ("x/x == 1", "x: real"),
        ("0/x == 0", "x: real"),
        ("sqrt(x) >= 0", "x: real"),
        ("cbrt(x**3) == x", "x: real"),
        ("sqrt(x)*sqrt(y) == sqrt(x*y)", "x y: real", "defined"),
        ("x >= 0", "x: real", "sqrt(x)**2 < 1"),  # the square of an imaginary root is real
        ("z**2 >= 0", "z: complex", "defined"),
        ("z != z + z**2 + 3", "z: complex"),
        ("z == 1", "z: complex", "z**3 == 1"),
        ("x**0 == 0", "x: real", "x == 0"),
        ("x > 0 or 1/x < 0", "x: real"),
        ("z > 0 or z <= 0", "z: complex"),
        ("Piecewise((1, x > 0)) == 1", "x: real"),
        ("Piecewise((1, z > 0), (1, True)) == 1", "z: complex"),
        ("Derivative(x*Abs(x), x) > 0", "x: real", "defined"),
        ("Sum(1, (k, 1, n)) == n", "n: integer"),
        ("Sum((k-2)/(k-2)/2**k, (k, 0, oo)) == 2*x/x", "x: positive"),
        ("Integral(x/x, (t, 0, 1)) == 1", "x: real"),
        ("Expectation(z**2, (z, 0, s)) == s**2", "s: real"),
        ("ForAll(k == k, (k, 1, x))", "x: real"),
        ("x/a == x/a + O(x**2, (x, 0))", "a: real"),
        ("sin(x) == x + O(a*x**2, (x, 0))", "a: real"),
        ("1 - eta*L/2 > 1/2", "L eta: positive", "eta <= 1/L"),
        ("x > 0.5672", "x: real", "x*exp(x) == 1"),
        ("x**2 != 2", "x: real"),
        ("x < 1 or x > 1 + 10**-40", "x: real"),
        ("n > 1", "n: integer", "n >= 1/2"),
        ("x > 1", "x: real", "x >= 1"),
        ("Piecewise((1, x + 3*y == 11), (0, True)) == 0", "x y: real"),
        ("ForAll(x**k <= k*100, (k, 1, oo))", "x: [0, 1.001]"),
        ("sin(x) == x + O(x**4, (x, 0))", ""),
        ("log(1 + a*x) == a*x + O(x**2*log(1 + x), (x, 0))", "a: real"),
    ],
    ids=lambda written: written[0],
)
def test_what_is_false_or_lacks_a_value_is_not_proved(oracle, written):
    assert not proves(oracle, statement(*written))


@pytest.mark.parametrize("oracle", ORACLES)
def test_the_search_finds_nothing_against_what_an_oracle_proves(generator, oracle):
    def relation(depth):
        sides = (generator.expression(d, functions=["sqrt", "Abs", "sign"]) for d in (depth, 1))
        return f" {generator.pick(['<', '<=', '>', '>=', '!=', '=='])} ".join(sides).replace("pi", "3")

    found = Counter()
    for _ in generator.rounds(60):
        text = generator.pick([relation(1), relation(2), f"{relation(1)} or {relation(1)}"])
        given = generator.pick([[], ["defined"], [relation(1)], [relation(1), "defined"]])
        parsed = parse(text, generator.domains(real=True), given=given)
        found[proved := proves(oracle, parsed)] += 1
        if proved:
            with precision(128):
                search = search_for(parsed)
                against = search.impossible or search.first_look() or search.thorough([0]) or search.valueless
            assert search.impossible or not against, parsed.source
    assert found[True] >= 4


def test_a_guarantee_names_its_oracle(monkeypatch):
    monkeypatch.setattr("ledger.formula.tactics.prove.METHODS", [])
    assert decide(statement("a*b + a - b <= 1", "a b: real", "a**2 + b**2 == 1")).trusts == ("z3",)
    assert decide(statement("Integral(exp(-t**2), (t, 0, 1)) < 3/4", "")).trusts == ("rules",)


def test_an_estimate_is_neither_a_number_nor_a_truth_value():
    nested = lower(open_term("Integral(Integral(exp(x*y), (x, 0, 1)), (y, 0, 1))"))
    with precision(96):
        estimate = with_estimates(lambda evaluator: evaluator.value(nested, {}), Budget(10**6))
        with pytest.raises(Unknown):
            Encloser(Budget(10**6)).value(nested, {})
    assert isinstance(estimate, Estimate)
    for use in (bool, float, lambda value: value > 0, lambda value: value + 1):
        with pytest.raises(TypeError):
            use(estimate)
