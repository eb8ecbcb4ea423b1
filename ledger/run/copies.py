"""A lane that works in a copy of the ledger's folder, so that what a faulty check writes is thrown away."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledger.run.installation import is_environment
from ledger.run.isolator import Isolator
from ledger.run.jobs import Context, Finished, Job, Lane

LARGEST_COPIED = 64 * 2**20  # bytes. A larger file is linked.
_LEVELS_ABOVE = 3  # whose other entries are linked, so that "../data" leads where it did
_LEFT_OUT = {".git", ".hg", ".ledger", ".nox", ".tox", "__pycache__", "node_modules"}


def open_lane(context: Context, scratch: str) -> Lane:
    return CopyLane(context, scratch) if context.origin else Isolator(context, scratch)


class CopyLane:
    def __init__(self, context: Context, scratch: str) -> None:
        self._origin, self._scratch = Path(context.root).resolve(), Path(scratch).resolve()
        self._copy = Path(tempfile.mkdtemp(dir=self._scratch))
        self._isolator: Isolator | None = None
        self._context = context
        self._stamps: dict[str, tuple[int, int]] = {}

    def run(self, job: Job) -> Finished:
        if not self._isolator:
            self._make_copy()
            context = self._context._replace(root=str(self._copy), origin=str(self._origin))
            self._isolator = Isolator(context, str(self._scratch))
        finished = self._isolator.run(job)
        self._undo_writes()
        return finished

    def _make_copy(self) -> None:
        for step in [*self._origin.parents[: _LEVELS_ABOVE - 1][::-1], self._origin]:
            with suppress(OSError):  # a folder that cannot be listed, or a system without links
                for neighbour in step.parent.iterdir():
                    if step.name and neighbour != step:
                        (self._copy / neighbour.name).symlink_to(neighbour)
            self._copy /= step.name
            self._copy.mkdir(exist_ok=True)
        for name, _ in self._walk(self._origin):
            self._fetch(name)

    def _walk(self, top: Path, below: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Each folder comes before what it holds."""
        with suppress(OSError):
            for entry in list(os.scandir(top / below)):
                name = os.path.join(below, entry.name)
                if not entry.is_dir(follow_symlinks=False):
                    yield name, entry
                elif not self._is_left_out(Path(entry.path)):
                    yield name, entry
                    yield from self._walk(top, name)

    def _is_left_out(self, folder: Path) -> bool:
        return is_environment(folder) or folder.name in _LEFT_OUT or folder == self._scratch

    def _fetch(self, name: str) -> None:
        source, target = self._origin / name, self._copy / name
        with suppress(OSError):  # a check that needs the file says so
            if source.is_symlink():
                destination = source.resolve()
                if destination.is_relative_to(self._origin):
                    destination = self._copy / destination.relative_to(self._origin)
                target.symlink_to(destination)
            elif source.is_dir():
                target.mkdir(exist_ok=True)
            elif source.stat().st_size > LARGEST_COPIED and os.name == "posix":
                target.symlink_to(source)
            elif source.is_file():
                shutil.copy2(source, target)
            self._stamps[name] = _stamp(target)

    def _undo_writes(self) -> None:
        intact = set()
        for name, entry in list(self._walk(self._copy)):
            with suppress(OSError):  # it went with its folder
                if self._stamps.get(name) == _stamp(entry.path):
                    intact.add(name)
                elif entry.is_dir(follow_symlinks=False):
                    shutil.rmtree(entry.path)
                else:
                    os.unlink(entry.path)
        for name in sorted(self._stamps.keys() - intact):
            self._fetch(name)

    def abort(self) -> None:
        if self._isolator:
            self._isolator.abort()

    def close(self) -> None:
        if self._isolator:
            self._isolator.close()


def _stamp(path: Path | str) -> tuple[int, int]:
    status = os.lstat(path)
    return (0, 0) if os.path.isdir(path) else (status.st_size, status.st_mtime_ns)
