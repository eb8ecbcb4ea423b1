"""LaTeX source as a flat run of tokens, without its comments and its verbatim text.

Only pylatexenc's tokenizer is used. A real preamble defines commands such as `\\def\\be{\\begin{equation}}`,
from which its tree parser recovers by silently swallowing what follows, theorems included.
"""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from ledger.errors import LedgerError

# The last five come from the scanner: an environment's ends, a reference, a label, and the end of a heading.
TokenKind = Literal["text", "mark", "command", "parameter", "begin", "end", "reference", "label", "leave"]

_PLAIN = re.compile(r"(?P<text>[^\\%{}\[\]$#]+)|(?P<mark>[{}\[\]$])|(?P<parameter>#[1-9#]?)")
_INTERNAL_NAME = re.compile(r"\\[A-Za-z]*@[A-Za-z@]+|\\[A-Za-z]+@")
_ENVIRONMENT = re.compile(r"\\begin\s*\{([^{}]{1,100})\}")
_INLINE_VERBATIM = re.compile(
    r"\\(?:verb\*?|lstinline)([^A-Za-z\s{\[\\}])(?P<delimited>.{0,1000}?)\1"
    r"|\\(?:url|href)\{(?P<braced>[^{}\n#]{0,1000}%[^{}\n]{0,1000})\}"
)


class UnreadableManuscript(LedgerError):
    """The manuscript is broken, incomplete or past a limit."""


class Token(NamedTuple):
    kind: TokenKind
    text: str  # as typed, a command with its backslash
    file: str = ""
    line: int = 0
    inside: frozenset[str] = frozenset()  # the macros whose expansion made it

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def is_mark(self, mark: str) -> bool:
        return self.kind == "mark" and self.text == mark


def tokenize(source: str, file: str, verbatim: Container[str]) -> Iterator[Token]:
    """The tokens of `source`. The environments in `verbatim`, which may grow meanwhile, are left out."""
    walker = LatexWalker(source, latex_context=LatexContextDb())
    state = walker.make_parsing_state()
    position, line = 0, 1
    while position < len(source):
        if plain := _PLAIN.match(source, position):
            end = plain.end()
            yield Token(
                "text" if plain["text"] else "mark" if plain["mark"] else "parameter", plain[0], file, line
            )
        elif internal := _INTERNAL_NAME.match(source, position):
            end = internal.end()
            yield Token("command", internal[0], file, line)
        elif inline := _INLINE_VERBATIM.match(source, position):
            end = inline.end()
            yield Token("reference", inline["delimited"] or inline["braced"] or "", file, line)
        elif (opening := _ENVIRONMENT.match(source, position)) and opening[1] in verbatim:
            closing = re.compile(rf"\\end\s*\{{{re.escape(opening[1])}\}}").search(source, position)
            if closing is None:
                raise UnreadableManuscript(f"{file}:{line}: {opening[0]} is never closed. Add its \\end.")
            end = closing.end()
        else:
            try:
                token = walker.get_token(position, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            end = position + token.len - len(token.post_space if token.tok == "macro" else "")
            if token.tok != "comment":
                yield Token("command", source[position:end], file, line)
        line += source.count("\n", position, end)
        position = end


def source_of(tokens: Iterable[Token]) -> str:
    """The tokens as TeX again."""
    pieces: list[str] = []
    after_word = False
    for token in tokens:
        text = f"\\{token.kind}{{{token.text}}}" if token.kind in ("begin", "end", "label") else token.text
        pieces.append(f" {text}" if after_word and text[:1].isalpha() else text)
        after_word = token.kind == "command" and text[-1].isalpha()
    return "".join(pieces)


def name_of(tokens: Iterable[Token]) -> str:
    """A label, a file's name or the like, with its white space as TeX sees it."""
    return " ".join(source_of(tokens).split())
