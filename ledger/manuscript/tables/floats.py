"""Finds each tabular in a manuscript, and the caption and the labels that belong to it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from ledger.manuscript import Allowance, Manuscript, Stream, Token, UnreadableManuscript
from ledger.manuscript.prose import printed
from ledger.manuscript.tables.grid import TABULARS, Row, drop, rows_of
from ledger.manuscript.tables.naming import name_values
from ledger.printed import is_readable
from ledger.records import PrintedCell, PrintedTable

_FLOAT = re.compile(
    r"(?:sub|wrap|sideways|margin|SC|floating|long|xl|deluxe)?(?:table|figure)\*?|(?:long|tall)t.*"
)
_BOXES = ("minipage", "center", "threeparttable", "landscape")  # a float's part, or a float by \captionof
_SUBFLOATS = (r"\subfloat", r"\subtable", r"\subfigure", r"\subcaptionbox")
_CAPTIONS = {
    **dict.fromkeys((r"\caption", r"\subcaption", r"\tablecaption", r"\topcaption", r"\tbl"), "*o"),
    **dict.fromkeys((r"\captionabove", r"\captionbelow", r"\bicaption", r"\subcaptionbox"), "*o"),
    r"\captionof": "*mo",
}
_LONGEST_CAPTION = 2_000  # tokens


@dataclass(eq=False)
class _Tabular:
    start: int  # of its \begin, in the manuscript's tokens
    end: int = 0


@dataclass
class _Caption:
    text: str
    labels: list[str] = field(default_factory=list)


@dataclass
class _Scope:
    """An environment or a subfloat that is open, with its tabulars and captions in their order."""

    name: str
    start: int
    depth: int = 0  # of the braces in a subfloat
    items: list[_Tabular | _Caption] = field(default_factory=list)
    early_labels: list[str] = field(default_factory=list)  # before any caption

    def label(self, label: str) -> None:
        captions = [item for item in self.items if isinstance(item, _Caption)]
        (captions[-1].labels if captions else self.early_labels).append(label)

    def captioned(self) -> Iterator[tuple[_Caption, list[_Tabular]]]:
        """Captions stand above their tabulars if the first thing is a caption, and else below."""
        captions = [item for item in self.items if isinstance(item, _Caption)] or [_Caption("")]
        captions[0].labels[:0] = self.early_labels
        groups: list[list[_Tabular]] = [[]]
        for item in self.items:
            if isinstance(item, _Tabular):
                groups[-1].append(item)
            else:
                groups.append([])
        if len(captions) == 1:
            groups = [[tabular for group in groups for tabular in group]]
        elif not groups[0]:
            del groups[0]
        return zip(captions, groups, strict=False)


def tables_of(manuscript: Manuscript) -> list[PrintedTable]:
    """Each table in the paper's order. One with subtables is listed as a whole, and part by part."""
    tokens, allowance = manuscript.text, Allowance()
    found = sorted(_Finder(tokens).tables(), key=lambda table: (table[1][0].start, -len(table[1])))
    tables: list[PrintedTable] = []
    last_end = -1
    made_up: Counter[str] = Counter()
    for caption, tabulars in found:
        opening = tokens[tabulars[0].start]
        table: PrintedTable = {
            "labels": caption.labels,
            "caption": caption.text,
            "where": opening.where,
            "grids": [],
        }
        try:
            _refuse_gaps(manuscript, [(tokens[tabular.start], tokens[tabular.end]) for tabular in tabulars])
            taken: Counter[str] = Counter()
            for tabular in tabulars:
                rows = rows_of(tokens[tabular.start], tokens[tabular.start + 1 : tabular.end], allowance)
                name_values(rows, taken)
                table["grids"].append([_as_data(row) for row in rows if row.filled])
        except UnreadableManuscript as error:
            table["grids"], table["problem"] = [], str(error)
        if tabulars[-1].end <= last_end:
            table["is_part"] = True
        last_end = max(last_end, tabulars[-1].end)
        table["labels"] = table["labels"] or [_made_up_label(table, made_up)]
        tables.append(table)
    return tables


def _refuse_gaps(manuscript: Manuscript, extents: list[tuple[Token, Token]]) -> None:
    r"""Rows may be missing, if an `\input` between a tabular's ends was not found."""
    for warning in manuscript.warnings:
        gap = re.match(r"(.*?):(\d+): cannot find", warning)
        for first, last in extents:
            if gap and first.file == gap[1] and first.line <= int(gap[2]) <= last.line:
                raise UnreadableManuscript(warning.removesuffix(" It was passed over.") + " Restore it.")


def _made_up_label(table: PrintedTable, taken: Counter[str]) -> str:
    """It outlasts a change in the numbers."""
    names = [cell.get("name", "") for grid in table["grids"] for row in grid for cell in row]
    label = f"unlabelled:{sha256((table['caption'] or ' '.join(names)).encode()).hexdigest()[:8]}"
    taken[label] += 1
    return label if taken[label] == 1 else f"{label}-{taken[label]}"


