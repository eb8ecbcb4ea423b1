"""That a determinant is not zero."""

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import FALSE, ZERO, Node, says, sym
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.definite import is_invertible, is_semidefinite, note_vanishing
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
            if not is_invertible(proof, part.args[0]) and claim is says(">", part, ZERO):
                _show_definite(proof, part)
            progress |= proof.context.signs.of(part) != before
    return progress


def _show_definite(proof: Proof, determinant: Node) -> None:
    (matrix,) = determinant.args
    if proof.holds(build("A.T == A", A=matrix)) and proof.show(make("psd", matrix)):
        proof.lemma("psd.determinant", A=matrix)
        proof.show(says("!=", determinant, ZERO))


def by_null_vector(proof: Proof, claim: Node) -> None:
    """A singular matrix sends some unit vector to zero."""
    matrix = claim.args[0].args[0]

    def refute(case: Proof, _: Node) -> None:
        (null,) = case.lemma("determinant.singular", A=matrix)
        square = build("A.T @ A", A=matrix)
        (unit,), vector = case.lemma("spectrum.unit", A=square), make("lowest", square)
        case.rewrite(unit)
        form = case.context.normal.term(build("dot(x, A @ x)", x=vector, A=matrix))
        if form.op == "dot":
            case.step(
                "combine", says("==", form, ZERO), [[null, make("dot", vector, sym(HOLE, vector.shape))]]
            )
        vanishes = build("x == 0", x=vector)
        note_vanishing(case, form)
        if reduce_to_zero(case, vanishes):
            frame = make("dot", vector, sym(HOLE, vector.shape))
            case.step("combine", FALSE, [[vanishes, frame]])
        else:
            solve(case, FALSE)

    proof.ensure_value(claim)
    prepare(proof, claim)
    proof.step("contradict", claim, by=[refute])
