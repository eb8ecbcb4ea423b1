"""Integrals: Arb's certified quadrature in the middle, and expansions at singular or infinite ends."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from ledger.formula.calculus.analysis.asymptotics import Expander
from ledger.formula.calculus.analysis.scales import POWER
from ledger.formula.calculus.analysis.tails import integral_tail
from ledger.formula.calculus.evaluate import LAZY, Evaluator, Point, Program
from ledger.formula.calculus.landmarks import landmarks
from ledger.formula.calculus.rewrite import PIECEWISE, row_of, unrolled
from ledger.formula.effort import Budget, Divergent, Exhausted, Undefined, Unknown
from ledger.formula.kernel.enclosure import cut_at, precision
from ledger.formula.language.terms import (
    BINDERS,
    MINUS_ONE,
    ONE,
    ZERO,
    Node,
    add,
    call,
    div,
    infinite,
    mul,
    neg,
    num,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, off_cut, settled

_NAN = acb(arb.nan(), arb.nan())
_NOT_ANALYTIC = frozenset({"gcd", "lcm", "factorial2", "atan2"})
_STARTS = (2**4, 2**6, 2**9, 2**16, 2**32, 2**64, 2**128, 2**256)  # where a tail may start
_GUARD_BITS = 32


def goal_bits() -> int:
    return int(ctx.prec - _GUARD_BITS)


def in_parts(parts: list[Callable[[], Value]]) -> Value:
    """The sum of the parts. It diverges if any does, in a direction only if they agree on one."""
    total: Value = fmpq(0)
    divergences: list[Divergent] = []
    failure = None
    for part in parts:
        try:
            total += part()
        except Divergent as divergence:
            divergences.append(divergence)
        except Undefined:
            raise
        except Unknown as unknown:
            failure = unknown
    if divergences:
        if failure or not ar.is_real(total) or len({d.direction for d in divergences}) > 1:
            divergences[0].direction = 0
        raise divergences[0]
    if failure:
        raise failure
    return total


class Integrand(Program):
    """A function in the form that Arb's quadrature asks for."""

    def __init__(self, body: Node, name: str, point: Point, evaluator: Evaluator) -> None:
        super().__init__(body, name, point, evaluator)
        self.piecewise = any(node.op in PIECEWISE for node, *_ in self.steps)
        self.nested = any(node.op in LAZY for node, *_ in self.steps)
        self.checks = [self._check(node, name) for node, *_ in self.steps]
        # With real constants it is real wherever it is off its cuts. `enclose` watches the other places.
        self.real = all(ar.is_real(value) for value in self.slots if value is not None)
        self.narrow = arb(0)

    def _check(self, node: Node, name: str) -> Callable[..., bool] | None:
        """A test that the operation is holomorphic on these balls, unless finite values show that."""
        row, budget = row_of(node), self.evaluator.budget
        if node.op == "pow" and name in node.args[0].free:
            return lambda base, exponent: ar.integer(exponent) is not None or off_cut(base)
        if node.op == "hyper" and 2 * int(node.name) >= len(node.args):
            return lambda *args: off_cut(1 - args[-1])
        if node.op in ("acot", "acoth"):
            return lambda x: off_cut(settled(1 + (1 if node.op == "acot" else -1) / (x * x)))
        if node.op in _NOT_ANALYTIC:
            return lambda *_: False
        return (lambda *args: off_cut(cut_at(row, args, budget))) if row and row.cut else None

    def enclose(self, z: acb, analytic: bool) -> acb:
        try:
            if analytic:
                return acb(self._continued(z))
            value = self(z.real if z.imag.is_zero() else z)
        except Unknown:
            return _NAN
        if self.real and not ar.is_real(value):
            if z.rad() > self.narrow:
                return _NAN
            self.real = False
        return acb(value)

    def _continued(self, z: acb) -> Value:
        """The continuation to this ball. A piecewise operation keeps its piece from the real line."""
        on_line = None
        if self.piecewise:
            self(z.real)
            on_line = list(self.slots)
        self.evaluator.budget.spend(self.cost + self.unpaid)
        slots = self.slots
        slots[0] = z
        for (node, operation, sources, target), check in zip(self.steps, self.checks, strict=True):
            args = [slots[source] for source in sources]
            if on_line and node.op in PIECEWISE:
                slots[target] = _piece(node.op, [ar.real(on_line[source]) for source in sources], args)
            elif check is None or check(*args):
                slots[target] = settled(operation(*args))
            else:
                raise Unknown("not holomorphic")
        return slots[self.result]

    def integral(self, low: Value, high: Value, size: Value) -> Value:
        """A certified ball, as narrow as the work allows relative to itself or to `size`."""
        tolerance = arb(2) ** -goal_bits()
        budget = self.evaluator.budget
        self.narrow = ar.magnitude(high - low) * arb(2) ** -24
        total = acb.integral(
            self.enclose,
            acb(low),
            acb(high),
            rel_tol=tolerance,
            abs_tol=ar.magnitude(size) * tolerance,
            eval_limit=max(1, budget.left // (4 * self.cost)),
            depth_limit=4 * ctx.prec,
            use_heap=True,
        )
        budget.spend(0)
        return settled(total).real if self.real else settled(total)

    def is_regular(self, x: Value, reach: Value) -> bool:
        """Whether the integrand has at worst a kink or a jump near this point."""
        spread = ar.within(reach * arb(2) ** -40, real=True)
        try:
            self(x + spread)
            pairs = zip(self.steps, self.checks, strict=True)
            return all(check is None or check(*(self.slots[s] for s in step[2])) for step, check in pairs)
        except Exhausted:
            raise
        except Unknown:
            return False


def _piece(op: str, on_line: list[Value], args: list[Value]) -> Value:
    decider = on_line[0] - on_line[1] if op == "Max" else on_line[0]
    if op == "re":
        return args[0]
    if op == "floor":
        return fmpq(ar.whole(ar.floor(decider)))
    if not ar.is_nonzero(decider):
        raise Unknown("a kink")
    side = 1 if decider > 0 else -1
    return args[side < 0] if op == "Max" else args[0] * side if op == "Abs" else fmpq(side)


def _without_sums(node: Node, name: str, point: Point, evaluator: Evaluator) -> Node:
    """The expression with its short sums and products written out."""
    if name not in node.free or not any(part.op in ("Sum", "Product") for part in walk(node)):
        return node
    if node.op in ("Sum", "Product") and not any(name in end.free or infinite(end) for end in node.args[1:]):
        first, last = (ar.whole(evaluator.finite(end, point)) for end in node.args[1:])
        node = unrolled(node, first, last, evaluator.budget)
    if node.op in BINDERS:
        return node
    evaluator.budget.spend(50)
    return node.with_args(tuple(_without_sums(arg, name, point, evaluator) for arg in node.args))


class Integration:
    def __init__(self, node: Node, point: Point, evaluator: Evaluator) -> None:
        self.name = node.name + "#"  # the ends may mention a symbol of the same name
        while self.name in point:
            self.name += "#"
        body = substitute(node.args[0], {node.name: sym(self.name)})
        self.body = _without_sums(body, self.name, point, evaluator)
        self.ends, self.point, self.evaluator = node.args[1:], point, evaluator
        self.size: Value = arb(0)  # of the parts so far

    def at(self, end: Node) -> Value:
        return (
            infinite(end) * arb.pos_inf()
            if infinite(end)
            else ar.real(self.evaluator.finite(end, self.point))
        )

    def integrand(self, body: Node) -> Integrand:
        return Integrand(body, self.name, self.point, self.evaluator)

    def value(self) -> Value:
        start, stop = self.ends
        low, high = self.at(start), self.at(stop)
        if start == stop or low == high:
            if infinite(start):
                raise Undefined("the range of an integral is empty")
            return fmpq(0)
        if high < low:
            self.ends, self.body = (stop, start), neg(self.body)
            return self.value()
        hints = landmarks((self.body,), self.name, self.point, Budget(5_000, self.evaluator.budget))
        marks = [exact for _, exact in hints if exact and low < self.at(exact) < high][:12]
        if infinite(start) and infinite(stop) and not marks:
            marks = [ZERO]
        stops = [start, *marks, stop]
        whole = self.integrand(self.body)
        self._gauge(whole, [self.at(end) for end in stops])
        return in_parts([part for a, b in pairwise(stops) for part in self._parts(whole, a, b)])

    def _gauge(self, whole: Integrand, stops: list[Value]) -> None:
        """A low guess of the integral's size, so that no effort goes into parts that do not matter."""
        for low, high in () if whole.nested else pairwise(stops):
            with suppress(Unknown):
                if all(ar.ball(end).is_finite() for end in (low, high)):
                    x, width = (3 * low + 4 * high) / 7, high - low
                else:
                    x, width = low + fmpq(3, 7) if ar.ball(low).is_finite() else high - fmpq(3, 7), fmpq(1)
                self.size += ar.ball(whole(x) * width / 1024).abs_lower()

    def _parts(self, whole: Integrand, a: Node, b: Node) -> list[Callable[[], Value]]:
        if infinite(a) or infinite(b):
            end, side = (a, ONE) if infinite(b) else (b, MINUS_ONE)
            outwards = substitute(self.body, {self.name: add(end, mul(side, sym(self.name)))})
            near = self._parts(whole, *((a, add(a, ONE)) if infinite(b) else (sub(b, ONE), b)))
            return [*near, partial(self._to_infinity, outwards)]
        low, high = self.at(a), self.at(b)
        if whole.nested:
            return [
                partial(self._estimated, whole, low, high, Unknown("a nested integral cannot be certified"))
            ]
        regular = [whole.is_regular(x, high - low) for x in (low, high)]
        if all(regular):
            return [partial(self._proper, whole, low, high)]
        half, t = mul(num(1, 2), sub(b, a)), sym(self.name)
        parts: list[Callable[[], Value]] = []
        for end, side, smooth in zip((a, b), (ONE, MINUS_ONE), regular, strict=True):
            if smooth:
                parts.insert(
                    0,
                    partial(
                        self._proper,
                        whole,
                        *((low, (low + high) / 2) if end is a else ((low + high) / 2, high)),
                    ),
                )
            else:  # x = end + half/t takes the end to infinity
                moved = substitute(self.body, {self.name: add(end, div(mul(side, half), t))})
                parts.append(partial(self._to_infinity, mul(moved, half, call("pow", t, num(-2)))))
        return parts

    def _counted(self, value: Value) -> Value:
        self.size += ar.ball(value).abs_lower()
        return value

    def _proper(self, f: Integrand, low: Value, high: Value) -> Value:
        try:
            value = f.integral(low, high, self.size)
        except Unknown as failure:
            return self._estimated(f, low, high, failure)
        guesswork = self.evaluator.guesswork
        if guesswork and ar.radius(value) > (self.size + value.abs_lower()) * arb(2) ** -48:
            with suppress(Unknown):
                guess = guesswork.integral(f, low, high)
                value = guess if acb(guess).overlaps(acb(value)) else value
        return self._counted(value)

    def _estimated(self, f: Integrand, low: Value, high: Value | None, failure: Unknown) -> Value:
        if not self.evaluator.guesswork:
            raise failure
        return self._counted(self.evaluator.guesswork.integral(f, low, high))

    def _to_infinity(self, body: Node) -> Value:
        """The integral from 1 to infinity."""
        t, goal = sym(self.name), goal_bits()
        direct = self.integrand(body)
        failure, best = Unknown("an end of an integral could not be bounded"), None
        total, reached, order = fmpq(0), 1, 6
        for start in () if direct.nested else _STARTS:
            try:
                tail, waves = self._tail(body, start, order)
                if waves and order == 6 and start < 2**16:
                    order = 12
                    tail, _ = self._tail(body, start, order)
            except (Divergent, Exhausted) as stop:
                if isinstance(stop, Divergent):
                    try:  # it has a direction only if the rest is finite and real
                        ar.real(direct.integral(reached, start, self.size))
                    except Unknown:
                        stop.direction = 0
                if best is None or isinstance(stop, Divergent):
                    raise
                break
            except Unknown as unknown:
                failure = Unknown(str(unknown))
                continue
            try:
                if reached < _STARTS[0] or (waves and start <= 2**9):
                    near = min(start, 2**9)
                    total, reached = total + self._proper(direct, reached, near), near
                if reached < start:  # over many octaves, in the logarithm of the variable
                    logarithmic = self.integrand(
                        mul(substitute(body, {self.name: call("exp", t)}), call("exp", t))
                    )
                    total += self._proper(logarithmic, arb(reached).log(), arb(start).log())
            except Unknown:
                if best is None:
                    raise
                break
            reached, best = start, total + tail
            enough = min(goal, 56) if waves else goal
            if ar.radius(tail) <= (self.size + ar.ball(tail).abs_lower()) * arb(2) ** -enough:
                return best
            if waves and start >= 2**9:
                break
        if best is not None and (
            ar.radius(best) <= self.size * arb(2) ** -48 or not self.evaluator.guesswork
        ):
            return best
        try:
            return self._estimated(direct, fmpq(1), None, failure)
        except Unknown:
            if best is None:
                raise
            return best

    def _tail(self, body: Node, start: int, order: int) -> tuple[Value, bool]:
        """The integral from `start` on, and whether the integrand is a wave that dies slowly."""
        with precision(ctx.prec + 32):
            expander = Expander(self.name, self.point, self.evaluator, start, order)
            expansion = expander.of(body)
            waves = any(
                term.phase.entries and term.scale.powers() and any(m != POWER for m, _ in term.phase.parts)
                for term in expansion.terms
            )
            return integral_tail(expander, expansion), waves
