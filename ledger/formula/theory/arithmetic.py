"""Operations on values. A value is an exact rational, or a real or complex ball that contains the truth.

A real ball (`arb`) also certifies that the truth is real.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import acb, arb, ctx, fmpq, fmpz

from ledger.formula.effort import Undefined, Unknown

Value: TypeAlias = Any  # fmpq, arb or acb, whose mixed operators FLINT's stubs do not describe
EXACT_BITS_PER_BIT = 16  # a rational longer than this many times the precision becomes a ball


def settled(value: Value) -> Value:
    """The value in its simplest type. A ball that is not finite says nothing, and raises."""
    if type(value) is fmpq:
        return value if value.height_bits() <= EXACT_BITS_PER_BIT * ctx.prec else arb(value)
    if not value.is_finite():
        raise Unknown("a value could not be enclosed")
    return value.real if type(value) is acb and value.imag.is_zero() else value


def ball(value: Value) -> Value:
    return value if type(value) in (arb, acb) else arb(value)


def is_real(value: Value) -> bool:
    return type(value) is not acb


def real(value: Value) -> Value:
    if type(value) is acb:
        raise Unknown("a value that has to be real may not be")
    return value


def is_zero(value: Value) -> bool:
    return bool(value == 0)


def is_nonzero(value: Value) -> bool:
    return bool(value != 0)  # between balls, both == and != are true only when certain


def off_cut(value: Value) -> bool:
    """Whether the ball avoids (-oo, 0]."""
    return bool(acb(value).real > 0) or is_nonzero(acb(value).imag)


def _uncut(value: Value, *margins: Value) -> Value:
    if not (off_cut(value) or all(is_real(margin) and margin > 0 for margin in margins)):
        raise (Undefined if is_real(value) and value <= 0 else Unknown)("a derivative is taken on a cut")
    return value


def rational(value: Value) -> fmpq | None:
    """The value as a fraction, if it is exactly one of workable size."""
    if type(value) is fmpq:
        return value
    if type(value) is arb and value.is_exact() and value.is_finite():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= EXACT_BITS_PER_BIT * ctx.prec:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return None


def integer(value: Value) -> int | None:
    exact = rational(value)
    return int(exact.p) if exact is not None and exact.q == 1 else None


def whole(value: Value) -> int:
    """The value, which has to be an integer."""
    count = integer(value)
    if count is None:
        fractional = type(value) is fmpq or not acb(value).contains_integer()
        raise (Undefined if fractional else Unknown)("a value that has to be an integer is not")
    return count


def radius(value: Value) -> arb:
    return arb(0) if type(value) is fmpq else arb(value.rad())


def magnitude(value: Value) -> arb:
    """An upper bound of the absolute value."""
    return arb(ball(value).abs_upper())


def within(bound: Value, *, real: bool) -> Value:
    """A ball about zero that holds every number of at most this size."""
    spread = arb(0, magnitude(bound))
    return spread if real else acb(spread, spread)


def hull(a: Value, b: Value) -> Value:
    return arb(a).union(arb(b)) if is_real(a) and is_real(b) else acb(a).union(acb(b))


def plus(first: Value, *others: Value) -> Value:
    for other in others:
        first = first + other
    return first


def times(first: Value, *others: Value) -> Value:
    for other in others:
        first = first * other
    return first


def inverse(value: Value) -> Value:
    if is_zero(value):
        raise Undefined("division by zero")
    return 1 / value


def _integer_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return inverse(_integer_power(base, -exponent))
    if exponent == 0:
        return fmpq(1)
    if exponent == 2:
        return base * base
    exact = rational(base)
    if exact is not None:
        if exact in (0, 1, -1):
            return exact ** (2 - exponent % 2)
        if exact.height_bits() * exponent <= EXACT_BITS_PER_BIT * ctx.prec:
            return exact**exponent
    if exponent.bit_length() > ctx.prec:
        raise Unknown("a power is too large")
    return acb(base) ** acb(exponent)  # arb's own power fails on a ball about zero


def power(base: Value, exponent: Value) -> Value:
    """The principal power, with 0**0 = 1."""
    count = integer(exponent)
    if count is not None:
        return _integer_power(base, count)
    if is_zero(base):
        if acb(exponent).real > 0:
            return fmpq(0)
        raise (Undefined if acb(exponent).real < 0 else Unknown)("a power of zero")
    if type(exponent) is fmpq and exponent.q <= 64:
        degree = int(exponent.q)
        if type(base) is fmpq and base > 0:
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return _integer_power(root, int(exponent.p))
        if degree == 2:
            return _integer_power(settled(acb(base).sqrt()), int(exponent.p))
    return acb(base) ** acb(exponent)


def sign(value: Value) -> Value:
    if is_real(value):
        return fmpq(1) if value > 0 else fmpq(-1) if value < 0 else ball(value).sgn()
    return value.sgn()


def floor(value: Value) -> Value:
    if type(value) is fmpq:
        return fmpq(value.floor())
    return value.floor() if is_real(value) else acb(value.real.floor(), value.imag.floor())


def maximum(a: Value, b: Value) -> Value:
    return a if real(a) >= real(b) else b if b >= a else ball(a).max(ball(b))


def _affordable(count: int) -> bool:
    """Whether a product of this many small integers stays exact."""
    return 0 <= count <= 2 * ctx.prec


def gamma(value: Value) -> Value:
    count = integer(value)
    if count is not None and count <= 0:
        raise Undefined("a pole of gamma")
    return fmpq(fmpz.fac_ui(fmpz(count - 1))) if count and _affordable(count) else ball(value).gamma()


def beta(a: Value, b: Value) -> Value:
    count = integer(a + b)
    return gamma(a) * gamma(b) * (1 / gamma(a + b) if count and count > 0 else ball(a + b).rgamma())


def rising(value: Value, steps: Value) -> Value:
    count = integer(steps)
    if count is None:
        return gamma(value + steps) * ball(value).rgamma()
    if count < 0:
        return inverse(settled(rising(value + count, -steps)))
    if type(value) is fmpq and _affordable(count * (1 + value.height_bits() // 16)):
        return times(fmpq(1), *(value + step for step in range(count)))
    if count > 10**6 and not acb(value).real > 0:
        raise Unknown("a product is too long")
    return acb(value).rising(acb(count))


def binomial(top: Value, bottom: Value) -> Value:
    n, k = integer(top), integer(bottom)
    if k is None:
        if n is not None and n < 0 and acb(bottom).contains_integer():
            raise Unknown("a binomial may be at a pole")
        return gamma(top + 1) * ball(bottom + 1).rgamma() * ball(top - bottom + 1).rgamma()
    if k < 0 or (n is not None and 0 <= n < k):
        return fmpq(0)
    if n is not None and n >= 0:
        k = min(k, n - k)
        if _affordable(n // 8):
            return fmpq(fmpz.bin_uiui(n, k))
    return rising(top - k + 1, fmpq(k)) / gamma(fmpq(k + 1))


def double_factorial(value: Value) -> Value:
    count = whole(value)
    if count < 0 and count % 2 == 0:
        raise Undefined("a pole of factorial2")
    steps = fmpq((count + 1) // 2)
    return power(fmpq(2), steps) * rising(fmpq(1, 1 + count % 2), steps)


def harmonic(value: Value) -> Value:
    count = integer(value)
    if count is not None and count < 0:
        raise Undefined("a pole of harmonic")
    if count is not None and _affordable(count):
        return fmpq.harmonic(count)
    return ball(value + 1).digamma() + arb.const_euler()


def fibonacci(value: Value) -> Value:
    count = integer(value)
    if count is not None and _affordable(abs(count) // 8):
        return fmpq(fmpz.fib_ui(fmpz(abs(count)))) * (-1 if count < 0 and count % 2 == 0 else 1)
    golden = (1 + arb(5).sqrt()) / 2
    return (power(golden, value) - ball(value).cos_pi() * power(golden, -value)) / arb(5).sqrt()


def bernoulli(value: Value) -> Value:
    count = integer(value)
    if count is not None and _affordable(count):
        return fmpq(1, 2) if count == 1 else fmpq.bernoulli(count)
    return -value * acb(1 - modest(value)).zeta()


def modest(value: Value, limit: int = 2000) -> Value:
    """The value, as a parameter of a special function: Arb's cost grows with those."""
    if not magnitude(value) <= limit:
        raise Unknown("a parameter of a special function is too large")
    return value


