"""A worker's conversation with the runner: a line of JSON for each job, and for each thing that happens.

Where forking is safe there are three levels. The *template* holds only libraries. It forks a *host* for
each check module, which imports it and forks once for each check. Elsewhere, and for a module that cannot
be forked after its import, one process imports the module, runs one check and ends.
"""

import faulthandler
import gc
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import chain, takewhile
from typing import TYPE_CHECKING

from ledger.check import sharing
from ledger.run.trials import Fault, Reach
from ledger.run.worker import inputs, processes, tasks
from ledger.run.worker.observer import observe
from ledger.run.worker.rehearsal import rehearse
from ledger.run.worker.tasks import Message

if TYPE_CHECKING:
    from ledger.run.worker.trial import Trial


class _Channel:
    """The standard streams, moved out of the checks' reach. What checks print goes to the error stream."""

    def __init__(self) -> None:
        self._reader, self._writer = open(os.dup(0), "rb"), os.dup(1)  # noqa: SIM115
        self._encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def lines(self) -> Iterator[bytes]:
        """Each job's line, until an empty one says that it is time to end."""
        return takewhile(bytes.strip, self._reader)

    def send(self, **message: object) -> None:
        self._write(f"{self._encode(message)}\n".encode(errors="replace"))

    def send_ending(self, level: bytes, ending: processes.Ending) -> None:
        self._write(b'{"ended": "%b", "status": %d, "peak_kb": %d, "strays": %d}\n' % (level, *ending))

    def _write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._writer, data) :]


def serve(mode: str, paths: list[str]) -> None:
    """`mode` is "fork", "spawn", or "formulas", which run no user code and so may share a process."""
    channel = _Channel()
    faulthandler.enable()
    processes.adopt_orphans()
    processes.end_with_parent(runs_checks=mode != "fork")
    if mode == "formulas":
        for line in channel.lines():
            channel.send(reply=tasks.perform(json.loads(line)), final=True)
        return
    if mode == "fork":
        rehearse()
    sys.path[:0] = paths
    observe()
    for line in channel.lines():
        job = json.loads(line)
        for library in job["preload"]:
            with suppress(Exception):  # the check's own import will say what is wrong
                import_module(library)
        gc.freeze()
        channel.send(loaded="template", inputs=inputs.drain())
        if mode == "spawn":
            _host(channel, job, line, False)
            channel.send_ending(b"host", (0, 0, processes.sweep()))
            os._exit(0)
        channel.send_ending(b"host", processes.in_child(_host, channel, job, line, True))


def _host(channel: _Channel, job: Message, line: bytes, forking: bool) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    processes.adopt_orphans()
    before = processes.holdings() if forking else None
    trial = None
    if job["origin"]:
        from ledger.run.worker.trial import Trial

        trial = Trial(job["fault"] and Fault(*job["fault"]), job["origin"])
    try:
        if job["module"]:
            tasks.import_checks(job)
    except BaseException as error:
        return _reply(channel, tasks.failure(error))
    os.ftruncate(2, 0)  # what the import printed belongs to no one check
    channel.send(loaded="host", inputs=inputs.drain())
    if trial or not forking or sharing.requested or processes.holdings() != before:
        return _run(channel, line, trial)
    # Every page that the host touches after a fork costs a fault, so it leaves even the parsing to the child.
    for job_line in chain([line], channel.lines()):
        channel.send_ending(b"check", processes.in_child(_run, channel, job_line))
    return None


def _run(channel: _Channel, line: bytes, trial: "Trial | None" = None) -> None:
    process = os.getpid()
    reply = tasks.perform(json.loads(line.decode()))
    if os.getpid() != process:  # the check forked, and its copy has come back here too
        os._exit(0)
    _reply(channel, reply, trial.reach() if trial else None)


def _reply(channel: _Channel, reply: Message, reach: Reach | None = None) -> None:
    noted = inputs.drain()
    processes.finish_helpers()
    channel.send(reply=reply, inputs=noted, reach=reach)
