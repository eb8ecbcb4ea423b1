"""`ledger import`: a draft claim for each theorem, and each table of results, that has none."""

import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ledger.author import bibliography, numbers
from ledger.author.links import link
from ledger.author.matching import Matching
from ledger.author.writing import Block, add_files, claim_file, existing_ledger, filled, free_path
from ledger.errors import LedgerError
from ledger.manuscript import Manuscript, Theorem
from ledger.manuscript.statements import Statements
from ledger.manuscript.wording import Wording, title_of
from ledger.read import Check, Claim, Ledger, read_settings
from ledger.read.accepted import SUFFIX, Accepted, written
from ledger.records import PrintedTable
from ledger.report.rewording import unfollowed
from ledger.report.wording import counted

_ADVICE = "# Read each statement against the paper, mend its status and links, and bind a check to it.\n"
_AS_TYPED = "Some of its TeX cannot be typeset, and is shown as typed."
_LEAN_NAME = re.compile(r"(?:[^\s,«-]|«[^»]*»)+")
_CITATION_KEY = re.compile(r"[\w:./+-]+")


@dataclass(frozen=True)
class Import:
    manuscript: Manuscript
    drafts: list[Claim] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    unknown_commands: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [*self.manuscript.remarks(has_tables=any(draft.table for draft in self.drafts)), *self.advice]
        if known := len(self.manuscript.theorems) - sum(not draft.table for draft in self.drafts):
            lines.append(f"Already in the ledger, and left alone: {counted(known, 'statement')}.")
        if not self.drafts:
            return "\n".join([*lines, "Nothing to draft."])
        statuses = ", ".join(
            counted(n, status, "hypotheses" if status == "hypothesis" else status)
            for status, n in Counter(draft.status for draft in self.drafts).items()
        )
        lines.append(
            f"Drafted {counted(len(self.drafts), 'statement')} ({statuses}) in {', '.join(self.files)}."
        )
        if untypeset := [draft.id for draft in self.drafts if draft.note]:
            lines.append(f"TeX that cannot be typeset was left as plain text in: {', '.join(untypeset)}.")
        if self.unknown_commands:
            lines.append(
                f"Not understood, so check what stands for them: {', '.join(self.unknown_commands)}."
            )
        if unlabelled := [draft.id for draft in self.drafts if draft.source.startswith("unlabelled:")]:
            lines.append(
                f"Known by their wording only, until you give them a \\label: {', '.join(unlabelled)}."
            )
        if bound := sum(bool(draft.checks) for draft in self.drafts):
            lines.append(f"Bound to the Lean theorems that the blueprint names: {counted(bound, 'claim')}.")
        return "\n".join(
            [*lines, f"Each {'other ' * bool(bound)}claim is unchecked until you bind a check to it."]
        )


def import_manuscript(
    root: Path, manuscript: Manuscript, *, paper: str | None = None, encoding: str = "utf-8"
) -> Import:
    """Draft into a new file. No existing one is touched."""
    ledger = existing_ledger(root)
    title, advice = title_of(manuscript), unfollowed(ledger.files) if ledger else []
    matching = Matching(ledger, manuscript, paper, title)
    # A theorem that is restated under the same label is drafted once.
    missing = {t.sources[0]: t for t in reversed(manuscript.theorems) if not matching.claims_of(t)}
    theorems = list(reversed(missing.values()))
    tables, remarks = numbers.tables_to_draft(ledger, manuscript)
    advice += remarks
    if not (theorems or tables):
        return Import(manuscript, advice=advice)
    if ledger is None and not tables and all(theorem.status == "hypothesis" for theorem in theorems):
        raise LedgerError(
            f"{manuscript.path} has hypotheses but no theorem. Add a claim first: `ledger new ID`."
        )

    wording = Wording()
    existing = ledger.claims if ledger else {}
    taken = set(existing)
    drafts = {theorem: _draft(theorem, wording, taken) for theorem in theorems}
    every = [*drafts.values(), *(_table_draft(table, taken) for table in tables)]
    owners = manuscript.owners()

    def ids(labels: list[str]) -> list[str]:
        claims: list[Claim] = []
        for label in labels:
            owner = owners.get(label)
            if owner in drafts:
                claims.append(drafts[owner])
            else:
                claims += matching.claims_at(label) or (matching.claims_of(owner) if owner else [])
        return [claim.id for claim in claims]

    link(
        {draft.id: draft for draft in drafts.values()},
        existing,
        proofs={draft.id: ids(theorem.proof_references) for theorem, draft in drafts.items()},
        statements={draft.id: ids(theorem.statement_references) for theorem, draft in drafts.items()},
    )

    folder = root / read_settings(root).claims
    stem = _slug(manuscript.path.stem).replace(":", "-") or "paper"
    contents = {
        "paper": paper if paper is not None else _paper_in_use(ledger, matching, manuscript) or title or stem,
        "manuscript": _source(root, manuscript, encoding),
        "macros": dict(sorted(wording.macros.items())),
        "hypotheses": [_entry(draft) for draft in drafts.values() if draft.status == "hypothesis"],
        "claims": [_entry(draft) for draft in every if draft.status != "hypothesis"],
    }
    path = free_path(folder, stem, ".yaml")
    statements = Statements(manuscript)
    records = [
        Accepted(draft.source, (draft.id,), statements.wording(draft.source), "") for draft in drafts.values()
    ]
    files = {path: claim_file(folder, contents, _ADVICE)}
    if records:
        files[_wording_path(root, path, ledger)] = written(records)
    cited = {key for draft in drafts.values() for key in draft.cites} - set(
        ledger.citations if ledger else ()
    )
    if cited:
        files[free_path(folder, stem, ".bib")] = bibliography.entries(sorted(cited), manuscript, encoding)
    add_files(root, files)
    names = [path.relative_to(root).as_posix() for path in files]
    return Import(manuscript, every, names, sorted(wording.unknown), advice)


