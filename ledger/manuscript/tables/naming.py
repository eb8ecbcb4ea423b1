"""Tells a grid's headings from its values, and names each value `ROW, COLUMN`.

Where the layout is misjudged, a number becomes part of a name, and no result has that name. So a
mistake here can leave a claim unchecked, but cannot make it hold.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ledger.manuscript.tables.columns import MAX_COLUMNS
from ledger.manuscript.tables.grid import Cell, Row
from ledger.printed import is_readable, looks_numeric, numbers_in

_MOST_HEADING_ROWS = 5
_MOST_PARAMETER_COLUMNS = 3
_BRACKETED = re.compile(r"[(\[].*[)\]][*†‡]*")


def name_values(rows: list[Row], taken: Counter[str]) -> None:
    """Set `name` or `is_heading` on the cells. `taken` counts the names of the table's other grids."""
    for panel in _panels(rows):
        depth = _heading_depth(panel)
        head, body = panel[:depth], _with_errors_joined(panel[depth:])
        for cell in (cell for row in head for cell in row.cells):
            cell.is_heading = True
        titles = [row for row in head if len(head) > 1 and _is_section(row) and row.text_at(0)]
        row_names, stub = _row_names(body, titles[0].text_at(0) if titles else "")
        column_names = _column_names([row for row in head if row not in titles], body, stub)
        numeric = {cell.column for row in body for cell in row.cells if is_readable(cell.text)}
        for row, row_name in zip(body, row_names, strict=True):
            for cell in row.cells:
                if cell.column < stub or row_name is None:
                    cell.is_heading = True
                elif _is_value(cell.text, among_numbers=cell.column in numeric):
                    name = ", ".join(filter(None, (row_name, column_names[cell.column, cell.columns])))
                    cell.name = _numbered(name or "value", taken)


def _is_value(text: str, *, among_numbers: bool) -> bool:
    """What merely may be a number counts too, so that it is refused aloud and not passed over."""
    if re.match(r"\\[A-Za-z]", text):  # a command that is not known may print anything
        return True
    if not re.search(r"\d", text):
        return False
    if among_numbers:
        return _is_numeric(text) or any(numbers_in(re.sub(r"[_^]\{[^{}]*\}", "", text)))
    return is_readable(text) or (_is_numeric(text) and len(re.findall(r"\b[^\W\d]{3,}", text)) < 3)


def _is_numeric(text: str) -> bool:
    return is_readable(text) or looks_numeric(text) or re.match(r"\\[A-Za-z]+ .*\d\.\d", text) is not None


def _numbered(name: str, taken: Counter[str]) -> str:
    taken[name] += 1
    return name if taken[name] == 1 else _numbered(f"{name} ({taken[name]})", taken)


def _has_numbers(row: Row) -> bool:
    return any(is_readable(cell.text) for cell in row.cells if cell.column)


def _is_section(row: Row) -> bool:
    """A row that only heads those below it, such as "Panel A", or a note at the foot."""
    first, *others = row.filled
    if re.fullmatch("Notes?[:.]?", first.text) and not _has_numbers(row):
        return True
    return not others and (not first.column or (first.columns > 1 and not _is_numeric(first.text)))


def _panels(rows: list[Row]) -> Iterator[list[Row]]:
    """A wide table is often folded, with new column headings halfway down."""
    start, corner = 0, rows[0].text_at(0) if rows else ""
    for number, (above, row) in enumerate(pairwise(rows), 1):
        is_heading = row.ruled and not _has_numbers(row) and len(row.filled) > 1
        if is_heading and row.text_at(0) == corner and _has_numbers(above) and number + 1 < len(rows):
            yield from _side_by_side(rows[start:number])
            start = number
    if rows:
        yield from _side_by_side(rows[start:])


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """A long one is folded sideways, and the heading of its first column recurs."""
    last = rows[max(_heading_depth(rows) - 1, 0)]
    corner = last.text_at(0)
    starts = [cell.column for cell in last.filled if cell.text == corner and not _is_numeric(corner)]
    halves = [
        [Row([cell for cell in row.cells if start <= cell.column < end], row.ruled) for row in rows]
        for start, end in pairwise([*starts, MAX_COLUMNS])
    ]
    if len(starts) < 2 or any(
        end - start < 2 for start, end in pairwise([*starts, last.cells[-1].column + 1])
    ):
        yield rows
        return
    for start, half in zip(starts, halves, strict=True):
        for cell in (cell for row in half for cell in row.cells):
            cell.column -= start
        yield [row for row in half if row.filled]


def _heading_depth(rows: list[Row]) -> int:
    first_rule = next((number for number, row in enumerate(rows) if number and row.ruled), 0)
    top = rows[0]
    if _has_numbers(top) and top.text_at(0):
        is_set_apart = (first_rule == 1 and not all(row.ruled for row in rows[1:4])) or len(rows) == 2
        only_whole = len(top.cells) > 2 and not any("." in cell.text for cell in top.cells[1:])
        is_spanned = any(cell.columns > 1 or cell.rows > 1 for cell in top.cells)
        if len(rows) == 1 or not ((is_set_apart and first_rule) or (only_whole and first_rule) or is_spanned):
            return 0
    for depth, (above, row) in enumerate(pairwise(rows[: _MOST_HEADING_ROWS + 1]), 1):
        is_above_the_rule = depth < first_rule <= _MOST_HEADING_ROWS
        is_under_a_span = any(cell.columns > 1 and cell.column for cell in above.filled) or _is_section(above)
        is_blank = not row.text_at(0)
        if _has_numbers(row) and is_blank:
            continues = is_above_the_rule or is_under_a_span
        elif _has_numbers(row):
            continues = is_above_the_rule and is_under_a_span and depth + 1 == first_rule
        else:
            continues = is_above_the_rule or (not _is_section(row) and (is_blank or is_under_a_span))
        if not continues or depth == len(rows) - 1:
            return depth
    return min(len(rows), _MOST_HEADING_ROWS)


