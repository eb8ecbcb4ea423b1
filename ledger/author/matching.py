"""Which claims belong to a manuscript, and which of its labels each one's `source` names."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from ledger.manuscript import Manuscript, Theorem
from ledger.read import Claim, Ledger

_ORIGIN = re.compile(r"^# Drafted by `ledger import` from (\S+)$", re.MULTILINE)
_REFERENCE = re.compile(r"\\[A-Za-z]+\{([^{}]*)\}")
_PREFIXED_LABEL = re.compile(r"(?!(?:https?|doi|arxiv):)[A-Za-z][\w-]*:\S+", re.IGNORECASE)
_PLACE = re.compile(
    r"§.*|\(?[A-Z]?[\d.]+[a-z]?\)?|(abstract|introduction|discussion|conclusions?|appendix|supplement)"
    r"|(section|sec|chapter|appendix|theorem|thm|lemma|proposition|corollary|table|figure|fig|equation|eq|page|pp?)"
    r"s?(\.\s*|\s+)\(?([A-Z]\b|\d).*",
    re.IGNORECASE,
)


def origin_comment(root: Path, manuscript: Path) -> str:
    """The line by which a drafted file remembers its manuscript."""
    path = Path(os.path.relpath(manuscript.resolve(), root.resolve())).as_posix()
    return f"# Drafted by `ledger import` from {quote(os.fsencode(path))}\n"


class Matching:
    """The claims of `paper`; by default all, but for the papers that were drafted from another manuscript."""

    def __init__(self, ledger: Ledger | None, manuscript: Manuscript, paper: str | None, title: str) -> None:
        self._manuscript = manuscript
        self._labels = manuscript.labels | manuscript.owners().keys()
        self._drafted: set[str] = set()
        self.claims = list(self._own_claims(ledger, paper, title)) if ledger else []
        self._by_label: dict[str, list[Claim]] = {}
        for claim in self.claims:
            for label in self.labels_of(claim):
                self._by_label.setdefault(label, []).append(claim)

    def claims_at(self, label: str) -> list[Claim]:
        return self._by_label.get(label, [])

    def claims_of(self, theorem: Theorem) -> list[Claim]:
        return [claim for label in theorem.sources for claim in self.claims_at(label)]

    def lost_labels(self, claim: Claim) -> list[str]:
        return [label for label in self.labels_of(claim) if label not in self._labels]

    def labels_of(self, claim: Claim) -> list[str]:
        """The labels in a source such as `thm:main` or `Section 2, eq:loss`, be they in the paper or gone."""
        source = claim.source
        if source in self._labels:
            return [source]
        if not source or source in self._manuscript.headings:
            return []
        if referred := _REFERENCE.findall(source):
            return [label.strip() for labels in referred for label in labels.split(",")]
        words = [word.strip("().") for word in re.split(r"[\s,;]+", source)]
        parts = [part.strip() for part in re.split("[,;]", source)]
        labels = [part for part in parts if part in self._labels] + list(
            filter(_PREFIXED_LABEL.fullmatch, words)
        )
        if labels:
            return list(dict.fromkeys(labels))
        is_label = claim.file in self._drafted or re.fullmatch(r"[\w.+'-]+|\w+: .*", source)
        return [source] if is_label and not _PLACE.fullmatch(source) else []

    def _own_claims(self, ledger: Ledger, paper: str | None, title: str) -> Iterator[Claim]:
        theirs: set[str] = set()
        ours = {title}
        for file, contents in ledger.files.items():
            if origin := _ORIGIN.search((ledger.root / file).read_text("utf-8-sig")):
                self._drafted.add(file)
                path = ledger.root / unquote(origin[1], errors="surrogateescape")
                is_other = os.path.isfile(path) and not path.samefile(self._manuscript.path)
                (theirs if is_other else ours).add(contents["paper"])
        for claim in ledger.claims.values():
            name = ledger.files[claim.file]["paper"]
            if name == paper if paper is not None else name in ours or name not in theirs:
                yield claim
