"""The present state of inputs, in the ledger's folder or in a copy of it at another revision."""

import os
import sys
from typing import NamedTuple

from ledger.run.environment import worker_environment
from ledger.run.fingerprints import fingerprint
from ledger.run.installation import is_within, package_of
from ledger.run.jobs import Inputs


class Mirror(NamedTuple):
    """Another revision of a repository, written out in a folder of its own."""

    work_tree: str
    copy: str
    paths: tuple[str, ...]  # further folders to import from, relative to the ledger's root

    def in_copy(self, path: str) -> str:
        is_installed = package_of(path) is not None or is_within(path, sys.prefix)
        return path if is_installed else _moved(path, self.work_tree, self.copy)

    def in_work_tree(self, path: str) -> str:
        return _moved(path, self.copy, self.work_tree)


def _moved(path: str, source: str, target: str) -> str:
    return target + path.removeprefix(source) if is_within(path, source) else path


class Present:
    """Names are always the work tree's, so that a result from either side can be tried on the other."""

    def __init__(self, root: str, mirror: Mirror | None) -> None:
        self.root, self._mirror = mirror.in_work_tree(root) if mirror else root, mirror
        self.environment = worker_environment()
        self._known: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._known:
            kind, _, subject = name.partition(" ")
            leads_to_python = kind == "path" and is_within(sys.prefix, subject)  # as .nox does
            there = (
                f"{kind} {self._mirror.in_copy(subject)}" if self._mirror and not leads_to_python else name
            )
            self._known[name] = fingerprint(there, self.environment)
        return self._known[name]

    def forget(self) -> dict[str, str]:
        """Measure anew from now on, apart from what is installed. Returns what was known."""
        earlier = self._known
        self._known = {name: state for name, state in earlier.items() if package_of(name.partition(" ")[2])}
        return earlier

    def renamed(self, inputs: Inputs) -> Inputs:
        """Inputs as a worker named them, under the work tree's names."""
        if not (mirror := self._mirror):
            return inputs

        def rename(name: str) -> str:
            kind, _, subject = name.partition(" ")
            return f"{kind} {mirror.in_work_tree(subject)}"

        # The work tree's folders come last on the import path, and a check may name one in full.
        strayed = {name for name in inputs.read if mirror.in_copy(path := name.partition(" ")[2]) != path}
        read = {rename(name): state for name, state in inputs.read.items() if name not in strayed}
        strayed = {name for name in strayed if not name.startswith(("module ", "path ", "distributions "))}
        deed = inputs.unobservable or ("read the work tree from another revision" if strayed else None)
        return Inputs(read, deed, list(map(rename, inputs.changed)), inputs.blind_since)

    def described(self, name: str) -> str:
        """As in "the file data/x.csv"."""
        return f"the {name.replace(self.root + os.sep, '', 1)}"
