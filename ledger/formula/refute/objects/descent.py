"""Sample a layout in floating point, then move the best samples towards a violation.

Each step is one of Gauss and Newton. It aims a little inside every hypothesis and a little outside the link,
measured as a distance in the parameters, so that the point survives being rounded.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq

from ledger.formula.effort import Budget
from ledger.formula.language.terms import ORDERS, Node, walk
from ledger.formula.refute.objects.arrays import Data
from ledger.formula.refute.objects.floating import FloatFrame
from ledger.formula.refute.objects.parameters import Batch, Block, Blocks, Key, Role, Slot
from ledger.formula.refute.objects.patterns import is_endless
from ledger.formula.refute.objects.points import Layout, Point
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.tails import first_indices

TOLERANCES = (0.2, 0.03, 3e-3, 1e-4, 1e-6, 1e-10)  # of the roundings to try
_NUDGE = 1e-6

_DEPTHS = np.array([1e-2, 1e-3, 3e-3, 1e-4])


class Reading(NamedTuple):
    """Each has a row for each point of a batch."""

    links: Data  # their margins
    conditions: Data  # margins, and the gaps of equations
    is_equation: Data
    is_built_in: Data
    sizes: Data  # of the two sides of each link together, or NaN if it is not an inequality

    @property
    def shares(self) -> Data:
        return self.links / self.sizes

    @property
    def rooms(self) -> Data:
        return np.fmin.reduce(self.shares, 1)

    @property
    def infeasibility(self) -> Data:
        gaps = np.where(self.is_equation, np.abs(self.conditions) - 1e-7, -self.conditions - 1e-13)
        return np.nan_to_num(np.maximum(gaps, 0).sum(1), nan=np.inf)


class Landscape:
    def __init__(self, plan: Plan, layout: Layout, links: Sequence[int], budget: Budget, seed: int) -> None:
        self.plan, self.layout, self.budget = plan, layout, budget
        self.claims = [plan.links[link] for link in links]
        self.generator = np.random.default_rng(seed)
        self.slots: dict[Key, Slot] = {}
        self.read(None)
        self.width = Batch(self.slots).width
        widths = [slot.columns.stop - slot.columns.start for slot in self.slots.values()]

        def by_column(of_slots: list[Data], sort: type) -> Data:
            return np.repeat(np.array(of_slots, dtype=sort), widths)

        roles = [slot.role for slot in self.slots.values()]
        self.roles = {role: by_column([own is role for own in roles], bool) for role in Role}
        self.low, self.high = (by_column([role.value[end] for role in roles], float) for end in (0, 1))
        constants = {name for name, symbol in plan.symbols.items() if symbol.domain}
        self.is_constant = by_column([key.symbol in constants for key in self.slots], bool)
        self.off_diagonal = np.zeros(self.width, dtype=bool)
        for slot in self.slots.values():
            if len(slot.shape) == 2:
                self.off_diagonal[slot.columns] = np.eye(slot.shape[0], slot.shape[1]).ravel() == 0
        # The first column of each one's block, and of its family: the like blocks of a symbol at every index.
        self.block = by_column([slot.columns.start for slot in self.slots.values()], int)
        firsts = {(key.symbol, key.part): slot.columns.start for key, slot in reversed(self.slots.items())}
        self.family = by_column([firsts[key.symbol, key.part] for key in self.slots], int)

    def read(self, rows: Data) -> Reading:
        point = Point(self.plan, self.layout, Batch(self.slots, rows), FloatFrame, self.budget)
        count, root = 1 if rows is None else len(rows), point.root
        columns: list[tuple[Data, bool, bool]] = []

        def watch(frame: FloatFrame, claim: Node, source: Node) -> None:
            if claim.op == "ForAll" and not is_endless(claim):
                for index in frame.indices(claim):
                    watch(frame.at_index(claim.name, index), claim.args[0], source)
            elif claim.op == "==":
                gap, noise = frame.gap(claim)
                gap = np.broadcast_to(
                    np.where(np.abs(gap) <= 1e-3 * noise, 0, gap), (count, *point.extent(claim.args[0]))
                )
                columns.append((gap.reshape(count, -1), True, False))
            else:
                columns.append(
                    (np.broadcast_to(frame.value(claim), count)[:, None], False, source in self.plan.aimed_at)
                )

        with np.errstate(all="ignore"):
            links = [np.broadcast_to(root.value(claim), count) for claim in self.claims]
            for claim in self.plan.finite:
                if claim not in self.plan.built_in:
                    watch(root, claim, claim)
            for claim, index in first_indices(point, point.horizon):
                if claim not in self.plan.built_in:
                    watch(root.at_index(claim.name, index), claim.args[0], claim)
            for function in point.functions:
                for margin in function.margins():
                    self.budget.spend(40 + count * function.size // 10)
                    columns.append((np.broadcast_to(margin, count)[:, None], False, False))
            sizes = [
                sum(abs(root.value(side)) for side in c.args) if c.op in ORDERS else np.nan
                for c in self.claims
            ]
            sizes = [np.broadcast_to(size, count) for size in sizes]
        self.budget.spend(60 + 15 * len(columns))
        widths = [column.shape[1] for column, _, _ in columns]
        return Reading(
            np.stack(links, 1) if links else np.ones((count, 1)),
            np.concatenate([np.zeros((count, 0)), *(column for column, _, _ in columns)], 1),
            np.repeat(np.array([is_equation for _, is_equation, _ in columns], dtype=bool), widths),
            np.repeat(np.array([is_built_in for _, _, is_built_in in columns], dtype=bool), widths),
            np.stack(sizes, 1) if links else np.ones((count, 1)),
        )

    def samples(self, count: int) -> Data:
        """Generic rows first, and then ever more structured ones."""
        draw, shape, roles = self.generator, (count, self.width), self.roles
        self.budget.spend(300 + count * self.width // 3)
        order = np.linspace(0, 1, count)[:, None]

        def by(groups: Data) -> Data:
            return draw.random(shape)[:, groups]

        rows = draw.standard_normal(shape)
        rows = np.where(
            by(self.family) < order * 0.6,
            rows[:, self.family],
            rows,
        )
        rows = np.where(by(self.block) < order * 0.2, rows[:, self.block], rows)
        rows = np.where(
            (by(self.block) < order * 0.4) | (draw.random((count, 1)) < order * 0.3),
            np.round(1.3 * rows),
            rows,
        )
        rows = np.where(draw.random(shape) < by(self.family) ** 4 * order, 0, rows)
        rows = np.where(self.off_diagonal & (by(self.block) < order * 0.4), 0, rows)
        wide = np.where(draw.random((count, 1)) < 0.5, by(self.family), draw.random(shape))
        sizes = 10 ** np.round((wide - 0.5) * 7 * order * (draw.random((count, 1)) < 0.6))
        rows = np.where(roles[Role.FREE], rows, np.abs(rows)) * sizes
        rows = np.where((roles[Role.POSITIVE] | roles[Role.WEIGHT]) & (rows == 0), sizes, rows)
        rows = np.where(roles[Role.SLACK] & (by(self.family) < 0.25), 0, rows)
        shares = draw.random(shape) * np.minimum(sizes, 1 / sizes) * (by(self.family) > 0.4)
        return np.where(roles[Role.SHARE], np.where(by(self.family) < 0.5, shares, 1 - shares), rows)

    def bred(self, rows: Data, reading: Reading) -> Data:
        """As many again, near those that leave the least room. This needs no slopes."""
        rooms = np.where((reading.infeasibility == 0) & (reading.rooms > 1e-7), reading.rooms, np.inf)
        parents = rows[np.argsort(rooms, kind="stable")[np.arange(len(rows)) % 5 % len(rows)]]
        reach = 10 ** self.generator.uniform(-2, 0, (len(rows), 1)) * (np.arange(len(rows)) >= 5)[:, None]
        return self._moved(parents, reach * self.generator.standard_normal(rows.shape))

    def _moved(self, rows: Data, move: Data) -> Data:
        moved = np.where(self.roles[Role.POSITIVE], rows * np.exp(move), rows + move * self._scales(rows))
        return np.clip(moved, self.low, self.high)

    def starts(self, rows: Data, reading: Reading, count: int) -> Data:
        """Half are generic. The others are the samples with the least margin among those of a modest size."""
        margins = np.nan_to_num(reading.links.min(1), nan=np.inf)
        sizes = np.abs(np.log(np.abs(rows) + (rows == 0))).max(1)
        rank = np.where((margins > 1e-6) & (sizes < 6), margins, np.inf)
        chosen = rows[np.lexsort((rank, reading.infeasibility > 0))[: count // 2]]
        chosen = chosen + 0.05 * self._scales(chosen) * self.generator.standard_normal(chosen.shape)
        both = np.concatenate([rows[: count - len(chosen)], np.clip(chosen, self.low, self.high)])
        return self.generator.permutation(both)

    def _scales(self, rows: Data) -> Data:
        """How far each parameter counts as a unit step."""
        floor = np.where(self.roles[Role.POSITIVE], 0, np.where(self.roles[Role.WEIGHT], 0.02, 0.3))
        return np.where(self.roles[Role.SHARE], 0.05 + np.minimum(rows, 1 - rows), np.abs(rows) + floor)

    def descend(self, rows: Data, steps: int) -> Iterator[tuple[Data, Reading]]:
        """The rows after each step. Each row aims at one link, and half of them keep their constants."""
        count, places = len(rows), np.arange(len(rows))
        can_fail = [i for i, claim in enumerate(self.claims) if _is_inequality(claim)]
        targets = self.generator.permutation(can_fail or [0])[places % max(len(can_fail), 1)]
        moving = ~(self.is_constant & (places % 2 == 0)[:, None] & (not self.is_constant.all()))
        depth = _DEPTHS[places // 2 % len(_DEPTHS), None]
        for step in range(steps):
            scales = self._scales(rows)
            nudges = np.where(rows + _NUDGE * scales > self.high, -_NUDGE, _NUDGE)
            near = rows[:, None] + np.eye(self.width + 1, self.width, -1) * (nudges * scales)[:, None]
            reading = self.read(near.reshape(-1, self.width))
            yield (
                rows,
                reading._replace(
                    links=reading.links[:: self.width + 1], conditions=reading.conditions[:: self.width + 1]
                ),
            )
            margin, share = (
                part.reshape(count, self.width + 1, -1)[places, :, targets]
                for part in (reading.links, reading.shares)
            )
            # A share does not reward shrinking to zero, but it is flat where the sides differ in sign.
            by_share = (places % 3 < 2)[:, None] & (np.abs(share[:, :1]) < 0.999)
            goal = -np.where(by_share, share, margin) * bool(can_fail)
            values = np.concatenate(
                [goal[..., None], reading.conditions.reshape(count, self.width + 1, -1)], 2
            )
            with np.errstate(all="ignore"):
                slopes = ((values[:, 1:] - values[:, :1]) / nudges[..., None]).swapaxes(1, 2)
                stuck = ~np.isfinite(values[:, 0]).all(1) | (np.abs(rows).max(1) > 1e9)
                slopes = np.where(np.isfinite(slopes) & (moving | (step > steps * 0.7))[:, None], slopes, 0)
                wanted = depth * np.concatenate(
                    [[1.0], np.where(reading.is_equation | reading.is_built_in, 0, 0.5)]
                )
                move = self._step(
                    rows, values[:, 0], slopes, wanted, np.concatenate([[False], reading.is_equation])
                )
            longest = 1.5 - 1.3 * step / steps
            move *= np.minimum(1, longest / (np.linalg.norm(move, axis=1, keepdims=True) + 1e-300))
            rows = self._moved(rows, move)
            if (stuck := stuck | ~move.any(1) & bool(can_fail)).any():
                rows[stuck] = self.samples(4 * count)[:count][stuck]

    def _step(self, rows: Data, values: Data, slopes: Data, wanted: Data, is_equation: Data) -> Data:
        """The least move after which, to first order, each distance is as large as wanted."""
        count, height, width = slopes.shape
        self.budget.spend(900 + count * min(height, width) * height * width // 150)
        free, move = np.ones((count, 1, width), dtype=bool), np.zeros((count, width))
        active = np.zeros((count, height), dtype=bool)
        lengths = np.linalg.norm(slopes, axis=2)
        usable = (lengths > 1e-9) & np.isfinite(values) & np.isfinite(lengths)
        slopes = np.where(usable[..., None], slopes / lengths[..., None], 0)
        short = np.where(usable, np.clip(wanted - values / lengths, -1e3, 1e3), 0)
        for _ in range(4):
            active |= is_equation | (short - (slopes @ move[..., None])[..., 0] > 1e-12)
            matrix, right = slopes * (active[..., None] & free), (short * active)[..., None]
            across = matrix.swapaxes(1, 2)
            if height <= width:
                move = (across @ np.linalg.solve(matrix @ across + 1e-7 * np.eye(height), right))[..., 0]
            else:
                move = np.linalg.solve(across @ matrix + 1e-7 * np.eye(width), across @ right)[..., 0]
            free &= ~((rows <= self.low) & (move < 0) | (rows >= self.high) & (move > 0))[:, None]
        return move

    def row_of(self, values: Mapping[Key, Data]) -> Data:
        row = np.zeros(self.width)
        for key, slot in self.slots.items():
            row[slot.columns] = values.get(key, 0)
        return row

    def rounded(self, row: Data, tolerance: float) -> Blocks:
        blocks = {}
        self.budget.spend(15 * self.width)
        if self.width > 100:  # common denominators keep exact arithmetic quick
            row = np.where(np.abs(row) > 0.13, np.round(row * 4) / 4, row)
        for key, slot in self.slots.items():
            numbers = row[slot.columns].tolist()
            floor = 0 if slot.role is Role.POSITIVE else 0.1 * max(map(abs, numbers), default=0)
            blocks[key] = Block(slot.role, tuple(_near(x, slot.role, tolerance, floor) for x in numbers))
        return blocks


def _near(x: float, role: Role, tolerance: float, floor: float) -> fmpq:
    return simplest(x, tolerance * (min(x, 1 - x) if role is Role.SHARE else max(abs(x), floor)))


def simplest(x: float, reach: float) -> fmpq:
    """The first convergent of its continued fraction that is this near."""
    if abs(round(x) - x) <= reach:
        return fmpq(round(x))
    top, bottom = Fraction(x).as_integer_ratio()
    (p, q), (p_before, q_before) = (1, 0), (0, 1)
    while bottom and (not q or abs(p / q - x) > reach):
        whole, top, bottom = top // bottom, bottom, top % bottom
        (p, q), (p_before, q_before) = (whole * p + p_before, whole * q + q_before), (p, q)
    return fmpq(p, q)


def _is_inequality(claim: Node) -> bool:
    return any(part.op in ("<", "<=", ">", ">=", "!=", "psd") for part in walk(claim))
