"""The gamma function, and those that come from it."""

from ledger.formula.theory.lemmas import lemma


def _no_pole(x: str) -> str:
    return f"not integer({x}) or re({x}) > 0"


_X, _STEPS, _TWO = "x: complex", "x: complex; n: natural", "a b: complex"
_NO_POLES = f"{_no_pole('a')}; {_no_pole('b')}"
_NO_INTEGER = f"not integer(x) or sin(pi*x) != 0 or (({_no_pole('x')}) and ({_no_pole('y')}))"

# fmt: off
LEMMAS = (
    lemma("gamma.recurrence", _STEPS, "gamma(x + n) == Product(x + k, (k, 0, n - 1))*gamma(x)",
          given=_no_pole("x")),
    lemma("gamma.half", "", "gamma(1/2) == sqrt(pi)"),
    lemma("gamma.reflection", "x y: complex", "gamma(x) == pi/(sin(pi*x)*gamma(y))",
          given=f"x + y == 1; {_NO_INTEGER}"),
    lemma("gamma.multiplication", "x y: complex; n: natural",
          "gamma(y) == (2*pi)**((1 - n)/2)*n**(y - 1/2)*Product(gamma(x + k/n), (k, 0, n - 1))",
          given=f"n >= 1; y == n*x; {_no_pole('y')}"),
    lemma("gamma.log", "x: positive", "loggamma(x) == log(gamma(x))"),
    lemma("gamma.exp-of-log", _X, "exp(loggamma(x)) == gamma(x)", given=_no_pole("x")),
    lemma("gamma.log-recurrence", _STEPS, "loggamma(x + n) == loggamma(x) + Sum(log(x + k), (k, 0, n - 1))",
          given=_no_pole("x")),
    # Products
    lemma("gamma.rising", _STEPS, "rf(x, n) == Product(x + k, (k, 0, n - 1))"),
    lemma("gamma.rising-split", "x: complex; m n: natural", "rf(x, m + n) == rf(x, m)*rf(x + m, n)"),
    lemma("gamma.rising-shift", _STEPS, "x*rf(x + 1, n) == (x + n)*rf(x, n)"),
    lemma("gamma.rising-reflection", _STEPS, "rf(x, n) == (-1)**n*rf(1 - n - x, n)"),
    lemma("gamma.rising-zero", "x n: integer", "rf(x, n) == 0", given="x <= 0; x + n > 0"),
    lemma("gamma.rising-duplication", _STEPS, "rf(x, 2*n) == 4**n*rf(x/2, n)*rf((x + 1)/2, n)"),
    lemma("gamma.rising-quotient", "x a: complex", "rf(x, a) == gamma(x + a)/gamma(x)",
          given=f"{_no_pole('x')}; (integer(a) and a >= 0) or {_no_pole('x + a')}"),
    lemma("gamma.binomial", _STEPS, "binomial(x, n) == rf(x - n + 1, n)/factorial(n)"),
    lemma("gamma.binomial-below", "x: complex; n: integer", "binomial(x, n) == 0", given="n < 0"),
    lemma("gamma.binomial-above", "m n: natural", "binomial(m, n) == 0", given="n > m"),
    lemma("gamma.binomial-quotient", _TWO, "binomial(a, b) == gamma(a + 1)/(gamma(b + 1)*gamma(a - b + 1))",
          given="defined"),
    lemma("gamma.binomial-theorem", "x y: complex; n: natural",
          "Sum(binomial(n, k)*x**k*y**(n - k), (k, 0, n)) == (x + y)**n",
          "Sum(binomial(n, k)*x**k, (k, 0, n)) == (x + 1)**n", "Sum(binomial(n, k), (k, 0, n)) == 2**n"),
    lemma("gamma.even-double", "n: natural", "factorial2(2*n) == 2**n*factorial(n)"),
    lemma("gamma.odd-double", "n: natural", "factorial2(2*n - 1) == factorial(2*n)/(2**n*factorial(n))"),
    lemma("gamma.double-recurrence", "n: integer", "factorial2(n + 2) == (n + 2)*factorial2(n)",
          given="n >= -1"),
    # Beta
    lemma("gamma.beta", _TWO, "beta(a, b) == gamma(a)*gamma(b)/gamma(a + b)", given="defined"),
    lemma("gamma.beta-symmetry", _TWO, "beta(a, b) == beta(b, a)", given=_NO_POLES),
    lemma("gamma.beta-first", _TWO, "beta(a, b) == (a + b)/a*beta(a + 1, b)", given=_NO_POLES),
    lemma("gamma.beta-second", _TWO, "beta(a, b) == (a + b)/b*beta(a, b + 1)", given=_NO_POLES),
    # Logarithmic derivatives
    lemma("gamma.digamma", _X, "digamma(x) == harmonic(x - 1) - EulerGamma", given=_no_pole("x")),
    lemma("gamma.polygamma-zero", _X, "polygamma(0, x) == digamma(x)", given="defined"),
    lemma("gamma.polygamma", _STEPS, "polygamma(n, x) == (-1)**(n + 1)*factorial(n)*zeta(n + 1, x)",
          given=f"n >= 1; {_no_pole('x')}"),
    lemma("gamma.harmonic-recurrence", _STEPS, "harmonic(x + n) == harmonic(x) + Sum(1/(x + k), (k, 1, n))",
          given=_no_pole("x + 1")),
    lemma("gamma.harmonic-reflection", "x y: complex", "harmonic(x) == harmonic(y) + pi*cot(pi*(y + 1))",
          given=f"x + y == -1; {_no_pole('x + 1')}; {_no_pole('y + 1')}"),
    lemma("gamma.harmonic-multiplication", "x y: complex; n: natural",
          "harmonic(y) == log(n) + Sum(harmonic(x - k/n), (k, 0, n - 1))/n",
          given=f"n >= 1; y == n*x; {_no_pole('y + 1')}"),
    lemma("gamma.gauss-digamma", "p q: natural",
          "harmonic(p/q) == q/p - log(2*q) - pi/2*cot(pi*p/q)"
          " + 2*Sum(cos(2*pi*k*p/q)*log(sin(pi*k/q)), (k, 1, floor((q - 1)/2)))", given="0 < p < q"),
    # Incomplete
    lemma("gamma.lower", "a x: complex", "lowergamma(a, x) == gamma(a) - uppergamma(a, x)", given="defined"),
    lemma("gamma.upper-at-zero", "a: complex", "uppergamma(a, 0) == gamma(a)", given="re(a) > 0"),
    lemma("gamma.upper-one", _X, "uppergamma(1, x) == exp(-x)"),
    lemma("gamma.upper-half", _X, "uppergamma(1/2, x) == sqrt(pi)*erfc(sqrt(x))"),
    lemma("gamma.upper-recurrence", "a x: complex",
          "uppergamma(a + 1, x) == a*uppergamma(a, x) + x**a*exp(-x)", given="x != 0 or re(a) > 0"),
    lemma("gamma.expint", "a x: complex", "expint(a, x) == x**(a - 1)*uppergamma(1 - a, x)", given="x != 0"),
)
# fmt: on
