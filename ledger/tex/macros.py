"""The commands and environments that a manuscript defines, and their expansion."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, name_of


@dataclass(frozen=True, eq=False)
class Macro:
    body: tuple[Token, ...]
    arity: int = 0
    default: tuple[Token, ...] | None = None  # of a first argument that is optional

    @property
    def commands(self) -> list[str]:
        return [token.text for token in self.body if token.kind == "command"]

    @property
    def drops_an_argument(self) -> bool:
        used = {token.text for token in self.body if token.kind == "parameter"}
        return any(f"#{number}" not in used for number in range(1, self.arity + 1))


# By name, with its backslash. An environment's two halves are "begin NAME" and "end NAME".
Macros = Mapping[str, Macro]
Definitions = Iterator[tuple[str, Macro | None]]  # None: defined in a way that is not understood


def expand(macro: Macro, call: Token, stream: Stream) -> None:
    """Replace the arguments at the head of `stream` by the macro's body."""
    arguments: list[list[Token]] = []
    if macro.default is not None:
        given = stream.optional()
        arguments.append(list(macro.default) if given is None else given)
    arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
    values = {f"#{number}": value for number, value in enumerate(arguments, 1)}
    inside = call.inside | {call.text}
    expansion: list[Token] = []
    for token in macro.body:
        is_argument = token.kind == "parameter" and token.text in values
        tokens = (
            values[token.text]
            if is_argument
            else [Token(token.kind, token.text, call.file, call.line, inside)]
        )
        stream.budget.spend(len(tokens) + len(inside), call)
        expansion += tokens
    stream.push(expansion)


def can_expand(token: Token, macros: Macros) -> bool:
    """A macro built on LaTeX's internals means more to a reader as it was typed."""
    if token.kind != "command" or token.text not in macros or token.text in token.inside:
        return False
    return not any("@" in name[:-1] for name in macros[token.text].commands)


def expanded(stream: Stream, macros: Macros) -> Iterator[Token]:
    for token in stream:
        if can_expand(token, macros):
            expand(macros[token.text], token, stream)
        else:
            yield token


def reachable(name: str, macros: Macros) -> dict[str, Macro]:
    """The macro `name`, and all those that it is defined by."""
    found: dict[str, Macro] = {}
    waiting = [name]
    while waiting:
        name = waiting.pop()
        if name in macros and name not in found:
            found[name] = macros[name]
            waiting += macros[name].commands
    return found


def _newcommand(stream: Stream, call: Token) -> Definitions:
    stream.take("*")
    name = stream.name()
    yield name, _latex_macro(stream)


def _latex_macro(stream: Stream) -> Macro:
    count, default = name_of(stream.optional() or []), stream.optional()
    arity = int(count) if count in list("123456789") else 0
    return Macro(tuple(stream.argument()), arity, None if default is None else tuple(default))


def _newenvironment(stream: Stream, call: Token) -> Definitions:
    stream.take("*")
    name = stream.name()
    yield f"begin {name}", _latex_macro(stream)
    yield f"end {name}", Macro(tuple(stream.argument()))


def _def(stream: Stream, call: Token) -> Definitions:
    name = stream.name()
    parameters = [token for token in stream.until("{", call) if not token.text.isspace()]
    body = tuple(stream.until("}", call))
    undelimited = len(parameters) < 10 and all(token.kind == "parameter" for token in parameters)
    yield name, Macro(body, len(parameters)) if undelimited else None


def _document_command(stream: Stream, call: Token) -> Definitions:
    name, signature, body = stream.name(), stream.name().replace(" ", ""), tuple(stream.argument())
    yield name, Macro(body, len(signature)) if set(signature) <= {"m"} and len(signature) < 10 else None


def _document_environment(stream: Stream, call: Token) -> Definitions:
    for name, macro in _document_command(stream, call):
        yield f"begin {name}", macro
        yield f"end {name}", Macro(tuple(stream.argument()))


def _operator(stream: Stream, call: Token) -> Definitions:
    star = [Token("text", "*")] if stream.take("*") else []
    name = stream.name()
    body = (
        Token("command", r"\operatorname"),
        *star,
        Token("mark", "{"),
        *stream.argument(),
        Token("mark", "}"),
    )
    yield name, Macro(body)


def _paired_delimiter(stream: Stream, call: Token) -> Definitions:
    name, left, right = stream.name(), stream.argument(), stream.argument()
    middle = Token("parameter", "#1")
    yield name, Macro((Token("command", r"\left"), *left, middle, Token("command", r"\right"), *right), 1)


def _let(stream: Stream, call: Token) -> Definitions:
    name = stream.name()
    stream.take("=")
    meaning = tuple(stream.argument())
    yield name, None if name_of(meaning) in (r"\relax", r"\undefined", name) else Macro(meaning)


DEFINERS = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd"),
        _newcommand,
    ),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _newenvironment),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    **{rf"\{verb}DocumentEnvironment": _document_environment for verb in ("New", "Renew")},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\let": _let,
}
