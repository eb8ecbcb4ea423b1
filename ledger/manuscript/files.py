r"""The files of a manuscript, found as TeX finds them and read within limits."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path

from ledger.tex.loading import MAX_BYTES, Load, load
from ledger.tex.tokens import UnreadableManuscript

MAX_FILES = 2_000
MAX_DEPTH = 30  # of \input within \input
STYLE_SUFFIXES = (".sty", ".cls")

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Files:
    def __init__(self, main: Path, encoding: str, load: Load = load) -> None:
        self._load = load
        self.sought: dict[Path, bytes | None] = {}  # with those that were not there
        self._encoding = encoding
        self._bytes = self._count = 0
        self._open: list[Path] = []
        self.folders = [main.parent]  # the main file's, then those that \import adds

    def find(self, name: str, suffix: str) -> Path | None:
        folders = [*reversed(self.folders), *(path.parent for path in self._open[-1:])]
        names = [name + suffix, name] if suffix not in STYLE_SUFFIXES else [name + suffix]
        paths = (Path(os.path.normpath(folder / name)) for folder in folders for name in names)
        return next((path for path in paths if self._content(path) is not None), None)

    def _content(self, path: Path) -> bytes | None:
        if path not in self.sought:
            self.sought[path] = self._load(path)
        return self.sought[path]

    @contextmanager
    def reading(self, path: Path, where: str) -> Iterator[str]:
        """The text of `path`, which is open until the block ends. `where` names what asked for it."""
        if path in self._open:
            chain = " -> ".join(file.name for file in [*self._open, path])
            raise UnreadableManuscript(
                f"{where}: these files include each other: {chain}. Remove one \\input."
            )
        if len(self._open) > MAX_DEPTH:
            raise UnreadableManuscript(f"{where}: \\input is nested more than {MAX_DEPTH} deep. Flatten it.")
        self._open.append(path)
        try:
            yield self.read(path)
        finally:
            self._open.pop()

    def read(self, path: Path) -> str:
        content = self._content(path)
        if content is None:
            raise UnreadableManuscript(f"There is no file {path}. Give the paper's main .tex file.")
        self._bytes += len(content)
        self._count += 1
        if self._bytes > MAX_BYTES or self._count > MAX_FILES:
            raise UnreadableManuscript(
                f"{path}: the manuscript has more than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files. "
                "Read its chapters one at a time."
            )
        # Publishers' style files come in any encoding, and none of their prose is kept.
        errors = "replace" if path.suffix in STYLE_SUFFIXES else "strict"
        try:
            text = TextIOWrapper(BytesIO(content), self._encoding, errors).read()
        except LookupError:
            raise UnreadableManuscript(f"'{self._encoding}' is no encoding. Try latin-1 or utf-16.") from None
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise UnreadableManuscript(
                f"{path} is not {self._encoding} text. If it is LaTeX, save it as UTF-8, "
                "or name its encoding, as in --encoding latin-1."
            )
        return _UNPRINTABLE.sub(" ", text)
