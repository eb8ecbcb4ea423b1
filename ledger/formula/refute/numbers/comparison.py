"""Both sides of a formula at one point, at rising precision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from flint import acb, arb, fmpq

from ledger.formula.calculus.evaluate import Evaluator, precision, show
from ledger.formula.effort import Budget, Divergent, Undefined, Unknown
from ledger.formula.language.terms import Formula, Node, infinite
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value

Place = Mapping[str, fmpq | Node]  # an exact point: each symbol is a rational or a constant expression
Result = Literal[
    "holds",  # by a margin, or exactly
    "agrees",  # the sides cannot be told apart
    "fails",
    "undefined",
    "unknown",  # nothing was learnt
    "suspect",  # there is reason to doubt the formula, but no certificate
]
ENOUGH_DIGITS = 12


@dataclass
class PointResult:
    result: Result
    reason: str = ""
    sides: Sequence[Value] = field(default=())
    gap: Value = None  # what the relation asserts to be zero, positive or not negative
    digits: int | None = None
    guessed: bool = False
    absorbed: bool = False

    def witness(self, place: Place) -> str:
        digits = 15
        if self.gap is not None and (shared := _digits(self.sides, self.gap)) is not None:
            digits = min(max(digits, shared + 5), 50)
        with precision(256):
            where = ", ".join(f"{name} = {_shown(value)}" for name, value in place.items())
            left, right = (side if isinstance(side, str) else show(side, digits) for side in self.sides)
            hidden = left == right and self.gap is not None and ar.is_nonzero(self.gap)
            apart = f", which differ by {show(abs(self.gap), 5)}" if hidden else ""
        return f"{f'at {where}: ' if where else ''}left = {left}, right = {right}{apart}"


def _shown(value: fmpq | Node) -> str:
    if isinstance(value, Node):
        return show(Evaluator(Budget(100_000)).value(value, {}))
    decimal = show(arb(value), 40)
    plain = value.height_bits() <= 16 or (value.q == 1 and value.height_bits() <= 40)
    return str(value) if plain or (len(decimal) >= 38 and value.height_bits() <= 200) else decimal


def _digits(sizes: Sequence[Value], gap: Value) -> int | None:
    """By how many digits the gap is smaller than the largest of these."""
    size, blur = max(arb(ar.ball(size).abs_lower()) for size in sizes), ar.magnitude(gap)
    if size.is_zero() or blur.is_zero():
        return None
    return int(max(0.0, min(float((size / blur).log() / arb.const_log10()), 1e6)))


class Comparer:
    """`residue`, if set, is the gap in canonical form: it shows what subtraction would round away."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.residue: Node | None = None

    def at(self, place: Place, precisions: Sequence[int], budget: Budget, wanted: int = 25) -> PointResult:
        """Raise the precision until the relation is decided, or the sides share the wanted digits."""
        best, blur = PointResult("unknown", "the work limit was reached"), None
        for bits in precisions:
            before = budget.left
            with precision(bits):
                found = self._once(place, Evaluator(budget, lenient=True))
                if found.result == "fails" and found.guessed:
                    found = self._confirmed(found, place, budget)
                if found.result == "agrees" and found.digits is None and blur is not None:
                    found.digits = _digits([blur], found.gap)  # both sides may be zero: see the gap shrink
            if found.result not in ("agrees", "unknown"):
                return found
            stalled = found.digits is not None and best.digits is not None and found.digits <= best.digits
            if found.result == "agrees":
                best, blur = best if stalled else found, ar.magnitude(found.gap)
            elif best.result == "unknown":
                best = found
            if (best.digits or 0) >= wanted and not best.absorbed:
                break
            if (stalled and not found.absorbed) or 4 * (before - budget.left) > budget.left:
                break
        return best

    def strictly(self, place: Place, budget: Budget) -> PointResult:
        """One evaluation at the current precision, by enclosures alone."""
        return self._once(place, Evaluator(budget))

    def _confirmed(self, estimate: PointResult, place: Place, budget: Budget) -> PointResult:
        certified = self.strictly(place, budget)
        if certified.result in ("fails", "holds") and not certified.guessed:
            return certified
        return PointResult("suspect", f"An uncertified estimate disagrees, {estimate.witness(place)}")

    def _once(self, place: Place, evaluator: Evaluator) -> PointResult:
        left, relation, right, _ = self.formula
        done: dict[Node, Value] = {}
        sides = []
        try:
            point = {name: evaluator.value(v, {}) if isinstance(v, Node) else v for name, v in place.items()}
            for side in (left, right):
                try:
                    sides.append(
                        Divergent("", infinite(side))
                        if infinite(side)
                        else evaluator.value(side, point, done)
                    )
                except Divergent as divergence:
                    sides.append(divergence)
        except Unknown as unknown:
            return PointResult("undefined" if isinstance(unknown, Undefined) else "unknown", str(unknown))
        a, b = sides
        if isinstance(a, Divergent) or isinstance(b, Divergent):
            found = _with_divergence(sides, relation, place)
        else:
            gap, absorbed = b - a if relation[0] == "<" else a - b, evaluator.absorbed
            if self.residue and not (ar.is_zero(gap) or ar.is_nonzero(gap)):
                gap = self._sharpened(gap, point, done, evaluator.budget)
            found = _judged(sides, gap, relation, place)
            found.absorbed = absorbed
        found.guessed = evaluator.guessed
        return found

    def _sharpened(
        self, gap: Value, point: Mapping[str, Value], done: dict[Node, Value], budget: Budget
    ) -> Value:
        assert self.residue
        try:
            sharp = Evaluator(budget).value(self.residue, point, done)
        except Unknown:
            return gap
        sharp = acb(sharp).real if ar.is_real(gap) else sharp
        return sharp if ar.is_nonzero(sharp) and acb(sharp).overlaps(acb(gap)) else gap


