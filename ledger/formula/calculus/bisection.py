"""Certified inequalities on a box, by bisection. The same search turns up narrow counterexamples."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import arb, fmpq

from ledger.formula.calculus.analysis.asymptotics import Expander
from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.exact.canonical import canonical, exact_value
from ledger.formula.calculus.exact.signs import STRICT, UNKNOWN, WEAK
from ledger.formula.calculus.intervals import NIL, Interval, Ranges, between, end_values
from ledger.formula.calculus.rewrite import derivative, lower, number
from ledger.formula.effort import Budget, Exhausted, Undefined, Unknown
from ledger.formula.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Domain,
    Node,
    add,
    mul,
    neg,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.theory import arithmetic as ar

Span = tuple[fmpq | None, fmpq | None]
Box = dict[str, Span]
_MAX_CONTACT = 8  # the highest order to which the two sides may touch
_MAX_DEPTH = 90
_FARTHEST = fmpq(2) ** 1500


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least denominator here. Cutting at it puts simple points of contact on edges."""
    if low <= 0:
        return fmpq(0) if high >= 0 else -simplest(-high, -low)
    whole = low.ceil()
    if whole <= high:
        return fmpq(whole)
    return whole - 1 + 1 / simplest(1 / (high - whole + 1), 1 / (low - whole + 1))


def _cut(low: fmpq | None, high: fmpq | None) -> fmpq:
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or low < 0:
        assert high is not None
        return -_cut(-high, None if low is None else -low)
    if high is None:
        return fmpq(1) if low < 1 else fmpq((low * max(low / 4, fmpq(2))).ceil())
    if high > 16 * max(low, fmpq(1)):
        return fmpq((max(low, fmpq(1)) * high).floor().isqrt())
    third = (high - low) / 3
    return simplest(low + third, high - third)


