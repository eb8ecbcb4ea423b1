"""The numbers and units of siunitx, as ordinary mathematics."""

import re
from collections.abc import Callable

from ledger.tex.macros import NO_VALUE, Macro, define
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, name_of, tokenize


def _symbols(pairs: str) -> dict[str, str]:
    return {f"\\{name}": symbol for name, symbol in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _symbols(
    r"yocto=y zepto=z atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d deca=da deka=da "
    r"hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi gibi=Gi tebi=Ti "
    r"pebi=Pi "
)
_UNITS = _symbols(
    r"metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd becquerel=Bq "
    r"coulomb=C farad=F gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω "
    r"pascal=Pa radian=rad siemens=S sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb "
    r"degreeCelsius=°C celsius=°C degree=° arcminute=′ arcsecond=″ day=d hour=h minute=min hectare=ha "
    r"litre=L liter=L tonne=t astronomicalunit=au bel=B decibel=dB neper=Np dalton=Da electronvolt=eV "
    r"angstrom=Å bar=bar barn=b bit=bit byte=B percent=\% atomicmassunit=u knot=kn mmHg=mmHg clight=c "
    r"parsec=pc year=yr molar=M "
)
_ABBREVIATION = re.compile(r"\\([fpnumcdhkMGT]?)(m|s|g|A|mol|Hz|l|L|V|W|J|eV|N|Pa|ohm|F|K|B|Wh|H|C|T|bar)")
_POWERS_BEFORE = {r"\square": "2", r"\cubic": "3"}
_POWERS_AFTER = {r"\squared": "2", r"\cubed": "3"}


def _number(typed: str) -> str:
    typed = typed.replace("+-", r"\pm ").replace("<=", r"\le ").replace(">=", r"\ge ")
    typed = re.sub(r"(?<=\d)\s*x\s*(?=\d)", r"\\times ", typed)
    typed = re.sub(r"(?<=[\d.)])\s*[eEdD]\s*\+?(-?\d+)", r"\\times10^{\1}", typed)
    return re.sub(r"^([-+]?)[eEdD]\+?(-?\d+)", r"\g<1>10^{\2}", typed).replace(",", "{,}")


def _unit(tokens: list[Token]) -> str:
    stream = Stream(tokens, Allowance())
    factors: list[list[str]] = []  # each a symbol, a sign and a power
    prefix = sign = power = ""
    for token in stream:
        name = token.text
        short = _ABBREVIATION.fullmatch(name)
        if name == r"\per":
            sign = "-"
        elif name in _PREFIXES:
            prefix += _PREFIXES[name]
        elif name in _POWERS_BEFORE or name == r"\raiseto":
            power = _POWERS_BEFORE.get(name) or stream.name()
        elif factors and (name in _POWERS_AFTER or name == r"\tothe"):
            factors[-1][2] = _POWERS_AFTER.get(name) or stream.name()
        elif factors and name == r"\of":
            factors[-1][0] += f"_{{{stream.name()}}}"
        elif name.strip():
            if name in _UNITS:
                name = _UNITS[name]
            elif short:
                name = short[1].replace("u", "μ") + short[2].replace("ohm", "Ω")
            elif token.kind != "command":  # typed literally, as in kg.m/s^2
                stream.push([token])
                name = _literal(stream)
            factors.append([prefix + name, sign, power])
            prefix = sign = power = ""
    return r"\,".join(
        rf"\mathrm{{{symbol}}}" + (f"^{{{sign}{power or 1}}}" if sign or power else "")
        for symbol, sign, power in factors
    )


def _literal(stream: Stream) -> str:
    taken, depth = [], 0
    for token in stream:
        if token.kind == "command" and depth == 0:
            stream.push([token])
            break
        depth += token.is_mark("{") - token.is_mark("}")
        taken.append(token)
    return re.sub(r"~|\.(?!\d)", r"\\,", name_of(taken))


def _quantity(numbers: list[str], unit: list[Token], joint: str = "") -> str:
    symbol = _unit(unit)
    space = "" if not symbol or re.fullmatch(r"\\mathrm\{[°′″]\}", symbol) else r"\,"
    items = [_number(number.strip()) + space + symbol for number in numbers]
    return r",\ ".join(items[:-1]) + joint + items[-1]


def _angle(typed: str) -> str:
    parts = zip(typed.split(";"), (r"^{\circ}", "'", "''"), strict=False)
    return "".join(_number(number) + mark for number, mark in parts if number.strip())


def _macro(signature: str, tex: Callable[..., str]) -> Macro:
    """The first argument of each holds options, which only affect the layout."""
    return define(f"o {signature}", lambda _, *given: list(tokenize(rf"\ensuremath{{{tex(*given)}}}")))


_TO, _AND = r"\text{ to }", r"\text{ and }"
_RANGE = _macro("m m m", lambda low, high, unit: _quantity([name_of(low), name_of(high)], unit, _TO))
_LIST = _macro(
    "m m", lambda items, unit: _quantity(name_of(items).split(";"), unit, _AND * (";" in name_of(items)))
)
SIUNITX = {
    **dict.fromkeys(
        (r"\num", r"\numproduct", r"\tablenum", r"\complexnum"), _macro("m", lambda n: _number(name_of(n)))
    ),
    **dict.fromkeys((r"\si", r"\unit"), _macro("m", _unit)),
    **dict.fromkeys(
        (r"\SI", r"\qty", r"\qtyproduct", r"\complexqty"),
        _macro(
            "m o m",
            lambda n, before, unit: (
                ("" if before == [NO_VALUE] else name_of(before)) + _quantity([name_of(n)], unit)
            ),
        ),
    ),
    **dict.fromkeys((r"\SIrange", r"\qtyrange"), _RANGE),
    **dict.fromkeys((r"\SIlist", r"\qtylist"), _LIST),
    r"\numrange": _macro("m m", lambda low, high: _quantity([name_of(low), name_of(high)], [], _TO)),
    r"\numlist": _macro(
        "m", lambda items: _quantity(name_of(items).split(";"), [], _AND * (";" in name_of(items)))
    ),
    r"\ang": _macro("m", lambda angle: _angle(name_of(angle))),
}
