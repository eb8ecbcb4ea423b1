"""Each rule, by hand: it shows what follows, and nothing when one of its premises is taken away."""

import pytest

from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import ZERO, sym
from ledger.formula.theory.lemmas import Lemma

M = "n: size; A B: matrix(n, n); x y: vector(n)"
R = "X Y: random; Z: Normal(0, 1)"
POSITIVE = "ForAll(a[k] > 0, (k, 0, oo))"
DOUBLING = "ForAll(a[k + 1] == 2*a[k], (k, 0, oo))"
CASES = "Piecewise((1/x, x > 0), (x, True))"
UNSAFE = "Sum(1/n, (k, 1, n))"


def combine(claim, *products, equations=()):
    return ["combine", [claim, list(equations), list(products)]]


def squares(basis, *rows, times=()):
    return [list(times), basis, [f"${row}" for row in rows]]


def lemma(name, **values):
    return ["lemma", [f"${name}", values]]


def derivative(symbols, given, term, value, *direction):
    left = f"dot({term}, {direction[0]})" if direction else term
    return f"{symbols} | {given} | {left} == {value}", ["differentiate", [term, *direction]]


def at_zero(body, variable="t"):
    return f"Subs(Derivative({body}, {variable}), {variable}, 0)"


def evaluated(claim):
    return f" | | {claim}", ["evaluate", [claim, "$64"]]


def combined(symbols, given, claim, *products, equations=()):
    return f"{symbols} | {given} | {claim}", combine(claim, *products, equations=equations)


def bounded(claim, *slopes):
    return (
        f"x: real | | {claim}",
        *(["differentiate", [at_zero(f, "x")]] for f in slopes),
        ["taylor", [claim]],
    )


def on_box(claim, tree, high="1", given="0 <= x; x <= 1"):
    return f"x: real | {given} | {claim}", ["boxes", [claim, [["0", "x", high]], f"${tree}"]]


def induction(given, earlier):
    step = [["instance", [DOUBLING, "_1 - 1"]], ["instance", [earlier, "_1 - 1"]]]
    step.append(combine("a[_1] > 0", equations=[["a[_1 - 1 + 1] == 2*a[_1 - 1]", "HOLE"]]))
    first = [["rewrite", ["_1 == 0"]]]
    later = [["have", ["_1 > 0"], []], lemma("order.integer-step", a="0", b="_1"), *step]
    split = ["cases", ["a[_1] > 0", "_1 == 0 or _1 != 0"], first, later]
    return f"a: sequence | {given}; {DOUBLING} | {POSITIVE}", ["induct", [POSITIVE], [split]]


def increasing(given, body, ends):
    claim = f"Subs({body}, t, b) > Subs({body}, t, a)"
    theorem = ["mean_value", [f"Integral({body}, (t, {ends}))"], []]
    slope = {"exp(t)": "exp(_1)", "-1/t": "1/_1**2"}[body]
    change = f"Subs({body}, t, b) - Subs({body}, t, a) == {slope}*(b - a)"
    return (
        f"a b: real | {given} | {claim}",
        theorem,
        combine(claim, [[slope, "b - a"]], equations=[[change, "HOLE"]]),
    )


