"""Finding the checks whose inputs changed after they had read them, so that they can run again.

Most checks say what they read. One that is *blind*, such as one that starts a subprocess, may have read
any file. It runs again if another check changed some data in the ledger's folder meanwhile.
"""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ledger.run.fingerprints import ABSENT, fingerprint
from ledger.run.installation import is_environment, is_within, package_of
from ledger.run.jobs import Finished, Inputs, Job
from ledger.run.present import Present
from ledger.run.store import FOLDER

MOST_RERUNS = 3
_WRITES = ("output", "appended")
_NOT_DATA = (".log", ".pdf", ".png", ".svg", ".pyc")
_MOST_HASHED = 32 * 2**20  # bytes. Past that, a file with a new time counts as changed.
_CLOCK_SLACK = 0.05  # seconds by which a file's time may lag
_EVER_CHANGING = ("/proc", "/sys", "/dev")


class Settling:
    def __init__(self, root: str, present: Present) -> None:
        self._present, self._folder = present, _Folder(root)
        self._own_folders = (*_EVER_CHANGING, os.path.join(present.root, FOLDER))
        self._finished: dict[Job, tuple[Finished, float]] = {}
        self.reruns: Counter[Job] = Counter()

    def prepare(self, jobs: list[Job]) -> None:
        if any(job.form != "formula" for job in jobs):
            self._folder.remember()

    def add(self, job: Job, finished: Finished) -> None:
        if finished.inputs:
            self._finished[job] = finished, time.time()

    def review(self) -> tuple[dict[Job, str], dict[Job, str]]:
        """The jobs to run again and those to give up on, each with the input that changed."""
        before = self._present.forget()
        changes: dict[int, list[str]] = {}
        again: dict[Job, str] = {}
        hopeless: dict[Job, str] = {}
        for job, (finished, _) in self._finished.items():
            for inputs in finished.inputs:
                if id(inputs) not in changes:
                    changes[id(inputs)] = list(self._changes(inputs))
                for name in changes[id(inputs)]:
                    # A file that it makes and clears away itself leaves all as it was before the rerun.
                    passing = name in inputs.changed and before.get(name, ABSENT) == self._present.of(name)
                    if not (passing and self.reruns[job]):
                        (again if self.reruns[job] < MOST_RERUNS else hopeless)[job] = name
        for job, name in self._blind_suspects():
            if self.reruns[job] < MOST_RERUNS and job not in hopeless:
                again.setdefault(job, name)
        self.reruns.update(again.keys())
        for job in (*again, *hopeless):
            del self._finished[job]
        return again, hopeless

    def _changes(self, inputs: Inputs) -> Iterator[str]:
        for name, state in inputs.read.items():
            kind, _, path = name.partition(" ")
            if kind in ("variable", "environment", *_WRITES) or package_of(path) is not None:
                continue
            if self._present.of(name) != state and not self._is_busy(path):
                yield name

    def _is_busy(self, path: str) -> bool:
        """Whether the system, or the ledger itself, changes it all the time."""
        is_own = any(is_within(path, folder) for folder in self._own_folders)
        return is_own or os.path.normpath(path) == tempfile.gettempdir()

    def _blind_suspects(self) -> Iterator[tuple[Job, str]]:
        blind: dict[Job, float] = {}
        writers: dict[str, set[Job]] = {}
        for job, (finished, _) in self._finished.items():
            if times := [inputs.blind_since for inputs in finished.inputs if inputs.blind_since is not None]:
                blind[job] = min(times)
        if not blind:
            return
        for job, (finished, _) in self._finished.items():
            for name in (name for inputs in finished.inputs for name in inputs.read):
                if name.startswith(_WRITES):
                    writers.setdefault(os.path.normpath(name.partition(" ")[2]), set()).add(job)
        for path, changed in self._folder.changes():
            path = self._present.root + path.removeprefix(self._folder.root)
            begun = [job for job, since in blind.items() if since <= changed + _CLOCK_SLACK]
            suspects = writers.get(path) or {job for job in begun if changed <= self._finished[job][1]}
            yield from ((job, f"file {path}") for job in begun if suspects != {job})


class _Folder:
    """The data files below a folder, as they were when last seen."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._stamps: dict[str, tuple[int, float]] = {}
        self._contents: dict[str, str] = {}

    def remember(self) -> None:
        self._stamps, self._contents, room = self._look(), {}, _MOST_HASHED
        for path, (size, _) in sorted(self._stamps.items(), key=lambda file: file[1]):
            if (room := room - size - 4096) < 0:
                break
            self._contents[path] = fingerprint(f"file {path}", {})

    def changes(self) -> Iterator[tuple[str, float]]:
        """Each file that differs, with the time of the change."""
        stamps = self._look()
        yield from ((path, time.time()) for path in self._stamps.keys() - stamps.keys())
        for path, stamp in stamps.items():
            touched = stamp != self._stamps.get(path)
            if touched and (
                path not in self._contents or fingerprint(f"file {path}", {}) != self._contents[path]
            ):
                yield path, min(stamp[1], time.time())

    def _look(self) -> dict[str, tuple[int, float]]:
        stamps = {}
        for parent, folders, names in os.walk(self.root):
            if parent != self.root and is_environment(parent):
                folders[:] = names = []
            folders[:] = [
                name for name in folders if not name.startswith((".", "__pycache__", "node_modules"))
            ]
            for path in (os.path.join(parent, name) for name in names if not name.endswith(_NOT_DATA)):
                with suppress(OSError):
                    status = os.stat(path)
                    stamps[path] = status.st_size, max(status.st_ctime, status.st_mtime)
        return stamps
