"""Statements about numbers under `given`: counterexamples, points with no value, and empty regions."""

import json
from pathlib import Path

import pytest
import yaml

from ledger.check.formulas import run_formula
from ledger.formula.decide import INTERNAL_ERROR, decide, search_for
from ledger.formula.kernel.enclosure import precision
from ledger.formula.syntax import FormulaError, parse


def statement(text, kinds, given=""):
    """`kinds` is as in "a b: positive; n: natural", and `given` is a list with `;` between."""
    table = {}
    for entry in filter(None, kinds.split("; ")):
        names, kind = entry.split(": ")
        table |= dict.fromkeys(names.split(), kind)
    return parse(text, table, given=[part for part in given.split("; ") if part])


def searched(*written):
    """The search, and its counterexample."""
    with precision(128):
        search = search_for(parsed := statement(*written))
        return search, search.first_look() or search.thorough(range(len(parsed.links)))


# fmt: off
FALSE = [
    # On the edge of the hypotheses, or just inside it
    ("1 - eta*L/2 > 1/2", "L eta: positive", "eta <= 1/L"),
    ("x + y < sqrt(2)", "x y: real", "x**2 + y**2 <= 1"),
    ("exp(x) + y > 1 + 10**-12", "x y: real", "x + y > 0; y > -1; y < 1; x > -1; x**2 + y**2 < 10**-4"),
    ("y*exp(y) < x*exp(x)", "x: positive; y: [0, x]", ""),
    ("Abs(log(1 + z)) < 20", "z: complex", "Abs(z) < 1"),
    ("Abs(exp(z) + 1/z) < 3.7", "z: complex", "Abs(z) == 1"),
    # Under equations
    ("a*b*c < 1/27", "a b c: positive", "a + b + c == 1"),
    ("x == 2", "x: real", "x**2 == 4"),
    ("x > 1.3248", "x: real", "x**3 == x + 1"),
    ("re(z) > -0.8", "z: complex", "z**5 == 1"),
    ("x + y + z < 4", "x y z: real", "x**3 + y == 2*z + 1/3; y**3 + z == x + 2; z**3 + x == 5"),
    ("x > 0.5672", "x: real", "x*exp(x) == 1"),
    ("x + y <= 1.58", "x y: positive", "x**3 + y**3 == 2*x*y - x**2*y/1000; x**5 + y < 9"),
    ("a*log(a) + b*log(b) + c*log(c) >= -1.0986", "a b c: positive", "a + b + c == 1"),
    ("x*y <= 2", "x y: real", "x**2 + y**2 == 5; x**3 + y**3 == 9 - 1/100"),
    ("x < 10**6", "x y: natural", "x**2 - 2*y**2 == 1 or x == 3*y + 10**7"),
    # In a narrow valley
    ("(a**2 + b**2 + c**2)**2 >= 3.0001*(a**3*b + b**3*c + c**3*a)", "a b c: real", ""),
    ("a**b + b**a > 1.001", "a b: positive", ""),
    ("a/(b+c) + b/(c+d) + c/(d+a) + d/(a+b) > 2 + (a-b)**2/(a+b+c+d)**2/5", "a b c d: positive", ""),
    ("log(1 + x*y) + (x - 3*y)**2 + (y - 7)**2 > 4.9960", "x y: positive", "x*y > 100"),
    ("x*log(x) > -1/E", "x: positive", ""),
    ("exp(x) + exp(y) > 2*x + 3*y + 5 - 2*log(2) - 3*log(3)", "x y: real", ""),
    # Connectives, cases and ranges
    ("x**2 != 2", "x: real", ""),
    ("exp(x) != 3*y", "x: real; y: positive", ""),
    ("x < 1 or x > 1 + 10**-40", "x: real", ""),
    ("not (x*y == 7 and x + y == 6)", "x y: real", ""),
    ("Piecewise((sin(x)/x, x != 0), (0, True)) != 0", "x: [-1, 1]", ""),
    ("Piecewise((1, x + 3*y == 11), (0, True)) == 0", "x y: real", ""),
    ("Integral(Piecewise((t, t < x), (0, True)), (t, 0, 1)) == x**2/2", "x: [0, 1.01]", ""),
    ("Derivative(Piecewise((x**2, x > 1), (x, True)), x) == 1", "x: real", "defined"),
    ("ForAll(binomial(n, k) <= 2**(n - 1), (k, 0, n))", "n: natural", ""),
    ("ForAll(x**k <= k*100, (k, 1, oo))", "x: [0, 1.001]", ""),
    ("sin(x) == x + O(x**4, (x, 0))", "", ""),
    ("log(1 + a*x) == a*x + O(x**2*log(1 + x), (x, 0))", "a: real", ""),
    ("harmonic(n) == log(n) + O(1/n, (n, oo))", "", ""),
    # At a large integer
    ("gcd(n**5 + 5, (n + 1)**5 + 5) == 1", "n: natural", ""),
    ("gcd(n**17 + 9, (n + 1)**17 + 9) == 1", "n: natural", ""),
    ("ceiling(2/(2**(1/n) - 1)) == floor(2*n/log(2))", "n: integer", "n >= 2"),
    ("floor(n*sqrt(2)) == floor(n*1.41421356237)", "n: natural", "n < 10**6"),
    ("Abs(sin(n)) > n**-1.3", "n: integer", "n > 400"),
    ("Mod(2**n, n) != 2", "n: integer", "n > 2; Mod(n, 11) == 0; n != 11"),
    ("991*n**2 + 1 != floor(sqrt(991*n**2 + 1))**2", "n: integer", "n >= 1"),
    ("Sum(1/k, (k, 1, n)) < log(n) + 0.5772156649 + 1/(2*n)", "n: integer", "n >= 1"),
    ("Mod(n**2 + n + 41, m) != 0", "n m: natural", "2 <= m < n**2 + n + 41"),
    # By less than the working precision
    ("Sum(exp(-k**2/100), (k, -oo, oo)) == 10*sqrt(pi)", "", ""),
    ("tanh(x) + exp(-3000) == sinh(x)/cosh(x)", "x: real", "x > 1"),
]
TRUE = [
    ("sqrt(a) + sqrt(b) + sqrt(c) <= sqrt(3)", "a b c: positive", "a + b + c == 1"),
    ("x == -log(x)", "x: real", "x*exp(x) == 1"),
    ("x**5 == x**2 + x + 1", "x: real", "x**3 == x + 1"),
    ("Abs(1 + z)**2 == 2 + 2*re(z)", "z: complex", "Abs(z) == 1"),
    ("y*exp(y) <= x*exp(x)", "x: positive; y: [0, x]", ""),
    ("sqrt(x**2) == x or sqrt(x**2) == -x", "x: real", ""),
    ("x > 0 or 1/(x - 1) < 0", "x: real", ""),
    ("ForAll(binomial(n, k) <= 2**n, (k, 0, n))", "n: natural", ""),
    ("exp(a + x) == exp(a)*(1 + x) + O(x**2, (x, 0))", "a: real", ""),
    ("harmonic(n) == log(n) + EulerGamma + O(1/n, (n, oo))", "", ""),
    ("Sum(r**k, (k, 0, oo)) == 1/(1 - r)", "r: real", "defined"),
    ("Sum(k, (k, 1, n)) == n*(n + 1)/2", "n: integer", "defined"),
    ("log(x) <= x - 1", "x: real", "defined"),
    ("e <= a", "a b c d e: real", "10**6 < e; e <= d; d <= c; c <= b; b <= a; a < 10**6 + 1"),
]
# fmt: on


