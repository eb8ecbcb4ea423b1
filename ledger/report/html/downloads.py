"""Figures, tables and attachments as `data:` addresses, so that the page stays one file."""

import csv
import re
from base64 import b64encode
from io import StringIO

import orjson
from markupsafe import Markup

from ledger.records import Entry, Table
from ledger.report.html.memo import Memo, just_compute, memo_key

INLINE_ROWS = 200  # a longer table shows its start, and is whole only in its download
_SLOW_CELLS = 2_000  # from here, printing the numbers costs more than remembering the result
_SPREADSHEET_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+]\d*\.?\d+(?:[eE][-+]?\d+)?")

Cell = str | int | float | None


def data_url(text: str, media_type: str) -> Markup:
    return Markup(f"data:{media_type};charset=utf-8;base64,{b64encode(text.encode()).decode()}")


def csv_name(table: Table, entry: Entry) -> str:
    """A file name that no other table of the page has."""
    tables = (other for check in entry["checks"] for other in check.get("tables", ()))
    namesakes = [id(other) for other in tables if other["name"] == table["name"]]
    number = f"-{namesakes.index(id(table)) + 1}" if len(namesakes) > 1 else ""
    return f"{entry['id']}-{table['name']}{number}.csv".replace(":", "_")


def csv_url(table: Table, memo: Memo = just_compute) -> str:
    if len(table["rows"]) * len(table["columns"]) < _SLOW_CELLS:
        return _csv_url(table)
    return memo(memo_key(__file__, orjson.dumps(table).decode()), lambda: str(_csv_url(table)))


def _csv_url(table: Table) -> Markup:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, table["columns"]))
    writer.writerows(map(_inert, row) for row in table["rows"])
    return data_url("\ufeff" + text.getvalue(), "text/csv")  # without the mark, Excel misreads UTF-8


def cell_text(cell: Cell) -> str:
    """A cell for the eye. The download keeps every digit."""
    if cell is None:
        return "–"
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if isinstance(cell, str) and _SPREADSHEET_FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
