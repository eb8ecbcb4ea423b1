"""Members of the function classes. Each gives its value (order 0) and its derivatives at a vector."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import permutations
from math import perm

import numpy as np
from flint import fmpq

from ledger.formula.effort import Undefined, Unknown
from ledger.formula.refute.objects.arrays import (
    Data,
    constant,
    identity,
    inner,
    is_exact,
    is_rational,
    is_symbolic,
    larger,
    plain,
    signs,
    smaller,
    spread,
)
from ledger.formula.refute.objects.parameters import Role

Take = Callable[..., Data]  # (key, role, shape): parameters of this function's own
DEGREES = (2, 2, 3, 4)


class Function:
    """`classes` maps each of `recipes.CLASSES` that it belongs to, to the constant of that class."""

    def __init__(self, take: Take, sizes: tuple[int, ...], classes: Mapping[str, Data], centre: Data) -> None:
        self.take, self.size, self.outputs, self.classes = take, sizes[0], sizes[1:], classes
        self.centre = centre  # a stationary point, if one is wanted
        self.seen: dict[Hashable, tuple[Data, Data, Data]] = {}  # the points met, with value and gradient

    def jet(self, order: int, x: Data, key: Hashable) -> Data:
        """`key` is the same whenever the same term gave `x`."""
        if order > 1:
            raise Undefined("a function need not have a second derivative")
        if is_exact(x) and is_rational(x):
            key = tuple(x)
        if key not in self.seen:
            self.seen[key] = (x, *self.first_jet(x, key))
        return self.seen[key][1 + order]

    def first_jet(self, x: Data, key: Hashable) -> tuple[Data, Data]:
        raise NotImplementedError

    def margins(self) -> Iterator[Data]:
        """Numbers that must not be negative, for it to be in its class."""
        least, most = self.curvatures()
        yield from (self.classes[word] for word in ("strong", "smooth", "lipschitz") if word in self.classes)
        if least is not None and most is not None:
            yield most - least
        if "lipschitz" in self.classes and "strong" in self.classes:
            yield -self.classes["strong"]  # no strongly convex function is Lipschitz on the whole space

    def least_value(self) -> Data:
        """Its minimum, if that is known."""
        return None

    def extreme_slopes(self) -> Data:
        """Rows, if some are known, between whose entries those of every gradient lie."""
        return None

    def curvatures(self) -> tuple[Data, Data]:
        most = self.classes.get("smooth")
        least = self.classes.get("strong", self.classes.get("convex"))
        return -most if least is None and most is not None else least, most

    def moved(self, x: Data) -> Data:
        return x if self.centre is None else x - self.centre

    def level(self) -> Data:
        return self.take("level", Role.FREE, self.outputs)

    def tilt(self, *rows: int) -> Data:
        slope = self.take("tilt", Role.FREE, (*rows, self.size))
        return slope if self.centre is None else 0 * slope

    def within(self, free: Data, axes: int) -> Data:
        """Vectors no longer than the Lipschitz constant."""
        return spread(self.classes["lipschitz"], axes) * 2 * free / (1 + spread(inner(free, free)))


class Separable(Function):
    """A sum over the coordinates. Each part has one curvature on an interval and another outside it."""

    def jet(self, order: int, x: Data, key: Hashable) -> Data:
        if order < 2 or "regular" not in self.classes:
            return super().jet(order, x, key)
        if order > 2:
            return constant(np.zeros((self.size,) * order), exact=is_exact(x))
        return spread(self._curvature("outside") * ("lipschitz" not in self.classes)) * identity(self.size, x)

    def _curvature(self, where: str) -> Data:
        least, most = self.curvatures()
        if most is None:
            slack = self.take(where, Role.SLACK, (self.size,))
            return slack if least is None else spread(least) + slack
        return spread(least) + spread(most - least) * self.take(where, Role.SHARE, (self.size,))

    def _pieces(self, like: Data) -> tuple[Data, ...]:
        """For each part: its slope at 0, its curvatures outside and inside, and the ends of its interval."""
        outside, tilt = self._curvature("outside"), self.tilt()
        regular = "regular" in self.classes
        if "lipschitz" in self.classes:
            outside, tilt = 0 * outside, self.within(tilt, 1) * int(regular)
        if regular:
            return tilt, outside, outside, 0 * tilt, 0 * tilt
        if "lipschitz" in self.classes:
            most = spread(self.classes["smooth"])
            most = most + constant(most == 0, exact=is_exact(like))
            high = abs(self.within(self.take("reach", Role.FREE, (self.size,)), 1)) / most
            low = -high
        else:
            low = self.take("start", Role.FREE, (self.size,))
            high = low + self.take("width", Role.SLACK, (self.size,))
        return tilt, outside, self._curvature("inside"), low, high

    def _parts(self, y: Data) -> tuple[Data, Data]:
        """The value and the slope of each part."""
        tilt, outside, inside, low, high = self._pieces(y)
        value, slope = outside * y * y * _half(y) + tilt * y, outside * y + tilt
        if inside is outside:
            return value, slope
        here, origin = (smaller(larger(at, low), high) for at in (y, 0 * low))
        change = (inside - outside) * (here - origin)
        return value + change * (y - (here + origin) * _half(y)), slope + change

    def first_jet(self, x: Data, key: Hashable) -> tuple[Data, Data]:
        values, slopes = self._parts(self.moved(x))
        return values.sum(-1) + self.level(), slopes

    def least_value(self) -> Data:
        _, outside, inside, low, high = self._pieces(self.level())
        left, right = self._parts(low)[1], self._parts(high)[1]
        if not is_rational(np.array([outside, inside, left, right])):
            return None
        if not ((outside > 0) | (outside == 0) & (left <= 0) & (right >= 0)).all():
            return None
        pieces = ((low, left, outside), (low, left, inside), (high, right, outside))
        flats = [end - slope / (bend + constant(bend == 0, exact=True)) for end, slope, bend in pieces]
        return np.min([self._parts(y)[0] for y in (low, high, *flats)], 0).sum() + self.level()

    def extreme_slopes(self) -> Data:
        _, outside, _, low, high = self._pieces(self.level())
        return np.array([self._parts(low)[1], self._parts(high)[1]]) if (outside == 0).all() else None


class Faceted(Function):
    """The largest of a few affine functions, plus a quadratic. A tie goes to the first."""

    FACETS = 4

    def first_jet(self, x: Data, key: Hashable) -> tuple[Data, Data]:
        y, exact = self.moved(x), is_exact(x)
        slopes = self.take("slopes", Role.FREE, (self.FACETS, self.size))
        later = constant(np.arange(self.FACETS) > 0, exact=exact)
        if self.centre is not None:
            slopes = slopes * later[:, None]
        if "lipschitz" in self.classes:
            slopes, curvature = self.within(slopes, 2), 0
        else:
            curvature = self.take("curvature", Role.SLACK) + self.classes.get("strong", 0)
        heights = inner(slopes, y[..., None, :]) - later * self.take("drops", Role.SLACK, (self.FACETS,))
        if exact:
            top = 0
            for facet in range(1, self.FACETS):
                possible = signs(heights[facet] - heights[top])
                if 1 in possible and len(possible) > 1:
                    raise Unknown("a point may be on a kink")
                top = facet if 1 in possible else top
            height, slope = heights[top], slopes[top]
        else:
            chosen = np.arange(self.FACETS) == spread(heights.argmax(-1))
            height, slope = heights.max(-1), (spread(chosen) * slopes).sum(-2)
        value = height + curvature * inner(y, y) * _half(x) + self.level()
        return value, slope + spread(curvature) * y

    def least_value(self) -> Data:
        return None if self.centre is None else self.level()


class Table(Function):
    """Free values and gradients at the points met. A member of the class takes them if no margin is negative.

    These are the interpolation conditions of Taylor, Hendrickx and Glineur.
    """

    def jet(self, order: int, x: Data, key: Hashable) -> Data:
        if is_exact(x) and is_symbolic(x):
            raise Unknown("a table has only finitely many points")
        self.asked = key
        return super().jet(order, x, key)

    def first_jet(self, x: Data, key: Hashable) -> tuple[Data, Data]:
        slope = self.take((self.asked, 1), Role.FREE, (self.size,))
        return self.take((self.asked, 0), Role.FREE), 0 * slope if x is self.centre else slope

    def margins(self) -> Iterator[Data]:
        least, most = self.curvatures()
        yield from super().margins()
        if "lipschitz" in self.classes:
            bound = self.classes["lipschitz"]
            yield from (bound * bound - inner(slope, slope) for _, _, slope in self.seen.values())
        for (x, f, g), (y, f_y, g_y) in permutations(self.seen.values(), 2):
            step = x - y
            gap = f - f_y - inner(g_y, step) - least * inner(step, step) * _half(x)
            if most is None:
                yield gap
            else:
                turn = g - g_y - spread(least) * step
                yield 2 * (most - least) * gap - inner(turn, turn)
                if is_exact(x):
                    yield gap  # which the last one implies, unless the two curvatures are equal


class Polynomial(Function):
    """An affine map plus a few powers of affine functions, to a number or to a vector."""

    def parts(self) -> Iterator[tuple[int, Data, Data]]:
        """The degree, direction and weight of each power of dot(direction, x - centre)."""
        for place, degree in enumerate(DEGREES):
            direction = self.take((place, "direction"), Role.FREE, (self.size,))
            yield degree, direction, self.take((place, "weight"), Role.FREE, self.outputs)

    def jet(self, order: int, x: Data, key: Hashable) -> Data:
        y, rank = self.moved(x), len(self.outputs)
        tilt = self.tilt(*self.outputs)
        total = tilt if order == 1 else 0
        if order == 0:
            total = self.level() + inner(tilt, y[..., None, :] if rank else y)
        for degree, direction, weight in self.parts():
            along = inner(direction, y)
            term = 0 * along + perm(degree, order)
            for _ in range(degree - order):
                term = term * along
            term = spread(term, rank) * weight
            for axes in range(rank, rank + order):
                term = spread(term) * direction[(..., *[None] * axes, slice(None))]
            total = total + term
        return plain(total)


def _half(like: Data) -> Data:
    return fmpq(1, 2) if is_exact(like) else 0.5


def family_for(classes: Mapping[str, Data], *, table: bool) -> type[Function]:
    if set(classes) == {"regular"}:
        return Polynomial
    if "regular" in classes:
        return Separable
    if table and ("lipschitz" not in classes or "convex" in classes):
        return Table
    return Separable if "smooth" in classes else Faceted
