"""What is known of a number's sign: a mask, with one bit for each thing that the number may be."""

from functools import cache

from flint import fmpq

NEGATIVE, NIL, POSITIVE, UNREAL = 1, 2, 4, 8
NONNEGATIVE, NONPOSITIVE, REAL = NIL | POSITIVE, NIL | NEGATIVE, NEGATIVE | NIL | POSITIVE
ANY, NONZERO = REAL | UNREAL, NEGATIVE | POSITIVE | UNREAL
_BITS = (NEGATIVE, NIL, POSITIVE, UNREAL)
# What a relation says of its gap, which is the larger side less the smaller.
OF_GAP = {"==": NIL, "!=": NONZERO, "<": POSITIVE, ">": POSITIVE, "<=": NONNEGATIVE, ">=": NONNEGATIVE}


def within(mask: int, allowed: int) -> bool:
    return not mask & ~allowed


def of_rational(value: fmpq | int) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL


@cache
def plus(left: int, right: int) -> int:
    mask = 0
    for a, b in ((a, b) for a in _BITS if a & left for b in _BITS if b & right):
        if UNREAL in (a, b):
            mask |= ANY if a == b else UNREAL
        else:
            mask |= REAL if a | b == NEGATIVE | POSITIVE else b if a == NIL else a
    return mask


@cache
def times(left: int, right: int) -> int:
    mask = 0
    for a, b in ((a, b) for a in _BITS if a & left for b in _BITS if b & right):
        if NIL in (a, b):
            mask |= NIL
        elif UNREAL in (a, b):
            mask |= NONZERO if a == b else UNREAL
        else:
            mask |= POSITIVE if a == b else NEGATIVE
    return mask


def power(base: int, count: int) -> int:
    """Of an integer power that has a value."""
    if count in (0, 1, -1):
        return POSITIVE if count == 0 else base & (ANY if count > 0 else NONZERO)
    mask = base & NIL if count > 0 else 0
    if base & UNREAL:
        return mask | NONZERO
    return mask | (base & ~NIL if count % 2 else POSITIVE if base & ~NIL else 0)


def larger(left: int, right: int) -> int:
    """Of the larger of two real numbers."""
    return sum({max(a, b) for a in _BITS[:3] if a & left for b in _BITS[:3] if b & right})
