"""A manuscript's text as plain paragraphs, with those of its abstract marked."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.manuscript import Allowance, Manuscript, Stream, Token, source_of
from ledger.printed import plain
from ledger.tex.macros import expanded
from ledger.tex.tokens import tokenize

_BREAK = re.compile(r"\n\s*\n")
_APART = re.compile(r"abstract\*?|(?:table|figure)\*?|thebibliography|keywords?")
_ABSTRACT = ("command", r"\abstract")


class Paragraph(NamedTuple):
    text: str
    where: str
    in_abstract: bool


def printed(tokens: Iterable[Token]) -> str:
    """As plain text, less labels, citations and cross-references, whose digits are no results."""
    kept = (
        Token("text", token.text) if token.kind == "reference" else token
        for token in tokens
        if token.kind != "label" and not (token.kind == "reference" and token.text.startswith("["))
    )
    return re.sub(r" ?\( ?\)", "", plain(source_of(kept)))


def as_printed_in(manuscript: Manuscript, words: str) -> str:
    """Words that were copied from the source, with the paper's macros."""
    tokens = tokenize(re.sub(r"(?<!\\)%", r"\\%", words), "`after`", ())
    return printed(expanded(Stream(tokens, Allowance()), manuscript.macros))


def paragraphs_of(manuscript: Manuscript) -> list[Paragraph]:
    return [
        Paragraph(text, next(token for token in tokens if token.text.strip()).where, in_abstract)
        for tokens, in_abstract in _passages(manuscript.text)
        if (text := printed(tokens))
    ]


def _passages(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    passage: list[Token] = []
    in_abstract = False
    braces: int | None = None  # open since \abstract
    for token in tokens:
        if (token.kind in ("begin", "end") and _APART.fullmatch(token.text)) or token[:2] == _ABSTRACT:
            yield passage, in_abstract
            passage, in_abstract = [], token.kind != "end" and "abstract" in token.text
            braces = 0 if token.kind == "command" else None
        elif token.kind == "text" and _BREAK.search(token.text):
            line = token.line
            for number, piece in enumerate(re.split(f"({_BREAK.pattern})", token.text)):
                if number % 2:
                    yield passage, in_abstract
                    passage = []
                else:
                    passage.append(token._replace(text=piece, line=line))
                line += piece.count("\n")
        else:
            passage.append(token)
            if braces is not None and token.kind == "mark" and token.text in "{}":
                braces += 1 if token.text == "{" else -1
                if not braces:
                    yield passage, in_abstract
                    passage, in_abstract, braces = [], False, None
    yield passage, in_abstract
