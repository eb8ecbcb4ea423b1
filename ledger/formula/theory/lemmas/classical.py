"""Orthogonal polynomials and Fibonacci numbers."""

from ledger.formula.theory.functions import FUNCTIONS
from ledger.formula.theory.lemmas import Lemma, lemma

_WHOLE, _NATURAL = "n: integer; x: complex", "n: natural; x: complex"
_ROOTS, _SOLVE = "n: integer; x w v: complex", "w + v == 2*x; w*v == 1"


def _explicit(name: str, *parameters: str) -> Lemma:
    """The polynomial as a finite sum."""
    row = FUNCTIONS[name, len(parameters) + 2]
    symbols = f"n: natural; {' '.join([*parameters, 'x'])}: complex"
    return lemma(f"classical.{name}", symbols, f"{row.signature} == {row.finite}")


def _parity(name: str, symbols: str, parameters: str = "n") -> Lemma:
    formula = f"{name}({parameters}, -x) == (-1)**n*{name}({parameters}, x)"
    return lemma(f"classical.{name}-parity", symbols, formula)


# fmt: off
LEMMAS = (
    *(_explicit(name) for name in ("legendre", "chebyshevt", "chebyshevu", "hermite")),
    _explicit("gegenbauer", "a"),
    _explicit("assoc_laguerre", "a"),
    _explicit("jacobi", "a", "b"),
    _parity("legendre", _NATURAL),
    _parity("chebyshevt", _WHOLE),
    _parity("chebyshevu", _WHOLE),
    _parity("hermite", _NATURAL),
    _parity("gegenbauer", "n: natural; a x: complex", "n, a"),
    lemma("classical.legendre-recurrence", _WHOLE,
          "(n + 1)*legendre(n + 1, x) == (2*n + 1)*x*legendre(n, x) - n*legendre(n - 1, x)"),
    lemma("classical.chebyshevt-recurrence", _WHOLE,
          "chebyshevt(n + 1, x) == 2*x*chebyshevt(n, x) - chebyshevt(n - 1, x)"),
    lemma("classical.chebyshevu-recurrence", _WHOLE,
          "chebyshevu(n + 1, x) == 2*x*chebyshevu(n, x) - chebyshevu(n - 1, x)"),
    lemma("classical.hermite-recurrence", _NATURAL,
          "hermite(n + 1, x) == 2*x*hermite(n, x) - 2*n*hermite(n - 1, x)", given="n >= 1"),
    lemma("classical.gegenbauer-recurrence", "n: natural; a x: complex",
          "(n + 1)*gegenbauer(n + 1, a, x)"
          " == 2*(n + a)*x*gegenbauer(n, a, x) - (n + 2*a - 1)*gegenbauer(n - 1, a, x)", given="n >= 1"),
    lemma("classical.assoc_laguerre-recurrence", "n: natural; a x: complex",
          "(n + 1)*assoc_laguerre(n + 1, a, x)"
          " == (2*n + 1 + a - x)*assoc_laguerre(n, a, x) - (n + a)*assoc_laguerre(n - 1, a, x)",
          given="n >= 1"),
    lemma("classical.legendre-negative", _WHOLE, "legendre(-n, x) == legendre(n - 1, x)"),
    lemma("classical.chebyshevt-negative", _WHOLE, "chebyshevt(-n, x) == chebyshevt(n, x)"),
    lemma("classical.chebyshevu-negative", _WHOLE, "chebyshevu(-n, x) == -chebyshevu(n - 2, x)"),
    lemma("classical.legendre-at-one", "n: integer", "legendre(n, 1) == 1"),
    lemma("classical.chebyshevt-at-one", "n: integer", "chebyshevt(n, 1) == 1"),
    lemma("classical.chebyshevu-at-one", "n: integer", "chebyshevu(n, 1) == n + 1"),
    lemma("classical.legendre-at-zero", "n: natural",
          "legendre(n, 0) == cos(pi*n/2)*factorial(n)/(2**n*factorial(n/2)**2)"),
    lemma("classical.hermite-at-zero", "n: natural",
          "hermite(n, 0) == cos(pi*n/2)*factorial(n)/factorial(n/2)"),
    lemma("classical.chebyshevt-closed", _ROOTS, "chebyshevt(n, x) == (w**n + w**(-n))/2", "w != 0",
          given=_SOLVE),
    lemma("classical.chebyshevu-closed", _ROOTS, "chebyshevu(n, x) == (w**(n + 1) - w**(-n - 1))/(w - v)",
          "w != 0", given=f"{_SOLVE}; x != 1; x != -1"),
    lemma("classical.fibonacci-recurrence", "n: complex",
          "fibonacci(n + 1) == fibonacci(n) + fibonacci(n - 1)"),
    lemma("classical.binet", "n: complex",
          "fibonacci(n) == (GoldenRatio**n - cos(pi*n)*GoldenRatio**(-n))/sqrt(5)"),
)
# fmt: on
