r"""One tabular as rows of cells: cut at `&` and `\\`, with its rules and spans, and as plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.manuscript import Allowance, Stream, Token, UnreadableManuscript, name_of
from ledger.manuscript.prose import printed
from ledger.manuscript.tables.columns import MAX_COLUMNS, Column, columns_of
from ledger.printed.markup import as_siunitx_reads

# Each environment, and the arguments before its preamble: `o` one in brackets, `m` one in braces.
TABULARS = {
    **dict.fromkeys(("tabular", "array", "longtable", "longtable*", "supertabular", "xtabular"), "o"),
    **dict.fromkeys(("NiceTabular", "tblr", "longtblr", "talltblr", "booktabs", "tabu", "longtabu"), "o"),
    **dict.fromkeys(("deluxetable", "deluxetable*"), ""),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary", "xltabular", "NiceTabular*", "NiceTabularX"), "omo"),
}
_ROW_ENDS = (r"\\", r"\tabularnewline", r"\cr", r"\crcr", r"\NN")
_RULE = re.compile(r"\\(\w*hline\w*|hdashline|(?!cmid)\w*(top|mid|bottom|bot|col)rule\w*|tableline|[FML]L)")
# What stands between rows, with its arguments. `p` is one in parentheses.
_RULES_WITH_ARGUMENTS = {r"\Xhline": "m", r"\specialrule": "mmm", r"\hhline": "m", r"\startdata": ""}
_BETWEEN_ROWS = {
    **dict.fromkeys((r"\cline", r"\cmidrule", r"\cdashline", r"\cdashlinelr"), "opm"),
    **dict.fromkeys((r"\noalign", r"\rowfont", r"\SetRow", r"\rowstyle", r"\RowStyle"), "om"),
    **dict.fromkeys((r"\arrayrulecolor", r"\rowcolor", r"\tablewidth", r"\tabletypesize"), "om"),
    **dict.fromkeys((r"\tablecaption", r"\tablecomments", r"\tablecolumns"), "m"),
    **dict.fromkeys((r"\addlinespace", r"\morecmidrules", r"\pagebreak", r"\newpage", r"\nopagebreak"), "o"),
    r"\caption": "*om",
    r"\Xcline": "mm",
}
_LONG_TABLE_PARTS = (r"\endfirsthead", r"\endhead", r"\endfoot", r"\endlastfoot")
_LENGTH = re.compile(r"[-+]?\s*(?:[\d.,]+\s*(?:pt|em|ex|mm|cm|in|bp)|[\d.]*\s*\\\w+)")
_MAX_SPAN = 10_000


@dataclass(eq=False)
class Cell:
    text: str
    column: int
    columns: int = 1
    rows: int = 1  # negative if it reaches upwards
    is_heading: bool = False
    name: str = ""  # if it holds a value

    def covers(self, column: int) -> bool:
        return self.column <= column < self.column + self.columns


@dataclass
class Row:
    cells: list[Cell] = field(default_factory=list)
    ruled: bool = False  # a line runs above it, across the whole table

    def at(self, column: int) -> Cell | None:
        return next((cell for cell in self.cells if cell.covers(column)), None)

    def text_at(self, column: int) -> str:
        return cell.text if (cell := self.at(column)) else ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.text]


def rows_of(opening: Token, content: list[Token], allowance: Allowance) -> list[Row]:
    """`content` is all between a tabular's `\\begin` and its `\\end`."""
    stream = Stream(_with_ampersands(content), allowance)
    if opening.text.endswith("tabu") and not stream.at("{"):  # to \linewidth
        stream.until("{", opening)
        stream.push([opening._replace(kind="mark", text="{")])
    drop(stream, TABULARS[opening.text])
    preamble = stream.argument()
    if colspec := [at for at, token in enumerate(preamble) if re.search(r"colspec\s*=\s*$", token.text)]:
        preamble = Stream(preamble[colspec[0] + 1 :], allowance).argument()
    elif opening.text.endswith("tblr") and any("=" in token.text for token in preamble):
        preamble = []
    columns = columns_of(Stream(preamble, allowance))
    rows = []
    ruled = False
    for typed, has_rule in _Cutter(stream).rows():
        row = Row(_cells(typed, columns, allowance), ruled or has_rule)
        ruled = row.ruled and not row.filled
        if row.filled:
            rows.append(row)
    _spread_upwards(rows)
    return rows


