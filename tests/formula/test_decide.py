import json
import subprocess
import sys

import flint
import pytest

from ledger.formula.decide import INTERNAL_ERROR, decide
from ledger.formula.refute.numbers.search import NumberSearch
from ledger.formula.syntax import parse
from ledger.records import Run
from ledger.report.files import read_document

X, POSITIVE, UNIT, N = {"x": "real"}, {"x": "positive"}, {"x": ["0", "1"]}, {"n": "natural"}
DEFINED = {"given": "defined"}


@pytest.mark.parametrize(
    ("text", "domains", "expected"),
    [
        ("0.1 + 0.2 == 0.3", {}, "exact"),
        ("2^3^2 == 512", {}, "exact"),
        ("-2**2 == -4", {}, "exact"),
        ("0**0 == 1", {}, "exact"),
        ("Sum(k, (k, 5, 2)) == -7", {}, "inconclusive"),  # a reversed range has no value
        ("Sum(k, (k, 1, 10**12)) == 10**12*(10**12+1)/2", {}, "exact"),
        ("Sum(k*2**k, (k, 0, n)) == (n-1)*2**(n+1) + 2", N, "exact"),
        ("Sum((-1)**k/k, (k, 1, oo)) == -log(2)", {}, "exact"),
        ("Sum(k*x**k/factorial(k), (k, 0, oo)) == x*exp(x)", X, "exact"),
        ("Integral(t**(x-1)*exp(-t), (t, 0, oo)) == gamma(x)", POSITIVE, "exact"),
        ("Mod(n**3 - n, 6) == 0", N, "exact"),
        ("4*atan(1/5) - atan(1/239) == pi/4", {}, "certified"),
        ("Integral(10**20*exp(-10**40*(x-7)**2), (x, -oo, oo)) == sqrt(pi)", {}, "exact"),
        ("cos(pi/5) == (1+sqrt(5))/4", {}, "certified"),
        ("x/x == 1", X, "inconclusive"),
        ("x/x == 1", X | DEFINED, "exact"),
        ("Expectation(Max(z, 0)**2, (z, 0, x)) == x**2/2", POSITIVE, "exact"),
        ("exp(harmonic(x))**2 == exp(2*harmonic(x))", POSITIVE, "exact"),
        ("Sum(1/k**2, (k, 10**6, oo)) < 1/(10**6-1)", {}, "certified"),
        ("Sum(k, (k, 1, n)) <= 10**12 + n*log(n+1)", N, "refuted"),
        ("Sum(2**k, (k, 1, n**2/n)) == 2**(n+1) - 2", N | DEFINED, "sampled"),  # it has no value at 0 alone
        ("beta(x, -1/2)**2 > 0", {"x": ["0.1", "1"]}, "refuted"),  # it is 0 at a pole of gamma(x - 1/2)
        ("binomial(-1, sqrt(2)**2) == 1", {}, "exact"),
        ("Derivative(Heaviside(x), x) == 0", POSITIVE, "exact"),
        ("Sum(1/k**2, (k, 1, n+1)) <= 2 - 1/(n+1)", N, "exact"),
        ("Sum(1/k**2, (k, 1, n+1)) < 2 - 1/(n+1)", N, "refuted"),
        ("Max(x, 0) < log(1 + exp(x))", X, "exact"),
        ("Integral(t**2*sqrt(x**2 - t**2), (t, -x, x)) == pi*x**4/8", POSITIVE, "exact"),
        ("erfc(x) < exp(-x**2)/(x*sqrt(pi))", POSITIVE, "certified"),
        ("28.208 < Sum(1/k, (k, 1, 10**12)) < 28.209", {}, "certified"),
        ("exp(pi) > pi**E", {}, "certified"),
        ("sin(x) >= 2*x/pi", {"x": ["0", "pi/2"]}, "certified"),
        ("Sum(1/k, (k, 1, oo)) == oo", {}, "certified"),
        ("Integral(1/(1+x**2), (x, -30, 50)) < 4", {}, "certified"),
        ("Integral(sin(x)/x, (x, 0, oo)) == pi/2", {}, "numeric"),
        ("gamma(x)*gamma(1-x) == pi/sin(pi*x)", X | DEFINED, "exact"),
        ("sqrt(2)**2 < 2", {}, "refuted"),
        ("sign(x**2 - 2)**2 == 1", X, "refuted"),
        ("2*Sum(1/k, (k, 1, oo)) <= 100", {}, "refuted"),
        ("Limit(sin(1/x), x, 0) == 0", {}, "refuted"),
        ("Integral(cos(n*x), (x, 0, pi)) == 0", N, "refuted"),  # the closed form divides by n
        ("x*Sum(x**k, (k, 0, n)) - Sum(x**k, (k, 0, n)) == x**(n+1) - 1", {**X, **N}, "exact"),
        ("1/Sum(1/k, (k, 1, oo)) == 0", {}, "inconclusive"),
        ("Limit(sin(pi*n), n, oo) == 0", {}, "inconclusive"),  # a sequence may be meant
        ("log(x) <= x - 1", X, "inconclusive"),  # not real for x < 0
        ("(exp(x) - 3)**2 > 0", X, "refuted"),
        ("polygamma(1, 1) + exp(-10**9) == pi**2/6", {}, "inconclusive"),
        ("Integral(besselk(0, x), (x, 0, 1)) == 1", {}, "inconclusive"),  # an estimate never refutes
        ("1/(sin(x)**2 + cos(x)**2 - 1) == 0", X | DEFINED, "vacuous"),
        ("log(0) == log(0)", DEFINED, "vacuous"),
        ("log(0) == log(0)", {}, "inconclusive"),
        ("gamma(-n) == gamma(-n)", N | DEFINED, "vacuous"),
        ("x == x", {"x": ["pi", "3.14159265358979323"]}, "vacuous"),
    ],
)
def test_verdict(verdict, text, domains, expected):
    assert verdict(text, **domains) == expected


