"""Which claims belong to a manuscript, and which of its labels each one's `source` names."""

import os
from collections.abc import Iterator

from ledger.manuscript import Manuscript, Theorem
from ledger.manuscript.statements import Statements
from ledger.read import Claim, Ledger


class Matching:
    """The claims of `paper`; by default all, but for the papers that belong to another manuscript."""

    def __init__(self, ledger: Ledger | None, manuscript: Manuscript, paper: str | None, title: str) -> None:
        self._manuscript = manuscript
        self._statements = Statements(manuscript)
        self._wordings = ledger.wordings if ledger else {}
        self._drafted = (
            {name for name, file in ledger.files.items() if "drafted_from" in file} if ledger else set()
        )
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
        return [label for label in self.labels_of(claim) if label not in self._statements.labels]

    def labels_of(self, claim: Claim) -> list[str]:
        """The labels in its source, be they in the paper or gone."""
        followed = {wording["label"]: wording.get("found_as") for wording in self._wordings.get(claim.id, [])}
        is_label = claim.file in self._drafted or claim.source in followed
        return [
            followed.get(label) or label
            for label in self._statements.labels_in(claim.source, is_label=is_label)
        ]

    def _own_claims(self, ledger: Ledger, paper: str | None, title: str) -> Iterator[Claim]:
        theirs: set[str] = set()
        ours = {title}
        for file in ledger.files.values():
            if origin := file["manuscript"]["file"] if "manuscript" in file else file.get("drafted_from"):
                path = ledger.root / origin
                is_other = os.path.isfile(path) and not path.samefile(self._manuscript.path)
                (theirs if is_other else ours).add(file["paper"])
        for claim in ledger.claims.values():
            name = ledger.files[claim.file]["paper"]
            if name == paper if paper is not None else name in ours or name not in theirs:
                yield claim
