"""Three-valued truth, where balls may leave a claim open."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from flint import acb, arb, fmpq

from ledger.formula.effort import Divergent, Exhausted, Undefined, Unknown
from ledger.formula.refute.objects.arrays import (
    Data,
    Symbolic,
    signs,
)
from ledger.formula.theory import arithmetic as ar

SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
CLOSE_DIGITS = 15


class Truth(IntEnum):
    """Of a claim that has a value. `CLOSE` is true as far as it could be seen, and `OPEN` may be either."""

    FALSE = 0
    OPEN = 1
    CLOSE = 2
    TRUE = 3

    @staticmethod
    def of(known: bool) -> "Truth":
        return Truth.TRUE if known else Truth.FALSE


def combined(parts: Iterable[Callable[[], Truth]], deciding: Truth) -> Truth:
    """Kleene's `and`, which FALSE decides, or his `or`, which TRUE decides."""
    found, faults = [Truth(Truth.TRUE - deciding)], []
    for part in parts:
        try:
            found.append(part())
        except Exhausted:
            raise
        except Unknown as fault:
            faults.append(fault)
        if found[-1] is deciding:
            return deciding
    if faults and set(found) == {found[0]} and all(isinstance(f, Undefined | Divergent) for f in faults):
        raise faults[0]
    if faults:
        raise Unknown(str(faults[0]))
    return min(found) if deciding is Truth.FALSE else max(found)


def compared(left: Data, relation: str, right: Data) -> Truth:
    gap = fmpq(0) if left is right else left - right
    if type(gap) is acb or (relation not in ("==", "!=") and type(left) is acb):
        if relation not in ("==", "!="):
            surely = any(type(side) is acb and ar.is_nonzero(side.imag) for side in (left, right))
            raise (Undefined if surely else Unknown)("an order between numbers that are not real")
        gap = abs(gap)
    possible = signs(gap)
    if possible <= SIGNS[relation] or possible.isdisjoint(SIGNS[relation]):
        return Truth.of(possible <= SIGNS[relation])
    if isinstance(gap, Symbolic) or 0 not in SIGNS[relation]:
        return Truth.OPEN
    scale = ar.magnitude(left) + ar.magnitude(right) + arb(10) ** -8
    return Truth.CLOSE if ar.magnitude(gap) < scale * arb(10) ** -CLOSE_DIGITS else Truth.OPEN


def is_of_sort(sort: str, value: Data) -> Truth:
    if type(value) is acb:
        return Truth.FALSE if ar.is_nonzero(value.imag) else Truth.OPEN
    if sort == "real":
        return Truth.TRUE
    if isinstance(value, Symbolic):
        return Truth.OPEN
    try:
        ar.whole(value)
    except Unknown as fault:
        return Truth.FALSE if isinstance(fault, Undefined) else Truth.OPEN
    return Truth.TRUE
