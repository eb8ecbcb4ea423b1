"""`close`, and the pairing of elements that it shares with the comparisons of order."""

import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from ledger.check.finding import EMPTY, SELF_COMPARISON, Finding, Unusable
from ledger.check.operands import Operand, matched, operand, same_array, side_by_side
from ledger.check.scalars import DOUBLE, Rounding, alike, brief, numbers, readable
from ledger.outcomes import Outcome

MACHINE_DIGITS = 15
AGAINST_ZERO = (
    "a tolerance against zero has no scale, so any would pass for small enough data. "
    "Compare the two sides instead of their difference, or add a control."
)
TOO_LOOSE = (
    "the tolerance would also accept zero or the opposite sign. Tighten it, or make it relative with `rtol`."
)

Element = tuple[int, Any, Any]


class Tolerance(NamedTuple):
    rtol: Any
    atol: Any

    @classmethod
    def of(cls, rtol: Any, atol: Any) -> "Tolerance":
        tolerance = cls(*(numbers(operand(0 if part is None else part))[0] for part in (rtol, atol)))
        if any(part.shape or not part.items[0] >= 0 for part in tolerance):
            raise Unusable("`rtol` and `atol` must each be one number, zero or more.")
        return cls(*(part.scalars()[0] for part in tolerance))

    def around(self, value: Any) -> Any:
        return operator.add(*alike(self.atol, operator.mul(*alike(self.rtol, abs(value)))))

    def recorded(self) -> tuple[tuple[str, float], ...]:
        return ("rtol", float(self.rtol)), ("atol", float(self.atol))


NO_TOLERANCE = Tolerance(0, 0)


class Sides:
    def __init__(self, a: Any, b: Any, *, any_scalar: bool = False) -> None:
        left, right = operand(a), operand(b)
        self.shape = matched(left, right, any_scalar=any_scalar)
        self.evaluated = any(  # an irrational SymPy number is only known to so many digits
            hasattr(item, "evalf") and not item.is_Rational
            for side in (left, right)
            if isinstance(side.items, list)
            for item in side.items
        )
        self.identical = same_array(left, right)
        (self.left, left_rounding), (self.right, right_rounding) = numbers(left), numbers(right)
        self.finest, self.coarsest = sorted((left_rounding, right_rounding))

    def elements(self, scores: Callable[[Any, Any], list[Any]]) -> list[Element]:
        """Every pair of elements or, of two float arrays, only those at which one of `scores` peaks."""
        if not (self.shape.shape and self.coarsest.eps and _vectorised(self.left, self.right)):
            return [(index, *alike(*pair)) for index, pair in enumerate(side_by_side(self.left, self.right))]
        import numpy as np

        xs, ys = np.broadcast_arrays(self.left.items, self.right.items)
        with np.errstate(all="ignore"):
            peaks = {int(np.nan_to_num(score, nan=0.0).argmax()) for score in scores(xs, ys)}
        return [(index, xs[index].item(), ys[index].item()) for index in sorted(peaks)]

    def passed(self, finding: Finding) -> Finding:
        return SELF_COMPARISON if self.identical else finding._replace(cases=self.shape.size)


def _vectorised(*sides: Operand) -> bool:
    listed = [side.items for side in sides if isinstance(side.items, list)]
    return len(listed) < len(sides) and all(
        isinstance(item, float | complex) or (isinstance(item, int) and abs(item) <= 2**53)
        for items in listed
        for item in items
    )


def close(a: Any, b: Any, tolerance: Tolerance, digits: int | None, trace: list[Any] | None) -> Finding:
    """`digits` is a numeric check's. `trace` gets each pair of elements, with its tolerance."""
    sides = Sides(a, b)
    if not sides.shape.size:
        return EMPTY

    def scores(xs: Any, ys: Any) -> list[Any]:
        gaps, allowed = abs(xs - ys), Tolerance(*map(float, tolerance)).around(ys)
        return [gaps - allowed, gaps / allowed, abs(ys), gaps * (ys != 0) / abs(ys), abs(xs)]

    elements = sides.elements(scores)
    scale = max((abs(y) for _, _, y in elements), key=size_of)
    only_zeros = all(x == 0 for _, x, _ in elements)
    _refuse_false_precision(sides.coarsest, tolerance, scale, digits)
    if trace is not None:
        trace += [(x, y, tolerance.around(y)) for _, x, y in elements]
    base = Finding("passed", "numeric", tolerance=tolerance.recorded())
    strain, error = 0.0, 0
    for index, x, y in elements:
        gap, allowed = alike(abs(x - y), tolerance.around(y))
        if not gap <= allowed:
            witness = (
                f"{readable(x, digits)} against {readable(y, digits)}{sides.shape.position(index)}: "
                f"the error is {brief(gap)}, and {brief(allowed)} is allowed"
            )
            outcome: Outcome = "refuted" if gap > allowed else "inconclusive"
            return base._replace(outcome=outcome, detail=witness, width=(size_of(allowed),))
        if allowed and (share := float(gap / allowed)) > strain:
            strain, error = share, gap
    base = base._replace(margin=f"error {brief(error)}, {100 * strain:.2g}% of the tolerance", strain=strain)
    if scale == 0 or only_zeros:
        width = (size_of(tolerance.around(scale)),)
        return sides.passed(base._replace(needs_control=True, detail=AGAINST_ZERO, width=width))
    allowed, scale = alike(tolerance.around(scale), scale)
    if not allowed < scale:
        return sides.passed(base._replace(outcome="vacuous", detail=TOO_LOOSE))
    demanded = _digits(allowed / scale, digits or MACHINE_DIGITS)
    agreed = min(_digits(abs(x - y) / abs(y), digits or MACHINE_DIGITS) for _, x, y in elements if y != 0)
    margin = f"{base.margin}; {agreed} digits agree" if digits else base.margin
    return sides.passed(base._replace(digits=min(demanded, agreed), margin=margin))


def size_of(number: Any) -> Decimal:
    """A key that orders real numbers of any library and any size."""
    return Decimal(brief(number, MACHINE_DIGITS))


def _digits(relative: Any, most: int) -> int:
    return min(most, max(0, math.floor(-Decimal(brief(relative)).log10()))) if relative > 0 else most


def _refuse_false_precision(rounding: Rounding, tolerance: Tolerance, scale: Any, digits: int | None) -> None:
    if not rounding.eps:
        return
    scale = min(float(size_of(scale)), sys.float_info.max)
    allowed = float(tolerance.around(scale))
    if rounding.eps > DOUBLE.eps and allowed < rounding.eps * (scale or 1):
        raise Unusable(
            f"the data is {rounding.dtype}, which cannot meet a tolerance of {brief(allowed)}. "
            f"Compute in float64, or use a tolerance that {rounding.dtype} can meet."
        )
    if (digits or 0) > MACHINE_DIGITS and allowed < 0.99 * 10.0**-MACHINE_DIGITS * (scale or 1):
        raise machine_floats(rounding)


def machine_floats(rounding: Rounding) -> Unusable:
    return Unusable(
        f"a machine float ({rounding.dtype}) has no more than {MACHINE_DIGITS} digits. "
        "Build every number with mpmath, as in mpf('0.1'), or lower `digits`."
    )
