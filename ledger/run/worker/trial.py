"""A worker's part in `ledger mutate`: planting a fault as its file is imported, or following what runs."""

import os
import sys
import tempfile
import threading
from functools import cache
from inspect import CO_OPTIMIZED
from types import CodeType, FrameType
from typing import Any

from ledger.run.environment import SCRATCH_VARIABLES
from ledger.run.installation import is_within, package_of
from ledger.run.trials import Fault, Reach
from ledger.run.worker import imports, inputs

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
_CHANGES = {"os.remove": 1, "os.rename": 2, "os.truncate": 1, "shutil.rmtree": 1}  # how many paths each takes


class Trial:
    """Starts before the check's module is imported, in a process that runs only that check."""

    def __init__(self, fault: Fault | None, origin: str) -> None:
        self._fault, self._origin, self._copy = fault, origin, os.getcwd()
        self._files: set[str] = set()
        self._lines: set[tuple[str, int]] = set()
        self._imported: set[tuple[str, int, str, int]] = set()
        self._codes: set[CodeType] = set()
        self._modules_running = 0
        self._name_of = cache(self._name)
        with inputs.unseen:
            self._temporary = os.path.realpath(tempfile.gettempdir())
        sys.addaudithook(self._guard)
        imports.source_edits.append(self._plant)
        if not fault:
            sys.settrace(self._see_call)
            threading.settrace(self._see_call)

    def reach(self) -> Reach:
        sys.settrace(None)
        names = {name for code in self._codes for name in code.co_names}
        return {
            "files": list(self._files),
            "lines": [place for place in self._lines if place[0] in self._files],
            "names": list(names),
            "imported": list(self._imported),
        }

    def _name(self, path: str) -> str | None:
        """A user's file from the ledger's root, whether it was found in the copy or outside it."""
        if not os.path.isabs(path) or package_of(path) is not None:
            return None
        with inputs.unseen:
            path = os.path.realpath(path)
        root = self._copy if is_within(path, self._copy) else self._origin
        same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(root)[0]
        return (os.path.relpath(path, root) if same_drive else path).replace(os.sep, "/")

    def _plant(self, path: str, source: str) -> str:
        if file := self._name_of(path):
            self._files.add(file)
        return self._fault.planted_in(source) if self._fault and self._fault.file == file else source

    def _see_call(self, frame: FrameType, event: str, _: object) -> Any:
        # Nearly every call is a library's. Its globals tell that cheaply: `f_code` calls each audit hook.
        home = frame.f_globals.get("__file__")
        if isinstance(home, str) and not self._name_of(home):
            return None
        code = frame.f_code
        if not (file := self._name_of(code.co_filename)):
            return None
        if code.co_name == "<module>":
            self._modules_running += 1
            return self._see_module
        if not code.co_flags & CO_OPTIMIZED:  # as only a function's code is
            return None
        if not (statement := self._importing(frame) if self._modules_running else None):
            self._codes.add(code)
            self._lines.add((file, -code.co_firstlineno))

        def see_line(frame: FrameType, event: str, _: object) -> Any:
            if statement:
                self._imported.add((file, frame.f_lineno or 0, *statement))
            else:
                self._lines.add((file, frame.f_lineno or 0))
            return see_line

        return see_line

    def _see_module(self, frame: FrameType, event: str, _: object) -> Any:
        self._modules_running -= event == "return"
        return self._see_module

    def _importing(self, frame: FrameType | None) -> tuple[str, int] | None:
        """The top-level statement of the user's that is running, if any is."""
        while frame:
            if frame.f_code.co_name == "<module>" and (file := self._name_of(frame.f_code.co_filename)):
                return file, frame.f_lineno
            frame = frame.f_back
        return None

    def _guard(self, event: str, args: tuple[Any, ...]) -> None:
        """Refuse a write that would leave the copy, as through a link or by an absolute path."""
        if event != "open" and event not in _CHANGES:
            return
        opens_to_write = event == "open" and args[2] & _WRITING
        for path in args[: 1 if opens_to_write else _CHANGES.get(event, 0)]:
            if not isinstance(path, int) and not self._is_disposable(os.fsdecode(path)):
                raise PermissionError(f"`ledger mutate` lets no check change {path}, outside its copy.")

    def _is_disposable(self, path: str) -> bool:
        with inputs.unseen:
            real, scratch = os.path.realpath(path), os.path.realpath(os.environ[SCRATCH_VARIABLES[0]])
        if path == os.devnull or real.startswith("/dev/") or is_within(real, scratch):
            return True
        is_linked = is_within(os.path.abspath(path), scratch)
        return is_within(real, self._temporary) and not (is_linked or is_within(real, self._origin))
