"""The search of one proposition on one region."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, takewhile

from flint import arb, fmpq

from ledger.formula.calculus.bisection import Bisection
from ledger.formula.calculus.comparison import ENOUGH_DIGITS, Reading
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.exact.short_cuts import is_laborious, residue, with_closed_forms
from ledger.formula.calculus.landmarks import switches
from ledger.formula.calculus.rewrite import MAY_DIVERGE, derivative, difference, lower
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import (
    BINDERS,
    ONE,
    ORDERS,
    RELATIONS,
    Node,
    add,
    call,
    infinite,
    neg,
    sub,
    walk,
)
from ledger.formula.refute.numbers.descent import can_descend, descend
from ledger.formula.refute.numbers.gauge import Gauge, Measure
from ledger.formula.refute.numbers.integers import rare_integers
from ledger.formula.refute.numbers.places import Coordinate, complex_number, parts, rounded, witness
from ledger.formula.refute.numbers.region import Region
from ledger.formula.refute.numbers.tally import FEWEST_POINTS, Tally, held
from ledger.formula.refute.protocol import Support
from ledger.formula.theory import arithmetic as ar

_LIGHT, _HEAVY = (128, 512, 2048), (96, 192)  # precisions, without and with integrals, series or limits
_DEEP = (1024, 4096, 16384)
_MAX_SWITCHES = 16
Stream = Iterable[Place | None]  # None marks work that gave no point
Observer = Callable[["Trial", Place, Measure], None]


class Trial:
    """Each point is an allowed one, and is passed to `observe` with what was measured there.

    With `defined`, a point where a side diverges is passed over like any other that has no value.
    """

    def __init__(self, link: int, claim: Node, region: Region, observe: Observer, *, defined: bool) -> None:
        self.link, self.region, self.observe, self.defined = link, region, observe, defined
        self.written = claim
        done: dict[Node, Node] = {}
        self.claim = lower(claim, done, region.planar)
        self.size = len(done)
        self.gauge = Gauge(self.claim)
        # A sum up to a symbol is short at the first point, so its closed form can wait.
        if any(node.op in BINDERS for node in done) and any(
            is_laborious(node) and (node.op == "Integral" or not node.args[2].free)
            for node in walk(self.claim)
        ):
            self._take_short_cuts()
        self.seen: set[tuple[object, ...]] = set()
        self.tally, self.searched = Tally(), False
        self.closest: list[tuple[float, Place]] = []
        self.first: tuple[Measure, int] | None = None  # and the work that it took

    @cached_property
    def gap(self) -> Node | None:
        """What a relation between finite sides asserts to be zero, positive or not negative."""
        claim = self.claim
        finite = claim.op in RELATIONS and not any(map(infinite, claim.args))
        return difference(claim.args[0], claim.op, claim.args[1]) if finite else None

    def _take_short_cuts(self) -> None:
        if self.gauge.claim is self.claim and self.claim.op in RELATIONS:
            with suppress(Unknown):
                self.gauge.claim = with_closed_forms(self.claim, self.region.domains, Budget(300_000))

    def look(self, place: Place) -> None:
        """A first look, which counts as evidence only if there is no other point."""
        constant = not self.claim.free
        budget = Budget(allowed := (2_500_000 if constant else 400_000) + 200 * self.size)
        measure = self.gauge.at(place, (128 if constant else 96,), budget, 0)
        self.first = measure, allowed - budget.left
        self.observe(self, place, self._as_meant(measure))

    def _as_meant(self, measure: Measure) -> Measure:
        if self.defined and measure.reading.diverges:
            result = "unknown" if measure.estimated else "undefined"
            return measure._replace(reading=Reading(result, measure.reading.reason.lower()))  # type: ignore[arg-type]
        return measure

    def record(self, place: Place, measure: Measure, *, ordinary: bool = False) -> None:
        measure = self._as_meant(measure)
        self.tally.add(place, measure, ordinary=ordinary)
        self.observe(self, place, measure)

    def support(self) -> Support:
        return self.tally.support(few_suffice=not self.claim.free or self.region.is_discrete)

    def visit(self, places: Stream, work: int, *, ordinary: bool = False, heavy: bool = False) -> None:
        """Try these points in turn, until the work is spent."""
        work += self.region.spent
        for place in places:
            work -= 10
            if place is not None and (key := tuple(map(place.__getitem__, self.names))) not in self.seen:
                self.seen.add(key)
                allowed = 400_000 if heavy and ordinary else 100_000 if heavy or ordinary else 20_000
                budget = Budget(allowed)
                measure = self.gauge.at(
                    place, _HEAVY if heavy else _LIGHT, budget, ENOUGH_DIGITS if heavy else 25
                )
                self.record(place, measure, ordinary=ordinary)
                work -= allowed - budget.left + 20
                if measure.reading.result == "holds" and self.claim.op in ORDERS and not heavy:
                    self.closest.append((_margin(measure.reading), place))
            if work <= self.region.spent:
                return

    @cached_property
    def names(self) -> list[str]:
        return list(self.region.domains)

    def search(self, share: float) -> None:
        """Try every kind of point, with this share of the usual work."""
        self.searched, start = True, self.region.first(thorough=True)
        if start is None:
            return
        if self.gap is not None:
            circular = self.claim.op not in ORDERS
            self.gauge.residue = residue(self.gap, self.region.domains, Budget(100_000), circular=circular)
        if not self.claim.free:
            self._search_constant(start)
            return
        self._take_short_cuts()
        heavy, region, points = _is_heavy(self.gauge.claim), self.region, self.region.points
        self.visit(
            region.near(points.ordinary(4 if heavy else 24, 1)),
            1_500_000 if heavy else 300_000,
            ordinary=True,
            heavy=heavy,
        )
        if held(self.tally.ordinary) < FEWEST_POINTS and not self.tally.ordinary["unknown"]:
            self.visit(list(region.anchors), 600_000, ordinary=True, heavy=heavy)
            self.visit(region.near(points.small(24)), 600_000, ordinary=True, heavy=heavy)
        if heavy and not held(self.tally.ordinary) and self.tally.ordinary["unknown"]:
            self.visit(region.among(points.edges()), 200_000, heavy=True)
            self.visit(region.near(points.small(6)), 400_000, heavy=True)
            return
        for places, work in self._stages(heavy):
            self.visit(places, int(share * (work if heavy or work < 100_000 else work // 3)), heavy=heavy)
        if heavy:
            return
        self.visit(self._stationary(), 30_000, ordinary=True)
        if any(node.op in ("Sum", "Product") and node.args[2].free for node in walk(self.claim)):
            self.visit(region.among(points.long_ranges()), 200_000, heavy=True)
        for place in self.tally.unresolved[:3]:
            self.observe(
                self, place, self._as_meant(self.gauge.at(place, (2048, 8192), Budget(50_000), 10**6))
            )
        if self.claim.op == "==":
            self.observe(
                self, start, self._as_meant(self.gauge.at(start, _DEEP, Budget(12_000), wanted=10**6))
            )
        elif not can_descend([self.gauge.claim], region.domains) or any(
            plan.rest for plan in region.solver.plans
        ):
            self._descend()

    def search_for_values(self, is_found: Callable[[], bool]) -> None:
        """Try points until one shows that the statement is not about nothing."""
        region, points = self.region, self.region.points
        proposals = chain(points.ordinary(8, 1), points.small(8), points.edges(), points.corners(100))
        places = takewhile(lambda _: not is_found(), chain(list(region.anchors), region.near(proposals)))
        self.visit(places, 1_000_000, ordinary=True, heavy=_is_heavy(self.gauge.claim))

    def _stages(self, heavy: bool) -> Iterator[tuple[Stream, int]]:
        region, points, claim = self.region, self.region.points, self.gauge.claim
        among = region.among
        yield among(points.edges()), 120_000
        yield among(points.vertices(16)), 120_000
        if region.conditions:
            yield region.on_borders(2 if heavy else 12), 180_000
        yield among(points.diagonal()), 20_000
        turning = [call("Abs", self.gap)] if self.gap and claim.op != "==" else []  # the gap's own landmarks
        yield among(points.kinks((claim, *turning), Budget(10_000))), 30_000
        yield among(points.corners(100)), 20_000
        yield self._on_switches(1 if heavy else 4), 40_000
        yield region.near(points.ordinary(4 if heavy else 40, 2, reach=40)), 30_000
        yield among(points.extremes(100)), 60_000
        yield among(points.integers(2500)), 60_000 if heavy else 700_000
        for name in self.names:
            if region.domains[name].kind == "integer" and not heavy:
                yield among({**points.base, name: fmpq(n)} for n in rare_integers(self.claim, name)), 60_000
        if heavy:
            return
        if any(node.op in ("sin", "cos", "tan") for node in walk(claim)):
            yield among(points.ordinary(400, 3, reach=400)), 20_000
        if claim.op != "==":
            yield among(descend(claim, region.facts, region.solver, region.domains)), 30_000
        if self.gap and claim.op in ORDERS and not region.equations:
            yield self._bisected(self.gap, 30_000 if "=" in claim.op else 90_000), 30_000
        yield self._beyond_kinks(), 10_000
        yield region.proposed_by_z3(self.claim), 50_000

    def _search_constant(self, place: Place) -> None:
        if self.first is None:
            self.look(place)
        assert self.first
        measure, spent = self.first
        reading = measure.reading
        cheap = spent < 12_000 or (spent < 300_000 and not reading.digits)
        if reading.result in ("agrees", "touches", "unknown") and cheap:
            light = all(node.op not in MAY_DIVERGE for node in walk(self.claim))
            precisions = (256, 1024, 4096, 32768) if light else (256, 1024, 2048)
            deeper = self.gauge.at(place, precisions, Budget(max(600_000, 8 * spent)), 10**6)
            if deeper.reading.result == "agrees" and deeper.reading.digits is None:
                deeper = self.gauge.at(place, (128, 256), Budget(2_500_000 - spent))
            measure = measure if deeper.reading.result == "unknown" else deeper
        self.record(place, measure, ordinary=True)

    def _on_switches(self, count: int) -> Iterator[Place | None]:
        """At and beside the zeros of a denominator, of a kink's argument or of a strict relation's gap."""
        region, inner = self.region, self.claim.args if self.claim.op in ("==", "<=", ">=") else [self.claim]
        found = list(switches(*inner))
        found += [part for node in walk(self.claim) for part in _more_switches(node)]
        gaps = [gap for gap in dict.fromkeys(found) if gap.free and gap.free <= region.domains.keys()]
        gaps = [gap for gap in gaps if gap.op != "sym" or region.conditions][:_MAX_SWITCHES]
        for gap in gaps:
            yield from region.on_zeros([gap], region.starts(count))
        for gap in gaps:
            yield from region.beside(gap, fmpq(1, 10**12), region.starts(1))

    def _stationary(self) -> Iterator[Place | None]:
        """Where the gap of an inequality is level, as it is where the sides touch."""
        region = self.region
        names = [
            name for name in self.names if name in self.claim.free and region.domains[name].kind == "real"
        ]
        if self.gap and self.claim.op != "==" and 0 < len(names) <= 2 and not region.equations:
            with suppress(Unknown):
                slopes = [derivative(self.gap, name, Budget(5_000)) for name in names]
                yield from region.on_zeros(slopes, region.starts(1))

    def plainer(self, place: Place) -> Iterator[tuple[Place, Reading]]:
        """Points near this one, with simpler numbers, at which the proposition fails too."""
        if _is_heavy(self.claim) or not any(isinstance(x, Node) or x.q > 2 for x in place.values()):
            return
        for bits in (1, 3, 6):
            with suppress(Unknown):
                near = {name: self._rounded(name, x, bits) for name, x in place.items()}
                for allowed in filter(None, self.region.among([near])):
                    reading = self._as_meant(self.gauge.at(allowed, _LIGHT[:1], Budget(20_000))).reading
                    if reading.result == "fails":
                        yield allowed, reading

    def _rounded(self, name: str, x: Coordinate, bits: int) -> Coordinate:
        if self.region.domains[name].kind == "integer":
            return x
        return complex_number(*(rounded(part, bits) for part in parts(x)))

    def _bisected(self, gap: Node, work: int) -> Iterator[Place | None]:
        """The points that a search in interval arithmetic suspects, however narrow their patch is."""
        strict = "=" not in self.claim.op and gap is self.gap
        with suppress(Unknown):
            bisection = Bisection(gap, self.region.domains, Budget(work), strict=strict)
            yield from self.region.among(islice(bisection.search(), 20 if gap is self.gap else 2))
            if strict and bisection.pinch and self.region.admits(bisection.pinch):
                reading = self.gauge.at(bisection.pinch, (128,), Budget(20_000)).reading
                if reading.gap is not None and reading.gap * 10**8 < 1:
                    self.tally.tie = (
                        f"The sides may touch, close to the point {witness(bisection.pinch, reading)}"
                    )

    def _beyond_kinks(self) -> Iterator[Place | None]:
        """A point on each side of each kink."""
        kinks = (node for node in walk(self.claim) if node.op in ("Abs", "sign", "Max"))
        for kink in [kink for kink in kinks if kink.free <= self.region.domains.keys()][:6]:
            inner = sub(*kink.args) if kink.op == "Max" else kink.args[0]
            for gap in (inner, neg(inner)):
                yield from self._bisected(gap, 5_000)

    def _descend(self) -> None:
        """Walk downhill in exact steps, from the points where the inequality came closest to failing."""
        ranked = sorted((entry for entry in self.closest if entry[0] > 1e-12), key=lambda entry: entry[0])
        for margin, place in ranked[:4] + self.closest[:2]:
            budget, step = Budget(6_000), fmpq(1, 2)
            while budget.left > 0 and step > fmpq(1, 2**24):
                moved = False
                for neighbour in self.region.points.neighbours(place, step):
                    before = self.region.spent
                    trial = next(self.region.among([neighbour]))
                    budget.left -= 20 + self.region.spent - before
                    if trial is not None and budget.left > 0:
                        measure = self._as_meant(self.gauge.at(trial, _LIGHT[:1], budget))
                        self.observe(self, trial, measure)
                        if measure.reading.result == "holds" and _margin(measure.reading) < margin:
                            margin, place, moved = _margin(measure.reading), trial, True
                budget.left -= 20
                step = step if moved else step / 4


def _more_switches(node: Node) -> list[Node]:
    """Terms whose zeros are poles and jumps that `switches` does not give."""
    if node.op in ("floor", "gamma", "digamma", "zeta", "harmonic"):
        return [sub(node.args[0], ONE), add(node.args[0], ONE)]
    return [call("cos", node.args[0])] if node.op == "tan" else []


def _is_heavy(root: Node) -> bool:
    """Whether it has an integral, a series or a limit with no short cut."""
    cut_short = {part for node in walk(root) if node.op == "either" for part in walk(node)}
    return any(
        (node.op in MAY_DIVERGE or node.op == "bounded") and node not in cut_short for node in walk(root)
    )


def _margin(reading: Reading) -> float:
    """The gap, relative to the sides."""
    if reading.gap is None or ar.is_zero(reading.gap):
        return 0.0
    return float(arb(reading.gap) / (ar.magnitude(reading.sides[0]) + ar.magnitude(reading.sides[1])))
