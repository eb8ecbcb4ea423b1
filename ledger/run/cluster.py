"""Lanes on a Dask cluster. Each worker thread runs its jobs through an `Isolator`, as a local lane does."""

import os
import shutil
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ledger.errors import LedgerError
from ledger.run.copies import open_lane
from ledger.run.installation import FRAMEWORK, sources_fingerprint, versions
from ledger.run.jobs import Context, Finished, Inputs, Job, Lane
from ledger.run.process import import_path

ROOT_VARIABLE = "LEDGER_ROOT"  # on a worker that has the ledger in another folder
_CONNECT_SECONDS = 15
_WORKER_WAIT_SECONDS = 600  # a batch system may take a while to start the first worker
_POLL_SECONDS = 0.5
_MOST_DIFFERENCES_NAMED = 5


def _here(context: Context) -> Context:
    return context._replace(root=os.environ.get(ROOT_VARIABLE, context.root))


def identity(context: Context) -> dict[str, str]:
    """What a worker must have in common with the machine that asks."""
    sources = " ".join(map(sources_fingerprint, import_path(context)))
    return versions() | {
        "the ledger's sources": sources,
        "claim-ledger's sources": sources_fingerprint(FRAMEWORK),
    }


def _worker_identity(context: Context) -> dict[str, str]:
    return identity(_here(context))


class _OnWorker:
    """What a Dask worker holds for one run."""

    runs: dict[str, "_OnWorker"] = {}  # noqa: RUF012
    lock = threading.Lock()

    def __init__(self) -> None:
        self.scratch = tempfile.mkdtemp(prefix="ledger-")
        self.isolators: dict[int, Lane] = {}


def _run_on_worker(run: str, context: Context, job: Job) -> Finished:
    with _OnWorker.lock:
        held = _OnWorker.runs[run] = _OnWorker.runs.get(run) or _OnWorker()
        if (thread := threading.get_ident()) not in held.isolators:
            held.isolators[thread] = open_lane(_here(context), held.scratch)
    finished = held.isolators[thread].run(job)
    # Another machine's files and variables say nothing of this one's, so the result is not cached.
    finished.inputs = [
        Inputs({}, "ran on a cluster's worker", blind_since=None if job.form == "formula" else 0)
    ]
    return finished


def _end_on_worker(run: str) -> None:
    if held := _OnWorker.runs.pop(run, None):
        for isolator in held.isolators.values():
            isolator.close()
        shutil.rmtree(held.scratch, ignore_errors=True)


class _Cluster:
    def __init__(self, client: Any, context: Context) -> None:
        self.client, self.context, self.run = client, context, uuid.uuid4().hex
        self.aborted = threading.Event()
        self._identity = identity(context)
        self._refusals: dict[str, str] = {}  # by address; "" for a worker that is fit
        self._lock = threading.Lock()

    def fit_workers(self) -> dict[str, int]:
        """The threads of each worker that may run checks. A newcomer is examined first."""
        with self._lock:
            if not self.client.nthreads():
                self._await_worker()
            threads: dict[str, int] = self.client.nthreads()
            if newcomers := [address for address in threads if address not in self._refusals]:
                self._examine(newcomers)
            refusals = [self._refusals.get(address) for address in threads]
            if threads and all(refusals):
                raise LedgerError("No worker matches this machine. Give them the same sources and packages.")
            return {address: count for address, count in threads.items() if self._refusals.get(address) == ""}

    def _await_worker(self) -> None:
        print("Waiting for a worker.", file=sys.stderr)
        for _ in range(int(_WORKER_WAIT_SECONDS / _POLL_SECONDS)):
            if self.aborted.wait(_POLL_SECONDS) or self.client.nthreads():
                return
        raise LedgerError(f"The scheduler has had no worker for {_WORKER_WAIT_SECONDS} s. Start one.")

    def _examine(self, addresses: list[str]) -> None:
        answers = self.client.run(_worker_identity, self.context, workers=addresses, on_error="return")
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        for address in answers.keys() & workers.keys():
            self._refusals[address] = refusal = self._difference(answers[address])
            if refusal:
                print(
                    f"Refused the worker {workers[address]['name']} ({address}): {refusal}.", file=sys.stderr
                )

    def _difference(self, theirs: dict[str, str] | Exception) -> str:
        if isinstance(theirs, Exception):
            return f"it cannot run this version of claim-ledger ({theirs!r})"
        ours = self._identity
        differences = [
            f"{name} differ" if " " in name else f"{name} is {theirs.get(name, 'missing')}, not {ours[name]}"
            for name in ours
            if theirs.get(name) != ours[name]
        ]
        return "; ".join(differences[:_MOST_DIFFERENCES_NAMED])


class _ClusterLane:
    def __init__(self, cluster: _Cluster) -> None:
        self._cluster = cluster
        self._workers: list[str] = []

    def run(self, job: Job) -> Finished:
        from distributed import KilledWorker

        while not self._cluster.aborted.is_set():
            self._workers = self._workers or list(self._cluster.fit_workers())
            try:
                if self._workers and (finished := self._attempt(job)):
                    return finished
            except KilledWorker:
                return Finished(
                    {"failure": "several of the cluster's workers died while running this check."}
                )
        return Finished({"failure": "the run was interrupted."})

    def _attempt(self, job: Job) -> Finished | None:
        """Dask moves a job off a worker that dies. None if all those that it was offered to have."""
        cluster = self._cluster
        future = cluster.client.submit(
            _run_on_worker, cluster.run, cluster.context, job, workers=self._workers, pure=False
        )
        offered = set(self._workers)
        while not cluster.aborted.is_set() and offered.intersection(self._workers):
            with suppress(TimeoutError):
                finished: Finished = future.result(timeout=_POLL_SECONDS)
                return finished
            self._workers = list(cluster.fit_workers())
        future.cancel()
        return None

    def abort(self) -> None:
        self._cluster.aborted.set()

    def close(self) -> None:
        """The workers are cleared once, for all the lanes."""


@contextmanager
def cluster_lanes(address: str, context: Context, count: int | None) -> Iterator[list[Lane]]:
    try:
        from distributed import Client
    except ImportError:
        raise LedgerError("--scheduler needs Dask. Install the project with its extra, `[dask]`.") from None
    from concurrent.futures import CancelledError

    connect: Any = Client
    try:
        client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LedgerError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    cluster = _Cluster(client, context)
    try:
        yield [_ClusterLane(cluster) for _ in range(count or max(1, sum(cluster.fit_workers().values())))]
    except (OSError, CancelledError) as error:
        raise LedgerError(f"Lost the Dask scheduler at {address}: {error!r}") from None
    finally:
        with suppress(Exception):  # the scheduler may be gone
            client.run(_end_on_worker, cluster.run, on_error="ignore")
        client.close()
