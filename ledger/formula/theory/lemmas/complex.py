"""Real and imaginary parts, moduli and conjugates."""

from ledger.formula.theory.lemmas import Lemma, lemma

_Z, _TWO = "z: complex", "a b: complex"
_OFF_CUT = "z > 0 or im(z) != 0 or re(z) > 0"


def _reflection(name: str, *parameters: str, given: str = "defined") -> Lemma:
    """Schwarz's reflection: at the conjugate, the function takes the conjugate value."""
    at, mirrored = (f"{name}({', '.join([*parameters, z])})" for z in ("z", "conjugate(z)"))
    symbols = "; ".join([_Z, *(f"{parameter}: real" for parameter in parameters)])
    return lemma(f"complex.mirror-{name}", symbols, f"re({at}) == ({at} + {mirrored})/2", given=given)


# fmt: off
LEMMAS = (
    lemma("complex.parts", _Z, "re(I*z) == I*(z - re(z))"),
    lemma("complex.real", "x: real", "re(x) == x"),
    lemma("complex.imaginary", "x: real", "re(I*x) == 0"),
    lemma("complex.re-of-sum", _TWO, "re(a + b) == re(a) + re(b)"),
    lemma("complex.re-of-multiple", "x: real; z: complex", "re(x*z) == x*re(z)"),
    lemma("complex.re-of-product", _TWO, "re(a*b) == re(a)*re(b) - im(a)*im(b)"),
    lemma("complex.re-of-quotient", _TWO, "re(a/b) == (re(a)*re(b) + im(a)*im(b))/(re(b)**2 + im(b)**2)",
          given="b != 0"),
    lemma("complex.re-of-log", _Z, "re(log(z)) == log(Abs(z))", given="z != 0"),
    lemma("complex.re-of-exp", _Z, "re(exp(z)) == exp(re(z))*cos(im(z))"),
    lemma("complex.im-of-exp", _Z, "re(I*exp(z)) == -exp(re(z))*sin(im(z))"),
    lemma("complex.modulus", _Z, "Abs(z) == sqrt(re(z)**2 + im(z)**2)"),
    lemma("complex.abs-of-product", _TWO, "Abs(a*b) == Abs(a)*Abs(b)"),
    lemma("complex.abs-of-power", "z: complex; x: real", "Abs(z**x) == Abs(z)**x", given="z != 0 or x >= 0"),
    lemma("complex.abs-of-exp", _Z, "Abs(exp(z)) == exp(re(z))"),
    lemma("complex.abs-of-any-power", _TWO, "Abs(a**b) == exp(re(b*log(a)))", given="a != 0"),
    lemma("complex.triangle", _TWO, "Abs(a + b) <= Abs(a) + Abs(b)"),
    lemma("complex.arg-range", _Z, "-pi < arg(z)", "arg(z) <= pi", given="z != 0"),
    lemma("complex.sign", _Z, "sign(z) == z/Abs(z)", given="z != 0"),
    lemma("complex.mirror-pow", "z a: complex", "re(z**a) == (z**a + conjugate(z)**conjugate(a))/2",
          given=f"z != 0; {_OFF_CUT}"),
    lemma("complex.mirror-minus-one", _Z, "re((-1)**z) == ((-1)**z + (-1)**(-conjugate(z)))/2"),
    lemma("complex.mirror-log", _Z, "log(conjugate(z)) == conjugate(log(z))", given=f"z != 0; {_OFF_CUT}"),
    *(_reflection(name, given="") for name in ("sinc", "erfc", "airyai", "airybi", "Si")),
    _reflection("gamma", given="not integer(z) or re(z) > 0"),
    _reflection("harmonic", given="not integer(z + 1) or re(z + 1) > 0"),
    _reflection("zeta", given="z != 1"),
    _reflection("loggamma", given=_OFF_CUT),
    _reflection("legendre", "n", given="integer(n)"),
    _reflection("besselj", "n", given=f"integer(n) or {_OFF_CUT}"),
    _reflection("besseli", "n", given=f"integer(n) or {_OFF_CUT}"),
)
# fmt: on
