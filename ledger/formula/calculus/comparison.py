"""A proposition at one point: whether it holds, and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from flint import acb, arb

from ledger.formula.calculus.evaluate import Evaluator, Point
from ledger.formula.calculus.rewrite import difference
from ledger.formula.effort import Divergent, Exhausted, Undefined, Unknown
from ledger.formula.language.terms import ORDERS, RELATIONS, Node, infinite
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value

Result = Literal[
    "holds",  # by a margin, or exactly
    "agrees",  # the sides cannot be told apart, and may be equal
    "touches",  # the sides cannot be told apart, and have to differ
    "fails",
    "undefined",
    "unknown",  # nothing was learnt
    "suspect",  # there is reason to doubt the formula, but no certificate
]
ENOUGH_DIGITS = 12


@dataclass
class Reading:
    result: Result
    reason: str = ""
    sides: Sequence[Value] = ()  # a side with no finite value is a word
    gap: Value = None  # what a relation asserts to be zero, positive or not negative
    digits: int | None = None
    absorbed: bool = False  # some term was too small to show in its sum
    diverges: bool = False  # a side does, and is not said to be infinite
    term: Node | None = None  # the part that has no value

    @property
    def has_value(self) -> bool:
        return self.result in ("holds", "agrees", "touches", "fails") and not self.diverges


def shared_digits(sizes: Sequence[Value], gap: Value) -> int | None:
    """By how many digits the gap is smaller than the largest of these."""
    size, blur = max(arb(ar.ball(size).abs_lower()) for size in sizes), ar.magnitude(gap)
    if size.is_zero() or blur.is_zero():
        return None
    return int(max(0.0, min(float((size / blur).log() / arb.const_log10()), 1e6)))


def read(claim: Node, point: Point, evaluator: Evaluator, residue: Node | None = None) -> Reading:
    """`residue`, if given, is the relation's gap in canonical form."""
    try:
        if claim.op in RELATIONS:
            return _relation(claim, point, evaluator, residue)
        return _proposition(claim, point, evaluator)
    except Undefined as cause:
        return Reading("undefined", str(cause), term=cause.term)
    except Unknown as obstacle:
        return Reading("unknown", str(obstacle))


def _proposition(claim: Node, point: Point, evaluator: Evaluator) -> Reading:
    try:
        holds = evaluator.truth(claim, point)
    except (Undefined, Exhausted):
        raise
    except Unknown:
        if claim.op not in ("and", "or"):
            raise
        parts = [read(part, point, evaluator) for part in claim.args]
        close = [part for part in parts if part.result == "agrees"]
        if not close or (claim.op == "and" and any(p.result not in ("holds", "agrees") for p in parts)):
            raise
        return (max if claim.op == "or" else min)(close, key=lambda part: part.digits or 0)
    reason = "The remainder grows faster than the order stated" if claim.op == "bounded" else "It is false"
    return Reading("holds") if holds else Reading("fails", reason)


def _relation(claim: Node, point: Point, evaluator: Evaluator, residue: Node | None) -> Reading:
    relation, done = claim.op, {}  # type: ignore[var-annotated]
    sides: list[Value] = []
    obstacle = None
    for side in claim.args:
        try:
            sides.append(
                Divergent("", infinite(side)) if infinite(side) else evaluator.value(side, point, done)
            )
        except Divergent as divergence:
            sides.append(divergence)
        except (Undefined, Exhausted):
            raise
        except Unknown as unknown:  # the other side may yet have no value
            obstacle = obstacle or unknown
    if obstacle:
        raise obstacle
    if any(isinstance(side, Divergent) for side in sides):
        return _with_divergence(sides, relation)
    if relation in ORDERS:
        sides = [evaluator.real(node, side, point) for node, side in zip(claim.args, sides, strict=True)]
    gap, absorbed = sides[1] - sides[0] if relation[0] == "<" else sides[0] - sides[1], evaluator.absorbed
    if residue and not (ar.is_zero(gap) or ar.is_nonzero(gap)):
        gap = _sharpened(gap, residue, point, done, evaluator)
    reading = _judged(sides, gap, relation)
    if evaluator.exactly and (
        reading.result == "touches" or (reading.result == "agrees" and (reading.digits or 0) < ENOUGH_DIGITS)
    ):
        exact = evaluator.exactly(difference(claim.args[0], relation, claim.args[1]), point)
        if exact is not None and acb(gap).overlaps(acb(exact)):
            reading = _judged(sides, exact, relation)
    reading.absorbed = absorbed
    return reading


def _sharpened(
    gap: Value, residue: Node, point: Point, done: dict[Node, Value], evaluator: Evaluator
) -> Value:
    try:
        sharp = Evaluator(evaluator.budget).value(residue, point, done)
    except Unknown:
        return gap
    sharp = acb(sharp).real if ar.is_real(gap) else sharp
    return sharp if ar.is_nonzero(sharp) and acb(sharp).overlaps(acb(gap)) else gap


def _judged(sides: list[Value], gap: Value, relation: str) -> Reading:
    allows_equality = relation in ("==", "<=", ">=")
    if ar.is_zero(gap):
        return Reading("holds" if allows_equality else "fails", "The sides are equal", sides, gap)
    if relation not in ORDERS:
        if ar.is_nonzero(gap):
            return Reading("fails" if allows_equality else "holds", "The sides differ", sides, gap)
    elif gap > 0 or (gap >= 0 and allows_equality):
        return Reading("holds", "", sides, gap)
    elif gap < 0 or (gap <= 0 and not allows_equality):
        return Reading("fails", "The inequality fails", sides, gap)
    return Reading("agrees" if allows_equality else "touches", "", sides, gap, shared_digits(sides, gap))


def _with_divergence(sides: list[Value], relation: str) -> Reading:
    """A divergent side equals no finite value, and is ordered only if it tends to oo or -oo."""
    divergent = [side for side in sides if isinstance(side, Divergent)]
    computed = [side for side in divergent if str(side)]
    if len(computed) == 2:
        return Reading("undefined", "both sides diverge")
    shown = [("no value", "oo", "-oo")[s.direction] if isinstance(s, Divergent) else s for s in sides]
    reason = str(computed[0]).capitalize() if computed else "A side is finite"
    a, b = (side.direction if isinstance(side, Divergent) else 0 for side in sides)
    oriented = all(side.direction for side in divergent)
    real = all(isinstance(side, Divergent) or ar.is_real(side) for side in sides)
    result: Result = "suspect"
    if all(side.bare for side in divergent):
        if relation == "==" and (len(divergent) == 1 or oriented):
            result = "holds" if len(divergent) == 2 and a == b else "fails"
        elif relation == "!=" and oriented:
            result = "fails" if a == b else "holds"
        elif relation in ORDERS and oriented and real:
            gap = b - a if relation[0] == "<" else a - b
            result = "holds" if gap > 0 or (gap == 0 and "=" in relation) else "fails"
    return Reading(
        result, reason, shown, diverges=bool(computed) and (result != "holds" or len(divergent) == 1)
    )
