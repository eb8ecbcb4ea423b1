"""The points at which a formula is tried: ordinary ones, edges, kinks and extremes. They never vary."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise, product
from math import prod
from random import Random

from flint import fmpq

from ledger.formula.calculus.box import only_value
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.intervals import end_value, end_values
from ledger.formula.calculus.landmarks import landmarks
from ledger.formula.calculus.rewrite import lower, number
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import PI, Domain, Node, add, call, mul, num
from ledger.formula.refute.numbers.places import Coordinate, complex_number, parts
from ledger.formula.theory import arithmetic as ar

_SPECIAL = [
    fmpq(*pair) for pair in ((0, 1), (1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2), (-1, 2), (3, 1), (-3, 1))
]
_MAGNITUDES = (1, 2, 3, 4, 6, 9, 15, 30, 100, 300)


class Axis:
    """The values that one symbol takes."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.low, self.high = end_values(domain)

    def __contains__(self, x: fmpq) -> bool:
        return bool(
            (self.low is None or (x > self.low if self.domain.open_low else x >= self.low))
            and (self.high is None or (x < self.high if self.domain.open_high else x <= self.high))
            and (self.domain.kind != "integer" or x.q == 1)
        )

    def inner_ends(self) -> tuple[fmpq | None, fmpq | None]:
        low, high = self.low, self.high
        return (
            low if low is None or type(low) is fmpq else ar.rational(low.upper()),
            high if high is None or type(high) is fmpq else ar.rational(high.lower()),
        )

    def ordinary(self, share: fmpq, reach: int | fmpq = 4) -> Coordinate:
        """A value of moderate size, for a share in (0, 1)."""
        if self.domain.kind == "complex":
            other = 7 * share + fmpq(1, 13)
            return complex_number(reach * (share - fmpq(1, 2)), reach * (other - other.floor() - fmpq(1, 2)))
        low, high = self.inner_ends()
        reach *= 3 if self.domain.kind == "integer" else 1
        if low is None:
            low = -reach * fmpq(3, 4) if high is None else high - reach
            high = fmpq(reach) if high is None else high
        value = low + ((low + reach if high is None else high) - low) * share
        value = fmpq(value.floor()) if self.domain.kind == "integer" else value
        if value in self:
            return value
        if only := only_value(self.domain):
            return only
        ends = [
            lower(end) for end in (self.domain.low, self.domain.high) if end
        ]  # too close or too far for a fraction
        return add(mul(number(share), ends[0]), mul(number(1 - share), ends[-1]))

    def grid(self) -> list[fmpq]:
        """Values of every moderate size, in order."""
        near = (self.ordinary(fmpq(k, 13), reach) for k in range(1, 13) for reach in (1, 4, 12))
        values = [*near, *self.edges(), *self.extremes()[:24]]
        return sorted({x for x in values if not isinstance(x, Node)})

    def closed_ends(self) -> list[Coordinate]:
        ends = (
            (self.domain.low, self.low, self.domain.open_low),
            (self.domain.high, self.high, self.domain.open_high),
        )
        return [v if type(v) is fmpq else lower(end) for end, v, is_open in ends if end and not is_open]

    def edges(self) -> list[Coordinate]:
        """Closed ends, then simple values."""
        if self.domain.kind == "complex":
            pairs = (
                (-1, 0),
                (0, 0),
                (1, 0),
                (0, 1),
                (0, -1),
                (-2, 0),
                (2, 0),
                (0, 2),
                (0, -2),
                (-1, 1),
                (-1, -1),
                (1, 7),
            )
            return [*(complex_number(fmpq(a), fmpq(b)) for a, b in pairs), fmpq(1, 2), fmpq(-1, 2)]
        found = self.closed_ends()
        return found + [x for x in _SPECIAL if x in self and x not in found]

    def extremes(self) -> list[Coordinate]:
        """Huge and tiny values, values close to the ends, and multiples of pi, the mildest first."""
        low, high = self.inner_ends()
        found: list[Coordinate] = []
        for digits in _MAGNITUDES:
            large = fmpq(10) ** digits
            values = [large + 1, -large, 1 / large, -1 / large, 3 * large, -3 * large - 1]
            width = fmpq(1) if low is None or high is None else high - low
            for end, side in ((low, 1), (high, -1)):
                values += [end + side * width / large, end + side * large] if end else []
            found += [x for x in values if x in self]
            if self.domain.kind == "complex":
                found += [
                    complex_number(a, b)
                    for a, b in (
                        (-large, 1 / large),
                        (-large, -1 / large),
                        (1 / large, large),
                        (1 / large, -large),
                    )
                ]
            if digits == 2 and self.domain.kind != "integer":
                turns = (
                    k
                    for k in (1, -1, 2, -2, 3, 4)
                    if fmpq(157 * k, 100) in self and fmpq(158 * k, 100) in self
                )
                found += [mul(num(k, 2), PI) for k in turns]
        towers = [call("pow", num(10), num(10**digits)) for digits in (4, 12)]
        found += (
            towers if self.high is None and all(end_value(x) > self.low for x in towers if self.low) else []
        )
        return found

    def integers(self, count: int) -> list[fmpq]:
        """About this many of the smallest integers."""
        low, high = self.inner_ends()
        start = 0 if fmpq(0) in self else (low if low is not None and low > 0 else high or fmpq(0)).floor()
        values = (fmpq(start + side * k) for k in range(count) for side in (1, -1) if k or side > 0)
        return list(islice((x for x in values if x in self), count))


