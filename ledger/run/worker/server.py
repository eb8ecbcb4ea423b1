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
from typing import TYPE_CHECKING, Literal

from ledger.check import sharing
from ledger.run.messages import Message, Reply, Request
from ledger.run.trials import Fault, Reach
from ledger.run.worker import inputs, processes, tasks
from ledger.run.worker.observer import observe
from ledger.run.worker.rehearsal import rehearse

if TYPE_CHECKING:
    from ledger.run.worker.trial import Trial

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # most formulas are decided, and freed, with fewer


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

    def send(self, message: Message) -> None:
        self._write(f"{self._encode(message)}\n".encode(errors="replace"))

    def send_loaded(self, level: Literal["template", "host"]) -> None:
        self.send({"event": "loaded", "level": level, "inputs": inputs.drain()})

    def send_ending(self, level: Literal["host", "check"], ending: processes.Ending) -> None:
        status, peak_kb, strays = ending
        self.send({"event": "ended", "level": level, "status": status, "peak_kb": peak_kb, "strays": strays})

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
        import_module("ledger.check.formulas")
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        for line in channel.lines():
            reply = tasks.perform(json.loads(line))
            channel.send({"event": "replied", "reply": reply, "inputs": None, "reach": None, "variables": {}})
        return
    if mode == "fork":
        rehearse()
    sys.path[:0] = paths
    observe()
    for line in channel.lines():
        job: Request = json.loads(line)
        for library in job["preload"]:
            with suppress(Exception):  # the check's own import will say what is wrong
                import_module(library)
        gc.freeze()
        channel.send_loaded("template")
        if mode == "spawn":
            _host(channel, job, line, False)
            channel.send_ending("host", (0, 0, processes.sweep()))
            os._exit(0)
        channel.send_ending("host", processes.in_child(_host, channel, job, line, True))


def _host(channel: _Channel, job: Request, line: bytes, forking: bool) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    processes.adopt_orphans()
    before = processes.holdings() if forking else None
    trial = None
    if job["origin"]:
        from ledger.run.worker.trial import Trial

        trial = Trial(Fault(*job["fault"]) if job["fault"] else None, job["origin"])
    try:
        if job["module"]:
            tasks.import_checks(job)
    except BaseException as error:
        return _reply(channel, tasks.failure(error))
    os.lseek(2, 0, os.SEEK_SET)
    os.ftruncate(2, 0)  # what the import printed belongs to no one check
    channel.send_loaded("host")
    if trial or not forking or sharing.requested or processes.holdings() != before:
        return _run(channel, line, trial)
    # Every page that the host touches after a fork costs a fault, so it leaves even the parsing to the child.
    for job_line in chain([line], channel.lines()):
        channel.send_ending("check", processes.in_child(_run, channel, job_line))
    return None


def _run(channel: _Channel, line: bytes, trial: "Trial | None" = None) -> None:
    process = os.getpid()
    reply = tasks.perform(json.loads(line.decode()))
    if os.getpid() != process:  # the check forked, and its copy has come back here too
        os._exit(0)
    _reply(channel, reply, trial.reach() if trial else None)


def _reply(channel: _Channel, reply: Reply, reach: Reach | None = None) -> None:
    noted = inputs.drain()
    passed = "result" in reply and reply["result"]["outcome"] == "passed"
    variables = {} if passed else inputs.variables_set()
    try:
        processes.finish_helpers()
    except AttributeError as error:
        reply = {
            "failure": f"claim-ledger cannot shut down pools in this version of Python ({error}). Upgrade it."
        }
    channel.send(
        {"event": "replied", "reply": reply, "inputs": noted, "reach": reach, "variables": variables}
    )
