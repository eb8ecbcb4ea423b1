"""Running the jobs that the cache could not answer, here or on a cluster."""

import os
import tempfile
from collections.abc import Generator
from contextlib import ExitStack, closing

from ledger.records import CheckResult
from ledger.run.bundles import Bundles
from ledger.run.copies import open_lane
from ledger.run.jobs import Context, Finished, Job, Lane
from ledger.run.preloads import BY_FORM, Preloads
from ledger.run.process import import_path
from ledger.run.schedule import Schedule


def execute(
    jobs: list[Job], context: Context, lanes: int | None, scheduler: str | None
) -> Generator[list[tuple[Job, Finished]], None, None]:
    bundles = Bundles(jobs)
    with closing(_execute(bundles.jobs, context, lanes, scheduler)) as batches:
        yield from (list(bundles.opened(batch)) for batch in batches)
    if bundles.left_over:
        yield from _execute(bundles.left_over, context, lanes, scheduler)


def _execute(
    jobs: list[Job], context: Context, lanes: int | None, scheduler: str | None
) -> Generator[list[tuple[Job, Finished]], None, None]:
    preloads = Preloads(import_path(context))
    for job in jobs:
        job.preload = preloads.of(job.module) if job.module else BY_FORM.get(job.form, ())
    with ExitStack() as stack:
        opened: list[Lane]
        if scheduler:
            from ledger.run.cluster import cluster_lanes

            opened = stack.enter_context(cluster_lanes(scheduler, context, lanes))
        else:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="ledger-", ignore_cleanup_errors=True)
            )
            opened = [open_lane(context, scratch) for _ in range(min(lanes or _cores(), 2 * len(jobs)))]
        yield from stack.enter_context(closing(Schedule(jobs, opened, preloads).batches()))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def result_of(job: Job, finished: Finished) -> CheckResult:
    result: CheckResult
    if "result" in finished.reply:
        result = finished.reply["result"]
    else:
        name = job.target if job.form in ("function", "formula") else f"{job.form} {job.target}"
        result = {"check": name, "outcome": "error", "message": finished.reply["failure"]}
    if finished.output.strip():
        result["output"] = finished.output.rstrip()
    if deed := next((inputs.unobservable for inputs in finished.inputs if inputs.unobservable), None):
        result["uncacheable"] = f"it {deed}"
    result["seconds"] = round(finished.seconds, 3)
    return result
