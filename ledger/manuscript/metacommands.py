r"""The commands by which a preamble defines many macros at once, such as `\cA` to `\cZ`."""

import re
from collections.abc import Callable, Sequence

from ledger.tex.macros import Macros, expand, expanded, meaning
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, braced, name_of, tokenize


def csname(call: Token, stream: Stream, macros: Macros) -> None:
    name = name_of(expanded(Stream(stream.delimited([r"\endcsname"], r"\csname"), stream.allowance), macros))
    stream.push([call._replace(text=f"\\{name}")] if name else [])


def expand_after(stream: Stream, macros: Macros, *, may_loop: bool) -> None:
    """Expand the token after the next one."""
    first, second = stream.single(), stream.peek()
    if first is None:
        return
    if second is not None and second.text in (r"\fi", r"\else"):
        rest = stream.delimited([r"\fi"])  # a branch that is skipped, if there is one
        again = first._replace(inside=frozenset()) if may_loop else first
        stream.push([*rest, second._replace(text=r"\fi"), again])
        return
    if second is not None and stream.take(r"\csname"):
        csname(second, stream, macros)
    elif second is not None and (macro := meaning(second, macros)):
        stream.single()
        expand(macro, second, stream)
    stream.push([first])


def expanded_now(body: Sequence[Token], macros: Macros, allowance: Allowance) -> tuple[Token, ...]:
    r"""The body of an `\edef`."""
    stream, done = Stream(body, allowance), []
    for token in expanded(stream, macros):
        done += stream.argument() if token.text in (r"\noexpand", r"\unexpanded") else [token]
    return tuple(done)


def _items(typed: str) -> list[str]:
    items = [item.strip() for item in typed.split(",") if item.strip()]
    if len(items) == 3 and items[1] == "..." and re.fullmatch("[A-Za-z]{2}", items[0] + items[2]):
        return list(map(chr, range(ord(items[0]), ord(items[2]) + 1)))
    return items


def _repeat(variable: str, items: list[str], body: list[Token], stream: Stream) -> None:
    for item in reversed(items):
        value = list(tokenize(item))
        stream.allowance.spend(len(body), Token("text", ""))
        stream.push([part for token in body for part in (value if token.text == variable else [token])])


def _foreach(call: Token, stream: Stream, macros: Macros) -> None:
    """A loop that draws, and so defines nothing, is left as it is."""
    head = stream.delimited(["i", "n"])
    if not (head and stream.at("{")):
        stream.push([*head, Token("text", "in")] if head else [])
        return
    items = stream.argument()
    body = stream.argument() if stream.at("{") else []
    if any(token.text == r"\csname" for token in body):
        _repeat(name_of(head), _items(name_of(items)), body, stream)
    else:
        stream.push([*head, Token("text", "in"), *braced(items), *braced(body)])


def _latex_loop(call: Token, stream: Stream, macros: Macros) -> None:
    variable, _, _ = stream.name(), stream.take(":"), stream.take("=")
    typed = name_of(expanded(Stream(stream.delimited([r"\do"]), stream.allowance), macros)).strip("{}")
    items = _items(typed) if call.text == r"\@for" else re.findall(r"\\[A-Za-z]+|[^\s{}]", typed)
    _repeat(variable, items, stream.argument(), stream)


def _list_loop(call: Token, stream: Stream, macros: Macros) -> None:
    handler = stream.argument() if call.text == r"\forcsvlist" else [Token("command", r"\do")]
    _repeat("#1", _items(stream.name()), [*handler, *braced([Token("parameter", "#1")])], stream)


LOOPS: dict[str, Callable[[Token, Stream, Macros], None]] = {
    r"\foreach": _foreach,
    **dict.fromkeys((r"\@for", r"\@tfor"), _latex_loop),
    **dict.fromkeys((r"\forcsvlist", r"\docsvlist"), _list_loop),
}
