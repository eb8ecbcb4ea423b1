"""The search of a statement about numbers: a trial for each proposition that it asserts."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from ledger.formula.calculus.box import conditions_of
from ledger.formula.calculus.comparison import Reading
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.rewrite import lower
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import TRUE, Domain, Node, body_at, infinite, literal, says, sym
from ledger.formula.refute.numbers.gauge import Gauge, Measure
from ledger.formula.refute.numbers.places import located, witness, witness_tex
from ledger.formula.refute.numbers.region import Region
from ledger.formula.refute.numbers.remedies import excluding, usual_hypotheses
from ledger.formula.refute.numbers.trial import Trial
from ledger.formula.refute.protocol import Counterexample, Search, Support, Valueless

_FULLY_SEARCHED = 4  # more propositions than this share that much work


class _Found(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class NumberSearch(Search):
    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.kinds = {name: symbol.domain for name, symbol in statement.symbols.items() if symbol.domain}
        self.conditions = conditions_of(statement)
        self.region = Region(self.kinds, self.conditions)
        self.trials: list[Trial] = []
        self.confirmations = 0
        if self.region.empty:
            self.impossible = f"No value of {self.region.empty} satisfies its domain and the hypotheses."
        else:
            for index, link in enumerate(statement.links):
                self.trials += self._trials(index, link.claim, self.region, self.conditions)

    def _trials(self, link: int, claim: Node, region: Region, conditions: list[Node]) -> Iterator[Trial]:
        """The variable of a ForAll becomes one more symbol."""
        if claim.op == "and":
            for part in claim.args:
                yield from self._trials(link, part, region, conditions)
            return
        if claim.op == "ForAll":
            name, (_, first, last) = claim.name, claim.args
            while name in region.domains:
                name += "'"
            inside = [*conditions, says(">=", sym(name), first)]
            inside += [] if infinite(last) else [says("<=", sym(name), last)]
            inside += [
                says("integer", end) for end in (first, last) if literal(end) is None and not infinite(end)
            ]
            wider = Region({**region.domains, name: Domain("integer")}, inside)
            if not wider.empty:
                yield from self._trials(link, body_at(claim, sym(name)), wider, inside)
            if not wider.empty and all(literal(end) is not None or infinite(end) for end in (first, last)):
                return
            ends = [end for end in (first, last) if not infinite(end)]
            claim = claim.with_args((TRUE, ends[0], ends[0]))  # it has a value only if its ends are integers
            claim = says("and", claim, claim.with_args((TRUE, ends[-1], ends[-1])))
        yield Trial(link, claim, region, self._observe, defined=self.statement.defined)

    def _observe(self, trial: Trial, place: Place, measure: Measure) -> None:
        reading, defined = measure.reading, self.statement.defined
        self.cases += 1
        if reading.result == "undefined":
            if not defined and not self.valueless:
                given = excluding(reading.term, place, self.kinds)
                self.valueless = Valueless(trial.link, reading.reason, located(place), given)
        elif reading.result == "fails":
            if self._refutes(trial, place, reading):
                plainer = (found for found in trial.plainer(place) if self._refutes(trial, *found))
                place, reading = next(plainer, (place, reading))
                raise _Found(self._counterexample(trial, place, reading))
        else:
            self.seems_allowed = True
            if defined and not self.allowed and reading.has_value and self.confirmations < 8:
                self.confirmations += 1 + 3 * measure.estimated
                whole = trial.written is self.statement.links[trial.link].claim
                known = trial.link if whole and not measure.estimated else None
                self.allowed = all(reading.has_value for reading in self._certified(place, known))
        self.allowed |= not defined

    def _certified(self, place: Place, known: int | None) -> Iterator[Reading]:
        """Each link but the one known, by enclosures alone."""
        outer = {name: place[name] for name in self.kinds}
        for index, link in enumerate(self.statement.links):
            if index != known:
                yield Gauge(lower(link.claim, None, self.region.planar)).certified(outer)

    def _refutes(self, trial: Trial, place: Place, reading: Reading) -> bool:
        """Under `defined`, a point counts only if every other link has a value there too."""
        if not self.statement.defined:
            return True
        others = list(self._certified(place, trial.link))
        if all(other.has_value for other in others):
            return True
        if not any(other.result == "undefined" or other.diverges for other in others):
            trial.tally.doubt = (
                f"It fails {witness(place, reading)}, where another line could not be evaluated"
            )
        return False

    def _counterexample(self, trial: Trial, place: Place, reading: Reading) -> Counterexample:
        exact = type(reading.gap) is fmpq or (reading.gap is None and trial.claim.op != "bounded")
        remedies = usual_hypotheses(place, {name: self.region.domains[name] for name in self.kinds})
        tex = tuple(witness_tex(place, reading))
        text = witness(place, reading) or "as it stands"
        return Counterexample(trial.link, reading.reason, text, tex, exact, remedies)

    def first_look(self) -> Counterexample | None:
        try:
            for trial in self.trials:
                if (place := trial.region.first(thorough=False)) is not None:
                    trial.look(place)
        except _Found as found:
            return found.counterexample
        return None

    def thorough(self, links: Sequence[int]) -> Counterexample | None:
        if self.region.first(thorough=True) is None:
            if self.region.contradictory:
                self.impossible = "z3 finds that no point satisfies `for` and `given`. Mend them."
            return None
        self.allowed |= not self.statement.defined
        chosen = [trial for trial in self.trials if trial.link in links and not trial.searched]
        try:
            for trial in chosen:
                trial.search(min(1, _FULLY_SEARCHED / len(chosen)))
            if not (self.allowed or links):
                self.trials[0].search_for_values(lambda: self.allowed)
        except _Found as found:
            return found.counterexample
        if not self.allowed and (
            not self.seems_allowed or any(trial.tally.is_barren for trial in self.trials)
        ):
            cause = next((trial.tally.lack for trial in self.trials if trial.tally.lack), "")
            self.impossible = (
                f"The formula has no value anywhere that it was tried: {cause}. Mend it, or its domain."
            )
        return None

    def consider(self, link: int, proposal: Place) -> Counterexample | None:
        """Try one more point, of which some symbols are given."""
        place = {**self.region.points.base, **proposal}
        trial = Trial(
            link, self.statement.links[link].claim, self.region, self._observe, defined=self.statement.defined
        )
        try:
            trial.visit([place] if self.region.admits(place) else [], 1, ordinary=True)
        except _Found as found:
            return found.counterexample
        return None

    def support(self, link: int) -> Support:
        """That of the link's least supported proposition."""
        supports = [trial.support() for trial in self.trials if trial.link == link]
        return min(supports, key=lambda s: (not s.doubt, not s.shortfall, s.digits is None, s.points))
