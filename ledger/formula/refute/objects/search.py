"""The order of the search.

Small exact points come first. Floating point then samples and optimises at rising sizes, and proposes points
to an exact trial. Only an exact trial refutes, or shows that a point is allowed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice

import numpy as np

from ledger.formula.effort import Budget, Unknown
from ledger.formula.refute.objects import witness
from ledger.formula.refute.objects.arrays import Data
from ledger.formula.refute.objects.bookkeeping import TRIAL_WORK, Bookkeeping, Found
from ledger.formula.refute.objects.climbing import mutated, simpler
from ledger.formula.refute.objects.descent import TOLERANCES, Landscape, Reading
from ledger.formula.refute.objects.estimates import seems_true
from ledger.formula.refute.objects.gram import worst_cases
from ledger.formula.refute.objects.parameters import Blocks, Role
from ledger.formula.refute.objects.points import Layout
from ledger.formula.refute.objects.remedies import remedies
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.protocol import Counterexample

_FIRST_POINTS = (
    (1, "small"),
    (2, "small"),
    (2, "generic"),
    (1, "zero"),
    (3, "mixed"),
    (1, "mixed"),
    (2, "mixed"),
)
_STYLES = ("mixed", "small", "generic", "mixed", "sparse", "small", "wide")
_DESCENT_LEVELS = (1, 2, 2, 3, 1, 4, 2, 3, 6, 2, 5, 9, 1, 1, 2, 3, 1, 2, 1, 4, 2, 3)
_LARGE_LEVELS = (7, 12, 20, 45, 130, 400)
_STARTS, _STEPS, _MOST_PARAMETERS = 16, 24, 70


class ObjectSearch(Bookkeeping):
    def first_look(self) -> Counterexample | None:
        self.links = range(len(self.plan.links))
        return self._staged((self._glance, 25_000))

    def thorough(self, links: Sequence[int]) -> Counterexample | None:
        self.links = links
        found = self._search() if links else self._staged((self._find_a_point, 600_000))
        if self.limit and not self.allowed:
            raise Unknown(f"no point was shown to meet its hypotheses, since {self.limit}")
        return found

    def _search(self) -> Counterexample | None:
        return self._staged(
            (partial(self._sample, (1, 2, 1, 2, 3, 2, 3, 4), 120), 120_000),
            (self._optimise, 700_000),
            (self._worst_cases, 200_000),
            (partial(self._sample, (5, 6, 4, 8, 5, 7), 12), 60_000),
            (self._sample_large, 200_000),
            (self._gather, 700_000),
            (self._estimate, 500_000),
        )

    @np.errstate(all="ignore")
    def _staged(self, *stages: tuple[Callable[[], None], int]) -> Counterexample | None:
        try:
            for stage, work in stages:
                self.meter.left = work
                stage()
        except Found as found:
            self.links = [found.link]
            trial = self._simplified(self._smallest(found.trial))
            trial.point.budget.left = TRIAL_WORK
            return witness.counterexample(trial, found.link, partial(remedies, trial))
        return None

    # Exact points

    def _glance(self) -> None:
        for level, style in islice(cycle(_FIRST_POINTS), 30):
            if self.meter.left < 0 or (self.allowed and self.cases >= 5):
                return
            self._record(self._tried(self.layouts.draw(self.random, level, self.meter), {}, style))

    def _sample(self, levels: Sequence[int], count: int, until: Callable[[], bool] = bool) -> None:
        for level, style in islice(zip(cycle(levels), cycle(_STYLES)), count):
            if self.meter.left < 0 or until():
                return
            self._record(self._tried(self.layouts.draw(self.random, level, self.meter), {}, style))

    def _find_a_point(self) -> None:
        self._sample((1, 2, 3, 4), 60, lambda: self.allowed)
        self._optimise()
        self._sample((1, 2, 1, 3, 4, 6), 1000, lambda: self.allowed)

    def _gather(self) -> None:
        """More points, where allowed ones are rare or dear."""
        self._sample((1, 2, 1, 2, 3), 600, lambda: self._is_supported() or len(self.unsettled) >= 30)

    def _estimate(self) -> None:
        if not any(symbol.kind.random for symbol in self.plan.symbols.values()):
            return
        for trial in self.unsettled[:30]:
            for link in self.links:
                if self.meter.left > 0 and trial.is_unsettled(link):
                    verdict, seen = (
                        seems_true(trial, link, Budget(TRIAL_WORK, self.meter)),
                        self.evidence[link],
                    )
                    if verdict:
                        self._credit(trial, link)
                        seen.skipped, seen.estimated = seen.skipped - 1, True
                    elif verdict is not None:
                        seen.doubts.append(witness.place(trial))
        self.unsettled = []

    # Towards a violation

    def _optimise(self) -> None:
        floated = False
        for turn, level in enumerate(_DESCENT_LEVELS):
            if self.meter.left < 0 or (self.allowed and not self.links):
                return
            layout = self.layouts.draw(
                self.random, level, self.meter, table=turn % 2 == 0 and turn > 0, cap=2 + turn // 3
            )
            with suppress(Unknown):
                self._explore(layout, 200, _STEPS)
                floated = True
        if not floated:
            self._climb()

    def _worst_cases(self) -> None:
        if not self.layouts.has_tables or len(self.layouts.dimensions) != 1:
            return
        for level, link in islice(zip(cycle((2, 1, 3)), cycle(range(len(self.links)))), 12):
            layout = self.layouts.draw(self.random, level, self.meter, table=True, cap=1)
            if self.meter.left < 0 or layout.integers[self.layouts.dimensions[0]] != 1:
                return
            with suppress(Unknown):
                line = self._landscape(layout)
                constants = line.samples(8)[self.random.randrange(3)]
                constants = np.where(
                    line.roles[Role.POSITIVE], np.ceil(constants * level), np.round(constants * 8) / 8
                )
                for values in worst_cases(line, constants, link):
                    land = self._landscape(layout)
                    rows = land.row_of(values)[None]
                    if self._propose(land, rows, land.read(rows)):
                        break
                    layout = layout._replace(
                        integers={
                            name: size + (name in self.layouts.dimensions)
                            for name, size in layout.integers.items()
                        }
                    )

    def _landscape(self, layout: Layout, work: int = 250_000) -> Landscape:
        return Landscape(self.plan, layout, self.links, Budget(work, self.meter), self.random.getrandbits(32))

    def _sample_large(self) -> None:
        for level in _LARGE_LEVELS:
            for cap in (0, 2)[: 1 + (0 < len(self.layouts.dimensions) < len(self.plan.integers))]:
                if self.meter.left > 0 and self.plan.integers:
                    with suppress(Unknown):
                        self._explore(self.layouts.draw(self.random, level, self.meter, cap=cap), 60, 0)

    def _explore(self, layout: Layout, count: int, steps: int) -> None:
        land = self._landscape(layout, 250_000 if steps else 90_000)
        count = min(count, 30_000 // (land.width + 1))
        if count < 4:
            return
        rows = land.samples(count if land.width else 1)
        reading = land.read(rows)
        self.searched_to = max(
            [self.searched_to, *(layout.integers[name] for name in self.layouts.dimensions)]
        )
        self._propose(land, rows, reading)
        with np.errstate(invalid="ignore"):
            lacking = (reading.infeasibility == 0) & ~np.isfinite(reading.links).all(1)
        if steps and lacking.any() and not (self.valueless or self.statement.defined):
            self._record(self._tried(layout, land.rounded(rows[lacking.argmax()], TOLERANCES[-1])))
        if 0 < land.width <= 12 and (not steps or "piecewise" in self.plan.operations):
            for _ in range(8 if np.isfinite(reading.rooms).any() else 0):
                reading = land.read(rows := land.bred(rows, reading))
                if self._propose(land, rows, reading):
                    break
        if not steps or not 0 < land.width <= _MOST_PARAMETERS:
            return
        alarms, self.descents = 0, self.descents + 1
        for step, (rows, reading) in enumerate(land.descend(land.starts(rows, reading, _STARTS), steps)):  # noqa: B020
            alarms += self._propose(land, rows, reading) if alarms < 3 else 0
            if step in (5, steps - 1) and not self._is_supported():
                for row in rows[reading.infeasibility == 0]:
                    self._confirm(land, row, only_if_false=False)

    def _propose(self, land: Landscape, rows: Data, reading: Reading) -> bool:
        """Try the tamest and the deepest of the rows that seem to be counterexamples."""
        margins = np.fmin.reduce(reading.links, 1)
        places = np.flatnonzero((reading.infeasibility == 0) & (margins <= 0))
        if len(places):
            wildness = np.abs(np.log(np.abs(rows[places]) + (rows[places] == 0))).max(1, initial=0)
            for place in dict.fromkeys((places[wildness.argmin()], places[margins[places].argmin()])):
                self._confirm(land, rows[place], only_if_false=True)
        return bool(len(places))

    def _confirm(self, land: Landscape, row: Data, *, only_if_false: bool) -> None:
        before = None
        for tolerance in TOLERANCES if land.width <= _MOST_PARAMETERS else TOLERANCES[1:4:2]:
            blocks = land.rounded(row, tolerance)
            if blocks != before and self.meter.left > -TRIAL_WORK // 2:
                trial = self._record(self._tried(land.layout, before := blocks, only_if_false=only_if_false))
                if trial.allowed:
                    return

    def _climb(self) -> None:
        """Without floating point: exact draws, and changes to those that leave the least room."""
        for level in (1, 2, 3, 1, 5, 2, 4, 8, 1, 2, 12, 30):
            if self.meter.left < 0 or not self.allowed_points or self._is_mostly_unsettled():
                return
            layout, start = self.layouts.draw(self.random, level, self.meter), len(self.allowed_points)
            stop = self.meter.left - 50_000
            for turn in range(90):
                best = min(self.allowed_points[start:], key=lambda point: point[0], default=None)
                if self.meter.left < stop or (best and not best[2]):
                    break
                blocks = mutated(best[2], self.random) if best and turn > 15 and turn % 4 else {}
                self._record(self._tried(layout, blocks, _STYLES[turn % len(_STYLES)]))

    # A counterexample that is easy to read

    def _refutes(self, layout: Layout, blocks: Blocks, style: str = "small") -> Trial | None:
        trial = self._tried(layout, blocks, style, only_if_false=True)
        return None if trial.failing(self.links) is None else trial

    def _smallest(self, trial: Trial) -> Trial:
        self.meter.left = 60_000
        while True:
            tries = ((layout, style) for style in _STYLES * 2 for layout in self.layouts.below(trial.layout))
            found = (self._refutes(layout, {}, style) for layout, style in tries if self.meter.left > 0)
            if (smaller := next(filter(None, found), None) or self._optimised_below(trial.layout)) is None:
                return trial
            trial = smaller

    def _optimised_below(self, layout: Layout) -> Trial | None:
        """If it took optimising to find a counterexample, it takes that to find a smaller one."""
        try:
            for turn, smaller in enumerate(islice(cycle(self.layouts.below(layout)), 4)):
                if self.descents and self.spare.left > 0:
                    self.meter.left = 0
                    with suppress(Unknown):
                        self._explore(
                            smaller._replace(table=self.layouts.has_tables and turn % 3 == 0), 100, _STEPS
                        )
                    self.spare.spend(-self.meter.left)
        except Found as found:
            self.meter.left = 30_000
            return found.trial
        return None

    def _simplified(self, trial: Trial) -> Trial:
        self.meter.left = 120_000
        for key in [*trial.blocks] * 2:
            for place in range(len(trial.blocks[key].numbers) if key in trial.blocks else 0):
                options = simpler(trial.blocks[key], place) if key in trial.blocks else ()
                found = (
                    self._refutes(trial.layout, trial.blocks | {key: block})
                    for block in options
                    if self.meter.left > 0
                )
                trial = next(filter(None, found), trial)
        return trial
