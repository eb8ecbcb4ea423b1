"""The kernel proves inequalities in exp and log, and facts on random variables, but no false twin."""

import pytest

from ledger.formula.kernel.check import check
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.terms import num, sym
from ledger.formula.syntax import parse
from ledger.formula.tactics.encoding import encode
from ledger.formula.tactics.prove import prove

ANY, VECTOR = "X Y: random", "n: size; g: random(vector(n))"
STANDARD = "n: size; A: symmetric(n); u: vector(n); z: Normal(zeros(n), eye(n))"
STEP = (
    f"{VECTOR}; L eta: positive; f: smooth(n, L); x: vector(n)"
    " | Expectation(g) == grad(f, x); Expectation(norm(g)**2) <= 1"
)

# Symbols and hypotheses, a true formula, and the change to it that makes it false
# fmt: off
TWINS = {
    "tangent": ("x: real", "exp(x) >= 1 + x", ">=", ">"),
    "logs of both sides": ("n e d: positive | n >= log(2/d)/e**2", "2*exp(-n*e**2) <= d", "2*exp", "3*exp"),
    "Young": ("a b p: positive | p > 1", "a*b <= a**p/p + b**(p/(p - 1))*(p - 1)/p", "a*b", "2*a*b"),
    "base that may vanish": ("r: real; k: natural | 0 <= r <= 1", "(1 - r)**k <= exp(-k*r)", "<=", "<"),
    "first derivative": ("x: real | x >= -1/2", "log(1 + x) >= x - x**2", "x**2", "x**2/2"),
    "higher derivatives": ("x: positive", "sin(x) >= x - x**3/6", "/6", "/7"),
    "turning point": ("x: positive", "x*log(x) >= -1/E", "/E", "/3"),
    "concave between two ends": ("x: real | 0 <= x <= pi/2", "sin(x) >= 2*x/pi", "2*x", "3*x"),
    "tight at infinity": ("x: positive", "(1 + 1/x)**(x + 1/2) >= E", "1/2", "1/3"),
    "parameter": ("p q: real | 0 < p < 1; 0 < q < 1",
                  "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", "2*(", "3*("),
    "Markov": (f"{ANY}; a: positive | X >= 0", "Probability(X >= a) <= Expectation(X)/a", "/a", "/a**2"),
    "exponential Markov": ("X: random; t a: positive | defined",
                           "Probability(X >= a) <= exp(-t*a)*Expectation(exp(t*X))", "-t*a", "-2*t*a"),
    "Cantelli": (f"{ANY}; t: positive | Expectation(X) == 0; Expectation(X**2) == 1",
                 "Probability(X >= t) <= 1/(1 + t**2)", "1 + t", "2 + t"),
    "union": (ANY, "Probability(X + Y > 2) <= Probability(X > 1) + Probability(Y > 1)", "> 2", "> 1"),
    "Cauchy–Schwarz": (ANY, "Expectation(X*Y)**2 <= Expectation(X**2)*Expectation(Y**2)", "Y**2", "Y**4"),
    "weights": ("X: random | X >= 0", "Expectation(X**2)**2 <= Expectation(X)*Expectation(X**3)", "<=", ">="),
    "Jensen": ("X: random | X > 0; defined", "Expectation(log(X)) <= log(Expectation(X))", "<=", ">="),
    "bounded exponent": ("X: random | X <= 1; Expectation(X) == 0",
                         "Expectation(exp(X)) <= 1 + Expectation(X**2)", "X**2", "X**2/2"),
    "covariance": (VECTOR, "Expectation(outer(g, g)) >> outer(Expectation(g), Expectation(g))", ">>", "<<"),
    "stochastic step": (STEP, "Expectation(f(x - eta*g)) <= f(x) - eta*norm(grad(f, x))**2 + L*eta**2/2",
                        "**2/2", "**2/3"),
    "independence": ("X: random; Y: Gamma(2, 3)", "Expectation(X*Y**2) == 54*Expectation(X)", "54", "36"),
    "moments": ("r: positive; X: Poisson(r)", "Expectation((X - r)**3) == r", "**3", "**4"),
    "generating function": ("t: real; X: Exponential(2) | t < 2", "Expectation(exp(t*X)) == 2/(2 - t)",
                            "(t*X)", "(2*t*X)"),
    "Hoeffding": ("p t: real; X: Bernoulli(p)", "Expectation(exp(t*(X - p))) <= exp(t**2/8)", "/8", "/9"),
    "two values": ("p: real; X: Bernoulli(p)", "Expectation(Abs(X - 3)) == 3 - p", "- p", "+ p"),
    "Chernoff": ("t: positive; X: Normal(0, 1)", "Probability(Abs(X) >= t) <= 2*exp(-t**2/2)", "2/2", "2"),
    "Isserlis": (STANDARD, "Expectation(dot(z, A @ z)*dot(u, z)**2) == trace(A)*dot(u, u) + 2*dot(u, A @ u)",
                 "2*dot", "dot"),
    "sample mean": ("n: size; z: iid(n, Uniform(-1, 1))", "Expectation(Sum(z[i], (i, 1, n))**2) == n/3",
                    "n/3", "n**2/3"),
}
# fmt: on


