"""The expansion of a core expression as its variable tends to infinity."""

from contextlib import suppress
from functools import cache
from math import factorial

from flint import acb, fmpq

from ledger.formula.calculus.analysis.expansion import Algebra, Expansion, tidy
from ledger.formula.calculus.analysis.scales import FRACTION
from ledger.formula.calculus.evaluate import LAZY, Evaluator, Point
from ledger.formula.calculus.rewrite import derivative, instance, row_of, template, unrolled
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import cut_at
from ledger.formula.language.terms import RELATIONS, Node, infinite, sub, substitute, sym
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, off_cut, settled
from ledger.formula.theory.functions import Function

_THETA = "theta"
_MAX_TAYLOR = 7
_MAX_REWRITES = 12


@cache
def _derivatives(op: str, name: str, arity: int, order: int) -> Node:
    """The derivative of that order in the last argument, with the arguments named 0, 1, ..."""
    if order == 0:
        return Node(op, tuple(sym(str(i)) for i in range(arity)), name)
    return derivative(_derivatives(op, name, arity, order - 1), str(arity - 1), Budget(60_000))


def _rational_multiple(node: Node) -> tuple[fmpq, tuple[Node, ...]]:
    """A product as a rational and its other factors."""
    if node.op == "num":
        return fmpq(*node.ratio), ()
    if node.op not in ("mul", "neg"):
        return fmpq(1), (node,)
    parts = [_rational_multiple(arg) for arg in node.args]
    factor = ar.times(fmpq(1 if node.op == "mul" else -1), *(q for q, _ in parts))
    return factor, tuple(other for _, others in parts for other in others)


