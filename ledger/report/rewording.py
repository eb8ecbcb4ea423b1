"""A change to the paper's wording, word by word."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ledger.records import ClaimFile, Entry, PaperWording

_CONTEXT = 25  # unchanged words that are shown on each side of a change
_MOST_COMPARED = 3_000  # words. Past that, common words are not matched, which is quicker.
_FORMULA = re.compile(r"((?<!\\)\$(?:\\.|[^\\$])*\$)")


class Run(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str
    in_formula: bool = False  # where it starts


def runs(old: str, new: str) -> Iterator[Run]:
    before, after = old.split(), new.split()
    in_formula = False
    for tag, start, end, new_start, new_end in _opcodes(before, after):
        removed, added = " ".join(before[start:end]), " ".join(after[new_start:new_end])
        if tag == "equal":
            yield Run("same", added, in_formula)
        else:
            yield from (run for run in (Run("removed", removed), Run("added", added)) if run.text)
        in_formula ^= len(re.findall(r"(?<!\\)\$", added)) % 2 == 1


def _opcodes(before: list[str], after: list[str]) -> list[tuple[str, int, int, int, int]]:
    return list(SequenceMatcher(None, before, after, autojunk=len(after) > _MOST_COMPARED).get_opcodes())


def shortened(run: Run) -> str:
    words = run.text.split()
    is_long = run.kind == "same" and len(words) > 2 * _CONTEXT + 5
    return " ".join([*words[:_CONTEXT], "…", *words[-_CONTEXT:]]) if is_long else run.text


def marked(old: str, new: str) -> str:
    """As git marks words: `[-removed-] {+added+}`."""
    marks = {"same": ("", ""), "removed": ("[-", "-]"), "added": ("{+", "+}")}
    return " ".join(shortened(run).join(marks[run.kind]) for run in runs(old, new))


def pieces(run: Run) -> Iterator[tuple[str, bool]]:
    """The parts of a run, each with whether it is a whole formula, which can be typeset."""
    text = run.text
    if run.in_formula:
        head, dollar, text = text.partition("$")
        yield head + dollar, False
    for index, part in enumerate(_FORMULA.split(text)):
        yield part, index % 2 == 1


def changed(entry: Entry) -> list[PaperWording]:
    """The statements of a claim that were accepted once, and now read otherwise or are gone."""
    return [
        wording for wording in entry.get("wording", []) if wording["accepted"] not in ("", wording["current"])
    ]


def unfollowed(files: Mapping[str, ClaimFile]) -> list[str]:
    """How to turn on `manuscript`, for each file that `import` drafted without it."""
    return [
        f"{name} does not follow its paper, so a reworded theorem goes unnoticed. "
        f"Add the line `manuscript: {file['drafted_from']}` at its top, and run `ledger accept`."
        for name, file in files.items()
        if "drafted_from" in file and "manuscript" not in file
    ]
