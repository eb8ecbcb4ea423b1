"""A table of the paper, with each number marked as matching, failing or unchecked."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ledger.records import Entry, PrintedCell, Value

Mark = Literal["matching", "failing", "unchecked"]


@dataclass(frozen=True)
class Cell:
    text: str
    columns: int
    is_heading: bool
    name: str = ""
    mark: Mark | None = None  # None unless it holds a number
    replayed: str = ""


@dataclass(frozen=True)
class MarkedTable:
    grids: list[list[list[Cell]]]
    counts: Counter[Mark]


def marked(entry: Entry) -> MarkedTable:
    """A cell fails if any check differs from it. One that no check decided is unchecked."""
    values: dict[str, Value] = {}
    for value in (value for check in entry["checks"] for value in check.get("values", ())):
        if "matches" in value and not (value["matches"] and value["name"] in values):
            values[value["name"]] = value
    for check in entry["checks"]:  # a Python check may also compare a value that it looks up
        if check["outcome"] == "passed" and check.get("kind") not in ("formula", "pytest", "lean"):
            left = set(check.get("uncompared", ()))
            for name, text in entry["reported"].items():
                if name not in left:
                    values.setdefault(name, {"name": name, "reported": text, "replayed": "", "matches": True})
    grids = [[[_cell(cell, values) for cell in row] for row in grid] for grid in entry["table"]["grids"]]
    marks = (cell.mark for grid in grids for row in grid for cell in row if cell.mark)
    return MarkedTable(grids, Counter(marks))


def _cell(cell: PrintedCell, values: dict[str, Value]) -> Cell:
    shape = cell["text"], cell.get("columns", 1), cell.get("is_heading", False)
    if "name" not in cell:
        return Cell(*shape)
    value = values.get(cell["name"])
    if value is None or value["reported"] != cell["text"]:
        return Cell(*shape, cell["name"], "unchecked")
    return Cell(*shape, cell["name"], "matching" if value["matches"] else "failing", value["replayed"])