def polygamma(order: Value, value: Value) -> Value:
    if whole(modest(order, 100)) < 0:
        raise Unknown("polygamma has a negative order")
    value = value if acb(value).real > 0 else modest(value)
    result = acb(value).polygamma(acb(order))
    return result.real if is_real(value) and result.is_finite() else result


def hypergeometric(count: int, *args: Value) -> Value:
    *parameters, z = args
    upper, lower = parameters[:count], parameters[count:]
    lengths = [-n for n in map(integer, upper) if n is not None and n <= 0]
    if any(acb(modest(b)).contains_integer() and not acb(b).real > 0 for b in lower) and not lengths:
        raise Unknown("hyper may have a pole")
    if lengths and min(lengths) <= 200:
        total = term = fmpq(1)
        for k in range(min(lengths)):
            term = times(
                term, z, *(a + k for a in upper), inverse(times(fmpq(k + 1), *(b + k for b in lower)))
            )
            total += term
        return total
    if len(upper) > len(lower) + 1:
        raise Unknown("the series of hyper diverges")
    result = acb(z).hypgeom([acb(modest(a)) for a in upper], [acb(b) for b in lower])
    off_cut = all(map(is_real, args)) and (len(upper) <= len(lower) or z < 1)
    return result.real if off_cut and result.is_finite() else result


def atan2(y: Value, x: Value) -> Value:
    if not (is_nonzero(real(x)) or is_nonzero(real(y))):
        raise (Undefined if is_zero(x) and is_zero(y) else Unknown)("atan2 at the origin")
    return acb(arb(real(x)), arb(real(y))).arg()


def _lcm(a: Value, b: Value) -> Value:
    return fmpq(abs(fmpz(whole(a)).lcm(whole(b))))


CONSTANTS: dict[str, Callable[[], Value]] = {
    "pi": arb.pi,
    "I": lambda: acb(0, 1),
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
}
OPERATIONS: dict[str, Callable[..., Value]] = {
    **CONSTANTS,
    "add": plus,
    "mul": times,
    "neg": lambda x: -x,
    "inv": inverse,
    "pow": power,
    "given": lambda value, *_: value,
    "uncut": _uncut,
    "Abs": abs,
    "sign": sign,
    "floor": floor,
    "Max": maximum,
    "re": lambda x: x if is_real(x) else x.real,
    "gcd": lambda a, b: fmpq(fmpz(whole(a)).gcd(whole(b))),
    "lcm": _lcm,
    "gamma": gamma,
    "beta": beta,
    "rf": rising,
    "binomial": binomial,
    "factorial2": double_factorial,
    "harmonic": harmonic,
    "fibonacci": fibonacci,
    "bernoulli": bernoulli,
    "polygamma": polygamma,
    "atan2": atan2,
    "acot": lambda x: arb.pi() / 2 if is_zero(x) else acb(inverse(x)).atan(),
    "acoth": lambda x: acb(0, arb.pi() / 2) if is_zero(x) else acb(inverse(x)).atanh(),
}
