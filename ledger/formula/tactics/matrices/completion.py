"""A bounded Gröbner completion in the free algebra, in which each rule remembers how it was derived.

A rule replaces its heaviest word. Only the rules that a result leans on are ever shown to the kernel, each by
one `combine` step whose frames are the cofactors.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import Array, Letter, Word, word_term
from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import NUMBER, Node, Shape, add, mul, scale, sym, walk, zero_of
from ledger.formula.tactics.matrices.words import FORMS, ends, flipped, is_vector, shape_of, term_of, word_in
from ledger.formula.tactics.proof import Proof


@dataclass(eq=False)
class Relation:
    """An array that is zero: the gap of an `equation` that `cite` makes known, or the sum of some `uses`."""

    array: Array
    shape: Shape
    equation: Node | None = None
    cite: Callable[[Proof], object] | None = None
    uses: Sequence["Use"] = ()
    lead: Word = ()


class Use(NamedTuple):
    """factor * left @ relation @ right. With a `closing`, that dot or trace times the word `outside`."""

    factor: Ratio
    left: Word
    relation: Relation
    transposed: bool
    right: Word
    closing: str = ""
    outside: Word = ()


class Algebra:
    """`is_nonzero` says whether a coefficient may be divided by."""

    def __init__(self, proof: Proof, is_nonzero: Callable[[Ratio], bool]) -> None:
        self.normal, self.spend, self.is_nonzero = proof.context.normal, proof.spend, is_nonzero
        self.one = self.normal.ring.constant(1)
        self.rules: dict[Word, tuple[Relation, bool]] = {}  # by the word replaced; True for a column's row
        self.unoriented: list[Relation] = []  # their leading coefficients may be zero
        self.heaviest = 0  # of the words in the equations that were added
        self._lengths: list[int] = []
        self._pending: list[tuple[int, int, list[Use], Shape]] = []
        self._tickets = count()
        self._ranks: dict[Letter, tuple[int, int, int, bool]] = {}
        self._forms: dict[Node, tuple[Use, Ratio] | None] = {}

    # The order of words

    def _rank(self, letter: Letter) -> tuple[int, int, int, bool]:
        """An inverse weighs what its matrix does, so that it gives way to a product of simpler ones.

        Vectors weigh nothing, and the inverse of an update of rank one gives way to the older inverse.
        """
        if letter not in self._ranks:
            atom, weight = letter[0], int(not is_vector(letter[0]))
            if atom.op == "inverse":
                words = self.normal.array(atom.args[0])
                updates = sum(any(is_vector(part) for part, _ in word) for word in words)
                weight = max([1, *map(self.weight, words)]) * (1 + 2 * updates)
            self._ranks[letter] = weight, sum(1 for _ in walk(atom)), self.normal.ring.rank(atom), letter[1]
        return self._ranks[letter]

    def weight(self, word: Word) -> int:
        return sum(self._rank(letter)[0] for letter in word)

    def order(self, word: Word) -> tuple[int, int, list[tuple[int, int, int, bool]]]:
        ranks = [self._rank(letter) for letter in word]
        return sum(rank[0] for rank in ranks), len(word), ranks

    # Reduction

    def reduced(self, array: Array) -> tuple[Array, list[Use]]:
        """What is left of the array, and the uses that were taken from it."""
        array, uses = dict(array), []
        left: Array = {}
        while array and self.rules:
            self.spend(8 + 3 * len(array))
            word = max(array, key=self.order)
            if found := next(self._matches(word), None):
                uses.append(Use(array[word], *found))
                for other, value in self._value(uses[-1]).items():
                    _take(array, other, value)
            else:
                _take(left, word, -self._reduced_number(array.pop(word), word, uses))
        return left | array, uses

    def _matches(self, word: Word) -> Iterator[tuple[Word, Relation, bool, Word]]:
        for start in reversed(range(len(word))):
            for length in self._lengths:
                if start + length <= len(word) and (rule := self.rules.get(word[start : start + length])):
                    yield word[:start], *rule, word[start + length :]

    def _reduced_number(self, value: Ratio, outside: Word, uses: list[Use]) -> Ratio:
        ring = value.ring
        while not value.top.is_constant():
            atoms = (atom for atom in ring.atoms_of(value.top) if atom.op in FORMS and self._step_in(atom))
            atom = next(atoms, None)
            if atom is None or (step := self._step_in(atom)) is None:
                break
            factor = ring.quotient(ring.current(value.top) // ring.atom(atom).top, value.bottom)
            uses.append(step[0]._replace(factor=factor * step[0].factor, outside=outside))
            value = self.normal.reduced(value - factor * step[1])
        return value

    def _step_in(self, form: Node) -> tuple[Use, Ratio] | None:
        """A use that replaces an inner product or a trace by lighter ones, and its value."""
        if form not in self._forms:
            self._forms[form], ring = None, self.normal.ring
            for use in self.uses_in(form.op, word_in(form)):
                value = self.closed_value(use)
                share = ring.quotient(ring.current(value.top) // ring.atom(form).top, value.bottom)
                given = {atom for factor in use.relation.array.values() for atom in factor.atoms()} - {form}
                others = [
                    x for x in (value - share * ring.atom(form)).atoms() if x.op in FORMS and x not in given
                ]
                is_lighter = all(self._form_order(x) < self._form_order(form) for x in others)
                if (
                    is_lighter
                    and share
                    and form not in share.atoms()
                    and (share.rational() or self.is_nonzero(share))
                ):
                    self._forms[form] = use._replace(factor=share**-1), value * share**-1
                    break
        return self._forms[form]

    def _form_order(self, form: Node) -> tuple[int, int, list[tuple[int, int, int, bool]]]:
        word = word_in(form)
        turns = range(len(word) if form.op == "trace" else 1)
        return min(self.order(x[i:] + x[:i]) for x in (word, flipped(self.normal, word)) for i in turns)

    def uses_in(self, closing: str, word: Word) -> Iterator[Use]:
        """Each place where a rule applies to an inner product, or to any rotation of a trace."""
        self.spend(10 + 4 * len(word) ** 2)
        for whole in (word, flipped(self.normal, word)):
            for turn in range(len(word) if closing == "trace" else 1):
                for found in self._matches(whole[turn:] + whole[:turn]):
                    if closing == "dot" or not found[0]:
                        yield Use(self.one, *found, closing)

    def _value(self, use: Use) -> Array:
        array = self.normal.transposed(use.relation.array) if use.transposed else use.relation.array
        self.spend(6 * len(array))
        if any(is_vector(atom) for atom, _ in (*use.left, *use.right)):
            product = self.normal.product
            return product(product({use.left: use.factor}, array), {use.right: self.one})
        return {use.left + word + use.right: value * use.factor for word, value in array.items()}

    def closed_value(self, use: Use) -> Ratio:
        if use.closing == "dot":
            return self._value(use).get((), self.one - self.one)
        rows = use.relation.shape.sizes[0]
        return self.normal.inner({(): self.one}, self._value(use), Shape("array", (rows, rows)))

    # Completion

    def add(self, equation: Node, cite: Callable[[Proof], object] | None = None) -> None:
        relation = Relation(self.normal.array(gap(equation)), equation.args[0].shape, equation, cite)
        if relation.array:
            self.heaviest = max(self.heaviest, *map(self.weight, relation.array))
            self._queue(0, [Use(self.one, (), relation, False, ())], relation.shape)

    def _queue(self, weight: int, uses: list[Use], shape: Shape) -> None:
        heappush(self._pending, (weight, next(self._tickets), uses, shape))

    def grow(self, heaviest: int, reserve: int) -> bool:
        """Find one more rule from an overlap of at most this weight, unless only `reserve` work is left."""
        while self._pending and self._pending[0][0] <= heaviest and self.normal.ring.budget.left > reserve:
            *_, uses, shape = heappop(self._pending)
            array = self.normal.total(item for use in uses for item in self._value(use).items())
            array, taken = self.reduced(array)
            if not array:
                continue
            uses, lead = (
                [*uses, *(use._replace(factor=-use.factor) for use in taken)],
                max(array, key=self.order),
            )
            if not lead or (array[lead].rational() is None and not self.is_nonzero(array[lead])):
                self.unoriented.append(Relation(array, shape, uses=uses))
                continue
            by = array[lead] ** -1
            array = {word: self.normal.reduced(value * by) for word, value in array.items()}
            uses = [use._replace(factor=use.factor * by) for use in uses]
            self._adopt(Relation(array, shape, uses=uses, lead=lead))
            return True
        return False

    def _adopt(self, new: Relation) -> None:
        is_column = len(new.shape.sizes) == 1
        entries = {new.lead: (new, False)} | (
            {flipped(self.normal, new.lead): (new, True)} if is_column else {}
        )
        self.spend(10 * len(self.rules))
        for word, (old, is_row) in list(self.rules.items()):
            if any(word[i : i + len(lead)] == lead for lead in entries for i in range(len(word))):
                del self.rules[word]
                if not is_row:
                    self._queue(0, [Use(self.one, (), old, False, ())], old.shape)
        self.rules |= entries
        self._lengths, self._forms = sorted({len(word) for word in self.rules}), {}
        if not is_column:
            self._queue(0, [Use(self.one, (), new, True, ())], Shape("array", new.shape.sizes[::-1]))
        for other in self.rules:
            for lead in entries:
                for first, second in dict.fromkeys([(lead, other), (other, lead)]):
                    self._queue_overlaps(first, second)
        # A word with an outer product in it overlaps the inner products that its row can form.
        for atom in dict.fromkeys(atom for atom, _ in new.lead if is_vector(atom) and not is_column):
            if atom.shape.sizes == new.shape.sizes[1:]:
                use = Use(self.one, (), new, False, ((atom, False),))
                self._queue(self.weight(new.lead), [use], Shape("array", new.shape.sizes[:1]))

    def _queue_overlaps(self, first: Word, second: Word) -> None:
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared] and ends(first)[0]:
                whole = first + second[shared:]
                uses = [
                    Use(self.one, (), *self.rules[first], second[shared:]),
                    Use(-self.one, first[:-shared], *self.rules[second], ()),
                ]
                self._queue(self.weight(whole), uses, shape_of(whole))

    # Consequences for numbers

    def equations_of_numbers(self, forms: Sequence[Node]) -> list[Relation]:
        """What follows where an inner product or a trace can be reduced in two ways, to different ends."""
        leads = [*self.rules, *(word for relation in self.unoriented for word in relation.array if word)]
        vectors = list(dict.fromkeys(atom for lead in leads for atom, _ in lead if is_vector(atom)))
        words = [(form.op, word_in(form)) for form in forms]
        for lead in self.rules:
            rows, columns = ends(lead)
            if rows == columns and not any(is_vector(atom) for atom, _ in lead):
                words.append(("trace", lead))
            elif not columns:
                words += [("dot", ((x, True), *lead)) for x in vectors if x.shape.sizes == (rows,)]
        uses = [use for word in dict.fromkeys(words) for use in self.uses_in(*word)]
        for relation in (*(rule for rule, is_row in self.rules.values() if not is_row), *self.unoriented):
            sizes = relation.shape.sizes
            if len(sizes) == 1:
                fitting = [x for x in vectors if x.shape.sizes == sizes]
                uses += [Use(self.one, ((x, True),), relation, False, (), "dot") for x in fitting]
            elif sizes[0] == sizes[1]:
                uses.append(Use(self.one, (), relation, False, (), "trace"))
        found: dict[str, Relation] = {}
        for use in uses:
            taken: list[Use] = []
            if rest := self._reduced_number(self.closed_value(use), (), taken):
                parts = [use, *(other._replace(factor=-other.factor) for other in taken)]
                key = str(rest.top / rest.top.leading_coefficient())
                found.setdefault(key, Relation({(): rest}, NUMBER, uses=parts))
        return list(found.values())

    # Certificates

    def equation_of(self, proof: Proof, relation: Relation) -> Node:
        """Make the relation a fact."""
        if relation.equation is None:
            term = self.normal.array_term(relation.array, relation.shape)
            relation.equation = make("==", term, zero_of(relation.shape))
        if relation.equation not in proof.context.facts:
            if relation.cite:
                relation.cite(proof)
            elif relation.uses:
                self.conclude(proof, relation.equation, relation.uses)
        return relation.equation

    def conclude(
        self, proof: Proof, claim: Node, uses: Sequence[Use], products: Sequence[object] = ()
    ) -> None:
        """Show a relation whose gap is the sum of these uses and products, and of a rest of evident sign."""
        frames: dict[Relation, list[Node]] = {}
        for use in uses:
            frames.setdefault(use.relation, []).append(_frame(use, claim.args[0].shape))
        equations = [[self.equation_of(proof, relation), add(*parts)] for relation, parts in frames.items()]
        proof.step("combine", claim, equations, products)


def _take(array: Array, word: Word, value: Ratio) -> None:
    array[word] = -value if word not in array else array[word] - value
    if not array[word]:
        del array[word]


def _frame(use: Use, shape: Shape) -> Node:
    word = (*use.left, (sym(HOLE, use.relation.shape), use.transposed), *use.right)
    if not use.closing:
        return scale(use.factor.term(), word_term(word))
    number = make("trace", word_term(word)) if use.closing == "trace" else term_of(word, NUMBER)
    return scale(mul(use.factor.term(), number), term_of(use.outside, shape))
