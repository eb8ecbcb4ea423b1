r"""What follows `\begin{name}`: a title, perhaps with a label in it, or the whole content."""

import re
from collections.abc import Callable

from ledger.manuscript.pointers import is_pointer
from ledger.tex.macros import NO_VALUE, Macro, arguments_of, substituted
from ledger.tex.prose import as_environment
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, braced, name_of, tokenize

_KEY = re.compile(r"(?:^|,)\s*(name|note|title|label|restate|store)\s*=\s*(\{.*?\}(?=\s*(?:,|$))|[^,]*)")

_AGAIN = re.compile(r"\(?\b(?:restate(?:d|ment of|ment)|again|repeated)\b\)?", re.IGNORECASE)
_NAMES_A_STATEMENT = re.compile(r"[A-Za-z]*[\s~]*\\[A-Za-z]*ref\*?\s*\{[^{}]*\}")


def is_restating(heading: str, *, is_title: bool) -> bool:
    r"""Whether it reads as "Theorem \ref{main} (restated)" does. Only a title has to say the last word."""
    rest, said = _AGAIN.subn("", heading)
    return bool(_NAMES_A_STATEMENT.fullmatch(rest.strip(" ,.~")) and (said or not is_title))


def title_of_own(opening: Macro, call: Token, stream: Stream, *, is_proof: bool) -> list[Token]:
    """The arguments of the author's own environment, and the labels or references that it makes of them."""
    arguments = arguments_of(opening, call, stream)
    code = substituted(opening, call, arguments, stream.allowance)
    title = _calls(
        code, lambda name: is_pointer(name) or (name == r"\label" and not is_proof), stream.allowance
    )
    for argument in arguments:
        if argument != [NO_VALUE] and name_of(argument) not in name_of(title):
            title += argument
    return title


def title_of_theorem(name: str, label_prefix: str | None, call: Token, stream: Stream) -> list[Token]:
    r"""With a `\label` for any label that is given there. Only those of tcolorbox have a `label_prefix`."""
    title = stream.optional() or []
    if label_prefix is not None:
        title, label = stream.argument(), stream.name()
        return [*title, *_label(f"{label_prefix}:{label}" if label_prefix and label else label)]
    if name.endswith("E"):  # proof-at-the-end has options after the title
        stream.optional()
    if not _KEY.match(name_of(title)):
        return title
    keys = {key: value.strip() for key, value in _KEY.findall(name_of(title))}
    printed = keys.get("name") or keys.get("note") or keys.get("title", "")
    return [*tokenize(printed, call.file), *_label(keys.get("label", "").strip("{}"))]


def content_of(name: str, opening: Token, stream: Stream) -> list[Token]:
    r"""The tokens up to `\end{name}`, which is dropped."""
    content: list[Token] = []
    depth = 0
    for token in stream:
        found = as_environment(token, stream)
        depth += (found[:2] == ("begin", name)) - (found[:2] == ("end", name))
        if depth < 0:
            return content
        content += [token] if found is token else [token, *braced([Token("text", found.text)])]
    raise UnreadableManuscript(f"{opening.where}: \\begin{{{name}}} is never closed. Add \\end{{{name}}}.")


def _label(label: str) -> list[Token]:
    return [Token("command", r"\label"), *braced([Token("text", label)])] if label else []


def _calls(tokens: list[Token], wanted: Callable[[str], object], allowance: Allowance) -> list[Token]:
    """The commands among `tokens` that are `wanted`, each with its argument."""
    stream = Stream(tokens, allowance)
    return [part for token in stream if wanted(token.text) for part in (token, *braced(stream.argument()))]