# fmt: off
SOUND = {
    "have": ("x: real | | x**2 + 1 >= x", ["have", ["x**2 + 1 >= x"],
             [combine("x**2 + 1 >= x", squares(["x", "1"], "1", "-1/2 1"))]]),
    "have, from a contradiction": ("x: real | x > 0; x < 0 | x == 7", ["have", ["x == 7"], []]),
    "contradict": ("x: real | x**3 > 0 | x > 0",
                   ["contradict", ["x > 0"], [combine("False", [["x**3"]], [["-x", "x**2"]])]]),
    "cases": ("x: real | x > 1 or x < -1 | x != 0", ["cases", ["x != 0", "x > 1 or x < -1"], [], []]),
    "first branch": (f"x: positive | | {CASES} == 1/x", ["branch", [CASES]]),
    "second branch": (f"x: real | x <= 0 | {CASES} == x", ["branch", [CASES]]),
    "instance": (f"a: sequence | {POSITIVE} | a[3] > 0", ["instance", [POSITIVE, "3"]]),
    "induct": induction("a[0] > 0", "ForAll(a[k] > 0, (k, 0, _1 + Subs(-t, t, 1)))"),
    "outcome": (f"{R} | | surely(Abs(X) >= X)",
                ["outcome", ["surely(Abs(X) >= X)"], [lemma("order.abs-bounds", a="X_1")]]),
    "outcome of no random claim": (f"{R}; c: real | c*(X**2 + 1) > 0 | c != 0", ["outcome", ["c != 0"], []]),
    "lemma": ("x: positive | | Abs(x) == x", lemma("order.abs-nonnegative", a="x")),
    "lemma with a size": (f"{M} | | det(A.T) == det(A)", lemma("determinant.transpose", n="n", A="A")),
    "lemma on any array": (f"{M} | dot(A, A) <= 0 | A == 0", lemma("vector.definite", x="A")),
    "lemma on a family": ("n: size | | Sum(k, (k, 1, n)) == Sum(k, (k, 1, n - 1)) + n",
                          lemma("sum.last-term", F="Sum(k, (k, 1, n))", a="1", b="n")),
    "lemma on a law": (f"{R} | | Expectation(Z) == 0", lemma("law.normal-mean", m="0", s="1", X="Z")),
    "lemma on means": (f"{R} | X <= Y | Expectation(X) <= Expectation(Y)",
                       lemma("mean.monotone", X="X", Y="Y")),
    "lemma on independence": (f"{R} | | Expectation(X*Z) == Expectation(X)*Expectation(Z)",
                              lemma("mean.independent-product", X="X", Y="Z")),
    "shared part": derivative("x: real", "", "Derivative(sin(x)*sin(x), x)", "2*sin(x)*cos(x)"),
    "products": combined("x y: real", "x >= y; x + y >= 0", "x**2 >= y**2", [["x - y", "x + y"]]),
    "strict": combined("x y z: real", "x > y; y >= z", "x > z", [["x - y"]], [["y - z"]]),
    "zero factor": combined("x y: complex", "x == 0", "x*y == 0", [["x", "y"]]),
    "squares of vectors": combined(M, "", "dot(x, x) + dot(y, y) >= 2*dot(x, y)",
                                   squares(["x", "y"], "1", "-1 1")),
    "squares of matrices": combined(M, "", "dot(A, A) + dot(B, B) >= 2*dot(A, B)", squares(["A - B"], "1")),
    "frame": combined("x y: real", "x == y", "sin(x) == sin(y)", equations=[["x == y", "sin(HOLE)"]]),
    "frame of arrays": combined(M, "A == B", "A @ x == B @ x", equations=[["A == B", "HOLE_A @ x"]]),
    "rewrite an atom": ("x y: real | x == y + 1 | exp(x) == exp(1 + y)", ["rewrite", ["x == y + 1"]]),
    "rewrite a product": ("x y: real | x*y == 2 | x**2*y/(x*y + 1) == 2*x/3",
                          ["have", ["x*y + 1 > 0"], []], ["rewrite", ["x*y == 2"]]),
    "rewrite a matrix": (f"{M} | A == 2*B | A.T @ x == 2*B.T @ x", ["rewrite", ["A == 2*B"]]),
    "rewrite a transpose": (f"{M} | A.T == 2*B | A == 2*B.T", ["rewrite", ["A.T == 2*B"]]),
    "rewrite symmetry": (f"{M} | A == A.T | trace(A.T @ B) == trace(A @ B)", ["rewrite", ["A.T == A"]]),
    **{claim: evaluated(claim) for claim in [
        "pi > 3", "3 < pi", "exp(1) <= 3", "exp(1) >= 2", "exp(I) != 1", "Sum(1/k, (k, 1, 100)) > 5",
        "Product(k, (k, 1, 70)) == factorial(70)", "hyper((1,), (2,), 1) > 1", "zeta(2) < 2",
        "legendre(2, 1/2) == -1/8", "asin(1/2) > 1/2", "erfinv(1/2) > 0", "Abs(besselj(1, I)) < 1",
        "Abs(log(-1)) > 3", "besselj(1, -1) < 0", "zeta(2, 2) < 1", "zeta(-1) < 0",
    ]},
    "polynomial": derivative("x: complex", "", "Derivative(x**3 - x*x + x**0, x)", "3*x**2 - 2*x"),
    "quotient": derivative("x: real", "x != 0", "Derivative(1/x, x)", "-1/x**2"),
    "root": derivative("x: positive", "", "Derivative(sqrt(x), x)", "1/(2*sqrt(x))"),
    "whole power": derivative("x: real; n: size", "", "Derivative(x**n, x)", "n*x**(n - 1)"),
    "exponent": derivative("x: real", "", "Derivative((-2)**x, x)", "(-2)**x*log(-2)"),
    "both": derivative("x: positive", "", "Derivative(x**x, x)", "x**x*(log(x) + 1)"),
    "chain": derivative("x: positive", "", "Derivative(sin(log(x)), x)", "cos(log(x))/x"),
    "entire": derivative("x: real", "", "Derivative(besselj(1, x), x)", "(besselj(0, x) - besselj(2, x))/2"),
    "second": derivative("x: positive", "", "Derivative(log(x), x, 2)", "-1/x**2"),
    "sum": derivative("x: positive; n: size", "", "Derivative(Sum(log(x + k), (k, 1, n)), x)",
                      "Sum(1/(x + k), (k, 1, n))"),
    "sum of arrays": derivative(M, "", at_zero("Sum(k*t*x, (k, 1, n))"), "Sum(k, (k, 1, n))*x"),
    "gradient": derivative(M, "", "Gradient(norm(x)**2, x)", "2*dot(x, y)", "y"),
    "determinant": derivative(M, "det(A) != 0", "Gradient(det(A), A)", "det(A)*trace(inv(A) @ B)", "B"),
    "inverse": derivative(M, "det(A) != 0", at_zero("inv(A + t*B)"), "-inv(A) @ B @ inv(A)"),
    "function": derivative(f"{M}; f: function(n)", "", at_zero("f(x + t*y)"), "dot(grad(f, x), y)"),
    "map": derivative(f"{M}; f: function(n, n)", "", at_zero("f(x + t*y)"), "jacobian(f, x) @ y"),
    "matrix root": derivative("n: size; A: pd(n); B: symmetric(n)", "", at_zero("(A + t*B)**(1/2)"),
                              "power_slope(A, 1/2, B)"),
    "mean value": increasing("a < b", "exp(t)", "a, b"),
    "taylor": bounded("sin(x) == O(x, (x, 0))"),
    "taylor, shifted": ("x: real | | log(x) == O(x - 1, (x, 1))", ["taylor", ["log(x) == O(x - 1, (x, 1))"]]),
    "odd power of a root": derivative("x: positive", "", "Derivative(sqrt(x)**3, x)", "3*x/(2*sqrt(x))"),
    "even power of a cube": derivative("x: real", "", "Derivative((x**3)**2, x)", "6*x**5"),
    "one box": on_box("cos(x) > 1/4", "."),
    "halved boxes": on_box("cos(x) > x/2", "00..00..0.0.0.."),
    "two fresh symbols": (" | | ForAll(ForAll(j + k > 0, (j, 1, 2)), (k, 1, 2))", [
        "induct", ["ForAll(ForAll(j + k > 0, (j, 1, 2)), (k, 1, 2))"],
        [["induct", ["ForAll(j + _1 > 0, (j, 1, 2))"], [["have", ["_2 + _1 > 0"], []]]]]]),
    "taylor, second order": bounded("cos(x) - 1 == O(x**2, (x, 0))", "cos(x) - 1"),
}