@pytest.mark.parametrize("written", FALSE, ids=lambda written: written[0])
def test_a_false_statement_is_refuted_by_the_search_alone(written):
    assert searched(*written)[1]


@pytest.mark.parametrize("written", TRUE, ids=lambda written: written[0])
def test_a_true_statement_has_allowed_points_and_evidence(written):
    search, found = searched(*written)
    support = search.support(0)
    assert (found, search.valueless, support.doubt, support.shortfall) == (None, None, "", "")
    assert search.allowed


@pytest.mark.parametrize(
    ("written", "mend"),
    [
        (("Sum(r**k, (k, 0, n)) == (1 - r**(n+1))/(1 - r)", "n: natural; r: real"), "given: [r != 1]"),
        (("log(x) <= x - 1", "x: real"), "given: [x > 0]"),
        (("sqrt(1 - x) >= 0", "x: real", "x > Max(0, -1)"), 'given: ["x > Max(0, -1)", x <= 1]'),
        (("Sum(1, (k, 1, n/2)) == n/2", "n: natural"), "given: [integer(n/2)]"),
        (("Sum(1, (k, 1, n)) == n", "n: integer"), "given: [n >= 0]"),
        (("1/(x**2 - 2)**2 > 0", "x: real"), "given: [x**2 - 2 != 0]"),
        (("1/(x + 3*y - 11)**2 > 0", "x y: real"), "given: [x + 3*y - 11 != 0]"),
        (("tan(x)*cos(x) == sin(x)", "x: real"), "given: [cos(x) != 0]"),
        (("Sum((k-2)/(k-2), (k, 1, n)) == n", "n: natural"), "given: [defined]"),
        (("Piecewise((1, x > 0), (1, x < 0)) == 1", "x: real"), "given: [defined]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_point_with_no_value_gives_the_hypothesis_to_paste(written, mend):
    parsed = statement(*written)
    decision = decide(parsed)
    assert (decision.outcome, decision.mend) == ("inconclusive", mend)
    assert mend in decision.message
    mended = parse(written[0], parsed.source["for"], given=yaml.safe_load(mend)["given"])
    assert decide(mended).outcome == "passed"


def test_a_counterexample_outranks_a_point_with_no_value():
    assert decide(statement("1/x < 10**9", "x: [0, 1]")).outcome == "refuted"


def test_under_defined_a_point_counts_only_if_every_line_has_a_value():
    lines = ["x > 0 or x < 0", "x/x == 1"]
    assert decide(statement(lines, "x: real", "defined")).outcome == "passed"
    assert decide(statement(lines, "x: real")).outcome == "refuted"


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (("x == x", "x: positive", "x < 0"), "No value of x"),
        (("x == x", "x y: real", "x < y; y < x"), "z3 finds"),
        (("n == 7", "n: integer", "0 < 3*n < 2"), "z3 finds"),
        (("x == x", "x: real", "exp(x) < x"), "none was found"),
        (("x == x", "x: real", "1/(x - x) > 0"), "z3 finds"),
        (("1/(x - x) == 1/(x - x)", "x: real", "defined"), "no value anywhere"),
    ],
)
def test_hypotheses_that_nothing_satisfies_are_vacuous(written, words):
    decision = decide(statement(*written))
    assert decision.outcome == "vacuous"
    assert words in decision.message


@pytest.mark.parametrize(
    ("written", "mend"),
    [
        (("sqrt(x**2) == x", "x: real"), "given: [x >= 0]"),
        (("n**2 <= 2**n", "n: natural"), "given: [n >= 4]"),
        (("a**2 <= a*b", "a b: positive"), "given: [a <= b]"),
        (("(x + 1)**2 == x**2 + 1", "x: [0, 1]"), ""),
    ],
)
def test_a_refutation_names_a_usual_hypothesis_that_would_save_it(written, mend):
    decision = decide(statement(*written))
    assert (decision.outcome, decision.mend) == ("refuted", mend)


def test_a_refutation_names_the_first_line_that_fails():
    lines = ["(x + 1)**2 == x**2 + 2*x + 1", "0 <= x**2 < 10**9", "x == x + 1"]
    result = run_formula({"formula": lines, "for": {"x": "real"}})
    assert [line["result"] for line in result["lines"]] == ["proved", "proved", "refuted", "undecided"]
    assert result["witness"].startswith("line 2, link 2, at x = ")
    assert result["witness_tex"][-1] == r"\text{right} = 1000000000"


def test_a_witness_is_exact_and_plain():
    assert decide(statement("(x + 1)**2 == x**2 + 1", "x: real")).witness == "at x = 1: left = 4, right = 2"
    assert decide(statement("x**2 != 2", "x: positive")).witness.startswith("at x = sqrt(2): ")


@pytest.mark.parametrize(
    "case",
    json.loads(Path(__file__).with_name("unsound.json").read_text()),
    ids=lambda case: case["why"][:40],
)
def test_a_formula_that_was_once_misjudged_is_not(case):
    try:
        decision = decide(parse(case["check"]["formula"], case["check"].get("for", {})), advise=False)
    except FormulaError as error:
        assert "no derivative in it" in str(error)
        return
    assert INTERNAL_ERROR not in decision.message
    assert decision.outcome != {"holds": "passed", "refuted": "refuted"}[case["never"]]


def test_a_vector_of_one_fraction_does_not_look_like_a_column():
    assert r"\text{left} = \left(1/3\right)" in decide(parse("x/3 == x", {"x": "vector(1)"})).witness_tex
