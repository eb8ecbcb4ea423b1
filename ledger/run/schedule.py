"""Feeding jobs to lanes, a thread each, and computing shared values for the jobs that ask."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field

from ledger.run.backlog import Backlog
from ledger.run.jobs import Finished, Job, Lane
from ledger.run.preloads import Preloads
from ledger.run.trials import Fault

MAX_SHARED_VALUES = 200  # for one check, which restarts for each
_BATCH_SECONDS = 0.1


@dataclass
class _Shared:
    job: Job
    finished: Finished | None = None
    waiting: list[Job] = field(default_factory=list)


class Schedule:
    def __init__(self, jobs: list[Job], lanes: list[Lane], preloads: Preloads) -> None:
        self._backlog, self._lanes, self._preloads = Backlog(jobs), lanes, preloads
        self._unfinished = len(jobs)
        self._running = 0
        self._shared: dict[tuple[str, Fault | None], _Shared] = {}
        self._done: deque[tuple[Job, Finished]] = deque()
        self._change = threading.Condition(threading.Lock())
        self._over = threading.Event()
        self._error: BaseException | None = None

    def batches(self) -> Generator[list[tuple[Job, Finished]], None, None]:
        """Finished jobs, several times a second. However the loop is left, no process outlives it."""
        threads = [threading.Thread(target=self._work, args=(lane,), daemon=True) for lane in self._lanes]
        try:
            for thread in threads:
                thread.start()
            while not self._over.wait(_BATCH_SECONDS) or self._done:
                yield [self._done.popleft() for _ in range(len(self._done))]
            if self._error:
                raise self._error
        finally:
            self._locked(self._over.set)
            for lane, thread in zip(self._lanes, threads, strict=True):
                while thread.is_alive():
                    if self._unfinished:
                        lane.abort()
                    thread.join(_BATCH_SECONDS)

    def _locked(self, action: Callable[[], None]) -> None:
        with self._change:
            action()
            self._change.notify_all()

    def _work(self, lane: Lane) -> None:
        try:
            job = self._next(None)
            while job:
                finished = Finished({"failure": "it was withdrawn."}) if job.withdrawn else lane.run(job)
                with self._change:
                    self._running -= 1
                    self._settle(job, finished)
                    self._change.notify_all()
                job = self._next(job.module)
        except BaseException as error:
            self._error = self._error or error
            self._locked(self._over.set)
        finally:
            lane.close()

    def _next(self, last_module: str | None) -> Job | None:
        with self._change:
            while not self._over.is_set():
                if job := self._backlog.take(last_module):
                    self._running += 1
                    return job
                if self._running:
                    self._change.wait()
                else:
                    stuck = next(shared for shared in self._shared.values() if not shared.finished)
                    self._settle(stuck.job, Finished({"failure": "it needs its own value."}))
                    self._change.notify_all()
        return None

    def _settle(self, job: Job, finished: Finished) -> None:
        if "needs" in finished.reply and len(job.handed) < MAX_SHARED_VALUES:
            return self._supply(job, finished.reply["needs"])
        if "needs" in finished.reply:
            finished.reply = {
                "failure": f"it asks for over {MAX_SHARED_VALUES} shared values. Share one batch."
            }
        for request in job.handed:
            if source := self._shared[request, job.fault].finished:
                finished.reaches += source.reaches
                finished.inputs += source.inputs
                finished.shared_seconds += source.seconds + source.shared_seconds
        job.handed = {}
        if job.form != "shared":
            self._done.append((job, finished))
            self._unfinished -= 1
            if not self._unfinished:
                self._over.set()
        elif not (shared := self._shared[job.target, job.fault]).finished:
            shared.finished = finished
            for waiting in shared.waiting:
                self._supply(waiting, job.target)
        return None

    def _supply(self, job: Job, request: str) -> None:
        shared = self._shared.get((request, job.fault))
        failed = shared and shared.finished and "value" not in shared.finished.reply
        if shared is None or (failed and shared.job.timeout < job.timeout):
            computation = Job("shared", request, job.timeout, fault=job.fault)
            computation.preload = self._preloads.of(computation.module)
            shared = self._shared[request, job.fault] = _Shared(computation)
            self._backlog.put_first(computation)
        if shared.finished is None:
            shared.waiting.append(job)
        elif "value" in shared.finished.reply:
            job.handed[request] = shared.finished.reply["value"]
            self._backlog.put_first(job)
        else:
            failure = (
                f"the shared function {request.partition(' ')[0]} failed: {shared.finished.reply['failure']}"
            )
            self._settle(job, Finished({"failure": failure}, output=shared.finished.output))
