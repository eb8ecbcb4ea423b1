"""One spelling for all the ways to type a formula that differ only in layout."""

import re
from collections.abc import Iterator

from ledger.tex.macros import ARITY
from ledger.tex.mathematics import SIZE

_SPACING = re.compile(r"[ ~]|\\([,;:!>]|q?quad|(neg)?(thin|med|thick|en)?space|[a-z]*style|mathstrut)")
_SYNONYMS = {
    f"\\{name}": same
    for same, names in {
        r"\le": "leq leqslant",
        r"\ge": "geq geqslant",
        r"\ne": "neq",
        r"\to": "rightarrow longrightarrow",
        r"\dots": "ldots cdots",
        r"\frac": "dfrac tfrac",
        r"\binom": "dbinom tbinom",
        r"\boldsymbol": "bm",
        r"\wedge": "land",
        r"\vee": "lor",
        r"\neg": "lnot",
        r"\|": "lVert rVert Vert",
        r"\{": "lbrace",
        r"\}": "rbrace",
        "|": "lvert rvert vert",
        ":": "colon",
        "<": "lt",
        ">": "gt",
    }.items()
    for name in names.split()
}
_LINES = (r"\begin{aligned}", r"\begin{gathered}")
# Beside one of these, a line break only continues the formula.
_CONTINUING = re.compile(r"[-+=<>,;]|\\([lg]e|ne|times|cdot|pm|approx|equiv|sim|subset(eq)?|to|in)")
_OPENING, _CLOSING = ("(", "[", r"\{", "^", "_"), (")", "]", r"\}", "^", "_", ",", ";", "'", "!")
_WORD_FONTS = (r"\mathrm", r"\mathsf", r"\mathit", r"\mathtt", r"\mathbf")
_DIGIT = re.compile(r"[\d.]")


def canonical(symbols: list[str]) -> tuple[str, str]:
    """The formula of `restated` symbols, and the punctuation at its end, which belongs to the sentence."""
    kept = list(_without_layout(symbols))
    end = len(kept)
    while end and kept[end - 1] in (".", ",", ";", "\\\\"):
        end -= 1
    body = [
        symbol
        for index, symbol in enumerate(kept[:end])
        if symbol != "\\\\" or not any(map(_CONTINUING.fullmatch, kept[max(index - 1, 0) : index + 2]))
    ]
    return _spaced(_units(iter(body), nested=False)), "".join(kept[end:]).replace("\\", "")


def _without_layout(symbols: list[str]) -> Iterator[str]:
    environments: list[str] = []
    before = ""
    for symbol in symbols:
        in_lines = not environments or environments[-1] in _LINES
        if symbol.startswith(r"\begin{"):
            environments.append(symbol)
            symbol = "" if symbol in _LINES else symbol
        elif symbol.startswith(r"\end{"):
            del environments[-1:]
            symbol = "" if in_lines else symbol
        elif symbol == "\\\\" and not in_lines:
            symbol = r"\cr"  # the end of a row, which is no layout
        elif symbol.endswith("quad") and _DIGIT.fullmatch(before):
            yield ""  # keeps two numbers apart
        is_layout = _SPACING.fullmatch(symbol) or SIZE.fullmatch(symbol) or (symbol == "&" and in_lines)
        if symbol and not is_layout and not (symbol == "." and SIZE.fullmatch(before)):
            yield re.sub(r"\{ | \}", lambda match: match[0].strip(), _SYNONYMS.get(symbol, symbol))
        before = before if symbol == " " else symbol


def _units(symbols: Iterator[str], *, nested: bool = True) -> list[str]:
    """Each symbol, each group, and each command with its arguments."""
    units = []
    for symbol in symbols:
        if symbol == "}" and nested:
            break
        units.append(_unit(symbol, symbols))
    return units


def _unit(symbol: str, symbols: Iterator[str]) -> str:
    if symbol == "{":
        units = _units(symbols)
        return units[0] if len(units) == 1 else f"{{{_spaced(units)}}}"
    arguments = [_unit(next(symbols, ""), symbols) for _ in range(ARITY.get(symbol, 0))]
    if symbol in _WORD_FONTS:
        arguments = [re.sub(r"(?<=\b\w) (?=\w\b)", "", argument) for argument in arguments]
    return symbol + "".join(argument if argument[:1] == "{" else f"{{{argument}}}" for argument in arguments)


def _spaced(units: list[str]) -> str:
    pieces: list[str] = []
    before, in_script = "", False
    for index, unit in enumerate(units):
        if unit == "{}" and units[index + 1 : index + 2] not in (["^"], ["_"]) and before[:1] != "\\":
            continue
        in_number = _DIGIT.fullmatch(before) and _DIGIT.fullmatch(unit) and not in_script
        is_tight = before in _OPENING or unit in _CLOSING or in_number or unit[:1] == "{"
        in_script = before in ("^", "_")
        pieces += (
            "" if is_tight else " ",
            f"{{{unit}}}" if in_script and "{" in unit[1:] and unit[0] != "{" else unit,
        )
        before = unit
    return " ".join("".join(pieces).split())
