"""That a determinant is not zero."""

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import FALSE, ZERO, Node, says, sym
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.definite import is_invertible, is_semidefinite
from ledger.formula.tactics.matrices.identities import prepare, reduce_to_zero
from ledger.formula.tactics.proof import Proof, solve


def sign_determinants(proof: Proof, claim: Node) -> bool:
    """Find the sign of each determinant in the claim, as far as it is plain."""
    proof.ensure_value(claim)
    prepare(proof, claim)
    progress = False
    for part in outer_parts(gap(claim)):
        if part.op == "det" and not proof.holds(says(">", part, ZERO)):
            before = proof.context.signs.of(part)
            if is_semidefinite(proof, part.args[0]) and not proof.holds(says(">=", part, ZERO)):
                proof.lemma("psd.determinant", A=part.args[0])
            is_invertible(proof, part.args[0])
            progress |= proof.context.signs.of(part) != before
    return progress


def by_null_vector(proof: Proof, claim: Node) -> None:
    """A singular matrix sends some unit vector to zero."""
    matrix = claim.args[0].args[0]

    def refute(case: Proof, _: Node) -> None:
        case.lemma("determinant.singular", A=matrix)
        square = build("A.T @ A", A=matrix)
        (unit,), vector = case.lemma("spectrum.unit", A=square), make("lowest", square)
        case.rewrite(unit)
        vanishes = build("x == 0", x=vector)
        if reduce_to_zero(case, vanishes):
            frame = make("dot", vector, sym(HOLE, vector.shape))
            case.step("combine", FALSE, [[vanishes, frame]])
        else:
            solve(case, FALSE)

    proof.ensure_value(claim)
    prepare(proof, claim)
    proof.step("contradict", claim, by=[refute])