UNSOUND = {
    "have with no proof": ("x: real | | x > 0", ["have", ["x > 0"], []]),
    "have with no branch": ("x: real | | x > 0", ["have", ["x > 0"]]),
    "a fact of a case leaks": ("x: real | | x > 0", ["cases", ["True", "x > 0 or x <= 0"], [], []]),
    "a rewrite of a case leaks": ("x: real | | x == 0",
                                  ["cases", ["True", "x == 0 or x != 0"], [["rewrite", ["x == 0"]]], []]),
    "contradict with no value": ("x: real | | 1/x**2 > 0", ["contradict", ["1/x**2 > 0"], []]),
    "contradict nothing": ("x: real | | x > 0", ["contradict", ["x > 0"], []]),
    "cases that leave one out": ("x: real | | x != 0", ["cases", ["x != 0", "x > 0 or x < 0"], [], []]),
    "cases of no `or`": ("x: real | x > 0 and x > 1 | x > 0 and x > 2",
                         ["cases", ["x > 2", "x > 0 and x > 1"], [], []]),
    "one case fails": ("x: real | x > 1 or x < -1 | x > 0", ["cases", ["x > 0", "x > 1 or x < -1"], [], []]),
    "a case with an empty sum": ("n: natural | | n != 0",
                                 ["cases", ["n != 0", f"n != 0 or {UNSAFE} == 0"], [], []]),
    "an undecided branch": (f"x: real | | {CASES} == x", ["branch", [CASES]]),
    "a branch with no value": ("x: real | | x != 0", ["branch", ["Piecewise((1/x, x == x), (0, True))"]]),
    "instance out of range": ("a: sequence | ForAll(a[k] > 0, (k, 0, 2)) | a[3] > 0",
                              ["instance", ["ForAll(a[k] > 0, (k, 0, 2))", "3"]]),
    "instance at a fraction": (" | | integer(1/2)", ["instance", ["ForAll(integer(k), (k, 0, 2))", "1/2"]]),
    "instance of no fact": ("a: sequence | | a[3] > 0", ["instance", [POSITIVE, "3"]]),
    "induct with no base": induction("a[0] >= 0", "ForAll(a[k] > 0, (k, 0, _1 + Subs(-t, t, 1)))"),
    "induct on itself": (f"a: sequence | | {POSITIVE}", ["induct", [POSITIVE], [["instance", [
        "ForAll(a[k] > 0, (k, 0, _1 + Subs(-t, t, 1)))", "_1"]]]]),
    "induct from a fraction": (" | | ForAll(True, (k, 1/2, 3))",
                               ["induct", ["ForAll(True, (k, 1/2, 3))"], []]),
    "an outcome leaks": (f"{R} | X > 0 | Y > 0", ["outcome", ["surely(Y > 0)"], []]),
    "cases on an outcome": (f"{R} | | surely(X > 0) or surely(X <= 0)",
                            ["outcome", ["surely(X > 0) or surely(X <= 0)"], []]),
    "lemma without its hypothesis": ("x: real | | Abs(x) == x", lemma("order.abs-nonnegative", a="x")),
    "lemma off its kind": ("x: complex | | Abs(x)**2 == x**2", lemma("order.abs-square", a="x")),
    "lemma at no value": ("x: real | | x != 0", lemma("power.of-one", x="1/x")),
    "lemma on a fractional size": ("c: real | | c >= 1", lemma("determinant.identity", n="c")),
    "lemma on a family with no value": ("n: size | | n < 0", lemma(
        "sum.last-term", F="Sum(1/k, (k, 1, n))", a="0", b="0"), ["have", ["False"], []]),
    "lemma on another law": (f"{R} | | Expectation(Z) == 1", lemma("law.normal-mean", m="1", s="1", X="Z")),
    "lemma on no law": (f"{R} | | Expectation(X) == 0", lemma("law.normal-mean", m="0", s="1", X="X")),
    "lemma on no mean": (f"{R} | | Expectation(exp(X)) == Expectation(exp(X))",
                         lemma("mean.equal", X="exp(X)", Y="exp(X)")),
    "lemma on no moments": (f"{R} | | Expectation(exp(X)*Z) == Expectation(exp(X))*Expectation(Z)",
                            lemma("mean.independent-product", X="exp(X)", Y="Z")),
    "lemma on dependence": (f"{R} | | Expectation(X*Y) == Expectation(X)*Expectation(Y)",
                            lemma("mean.independent-product", X="X", Y="Y")),
    "rewrite for ever": ("x y: real | x*y == x*y | x*y == 1", ["rewrite", ["x*y == x*y"]]),
    "a negative factor": combined("x y: real", "x >= y", "x**2 >= y**2", [["x - y", "x + y"]]),
    "not strict": combined("x y z: real", "x >= y; y >= z", "x > z", [["x - y"]], [["y - z"]]),
    "a rest of no sign": combined("x y: real", "x >= 0", "x >= y", [["x"]]),
    "no contradiction": combined("x: real", "x >= 0; x <= 0", "False", [["x"]], [["-x"]]),
    "a claim with no value": combined("x: real", "", "x/x == 1"),
    "a factor with no value": combined("x: real", "", "x**2 > 0", [["x**2", "1/x**2", "x**4/x**2"]]),
    "an indefinite matrix": combined("x y: real", "", "x*y >= 0", squares(["x", "y"], "0", "1/2 0")),
    "a barely indefinite matrix": combined("x y: real", "", "x**2 + 2*x*y + 0.999*y**2 >= 0",
                                           squares(["x", "y"], "1", "1 999/1000")),
    "a complex square": combined("x: complex", "real(x**2)", "x**2 >= 0", squares(["x"], "1")),
    "a strict square": combined("x: real", "", "x**2 > 0", squares(["x"], "1")),
    "a frame for no fact": combined("x y: real", "", "x == y", equations=[["x == y", "HOLE"]]),
    "a frame with no value": combined("x: real", "x == 0", "False", equations=[["x == 0", "x/HOLE"]]),
    "a captured frame": combined("k: real", "k == 1", "Sum(k, (k, 1, 2)) == 2",
                                 equations=[["k == 1", "Sum(HOLE, (k, 1, 2))"]]),
    "arrays that differ": combined(M, "A == B", "A @ x == B @ y", equations=[["A == B", "HOLE_A @ x"]]),
    "rewrite by no fact": ("x: real | | x == 1", ["rewrite", ["x == 1"]]),
    "rewrite a multiple": ("x: real | 2*x == 1 | x == 1", ["rewrite", ["2*x == 1"]]),
    "rewrite a sum": ("x y: real | x + y == 1 | x == 1", ["rewrite", ["x + y == 1"]]),
    "rewrite a quotient": ("x y: real | x/y == 1 | x == 1", ["rewrite", ["x/y == 1"]]),
    "rewrite a factor": ("x y: real | x*y == 1 | x == 1", ["rewrite", ["x*y == 1"]]),
    "rewrite a word": (f"{M} | A @ B == B | A == B", ["rewrite", ["A @ B == B"]]),
    "rewrite a multiple of a matrix": (f"{M} | 2*A == B | A == B", ["rewrite", ["2*A == B"]]),
    "rewrite a transpose": (f"{M} | A.T == B | A == B", ["rewrite", ["A.T == B"]]),
    "rewrite as symmetry": (f"{M} | A.T == B | A.T == A", ["rewrite", ["A.T == B"]]),
    "rewrite a bound variable": ("k: real; n: size | k == 1 | Sum(k, (k, 1, n)) == n",
                                 ["rewrite", ["k == 1"]]),
    "rewrite in a circle": ("x: real | x == x + 0*x**2 | x == 1", ["rewrite", ["x == x + 0*x**2"]]),
    **{claim: evaluated(claim) for claim in [
        "pi < 3", "3 > pi", "1 < 1", "1 > 1", "1 != 1", "exp(log(2)) != 2", "exp(1) == exp(1) + 10**(-40)",
        "I >= I", "log(0) != 1", "1/0 != 1", "erfinv(2) != 0", "Sum(1, (k, 3, 0)) == 0", "log(-1) <= 0",
        "Sum(1, (k, 1, 1/2)) == 0", "Integral(0, (t, 0, 1)) != 1", "acosh(0) >= 0", "besselj(1/2, -1) >= 0",
    ]},
    "at a kink": derivative("x: real", "", "Derivative(Abs(x), x)", "sign(x)"),
    "at a jump": derivative("x: real", "", "Derivative(floor(x), x)", "0"),
    "on a cut": derivative("x: complex", "x != 0", "Derivative(log(x), x)", "1/x"),
    "on the cut of a power": derivative("x: complex", "x != 0", "Derivative(sqrt(x), x)", "1/(2*sqrt(x))"),
    "on the cut of a tower": derivative("x: complex", "x != 0", "Derivative(x**x, x)", "x**x*(log(x) + 1)"),
    "on a cut in a sum": derivative("x: complex; n: size", "x != 0", "Derivative(Sum(log(x), (k, 1, n)), x)",
                                    "n/x"),
    "on a cut inside": derivative("x: complex", "x != 0", "Derivative(log(x), x, 2)", "-1/x**2"),
    "at a pole": derivative("x: real", "", "Derivative(0/x, x)", "0"),
    "a constant with no value": derivative("x y: real", "", "Derivative(1/y, x)", "0"),
    "a moving end": derivative("n: real", "integer(n); n >= 1", "Derivative(Sum(1, (k, 1, n)), n)", "0"),
    "a moving order": derivative("x: positive", "", "Derivative(besselj(x, 1), x)", "0"),
    "a norm at zero": derivative(M, "", "Gradient(norm(x), x)", "0", "zeros(n)"),
    "a rough function": derivative(f"{M}; f: convex(n)", "", at_zero("f(x + t*y)"), "dot(grad(f, x), y)"),
    "an unreal array": derivative(M, "", at_zero("I*t**2*x"), "0"),
    "an unreal array in a sum": derivative(M, "", at_zero("Sum(I*t**2*x, (k, 1, n))"), "0"),
    "an unreal power": derivative(M, "", at_zero("(-1)**(t**2)*x"), "0"),
    "an unreal inner array": derivative(M, "", at_zero(at_zero("s*x + I*t*x", "s")), "0"),
    "an unreal erfinv": derivative("", "", at_zero("erfinv(I*t**2)"), "0"),
    "an unsymmetric root": derivative("n: size; A: pd(n); B: matrix(n, n)", "", at_zero("(A + t*B)**(1/2)"),
                                      "power_slope(A, 1/2, B)"),
    "a twisted root": derivative("n: size; A B: pd(n)", "", at_zero("(A + t*A @ B)**(1/2)"),
                                 "power_slope(A, 1/2, A @ B)"),
    "mean value, backwards": increasing("", "exp(t)", "a, b"),
    "mean value over a pole": increasing("a < 0; b > 0", "-1/t", "a, b"),
    "mean value, unreal": (" | | False", ["mean_value", ["Integral(exp(I*t), (t, 0, 2*pi))"], []],
                           ["have", ["False"], []]),
    "a moving matrix exponent": derivative("n: size; A: pd(n)", "", at_zero("A**t"), "0"),
    "rewrite nothing as symmetry": (f"{M} | | A.T == A", ["rewrite", ["A == A"]]),
    "rewrite by an order": ("x: real | x <= 1 | x == 1", ["rewrite", ["x <= 1"]]),
    "arrays with a rest": combined(M, "", "x == y"),
    "mean value at one point": ("a: real | | a < a", ["mean_value", ["Integral(t, (t, a, a))"], []],
                                ["have", ["a < a"], []]),
    "taylor, another variable": ("x y: real | | x == O(y, (x, 0))", ["taylor", ["x == O(y, (x, 0))"]]),
    "taylor, a fractional order": bounded("x == O(x**(3/2), (x, 0))"),
    "taylor, off the point": ("x: real | | x == O(x - 1, (x, 0))", ["taylor", ["x == O(x - 1, (x, 0))"]]),
    "taylor, a shift by the symbol": ("x: real | x == 0 | x == O(x - x, (x, 0))",
                                      ["taylor", ["x == O(x - x, (x, 0))"]]),
    "a box that is too small": on_box("cos(x) > 3/4", ".", high="1/4"),
    "a box with an end that is no number": on_box("cos(x) > 3/4", ".", high="x"),
    "a piece left over": on_box("cos(x) > 3/4", "0."),
    "no piece at all": on_box("cos(x) > 3/4", ""),
    "false on the upper piece": on_box("cos(x) > 3/4", "0.."),
    "false on the lower piece": on_box("exp(x) > 3/2", "0.."),
    "a pole in a box": on_box("0*tan(2*x) < 1", "0.."),
    "a pole on the edge of a box": on_box("0*log(x) < 1", "0.."),
    "unreal in a box": on_box("sqrt(x - 1/2) < 2", "0.."),
    "taylor, not zero": bounded("cos(x) == O(x, (x, 0))"),
    "taylor, too high": bounded("sin(x) == O(x**2, (x, 0))", "sin(x)"),
    "taylor, elsewhere": bounded("x - 1 == O(2*x - 2 + x**2 - 2*x + 1 - 2*(x - 1), (x, 1))"),
    "taylor, a moving shift": bounded("x == O(x + (-x), (x, 0))"),
    "taylor, not smooth": bounded("sqrt(x) == O(x, (x, 0))"),
    "taylor, at infinity": bounded("x**2 == O(x, (x, oo))"),
}

