"""Markdown in which a user's text stays text. It goes in code spans and fences, where GitHub sees no markup,
links, mentions or mathematics."""

import re
from collections.abc import Iterable

from ledger.report.rewording import runs, shortened

MAX_SPAN = 300  # characters
MAX_LINE = 2_000


def code(text: object, length: int = MAX_SPAN) -> str:
    content = _cut(str(text), length) or " "
    fence = _fence(content, 1)
    padding = " " if "`" in content else ""
    return f"{fence}{padding}{content}{padding}{fence}"


def codes(texts: Iterable[object]) -> str:
    return ", ".join(map(code, texts))


def replaced(before: str, after: str) -> str:
    """Two texts as a diff, indented for a list item. Each is cut to a stretch around the first difference."""
    before, after = " ".join(before.split()), " ".join(after.split())
    same = next(
        (n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b),
        min(len(before), len(after)),
    )
    if same > MAX_LINE // 2:
        before, after = "…" + before[same - 200 :], "…" + after[same - 200 :]
    fence = _fence(before + " " + after, 3)
    lines = [f"{fence}diff", f"- {_cut(before, MAX_LINE)}", f"+ {_cut(after, MAX_LINE)}", fence]
    return "".join(f"\n  {line}" for line in lines)


def word_by_word(before: str, after: str) -> str:
    """Removed words are struck out, and added ones bold."""
    marks = {"same": "", "removed": "~~", "added": "**"}
    return " ".join(
        f"{marks[run.kind]}{code(shortened(run), MAX_LINE)}{marks[run.kind]}" for run in runs(before, after)
    )


def _cut(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def _fence(content: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", content)), default=0))
