"""The range of a real expression over a box, by interval arithmetic on ends that may be infinite."""

from collections.abc import Mapping

from flint import arb, fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.rewrite import instance, lower, row_of, unrolled
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.kernel.enclosure import cost
from ledger.formula.language.terms import BINDERS, Domain, Node, infinite
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, settled

Interval = tuple[Value, Value]  # exact arbs
TOP, BOTTOM, NIL = arb.pos_inf(), arb.neg_inf(), arb(0)


def around(value: Value) -> Interval:
    value = ar.ball(ar.real(value))
    return value.lower(), value.upper()


def between(low: fmpq | None, high: fmpq | None) -> Interval:
    return BOTTOM if low is None else arb(low).lower(), TOP if high is None else arb(high).upper()


def end_value(end: Node) -> Value:
    """The value of a domain's end."""
    if end.op == "num":
        return fmpq(*end.ratio)
    return ar.real(Evaluator(Budget(100_000)).value(lower(end), {}))


def end_values(domain: Domain) -> tuple[Value, Value]:
    """The values of both ends, with None for an infinite one."""
    return domain.low and end_value(domain.low), domain.high and end_value(domain.high)


def outer_ends(domain: Domain) -> tuple[fmpq | None, fmpq | None]:
    """Rational ends that contain the domain."""
    low, high = end_values(domain)
    return (
        ar.rational(low.lower()) if type(low) is arb else low,
        ar.rational(high.upper()) if type(high) is arb else high,
    )


def _product(a: Interval, b: Interval) -> Interval:
    if a[0] >= NIL and b[0] >= NIL and a[1] < TOP and b[1] < TOP:
        return (a[0] * b[0]).lower(), (a[1] * b[1]).upper()
    corners = [NIL if x.is_zero() or y.is_zero() else x * y for x in a for y in b]
    return min(corner.lower() for corner in corners), max(corner.upper() for corner in corners)


def _absolute(a: Interval) -> Interval:
    low, high = a
    flipped = (-high).lower(), (-low).upper()
    return a if low >= NIL else flipped if high <= NIL else (NIL, max(flipped[1], high))


class Ranges:
    """Encloses the values at all points of the box where the expression is defined, and shows them real.

    With `total`, it also shows that the expression is defined on the whole box.
    """

    def __init__(self, box: Mapping[str, Interval], budget: Budget, *, total: bool) -> None:
        self.box, self.budget, self.total = box, budget, total
        self.done: dict[Node, Interval] = {}

    def of(self, node: Node) -> Interval:
        if node.op == "sym":
            if node.name not in self.box:
                raise Unknown(f"{node.name} is not real")
            return self.box[node.name]
        found = self.done.get(node)
        if found is None:
            self.budget.spend(5 + 2 * cost(node))
            found = self._enclose(node) if node.free else around(self._value(node, {}))
            if not found[0] <= found[1]:
                raise Unknown("an interval could not be enclosed")
            self.done[node] = found
        return found

    def _value(self, node: Node, point: Mapping[str, Value]) -> Value:
        return Encloser(self.budget).value(node, point)

    def _enclose(self, node: Node) -> Interval:
        op = node.op
        if op in BINDERS:
            if op not in ("Sum", "Product") or any(end.free or infinite(end) for end in node.args[1:]):
                raise Unknown(f"the range of this {op} is not known")
            first, last = (ar.whole(self._value(end, {})) for end in node.args[1:])
            return self.of(unrolled(node, first, last, self.budget))
        if op in ("given", "either"):
            for condition in node.args[1:] if op == "given" else ():
                self.of(condition)
            return Ranges(self.box, self.budget, total=True).of(node.args[0])
        if op in ("piecewise", "provided"):
            raise Unknown("the range of a Piecewise is not known")
        args = [self.of(arg) for arg in node.args]
        low, high = args[0]
        match op:
            case "add":
                for other in args[1:]:
                    low, high = low + other[0], high + other[1]
                return low.lower(), high.upper()
            case "mul":
                for other in args[1:]:
                    low, high = _product((low, high), other)
                return low, high
            case "neg":
                return (-high).lower(), (-low).upper()
            case "inv":
                return self._inverse(args[0])
            case "pow":
                return self._power(*args)
            case "Abs":
                return _absolute(args[0])
            case "Max":
                return max(low, args[1][0]), max(high, args[1][1])
            case "re" | "uncut":
                return args[0]
            case "unproven" | "opaque" | "smooth":
                raise Unknown("the range of a part is not known")
            case "atan2" if not (args[1][0] > NIL or low > NIL or high < NIL):
                raise Unknown("atan2 may jump")
        return self._function(node, args)

    def _inverse(self, a: Interval) -> Interval:
        low, high = a
        if not (low > NIL or high < NIL) and (self.total or low.is_zero() == high.is_zero()):
            raise Unknown("a denominator may vanish")
        return BOTTOM if high.is_zero() else (1 / high).lower(), TOP if low.is_zero() else (1 / low).upper()

    def _power(self, base: Interval, exponent: Interval) -> Interval:
        count = ar.integer(exponent[0]) if exponent[0] == exponent[1] else None
        if count is not None:
            if count <= 0:
                return self._inverse(self._power(base, around(fmpq(-count)))) if count else around(fmpq(1))
            low, high = (
                around(settled(ar.power(end, fmpq(count)))) if end.is_finite() else (end, end)
                for end in (base if count % 2 else _absolute(base))
            )
            return low[0], high[1]
        if not (base[0] > NIL or (base[0].is_zero() and (exponent[0] > NIL or not self.total))):
            raise Unknown("a power may not be real")
        if base[0].is_zero() and exponent[0] <= NIL <= exponent[1]:
            return NIL, TOP
        logs = [BOTTOM if end.is_zero() else end.log() if end.is_finite() else end for end in base]
        low, high = _product((logs[0].lower(), logs[1].upper()), exponent)
        return max(NIL, settled(low.exp()).lower()) if low.is_finite() else NIL, (
            settled(high.exp()).upper() if high.is_finite() else max(NIL, high)
        )

    def _function(self, node: Node, args: list[Interval]) -> Interval:
        row, apply = row_of(node), Evaluator(self.budget).operation(node)
        least, most = between(*(None if b is None else fmpq(b) for b in row.bounds)) if row else (BOTTOM, TOP)
        if row and row.trend:
            margin = self.of(instance(row.cut, node))[0] if row.cut else TOP
            if not margin >= NIL:
                raise Unknown(f"{node.op} may not be real")
            ends = []
            for end in args[0][:: row.trend]:
                try:
                    ends.append(around(settled(apply(end))) if end.is_finite() else (least, most))
                except Unknown as failure:
                    if row.cut and (self.total or not isinstance(failure, Undefined)):
                        raise
                    ends.append((least, most))
            low, high = ends[0][0], ends[1][1]
        elif all(end.is_finite() for arg in args for end in arg):
            low, high = around(settled(apply(*(a if a == b else a.union(b) for a, b in args))))
        elif len(args) == 1 and row and not row.cut and least.is_finite():
            low, high = least, most
        else:
            raise Unknown(f"the range of {node.op} is not known")
        return max(low, least), min(high, most)
