"""What was seen at the points of a search, and whether that is enough to call it evidence."""

from collections import Counter

from ledger.formula.calculus.comparison import ENOUGH_DIGITS
from ledger.formula.calculus.evaluate import Place
from ledger.formula.refute.numbers.gauge import Measure
from ledger.formula.refute.numbers.places import witness
from ledger.formula.refute.protocol import Support

FEWEST_POINTS = 3
_ABSORBED = "The sides agree, but a term is too small to show at the precision reached. State it separately."


def held(results: Counter[str]) -> int:
    return results["holds"] + results["agrees"]


class Tally:
    def __init__(self) -> None:
        self.results: Counter[str] = Counter()
        self.ordinary: Counter[str] = Counter()  # the results at points of moderate size
        self.clean = 0  # supporting points at which no term was lost to rounding
        self.digits: int | None = None
        self.estimated = False
        self.unresolved: list[Place] = []  # where more digits might show a difference
        self.doubt = ""  # a sign that it is false
        self.tie = ""  # where the sides have to differ, and may not
        self.obstacle = ""  # why a point could not be evaluated
        self.lack = ""  # why a point had no value

    def add(self, place: Place, measure: Measure, *, ordinary: bool) -> None:
        reading = measure.reading
        result, reason = reading.result, reading.reason
        if result == "touches" or (result == "agrees" and reading.absorbed):
            self.unresolved.append(place)
        if result == "touches":
            if ordinary:
                self.tie = self.tie or f"The sides cannot be told apart, {witness(place, reading)}"
            result, reason = "unknown", "the sides could not be told apart"
        elif result == "agrees" and (reading.digits or 0) < ENOUGH_DIGITS:
            result, reason = "unknown", f"the sides were resolved to only {reading.digits or 0} digits"
        self.results[result] += 1
        self.ordinary[result] += ordinary
        if result == "suspect":
            self.doubt = self.doubt or reason + (f", {witness(place, reading)}" if reading.sides else "")
        elif result == "undefined":
            self.lack = self.lack or reason
        elif result == "unknown":
            self.obstacle = self.obstacle or reason
        elif result != "fails":
            self.clean += result == "holds" or not reading.absorbed
            self.estimated |= measure.estimated
            if reading.digits is not None:
                self.digits = min(reading.digits, self.digits or reading.digits)

    @property
    def is_barren(self) -> bool:
        """Whether it had a value at no point, and certainly had none at most of them."""
        seen = self.results
        return not (held(seen) or self.doubt) and 2 * seen["undefined"] > seen.total()

    def support(self, *, few_suffice: bool) -> Support:
        """`few_suffice` where there may well be only a few allowed points."""
        points, unknown = held(self.results), self.results["unknown"]
        if self.tie:
            shortfall = f"{self.tie}."
        elif points < min(FEWEST_POINTS, 1 + unknown) or held(self.ordinary) < self.ordinary["unknown"]:
            obstacle = self.obstacle or self.lack or "no allowed point was found"
            shortfall = f"It was neither proved nor refuted, and too little could be evaluated: {obstacle}."
        elif points < FEWEST_POINTS and not few_suffice:
            shortfall = "It was neither proved nor refuted, and too few allowed points were found."
        else:
            shortfall = "" if self.clean else _ABSORBED
        doubt = self.doubt and f"{self.doubt}."
        return Support(points, shortfall, doubt, "", unknown, self.digits, self.estimated)
