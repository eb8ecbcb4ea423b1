"""Which code is installed, which is the user's, and what the two sides of a run must have in common."""

import base64
import hashlib
import os
import re
import site
import sys
from collections.abc import Iterable
from functools import cache

from ledger.run.fingerprints import digest, fingerprint

FRAMEWORK = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_SITES = [*site.getsitepackages(), site.getusersitepackages()]
LIBRARY_FOLDERS = (*_SITES, _STANDARD_LIBRARY)

# Packages whose compiled code reaches files only through Python, or as `worker/compiled.py` lists.
_TRANSPARENT = {
    *("flint", "gmpy2", "mpmath", "numpy", "pandas", "scipy", "sympy"),
    *("absl", "filelock", "jax", "jaxlib", "ml_dtypes", "optax"),
    *("PIL", "contourpy", "fontTools", "kiwisolver", "matplotlib"),
    *("cycler", "dateutil", "opt_einsum", "packaging", "pyparsing", "six.py"),
    *("_pytest", "hypothesis", "pluggy", "pytest"),
    *("markupsafe", "orjson", "psutil", "pyarrow", "tqdm", "yaml"),
}


@cache
def package_of(path: str) -> str | None:
    """The installed package that `path` is in: "" for Python and the ledger, None for the user's code."""
    path += os.sep
    for folder in _SITES:
        if path.startswith(folder + os.sep) and not path.startswith(FRAMEWORK + os.sep):
            return path[len(folder) + 1 :].partition(os.sep)[0] or "site-packages"
    ours = path.startswith((_STANDARD_LIBRARY + os.sep, FRAMEWORK + os.sep, "<frozen"))
    return "" if ours and "site-packages" not in path.removeprefix(FRAMEWORK) else None


def is_transparent(path: str) -> bool:
    package = package_of(path)
    return package == "" or package in _TRANSPARENT


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def is_environment(folder: str | os.PathLike[str]) -> bool:
    return any(os.path.exists(os.path.join(folder, sign)) for sign in ("pyvenv.cfg", "conda-meta"))


def _site_entries() -> list[str]:
    return [
        os.path.join(folder, name)
        for folder in _SITES
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
    ]


def is_as_installed(path: str) -> bool:
    with open(path, "rb") as file:
        checksum = base64.urlsafe_b64encode(hashlib.sha256(file.read()).digest())
    return checksum.rstrip(b"=") in _recorded_checksums()


@cache
def _recorded_checksums() -> set[bytes]:
    from importlib.metadata import distributions

    records = "".join(found.read_text("RECORD") or "" for found in distributions(path=_SITES))
    return set(re.findall(rb"\.py,sha256=([\w-]+)", records.encode()))


def versions(names: Iterable[str] | None = None) -> dict[str, str]:
    """Python's version, and that of each named distribution that is installed. By default, of all."""
    from importlib.metadata import distributions

    found = {"python": sys.version.split()[0]}
    for wanted in [None] if names is None else names:
        for distribution in distributions(name=wanted, path=_SITES):
            found.setdefault(wanted or distribution.name.lower().replace("_", "-"), distribution.version)
    return found


def packages_fingerprint() -> str:
    """Covers each distribution's RECORD, and the files through which editable installs are found."""
    files = [
        os.path.join(path, "RECORD") if path.endswith(".dist-info") else path for path in _site_entries()
    ]
    files = [file for file in files if not file.endswith("__pycache__")]
    return digest(repr([(file, fingerprint(f"file {file}", {})) for file in files]))


def sources_fingerprint(folder: str) -> str:
    """Covers the Python files below `folder`, wherever that folder is."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [] if is_environment(parent) else [name for name in folders if name.isidentifier()]
        for name in names:
            if name.endswith(".py"):
                file = os.path.join(parent, name)
                found.append(
                    (file.removeprefix(folder).replace(os.sep, "/"), fingerprint(f"file {file}", {}))
                )
    return digest(repr(sorted(found)))
