r"""Prose with TeX in it: `$..$`, `$$..$$`, `\(..\)`, `\[..\]`, `\$` for a dollar, blank lines for paragraphs.

Macros are expanded here, under a budget, because math-core bounds only the number of expansions and not
their size, and overflows its stack on a long enough formula.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

MAX_FORMULA = 4_000  # characters, with macros expanded
MAX_EXPANSIONS = 500  # uses of macros in one formula

_TEXT_BOX = r"\\(?:text(?:rm|it|bf)?|mbox)\{(?:[^{}]|\{[^{}]*+\})*+\}"  # it may hold dollars of its own
_UP_TO_DOLLAR = rf"(?:[^\\$]++|{_TEXT_BOX}|\\.)++"
_MARK = re.compile(
    rf"\$\$(?P<display>{_UP_TO_DOLLAR})\$\$|\$(?P<inline>{_UP_TO_DOLLAR})\$"
    r"|\\\[(?P<bracketed>(?:[^\\]++|\\[^\]])++)\\\]|\\\((?P<parenthesised>(?:[^\\]++|\\[^)])++)\\\)"
    r"|(?P<dollar>\\\$)|(?P<backslashes>\\\\)|(?P<unpaired>\$\$?|\\[\[\]()])",
    re.DOTALL,
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[1-9]|.", re.DOTALL)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_DEFINITION = re.compile(r"[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand|Declare[A-Za-z]+")
_PUNCTUATED = re.compile(r"<math>(?>.*?</math>)[.,;:)?!’-]+", re.DOTALL)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


class TexError(ValueError):
    """Text or a macro cannot be typeset. The message gives the cause and the mend."""


class Formula(NamedTuple):
    tex: str
    display: bool


def check_macros(macros: Mapping[str, str]) -> None:
    """Raise TexError unless every macro has a usable name and expands to mathematics."""
    for name, body in macros.items():
        if not re.fullmatch("[A-Za-z]+", name):
            raise TexError(f"'{name}' cannot name a macro. Use letters only, with no backslash.")
        try:
            # A body such as `\left(` is mathematics only where it is used, so judge its commands alone.
            _mathml(expand(f"\\{name}" + "{x}" * _arity(body), macros), False)
        except _Rejected as error:
            if error.unknown_command:
                raise TexError(f"In the macro '{name}': {error}") from None
        except TexError as error:
            raise TexError(f"In the macro '{name}': {error}") from None


def check_text(text: str, macros: Mapping[str, str]) -> None:
    """Raise TexError unless all the mathematics in `text` is closed and can be typeset."""
    to_html(text, macros)


def to_html(text: str, macros: Mapping[str, str]) -> str:
    """Escaped prose and MathML. It is phrasing content, so it may stand in a heading or a link."""
    if "$" not in text and "\\" not in text:
        return _prose_html(text.strip())
    return _to_html(text, tuple(macros.items()))


def split(text: str) -> Iterator[str | Formula]:
    """The runs of prose and the formulas of `text`, in order."""
    end = 0
    for mark in _MARK.finditer(text):
        yield text[end : mark.start()]
        end = mark.end()
        match mark.lastgroup:
            case "dollar":
                yield "$"
            case "backslashes":
                yield mark[0]
            case "unpaired":
                raise TexError(
                    f"The {mark[0]} at '{_excerpt(text[mark.start() :])}' has no partner. "
                    r"Close the formula, or write \$ for a dollar sign."
                )
            case group:
                yield Formula(mark[group or 0], display=group in ("display", "bracketed"))
    yield text[end:]


def expand(tex: str, macros: Mapping[str, str]) -> str:
    """A formula with its macros written out. It defines nothing, hides nothing and is of bounded length."""
    _check_length(len(tex), tex)
    used = commands(tex)
    if not macros.keys().isdisjoint(used):
        tex = _substitute(tex, macros)
        used = commands(tex)
    if "mbox" in used:  # math-core knows it only as \text
        tex = _substitute(tex, {"mbox": r"\text"})
    if command := min(filter(_DEFINITION.fullmatch, used), default=""):
        raise TexError(rf"A formula cannot use \{command}. Define the command under `macros` instead.")
    if "%" in tex and "%" in _TOKEN.findall(tex):
        raise TexError(
            rf"The % in '{_excerpt(tex)}' would hide the rest of its line. Write \%, or remove it."
        )
    return re.sub(_TEXT_BOX, _lift_mathematics, tex) if "$" in tex else tex


def commands(tex: str) -> set[str]:
    """The names of the commands in a formula, without their backslashes."""
    return set(_COMMAND.findall(tex))


def is_known(command: str) -> bool:
    """Whether a command is mathematics. Those that read, write or run anything are not."""
    try:
        _mathml(f"\\{command}", False)
    except _Rejected as error:
        return not error.unknown_command
    return True


def formula_html(formula: Formula, macros: Mapping[str, str]) -> str:
    return _mathml(expand(formula.tex, macros), formula.display)


@lru_cache(maxsize=100_000)
def _to_html(text: str, macros: tuple[tuple[str, str], ...]) -> str:
    table = dict(macros)
    html = "".join(
        _prose_html(part) if isinstance(part, str) else formula_html(part, table)
        for part in split(text.strip())
    )
    # A browser would break the line between a formula and its comma.
    return _PUNCTUATED.sub(lambda match: f'<span class="whole">{match[0]}</span>', html)


def _prose_html(prose: str) -> str:
    prose = escape(prose, quote=False)
    return _PARAGRAPH_BREAK.sub('<span class="par"></span>', prose) if "\n" in prose else prose


def _arity(body: str) -> int:
    return max((int(token[1]) for token in _TOKEN.findall(body) if _is_parameter(token)), default=0)


def _is_parameter(token: str) -> bool:
    return token[0] == "#" and len(token) == 2


def _substitute(tex: str, macros: Mapping[str, str]) -> str:
    done: list[str] = []
    pending = _TOKEN.findall(tex)[::-1]  # the next token is last
    expansions = 0
    while pending:
        token = pending.pop()
        if token[0] != "\\" or token[1:] not in macros:
            after_command = done and done[-1][0] == "\\" and done[-1][-1].isalpha()
            done.append(f" {token}" if after_command and token.isalpha() else token)
            continue
        expansions += 1
        if expansions > MAX_EXPANSIONS:
            raise TexError(
                f"{token} is still expanding after {MAX_EXPANSIONS} steps. "
                "A macro cannot be defined by way of itself; otherwise, split the formula."
            )
        body = macros[token[1:]]
        _check_length(len(body), token)
        arguments = [_pop_argument(pending, token) for _ in range(_arity(body))]
        for piece in reversed(_TOKEN.findall(body)):
            pending += arguments[int(piece[1]) - 1] if _is_parameter(piece) else [piece]
            _check_length(len(done) + len(pending), tex)
    expanded = "".join(done)
    _check_length(len(expanded), tex)
    return expanded


def _pop_argument(pending: list[str], macro: str) -> list[str]:
    """The next token or braced group, in the order of `pending`."""
    while pending and pending[-1].isspace():
        pending.pop()
    depth = 0
    for index in range(len(pending) - 1, -1, -1):
        depth += (pending[index] == "{") - (pending[index] == "}")
        if depth < 0:
            break
        if depth == 0:
            argument = pending[index:]
            del pending[index:]
            return argument[1:-1] if len(argument) > 1 else argument
    raise TexError(f"{macro} lacks an argument. Give it one in braces for each # in its definition.")


def _lift_mathematics(box: re.Match[str]) -> str:
    r"""`\text{if $x$ is odd}` as `\text{if }x\text{ is odd}`, which math-core can read."""
    command, _, content = box[0][:-1].partition("{")
    parts = re.split(r"(?<!\\)\$", content)
    if len(parts) % 2 == 0:
        return box[0]
    return "".join(f"{{{part}}}" if index % 2 else f"{command}{{{part}}}" for index, part in enumerate(parts))


def _check_length(length: int, tex: str) -> None:
    if length > MAX_FORMULA:
        raise TexError(
            f"'{_excerpt(tex)}' is longer than {MAX_FORMULA:,} characters with its macros expanded. "
            "Split the formula, or mend a macro that keeps growing."
        )


def _excerpt(text: str) -> str:
    text = " ".join(text[:200].split())
    return text if len(text) <= 40 else text[:39] + "…"


class _Rejected(TexError):
    """math-core's refusal of a formula."""

    def __init__(self, tex: str, complaint: str) -> None:
        cause = complaint.partition(": ")[2]
        self.unknown_command = cause.startswith("Unknown command")
        mend = "Check its spelling, or define it under `macros`." if self.unknown_command else "Mend the TeX."
        super().__init__(f"Cannot typeset '{_excerpt(tex)}': {cause} {mend}")


@cache
def _converter() -> tuple[Callable[..., str], type[Exception]]:
    from math_core import LatexError, LatexToMathML

    converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, id_prefix="/tex/")
    return converter.convert_with_local_state, LatexError


@lru_cache(maxsize=100_000)
def _mathml(tex: str, display: bool) -> str:
    convert, refusal = _converter()
    try:
        return convert(tex, displaystyle=display)
    except refusal as error:
        raise _Rejected(tex, str(error)) from None
