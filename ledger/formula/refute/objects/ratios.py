"""Rational functions of unknowns with known signs, for reasoning about all the later terms of a sequence."""

from typing import Literal

import numpy as np
from flint import acb, fmpq, fmpq_mpoly_ctx

from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import Node
from ledger.formula.refute.objects.arrays import ANY_SIGN, Data, Signs, Symbolic, signs
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.functions import FUNCTIONS

_MOST_UNKNOWNS = 64
_RING = fmpq_mpoly_ctx.get(("u", _MOST_UNKNOWNS), "lex")
_GENERATORS, _UNIT = _RING.gens(), _RING.constant(1)
Sort = Literal["positive", "nonnegative", "real"]


class Unknowns:
    """Makes values of which only a range is known."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.sorts: list[Sort] = []
        self._balls: dict[int, tuple[Data, Ratio]] = {}

    def fresh(self, sort: Sort = "real") -> "Ratio":
        if len(self.sorts) == _MOST_UNKNOWNS:
            raise Unknown("there are too many unknowns")
        self.sorts.append(sort)
        return Ratio(self, _GENERATORS[len(self.sorts) - 1], _UNIT)

    def anything(self, shape: tuple[int, ...]) -> Data:
        values = [self.fresh() for _ in np.ndindex(*shape)]
        return np.array(values, dtype=object).reshape(shape) if shape else values[0]

    def towards(self, start: Data, end: Data) -> Data:
        """From `start` up or down to `end`, which it does not reach."""
        return end + (start - end) * (self.fresh("nonnegative") + 1).inverse()

    def lifted(self, value: Data) -> "Ratio":
        if isinstance(value, Ratio):
            return value
        if isinstance(value, Symbolic | acb):
            raise Unknown("a later term could not be bounded")
        if type(value) in (int, fmpq):
            return Ratio(self, _RING.constant(value), _UNIT)
        if id(value) not in self._balls:
            low, high = (ar.rational(end) for end in (value.lower(), value.upper()))
            if low is None or high is None:
                raise Unknown("a later term could not be bounded")
            self._balls[id(value)] = value, self.lifted(self.towards(low, 2 * high - low))
        return self._balls[id(value)][1]

    def signs_of(self, polynomial: Data) -> Signs:
        """As far as its terms show them."""
        found, strict = set(), False
        for powers, coefficient in polynomial.terms():
            self.budget.spend(15)
            sorts = [(sort, power) for sort, power in zip(self.sorts, powers, strict=False) if power]
            if any(sort == "real" and power % 2 for sort, power in sorts):
                return ANY_SIGN
            found.add(1 if coefficient > 0 else -1)
            strict |= all(sort == "positive" for sort, _ in sorts)
        return frozenset(found if strict and len(found) == 1 else found | {0})


class Ratio(Symbolic):
    """Its denominator is never zero."""

    def __init__(self, unknowns: Unknowns, top: Data, bottom: Data) -> None:
        self.unknowns, self.top, self.bottom = unknowns, top, bottom

    def _made(self, top: Data, bottom: Data) -> Data:
        self.unknowns.budget.spend(8 + 2 * (len(top) + len(bottom)))
        if not bottom.is_one():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        if top.is_constant() and bottom.is_constant():
            return fmpq(0) if top.is_zero() else top.leading_coefficient() / bottom.leading_coefficient()
        return Ratio(self.unknowns, top, bottom)

    def __add__(self, other: Data) -> Data:
        if isinstance(other, np.ndarray):
            return NotImplemented
        other = self.unknowns.lifted(other)
        return self._made(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Data) -> Data:
        if isinstance(other, np.ndarray):
            return NotImplemented
        other = self.unknowns.lifted(other)
        self.unknowns.budget.spend(len(self.top) * len(other.top) // 4)
        return self._made(self.top * other.top, self.bottom * other.bottom)

    __radd__, __rmul__ = __add__, __mul__

    def inverse(self) -> Data:
        if 0 in self.signs():
            raise Unknown("a later term may divide by zero")
        return self._made(self.bottom, self.top)

    def signs(self) -> Signs:
        top, bottom = (self.unknowns.signs_of(part) for part in (self.top, self.bottom))
        return frozenset(a * b for a in top for b in bottom - {0})

    def _size(self) -> Data:
        """Something that is not negative, and is zero only if this may be."""
        return self.unknowns.fresh("nonnegative" if 0 in self.signs() else "positive")

    def operate(self, node: Node, args: list[Data]) -> Data:
        unknowns, op = self.unknowns, node.op
        if op == "inv":
            return self.inverse()
        if op == "pow":
            return self._power(*args)
        if op in ("Abs", "Max"):
            a, b = args if op == "Max" else (self, -self)
            gap = signs(a - b)
            if not {-1, 1} <= gap:
                return b if -1 in gap else a
            floor = fmpq(0) if op == "Abs" else a if a is not self else b
            return floor + unknowns.fresh("nonnegative")
        if op == "exp":
            possible = self.signs()
            return unknowns.fresh("positive") if 1 in possible else unknowns.towards(fmpq(1), fmpq(0))
        if op == "log" and self.signs() == {1}:
            side = signs(self - 1)
            return unknowns.fresh("real" if -1 in side else "nonnegative" if 0 in side else "positive")
        row = FUNCTIONS.get((op, 1))
        if row and len(args) == 1 and row.domain == "True" and not row.cut:  # real on the whole line
            return unknowns.fresh()
        raise Unknown("a later term could not be bounded")

    def _power(self, base: Data, exponent: Data) -> Data:
        count = None if isinstance(exponent, Symbolic) else ar.integer(exponent)
        if count is not None and abs(count) <= 16:
            power = (
                ar.times(fmpq(1), *[self if count > 0 else self.inverse()] * abs(count)) if count else fmpq(1)
            )
            return self._size() if count % 2 == 0 and -1 in signs(power) else power
        lean, growth = signs(base), signs(exponent)
        if lean == {0} and growth == {1}:
            return fmpq(0)
        if lean != {1} and not (lean == {0, 1} and growth == {1}):
            raise Unknown("a later term may not be real")
        if lean == {1} and (trend := {a * b for a in signs(base - 1) for b in growth}) != ANY_SIGN:
            if 1 not in trend:
                return fmpq(1) if trend == {0} else self.unknowns.towards(fmpq(1), fmpq(0))
            if -1 not in trend:
                return self.unknowns.fresh("nonnegative") + 1
        return self.unknowns.fresh("positive" if lean == {1} else "nonnegative")
