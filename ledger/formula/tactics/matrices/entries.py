"""Arrays of a small fixed size, written out by their entries."""

from functools import reduce
from itertools import product

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make, sized
from ledger.formula.language.terms import (
    ZERO,
    Node,
    Size,
    add,
    neg,
    num,
    says,
    scale,
    shaped,
    substitute,
    sym,
)
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.matrices.laws import array_equations
from ledger.formula.tactics.matrices.words import FORMS, identity, is_matrix, is_vector, word_in
from ledger.formula.tactics.proof import Proof, Stuck

LARGEST = 4
_DETERMINANTS = {1: "determinant.one-row", 2: "determinant.two-rows", 3: "determinant.three-rows"}
_ENTRIES = {
    ("ones", True): "matrix.entry-of-ones",
    ("hadamard", True): "matrix.entrywise-vectors",
    ("hadamard", False): "matrix.entrywise-matrices",
    ("diag", True): "matrix.diagonal-of",
    ("diag", False): "matrix.on-the-diagonal",
}


def _units(size: Size) -> list[Node]:
    return [sized("basis", shaped(size), num(index + 1)) for index in range(size.extra)]


def _is_small(size: Size | None) -> bool:
    return size is not None and not size.names and size.extra <= LARGEST


def _entries(array: Node) -> list[Node]:
    rows, *columns = map(_units, array.shape.sizes)
    images = [make("matmul", array, unit) for unit in columns[0]] if columns else [array]
    return [make("dot", row, image) for image, row in product(images, rows)]


def by_entries(proof: Proof, claim: Node) -> None:
    """Two arrays are equal if all their entries are."""
    proof.ensure_value(claim)
    difference, shape = gap(claim), claim.args[0].shape
    if not all(map(_is_small, shape.sizes)):
        raise Stuck
    equations = [says("==", entry, ZERO) for entry in _entries(difference)]
    _write_out(proof, *equations)
    proof.need(*equations)
    rows, *columns = map(_units, shape.sizes)
    units = [make("outer", row, column) for column, row in product(columns[0], rows)] if columns else rows
    frames = [[equation, scale(sym(HOLE), unit)] for equation, unit in zip(equations, units, strict=True)]
    holes, resolution = (
        [sym(HOLE, shaped(size, size)) for size in shape.sizes],
        _resolution(proof, shape.sizes[0]),
    )
    frames.append([resolution, make("matmul", holes[0], difference)])
    if columns:
        frame = build("J @ A @ H", J=resolution.args[1], A=difference, H=holes[1])
        frames.append([_resolution(proof, shape.sizes[1]), frame])
    proof.step("combine", claim, frames)


def write_out_fixed_sizes(proof: Proof, claim: Node) -> bool:
    proof.ensure_value(claim)
    before = proof.context.normal
    _write_out(proof, claim)
    return proof.context.normal is not before


def _resolution(proof: Proof, size: Size) -> Node:
    """The identity is the sum of the outer squares of the unit vectors."""
    equation = make("==", identity(size), add(*(make("outer", unit, unit) for unit in _units(size))))
    if equation not in proof.context.facts:
        (law,) = proof.lemma("matrix.unit-vectors", n=num(size.extra))
        proof.step("combine", equation, [[law, sym(HOLE, law.args[0].shape)]])
    return equation


def _write_out(proof: Proof, *claims: Node) -> None:
    """Rewrite every determinant, trace and inner product of a small size to a polynomial in entries."""
    proof.tried.add("entries")
    for part in outer_parts(*claims):
        is_inverse = part.op == "inverse" and not part.shape.sizes[0].names and proof.holds(has_value(part))
        normal = proof.context.normal
        if (
            is_inverse
            and part.shape.sizes[0].extra in _DETERMINANTS
            and normal.term(part) is normal.key(part)
        ):
            _write_out_inverse(proof, part)
    for equation in array_equations(proof):
        if all(map(_is_small, equation.args[0].shape.sizes)) and proof.context.normal.array(gap(equation)):
            hole = sym(HOLE, equation.args[0].shape)
            for left, right, frame in zip(*map(_entries, (*equation.args, hole)), strict=True):
                proof.step("combine", says("==", left, right), [[equation, frame]])
    terms, done = [*claims, *relations(proof)], set()
    while True:
        forms = [proof.context.normal.term(side) for term in terms for side in term.args]
        atoms = [part for part in outer_parts(*forms) if part.op in (*FORMS, "det") and part not in done]
        done.update(atoms)
        equations = [law for atom in atoms if proof.holds(has_value(atom)) and (law := _law(proof, atom))]
        if not equations:
            return
        proof.rewrite(*{law.args[0]: law for law in equations}.values())


