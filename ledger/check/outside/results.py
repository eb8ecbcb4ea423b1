"""What a file or a program gives: values, each under the names that a paper might call it by."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ledger.check.finding import Unusable

MAX_VALUES = 1_000_000
_MOST_HEADING_COLUMNS = 4
_MOST_PARTS = 6  # of one value, such as a mean with its interval


class Result(NamedTuple):
    name: tuple[str, ...]  # its headings, outermost first
    parts: tuple[str, ...]  # as text, so that no digit is lost


class Results(NamedTuple):
    values: list[Result]
    origin: str  # "results.csv"
    how: str  # what the check did, for its reader
    doubts: dict[str, str]  # cells that can be read in two ways, each with the reason


class _Object(list[tuple[str, Any]]):
    """A JSON object as its pairs, since a key may stand twice."""


def parse_json(text: str) -> Any:
    """Raises ValueError. Numbers stay text."""
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_Object)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def limited(values: Iterator[Result], origin: str) -> list[Result]:
    found = [value for _, value in zip(range(MAX_VALUES + 1), values, strict=False)]
    if len(found) > MAX_VALUES:
        raise Unusable(f"{origin} has over {MAX_VALUES:,} named values. Summarise them in a smaller file.")
    return found


def in_json(data: Any, name: tuple[str, ...] = ()) -> Iterator[Result]:
    """Nested keys are headings, a list of objects is a table, and a list of numbers is one value."""
    if len(name) > 20:
        raise Unusable(f"the value {name[0]!r} is nested over 20 deep. Flatten it.")
    if isinstance(data, _Object):
        for key, value in data:
            yield from in_json(value, (*name, key))
    elif not isinstance(data, list):
        yield Result(name, (_text(data),))
    elif data and all(isinstance(record, _Object) for record in data):
        header = list(dict.fromkeys(key for record in data for key, _ in record))
        if "_row" in header:  # R's jsonlite puts the names of rows last
            header.sort(key=lambda key: key != "_row")
        rows = [[cells.get(key) for key in header] for cells in map(dict, data)]
        for headings, cell in cells_of(header, rows):
            yield from in_json(cell, (*name, *headings))
    elif 0 < len(data) <= _MOST_PARTS and not any(isinstance(part, list) for part in data):
        yield Result(name, tuple(map(_text, data)))


def tables_unwrapped(values: Iterator[Result]) -> Iterator[Result]:
    """A table's cells also go by `ROW, COLUMN` alone, without the key or variable that holds the table."""
    for value in values:
        yield value
        if len(value.name) > 2:
            yield Result(value.name[1:], value.parts)


def cells_of(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each cell under `ROW, COLUMN`. Where the first column repeats, the next ones name the row too."""
    if len(rows) == 1:
        yield from (((column,), cell) for column, cell in zip(header, rows[0], strict=True))
    named = (at for at in range(len(header)) if rows and all(_is_word(row[at]) for row in rows))
    if at := next(named, 0):  # the names of the rows were moved from the first column
        for row in rows:
            yield from (((row[at], header[other]), row[other]) for other in range(len(header)) if other != at)
    for first in (0, 1) if _starts_with_row_numbers(header, rows) else (0,):
        for end in range(first + 1, min(first + _MOST_HEADING_COLUMNS + 1, len(header))):
            headings = [" ".join(map(_text, row[first:end])) for row in rows]
            for heading, row in zip(headings, rows, strict=True):
                yield from (((heading, header[at]), row[at]) for at in range(end, len(header)))
                if end == len(header) - 1:  # one value a row, which its heading alone names
                    yield (heading,), row[end]
            if len(set(headings)) == len(rows) and not all(_is_word(row[end]) for row in rows):
                break


def _starts_with_row_numbers(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> bool:
    """As R's write.csv and pandas's to_csv add them."""
    is_unnamed = header[0].casefold() in ("", "x", "index", "unnamed: 0") if header else False
    return is_unnamed and all(_text(row[0]).isdigit() for row in rows)


def _is_word(cell: Any) -> bool:
    return isinstance(cell, str) and cell[:1].isalpha()


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else "" if value is None else json.dumps(value)
