"""Macros and their expansion: those of a manuscript, of a claim file, and of the packages that are known."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, braced, name_of, tokenize

TRUE, FALSE = Token("command", r"\BooleanTrue"), Token("command", r"\BooleanFalse")
NO_VALUE = Token("command", r"\NoValue")
_COPY = object()  # marks a token that came out of a copy


class Parameter(NamedTuple):
    kind: Literal["plain", "between", "flag", "after", "until", "length", "ahead"] = "plain"
    symbols: tuple[str, ...] = ()  # that mark or delimit its argument
    default: tuple[Token, ...] = (NO_VALUE,)
    numbered: bool = True  # if not, its argument is read and dropped

    def read(self, stream: Stream) -> list[Token]:
        if self.kind == "plain":
            return stream.argument()
        if self.kind == "flag":
            return [TRUE if stream.take(self.symbols[0]) else FALSE]
        if self.kind == "until":
            return stream.delimited(self.symbols)
        if self.kind == "ahead":
            return list(filter(None, [stream.peek()]))
        if self.kind == "length":
            stream.take_length()
            return []
        if self.symbols[0] == "{":
            return stream.argument() if stream.at("{") else list(self.default)
        if not stream.take(self.symbols[0]):
            return list(self.default)
        if self.kind == "after":
            return stream.argument()
        return stream.delimited(self.symbols[1:], "" if self.symbols[0] == "[" else self.symbols[0])


PLAIN = Parameter()
STAR = Parameter("flag", ("*",))
OPTION = Parameter("between", ("[", "]"))


@dataclass(frozen=True, eq=False)
class Macro:
    body: tuple[Token, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    compute: Callable[..., list[Token]] | None = None  # from its arguments, in place of a body
    is_copy: bool = False  # made by \let, so that its body means what it did before the paper redefined it
    rivals: tuple[tuple[Token, ...], ...] = ()  # its bodies in other branches, which could not be ruled out
    is_standard: bool = False  # of LaTeX or a package, and not the user's

    @cached_property
    def commands(self) -> list[str]:
        return [token.text for token in self.body if token.kind == "command"]

    @cached_property
    def drops_an_argument(self) -> bool:
        used = {token.text for token in self.body if token.kind == "parameter"}
        count = sum(parameter.numbered for parameter in self.parameters)
        return any(f"#{number}" not in used for number in range(1, count + 1))


# By name, with its backslash. An environment's two halves are "begin NAME" and "end NAME".
Macros = Mapping[str, Macro]


def parameters_of(signature: list[Token]) -> tuple[Parameter, ...] | None:
    """Those of a signature as xparse takes it, with `L` for a length. None if it is not understood."""
    stream, parameters = Stream(signature, Allowance()), []
    while letter := stream.single():
        kind = letter.text
        if kind in ">=":
            stream.argument()
        elif kind in "mvsL":
            parameters.append(STAR if kind == "s" else Parameter("length") if kind == "L" else PLAIN)
        elif kind == "t":
            parameters.append(Parameter("flag", (stream.name(),)))
        elif kind in "eE":
            marks, defaults = (
                stream.name(),
                Stream(stream.argument() if kind == "E" else [], stream.allowance),
            )
            for mark in marks.replace(" ", ""):
                default = tuple(defaults.argument()) if defaults.peek() else (NO_VALUE,)
                parameters.append(Parameter("after", (mark,), default))
        elif kind.lower() in "ogdr":
            ends = {"o": ("[", "]"), "g": ("{", "}")}.get(kind.lower()) or (stream.name(), stream.name())
            default = tuple(stream.argument()) if kind.isupper() else (NO_VALUE,)
            parameters.append(Parameter("between", ends, default))
        elif kind not in "+!":
            return None
    return tuple(parameters)


@cache
def define(signature: str, body: str | Callable[..., list[Token]] = "") -> Macro:
    parameters = parameters_of(list(tokenize(signature)))
    assert parameters is not None
    if isinstance(body, str):
        return Macro(tuple(tokenize(body)), parameters, is_standard=True)
    return Macro((), parameters, body, is_standard=True)


def table(definitions: str) -> dict[str, Macro]:
    """Macros from lines of the form `names : signature => body`, where the last two may be left out.

    A line that starts with `|` continues the one before.
    """
    macros = {}
    for line in filter(None, map(str.strip, re.sub(r"\n\s*\| ", " ", definitions).splitlines())):
        head, _, body = line.partition(" => ")
        names, _, signature = head.partition(" : ")
        macros.update({f"\\{name}": define(signature, body) for name in names.split()})
    return macros


def _test(holds: Callable[[list[Token]], bool], branches: str) -> Macro:
    def chosen(subject: list[Token], *given: list[Token]) -> list[Token]:
        return dict(zip(branches, given, strict=True)).get("T" if holds(subject) else "F", [])

    return define("m" * (1 + len(branches)), chosen)


def _if_next(wanted: list[Token], yes: list[Token], no: list[Token], ahead: list[Token]) -> list[Token]:
    symbol, following = name_of(wanted).replace(r"\bgroup", "{"), name_of(ahead)
    if symbol != (following if following.startswith("\\") else following[:1]):
        return no
    return [token._replace(inside=frozenset()) for token in yes]  # it may repeat itself for each argument


def _doubled(command: list[Token], option: list[Token], argument: list[Token]) -> list[Token]:
    short = argument if option == [NO_VALUE] else option
    return [*command, Token("mark", "["), *short, Token("mark", "]"), *braced(argument)]


_QUESTIONS: dict[str, Callable[[list[Token]], bool]] = {
    "Boolean": lambda tokens: name_of(tokens) == TRUE.text,
    "Value": lambda tokens: name_of(tokens) != NO_VALUE.text,
    "NoValue": lambda tokens: name_of(tokens) == NO_VALUE.text,
    "Blank": lambda tokens: not name_of(tokens),
}
# How a macro asks about its own arguments.
TESTS = {
    **{
        rf"\If{question}{branches}": _test(holds, branches)
        for question, holds in _QUESTIONS.items()
        for branches in ("TF", "T", "F")
    },
    **dict.fromkeys(
        (r"\ifblank", r"\ifstrempty", r"\@ifmtarg", r"\@ifempty"), _test(_QUESTIONS["Blank"], "TF")
    ),
    r"\notblank": _test(_QUESTIONS["Blank"], "FT"),
    r"\@ifnotempty": _test(_QUESTIONS["Blank"], "F"),
    r"\ifstrequal": define("mmmm", lambda a, b, yes, no: yes if name_of(a) == name_of(b) else no),
    r"\@ifnextchar": Macro((), (PLAIN, PLAIN, PLAIN, Parameter("ahead")), _if_next, is_standard=True),
    r"\@dblarg": define("m o m", _doubled),
    r"\@ifstar": define("mms", lambda yes, no, star: yes if star == [TRUE] else no),
}

# How many arguments a command of LaTeX's own mathematics takes.
ARITY = {
    f"\\{name}": count
    for count, names in {
        1: "hat widehat tilde widetilde bar overline underline vec dot ddot check widecheck breve acute "
        "grave mathring overrightarrow overleftarrow overbrace underbrace boxed pmod mathrm mathbf mathit "
        "mathsf mathtt mathcal mathscr mathfrak mathbb boldsymbol bm mathop mathbin mathrel mathord",
        2: "frac dfrac tfrac binom dbinom tbinom overset underset stackrel",
    }.items()
    for name in names.split()
}


def expand(macro: Macro, call: Token, stream: Stream, *, strict: bool = False) -> None:
    """Replace the arguments at the head of `stream` by the macro's body."""
    stream.push(substituted(macro, call, arguments_of(macro, call, stream, strict=strict), stream.allowance))


