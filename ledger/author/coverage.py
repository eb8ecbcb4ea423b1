"""`ledger coverage`: are the theorems, tables and abstract in the ledger, and is every claim in the paper?"""

from dataclasses import dataclass

from ledger.author.matching import Matching
from ledger.author.numbers import NumberCoverage, number_coverage
from ledger.errors import LedgerError
from ledger.manuscript import Manuscript, Theorem
from ledger.manuscript.wording import title_of
from ledger.read import Claim, Ledger
from ledger.report.rewording import unfollowed
from ledger.report.wording import counted


@dataclass(frozen=True)
class Coverage:
    manuscript: Manuscript
    unclaimed: list[Theorem]
    lost: list[tuple[Claim, str]]  # a claim, and its label that is gone
    uncompared: list[Claim]  # their source is no label
    advice: list[str]
    numbers: NumberCoverage
    covers_something: bool

    @property
    def passed(self) -> bool:
        return self.covers_something and not (self.unclaimed or self.lost)

    def __str__(self) -> str:
        lines = [
            *self.manuscript.remarks(has_tables=self.numbers.covered > 0),
            *(f"{theorem.where}: no claim for the {theorem.description}." for theorem in self.unclaimed),
            *(
                f"{claim.file}:{claim.line}: the source of {claim.id}, {label}, is not in the paper."
                for claim, label in self.lost
            ),
        ]
        total = len(self.manuscript.theorems)
        lines += self.numbers.gaps
        if total:
            lines.append(f"{total - len(self.unclaimed):,} of {counted(total, 'statement')} in the ledger.")
        lines += self.numbers.totals
        if not (self.covers_something or self.unclaimed):
            lines.append("Nothing in this paper is covered. `ledger import` drafts claims for its tables.")
        if self.uncompared:
            lines.append(
                f"Not compared, for want of a label as `source`: {counted(len(self.uncompared), 'claim')}."
            )
        if self.unclaimed:
            lines.append(
                "Draft the missing claims with `ledger import`, or put each label in a claim's `source`."
            )
        if self.lost:
            lines.append(
                "Update each lost `source`, or remove its claim. With several papers, give --paper NAME."
            )
        return "\n".join([*lines, *self.advice])


def coverage(ledger: Ledger, manuscript: Manuscript, *, paper: str | None = None) -> Coverage:
    papers = sorted({file["paper"] for file in ledger.files.values()})
    if paper is not None and paper not in papers:
        raise LedgerError(
            f"No claim file has `paper: {paper}`. The papers are {', '.join(map(repr, papers))}."
        )
    matching = Matching(ledger, manuscript, paper, title_of(manuscript))
    unclaimed = [theorem for theorem in manuscript.theorems if not matching.claims_of(theorem)]
    numbers = number_coverage(ledger, manuscript)
    has_excerpt = any(matching.claims_at(label) for label in manuscript.excerpts)
    return Coverage(
        manuscript,
        unclaimed,
        lost=[(claim, label) for claim in matching.claims for label in matching.lost_labels(claim)],
        uncompared=[claim for claim in matching.claims if not matching.labels_of(claim)],
        advice=unfollowed(ledger.files),
        numbers=numbers,
        covers_something=len(unclaimed) < len(manuscript.theorems) or numbers.covered > 0 or has_excerpt,
    )
