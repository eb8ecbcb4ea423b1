"""Units of measurement.

If every fact scales with a positive constant such as L, a search may take it to be 1.
"""

from collections import Counter
from collections.abc import Sequence

from flint import fmpq_mat

from ledger.formula.kernel.masks import POSITIVE
from ledger.formula.kernel.rational import Monomial
from ledger.formula.language.terms import Node, call, mul, num
from ledger.formula.tactics.polynomials import Polynomials

_MULTILINEAR = ("dot", "trace", "matmul", "transpose", "outer")


class Grading:
    """`units` gives, for each constant that is taken to be 1, the power of it that each other quantity
    carries.
    """

    def __init__(self, view: Polynomials, terms: Sequence[Node], candidates: Sequence[Node]) -> None:
        """Each of the terms, a number or an array, has to scale as a whole."""
        self.view = view
        self.units: dict[Node, dict[Node, int]] = {}
        if not candidates:
            return
        groups = [self._parts(term) for term in terms]
        groups += [
            [Counter({root: q}), *self._parts(u)] for root, (q, u) in view.ring.roots.items() if root.free
        ]
        keys = list(
            dict.fromkeys([*(key for group in groups for part in group for key in part), *candidates])
        )
        rows = {
            tuple(part[key] - group[0][key] for key in keys): None for group in groups for part in group[1:]
        }
        view.proof.spend(len(rows) * len(keys))
        chosen: list[Node] = []
        for candidate in candidates:
            if view.mask_of(candidate) == POSITIVE and candidate not in view.ring.roots:
                trial = [*chosen, candidate]
                found = {
                    unit: _powers(list(rows), keys, {other: int(other is unit) for other in trial})
                    for unit in trial
                }
                if all(found.values()):
                    chosen, self.units = trial, found

    def _parts(self, term: Node) -> list[Counter[Node]]:
        """For each monomial of the term, how often each quantity stands in it."""
        ring = self.view.ring
        return [
            _quantities((*monomial, *((atom, 1) for atom, _ in word)), next(ring.monomials(value.bottom))[0])
            for word, value in self.view.normal.array(term).items()
            for monomial, _ in ring.monomials(value.top)
        ]

    def to_unit_scale(self, term: Node) -> Node:
        """The product of powers of the units by which the term becomes free of them."""
        parts = self._parts(term) if self.units else []
        exponents = {
            unit: -sum(powers.get(key, 0) * n for key, n in parts[0].items())
            for unit, powers in self.units.items()
            if parts
        }
        return mul(*(call("pow", unit, num(exponent)) for unit, exponent in exponents.items() if exponent))


def _quantities(top: Monomial, bottom: Monomial) -> Counter[Node]:
    counts: Counter[Node] = Counter()
    stack = [*top, *((atom, -power) for atom, power in bottom)]
    while stack:
        atom, power = stack.pop()
        if atom.op in _MULTILINEAR:
            stack += [(arg, power) for arg in atom.args]
        else:
            counts[atom] += power
    return counts


def _powers(rows: Sequence[Sequence[int]], keys: Sequence[Node], fixed: dict[Node, int]) -> dict[Node, int]:
    """Whole powers under which each row has degree zero, with some of them fixed. Empty if none is found."""
    equations = [[*row, 0] for row in rows]
    equations += [[*(int(key is unit) for key in keys), power] for unit, power in fixed.items()]
    reduced, rank = fmpq_mat(equations).rref()
    powers = dict.fromkeys(keys, 0)
    for row in reduced.tolist()[:rank]:
        pivot = next(place for place, entry in enumerate(row) if entry)
        if pivot == len(keys) or row[-1].q != 1:
            return {}
        powers[keys[pivot]] = int(row[-1])
    return powers
