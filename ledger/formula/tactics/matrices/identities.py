"""Equations between arrays, and the simplest form of the numbers that are made of arrays."""

from ledger.formula.kernel.context import gap, is_comparison
from ledger.formula.kernel.normal import Array
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    FALSE,
    HALF,
    ZERO,
    Node,
    call,
    mul,
    neg,
    num,
    says,
    size_term,
    sym,
    walk,
)
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.matrices.completion import Algebra
from ledger.formula.tactics.matrices.definite import (
    factor_determinant,
    note_vanishing,
    semidefinite_facts,
    sign_forms,
)
from ledger.formula.tactics.matrices.laws import algebra_for, array_equations, growth
from ledger.formula.tactics.matrices.words import FORMS, is_matrix, is_square, is_vector, word_in
from ledger.formula.tactics.proof import Proof, Stuck
from ledger.formula.tactics.substitution import substitute_equations
from ledger.formula.tactics.vectors import substitute_arrays

_OF_ONE_MATRIX = ("det", "opnorm", "lambda_min", "inverse", "matrix_power")
_MOST_CONSEQUENCES = 12
_DEEPEST = 3  # of atoms inside atoms


def prepare(proof: Proof, claim: Node) -> None:
    """Make the normal form know all that it can: symmetries, definitions, and the lengths of vectors."""
    facts = proof.context.facts
    for matrix in semidefinite_facts(proof):
        if not proof.holds(make("==", make("transpose", matrix), matrix)):
            proof.lemma("psd.symmetric", A=matrix)
    for part in outer_parts(claim, *facts):
        if (
            part.op == "opnorm"
            and part.args[0].op == "outer"
            and proof.context.normal.term(part).op == "opnorm"
        ):
            proof.rewrite(proof.lemma("norm.outer", x=part.args[0].args[0], y=part.args[0].args[1])[0])
        if part.op == "ones" and proof.context.normal.term(part) is part:
            rows, columns = size_term(part.shape.sizes[0]), size_term(part.shape.sizes[-1])
            if is_matrix(part):
                proof.rewrite(*proof.lemma("matrix.all-ones", m=rows, n=columns))
            for size in (rows, columns):
                if not proof.holds(build("dot(ones(n), ones(n)) == n", n=size)):
                    proof.lemma("matrix.ones", n=size)
    square_known_norms(proof)
    for fact in relations(proof):
        if (
            fact.op in ("==", "<=")
            and fact.args[1] is ZERO
            and fact.args[0].op == "dot"
            and is_vector(fact.args[0].args[0])
        ):
            note_vanishing(proof, proof.context.normal.term(fact.args[0]))
    for equation in array_equations(proof):
        _invert_factors(proof, equation)
    substitute_arrays(proof)
    substitute_equations(proof, may_go=lambda atom: atom.op in FORMS)


def _invert_factors(proof: Proof, equation: Node) -> None:
    """Two square matrices whose product is the identity are invertible."""
    product, one = equation.args
    if one.op == "eye" and product.op == "matmul" and is_square(product.args[0]):
        determinants = [make("det", factor) for factor in product.args]
        if not any(proof.holds(says("!=", determinant, ZERO)) for determinant in determinants):
            laws = (
                factor_determinant(proof, product),
                *proof.lemma("determinant.identity", n=size_term(one.shape.sizes[0])),
            )
            frames = [
                [laws[0], neg(sym(HOLE))],
                [equation, make("det", sym(HOLE, one.shape))],
                [laws[1], sym(HOLE)],
            ]
            proof.step("combine", says("!=", mul(*determinants), ZERO), frames)


def square_known_norms(proof: Proof) -> None:
    """Say of its square what is known of a norm: its value, a plain bound on it, or that it is not zero."""
    for fact in relations(proof):
        left, right = fact.args
        for root in (side for side in fact.args if side.op == "pow" and side.args[1] is HALF):
            squared = says(fact.op, *(call("pow", side, num(2)) for side in fact.args))
            if fact.op == "==" and squared not in proof.context.facts:
                proof.step("combine", squared, [[fact, build("x**2", x=sym(HOLE))]])
            if fact.op == "<=" and root is left and not right.args and squared not in proof.context.facts:
                proof.step("combine", squared, [], [[[gap(fact), gap(fact)]], [[num(2), gap(fact), root]]])
            positive = says(">", root.args[0], ZERO)
            if not proof.holds(positive) and proof.holds(says(">", root, ZERO)):
                proof.step("combine", positive, [], [[[root, root]]])


def by_cofactors(proof: Proof, claim: Node) -> None:
    """The gap of an equation between arrays is a combination of those that are known."""
    proof.ensure_value(claim)
    prepare(proof, claim)
    if not reduce_to_zero(proof, claim) and not (simplify(proof, claim) and reduce_to_zero(proof, claim)):
        raise Stuck


