"""Compiled code opens files out of Python's sight. Which of it may, and where it is told their names."""

import os
import re
from collections.abc import Callable
from functools import reduce
from types import ModuleType
from typing import Any

from ledger.run.installation import is_transparent
from ledger.run.worker import inputs

# The parts of trusted packages that open a file by its name, which is among their arguments.
_READERS = {
    "PIL._imagingcms": ("profile_open",),
    "PIL._imagingft": ("getfont",),
    "readline": ("read_history_file", "read_init_file"),
    "scipy.optimize._highspy._core": (
        "_Highs.readModel",
        "_Highs.readOptions",
        "_Highs.readBasis",
        "_Highs.readSolution",
    ),
}
# Those whose way to files is not followed.
_OPAQUE = re.compile(
    r"(.*\.)?(_fast_matrix_market.*|_dbm|_gdbm|_tkinter|_posixshmem)"
    r"|pyarrow\.(?!(lib|_compute|_acero)$).*"  # pandas needs only these three to hold its strings
)
_IMPORTS_ARROW = re.compile(rb"(import|from) [\w ,.]*?\bpyarrow\b|import\w*\(['\"]pyarrow")


def see_extension(module: ModuleType, name: str, path: str) -> None:
    if not is_transparent(path) or _OPAQUE.fullmatch(name):
        inputs.note_unobservable(f"loaded the compiled extension {name}", blind=True)
    for reader in _READERS.get(name, ()):
        *owners, attribute = reader.split(".")
        try:
            owner = reduce(getattr, owners, module)
            setattr(owner, attribute, _noting_files(getattr(owner, attribute)))
        except (AttributeError, TypeError):
            inputs.note_unobservable(f"loaded a version of {name} that it does not know", blind=True)


def see_source(source: bytes, path: str) -> None:
    """pyarrow's core can open files, though pandas never asks it to."""
    if b"pyarrow" in source and _IMPORTS_ARROW.search(source):
        inputs.note_unobservable(f"uses pyarrow directly, in {os.path.basename(path)}", blind=True)


def _noting_files(reader: Callable[..., Any]) -> Callable[..., Any]:
    def read(*args: Any, **options: Any) -> Any:
        names = (
            value for value in (*args, *options.values()) if isinstance(value, str | bytes | os.PathLike)
        )
        if name := next(names, None):
            inputs.note_path("file", name)
        return reader(*args, **options)

    return read
