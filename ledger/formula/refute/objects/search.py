"""The order of the search, and the evidence that it leaves."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ledger.formula.effort import Budget, Divergent, Undefined, Unknown
from ledger.formula.language.statement import Statement
from ledger.formula.refute.objects import witness
from ledger.formula.refute.objects.exact import Truth
from ledger.formula.refute.objects.layouts import Layouts
from ledger.formula.refute.objects.parameters import Blocks
from ledger.formula.refute.objects.points import Layout
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.repair import repaired
from ledger.formula.refute.objects.tails import Tail
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.protocol import Counterexample, Search, Support


class _Meter(Budget):
    def spend(self, units: int) -> None:
        self.left -= units


class ObjectSearch(Search):
    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.plan = Plan(statement)
        self.layouts = Layouts(self.plan)
        self.random = Random(0)
        self.meter = _Meter(0)
        self.hint: dict[str, Tail] = {}
        self.held: Counter[int] = Counter()

    def first_look(self) -> Counterexample | None:
        return self._sample(range(len(self.plan.links)), [1, 2, 2, 3], 10_000)

    def thorough(self, links: Sequence[int]) -> Counterexample | None:
        return self._sample(links, [1, 2, 3, 4] * 100, 200_000)

    def _trial(self, layout: Layout, blocks: Blocks, style: str = "small") -> Trial:
        return Trial(self.plan, layout, blocks, Budget(100_000, self.meter), self.random, style)

    def _sample(self, links: Sequence[int], levels: list[int], work: int) -> Counterexample | None:
        self.meter.left = work
        for level in levels:
            if self.meter.left < 0:
                break
            layout = self.layouts.draw(self.random, level, self.meter)
            style = self.random.choice(("mixed", "small", "generic"))
            trial = self._trial(layout, {}, style).run(links, self.hint)
            if trial.broken and (blocks := repaired(trial, lambda b: self._trial(layout, b))):
                trial = self._trial(layout, blocks, style).run(links, self.hint)
            self.cases += 1
            self.allowed |= trial.counts
            if (link := trial.failing(links)) is not None:
                return witness.counterexample(trial, link, ())
            for link, result in trial.results.items() if trial.counts else ():
                if isinstance(result, Undefined | Divergent):
                    self.valueless = self.valueless or witness.valueless(trial, link, result)
                elif not isinstance(result, Unknown) and result >= Truth.CLOSE:
                    self.held[link] += 1
        return None

    def support(self, link: int) -> Support:
        points = self.held[link]
        return Support(points, "" if points >= 10 else "It could be evaluated at too few allowed points.")
