"""What the paper now says of each claim, beside what it said when that was last accepted."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from ledger.read.accepted import Accepted, file_beside
from ledger.read.faults import Place
from ledger.read.manuscripts import Manuscripts
from ledger.read.model import Claim
from ledger.records import ClaimFile, PaperWording

if TYPE_CHECKING:
    from ledger.manuscript import Manuscript

_LEAST_LIKENESS = 0.6  # of a statement without a label to what it was


def read_wordings(
    followed: list[Claim],
    claims: Mapping[str, Claim],
    files: Mapping[str, ClaimFile],
    records: list[Accepted],
    papers: Manuscripts,
) -> dict[str, list[PaperWording]]:
    """By id, for those `followed` whose file names a manuscript and whose `source` labels a statement."""
    by_label: dict[str, list[Accepted]] = {}
    for record in records:
        by_label.setdefault(record.label, []).append(record)
    by_paper: dict[str, list[Claim]] = {}
    for claim in followed:
        if "manuscript" in files[claim.file]:
            by_paper.setdefault(json.dumps(files[claim.file]["manuscript"]), []).append(claim)
    wordings: dict[str, list[PaperWording]] = {}
    for paper, own in by_paper.items():
        sources = {claim.source: claim.source in by_label for claim in own}
        at = Place(own[0].file, 1, 1)
        found = papers.derived(json.loads(paper), at, f"wordings {sources}", partial(_look_up, sources))
        if found is None:
            continue
        for claim in own:
            for label, where, text in found["sources"][claim.source]:
                candidates = _records_of(claim, by_label.get(label, []), claims)
                # Of several, as after a merge, one that differs counts.
                accepted = max((record.text for record in candidates), key=text.__ne__, default="")
                wording: PaperWording = {
                    "label": label,
                    "where": where,
                    "current": text,
                    "accepted": accepted,
                }
                if not where and accepted and label.startswith("unlabelled:"):
                    _find_unlabelled(wording, found["unlabelled"], records)
                if text or accepted or not where:
                    wordings.setdefault(claim.id, []).append(wording)
    return wordings


def _look_up(sources: Mapping[str, bool], manuscript: "Manuscript") -> dict[str, Any]:
    from ledger.manuscript.statements import Statements

    statements = Statements(manuscript)

    def described(labels: Iterable[str]) -> list[tuple[str, str, str]]:
        return [(label, statements.where(label), statements.wording(label)) for label in labels]

    return {
        "sources": {
            source: described(statements.labels_in(source, is_label=is_label))
            for source, is_label in sources.items()
        },
        "unlabelled": described(label for label in statements.unlabelled() if label not in sources),
    }


def _records_of(claim: Claim, records: list[Accepted], claims: Mapping[str, Claim]) -> list[Accepted]:
    """A claim that was renamed or split takes over what was accepted for its label."""
    return (
        [record for record in records if claim.id in record.claims]
        or [record for record in records if claims.keys().isdisjoint(record.claims)]
        or [record for record in records if record.file == file_beside(claim.file)]
        or records
    )


def _find_unlabelled(wording: PaperWording, unclaimed: list[list[str]], records: list[Accepted]) -> None:
    """A statement without a label is known by a digest, which any edit changes. Take the most like it."""
    from difflib import SequenceMatcher

    others = {record.text for record in records} - {wording["accepted"]}
    words = wording["accepted"].split()
    candidates = [candidate for candidate in unclaimed if candidate[2] == wording["accepted"]] or unclaimed
    likeness, label, where, text = max(
        (
            (SequenceMatcher(None, words, text.split(), autojunk=False).ratio(), label, where, text)
            for label, where, text in candidates
            if text not in others
        ),
        default=(0, "", "", ""),
    )
    if likeness >= _LEAST_LIKENESS:
        wording.update({"where": where, "current": text, "found_as": label})
