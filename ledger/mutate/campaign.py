"""Following each check once, drawing faults from the code that it ran, and running it with each."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from ledger.errors import LedgerError
from ledger.judge.selection import select
from ledger.mutate.fates import SURVIVING, Fate, fate_of, strongest
from ledger.mutate.faults import Catalogue, shuffled
from ledger.read import Ledger
from ledger.records import CheckResult
from ledger.run.execution import execute, result_of
from ledger.run.jobs import Finished, Job
from ledger.run.runner import Options, context_of, jobs_of
from ledger.run.trials import Fault

DEFAULT_COUNT = 100
MOST_FOR_ONE_CHECK = 30  # further faults for a check that has refuted none, unless the count was given
_MOST_CRASHES = 3  # of checks with one fault, after which `quick` leaves it
_TRACING_SLOWDOWN = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    count: int | None = None
    within: tuple[Path, ...] = ()  # files and folders; empty for all of the user's code
    kinds: tuple[str, ...] = ()
    tests: tuple[Path, ...] = ()  # which tell whether a surviving fault changes a result
    quick: bool = False  # leave a fault once a check has refuted it, or a few have crashed


@dataclass(eq=False)
class Subject:
    """One check, however many claims share it."""

    job: Job
    sound: CheckResult  # with no fault planted
    faults: set[Fault]  # that it would meet
    own_body: bool = False  # it calls no code that can hold a fault, so they go in the check itself
    fates: dict[Fault, Fate] = field(default_factory=dict)
    spared: bool = False  # it was not run on some fault that others had settled

    @property
    def is_hollow(self) -> bool:
        return bool(self.fates) and "refuted" not in self.fates.values() and not self.spared


@dataclass
class Findings:
    claims: dict[str, list[Subject]]
    drawn: dict[Fault, Fate]  # in the ledger as a whole
    unmeasured: list[str]  # claims with a check that fails unexpectedly before any fault is planted

    @property
    def passed(self) -> bool:
        return not self.unmeasured and not any(s.is_hollow for group in self.claims.values() for s in group)


def mutate(ledger: Ledger, plan: Plan, options: Options) -> Findings:
    return _Campaign(ledger, plan, options).run()


class _Campaign:
    def __init__(self, ledger: Ledger, plan: Plan, options: Options) -> None:
        self._ledger, self._plan, self._options = ledger, plan, options
        self._context = context_of(ledger, options)._replace(origin=str(ledger.root))
        self._catalogue = Catalogue(ledger.root)

    def run(self) -> Findings:
        selected = select(self._ledger, self._options.selection)
        jobs = {
            name: [job for job in jobs_of(self._ledger, claim) if job.form in ("function", "pytest")]
            for name, claim in self._ledger.claims.items()
            if name in selected
        }
        by_key = self._follow([job for group in jobs.values() for job in group])
        claims = {name: [by_key[job.key] for job in group] for name, group in jobs.items() if group}
        subjects = [subject for subject in by_key.values() if subject.sound["outcome"] == "passed"]

        candidates = shuffled({fault for subject in subjects for fault in subject.faults}, self._context.seed)
        faults = candidates[: self._plan.count or DEFAULT_COUNT]
        group_of = (lambda _, fault: fault) if self._plan.quick else None
        self._try(_pairs(subjects, faults), group_of, most_crashes=_MOST_CRASHES)
        drawn = {fault: strongest(s.fates[fault] for s in subjects if fault in s.fates) for fault in faults}
        self._consult_tests(drawn)
        if self._plan.count is None:
            self._press([subject for subject in subjects if "refuted" not in subject.fates.values()])
        return Findings(claims, drawn, [name for name in claims if self._is_broken(name, claims[name])])

    def _is_broken(self, name: str, subjects: list[Subject]) -> bool:
        claim = self._ledger.claims[name]
        excused = claim.expect or claim.status == "hypothesis" or getattr(claim, "misprints", None)
        allowed = ("passed", "refuted", "inconclusive") if excused else ("passed",)
        return any(subject.sound["outcome"] not in allowed for subject in subjects)

    def _follow(self, jobs: list[Job]) -> dict[str, Subject]:
        """Run each with no fault, to learn its result and the lines that it runs."""
        distinct = {job.key: replace(job, timeout=job.timeout * _TRACING_SLOWDOWN) for job in jobs}
        subjects = {}
        for job, finished in self._execute(list(distinct.values()), "check"):
            called, own = self._catalogue.met_by(finished.reaches)
            job.expected_seconds = finished.seconds + finished.shared_seconds
            # pytest compiles a test's file itself, so no fault can be planted there.
            own_body = not called and job.form == "function"
            faults = set(filter(self._is_wanted, own if own_body else called))
            subjects[job.key] = Subject(job, result_of(job, finished), faults, own_body)
        return {key: subjects[key] for key in distinct}

    def _is_wanted(self, fault: Fault) -> bool:
        within, kinds = self._plan.within, self._plan.kinds
        if kinds and fault.kind not in kinds:
            return False
        return not within or any(map((self._ledger.root / fault.file).resolve().is_relative_to, within))

    def _press(self, subjects: list[Subject]) -> None:
        """A check may have met few of the drawn faults. Give it more, until it refutes one."""
        pairs = [
            (subject, fault)
            for subject in subjects
            for fault in shuffled(subject.faults - subject.fates.keys(), self._context.seed)[
                :MOST_FOR_ONE_CHECK
            ]
        ]
        self._try(pairs, lambda subject, _: subject)
        for subject in subjects:
            subject.spared = False

    def _consult_tests(self, drawn: dict[Fault, Fate]) -> None:
        """A surviving fault that fails one of the user's tests does change a result."""
        unnoticed = [fault for fault, fate in drawn.items() if fate in ("rounding", "inert")]
        if not (unnoticed and self._plan.tests):
            return
        root = self._ledger.root.resolve()
        targets = [path.relative_to(root) if path.is_relative_to(root) else path for path in self._plan.tests]
        jobs = [Job("pytest", str(target), self._ledger.settings.timeout) for target in targets]
        tests = list(self._follow(jobs).values())
        for test in tests:
            if test.sound["outcome"] != "passed":
                raise LedgerError(
                    f"--tests {test.job.target} does not pass as it is: {test.sound.get('message')}"
                )
        self._try(_pairs(tests, unnoticed), lambda _, fault: fault)
        for test in tests:
            drawn.update({fault: "missed" for fault, fate in test.fates.items() if fate not in SURVIVING})

    def _try(
        self,
        pairs: list[tuple[Subject, Fault]],
        group_of: Callable[[Subject, Fault], object] | None,
        *,
        most_crashes: int | None = None,
    ) -> None:
        """Run each check with its fault. A refutation, or `most_crashes`, withdraws the rest of its group."""
        trials: dict[Job, tuple[Subject, list[Job]]] = {}
        groups: dict[object, list[Job]] = {}
        for subject, fault in pairs:
            seconds = subject.job.expected_seconds
            job = replace(subject.job, fault=fault, timeout=10 + 10 * seconds, handed={})
            group = groups.setdefault(group_of(subject, fault) if group_of else job, [])
            if group_of:  # the longest are started first, and each group's first should lead
                job.expected_seconds = 1 + 1 / (1 + len(group))
            group.append(job)
            trials[job] = subject, group
        crashes: Counter[Fault] = Counter()
        for job, finished in self._execute(list(trials), "trial"):
            subject, group = trials[job]
            if job.withdrawn:
                subject.spared = True
            elif job.fault:
                fate = subject.fates[job.fault] = fate_of(result_of(job, finished), subject.sound)
                crashes[job.fault] += fate == "crashed"
                if fate == "refuted" or crashes[job.fault] == most_crashes:
                    for other in group:
                        other.withdrawn = other is not job

    def _execute(self, jobs: list[Job], unit: str) -> Iterator[tuple[Job, Finished]]:
        if not jobs:
            return
        options = self._options
        hidden = not (options.progress and sys.stderr.isatty())
        lanes = options.jobs or self._ledger.settings.jobs
        with (
            tqdm(total=len(jobs), unit=unit, leave=False, disable=hidden, miniters=0) as bar,
            closing(execute(jobs, self._context, lanes, options.scheduler)) as batches,
        ):
            for batch in batches:
                yield from batch
                bar.update(len(batch))


def _pairs(subjects: list[Subject], faults: list[Fault]) -> list[tuple[Subject, Fault]]:
    """Each fault with each check that would meet it, the quickest checks first."""
    quickest = sorted(subjects, key=lambda subject: subject.job.expected_seconds)
    return [(subject, fault) for subject in quickest for fault in faults if fault in subject.faults]
