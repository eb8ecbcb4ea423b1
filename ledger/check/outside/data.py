"""`{data: FILE}`: results that lie in a CSV or JSON file."""

import csv
import io
import re
import statistics
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import Any

from ledger.check.finding import Unusable
from ledger.check.outside.results import (
    Result,
    Results,
    cells_of,
    in_json,
    limited,
    parse_json,
    tables_unwrapped,
)

MAX_MB = 20
_SEPARATORS = "\t;,|"
_ROWS_SAMPLED = 50
_DECIMAL_COMMA = re.compile(r"[-+−]?(?:\d+|\d{1,3}(?:[. \xa0\u202f]\d{3})+),\d+(?:[eE][-+]?\d+)?\s*%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:,\d{3})+\s*%?")
_DECIMAL_POINT = re.compile(r"(?![-+−]?[1-9]\d{0,2}\.\d{3}\s*%?$)[-+−]?[\d,]*\.\d+(?:[eE][-+]?\d+)?\s*%?")


def results_of(file: str, options: Mapping[str, Any]) -> Results:
    text = read_text(file)
    doubts: dict[str, str] = {}
    if file.lower().endswith(".json"):
        try:
            values = tables_unwrapped(in_json(parse_json(text)))
        except ValueError as error:
            raise Unusable(f"{file} is not JSON: {error}.") from None
    else:
        header, rows, separator = _table(file, text)
        doubts = _settle_commas(file, rows, separator)
        values = (Result(name, (cell,)) for name, cell in cells_of(header, rows))
    return Results(limited(values, file), file, f"It read {file}, and reran nothing.", doubts)


def read_text(file: str, limit_mb: int = MAX_MB) -> str:
    try:
        with open(file, encoding="utf-8-sig") as opened:
            text = opened.read(limit_mb * 10**6 + 1)
    except OSError as error:
        raise Unusable(
            f"cannot read {file}: {error.strerror}. Give its path from the ledger's root."
        ) from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Unusable(f"{file} is not UTF-8 text. Save it as that; in a spreadsheet, choose 'CSV UTF-8'.")
    if len(text) > limit_mb * 10**6:
        raise Unusable(
            f"{file} is over the limit of {limit_mb} MB. Put the paper's numbers in a smaller file."
        )
    if text.startswith("version https://git-lfs"):
        raise Unusable(f"{file} is only a pointer of Git LFS. Run `git lfs pull`.")
    return text


def _table(file: str, text: str) -> tuple[list[str], list[list[str]], str]:
    """The header and the rows, less empty rows and columns, and any title above or note below."""
    try:
        separator = max(_SEPARATORS, key=lambda separator: _fit(text, separator))
        lines = [(line, row) for line, row in _rows(text, separator) if any(row)]
    except csv.Error as error:
        raise Unusable(f"{file} is not a CSV file: {error}.") from None
    if any(len(row) > 1 for _, row in lines):
        start = _header_at([row for _, row in lines[:_ROWS_SAMPLED]])
        lines = [lines[start], *((line, row) for line, row in lines[start + 1 :] if len(row) > 1)]
    if len(lines) < 2:
        raise Unusable(f"{file} needs a header, and a row of values under it.")
    header, *rows = (row for _, row in lines)
    if all(len(row) == len(header) + 1 and row[-1] for row in rows) and header[-1]:
        if separator == "," and all(row[-1].isdigit() for row in rows):
            raise Unusable(f"{file} has one more cell in each row than in its header. Is a comma not quoted?")
        header = ["", *header]  # R's write.table gives the names of rows no heading
    for line, row in lines[1:]:
        if any(row[len(header) :]):
            raise Unusable(
                f"{file}:{line} has more cells than the header. Quote a cell that holds {separator!r}."
            )
        row += [""] * (len(header) - len(row))
    used = [at for at, name in enumerate(header) if name or any(row[at] for row in rows)]
    return [header[at] for at in used], [[row[at] for at in used] for row in rows if row != header], separator


def _rows(text: str, separator: str) -> Any:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, [cell.strip() for cell in row]) for row in reader)


def _fit(text: str, separator: str) -> int:
    """How many of the first rows it cuts into the same number of cells, and more than one."""
    rows = islice((row for _, row in _rows(text[:100_000], separator) if any(row)), _ROWS_SAMPLED)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _header_at(rows: list[list[str]]) -> int:
    """The first row that is about as full as the table. A title, a comment or `sep=;` is not."""
    filled = [sum(map(bool, row[1:])) + 1 for row in rows]  # the corner may be blank
    usual = statistics.mode(count for count in [*reversed(filled), 2] if count > 1)
    for at, row in enumerate(rows):
        is_comment = row[0].startswith("#") and filled[at] != usual
        if not is_comment and filled[at] >= max(usual - 1, 2):
            return at
    return 0


def _settle_commas(file: str, rows: list[list[str]], separator: str) -> dict[str, str]:
    """Make decimal commas points. `1,234` is read as the file's other numbers show, or left in doubt."""
    cells = {cell for row in rows for cell in row}
    with_commas = {cell for cell in cells if "," in cell and _DECIMAL_COMMA.fullmatch(cell)}
    doubtful = set(filter(_THOUSANDS.fullmatch, with_commas))
    has_points = any(map(_DECIMAL_POINT.fullmatch, cells))
    if with_commas - doubtful and not has_points:
        for row in rows:
            row[:] = [_with_point(cell) for cell in row]
        return {}
    if (has_points or separator == ",") and doubtful == with_commas:
        return {}
    return {
        cell: f"in {file}, the comma of {cell} may be a decimal sign or part thousands. Write decimal points."
        for cell in with_commas
    }


def _with_point(cell: str) -> str:
    if re.search(r"[^\W\deE]", cell):
        return cell
    return re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)[. \xa0\u202f](?=\d{3}(?!\d))", "", cell))
