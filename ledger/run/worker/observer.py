"""Hooks that see what a check reads: files, folders and variables. What they cannot follow is noted too."""

import genericpath
import os
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from types import FrameType
from typing import Any

from ledger.run.environment import SCRATCH_VARIABLES
from ledger.run.installation import is_transparent, is_within, package_of
from ledger.run.worker import callers, compiled, inputs, scanning
from ledger.run.worker.imports import observe_imports

_UNOBSERVABLE_EVENTS = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"),
        "started a subprocess",
    ),
    "_winapi.CreateProcess": "started a subprocess",
    **dict.fromkeys(
        ("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname", "socket.gethostname"),
        "used a socket",
    ),
    **dict.fromkeys(("ctypes.dlopen", "ctypes.dlsym", "ctypes.call_function"), "called C through ctypes"),
    "sqlite3.connect": "opened a database",
}
# C answers these out of sight, so they are looked for in the user's source.
_UNSEEN_CLOCKS = {
    "the date": re.compile(
        rb"\.(now|utcnow|today)\s*\("
        rb"|\A(?=.*(?:datetime|Timestamp|pandas)).*(\.(now|utcnow|today)\b|['\"](now|today)['\"])",
        re.DOTALL,
    ),
    "when a file was last read": re.compile(rb"st_atime|getatime"),
}
_ASKS_ONLY_THE_KIND = {
    *("exists", "lexists", "isfile", "isdir", "islink", "is_file", "is_dir", "is_symlink"),
    *("realpath", "_joinrealpath", "resolve", "checkcache", "updatecache"),
}
_PYTEST_LOOKS_FOR = re.compile(r"(conftest\.py|__init__\.py|setup\.(py|cfg)|\.ini|\.toml)$")
_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "thread_time", "clock_gettime")
bound_test_files: list[str] = []


class _Watched:
    """A built-in function that is seen as it is called. Like the original, it never binds as a method."""

    def __init__(self, original: Callable[..., Any], see: Callable[..., None]) -> None:
        self.__wrapped__, self._see, self.__name__ = original, see, original.__name__

    def __call__(self, *args: Any, **options: Any) -> Any:
        if not inputs.unseen.depth:
            self._see(sys._getframe(1), *args, **options)
        return self.__wrapped__(*args, **options)


def observe() -> None:
    observe_imports()
    _watch(os, ("stat", "lstat"), _see_stat)
    _watch(os, ("fstat", "statvfs", "fstatvfs"), _see_descriptor)
    _watch(os, ("access", "readlink"), _see_probe)
    _watch(time, (*_CLOCKS, *(f"{clock}_ns" for clock in _CLOCKS)), _see_clock)
    _watch(time, ("localtime", "gmtime", "strftime", "ctime", "asctime"), _see_clock)
    urandom = os.urandom
    _watch(os, ("urandom", "getrandom"), _see_entropy)
    if random := sys.modules.get("random"):  # it has taken the unwatched function, under a name of its own
        _watch(random, tuple(name for name, held in vars(random).items() if held is urandom), _see_entropy)
    os.scandir = scanning.scandir
    os.supports_fd.add(os.scandir)
    _watch_environment(type(os.environ))
    for name in ("exists", "isfile", "isdir"):  # Windows answers these from C
        setattr(os.path, name, getattr(genericpath, name))
    if sys.platform != "win32":  # `multiprocessing` starts processes here, with no audit event
        starter = import_module("_posixsubprocess")
        if not hasattr(starter, "fork_exec"):
            inputs.note_unobservable("ran on a Python whose subprocesses claim-ledger cannot see", blind=True)
        _watch(starter, ("fork_exec",), lambda caller, *_: _see_deed(caller, "started a subprocess"))
    sys.addaudithook(_audit)


def _watch(module: Any, names: tuple[str, ...], see: Callable[..., None]) -> None:
    for name in names:
        if original := getattr(module, name, None):
            setattr(module, name, watched := _Watched(original, see))
            for ability in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if original in ability:
                    ability.add(watched)


def _see_deed(caller: FrameType, deed: str) -> None:
    if not callers.library_is_loading(caller):
        inputs.note_unobservable(deed, blind=True)


def _see_path(caller: FrameType, kind: str, path: Any) -> None:
    inputs.note_path(
        kind,
        path,
        by_loading_library=callers.library_is_loading(caller),
        by_library=callers.library_asks(caller),
    )


def _see_stat(caller: FrameType, path: Any, **options: Any) -> None:
    frames = callers.standard_frames(caller)
    if callers.is_housekeeping(caller):
        return
    if isinstance(path, int):
        _see_descriptor(caller)
    elif options.get("dir_fd") is not None:
        inputs.note_unobservable("worked relative to an open folder", blind=True)
    elif bound_test_files and callers.pytest_is_searching(caller):
        if _is_in_the_test(path) or _PYTEST_LOOKS_FOR.search(os.fsdecode(path)):
            _see_path(caller, "path", path)
    else:
        only_kind = callers.is_metadata_search(frames) or any(
            f.f_code.co_name in _ASKS_ONLY_THE_KIND for f in frames
        )
        _see_path(caller, "path" if only_kind else "status", path)


def _see_descriptor(caller: FrameType, *args: Any) -> None:
    if not is_transparent(caller.f_code.co_filename) or caller.f_code.co_name == "disk_usage":
        inputs.note_unobservable("asked about an open file or a disk")


