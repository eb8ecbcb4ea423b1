"""The free numbers from which a point is built. They come in blocks, which are made when first asked for."""

from collections.abc import Hashable
from enum import Enum
from math import inf, prod
from random import Random
from typing import NamedTuple

import numpy as np
from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.refute.objects.arrays import Data


class Role(Enum):
    """The range of a block's numbers. Only the ratios of `WEIGHT`s matter."""

    FREE = (-inf, inf, "")
    SLACK = (0.0, inf, "")
    POSITIVE = (1e-7, inf, "")
    WEIGHT = (0.0, inf, "of a distribution")
    SHARE = (0.0, 1.0, "")

    def admits(self, value: fmpq) -> bool:
        if self is Role.FREE:
            return True
        return bool(
            value > 0 if self is Role.POSITIVE else value >= 0 and (self is not Role.SHARE or value <= 1)
        )


class Block(NamedTuple):
    role: Role
    numbers: tuple[fmpq, ...]


class Key(NamedTuple):
    """Names a block."""

    symbol: str
    place: Hashable  # the index of a term or an outcome
    part: Hashable


Blocks = dict[Key, Block]
STYLES = ("generic", "small", "zero", "sparse", "level", "wide")


def drawn(random: Random, role: Role, count: int, style: str) -> tuple[fmpq, ...]:
    """Numbers in one of the `STYLES`."""
    if style == "level":
        return drawn(random, role, 1, random.choice(("generic", "small"))) * count
    return tuple(_number(random, role, style) for _ in range(count))


def _number(random: Random, role: Role, style: str) -> fmpq:
    if style == "zero" or (style == "sparse" and random.random() < 0.6):
        return fmpq(role in (Role.POSITIVE, Role.WEIGHT))
    if role is Role.SHARE:
        if style == "wide":
            return abs(random.randrange(2) - fmpq(1, random.choice((10, 100, 1000))))
        return fmpq(random.randrange(1, 12), 12) if style == "generic" else fmpq(random.randrange(3), 2)
    if style in ("small", "sparse"):
        size = fmpq(random.choice((1, 1, 1, 2, 2, 3) if role is Role.POSITIVE else (0, 1, 1, 1, 2)))
    else:
        size = fmpq(random.randint(1, 9), random.choice((1, 1, 2, 3, 5)))
        size *= fmpq(10) ** random.randint(-3, 2) if style == "wide" else 1
    return -size if role is Role.FREE and random.random() < 0.5 else size


class Rationals:
    """The exact parameters of one point. Blocks that are not given are drawn."""

    def __init__(self, blocks: Blocks, random: Random, style: str = "small") -> None:
        self.given, self.random, self.style = blocks, random, style
        self.used: Blocks = {}

    def take(self, key: Key, role: Role, shape: tuple[int, ...] = ()) -> Data:
        block = self.used.get(key) or self.given.get(key)
        if block is None:
            style = self.random.choice(STYLES) if self.style == "mixed" else self.style
            block = Block(role, drawn(self.random, role, prod(shape), style))
        elif not all(map(role.admits, block.numbers)):
            raise Unknown("a parameter is out of its range")
        self.used[key] = block
        return np.array(block.numbers, dtype=object).reshape(shape) if shape else block.numbers[0]


class Slot(NamedTuple):
    role: Role
    columns: slice
    shape: tuple[int, ...]


class Batch:
    """Floating parameters, with a row for each point. With no rows, it only records the blocks asked for."""

    def __init__(self, slots: dict[Key, Slot], rows: Data = None) -> None:
        self.slots, self.rows = slots, rows

    @classmethod
    def of(cls, blocks: Blocks, count: int) -> "Batch":
        """One exact point, in each of `count` rows."""
        batch = cls({})
        for key, (role, numbers) in blocks.items():
            batch.take(key, role, (len(numbers),))
        batch.rows = np.tile([float(x) for block in blocks.values() for x in block.numbers], (count, 1))
        return batch

    @property
    def width(self) -> int:
        return next(reversed(self.slots.values())).columns.stop if self.slots else 0

    def take(self, key: Key, role: Role, shape: tuple[int, ...] = ()) -> Data:
        if self.rows is None:
            self.slots.setdefault(key, Slot(role, slice(self.width, self.width + prod(shape)), shape))
            return np.full((1, *shape), 0.5)
        if key not in self.slots:
            raise Unknown("the parameters depend on the point")
        return self.rows[:, self.slots[key].columns].reshape(len(self.rows), *shape)
