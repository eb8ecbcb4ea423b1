"""An SVG badge with a row for each paper. A row is green only if all its claims hold as stated."""

from html import escape

from ledger.records import Document, Run
from ledger.report.standing import LABELS, Paper, papers

_GREEN, _BLUE, _RED, _GREY = "#1a7441", "#1c549e", "#b3261e", "#555b64"
_CHARACTER_WIDTH, _PADDING, _ROW_HEIGHT = 6.1, 6, 20
_MOST_ROWS, _LONGEST_NAME = 8, 40


def badge(document: Document) -> str:
    shown = papers(document)
    if not 0 < len(shown) <= _MOST_ROWS:
        shown = [Paper("Claims", document["claims"])]
    rows = [(_name(paper), *_message(paper, document["run"])) for paper in shown]
    left, right = (max(_width(row[column]) for row in rows) + 2 * _PADDING for column in (0, 1))
    height = len(rows) * (_ROW_HEIGHT + 1) - 1
    title = "\n".join(f"{name}: {message}" for name, message, _ in rows)
    body = "".join(
        f"""<g transform="translate(0 {index * (_ROW_HEIGHT + 1)})">
<rect width="{left}" height="{_ROW_HEIGHT}" fill="#33373f"/>
<rect x="{left}" width="{right}" height="{_ROW_HEIGHT}" fill="{colour}"/>
<text x="{_PADDING}" y="14" textLength="{_width(name)}">{escape(name)}</text>
<text x="{left + _PADDING}" y="14" textLength="{_width(message)}">{message}</text>
</g>
"""
        for index, (name, message, colour) in enumerate(rows)
    )
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="{height}" role="img">
<title>{escape(title)}</title>
<clipPath id="corners"><rect width="{left + right}" height="{height}" rx="3"/></clipPath>
<g clip-path="url(#corners)" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
{body}</g>
</svg>
"""


def _name(paper: Paper) -> str:
    name = "".join(character if character.isprintable() else " " for character in paper.name)
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def _message(paper: Paper, run: Run) -> tuple[str, str]:
    """The row's words and its colour."""
    own, added = paper.own, paper.added
    counts = [f"{count:,} {LABELS[name]}" for name, count in own.counts.items() if count and name != "stated"]
    parts = [", ".join([f"{own.counts['stated']:,} of {own.total:,} hold as stated", *counts])]
    if own.holding:
        parts.append(own.strength)
    if added.total:
        parts.append(f"{added.holding:,} of {added.total:,} added hold")
    colour = _GREEN if own.counts["stated"] == own.total and added.holding == added.total else _BLUE
    if run["selection"]:
        parts, colour = [*parts, "partial run"], _GREY
    if not run["passed"]:
        parts, colour = [*parts, "gate failed"], _RED
    return " · ".join(parts), colour


def _width(text: str) -> int:
    return round(len(text) * _CHARACTER_WIDTH)
