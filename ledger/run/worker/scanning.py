"""`os.scandir`, with entries whose `stat` is seen. The real ones answer it from C."""

import os
from collections.abc import Iterator
from typing import Any, Self

from ledger.run.worker import inputs

_scandir = os.scandir


class _Entry:
    def __init__(self, entry: os.DirEntry[Any]) -> None:
        self._entry = entry

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return os.DirEntry

    def __getattr__(self, name: str) -> Any:
        if name in ("stat", "inode"):
            inputs.note_path("status", self._entry.path)
        return getattr(self._entry, name)

    def __fspath__(self) -> Any:
        return self._entry.path

    def __repr__(self) -> str:
        return repr(self._entry)


class _Scan(Iterator[_Entry]):
    def __init__(self, entries: Any) -> None:
        self._entries, self.close = entries, entries.close

    def __next__(self) -> _Entry:
        return _Entry(next(self._entries))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def scandir(path: Any = None) -> Any:
    entries = _scandir(path)
    return entries if isinstance(path, int) or inputs.unseen.depth else _Scan(entries)
