"""Move a few parameters so that the equations among the hypotheses hold exactly.

It treats each equation as affine in one block of parameters, solves, and keeps the result if that was right.
"""

from collections.abc import Callable, Hashable, Iterator

from flint import fmpq, fmpq_mat

from ledger.formula.effort import Exhausted, Unknown
from ledger.formula.refute.objects.arrays import entries, is_rational
from ledger.formula.refute.objects.parameters import Block, Blocks, Key, Role
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.objects.truth import Truth

Gaps = list[list[fmpq]]  # for each equation
Direction = tuple[tuple[Key, int, int], ...]  # steps of a block's number, by its place
_STEP = fmpq(1, 64)
_MOST_DIRECTIONS = 40


def repaired(broken: Trial, trial_of: Callable[[Blocks], Trial]) -> Blocks | None:
    horizon = max(
        broken.point.horizon, max(broken.layout.integers.values(), default=0) if broken.point.terms else 0
    )

    def gaps_at(blocks: Blocks, count: int) -> tuple[Gaps, Blocks]:
        trial, gaps = trial_of(blocks), []
        for _, (frame, equation) in zip(range(count), trial.equations(horizon), strict=False):
            gap = frame.value(equation.args[0]) - frame.value(equation.args[1])
            if not is_rational(gap) and frame.truth(equation) is not Truth.TRUE:
                raise Unknown("an equation is inexact")
            gaps.append(entries(gap) if is_rational(gap) else [])
        return gaps, {**blocks, **trial.blocks}

    try:
        gaps, blocks = gaps_at(broken.parameters.given | broken.blocks, 10**6)
        for count in range(1, len(gaps) + 1):
            if any(gaps[count - 1]):
                own = trial_of(blocks)
                frame, equation = list(own.equations(horizon))[count - 1]
                frame.truth(equation)
                blocks = _solved(blocks, list(own.blocks), gaps[:count], lambda b, n=count: gaps_at(b, n)[0])  # type: ignore[misc]
                gaps, blocks = gaps_at(blocks, 10**6)
    except Unknown:
        return None
    return blocks


def _solved(blocks: Blocks, keys: list[Key], gaps: Gaps, gaps_at: Callable[[Blocks], Gaps]) -> Blocks:
    residual = [gap for part in gaps for gap in part]
    slopes: dict[Direction, list[fmpq] | None] = {}

    def flat(amounts: list[tuple[Direction, fmpq]]) -> list[fmpq] | None:
        try:
            found = [gap for part in gaps_at(_moved(blocks, amounts)) for gap in part]
        except Exhausted:
            raise
        except Unknown:
            return None
        return found if len(found) == len(residual) else None

    for group in _groups(blocks, keys):
        for direction in group:
            if direction not in slopes:
                near = flat([(direction, _STEP)])
                slopes[direction] = near and [(a - b) / _STEP for a, b in zip(near, residual, strict=True)]
        usable = [direction for direction in group if any(slopes[direction] or ())]
        columns = [*(slopes[direction] or [] for direction in usable), [-gap for gap in residual]]
        reduced, rank = fmpq_mat(columns).transpose().rref()
        rows = reduced.tolist()[:rank]
        pivots = [next(place for place, entry in enumerate(row) if entry) for row in rows]
        if len(usable) not in pivots:
            amounts = [(usable[pivot], row[-1]) for pivot, row in zip(pivots, rows, strict=True)]
            if (after := flat(amounts)) is not None and not any(after):
                return _moved(blocks, amounts)
    raise Unknown("an equation could not be solved")


def _groups(blocks: Blocks, keys: list[Key]) -> Iterator[list[Direction]]:
    """The directions within each block, then those of all blocks of each symbol, then single ones."""
    by_block: dict[Key, list[Direction]] = {}
    for key in sorted(keys, key=lambda key: (blocks[key].role is not Role.FREE, -keys.index(key))):
        role, numbers = blocks[key]
        largest = max(range(len(numbers)), key=numbers.__getitem__)
        back = ((key, largest, -1),) * (role is Role.WEIGHT)  # weights keep their total
        places = sorted(range(len(numbers)), key=lambda place: not numbers[place])[:_MOST_DIRECTIONS]
        by_block[key] = [((key, place, 1), *back) for place in places if not (back and place == largest)]
        yield by_block[key]
    by_symbol: dict[Hashable, list[Direction]] = {}
    for key, directions in by_block.items():
        by_symbol.setdefault((key.symbol, blocks[key].role), []).extend(directions)
    yield from by_symbol.values()
    yield from ([direction] for directions in by_block.values() for direction in directions[:4])


def _moved(blocks: Blocks, amounts: list[tuple[Direction, fmpq]]) -> Blocks:
    blocks = dict(blocks)
    for direction, amount in amounts:
        for key, place, sign in direction:
            role, numbers = blocks[key]
            blocks[key] = Block(
                role, (*numbers[:place], numbers[place] + sign * amount, *numbers[place + 1 :])
            )
    return blocks
