"""The search for a counterexample, and the tally of the evidence that it leaves when it finds none."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from flint import acb, arb, fmpq

from ledger.formula.calculus.bisection import Bisection
from ledger.formula.calculus.exact.canonical import exact_value
from ledger.formula.calculus.rewrite import MAY_DIVERGE, difference, number
from ledger.formula.decision import Decision
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import Formula, Node, call, neg, sub, substitute, walk
from ledger.formula.refute.numbers.comparison import ENOUGH_DIGITS, Comparer, Place, PointResult
from ledger.formula.refute.numbers.points import Points
from ledger.formula.theory import arithmetic as ar

_LIGHT, _HEAVY = (128, 512, 2048), (96, 192)  # precisions, without and with integrals, series or limits
_DEEP = (1024, 4096, 16384)


class Refuted(Exception):
    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class Sampler:
    """`fixed` holds the symbols whose domain is one point. They are already substituted."""

    def __init__(self, formula: Formula, quick: Formula, fixed: Place) -> None:
        self.formula, self.fixed = formula, fixed
        self.comparer = Comparer(quick)
        self.points = Points(formula.domains)
        self.seen: set[str] = set()
        self.tally: Counter[str] = Counter()
        self.defined = False
        self.clean = 0  # supporting points at which no term was lost to rounding
        self.digits: int | None = None
        self.guessed = False
        self.doubt = ""
        self.obstacle = ""
        self.exact_work = Budget(20_000)
        self.closest: list[tuple[float, Place]] = []

    @property
    def cases(self) -> int:
        return self.tally.total()

    def refute_if(self, finding: PointResult, place: Place) -> None:
        if finding.result == "fails":
            exact = finding.gap is None or type(finding.gap) is fmpq
            message = f"{finding.reason}, as {'an exact' if exact else 'a certified'} evaluation shows."
            raise Refuted(
                Decision("refuted", None, message, finding.witness({**self.fixed, **place}), self.cases or 1)
            )

    def record(self, finding: PointResult, place: Place, *, ordinary: bool = False) -> None:
        result: str = finding.result
        self.defined |= result in ("holds", "agrees")
        strict = "=" not in self.formula.relation
        if result == "agrees" and (strict or (finding.digits or 0) < ENOUGH_DIGITS):
            self._resolve(finding, place)
            result = finding.result
        if result == "agrees" and strict:
            if ordinary:
                finding.result, finding.reason = (
                    "suspect",
                    f"The sides cannot be told apart, {finding.witness(place)}",
                )
            result = "unknown"
        elif result == "agrees" and (finding.digits or 0) < ENOUGH_DIGITS:
            result, finding.reason = (
                "unknown",
                f"the sides were resolved to only {finding.digits or 0} digits",
            )
        self.tally[result] += 1
        self.refute_if(finding, place)
        if finding.result == "suspect":
            self.doubt = self.doubt or finding.reason
        elif result in ("unknown", "undefined"):
            self.obstacle = self.obstacle or finding.reason
        else:
            self.clean += result == "holds" or not finding.absorbed
            self.guessed |= finding.guessed
            if finding.digits is not None:
                self.digits = min(finding.digits, self.digits or finding.digits)

    def _resolve(self, finding: PointResult, place: Place) -> None:
        """Settle exactly a point at which balls could not, such as a tie or the edge of a jump."""
        values = {name: x if isinstance(x, Node) else number(x) for name, x in place.items()}
        left, relation, right, _ = self.formula
        with suppress(Unknown):
            gap = substitute(difference(left, relation, right), values)
            value = exact_value(gap, Budget(4_000, self.exact_work))
            if value is not None and not finding.guessed and acb(finding.gap).overlaps(acb(value)):
                holds = value == 0 if relation == "==" else value > 0 or (value == 0 and "=" in relation)
                finding.result, finding.gap, finding.digits = "holds" if holds else "fails", value, None
                finding.reason = "The sides differ" if value else "The sides are equal"

    def visit(
        self, places: Iterable[Place], work: int, *, ordinary: bool = False, heavy: bool = False
    ) -> None:
        """Try these points in turn, until the work is spent."""
        for place in places:
            if work <= 0:
                return
            if (key := str(place)) not in self.seen:
                self.seen.add(key)
                allowed = 400_000 if heavy and ordinary else 100_000 if heavy or ordinary else 20_000
                budget = Budget(allowed)
                finding = self.comparer.at(
                    place, _HEAVY if heavy else _LIGHT, budget, ENOUGH_DIGITS if heavy else 25
                )
                self.record(finding, place, ordinary=ordinary)
                work -= allowed - budget.left + 20
                if finding.result == "holds" and self.formula.relation != "==" and not heavy:
                    self.closest.append((_margin(finding), place))

    def search(self) -> tuple[int, int]:
        """Try every kind of point. Return how many ordinary ones gave support, and how many were unknown."""
        left, relation, right, _ = self.comparer.formula
        points, nodes = self.points, list(walk(self.formula.left, self.formula.right))
        heavy = _is_heavy(left) or _is_heavy(right)
        waves = any(node.op in ("sin", "cos", "tan") for node in nodes)
        before = self.tally.copy()
        self.visit(
            points.ordinary(4 if heavy else 24, 1),
            1_500_000 if heavy else 300_000,
            ordinary=True,
            heavy=heavy,
        )
        gained = self.tally - before
        ordinary = gained["holds"] + gained["agrees"], gained["unknown"]
        if heavy and not ordinary[0] and gained["unknown"]:
            self.visit(points.edges(), 200_000, heavy=True)
            return ordinary
        turning = [] if relation == "==" else [call("Abs", sub(left, right))]  # the gap's own landmarks
        stages: list[tuple[Iterable[Place], int]] = [
            (points.edges(), 120_000),
            (points.vertices(16), 120_000),
            (points.diagonal(), 20_000),
            (points.kinks((left, right, *turning), Budget(10_000)), 30_000),
            (points.corners(100), 20_000),
            (points.ordinary(4 if heavy else 40, 2, reach=40), 30_000),
            (points.extremes(100), 60_000),
            (points.integers(600, waves=waves), 40_000),
            (points.ordinary(400 if waves and not heavy else 0, 3, reach=400), 20_000),
        ]
        for places, work in stages:
            self.visit(places, work if heavy or work < 100_000 else work // 3, heavy=heavy)
        if not heavy:
            if any(node.op in ("Sum", "Product") and node.args[2].free for node in nodes):
                self.visit(points.long_ranges(), 100_000, heavy=True)
            self.visit(self._beyond_kinks(nodes), 10_000)
            if relation == "==":
                self._deepen()
            else:
                self._descend()
        return ordinary

    def _beyond_kinks(self, nodes: list[Node]) -> Iterator[Place]:
        """A point on each side of each kink, however narrow that side is."""
        kinks = [
            node
            for node in nodes
            if node.op in ("Abs", "sign", "Max") and node.free <= self.formula.domains.keys()
        ]
        for kink in kinks[:6]:
            inner = sub(*kink.args) if kink.op == "Max" else kink.args[0]
            for gap in (inner, neg(inner)):
                with suppress(Unknown):
                    search = Bisection(gap, self.formula.domains, Budget(15_000), strict=False).search()
                    yield from filter(self.is_inside, islice(search, 2))

    def is_inside(self, place: Place) -> bool:
        return all(isinstance(x, Node) or x in self.points.axes[name] for name, x in place.items())

    def _deepen(self) -> None:
        """One point at thousands of digits, for differences too small for the others."""
        place = self.points.first()
        finding = self.comparer.at(place, _DEEP, Budget(12_000), wanted=10**6)
        self.refute_if(finding, place)

    def _descend(self) -> None:
        """Walk downhill from the points where the inequality came closest to failing."""
        ranked = sorted((entry for entry in self.closest if entry[0] > 1e-12), key=lambda entry: entry[0])
        for margin, place in ranked[:4] + self.closest[:2]:
            budget, step = Budget(6_000), fmpq(1, 2)
            while budget.left > 0 and step > fmpq(1, 2**24):
                moved = False
                for name, axis in self.points.axes.items():
                    for side in (1, -1):
                        x = place[name]
                        if isinstance(x, Node):
                            continue
                        move = step * 2 ** max(0, int(abs(x).floor()).bit_length() - 1)
                        trial = {
                            **place,
                            name: x + side * (move.ceil() if axis.domain.kind == "integer" else move),
                        }
                        budget.left -= 20
                        if self.is_inside(trial):
                            finding = self.comparer.at(trial, _LIGHT[:1], budget)
                            self.refute_if(finding, trial)
                            if finding.result == "holds" and _margin(finding) < margin:
                                margin, place, moved = _margin(finding), trial, True
                step = step if moved else step / 4


def _is_heavy(root: Node) -> bool:
    """Whether it has an integral, a series or a limit with no short cut."""
    cut_short = {part for node in walk(root) if node.op == "either" for part in walk(node)}
    return any(node.op in MAY_DIVERGE and node not in cut_short for node in walk(root))


def _margin(finding: PointResult) -> float:
    """The gap, relative to the sides."""
    if finding.gap is None or ar.is_zero(finding.gap):
        return 0.0
    return float(arb(finding.gap) / (ar.magnitude(finding.sides[0]) + ar.magnitude(finding.sides[1])))
