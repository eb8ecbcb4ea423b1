"""One worker process and all that it starts, as the runner sees them."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress

import orjson
import psutil

from ledger.run.environment import scratch_environment, worker_command, worker_environment
from ledger.run.jobs import Context, Inputs
from ledger.run.messages import Message, Request

_OUTPUT_KEPT = 4000


def import_path(context: Context) -> list[str]:
    return [os.path.normpath(os.path.join(context.root, folder)) for folder in context.paths]


class WorkerProcess:
    def __init__(self, mode: str, context: Context, scratch: str) -> None:
        self.library_inputs: list[Inputs] = []
        self.module_inputs: list[Inputs] = []
        self.host: str | None = None  # what it is ready to run without another import
        self._output = tempfile.TemporaryFile("w+b", buffering=0, dir=scratch)  # noqa: SIM115
        self._process = subprocess.Popen(
            worker_command("server", "serve", mode, import_path(context)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            cwd=context.root,
            env=worker_environment() | scratch_environment(scratch),
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._jobs, self._messages = self._process.stdin, self._process.stdout

    def send(self, message: Request | None) -> None:
        """None ends the host."""
        with suppress(OSError):  # it has died, which `receive` will tell
            self._jobs.write((orjson.dumps(message) if message else b"") + b"\n")
            self._jobs.flush()

    def receive(self) -> Message | None:
        """The next message, or None once the process is gone or has been cut off in mid-sentence."""
        try:
            message: Message = orjson.loads(self._messages.readline())
        except orjson.JSONDecodeError:
            return None
        return message if isinstance(message, dict) and "event" in message else None

    @property
    def status(self) -> int | None:
        return self._process.poll()

    @property
    def output_bytes(self) -> int:
        return os.fstat(self._output.fileno()).st_size

    def output(self) -> str:
        """The end of what the last job printed."""
        if not (size := self.output_bytes):
            return ""
        self._output.seek(max(0, size - _OUTPUT_KEPT))
        text = self._output.read(_OUTPUT_KEPT).decode(errors="replace")
        self._output.seek(0)  # the worker shares this position, and is idle
        self._output.truncate()
        return text.split("\n", 1)[-1] if size > _OUTPUT_KEPT else text

    def memory_mb(self) -> float:
        """Of the template, plus what each process below it holds beyond that."""
        sizes = []
        for process in self._family():
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss / 2**20)
        return float(sizes[0] + sum(max(0, size - sizes[0]) for size in sizes[1:])) if sizes else 0

    def _family(self) -> list[psutil.Process]:
        try:
            head = psutil.Process(self._process.pid)
            return [head, *head.children(recursive=True)] if self._process.returncode is None else []
        except psutil.Error:
            return []

    def kill(self) -> None:
        for process in self._family()[::-1]:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> int:
        self.kill()
        for stream in (self._jobs, self._messages, self._output):
            with suppress(OSError):
                stream.close()
        return self._process.wait()