# These break a rule's form. Their statement is true, so only the step can be at fault.
MISUSED = {
    "a number as a claim": ["have", ["x"], []],
    "a random claim": ["have", ["X == X"], []],
    "a symbol out of scope": ["have", ["_1 == _1"], []],
    "an outcome out of scope": ["have", ["X_1 == X_1"], []],
    "cases of an `and`": ["cases", ["True", "True and True"], [], []],
    "an unsafe case": ["cases", ["True", f"True or {UNSAFE} == 0"], [], []],
    "the branch of a sum": ["branch", ["x + 1"]],
    "a random branch": ["branch", ["Piecewise((X, x == x), (0, True))"]],
    "an array as an index": ["instance", ["ForAll(True, (k, 0, 2))", "ones(2)"]],
    "induction on no ForAll": ["induct", ["x == x"], []],
    "no such lemma": lemma("order.everything", a="x"),
    "no such topic": lemma("os.path", a="x"),
    "a lemma's symbol left out": lemma("order.abs-square"),
    "a lemma out of scope": lemma("power.of-one", x="_1"),
    "a random number in a lemma": lemma("power.of-one", x="X"),
    "a number as an array": lemma("vector.definite", x="0"),
    "a number as a size": lemma("determinant.identity", n="n + 1"),
    "a number as a family": lemma("sum.last-term", F="x", a="1", b="1"),
    "the wrong shape in a lemma": lemma("determinant.transpose", n="3", A="eye(2)"),
    "combine to an `or`": combine("True or True"),
    "the sign of an array": combine("ones(2) == ones(2)", [["0"]]),
    "a frame of another shape": combine("x == x", equations=[["x == x", "HOLE*ones(2)"]]),
    "a random frame": combine("x == x", equations=[["x == x", "HOLE*X"]]),
    "a frame out of scope": combine("x == x", equations=[["x == x", "HOLE*_1"]]),
    "a frame for an order": combine("x == x", equations=[["x <= x", "HOLE"]]),
    "a ragged Gram matrix": combine("x**2 >= 0", squares(["x"], "1 0")),
    "an empty basis": combine("x**2 >= 0", squares([])),
    "rewrite a number": ["rewrite", ["1 == 1"]],
    "rewrite zero": ["rewrite", ["x - x == 0"]],
    "evaluate a symbol": ["evaluate", ["x == x", "$64"]],
    "evaluate an `or`": ["evaluate", ["True or True", "$64"]],
    "evaluate too finely": ["evaluate", ["1 == 1", "$40001"]],
    "evaluate too coarsely": ["evaluate", ["1 == 1", "$1"]],
    "differentiate a limit": ["differentiate", ["Limit(x, x, 0)"]],
    "a direction for a number": ["differentiate", ["Derivative(x, x)", "2"]],
    "mean value of a sum": ["mean_value", ["Sum(k, (k, 0, 1))"], []],
    "mean value to infinity": ["mean_value", ["Integral(t, (t, 0, oo))"], []],
    "mean value of an unreal function": ["mean_value", ["Integral(I*t, (t, 0, 1))"], []],
    "contradict out of scope": ["contradict", ["_1 == _1"], []],
    "cases out of scope": ["cases", ["_1 == _1", "True or True"], [], []],
    "the branch of another operation": ["branch", ["True and x == x and x == x"]],
    "an instance out of scope": ["instance", ["ForAll(_1 == _1, (k, 0, 2))", "1"]],
    "an index out of scope": ["instance", ["ForAll(True, (k, 0, 2))", "0*_1"]],
    "induction out of scope": ["induct", ["ForAll(_2 == _2, (k, 0, 2))"], []],
    "an outcome's claim out of scope": ["outcome", ["_1 == _1"], []],
    "a random family": lemma("sum.last-term", F="Sum(X, (k, 1, 2))", a="1", b="1"),
    "an integral as a family": lemma("sum.last-term", F="Integral(k, (k, 1, 2))", a="1", b="1"),
    "a random array": lemma("norm.multiple", x="X*ones(2)", c="1"),
    "combine out of scope": combine("_1 == _1"),
    "a factor out of scope": combine("x == x", [["0", "_1"]]),
    "a factor with no value": combine("x == x", [["0", "1/x"]]),
    "a basis out of scope": combine("x >= x", squares(["re(_1)"], "0")),
    "rewrite out of scope": ["rewrite", ["_1 == _1"]],
    "evaluate a number": ["evaluate", ["1 + pi", "$64"]],
    "differentiate out of scope": ["differentiate", ["Derivative(x*_1, x)"]],
    "differentiate a product": ["differentiate", ["Derivative(Product(x*k, (k, 1, n)), x)"]],
    "differentiate a random term": ["differentiate", ["Derivative(x*X, x)"]],
    "mean value out of scope": ["mean_value", ["Integral(t*re(_2), (t, 0, 1))"], []],
    "taylor out of scope": ["taylor", ["x*_1 == O(x, (x, 0))"]],
    "boxes for an `or`": ["boxes", ["1 < 2 or 1 < 2", [], "$."]],
    "evaluate to one bit": ["evaluate", ["1 < 2", "$0"]],
    "no such rule": ["trust", ["True"]],
}
# fmt: on


