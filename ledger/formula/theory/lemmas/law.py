"""The named laws: their ranges, moments and moment generating functions, and Isserlis' theorem."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.formula.theory.lemmas import Lemma, lemma


class Law(NamedTuple):
    kind: str
    symbols: str  # its parameters, in order
    range: str
    mean: str
    variance: str
    moments: str  # gives the mean of X**(k + 2) by lower ones
    generating: str = ""  # the mean of exp(t*X)
    given: str = ""  # where that formula holds


def _moment(power: str) -> str:
    return f"Expectation(X**({power}))"


_NEXT, _LAST = _moment("k + 2"), _moment("k + 1")
# fmt: off
_LAWS = (
    Law("Normal(m, s)", "m: real; s: positive", "", "m", "s**2",
        f"{_NEXT} == m*{_LAST} + (k + 1)*s**2*{_moment('k')}", "exp(m*t + s**2*t**2/2)"),
    Law("Uniform(a, b)", "a b: real", "a <= X <= b", "(a + b)/2", "(b - a)**2/12",
        f"{_NEXT} == (b**(k + 3) - a**(k + 3))/((k + 3)*(b - a))",
        "(exp(t*b) - exp(t*a))/(t*(b - a))", "t != 0"),
    Law("Exponential(r)", "r: positive", "X > 0", "1/r", "1/r**2",
        f"{_NEXT} == (k + 2)/r*{_LAST}", "r/(r - t)", "t < r"),
    Law("Gamma(a, s)", "a s: positive", "X > 0", "a*s", "a*s**2",
        f"{_NEXT} == (a + k + 1)*s*{_LAST}", "(1 - s*t)**(-a)", "s*t < 1"),
    Law("Beta(a, b)", "a b: positive", "0 < X < 1", "a/(a + b)", "a*b/((a + b)**2*(a + b + 1))",
        f"{_NEXT} == (a + k + 1)/(a + b + k + 1)*{_LAST}"),
    Law("ChiSquared(d)", "d: positive", "X > 0", "d", "2*d",
        f"{_NEXT} == (d + 2*k + 2)*{_LAST}", "(1 - 2*t)**(-d/2)", "2*t < 1"),
    Law("Bernoulli(p)", "p: real", "0 <= X <= 1 and (X == 0 or X == 1)", "p", "p*(1 - p)",
        f"{_NEXT} == p", "1 - p + p*exp(t)"),
    Law("Binomial(m, p)", "m: natural; p: real", "0 <= X <= m and integer(X)", "m*p", "m*p*(1 - p)",
        f"(1 - p)*{_NEXT} == p*Expectation((m - X)*(X + 1)**(k + 1))", "(1 - p + p*exp(t))**m"),
    Law("Poisson(r)", "r: real", "X >= 0 and integer(X)", "r", "r",
        f"{_NEXT} == r*Expectation((X + 1)**(k + 1))", "exp(r*(exp(t) - 1))"),
    Law("Rademacher", "", "-1 <= X <= 1 and (X == -1 or X == 1)", "0", "1",
        f"{_NEXT} == {_moment('k')}", "cosh(t)"),
)
# fmt: on
_SUM, _FORMS = "Sum(X[i], (i, 1, n))", "u: vector(n); A B: matrix(n, n)"


def _rows_of(law: Law) -> Iterator[Lemma]:
    name = f"law.{law.kind.partition('(')[0].lower()}"
    one, many = (f"{law.symbols}; {kinds}" for kinds in (f"X: {law.kind}", f"n: size; X: iid(n, {law.kind})"))
    one, many = one.removeprefix("; "), many.removeprefix("; ")
    mean, variance = f"({law.mean})", f"({law.variance})"
    if law.range:
        yield lemma(f"{name}-range", one, law.range)
    yield lemma(f"{name}-mean", one, f"Expectation(X) == {law.mean}")
    yield lemma(f"{name}-moments", f"{one}; k: natural", law.moments)
    yield lemma(
        f"{name}-sample-sum",
        many,
        f"Expectation({_SUM}) == n*{mean}",
        f"Expectation({_SUM}**2) == n*{variance} + (n*{mean})**2",
        f"Expectation(Sum(X[i]**2, (i, 1, n))) == n*({variance} + {mean}**2)",
    )
    yield lemma(
        f"{name}-sample-covariance",
        f"{many}; u: vector(n); A: matrix(n, n)",
        *_up_to_second(f"{mean}*ones(n)", f"{variance}*eye(n)"),
    )
    if law.generating:
        for suffix, symbols, total, value in (
            ("generating", one, "X", law.generating),
            ("sample-generating", many, _SUM, f"({law.generating})**n"),
        ):
            line = f"Expectation(exp(c + t*{total})) == exp(c)*({value})"
            yield lemma(f"{name}-{suffix}", f"{symbols}; c t: real", line, given=law.given)


def _up_to_second(centre: str, covariance: str) -> list[str]:
    w, s = f"(X - {centre})", f"({covariance})"
    return [
        f"Expectation(X) == {centre}",
        f"Expectation(outer({w}, {w})) == {s}",
        f"Expectation(dot(u, {w})*{w}) == {s} @ u",
        f"Expectation(dot({w}, A @ {w})) == trace(A @ {s})",
    ]


def _isserlis(name: str, symbols: str, centre: str, covariance: str) -> list[Lemma]:
    """The third and the fourth moments of a Gaussian vector."""
    w, s = f"(X - {centre})", f"({covariance})"
    form, paired = f"dot({w}, A @ {w})", f"(trace(A @ {s})*{s} + {s} @ (A + A.T) @ {s})"
    square = f"outer({w}, {w})"
    odd = [f"{form}*dot(u, {w})", f"{form}*{w}", f"dot(u, {w})*{square}"]
    even = [
        f"Expectation({form}*{square}) == {paired}",
        f"Expectation({form}*dot(u, {w})*{w}) == {paired} @ u",
        f"Expectation({form}*dot({w}, B @ {w})) == trace(B @ {paired})",
    ]
    return [
        lemma(f"{name}-third", f"{symbols}; {_FORMS}", *(f"Expectation({part}) == 0" for part in odd)),
        lemma(f"{name}-fourth", f"{symbols}; {_FORMS}", *even),
    ]


def _distribution(name: str, symbols: str, below: str, given: str = "") -> Lemma:
    """The distribution function of a law that has a density."""
    lower = (f"Probability(X {order} c) == {below}" for order in ("<=", "<"))
    upper = (f"Probability(X {order} c) == 1 - ({below})" for order in (">=", ">"))
    return lemma(f"law.{name}-distribution", f"{symbols}; c: real", *lower, *upper, given=given)


_NORMAL = "m: real; s: positive; X: Normal(m, s)"
_GAUSSIAN = "n: size; m: vector(n); S: matrix(n, n); X: Normal(m, S)"
# fmt: off
LEMMAS = (
    *(row for law in _LAWS for row in _rows_of(law)),
    _distribution("normal", _NORMAL, "(1 + erf((c - m)/(s*sqrt(2))))/2"),
    _distribution("uniform", "a b: real; X: Uniform(a, b)", "(c - a)/(b - a)", "a <= c; c <= b"),
    _distribution("exponential", "r: positive; X: Exponential(r)", "1 - exp(-r*c)", "c >= 0"),
    lemma("law.binomial-distribution", "m: natural; p: real; X: Binomial(m, p); c: natural",
          "Probability(X == c) == binomial(m, c)*p**c*(1 - p)**(m - c)", given="c <= m"),
    lemma("law.poisson-distribution", "r: real; X: Poisson(r); c: natural",
          "Probability(X == c) == exp(-r)*r**c/factorial(c)"),
    lemma("law.normal-folded", _NORMAL, "Expectation(Abs(X - m)) == s*sqrt(2/pi)",
          "Expectation(Max(X - m, 0)) == s/sqrt(2*pi)", "Expectation(Max(0, X - m)) == s/sqrt(2*pi)"),
    lemma("law.normal-square-generating", f"{_NORMAL}; c t: real",
          "Expectation(exp(c + t*(X - m)**2)) == exp(c)/sqrt(1 - 2*t*s**2)", given="2*t*s**2 < 1"),
    lemma("law.gaussian-covariance", f"{_GAUSSIAN}; u: vector(n); A: matrix(n, n)", *_up_to_second("m", "S")),
    lemma("law.gaussian-generating", f"{_GAUSSIAN}; c: real; u: vector(n)",
          "Expectation(exp(c + dot(u, X))) == exp(c + dot(u, m) + dot(u, S @ u)/2)"),
    *_isserlis("law.gaussian", _GAUSSIAN, "m", "S"),
    *_isserlis("law.normal-sample", "m: real; s: positive; n: size; X: iid(n, Normal(m, s))",
               "m*ones(n)", "s**2*eye(n)"),
)
# fmt: on
