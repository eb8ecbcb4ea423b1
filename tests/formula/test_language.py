"""What the statement language means, and what it refuses."""

import math_core
import pytest

from ledger.formula.decide import decide
from ledger.formula.language.printer import to_text
from ledger.formula.language.typeset import to_tex
from ledger.formula.syntax import FormulaError, parse

KINDS = {
    "m": "size",
    "n": "size",
    "t": "real",
    "x": "vector(n)",
    "y": "vector(n)",
    "A": "matrix(m, n)",
    "a": "sequence",
}


def meaning(formula, **let):
    return to_text(
        parse(formula, KINDS, let={head.replace("_of_u", "(u)"): body for head, body in let.items()})
        .links[0]
        .claim
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("A @ A == A", r"`@` is given a matrix\(m, n\) and a matrix\(m, n\)"),
        ("x + t == x", r"`\+` is given a vector\(n\) and a number"),
        ("A @ x == x", r"`==` is given a vector\(m\) and a vector\(n\)"),
        ("x*y == 0", r"dot\(x, y\)"),
        ("x <= y", r"`<=` is given a vector\(n\)"),
        ("trace(A) == 0", r"`trace` is given a matrix\(m, n\)"),
        ("A >> 0", "shapes do not fit"),
        ("x.T == y.T", "only beside `@`"),
        ("x[0] == 1", "count from 1"),
        ("A[1] == 1", r"A\[i, j\]"),
        ("eye(t) == eye(t)", "kind `size`"),
        ("block([[A, A.T]]) == A", "beside"),
        ("t + O(t) > 0", "last term of an equation"),
        ("Piecewise(t, t > 0) == t", "not written in its form"),
        ("ForAll(a[k], (k, 0, oo))", "shapes do not fit"),
        ("lowest(A.T @ A) == x", "Unknown function"),
    ],
)
def test_a_fault_names_its_cause(formula, message):
    with pytest.raises(FormulaError, match=message):
        parse(formula, KINDS)


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ({"x": "vector(n)", "n": "size"}, "Undeclared symbol `n`"),
        ({"x": "vectr(2)"}, "Did you mean `vector`"),
        ({"x": "convex(2, smoth=1)"}, "smooth=..."),
        ({"X": "random", "x": "Normal(X, 1)"}, "cannot be random"),
        ({"x": "sequence(random)"}, "cannot hold `random`"),
    ],
)
def test_a_faulty_kind_is_refused(kinds, message):
    with pytest.raises(FormulaError, match=message):
        parse("1 == 1", kinds)


def test_a_transposed_vector_is_a_row():
    assert meaning("x.T @ y == 0") == "dot(x, y) == 0"
    assert meaning("x @ y.T == 0") == "outer(x, y) == zeros(n, n)"
    assert meaning("x @ (y.T @ A.T) == 0") == "outer(x, A.T.T @ y) == zeros(n, m)"


def test_a_definition_sees_the_bound_variable_and_an_argument_is_not_captured():
    assert meaning("Derivative(g, t) == 0", g="t**2") == "Derivative(t**2, t) == 0"
    inner = {"h_of_u": "Sum(u*k, (k, 1, 2))"}
    assert meaning("Sum(h(k), (k, 1, 3)) == 0", **inner) == "Sum(Sum(k*k', (k', 1, 2)), (k, 1, 3)) == 0"


def test_a_definition_cannot_use_itself():
    with pytest.raises(FormulaError, match="before it is defined"):
        parse("g == 0", {}, let={"g": "g + 1"})


def test_definitions_that_double_are_refused_or_shared():
    let = {"g0(u)": "u*u", **{f"g{k + 1}(u)": f"g{k}(u) + g{k}(u + 1)" for k in range(40)}}
    assert len(parse("g40(1) > 0", {}, let={**let}).source["let"]) == 41


def test_each_link_is_named_and_only_the_definitions_in_use_are_kept():
    statement = parse(["0 <= g <= 2*g", "g >= 0"], {"t": "real"}, let={"idle": "1", "g": "t**2"})
    assert [link.name for link in statement.links] == ["line 1, link 1", "line 1, link 2", "line 2"]
    assert statement.source["let"] == {"g": "t**2"}


def test_hypotheses_and_conclusion_are_typeset_as_one_statement():
    tex = to_tex(parse("t**2 <= t", {"t": "real"}, given=["0 <= t <= 1", "defined"]))
    assert tex.index(r"0 \le t \le 1") < tex.index("has a value") < tex.index(r"{t}^{2} \le t")
    assert math_core.LatexToMathML().convert_with_local_state(tex, displaystyle=True).startswith("<math")


def test_or_needs_a_value_only_for_the_part_that_is_true():
    assert decide(parse("t == 0 or t/t == 1", {"t": "real"})).trusts == ("kernel",)


@pytest.mark.parametrize(
    "check",
    [
        "{formula: A == A, for: {n: size, A: matrix(n, n)}}",
        "{formula: x >= 0, for: {x: real}, given: [Max(x, 0) == x]}",
    ],
)
def test_text_that_yaml_has_split_at_a_comma_is_a_fault_that_says_so(folder, check):
    folder.write("claims/a.yaml", f"claims:\n  - {{id: a, status: proved, statement: A., check: {check}}}\n")
    assert folder.run("lint") == 2
    assert "YAML has split this at a comma" in folder.output


def test_a_file_s_definitions_serve_its_formulas_and_a_change_to_one_is_seen(folder):
    claim = "{id: a, status: proved, statement: A., check: {formula: h(x) >= 0, for: {x: real}}}"
    folder.write("claims/a.yaml", f"let:\n  h(u): u**2\nclaims: [{claim}]")
    assert folder.verify()["a"]["trusts"] == ["kernel"]
    folder.write("claims/a.yaml", f"let:\n  h(u): u**3\nclaims: [{claim}]")
    assert folder.verify()["a"]["verdict"] == "refuted"


@pytest.mark.parametrize(
    "formula", ["Subs(Derivative(conjugate(z), z), z, w) == 1", "Subs(Derivative(log(z), z), z, w) == 1/w"]
)
def test_a_derivative_at_a_complex_point_takes_complex_steps(formula):
    assert decide(parse(formula, {"w": "complex"}, given="w != 0")).outcome == "inconclusive"


def test_variance_and_covariance_are_their_definitions():
    formula, kinds = (
        "Variance(X + Y) == Variance(X) + Variance(Y) + {}*Covariance(X, Y)",
        dict.fromkeys("XY", "random"),
    )
    assert decide(parse(formula.format(2), kinds)).trusts == ("kernel",)
    assert decide(parse(formula.format(1), kinds)).outcome == "refuted"


def test_a_side_with_no_value_is_seen_behind_one_that_cannot_be_evaluated():
    decision = decide(parse("Derivative(asin(x), x) == 1/sqrt(1 - x**2)", {"x": ["-1", "1"]}))
    assert (decision.outcome, decision.mend[:6]) == ("inconclusive", "given:")


def test_erfinv_has_no_derivative_off_the_real_line():
    slope = "Subs(Derivative(erfinv(I*t), t), t, 0)"
    assert decide(parse(f"{slope} == {slope}", {})).outcome == "inconclusive"
