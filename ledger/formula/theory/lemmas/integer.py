"""Floors, greatest common divisors and least common multiples. That a divides b is gcd(a, b) == Abs(a)."""

from ledger.formula.theory.lemmas import lemma


def _divides(a: str, b: str) -> str:
    return f"gcd({a}, {b}) == Abs({a})"


_TWO, _THREE = "a b: integer", "a b c: integer"

# fmt: off
LEMMAS = (
    lemma("integer.floor-shift", "x: complex; n: integer", "floor(x + n) == floor(x) + n"),
    lemma("integer.floor-value", "x: real; n: integer", "floor(x) == n", given="n <= x < n + 1"),
    lemma("integer.remainder", _THREE, "-1 < a - b*c", "a - b*c <= b - 1", given="b > 0; c == floor(a/b)"),
    lemma("integer.gcd-symmetry", _TWO, "gcd(a, b) == gcd(b, a)"),
    lemma("integer.lcm-symmetry", _TWO, "lcm(a, b) == lcm(b, a)"),
    lemma("integer.euclid", _THREE, "gcd(a + c*b, b) == gcd(a, b)"),
    lemma("integer.gcd-zero", "a: integer", "gcd(0, a) == Abs(a)"),
    lemma("integer.gcd-one", "a: integer", "gcd(1, a) == 1"),
    lemma("integer.gcd-sign", _TWO, "gcd(-a, b) == gcd(a, b)"),
    lemma("integer.lcm-sign", _TWO, "lcm(-a, b) == lcm(a, b)"),
    lemma("integer.gcd-abs", _TWO, "gcd(Abs(a), b) == gcd(a, b)"),
    lemma("integer.lcm-abs", _TWO, "lcm(Abs(a), b) == lcm(a, b)"),
    lemma("integer.gcd-factor", _THREE, "gcd(c*a, c*b) == Abs(c)*gcd(a, b)"),
    lemma("integer.lcm-factor", _THREE, "lcm(c*a, c*b) == Abs(c)*lcm(a, b)"),
    lemma("integer.lcm-zero", "a: integer", "lcm(0, a) == 0"),
    lemma("integer.gcd-positive", _TWO, "gcd(a, b) >= 1", given="a != 0 or b != 0"),
    lemma("integer.gcd-size", _TWO, "gcd(a, b) <= Abs(a)", "gcd(b, a) <= Abs(a)", given="a != 0"),
    lemma("integer.lcm-size", _TWO, "lcm(a, b) >= Abs(a)", "lcm(b, a) >= Abs(a)", given="b != 0"),
    lemma("integer.gcd-times-lcm", _TWO, "gcd(a, b)*lcm(a, b) == Abs(a*b)"),
    lemma("integer.gcd-multiplicative", _THREE, "gcd(a*b, c) == gcd(a, c)*gcd(b, c)", given="gcd(a, b) == 1"),
    lemma("integer.distributive", _THREE, "gcd(lcm(a, b), c) == lcm(gcd(a, c), gcd(b, c))"),
    # Divisibility
    lemma("integer.multiple", _TWO, _divides("a", "a*b")),
    lemma("integer.divides-gcd", _THREE, _divides("a", "gcd(b, c)"),
          given=f"{_divides('a', 'b')}; {_divides('a', 'c')}"),
    lemma("integer.lcm-divides", _THREE, _divides("lcm(a, b)", "c"),
          given=f"{_divides('a', 'c')}; {_divides('b', 'c')}"),
    lemma("integer.gcd-divides", _THREE, _divides("gcd(a, b)", "c"),
          given=f"{_divides('a', 'c')} or {_divides('b', 'c')}"),
    lemma("integer.divides-lcm", _THREE, _divides("a", "lcm(b, c)"),
          given=f"{_divides('a', 'b')} or {_divides('a', 'c')}"),
    lemma("integer.antisymmetry", _TWO, "Abs(a) == Abs(b)",
          given=f"{_divides('a', 'b')}; {_divides('b', 'a')}"),
)
# fmt: on
