"""Polynomial inequalities under polynomial hypotheses, by a Positivstellensatz identity of rising degree."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NIL, POSITIVE, REAL, within
from ledger.formula.kernel.rational import Monomial
from ledger.formula.language.terms import FALSE, Node
from ledger.formula.tactics.combination import Combination
from ledger.formula.tactics.differences import refute_by_differences
from ledger.formula.tactics.elimination import by_degree, homogenised, without_linear_atoms
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Effort, Hopeless, Proof, Stuck
from ledger.formula.tactics.substitution import substitute_equations
from ledger.formula.tactics.zeros import Point, basis_at, tight_points, value_at

_LARGEST_BASIS = {Effort.LIGHT: 6, Effort.QUICK: 21, Effort.THOROUGH: 45}
_MOST_WEIGHTS = 40


def by_squares(proof: Proof, claim: Node) -> None:
    has_equation = any(fact.op == "==" for fact in proof.context.facts)
    if not (has_equation and proof.attempt(claim, _homogeneously)):
        if proof.hopeless is claim:
            raise Stuck
        substitute_equations(proof, dividing=True)
        by_contradiction(proof, claim, _refute)


def _homogeneously(proof: Proof, claim: Node) -> None:
    """With the symbols as they were written, so that a + b + c == 1 keeps its symmetry."""

    def refute(case: Proof, _: Node) -> None:
        system = _System(Polynomials(case, as_written=True), claim)
        knowns = homogenised(system.view, system.knowns, system.weights)
        if not knowns:
            raise Stuck
        system.knowns = knowns
        if not system.is_refuted():
            raise Hopeless

    by_contradiction(proof, claim, refute)


def _refute(proof: Proof, claim: Node) -> None:
    if not _System(Polynomials(proof), claim).is_refuted():
        raise Stuck


class _System:
    """Relations that should contradict one another. The last denies the claim.

    A root weighs its share of the degree of what stands under it, and every other atom weighs one.
    """

    def __init__(self, view: Polynomials, claim: Node) -> None:
        self.view, ring, knowns = view, view.ring, view.facts()
        if claim is not FALSE:
            knowns = view.connected(knowns, view.normal.number(gap(claim)).atoms())
        if not knowns:
            raise Stuck
        self.knowns = without_linear_atoms(view, knowns)
        involved = {
            *ring.atoms_of(*(known.polynomial for known in self.knowns)),
            *view.radicands(self.knowns),
        }
        self.atoms = [atom for atom in ring.atoms if atom in involved]
        self.weights = dict.fromkeys(self.atoms, fmpq(1))
        self.homogeneous = True
        self.points: list[Point] = []
        for atom in self.atoms:
            order, radicand = ring.roots.get(atom, (0, atom))
            if not within(view.mask_of(atom), REAL) or not view.normal.number(radicand).bottom.is_one():
                raise Stuck
            if order:
                degrees = by_degree(view, view.normal.number(radicand).top, self.weights)
                self.weights[atom] = max(degrees) / order
                self.homogeneous &= len(degrees) == 1

    def degree(self, known: Known) -> fmpq:
        return max(by_degree(self.view, known.polynomial, self.weights), default=fmpq(0))

    def is_refuted(self) -> bool:
        view, (*hypotheses, denial) = self.view, self.knowns
        stated = [view.ring.current(known.polynomial) for known in self.knowns]
        hypotheses += [
            atom for atom in map(view.atom, self.atoms) if atom.mask != REAL and atom.polynomial not in stated
        ]
        hypotheses = [known for known in hypotheses if within(known.mask, POSITIVE | NIL)]
        parts = (by_degree(view, known.polynomial, self.weights) for known in self.knowns)
        self.homogeneous &= all(len(own) == 1 for own in parts)
        self.points = tight_points(view, [*hypotheses, denial], self.atoms)
        least = max(
            self.degree(known) for known in (denial, *hypotheses) if known.mask == NIL or known is denial
        )
        step = min(weight for weight in (fmpq(1), *self.weights.values()) if weight)
        for rise in range(2 + view.proof.effort + (least < 2)):
            top = least + rise * step
            if (
                len(self.monomials(top / 2) or self.monomials((top - step) / 2))
                > _LARGEST_BASIS[view.proof.effort]
            ):
                break
            if self._has_identity(top, hypotheses, denial):
                return True
        return view.proof.effort == Effort.THOROUGH and refute_by_differences(view, denial)

    def _has_identity(self, top: fmpq, hypotheses: Sequence[Known], denial: Known) -> bool:
        """All its parts have this degree or, unless the system is homogeneous, less."""
        view, parts = self.view, Combination(self.view)
        orders = [(known, self.degree(known)) for known in hypotheses if known.mask != NIL]
        for known in (*hypotheses, denial):
            for monomial in self.monomials(top - self.degree(known)) if known.mask == NIL else ():
                parts.add(view.times(known, *(view.atom(atom) for atom, n in monomial for _ in range(n))))
        room = top - self.degree(denial)
        for weight, left in (*self._products(view.one, top, orders), *self._products(denial, room, orders)):
            basis = self.monomials(left / 2)
            if basis and basis != [()] and weight.mask != NIL:
                alive = [point for point in self.points if value_at(view, weight.polynomial, point)]
                kernel = [list(basis_at(basis, point)) for point in alive]
                parts.add_squares(weight, list(map(view.ring.monomial_term, basis)), kernel)
            if basis == [()] or (basis and basis[0] == () and weight.mask == POSITIVE):
                parts.add(weight)
        positive = [known for known, degree in orders if known.mask == POSITIVE and degree == 1]
        for factors in combinations_with_replacement(positive, int(room)) if room.q == 1 and room > 1 else ():
            parts.add(view.times(denial, *factors))
        return parts.conclude()

    def _products(
        self, first: Known, room: fmpq, orders: Sequence[tuple[Known, fmpq]]
    ) -> Iterator[tuple[Known, fmpq]]:
        """It times each set of the orders, smaller sets first, with the degree that is left."""
        count = 0
        for size in range(min(len(orders), 4) + 1):
            lefts = [
                (chosen, room - sum(degree for _, degree in chosen)) for chosen in combinations(orders, size)
            ]
            sets = [(chosen, left) for chosen, left in lefts if left >= 0 and self.monomials(left / 2)]
            count += len(sets)
            if len(lefts) > 10 * _MOST_WEIGHTS or (count > _MOST_WEIGHTS and size > 1):
                return
            for chosen, left in sets:
                if product := self.view.times(first, *(known for known, _ in chosen)):
                    yield product, left

    def monomials(self, degree: fmpq) -> list[Monomial]:
        """Those of this degree or, unless the system is homogeneous, less.

        No root has a power that would go.
        """
        found: list[tuple[Monomial, fmpq]] = [((), degree)] if degree >= 0 else []
        for atom, weight in self.weights.items():
            order = self.view.ring.roots.get(atom, (100,))[0]
            self.view.proof.spend(3 * len(found))
            found = [
                ((*monomial, (atom, n)) if n else monomial, left - n * weight)
                for monomial, left in found
                for n in range(min(order, int((left / weight).floor()) + 1) if weight else order)
            ]
        return [monomial for monomial, left in found if not (left and self.homogeneous)]
