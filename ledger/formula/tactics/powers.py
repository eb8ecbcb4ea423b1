"""Real powers of a matrix: under a change of basis, in a trace, and differentiated."""

from itertools import product

from ledger.formula.kernel.normal import word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import Node, num, says, sym
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.identities import completed, show_reduced
from ledger.formula.tactics.matrices.words import is_square, is_vector
from ledger.formula.tactics.proof import Proof


def simplify_powers(proof: Proof, claim: Node) -> bool:
    """Cite the laws that apply to the powers in the claim. Returns whether any did."""
    proof.tried.add("powers")
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    for part in outer_parts(claim):
        if part.op == "matrix_power" and (simpler := _simpler(proof, part)):
            proof.rewrite(simpler)
        elif part.op == "trace" and part.args[0].op == "matrix_power":
            proof.try_lemma("matrix_power.trace", A=part.args[0].args[0], p=part.args[0].args[1])
    for part in outer_parts(proof.context.normal.term(claim)):
        if part.op == "power_slope":
            _between_eigenvectors(proof, part)
    return len(proof.context.facts) > known


def _simpler(proof: Proof, power: Node) -> Node | None:
    """An equation that takes the power inside a conjugation, and joins it with a whole power there."""
    (base, exponent), normal = power.args, proof.context.normal
    if normal.term(power) is not normal.key(power) or base.op == "sym":
        return None
    algebra = completed(proof, base)
    form, _ = algebra.reduced(normal.array(base))
    if len(form) != 1 or next(iter(form.values())).rational() != 1:
        return None
    (word,) = form
    if len(word) > 2 and word[0][0] is word[-1][0] and word[0][1] != word[-1][1] and is_square(word[0][0]):
        outer, inner = word_term(word[:1]), word_term(word[1:-1])
        laws = proof.try_lemma("matrix_power.conjugate", A=inner, U=outer, p=exponent)
    elif len(word) > 1 and len(set(word)) == 1:
        inner = None
        laws = proof.try_lemma("matrix_power.iterated", A=word_term(word[:1]), q=num(len(word)), p=exponent)
    else:
        return None
    if not laws:
        return None
    (law,), hole = laws, sym(HOLE, base.shape)
    equations = [[law, hole]]
    if (reduced := show_reduced(proof, algebra, base)) is not base:
        proof.need(has_value(make("matrix_power", reduced, exponent)))
        equations.append([make("==", base, reduced), make("matrix_power", hole, exponent)])
    claim = make("==", power, law.args[1])
    proof.step("combine", claim, equations)
    if inner and (further := _simpler(proof, make("matrix_power", inner, exponent))):
        proof.rewrite(further)
    return claim


def _between_eigenvectors(proof: Proof, slope: Node) -> None:
    """The derivative of a power, between each two vectors that are known to be eigenvectors."""
    matrix, exponent, direction = slope.args
    normal = proof.context.normal
    equations = [fact.args for fact in proof.context.facts if fact.op == "==" and is_vector(fact.args[0])]
    pairs = [
        multiple.args
        for image, multiple in (*equations, *(sides[::-1] for sides in equations))
        if multiple.op == "scale"
        and multiple.shape.sizes[0] == matrix.shape.sizes[0]
        and normal.term(image) is normal.term(make("matmul", matrix, multiple.args[1]))
    ]
    for (s, x), (t, y) in product(pairs, repeat=2):
        name = (
            "matrix_power.daleckii-krein-tied"
            if proof.holds(says("==", s, t))
            else "matrix_power.daleckii-krein"
        )
        proof.try_lemma(name, A=matrix, H=direction, p=exponent, x=x, y=y, s=s, t=t)
