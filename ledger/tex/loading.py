"""The bytes of a TeX file. This stands apart from the reader, which a run need not import if none changed."""

import os
from collections.abc import Callable
from pathlib import Path

from ledger.tex.tokens import UnreadableManuscript

MAX_BYTES = 10_000_000  # of all of a manuscript's files together, a file counting each time that it is read

Load = Callable[[Path], bytes | None]


def load(path: Path) -> bytes | None:
    """A file's content, cut off just past the limit. None if there is no such file."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_BYTES) + 1)
    except OSError as error:
        raise UnreadableManuscript(f"{path}: {error.strerror}.") from None
