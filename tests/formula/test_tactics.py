"""Each general method proves a statement that needs it, and proves nothing once the statement is made
false.
"""

import pytest

from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import prove

ABC = dict.fromkeys("abc", "positive")
VECTORS = {"n": "size", "x": "vector(n)", "y": "vector(n)", "z": "vector(n)"}
CONSTANTS = {"n": "size", "L": "positive", "mu": "positive", "eta": "positive"}
POINTS = {"x": "vector(n)", "s": "vector(n)"}
SEQUENCES = {"a": "sequence", "b": "sequence", "n": "natural", "q": "positive"}
STEP = "x - eta*grad(f, x)"

# The formula has a blank, which the first filling makes true and the second false.
CASES = {
    "products of hypotheses": ("x*y <= {}", "6", "5.9", {"x": ["0", "2"], "y": ["0", "3"]}, []),
    "kinks": ("Abs(x - y) + Abs(y) >= {}*Max(x, -x)", "1", "1.01", {"x": "real", "y": "real"}, []),
    "cases": ("Piecewise((x, x > 1), (1, True)) >= {}", "1", "1.01", {"x": "real"}, []),
    "a disjunction": ("x**2 >= {}", "4", "4.1", {"x": "real"}, ["x <= -2 or x >= 3"]),
    "whole steps": ("n*n >= {}*n", "1", "1.1", {"n": "integer"}, ["n > 0"]),
    "multiples of equations": (
        "x**3 + y**3 == {}",
        "9",
        "10",
        {"x": "complex", "y": "complex"},
        ["x**2 + y**2 == 5", "x + y == 3"],
    ),
    "a tight sum of squares": ("a/(b + c) + b/(c + a) + c/(a + b) >= {}", "3/2", "1.501", ABC, []),
    "homogenising": ("a*b*c <= {}", "1", "0.999", ABC, ["a*b + b*c + c*a == 3"]),
    "bounds on roots": (
        "sqrt(a + 3*b) + sqrt(b + 3*c) + sqrt(c + 3*a) <= {}",
        "6",
        "5.99",
        ABC,
        ["a + b + c == 3"],
    ),
    "differences": ("a**20 + b**20 + c**20 >= {}*(a**19*b + b**19*c + c**19*a)", "1", "1.001", ABC, []),
    "the triangle inequality": ("norm(x - z) <= norm(x - y) + {}*norm(y - z)", "1", "0.99", VECTORS, []),
    "a vanishing norm": ("x == {}*y", "1", "2", VECTORS, ["norm(x) == 1", "norm(y) == 1", "dot(x, y) == 1"]),
    "a symbolic step": (
        f"norm({STEP} - s)**2 <= (1 - {{}}*eta*mu)*norm(x - s)**2",
        "1",
        "2.1",
        {**CONSTANTS, "f": "convex(n, strong=mu, smooth=L)", **POINTS},
        ["mu < L", "eta <= 1/L", "grad(f, s) == 0"],
    ),
    "subgradients": (
        "Abs(f(x) - f(s)) <= {}*L*norm(x - s)",
        "1",
        "0.99",
        {**CONSTANTS, "f": "convex(n, lipschitz=L)", **POINTS},
        [],
    ),
    "a closed form": ("Sum(k**2, (k, 1, n)) == n*(n + 1)*(2*n + {})/6", "1", "2", {"n": "natural"}, []),
    "a recurrence": (
        "a[n] <= {}*q**n*a[0]",
        "1",
        "0.9",
        SEQUENCES,
        ["ForAll(a[k] <= q*a[k - 1], (k, 1, n))"],
    ),
    "two steps back": (
        "a[n] <= {}**n",
        "2",
        "1.5",
        SEQUENCES,
        ["a[0] == 1", "a[1] == 1", "ForAll(a[k + 2] == a[k + 1] + a[k], (k, 0, oo))"],
    ),
    "telescoping": (
        "q*Sum(b[k], (k, 0, n)) <= {}*a[0]",
        "1",
        "0.9",
        SEQUENCES,
        ["ForAll(a[k] >= 0 and a[k + 1] <= a[k] - q*b[k], (k, 0, oo))"],
    ),
    "shifted ranges": ("Sum(a[k + 1], (k, 0, n)) == Sum(a[k], (k, 1, n + {}))", "1", "2", SEQUENCES, []),
}


def is_proved(formula, kinds, given):
    return all(prove(parse(formula, kinds, given=given), thorough=True).proved)


@pytest.mark.parametrize(("formula", "true", "false", "kinds", "given"), CASES.values(), ids=CASES)
def test_a_true_statement_is_proved_and_its_false_twin_is_not(formula, true, false, kinds, given):
    assert is_proved(formula.format(true), kinds, given)
    assert not is_proved(formula.format(false), kinds, given)


def test_a_line_that_is_not_proved_does_not_help_the_next():
    assert prove(parse(["x >= 1", "x > 0", "x**2 >= 0"], {"x": "real"}), thorough=True).proved == [
        False,
        False,
        True,
    ]
