"""Tangent lines, monotonicity and ranges of the elementary functions."""

from ledger.formula.theory.lemmas import lemma

# fmt: off
LEMMAS = (
    lemma("bound.exp-tangent", "a b: real", "exp(a) >= exp(b)*(1 + a - b)"),
    lemma("bound.exp-increases", "a b: real", "exp(a) <= exp(b)", given="a <= b"),
    lemma("bound.log-tangent", "a b: positive", "log(a) <= log(b) + (a - b)/b"),
    lemma("bound.log-tangent-strictly", "a b: positive", "log(a) < log(b) + (a - b)/b", given="a != b"),
    lemma("bound.log-increases", "a b: positive", "log(a) <= log(b)", given="a <= b"),
    lemma("bound.log-increases-strictly", "a b: positive", "log(a) < log(b)", given="a < b"),
    lemma("bound.power-of-zero", "a: real; c: positive", "a**c == 0", given="a == 0"),
    lemma("bound.zeroth-power", "a c: real", "a**c == 1", given="c == 0"),
    lemma("bound.circle", "a: real", "sin(a)**2 + cos(a)**2 == 1"),
    lemma("bound.sin", "a: real", "sin(a) >= -1", "sin(a) <= 1"),
    lemma("bound.cos", "a: real", "cos(a) >= -1", "cos(a) <= 1"),
    lemma("bound.sinc", "a: real", "sinc(a) >= -1", "sinc(a) <= 1"),
    lemma("bound.atan", "a: real", "atan(a) > -pi/2", "atan(a) < pi/2"),
    lemma("bound.erf", "a: real", "erf(a) > -1", "erf(a) < 1"),
    lemma("bound.sin-positive", "a: positive", "sin(a) > 0", given="a < pi"),
    lemma("bound.sin-nonnegative", "a: real", "sin(a) >= 0", given="0 <= a; a <= pi"),
    lemma("bound.sin-negative", "a: real", "sin(a) < 0", given="-pi < a; a < 0"),
    lemma("bound.cos-positive", "a: real", "cos(a) > 0", given="-pi/2 < a; a < pi/2"),
    lemma("bound.cos-nonnegative", "a: real", "cos(a) >= 0", given="-pi/2 <= a; a <= pi/2"),
    lemma("bound.cos-negative", "a: real", "cos(a) < 0", given="pi/2 < a; a < 3*pi/2"),
)
# fmt: on
