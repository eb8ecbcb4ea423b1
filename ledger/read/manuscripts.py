"""The manuscripts that claim files name. One is parsed at most once a run, and not at all if unchanged."""

import json
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.errors import LedgerError
from ledger.read.contents import Memo
from ledger.read.faults import Faults, Place
from ledger.records import ManuscriptSource

if TYPE_CHECKING:
    from ledger.manuscript import Manuscript


class Manuscripts:
    def __init__(self, roots: Sequence[Path], memo: Memo | None, faults: Faults) -> None:
        """A file is read from the first of `roots` that has it."""
        self._roots, self._faults, self._memo = roots, faults, memo or _NoMemo()
        self._papers: dict[str, _Paper] = {}

    def derived(
        self, source: ManuscriptSource, at: Place, question: str, answer: Callable[["Manuscript"], Any]
    ) -> Any:
        """The JSON data that `answer` gives, kept under `question` for as long as the paper is unchanged.

        A paper that cannot be read is a fault `at` that place, and gives None.
        """
        name = json.dumps(source)
        paper = self._papers.setdefault(name, _Paper(self._roots, source, self._memo))
        try:
            key = f"manuscript {question!a} {paper.state}"
            return json.loads(self._memo(key, lambda: json.dumps(answer(paper.manuscript))))
        except LedgerError as error:
            self._faults.add(at, f"cannot read the manuscript: {error}")
            return None


class _NoMemo:
    def __call__(self, key: str, compute: Callable[[], str]) -> str:
        return compute()

    def __contains__(self, key: str) -> bool:
        return False


class _Paper:
    def __init__(self, roots: Sequence[Path], source: ManuscriptSource, memo: Memo) -> None:
        self._roots, self._source, self._memo = roots, source, memo
        # Each file is read once, so that what is parsed is what was hashed.
        self._load = cache(self._bytes)

    def _bytes(self, path: Path) -> bytes | None:
        from ledger.tex.loading import load

        contents = (load(root / path) for root in self._roots)
        return next((content for content in contents if content is not None), None)

    @cached_property
    def manuscript(self) -> "Manuscript":
        from ledger.manuscript import read_manuscript

        return read_manuscript(
            Path(self._source["file"]),
            also=self._source.get("env", ()),
            encoding=self._source.get("encoding", "utf-8"),
            load=self._load,
        )

    @cached_property
    def state(self) -> str:
        """A digest of each file that reading it looks for. Which those are depends on what they hold."""
        files = {self._source["file"]}
        while True:
            state = json.dumps([self._source, {file: self._digest(file) for file in sorted(files)}])
            sought = json.loads(self._memo(f"sought {state}", lambda: json.dumps(self.manuscript.sought)))
            if files.issuperset(sought):
                return state
            files.update(sought)

    def _digest(self, file: str) -> str | None:
        content = self._load(Path(file))
        return None if content is None else blake2b(content, digest_size=16).hexdigest()