def _source(root: Path, manuscript: Manuscript, encoding: str) -> str | dict[str, Any]:
    """The value of `manuscript` by which `verify` reads the paper as it was read here."""
    file = Path(
        os.path.relpath(manuscript.path.parent.resolve() / manuscript.path.name, root.resolve())
    ).as_posix()
    options = filled({"encoding": encoding if encoding != "utf-8" else "", "env": manuscript.also})
    return {"file": file, **options} if options else file


def _wording_path(root: Path, claims: Path, ledger: Ledger | None) -> Path:
    """Beside the claim file. What deleted drafts have left under that name gives way."""
    path = claims.with_suffix(SUFFIX)
    listed = (
        ledger.wording_files.get(Path(os.path.relpath(path, root)).as_posix(), set()) if ledger else set()
    )
    if path.is_file() and not (ledger and listed & ledger.claims.keys()):
        path.unlink()
    return free_path(claims.parent, claims.stem, SUFFIX)


def _free_id(label: str, environment: str, taken: set[str]) -> str:
    name = stem = _slug(label.replace("unlabelled:", f"{environment}-")) or "claim"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def _table_draft(table: PrintedTable, taken: set[str]) -> Claim:
    name, statement = _free_id(table["labels"][0], "table", taken), numbers.table_statement(table)
    return Claim(name, "empirical", statement, file="", line=0, source=numbers.label_of(table), table=table)


def _draft(theorem: Theorem, wording: Wording, taken: set[str]) -> Claim:
    source = theorem.sources[0]
    cites = tuple(dict.fromkeys(filter(_CITATION_KEY.fullmatch, theorem.cites)))
    lean = theorem.lean if theorem.status != "hypothesis" else []
    untypeset = len(wording.untypeset)
    return Claim(
        id=_free_id(source, theorem.environment, taken),
        status="imported" if cites and theorem.status == "proved" else theorem.status,
        title=" ".join(wording.text(theorem.title, theorem.macros).split()),
        statement=wording.text(theorem.body, theorem.macros) or "(The paper's statement is empty.)",
        note=_AS_TYPED if len(wording.untypeset) > untypeset else "",
        source=source,
        cites=cites,
        checks=tuple(Check("lean", name) for name in dict.fromkeys(lean) if _LEAN_NAME.fullmatch(name)),
        file="",
        line=0,
    )


def _slug(label: str) -> str:
    plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.:-]+", "-", plain)[:100].strip("_.:-")


def _paper_in_use(ledger: Ledger | None, matching: Matching, manuscript: Manuscript) -> str:
    """The name under which the ledger already has some of these theorems."""
    claims = (claim for theorem in manuscript.theorems for claim in matching.claims_of(theorem))
    return next((ledger.files[claim.file]["paper"] for claim in claims if ledger), "")


def _entry(draft: Claim) -> dict[str, Any]:
    checks = [{check.form: check.target} for check in draft.checks]
    return filled(
        {
            "id": draft.id,
            "status": draft.status if draft.status != "hypothesis" else "",
            "title": draft.title,
            "source": draft.source,
            "statement": Block(draft.statement),
            **{key: getattr(draft, key) for key in ("uses", "assumes", "cites", "see", "note")},
            "table": draft.table and numbers.table_key(draft.table),
            "check": checks[0] if len(checks) == 1 else checks,
        }
    )
