"""Polynomial inequalities under polynomial hypotheses, by a Positivstellensatz identity of rising degree."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from math import comb

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NIL, POSITIVE, REAL, within
from ledger.formula.language.terms import FALSE, Node, mul
from ledger.formula.tactics.combination import Combination
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.substitution import substitute_equations

_LARGEST_BASIS = {Effort.LIGHT: 6, Effort.QUICK: 21, Effort.THOROUGH: 45}
_MOST_WEIGHTS = 40


def by_squares(proof: Proof, claim: Node) -> None:
    substitute_equations(proof, dividing=True)
    by_contradiction(proof, claim, _refute)


def _refute(proof: Proof, claim: Node) -> None:
    view = Polynomials(proof)
    knowns = view.facts()
    if claim is not FALSE:
        knowns = view.connected(knowns, view.normal.number(gap(claim)).atoms())
    atoms = view.ring.atoms_of(*(known.polynomial for known in knowns))
    if not knowns or not all(within(view.mask_of(atom), REAL) for atom in atoms):
        raise Stuck
    *hypotheses, denial = knowns
    hypotheses += [
        atom
        for atom in view.signed_atoms(knowns)
        if all(atom.polynomial != view.ring.current(known.polynomial) for known in knowns)
    ]
    homogeneous = not view.ring.roots.keys() & atoms and all(_is_homogeneous(known) for known in knowns)
    least = max(2, degree(denial), *(degree(known) for known in hypotheses if known.mask == NIL))
    for top in range(least, least + 2 + proof.effort):
        if comb(len(atoms) - homogeneous + top // 2, top // 2) > _LARGEST_BASIS[proof.effort]:
            break
        if _Identity(view, atoms, top, homogeneous).exists(hypotheses, denial):
            return
    raise Stuck


def degree(known: Known) -> int:
    return int(known.polynomial.total_degree())


def _is_homogeneous(known: Known) -> bool:
    return len({sum(powers) for powers in known.polynomial.monoms()}) == 1


class _Identity:
    """All its parts have degree `top` or, unless they are `homogeneous`, less."""

    def __init__(self, view: Polynomials, atoms: Sequence[Node], top: int, homogeneous: bool) -> None:
        self.view, self.atoms, self.top, self.homogeneous = view, atoms, top, homogeneous

    def exists(self, hypotheses: Sequence[Known], denial: Known) -> bool:
        view, parts = self.view, Combination(self.view)
        orders = [known for known in hypotheses if known.mask != NIL]
        for known in (*hypotheses, denial):
            for monomial in self._monomials(self.top - degree(known)) if known.mask == NIL else ():
                parts.add(view.times(known, *map(view.atom, monomial)))
        for weight in (
            *self._products(view.one, orders),
            *(self._products(denial, orders) if denial.mask != NIL else ()),
        ):
            room = self.top - degree(weight)
            if room > 1 and not (self.homogeneous and room % 2):
                parts.add_squares(weight, [mul(*monomial) for monomial in self._monomials(room // 2)])
            if room == 0 or (not self.homogeneous and (room == 1 or weight.mask == POSITIVE)):
                parts.add(weight)
        positive = [known for known in orders if known.mask == POSITIVE and degree(known) == 1]
        room = self.top - degree(denial)
        for factors in (
            combinations_with_replacement(positive, room) if room > 1 and denial.mask == POSITIVE else ()
        ):
            parts.add(view.times(denial, *factors))
        return parts.conclude()

    def _products(self, first: Known, orders: Sequence[Known]) -> Iterator[Known]:
        """It times each set of the orders, as far as the degree allows and the smaller sets first."""
        count = 0
        for size in range(min(len(orders), self.top) + 1):
            sets = [
                chosen
                for chosen in combinations(orders, size)
                if degree(first) + sum(map(degree, chosen)) <= self.top
            ]
            count += len(sets)
            if count > _MOST_WEIGHTS and size > 1:
                return
            yield from filter(None, (self.view.times(first, *chosen) for chosen in sets))

    def _monomials(self, most: int) -> list[tuple[Node, ...]]:
        """A root has no power that the normal form would replace."""
        roots = self.view.ring.roots
        return [
            monomial
            for size in range(max(most, 0) if self.homogeneous else 0, most + 1)
            for monomial in combinations_with_replacement(self.atoms, size)
            if all(monomial.count(atom) < roots[atom][0] for atom in monomial if atom in roots)
        ]
