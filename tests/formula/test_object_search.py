"""The search for counterexamples among vectors, matrices, functions, random variables and sequences."""

import json
from pathlib import Path

import math_core
import pytest

from ledger.formula.decide import decide
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.statement import read_statement
from ledger.formula.refute.objects import ObjectSearch
from ledger.formula.syntax import parse

SMOOTH = "n: size; L: positive; f: convex(n, smooth=L); x s: vector(n)"
SQUARE = "n: size; A B: matrix(n, n)"


def statement(kinds, formula, *given):
    groups = (group.split(":") for group in kinds.split(";"))
    symbols = {name: kind.strip() for names, kind in groups for name in names.split()}
    return read_statement({"formula": [formula], "for": symbols, "given": list(given)}, internal=True)


def searched(statement):
    with precision(128):
        search = ObjectSearch(statement)
        return search, search.first_look() or search.thorough(range(len(statement.links)))


def witness(*parts):
    _, found = searched(statement(*parts))
    assert found
    for tex in found.tex:
        assert math_core.LatexToMathML().convert_with_local_state(tex, displaystyle=False)
    return found


def holds(statement):
    search, found = searched(statement)
    supports = [search.support(link) for link in range(len(statement.links))]
    assert not found, found.text
    return search.allowed and not search.valueless and not any(s.shortfall or s.doubt for s in supports)


def sample(truth, step):
    cases = json.loads(Path(__file__).with_name("textbook.json").read_text())
    checks = [case["check"] for case in cases if case["truth"] is truth][::step]
    return [parse(c["formula"], c["for"], let=c.get("let"), given=c.get("given", ())) for c in checks]


def test_false_textbook_statements_are_refuted():
    found = [bool(searched(false)[1]) for false in sample(False, 7)]
    assert sum(found) >= 0.9 * len(found)


def test_true_textbook_statements_hold():
    assert all(holds(true) for true in sample(True, 23))


def test_a_witness_has_the_least_size_and_small_entries():
    found = witness(SQUARE, "(A @ B - B @ A)**2 @ A == A @ (A @ B - B @ A)**2")
    place = found.text.partition(":")[0]
    assert place.startswith("at n = 3,") and found.exact
    assert set(place.removeprefix("at n = 3,")) <= set("AB=[], -012")


def test_a_tight_constant_is_refuted_by_values_and_gradients():
    found = witness(SMOOTH, "f(x - grad(f, x)/L) - f(s) <= L/6.1*norm(x - s)**2", "grad(f, s) == 0")
    assert found.text.startswith("at n = 1,") and found.text.count("grad(f,") == 3


def test_a_random_witness_is_a_finite_distribution():
    found = witness("X: random", "Expectation(X**2) == Expectation(X)**2")
    assert found.text.count("Probability(X = ") == 2


def test_a_witness_names_the_index_that_fails_and_how_its_sequence_goes_on():
    found = witness(
        "a: sequence", "ForAll(a[j] < 4, (j, 0, oo))", "a[0] == 1", "ForAll(a[k + 1] == 2*a[k], (k, 0, oo))"
    )
    assert "j = 2" in found.text and "recurrence" in found.text


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("a[0] <= 0", "ForAll(a[k] >= 0 and a[k + 1] <= a[k] - a[0]/1000, (k, 0, oo))"),
        ("a[0] <= 0", "ForAll(a[k] <= 10**9 and a[k + 1] == 2*a[k], (k, 0, oo))"),
        ("a[0] == 0", "ForAll(Abs(a[k]) <= 10**9 and a[k + 1] == a[k] + a[0]/(k + 1), (k, 0, oo))"),
        ("a[0] <= 0", "ForAll(a[k] >= a[0] and Sum(a[j], (j, 0, k)) <= 10**6, (k, 0, oo))"),
        ("a[0] != 100", "ForAll(a[k + 1] == a[k] - 1 + 0/a[k], (k, 0, oo))"),
        ("a[0] <= 0", "ForAll(a[k] >= a[0], (k, 0, oo)) and Sum(a[k], (k, 0, oo)) <= 10**6"),
    ],
)
def test_a_start_that_cannot_go_on_for_ever_refutes_nothing(formula, given):
    decision = decide(statement("a: sequence", formula, given), advise=False)
    assert decision.outcome in ("passed", "inconclusive") and "internal" not in decision.message