class Bisection:
    """Tries to show that `gap` is real and not negative, or positive if `strict`, on the domains.

    An integer symbol is taken to range over the reals between its values.
    """

    def __init__(self, gap: Node, domains: Mapping[str, Domain], budget: Budget, *, strict: bool) -> None:
        self.budget, self.needed = budget, STRICT if strict else WEAK
        self.domains = dict(domains)
        self.charts: dict[str, Node] = {}  # irrational ends are moved to rational ones
        self.box: Box = {}
        for name, domain in domains.items():
            if domain.kind == "complex":
                raise Unknown("a complex domain has no order")
            self.box[name] = self._span(name, domain)
        self.gap = substitute(gap, self.charts)
        self.slopes: dict[tuple[Node, str], Node] = {}
        self.signs: dict[tuple[Node, str], int | None] = {}
        self.proved = False
        self.pinch: Place | None = None  # an inner point at which the gap cannot be told from zero
        self.boxes = 0

    def _span(self, name: str, domain: Domain) -> Span:
        ends = [end and lower(end) for end in (domain.low, domain.high)]
        low, high = end_values(domain)
        if type(low) is not arb and type(high) is not arb:
            return low, high
        start, stop = ends
        span: Span
        if start and stop:
            self.charts[name], span = add(start, mul(sub(stop, start), sym(name))), (fmpq(0), fmpq(1))
        else:
            self.charts[name], span = (
                add(start, sym(name)) if start else sub(stop or ZERO, sym(name)),
                (fmpq(0), None),
            )
        self.domains[name] = Domain("real", ZERO, ONE if start and stop else None)
        return span

    def search(self) -> Iterator[Place]:
        """Yield points at which the inequality seems to fail. Afterwards, `proved` says whether it holds."""
        queue, complete = deque([(self.box, 0)]), True
        with suppress(Exhausted):
            while queue:
                box, depth = queue.popleft()
                self.boxes += 1
                self.budget.spend(30)
                active = [name for name, (low, high) in box.items() if low is None or low != high]
                settled, slopes = self._examine(box, active)
                if settled:
                    continue
                if face := self._lowest_face(box, slopes):
                    queue.appendleft((face, depth))
                    continue
                centre = {
                    name: _cut(*box[name]) if name in active else box[name][0] or fmpq(0) for name in box
                }
                if self._seems_false(centre):
                    complete = False
                    yield self._place(centre)
                if active and self._is_pinched(box):
                    self.pinch = self._place(centre)
                if (
                    not active
                    or depth >= _MAX_DEPTH * len(active)
                    or any(abs(x) > _FARTHEST for x in centre.values())
                ):
                    complete = False
                    continue
                name = active[depth % len(active)]
                low, high = box[name]
                cut, step = centre[name], int(self.domains[name].kind == "integer")
                cut = fmpq(cut.floor()) if step else cut
                queue += [({**box, name: span}, depth + 1) for span in ((low, cut), (cut + step, high))]
            self.proved = complete

    def _is_pinched(self, box: Box) -> bool:
        return all(
            low is not None
            and high is not None
            and (high - low) * 10**9 < 1
            and low != self.box[name][0]
            and high != self.box[name][1]
            for name, (low, high) in box.items()
        )

    def _place(self, centre: Mapping[str, fmpq]) -> Place:
        place: dict[str, fmpq | Node] = {}
        for name, x in centre.items():
            x = fmpq(x.floor()) if self.domains[name].kind == "integer" else x
            place[name] = substitute(self.charts[name], {name: number(x)}) if name in self.charts else x
        return place

    def _seems_false(self, centre: Mapping[str, fmpq]) -> bool:
        with suppress(Unknown):
            value = ar.real(Encloser(self.budget).value(self.gap, centre))
            return bool(value <= 0 if self.needed == STRICT else value < 0)
        return False

    def _slope(self, node: Node, name: str) -> Node:
        if (node, name) not in self.slopes:
            self.slopes[node, name] = derivative(node, name, self.budget)
        return self.slopes[node, name]

    def _enough(self, low: arb) -> bool:
        return bool(low > NIL if self.needed == STRICT else low >= NIL)

    def _examine(self, box: Box, active: list[str]) -> tuple[bool, dict[str, Interval]]:
        """Whether the box is settled, and else the ranges of the derivatives that exist all over it."""
        intervals = {name: between(*span) for name, span in box.items()}
        ranges, slopes = Ranges(intervals, self.budget, total=True), {}
        if not active:
            sign = self._sign_at(self.gap, box) if self._has_real_terms(box) else None
            return sign is not None and sign >= self.needed - 1, {}
        try:
            if self._enough(ranges.of(self.gap)[0]):
                return True, {}
        except Unknown:
            with suppress(Unknown):
                if self._enough(Ranges(intervals, self.budget, total=False).of(self.gap)[0]):
                    return True, {}
            return len(active) == 1 and self._by_expansion(box, active[0]), {}
        for name in active:
            with suppress(Unknown):
                slopes[name] = ranges.of(self._slope(self.gap, name))
        if len(slopes) == len(active) and self._by_mean_value(box, slopes):
            return True, {}
        if len(active) == 1 and not self._lowest_face(box, slopes):
            name = active[0]
            smooth = bool(slopes) and (self._by_contact(box, name, ranges) or self._by_limit(box, name))
            return smooth or self._by_expansion(box, name), slopes
        return False, slopes

    def _has_real_terms(self, box: Box) -> bool:
        """At a box that is one point: a real gap may be the difference of sides that are not real."""
        point = {name: span[0] or fmpq(0) for name, span in box.items()}
        terms, evaluator = self.gap.args if self.gap.op == "add" else (), Encloser(self.budget)
        with suppress(Unknown):
            return all(ar.is_real(evaluator.value(term, point)) for term in terms)
        return False

    def _lowest_face(self, box: Box, slopes: Mapping[str, Interval]) -> Box | None:
        """Where the gap is monotone in a symbol, only one end of it matters."""
        for name, (least, most) in slopes.items():
            end = box[name][0] if least >= NIL else box[name][1] if most <= NIL else None
            if end is not None and not (self.needed == STRICT and self._is_excluded(name, end)):
                return {**box, name: (end, end)}
        return None

    def _is_excluded(self, name: str, end: fmpq) -> bool:
        domain, (low, high) = self.domains[name], self.box[name]
        return (domain.open_low and end == low) or (domain.open_high and end == high)

    def _by_mean_value(self, box: Box, slopes: Mapping[str, Interval]) -> bool:
        middle, slack = {}, arb(0)
        for name, (low, high) in box.items():
            if low is None or high is None:
                return False
            middle[name] = (low + high) / 2
            if name in slopes:
                slack += max(map(abs, slopes[name])) * (high - low) / 2
        with suppress(Unknown):
            centre = Ranges({name: between(x, x) for name, x in middle.items()}, self.budget, total=True)
            return self._enough(centre.of(self.gap)[0] - slack)
        return False

    def _sign_at(self, node: Node, box: Box) -> int | None:
        """The sign at a box that is one point, with an exact test for zero."""
        point = {name: span[0] or fmpq(0) for name, span in box.items()}
        key = (node, str(point))
        if key not in self.signs:
            self.signs[key] = None
            with suppress(Unknown):
                value = ar.real(Encloser(self.budget).value(node, point))
                if ar.is_nonzero(value) or ar.is_zero(value):
                    self.signs[key] = 1 if value > 0 else -1 if value < 0 else 0
                else:
                    constant = substitute(node, {name: number(x) for name, x in point.items()})
                    self.signs[key] = 0 if exact_value(constant, self.budget) == 0 else None
        return self.signs[key]

    def _by_contact(self, box: Box, name: str, ranges: Ranges) -> bool:
        """Taylor's theorem at an end where the gap vanishes: the first derivative that does not decides."""
        for end, side in zip(box[name], (1, -1), strict=True):
            if end is None or (self.needed == STRICT and not self._is_excluded(name, end)):
                continue
            node, corner = self.gap, {**box, name: (end, end)}
            with suppress(Unknown):
                for order in range(1, _MAX_CONTACT + 1):
                    sign = self._sign_at(node, corner)
                    if sign is None or sign * side ** (order - 1) < 0 or (sign and order == 1):
                        break
                    node = self._slope(node, name)
                    signed = node if side**order > 0 else neg(node)
                    if self._enough(ranges.of(signed)[0]):
                        return True
                    if None in box[name] and order <= 3 and self._exact_level(signed, box) >= self.needed:
                        return True
                    if sign:
                        break
        return False

    def _by_limit(self, box: Box, name: str) -> bool:
        """A gap that falls all the way to a limit of zero stays above it."""
        low, high = box[name]
        if (low is None) == (high is None):
            return False
        slope = self._slope(self.gap, name)
        far, falling = (INFINITY, neg(slope)) if high is None else (neg(INFINITY), slope)
        if self._exact_level(falling, box) < self.needed:
            return False
        terms = self.gap.args if self.gap.op == "add" else (self.gap,)
        return self._sign_at(add(*(Node("Limit", (term, far, ONE), name) for term in terms)), box) == 0

    def _exact_level(self, node: Node, box: Box) -> int:
        domains = {
            name: Domain("real", None if low is None else number(low), None if high is None else number(high))
            for name, (low, high) in box.items()
        }
        with suppress(Unknown):
            form, ratio = canonical(node, domains, Budget(3_000, self.budget), circular=False)
            level = form.signs.positive(ratio)
            return level if form.is_trusted() else UNKNOWN
        return UNKNOWN

    def _by_expansion(self, box: Box, name: str) -> bool:
        """Far out, or close to a singular end, the leading term of an expansion gives the sign."""
        (low, high), t = box[name], sym(name)
        paths: list[tuple[Node, fmpq]] = []
        if low is not None and high is not None:
            for end, side in ((low, 1), (high, -1)):
                if self._is_singular(box, name, end):
                    paths.append(
                        (add(number(end), mul(number(fmpq(side)), Node("inv", (t,)))), 1 / (high - low))
                    )
        elif low is not None or high is not None:
            paths.append((t, low) if low is not None else (neg(t), -(high or fmpq(0))))
        point = {other: span[0] for other, span in box.items() if other != name}
        for path, start in paths:
            with suppress(Unknown):
                if start >= 4:
                    evaluator = Encloser(Budget(10_000, self.budget))
                    expander = Expander(name, point, evaluator, int(start.floor()), 4)
                    expansion = expander.of(substitute(self.gap, {name: path}))
                    if expansion.real and expander.envelope(expansion)[0] > 0:
                        return True
        return False

    def _is_singular(self, box: Box, name: str, end: fmpq) -> bool:
        """Whether the end needs no proof: it is outside the domain, or the gap has no value there."""
        if self._is_excluded(name, end):
            return True
        try:
            Encloser(self.budget).value(
                self.gap, {**{other: span[0] for other, span in box.items()}, name: end}
            )
        except Unknown as failure:
            return isinstance(failure, Undefined) and all(part.op != "given" for part in walk(self.gap))
        return False