def _as_data(row: Row) -> list[PrintedCell]:
    cells: list[PrintedCell] = []
    for cell in row.cells:
        cells.append({"text": cell.text})
        if cell.columns > 1:
            cells[-1]["columns"] = cell.columns
        if cell.name:
            cells[-1]["name"] = cell.name
        if cell.name and not is_readable(cell.text):
            cells[-1]["is_unreadable"] = True
        if cell.is_heading:
            cells[-1]["is_heading"] = True
    return cells


class _Finder:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._scopes = [_Scope("document", 0)]
        self._found: list[tuple[_Caption, list[_Tabular]]] = []
        self._captioned: set[_Tabular] = set()

    def tables(self) -> list[tuple[_Caption, list[_Tabular]]]:
        for at, token in enumerate(self._tokens):
            scope = self._scopes[-1]
            if token.kind == "begin" and (
                token.text in TABULARS or token.text in _BOXES or _FLOAT.fullmatch(token.text)
            ):
                self._scopes.append(_Scope(token.text, at))
                if token.text.endswith("tblr"):
                    self._read_options(at)
            elif token.kind == "end" and any(other.name == token.text for other in self._scopes[1:]):
                while self._close(at).name != token.text:
                    pass
            elif token.kind == "label" and scope.name != "document":
                scope.label(token.text)
            elif token.kind == "command":
                self._command(at, token.text)
            elif token.kind == "mark" and scope.name in _SUBFLOATS:
                scope.depth += (token.text in "{[") - (token.text in "}]")
                if not scope.depth and token.text == "}" and any(type(i) is _Tabular for i in scope.items):
                    self._close(at)
        loose = [item for item in self._scopes[0].items if isinstance(item, _Tabular)]
        return self._found + [
            (_Caption(""), [tabular]) for tabular in loose if tabular not in self._captioned
        ]

    def _ahead(self, at: int) -> Stream:
        return Stream(self._tokens[at + 1 : at + _LONGEST_CAPTION], Allowance())

    def _command(self, at: int, name: str) -> None:
        if name in _SUBFLOATS:
            if self._scopes[-1].name in _SUBFLOATS:  # the one before held a picture
                self._scopes.pop()
            self._scopes.append(_Scope(name, at))
        if name in _CAPTIONS and self._scopes[-1].name != "document":
            if name not in _SUBFLOATS and self._scopes[-1].name in _SUBFLOATS and not self._scopes[-1].depth:
                self._scopes.pop()
            stream = self._ahead(at)
            try:
                drop(stream, _CAPTIONS[name])
                text = printed(stream.argument())
            except UnreadableManuscript:
                text = ""
            self._scopes[-1].items.append(_Caption(text))

    def _read_options(self, at: int) -> None:
        """tabularray takes a caption and a label as options."""
        ahead = "".join(token.text for token in self._tokens[at + 1 : at + 200])
        if label := re.match(r"\s*\[[^\]]*?label\s*=\s*\{?([^{},\]]+)", ahead):
            caption = re.search(r"caption\s*=\s*\{([^{}]*)", ahead)
            self._scopes[-1].items.append(_Caption(caption[1] if caption else "", [label[1].strip()]))

    def _close(self, at: int) -> _Scope:
        scope, outer = self._scopes.pop(), self._scopes[-1]
        has_caption = any(isinstance(item, _Caption) for item in scope.items)
        if scope.name in TABULARS:
            self._add_tabular(scope, at)
        if has_caption or (scope.name not in TABULARS and scope.name not in _BOXES):
            for caption, tabulars in scope.captioned():
                if tabulars and (caption.text or caption.labels or not self._captioned.issuperset(tabulars)):
                    self._found.append((caption, tabulars))
                    self._captioned.update(tabulars)
        else:
            for label in scope.early_labels if outer.name != "document" else ():
                outer.label(label)
        outer.items += [item for item in scope.items if isinstance(item, _Tabular)]
        return scope

    def _add_tabular(self, scope: _Scope, at: int) -> None:
        """One with a single row or column only arranges its content, and a matrix in the text is no table."""
        content = self._tokens[scope.start : at]
        holds_others = any(isinstance(item, _Tabular) for item in scope.items)
        has_columns = any(token.kind == "text" and "&" in token.text for token in content)
        is_matrix = scope.name == "array" and not any(_FLOAT.fullmatch(other.name) for other in self._scopes)
        if has_columns and not is_matrix and not (holds_others and self._only_arranges(scope, at)):
            captions = [item for item in scope.items if isinstance(item, _Caption)]
            scope.items = [*captions[:1], _Tabular(scope.start, at)]

    def _only_arranges(self, scope: _Scope, at: int) -> bool:
        inner = sum(item.end - item.start for item in scope.items if isinstance(item, _Tabular))
        return 2 * inner > at - scope.start
