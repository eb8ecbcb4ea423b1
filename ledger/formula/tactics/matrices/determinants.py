"""Equations between determinants. All follow from the laws for products and for triangular blocks."""

from collections.abc import Iterator
from itertools import permutations

from ledger.formula.kernel.normal import Array, word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    ONE,
    ORDERS,
    ZERO,
    Node,
    Shape,
    neg,
    says,
    scale,
    shaped,
    size_term,
    sub,
    sym,
)
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.matrices.definite import (
    FACTORED,
    factor_determinant,
    is_invertible,
    is_semidefinite,
)
from ledger.formula.tactics.matrices.identities import completed, reduce_to_zero, show_reduced
from ledger.formula.tactics.matrices.laws import array_equations, block_sizes
from ledger.formula.tactics.matrices.words import ends, flipped, identity, is_square, is_vector
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve
from ledger.formula.tactics.substitution import substitute_equations

_WORK = {Effort.LIGHT: 60_000, Effort.QUICK: 300_000, Effort.THOROUGH: 2_000_000}


def expand_determinants(proof: Proof, claim: Node) -> bool:
    """State what each determinant is in terms of others, and solve for as many as can be."""
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    has_trace = claim.op in ORDERS and any(part.op == "trace" for part in outer_parts(claim))
    if has_trace:
        _bound_by_traces(proof, claim)
    proof.tried.add("determinants")
    expansion = _Expansion(proof)
    for equation in array_equations(proof):
        if is_square(equation.args[0]) and any(side.op == "matmul" for side in equation.args):
            _apply_to_both(proof, equation)
    expansion.visit(*relations(proof), claim)
    expansion.written = list(expansion.pending)
    if claim.op in ORDERS and not has_trace and _compare(proof, claim) and _follows(proof, claim):
        return True
    budget, checked = proof.context.budget, known
    reserve = max(budget.left // 4, budget.left - _WORK[proof.effort])
    while budget.left > reserve:
        if len(proof.context.facts) > checked and _follows(proof, claim):
            break
        checked = len(proof.context.facts)
        if not expansion.pending:
            break
        expansion.expand(expansion.pending.pop(0))
    return len(proof.context.facts) > known


def _follows(proof: Proof, claim: Node) -> bool:
    def solved(inner: Proof, _: Node) -> None:
        while not inner.holds(claim) and substitute_equations(inner, dividing=True, may_go=_is_determinant):
            pass

    return proof.attempt(claim, solved, work=40_000)


def _is_determinant(atom: Node) -> bool:
    return atom.op == "det"


def _apply_to_both(proof: Proof, equation: Node) -> Node:
    claim = says("==", *(make("det", side) for side in equation.args))
    proof.step("combine", claim, [[equation, make("det", sym(HOLE, equation.args[0].shape))]])
    return claim


def _compare(proof: Proof, claim: Node) -> bool:
    """Of two semidefinite matrices, the larger has the larger determinant."""
    matrices, known = (
        [part.args[0] for part in outer_parts(claim) if part.op == "det"],
        len(proof.context.facts),
    )
    if len(matrices) == 1 and ZERO not in claim.args:
        matrices.append(identity(matrices[0].shape.sizes[0]))
        proof.lemma("determinant.identity", n=size_term(matrices[0].shape.sizes[0]))
    for large, small in permutations(matrices[:3], 2):
        if large.shape == small.shape and is_semidefinite(proof, small):
            order = build("A >> B", A=large, B=small)
            if proof.attempt(order, solve, Effort.LIGHT, 40_000):
                proof.lemma("psd.larger-determinant", A=large, B=small)
    return len(proof.context.facts) > known


def _bound_by_traces(proof: Proof, claim: Node) -> None:
    """Bound log(det(A)) for each definite A, as it is and relative to each B whose inverse is at hand."""
    parts = list(outer_parts(claim, *relations(proof)))
    matrices = [part.args[0] for part in parts if part.op == "det" and proof.holds(says(">", part, ZERO))]
    inverted = [part.args[0] for part in outer_parts(claim) if part.op == "inverse"]
    for matrix in [matrix for matrix in matrices if is_semidefinite(proof, matrix)][:3]:
        others = [x for x in inverted if x in matrices and x is not matrix and x.shape == matrix.shape]
        if not inverted:
            proof.try_lemma("determinant.logarithm", A=matrix)
        for other in others[:1]:
            if is_semidefinite(proof, other):
                relative = build("B**(-1/2) @ A @ B**(-1/2)", A=matrix, B=other)
                quotient = build("det(M) == det(A)/det(B)", M=relative, A=matrix, B=other)
                if proof.show(quotient):
                    proof.rewrite(quotient)
                    proof.lemma("determinant.logarithm", A=relative)


class _Expansion:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.normal = proof, proof.context.normal
        self.pending: list[Node] = []
        self.seen: set[Node] = set()
        self._met: set[Node] = set()
        self.written: list[Node] = []  # the matrices of the claim and the hypotheses

    def visit(self, *claims: Node) -> None:
        for part in outer_parts(*reversed(claims)):
            if part.op == "det" and part not in self._met and self.proof.holds(has_value(part)):
                self._met.add(part)
                matrix = part.args[0]
                is_product = matrix.op in FACTORED and all(is_square(x) for x in matrix.args if x.shape.sizes)
                if is_product or matrix.op == "eye":
                    self.visit(self._law(matrix))
                elif self.normal.term(matrix) not in self.seen:
                    if self.normal.term(make("transpose", matrix)) in self.seen:
                        self._law(make("transpose", matrix))
                    self.seen.add(self.normal.term(matrix))
                    self.pending.append(matrix)

    def _law(self, matrix: Node) -> Node:
        if matrix.op == "eye":
            return self.proof.lemma("determinant.identity", n=size_term(matrix.shape.sizes[0]))[0]
        return factor_determinant(self.proof, matrix)

    def expand(self, matrix: Node) -> None:
        """Take one step towards determinants of single matrices, and of the identity plus one word."""
        proof, normal = self.proof, self.normal
        array, shape = normal.array(matrix), matrix.shape
        if len(array) == 1 and all(len(word) < 2 and value.rational() == 1 for word, value in array.items()):
            self.visit(make("det", normal.term(matrix)))
            return
        algebra, turned = completed(proof, matrix), make("transpose", matrix)
        simpler, mirror = show_reduced(proof, algebra, matrix), show_reduced(proof, algebra, turned)
        if mirror is not turned and normal.term(mirror) in self.seen - {normal.term(matrix)}:
            self._law(turned)
            _apply_to_both(proof, make("==", turned, mirror))
        if simpler is not matrix:
            self.visit(_apply_to_both(proof, make("==", matrix, simpler)))
        elif not (self._split_blocks(matrix) or self._factor(array, shape) or self._conjugate(matrix)):
            self._clear_inverse(matrix)
            for pivot in self._pivots(array, shape):
                self._pivot(pivot, normal.array(sub(matrix, pivot)))

    def _factor(self, array: Array, shape: Shape) -> bool:
        if len(array) == 1 and (value := next(iter(array.values()))).rational() != 1:
            word = self.normal.array_term(dict.fromkeys(array, value**0), shape)
            self.visit(make("det", scale(value.term(), word)))
            return True
        for left, right in self._factorings(array, shape):
            if is_square(left):
                self.visit(make("det", make("matmul", left, right)))
                return True
        return False

    def _pivots(self, array: Array, shape: Shape) -> list[Node]:
        """The invertible parts of a sum: a sum whose determinant is at hand, or else single words."""
        normal = self.normal
        for other in self.written:
            form = normal.array(other) if other.shape == shape else {}
            is_part = 1 < len(form) < len(array) and all(
                w in array and not array[w] - x for w, x in form.items()
            )
            if is_part and is_invertible(self.proof, other):
                return [other]
        parts = [normal.array_term({word: array[word]}, shape) for word in sorted(array, key=len)]
        parts = (
            parts[:1] if () in array and not any(normal.array(x) is array for x in self.written) else parts
        )
        return [part for part in parts if len(array) > 1 and is_invertible(self.proof, part)]

    def _clear_inverse(self, matrix: Node) -> None:
        """Multiply by a matrix whose inverse stands inside, if that gives one of the claim's."""
        normal = self.normal
        letters = dict.fromkeys(x for word in normal.array(matrix) for x, _ in word)
        for inverse in (x for x in letters if x.op == "inverse" and x.shape == matrix.shape):
            algebra, values = completed(self.proof, matrix), {"Q": inverse, "P": inverse.args[0], "M": matrix}
            for cleared, back in (("P @ M", "Q @ M"), ("M @ P", "M @ Q")):
                product = algebra.reduced(normal.array(build(cleared, **values)))[0]
                if (other := normal.array_term(product, matrix.shape)) in self.seen:
                    self._equate(matrix, build(back, Q=inverse, M=other))
                    return

    def _conjugate(self, matrix: Node) -> bool:
        """Pass to a similar matrix, if one is simpler."""
        proof, longest = self.proof, max(self.normal.array(matrix), key=len, default=())
        change = word_term(longest[:1]) if len(longest) > 2 else None
        if not (change and is_square(change) and is_invertible(proof, change)):
            return False
        similar = build("inv(P) @ M @ P", P=change, M=matrix)
        simpler = completed(proof, similar).reduced(self.normal.array(similar))[0]
        if max(map(len, simpler), default=0) >= len(longest) - 1:
            return False
        self._equate(
            matrix, build("P @ M @ inv(P)", P=change, M=self.normal.array_term(simpler, matrix.shape))
        )
        return True

    def _factorings(self, array: Array, shape: Shape) -> Iterator[tuple[Node, Node]]:
        """The array as a product, one factor of which is a word. Both are matrices or both vectors."""
        normal = self.normal
        for form, turned in ((array, False), (normal.transposed(array), True)):
            first = min(form, key=len, default=())
            for cut in range(1, len(first) + (len(form) > 1)):
                head, inner = first[:cut], ends(first[:cut])[1]
                if any(word[:cut] != head for word in form) or any(is_vector(x) for x, _ in head[:-1]):
                    break
                rests = {flipped(normal, word[cut:]): value for word, value in form.items()}
                rest = normal.array_term(rests, shaped(*filter(None, (shape.sizes[0], inner))))
                left, right = (rest, word_term(head)) if turned else (word_term(head), rest)
                yield left, make("transpose", right) if inner else right

    def _pivot(self, pivot: Node, rest: Array) -> None:
        """det(P + R) is det(P)*det(I + inv(P) @ R), and det(I + U @ V) is det(I + V @ U)."""
        normal, shape = self.normal, pivot.shape
        one, whole = identity(shape.sizes[0]), normal.array_term(rest, shape)
        if normal.term(pivot) is not one:
            values = {"P": pivot, "Q": self._inverse(pivot), "R": whole, "J": one}
            self._equate(build("P + R", **values), build("P @ (J + Q @ R)", **values))
            return
        factorings = list(self._factorings(rest, shape))
        for left, right in factorings:
            if is_vector(left):
                self.proof.lemma("determinant.rank-one", x=left, y=right)
                return
        algebra = completed(self.proof, whole)

        def weight(product: Node) -> object:
            array = algebra.reduced(normal.array(product))[0]
            return min(
                sorted(map(algebra.order, form), reverse=True) for form in (array, normal.transposed(array))
            )

        turns = [(make("matmul", right, left), left, right) for left, right in factorings]
        turned, *factors = min([(whole,), *turns], key=lambda turn: weight(turn[0]))  # type: ignore[arg-type, return-value]
        if factors:
            corner = identity(turned.shape.sizes[0])
            for last in (False, True):
                self._complement(one, neg(factors[0]), factors[1], corner, last=last)

    def _inverse(self, matrix: Node) -> Node:
        ((word, value), *others) = self.normal.array(matrix).items()
        if word or others:
            return make("inverse", matrix)
        return scale((value**-1).term(), identity(matrix.shape.sizes[0]))

    def _equate(self, matrix: Node, product: Node) -> None:
        if not reduce_to_zero(self.proof, equation := make("==", matrix, product)):
            raise Stuck
        self._met.add(make("det", matrix))
        self.visit(_apply_to_both(self.proof, equation))

    def _split_blocks(self, matrix: Node) -> bool:
        proof, normal = self.proof, self.normal
        firsts = [word[0][0] for word in normal.array(matrix) if word and not word[0][1]]
        for m, n in dict.fromkeys(block_sizes(firsts)):
            parts = [build(f"{name}_part(m, n)", m=m, n=n) for name in ("first", "last")]
            corners = [build("X.T @ M @ Y", X=x, M=matrix, Y=y) for x in parts for y in parts]
            algebra = completed(proof, *corners)
            a, b, c, d = (normal.array_term(algebra.reduced(normal.array(x))[0], x.shape) for x in corners)
            values = {"A": a, "B": b, "C": c, "D": d, "m": m, "n": n}
            if "zeros" in (b.op, c.op):
                laws = proof.lemma(
                    "determinant.triangular", A=a, B=b if c.op == "zeros" else make("transpose", c), D=d
                )
                self._by_blocks(matrix, [laws[c.op != "zeros"]])
                return True
            self._equate_blocks(matrix, build("block([[A, B], [C, D]])", **values))
            pivots = [last for last, corner in enumerate((a, d)) if is_invertible(proof, corner)]
            for last in pivots:
                self._complement(a, b, c, d, last=bool(last))
            if not pivots and b.shape == a.shape:
                self._shear(a, b, c, d)
            return True
        return False

    def _equate_blocks(self, matrix: Node, blocks: Node) -> None:
        self._met.add(make("det", blocks))
        self._equate(matrix, blocks)

    def _complement(self, a: Node, b: Node, c: Node, d: Node, *, last: bool = False) -> None:
        """The determinant of [[a, b], [c, d]], by the Schur complement of a, or of d."""
        inverse, one = self._inverse(d if last else a), [identity(x.shape.sizes[0]) for x in (a, d)]
        values = {"A": a, "B": b, "C": c, "D": d, "Q": inverse}
        if last:
            upper = self._triangular(build("A - B @ Q @ C", **values), b, d)
            factors = [upper, self._triangular(one[0], build("(Q @ C).T", **values), one[1], lower=True)]
        else:
            lower = self._triangular(one[0], build("(C @ Q).T", **values), one[1], lower=True)
            factors = [lower, self._triangular(a, b, build("D - C @ Q @ B", **values))]
        self._by_blocks(build("block([[A, B], [C, D]])", **values), factors)

    def _shear(self, a: Node, b: Node, c: Node, d: Node) -> None:
        """Adding or taking one row of blocks, and undoing that on the columns, may clear a corner."""
        one, values = identity(a.shape.sizes[0]), {"A": a, "B": b, "C": c, "D": d}
        for sign in (ONE, neg(ONE)):
            if not self.normal.array(build("C + s*D - s*A - B", s=sign, **values)):
                middle = self._triangular(
                    build("A + s*B", s=sign, **values), b, build("D - s*B", s=sign, **values)
                )
                outer = [self._triangular(one, scale(x, one), one, lower=True) for x in (sign, neg(sign))]
                self._by_blocks(build("block([[A, B], [C, D]])", **values), [outer[0], middle, outer[1]])
                return

    def _triangular(self, a: Node, b: Node, d: Node, *, lower: bool = False) -> Node:
        return self.proof.lemma("determinant.triangular", A=a, B=b, D=d)[lower]

    def _by_blocks(self, matrix: Node, laws: list[Node]) -> None:
        """The matrix is the product of those whose determinants the laws give."""
        self._met.update(law.args[0] for law in laws)
        product = laws[0].args[0].args[0]
        for law in laws[1:]:
            product = make("matmul", product, law.args[0].args[0])
        self._equate(matrix, product)
        self.visit(*laws)
