"""One claim on both sides of a diff."""

from dataclasses import dataclass
from functools import cached_property

from ledger import tex
from ledger.outcomes import HOLDING
from ledger.records import Document, Entry


@dataclass(frozen=True)
class Pair:
    old: Entry
    new: Entry
    old_macros: dict[str, str]
    new_macros: dict[str, str]

    @property
    def id(self) -> str:
        return self.new["id"]

    @property
    def stopped_holding(self) -> bool:
        return holds(self.old) and not holds(self.new)

    @cached_property
    def rewording(self) -> tuple[str, str] | None:
        """The two statements, unless they only wrap differently. A changed macro changes what uses it."""
        typed = self.old["statement"], self.new["statement"]
        if typed[0].split() != typed[1].split():
            return typed
        if self.old_macros == self.new_macros:
            return None
        meant = _written_out(typed[0], self.old_macros), _written_out(typed[1], self.new_macros)
        return meant if meant[0].split() != meant[1].split() else None

    @cached_property
    def paper_rewordings(self) -> list[tuple[str, str]]:
        """The paper's own statements before and after, whether or not the change has been accepted."""
        before = {
            wording["label"]: wording["accepted"] or wording["current"]
            for wording in self.old.get("wording", [])
        }
        texts = [
            (before.get(wording["label"], wording["accepted"]), wording["current"])
            for wording in self.new.get("wording", [])
        ]
        return [(old, new) for old, new in texts if old and old != new]

    @property
    def same_checks(self) -> bool:
        old, new = (
            [(check["check"], check.get("source"), check.get("typed")) for check in entry["checks"]]
            for entry in (self.old, self.new)
        )
        return sorted(old, key=repr) == sorted(new, key=repr)


def holds(entry: Entry) -> bool:
    return entry["verdict"] in HOLDING


def entries(document: Document | None) -> dict[str, Entry]:
    return (
        {entry["id"]: entry for entry in (*document["claims"], *document["hypotheses"])} if document else {}
    )


def pairs(before: Document | None, after: Document) -> list[Pair]:
    if before is None:
        return []
    old = entries(before)
    return [
        Pair(
            old[name],
            new,
            before["files"][old[name]["file"]]["macros"],
            after["files"][new["file"]]["macros"],
        )
        for name, new in entries(after).items()
        if name in old
    ]


def _written_out(text: str, macros: dict[str, str]) -> str:
    return "".join(
        part if isinstance(part, str) else f"${tex.expand(part.tex, macros)}$" for part in tex.split(text)
    )