@pytest.mark.parametrize("name", SOUND)
def test_a_rule_shows_what_follows(case, name):
    line, *steps = SOUND[name]
    assert all(case(line).check(*steps).proved)


@pytest.mark.parametrize("name", UNSOUND)
def test_a_rule_shows_nothing_without_its_premises(case, name):
    line, *steps = UNSOUND[name]
    assert not case(line).accepts(*steps)


@pytest.mark.parametrize("name", MISUSED)
def test_a_misused_rule_is_rejected(case, name):
    with pytest.raises(Rejected):
        case("x: real; n: natural; X: random | | n*x + x*n == 2*n*x and X == X").check(MISUSED[name])


def test_in_a_lemma_a_law_gives_a_variable_that_is_independent_of_the_other(case, monkeypatch):
    row = Lemma("two", "X Y: Normal(0, 1)", (), ("Expectation(X*Y) == 0",))
    monkeypatch.setattr("ledger.formula.kernel.rules.lemma_named", lambda name: row)
    assert case("Z W: Normal(0, 1) | | Expectation(Z*W) == 0").accepts(lemma("two", X="Z", Y="W"))
    assert not case("Z: Normal(0, 1) | | Expectation(Z*Z) == 0").accepts(lemma("two", X="Z", Y="Z"))


def test_a_lemma_gives_no_sum_that_is_unsafe_when_empty(case, monkeypatch):
    row = Lemma("empty", "n: natural", (), (f"{UNSAFE} <= 1",))
    monkeypatch.setattr("ledger.formula.kernel.rules.lemma_named", lambda name: row)
    with pytest.raises(Rejected, match="no normal form"):
        case("n: natural | | n >= 0").check(lemma("empty", n="n"))


