"""What one claim file holds, whatever the others do. Kept as text, it lets an unchanged file be skipped."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import orjson

from ledger.read.faults import Fault, Faults, Place
from ledger.read.forking import in_forks
from ledger.read.keys import LINK_KEYS
from ledger.read.model import Check, Claim, Draft
from ledger.records import ClaimFile

_WORTH_FORKING = 200_000  # characters


class Memo(Protocol):
    """Gives what `compute` gave for this key before, if it has that."""

    def __call__(self, key: str, compute: Callable[[], str]) -> str: ...
    def __contains__(self, key: str) -> bool: ...


@dataclass
class Contents:
    faults: Faults = field(default_factory=Faults)
    header: ClaimFile | None = None
    drafts: list[Draft] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # its words, if it could not be parsed


def contents_of(texts: dict[str, str], memo: Memo | None) -> list[Contents]:
    """Of each file, given its text."""
    if memo is None:
        return [_parse(file, text) for file, text in texts.items()]
    keys = {file: f"contents {file!a} {text}" for file, text in texts.items()}
    parsed: dict[str, Contents] = {}

    def parse_and_pack(file: str) -> str:
        parsed[file] = _parse(file, texts[file])
        return orjson.dumps(parsed[file], default=list).decode()

    new = [file for file in texts if keys[file] not in memo]
    is_much = len(new) > 1 and sum(len(texts[file]) for file in new) > _WORTH_FORKING
    ready = in_forks(parse_and_pack, new) if is_much else {}

    def contents(file: str) -> Contents:
        packed = memo(keys[file], lambda: ready.get(file) or parse_and_pack(file))
        return parsed.get(file) or _unpack(orjson.loads(packed))

    return list(map(contents, texts))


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
