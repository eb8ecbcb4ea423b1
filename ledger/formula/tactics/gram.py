"""Inequalities in the inner products of vectors, for every dimension at once.

Such a statement holds in every dimension if it holds for every Gram matrix. So the certificate is a sum of
squared norms, and of multiples of the hypotheses, in which all coefficients are polynomials in the other
numbers.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from flint import fmpq, fmpq_mat

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NIL, POSITIVE, REAL, within
from ledger.formula.kernel.normal import Word
from ledger.formula.language.terms import FALSE, Node, Shape, mul, scale
from ledger.formula.tactics.combination import Combination
from ledger.formula.tactics.elimination import with_hypotheses_squared, without_linear_atoms
from ledger.formula.tactics.grading import Grading
from ledger.formula.tactics.interpolation import interpolate
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.substitution import substitute_equations
from ledger.formula.tactics.vectors import bound_inner_products, substitute_arrays

_LARGEST_BASIS = {Effort.LIGHT: 8, Effort.QUICK: 24, Effort.THOROUGH: 48}
_MOST_WEIGHTS = 24
_QUADRATIC = ("dot", "trace", "apply", "mean", "Sum")


def by_gram_matrix(proof: Proof, claim: Node) -> None:
    substitute_arrays(proof)
    substitute_equations(proof, dividing=True, may_go=lambda atom: atom.op in ("sym", "term"))
    if not proof.holds(claim):
        proof.ensure_value(claim)
        interpolate(proof, claim)
        bound_inner_products(proof, claim)
        by_contradiction(proof, claim, _refute)


def _refute(proof: Proof, claim: Node) -> None:
    view = Polynomials(proof)
    knowns = view.facts()
    if claim is not FALSE:
        inner = [
            atom for known in knowns for atom in view.ring.atoms_of(known.polynomial) if atom.op in _QUADRATIC
        ]
        knowns = view.connected(knowns, [*view.normal.number(gap(claim)).atoms(), *inner])
    if not knowns:
        raise Stuck
    knowns = without_linear_atoms(view, with_hypotheses_squared(view, knowns))
    program = _Program(view, knowns)
    least = program.degree(knowns[-1])
    for top in range(least, least + 1 + 2 * proof.effort if program.parameters else least + 1):
        if program.is_too_large(top):
            break
        if program.has_identity(top):
            return
    raise Stuck


class _Program:
    """The facts are linear in the inner products and function values, with coefficients in the
    `parameters`.
    """

    def __init__(self, view: Polynomials, knowns: Sequence[Known]) -> None:
        self.view, self.denial = view, knowns[-1]
        atoms = view.ring.atoms_of(*(known.polynomial for known in knowns))
        self.vectors = _spans(view, [factor for known in knowns for factor in known.factors], atoms)
        if not self.vectors or not all(within(view.mask_of(atom), REAL) for atom in atoms):
            raise Stuck
        linear = {atom for atom in atoms if atom.op in _QUADRATIC}
        monomials = [monomial for known in knowns for monomial in view.coefficients(known.polynomial)]
        for monomial in monomials:
            if sum(power for atom, power in monomial if atom in linear) > 1:
                linear.discard(next(atom for atom, _ in monomial if atom in linear))
        others = [atom for atom in atoms if atom not in linear]
        terms = [*(mul(*known.factors) for known in knowns), *(x for span in self.vectors for x in span)]
        self.grading = Grading(view, terms, others)
        self.parameters = [atom for atom in others if atom not in self.grading.units]
        signed = [known for known in map(view.atom, self.parameters) if known.mask != REAL]
        self.main = [
            known for known in knowns[:-1] if not linear.isdisjoint(view.ring.atoms_of(known.polynomial))
        ]
        plain = [known for known in knowns[:-1] if known not in self.main and self.degree(known)]
        self.main += [known for known in plain if known.mask == NIL]
        self.orders = _essential(view, [*(known for known in plain if known.mask != NIL), *signed])
        self.constant = any(
            linear.isdisjoint(dict(m))
            for k in (*self.main, self.denial)
            for m in view.coefficients(k.polynomial)
        )

    def degree(self, known: Known) -> int:
        monomials = self.view.coefficients(known.polynomial)
        return max(
            sum(power for atom, power in monomial if atom in self.parameters) for monomial in monomials
        )

    def is_too_large(self, top: int) -> bool:
        return (
            len(self._monomials(top // 2)) * max(map(len, self.vectors))
            > _LARGEST_BASIS[self.view.proof.effort]
        )

    def has_identity(self, top: int) -> bool:
        view, parts = self.view, Combination(self.view, self.grading)
        for known in (*self.main, self.denial, *([view.one] if self.constant else [])):
            room = top - (self.degree(known) if known is not view.one else 0)
            if known.mask == NIL:
                for monomial in self._monomials(room):
                    parts.add(view.times(known, *map(view.atom, monomial)))
                continue
            for factors, left in self._weights(room):
                weight = view.times(known, *factors)
                if left > 1:
                    parts.add_squares(weight, [mul(*monomial) for monomial in self._monomials(left // 2)])
                if left <= 1 or (weight and weight.mask == POSITIVE):
                    parts.add(weight)
        positive = [known for known in self.orders if known.mask == POSITIVE and self.degree(known) == 1]
        for size in range(2, top - self.degree(self.denial) + 1):
            for factors in combinations_with_replacement(positive, size):
                parts.add(view.times(self.denial, *factors))
        for factors, left in self._weights(top):
            for span in self.vectors:
                basis = [
                    scale(mul(*monomial), vector)
                    for monomial in self._monomials(left // 2)
                    for vector in span
                ]
                parts.add_squares(view.times(view.one, *factors), basis)
        return parts.conclude()

    def _weights(self, room: int) -> Iterator[tuple[tuple[Known, ...], int]]:
        """Sets of the orders on the parameters, each with the degree that it leaves."""
        degrees, count = [self.degree(known) for known in self.orders], 0
        for size in range(min(len(self.orders), room) + 1):
            for places in combinations(range(len(self.orders)), size):
                left = room - sum(degrees[place] for place in places)
                count += left >= 0
                if left >= 0 and count <= _MOST_WEIGHTS:
                    yield tuple(self.orders[place] for place in places), left

    def _monomials(self, most: int) -> list[tuple[Node, ...]]:
        return [m for size in range(most + 1) for m in combinations_with_replacement(self.parameters, size)]


def _essential(view: Polynomials, orders: Sequence[Known]) -> list[Known]:
    """Each once, strict if it is known to be."""
    found: dict[str, Known] = {}
    for known in orders:
        key = str(known.polynomial / abs(known.polynomial.leading_coefficient()))
        if within(known.mask, POSITIVE | NIL) and (key not in found or known.mask == POSITIVE):
            found[key] = known
    return list(found.values())


def _spans(view: Polynomials, terms: Sequence[Node], atoms: Sequence[Node]) -> list[list[Node]]:
    """For each shape, a basis with constant coefficients of all that stands in an inner product."""
    normal = view.normal
    rows: dict[Shape, list[dict[Word, fmpq]]] = {}
    written = [arg for part in outer_parts(*terms) if part.op == "dot" for arg in part.args]
    seen = {word for vector in written for word in normal.array(vector)}
    written += [
        arg
        for atom in atoms
        if atom.op == "dot"
        for arg in atom.args
        if not seen.issuperset(normal.array(arg))
    ]
    for vector in dict.fromkeys(written):
        by_monomial: dict[object, dict[Word, fmpq]] = {}
        for word, value in normal.array(vector).items():
            for monomial, coefficient in view.coefficients(value.top).items():
                by_monomial.setdefault((monomial, str(value.bottom)), {})[word] = coefficient
        rows.setdefault(vector.shape, []).extend(by_monomial.values())
    return [_basis(view, shape, found) for shape, found in rows.items() if found]


def _basis(view: Polynomials, shape: Shape, rows: Sequence[dict[Word, fmpq]]) -> list[Node]:
    words = list(dict.fromkeys(word for row in rows for word in row))
    reduced, rank = fmpq_mat([[row.get(word, 0) for word in words] for row in rows]).rref()
    arrays = (
        {word: view.ring.constant(x) for word, x in zip(words, row, strict=True) if x}
        for row in reduced.tolist()[:rank]
    )
    return [view.normal.array_term(array, shape) for array in arrays]
