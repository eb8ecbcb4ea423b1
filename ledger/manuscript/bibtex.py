"""BibTeX files as BibTeX reads them: strings, `#`, `crossref`, and the first of a repeated field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.manuscript.definitions import DEFINERS
from ledger.tex.macros import Macro
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, tokenize

MAX_FIELD = 100_000  # characters, with its strings written out
LINKS = ("url", "doi", "eprint")

_START = re.compile(r"%.*|@\s*(?P<kind>[A-Za-z]+)\s*(?P<opening>[{(])")
_GAP = re.compile(r"(?:\s+|%.*)*+")
_NAME = re.compile(r"""[^\s"#%'(),={}]+""")
_KEY = re.compile(r"[^\s,{}]*")
_BRACE = re.compile(r'[{}"]')
_MONTHS = "January February March April May June July August September October November December"


@dataclass
class BibEntry:
    kind: str
    key: str
    file: str
    line: int
    fields: dict[str, str] = field(default_factory=dict)  # by name in lower case, as TeX


class Broken(NamedTuple):
    file: str
    line: int
    cause: str


class _SyntaxError(Exception):
    pass


class Library:
    """Files that are read together, and so share their strings and their keys."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.entries: list[BibEntry] = []
        self.broken: list[Broken] = []
        self.macros: dict[str, Macro] = {}  # of @preamble
        self._strings = {month[:3].lower(): month for month in _MONTHS.split()}
        self._text, self._position = "", 0
        # The strings come first, since the files of a folder are in no order of the author's choosing.
        for file in sorted(texts, key=lambda file: "@string" not in texts[file].lower()):
            self._read(file, texts[file])
        self._by_key = {entry.key.lower(): entry for entry in reversed(self.entries)}
        for entry in self.entries:
            self._inherit(entry)

    def find(self, key: str) -> BibEntry | None:
        exact = (entry for entry in self.entries if entry.key == key)
        return next(exact, None) or self._by_key.get(key.lower())

    def _inherit(self, entry: BibEntry) -> None:
        keys = f"{entry.fields.get('crossref', '')},{entry.fields.get('xdata', '')}".lower().split(",")
        for parent in filter(None, (self._by_key.get(key.strip()) for key in keys if key)):
            inherited = dict(parent.fields)
            if "title" in inherited and "title" in entry.fields:
                inherited.setdefault("booktitle", inherited["title"])
            if entry.fields.keys() & LINKS:
                inherited = {name: value for name, value in inherited.items() if name not in LINKS}
            entry.fields = inherited | entry.fields

    def _read(self, file: str, text: str) -> None:
        self._text, self._position = text, 0
        line, counted = 1, 0
        while start := _START.search(text, self._position):
            self._position = start.end()
            if not start["kind"]:
                continue
            line, counted = line + text.count("\n", counted, start.start()), start.start()
            try:
                self._block(start["kind"].lower(), "}" if start["opening"] == "{" else ")", file, line)
            except _SyntaxError as error:
                self.broken.append(Broken(file, line, str(error)))
                self._position = start.end()

    def _block(self, kind: str, closing: str, file: str, line: int) -> None:
        if kind == "comment":
            if closing == "}":
                self._enclosed("}")
        elif kind == "preamble":
            self._define(self._value())
        elif kind == "string":
            self._strings.update(self._fields(closing))
        else:
            entry = BibEntry(kind, self._match(_KEY).removesuffix(closing), file, line)
            for name, value in self._fields(closing) if self._text[self._position - 1] != closing else ():
                entry.fields.setdefault(name, " ".join(value.split()))
            self.entries += [entry] if entry.key else []

    def _fields(self, closing: str) -> Iterator[tuple[str, str]]:
        while not self._take(closing):
            if not self._take(","):
                name = self._match(_NAME)
                if not (name and self._take("=")):
                    raise _SyntaxError(f"a field or the closing {closing} is missing")
                yield name.lower(), self._value()

    def _value(self) -> str:
        value = ""
        while len(value) <= MAX_FIELD:
            if self._take("{"):
                value += self._enclosed("}")
            elif self._take('"'):
                value += self._enclosed('"')
            elif name := self._match(_NAME):
                value += self._strings.get(name.lower(), name)
            if not self._take("#") and len(value) <= MAX_FIELD:
                return value
        raise _SyntaxError(f"a field is longer than {MAX_FIELD:,} characters")

    def _enclosed(self, closing: str) -> str:
        start, depth = self._position, 0
        for mark in _BRACE.finditer(self._text, start, start + MAX_FIELD):
            is_accent = mark[0] == '"' and self._text[mark.start() - 1] == "\\"
            if depth == 0 and mark[0] == closing and not is_accent:
                self._position = mark.end()
                return self._text[start : mark.start()]
            depth += (mark[0] == "{") - (mark[0] == "}")
        raise _SyntaxError(f"a closing {closing} is missing")

    def _match(self, pattern: re.Pattern[str]) -> str:
        """Pass over white space and comments, and take what `pattern` matches."""
        gap = _GAP.match(self._text, self._position)
        match = pattern.match(self._text, gap.end()) if gap else None
        self._position = match.end() if match else self._position
        return match[0] if match else ""

    def _take(self, character: str) -> bool:
        return bool(self._match(re.compile(re.escape(character))))

    def _define(self, preamble: str) -> None:
        stream = Stream(tokenize(preamble), Allowance())
        try:
            for token in stream:
                if token.text in DEFINERS:
                    self.macros.update(
                        {name: macro for name, macro in DEFINERS[token.text](stream, token) if macro}
                    )
        except UnreadableManuscript:
            raise _SyntaxError("a definition in @preamble is not closed") from None


def tokens_of(value: str) -> list[Token]:
    """In a field, `%` starts no comment."""
    return list(tokenize(re.sub(r"(?<!\\)%", r"\\%", value)))
