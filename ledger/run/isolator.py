"""The isolating function: `Isolator.run` takes one job through a process of its own, within its limits."""

import os
import signal
import sys
import threading
import time

from ledger.run.jobs import Context, Finished, Inputs, Job
from ledger.run.messages import Ended, Noted
from ledger.run.preloads import weight_class
from ledger.run.privacy import Privacy
from ledger.run.process import WorkerProcess

MAX_OUTPUT_MB = 256
_LIBRARY_SECONDS = 300  # loading libraries is not charged to a check
_WATCH_SECONDS = 0.05
_FORMULAS = -1


def _ended(status: int) -> Ended:
    return {"event": "ended", "level": "host", "status": status, "peak_kb": 0, "strays": False}


class Isolator:
    """Keeps its workers between jobs. Only libraries and a module's import are ever carried over."""

    def __init__(self, context: Context, scratch: str) -> None:
        self._context, self._scratch = context, scratch
        self._forking = sys.platform == "linux" and not context.spawn
        self._privacy = Privacy([context.root, context.origin or context.root], os.environ)
        self._workers: dict[int, WorkerProcess] = {}
        self._lock = threading.Lock()  # guards what follows against the watchdog
        self._busy: WorkerProcess | None = None
        self._since = self._allowed = 0.0
        self._broken_limit: str | None = None
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def run(self, job: Job) -> Finished:
        slot = _FORMULAS if job.form == "formula" else weight_class(job.preload)
        worker = self._worker(slot, job)
        self._start_clock(worker, job.timeout if worker.host else _LIBRARY_SECONDS)
        worker.send(job.message(self._context))
        finished, ending, privacy = self._converse(worker, job)
        with self._lock:
            self._busy, broken_limit, self._broken_limit = None, self._broken_limit, None
        finished.seconds = time.monotonic() - self._since
        finished.output = worker.output()
        finished.inputs += worker.library_inputs + worker.module_inputs
        if broken_limit or ending is None or not (self._forking or slot == _FORMULAS):
            status = self._workers.pop(slot).close()
            ending = ending or _ended(status or 1)
        if failure := broken_limit or self._failure(ending, replied=bool(finished.reply)):
            finished.reply = {"failure": failure}
        if slot != _FORMULAS or "failure" in finished.reply:
            finished.reply = privacy.reply(finished.reply)
        passed = "result" in finished.reply and finished.reply["result"]["outcome"] == "passed"
        finished.output = "" if passed else privacy.text(finished.output)
        return finished

    def _worker(self, slot: int, job: Job) -> WorkerProcess:
        worker = self._workers.get(slot)
        if worker and worker.host and worker.host != self._host_of(job):
            self._start_clock(worker, job.timeout)
            worker.send(None)
            worker.host = None
            if worker.receive() is None:
                self._start_clock(None, 0)
                self._workers.pop(slot).close()
        if slot not in self._workers:
            mode = "formulas" if slot == _FORMULAS else "fork" if self._forking else "spawn"
            self._workers[slot] = WorkerProcess(mode, self._context, self._scratch)
            self._workers[slot].host = self._host_of(job) if slot == _FORMULAS else None
        return self._workers[slot]

    @staticmethod
    def _host_of(job: Job) -> str:
        return job.module or f"<{job.form}>"

    def _converse(self, worker: WorkerProcess, job: Job) -> tuple[Finished, Ended | None, Privacy]:
        """What the job replied, and how its process ended: None if the whole worker is gone."""
        finished, privacy = Finished({}), self._privacy
        while message := worker.receive():
            if message["event"] == "ended":
                worker.host = self._host_of(job) if message["level"] == "check" else None
                return finished, message, privacy
            if message["event"] == "loaded":
                self._start_clock(worker, job.timeout)
                inputs = self._inputs(message["inputs"])
                worker.module_inputs = inputs if message["level"] == "host" else []
                worker.library_inputs += inputs if message["level"] == "template" else []
                continue
            finished.reply, privacy = message["reply"], privacy.with_variables(message["variables"])
            finished.reaches += filter(None, [message["reach"]])
            if message["inputs"] is None:
                return finished, _ended(0), privacy
            finished.inputs += self._inputs(message["inputs"])
        return finished, None, privacy

    def _inputs(self, noted: Noted) -> list[Inputs]:
        if noted["unobservable"]:
            noted["unobservable"] = self._privacy.without_paths(noted["unobservable"])
        return [Inputs(**noted)] if noted["read"] or noted["unobservable"] else []

    def _failure(self, ending: Ended, *, replied: bool) -> str | None:
        if ending["peak_kb"] / 1024 > self._context.memory_mb:
            return self._over_memory()
        if (status := ending["status"]) < 0:
            name = signal.Signals(-status).name if -status in set(signal.Signals) else f"signal {-status}"
            return f"the check's process crashed with {name}."
        if status or not replied:
            return f"the check's process exited with status {status} before the check had finished."
        if ending["strays"]:
            return "the check left a process running, which was killed. Wait for what the check starts."
        return None

    def _over_memory(self) -> str:
        return (
            f"the check went over the memory limit of {self._context.memory_mb:g} MB. "
            "Use less, or raise `memory_mb` under [tool.ledger]."
        )

    def _start_clock(self, worker: WorkerProcess | None, seconds: float) -> None:
        with self._lock:
            self._busy, self._since, self._allowed = worker, time.monotonic(), seconds

    def _watch(self) -> None:
        pause = _WATCH_SECONDS
        while not self._stopped.wait(pause):
            began = time.thread_time()
            with self._lock:
                if self._busy and not self._broken_limit:
                    self._broken_limit = self._limit_broken(self._busy, time.monotonic() - self._since)
                    if self._broken_limit or self._busy.status is not None:
                        self._busy.kill()
            pause = min(4 * _WATCH_SECONDS, max(_WATCH_SECONDS, 30 * (time.thread_time() - began)))

    def _limit_broken(self, worker: WorkerProcess, elapsed: float) -> str | None:
        if elapsed > self._allowed:
            return (
                f"the check timed out after {self._allowed:g} s. Speed it up, or raise the claim's `timeout`."
            )
        if elapsed < _WATCH_SECONDS:
            return None
        if worker.output_bytes > MAX_OUTPUT_MB * 2**20:
            return f"the check printed more than {MAX_OUTPUT_MB} MB."
        return self._over_memory() if worker.memory_mb() > self._context.memory_mb else None

    def abort(self) -> None:
        for worker in list(self._workers.values()):
            worker.kill()

    def close(self) -> None:
        self._stopped.set()
        while self._workers:
            self._workers.popitem()[1].close()