def _judged(sides: list[Value], gap: Value, relation: str, place: Place) -> PointResult:
    if relation == "==":
        if ar.is_zero(gap) or ar.is_nonzero(gap):
            return PointResult("holds" if ar.is_zero(gap) else "fails", "The sides differ", sides, gap)
    elif not all(map(ar.is_real, sides)):
        if not any(ar.is_nonzero(acb(side).imag) for side in sides):
            return PointResult("unknown", "a side may not be real")
        where = PointResult("suspect", sides=sides).witness(place)
        return PointResult("suspect", f"A side of the inequality is not real, {where}. Narrow the domain")
    elif gap > 0 or (gap >= 0 and "=" in relation):
        return PointResult("holds", "", sides, gap)
    elif gap < 0 or (gap <= 0 and "=" not in relation):
        return PointResult("fails", "The inequality fails", sides, gap)
    return PointResult("agrees", "", sides, gap, _digits(sides, gap))


def _with_divergence(sides: list[Value], relation: str, place: Place) -> PointResult:
    """A divergent side equals no finite value, and is ordered only if it tends to oo or -oo."""
    divergent = [side for side in sides if isinstance(side, Divergent)]
    computed = [side for side in divergent if str(side)]
    shown = [("no value", "oo", "-oo")[s.direction] if isinstance(s, Divergent) else s for s in sides]
    reason = str(computed[0]).capitalize() if computed else "A side is finite"
    a, b = (side.direction if isinstance(side, Divergent) else 0 for side in sides)
    oriented = all(side.direction for side in divergent)
    real = all(isinstance(side, Divergent) or ar.is_real(side) for side in sides)
    if len(computed) == 2:
        return PointResult("undefined", "both sides diverge")
    if all(side.bare for side in divergent):
        if relation == "==" and (len(divergent) == 1 or oriented):
            return PointResult("holds" if len(divergent) == 2 and a == b else "fails", reason, shown)
        if relation != "==" and oriented and real:
            gap = b - a if relation[0] == "<" else a - b
            return PointResult(
                "holds" if gap > 0 or (gap == 0 and "=" in relation) else "fails", reason, shown
            )
    return PointResult("suspect", f"{reason}, {PointResult('suspect', sides=shown).witness(place)}")
