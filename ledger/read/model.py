"""A ledger as it was read, before anything runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from ledger.outcomes import OutsideKind, Status, Verdict
from ledger.read.faults import Place
from ledger.read.settings import Settings
from ledger.records import Citation, ClaimFile, PaperWording, PrintedTable

QuoteKind = Literal["table", "after", "unreadable"]


class Check(NamedTuple):
    form: Literal["function", "formula", "pytest", OutsideKind]
    target: str  # "module:function", the formula, or "path::name"
    options: Mapping[str, Any] | None = None  # the other keys of its form, as JSON data
    crosscheck: bool = False


class Quote(TypedDict):
    """Where a claim file asks for the paper's numbers, or types one that cannot be read."""

    kind: QuoteKind
    text: str  # the table's label, the words before the number, or the number
    name: str  # of the reported value, if it is one
    line: int
    column: int
    only: NotRequired[list[str]]  # the headings that choose a table's cells
    skip: NotRequired[list[str]]


@dataclass(slots=True)
class Claim:
    """A claim or, with the status "hypothesis", an open hypothesis."""

    id: str
    status: Status | Literal["hypothesis"]
    statement: str
    file: str
    line: int
    checks: tuple[Check, ...] = ()  # with its crosschecks last
    title: str = ""
    source: str = ""
    scope: str = ""
    note: str = ""
    added: bool = False
    amended: str = ""
    uses: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    see: tuple[str, ...] = ()
    reported: dict[str, str] = field(default_factory=dict)
    misprints: dict[str, str] = field(default_factory=dict)  # with them, it expects to be refuted
    quotes: list[Quote] = field(default_factory=list)
    table: PrintedTable | None = None
    expect: Verdict | None = None
    because: str = ""
    timeout: float | None = None


class Draft(NamedTuple):
    """A claim whose links to others have yet to be checked."""

    claim: Claim
    place: Place  # of its id
    status_place: Place | None  # None unless it has a valid status
    links: dict[str, dict[str, Place]]  # for each link key, where each name stands


@dataclass(frozen=True)
class Ledger:
    root: Path
    settings: Settings
    claims: dict[str, Claim]  # with the hypotheses, in file order
    order: list[str]  # every id, after all that it rests on
    files: dict[str, ClaimFile]
    citations: dict[str, Citation]
    wordings: dict[str, list[PaperWording]] = field(default_factory=dict)  # by id
    wording_files: dict[str, set[str]] = field(default_factory=dict)  # each with the ids that it lists
