"""A formula as people write it, restated in the smaller TeX that math-core typesets."""

import re
from collections.abc import Iterable, Iterator

from ledger.tex.macros import Macros, define, expand, expanded
from ledger.tex.packages import EVERYWHERE, FORMULAS
from ledger.tex.prose import DISPLAYS, Prose, as_environment, skip_line_break_options, up_to
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, braced, name_of, tokenize

SIZE = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_DELIMITER = re.compile(
    r"[][()|/.⟨⟩⌊⌋⌈⌉⟦⟧‖]|\\([{}|]|[lr]?[vV]ert|[lr](angle|floor|ceil|brace|brack|paren|group|moustache)"
    r"|(ll|rr)(bracket|angle)|[ul][lr]corner|backslash|([uU]p|[uU]pdown|[dD]own)arrow)"
)
_TEXT_BOXES = {
    **{f"\\{name}": f"\\{name}" for name in ("text", "textrm", "textit", "textbf", "textsf", "texttt")},
    **dict.fromkeys((r"\mbox", r"\textup", r"\textmd", r"\textnormal", r"\textsc"), r"\text"),
    **dict.fromkeys((r"\emph", r"\textsl"), r"\textit"),
}
_ESCAPES = str.maketrans({sign: f"\\{sign}" for sign in "#$%&_{}"} | {"\\": "∖", "^": "ˆ", "~": "∼"})
# Each environment that math-core lacks: the one that stands in, and its arguments of layout.
_ENVIRONMENTS = {
    **{name: (inner, "") for name, inner in DISPLAYS.items()},
    **dict.fromkeys(("alignedat", "alignat"), ("aligned", "o m")),
    "split": ("aligned", ""),
    **dict.fromkeys(("multlined", "lgathered", "rgathered"), ("gathered", "o o")),
    **{f"{fence}smallmatrix": (f"{fence}matrix", "") for fence in ("", *"pbBvV")},
    **{f"{fence}NiceMatrix": (f"{fence}matrix", "") for fence in ("", *"pbBvV")},
}
_WITHOUT_COLUMNS = ("{", r"\begin{gathered}", r"\begin{subarray}")
_PROSE_ENVIRONMENTS = ("minipage", "tabular", "varwidth")
_POWERED = re.compile(r"\\((sin|cos|tan|cot|sec|csc)h?|log|ln)")  # physics writes \sin[2](x) for a square
_PLAIN_NAME = re.compile(r"(?:[A-Za-z0-9 '*.-]|\\[,;! ])*")


def restated(
    tokens: Iterable[Token], macros: Macros, allowance: Allowance, *, strict: bool = False
) -> list[str]:
    """The symbols of a formula, with all macros written out. A box of text is one symbol."""
    return _balanced(list(_symbols(Stream(tokens, allowance), macros, strict)))


def joined(symbols: Iterable[str]) -> str:
    pieces, after_word = [], False
    for symbol in filter(None, symbols):
        pieces.append(f" {symbol}" if after_word and symbol[0].isalpha() else symbol)
        after_word = symbol[0] == "\\" and symbol[-1].isalpha()
    return "".join(pieces)


def _symbols(stream: Stream, macros: Macros, strict: bool) -> Iterator[str]:
    tokens = expanded(stream, macros, FORMULAS, EVERYWHERE, strict=strict)
    for token in tokens:
        token = as_environment(token, stream)
        name = token.text
        if token.kind in ("begin", "end") and name in _PROSE_ENVIRONMENTS:
            opens = token.kind == "begin"  # as a box of text, within which Prose reads the environment
            stream.push(
                [
                    Token("command", r"\mbox"),
                    *braced([token, *up_to(Token("end", name), stream), token._replace(kind="end")]),
                ]
                if opens
                else []
            )
        elif token.kind in ("begin", "end"):
            yield _environment(token, stream)
        elif token.kind == "reference":
            yield rf"\text{{{name.translate(_ESCAPES)}}}"
        elif token.kind == "text":
            yield from (" " if character.isspace() else character for character in name)
        elif token.kind != "command":
            yield name
        elif name in _TEXT_BOXES:
            stream.push(_box(_TEXT_BOXES[name], stream, macros))
        elif name in (r"\operatorname", r"\operatornamewithlimits"):
            yield _operator(name, stream, macros)
        elif SIZE.fullmatch(name):
            yield from _sized(name, tokens, stream)
        elif name == r"\not":
            while any(map(stream.take, (r"\!", r"\,"))):
                pass
            yield name
        elif _POWERED.fullmatch(name) and stream.at("["):
            power = stream.delimited(["]"]) if stream.single() else []
            is_power = name_of(power).isdecimal() and name_of(filter(None, [stream.peek()])).startswith("(")
            ends = ("^{", "}") if is_power else ("[", "]" * bool(power))
            stream.push([*tokenize(ends[0]), *power, *tokenize(ends[1])])
            yield name
        elif name == "\\\\":
            skip_line_break_options(stream)
            yield name
        else:
            yield name if name[1:].strip() else "~"


