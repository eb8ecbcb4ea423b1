"""The files `claims/*.wording.txt`, which keep each statement's wording as it was last accepted."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from textwrap import fill
from typing import NamedTuple

from ledger.read.faults import Faults, Place

SUFFIX = ".wording.txt"
_HEADER = "# The paper's wording, as it was last accepted. `ledger accept` writes this file; commit it.\n"
_ENTRY = re.compile(r"label: (?P<label>.+)\nclaims: (?P<claims>.+)(?P<text>(?:\n[ \t]+\S.*)+)")
_IGNORED = re.compile(r"(?:\s|#.*)*")


class Accepted(NamedTuple):
    label: str
    claims: tuple[str, ...]  # the ids for which it was accepted
    text: str
    file: str


def file_beside(claim_file: str) -> str:
    return f"{PurePosixPath(claim_file).with_suffix('')}{SUFFIX}"


def read_accepted(file: str, text: str, faults: Faults) -> list[Accepted]:
    records, position = [], 0
    while (ignored := _IGNORED.match(text, position)) and (position := ignored.end()) < len(text):
        entry = _ENTRY.match(text, position)
        if entry is None:
            faults.add(
                Place(file, text.count("\n", 0, position) + 1, 1),
                "this is no accepted wording. After a merge conflict, keep either side.",
            )
            break
        claims, wording = tuple(entry["claims"].split()), " ".join(entry["text"].split())
        records.append(Accepted(entry["label"].strip(), claims, wording, file))
        position = entry.end()
    return records


def written(records: Iterable[Accepted]) -> str:
    """A file's text. Claims that accepted the same wording of a label share an entry."""
    claims: dict[tuple[str, str], list[str]] = {}
    for record in records:
        claims.setdefault((record.label, record.text), []).extend(record.claims)
    return _HEADER + "".join(
        f"\nlabel: {label}\nclaims: {' '.join(names)}\n{_wrapped(text)}\n"
        for (label, text), names in claims.items()
    )


def _wrapped(text: str) -> str:
    return fill(
        text, 100, initial_indent="  ", subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
