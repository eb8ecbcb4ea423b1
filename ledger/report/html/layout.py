"""A layered drawing of a connected acyclic graph, from left to right, in the manner of Sugiyama.

Boxes go into columns. An arrow that passes a column gets a slot in it, so it never runs behind a box.
The slots of each column are then ordered to cut crossings, and moved towards their neighbours.
"""

from bisect import bisect_right, insort
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

BOX_HEIGHT = 32
_COLUMN_GAP, _ROW_GAP, _MARGIN, _ARROWHEAD = 40, 9, 4, 6
_SWEEPS = 12

Parents = list[list[int]]  # for each box, by its number


class Layout(NamedTuple):
    width: int
    height: int
    corners: list[tuple[int, int]]  # each box's upper left
    arrows: list[tuple[int, int, str]]  # parent, child and an SVG path


@dataclass(eq=False)
class _Slot:
    """A box, or with no height the place where an arrow passes a column."""

    column: int
    height: int = 0
    y: float = 0
    left: list["_Slot"] = field(default_factory=list)
    right: list["_Slot"] = field(default_factory=list)


def lay_out(widths: list[int], parents: Parents) -> Layout:
    boxes = [_Slot(column, BOX_HEIGHT) for column in _columns_of(parents)]
    routes = {
        (parent, child): _route(boxes[parent], boxes[child])
        for child in range(len(boxes))
        for parent in parents[child]
    }
    slots = boxes + [slot for route in routes.values() for slot in route[1:-1]]
    columns: list[list[_Slot]] = [[] for _ in range(1 + max(box.column for box in boxes))]
    for slot in slots:
        columns[slot.column].append(slot)
    _straighten(_untangled(columns))
    top = min(slot.y - slot.height / 2 for slot in slots) - _MARGIN
    for slot in slots:
        slot.y = round(slot.y - top)

    breadths = [0] * len(columns)
    for box, width in zip(boxes, widths, strict=True):
        breadths[box.column] = max(breadths[box.column], width)
    lefts = list(accumulate((breadth + _COLUMN_GAP for breadth in breadths), initial=_MARGIN))
    return Layout(
        width=lefts[-1] - _COLUMN_GAP + _MARGIN,
        height=round(max(slot.y + slot.height / 2 for slot in slots)) + _MARGIN,
        corners=[(lefts[box.column], round(box.y - BOX_HEIGHT / 2)) for box in boxes],
        arrows=[(*ends, _path(route, widths[ends[0]], lefts)) for ends, route in routes.items()],
    )


def _columns_of(parents: Parents) -> list[int]:
    """Each box as far left as it can be, and then as far right if that shortens more arrows."""
    order = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    column = [0] * len(parents)
    children: Parents = [[] for _ in parents]
    for box in order:
        for parent in parents[box]:
            column[box] = max(column[box], column[parent] + 1)
            children[parent].append(box)
    for box in reversed(order):
        if len(children[box]) >= max(1, len(parents[box])):
            column[box] = min(column[child] for child in children[box]) - 1
    return column


def _route(parent: _Slot, child: _Slot) -> list[_Slot]:
    route = [parent, *map(_Slot, range(parent.column + 1, child.column)), child]
    for before, after in pairwise(route):
        before.right.append(after)
        after.left.append(before)
    return route


def _untangled(columns: list[list[_Slot]]) -> list[list[_Slot]]:
    """Sorts each column by its neighbours' mean rank, sweeping to and fro, and keeps the best order."""
    rank = {slot: index for column in columns for index, slot in enumerate(column)}
    orders = []
    for sweep in range(_SWEEPS):
        for column in reversed(columns) if sweep % 2 else columns:
            pull = {slot: (slot.right if sweep % 2 else slot.left) or [slot] for slot in column}
            column.sort(key=lambda slot: fmean(rank[other] for other in pull[slot]))
            rank.update((slot, index) for index, slot in enumerate(column))
        orders.append((sum(_crossings(column, rank) for column in columns), list(map(list, columns))))
    return min(orders, key=lambda order: order[0])[1]


def _crossings(column: list[_Slot], rank: dict[_Slot, int]) -> int:
    ends: list[int] = []
    count = 0
    for slot in column:
        for end in sorted(rank[other] for other in slot.right):
            count += len(ends) - bisect_right(ends, end)
            insort(ends, end)
    return count


def _straighten(columns: list[list[_Slot]]) -> None:
    for sweep in range(2 * _SWEEPS):
        for column in reversed(columns) if sweep % 2 else columns:
            _settle(column, [fmean(other.y for other in slot.left + slot.right) for slot in column])


def _settle(column: list[_Slot], wanted: list[float]) -> None:
    """The heights nearest to those wanted that keep the order and the gaps: colliding slots move as one."""
    gaps = ((above.height + below.height) / 2 + _ROW_GAP for above, below in pairwise(column))
    offsets = list(accumulate(gaps, initial=0.0))
    blocks: list[tuple[float, int]] = []  # the mean shift of each run of touching slots, and its length
    for y, offset in zip(wanted, offsets, strict=True):
        shift, length = y - offset, 1
        while blocks and blocks[-1][0] > shift:
            other, more = blocks.pop()
            shift, length = (shift * length + other * more) / (length + more), length + more
        blocks.append((shift, length))
    shifts = (shift for shift, length in blocks for _ in range(length))
    for slot, offset, shift in zip(column, offsets, shifts, strict=True):
        slot.y = offset + shift


def _path(route: list[_Slot], first_width: int, lefts: list[int]) -> str:
    """Level through each column, and curved between them."""
    path = f"M{lefts[route[0].column] + first_width} {route[0].y}"
    for before, after in pairwise(route):
        start = lefts[after.column] - _COLUMN_GAP
        end = lefts[after.column] - (_ARROWHEAD if after.height else 0)
        middle = (start + end) // 2
        path += f"H{start}C{middle} {before.y} {middle} {after.y} {end} {after.y}"
    return path
