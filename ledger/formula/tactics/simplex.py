"""Exact linear programming: weights, none negative, with which some columns add up to a target."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from flint import fmpq

Column = Mapping[Hashable, fmpq]


def usable(columns: Sequence[Column], target: Column) -> list[int]:
    """The columns that can have a weight. One that nothing could cancel in some row cannot."""
    kept = list(range(len(columns)))
    while True:
        signs: dict[Hashable, set[bool]] = defaultdict(set)
        for place in kept:
            for row, value in columns[place].items():
                signs[row].add(value > 0)
        stuck = {row for row, found in signs.items() if len(found) == 1 and row not in target}
        if not stuck:
            return kept
        kept = [place for place in kept if stuck.isdisjoint(columns[place])]


def nonnegative_solution(
    columns: Sequence[Column], target: Column, spend: Callable[[int], None]
) -> dict[int, fmpq] | None:
    """The nonzero weights, by the first phase of the simplex method. The target has no negative entry."""
    spend(sum(map(len, columns)))
    table: dict[Hashable, dict[int, fmpq]] = defaultdict(dict)
    for place in usable(columns, target):
        for row, value in columns[place].items():
            table[row][place] = value
    for row, value in target.items():
        table[row][_TARGET] = value
    rows = list(table.values())
    basic: list[int | None] = [None] * len(rows)  # None stands for the row's artificial variable
    gain: dict[int, fmpq] = {}
    for entries in rows:
        _subtract(gain, entries, fmpq(-1))
    steps = 0
    while gain.get(_TARGET):
        entering = [place for place, value in gain.items() if value > 0 and place != _TARGET]
        if not entering:
            return None
        steps += 1  # the steepest column is quick, and the first one cannot cycle
        place = max(entering, key=gain.__getitem__) if steps < 4 * len(rows) else min(entering)
        pivot = min(
            (i for i, entries in enumerate(rows) if entries.get(place, 0) > 0),
            key=lambda i: (rows[i].get(_TARGET, 0) / rows[i][place], -1 if basic[i] is None else basic[i]),
        )
        divisor = rows[pivot][place]
        rows[pivot], basic[pivot] = {key: value / divisor for key, value in rows[pivot].items()}, place
        for entries in (*rows, gain):
            if entries is not rows[pivot] and place in entries:
                spend(1 + len(rows[pivot]) // 2)
                _subtract(entries, rows[pivot], entries[place])
    found = zip(basic, rows, strict=True)
    return {place: entries[_TARGET] for place, entries in found if place is not None and _TARGET in entries}


_TARGET = -1


def _subtract(entries: dict[int, fmpq], other: Mapping[int, fmpq], factor: fmpq) -> None:
    for key, value in other.items():
        if left := entries.get(key, 0) - factor * value:
            entries[key] = left
        else:
            del entries[key]
