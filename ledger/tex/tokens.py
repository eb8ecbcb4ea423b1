"""LaTeX source as a flat run of tokens, without its comments and its verbatim text.

No tree is built. A real preamble defines commands such as `\\def\\be{\\begin{equation}}`, from which a
tree parser recovers by silently swallowing what follows, theorems included.
"""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple, cast

from ledger.errors import LedgerError

# The last six come from later stages: an environment's ends, a reference, a label, the end of a heading,
# and a finished piece of a formula.
TokenKind = Literal[
    "text", "mark", "command", "parameter", "begin", "end", "reference", "label", "leave", "symbol"
]

_TOKEN = re.compile(
    r"(?P<text>[^\\%{}\[\]$#]+)|(?P<mark>[{}\[\]$])|(?P<parameter>#+[1-9]?)"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]]{0,200}\])?)(?P<fence>[^A-Za-z\s{\[\\}])(?P<verbatim>.{0,1000}?)(?P=fence)"
    r"|\\(?:url|nolinkurl|path|lstinline)\{(?P<link>[^{}\n]{1,1000}+)(?<!#[1-9])\}"
    r"|(?P<address>\\href\{[^{}\n]{0,1000}+\})"  # it may hold a %
    r"|(?P<command>\\[A-Za-z]*@[A-Za-z@]+|\\[A-Za-z]+@?|\\[\s\S]?)"
)
_ENVIRONMENT = re.compile(r"\\begin\s*\{([^{}]{1,100})\}")


class UnreadableManuscript(LedgerError):
    """The manuscript is broken, incomplete or past a limit."""


class Token(NamedTuple):
    kind: TokenKind
    text: str  # as typed, a command with its backslash
    file: str = ""
    line: int = 0
    inside: frozenset[object] = frozenset()  # the macros whose expansion made it

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def is_mark(self, mark: str) -> bool:
        return self.kind == "mark" and self.text == mark


def tokenize(source: str, file: str = "", verbatim: Container[str] = ()) -> Iterator[Token]:
    """The tokens of `source`. The environments in `verbatim`, which may grow meanwhile, are left out."""
    position, line = 0, 1
    while match := _TOKEN.match(source, position):
        kind, end = match.lastgroup, match.end()
        opening = _ENVIRONMENT.match(source, position) if match[0] == r"\begin" else None
        if opening and opening[1] in verbatim:
            closing = re.compile(rf"\\end\s*\{{{re.escape(opening[1])}\}}").search(source, position)
            if closing is None:
                raise UnreadableManuscript(f"{file}:{line}: {opening[0]} is never closed. Add its \\end.")
            end = closing.end()
        elif kind == "verbatim":
            yield Token("reference", match[kind], file, line)
        elif kind == "link":
            yield Token("reference", unescaped(match[kind]), file, line)
        elif kind not in ("comment", "address"):
            yield Token(cast(TokenKind, kind), match[0], file, line)
        line += source.count("\n", position, end)
        position = end


def unescaped(link: str) -> str:
    r"""A URL without the backslashes that keep TeX from reading its `_`, `%`, `#`, `&` and `~`."""
    link = re.sub(r"\\textunderscore\s*", "_", re.sub(r"\\textasciitilde\s*|\$\\sim\$", "~", link))
    return re.sub(r"[{}]|\\(?=[_%#&~$])", "", link)


def braced(tokens: Iterable[Token]) -> list[Token]:
    return [Token("mark", "{"), *tokens, Token("mark", "}")]


def source_of(tokens: Iterable[Token]) -> str:
    """The tokens as TeX again."""
    pieces: list[str] = []
    after_word = False
    for token in tokens:
        text = f"\\{token.kind}{{{token.text}}}" if token.kind in ("begin", "end", "label") else token.text
        pieces.append(f" {text}" if after_word and text[:1].isalpha() else text)
        if text:
            after_word = token.kind == "command" and text[-1].isalpha()
    return "".join(pieces)


def name_of(tokens: Iterable[Token]) -> str:
    """A label, a file's name or the like, with its white space as TeX sees it."""
    return " ".join(source_of(tokens).split())