class Points:
    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self.axes = {name: Axis(domain) for name, domain in domains.items()}
        self.base: Place = {  # the point that most streams vary
            name: axis.ordinary(fmpq((59 + 26 * i) % 96 + 1, 97))
            for i, (name, axis) in enumerate(self.axes.items())
        }

    def small(self, count: int) -> Iterator[Place]:
        """Ordinary points close to the origin, or to a lower end."""
        for places in zip(
            *(self.ordinary(count // 2, 7, reach) for reach in (fmpq(1), fmpq(1, 3))), strict=True
        ):
            yield from places

    def scattered(self, count: int) -> Iterator[Place]:
        """Each symbol is ordinary, simple or extreme."""
        mixed = [
            [self.base[name], *axis.edges()[:4], *axis.extremes()[:16]] for name, axis in self.axes.items()
        ]
        random = Random(count)
        return (dict(zip(self.axes, map(random.choice, mixed), strict=True)) for _ in range(count))

    def neighbours(self, place: Place, step: fmpq) -> Iterator[Place]:
        """A step each way along each axis, in proportion to the coordinate."""
        for name, axis in self.axes.items():
            kind = axis.domain.kind
            if isinstance(place[name], Node) and kind != "complex":
                continue
            with suppress(Unknown):
                a, b = parts(place[name])
                move = step * 2 ** max(0, int((abs(a) + abs(b)).floor()).bit_length() - 1)
                move = fmpq(move.ceil()) if kind == "integer" else move
                ways = [(move, 0), (-move, 0), (0, move), (0, -move)][: 4 if kind == "complex" else 2]
                yield from ({**place, name: complex_number(a + c, b + d)} for c, d in ways)

    def ordinary(self, count: int, seed: int, reach: int | fmpq = 4) -> Iterator[Place]:
        """Each symbol's range is cut into strata, and each stratum is visited once."""
        random = Random(seed)
        orders = {name: random.sample(range(count), count) for name in self.axes}
        for k in range(count):
            yield {
                name: axis.ordinary(fmpq(61 * orders[name][k] + random.randrange(1, 61), 61 * count), reach)
                for name, axis in self.axes.items()
            }

    def _varied(self, choices: Mapping[str, list[Coordinate]]) -> Iterator[Place]:
        """One symbol at a time takes its choices in turn."""
        base = self.base
        for rank in range(max(map(len, choices.values()), default=0)):
            yield from (
                {**base, name: values[rank]} for name, values in choices.items() if rank < len(values)
            )

    def edges(self) -> Iterator[Place]:
        yield from self._varied({name: axis.edges() for name, axis in self.axes.items()})

    def diagonal(self) -> Iterator[Place]:
        """Points at which two symbols are equal, or opposite."""
        base = self.base
        for name, other in islice(product(self.axes, repeat=2), 40):
            value = base[other]
            if name != other and isinstance(value, fmpq):
                yield from ({**base, name: x} for x in (value, -value) if x in self.axes[name])

    def vertices(self, count: int) -> Iterator[Place]:
        """Points at which every symbol that has a closed end is at one."""
        base = self.base
        return self._combined([axis.closed_ends() or [base[name]] for name, axis in self.axes.items()], count)

    def long_ranges(self) -> Iterator[Place]:
        """Integers that make a sum about as long as can be added up, or far longer."""
        whole = (name for name, axis in self.axes.items() if axis.domain.kind == "integer")
        sizes = (fmpq(500), fmpq(10**5), fmpq(10**7 + 1), fmpq(10**12), fmpq(1501))
        yield from ({**self.base, name: n} for name in whole for n in sizes if n in self.axes[name])

    def corners(self, count: int) -> Iterator[Place]:
        return self._combined(
            [axis.edges() or [axis.ordinary(fmpq(1, 2))] for axis in self.axes.values()], count
        )

    def _combined(self, choices: list[list[Coordinate]], count: int) -> Iterator[Place]:
        random = Random(count)
        few = prod(map(len, choices)) <= count
        rows = product(*choices) if few else (tuple(map(random.choice, choices)) for _ in range(count))
        return (dict(zip(self.axes, row, strict=True)) for row in rows)

    def extremes(self, count: int) -> Iterator[Place]:
        choices = {name: axis.extremes() for name, axis in self.axes.items()}
        yield from self._varied(choices)
        if len(self.axes) > 1:
            base = self.base
            mixed = [[base[name], *axis.edges(), *choices[name][:30]] for name, axis in self.axes.items()]
            yield from self._combined(mixed, count)

    def integers(self, count: int) -> Iterator[Place]:
        """The small integers, all of them."""
        whole = {name: axis for name, axis in self.axes.items() if axis.domain.kind == "integer"}
        base = self.base
        side = max(2, round(count ** (1 / len(whole)))) if whole else 0
        rows = product(*(axis.integers(side) for axis in whole.values())) if whole else iter(())
        nearest = sorted(islice(rows, 2 * count), key=lambda row: max(map(abs, row)))
        yield from ({**base, **dict(zip(whole, row, strict=True))} for row in nearest)

    def kinks(self, roots: tuple[Node, ...], budget: Budget) -> Iterator[Place]:
        """At, beside and between the landmarks of each symbol."""
        base = self.base
        together: list[list[Coordinate]] = []
        for name, axis in self.axes.items():
            fixed = {other: x for other, x in base.items() if isinstance(x, fmpq)}
            hints = landmarks(roots, name, fixed, budget)[:20]
            marks = [x for x, _ in hints]
            values = marks + [(a + b) / 2 for a, b in pairwise(marks)]
            if axis.domain.kind == "integer":
                values = [fmpq(x.floor() + step) for x in values for step in (0, 1, -1)]
            else:
                values += [
                    x + side * (abs(x) or fmpq(1)) / 10**k
                    for k in (2, 7, 20)
                    for x in marks
                    for side in (1, -1)
                ]
            yield from ({**base, name: x} for x in values if x in axis)
            surds = (
                exact for _, exact in hints if exact and exact.op != "num" and axis.domain.kind != "integer"
            )
            yield from ({**base, name: exact} for exact in surds if end_value(exact) in axis)
            together.append([x for x in marks if x in axis] or [base[name]])
        yield from self._combined(together, 30)
