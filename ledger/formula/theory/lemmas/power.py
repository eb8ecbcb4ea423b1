"""Exponentials, principal powers and logarithms."""

from ledger.formula.theory.lemmas import lemma

_OFF_CUT = "b > 0 or im(b) != 0 or re(b) > 0"
_IN_STRIP = "real(a) or -pi < im(a) <= pi"
_KEEPS_BRANCH = "(b >= 0 and real(x)) or -1 < x <= 1"  # x*log(b) is then a principal logarithm

# fmt: off
LEMMAS = (
    lemma("power.exp-of-sum", "x y: complex", "exp(x + y) == exp(x)*exp(y)"),
    lemma("power.exp-of-multiple", "x: complex; n: integer", "exp(n*x) == exp(x)**n"),
    lemma("power.definition", "b x: complex", "exp(x*log(b)) == b**x", given="b != 0"),
    lemma("power.of-minus-one", "x: complex", "exp(I*pi*x) == (-1)**x"),
    lemma("power.sum", "b x y: complex", "b**(x + y) == b**x*b**y", given="defined"),
    lemma("power.multiple", "b x: complex; n: integer", "b**(n*x) == (b**x)**n", given="defined"),
    lemma("power.of-product", "a b x: complex", "(a*b)**x == a**x*b**x",
          given="a >= 0 or integer(x); defined"),
    lemma("power.of-power", "b x y: complex", "(b**x)**y == b**(x*y)",
          given=f"integer(y) or {_KEEPS_BRANCH}; defined"),
    lemma("power.of-reciprocal", "b x: complex", "(1/b)**x == 1/b**x", given=f"b != 0; {_OFF_CUT}"),
    lemma("power.of-exp", "a x: complex", "exp(a)**x == exp(a*x)", given=f"integer(x) or {_IN_STRIP}"),
    lemma("power.square-root", "a b: complex", "sqrt(a) == b", given="b >= 0 or re(b) > 0; b**2 == a"),
    lemma("power.of-one", "x: complex", "1**x == 1"),
    lemma("power.of-zero", "x: complex", "0**x == 0", given="x > 0 or re(x) > 0"),
    lemma("power.even", "n: integer", "(-1)**(2*n) == 1"),
    lemma("power.quarter-turn", "", "(-1)**(1/2) == I"),
    lemma("power.sixth-turn", "", "(-1)**(1/3) == (1 + I*sqrt(3))/2"),
    lemma("power.eighth-turn", "", "(-1)**(1/4) == (1 + I)*sqrt(2)/2"),
    lemma("power.log-of-product", "a: positive; b: complex", "log(a*b) == log(a) + log(b)", given="b != 0"),
    lemma("power.log-of-power", "b x: complex", "log(b**x) == x*log(b)", given=f"b != 0; {_KEEPS_BRANCH}"),
    lemma("power.log-of-reciprocal", "b: complex", "log(1/b) == -log(b)", given=f"b != 0; {_OFF_CUT}"),
    lemma("power.log-of-exp", "a: complex", "log(exp(a)) == a", given=_IN_STRIP),
    lemma("power.log-of-polar", "b: complex; t: real", "log(b) == log(Abs(b)) + I*pi*t",
          given="b != 0; -1 < t <= 1; b == Abs(b)*(-1)**t"),
    lemma("power.log-of-minus-one", "", "log(-1) == I*pi"),
    lemma("power.exp-is-one", "a: complex", "a == 0", given="exp(a) == 1; real(a) or Abs(a) < 2*pi"),
    lemma("power.zero-product", "a b: complex", "a == 0", given="a*b == 0; b != 0"),
)
# fmt: on