def _see_probe(caller: FrameType, path: Any, *args: Any, **options: Any) -> None:
    _see_path(caller, "path", path)


def _see_clock(caller: FrameType, *args: Any) -> None:
    if not is_transparent(caller.f_code.co_filename):
        inputs.note_unobservable(f"read the clock, in {caller.f_globals.get('__name__')}")


def _see_entropy(caller: FrameType, *args: Any, **options: Any) -> None:
    if not callers.library_is_loading(caller):
        inputs.note_unobservable("drew on the system's entropy")


def _watch_environment(environment: Any) -> None:
    look_up, iterate = environment.__getitem__, environment.__iter__

    def seen_look_up(self: Any, key: Any) -> Any:
        if isinstance(key, str | bytes) and (name := os.fsdecode(key)) not in SCRATCH_VARIABLES:
            inputs.note(f"variable {name.upper() if sys.platform == 'win32' else name}")
        return look_up(self, key)

    def seen_iterate(self: Any) -> Any:
        if not callers.library_is_loading(sys._getframe(1)):
            inputs.note("environment as a whole")
        return iterate(self)

    environment.__getitem__, environment.__iter__ = seen_look_up, seen_iterate
    environment.__repr__ = lambda self: "environ(...)"  # pytest prints it, and reports are shared


def _see_open(caller: FrameType, path: Any, mode: object, flags: int) -> None:
    if isinstance(path, int) or callers.is_housekeeping(caller):
        return
    name = os.fsdecode(path)
    if "__pycache__" in name and ".pyc" in name:
        return
    if not flags & (os.O_WRONLY | os.O_TRUNC):
        _see_path(caller, "file", path)
    elif flags & os.O_EXCL:
        _see_path(caller, "path", path)
    if flags & (os.O_WRONLY | os.O_RDWR) and not callers.library_is_loading(caller):
        with inputs.unseen:
            is_emptied = bool(flags & os.O_TRUNC) and os.access(path, os.W_OK)
            appending = bool(flags & os.O_APPEND)
            from_nothing = is_emptied or not (appending or os.path.lexists(path))
        inputs.note_written(path, from_nothing=from_nothing, appending=appending)


def _see_listing(caller: FrameType, kind: str, path: Any) -> None:
    if caller.f_code is scanning.scandir.__code__ and caller.f_back:
        caller = caller.f_back
    if caller.f_code.co_filename.startswith("<frozen importlib") or callers.is_housekeeping(caller):
        return
    if isinstance(path, int):
        inputs.note_unobservable("worked relative to an open folder", blind=True)
    elif not (bound_test_files and callers.pytest_is_searching(caller)) or _is_in_the_test(path or "."):
        inputs.note_path("distributions" if callers.is_metadata_search([caller]) else kind, path or ".")


def _is_in_the_test(path: Any) -> bool:
    return any(is_within(os.path.abspath(os.fsdecode(path)), target) for target in bound_test_files)


def _see_chdir(caller: FrameType, path: Any) -> None:
    if isinstance(path, int):
        inputs.note_unobservable("worked relative to an open folder", blind=True)
    else:
        inputs.note_path("destination", path)


def _see_source(caller: FrameType, source: Any, file: Any) -> None:
    """Of a module, a test or a script, however it is loaded."""
    file = os.fsdecode(file or "<unknown>")
    if isinstance(source, str | bytes) and not file.startswith("<") and not is_transparent(file):
        source = source if isinstance(source, bytes) else source.encode(errors="replace")
        compiled.see_source(source, file)
        for told, sign in _UNSEEN_CLOCKS.items():
            if package_of(file) is None and sign.search(source):
                inputs.note_unobservable(f"may read {told}, in {os.path.basename(file)}")


def _see_removal(caller: FrameType, path: Any, *args: Any) -> None:
    if not (callers.is_housekeeping(caller) or callers.library_is_loading(caller)):
        inputs.note_written(path)


def _see_rename(caller: FrameType, source: Any, target: Any, *args: Any) -> None:
    if "__pycache__" not in os.fsdecode(target) and not callers.library_is_loading(caller):
        inputs.note_moved(source, target)


def _see_rmtree(caller: FrameType, path: Any, *args: Any) -> None:
    if not inputs.is_temporary(path):
        inputs.note_unobservable("removed a folder")


_SEEN: dict[str, Callable[..., None]] = {
    "open": _see_open,
    "compile": _see_source,
    "os.chdir": _see_chdir,
    "os.listdir": lambda caller, path: _see_listing(caller, "listing", path),
    "os.scandir": lambda caller, path: _see_listing(caller, "folder", path),
    **dict.fromkeys(
        ("os.getxattr", "os.listxattr"), lambda caller, path, *_: _see_path(caller, "status", path)
    ),
    "os.link": lambda caller, source, *_: inputs.note_path("file", source),
    "os.remove": _see_removal,
    "os.rename": _see_rename,
    "shutil.rmtree": _see_rmtree,
    "tempfile.mkdtemp": lambda caller, path: inputs.note_temporary(path),
    "tempfile.mkstemp": lambda caller, path: inputs.note_temporary(path),
}
_AUDITED = frozenset((*_SEEN, *_UNOBSERVABLE_EVENTS))


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _AUDITED or inputs.unseen.depth:
        return
    if event in _SEEN:
        _SEEN[event](sys._getframe(1), *args)
    else:
        _see_deed(sys._getframe(1), _UNOBSERVABLE_EVENTS[event])
