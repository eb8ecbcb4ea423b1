"""The first stage: from a folder of YAML and BibTeX to a `Ledger`, or to every fault in it."""

from pathlib import Path

from ledger.read import links
from ledger.read.accepted import SUFFIX, Accepted, read_accepted
from ledger.read.citations import read_citations
from ledger.read.contents import Memo, contents_of
from ledger.read.faults import Faults, Place, UnreadableLedger
from ledger.read.manuscripts import Manuscripts
from ledger.read.model import Check, Claim, Draft, Ledger
from ledger.read.quoted import quote_numbers
from ledger.read.settings import Settings, find_root, read_settings
from ledger.read.sources import files_under, read_source
from ledger.read.wordings import read_wordings
from ledger.records import ClaimFile

__all__ = [
    "Check",
    "Claim",
    "Ledger",
    "Settings",
    "UnreadableLedger",
    "find_root",
    "read_ledger",
    "read_settings",
]


def read_ledger(
    root: Path, memo: Memo | None = None, *, work_tree: Path | None = None, for_verdicts: bool = True
) -> Ledger:
    """If `root` is a copy of a revision, `work_tree` supplies the files of a manuscript that git lacks.

    Unless it is `for_verdicts`, the paper's wording is looked up only where no label tells a statement.
    """
    root = root.resolve()
    settings = read_settings(root)
    faults = Faults()
    files: dict[str, ClaimFile] = {}
    claim_files: dict[str, str] = {}
    bibliographies: dict[str, str] = {}
    drafts: list[Draft] = []
    unread: set[str] = set()
    accepted: dict[str, list[Accepted]] = {}
    for file in files_under(root, settings.claims, faults):
        if file.endswith(SUFFIX):
            accepted[file] = read_accepted(file, read_source(root, file, faults) or "", faults)
        suffix = file.rpartition(".")[2].lower()
        if suffix not in ("yaml", "yml", "bib") or (text := read_source(root, file, faults)) is None:
            continue
        (bibliographies if suffix == "bib" else claim_files)[file] = text
    for file, contents in zip(claim_files, contents_of(claim_files, memo), strict=True):
        faults += contents.faults
        drafts += contents.drafts
        unread.update(contents.unread)
        if contents.header:
            files[file] = contents.header

    citations, unread_words = read_citations(bibliographies, memo, faults)
    unread.update(unread_words)
    manuscripts = Manuscripts([root, work_tree] if work_tree else [root], memo, faults)
    quote_numbers((draft.claim for draft in drafts), files, manuscripts, faults)
    by_id = links.index(drafts, faults)
    for draft in drafts:
        links.check_names(draft, by_id, citations, unread, faults)
    order = links.dependency_order(by_id, faults)
    links.check_statuses(by_id, order, faults)
    claims = {name: draft.claim for name, draft in by_id.items()}
    records = [record for own in accepted.values() for record in own]
    followed = [claim for claim in claims.values() if for_verdicts or "unlabelled:" in claim.source]
    wordings = read_wordings(followed, claims, files, records, manuscripts)
    if not faults and all(claim.status == "hypothesis" for claim in claims.values()):
        faults.add(Place(settings.claims, 1, 1), "there are no claims. Add one with `ledger new ID`.")
    if faults:
        raise UnreadableLedger(faults)
    listed = {file: {name for record in own for name in record.claims} for file, own in accepted.items()}
    return Ledger(root, settings, claims, order, files, citations, wordings, listed)
