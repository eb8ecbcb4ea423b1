"""An input's name, such as "file /data/x.csv", and a fingerprint of its present state.

A worker takes a fingerprint just before a check uses the input, and the cache takes it again later.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Mapping
from importlib.machinery import all_suffixes

UNREADABLE = "not a regular file"
ABSENT = FileNotFoundError.__name__
_MODULE_ENDINGS = ("", f"{os.sep}__init__.py", *all_suffixes())
_stat, _lstat, _readlink = os.stat, os.lstat, os.readlink  # as they are before a worker observes them


def digest(data: bytes | str) -> str:
    return hashlib.sha256(
        data if isinstance(data, bytes) else data.encode(errors="surrogatepass")
    ).hexdigest()[:32]


def _content(path: str) -> str:
    if not stat.S_ISREG(_stat(path).st_mode):
        return "empty" if path == os.devnull else UNREADABLE
    with open(path, "rb", buffering=0) as file:
        content = hashlib.sha256()
        while block := file.read(2**16):
            content.update(block)
    return content.hexdigest()[:32]


def _kind(path: str) -> str:
    mode = _lstat(path).st_mode
    return f"link {_readlink(path)} {_stat(path).st_mode:o}" if stat.S_ISLNK(mode) else f"{mode:o}"


def _status(path: str) -> str:
    """What `stat` tells. A check that asks for a size or a time depends on it."""
    told = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for s in (_lstat(path), _stat(path))]
    return f"{_kind(path)} {told}"


def _names(path: str) -> list[str]:
    """Less the folder of bytecode, which comes and goes."""
    return [name for name in os.listdir(path) if name != "__pycache__"]


def _listing(path: str) -> str:
    return digest("/".join(_names(path)))


def _entries(path: str) -> str:
    """What `scandir` tells without a call of `stat`."""
    return digest(repr([(name, _safely(_kind, os.path.join(path, name))) for name in _names(path)]))


def _destination(path: str) -> str:
    real = os.path.realpath(path)
    return "itself" if real == os.path.normpath(path) else real


def _distributions(path: str) -> str:
    return digest("/".join(sorted(name for name in os.listdir(path) if name.endswith("-info"))))


def _module(stem: str) -> str:
    """Which of the files that could be the module `stem` exist."""
    return "".join("01"[_exists(stem + ending)] for ending in _MODULE_ENDINGS)


def _exists(path: str) -> bool:
    return _safely(lambda found: _stat(found) and "yes", path) == "yes"


_OF_PATHS: dict[str, Callable[[str], str]] = {
    "file": _content,
    "output": _content,  # as the check left it
    "appended": lambda path: "",  # such as a log, which others add to as well
    "path": _kind,
    "status": _status,
    "destination": _destination,
    "listing": _listing,
    "folder": _entries,
    "distributions": _distributions,
    "module": _module,
}


def _safely(measure: Callable[[str], str], path: str) -> str:
    try:
        return measure(path)
    except (OSError, ValueError) as error:
        return type(error).__name__


def fingerprint(name: str, environment: Mapping[str, str]) -> str:
    """Variables are hashed, since they may hold secrets."""
    kind, _, subject = name.partition(" ")
    if kind == "variable":
        return digest(repr(environment.get(subject)))
    if kind == "environment":
        return digest(repr(sorted(environment.items())))
    return _safely(_OF_PATHS[kind], subject)