@pytest.mark.parametrize(
    ("kinds", "formula", "given"),
    [
        (SQUARE, "inv(A) @ A == eye(n)", "det(A) != 0"),
        ("n: size; x: vector(n)", "norm(x/norm(x)) == 1", "norm(x) != 0"),
        (SQUARE, "lambda_min(A) <= trace(A)/n", "A.T == A"),
        ("n: size; x: vector(n)", "x[2]**2 <= norm(x)**2", "defined"),
    ],
)
def test_a_point_with_no_value_comes_with_a_hypothesis_that_excludes_it(kinds, formula, given):
    search, found = searched(statement(kinds, formula))
    assert not found and search.valueless.given == given
    assert holds(statement(kinds, formula, given))


@pytest.mark.parametrize(
    ("kinds", "formula", "remedy"),
    [
        ("n: size; A: matrix(n, n); x: vector(n)", "Gradient(dot(x, A @ x), x) == 2*A @ x", "A.T == A"),
        ("n: size; A: symmetric(n)", "trace(A) >= lambda_max(A)", "A >> 0"),
        (SMOOTH + "; eta: positive", "f(x - eta*grad(f, x)) <= f(x)", "eta <= 2/L"),
        ("X: random", "Probability(X >= 1) <= Expectation(X)", "X >= 0"),
    ],
)
def test_the_usual_remedy_is_offered_first(kinds, formula, remedy):
    assert witness(kinds, formula).remedies[0] == remedy


@pytest.mark.parametrize(
    ("kinds", "true", "false", "given"),
    [
        ("X Y: random", "mean(X*Y) == mean(X)*mean(Y)", "mean(X*X) == mean(X)*mean(X)", "independent(X, Y)"),
        (
            "n: size; A: symmetric(n)",
            "A @ lowest(A) == lambda_min(A)*lowest(A)",
            "A @ lowest(A) == lambda_max(A)*lowest(A)",
            "True",
        ),
        ("m n: size", "first_part(m, n).T @ last_part(m, n) == 0", "last_part(m, n)[1, 1] == 1", "True"),
        ("n: size; i: real", "norm(basis(n, i)) == 1", "basis(n, i)[1] == 1", "integer(i) and 1 <= i <= n"),
        ("n: size; f: function(n); x: vector(n)", "hessian(f, x) >> 0", "hessian(f, x) == 0", "convex(f)"),
    ],
)
def test_what_only_lemmas_name_is_evaluated(kinds, true, false, given):
    assert holds(statement(kinds, true, given))
    assert witness(kinds, false, given)


def test_an_estimate_never_refutes():
    false = statement("X Y: Beta(2, 3)", "Probability(X*Y + X <= Y**2) >= 0.9")
    search, found = searched(false)
    assert not found and search.support(0).doubt


def test_the_scope_gives_the_sizes_tried():
    search, _ = searched(statement("n: size; x: vector(n)", "norm(x) >= x[1]"))
    assert search.support(0).scope.startswith("of sizes 1 to ")


def test_an_oversized_problem_is_inconclusive():
    decision = decide(statement("A B: pd(900)", "det(A + B) >= 2*det(A)"))
    assert decision.outcome == "inconclusive" and "work limit" in decision.message


def test_a_bound_on_the_values_at_every_step_is_met_only_by_a_function_that_stays_above_it():
    kinds = "n: size; B: real; f: smooth(n, 1); x: sequence(vector(n))"
    given = "ForAll(x[k + 1] == x[k] - grad(f, x[k]) and f(x[k]) >= B, (k, 0, oo))"
    assert holds(
        statement(kinds, "f(x[0]) - norm(grad(f, x[0]))**2/2 - norm(grad(f, x[1]))**2/2 >= B", given)
    )
    assert witness(kinds, "f(x[0]) - norm(grad(f, x[0]))**2 >= B", given)
