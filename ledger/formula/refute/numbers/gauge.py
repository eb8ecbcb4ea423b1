"""One proposition at one exact point, at rising precision."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.comparison import Reading, read, shared_digits
from ledger.formula.calculus.evaluate import Place
from ledger.formula.effort import Budget, Unknown
from ledger.formula.evidence.estimates import Estimate, with_estimates
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import Node
from ledger.formula.refute.numbers.places import Site, witness
from ledger.formula.theory import arithmetic as ar

_CLOSE = ("agrees", "touches")


class Measure(NamedTuple):
    """An estimated reading never says that the proposition fails, or has no value."""

    reading: Reading
    estimated: bool = False


class Gauge:
    """`residue`, if set, is a relation's gap in canonical form."""

    def __init__(self, claim: Node) -> None:
        self.claim = claim
        self.residue: Node | None = None
        self.spare = Budget(40_000)

    def at(self, place: Place, precisions: Sequence[int], budget: Budget, wanted: int = 25) -> Measure:
        """Raise the precision until the proposition is decided, or the sides share the wanted digits."""
        best, blur = Measure(Reading("unknown", "the work limit was reached")), None
        for bits in precisions:
            before = budget.left
            with precision(bits):
                measure = self._once(place, budget)
                found = measure.reading
                if found.result in _CLOSE and found.digits is None and blur is not None:
                    found.digits = shared_digits([blur], found.gap)  # both sides may be zero: see it shrink
            if found.result not in (*_CLOSE, "unknown"):
                return measure
            stalled = found.result in _CLOSE and blur is not None and not ar.magnitude(found.gap) * 16 < blur
            if found.result in _CLOSE:
                best, blur = best if stalled else measure, ar.magnitude(found.gap)
            elif best.reading.result == "unknown":
                best = measure
            if (
                (best.reading.digits or 0) >= wanted
                and not best.reading.absorbed
                and found.result == "agrees"
            ):
                break
            if (stalled and not found.absorbed) or 4 * (before - budget.left) > budget.left:
                break
        return best

    def _once(self, place: Place, budget: Budget) -> Measure:
        try:
            site = Site(place, self.spare)
        except Unknown as obstacle:
            return Measure(Reading("unknown", str(obstacle)))
        found = with_estimates(
            lambda evaluator: read(self.claim, site.point, evaluator, self.residue), budget, site.exactly
        )
        if not isinstance(found, Estimate):
            return Measure(found)
        seeming = found.seeming
        if seeming.result not in ("fails", "undefined"):
            return Measure(seeming, estimated=True)
        certified = read(self.claim, site.point, Encloser(budget, site.exactly), self.residue)
        if certified.result in ("fails", "holds", "undefined"):
            return Measure(certified)
        if seeming.result == "undefined":
            return Measure(Reading("unknown", seeming.reason), estimated=True)
        reason = f"An uncertified estimate disagrees, {witness(place, seeming)}".removesuffix(", ")
        return Measure(Reading("suspect", reason, diverges=seeming.diverges), estimated=True)

    def certified(self, place: Place) -> Reading:
        """One reading by enclosures alone."""
        site = Site(place, self.spare)
        return read(self.claim, site.point, Encloser(Budget(400_000), site.exactly))
