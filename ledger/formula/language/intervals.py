"""An interval's ends, estimated so that an empty one is refused without a mathematics library."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from ledger.formula.language.faults import FormulaError
from ledger.formula.language.terms import Node, infinite

_CONSTANTS = {"pi": math.pi, "EulerGamma": 0.5772156649015329, "Catalan": 0.915965594177219}
_NAMES = ("exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
_FUNCTIONS: dict[str, Callable[..., float]] = {name: getattr(math, name) for name in _NAMES}


def is_empty(low: Node, high: Node) -> bool:
    """Whether these ends, which have no symbols, are plainly the wrong way round."""
    try:
        lower, upper = (infinite(end) * math.inf if infinite(end) else _estimate(end) for end in (low, high))
    except (ArithmeticError, KeyError, TypeError, ValueError):
        raise FormulaError(
            "An end is not a real number of workable size. Write each with numbers, pi, E, arithmetic and"
            " elementary functions, or as oo or -oo."
        ) from None
    # Ends that rounding cannot tell apart are left to the check, which compares them rigorously.
    rounded = isinstance(lower, float) or isinstance(upper, float)
    return (
        infinite(low) > 0 or infinite(high) < 0 or (lower > upper and not (rounded and _close(lower, upper)))
    )


def _close(a: Fraction | float, b: Fraction | float) -> bool:
    return abs(Fraction(a) - Fraction(b)) * 10**14 <= abs(Fraction(a))


@lru_cache(maxsize=1024)  # a shared part is estimated once
def _estimate(node: Node) -> Fraction | float:
    """The value of an interval's end: exact where it is rational."""
    args = [_estimate(arg) for arg in node.args]
    value: Fraction | float
    match node.op:
        case "num":
            value = Fraction(*node.ratio)
        case "add":
            value = sum(args)
        case "mul":
            value = math.prod(args)
        case "neg":
            value = -args[0]
        case "inv":
            value = 1 / args[0]
        case "pow":
            base, exponent = args
            bits = max(part.bit_length() for part in base.as_integer_ratio())
            if not -20_000 <= exponent * bits <= 20_000:
                raise OverflowError
            value = base**exponent
        case op:
            value = _FUNCTIONS[op](*args) if args else _CONSTANTS[op]
    if max(part.bit_length() for part in Fraction(value).as_integer_ratio()) > 100_000:  # inf, nan, 1j raise
        raise OverflowError
    return value
