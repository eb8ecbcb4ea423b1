"""Taking inverses reverses the order of definite matrices."""

from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import Node, call, scale, sub
from ledger.formula.tactics.matrices.definite import is_invertible, is_semidefinite
from ledger.formula.tactics.matrices.identities import prepare
from ledger.formula.tactics.proof import Proof, Stuck


def _inverse(matrix: Node) -> Node:
    if matrix.op == "scale":
        return scale(call("inv", matrix.args[0]), _inverse(matrix.args[1]))
    return matrix.args[0] if matrix.op == "inverse" else make("inverse", matrix)


def by_inverting(proof: Proof, claim: Node) -> None:
    """A - B is (A - B) @ inv(A) @ (A - B) + B @ (inv(B) - inv(A)) @ B."""
    (difference,) = claim.args
    if difference.op != "add" or len(difference.args) != 2 or difference.args[1].op != "neg":
        raise Stuck
    sides = difference.args[0], difference.args[1].args[0]
    cores = (side.args[1] if side.op == "scale" else side for side in sides)
    if not any(core.op == "inverse" and core.args[0].op == "add" for core in cores):
        raise Stuck
    proof.ensure_value(claim)
    prepare(proof, claim)
    if not all(is_semidefinite(proof, side) and is_invertible(proof, side) for side in sides):
        raise Stuck
    smaller, larger = map(_inverse, sides)
    proof.need(make("psd", smaller), make("psd", sub(larger, smaller)))
    parts = (smaller, difference), (sub(larger, smaller), sides[1])
    first, second = (proof.lemma("psd.congruence", A=a, X=x)[0].args[0] for a, x in parts)
    (total,) = proof.lemma("psd.sum", A=first, B=second)
    proof.need(build("A == B", A=difference, B=total.args[0]))
    proof.lemma("psd.equal", A=difference, B=total.args[0])