def drop(stream: Stream, signature: str) -> None:
    for kind in signature:
        if kind == "m":
            stream.argument()
        elif kind == "o":
            stream.optional()
        elif kind == "*":
            stream.take("*")
        elif stream.take("("):
            while stream.peek() and stream.name() != ")" and not stream.at("}"):
                pass


def _with_ampersands(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind == "text" and "&" in token.text:
            yield from (token._replace(text=piece) for piece in re.split("(&)", token.text) if piece)
        else:
            yield token


class _Cutter:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rows: list[tuple[list[list[Token]], bool]] = []
        self._cells: list[list[Token]] = [[]]
        self._ruled = False
        self._head_rows: int | None = None  # of a longtable, once its first head has ended

    def rows(self) -> list[tuple[list[list[Token]], bool]]:
        """The cells of each row as typed, and whether a rule is above it."""
        depth = 0
        for token in self._stream:
            if depth or not self._acts(token):
                depth += (token.kind == "begin" or token.is_mark("{")) - (
                    token.kind == "end" or token.is_mark("}")
                )
                if depth < 0 or len(self._cells) > MAX_COLUMNS:
                    problem = "a brace closes that was never opened" if depth else "a row has too many cells"
                    raise UnreadableManuscript(f"{token.where}: {problem}. Mend the table.")
                self._cells[-1].append(token)
        if depth:
            raise UnreadableManuscript(f"{token.where}: a brace in this table is never closed. Mend it.")
        self._end_row()
        return self._rows

    def _acts(self, token: Token) -> bool:
        stream, name = self._stream, token.text
        if token.kind == "text" and name == "&":
            self._cells.append([])
        elif token.kind != "command":
            return False
        elif name in _ROW_ENDS:
            self._end_row()
            self._drop_spacing()
        elif name in _RULES_WITH_ARGUMENTS or _RULE.fullmatch(name):
            drop(stream, _RULES_WITH_ARGUMENTS.get(name, "o" if "rule" in name or "dash" in name else ""))
            self._ruled = True
        elif name in _BETWEEN_ROWS:
            drop(stream, _BETWEEN_ROWS[name])
            self._drop_spacing()
        elif name in _LONG_TABLE_PARTS:
            self._end_row()
            self._end_part(name)
        elif name == r"\tablehead":
            stream.push([*stream.argument(), token._replace(text=r"\cr")])
        elif name == r"\enddata":
            stream.close()
        else:
            return False
        return True

    def _end_row(self) -> None:
        self._rows.append((self._cells, self._ruled))
        self._cells, self._ruled = [[]], False

    def _end_part(self, name: str) -> None:
        """A longtable's repeated head and its feet are no part of its body."""
        if self._head_rows is None and "head" in name:
            self._head_rows = len(self._rows)
        del self._rows[self._head_rows or 0 :]
        self._ruled = True

    def _drop_spacing(self) -> None:
        r"""As in `\\*[2pt]`. A row may also start with a star, or with an interval."""
        following = next(self._stream, None)
        if following and following.text.rstrip() != "*":
            self._stream.push([following])
        if following and self._stream.at("["):
            ahead = [token for _, token in zip(range(8), self._stream, strict=False)]
            self._stream.push(ahead)
            if _LENGTH.match(name_of(ahead)[1:].lstrip()):
                self._stream.optional()


def _cells(typed: list[list[Token]], columns: list[Column], allowance: Allowance) -> list[Cell]:
    cells: list[Cell] = []
    at = hidden = 0
    for tokens in typed:
        if hidden:  # tabularray and nicematrix keep an `&` for each column that a span covers
            hidden -= 1
            continue
        cell, column = Cell("", at), columns[at] if at < len(columns) else Column()
        spanning = _Spans(cell, Stream(tokens, allowance))
        cell.text, hidden = printed(spanning.content()), cell.columns - 1 if spanning.keeps_ampersands else 0
        if not at and not cell.text.strip("*†"):  # a row that is known by the work that it cites
            cell.text = "".join(token.text for token in tokens if token.kind == "reference") + cell.text
        at += cell.columns
        if at > MAX_COLUMNS:
            raise UnreadableManuscript(f"a row has over {MAX_COLUMNS} columns. Split the table.")
        if not spanning.has_own_format:
            cell.text = _in_column(cell.text, column, braced=name_of(tokens).startswith("{"))
        joint = "" if spanning.has_own_format else column.joint
        if cells and _continues(cells[-1].text, joint, cell.text):
            cells[-1].text += (joint if joint in ("", ".") else f" {joint} ") * bool(cell.text) + cell.text
            cells[-1].columns += cell.columns
        else:
            cells.append(cell)
    return cells


def _in_column(text: str, column: Column, *, braced: bool) -> str:
    if column.siunitx and not braced and re.match(r"[-+−<>≈]?\s*[\d,.]|e[-+]?\d", text):
        text = as_siunitx_reads(text)
    if column.separator == ",":
        text = text.replace(",", ".")
    return text + column.suffix if text[-1:].isdigit() else text


def _continues(before: str, joint: str, text: str) -> bool:
    """Whether one value is set over two columns, to line up its decimal points or its ± signs."""
    if not re.search(r"\d", before + text if joint == "." else before):
        return False
    return bool(joint) or text.startswith("±") or before.endswith("±")


class _Spans:
    """Reads the commands that make a cell span others."""

    def __init__(self, cell: Cell, stream: Stream) -> None:
        self._cell, self._stream = cell, stream
        self.has_own_format = self.keeps_ampersands = False

    def content(self) -> Iterator[Token]:
        cell, stream = self._cell, self._stream
        for token in stream:
            name = token.text if token.kind == "command" else ""
            if name == r"\multicolumn":
                cell.columns, self.has_own_format = abs(_count(stream.name())), True
                stream.argument()
            elif name in (r"\multirow", r"\multirowcell", r"\multirowthead"):
                stream.optional()
                cell.rows = _count(stream.name())
                drop(stream, "omo" if name == r"\multirow" else "oo")
            elif name == r"\SetCell":
                sizes = dict(re.findall(r"([rc])\s*=\s*(\d+)", name_of(stream.optional() or [])))
                self._span(sizes.get("r", ""), sizes.get("c", ""))
                stream.argument()
            elif name == r"\Block":
                stream.optional()
                rows, _, columns = stream.name().partition("-")
                self._span(rows, columns)
            elif name in (r"\diagbox", r"\backslashbox", r"\slashbox"):
                drop(stream, "o")
                yield from (*stream.argument(), Token("text", " / "))
            elif name == r"\nodata":
                yield Token("text", "…")
            elif name != r"\colhead":
                yield token

    def _span(self, rows: str, columns: str) -> None:
        self._cell.rows, self._cell.columns, self.keeps_ampersands = _count(rows), abs(_count(columns)), True


def _count(text: str) -> int:
    r"""The size of a span. `\multirow{2.5}` nudges its text, and covers two rows."""
    match = re.match(r"\s*([-+]?\d{1,5})", text, re.ASCII)
    return max(-_MAX_SPAN, min(int(match[1]), _MAX_SPAN)) or 1 if match else 1


def _spread_upwards(rows: list[Row]) -> None:
    r"""Move a `\multirow{-3}`, which is typed in its last row, to its first."""
    for number, row in enumerate(rows):
        for cell in row.cells:
            if cell.rows < 0:
                first = max(0, number + cell.rows + 1)
                top = rows[first].at(cell.column)
                if top and not top.text and top.columns == cell.columns:
                    top.text, top.rows, cell.text = cell.text, number - first + 1, ""
                cell.rows = 1
