"""Quadratic forms that cannot be negative: a semidefinite weight, taken at some word.

A weight is a matrix H >> 0, at vectors, or a pair of them, at matrices W: trace(W.T @ H @ W @ K) >= 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import Word, word_term
from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import ZERO, Node, Shape, Size, says, shaped, walk
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.completion import Algebra
from ledger.formula.tactics.matrices.definite import is_semidefinite, semidefinite_facts
from ledger.formula.tactics.matrices.identities import completed, relevant_to
from ledger.formula.tactics.matrices.laws import array_equations
from ledger.formula.tactics.matrices.words import (
    FORMS,
    ends,
    flipped,
    identity,
    is_vector,
    shape_of,
    word_in,
)
from ledger.formula.tactics.proof import Effort, Proof, Stuck

_UNIT = ("lowest", "lowest_with")
_MOST_WEIGHTS, _MOST_TRIED = 12, 12
_MOST_ATOMS = 250  # with more, all arithmetic in the proof becomes slow


class Weight(NamedTuple):
    left: Node
    right: Node | None = None

    @property
    def shape(self) -> Shape:
        """Of the arrays at which it is taken."""
        return shaped(*(matrix.shape.sizes[0] for matrix in self if matrix))

    def between(self, first: Node, second: Node) -> Node:
        image = make("matmul", self.left, second)
        return make("dot", first, make("matmul", image, self.right) if self.right else image)


class Forms:
    """The weights and the words that bear on a claim."""

    def __init__(self, proof: Proof, claim: Node) -> None:
        self.proof, self.normal = proof, proof.context.normal
        self.claims = relevant_to(proof, claim)
        atoms = (atom for fact in self.claims for atom in self.normal.number(gap(fact)).atoms())
        roots = self.normal.ring.roots
        atoms = (
            x
            for atom in atoms
            for x in (self.normal.number(roots[atom][1]).atoms() if atom in roots else [atom])
        )
        self.atoms = [atom for atom in dict.fromkeys(atoms) if atom.op in FORMS]
        if "eigenvectors" in proof.tried and not any(part.op in FORMS for part in walk(claim)):
            self.atoms = [
                x for x in self.atoms if x.op == "trace" or any(y.op in _UNIT for y, _ in word_in(x))
            ]
        for matrix in semidefinite_facts(proof) if proof.effort == Effort.THOROUGH else ():
            if matrix.op == "sym" and proof.holds(has_value(make("inverse", matrix))):
                is_semidefinite(proof, make("inverse", matrix))
        self.algebra: Algebra = completed(proof, *self.claims, *self.matrices())
        words = [word for rule, _ in self.algebra.rules.values() for word in rule.array]
        self.columns = [word for word in words if word and not ends(word)[1]]
        self.letters = list(
            dict.fromkeys(x for word in (*map(word_in, self.atoms), *self.columns) for x, _ in word)
        )
        for letter in self.letters:
            if letter.op in ("inverse", "matrix_power", "hadamard") and not is_vector(letter):
                is_semidefinite(proof, letter)
        self._values: dict[tuple[Weight, Node, Node], Ratio] = {}

    def matrices(self) -> list[Node]:
        """Those known to be semidefinite, one for each normal form, without those that add nothing."""
        found: dict[Node, Node] = {}
        for matrix in semidefinite_facts(self.proof):
            found.setdefault(self.normal.term(matrix), matrix)
        at_hand = set(
            walk(*(self.normal.term(gap(claim)) for claim in self.claims), *array_equations(self.proof))
        )
        kept = []
        for form, matrix in found.items():
            array = self.normal.array(matrix)
            is_stray = form.op in ("inverse", "matrix_power") and form not in at_hand
            is_stray = is_stray and not (self.proof.effort == Effort.THOROUGH and form.args[0].op == "sym")
            is_sum = len(array) > 1 and all(
                (value.rational() or 0) > 0 and (not word or word_term(word) in found)
                for word, value in array.items()
            )
            kept += [matrix] if any(array) and not (is_stray or is_sum) else []
        return kept[:_MOST_WEIGHTS]

    def weights(self, shape: Shape, matrices: Sequence[Node]) -> list[Weight]:
        def of_size(size: Size) -> list[Node]:
            return [identity(size), *(matrix for matrix in matrices if matrix.shape.sizes[0] == size)]

        rights = of_size(shape.sizes[1]) if shape.sizes[1:] else [None]
        return [Weight(left, right) for left in of_size(shape.sizes[0]) for right in rights]

    def words(self) -> dict[Shape, list[Word]]:
        """The halves into which the inner products and traces can be cut, the shorter first."""
        found: dict[Shape, dict[Word, None]] = {}
        whole = [
            *((atom.op, word_in(atom)) for atom in self.atoms),
            *(("dot", word) for word in self.columns),
        ]
        for closing, word in whole:
            for either in (word, flipped(self.normal, word)):
                for part in _tails(either) if closing == "dot" else _stretches(either):
                    found.setdefault(shape_of(part), {})[part] = None
                    for size in ends(part) if closing == "trace" else ():
                        found.setdefault(shaped(size, size), {})[()] = None  # type: ignore[arg-type]
        return {shape: sorted(words, key=len) for shape, words in found.items()}

    def fits(self, weight: Weight, word: Word, extra: int = 0) -> bool:
        """Whether the form at this word can be as short as those at hand, with `extra` more letters."""
        own = sum(max(map(len, self.normal.array(matrix))) for matrix in weight if matrix)
        longest = max(len(x) for x in ((), *map(word_in, self.atoms), *((*x, *x[-1:]) for x in self.columns)))
        return 2 * len(word) + own <= longest + extra + (4 if self.algebra.rules else 0)

    def value(self, weight: Weight, first: Node, second: Node) -> Ratio:
        """In its simplest form."""
        if (weight, first, second) not in self._values:
            self.proof.spend(60)
            if len(self.normal.ring.atoms) > _MOST_ATOMS:
                raise Stuck
            array = self.algebra.reduced(self.normal.array(weight.between(first, second)))[0]
            self._values[weight, first, second] = array.get((), self.normal.ring.constant(0))
        return self._values[weight, first, second]

    def is_known(self, value: Ratio) -> bool:
        return all(atom in self.atoms for atom in value.atoms() if atom.op in FORMS)

    def state(self, weight: Weight, at: Node) -> Node:
        """Show that the form is not negative there, and return its value in the simplest form."""
        proof = self.proof
        if all(matrix is None or matrix.op == "eye" for matrix in weight):
            return self._simplified(make("dot", at, at))
        if not all(is_semidefinite(proof, matrix) for matrix in weight if matrix):
            raise Stuck
        if weight.right is None:
            return self._simplified(proof.lemma("psd.form", A=weight.left, x=at)[0].args[0])
        (congruent,) = proof.lemma("psd.congruence", A=weight.left, X=at)
        return self._simplified(proof.lemma("psd.trace", A=congruent.args[0], B=weight.right)[0].args[0])

    def state_cauchy_schwarz(self, weight: Weight, first: Node, second: Node) -> None:
        if all(is_semidefinite(self.proof, matrix) for matrix in weight if matrix):
            if weight.right is None:
                (order,) = self.proof.lemma("psd.cauchy-schwarz", A=weight.left, x=first, y=second)
            else:
                values = {"A": weight.left, "B": weight.right, "X": first, "Y": second}
                (order,) = self.proof.lemma("psd.trace-cauchy-schwarz", **values)
            self._simplified(gap(order))

    def _simplified(self, nonnegative: Node) -> Node:
        rest, uses = self.algebra.reduced(self.normal.array(nonnegative))
        value = rest[()].term() if rest else ZERO
        uses = [use._replace(factor=-use.factor) for use in uses]
        self.algebra.conclude(self.proof, says(">=", value, ZERO), uses, [[[nonnegative]]])
        return value


def _tails(word: Word) -> Iterator[Word]:
    return (word[cut:] for cut in range(len(word)) if not ends(word[cut:])[1] and ends(word[cut:])[0])


def _stretches(word: Word) -> Iterator[Word]:
    for length in range(1, len(word) // 2 + 2):
        yield from (
            (word + word)[start : start + length] for start in range(len(word)) if length <= len(word)
        )


def term_at(word: Word, shape: Shape) -> Node:
    return word_term(word) if word else identity(shape.sizes[0])


def state_instances(proof: Proof, claim: Node) -> bool:
    """Take each weight wherever that speaks of the numbers at hand."""
    proof.ensure_value(claim)
    forms, progress = Forms(proof, claim), False
    nonlinear = _multiplied_forms(forms)
    for atom in forms.atoms:  # no eigenvalue of a semidefinite matrix exceeds the trace
        if atom.op == "trace" and (atom in nonlinear or any(map(is_vector, forms.letters))):
            for matrix in _rotations(atom):
                bound = build("trace(A)*J >> A", A=matrix, J=identity(matrix.shape.sizes[0]))
                if not proof.holds(bound) and is_semidefinite(proof, matrix):
                    proof.lemma("spectrum.trace", A=matrix)
    matrices, words = forms.matrices(), forms.words()
    written = [arg for part in outer_parts(claim) if part.op == "dot" for arg in part.args]
    for shape, found in words.items():
        for weight in forms.weights(shape, matrices):
            places = [
                term_at(word, shape)
                for word in found[:_MOST_TRIED]
                if forms.fits(weight, word, 2 * (len(word) < 2))
            ]
            places += [array for array in written if array.shape == shape and places]
            places = list({forms.normal.term(place): place for place in places}.values())
            useful = [x for x in places if x.op in _UNIT or forms.is_known(forms.value(weight, x, x))]
            for place in useful:
                if not proof.holds(says(">=", forms.value(weight, place, place).term(), ZERO)):
                    forms.state(weight, place)
                    progress = True
            for first, second in combinations(useful if nonlinear else (), 2):
                a, b, c = (
                    forms.value(weight, *pair) for pair in ((first,) * 2, (second,) * 2, (first, second))
                )
                slack = a * b - c * c
                if (
                    _bears_on(slack, nonlinear)
                    and forms.is_known(c)
                    and not proof.holds(says(">=", slack.term(), ZERO))
                ):
                    forms.state_cauchy_schwarz(weight, first, second)
                    progress = True
    return progress


def _rotations(trace: Node) -> list[Node]:
    word = word_in(trace)
    return list(dict.fromkeys(word_term(word[turn:] + word[:turn]) for turn in range(len(word))))


def _multiplied_forms(forms: Forms) -> list[Node]:
    """The inner products and traces that the claim multiplies by one another, or takes a root of."""
    normal, found = forms.normal, []
    whole = normal.number(gap(forms.claims[0])) if forms.claims else normal.ring.constant(0)
    for monomial, _ in normal.ring.monomials(whole.top):
        atoms = [atom for atom, power in monomial if atom.op in FORMS for _ in range(power)]
        found += atoms if len(atoms) > 1 else []
    for atom in whole.atoms():
        found += normal.number(normal.ring.roots[atom][1]).atoms() if atom in normal.ring.roots else []
    return [atom for atom in found if atom.op in FORMS]


def _bears_on(value: Ratio, atoms: Iterable[Node]) -> bool:
    return not set(value.atoms()).isdisjoint(atoms)
