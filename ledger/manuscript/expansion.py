"""Expands the macros of a whole paper, so that a trick in one place costs only that place."""

from collections.abc import Iterator
from itertools import pairwise

from ledger.tex.macros import Macros, expanded
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript


def expanded_passage(tokens: list[Token], macros: Macros, allowance: Allowance) -> Iterator[Token]:
    """A passage ends where a macro is defined, which may be inside braces. No argument reaches past it."""
    unclosed: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind == "mark" and token.text == "{":
            unclosed.append(at)
        elif token.kind == "mark" and token.text == "}":
            del unclosed[-1:]
    for start, end in pairwise([0, *unclosed, len(tokens)]):
        yield from _as_far_as_possible(tokens[start:end], macros, allowance)


def _as_far_as_possible(tokens: list[Token], macros: Macros, allowance: Allowance) -> list[Token]:
    """What cannot be expanded is halved at an environment's end, until only the fault stays as typed."""
    try:
        return list(expanded(Stream(tokens, allowance), macros))
    except UnreadableManuscript:
        if allowance.steps < 0:
            raise
    cuts = [at for at, token in enumerate(tokens) if at and token.kind in ("begin", "end")]
    if not cuts:
        return tokens
    middle = cuts[len(cuts) // 2]
    return [
        token
        for half in (tokens[:middle], tokens[middle:])
        for token in _as_far_as_possible(half, macros, allowance)
    ]
