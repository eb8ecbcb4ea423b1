"""A contradiction from sums of Hermitian squares, weighted by the matrices that are known to be semidefinite.

A semidefinite program finds a Gram matrix for each weight. Its factors say where to take the weight.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NIL, NONNEGATIVE, POSITIVE, REAL, within
from ledger.formula.kernel.normal import Word
from ledger.formula.kernel.rational import Ratio, rational_term
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import FALSE, Node, Shape, add, mul, scale, sub
from ledger.formula.tactics import semidefinite
from ledger.formula.tactics.grading import Grading
from ledger.formula.tactics.matrices.forms import Forms, Weight, term_at
from ledger.formula.tactics.matrices.words import FORMS, ends, flipped, identity, is_vector, shape_of
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.simplex import Column

_STRICT = "strict"  # the row in which the weights of the positive parts add up to 1
_LARGEST_BASIS = {Effort.LIGHT: 8, Effort.QUICK: 14, Effort.THOROUGH: 30}
_MOST_MULTIPLIERS = 12


class _Stage(NamedTuple):
    letters: int  # that are put before the words at hand
    degree: int  # of the multipliers, in the parameters
    narrow: bool = False  # whether a word is used only where its form has no new inner product or trace


_QUICK = [_Stage(0, 0, True), _Stage(0, 0), _Stage(1, 0, True), _Stage(1, 0), _Stage(0, 1)]
_STAGES = {
    Effort.LIGHT: _QUICK[:2],
    Effort.QUICK: _QUICK,
    Effort.THOROUGH: [*_QUICK, _Stage(2, 0, True), _Stage(0, 2), _Stage(1, 1), _Stage(2, 0), _Stage(0, 3)],
}


def by_hermitian_squares(proof: Proof, claim: Node) -> None:
    proof.ensure_value(claim)
    by_contradiction(proof, claim, _refute)


def _refute(proof: Proof, claim: Node) -> None:
    program = _Program(Forms(proof, claim), claim)
    tried = set()
    for stage in _STAGES[proof.effort]:
        bases, degree = program.bases(stage), stage.degree if program.parameters else 0
        size = (sum(map(len, bases.values())), degree)
        has_pairs = any(len(words) > 1 for words in bases.values())  # a single word is an instance
        if has_pairs and size not in tried and program.refutes(bases, degree):
            return
        tried.add(size)
    raise Stuck


class _Program:
    """The facts are linear in the inner products and traces, with coefficients in the `parameters`."""

    def __init__(self, forms: Forms, claim: Node) -> None:
        self.forms, self.view = forms, Polynomials(forms.proof)
        view, normal = self.view, forms.normal
        self.matrices, self.knowns = forms.matrices(), view.facts()
        rules = [normal.array_term(rule.array, rule.shape) for rule, _ in forms.algebra.rules.values()]
        inside = [value for term in (*self.matrices, *rules) for value in normal.array(term).values()]
        seeds = [*forms.atoms, *(atom for value in inside for atom in value.atoms())]
        seeds += [] if claim is FALSE else normal.number(gap(claim)).atoms()
        self.knowns = view.connected(self.knowns, seeds)
        atoms = dict.fromkeys([*seeds, *view.ring.atoms_of(*(known.polynomial for known in self.knowns))])
        if not (forms.atoms or forms.columns) or not all(within(view.mask_of(atom), REAL) for atom in atoms):
            raise Stuck
        # A parameter multiplies a form somewhere. Any other number needs no multiplier.
        factors = [atom for value in inside for atom in value.atoms()]
        for monomial in (m for known in self.knowns for m in view.coefficients(known.polynomial)):
            factors += [atom for atom, _ in monomial] if sum(power for _, power in monomial) > 1 else []
        others = [atom for atom in dict.fromkeys(factors) if atom.op not in FORMS]
        lengths = [
            sub(make("outer", x, x), identity(x.shape.sizes[0]))
            for x in forms.letters
            if is_vector(x) and normal.number(make("dot", x, x)).rational()
        ]
        terms = [*(mul(*known.factors) for known in self.knowns), *self.matrices, *rules, *lengths]
        self.grading = Grading(view, terms, [x for x in others if x.name not in forms.proof.context.sizes])
        self.parameters = [atom for atom in others if atom not in self.grading.units]
        plain = [known for known in self.knowns if self._is_plain(known) and known.mask != NIL]
        signed = [known for known in map(view.atom, self.parameters) if within(known.mask, NONNEGATIVE)]
        self.orders = list({str(known.polynomial): known for known in (*signed, *plain)}.values())

    def _is_plain(self, known: Known) -> bool:
        """Whether it speaks of the parameters alone."""
        atoms = set(self.view.ring.atoms_of(known.polynomial)) - self.grading.units.keys()
        return bool(atoms) and atoms.issubset(self.parameters)

    def bases(self, stage: _Stage) -> dict[Weight, list[Node]]:
        """The words at which each weight is taken."""
        forms, bases = self.forms, {}
        largest = _LARGEST_BASIS[forms.proof.effort]
        for shape, words in self._words(stage.letters, largest * (1 + stage.narrow)).items():
            for weight in forms.weights(shape, self.matrices):
                short = [
                    word for word in words if not weight.right or forms.fits(weight, word, 2 * stage.letters)
                ]
                terms = (term_at(word, shape) for word in short)
                bases[weight] = [
                    x for x in terms if not stage.narrow or forms.is_known(forms.value(weight, x, x))
                ]
        return bases

    def _words(self, letters: int, most: int) -> dict[Shape, list[Word]]:
        """In their simplest form, with up to this many more letters before each."""
        forms, normal = self.forms, self.forms.normal
        words = [(shape, word) for shape, found in forms.words().items() for word in found]
        inside = [atom for matrix in self.matrices for word in normal.array(matrix) for atom, _ in word]
        inside += [atom for lead in forms.algebra.rules for atom, _ in lead]
        alphabet = [x for x in dict.fromkeys([*forms.letters, *inside]) if not is_vector(x)]
        before = list(
            dict.fromkeys(w for x in alphabet for w in (((x, False),), flipped(normal, ((x, False),))))
        )
        parts = [word for word in before if word[0][0].op.endswith("_part") and not word[0][1]]
        for firsts in [before] * letters + [parts]:
            longer = (
                first + word for shape, word in words for first in firsts if ends(first)[1] == shape.sizes[0]
            )
            words += [(shape_of(word), word) for word in longer]
        bases: dict[Shape, dict[Word, None]] = {}
        for shape, word in dict.fromkeys(words):
            if len(bases.setdefault(shape, {})) < most:
                bases[shape] |= dict.fromkeys(forms.algebra.reduced({word: forms.algebra.one})[0])
        return {shape: list(found) for shape, found in bases.items() if found}

    def refutes(self, bases: dict[Weight, list[Node]], degree: int) -> bool:
        view = self.view
        free: list[tuple[Known, Column]] = []
        blocks: list[tuple[Known, Weight | None, Sequence[Node], semidefinite.Block]] = []
        for known in (*self.knowns, view.one):
            if known.mask == NIL:
                products = (view.times(known, *map(view.atom, m)) for m in self._monomials(degree + 1))
                free += [(x, self._column(view.ring.whole(x.polynomial))) for x in products if x]
                continue
            for multiplier, _ in self._multipliers(degree + (known is view.one or self._is_plain(known))):
                if product := view.times(known, multiplier):
                    column = self._column(view.ring.whole(product.polynomial))
                    strict: Column = {_STRICT: fmpq(1)} if product.mask == POSITIVE else {}
                    blocks.append((product, None, (), {(0, 0): {**column, **strict}}))
        for weight, words in bases.items():
            for multiplier, left in self._multipliers(degree + self._room(weight)):
                if block := self._block(multiplier, weight, words, left // 2):
                    blocks.append((multiplier, weight, *block))
        columns = [column for _, column in free], [block for *_, block in blocks]
        solution = semidefinite.solve(*columns, {_STRICT: fmpq(1)}, view.proof.spend)
        if solution is None:
            return False
        parts: list[Any] = [
            self._part(known, x) for (known, _), x in zip(free, solution.free, strict=True) if x
        ]
        for (known, form, basis, _), gram in zip(blocks, solution.grams, strict=True):
            for share, row in _squares(gram):
                parts.append(
                    self._square(known, share, form, row, basis) if form else self._part(known, share)
                )
        view.proof.step("combine", FALSE, [], parts)
        return True

    def _room(self, weight: Weight) -> int:
        """The degree by which the facts' coefficients exceed the weight's."""
        normal = self.forms.normal
        own = [value.top for matrix in weight if matrix for value in normal.array(matrix).values()]
        facts = [known.polynomial for known in self.knowns[-1:]]
        return max(0, max(map(self._degree, facts), default=0) - max(map(self._degree, own)))

    def _degree(self, polynomial: Any) -> int:
        monomials = self.view.coefficients(polynomial)
        return max(sum(power for atom, power in m if atom in self.parameters) for m in monomials)

    def _monomials(self, most: int) -> list[tuple[Node, ...]]:
        return [m for size in range(most + 1) for m in combinations_with_replacement(self.parameters, size)]

    def _multipliers(self, room: int) -> list[tuple[Known, int]]:
        """Products of the orders on the parameters, each with the degree that it leaves."""
        found = []
        for size in range(room + 1):
            for chosen in combinations_with_replacement(self.orders, size):
                left = room - sum(self._degree(known.polynomial) for known in chosen)
                if left >= 0 and (product := self.view.times(self.view.one, *chosen)):
                    found.append((product, left))
                if len(found) == _MOST_MULTIPLIERS:
                    return found
        return found

    def _block(
        self, multiplier: Known, weight: Weight, words: list[Node], degree: int
    ) -> tuple[list[Node], semidefinite.Block] | None:
        forms, number = self.forms, self.forms.normal.number
        kept: list[Node] = []
        for word in words:
            if all(len(forms.value(weight, word, other).bottom) == 1 for other in (*kept, word)):
                kept.append(word)
        basis = [(mul(*monomial), word) for monomial in self._monomials(degree) for word in kept]
        basis = basis[: 2 * _LARGEST_BASIS[forms.proof.effort]]
        factor = self.view.ring.whole(multiplier.polynomial)
        block = {
            (i, j): self._column(factor * number(mul(a, b)) * forms.value(weight, x, y))
            for i, (a, x) in enumerate(basis)
            for j, (b, y) in enumerate(basis[: i + 1])
        }
        return ([scale(*pair) for pair in basis], block) if block else None

    def _column(self, value: Ratio) -> Column:
        """By monomials, in which a power may be negative."""
        ring, value = self.view.ring, self.forms.normal.reduced(value)
        if len(value.bottom) > 1:
            raise Stuck
        column: dict[Any, fmpq] = {}
        below = dict(next(ring.monomials(value.bottom))[0])
        for monomial, coefficient in ring.monomials(value.top):
            powers = Counter(dict(monomial))
            powers.subtract(below)
            row = tuple(
                sorted((ring.rank(x), n) for x, n in powers.items() if n and x not in self.grading.units)
            )
            column[row] = column.get(row, 0) + coefficient
        return {row: entry for row, entry in column.items() if entry}

    def _part(self, known: Known, share: fmpq, *others: Node) -> list[list[Node]]:
        return [
            [*known.factors, rational_term(share), self.grading.to_unit_scale(mul(*known.factors)), *others]
        ]

    def _square(
        self, known: Known, share: fmpq, weight: Weight, row: Sequence[fmpq], basis: Sequence[Node]
    ) -> list[list[Node]]:
        unit = self.grading.to_unit_scale
        terms = [
            scale(mul(rational_term(x), unit(term)), term) for x, term in zip(row, basis, strict=True) if x
        ]
        value = self.forms.state(weight, add(*terms))
        return self._part(known, share, value, *(unit(matrix) for matrix in weight if matrix))


def _squares(gram: fmpq_mat) -> Iterator[tuple[fmpq, list[fmpq]]]:
    """Positive shares and rows, such that the matrix is the sum of share * outer(row, row)."""
    rows = gram.tolist()
    for place in range(len(rows)):
        if share := rows[place][place]:
            row = [entry / share for entry in rows[place]]
            rows = [
                [x - share * a * b for x, b in zip(old, row, strict=True)]
                for old, a in zip(rows, row, strict=True)
            ]
            yield share, row
