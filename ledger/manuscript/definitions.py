"""The ways in which a manuscript defines a command or an environment."""

from collections.abc import Callable, Iterator

from ledger.tex.macros import OPTION, PLAIN, STAR, Macro, Parameter, parameters_of
from ledger.tex.packages import PROSE
from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, braced, name_of, tokenize

Definitions = Iterator[tuple[str, Macro | None]]  # None: defined in a way that is not understood
WHOLE_BODY = "body "  # before the name of an environment that takes its content as a last argument
_SIZES = (STAR._replace(numbered=False), OPTION._replace(numbered=False))  # of a paired delimiter


def _command_name(stream: Stream) -> str:
    return stream.name().replace(" ", "")


def _count(stream: Stream) -> int:
    count = name_of(stream.optional() or [])
    return int(count) if count in list("123456789") else 0


def _latex_macro(stream: Stream, optional: int = 1) -> Macro:
    parameters = [PLAIN] * _count(stream)
    for index in range(optional):
        if (default := stream.optional()) is not None:
            parameters[index : index + 1] = [OPTION._replace(default=tuple(default))]
    return Macro(tuple(stream.argument()), tuple(parameters))


def _newcommand(stream: Stream, call: Token) -> Definitions:
    stream.take("*")
    name = _command_name(stream)
    yield name, _latex_macro(stream, 2 if call.text.endswith("twoopt") else 1)


def _newenvironment(stream: Stream, call: Token) -> Definitions:
    stream.take("*")
    name = stream.name()
    yield f"begin {name}", _latex_macro(stream)
    yield f"end {name}", Macro(tuple(stream.argument()))


def _environ(stream: Stream, call: Token) -> Definitions:
    name, macro = stream.name(), _latex_macro(stream)
    content = Token("parameter", f"#{len(macro.parameters) + 1}")
    body = tuple(content if token.text == r"\BODY" else token for token in macro.body)
    yield WHOLE_BODY + name, Macro(body, macro.parameters)


def _def(stream: Stream, call: Token) -> Definitions:
    name = _command_name(stream)
    parameters: list[Parameter] = []
    for token in stream.until("{", call):
        if token.kind == "parameter":
            parameters.append(PLAIN)
            continue
        for symbol in "".join(token.text.split()) if token.kind == "text" else [token.text]:
            if parameters and parameters[-1].numbered:
                parameters[-1] = Parameter("until", (*parameters[-1].symbols, symbol))
            else:
                parameters.append(Parameter("flag", (symbol,), numbered=False))
    yield name, Macro(tuple(stream.until("}", call)), tuple(parameters)) if len(parameters) < 20 else None


def _csdef(stream: Stream, call: Token) -> Definitions:
    stream.push([Token("command", f"\\{stream.name()}")])
    return _def(stream, call)


def _document_command(stream: Stream, call: Token) -> Definitions:
    name, parameters, body = _command_name(stream), parameters_of(stream.argument()), stream.argument()
    yield name, None if parameters is None else Macro(tuple(body), parameters)


def _document_environment(stream: Stream, call: Token) -> Definitions:
    name, signature, begin, end = stream.name(), stream.argument(), stream.argument(), stream.argument()
    typed = name_of(signature)
    parameters = parameters_of(list(tokenize(typed.removesuffix("b"))))
    if parameters is None:
        yield f"begin {name}", None
    elif typed.endswith("b"):
        yield WHOLE_BODY + name, Macro((*begin, *end), parameters)
    else:
        yield f"begin {name}", Macro(tuple(begin), parameters)
        yield f"end {name}", Macro(tuple(end))


def _operator(stream: Stream, call: Token) -> Definitions:
    star = [Token("text", "*")] if stream.take("*") else []
    name = _command_name(stream)
    yield name, Macro((Token("command", r"\operatorname"), *star, *braced(stream.argument())))


def _paired_delimiter(stream: Stream, call: Token) -> Definitions:
    r"""Its X form has a body of its own, and its XPP form code before and after the delimiters too."""
    has_body, has_code = "X" in call.text, call.text.endswith("XPP")
    name, count = _command_name(stream), _count(stream) if has_body else 1
    before = stream.argument() if has_code else []
    left, right = (stream.argument() or [Token("text", ".")] for _ in range(2))
    after = stream.argument() if has_code else []
    body = stream.argument() if has_body else [Token("parameter", "#1")]
    opening, closing = Token("command", r"\left"), Token("command", r"\right")
    yield name, Macro((*before, opening, *left, *body, closing, *right, *after), _SIZES + (PLAIN,) * count)


def _unit(stream: Stream, call: Token) -> Definitions:
    stream.optional()
    name = _command_name(stream)
    yield name, Macro((Token("command", r"\si"), *braced(stream.argument())))


def _font_switch(stream: Stream, call: Token) -> Definitions:
    name, _, _ = _command_name(stream), stream.argument(), stream.argument()
    if name not in PROSE:
        yield name, Macro()


def _let(stream: Stream, call: Token) -> Definitions:
    name = _command_name(stream)
    stream.take("=")
    meaning = tuple(stream.argument() if call.text != r"\let" else filter(None, [stream.single()]))
    is_nothing = name_of(meaning) in (r"\relax", r"\undefined", r"\@undefined", name)
    yield name, None if is_nothing else Macro(meaning, is_copy=True)


def _each(
    define: Callable[[Stream, Token], Definitions], names: str
) -> dict[str, Callable[[Stream, Token], Definitions]]:
    return {f"\\{name}": define for name in names.split()}


DEFINERS = {
    **_each(_newcommand, "newcommand renewcommand providecommand DeclareRobustCommand newcommandtwoopt"),
    **_each(_newcommand, "newrobustcmd renewrobustcmd providerobustcmd"),
    **_each(_newcommand, "knowledgenewcommand knowledgenewrobustcmd knowledgerenewcommand"),
    **_each(_newenvironment, "newenvironment renewenvironment"),
    **_each(_environ, "NewEnviron RenewEnviron"),
    **_each(_def, "def gdef edef xdef"),
    **_each(_csdef, "csdef csgdef @namedef"),
    **_each(_document_command, "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand"),
    **_each(
        _document_command, "DeclareDocumentCommand NewExpandableDocumentCommand KnowledgeNewDocumentCommand"
    ),
    **_each(
        _document_environment, "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment"
    ),
    **_each(_operator, "DeclareMathOperator"),
    **_each(_paired_delimiter, "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP"),
    **_each(_font_switch, "DeclareOldFontCommand"),
    **_each(_unit, "DeclareSIUnit"),
    **_each(_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
}
