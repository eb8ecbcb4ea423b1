"""A ledger as it was read, before anything runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ledger.outcomes import Status, Verdict
from ledger.read.faults import Place
from ledger.read.settings import Settings
from ledger.records import Citation, ClaimFile


class Check(NamedTuple):
    form: Literal["function", "formula", "pytest"]
    target: str  # "module:function", the formula, or "path::name"
    options: Mapping[str, Any] | None = None  # the other keys of its form, as JSON data
    crosscheck: bool = False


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
