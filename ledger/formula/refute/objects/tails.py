"""Continue the sequences of a point for ever, so that the hypotheses on every index provably hold.

Beyond the terms that are fixed, each sequence stays at a value, halves, or follows one of its recurrences.
The hypotheses are checked at the next few indices one by one, and then at an unknown later index. There the
earlier terms of a recurrence are unknowns in a range, which the recurrence has to keep: that is an induction.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import product
from typing import NamedTuple

import numpy as np
from flint import fmpq

from ledger.formula.effort import Exhausted, Unknown
from ledger.formula.language.terms import NUMBER, Node, infinite, walk
from ledger.formula.refute.objects.arrays import Data, Symbolic, entries, is_rational, is_symbolic, signs
from ledger.formula.refute.objects.exact import ExactFrame
from ledger.formula.refute.objects.frames import JETS
from ledger.formula.refute.objects.patterns import has_series, is_endless, is_norm, shift
from ledger.formula.refute.objects.points import Point
from ledger.formula.refute.objects.ratios import Ratio, Unknowns
from ledger.formula.refute.objects.recipes import Bound
from ledger.formula.refute.objects.truth import Truth, compared
from ledger.formula.theory import arithmetic as ar

_MOST_ATTEMPTS = 40
# The range of a recurrence's terms, in terms of the first of them: two ends, each with its relation.
_RANGES = {
    "any": (),
    "positive": ((">", 0),),
    "nonnegative": ((">=", 0),),
    "steady": (("==", 1),),
    "falling": ((">", 0), ("<=", 1)),
    "rising": ((">=", 1),),
    "shrinking": ((">", -2), ("<=", 2)),
    "inside": ((">", -1), ("<=", 1)),
    "below": (("<=", 1),),
}


class Tail(NamedTuple):
    how: str  # "last", "zero", "halving", "small", or for a recurrence one of `_RANGES`
    rule: Bound | None = None


class _TailFrame(ExactFrame):
    attempt: "_Attempt"  # of the outermost frame

    def sequence_index(self, node: Node) -> Data:
        value = self.value(node)
        if not isinstance(value, Symbolic):
            return super().sequence_index(node)
        if not all(part.op in ("add", "neg", "mul") or self._is_whole(part) for part in walk(node)):
            raise Unknown("an index may not be an integer")
        return value

    def _is_whole(self, node: Node) -> bool:
        """The only symbols that vary here are indices."""
        value = self.value(node) if node.op in ("sym", "num") else fmpq(1, 2)
        return isinstance(value, Ratio) or (type(value) is fmpq and value.q == 1)

    def accumulated(self, node: Node) -> Data:
        """A sum up to the unknown index: its first terms, and others that are alike or of one sign."""
        last = self.value(node.args[2])
        if not isinstance(last, Ratio) or node.op != "Sum" or node.shape.sizes:
            return super().accumulated(node)
        attempt, first = _attempt_of(self), self.whole(node.args[1])
        split = max(first, attempt.start + attempt.earliest)
        count = last - split + 1
        if -1 in signs(count) or ar.integer(_fixed(last - attempt.index)) is None:
            raise Unknown("a later sum could not be bounded")
        term = self.bind(node.name, attempt.unknowns.towards(fmpq(split), last + 1)).value(node.args[0])
        if isinstance(term, Symbolic):
            lean = signs(term)
            term = attempt.unknowns.fresh("real" if {-1, 1} <= lean else "nonnegative") * (
                1 if 1 in lean else -1
            )
        return self._head(node, first, split) + term * count

    def _head(self, node: Node, first: int, stop: int) -> Data:
        return ar.plus(
            fmpq(0), *(self.at_index(node.name, k).value(node.args[0]) for k in range(first, stop))
        )

    def special(self, node: Node) -> Data:
        """A series whose terms end up geometric."""
        if node.op != "Sum" or node.shape.sizes or not has_series(node) or infinite(node.args[1]):
            return super().special(node)
        attempt, first, body = _attempt_of(self), self.whole(node.args[1]), node.args[0]
        split = max(first, attempt.start)
        lead, second = (self.at_index(node.name, split + step).value(body) for step in (0, 1))
        this, following = (self.bind(node.name, attempt.index + step).value(body) for step in (0, 1))
        ratio = fmpq(0) if ar.is_zero(lead) else _fixed(second) / _fixed(lead)
        if type(ratio) is not fmpq or abs(ratio) >= 1 or signs(following - this * ratio) != {0}:
            raise Unknown("a series of a sequence is known only if it ends up geometric")
        return self._head(node, first, split) + lead / (1 - ratio)

    def jet(self, node: Node) -> Data:
        argument = self.value(node.args[1])
        varying = next((entry for entry in entries(argument) if isinstance(entry, Ratio)), None)
        if varying is None or JETS[node.op] > 1:
            return super().jet(node)
        function, unknowns = self.value(node.args[0]), varying.unknowns
        self.point.budget.spend(200 * function.size)
        if node.shape == NUMBER and (least := function.least_value()) is not None:
            return least + unknowns.fresh("nonnegative")
        if node.op == "grad" and (rows := function.extreme_slopes()) is not None and is_rational(rows):
            ends = zip(rows.min(0), rows.max(0), strict=True)
            return np.array(
                [unknowns.towards(low, high + (high - low) / 64) for low, high in ends], dtype=object
            )
        return unknowns.anything(self.point.extent(node))

    def _relation(self, relation: str, left: Node, right: Node) -> Truth:
        """A norm is compared by its square, which stays a rational function."""
        if (
            relation in ("<", "<=")
            and is_norm(left)
            and not infinite(right)
            and -1 not in signs(bound := self.value(right))
        ):
            return compared(self.value(left.args[0]), relation, bound * bound)
        return super()._relation(relation, left, right)


def _attempt_of(frame: _TailFrame) -> "_Attempt":
    return frame.point.root.attempt  # type: ignore[no-any-return]


def _fixed(value: Data) -> Data:
    if isinstance(value, Symbolic):
        raise Unknown("a later term could not be bounded")
    return value


def first_indices(point: Point[Data], last: int) -> Iterator[tuple[Node, int]]:
    """Each hypothesis on every index, at its indices up to `last`, and at least at its first."""
    for claim in point.plan.endless:
        first = point.root.whole(claim.args[1])
        point.budget.spend(last - first if last > first else 0)
        yield from ((claim, index) for index in range(first, max(first, last) + 1))


def continuation(
    point: Point[ExactFrame], checked: int, hint: dict[str, Tail]
) -> tuple[dict[str, Tail], ExactFrame]:
    """A tail for each sequence, and a frame that knows them.

    The hypotheses are known to hold up to the index `checked`. `hint` is tried first.
    """
    plan = point.plan
    mentioned = {
        part.name
        for part in walk(*plan.endless, *plan.on_series, *(plan.links[i] for i in plan.links_on_series))
    }
    names = [name for name in point.terms if name in mentioned]
    for name in names:
        point.term(name, max(point.terms[name], default=0))
    options = [list(_options(point, name)) for name in names]
    if np.prod([float(len(own)) for own in options]) > 5000:
        options = [own[:2] for own in options[:12]] + [own[:1] for own in options[12:]]
    ranked = sorted(product(*(enumerate(own) for own in options)), key=lambda way: sum(i for i, _ in way))
    ways = [dict(zip(names, (tail for _, tail in way), strict=True)) for way in ranked[:_MOST_ATTEMPTS]]
    for tails in [hint] * bool(hint) + [way for way in ways if way != hint or not hint]:
        try:
            if (attempt := _Attempt(point, tails)).succeeds(checked):
                return tails, attempt.root
        except Exhausted:
            raise
        except Unknown:
            continue
    raise Exhausted("no way was found to continue the sequences for ever")


def _options(point: Point[ExactFrame], name: str) -> Iterator[Tail]:
    rules = [bound for bound in point.plan.recipes[name].bounds if is_endless(bound.source)]
    ranges = ("any", "steady") if point.plan.symbols[name].term.shape.sizes else tuple(_RANGES)
    if equations := [rule for rule in rules if rule.relation == "=="]:
        yield from (Tail(how, equations[0]) for how in ranges)
        return
    recurrences = [rule for rule in rules if rule.variable in rule.term.free and len(rule.relation) == 2]
    yield from (Tail("last"), Tail("zero"))
    yield from (Tail(how, rule) for how in ranges[:2] for rule in recurrences[:1])
    yield from (Tail("halving"), Tail("small"))
    yield from (Tail(how, rule) for how in ranges[2:] for rule in recurrences[:1])


class _Attempt:
    def __init__(self, point: Point[ExactFrame], tails: dict[str, Tail]) -> None:
        self.tails, self.fixed = tails, point.terms
        self.point = copy(point)
        self.point.root = self.root = _TailFrame(self.point)
        self.root.done, self.root.attempt = dict(point.root.done), self
        self.point.later = self.term
        self.unknowns = Unknowns(point.budget)
        offsets = [
            shift(part.args[1], claim.name) or 0
            for claim in point.plan.endless
            for part in walk(claim.args[0])
            if part.op == "term"
        ]
        self.earliest = min(offsets, default=0)
        firsts = [point.root.whole(claim.args[1]) for claim in point.plan.endless]
        self.start = max([point.horizon + 1 - self.earliest, *firsts])  # of the induction
        self.index = self.unknowns.fresh("nonnegative") + self.start
        self.decay = self.unknowns.towards(fmpq(1), fmpq(0))  # 2**(start - index)
        self.frames = {claim.name: self.root.bind(claim.name, self.index) for claim in point.plan.endless}
        self.found: dict[tuple[str, int, bool], Data] = {}
        self.open: set[tuple[str, int, bool]] = set()
        point.budget.spend(80 + len(self.root.done) // 4)

    def succeeds(self, checked: int) -> bool:
        for claim, index in first_indices(self.point, self.start - 1):
            if (
                index > checked
                and self.root.at_index(claim.name, index).truth(claim.args[0]) is not Truth.TRUE
            ):
                return False
        for name, tail in self.tails.items():
            if tail.rule:
                earlier = [self.term(name, self.start + j) for j in range(self.earliest, tail.rule.offset)]
                if not self._in_range(name, [*earlier, self.term(name, self.index + tail.rule.offset)]):
                    return False
        plan = self.point.plan
        for link in plan.links_on_series:
            self.root.truth(plan.links[link])
        later = [(self.frames[claim.name], claim.args[0]) for claim in plan.endless]
        return all(
            frame.truth(claim) is Truth.TRUE
            for frame, claim in [*later, *product([self.root], plan.on_series)]
        )

    def _ends(self, name: str) -> list[tuple[str, Data]]:
        first = self.term(name, self.start + self.earliest)
        how = self.tails[name].how
        first = abs(first) if how in ("shrinking", "inside") else first
        return [(relation, first if factor == 1 else first * factor) for relation, factor in _RANGES[how]]

    def _in_range(self, name: str, values: Sequence[Data]) -> bool:
        """The terms are real, as the unknowns that stand for them are, and between the ends."""
        return all(ar.is_real(entry) for value in values for entry in entries(value)) and all(
            compared(entry, relation, end) is Truth.TRUE
            for relation, ends in self._ends(name)
            for value in values
            for entry, end in zip(entries(value), entries(ends), strict=True)
        )

    def _some_term(self, name: str) -> Data:
        """Stands for any term of a recurrence that is in its range."""
        ends = self._ends(name)
        if not ends:
            return self.unknowns.anything(self.point.extent(self.point.plan.symbols[name].term))
        (relation, end), *others = ends
        if others:
            return self.unknowns.towards(others[0][1], end)
        slack = self.unknowns.fresh("positive" if relation == ">" else "nonnegative")
        return end if relation == "==" else end - slack if relation == "<=" else end + slack

    def term(self, name: str, index: Data) -> Data:
        later = is_symbolic(index)
        if not later and index in self.fixed[name]:
            return self.fixed[name][index]
        offset = ar.integer(gap) if later and not is_symbolic(gap := index - self.index) else None
        if name not in self.tails or (later and -1 in signs(index - self.start - self.earliest)):
            raise Unknown("a later term could not be bounded")
        if later and offset is None:
            return self._somewhere(name, index)
        key: tuple[str, Data, bool] = (name, offset if later else index, later)
        if key not in self.found:
            if key in self.open or len(self.open) > 50:
                raise Unknown("a term is defined by itself")
            self.open.add(key)
            self.found[key] = self._continued(*key)
            self.open.remove(key)
        return self.found[key]

    def _somewhere(self, name: str, index: Data) -> Data:
        """A term at no fixed distance from the unknown index."""
        how, rule = self.tails[name]
        if rule and signs(self.index + rule.offset - index) != {1}:
            raise Unknown("a term is used before it is defined")
        if rule:
            return self._some_term(name)
        value = self.term(name, self.start + self.earliest)
        return value if how in ("last", "zero") else value * self.unknowns.towards(fmpq(1), fmpq(0))

    def _continued(self, name: str, place: int, later: bool) -> Data:
        """The term at an index, or if `later` at that distance from the unknown index."""
        how, rule = self.tails[name]
        if rule and not later:
            return self.root.at_index(rule.variable, place - rule.offset).value(rule.term)
        if rule:
            if place > rule.offset:
                raise Unknown("a term is used before it is defined")
            return (
                self.frames[rule.variable].value(rule.term) if place == rule.offset else self._some_term(name)
            )
        last = max(self.fixed[name])
        value = self.fixed[name][last]
        if how in ("last", "zero"):
            return value if how == "last" else value * 0
        value = (
            value
            * fmpq(1, 2) ** (place + self.start * later - last)
            * (fmpq(1, 1024) if how == "small" else 1)
        )
        return value * self.decay if later else value
