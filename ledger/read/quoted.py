"""Fills each claim's reported values with the numbers that it quotes from its manuscript."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from ledger.printed import UnreadableNumber, is_readable, plain
from ledger.printed.anchors import number_after, places_of
from ledger.printed.names import has_heading
from ledger.read.faults import Faults, Place, UnreadableLedger
from ledger.read.manuscripts import Manuscripts
from ledger.read.model import Claim, Ledger, Quote
from ledger.records import ClaimFile, ManuscriptSource, PrintedTable

if TYPE_CHECKING:
    from ledger.manuscript import Manuscript

_MOST_LISTED = 8


def quote_numbers(
    claims: Iterable[Claim], files: Mapping[str, ClaimFile], manuscripts: Manuscripts, faults: Faults
) -> None:
    papers: dict[str, _Paper] = {}
    for claim in claims:
        for quote in claim.quotes:
            at = Place(claim.file, quote["line"], quote["column"])
            if quote["kind"] == "unreadable":
                continue
            if (source := files[claim.file].get("manuscript")) is None:
                faults.add(
                    at, f"`{quote['kind']}` reads the paper. Name it atop this file: `manuscript: paper.tex`."
                )
                continue
            paper = papers.setdefault(repr(source), _Paper(source, manuscripts, faults))
            (paper.read_table if quote["kind"] == "table" else paper.read_number)(claim, quote, at)


def refuse_unreadable_numbers(ledger: Ledger) -> None:
    """For `lint`. A ledger with such a value still opens, since a check may compare it as text."""
    faults = Faults()
    for claim in ledger.claims.values():
        for quote in claim.quotes:
            if quote["kind"] == "unreadable":
                at = Place(claim.file, quote["line"], quote["column"])
                faults.add(
                    at, f"{UnreadableNumber(quote['text'])} If it is no number, write {{text: '...'}}."
                )
    if faults:
        raise UnreadableLedger(faults)


def values_of(table: PrintedTable) -> dict[str, str]:
    return {
        cell["name"]: cell["text"]
        for grid in table["grids"]
        for row in grid
        for cell in row
        if "name" in cell
    }


def unreadable_in(table: PrintedTable) -> list[str]:
    return [
        cell["name"] for grid in table["grids"] for row in grid for cell in row if "is_unreadable" in cell
    ]


class _Paper:
    def __init__(self, source: ManuscriptSource, manuscripts: Manuscripts, faults: Faults) -> None:
        self._source, self._manuscripts, self._faults = source, manuscripts, faults
        self._answers: dict[str, Any] = {}

    def _ask(self, at: Place, question: str, answer: Any) -> Any:
        if question not in self._answers:
            self._answers[question] = self._manuscripts.derived(self._source, at, question, answer)
        return self._answers[question]

    def read_table(self, claim: Claim, quote: Quote, at: Place) -> None:
        if (table := self._table(quote["text"], at)) is None:
            return
        every, unreadable = values_of(table), unreadable_in(table)
        for heading in (*quote["only"], *quote["skip"]):
            if not any(has_heading(name, heading) for name in every):
                headings = [part for name in every for part in (*name.split(", "), name)]
                self._faults.unknown(at, "heading", heading, headings, f"Its cells are {_listed(every)}.")
                return
        values = {
            name: text
            for name, text in every.items()
            if (not quote["only"] or any(has_heading(name, heading) for heading in quote["only"]))
            and not any(has_heading(name, heading) for heading in quote["skip"])
        }
        if not values:
            self._faults.add(
                at, f"{quote['text']} at {table['where']} gives no number to check. Remove `table`."
            )
        for name, text in values.items():
            if name in claim.reported:
                self._faults.add(at, f"{name!r} is a cell of the table. Remove it from `reported`.")
            elif name in unreadable:
                advice = "To leave the cell unchecked, write `table: {label: ..., skip: [...]}`."
                self._faults.add(
                    at, f"{table['where']}: in the cell {name!r}, {UnreadableNumber(text)} {advice}"
                )
        claim.reported, claim.table = values | claim.reported, table

    def _table(self, label: str, at: Place) -> PrintedTable | None:
        tables: list[PrintedTable] | None = self._ask(at, "tables", _tables)
        found = [table for table in tables or () if label in table["labels"]]
        if tables is not None and not found:
            labels = [label for table in tables for label in table["labels"]]
            known = f"The paper's tables are {_listed(labels)}." if labels else "The paper has no tabular."
            self._faults.unknown(at, "table", label, labels, known)
        elif len(found) > 1:
            places = " and ".join(table["where"] for table in found[:2])
            self._faults.add(at, f"the tables at {places} are both {label}. Give each a \\label of its own.")
        elif found and "problem" in found[0]:
            self._faults.add(at, f"cannot read the table {label}: {found[0]['problem']}")
        elif found:
            return found[0]
        return None

    def read_number(self, claim: Claim, quote: Quote, at: Place) -> None:
        if (paragraphs := self._ask(at, "paragraphs", _paragraphs)) is None:
            return
        typed, texts = quote["text"], [text for text, _, _ in paragraphs]
        has_macros = re.search(r"\\[A-Za-z]", typed)
        words = self._ask(at, f"words {typed}", partial(_printed, typed)) if has_macros else plain(typed)
        places = places_of(words or "", texts)
        if not places:
            self._faults.add(at, f"the words {typed!r} are not in the paper. Copy them from it again.")
            return
        if len(places) > 1:
            wheres = _listed(dict.fromkeys(paragraphs[number][1] for number, _ in places))
            times = "twice" if len(places) == 2 else f"{len(places):,} times"
            self._faults.add(
                at, f"the words {typed!r} stand {times} in the paper, from {wheres}. Give more words."
            )
            return
        number, end = places[0]
        text, where, _ = paragraphs[number]
        if (span := number_after(text, end)) is None:
            self._faults.add(
                at, f"{where}: no number follows {typed!r} in that paragraph. Choose other words."
            )
        elif command := re.search(r"\\[A-Za-z]+", text[end : span[0]]):
            problem = f"{command[0]} follows {typed!r}, and what it prints is not known"
            self._faults.add(at, f"{where}: {problem}. Define it in the paper, or choose words after it.")
        elif not is_readable(value := text[slice(*span)]):
            self._faults.add(at, f"{where}: after {typed!r}, {UnreadableNumber(value)}")
        else:
            claim.reported[quote["name"]] = value


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return "; ".join(names[:_MOST_LISTED]) + (
        f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
    )


# These load the reader of TeX, which an unchanged paper does not need.


def _tables(manuscript: "Manuscript") -> Any:
    from ledger.manuscript.tables import tables_of

    return tables_of(manuscript)


def _paragraphs(manuscript: "Manuscript") -> Any:
    from ledger.manuscript.prose import paragraphs_of

    return paragraphs_of(manuscript)


def _printed(words: str, manuscript: "Manuscript") -> str:
    from ledger.manuscript.prose import as_printed_in

    return as_printed_in(manuscript, words)
