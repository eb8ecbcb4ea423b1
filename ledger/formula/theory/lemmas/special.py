"""Bessel, Airy, error, elliptic and hypergeometric functions, and Lambert's W."""

from ledger.formula.theory.lemmas import lemma

_Z, _ORDER, _WHOLE = "z: complex", "n z: complex", "n: integer; z: complex"
_NO_POLE = "not integer(c) or re(c) > 0"

# fmt: off
LEMMAS = (
    # Bessel
    *(lemma(f"special.{f}-recurrence", _ORDER, f"z*({f}(n - 1, z) {sign} {f}(n + 1, z)) == {two}*n*{f}(n, z)",
            given=given)
      for f, sign, two, given in (
          ("besselj", "+", 2, "z != 0 or integer(n)"), ("besseli", "-", 2, "z != 0 or integer(n)"),
          ("bessely", "+", 2, "z != 0"), ("besselk", "-", -2, "z != 0"))),
    lemma("special.besselj-negative", _WHOLE, "besselj(-n, z) == (-1)**n*besselj(n, z)"),
    lemma("special.bessely-negative", _WHOLE, "bessely(-n, z) == (-1)**n*bessely(n, z)", given="z != 0"),
    lemma("special.besseli-negative", _WHOLE, "besseli(-n, z) == besseli(n, z)"),
    lemma("special.besselk-negative", _ORDER, "besselk(-n, z) == besselk(n, z)", given="z != 0"),
    lemma("special.besselj-parity", _WHOLE, "besselj(n, -z) == (-1)**n*besselj(n, z)"),
    lemma("special.besseli-parity", _WHOLE, "besseli(n, -z) == (-1)**n*besseli(n, z)"),
    lemma("special.besselj-at-zero", "n: complex", "besselj(n, 0) == 0", given="re(n) > 0"),
    lemma("special.besseli-at-zero", "n: complex", "besseli(n, 0) == 0", given="re(n) > 0"),
    lemma("special.besselj-half", _Z, "besselj(1/2, z) == sqrt(2/pi)*sin(z)/sqrt(z)", given="z != 0"),
    lemma("special.besselj-minus-half", _Z, "besselj(-1/2, z) == sqrt(2/pi)*cos(z)/sqrt(z)", given="z != 0"),
    lemma("special.besseli-half", _Z, "besseli(1/2, z) == sqrt(2/pi)*sinh(z)/sqrt(z)", given="z != 0"),
    lemma("special.besseli-minus-half", _Z, "besseli(-1/2, z) == sqrt(2/pi)*cosh(z)/sqrt(z)", given="z != 0"),
    lemma("special.bessely", _ORDER, "bessely(n, z) == (cos(pi*n)*besselj(n, z) - besselj(-n, z))/sin(pi*n)",
          given="z != 0; sin(pi*n) != 0"),
    lemma("special.besselk", _ORDER, "besselk(n, z) == pi*(besseli(-n, z) - besseli(n, z))/(2*sin(pi*n))",
          given="z != 0; sin(pi*n) != 0"),
    lemma("special.besseli-whole", _WHOLE, "besseli(n, z) == I**(-n)*besselj(n, I*z)"),
    lemma("special.besseli", _ORDER, "besseli(n, z) == z**n*(I*z)**(-n)*besselj(n, I*z)", given="z != 0"),
    # Airy
    lemma("special.airyai-at-zero", "", "airyai(0) == 1/(3**(2/3)*gamma(2/3))"),
    lemma("special.airybi-at-zero", "", "airybi(0) == 1/(3**(1/6)*gamma(2/3))"),
    lemma("special.airyaiprime-at-zero", "", "airyaiprime(0) == -1/(3**(1/3)*gamma(1/3))"),
    lemma("special.airybiprime-at-zero", "", "airybiprime(0) == 3**(1/6)/gamma(1/3)"),
    lemma("special.airy-wronskian", _Z, "airyai(z)*airybiprime(z) == airyaiprime(z)*airybi(z) + 1/pi"),
    # Error functions and other named integrals
    lemma("special.erf", _Z, "erf(z) == 1 - erfc(z)"),
    lemma("special.erfi", _Z, "erfi(z) == -I*erf(I*z)"),
    lemma("special.erfc-reflection", _Z, "erfc(-z) == 2 - erfc(z)"),
    lemma("special.erfinv", "x: real", "erfc(erfinv(x)) == 1 - x", given="-1 < x < 1"),
    lemma("special.Shi", _Z, "Shi(z) == -I*Si(I*z)"),
    *(lemma(f"special.{f}-odd", _Z, f"{f}(-z) == -{f}(z)") for f in ("Si", "fresnels", "fresnelc")),
    lemma("special.li", "x: positive", "li(x) == Ei(log(x))", given="x != 1"),
    # Lambert
    lemma("special.lambert", _Z, "LambertW(z)*exp(LambertW(z)) == z"),
    lemma("special.lambert-inverse", "z w: complex", "LambertW(z) == w",
          given="w >= -1 or (re(w) >= 0 and Abs(im(w)) <= pi/2); z == w*exp(w)"),
    # Hypergeometric and elliptic
    lemma("special.hyper-exp", _Z, "hyper((), (), z) == exp(z)"),
    lemma("special.hyper-binomial", "a z: complex", "hyper((a,), (), z) == (1 - z)**(-a)", given="z != 1"),
    lemma("special.hyper-1f1-at-zero", "a c: complex", "hyper((a,), (c,), 0) == 1", given=_NO_POLE),
    lemma("special.hyper-2f1-at-zero", "a b c: complex", "hyper((a, b), (c,), 0) == 1", given=_NO_POLE),
    lemma("special.hyper-1f1-cancel", "c z: complex", "hyper((c,), (c,), z) == exp(z)", given=_NO_POLE),
    lemma("special.hyper-2f1-cancel", "a c z: complex", "hyper((a, c), (c,), z) == (1 - z)**(-a)",
          given=f"z != 1; {_NO_POLE}"),
    lemma("special.hyper-symmetry", "a b c z: complex", "hyper((a, b), (c,), z) == hyper((b, a), (c,), z)",
          given="defined"),
    lemma("special.hyper-log", _Z, "hyper((1, 1), (2,), z) == -log(1 - z)/z", given="z != 0; z != 1"),
    lemma("special.hyper-bessel", "c z: complex",
          "hyper((), (c,), z) == gamma(c)*sqrt(z)**(1 - c)*besseli(c - 1, 2*sqrt(z))",
          given=f"z != 0; {_NO_POLE}"),
    lemma("special.hyper-gauss", "a b c: complex",
          "hyper((a, b), (c,), 1) == gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))",
          given="re(c - a - b) > 0; not integer(c) or re(c) > 0; not integer(c - a) or re(c - a) > 0;"
                " not integer(c - b) or re(c - b) > 0"),
    lemma("special.elliptic-k", _Z, "elliptic_k(z) == pi/2*hyper((1/2, 1/2), (1,), z)", given="z != 1"),
    lemma("special.elliptic-e", _Z, "elliptic_e(z) == pi/2*hyper((-1/2, 1/2), (1,), z)"),
    lemma("special.elliptic-k-at-zero", "", "elliptic_k(0) == pi/2"),
    lemma("special.elliptic-e-at-zero", "", "elliptic_e(0) == pi/2"),
    lemma("special.elliptic-e-at-one", "", "elliptic_e(1) == 1"),
    lemma("special.elliptic-k-at-half", "", "elliptic_k(1/2) == gamma(1/4)**2/(4*sqrt(pi))"),
    lemma("special.legendre-relation", _Z,
          "(elliptic_e(z) - elliptic_k(z))*elliptic_k(1 - z) + elliptic_e(1 - z)*elliptic_k(z)"
          " == pi/2", given="z != 0; z != 1"),
    lemma("special.elliptic-k-imaginary", _Z, "elliptic_k(z) == elliptic_k(z/(z - 1))/sqrt(1 - z)",
          given="z < 1"),
    lemma("special.elliptic-e-imaginary", _Z, "elliptic_e(z) == elliptic_e(z/(z - 1))*sqrt(1 - z)",
          given="z < 1"),
)
# fmt: on