class Expander(Algebra):
    def __init__(
        self, name: str, point: Point, evaluator: Evaluator, start: int, order: int, *, integer: bool = False
    ) -> None:
        super().__init__(start, order, evaluator)
        self.name, self.point, self.integer = name, point, integer
        self.done: dict[Node, Expansion] = {}
        self.values: dict[Node, Value] = {}
        self.rewrites = 0

    def of(self, node: Node) -> Expansion:
        if node not in self.done:
            self.done[node] = (
                self._expand(node) if self.name in node.free else self.constant(self._value(node))
            )
        return self.done[node]

    def _value(self, node: Node) -> Value:
        return tidy(self.evaluator.finite(node, self.point, self.values))

    def _product(self, factors: tuple[Node, ...]) -> Expansion:
        total = self.of(factors[0]) if factors else self.constant(fmpq(1))
        for factor in factors[1:]:
            total = self.multiply(total, self.of(factor))
        return total

    def _expand(self, node: Node) -> Expansion:
        op, args = node.op, node.args
        match op:
            case "sym":
                return self.single(self.scales.identity)
            case "theta":
                return self.constant(FRACTION, steady=False)
            case "add":
                return self.add(*map(self.of, args))
            case "mul":
                return self._product(args)
            case "neg":
                return self.scaled(self.of(args[0]), fmpq(-1))
            case "inv":
                return self.power(self.of(args[0]), fmpq(-1))
            case "pow":
                return self._power(node)
            case "exp":
                factor, others = _rational_multiple(args[0])
                return self.exp(self._product(others), others, fmpq(1), None, factor)
            case "log":
                return self.log(self.of(args[0]))
            case "given" | "either" | "uncut":
                for condition in args[1:] if op == "given" else ():
                    self.of(condition)
                return self.of(args[0])
            case "piecewise":
                return self.of(args[1] if self._eventually(args[0]) else args[2])
            case "Max":
                if not all(self.of(arg).real for arg in args):
                    raise Unknown("Max of what may not be real")
                return self.of(substitute(template("(a+b+Abs(a-b))/2"), {"a": args[0], "b": args[1]}))
            case "Abs" | "sign" | "floor" | "re":
                return self._piecewise(node)
            case "Sum" | "Product" if not any(self.name in end.free or infinite(end) for end in args[1:]):
                first, last = (ar.whole(self._value(end)) for end in args[1:])
                return self.of(unrolled(node, first, last, self.evaluator.budget))
        if op in LAZY:
            raise Unknown(f"this {op} has no known expansion")
        return self._function(node, row_of(node))

    def _eventually(self, claim: Node) -> bool:
        """The truth of a condition, if it is the same from the start on."""
        if self.name not in claim.free:
            return self.evaluator.truth(claim, self.point, self.values)
        if claim.op in ("and", "or"):
            return (any if claim.op == "or" else all)([self._eventually(part) for part in claim.args])
        if claim.op in RELATIONS and all(self.of(side).real for side in claim.args):
            size, _ = self.envelope(self.of(sub(*claim.args)))
            if size > 0 or size < 0:
                return claim.op == "!=" or claim.op[0] == (">" if size > 0 else "<")
        raise Unknown("a case may not be the same all the way")

    def _power(self, node: Node) -> Expansion:
        base, exponent = node.args
        if self.name not in exponent.free and type(count := self._value(exponent)) is fmpq:
            return self.power(self.of(base), count)
        if self.name in base.free:
            return self.exp(
                self.multiply(self.of(exponent), self.log(self.of(base))), node, fmpq(1), None, fmpq(1)
            )
        value, growth = self._value(base), self.of(exponent)
        if ar.is_zero(value) and growth.real and self.envelope(growth)[0] > 0:
            return self.constant(fmpq(0))
        result = self.exp(growth, exponent, settled(acb(value).log()), base, fmpq(1))
        whole = all(
            term.phase is self.unit
            and (powers := term.scale.powers())
            and powers[1] == 0
            and ar.integer(powers[0]) in range(100)
            and ar.integer(term.coefficient) is not None
            for term in growth.terms
        )
        return result._replace(real=True) if self.integer and whole and ar.is_real(value) else result

    def _piecewise(self, node: Node) -> Expansion:
        inner = self.of(node.args[0])
        size, scale = self.envelope(inner)
        side = 0 if not inner.real else 1 if size > 0 else -1 if size < 0 else 0
        if node.op == "re" and inner.real:
            return inner
        if node.op == "sign":
            return self.constant(fmpq(side) if side else ar.sign(size), steady=bool(side))
        if node.op != "floor":
            if side:
                return self.scaled(inner, fmpq(side))
            if node.op == "Abs" and len(inner.terms) == 1:
                term = inner.terms[0]
                return Expansion([term._replace(coefficient=abs(term.coefficient), phase=self.unit)], True)
            return self.multiply(
                self.single(scale), self.constant(ar.OPERATIONS[node.op](size), steady=False)
            )
        if not inner.real:
            raise Unknown("floor of what may not be real")
        if self.grows(inner):
            return self.add(inner, self.constant(-FRACTION, steady=False))
        centre, _, small = self.head(inner, self.unit)
        if (
            ar.integer(centre) is not None
            and small.real
            and ar.magnitude(self.relative(small, self.unit)) < 1
        ):
            offset = self.envelope(small)[0]
            if offset >= 0 or offset < 0:
                return self.constant(centre if offset >= 0 else centre - 1)
        value = tidy(ar.floor(self.relative(inner, self.unit)))
        return self.constant(value, steady=type(value) is fmpq)

    def _rewritten(self, text: str, node: Node, row: Function) -> Expansion:
        self.rewrites += 1
        try:
            if self.rewrites > _MAX_REWRITES:
                raise Unknown(f"{node.op} has no known expansion")
            values = dict(zip(row.parameters, node.args, strict=True))
            return self.of(
                substitute(template(text), {**values, _THETA: Node(_THETA, (sym(self.name), node))})
            )
        finally:
            self.rewrites -= 1

    def _function(self, node: Node, row: Function | None) -> Expansion:
        args = [self.of(arg) for arg in node.args]
        real = all(arg.real for arg in args)
        varies = [self.name in arg.free for arg in node.args]
        if row and not varies[0] and row.finite and ar.integer(self._value(node.args[0])) in range(40):
            return self.of(instance(row.finite, node))
        if not any(map(self.grows, args)):
            with suppress(Unknown):
                if not any(varies[:-1]):
                    return self._taylor(node, row, args[-1])
            with suppress(Unknown):
                if row and row.near and node.op != "sinc":
                    return self._rewritten(row.near, node, row)
            spans = (self.relative(arg, self.unit) for arg in args)
            return self.constant(self.evaluator.operation(node)(*spans), steady=False)
        if row is None:
            raise Unknown(f"{node.op} has no known expansion")
        if real and not any(varies[:-1]) and (row.far or row.mirror):
            size, scale = self.envelope(args[-1])
            if row.mirror and size < 0:
                return self._rewritten(row.mirror, node, row)
            if row.far and size > 0:
                if not size > 2 * self.scales.supremum(self.scales.times(self.unit, scale, -1)):
                    raise Unknown("an argument is not large yet")
                return self._rewritten(row.far, node, row)
        if row.means or (row.near and not row.far):
            result = self._rewritten(row.means or row.near, node, row)
            return result._replace(real=True) if real and row.ball and not row.cut else result
        raise Unknown(f"{node.op} has no known expansion")

    def _taylor(self, node: Node, row: Function | None, inner: Expansion) -> Expansion:
        centre, steady, small = self.head(inner, self.unit)
        span = ar.hull(centre, centre + self.relative(small, self.unit))
        fixed = [self._value(arg) for arg in node.args[:-1]]
        if (row and not off_cut(cut_at(row, (*fixed, span), self.evaluator.budget))) or node.op in (
            "atan2",
            "acoth",
        ):
            raise Unknown("an argument may cross a cut")
        if not ar.is_real(span) and not (row and row.ball):
            raise Unknown("an argument may cross a cut")
        order = min(self.order, _MAX_TAYLOR) if small.terms else 0

        def coefficient(k: int, at: Value, done: dict[Node, Value]) -> Value:
            point = {str(i): value for i, value in enumerate((*fixed, at))}
            slope = _derivatives(node.op, node.name, len(node.args), k)
            return tidy(self.evaluator.value(slope, point, done)) / factorial(k)

        at_centre: dict[Node, Value] = {}
        if not order:
            return self.constant(coefficient(0, centre, at_centre), steady=steady)
        weights = [self.snapped(coefficient(k, centre, at_centre), 1) for k in range(order)]
        on_span: dict[Node, Value] = {}
        coefficient(0, span, on_span)  # the function has no pole on the way
        return self.series(weights, steady, coefficient(order, span, on_span), small)
