r"""Prose with TeX in it: `$..$`, `$$..$$`, `\(..\)`, `\[..\]`, `\$` for a dollar, blank lines for paragraphs.

Macros are expanded here, under an allowance, because math-core bounds only the number of expansions and not
their size, and overflows its stack on a long enough formula.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

from ledger.tex.macros import PLAIN, Macro, MissingArgument, expanded
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, source_of, tokenize

MAX_FORMULA = 4_000  # characters, with macros expanded
MAX_STEPS = 100_000  # tokens read while one formula is expanded

# It may hold dollars of its own.
_TEXT_BOX = r"\\(?:text(?:rm|it|bf|sf|tt|up|normal)?|mbox)\{(?:[^{}]|\{[^{}]*+\})*+\}"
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
# Of physics. math-core would accept these, and misread them.
_MISREAD = re.compile(r"\\(bra|ket|braket)\b|\\[a-z]{2,4}\[\d+\]\s*\(")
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
            # The spare arguments are for a body that ends in a command which takes some.
            _mathml(expand(f"\\{name}" + "{x}" * (_arity(body) + 3), macros), False)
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
    """A formula with its macros, and those of known packages, written out.

    It defines nothing, hides nothing and is of bounded length.
    """
    _check_length(len(tex), tex)
    _check_harmless(tex)
    if not macros.keys().isdisjoint(commands(tex)):
        own = _Parsed(macros)
        tex = _bounded(
            tex, lambda tokens, allowance: source_of(expanded(Stream(tokens, allowance), own, strict=True))
        )
        _check_harmless(tex)
    if not _MISREAD.search(tex) and _is_accepted(tex):
        return tex
    from ledger.tex.mathematics import joined, restated

    return _bounded(tex, lambda tokens, allowance: joined(restated(tokens, {}, allowance, strict=True)))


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


def mathml(formula: Formula) -> str:
    """As `formula_html`, for TeX of our own making, which needs no macro and no package."""
    _check_length(len(formula.tex), formula.tex)
    return _mathml(*formula)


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


class _Parsed(Mapping[str, Macro]):
    """A claim file's macros, each parsed when it is first used."""

    def __init__(self, bodies: Mapping[str, str]) -> None:
        self._bodies = bodies

    def __getitem__(self, command: str) -> Macro:
        return _macro(command, self._bodies[command[1:]])

    def __iter__(self) -> Iterator[str]:
        return (f"\\{name}" for name in self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)


@lru_cache(maxsize=10_000)
def _macro(command: str, body: str) -> Macro:
    _check_length(len(body), command)
    _check_harmless(body)
    return Macro(tuple(tokenize(body)), (PLAIN,) * _arity(body))


def _arity(body: str) -> int:
    return max((int(token[1]) for token in _TOKEN.findall(body) if token[0] == "#" and token[1:]), default=0)


def _bounded(tex: str, rewrite: Callable[[Iterator[Token], Allowance], str]) -> str:
    allowance = Allowance(MAX_STEPS)
    try:
        rewritten = rewrite(tokenize(tex), allowance)
    except MissingArgument as error:
        raise TexError(str(error)) from None
    except (UnreadableManuscript, RecursionError):
        _check_length(MAX_STEPS - allowance.steps if allowance.steps < 0 else 0, tex)
        raise TexError(
            f"A brace, a bracket or a dollar in '{_excerpt(tex)}' is not closed. Close it."
        ) from None
    _check_length(len(rewritten), tex)
    return rewritten


def _check_harmless(tex: str) -> None:
    if command := min(filter(_DEFINITION.fullmatch, commands(tex)), default=""):
        raise TexError(rf"A formula cannot use \{command}. Define the command under `macros` instead.")
    if "%" in tex and "%" in _TOKEN.findall(tex):
        raise TexError(
            rf"The % in '{_excerpt(tex)}' would hide the rest of its line. Write \%, or remove it."
        )


def _is_accepted(tex: str) -> bool:
    try:
        _mathml(tex, False)
    except _Rejected:
        return False
    return True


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
