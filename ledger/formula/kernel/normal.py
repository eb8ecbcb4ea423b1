"""Normal forms. Two terms that both have a value, and have the same normal form, are equal.

A number becomes a rational function of atoms. An array becomes a sum of words with such coefficients, where a
word is a product of vector and matrix atoms, each perhaps transposed. An atom is itself a term, whose
arguments are in normal form. Finite sums and means are linear.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import count
from typing import TypeAlias

from flint import fmpq

from ledger.formula.effort import Exhausted, Unknown
from ledger.formula.kernel.enclosure import operate
from ledger.formula.kernel.rational import MAX_DEGREE, Polynomial, Ratio, Ring
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    BINDERS,
    IMAGINARY,
    MINUS_ONE,
    NUMBER,
    ONE,
    RELATIONS,
    Node,
    Shape,
    add,
    body_at,
    call,
    infinite,
    num,
    scale,
    size_term,
    sub,
    substitute,
    sym,
    variable_of,
    walk,
    zero_of,
)
from ledger.formula.theory import arithmetic
from ledger.formula.theory.functions import FUNCTIONS

Letter: TypeAlias = tuple[Node, bool]  # an atom, and whether it is transposed
Word: TypeAlias = tuple[Letter, ...]  # the empty word is the identity, or the number 1
Array: TypeAlias = dict[Word, Ratio]
LONGEST_UNROLLED, HIGHEST_ROOT = 64, 64
_OPEN = "#open"  # a bound variable has such a name while its body is normalised, and then "#1", "#2", ...


def is_finite_range(node: Node) -> bool:
    return node.op in ("Sum", "Product") and not (infinite(node.args[1]) or infinite(node.args[2]))


def _varying(node: Node) -> tuple[bool, set[str]]:
    """Whether the term depends on the outcome, and the bound variables that it depends on."""
    return node.random, {name for name in node.free if name.startswith(_OPEN)}


def _is_vector(atom: Node) -> bool:
    return len(atom.shape.sizes) == 1


class Normal:
    """The normal forms under some equations, which are true where they are used.

    `rules` replaces atoms, `products` replaces monomials, and `symmetric` lists matrices equal to their
    transposes.
    """

    def __init__(
        self,
        ring: Ring,
        has_moments: Callable[[Node], bool],
        rules: Mapping[Node, Node] | None = None,
        products: tuple[tuple[Polynomial, Node], ...] = (),
        symmetric: Iterable[Node] = (),
    ) -> None:
        self.ring, self.has_moments = ring, has_moments
        self.rules, self.products, self.symmetric = rules or {}, products, set(symmetric)
        self._numbers: dict[Node, Ratio] = {}
        self._arrays: dict[Node, Array] = {}
        self._terms: dict[Node, Node] = {}

    # Numbers

    def number(self, node: Node) -> Ratio:
        if node not in self._numbers:
            self.ring.budget.spend(4)
            self._numbers[node] = self.reduced(self._number(node))
        return self._numbers[node]

    def _number(self, node: Node) -> Ratio:
        op, args, ring = node.op, node.args, self.ring
        match op:
            case "num":
                return ring.constant(fmpq(*node.ratio))
            case "add":
                return reduce(Ratio.__add__, map(self.number, args))
            case "mul":
                return reduce(Ratio.__mul__, map(self.number, args))
            case "neg":
                return -self.number(args[0])
            case "inv" if not any(_varying(node)):
                # Under a binder it stays an atom, so that no denominator depends on a bound variable.
                return self.number(args[0]) ** -1
            case "pow" if (power := self._power(*args)) is not None:
                return power
            case "I":
                ring.roots[node] = (2, MINUS_ONE)
            case "dot":
                return self.inner(self.array(args[0]), self.array(args[1]), args[0].shape)
            case "trace":
                return self._trace(self.array(args[0]), args[0].shape)
            case "Sum" | "Product" | "mean" if (parts := self._accumulated(node)) is not None:
                return parts.get((), ring.constant(0))
        atom = self.key(node)
        if (op == "inv" or (op, len(args)) in FUNCTIONS) and (value := self._evaluated(node)) is not None:
            return ring.constant(value)
        return self._atom(atom)

    def _atom(self, atom: Node) -> Ratio:
        return self.number(self.rules[atom]) if atom in self.rules else self.ring.atom(atom)

    def _evaluated(self, node: Node) -> fmpq | None:
        """The value of a function at rational arguments, if it is rational."""
        values = [self.number(arg).rational() for arg in node.args]
        try:
            return (
                None
                if any(v is None for v in values)
                else arithmetic.rational(operate(node, values, self.ring.budget))
            )
        except Exhausted:
            raise
        except Unknown:
            return None

    def _power(self, base: Node, exponent: Node) -> Ratio | None:
        power, value = self.number(exponent).rational(), self.number(base).rational()
        if power is not None and value is not None and value >= 0:
            with suppress(Unknown):
                exact = arithmetic.power(value, power)
                if type(exact) is fmpq:
                    return self.ring.constant(exact)
        # An exponent that only seems to vary might hide a division, where the range is empty.
        if power is None or any(_varying(exponent)) or abs(power.p) > MAX_DEGREE or power.q > HIGHEST_ROOT:
            return None
        root = base if power.q == 1 else call("pow", base, num(1, int(power.q)))
        if power.q == 1 or power.p != 1:
            return self.number(root if power >= 0 else call("inv", root)) ** abs(int(power.p))
        atom = self.key(root)
        self.ring.roots[atom] = (int(power.q), atom.args[0])
        return self._atom(atom)

    def reduced(self, ratio: Ratio) -> Ratio:
        """Without any power of a root, or any product, that has a replacement."""
        if not (self.ring.roots or self.products):
            return ratio
        for _ in range(MAX_DEGREE):
            top, bottom = self._replaced(ratio.top), self._replaced(ratio.bottom)
            if top is None and bottom is None:
                break
            top = self.ring.whole(ratio.top) if top is None else top
            ratio = top * (self.ring.whole(ratio.bottom) if bottom is None else bottom) ** -1
        else:
            raise Rejected("a rewriting does not come to an end")
        if not ratio.bottom.is_one() and self.ring.atoms_of(ratio.bottom) == [IMAGINARY]:
            conjugate = self.ring.whole(ratio.bottom) - self.ring.atom(IMAGINARY).scaled(fmpq(2))
            top, bottom = (
                self.reduced(self.ring.whole(part) * conjugate) for part in (ratio.top, ratio.bottom)
            )
            return top * bottom**-1
        return ratio

    def _replaced(self, polynomial: Polynomial) -> Ratio | None:
        ring = self.ring
        if polynomial.total_degree() < 2:
            return None
        degrees = zip(ring.atoms, polynomial.degrees(), strict=False)
        roots = [
            (atom, *ring.roots[atom])
            for atom, d in degrees
            if d > 1 and atom in ring.roots and d >= ring.roots[atom][0]
        ]
        for monomial, value in (*((ring.atom(atom).top ** q, u) for atom, q, u in roots), *self.products):
            ring.budget.spend(3 + len(polynomial) // 8)
            multiple, rest = divmod(ring.current(polynomial), ring.current(monomial))
            if multiple:
                return self.number(value) * ring.whole(multiple) + ring.whole(rest)
        return None

    # Arrays

    def array(self, node: Node) -> Array:
        """The words of an array. A number has only the empty word."""
        if node.shape == NUMBER:
            return self.total([((), self.number(node))])
        if node not in self._arrays:
            self._arrays[node] = self._array(node)
        return self._arrays[node]

    def _array(self, node: Node) -> Array:
        op, args, one = node.op, node.args, self.ring.constant(1)
        match op:
            case "zeros":
                return {}
            case "eye":
                return {(): one}
            case "add":
                return self.total(item for arg in args for item in self.array(arg).items())
            case "neg":
                return {word: -value for word, value in self.array(args[0]).items()}
            case "scale" | "matmul":
                return self.product(self.array(args[0]), self.array(args[1]))
            case "outer":
                return self.product(self.array(args[0]), self.transposed(self.array(args[1])))
            case "hadamard" if _is_vector(node):
                return self._entrywise(node)
            case "jacobian_slope" | "power_slope":
                return self._along(node)
            case "transpose":
                return self.transposed(self.array(args[0]))
            case "matrix_power" if (power := self.number(args[1]).rational()) in range(LONGEST_UNROLLED):
                return reduce(self.product, [self.array(args[0])] * int(power or 0), {(): one})
            case "Sum" | "mean" if (parts := self._accumulated(node)) is not None:
                return parts
        inherits = op in ("inverse", "matrix_power") and not self.array(
            sub(args[0], make("transpose", args[0]))
        )
        return self._letter(self.key(node), symmetric=inherits or op in ("hessian", "diag"))

    def _along(self, slope: Node) -> Array:
        """A derivative is linear in its direction, which is its last argument."""
        (*fixed, direction), items = slope.args, []
        for word, a in self.array(direction).items():
            along = word_term(word) if word else Node("eye", shape=direction.shape)
            atom = self.key(slope.with_args((*fixed, along)))
            items += [(other, a * b) for other, b in self._letter(atom, symmetric=False).items()]
        return self.total(items)

    def _entrywise(self, node: Node) -> Array:
        """The Hadamard product of vectors is bilinear, commutative and associative, with the unit `ones`."""
        items, ones = [], ((Node("ones", shape=node.shape), False),)
        for u, a in self.array(node.args[0]).items():
            for v, b in self.array(node.args[1]).items():
                words = sorted(
                    (w for w in (*entrywise_factors(u), *entrywise_factors(v)) if w != ones), key=self._order
                )
                if len(words) < 2:
                    items.append(((words or [ones])[0], a * b))
                    continue
                atom = reduce(partial(make, "hadamard"), map(word_term, words))
                items += [(word, a * b * c) for word, c in self._letter(atom, symmetric=False).items()]
        return self.total(items)

    def _letter(self, atom: Node, *, symmetric: bool) -> Array:
        if symmetric and not _is_vector(atom):
            self.symmetric.add(atom)
        return (
            self.array(self.rules[atom]) if atom in self.rules else {((atom, False),): self.ring.constant(1)}
        )

    def total(self, items: Iterable[tuple[Word, Ratio]]) -> Array:
        sums: Array = {}
        for word, value in items:
            self.ring.budget.spend(3 + len(word))
            sums[word] = sums[word] + value if word in sums else value
        return {word: kept for word, value in sums.items() if (kept := self.reduced(value))}

    def _flipped(self, word: Word) -> Word:
        return tuple((atom, not flipped and atom not in self.symmetric) for atom, flipped in reversed(word))

    def transposed(self, array: Array) -> Array:
        return {self._flipped(word): value for word, value in array.items()}

    def product(self, left: Array, right: Array) -> Array:
        return self.total(self._contracted(u + v, a * b) for u, a in left.items() for v, b in right.items())

    def _contracted(self, word: Word, value: Ratio) -> tuple[Word, Ratio]:
        """A stretch from a row to a column is a number, and goes into the coefficient."""
        row = None
        for place, (atom, flipped) in enumerate(word):
            if _is_vector(atom) and flipped:
                row = place
            elif _is_vector(atom) and row is not None:
                return self._contracted(
                    word[:row] + word[place + 1 :], value * self._closed(word[row : place + 1])
                )
        return word, value

    def _order(self, word: Word) -> list[tuple[int, bool]]:
        return [(self.ring.rank(atom), flipped) for atom, flipped in word]

    def _closed(self, word: Word) -> Ratio:
        (first, _), *rest = min(word, self._flipped(word), key=self._order)
        if len(rest) == 1 and first.op == rest[0][0].op == "basis":
            apart = self.number(sub(first.args[0], rest[0][0].args[0])).rational()
            if apart is not None:
                return self.ring.constant(int(apart == 0))
        return self._atom(call("dot", first, word_term(tuple(rest))))

    def inner(self, left: Array, right: Array, shape: Shape) -> Ratio:
        """The product of two numbers, or the inner product of two arrays, of this shape."""
        product = self.product(self.transposed(left), right)
        return (
            self._trace(product, shape) if len(shape.sizes) == 2 else product.get((), self.ring.constant(0))
        )

    def _trace(self, array: Array, shape: Shape) -> Ratio:
        total = self.ring.constant(0)
        for word, value in array.items():
            self.ring.budget.spend(len(word) ** 2)
            turns = [
                turned[i:] + turned[:i] for turned in (word, self._flipped(word)) for i in range(len(word))
            ]
            closed = [turn for turn in turns if _is_vector(turn[0][0]) and turn[0][1]]
            if closed:
                total += value * self._closed(closed[0])
            elif word:
                total += value * self._atom(call("trace", word_term(min(turns, key=self._order))))
            else:
                total += value * self.number(size_term(shape.sizes[1]))
        return total

    # Sums and means

    def _accumulated(self, node: Node) -> Array | None:
        """A short Sum or Product written out, or a Sum or mean taken term by term."""
        if node.op == "mean":
            return self._linear(node, node.args[0], lambda part: part.random)
        if not is_finite_range(node):
            return None
        _, first, last = node.args
        if any(_varying(self.term(end)) != _varying(end) for end in (first, last)):
            return None  # as in `key`, an atom never loses a bound variable
        length = self.number(add(sub(last, first), ONE)).rational()
        if length in range(LONGEST_UNROLLED + 1) and not any(_varying(node)):
            terms = [body_at(node, add(first, num(step))) for step in range(int(length or 0))]
            if node.op == "Product":
                return self.array(make("mul", ONE, *terms))
            return self.array(make("add", zero_of(node.shape), *terms))
        index = _opened(node)
        return (
            self._linear(node, body_at(node, index), lambda part: index.name in part.free)
            if node.op == "Sum"
            else None
        )

    def _linear(self, node: Node, body: Node, varies: Callable[[Node], bool]) -> Array | None:
        """Whatever does not vary moves outside. `values.py` makes sure that it has a value there."""
        ring, items = self.ring, []
        for word, value in self.array(body).items():
            for monomial, coefficient in ring.monomials(value.top):
                outside = ring.whole(value.bottom) ** -1 * ring.constant(coefficient)
                inside = tuple(power for power in monomial if varies(power[0]))
                for atom, power in monomial:
                    outside *= ring.atom(atom) ** (0 if varies(atom) else power)
                piece = self._piece(node, ring.monomial_term(inside), word, varies)
                if piece is None:
                    return None
                items += [(result, outside * factor) for result, factor in piece.items()]
        return self.total(items)

    def _piece(self, node: Node, factor: Node, word: Word, varies: Callable[[Node], bool]) -> Array | None:
        """The sum or mean of a varying factor times a word."""
        one = self.ring.constant(1)
        places = [place for place, (atom, _) in enumerate(word) if varies(atom)]
        if places:
            before, core, after = word[: places[0]], word[places[0] : places[-1] + 1], word[places[-1] + 1 :]
            ends = [atom for atom, flipped in core if _is_vector(atom)]
            forms = [form for form in (core, self._flipped(core)) if len(ends) != 1 or not _has_row(form)]
            form = min(forms, key=self._order)
            whole = self._total_of(node, scale(factor, word_term(form)))
            if whole is None:
                return None
            middle = self._letter(whole, symmetric=core == self._flipped(core))
            middle = middle if form == core else self.transposed(middle)
            return reduce(self.product, ({before: one}, middle, {after: one}))
        if factor.op == "dot" and _opens(factor, varies):
            opened = self._piece(node, ONE, ((factor.args[0], True), *_letters(factor.args[1])), varies)
            return opened and self.product(opened, {word: one})
        if factor is ONE:
            return {
                word: one if node.op == "mean" else self.number(add(sub(node.args[2], node.args[1]), ONE))
            }
        whole = self._total_of(node, factor)
        return {word: self._atom(whole)} if whole else None

    def _total_of(self, node: Node, part: Node) -> Node | None:
        """The atom for the sum or mean of one part of the body.

        A part of a mean may have no mean of its own.
        """
        if node.op == "mean":
            return make("mean", part) if self.has_moments(part) else None
        return _closed_over(node, part, *map(self.term, node.args[1:]))

    # Terms

    def term(self, node: Node) -> Node:
        """The normal form, as a term."""
        if node not in self._terms:
            if infinite(node) or node.shape.sort in ("function", "sequence"):
                found = node
            elif node.shape.sort == "proposition":
                found = self.key(node) if node.op in RELATIONS or node.op in ("and", "or") else node
            else:
                found = self.array_term(self.array(node), node.shape)
            self._terms[node] = found
        return self._terms[node]

    def array_term(self, array: Array, shape: Shape) -> Node:
        identity = ONE if shape == NUMBER else Node("eye", shape=shape)
        words = sorted(array, key=self._order)
        parts = [scale(array[word].term(), word_term(word) if word else identity) for word in words]
        return add(*parts) if parts else zero_of(shape)

    def key(self, node: Node) -> Node:
        """The operation on the normal forms of its arguments."""
        if node.op in BINDERS:
            found = _closed_over(node, *map(self.term, (body_at(node, _opened(node)), *node.args[1:])))
        else:
            found = node.with_args(tuple(map(self.term, node.args)))
        # An atom never loses a bound variable, lest it be moved to where it has no value.
        return found if _varying(found) == _varying(node) else node


def _opened(binder: Node) -> Node:
    return variable_of(binder, next(name for n in count() if (name := f"{_OPEN}{n}") not in binder.free))


def _closed_over(binder: Node, body: Node, *others: Node) -> Node:
    """The binder, around a body in which its variable is still open."""
    taken = {part.name for part in walk(body)}
    name = next(name for n in count(1) if (name := f"#{n}") not in taken)
    opened = _opened(binder)
    return make(binder.op, substitute(body, {opened.name: sym(name, opened.shape)}), *others, name=name)


def word_term(word: Word) -> Node:
    """The term of a word that is a column or a matrix."""
    if _has_row(word):
        row = next(place for place, (atom, flipped) in enumerate(word) if _is_vector(atom) and flipped)
        parts = [
            make("outer", word_term(word[:row]), word[row][0]),
            *(word_term((x,)) for x in word[row + 1 :]),
        ]
    else:
        parts = [make("transpose", atom) if flipped else atom for atom, flipped in word]
    return reduce(lambda right, left: make("matmul", left, right), reversed(parts))


def _has_row(word: Word) -> bool:
    return any(_is_vector(atom) and flipped for atom, flipped in word)


def _letters(term: Node) -> Word:
    """The word whose term is this column."""
    if term.op == "matmul":
        return _letters(term.args[0]) + _letters(term.args[1])
    return ((term.args[0], True),) if term.op == "transpose" else ((term, False),)


def entrywise_factors(column: Word) -> list[Word]:
    """The columns of which this one is the Hadamard product."""
    if len(column) > 1 or column[0][0].op != "hadamard":
        return [column]
    return [factor for arg in column[0][0].args for factor in entrywise_factors(_letters(arg))]


def _opens(product: Node, varies: Callable[[Node], bool]) -> bool:
    """Whether the inner product has a fixed vector at one end, and is more than the entry of a vector."""
    ends = product.args[0], _letters(product.args[1])[-1][0]
    return not all(map(varies, ends)) and not any(end.op == "basis" and varies(end) for end in ends)
