"""The one reader of printed numbers. A value is one number or several, as in `1.23 ± 0.04`."""

import operator
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ledger.printed.markup import plain

MAX_LENGTH = 1_000  # characters of one value

_BOUNDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_DASHES = "‐‑‒–−﹣－"
_SPELLINGS = str.maketrans(
    {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "⋅": "·", "∼": "≈", "≃": "≈", "\u202f": "\u2009"}
    | dict.fromkeys(_DASHES, "-")
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", "^{}")
_FACTORS = {
    **dict.fromkeys(("%", "percent", "per cent"), Fraction(1, 100)),
    "‰": Fraction(1, 1000),
    "hundred": Fraction(100),
    **dict.fromkeys(("k", "K", "thousand"), Fraction(10**3)),
    **dict.fromkeys(("M", "million"), Fraction(10**6)),
    **dict.fromkeys(("B", "G", "bn", "billion"), Fraction(10**9)),
    **dict.fromkeys(("T", "trillion"), Fraction(10**12)),
}
_FLOAT_ROUNDING = Fraction(1, 10**15)

_DIGITS = r"(?:(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\s\d{3})+)(?!\d)|\d+)(?:\.\d+)?|\.\d+)"
_RAISED = r"(?:[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4}|\^\{\+\d{1,4}\}(?!_))"
_EXPONENT = rf"(?:[eE](?P<e>[-+]?\d{{1,4}})(?!\d)|\s*[×x·*]\s*10(?P<power>{_RAISED}))"
_FACTOR = r"(?:\s*(?:[%‰]|(?:per ?cent|hundred|thousand|[mb]illion|trillion)\b)|(?:[kKMBGT]|bn)(?![^\W\d_]))"
_UNIT_NAME = (
    r"(?:[pnµμumcdkKMGT]?(?:s|m|g|Hz|eV|W|Wh|J|V|Pa|i?B|L|mol|FLOP[sS]?)|h|hrs?|min|sec|d|dB|pp|pts?|px|bits?"
    r"|fps|°[CF]?|Å|[×x]|(?<=\s)[A-Z]|(?<=\s)(?!squared|cubed|dozen)[A-Za-z]{3,})(?![A-Za-z])⁻?[¹²³]?"
)
_TAIL = rf"{_EXPONENT}?(?P<factor>{_FACTOR})?(?:\s*{_UNIT_NAME}(?:\s*/\s*{_UNIT_NAME})?)?"
_ONE = re.compile(
    r"(?:(?P<bound>[<>]=?)|≈)?\s*(?P<sign>[-+]?)\s*[$€£¥]?(?P<inner_sign>(?<=[$€£¥])-)?"
    rf"(?:(?P<base>10|2)(?P<raised>{_RAISED})|(?P<above>\d+)⁄(?P<below>[1-9]\d*)"
    rf"|(?P<digits>{_DIGITS})(?:\.(?![\d.]))?(?:\((?P<concise>\d+)\))?){_TAIL}(?P<or_more>\+$)?",
    re.ASCII,
)
_SHARED_TAIL = re.compile(_TAIL, re.ASCII)
_MARKS = re.compile(
    r"[*∗⋆†‡§¶]+(?!\s*10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺^])|\^\{[a-z*†‡§¶, ]+\}|[↑↓▲▼](?!\s*[\d.])|(?<=\d\s)\([a-j]\)$"
)
_NAME = re.compile(r"^[^\W\d][\w²{}-]{0,20}(?:\([\d, .]+\))?\s*(?:=|(?=[<>≈]))\s*")
# How the numbers of one value may stand, with N for each.
_RUN = r"N(?:(?:±N)+|-N|(?:/N)+)?"
_BRACKETED = rf"[(\[]±?{_RUN}(?:[,;]N)?[)\]]"
_SHAPE = re.compile(rf"(?:±?{_RUN}|{_BRACKETED})(?:{_BRACKETED}|[_^]\{{(?:±?N|{_BRACKETED})\}}|\+N)*")

_SIGN = rf"[-+{_DASHES}]"
_IN_PROSE = (
    rf"(?:\d+(?:[.,\u2009⁄]\d+)*|\.\d+)(?:\(\d+\))?{_RAISED}?"
    rf"(?:[eE]{_SIGN}?\d+|\s*[×x·⋅]\s*\d+{_RAISED}?)?{_FACTOR}?"
)
_PLUS_MINUS = r"\s*(?:±|\+/?-)\s*"
_MENTION = re.compile(
    rf"(?:(?:[<>]=?|[≤≥⩽⩾])\s*|(?<![\w.{{^_\\])(?<![^\W\d][-‐‑])(?<![^\W\d]\$))"
    rf"(?:\({_SIGN}?{_IN_PROSE}{_PLUS_MINUS}{_IN_PROSE}\)(?:\s*[×x·⋅]\s*10{_RAISED})?{_FACTOR}?"
    rf"|{_SIGN}?[$€£¥]?{_IN_PROSE}(?:(?:{_PLUS_MINUS}|[-–/]){_IN_PROSE})*)"
    r"(?:[_^]\{[^{}]*\}|\w|\\[A-Za-z]+|[√∞])*"
)


class UnreadableNumber(ValueError):
    def __init__(self, typed: str) -> None:
        comma = re.search(r"\d,(\\,|\u2009)?\d", typed)
        advice = (
            "A comma may only part thousands, and not in siunitx's input: write a decimal point."
            if comma
            else r"Write it as in 0.039, 12,500, 3.9\times10^{-4}, 12%, 1.23 ± 0.04, 1.234(5) or '< .001'."
        )
        super().__init__(f"'{typed[:80]}' is not a number that can be read. {advice}")


class Number(NamedTuple):
    value: Fraction
    half_unit: Fraction  # of its last digit
    bound: str | None = None  # "<", "<=", ">" or ">="
    factor: Fraction = Fraction(1)  # what a per cent sign or the like has multiplied it by

    def admits(self, value: Fraction) -> bool:
        """Whether `value` rounds to this number, or meets this bound."""
        if self.bound:
            return bool(_BOUNDS[self.bound](value, self.value))
        return abs(value - self.value) <= self.half_unit

    def times(self, factor: Fraction) -> "Number":
        return self._replace(value=self.value * factor, half_unit=self.half_unit * factor)

    def in_units_of(self, factor: Fraction) -> "Number":
        return self.times(factor)._replace(factor=factor)


@lru_cache(maxsize=4096)
def read_value(typed: str) -> tuple[Number, ...]:
    r"""The numbers of a value, in TeX or plain text, in their order.

    >>> [float(number.value) for number in read_value(r"$1.234(5)\times10^{2}$")]
    [123.4, 0.5]
    """
    if len(typed) > MAX_LENGTH:
        raise UnreadableNumber(typed)
    text = _bare(typed)
    numbers: list[Number] = []
    shape, position = "", 0
    last: re.Match[str] | None = None
    while position < len(text):
        follows_a_number = shape.endswith(("N", ")", "]", "}"))
        if not follows_a_number and (match := _ONE.match(text, position)):
            numbers += _numbers_of(match)
            if last and shape.endswith(("N±", "N-", "N_{±", "N(±")):
                numbers[-2:] = _sharing(last, match, *numbers[-2:])
            shape, position, last = shape + "N", match.end(), match
            continue
        shape, position = shape + text[position].strip(), position + 1
        if text[position - 1] in ")]}" and (tail := _SHARED_TAIL.match(text, position)):
            numbers, position = [_with_tail(number, tail) for number in numbers], tail.end()
    if not _SHAPE.fullmatch(shape):
        raise UnreadableNumber(typed)
    return tuple(numbers)


@lru_cache(maxsize=4096)
def is_readable(typed: str) -> bool:
    try:
        return bool(re.search(r"\d", typed) and read_value(typed))
    except UnreadableNumber:
        return False


@lru_cache(maxsize=4096)
def looks_numeric(typed: str) -> bool:
    """Whether a value sets out to be a number, be it readable or not. Any other is text."""
    return bool(re.match(r"(?:[-+±<>=≈(\[$€£¥\s.,√]|\\[A-Za-z]+)*\d", _bare(typed[:MAX_LENGTH]), re.ASCII))


def numbers_in(prose: str) -> Iterator[re.Match[str]]:
    """Each value in plain text, with its bound. Digits in a name, such as ResNet-50 or F1, are none."""
    return _MENTION.finditer(prose)


def slip_of_scale(printed: Sequence[Number], values: Sequence[Fraction]) -> str:
    """A clause for a miss that a per cent sign or the like would explain, and else nothing."""
    if all(map(Number.admits, printed, values)) or any(
        number.bound or not number.value for number in printed
    ):
        return ""
    for factor in (printed[0].factor, Fraction(1, 100), Fraction(100)):
        if all(number.admits(value * factor) for number, value in zip(printed, values, strict=True)):
            size = max(factor, 1 / factor)
            cause = "one is a percentage, and the other a fraction" if size == 100 else "mind the unit"
            return (
                f", which is too {'large' if factor < 1 else 'small'} by a factor of {int(size):,}: {cause}"
            )
    return ""


def _bare(typed: str) -> str:
    """The value in one spelling, less its name, as in `p < .001`, and its stars and footnote marks."""
    text = plain(typed).translate(_SPELLINGS)
    text = re.sub(r"\.(?:\d{3}[ \u2009])+\d+(?![\d.])", lambda digits: "".join(digits[0].split()), text)
    text = text.replace("\u2009", " ")
    text = re.sub(r"\+/?-", "±", _MARKS.sub("", text))
    text = re.sub(r"(_\{-[^{}]*\})(\^\{\+[^{}]*\})", r"\2\1", re.sub("[↑↓▲▼]", "+", text))
    return _NAME.sub("", text.strip()).lstrip("= ")


def _numbers_of(match: re.Match[str]) -> list[Number]:
    unit = Fraction(0)
    if match["digits"]:
        digits = re.sub(r"[,\s]", "", match["digits"])
        value, unit = Fraction(digits), Fraction(1, 10 ** len(digits.partition(".")[2]))
    elif match["base"]:
        value = Fraction(match["base"]) ** int(match["raised"].translate(_LOWERED))
        unit = value if match["base"] == "10" else unit
    else:
        value = Fraction(int(match["above"]), int(match["below"]))
    sign = -1 if "-" in (match["sign"], match["inner_sign"]) else 1
    bound = match["bound"] or (">=" if match["or_more"] else None)
    numbers = [Number(sign * value, unit / 2 or value * _FLOAT_ROUNDING, bound)]
    if match["concise"]:
        numbers.append(Number(int(match["concise"]) * unit, unit / 2))
    return [_with_tail(number, match) for number in numbers]


def _power_of(tail: re.Match[str]) -> Fraction:
    return Fraction(10) ** int((tail["e"] or tail["power"] or "0").translate(_LOWERED))


def _with_tail(number: Number, tail: re.Match[str]) -> Number:
    number = number.times(_power_of(tail))
    has_factor = tail["factor"] and number.factor == 1
    return number.in_units_of(_FACTORS[tail["factor"].strip()]) if has_factor else number


def _sharing(left: re.Match[str], right: re.Match[str], first: Number, second: Number) -> list[Number]:
    """In `12.3 ± 0.4%` and `1.2 ± 0.1 × 10⁻³`, what is printed once belongs to both numbers."""
    if _power_of(left) == 1 and first.half_unit * _power_of(right) * second.factor == second.half_unit:
        first = first.times(_power_of(right))
    if second.factor != 1 and first.factor == 1:
        first = first.in_units_of(second.factor)
    elif first.factor < 1 and second.factor == 1:
        second = second.in_units_of(first.factor)
    return [first, second]