def attempt(setting, formula):
    symbols, _, given = setting.partition(" | ")
    groups = (group.split(": ") for group in symbols.split("; "))
    kinds = {name: kind for names, kind in groups for name in names.split()}
    return prove(parse(formula, kinds, given=given.split("; ") if given else ()), False)


@pytest.mark.parametrize("name", TWINS)
def test_the_true_formula_is_proved_and_its_twin_is_not(name):
    setting, formula, old, new = TWINS[name]
    assert all(attempt(setting, formula).proved)
    assert not all(attempt(setting, formula.replace(old, new)).proved)


@pytest.mark.parametrize("name", ["tangent", "first derivative"])
def test_a_proof_that_evaluates_no_constant_is_exact(name):
    assert attempt(*TWINS[name][:2]).grade == "exact"


@pytest.mark.parametrize("kind", ["random", "Exponential(1)"])
def test_a_mean_that_may_be_infinite_has_no_proved_value(kind):
    assert attempt(f"X: {kind}", "Expectation(exp(2*X)) >= 0").proved == [False]


def test_a_bound_with_room_to_spare_is_certified_on_a_tree_of_boxes():
    kinds = {"x": ["0", "2"], "y": ["-1", "1"]}
    found = prove(parse("exp(sin(3*x))*cos(x*y) + y < 3.6", kinds), True)
    assert (found.proved, found.grade) == ([True], "certified")
    assert found.how == ["by ball arithmetic on a tree of boxes"]


def boxes_show(formula, low, high, tree):
    statement = parse(formula, {"x": ["-1", "1"]})
    step = ["boxes", [statement.links[0].claim, [[low, sym("x"), high]], tree]]
    return check(statement, encode([step])).proved == [True]


def test_the_kernel_accepts_a_tree_that_covers_the_box():
    assert boxes_show("exp(x) > x + 1/2", num(-1), num(1), "00..00..0..")


@pytest.mark.parametrize(
    ("formula", "low", "high", "tree"),
    [
        ("exp(x) > x + 1/2", num(-1), num(1), "."),  # too coarse
        ("x < 1/2", num(-1), num(1), "0."),  # the upper half is left out
        ("x < 1/2", num(-1), num(1), ""),
        ("x < 1/2", num(-1), num(0), "."),  # the symbol is not known to lie in the box
        ("x < 1/2", num(-1), sym("x"), "."),  # an end is not a number
        ("x < 2", num(-1), num(1), ".."),
        ("x < 2", num(-1), num(1), "1.."),
        ("0/x < 1", num(-1), num(1), "0.."),  # it has no value at 0
        ("sqrt(x) < 9", num(-1), num(1), "0.."),  # it is not real
    ],
)
def test_the_kernel_refuses_a_faulty_tree(formula, low, high, tree):
    with pytest.raises(Rejected):
        boxes_show(formula, low, high, tree)
