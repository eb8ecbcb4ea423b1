"""Runs the exact trials of a search, and keeps the evidence that they leave."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from ledger.formula.effort import Budget, Divergent, Exhausted, Undefined, Unknown
from ledger.formula.language.statement import Statement
from ledger.formula.refute.objects import witness
from ledger.formula.refute.objects.climbing import room
from ledger.formula.refute.objects.layouts import Layouts
from ledger.formula.refute.objects.parameters import Blocks
from ledger.formula.refute.objects.points import Layout
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.repair import repaired
from ledger.formula.refute.objects.tails import Tail
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.objects.truth import CLOSE_DIGITS, Truth
from ledger.formula.refute.protocol import Search, Support

ENOUGH_POINTS = 12
TRIAL_WORK = 250_000


class Meter(Budget):
    """Counts the work of a stage, which stops between two trials."""

    def spend(self, units: int) -> None:
        self.left -= units


class Found(Exception):
    def __init__(self, trial: Trial, link: int) -> None:
        self.trial, self.link = trial, link


@dataclass
class _Evidence:
    points: set[object] = field(default_factory=set)
    sizes: set[int] = field(default_factory=set)
    skipped: int = 0
    obstacle: str = ""
    close: bool = False
    estimated: bool = False
    doubts: list[str] = field(default_factory=list)


class Bookkeeping(Search):
    """`_record` raises `Found` at a counterexample."""

    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.plan = Plan(statement)
        self.layouts = Layouts(self.plan)
        self.random, self.meter = Random(0), Meter(0)
        self.links: Sequence[int] = ()
        self.evidence = [_Evidence() for _ in statement.links]
        self.hint: dict[str, Tail] = {}
        self.unsettled: list[Trial] = []  # allowed points at which some link could not be evaluated
        self.allowed_points: list[tuple[float, Layout, Blocks]] = []  # each with the room that it leaves
        self.limit: Unknown | None = None  # which kept a point from being shown to be allowed
        self.descents, self.spare = 0, Meter(300_000)  # how many were made, and work for some more
        self.searched_to = 0  # the largest size tried in floating point

    def support(self, link: int) -> Support:
        seen = self.evidence[link]
        points, sizes, shortfall = len(seen.points), sorted(seen.sizes), ""
        if points < self._enough or (seen.skipped > 4 * points and not seen.estimated):
            where = f"only {points} allowed point{'s' * (points > 1)}" if points else "no allowed point"
            shortfall = f"It could be evaluated at {where}{f': {seen.obstacle}' * bool(seen.obstacle)}."
        scope = f"of size{f's {sizes[0]} to' * (len(sizes) > 1)} {sizes[-1]}" if sizes else ""
        if sizes and self.searched_to > sizes[-1]:
            scope += f" (and in floating point up to {self.searched_to})"
        doubt = f"An estimate suggests that it fails {seen.doubts[0]}".strip() + "." if seen.doubts else ""
        digits = CLOSE_DIGITS if seen.close and not seen.estimated else None
        return Support(points, shortfall, doubt, scope, seen.skipped, digits, seen.estimated)

    @property
    def _enough(self) -> int:
        """A statement with no real parameter has few points to try."""
        if any(blocks for _, _, blocks in self.allowed_points):
            return ENOUGH_POINTS
        return 3 if self.plan.integers else 1

    def _trial(self, layout: Layout, blocks: Blocks, style: str = "small") -> Trial:
        self.meter.spend(60)
        return Trial(self.plan, layout, blocks, Budget(TRIAL_WORK, self.meter), self.random, style)

    def _tried(
        self, layout: Layout, blocks: Blocks, style: str = "small", *, only_if_false: bool = False
    ) -> Trial:
        trial = self._trial(layout, blocks, style).run(self.links, self.hint, only_if_false=only_if_false)
        if (
            trial.has_broken_equation
            and not layout.solving
            and any(map(self.plan.has_to_solve, self.plan.symbols))
        ):
            solved = self._trial(layout._replace(solving=True), blocks | trial.blocks, style)
            solved.run(self.links, self.hint, only_if_false=only_if_false)
            if solved.allowed or (not solved.broken and solved.results):
                return solved
        if trial.has_broken_equation and not layout.solving:
            budget = Budget(TRIAL_WORK // 3, self.meter)
            mended = repaired(
                trial, lambda moved: Trial(self.plan, layout, moved, budget, self.random, style)
            )
            if mended:
                return self._trial(layout, mended, style).run(
                    self.links, self.hint, only_if_false=only_if_false
                )
        return trial

    def _record(self, trial: Trial) -> Trial:
        self.cases += 1
        if not trial.allowed:
            self.limit = trial.obstacle if isinstance(trial.obstacle, Exhausted) else self.limit
            return trial
        self.allowed |= trial.counts
        if (link := trial.failing(self.links)) is not None:
            raise Found(trial, link)
        for link in self.links:
            result, seen = trial.results[link], self.evidence[link]
            if isinstance(result, Undefined | Divergent):
                self.valueless = self.valueless or witness.valueless(trial, link, result)
            elif isinstance(result, Unknown) or result < Truth.CLOSE:
                seen.skipped += 1
                seen.obstacle = (
                    str(result) if isinstance(result, Unknown) else "the sides could not be told apart"
                )
                self.unsettled += [trial] * (len(self.unsettled) < 60 and trial not in self.unsettled)
            else:
                seen.close |= result is Truth.CLOSE and not trial.point.unfinished
                self._credit(trial, link)
        least = min((room(trial.point.root, self.plan.links[link]) for link in self.links), default=1.0)
        self.allowed_points.append((least, trial.layout, trial.blocks))
        return trial

    def _credit(self, trial: Trial, link: int) -> None:
        integers = trial.layout.integers
        self.evidence[link].points.add(
            (*integers.values(), *(block.numbers for block in trial.blocks.values()))
        )
        self.evidence[link].sizes.update(integers[name] for name in self.layouts.dimensions)

    def _is_supported(self) -> bool:
        return self.allowed and all(len(self.evidence[link].points) >= self._enough for link in self.links)

    def _is_mostly_unsettled(self) -> bool:
        return all(self.evidence[link].skipped > 3 * len(self.evidence[link].points) for link in self.links)
