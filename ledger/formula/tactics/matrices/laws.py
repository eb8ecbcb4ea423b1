"""The equations between arrays that hold at one place in a proof, as a system of rules."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement

from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import minus
from ledger.formula.language.terms import MINUS_ONE, NUMBER, ONE, ZERO, Node, add, says, size_term
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.completion import Algebra
from ledger.formula.tactics.matrices.definite import is_semidefinite, sign_forms
from ledger.formula.tactics.matrices.words import is_matrix
from ledger.formula.tactics.proof import Effort, Proof
from ledger.formula.theory.lemmas import lemma_named

_WORK = {Effort.LIGHT: 15_000, Effort.QUICK: 25_000, Effort.THOROUGH: 200_000}
_MOST_POWERS, _MOST_DIAGONALS = 8, 4


def array_equations(proof: Proof) -> list[Node]:
    return [fact for fact in proof.context.facts if fact.op == "==" and fact.args[0].shape != NUMBER]


def algebra_for(proof: Proof, *terms: Node) -> Algebra:
    """The known equations, and the laws of the operations in them and in these terms."""
    algebra, equations = Algebra(proof, partial(_is_nonzero, proof)), array_equations(proof)
    for equation in equations:
        algebra.add(equation)
    parts = list(outer_parts(*terms, *equations))
    inverted = [part.args[0] for part in parts if part.op == "inverse" and proof.holds(has_value(part))]
    # A matrix that is known to be invertible can be cancelled, though its inverse is written nowhere.
    inverted += [
        part.args[0]
        for part in outer_parts(*proof.context.facts)
        if part.op == "det" and equations and proof.holds(says("!=", part, ZERO))
    ]
    for matrix in {algebra.normal.term(matrix): matrix for matrix in inverted}.values():
        _add_lemma(algebra, "matrix.inverse", A=matrix, n=size_term(matrix.shape.sizes[0]))
    for first, last in dict.fromkeys(block_sizes(parts)):
        _add_lemma(algebra, "matrix.blocks", m=first, n=last)
    _add_powers(proof, algebra, parts)
    diagonals = [part.args[0] for part in parts if part.op == "diag" and is_matrix(part)][:_MOST_DIAGONALS]
    for x, y in combinations_with_replacement(diagonals, 2):
        if x.shape == y.shape:
            _add_lemma(algebra, "matrix.diagonals-commute", x=x, y=y)
    for part in parts if diagonals else ():
        for x, y in (part.args, part.args[::-1]) if part.op == "hadamard" else ():
            if x in diagonals:
                _add_lemma(algebra, "matrix.diagonal-times", x=x, y=y)
    return algebra


def block_sizes(parts: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
    for part in parts:
        if part.op in ("first_part", "last_part") and (other := minus(*part.shape.sizes)):
            own = part.shape.sizes[1]
            first, last = (own, other) if part.op == "first_part" else (other, own)
            yield size_term(first), size_term(last)


def _add_lemma(algebra: Algebra, name: str, **values: Node) -> None:
    """Its lines become relations, and it is cited only if one of them is used."""
    row = lemma_named(name)
    assert row
    for line in row.formula:
        algebra.add(build(line, **values), lambda proof: proof.lemma(name, **values))


def _is_nonzero(proof: Proof, value: Ratio) -> bool:
    for factor, _ in value.ring.factors(value.top)[1]:
        claim = says("!=", value.ring.polynomial_term(factor), ZERO)
        if not proof.holds(claim):
            sign_forms(proof, value.ring.atoms_of(factor))
            orders = (says(order, *claim.args) for order in "><")
            if not proof.holds(claim) and not any(
                proof.attempt(order, by_linear_combination, Effort.LIGHT, 8000) for order in orders
            ):
                return False
    return True


def growth(proof: Proof, algebra: Algebra, heaviest: int, share: int) -> Iterator[None]:
    """Yield before the first rule and after each, for words of about this weight and some shares of work."""
    yield
    least = proof.context.budget.left - share * _WORK[proof.effort]
    while algebra.grow(max(heaviest, algebra.heaviest) + 3 + 2 * proof.effort, least):
        yield


def _add_powers(proof: Proof, algebra: Algebra, parts: Sequence[Node]) -> None:
    """The product of each two powers of one matrix."""
    normal = algebra.normal
    bases: dict[Node, dict[Node, None]] = {}
    for part in parts:
        if part.op == "matrix_power" and proof.holds(has_value(part)):
            bases.setdefault(normal.term(part.args[0]), {ONE: None})[normal.term(part.args[1])] = None
    for base, exponents in bases.items():
        if any(part.op == "inverse" and normal.term(part.args[0]) is base for part in parts):
            exponents[MINUS_ONE] = None
        whole = all(proof.holds(says("integer", exponent)) for exponent in exponents)
        if not whole and not is_semidefinite(proof, base):
            continue
        name = "matrix.whole-powers" if whole else "matrix.real-powers"
        invertible = proof.holds(build("det(A) != 0", A=base))
        written = [p for p in exponents if invertible or proof.holds(says(">=", p, ZERO))]
        sums = (
            [] if whole else [normal.term(add(p, q)) for p in written for q in written if ONE not in (p, q)]
        )
        for p in list(dict.fromkeys([*written, *sums]))[:_MOST_POWERS]:
            for first, second in dict.fromkeys(pair for q in written for pair in ((p, q), (q, p))):
                # A product that leads to no power at hand would only make the completion endless.
                totals = (normal.term(add(first, second, more)) for more in (ZERO, *written))
                is_wanted = not whole or any(total is ZERO or total in written for total in totals)
                _add_lemma(algebra, name if is_wanted else "matrix.powers-commute", A=base, p=first, q=second)