def _law(proof: Proof, atom: Node) -> Node | None:
    """One step towards entries, if the atom is not one yet."""
    if proof.context.normal.term(atom) is not atom:
        return None
    matrix = atom.args[0]
    if atom.op != "dot":
        size = matrix.shape.sizes[0]
        if atom.op == "det":
            name = None if size.names else _DETERMINANTS.get(size.extra)
            return proof.lemma(name, A=matrix)[0] if name else None
        frame = make("trace", make("matmul", sym(HOLE, matrix.shape), matrix))
        return _inserted(proof, atom, frame, size) if _is_small(size) else None
    word = word_in(atom)
    for cut in range(1, len(word)):
        tail = reduce(_times, reversed(word[cut:-1]), word[-1][0])
        size = tail.shape.sizes[0]
        if _is_small(size) and word[cut - 1][0].op != "basis" and tail.op != "basis":
            image = make("matmul", sym(HOLE, shaped(size, size)), tail)
            return _inserted(
                proof, atom, make("dot", word[0][0], reduce(_times, reversed(word[1:cut]), image)), size
            )
    return _of_entry(proof, atom)


def _times(right: Node, letter: tuple[Node, bool]) -> Node:
    return make("matmul", make("transpose", letter[0]) if letter[1] else letter[0], right)


def _inserted(proof: Proof, atom: Node, frame: Node, size: Size) -> Node:
    resolution = _resolution(proof, size)
    value = proof.context.normal.term(substitute(frame, {HOLE: resolution.args[1]}))
    proof.step("combine", says("==", atom, value), [[resolution, frame]])
    return says("==", atom, value)


def _of_entry(proof: Proof, entry: Node) -> Node | None:
    """The entry of a diagonal matrix, or of a product that is taken entry by entry."""
    word = word_in(entry)
    letters = [letter for letter in word if letter[0].op != "basis"]
    if len(letters) != 1 or not all(map(_is_small, letters[0][0].shape.sizes)):
        return None
    ((array, is_flipped),), indices = letters, [x.args[0] for x, _ in word if x.op == "basis"]
    name = _ENTRIES.get((array.op, is_vector(array)))
    if name is None:
        return None
    place = dict(zip("ij", indices[::-1] if is_flipped else indices, strict=False))
    if array.op == "diag" and is_matrix(array) and place["i"] is not place["j"]:
        name = "matrix.off-the-diagonal"
    values = dict(zip("xy", array.args, strict=False)) | (
        {} if array.args else {"n": num(array.shape.sizes[0].extra)}
    )
    return proof.lemma(name, **values, **place)[0]


def _write_out_inverse(proof: Proof, inverse: Node) -> None:
    """Guess the adjugate by the recursion of Faddeev and LeVerrier, and check it."""
    (matrix,), size = inverse.args, inverse.shape.sizes[0]
    adjugate = one = identity(size)
    for step in range(1, size.extra):
        adjugate = build("trace(A @ B)/k*J - A @ B", A=matrix, B=adjugate, k=num(step), J=one)
    guess = build("B/det(A)", A=matrix, B=adjugate)
    check = build("A @ B == J", A=matrix, B=guess, J=one)
    proof.step("have", check, by=[by_entries])
    law, hole = proof.lemma("matrix.inverse", A=matrix)[1], sym(HOLE, matrix.shape)
    frames = [[law, make("matmul", hole, guess)], [check, neg(make("matmul", inverse, hole))]]
    proof.step("combine", make("==", inverse, guess), frames)
    proof.rewrite(make("==", inverse, guess))
