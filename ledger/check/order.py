"""`less` and `at_most`."""

import operator
from fractions import Fraction
from typing import Any

from ledger.check.approximate import (
    AGAINST_ZERO,
    MACHINE_DIGITS,
    NO_TOLERANCE,
    TOO_LOOSE,
    Element,
    Sides,
    Tolerance,
    machine_floats,
    size_of,
)
from ledger.check.finding import EMPTY, Finding, Unusable
from ledger.check.operands import library_of
from ledger.check.scalars import alike, brief, is_ball, readable
from ledger.outcomes import Grade

_LARGEST_RESIDUAL_BOUND = Fraction(1_000_001, 10**12)  # 1e-6, however it was rounded
_ONLY_ZEROS = (
    "both sides are 0.0 throughout, as after an underflow. Compare their logarithms, or add a control."
)
_WITHIN_ROUNDING = (
    ", which is within rounding error. If the bound can be met, use `at_most` with `rtol` or `atol`. "
    "Otherwise raise the precision."
)
_SURE_DIGITS = 190  # of a SymPy number, as `scalars` evaluates it
_ROUNDING_STEPS = 1024  # units in the last place that a computation may be expected to lose


def ordered(
    a: Any,
    b: Any,
    *,
    strict: bool,
    digits: int | None,
    tolerance: Tolerance = NO_TOLERANCE,
    ties_refute: bool = False,
) -> Finding:
    """Rounded numbers that are equal may stand for unequal ones, so they refute only if `ties_refute`."""
    sides = Sides(a, b, any_scalar=True)
    if not sides.shape.size:
        return EMPTY
    if (digits or 0) > MACHINE_DIGITS and sides.finest.eps:
        raise machine_floats(sides.finest)
    holds, fails = (operator.lt, operator.ge) if strict else (operator.le, operator.gt)
    base = Finding("passed", tolerance=tolerance.recorded() if any(tolerance) else ())

    def scores(xs: Any, ys: Any) -> list[Any]:
        excess = _real(xs) - _real(ys) - Tolerance(*map(float, tolerance)).around(ys)
        sizes = abs(xs) + abs(ys)
        return [excess, excess / sizes * (xs != 0) * (ys != 0), excess * (xs * ys == 0), abs(ys), abs(xs)]

    elements = sides.elements(scores)
    undecided = None
    for index, x, y in elements:
        left, limit = alike(_real(x), _limit(_real(y), tolerance))
        if sides.evaluated and not 10**_SURE_DIGITS * abs(left - limit) > abs(limit):
            undecided = "the sides are too close to order. Use `equal` or `formula`."
        elif not holds(left, limit):
            witness = f"{readable(x, digits)} is not {'below' if strict else 'at most'} {readable(y, digits)}"
            witness += f"{sides.shape.position(index)}, by {brief(x - y)}"
            if not fails(left, limit):  # balls that overlap
                undecided = witness
            elif _within_rounding(left, limit, sides, elements) and not (ties_refute and left == limit):
                undecided = witness + _WITHIN_ROUNDING
            else:
                return base._replace(outcome="refuted", detail=witness, width=(max(0, size_of(limit)),))
    if undecided:
        return base._replace(outcome="inconclusive", detail=undecided)
    _, x, y = min(elements, key=lambda element: size_of(element[2] - element[1]))
    grade = "numeric" if any(tolerance) else _grade([side for element in elements for side in element[1:]])
    margin = f"closest: {brief(x)} against {brief(y)}, a gap of {brief(y - x)}"
    finding = base._replace(grade=grade, margin=margin, strain=-float(size_of(y - x)))
    return sides.passed(_doubted(finding, sides, elements, tolerance) if grade == "numeric" else finding)


def _limit(bound: Any, tolerance: Tolerance) -> Any:
    return operator.add(*alike(bound, tolerance.around(bound))) if any(tolerance) else bound


def _within_rounding(x: Any, y: Any, sides: Sides, elements: list[Element]) -> bool:
    eps = sides.coarsest.eps
    noise = min(_ROUNDING_STEPS * eps, eps**0.8)  # a narrow type has few digits to lose
    if library_of(x) == "mpmath" or library_of(y) == "mpmath":
        context = (x if library_of(x) == "mpmath" else y).context
        noise = max(noise, 0 if sides.evaluated else _ROUNDING_STEPS * context.eps)
    if not noise:
        return False
    # Against zero, the size of the terms that cancelled is lost. It is taken as that of the data, or one.
    sizes = [x, y] if x and y else [1, *(side for element in elements for side in element[1:])]
    return size_of(x - y) <= size_of(noise) * max(abs(size_of(size)) for size in sizes)


def _doubted(finding: Finding, sides: Sides, elements: list[Element], tolerance: Tolerance) -> Finding:
    """`finding`, marked if the order would have held whatever was computed."""
    scale = max((abs(y) for _, _, y in elements), key=size_of)
    limit = _limit(scale, tolerance)
    guarded = finding._replace(needs_control=True, detail=AGAINST_ZERO, width=(size_of(limit),))
    if any(tolerance) and not scale:
        return guarded if limit else guarded._replace(needs_control=_all_zero(sides), detail=_ONLY_ZEROS)
    if any(tolerance) and not operator.lt(*alike(tolerance.around(scale), scale)):
        return finding._replace(outcome="vacuous", detail=TOO_LOOSE)
    _, x, y = elements[0]
    if isinstance(x, int | Fraction) or sides.evaluated:
        return finding
    if not sides.right.shape and y > 0 and operator.le(*alike(y, _LARGEST_RESIDUAL_BOUND)):
        return guarded  # the left side is a residual, and the bound only its tolerance
    if not isinstance(y, int | Fraction) and not scale and _all_zero(sides):
        return guarded._replace(detail=_ONLY_ZEROS)
    return finding


def _all_zero(sides: Sides) -> bool:
    return not (any(sides.left.items) or any(sides.right.items))


def _real(value: Any) -> Any:
    if "complex" in str(getattr(value, "dtype", type(value))) or type(value).__name__ in ("mpc", "acb"):
        raise Unusable("complex numbers have no order. Compare their real parts or their sizes.")
    return value


def _grade(values: list[Any]) -> Grade:
    inexact = [value for value in values if not isinstance(value, int | Fraction)]
    return "exact" if not inexact else "certified" if all(map(is_ball, inexact)) else "numeric"
