"""Trigonometric and hyperbolic functions, and their inverses."""

from ledger.formula.theory.lemmas import lemma

_Z, _TWO, _ANGLE = "z: complex", "a b: complex", "z t: complex"
_STRIP = "-pi/2 < re(t) < pi/2"

# fmt: off
LEMMAS = (
    # Definitions
    lemma("trig.sin", _Z, "sin(z) == (exp(I*z) - exp(-I*z))/(2*I)"),
    lemma("trig.cos", _Z, "cos(z) == (exp(I*z) + exp(-I*z))/2"),
    lemma("trig.tan", _Z, "tan(z) == sin(z)/cos(z)", given="cos(z) != 0"),
    lemma("trig.sinc", _Z, "sinc(z) == sin(z)/z", given="z != 0"),
    lemma("trig.sinh", _Z, "sinh(z) == (exp(z) - exp(-z))/2"),
    lemma("trig.cosh", _Z, "cosh(z) == (exp(z) + exp(-z))/2"),
    lemma("trig.tanh", _Z, "tanh(z) == sinh(z)/cosh(z)", given="cosh(z) != 0"),
    lemma("trig.sech", _Z, "sech(z) == 1/cosh(z)", given="cosh(z) != 0"),
    lemma("trig.asin", _Z, "asin(z) == -I*log(I*z + sqrt(1 - z**2))"),
    lemma("trig.acos", _Z, "acos(z) == pi/2 - asin(z)"),
    lemma("trig.atan", _Z, "atan(z) == I*(log(1 - I*z) - log(1 + I*z))/2", given="1 + z**2 != 0"),
    lemma("trig.acot", _Z, "acot(z) == atan(1/z)", given="z != 0; 1 + z**2 != 0"),
    lemma("trig.acot-zero", "", "acot(0) == pi/2"),
    lemma("trig.atan2", "x y: real", "atan2(y, x) == arg(x + I*y)", given="x != 0 or y != 0"),
    lemma("trig.asinh", _Z, "asinh(z) == log(z + sqrt(z**2 + 1))"),
    lemma("trig.acosh", _Z, "acosh(z) == log(z + sqrt(z + 1)*sqrt(z - 1))"),
    lemma("trig.atanh", _Z, "atanh(z) == (log(1 + z) - log(1 - z))/2", given="1 - z**2 != 0"),
    lemma("trig.acoth", _Z, "acoth(z) == atanh(1/z)", given="z != 0; 1 - z**2 != 0"),
    # Angles
    lemma("trig.sin-of-sum", _TWO, "sin(a + b) == sin(a)*cos(b) + cos(a)*sin(b)"),
    lemma("trig.cos-of-sum", _TWO, "cos(a + b) == cos(a)*cos(b) - sin(a)*sin(b)"),
    lemma("trig.pythagoras", _Z, "sin(z)**2 + cos(z)**2 == 1"),
    lemma("trig.sin-odd", _Z, "sin(-z) == -sin(z)"),
    lemma("trig.cos-even", _Z, "cos(-z) == cos(z)"),
    lemma("trig.sinc-even", _Z, "sinc(-z) == sinc(z)"),
    # Inverses
    lemma("trig.asin-odd", _Z, "asin(-z) == -asin(z)"),
    lemma("trig.asinh-odd", _Z, "asinh(-z) == -asinh(z)"),
    lemma("trig.atan-odd", _Z, "atan(-z) == -atan(z)", given="1 + z**2 != 0"),
    lemma("trig.asin-of-sin", _ANGLE, "asin(z) == t", given=f"-pi/2 <= t <= pi/2 or {_STRIP}; z == sin(t)"),
    lemma("trig.acos-of-cos", _ANGLE, "acos(z) == t", given="0 <= t <= pi or 0 < re(t) < pi; z == cos(t)"),
    lemma("trig.atan-of-tan", _ANGLE, "atan(z) == t",
          given=f"-pi/2 < t < pi/2 or {_STRIP}; z*cos(t) == sin(t)"),
    lemma("trig.acosh-of-cosh", "z: complex; t: real", "acosh(z) == Abs(t)", given="z == cosh(t)"),
    lemma("trig.exp-of-atan", _Z, "exp(I*atan(z)) == (1 + I*z)/sqrt(1 + z**2)", given="1 + z**2 != 0"),
    lemma("trig.exp-of-atan2", "x y: real", "exp(I*atan2(y, x)) == (x + I*y)/sqrt(x**2 + y**2)",
          given="x != 0 or y != 0"),
    lemma("trig.atan-of-reciprocal", _Z, "atan(z) + atan(1/z) == pi/2", given="z > 0 or re(z) > 0"),
    lemma("trig.atan-range", "y: real", "-pi/2 < atan(y)", "atan(y) < pi/2"),
    lemma("trig.asin-range", "y: real", "-pi/2 <= asin(y)", "asin(y) <= pi/2", given="-1 <= y <= 1"),
    lemma("trig.acos-range", "y: real", "0 <= acos(y)", "acos(y) <= pi", given="-1 <= y <= 1"),
    lemma("trig.atan2-range", "y x: real", "-pi < atan2(y, x)", "atan2(y, x) <= pi",
          given="x != 0 or y != 0"),
    lemma("trig.full-turn", "t: real", "t == 0", given="-2*pi < t < 2*pi; exp(I*t) == 1"),
)
# fmt: on
