"""Upper bounds on norms, by the triangle inequality and by submultiplicativity."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import islice, permutations, product

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import Array
from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Node,
    add,
    call,
    literal,
    mul,
    neg,
    num,
    says,
    scale,
    shaped,
    size_term,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import by_kinks, outer_parts, relations
from ledger.formula.tactics.matrices.identities import completed, prepare, reduce_to_zero
from ledger.formula.tactics.matrices.laws import block_sizes
from ledger.formula.tactics.matrices.words import identity, is_matrix, is_square, is_vector
from ledger.formula.tactics.proof import Proof, Stuck

_LONGEST_PRODUCT, _MOST_PRODUCTS = 5, 48


def _argument(size: Node) -> Node | None:
    """The array of which the term is a norm, if it is one."""
    if size.op == "pow" and size.args[1] is HALF and size.args[0].op == "dot":
        left, right = size.args[0].args
        return left if left is right else None
    return size.args[0] if size.op == "opnorm" else None


def _size(array: Node, operator: bool) -> Node:
    return make("opnorm", array) if operator and is_matrix(array) else build("norm(x)", x=array)


def _sides(order: Node) -> tuple[Node, Node]:
    """The smaller, then the larger."""
    return (order.args[0], order.args[1]) if order.op[0] != ">" else (order.args[1], order.args[0])


def _signed_terms(term: Node, sign: int = 1) -> Iterator[tuple[Node, int]]:
    if term.op in ("add", "neg"):
        for arg in term.args:
            yield from _signed_terms(arg, sign if term.op == "add" else -sign)
    else:
        yield term, sign


def _outermost(term: Node) -> Iterator[Node]:
    """The norms, inner products and traces in a number."""
    if _argument(term) or term.op in ("dot", "trace"):
        yield term
    elif term.op in ("add", "mul", "neg", "pow", "Abs"):
        for arg in term.args:
            yield from _outermost(arg)


def by_norm_bounds(proof: Proof, claim: Node) -> None:
    if any(block_sizes(list(walk(claim)))):  # the triangle inequality would lose too much
        raise Stuck
    proof.ensure_value(claim)
    prepare(proof, claim)
    small, large = _sides(claim)
    if small.op == "Abs" and small.args[0].op == "add":
        order = "<=" if "=" in claim.op else "<"
        for side in (small.args[0], neg(small.args[0])):
            proof.step("have", says(order, side, large), by=[by_norm_bounds])
        by_kinks(proof, claim)
        return
    size, bound = _root_of(small), _root_of(large)
    if size and bound and _argument(size) and "=" in claim.op and proof.show(says("<=", size, bound)):
        slack = sub(bound, size)
        proof.step("combine", claim, [], [[[slack, slack]], [[num(2), slack, size]]])
        return
    proof.tried.add("norms")
    if not any(proof.attempt(claim, partial(_by_bounds, expanding)) for expanding in (True, False)):
        raise Stuck


def _root_of(square: Node) -> Node | None:
    """For a product of terms that are each written as a square."""
    factors = square.args if square.op == "mul" else (square,)
    are_squares = all(factor.op == "pow" and literal(factor.args[1]) == 2 for factor in factors)
    return mul(*(factor.args[0] for factor in factors)) if are_squares else None


def _by_bounds(expanding: bool, proof: Proof, claim: Node) -> None:
    _Bounds(proof, claim).show(expanding)


class _Bounds:
    """`leaves` are the norms in which a bound may end, each with what the hypotheses put in its place."""

    def __init__(self, proof: Proof, claim: Node) -> None:
        self.proof, self.claim, self.normal = proof, claim, proof.context.normal
        terms = list(_signed_terms(gap(claim)))
        self.small, self.large = (add(*(term for term, sign in terms if sign == side)) for side in (-1, 1))
        self.leaves: dict[Node, tuple[Node, Node]] = {}
        for small, large in (_sides(fact) for fact in relations(proof) if fact.op != "!="):
            if _argument(small):
                self.leaves[self.normal.term(small)] = small, large
        for part in outer_parts(self.large):
            if _argument(part):
                self.leaves[self.normal.term(part)] = part, part
        if not self.leaves and all(part.op != "matrix_power" for part in walk(self.small)):
            raise Stuck

    def show(self, expanding: bool) -> None:
        proof, bounds = self.proof, {}
        for target in dict.fromkeys(_outermost(self.small)):
            if array := _argument(target):
                found = (
                    self._expanded(target, array) if expanding else self.bound(array, target.op == "opnorm")
                )
                if found is not target:
                    bounds[target] = found
                    self._multiply([target] * 2, [found] * 2)
            elif not expanding:
                self._bound_inner_product(target, bounds)
        if not bounds:
            raise Stuck
        if not proof.attempt(self.claim, by_linear_combination):
            self._finish(
                says("<=" if "=" in self.claim.op else "<", _replaced(self.small, bounds), self.large)
            )
            by_linear_combination(proof, self.claim)

    def _finish(self, rest: Node) -> None:
        """Show an order between the bounds, without any norm that is a factor of both its sides."""
        normal = self.proof.context.normal
        whole = normal.number(gap(rest))
        common: list[Node] = []
        for size, _ in self.leaves.values() if rest.op == "<=" else ():
            for factor in (size, call("pow", size, num(2))):
                value = normal.number(factor)
                if value.atoms() and not whole.ring.current(whole.top) % whole.ring.current(value.top):
                    whole, common = whole * value**-1, [*common, factor]
        if common:
            self.proof.need(says(">=", whole.term(), ZERO))
            self.proof.step("combine", rest, [], [[[whole.term(), *common]]])
        self.proof.need(rest)

    def _bound_inner_product(self, target: Node, bounds: dict[Node, Node]) -> None:
        (first, *rest), proof = target.args, self.proof
        if not any(map(self._has_a_leaf, outer_parts(target))):
            return
        if target.op == "trace" and first.op != "matmul":
            return
        x, y = (first, *rest) if rest else (make("transpose", first.args[0]), first.args[1])
        (order,) = proof.lemma("norm.inner-product", x=x, y=y)
        sizes = [_size(x, False), _size(y, False)]
        found = self._chain(order, self._multiply(sizes, [self.bound(x, False), self.bound(y, False)]))
        proof.lemma("order.abs-bounds", a=order.args[0].args[0])
        self._multiply([order.args[0]] * 2, [found] * 2)
        proof.lemma("order.abs-square", a=order.args[0].args[0])
        bounds[target] = bounds[call("Abs", target)] = found

    def bound(self, array: Node, operator: bool) -> Node:
        """A term that is shown to be at least the norm of the array."""
        proof, size, op, args = self.proof, _size(array, operator), array.op, array.args
        operator = size.op == "opnorm"
        if found := self._leaf(array, operator):
            return found
        if operator and op == "add" and not any(map(self._has_a_leaf, outer_parts(array))):
            return size  # its eigenvalues will say more than the triangle inequality
        if op == "add":
            first, last = add(*args[:-1]), args[-1]
            (order,) = (
                proof.lemma("norm.operator-triangle", A=first, B=last)
                if operator
                else proof.lemma("norm.triangle", x=first, y=last)
            )
            bounds = [self.bound(part, operator) for part in (first, last)]
            slacks = [[sub(b, _size(part, operator))] for b, part in zip(bounds, (first, last), strict=True)]
            return self._chain(order, (add(*bounds), slacks))
        if op in ("scale", "neg"):
            factor = args[0] if op == "scale" else MINUS_ONE
            law, absolute = self._multiple(factor, args[-1], operator)
            return self._chain(
                law,
                self._multiply(
                    [absolute, _size(args[-1], operator)], [absolute, self.bound(args[-1], operator)]
                ),
            )
        if op == "transpose":
            inner = self.bound(args[0], operator)
            law = (
                proof.lemma("norm.operator-transpose", A=args[0])[0]
                if operator
                else says("==", size, _size(args[0], False))
            )
            return self._chain(law, (inner, [[sub(inner, _size(args[0], operator))]]))
        if op in ("matmul", "outer"):
            law, kinds = self._product_law(array, operator)
            sizes = [_size(arg, kind) for arg, kind in zip(args, kinds, strict=True)]
            return self._chain(
                law,
                self._multiply(sizes, [self.bound(arg, kind) for arg, kind in zip(args, kinds, strict=True)]),
            )
        if op == "eye" and operator:
            return self._chain(
                proof.lemma("norm.operator-identity", n=size_term(array.shape.sizes[0]))[0], (ONE, [])
            )
        if op == "matrix_power" and operator and proof.holds(build("integer(k) and k >= 0", k=args[1])):
            return proof.lemma("norm.operator-power", A=args[0], k=args[1], c=self._rate(*args))[0].args[1]
        return size

    def _rate(self, matrix: Node, exponent: Node) -> Node:
        """A bound on the operator norm: if it can be, the number that the larger side has to this power."""
        for part in outer_parts(self.large):
            is_rate = part.op == "pow" and part.args[1] is exponent
            if is_rate and self.proof.show(says("<=", make("opnorm", matrix), part.args[0])):
                return part.args[0]
        return self.bound(matrix, True)

    def _leaf(self, array: Node, operator: bool) -> Node | None:
        size = _size(array, operator)
        if self.normal.term(size) in self.leaves:
            return self.leaves[self.normal.term(size)][1]
        if (
            operator
            and array.op != "neg"
            and (known := self.leaves.get(self.normal.term(_size(neg(array), True))))
        ):
            return self._chain(
                self._multiple(MINUS_ONE, neg(array), True)[0], (known[1], [[sub(known[1], known[0])]])
            )
        if operator and (known := self.leaves.get(self.normal.term(_size(array, False)))):
            return self._chain(
                self.proof.lemma("norm.frobenius", A=array)[0], (known[1], [[sub(known[1], known[0])]])
            )
        return None

    def _multiple(self, factor: Node, array: Node, operator: bool) -> tuple[Node, Node]:
        """The law for the norm of a multiple, and the absolute value of the factor in it."""
        proof = self.proof
        (law,) = (
            proof.lemma("norm.operator-multiple", A=array, c=factor)
            if operator
            else proof.lemma("norm.multiple", x=array, c=factor)
        )
        for order, name, absolute in ((">=", "nonnegative", factor), ("<=", "nonpositive", neg(factor))):
            if proof.holds(says(order, factor, ZERO)):
                (value,) = proof.lemma(f"order.abs-{name}", a=factor)
                plain = says("==", law.args[0], mul(absolute, _size(array, operator)))
                proof.step(
                    "combine", plain, [[law, sym(HOLE)], [value, mul(sym(HOLE), _size(array, operator))]]
                )
                return plain, absolute
        return law, call("Abs", factor)

    def _product_law(self, array: Node, operator: bool) -> tuple[Node, tuple[bool, bool]]:
        """The law, and for each factor whether its operator norm stands in that."""
        first, second = array.args
        if array.op == "outer":
            return self.proof.lemma("norm.outer", x=first, y=second)[not operator], (False, False)
        if is_vector(second):
            return self.proof.lemma("norm.image", A=first, x=second)[0], (True, False)
        laws = self.proof.lemma("norm.product", A=first, B=second)
        if operator:
            return laws[0], (True, True)
        on_left = self._has_frobenius(first) and not self._has_frobenius(second)
        return laws[1 + on_left], (not on_left, on_left)

    def _has_a_leaf(self, array: Node) -> bool:
        sizes = [_size(array, True), _size(array, False)] if array.shape.sort == "array" else []
        return any(self.normal.term(size) in self.leaves for size in sizes)

    def _has_frobenius(self, array: Node) -> bool:
        parts = (part for part in outer_parts(array) if is_matrix(part))
        return any(self.normal.term(_size(part, False)) in self.leaves for part in parts)

    def _multiply(self, sizes: Sequence[Node], bounds: Sequence[Node]) -> tuple[Node, list[list[Node]]]:
        """Show that the product of two bounds is one on the product. Returns it, with its slack."""
        (a, b), (over_a, over_b) = sizes, map(sub, bounds, sizes)
        claim = says("<=", mul(*sizes), mul(*bounds))
        self.proof.step("combine", claim, [], [[[over_a, over_b]], [[over_a, b]], [[a, over_b]]])
        return claim.args[1], [[gap(claim)]]

    def _chain(self, law: Node, further: tuple[Node, list[list[Node]]]) -> Node:
        """From size <= b, or size == b, and the slacks by which a bound exceeds b."""
        bound, slacks = further
        own = gap(law) if law.op == "<=" else neg(gap(law))
        self.proof.step("combine", says("<=", law.args[0], bound), [], [[part] for part in ([own], *slacks)])
        return bound

    def _expanded(self, target: Node, array: Node) -> Node:
        """Write the array as a sum of the products whose norms the larger side multiplies, and bound that."""
        proof = self.proof
        products = list(islice(self._products(target), _MOST_PRODUCTS))
        if self.normal.term(target) in self.leaves:
            return target
        algebra = completed(proof, array, *products)
        shares = _shares(*(algebra.reduced(self.normal.array(term))[0] for term in (array, *products)))
        parts = [scale(share.term(), products[place]) for place, share in shares.items()]
        parts = parts or self._images(array)
        if not parts:
            return target
        expansion = add(*parts)
        equation = make("==", array, expansion)
        if not reduce_to_zero(proof, equation):
            raise Stuck
        operator = target.op == "opnorm"
        law = says("==", target, _size(expansion, operator))
        proof.step("combine", law, [[equation, _size(sym(HOLE, array.shape), operator)]])
        found = self.bound(expansion, operator)
        return self._chain(law, (found, [[sub(found, law.args[1])]]))

    def _images(self, array: Node) -> list[Node]:
        """The vector as a sum of matrices times the vectors whose norms are at hand, if it is one."""
        normal, rest, parts = self.normal, array, []
        for size, _ in self.leaves.values() if is_vector(array) else ():
            vector = _argument(size)
            if vector and is_vector(vector) and (form := normal.array(vector)):
                tail = max(form, key=len)
                heads = {
                    word[: -len(tail)]: value * form[tail] ** -1
                    for word, value in normal.array(rest).items()
                    if word[-len(tail) :] == tail
                }
                if heads:
                    matrix = normal.array_term(heads, shaped(*array.shape.sizes, *vector.shape.sizes))
                    parts.append(make("matmul", matrix, vector))
                    rest = sub(rest, parts[-1])
        return [] if normal.array(rest) else parts

    def _products(self, target: Node) -> Iterator[Node]:
        """The products of this shape, in any order, of the arrays whose norms stand in one monomial."""
        arrays = {self.normal.term(stand_in): _argument(size) for size, stand_in in self.leaves.values()}
        for size, _ in self.leaves.values():
            arrays.setdefault(self.normal.term(size), _argument(size))
        arrays[self.normal.term(target)] = like = _argument(target)
        assert like
        groups = [
            [x for atom, power in monomial if (x := arrays.get(atom)) for _ in range(power)]
            for monomial, _ in self.normal.ring.monomials(self.normal.number(gap(self.claim)).top)
        ]
        if [] in groups and is_square(like):
            yield identity(like.shape.sizes[0])
        groups = [group for group in groups if 0 < len(group) <= _LONGEST_PRODUCT and group != [like]]
        for transposing in (False, True):
            for order in (x for group in groups for x in dict.fromkeys(permutations(group))):
                options = [[x, make("transpose", x)] if transposing and is_matrix(x) else [x] for x in order]
                for factors in islice(product(*options), transposing, None):
                    self.proof.spend(30)
                    if (term := _product(factors)) and term.shape == like.shape:
                        yield term


def _product(factors: Sequence[Node]) -> Node | None:
    try:
        return reduce(lambda right, left: make("matmul", left, right), reversed(factors))
    except FormulaError:
        return None


def _shares(target: Array, *arrays: Array) -> dict[int, Ratio]:
    """How much of each array adds up to the target, the earlier ones first. Empty if nothing does."""
    pivots: list[tuple[object, dict[object, Ratio]]] = []
    for place, array in (*enumerate(arrays), (-1, target)):
        row: dict[object, Ratio] = dict(array.items())
        if row:
            row[place] = next(iter(row.values())).ring.constant(1)
        for word, pivot in pivots:
            if word in row:
                factor = row[word] * pivot[word] ** -1
                for key, value in pivot.items():
                    row[key] = row[key] - factor * value if key in row else -(factor * value)
                row = {key: value for key, value in row.items() if value}
        if words := [key for key in row if isinstance(key, tuple)]:
            pivots.append((words[0], row))
    return {} if words else {key: -value for key, value in row.items() if isinstance(key, int) and key >= 0}


def _replaced(term: Node, bounds: dict[Node, Node]) -> Node:
    if term in bounds or term.shape.sizes:
        return bounds.get(term, term)
    return term.with_args(tuple(_replaced(arg, bounds) for arg in term.args))
