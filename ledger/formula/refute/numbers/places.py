"""An exact point: its values at the current precision, its ties, and how it is printed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from flint import acb, arb, fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.bisection import simplest
from ledger.formula.calculus.comparison import Reading, shared_digits
from ledger.formula.calculus.evaluate import Place, Point, show
from ledger.formula.calculus.exact.canonical import canonical, exact_value
from ledger.formula.calculus.rewrite import number
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.parser import parse_expression
from ledger.formula.language.printer import to_text
from ledger.formula.language.terms import IMAGINARY, Node, add, mul, substitute, walk
from ledger.formula.language.typeset import Typesetter, symbol
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value

Coordinate = fmpq | Node
_TIE_WORK = 6_000
_LONGEST_SHOWN = 120  # characters of an exact value


def as_term(x: Coordinate) -> Node:
    return x if isinstance(x, Node) else number(x)


def as_terms(place: Place) -> dict[str, Node]:
    return {name: as_term(x) for name, x in place.items()}


def complex_number(a: fmpq, b: fmpq) -> Coordinate:
    if not b:
        return a
    imaginary = mul(number(b), IMAGINARY)
    return add(number(a), imaginary) if a else imaginary


def value_of(x: Coordinate) -> Value:
    return Encloser(Budget(100_000)).value(x, {}) if isinstance(x, Node) else x


def rounded(value: Value, bits: int) -> fmpq:
    """A simple fraction that shares about this many bits with a real number."""
    middle = value if type(value) is fmpq else ar.rational(arb(value.mid()))
    if middle is None:
        raise Unknown("a number is too large")
    slack = abs(middle) / 2**bits
    return simplest(middle - slack, middle + slack)


def parts(x: Coordinate) -> tuple[fmpq, fmpq]:
    """The real and imaginary part, or fractions close to them."""
    if not isinstance(x, Node):
        return x, fmpq(0)
    value = acb(value_of(x))
    return rounded(value.real, 60), rounded(value.imag, 60)


class Site:
    """A place with its values at the precision of the moment. `spare` pays for the exact work at ties."""

    def __init__(self, place: Place, spare: Budget) -> None:
        self.place, self.spare = place, spare
        self.point = {name: value_of(x) for name, x in place.items()}

    def exactly(self, node: Node, point: Point) -> fmpq | None:
        """The value of a term that has one, if it is provably rational."""
        values = {}
        for name in node.free:
            if type(point.get(name)) is fmpq:
                values[name] = number(point[name])
            elif name in self.point and point[name] is self.point[name]:
                values[name] = as_term(self.place[name])
            else:
                return None
        if self.spare.left > 0:
            with suppress(Unknown):
                return exact_value(substitute(node, values), Budget(_TIE_WORK, self.spare))
        return None


def _shown(x: Coordinate) -> str:
    """A coordinate exactly, in the formula language, or else to many digits."""
    if isinstance(x, Node):
        forms = [x]
        with suppress(Unknown):
            forms.append(canonical(x, {}, Budget(_TIE_WORK), circular=False)[1].tree())
        text = min(map(to_text, forms), key=len)
        if len(text) <= _LONGEST_SHOWN and all(node.op not in ("algebraic", "bracket") for node in walk(x)):
            return text
        return show(value_of(x), 25) + "..."
    decimal = show(arb(x), 40)
    plain = x.height_bits() <= 16 or (x.q == 1 and x.height_bits() <= 40)
    return str(x) if plain or (len(decimal) >= 38 and x.height_bits() <= 400) else decimal


def _sides(reading: Reading) -> tuple[list[str], str]:
    """Both sides, and their difference if the digits shown hide it."""
    digits = 15
    if reading.gap is not None and (shared := shared_digits(reading.sides, reading.gap)) is not None:
        digits = min(max(digits, shared + 5), 50)
    sides = [side if isinstance(side, str) else show(side, digits) for side in reading.sides]
    hidden = len(set(sides)) == 1 and reading.gap is not None and ar.is_nonzero(reading.gap)
    return sides, show(abs(reading.gap), 5) if hidden else ""


def located(place: Place) -> str:
    """Such as "at x = 1/2, n = 3", or "" if there is no symbol."""
    with precision(256):
        where = ", ".join(f"{name} = {_shown(x)}" for name, x in place.items())
    return f"at {where}" if where else ""


def witness(place: Place, reading: Reading) -> str:
    with precision(256):
        sides, apart = _sides(reading)
    values = f"left = {sides[0]}, right = {sides[1]}" if sides else ""
    return ": ".join(filter(None, [located(place), values])) + (f", which differ by {apart}" if apart else "")


def witness_tex(place: Place, reading: Reading) -> Iterator[str]:
    with precision(256):
        shown: Mapping[str, str] = {symbol(name): _shown(x) for name, x in place.items()}
        sides, _ = _sides(reading)
    for name, text in (*shown.items(), *zip((r"\text{left}", r"\text{right}"), sides, strict=False)):
        yield f"{name} {_equals(text)}"


def _equals(text: str) -> str:
    if text == "no value":
        return r"\text{ has no value}"
    if "±" in text:
        return rf"= \text{{{text}}}"
    mantissa, _, exponent = text.removesuffix("...").partition("e")
    if exponent.lstrip("+-").isdigit() and mantissa.lstrip("-").replace(".", "").isdigit():
        tex = rf"{mantissa} \cdot 10^{{{int(exponent)}}}"
    else:
        try:
            tex = Typesetter((), ()).tex(parse_expression(text.removesuffix("...")))
        except FormulaError:
            tex = rf"\text{{{text}}}"
    return rf"\approx {tex}" if text.endswith("...") else f"= {tex}"
