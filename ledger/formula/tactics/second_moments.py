"""Take the fixed vectors out of the mean of a product of two linear forms in random vectors."""

from ledger.formula.kernel.context import gap
from ledger.formula.language.terms import Node, literal
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.words import is_vector
from ledger.formula.tactics.proof import Proof


def use_second_moments(proof: Proof, claim: Node) -> bool:
    proof.ensure_value(claim)
    equations: list[Node] = []
    for mean in outer_parts(proof.context.normal.term(gap(claim))):
        factors = _factors(mean.args[0]) if mean.op == "mean" else ()
        if len(factors) == 2 and (first := _linear_form(factors[0])):
            values = dict(zip("xX", first, strict=True))
            if is_vector(factors[1]):
                equations += proof.try_lemma("second_moment.vector", **values, Y=factors[1])
            elif second := _linear_form(factors[1]):
                equations += proof.try_lemma("second_moment.number", **values, y=second[0], Y=second[1])
    if equations:
        proof.rewrite(*equations)
    return bool(equations)


def _factors(body: Node) -> tuple[Node, ...]:
    if body.op == "pow" and literal(body.args[1]) == 2:
        return body.args[:1] * 2
    return body.args if body.op in ("mul", "scale") else ()


def _linear_form(node: Node) -> list[Node] | None:
    """The fixed vector and the random one, if it is the inner product of such a pair."""
    if node.op != "dot" or node.args[0].random == node.args[1].random:
        return None
    return sorted(node.args, key=lambda side: side.random)
