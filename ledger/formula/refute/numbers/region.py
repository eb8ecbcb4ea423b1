"""The points that a statement's kinds and hypotheses allow: how to tell one, and how to find some."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations, islice

from flint import fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.bisection import simplest
from ledger.formula.calculus.box import is_empty, narrowed, only_value
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.intervals import Ranges, around
from ledger.formula.calculus.rewrite import JUMPS, lower, number
from ledger.formula.calculus.smt import Question, is_algebraic
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import (
    RELATIONS,
    Domain,
    Node,
    infinite,
    says,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.refute.numbers.descent import descend
from ledger.formula.refute.numbers.places import Coordinate, Site, as_terms, complex_number, parts
from ledger.formula.refute.numbers.points import Points
from ledger.formula.refute.numbers.solving import Solver

_PULLS = (2, 4, 16, 256)  # a point outside is moved to this fraction of its distance from one inside
_NUDGES = (fmpq(1, 100), fmpq(1, 10**9), fmpq(1, 10**30))
_MAX_ANCHORS = 8
_MAX_BORDERS = 16
_Z3_WORK = 80_000


class Region:
    """`anchors` holds the first allowed points that were found, and `work` counts down as it is used."""

    def __init__(self, domains: Mapping[str, Domain], conditions: Sequence[Node]) -> None:
        self.domains = narrowed(domains, conditions) if conditions else domains
        self.planar = [name for name, domain in self.domains.items() if domain.kind == "complex"]
        self.conditions = [lower(condition, None, self.planar) for condition in conditions]
        self.equations = [sub(*claim.args) for claim in self.conditions if self._is_solvable(claim)]
        self.empty = next((name for name, domain in self.domains.items() if is_empty(domain)), None)
        self.contradictory = False  # z3 says so
        self.points = Points(self.domains)
        self.anchors: list[Place] = []
        self.spent = 0
        self.spare = Budget(200_000)

    def _is_solvable(self, claim: Node) -> bool:
        """A congruence and the like is met by trying integers."""
        is_whole = all(self.domains[name].kind == "integer" for name in claim.free)
        is_rough = any(node.op in ("floor", "gcd", "lcm") for node in walk(claim))
        return _is_finite(claim, ("==",)) and not (is_whole and is_rough)

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.equations, self.domains, Budget(100_000))

    @cached_property
    def facts(self) -> list[Node]:
        """The box and the conditions."""
        return [*chain.from_iterable(_facts(*entry) for entry in self.domains.items()), *self.conditions]

    @property
    def is_discrete(self) -> bool:
        """Whether it may well have only a few points."""
        free = [
            domain for domain in self.domains.values() if domain.kind != "integer" and not only_value(domain)
        ]
        return len(free) <= len(self.equations) or any(
            claim.op in ("or", "integer") for claim in self.conditions
        )

    def admits(self, place: Place) -> bool:
        """Whether the point is allowed, as exact or ball arithmetic shows."""
        claims = list(self.conditions)
        for name, x in place.items():
            if isinstance(x, Node):
                claims += _facts(name, self.domains[name])
            elif x not in self.points.axes[name]:
                return False
        if claims and not self._meets(claims, place):
            return False
        if len(self.anchors) < _MAX_ANCHORS and place not in self.anchors:
            self.anchors.append(place)
        return True

    def _meets(self, claims: list[Node], place: Place) -> bool:
        budget = Budget(50_000)
        try:
            site, done, undecided = Site(place, self.spare), {}, []  # type: ignore[var-annotated]
            for claim in claims:
                try:
                    if not Encloser(budget, site.exactly).truth(claim, site.point, done):
                        return False
                except Undefined:
                    return False
                except Unknown:
                    undecided.append(claim)
            return not undecided or (len(undecided) == 1 and _changes_sign(undecided[0], place, budget))
        except Unknown:
            return False
        finally:
            self.spent += 50_010 - budget.left

    def on(self, solver: Solver, places: Iterable[Place]) -> Iterator[Place | None]:
        """The allowed points that the solver makes of these, with None after each of them."""
        for place in places:
            budget = Budget(30_000)
            yield from filter(self.admits, solver.completions(place, budget))
            self.spent += 30_000 - budget.left
            yield None

    def among(self, places: Iterable[Place]) -> Iterator[Place | None]:
        return self.on(self.solver, places)

    def near(self, places: Iterable[Place]) -> Iterator[Place | None]:
        """As `among`, but a point that is not allowed is drawn towards one that is."""
        for turn, place in enumerate(places):
            anchor = self.anchors[turn % len(self.anchors)] if self.anchors and self.conditions else None
            pulled = (self._between(anchor, place, pull) for pull in _PULLS) if anchor else ()
            for trial in chain([place], pulled):
                found = [allowed for allowed in self.among([trial]) if allowed is not None]
                if found:
                    yield found[turn % len(found)]
                    break
            yield None

    def _between(self, anchor: Place, place: Place, pull: int) -> Place:
        def moved(start: fmpq, stop: fmpq) -> fmpq:
            step = (stop - start) / pull
            return simplest(start + step - abs(step) / 64, start + step + abs(step) / 64)

        found: dict[str, Coordinate] = dict(anchor)
        for name, x in place.items():
            with suppress(Unknown):
                (a, b), (c, d) = parts(anchor[name]), parts(x)
                whole = self.domains[name].kind == "integer"
                found[name] = a + int((c - a) / pull) if whole else complex_number(moved(a, c), moved(b, d))
        return found

    def first(self, *, thorough: bool) -> Place | None:
        """An allowed point, as ordinary as can be found. The other streams then start from it."""
        if not self.anchors:
            for proposals in self._proposals(thorough):
                before = self.spent
                for place in proposals:
                    if place is not None or self.spent - before > (200_000 if thorough else 20_000):
                        break
                if self.anchors:
                    self.points.base = self.anchors[0]
                    break
        return self.anchors[0] if self.anchors else None

    def _proposals(self, thorough: bool) -> Iterator[Iterable[Place | None]]:
        points = self.points
        if not (self.equations or thorough):
            yield [points.base] if self.admits(points.base) else []
        yield self.among(chain([points.base], points.ordinary(6, 4), points.small(12), points.corners(12)))
        if thorough:
            yield self.among(chain(points.ordinary(100, 5), points.corners(200), points.small(60)))
            yield self.proposed_by_z3(None)
            if not self.contradictory:
                yield self.among(descend(None, self.facts, self.solver, self.domains))
                yield self.on_borders(2)
                yield self.among(chain(points.integers(1000), points.extremes(200)))

    def proposed_by_z3(self, claim: Node | None) -> Iterator[Place | None]:
        """An allowed point, at which z3 thinks that the claim may not hold."""
        if not any(is_algebraic(part, self.domains) for part in ([claim] if claim else self.conditions)):
            return
        with suppress(Unknown):
            question = Question(self.domains, self.facts)
            if claim:
                question.where_it_may_have_a_value(claim)
                question.where_it_may_not_hold(claim)
            answer = question.answer(_Z3_WORK)
            self.contradictory |= answer.impossible and not claim
            if answer.place is not None:
                place = {**self.points.base, **answer.place}
                yield from [place] if self.admits(place) else self.among([place])

    @cached_property
    def borders(self) -> list[tuple[Node, bool]]:
        """Terms that are zero on the edge of the region, each with whether that edge is left out."""
        moved = (
            {name for plan in self.solver.plans[:1] for name, _ in plan.steps} if self.equations else set()
        )
        box = [
            fact for name, domain in self.domains.items() if name in moved for fact in _facts(name, domain)
        ]
        found = {
            sub(*claim.args): claim in (*box, *self.conditions) and claim.op in ("<", ">", "!=")
            for claim in walk(*reversed([*self.conditions, *box]))
            if _is_finite(claim, RELATIONS) and claim.free and claim.free <= self.domains.keys()
        }
        return [entry for entry in found.items() if entry[0] not in self.equations][:_MAX_BORDERS]

    def on_zeros(self, gaps: Sequence[Node], places: Iterable[Place]) -> Iterator[Place | None]:
        budget = Budget(30_000)
        solver = Solver([*self.equations, *gaps], self.domains, budget)
        self.spent += 30_000 - budget.left
        return self.on(solver, places) if solver.plans else iter([None])

    def starts(self, count: int) -> list[Place]:
        """A few points from which to move onto an edge."""
        points = self.points
        if len(self.domains) < 2 and not self.planar:
            return [points.base]
        others = chain(*zip(points.ordinary(count, 6), points.scattered(count), strict=True))
        return list(islice(chain([points.base], others), count))

    def on_borders(self, count: int) -> Iterator[Place | None]:
        """Points on each edge, on two at once, and just beside each."""
        closed = [gap for gap, outside in self.borders if not outside]
        for gap in closed:
            yield from self.on_zeros([gap], self.starts(count))
        for gaps in islice(chain(combinations(closed, 2), combinations(closed, 3)), 12):
            yield from self.on_zeros(gaps, self.starts(2))
        for nudge in _NUDGES:
            for gap, _ in self.borders:
                yield from self.beside(gap, nudge, self.starts(1 + count // 4))

    def beside(self, gap: Node, nudge: fmpq, places: Sequence[Place]) -> Iterator[Place | None]:
        for side in (1, -1):
            yield from self.on_zeros([sub(gap, number(side * nudge))], places)


def _is_finite(claim: Node, relations: Iterable[str]) -> bool:
    return claim.op in relations and not any(map(infinite, claim.args))


def _facts(name: str, domain: Domain) -> list[Node]:
    x = sym(name)
    facts = [] if domain.kind == "complex" else [says(domain.kind, x)]
    facts += [says(">" if domain.open_low else ">=", x, lower(domain.low))] if domain.low else []
    return facts + ([says("<" if domain.open_high else "<=", x, lower(domain.high))] if domain.high else [])


def _changes_sign(claim: Node, place: Place, budget: Budget) -> bool:
    """Whether an equation holds somewhere in the point's one bracket, by the intermediate value theorem."""
    brackets = [node for node in walk(*as_terms(place).values()) if node.op == "bracket"]
    if len(brackets) != 1 or not _is_finite(claim, ("==", "<=", ">=")):
        return False

    def opened(node: Node) -> Node:
        return sym("#") if node is brackets[0] else node.with_args(tuple(map(opened, node.args)))

    gap = substitute(sub(*claim.args), {name: opened(term) for name, term in as_terms(place).items()})
    if any(node.op in JUMPS and node.free for node in walk(gap)):
        return False
    with precision(512):
        low, high = (around(fmpq(*end.ratio)) for end in brackets[0].args)
        Ranges({"#": (low[0], high[1])}, budget, total=True).of(gap)
        first, last = (Ranges({"#": end}, budget, total=True).of(gap) for end in (low, high))
        return bool(first[1] < 0 < last[0] or last[1] < 0 < first[0])