@pytest.mark.parametrize(
    ("text", "domains"),
    [
        ("Sum(gamma(n), (k, 1, n)) == gamma(n+1)", N),
        ("Sum(harmonic(n-1), (k, 1, n)) == n*harmonic(n) - 1", N),
        ("Sum(rf(2, n-2), (k, 1, n)) == gamma(n+1)", N),
        ("Integral(gamma(x), (t, 0, x)) == gamma(x+1)", UNIT),
        ("Integral(exp(-(t-1/x)**2) + 1/x, (t, 0, x)) == Integral(exp(-(t-1/x)**2), (t, 0, x)) + 1", UNIT),
    ],
)
def test_an_empty_range_gives_zero_even_at_a_pole_of_its_body(verdict, text, domains):
    assert verdict(text, **domains) == "refuted"


@pytest.mark.parametrize(
    "text", ["Derivative(x*Abs(x), x) > 0", "Derivative(zeta(x, a), a)*(1 - sign(x)**2) == 0"]
)
def test_a_derivative_is_not_proved_where_its_formula_breaks_down(verdict, text):
    assert verdict(text, **X, a="positive") not in ("exact", "certified")


@pytest.mark.parametrize("jumping", ["atan2(x, -1)", "arg(-1 + I*x)", "Integral(0**(t**2), (t, -1, x))"])
def test_a_derivative_is_not_refuted_at_a_jump(verdict, jumping):
    slope = f"Derivative({jumping}, x)"
    assert verdict(f"{slope}*sign(x)**2 == {slope}", **X) != "refuted"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Derivative(conjugate(z), z) == 1", "inconclusive"),
        ("Derivative(Abs(z)**2, z) == conjugate(z)", "inconclusive"),
        ("Derivative(sqrt(1/z), z) == -z**(-3/2)/2", "sampled"),  # it has no value on the cut
        ("Derivative(z*log(z), z, 2) == 1/z", "exact"),
    ],
)
def test_a_derivative_in_a_complex_symbol_has_to_exist(verdict, text, expected):
    assert verdict(text, "defined", z="complex") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sinc(x-1)*(x-1)/(x**(10**12)+1) == sin(x-1)/(x**(10**12)+1)", "exact"),
        ("Integral(1/t**(10**9), (t, 0, 1)) == 1", "refuted"),
        ("Integral(1/(t**(10**9)+1), (t, 0, 1)) < 2", "certified"),
        ("gcd(n, 10**5000) == 1", "refuted"),
        ("log(x**(10**30)) == 10**30*log(x)", "exact"),
    ],
)
def test_huge_degrees_and_numbers_are_not_written_out(verdict, text, expected):
    assert verdict(text, "x > 0", **UNIT, **N) == expected


