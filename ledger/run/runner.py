"""From claims to their checks' results, through the cache."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from ledger.read import Claim, Ledger
from ledger.records import CheckResult
from ledger.run.cache import Cache
from ledger.run.jobs import Context, Job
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

    @property
    def ignores_cache(self) -> bool:
        return self.fresh or os.environ.get("CI", "").lower() not in ("", "0", "false")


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
    context = context_of(ledger, options)
    cache = Cache(Store(ledger.root), context, fresh=options.ignores_cache)
    keys: dict[str, list[str]] = {}
    jobs: dict[str, Job] = {}
    for name in ids:
        keys[name] = []
        for job in jobs_of(ledger, ledger.claims[name]):
            key = job.key
            if jobs.setdefault(key, job).timeout != job.timeout:
                jobs[key := f"{key} {job.timeout}"] = job
            keys[name].append(key)

    results: dict[str, CheckResult] = {}
    recalled = jobs
    while pending := _recall(recalled, cache, results):
        results |= _run(pending, context, cache, ledger.settings.jobs, options)
        # A check that ran, or its author meanwhile, may have changed what a recalled one reads.
        recalled = {key: job for key, job in recalled.items() if job not in pending}
        cache.look_again()
    if not options.selection:
        cache.keep_only(set(jobs))
    return {name: [results[key] for key in claim_keys] for name, claim_keys in keys.items()}


def _recall(
    jobs: dict[str, Job], cache: Cache, results: dict[str, CheckResult]
) -> dict[Job, tuple[str, str]]:
    """Put what the cache knows in `results`, and return the other jobs with their keys and reasons."""
    pending = {}
    for key, job in jobs.items():
        if isinstance(earlier := cache.recall(key, job), str):
            pending[job] = key, earlier
        else:
            earlier["cached"], earlier["ran_because"] = True, "nothing that it reads has changed"
            results[key] = earlier
    return pending


def _run(
    pending: dict[Job, tuple[str, str]], context: Context, cache: Cache, lanes: int | None, options: Options
) -> dict[str, CheckResult]:
    from tqdm import tqdm

    from ledger.run.execution import execute, result_of

    results = {}
    flushed = time.monotonic()
    hidden = not (options.progress and sys.stderr.isatty())
    try:
        with (
            tqdm(total=len(pending), unit="check", leave=False, disable=hidden, miniters=0) as bar,
            closing(execute(list(pending), context, options.jobs or lanes, options.scheduler)) as batches,
        ):
            for batch in batches:
                for job, finished in batch:
                    key, reason = pending[job]
                    result = results[key] = result_of(job, finished)
                    cache.remember(
                        key, job, result, finished.inputs, finished.seconds + finished.shared_seconds
                    )
                    result["cached"], result["ran_because"] = False, reason
                bar.update(len(batch))
                if time.monotonic() - flushed > _FLUSH_SECONDS:
                    cache.flush()
                    flushed = time.monotonic()
    finally:
        cache.flush()
    return results
