"""Points with simple coordinates at which an inequality is tight.

Every square in its certificate vanishes there.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

from flint import fmpq

from ledger.formula.kernel.masks import NIL
from ledger.formula.kernel.rational import Monomial, Polynomial
from ledger.formula.language.terms import Node
from ledger.formula.tactics.polynomials import Known, Polynomials

Point = Mapping[Node, fmpq]
_COORDINATES = [
    fmpq(*pair)
    for pair in (
        (1, 1),
        (0, 1),
        (2, 1),
        (-1, 1),
        (3, 1),
        (1, 2),
        (4, 1),
        (1, 3),
        (3, 2),
        (2, 3),
        (1, 4),
        (-2, 1),
    )
]
_MOST_TRIED, _MOST_KEPT = 700, 40


def tight_points(view: Polynomials, knowns: Sequence[Known], atoms: Sequence[Node]) -> list[Point]:
    """Where the last relation is an equality and none fails, a strict one counting as weak."""
    ring, found = view.ring, []
    plain = [atom for atom in atoms if atom not in ring.roots]
    count = max(n for n in range(1, len(_COORDINATES) + 1) if n ** len(plain) <= _MOST_TRIED)
    for values in product(_COORDINATES[:count], repeat=len(plain)):
        point = _with_roots(view, dict(zip(plain, values, strict=True)), atoms)
        view.proof.spend(10 + len(knowns[-1].polynomial) // 3)
        if point is not None and value_at(view, knowns[-1].polynomial, point) == 0:
            signs = ((value_at(view, known.polynomial, point), known.mask) for known in knowns[:-1])
            found += (
                [point] if all(value == 0 or (value > 0 and mask != NIL) for value, mask in signs) else []
            )
    return found[:_MOST_KEPT]


def _with_roots(view: Polynomials, point: dict[Node, fmpq], atoms: Sequence[Node]) -> Point | None:
    for atom in atoms:  # a root comes after what stands under it
        if atom not in point:
            order, radicand = view.ring.roots[atom]
            value = value_at(view, view.normal.number(radicand).top, point)
            point[atom] = fmpq(value.p.root(order), value.q.root(order)) if value >= 0 else fmpq(0)
            if point[atom] ** order != value:
                return None
    return point


def value_at(view: Polynomials, polynomial: Polynomial, point: Point) -> fmpq:
    values = [fmpq(0)] * polynomial.context().nvars()
    for place, atom in enumerate(view.ring.atoms[: len(values)]):
        values[place] = point.get(atom, values[place])
    return fmpq(polynomial(*values))


def basis_at(monomials: Sequence[Monomial], point: Point) -> Iterator[fmpq]:
    return (prod((point[atom] ** power for atom, power in monomial), start=fmpq(1)) for monomial in monomials)
