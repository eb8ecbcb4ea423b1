"""From claims to their checks' results, through the cache."""

import sys
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ledger.read import Claim, Ledger
from ledger.records import CheckResult
from ledger.run.cache import Cache, Reuse, Shelf, in_ci
from ledger.run.jobs import Context, Finished, Job
from ledger.run.present import Mirror, Present
from ledger.run.privacy import Privacy
from ledger.run.settling import MOST_RERUNS, Settling
from ledger.run.store import Store

_FLUSH_SECONDS = 1


@dataclass(frozen=True, kw_only=True)
class Options:
    selection: tuple[str, ...] = ()  # ids or globs; empty for the whole ledger
    fresh: bool = False
    jobs: int | None = None
    seed: int | None = None
    scheduler: str | None = None
    progress: bool = False
    after_verify: bool = False  # in CI, take what `ledger verify` has just computed
    mirror: Mirror | None = None  # the ledger is another revision's
    lent: tuple[Shelf, ...] = ()  # further results to try

    @property
    def reuse(self) -> Reuse:
        if self.fresh:
            return "none"
        return ("this job" if self.after_verify else "none") if in_ci() else "any"

    @property
    def ignores_cache(self) -> bool:
        return self.reuse != "any"


def context_of(ledger: Ledger, options: Options) -> Context:
    settings = ledger.settings
    seed = settings.seed if options.seed is None else options.seed
    return Context(str(ledger.root), settings.paths, seed, settings.memory_mb, settings.spawn)


def jobs_of(ledger: Ledger, claim: Claim) -> list[Job]:
    timeout = claim.timeout or ledger.settings.timeout
    return [
        Job(
            check.form,
            check.target,
            timeout,
            check.options,
            {} if check.form in ("formula", "pytest", "lean") else claim.reported,
        )
        for check in claim.checks
    ]


def run_checks(ledger: Ledger, ids: Iterable[str], options: Options) -> dict[str, list[CheckResult]]:
    """The results of each named claim's checks. A check that several claims share runs once."""
    keys: dict[str, list[str]] = {}
    jobs: dict[str, Job] = {}
    for name in ids:
        keys[name] = []
        for job in jobs_of(ledger, ledger.claims[name]):
            key = job.key
            if jobs.setdefault(key, job).timeout != job.timeout:
                jobs[key := f"{key} {job.timeout}"] = job
            keys[name].append(key)

    results = _Run(ledger, jobs, options).settle()
    return {name: [results[key] for key in claim_keys] for name, claim_keys in keys.items()}


class _Run:
    def __init__(self, ledger: Ledger, jobs: dict[str, Job], options: Options) -> None:
        self._keys, self._options = {job: key for key, job in jobs.items()}, options
        self._lanes = options.jobs or ledger.settings.jobs
        self._context = context = context_of(ledger, options)
        self._present = Present(context.root, options.mirror)
        shelf = Shelf(Store(Path(self._present.root)), "revision " if options.mirror else "")
        self._cache = Cache(shelf, context, self._present, options.reuse, options.lent)
        if options.mirror:
            self._context = context._replace(paths=tuple(dict.fromkeys(context.paths + options.mirror.paths)))
        self._settling = Settling(context.root, self._present)
        self._privacy = Privacy([self._present.root], {})
        self._results: dict[str, CheckResult] = {}

    def settle(self) -> dict[str, CheckResult]:
        """Go on until no result, new or reused, rests on an input that has changed since it was read."""
        reused, again = list(self._keys), dict[Job, str]()
        while pending := self._recall(reused) | again:
            reused = [job for job in reused if job not in pending]
            self._run(pending)
            changed, hopeless = self._settling.review()
            self._cache.look_again()
            again = {
                job: f"{self._present.described(name)} changed during the run"
                for job, name in changed.items()
            }
            for job, name in hopeless.items():
                self._give_up(job, name)
        self._cache.flush()
        if not self._options.selection:
            self._cache.keep_only(set(self._results))
        return self._results

    def _recall(self, jobs: list[Job]) -> dict[Job, str]:
        """Take what the cache knows, and return the other jobs with the reasons why they have to run."""
        pending = {}
        for job in jobs:
            if isinstance(earlier := self._cache.recall(self._keys[job], job), str):
                pending[job] = earlier
            else:
                earlier["cached"], earlier["ran_because"] = True, "nothing that it reads has changed"
                self._results[self._keys[job]] = earlier
        return pending

    def _give_up(self, job: Job, name: str) -> None:
        message = (
            f"{self._present.described(name)} changed after each of the check's {MOST_RERUNS + 1} runs, "
            "so no verdict can rest on it. Write to a file that no check has read, or to a temporary folder."
        )
        self._results[self._keys[job]] = {
            "check": self._results[self._keys[job]]["check"],
            "outcome": "error",
            "message": self._privacy.without_paths(message),
        }

    def _run(self, pending: dict[Job, str]) -> None:
        from tqdm import tqdm

        from ledger.run.execution import execute

        self._settling.prepare(list(pending))
        # Checks that keep getting in each other's way run one at a time.
        lanes = 1 if any(self._settling.reruns[job] > 1 for job in pending) else self._lanes
        flushed = time.monotonic()
        hidden = not (self._options.progress and sys.stderr.isatty())
        try:
            with (
                tqdm(total=len(pending), unit="check", leave=False, disable=hidden, miniters=0) as bar,
                closing(execute(list(pending), self._context, lanes, self._options.scheduler)) as batches,
            ):
                for batch in batches:
                    for job, finished in batch:
                        self._record(job, finished, pending[job])
                    bar.update(len(batch))
                    if time.monotonic() - flushed > _FLUSH_SECONDS:
                        self._cache.flush()
                        flushed = time.monotonic()
        finally:
            self._cache.flush()

    def _record(self, job: Job, finished: Finished, reason: str) -> None:
        from ledger.run.execution import result_of

        key, seconds = self._keys[job], finished.seconds + finished.shared_seconds
        finished.inputs = list(map(self._present.renamed, finished.inputs))
        result = self._results[key] = result_of(job, finished)
        if self._settling.reruns[job] and (
            changed := [n for group in finished.inputs for n in group.changed]
        ):
            deed = f"it changes {self._present.described(changed[0])} as it runs"
            result.setdefault("uncacheable", self._privacy.without_paths(deed))
        self._cache.remember(key, job, result, finished.inputs, seconds)
        self._settling.add(job, finished)
        result["cached"], result["ran_because"] = False, self._privacy.without_paths(reason)
