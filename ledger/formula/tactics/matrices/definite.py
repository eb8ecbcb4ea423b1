"""Matrices that are semidefinite or invertible by the way they are built. Nothing here searches."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from ledger.formula.kernel.normal import Word, word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import MINUS_ONE, ZERO, Node, add, says, scale, size_term, sub, sym
from ledger.formula.tactics.matrices.words import (
    FORMS,
    ends,
    flipped,
    identity,
    is_square,
    is_vector,
    letters_of,
    word_in,
)
from ledger.formula.tactics.proof import Effort, Proof, Stuck, Tactic

FACTORED = {
    "matmul": ("determinant.product", "AB"),
    "transpose": ("determinant.transpose", "A"),
    "scale": ("determinant.multiple", "cA"),
    "neg": ("determinant.multiple", "A"),
    "inverse": ("determinant.inverse", "A"),
    "matrix_power": ("determinant.power", "Ap"),
}


def semidefinite_facts(proof: Proof) -> list[Node]:
    return [fact.args[0] for fact in proof.context.facts if fact.op == "psd"]


def by_construction(proof: Proof, claim: Node) -> None:
    proof.ensure_value(claim)
    if not is_semidefinite(proof, claim.args[0]):
        raise Stuck


def is_semidefinite(proof: Proof, matrix: Node) -> bool:
    """Show it if it is a sum of congruences of known semidefinite matrices, their inverses and powers."""
    return _in_either_form(proof, make("psd", matrix), matrix, _build)


def _in_either_form(proof: Proof, claim: Node, matrix: Node, tactic: Tactic) -> bool:
    """Try the tactic on the matrix as it is written, and on its normal form."""
    forms = dict.fromkeys([matrix, proof.context.normal.term(matrix)])
    return proof.holds(claim) or any(proof.attempt(claim, partial(_on, tactic, form)) for form in forms)


def _on(tactic: Tactic, matrix: Node, proof: Proof, _: Node) -> None:
    tactic(proof, matrix)


def _build(proof: Proof, matrix: Node) -> None:
    op, args = matrix.op, matrix.args
    if op in ("add", "hadamard"):
        for place, arg in enumerate(args):
            _need(proof, arg)
            if place:
                proof.lemma("psd.sum" if op == "add" else "psd.hadamard", A=add(*args[:place]), B=arg)
    elif op == "eye":
        proof.lemma("psd.identity", n=_size(matrix))
    elif op == "zeros":
        _build(proof, scale(ZERO, identity(matrix.shape.sizes[0])))
    elif op == "scale" and not proof.holds(says("<", args[0], ZERO)):
        _need(proof, args[1])
        proof.lemma("psd.multiple", c=args[0], A=args[1])
    elif op in ("inverse", "matrix_power"):
        _need(proof, args[0])
        proof.lemma("psd.inverse" if op == "inverse" else "psd.power", **dict(zip("Ap", args, strict=False)))
    elif op == "outer" and proof.holds(make("==", *args)):
        proof.lemma("psd.outer", x=args[0])
    elif op == "matmul":
        _build_product(proof, letters_of(matrix))
    else:
        raise Stuck


def _size(matrix: Node) -> Node:
    return size_term(matrix.shape.sizes[0])


def _need(proof: Proof, matrix: Node) -> None:
    if not is_semidefinite(proof, matrix):
        raise Stuck


def _build_product(proof: Proof, word: Word) -> None:
    form = proof.context.normal.array(word_term(word))
    if any(is_vector(atom) for letters in form for atom, _ in letters) and len(form) == 1:
        ((letters, value),) = form.items()
        column = word_term(letters[: len(letters) // 2])
        if is_vector(column):
            _build(proof, scale(value.term(), make("outer", column, column)))
            return
    for middle, outside in _congruences(proof, word):
        proof.lemma("psd.congruence", A=middle, X=outside)
        return
    raise Stuck


def _congruences(proof: Proof, word: Word) -> Iterator[tuple[Node, Node]]:
    """Each A >> 0 and X, such that the word is X.T @ A @ X. X is a vector if the word is a number."""
    normal = proof.context.normal

    def mirrors(place: int) -> bool:
        (first, flip), last = word[place], word[-1 - place]
        left, right = normal.array(first), normal.array(last[0])
        other = normal.transposed(right) if flip == last[1] else right
        return left.keys() == other.keys() and not any(left[key] - other[key] for key in left)

    depth = next((place for place in range(len(word) // 2) if not mirrors(place)), len(word) // 2)
    for cut in range(depth, 0, -1):
        rows = ends(word[-cut:])[0]
        middle = word_term(word[cut:-cut]) if word[cut:-cut] else rows and identity(rows)
        if middle and is_semidefinite(proof, middle):
            yield middle, word_term(word[-cut:])


def sign_forms(proof: Proof, atoms: Iterable[Node]) -> bool:
    """State that each of these quadratic forms and traces is not negative, if it plainly is not."""
    known = len(proof.context.facts)
    for atom in atoms:
        if atom.op in FORMS and not atom.random and not proof.holds(says(">=", atom, ZERO)):
            proof.attempt(says(">=", atom, ZERO), _sign_form)
    return len(proof.context.facts) > known


def note_vanishing(proof: Proof, form: Node) -> None:
    """Where the form of a semidefinite matrix is known to be zero, so is the image."""
    if form.op == "dot" and len(word_in(form)) > 2 and proof.holds(says("<=", form, ZERO)):
        for middle, vector in islice(_congruences(proof, word_in(form)), 1):
            if not proof.holds(build("A @ x == 0", A=middle, x=vector)):
                proof.lemma("psd.null", A=middle, x=vector)


def _sign_form(proof: Proof, claim: Node) -> None:
    word = word_in(claim.args[0])
    if claim.args[0].op == "dot":
        for middle, vector in _congruences(proof, word):
            proof.lemma("psd.form", A=middle, x=vector)
            return
        raise Stuck
    for turn in range(len(word)):
        turned = word[turn:] + word[:turn]
        for cut in range(len(word), 0, -1):
            first = word_term(turned[:cut])
            if is_square(first) and _is_mirrored(proof, turned[:cut]) and _is_mirrored(proof, turned[cut:]):
                second = word_term(turned[cut:]) if turned[cut:] else identity(first.shape.sizes[0])
                if is_semidefinite(proof, first) and is_semidefinite(proof, second):
                    proof.lemma("psd.trace", A=first, B=second)
                    return
    raise Stuck


def _is_mirrored(proof: Proof, word: Word) -> bool:
    return word == flipped(proof.context.normal, word)


def is_invertible(proof: Proof, matrix: Node) -> bool:
    """Show it if it is a product of invertible matrices, or exceeds a definite one."""
    if _is_built_invertible(proof, matrix):
        return True
    normal = proof.context.normal
    for known in semidefinite_facts(proof):
        if known.shape == matrix.shape:
            smaller = normal.term(sub(matrix, known))
            is_simpler = (
                len(normal.array(smaller)) == 1 or normal.array(known).keys() >= normal.array(matrix).keys()
            )
            if is_simpler and normal.array(smaller) and _is_definite(proof, smaller):
                _exceeds(proof, matrix, smaller)
                return True
    return False


def _is_definite(proof: Proof, matrix: Node) -> bool:
    return is_semidefinite(proof, matrix) and _is_built_invertible(proof, matrix)


def _is_built_invertible(proof: Proof, matrix: Node) -> bool:
    return _in_either_form(proof, says("!=", make("det", matrix), ZERO), matrix, _invert)


def _invert(proof: Proof, matrix: Node) -> None:
    op, args = matrix.op, matrix.args
    if op == "eye":
        proof.lemma("determinant.identity", n=_size(matrix))
    elif op == "add":
        for place, part in enumerate(args):
            if _is_definite(proof, part) and is_semidefinite(proof, add(*args[:place], *args[place + 1 :])):
                _exceeds(proof, matrix, part)
                return
    elif op in FACTORED:
        if not all(is_square(arg) and _is_built_invertible(proof, arg) for arg in args if arg.shape.sizes):
            raise Stuck
        equation = factor_determinant(proof, matrix)
        if op == "scale":
            proof.need(says("!=", args[0], ZERO), effort=Effort.LIGHT)
        proof.step("combine", says("!=", equation.args[0], ZERO), [[equation, sym(HOLE)]])


def factor_determinant(proof: Proof, matrix: Node) -> Node:
    """Cite the law for the determinant of a product, a multiple, a transpose, an inverse or a power."""
    name, symbols = FACTORED[matrix.op]
    sign = {"c": MINUS_ONE} if matrix.op == "neg" else {}
    return proof.lemma(name, **dict(zip(symbols, matrix.args, strict=True)), **sign)[0]


def _exceeds(proof: Proof, larger: Node, smaller: Node) -> None:
    proof.lemma("psd.determinant", A=smaller)
    (order,) = proof.lemma("psd.larger-determinant", A=larger, B=smaller)
    proof.step("combine", says(">", order.args[0], ZERO), [], [[[sub(*order.args)]]])
