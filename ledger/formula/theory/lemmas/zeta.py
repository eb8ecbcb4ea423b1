"""Zeta functions and polylogarithms."""

from ledger.formula.theory.lemmas import lemma

_S, _HURWITZ, _Z = "s: complex", "s a: complex", "z: complex"

# fmt: off
LEMMAS = (
    lemma("zeta.even", "n: natural",
          "zeta(2*n) == (-1)**(n + 1)*bernoulli(2*n)*(2*pi)**(2*n)/(2*factorial(2*n))"),
    lemma("zeta.negative", "n: natural", "zeta(-n) == -bernoulli(n + 1)/(n + 1)"),
    lemma("zeta.odd-bernoulli", "n: natural", "bernoulli(2*n + 1) == 0", given="n >= 1"),
    lemma("zeta.reflection", _S, "zeta(1 - s) == 2*(2*pi)**(-s)*cos(pi*s/2)*gamma(s)*zeta(s)",
          given="defined"),
    lemma("zeta.eta", _S, "dirichlet_eta(s) == (1 - 2**(1 - s))*zeta(s)", given="s != 1"),
    lemma("zeta.eta-one", "", "dirichlet_eta(1) == log(2)"),
    # Hurwitz
    lemma("zeta.hurwitz-one", _S, "zeta(s, 1) == zeta(s)", given="s != 1"),
    lemma("zeta.recurrence", f"{_HURWITZ}; n: natural",
          "zeta(s, a + n) == zeta(s, a) - Sum((a + k)**(-s), (k, 0, n - 1))",
          given="s != 1; not integer(a) or re(a) > 0"),
    lemma("zeta.multiplication", f"{_HURWITZ}; n: natural",
          "zeta(s, n*a) == n**(-s)*Sum(zeta(s, a + k/n), (k, 0, n - 1))", given="n >= 1; s != 1; re(a) > 0"),
    lemma("zeta.bernoulli-polynomial", "n: natural; a: complex",
          "zeta(-n, a) == -Sum(binomial(n + 1, k)*bernoulli(k)*(a - 1)**(n + 1 - k), (k, 0, n + 1))/(n + 1)"),
    lemma("zeta.reflection-two", "a: complex", "zeta(2, a) + zeta(2, 1 - a) == pi**2/sin(pi*a)**2",
          given="not integer(a)"),
    lemma("zeta.reflection-three", "a: complex",
          "zeta(3, a) - zeta(3, 1 - a) == pi**3*cos(pi*a)/sin(pi*a)**3", given="not integer(a)"),
    lemma("zeta.catalan", "", "zeta(2, 1/4) - zeta(2, 3/4) == 16*Catalan"),
    # Polylogarithms
    lemma("zeta.polylog-zero", _Z, "polylog(0, z) == z/(1 - z)", given="z != 1"),
    lemma("zeta.polylog-one", _Z, "polylog(1, z) == -log(1 - z)", given="z != 1"),
    lemma("zeta.polylog-at-zero", _S, "polylog(s, 0) == 0"),
    lemma("zeta.polylog-at-one", _S, "polylog(s, 1) == zeta(s)", given="re(s) > 1"),
    lemma("zeta.polylog-at-minus-one", _S, "polylog(s, -1) == -dirichlet_eta(s)"),
    lemma("zeta.polylog-at-root", "s z: complex; n: natural",
          "polylog(s, z) == n**(-s)*Sum(z**k*zeta(s, k/n), (k, 1, n))",
          given="n >= 1; z**n == 1; s != 1; z != 1 or re(s) > 1"),
    lemma("zeta.polylog-duplication", "s z: complex",
          "polylog(s, z**2) == 2**(s - 1)*(polylog(s, z) + polylog(s, -z))", given="defined"),
    lemma("zeta.dilog-reflection", _Z, "polylog(2, z) + polylog(2, 1 - z) == pi**2/6 - log(z)*log(1 - z)",
          given="z != 0; z != 1"),
)
# fmt: on
