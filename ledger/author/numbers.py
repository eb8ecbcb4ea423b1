"""A paper's tables of results and the numbers in its abstract, for `import` and `coverage`."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.manuscript import Manuscript
from ledger.manuscript.prose import as_printed_in, paragraphs_of
from ledger.manuscript.tables import tables_of
from ledger.printed import is_readable, numbers_in
from ledger.printed.anchors import number_after, places_of, words_before
from ledger.read import Claim, Ledger
from ledger.read.quoted import unreadable_in, values_of
from ledger.records import PrintedTable
from ledger.report.wording import counted

_ITEM = re.compile(r"\([1-9]\)")  # of a list in running text
_FEWEST_WITHOUT_CAPTION = 4  # numbers. A bare tabular with fewer is probably layout.


@dataclass
class NumberCoverage:
    gaps: list[str] = field(default_factory=list)
    totals: list[str] = field(default_factory=list)
    covered: int = 0  # tables and numbers of the text that some claim quotes


def quoting_claims(ledger: Ledger | None, manuscript: Manuscript) -> list[Claim]:
    """Those that take numbers from this very paper."""
    if ledger is None:
        return []
    files = {
        name
        for name, file in ledger.files.items()
        if "manuscript" in file
        and os.path.isfile(path := ledger.root / file["manuscript"]["file"])
        and path.samefile(manuscript.path)
    }
    return [claim for claim in ledger.claims.values() if claim.quotes and claim.file in files]


def tables_of_results(manuscript: Manuscript, claims: list[Claim]) -> list[tuple[PrintedTable, list[Claim]]]:
    """Each with its claims. Subtables count apart if each has a label, unless a claim takes them whole."""
    by_label: dict[str, list[Claim]] = {}
    for claim in claims:
        if claim.table:
            by_label.setdefault(claim.table["labels"][0], []).append(claim)
    families: list[list[PrintedTable]] = []
    for table in tables_of(manuscript):
        if not table.get("is_part"):
            families.append([])
        families[-1].append(table)
    tables = [
        table
        for whole, *parts in families
        for table in (parts if whole["labels"][0] not in by_label and _make_up(parts, whole) else [whole])
    ]
    return [
        (table, by_label.get(table["labels"][0], []))
        for table in tables
        if table["labels"][0] in by_label or "problem" in table or _has_results(table)
    ]


def _make_up(parts: list[PrintedTable], whole: PrintedTable) -> bool:
    return sum(len(part["grids"]) for part in parts) == len(whole["grids"]) > 0 and all(map(label_of, parts))


def label_of(table: PrintedTable) -> str:
    """Its own, if it has one."""
    return "" if table["labels"][0].startswith("unlabelled:") else table["labels"][0]


def _has_results(table: PrintedTable) -> bool:
    fewest = 1 if table["caption"] or label_of(table) else _FEWEST_WITHOUT_CAPTION
    values = values_of(table).values()
    return len(values) >= fewest and any(is_readable(text) or text[:1].isdigit() for text in values)


def tables_to_draft(ledger: Ledger | None, manuscript: Manuscript) -> tuple[list[PrintedTable], list[str]]:
    """The tables of results that no claim has, and a remark on each that cannot be taken whole."""
    found = tables_of_results(manuscript, quoting_claims(ledger, manuscript))
    labels = [table["labels"][0] for table, _ in found]
    tables, remarks = [], []
    for table in (table for table, claims in found if not claims):
        label, values, unread = table["labels"][0], values_of(table), unreadable_in(table)
        if "problem" in table:
            remarks.append(f"The table {label} was not drafted: {table['problem']}")
        elif labels.count(label) > 1:
            remarks.append(f"{table['where']}: another table is {label} too. Give each a \\label of its own.")
        elif len(unread) == len(values):
            remarks.append(
                f"{table['where']}: {label} was not drafted: {values[unread[0]]!r} cannot be read."
            )
        else:
            tables.append(table)
            if unread:
                count, example = counted(len(unread), "cell"), values[unread[0]]
                remarks.append(
                    f"{table['where']}: {label} skips {count} that cannot be read, as {example!r}."
                )
    return tables, remarks


def table_key(table: PrintedTable) -> Any:
    """The value of `table` in its draft."""
    unread = unreadable_in(table)
    return {"label": table["labels"][0], "skip": unread} if unread else table["labels"][0]


def table_statement(table: PrintedTable) -> str:
    """As plain text, in which nothing opens a formula."""
    caption = table["caption"].replace("\\", "").replace("$", r"\$")
    return caption or "The numbers in this table are what the experiment gives."


def number_coverage(ledger: Ledger, manuscript: Manuscript) -> NumberCoverage:
    claims, result = quoting_claims(ledger, manuscript), NumberCoverage()
    tables = tables_of_results(manuscript, claims)
    for table, owners in tables:
        result.gaps += _table_gaps(table, owners)
    result.covered = sum(bool(owners) for _, owners in tables)
    if tables:
        result.totals.append(
            f"{result.covered:,} of {counted(len(tables), 'table')} of results in the ledger."
        )
    _cover_abstract(result, manuscript, claims)
    return result


def _table_gaps(table: PrintedTable, claims: list[Claim]) -> Iterator[str]:
    subject = f"the table {table['labels'][0]}" if label_of(table) else "a table without a label"
    values = values_of(table)
    if not claims:
        size = table.get("problem") or counted(len(values), "number")
        yield f"{table['where']}: no claim for {subject} ({size})."
    elif not any(claim.checks for claim in claims):
        yield f"{table['where']}: no check yet for {subject}. Bind one to its claim."
    elif left := [
        name for name in values if not any(name in claim.reported for claim in claims if claim.checks)
    ]:
        count = f"{len(left):,} of the {counted(len(values), 'number')}"
        yield f"{table['where']}: no claim checks {count} in {subject}, such as {left[0]!r}."


def _cover_abstract(result: NumberCoverage, manuscript: Manuscript, claims: list[Claim]) -> None:
    paragraphs = paragraphs_of(manuscript)
    texts = [paragraph.text for paragraph in paragraphs]
    quoted: dict[tuple[int, int], list[Claim]] = {}  # by the paragraph, and where in it the number starts
    for claim in claims:
        for words in (quote["text"] for quote in claim.quotes if quote["kind"] == "after"):
            for at, end in places_of(as_printed_in(manuscript, words), texts):
                if span := number_after(texts[at], end):
                    quoted.setdefault((at, span[0]), []).append(claim)
    result.covered += len(quoted)
    numbers = [
        (at, number)
        for at, paragraph in enumerate(paragraphs)
        if paragraph.in_abstract
        for number in numbers_in(texts[at])
        if not _ITEM.match(texts[at], max(number.start() - 1, 0))
    ]
    for at, number in numbers:
        where, owners = paragraphs[at].where, quoted.get((at, number.start()))
        if not owners:
            anchor = (words_before(texts, at, number.span()) or "").replace("'", "''")
            advice = f" Report it as {{after: '{anchor}'}}." if anchor and is_readable(number[0]) else ""
            result.gaps.append(f"{where}: no claim for the {number[0]} in the abstract.{advice}")
        elif not any(claim.checks for claim in owners):
            result.gaps.append(
                f"{where}: no check yet for the {number[0]} in the abstract. Bind one to {owners[0].id}."
            )
    if numbers:
        count = sum((at, number.start()) in quoted for at, number in numbers)
        result.totals.append(f"{count:,} of {counted(len(numbers), 'number')} of the abstract in the ledger.")
