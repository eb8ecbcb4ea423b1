"""`equal` passes only what is surely equal, and refutes only what is surely unequal."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import flint
import numpy as np
import pytest
import sympy
from sympy import GF, QQ, QQ_I, Derivative, GoldenRatio, Integral, Piecewise, Poly, Rational, gamma, sqrt
from sympy.polys.matrices import DomainMatrix

from ledger.check.exact import equal

x, y = sympy.symbols("x y", real=True)
n = sympy.Symbol("n", integer=True, nonnegative=True)
f = sympy.Function("f")
spike = Piecewise((1, sympy.Eq(x, 0)), (0, True))
endless = Integral(Piecewise((1 / x, x > 0), (0, True)), (x, 0, 1))
_, t = sympy.ring("t", QQ)


@dataclass
class Point:
    x: int


EQUAL = {
    "keys in other forms": (sympy.Matrix([[1, 1], [1, 0]]).eigenvals(), {GoldenRatio: 1, 1 - GoldenRatio: 1}),
    "keys of other types": ({Rational(1, 2): 1, (np.int64(2),): 3}, {Fraction(1, 2): 1, (flint.fmpz(2),): 3}),
    "sets of polynomials": ({(x + 1) ** 2, y}, {x**2 + 2 * x + 1, y}),
    "keys as a set": ({1: 2}.keys(), {1}),
    "counters": (Counter(a=1, b=0), Counter("a")),
    "series": (flint.fmpz_series([1, 1], prec=3) ** 2, flint.fmpq_series([1, 2, 1], prec=3)),
    "residues": (flint.nmod(1, 5), 6),
    "polynomials modulo five": (Poly(x + 1, x, modulus=5), Poly(x + 6, x, modulus=5)),
    "unknown functions": (f(x) * (gamma(x) + 1), f(x) * gamma(x) + f(x)),
    "the product rule": (Derivative(x * f(x), x), f(x) + x * Derivative(f(x), x)),
    "cases": (spike * (x + 1), spike * x + spike),
    "ring elements": ((t + 1) ** 2, t**2 + 2 * t + 1),
    "Gaussian rationals": (QQ_I(0, 1) ** 2, -1),
    "domain matrices": (DomainMatrix.eye(2, QQ).to_dense(), DomainMatrix.eye(2, QQ)),
}
UNEQUAL = {
    "values under like keys": ({sqrt(2) - 1: 1}, {1 / (1 + sqrt(2)): 2}),
    "a missing key": ({sqrt(2): 1, sqrt(3): 1}, {sqrt(2): 1, sqrt(5): 1}),
    "plain sets": ({1, 2}, {1, 3}),
    "series": (flint.fmpz_series([1, 1], prec=3), flint.fmpz_series([1, 2], prec=5)),
    "residues": (flint.nmod(1, 5), flint.nmod(2, 5)),
    "finite field": (GF(5)(1), GF(5)(2)),
    "polynomials modulo five": (Poly(x + 1, x, modulus=5), Poly(x + 2, x, modulus=5)),
    "FLINT's polynomials": (flint.fmpz_poly([1, 1]), flint.fmpz_poly([1, 2])),
    "domain matrices": (DomainMatrix.eye(2, QQ), DomainMatrix.zeros((2, 2), QQ)),
    "text and a number": ("1", 1),
}
UNKNOWN = {
    "a class of the user's": (Point(1), Point(1)),
    "keys of such a class": ({object(): 1}, {object(): 1}),
    "members that trade places": ({x, -x}, {abs(x), -abs(x)}),
    "series of different orders": (flint.fmpz_series([1], prec=3), flint.fmpz_series([1], prec=4)),
    "different moduli": (Poly(x + 1, x, modulus=5), Poly(x + 1, x, modulus=7)),
    "a modulus on one side": (Poly(x + 1, x, modulus=5), x + 6),
    "different residue rings": (flint.nmod(1, 5), flint.nmod(1, 7)),
}
FALSE = {
    "a jump under a derivative": (Derivative(Integral(spike, (x, -1, x)), x), spike),
    "a divergent integral": (endless * (endless + 1) - endless**2, endless),
    "a pole throughout": (f(x) * gamma(-n) * (x + 1), f(x) * gamma(-n) * x + f(x) * gamma(-n)),
}


@pytest.mark.parametrize(
    ("cases", "outcome"), [(EQUAL, "passed"), (UNEQUAL, "refuted"), (UNKNOWN, "inconclusive")]
)
def test_either_order_gives_the_outcome(cases, outcome):
    found = {name: (equal(a, b).outcome, equal(b, a).outcome) for name, (a, b) in cases.items()}
    assert found == dict.fromkeys(cases, (outcome, outcome))


@pytest.mark.parametrize("name", FALSE)
def test_what_is_false_or_undefined_does_not_pass(name):
    assert equal(*FALSE[name]).outcome != "passed"