def reduce_to_zero(proof: Proof, claim: Node) -> bool:
    if proof.holds(claim):
        return True
    algebra = algebra_for(proof, claim)
    rest, uses = algebra.normal.array(gap(claim)), []
    for _ in growth(proof, algebra, _heaviest(algebra, rest), share=3):
        rest, taken = algebra.reduced(rest)
        uses += taken
        if not rest:
            algebra.conclude(proof, claim, uses)
            return True
    return False


def _heaviest(algebra: Algebra, *arrays: Array) -> int:
    atoms = [atom for array in arrays for value in array.values() for atom in value.atoms()]
    words = [*(word for array in arrays for word in array), *(word_in(x) for x in atoms if x.op in FORMS)]
    return max(map(algebra.weight, words), default=0)


def completed(proof: Proof, *terms: Node) -> Algebra:
    """The rules for these terms, with as many of their consequences as the effort allows."""
    algebra = algebra_for(proof, *terms)
    arrays = [algebra.normal.array(part) for part in outer_parts(*terms) if part.op in (*FORMS, "matmul")]
    for _ in growth(proof, algebra, _heaviest(algebra, *arrays), share=1):
        pass
    return algebra


def show_reduced(proof: Proof, algebra: Algebra, term: Node) -> Node:
    """Show that the term equals what the rules make of it, and return that."""
    rest, uses = algebra.reduced(algebra.normal.array(term))
    if not uses:
        return term
    simpler = algebra.normal.array_term(rest, term.shape)
    algebra.conclude(proof, make("==", term, simpler), uses)
    return simpler


def simplify_forms(proof: Proof, claim: Node) -> bool:
    """Bring the inner products and traces to their simplest form, and note the plain signs."""
    proof.ensure_value(claim)
    before = proof.context.normal
    prepare(proof, claim)
    if claim.op == "==" and reduce_to_zero(proof, claim):
        return True
    changed = simplify(proof, claim) or proof.context.normal is not before
    atoms = proof.context.normal.number(gap(claim)).atoms() if is_comparison(claim) else []
    return sign_forms(proof, atoms) or changed


def relevant_to(proof: Proof, claim: Node) -> list[Node]:
    """The claim and the known relations, without those that only give the sign of some other determinant."""
    has_determinant = any(part.op == "det" for part in walk(claim))
    facts = [
        fact
        for fact in relations(proof)
        if has_determinant or fact.args[0].op != "det" or fact.args[1] is not ZERO
    ]
    return facts if claim is FALSE else [claim, *facts]


def simplify(proof: Proof, claim: Node) -> bool:
    """Rewrite each atom of the claim and of the known relations that the rules make simpler."""
    progress = False
    for _ in range(_DEEPEST):
        claims = relevant_to(proof, claim)
        forms = [proof.context.normal.term(side) for fact in claims for side in fact.args]
        if not (array_equations(proof) or any(part.op in (*FORMS, "matmul") for part in outer_parts(*forms))):
            break
        algebra = completed(proof, *claims)
        forms = forms if algebra.rules else []
        equations: list[Node] = []
        changed: set[Node] = set()
        for atom in outer_parts(*forms):
            is_open = atom.op in (*FORMS, *_OF_ONE_MATRIX) and changed.isdisjoint(walk(atom))
            if is_open and proof.holds(has_value(atom)) and (equation := _simpler(proof, algebra, atom)):
                equations.append(equation)
                changed.add(atom)
        seeds = [atom for atom in outer_parts(*forms) if atom.op in FORMS and _is_plain(atom)]
        for relation in algebra.equations_of_numbers(seeds)[:_MOST_CONSEQUENCES]:
            if not proof.holds(says("==", relation.array[()].term(), ZERO)):
                progress = bool(algebra.equation_of(proof, relation))
        if not equations:
            break
        proof.rewrite(*equations)
        progress = True
        if not any(
            not changed.isdisjoint(walk(*part.args)) for part in walk(*forms) if part.op in _OF_ONE_MATRIX
        ):
            break
    return progress


def _is_plain(form: Node) -> bool:
    """Whether it is an atom of the normal form, and no part of one that was left as written."""
    return all(atom.op not in ("add", "scale", "neg", "outer", "eye", "zeros") for atom, _ in word_in(form))


def _simpler(proof: Proof, algebra: Algebra, atom: Node) -> Node | None:
    term = atom if atom.op in FORMS else atom.args[0]
    simpler = show_reduced(proof, algebra, term)
    if simpler is term or atom in walk(simpler):
        return None
    equation = make("==", term, simpler)
    if term is atom:
        return equation
    if atom.op in ("inverse", "matrix_power"):
        proof.step(
            "combine",
            build("det(A) == det(B)", A=term, B=simpler),
            [[equation, make("det", sym(HOLE, term.shape))]],
        )
    frame, other = (atom.with_args((arg, *atom.args[1:])) for arg in (sym(HOLE, term.shape), simpler))
    claim = says("==", atom, other)
    shown = proof.attempt(claim, lambda inner, _: inner.step("combine", claim, [[equation, frame]]))
    return claim if shown else None
