"""Second derivatives of unknown maps, Taylor remainders, Hadamard products and real powers of a matrix."""

import numpy as np
import pytest
from flint import fmpq

from ledger.formula.decide import decide
from ledger.formula.kernel.enclosure import precision
from ledger.formula.refute.objects import spectra
from ledger.formula.syntax import FormulaError, parse
from ledger.formula.tactics.prove import prove

MAP = {"d": "size", "n": "size", "f": "function(d, n)", **dict.fromkeys("xuv", "vector(d)")}
VECTORS = {"n": "size", "A": "matrix(n, n)", **dict.fromkeys("xyz", "vector(n)")}
POWERS = {"n": "size", "S": "pd(n)", "H": "symmetric(n)", "U": "orthogonal(n)", "p": "real"}
RANDOM = {**VECTORS, **dict.fromkeys("XY", "random(vector(n))")}
REAL = {"c": "real"}

# A true formula, its symbols, and the change that makes it false
TWINS = [
    ("Differential(f(x), x, u) == jacobian(f, x) @ u", MAP, ("@ u", "@ v")),
    (
        "Differential(norm(f(x))**2, x, u, v)/2"
        " == dot(jacobian(f, x) @ u, jacobian(f, x) @ v) + dot(f(x), Differential(f(x), x, u, v))",
        MAP,
        ("+ dot", "- dot"),
    ),
    ("f(x + t*u) == f(x) + t*jacobian(f, x) @ u + O(t**2, (t, 0))", MAP, ("t**2", "t**3")),
    ("f(x + t*u) == f(x) + O(t, (t, 0))", MAP, ("(t, 0)", "(t, 1)")),
    ("t**2 == 1 + 2*(t - 1) + O((t - 1)**2, (t, 1))", REAL, ("(t - 1)**2", "(t - 1)**3")),
    ("t*(c + t) == c*t + O(t**2, (t, 0))", REAL, ("t*(c + t)", "t*(c + Abs(t)**(1/2))")),
    ("hadamard(x + y, x - y) == hadamard(x, x) - hadamard(y, y)", VECTORS, ("x - y", "y - x")),
    (
        "hadamard(hadamard(x, ones(n)), hadamard(y, z)) == hadamard(z, hadamard(y, x))",
        VECTORS,
        ("ones(n)", "x"),
    ),
    (
        "dot(x, hadamard(y, A @ hadamard(z, x))) == dot(z, hadamard(x, A.T @ hadamard(x, y)))",
        VECTORS,
        ("A.T", "A"),
    ),
    ("(U @ S**2 @ U.T)**p == U @ S**(2*p) @ U.T", POWERS, ("2*p", "2 + p")),
    ("dot(S**p @ U, S @ S**p @ U) == trace(S**(2*p + 1))", POWERS, ("+ 1", "- 1")),
    (
        "Differential(f(x), x, u, 2*u + v) == 2*Differential(f(x), x, u, u) + Differential(f(x), x, u, v)",
        MAP,
        ("2*D", "D"),
    ),
    ("Expectation(dot(x, X)**2) == dot(x, Expectation(outer(X, X)) @ x)", RANDOM, ("@ x", "@ y")),
    ("Expectation(dot(x, X)*Y) == Expectation(outer(Y, X)) @ x", RANDOM, ("(Y, X)", "(X, Y)")),
    ("trace(S**p) > 0", POWERS, ("> 0", "> 1")),
]


@pytest.mark.parametrize(("formula", "kinds", "change"), TWINS)
def test_a_true_formula_is_proved_and_its_false_twin_is_not(formula, kinds, change):
    assert all(prove(parse(formula, kinds), thorough=False).proved)
    assert not any(prove(parse(formula.replace(*change), kinds), thorough=False).proved)


@pytest.mark.parametrize(
    ("formula", "change"),
    [
        ("S**p @ x == s**p*x", ("s**p", "t**p")),
        ("(s - t)*dot(x, Differential(S**p, S, H) @ y) == (s**p - t**p)*dot(x, H @ y)", ("- t**p", "+ t**p")),
        ("Differential(S**p, S, outer(x, x)) == p*s**(p - 1)*outer(x, x)", ("p - 1", "p")),
    ],
)
def test_a_power_and_its_slope_are_numbers_on_eigenvectors(formula, change):
    kinds = POWERS | dict.fromkeys("xy", "vector(n)") | dict.fromkeys("st", "positive")
    given = ["norm(x) == 1", "S @ x == s*x", "S @ y == t*y", "s != t"]
    assert all(prove(parse(formula, kinds, given=given), thorough=False).proved)
    assert not any(prove(parse(formula.replace(*change), kinds, given=given), thorough=False).proved)


def test_a_wrong_second_derivative_is_refuted():
    assert decide(parse("Differential(f(x), x, u, v) == 0", MAP), advise=False).outcome == "refuted"


def test_a_power_is_differentiated_only_along_symmetric_matrices():
    formula = "Differential(S**p, S, H) == Differential(S**p, S, H)"
    assert all(prove(parse(formula, POWERS), thorough=False).proved)
    assert not any(prove(parse(formula, POWERS | {"H": "matrix(n, n)"}), thorough=False).proved)
    assert not any(prove(parse(formula, POWERS | {"S": "psd(n)"}), thorough=False).proved)
    bent = "Differential((S + c**2*U)**p, c, 1)"  # symmetric at c = 0, with a symmetric slope, but not nearby
    assert not any(prove(parse(f"{bent} == {bent}", POWERS | REAL, given="c == 0"), thorough=False).proved)


@pytest.mark.parametrize("matrix", [[[3, 1, 0], [1, 2, 1], [0, 1, 5]], [[2, 1, 1], [1, 2, 1], [1, 1, 2]]])
def test_the_slope_of_a_power_agrees_with_a_difference_quotient(matrix):
    direction = np.array([[1, -2, 3], [-2, 0, 1], [3, 1, -1]])

    def power(step):
        values, vectors = np.linalg.eigh(matrix + step * direction)
        return vectors * values ** (-1 / 3) @ vectors.T

    exact = np.frompyfunc(lambda entry: fmpq(int(entry)), 1, 1)
    with precision(128):
        slope = spectra.power_slope(exact(matrix), fmpq(-1, 3), exact(direction))
    assert slope.astype(float) == pytest.approx((power(1e-6) - power(-1e-6)) / 2e-6, abs=1e-8)


@pytest.mark.parametrize(
    "call", ["Differential(f(x), x)", "Differential(f(x), 2*x, u)", "Differential(f(x), x, 1)"]
)
def test_a_malformed_differential_is_explained(call):
    with pytest.raises(FormulaError, match="not written in its form"):
        parse(f"{call} == 0", MAP)
