"""What one claim file holds, whatever the others do. Kept as text, it lets an unchanged file be skipped."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import orjson

from ledger.read.faults import Fault, Faults, Place
from ledger.read.keys import LINK_KEYS
from ledger.read.model import Check, Claim, Draft
from ledger.records import ClaimFile

Memo = Callable[[str, Callable[[], str]], str]


@dataclass
class Contents:
    faults: Faults = field(default_factory=Faults)
    header: ClaimFile | None = None
    drafts: list[Draft] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # its words, if it could not be parsed


def contents_of(file: str, text: str, memo: Memo | None) -> Contents:
    if memo is None:
        return _parse(file, text)
    parsed: list[Contents] = []

    def parse_and_pack() -> str:
        parsed.append(_parse(file, text))
        return orjson.dumps(parsed[0], default=list).decode()

    packed = memo(f"contents {file!a} {text}", parse_and_pack)
    return parsed[0] if parsed else _unpack(orjson.loads(packed))


def _parse(file: str, text: str) -> Contents:
    from ledger.read.claim_file import ClaimFileReader

    contents = Contents()
    contents.header, contents.drafts = ClaimFileReader(file, text, contents.faults).read() or (None, [])
    if contents.header is None:
        contents.unread = re.findall(r"[\w.:-]+", text)
    return contents


def _unpack(data: dict[str, Any]) -> Contents:
    return Contents(
        Faults(Fault(Place(*place), message) for place, message in data["faults"]),
        data["header"],
        [_unpack_draft(*draft) for draft in data["drafts"]],
        data["unread"],
    )


def _unpack_draft(fields: dict[str, Any], place: Any, status_place: Any, links: dict[str, Any]) -> Draft:
    fields["checks"] = tuple([Check(*check) for check in fields["checks"]])
    for key in LINK_KEYS:
        fields[key] = tuple(fields[key])
    places = {key: {name: Place(*at) for name, at in names.items()} for key, names in links.items()}
    return Draft(Claim(**fields), Place(*place), status_place and Place(*status_place), places)