def arguments_of(macro: Macro, call: Token, stream: Stream, *, strict: bool = False) -> list[list[Token]]:
    arguments = []
    for parameter in macro.parameters:
        if strict and parameter == PLAIN and (stream.peek() is None or stream.at("}")):
            raise MissingArgument(f"{call.text} lacks an argument. Give it each one in braces.")
        argument = parameter.read(stream)
        if parameter.numbered:
            arguments.append(argument)
        elif argument == [FALSE] and parameter != STAR._replace(numbered=False):
            # The call does not fit the definition. Looking on for a delimiter would swallow the text.
            return [[] for parameter in macro.parameters if parameter.numbered]
    return arguments


def substituted(macro: Macro, call: Token, arguments: list[list[Token]], allowance: Allowance) -> list[Token]:
    if macro.compute:
        return macro.compute(*arguments)
    values = {f"#{number}": value for number, value in enumerate(arguments, 1)}
    inside = call.inside | ({macro, _COPY} if macro.is_copy else {macro})
    expansion: list[Token] = []
    for kind, text, *_ in macro.body:
        if kind == "parameter" and text in values:
            tokens = values[text]
        else:  # a definition within a definition doubles its #
            tokens = [
                Token(
                    kind,
                    re.sub("^##", "#", text) if kind == "parameter" else text,
                    call.file,
                    call.line,
                    inside,
                )
            ]
        allowance.spend(len(tokens) + len(inside), call)
        expansion += tokens
    return expansion


class MissingArgument(UnreadableManuscript):
    pass


def meaning(token: Token, *tables: Macros) -> Macro | None:
    """The first definition of `token`. Within its own expansion a macro is not expanded again."""
    if token.kind == "command":
        for macros in tables:
            macro = macros.get(token.text)
            if macro and macro not in token.inside and (macro.is_standard or _COPY not in token.inside):
                return macro
    return None


def expanded(stream: Stream, *tables: Macros, strict: bool = False) -> Iterator[Token]:
    for token in stream:
        if macro := meaning(token, *tables, TESTS):
            expand(macro, token, stream, strict=strict)
            continue
        if token.kind == "command" and token.text in ARITY:
            _keep_arguments_whole(ARITY[token.text], stream, tables)
        yield token


def _keep_arguments_whole(count: int, stream: Stream, tables: tuple[Macros, ...]) -> None:
    r"""In `\hat\xy`, the argument is all that `\xy` stands for."""
    taken: list[Token] = []
    for _ in range(count):
        token = stream.peek()
        if token is None or token.kind != "command" or not (macro := meaning(token, *tables)):
            if count == 1 or token is None or token.kind == "command" or token.is_mark("}"):
                break
            taken += braced(stream.argument())
        elif macro.parameters or [token.kind for token in macro.body] == ["command"]:
            break
        else:
            taken += braced(stream.argument())
    stream.push(taken)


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
