"""The number that follows some words in plain text, and the words that would point to a number."""

import re
from collections.abc import Sequence

from ledger.printed.numbers import numbers_in

_MOST_WORDS = 12


def places_of(words: str, paragraphs: Sequence[str]) -> list[tuple[int, int]]:
    """Each paragraph that has the words, and where in it they end. Spaces count only between words."""
    pieces = re.findall(r"\w+|\S", words)
    pattern = "".join(
        re.escape(piece) + (r"\s+" if piece.isalnum() and following.isalnum() else r"\s*" * bool(following))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=True)
    )
    ending = r"(?!\w|[.,]\d)" if words[-1:].isdigit() else r"(?![^\W\d])" if words[-1:].isalpha() else ""
    search = re.compile(pattern + ending).finditer
    return [
        (number, match.end())
        for number, text in enumerate(paragraphs if pieces else ())
        if pieces[0] in text
        for match in search(text)
        if not (words[0].isalnum() and text[match.start() - 1 : match.start()].isalnum())
    ]


def number_after(text: str, start: int) -> tuple[int, int] | None:
    """The span of the first number from `start` on. It keeps a bound or a sign that the words took in."""
    first = next((found for found in numbers_in(text) if found.end() > start), None)
    if first and re.search(r"\d", text[first.start() : start]):
        rest = next(numbers_in(text[start:]), None)
        return (start + rest.start(), start + rest.end()) if rest else None
    return first.span() if first else None


def words_before(paragraphs: Sequence[str], paragraph: int, span: tuple[int, int]) -> str | None:
    """A few words that stand once and lead to that number. They hold no other number, if that can be."""
    text = paragraphs[paragraph]
    words = text[: span[0]].split()
    choices = [" ".join(words[-count:]) for count in (3, 2, 1, *range(4, _MOST_WORDS))]
    for choice in sorted(choices, key=lambda choice: any(numbers_in(choice))):
        places = places_of(choice, paragraphs)
        if len(places) == 1 and number_after(text, places[0][1]) == span:
            return choice
    return None