def test_a_fault_in_a_tactic_hides_no_counterexample(monkeypatch):
    monkeypatch.setattr("ledger.formula.decide.prove", lambda *_: 1 // 0)
    assert decide(parse("sqrt(10**200 + 1) == 10**100", {})).outcome == "refuted"
    assert INTERNAL_ERROR in decide(parse("besselj(0, x)**2 <= 1 - besselj(1, x)**2", X)).message


def test_an_internal_error_ends_inconclusive(monkeypatch):
    monkeypatch.setattr(NumberSearch, "first_look", lambda _: 1 // 0)
    decision = decide(parse("x == x", X))
    assert decision.outcome == "inconclusive"
    assert decision.message.startswith(f"{INTERNAL_ERROR}: ZeroDivisionError")


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9 == 1",
        "factorial(factorial(factorial(100))) == 1",
        "Sum(gcd(k, 6), (k, 1, 10**12)) < 30",
        "zeta(1/2 + 10**20*I) == 0",
        "polylog(1500, 0.7) == 0.7",
    ],
)
def test_what_is_too_large_ends_inconclusive(verdict, text):
    assert verdict(text) == "inconclusive"


def test_a_refutation_shows_the_point_and_both_values():
    assert decide(parse("n**2 <= 2**n", N)).witness == "at n = 3: left = 9, right = 8"
    assert decide(parse("x < 2", {"x": ["2", "2"]})).witness == "at x = 2: left = 2, right = 2"
    assert decide(parse("Sum(2**k, (k, 0, oo)) == -1", {})).witness == "left = oo, right = -1"
    assert decide(parse("tanh(10**4) == 1", {})).witness.endswith("which differ by 2.5786e-8686")


def test_evidence_states_its_points_and_digits():
    decision = decide(parse("Ei(Abs(x)) == Shi(Abs(x)) + Chi(Abs(x))", X, given="defined"))
    assert decision.cases > 50
    assert decision.digits >= 12
    assert f"{decision.cases} points" in decision.message


def test_a_decision_neither_reads_nor_changes_flints_precision(monkeypatch):
    formula = parse("Sum(log(k)/k**2, (k, 1, oo)) < 0.94", {})
    expected = decide(formula)
    monkeypatch.setattr(flint.ctx, "prec", 7)
    assert decide(formula) == expected
    assert flint.ctx.prec == 7


def test_only_what_is_needed_is_imported():
    script = """
import sys
from ledger.formula import syntax
from ledger.formula.language import typeset
formula = syntax.parse("Integral(1/(1+t**2), (t, 0, x)) < 2", {"x": ["0", "pi/2"]})
typeset.to_tex(formula)
assert "flint" not in sys.modules
from ledger.formula.decide import decide
assert decide(formula).outcome == "passed"
assert not {"sympy", "mpmath"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_first_release_report_gives_its_domains_as_typed(tmp_path):
    old = {"check": "x == x", "outcome": "passed", "domains": {"x": ["0", "1"]}}
    run = dict.fromkeys(Run.__required_keys__)
    document = {"version": 1, "run": run, "files": {}, "citations": {}, "hypotheses": []}
    (tmp_path / "ledger.json").write_text(json.dumps(document | {"claims": [{"checks": [old]}]}))
    (check,) = read_document(tmp_path / "ledger.json")["claims"][0]["checks"]
    assert check["typed"] == {"formula": ["x == x"], "for": {"x": ["0", "1"]}}
