"""The record of what this process has read and written, and of what it did that cannot be observed."""

import os
from _thread import _local  # `threading.local`, without the module, which slows every fork
from time import time  # as it is before it is watched
from typing import Any

from ledger.run.environment import SCRATCH_VARIABLES
from ledger.run.fingerprints import ABSENT, UNREADABLE, fingerprint
from ledger.run.installation import package_of
from ledger.run.messages import Noted

_read: dict[str, str] = {}
_changed: set[str] = set()
_written: set[str] = set()
_made: set[str] = set()  # files written from nothing, whose contents are this process's own and no input
_missed_by_a_library: set[str] = set()  # as it loaded. It may make them, as matplotlib does its font cache.
_probed_by_a_library: set[str] = set()  # no input if it then writes the file, as `savefig` does
_unobservable: list[str] = []
_blind_since: list[float] = []
_environment = {name: value for name, value in os.environ.items() if name not in SCRATCH_VARIABLES}
_temporary = [os.path.realpath(os.environ.get(SCRATCH_VARIABLES[0], os.devnull))]


class _Unseen(_local):
    """A block in which this thread does the worker's own business, which is no input."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *error: object) -> None:
        self.depth -= 1


unseen = _Unseen()


def note(name: str, known: str | None = None) -> None:
    if unseen.depth:
        return
    if name not in _read:
        _read[name] = known or _measure(name)
        if _read[name] == UNREADABLE:
            note_unobservable(f"opened {name.partition(' ')[2]}, which is {UNREADABLE}")
    elif known and known != _read[name]:
        _changed.add(name)


def _absolute(path: Any) -> str:
    name: str = os.fsdecode(path)
    return name if os.path.isabs(name) else os.path.join(os.getcwd(), name)


def note_path(kind: str, path: Any, *, by_loading_library: bool = False, by_library: bool = False) -> None:
    if unseen.depth or isinstance(path, int):
        return
    path = _absolute(path)
    if path.startswith("/proc/self/ns/") or package_of(path) == "" or path in _made or is_temporary(path):
        return
    if any(path.startswith(place + os.sep) for place in _temporary):  # a link, which will not last
        with unseen:
            path = os.path.realpath(path)
    name = f"{kind} {path}"
    is_new = name not in _read
    note(name)
    if not by_library:
        _probed_by_a_library.discard(name)
    elif is_new:
        _probed_by_a_library.add(name)
    if not by_loading_library:
        _missed_by_a_library.discard(name)
    elif is_new and _read[name] == ABSENT:
        _missed_by_a_library.add(name)


def note_temporary(path: Any) -> None:
    """A file or folder that `tempfile` makes for this process alone."""
    with unseen:
        _temporary.append(os.path.realpath(os.fsdecode(path)))


def is_temporary(path: Any) -> bool:
    """Whether it belongs to this run alone. A link that leads out of such a folder does not."""
    path = _absolute(path)
    if not any(os.path.basename(place) in path for place in _temporary):
        return False
    with unseen:
        real = os.path.realpath(path) + os.sep
    return any(real.startswith(place + os.sep) for place in _temporary)


def note_written(path: Any, *, from_nothing: bool = False, appending: bool = False) -> None:
    if isinstance(path, int) or is_temporary(path := _absolute(path)) or package_of(path) is not None:
        return
    _written.add(f"{'appended' if appending else 'output'} {path}")
    if from_nothing:
        _made.add(path)
        for name in _probed_by_a_library & {f"path {path}", f"status {path}"}:
            _read.pop(name, None)


def note_moved(source: Any, target: Any) -> None:
    is_own = _absolute(source) in _made or is_temporary(source)
    if not is_own:
        note_path("file" if os.path.isfile(source) else "listing", source)
    note_written(source)
    note_written(target, from_nothing=is_own)


def note_unobservable(deed: str, *, blind: bool = False) -> None:
    """`blind` says that it may read any file from now on."""
    if not unseen.depth:
        _unobservable[:] = _unobservable or [deed]
        if blind and not _blind_since:
            _blind_since.append(time())


def variables_set() -> dict[str, str]:
    """Those that the process has set itself, as from a .env file."""
    with unseen:
        return {name: value for name, value in os.environ.items() if _environment.get(name) != value}


def _measure(name: str) -> str:
    with unseen:
        return fingerprint(name, _environment)


def drain() -> Noted:
    """All that was noted since the last call."""
    while _missed_by_a_library:
        name = _missed_by_a_library.pop()
        _read[name] = _measure(name)
    for name, before in list(_read.items()):
        kind, _, subject = name.partition(" ")
        if kind not in ("variable", "module") and package_of(subject) is None and _measure(name) != before:
            _changed.add(name)
    outputs = {name: _measure(name) for name in sorted(_written)}
    noted: Noted = {
        "read": _read | {name: state for name, state in outputs.items() if state != UNREADABLE},
        "unobservable": _unobservable[0] if _unobservable else None,
        "changed": sorted(_changed),
        "blind_since": _blind_since[0] if _blind_since else None,
    }
    for record in (_read, _changed, _written, _made, _probed_by_a_library, _unobservable, _blind_since):
        record.clear()
    return noted