def test_a_rewriting_that_goes_on_too_long_is_rejected(case):
    with pytest.raises(Rejected, match="does not come to an end"):
        case("x y: real | x**2 == x*y; y**2 == y | x**1500 == x*y").check(
            ["rewrite", ["x**2 == x*y", "y**2 == y"]]
        )


def test_taylor_takes_no_sum_for_a_quotient(case):
    x, setting = sym("x"), case("x: real | | x == x")
    unbounded = make("bounded", make("add", x, make("inv", x)), ZERO, name="x")
    with pytest.raises(Rejected, match="bounds a quotient"):
        setting.check(["taylor", [unbounded]])


def test_work_that_runs_out_inside_a_function_is_not_taken_for_an_unknown_value(case, monkeypatch):
    monkeypatch.setattr("ledger.formula.kernel.check.MAX_WORK", 250)
    with pytest.raises(Rejected, match="work limit"):
        case(" | | zeta(3) == zeta(3)").check()


def test_the_answer_names_the_rules_and_lemmas_and_the_links_that_are_proved(case):
    step = ["have", ["Abs(x) >= x"], [lemma("order.abs-bounds", a="x")]]
    checked = case("x: real | | Abs(x) >= x; x > 0").check(step)
    assert checked == ([True, False], {"have", "lemma"}, {"order.abs-bounds"})
