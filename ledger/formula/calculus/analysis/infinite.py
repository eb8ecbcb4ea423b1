"""Integrals, infinite sums and products, and limits."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby

from flint import acb, arb, ctx, fmpq

from ledger.formula.calculus.analysis.asymptotics import Expander
from ledger.formula.calculus.analysis.expansion import Term
from ledger.formula.calculus.analysis.quadrature import Integration, goal_bits, in_parts
from ledger.formula.calculus.analysis.tails import direction, keeps_swinging, sum_tail, sum_up_to
from ledger.formula.calculus.evaluate import Curve, Evaluator, Point, Program
from ledger.formula.calculus.landmarks import landmarks
from ledger.formula.effort import Budget, Divergent, Exhausted, Undefined, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import Node, add, call, div, infinite, mul, num, substitute, sym
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, settled

_MOST_ADDED = 20_000  # terms
_SHORT, _LONG = 2, 11  # orders of expansion
_DEPTHS = ((2**32, 3), (2**64, 8), (2**1024, 14))  # where an expansion for a limit starts, and its order
_STARTS = (32, 256, 512, 2048, 16384)  # where the tail of a sum may start


class Encloser(Evaluator):
    """An evaluator that also encloses integrals, series and limits, and decides orders of growth."""

    def _binder(self, node: Node, point: Point) -> Value:
        if node.op in ("Sum", "Product") and not any(map(infinite, node.args[1:])):
            return super()._binder(node, point)
        absorbed, exactly, self.exactly = self.absorbed, self.exactly, None
        try:
            return _infinite_binder(node, point, self)
        finally:
            self.absorbed, self.exactly = absorbed, exactly

    def accumulate(self, node: Node, first: int, last: int, point: Point) -> Value:
        """Of a very long sum, only the first terms are added up. An expansion encloses the rest."""
        if node.op != "Sum" or last - first <= _MOST_ADDED:
            return super().accumulate(node, first, last, point)
        start = max(first, _STARTS[1])
        if start - first <= _MOST_ADDED and start < last:
            with suppress(Unknown), precision(min(ctx.prec, 256)):
                expander = Expander(node.name, point, self, start, _LONG, integer=True)
                rest = sum_up_to(expander, expander.of(node.args[0]), last)
                if last - first > self.budget.left // 8 or ar.radius(rest) * 2**60 < ar.magnitude(rest):
                    return super().accumulate(node, first, start - 1, point) + rest
        return super().accumulate(node, first, last, point)

    def truth(self, claim: Node, point: Point, done: dict[Node, Value] | None = None) -> bool:
        if claim.op != "bounded":
            return super().truth(claim, point, done)
        name, paths = _paths(claim, 0, point)
        try:
            return all(_stays_bounded(body, name, point, self) for body in paths)
        except Divergent as cause:
            raise Unknown(str(cause)) from None


def _infinite_binder(node: Node, point: Point, evaluator: Evaluator) -> Value:
    if node.op == "Integral":
        return Integration(node, point, evaluator).value()
    if node.op == "Limit":
        return _limit(node, point, evaluator)
    if node.op == "Derivative":
        if not evaluator.guesswork:
            raise Unknown("a derivative could only be estimated")
        at = evaluator.finite(node.args[1], point)
        return evaluator.guesswork.derivative(_afresh(node.args[0], node.name, point, evaluator), at)
    body, low, high = node.args
    if infinite(low) > 0 or infinite(high) < 0:
        raise Undefined(f"the range of a {node.op} runs backwards to infinity")
    if infinite(low) and infinite(high):
        rays = [(0, 1), (-1, -1)]
    else:
        rays = [
            (ar.whole(evaluator.finite(high if infinite(low) else low, point)), -1 if infinite(low) else 1)
        ]
    parts: list[Callable[[], Value]] = []
    for first, side in rays:
        term = substitute(body, {node.name: mul(num(side), sym(node.name))})
        parts.append(partial(_from, node.with_args((term, low, high)), side * first, point, evaluator))
    if node.op == "Sum" or len(parts) == 1:
        return in_parts(parts)
    try:
        return ar.times(*(part() for part in parts))
    except Divergent as divergence:
        raise Unknown(str(divergence)) from None


def _starts_typically(body: Node, name: str, point: Point, evaluator: Evaluator) -> bool:
    """Extrapolation sees only the first terms, so it is not used if something happens later."""
    return all(x < 40 for x, _ in landmarks((body,), name, point, Budget(5_000, evaluator.budget)))


def _afresh(body: Node, name: str, point: Point, evaluator: Evaluator) -> Curve:
    """The body as a function whose constants follow the precision."""
    return lambda x: evaluator.finite(body, {**point, name: x})


def _from(node: Node, first: int, point: Point, evaluator: Evaluator) -> Value:
    """The terms from `first` on. A distant start is moved to zero, unless the terms are tame as they are."""
    try:
        if first > -_STARTS[0]:
            return _ray(node, first, point, evaluator)
    except Unknown as unknown:
        if type(unknown) is not Unknown or first < _STARTS[0]:
            raise
    moved = substitute(node.args[0], {node.name: add(num(first), sym(node.name))})
    return _ray(node.with_args((moved, *node.args[1:])), 0, point, evaluator)


def _ray(node: Node, first: int, point: Point, evaluator: Evaluator) -> Value:
    """The sum or product of the terms from `first` on: a stretch of them, and a certified tail."""
    body, summing = node.args[0], node.op == "Sum"
    combine = ar.plus if summing else ar.times
    starts = [max(first, 0) + start for start in _STARTS]
    head, reached = evaluator.accumulate(node, first, starts[0] - 1, point), starts[0]
    size = ar.magnitude(Program(body, node.name, point, evaluator)(fmpq(first))) if summing else 0
    failure, best, order = Unknown("a sum could not be bounded"), None, _SHORT
    for start in starts:
        try:
            try:
                tail, order = _tail(node, start, order, point, evaluator)
            except Divergent as divergence:
                head = combine(head, evaluator.accumulate(node, reached, start - 1, point))
                if summing or not divergence.bare:
                    divergence.direction *= ar.is_real(head)
                    raise
                if divergence.direction < 0:
                    return fmpq(0)
                if divergence.direction == 0 or not ar.is_nonzero(head):
                    raise Unknown("a product may not converge") from None
                raise Divergent("a product diverges", direction(head) if ar.is_real(head) else 0) from None
            head, reached = combine(head, evaluator.accumulate(node, reached, start - 1, point)), start
        except Divergent:
            raise
        except Unknown as unknown:
            failure = Unknown(str(unknown))
            if isinstance(unknown, Exhausted):
                break
            order = max(order, _SHORT + 2)
            continue
        best = settled(combine(head, tail))
        blur = ar.radius(tail) * (1 if summing else ar.magnitude(head))
        if blur <= (size + ar.ball(best).abs_lower()) * arb(2) ** -(
            goal_bits() if order < _LONG else min(goal_bits(), 70)
        ):
            return best
        if order == _LONG and start >= starts[3]:
            break
    rough = best is None or ar.radius(best) > ar.magnitude(best) * arb(2) ** -48
    if rough and evaluator.guesswork and _starts_typically(body, node.name, point, evaluator):
        term = _afresh(body if summing else call("log", body), node.name, point, evaluator)
        try:
            guess = evaluator.guesswork.series(lambda n: term(n + first))
            guess = guess if summing else ar.ball(guess).exp()
            if best is None or (acb(best).overlaps(acb(guess)) and ar.radius(guess) < ar.radius(best)):
                return guess
        except Divergent:
            raise
        except Unknown:
            pass
    if best is None:
        raise failure
    return best


def _tail(node: Node, start: int, order: int, point: Point, evaluator: Evaluator) -> tuple[Value, int]:
    """The tail, and the order that it took: terms that fall like a power need a long expansion."""
    body = node.args[0] if node.op == "Sum" else call("log", node.args[0])
    with precision(min(ctx.prec, 256)):
        expander = Expander(node.name, point, evaluator, start, order, integer=True)
        expansion = expander.of(body)
        if order == _LONG or not any(term.scale.powers() for term in expansion.terms):
            tail = sum_tail(expander, expansion)
            return tail if node.op == "Sum" else ar.ball(tail).exp(), order
    return _tail(node, start, _LONG, point, evaluator)


def _paths(node: Node, side: int, point: Point) -> tuple[str, list[Node]]:
    """A new variable, and the body on each way to the target as that variable tends to infinity."""
    body, target = node.args[:2]
    name = node.name + "#" * (1 + len(point))  # the target may mention a symbol of the same name
    t = sym(name)
    if infinite(target):
        paths = [mul(num(infinite(target)), t)]
    else:
        paths = [add(target, div(num(way), t)) for way in (1, -1) if side in (way, 0)]
    return name, [substitute(body, {node.name: path}) for path in paths]


def _stays_bounded(body: Node, name: str, point: Point, evaluator: Evaluator) -> bool:
    failure = Unknown("an order of growth could not be found")
    for start, order in _DEPTHS:
        try:
            expander = Expander(name, point, evaluator, start, order)
            expansion = expander.of(body)
        except Unknown as unknown:
            if type(unknown) is not Unknown:
                raise
            failure = unknown
            continue
        if not expander.grows(expansion):
            return True
        # Whichever of these terms is the first that is not zero, it outgrows all the others.
        for scale, group in groupby(expansion.terms, lambda term: term.scale):
            level = list(group)
            if scale.trend() <= 0:
                break
            plain = len(level) == 1 and not level[0].phase.entries
            if ar.is_nonzero(level[0].coefficient) if plain else keeps_swinging(level, discrete=False):
                return False
            if not (plain and level[0].steady):
                break
    raise failure


def _limit(node: Node, point: Point, evaluator: Evaluator) -> Value:
    name, paths = _paths(node, node.args[2].ratio[0], point)
    found: list[Value] = []
    for body in paths:
        try:
            found.append(_limit_at_infinity(body, name, point, evaluator, bool(infinite(node.args[1]))))
        except Divergent as divergence:
            found.append(divergence)
    one, other = found[0], found[-1]
    if divergences := [value for value in found if isinstance(value, Divergent)]:
        if len(divergences) < len(found) or one.direction != other.direction:
            divergences[0].direction = 0
        raise divergences[0]
    if ar.is_nonzero(one - other):
        raise Divergent("the limits from the two sides differ")
    if len(found) > 1 and not ar.is_zero(one - other):
        evaluator.assume("that the limits from the two sides are equal")
    return one


def _limit_at_infinity(body: Node, name: str, point: Point, evaluator: Evaluator, sequence: bool) -> Value:
    """If a `sequence` may be meant, oscillation counts only when the integers show it too."""
    failure = Unknown("a limit could not be found")
    for start, order in _DEPTHS:
        try:
            expander = Expander(name, point, evaluator, start, order)
            expansion = expander.of(body)
            if not expansion.terms or (scale := expansion.terms[0].scale).trend() < 0:
                return fmpq(0)
            lead, steady, _ = expander.head(expansion, scale)
            if scale.trend() == 0 and steady:
                return lead if ar.is_real(lead) or not expansion.real else lead.real
            if scale.trend() > 0 and ar.is_nonzero(lead):
                raise Divergent("a limit is infinite", direction(lead) if expansion.real else 0)
            level = [term for term in expansion.terms if term.scale is scale]
            if any(term.phase.parts and ar.is_nonzero(term.phase.parts[0][1]) for term in level):
                rest = (
                    []
                    if any(not term.phase.parts for term in level)
                    else [Term(fmpq(1), scale, expander.unit)]
                )
                if keeps_swinging([*level, *rest], discrete=sequence):
                    raise Divergent("a limit does not exist")
                raise Exhausted("a limit oscillates, and may not exist")
        except (Divergent, Exhausted):
            raise
        except Unknown as unknown:
            failure = Unknown(str(unknown))
    if not (evaluator.guesswork and _starts_typically(body, name, point, evaluator)):
        raise failure
    return evaluator.guesswork.limit(_afresh(body, name, point, evaluator))
