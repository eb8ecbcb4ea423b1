"""A git revision's ledger, in a temporary folder. The work tree, the index and the refs are only read."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory

from ledger.author.writing import has_claim_files
from ledger.errors import LedgerError
from ledger.read import Ledger
from ledger.run.present import Mirror
from ledger.run.reading import read_cached


@dataclass(frozen=True)
class Revision:
    name: str  # as typed
    commit: str
    top: Path  # of the repository's work tree


def find_revision(root: Path, name: str) -> Revision:
    top = Path(_git(root, "rev-parse", "--show-toplevel").removesuffix("\n")).resolve()
    try:
        target = _git(top, "rev-parse", "--verify", "--end-of-options", name).strip()
        commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{target}^{{commit}}").strip()
        _git(top, "cat-file", "-e", commit)  # ^HEAD parses too
    except LedgerError:
        raise LedgerError(
            f"{name!r} is no commit of {top}. Give a branch, a tag or a commit that this clone has fetched."
        ) from None
    return Revision(name, commit, top)


@contextmanager
def ledger_at(
    revision: Revision, root: Path, *, fresh: bool = False
) -> Iterator[tuple[Ledger, Mirror] | None]:
    """The ledger that stood in `root` at the revision, if there was one."""
    with TemporaryDirectory(prefix="ledger-diff-") as scratch:
        top = Path(scratch).resolve() / "tree" / revision.top.name
        _export(revision.top, revision.commit, top, Path(scratch) / "index")
        try:
            copy = top / root.resolve().relative_to(revision.top)
            ledger = read_cached(root, fresh=fresh, copy=copy) if has_claim_files(copy) else None
        except LedgerError as error:
            raise LedgerError(
                f"The ledger at {revision.name} is unreadable. Choose another revision.\n{error}"
            ) from None
        if ledger is None:
            yield None
            return
        folders = _import_folders(revision.top)
        for folder in folders:
            if (top / folder).resolve().is_relative_to(top) and not (top / folder).is_file():
                _hide_newer_modules(revision.top / folder, top / folder)
        paths = tuple(os.path.relpath(top / folder, ledger.root) for folder in folders)
        yield ledger, Mirror(str(revision.top), str(top), paths)


def _export(repository: Path, commit: str, target: Path, index: Path) -> None:
    """Through an index of its own, since `git archive` would obey export-ignore and export-subst."""
    target.mkdir(parents=True, exist_ok=True)
    whole = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false")
    _git(repository, *whole, "read-tree", "--no-recurse-submodules", commit, index=index)
    _git(repository, *whole, "checkout-index", "--all", f"--prefix={target}{os.sep}", index=index)
    for line in _git(repository, "ls-tree", "-r", "-z", commit).split("\0"):
        if line.startswith("160000"):
            description, _, path = line.partition("\t")
            if (repository / path / ".git").exists():  # a submodule that is checked out
                _export(repository / path, description.split()[2], target / path, index)


def _import_folders(top: Path) -> list[Path]:
    """The work tree's folders that Python imports from, by PYTHONPATH or an editable install.

    The revision's copies of them go first, or its checks would run the work tree's code.
    """
    folders = [Path(entry) for entry in sys.path if entry]
    for distribution in distributions():
        if json.loads(distribution.read_text("direct_url.json") or "{}").get("dir_info", {}).get("editable"):
            for name in (distribution.read_text("top_level.txt") or "").split():
                if name.isidentifier() and (spec := find_spec(name)):
                    places = spec.submodule_search_locations or filter(None, [spec.origin])
                    folders += (Path(place).parent for place in places)
    standard_library = Path(sysconfig.get_path("stdlib")).resolve()
    return [
        folder.relative_to(top)
        for folder in map(Path.resolve, folders)
        if folder.is_dir() and folder.is_relative_to(top) and not folder.is_relative_to(standard_library)
        if {"site-packages", "dist-packages"}.isdisjoint(folder.relative_to(top).parts)
    ]


def _hide_newer_modules(present: Path, earlier: Path) -> None:
    """Keep an import that the revision cannot satisfy from falling through to the work tree."""
    earlier.mkdir(parents=True, exist_ok=True)
    for module in iter_modules([str(present)]):
        package, file = earlier / module.name, earlier / f"{module.name}.py"
        if package.is_dir() and not package.is_symlink() and not file.exists():
            if not os.path.lexists(package / "__init__.py"):  # it would yield to a regular package further on
                (package / "__init__.py").touch()
        elif not (os.path.lexists(file) or os.path.lexists(package)):
            file.write_text('raise ModuleNotFoundError(f"{__name__} is not in this revision")\n')


def _git(folder: Path, *arguments: str, index: Path | None = None) -> str:
    environment = {**os.environ, "GIT_INDEX_FILE": str(index)} if index else None
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=environment)
    except OSError as error:
        raise LedgerError(f"Cannot run git: {error.strerror}. Install it to compare revisions.") from None
    if done.returncode:
        raise LedgerError(
            f"Cannot read a git repository at {folder}. Git says: {os.fsdecode(done.stderr).strip()}"
        )
    return os.fsdecode(done.stdout)