def _with_errors_joined(body: list[Row]) -> list[Row]:
    """A row of bracketed numbers with no heading holds the errors of the row above."""
    rows: list[Row] = []
    for row in body:
        pairs = [(rows[-1].at(cell.column) if rows else None, cell) for cell in row.filled]
        if all(
            above and cell.column and is_readable(above.text) and is_readable(f"{above.text} {cell.text}")
            for above, cell in pairs
        ) and all(_BRACKETED.fullmatch(cell.text) or cell.text.startswith("±") for cell in row.filled):
            for above, cell in pairs:
                if above:
                    above.text, cell.text = f"{above.text} {cell.text}", ""
        else:
            rows.append(row)
    return rows


def _row_names(body: list[Row], section: str) -> tuple[list[str | None], int]:
    """Each row's name, or None for a section, and how many columns it takes to tell the rows apart."""
    rows = [row for row in body if not _is_section(row)]
    width = max((row.cells[-1].column for row in rows), default=0)
    if len(rows) == 1 and re.search(r"\d\.\d", rows[0].text_at(0)) and is_readable(rows[0].text_at(0)):
        return [None if _is_section(row) else "" for row in body], 0
    sections = []
    for row in body:
        if _is_section(row):
            section = row.filled[0].text
        else:
            sections.append(section)

    stub = [_filled_down(rows, 0)]
    while len(stub) < width and not _distinct(stub) and _is_text(rows, len(stub)):
        stub.append(_filled_down(rows, len(stub)))
    parts = stub if _distinct(stub) else [sections, *stub]
    extra: list[list[str]] = []
    for column in range(len(stub), min(width, _MOST_PARAMETER_COLUMNS)):
        if _distinct(parts + extra) or not _is_parameter(rows, column):
            break
        extra.append(_filled_down(rows, column))
    extra = extra if _distinct(parts + extra) else []
    taken: Counter[str] = Counter()
    names = iter([_numbered(_joined(words), taken).strip() for words in zip(*parts, *extra, strict=True)])
    return [None if _is_section(row) else next(names) for row in body], len(stub) + len(extra)


def _joined(words: Iterable[str]) -> str:
    return " ".join(" ".join(words).split())


def _distinct(columns: list[list[str]]) -> bool:
    names = [_joined(words) for words in zip(*columns, strict=True)]
    return len(set(names)) == len(names) and (all(names) or len(names) == 1)


def _own_texts(rows: list[Row], column: int) -> list[str]:
    """A cell that spans several columns counts in its first."""
    return [cell.text if (cell := row.at(column)) and cell.column == column else "" for row in rows]


def _is_text(rows: list[Row], column: int) -> bool:
    texts = list(filter(None, _own_texts(rows, column)))
    return 2 * sum(map(is_readable, texts)) < max(len(texts), 1) and not all(map(_is_numeric, texts or "a"))


def _is_parameter(rows: list[Row], column: int) -> bool:
    """A setting, such as a sample size: its values recur."""
    texts = _filled_down(rows, column)
    return _is_text(rows, column) or 3 * len(set(texts)) <= 2 * len(texts)


def _filled_down(rows: list[Row], column: int) -> list[str]:
    """A heading reaches over the blanks below it, and above it too if it is the only one between rules."""
    texts = _own_texts(rows, column)
    starts = [number for number, row in enumerate(rows) if row.ruled or not number]
    for start, end in pairwise([*starts, len(rows)]):
        if len(set(texts[start:end]) - {""}) == 1 and (column == 0 or start):
            texts[start:end] = [max(texts[start:end])] * (end - start)
    for number, row in enumerate(rows):
        if number and not texts[number] and not any(row.text_at(left) for left in range(column + 1)):
            texts[number] = texts[number - 1]
    return [text if _starts_at(row, column) else "" for row, text in zip(rows, texts, strict=True)]


def _starts_at(row: Row, column: int) -> bool:
    cell = row.at(column)
    return cell is None or cell.column == column


def _column_names(head: list[Row], body: list[Row], stub: int) -> dict[tuple[int, int], str]:
    """By first column and width. A cell under several columns has the headings that they share."""
    places = sorted(
        {(cell.column, cell.columns) for row in body for cell in row.cells if cell.column >= stub}
    )
    used = {
        (cell.column, cell.columns)
        for row in body
        for cell in row.cells
        if _is_value(cell.text, among_numbers=True)
    }
    by_column: dict[tuple[str, int], str] = {}
    taken: Counter[str] = Counter()
    names = {}
    for column, width in places:
        above = [cell for row in head if (cell := row.at(column))]
        name = _heading([cell for cell in above if cell.covers(column + width - 1)]) or _heading(above)
        if not name and len({first for first, _ in places}) > 1:
            name = f"column {column + 1}"
        if (column, width) in used and (name, column) not in by_column:
            by_column[name, column] = _numbered(name, taken)
        names[column, width] = by_column.get((name, column), name)
    return names


def _heading(cells: list[Cell]) -> str:
    return _joined(cell.text for cell in cells)
