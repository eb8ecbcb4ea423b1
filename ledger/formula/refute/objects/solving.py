"""Solve equations for one symbol: any that are linear in it, and one more that is a polynomial.

The solution may be irrational. Its balls then enclose numbers at which the equations hold exactly.
"""

from collections.abc import Sequence

import numpy as np
from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.language.terms import Node
from ledger.formula.refute.objects.arrays import Data, entries, inner, plain, signs
from ledger.formula.refute.objects.forms import Box, Cell, Form, Polynomial, real_roots
from ledger.formula.refute.objects.frames import Frame
from ledger.formula.refute.objects.patterns import is_norm
from ledger.formula.theory import arithmetic as ar

_MOST_ENTRIES = 40


class _Unsplit(Cell):
    def sign(self, polynomial: Polynomial) -> int:
        raise Unknown("an equation is not a polynomial")


def solution(root: Frame, name: str, equations: Sequence[Node], start: Data, *, free: bool) -> Data:
    """A solution near `start`. Unless its entries are `free`, it is a multiple of `start`."""
    cell, shape = _Unsplit(Box(()), root.point.budget), np.shape(start)
    start = np.array(entries(start), dtype=object)
    if len(start) > _MOST_ENTRIES:
        raise Unknown("an equation has too many unknowns")
    unknowns = np.array([Form(cell, [({}, {(i,): fmpq(1)})]) for i in range(len(start))], dtype=object)

    def gaps(value: Data) -> list[Polynomial]:
        frame = root.bind(name, plain(value.reshape(shape)))
        found = [gap for equation in equations for gap in entries(_gap(frame, name, equation))]
        return [gap.polynomial() if isinstance(gap, Form) else {(): gap} for gap in found]

    base, curved = start * 0, None
    if free:
        polynomials = gaps(unknowns)
        curved = [place for place, gap in enumerate(polynomials) if max(map(len, gap)) > 1]
        rows = [gap for place, gap in enumerate(polynomials) if place not in curved]
        base, start = _projected(rows, base, start)
        if not curved:
            return plain(start.reshape(shape))
    direction = start - base if shape or start[0] != 0 else start + 1
    polynomials = gaps(base + direction * unknowns[0])
    left = [polynomials[place] for place in curved] if curved else polynomials
    left = [gap for gap in left if not all(map(ar.is_zero, gap.values()))]
    step = fmpq(1)
    if left:
        coefficients = [left[0].get((0,) * k, fmpq(0)) for k in range(1 + max(map(len, left[0])))]
        roots = real_roots(coefficients) if len(left) == 1 and len(coefficients) > 1 else []
        if not roots:
            raise Unknown("an equation could not be solved")
        step = min(roots, key=lambda root: (not root > 0, abs(float(root) - 1)))
    return plain((base + direction * step).reshape(shape))


def _gap(frame: Frame, name: str, equation: Node) -> Data:
    for side, other in (equation.args, equation.args[::-1]):
        if is_norm(side) and name not in other.free:
            if -1 in signs(length := frame.value(other)):
                raise Unknown("a length may be negative")
            return frame.value(side.args[0]) - length * length
    return frame.value(equation.args[0]) - frame.value(equation.args[1])


def _projected(rows: list[Polynomial], *points: Data) -> tuple[Data, ...]:
    """The nearest points at which these affine functions vanish, by Gram and Schmidt's process."""
    done: list[tuple[Data, Data, Data]] = []
    for row in rows:
        normal = np.array([row.get((i,), fmpq(0)) for i in range(len(points[0]))], dtype=object)
        offset = ar.real(row.get((), fmpq(0)))
        for earlier, shift, square in done:
            share = inner(normal, earlier) / square
            normal, offset = normal - earlier * share, offset - shift * share
        square = inner(normal, normal)
        if square > 0:
            done.append((normal, offset, square))
            points = tuple(x - normal * ((inner(normal, x) + offset) / square) for x in points)
        elif not (ar.is_zero(square) and ar.is_zero(offset)):
            raise Unknown("some equations may contradict each other")
    return points