def _box(command: str, stream: Stream, macros: Macros) -> list[Token]:
    r"""`\text{if $x$ is odd}` as `\text{if }{x}\text{ is odd}`."""
    parts: list[list[Token]] = []
    words = ""
    content = Stream(stream.argument(), stream.allowance)
    for part in (*Prose(content, macros, lambda name, _: f"\0{name}\0"), None):
        if isinstance(part, str):
            words += part
            continue
        # A command that is not known stays one, for math-core to judge.
        for index, run in enumerate(re.sub(r"\s+", " ", words).split("\0")):
            if run:
                text = run if index % 2 else f"{command}{{{run.translate(_ESCAPES)}}}"
                parts.append([Token("symbol", text)])
        words = ""
        if part:
            parts.append(braced(part.tokens))
    return parts[0] if len(parts) == 1 else braced(token for part in parts for token in part)


def _operator(command: str, stream: Stream, macros: Macros) -> str:
    """math-core takes only letters for an operator's name."""
    star = "*" if stream.take("*") or command != r"\operatorname" else ""
    argument = stream.argument()
    name = name_of(expanded(Stream(argument, stream.allowance), macros))
    if _PLAIN_NAME.fullmatch(name):
        return rf"\operatorname{star}{{{name}}}"
    stream.push(braced([Token("command", r"\mathrm"), *braced(argument)]))
    return r"\mathop"


def _sized(size: str, tokens: Iterator[Token], stream: Stream) -> Iterator[str]:
    if stream.at("{"):
        stream.push(stream.argument() or [Token("text", ".")])
    if following := next((token for token in tokens if not token.text.isspace()), None):
        stream.push([following])
    token = stream.single()
    delimiter = {"<": r"\langle", ">": r"\rangle"}.get(token.text, token.text) if token else "."
    if token and not _DELIMITER.fullmatch(delimiter):
        stream.push([token])
        delimiter = "."
    if size in (r"\left", r"\right") or delimiter != ".":
        yield from (size, delimiter)


def _environment(token: Token, stream: Stream) -> str:
    name = token.text.removesuffix("*")
    name, signature = _ENVIRONMENTS.get(name, (name, ""))
    if token.kind == "end":
        return rf"\end{{{name}}}" if name else "}"
    expand(define("o" if token.text.endswith("matrix*") else signature), token, stream)
    if name in ("array", "darray", "subarray"):
        stream.optional()
        stream.push([Token("symbol", f"{{{_columns(stream.argument(), stream.allowance)}}}")])
    elif token.text.endswith("cases*"):
        stream.push(list(_conditions_as_text(stream)))
    return rf"\begin{{{name}}}" if name else "{"


def _columns(specification: list[Token], allowance: Allowance) -> str:
    stream, columns = Stream(specification, allowance), ""
    while token := stream.single():
        if token.text == "*":
            count = stream.name()
            repeated = stream.argument()
            for _ in range(min(int(count), 100) if count.isdecimal() else 1):
                stream.push(repeated)
        elif token.text in "@!<>pmb":
            stream.argument()
            columns += "l" * token.text.isalpha()
        elif token.text.isalpha() or token.text == "|":
            columns += token.text.lower() if token.text in "lcrLCR|" else "c"
    return columns or "c"


def _conditions_as_text(stream: Stream) -> Iterator[Token]:
    """In `cases*`, the second column is prose."""
    in_text = False
    for token in stream:
        token = as_environment(token, stream)
        ends = token.kind == "end" and token.text.endswith("cases*")
        if in_text and (ends or token.text == "\\\\"):
            in_text = False
            yield Token("mark", "}")
        if token.kind == "text" and "&" in token.text and not in_text:
            in_text = True
            value, _, condition = token.text.partition("&")
            yield from tokenize(rf"{value}&\text{{{condition}")
        else:
            yield token
        if ends:
            return


def _balanced(symbols: list[str]) -> list[str]:
    r"""Without a `\left` or a `\right` whose partner is in another cell, and an `&` outside columns."""
    opened: list[list[int]] = []  # where each open group starts and, for a \left, where its \middle are

    def unsize(indices: list[int]) -> None:
        for index in indices:
            symbols[index] = ""
            symbols[index + 1] = symbols[index + 1].strip(".")

    def innermost() -> str:
        return symbols[opened[-1][0]] if opened else ""

    for index, symbol in enumerate([*symbols, "}"]):
        closes = symbol == "}" or symbol.startswith(r"\end{")
        while innermost() == r"\left" and (closes or symbol in ("&", "\\\\")):
            unsize(opened.pop())
        if symbol in ("{", r"\left") or symbol.startswith(r"\begin{"):
            opened.append([index])
        elif symbol in (r"\middle", r"\right") and innermost() != r"\left":
            unsize([index])
        elif symbol == r"\middle":
            opened[-1].append(index)
        elif closes or symbol == r"\right":
            del opened[-1:]
        elif symbol == "&" and innermost() in _WITHOUT_COLUMNS:
            symbols[index] = ""
    return [symbol for symbol in symbols if symbol]
