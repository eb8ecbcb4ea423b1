"""Use what is known of all indices at the indices that a claim mentions."""

from collections.abc import Iterable

from ledger.formula.kernel.context import in_range
from ledger.formula.language.terms import (
    FALSE,
    RELATIONS,
    Node,
    body_at,
    literal,
    negation,
    num,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.proof import Proof

_MOST_INSTANCES = 24


def instantiate_for(proof: Proof, claim: Node) -> int:
    """Match each ForAll's indexed terms with the claim's. Returns how many facts that gave."""
    count, facts = 0, list(proof.context.facts)
    stated = [fact for fact in facts if fact.op in RELATIONS]
    wanted = _indexed(outer_parts(claim)) or (_indexed(outer_parts(*stated)) if claim is FALSE else [])
    # A recurrence is followed back from a small fixed index.
    wanted += [
        (owner, num(k)) for owner, index in wanted for k in range(min(literal(index) or 0, _MOST_INSTANCES))
    ]
    for fact in facts:
        if fact.op == "ForAll":
            patterns = [
                (owner, index) for owner, index in _indexed(walk(fact.args[0])) if index.free & {fact.name}
            ]
            indices = (
                _solved(proof, fact, pattern, index)
                for owner, index in wanted
                for own, pattern in patterns
                if own == owner
            )
            for index in dict.fromkeys(filter(None, indices)):
                count += count < _MOST_INSTANCES and instantiate(proof, fact, index)
    return count


def _indexed(parts: Iterable[Node]) -> list[tuple[object, Node]]:
    """Each term of a sequence, unit vector and sum: what it belongs to, and its index."""
    found: dict[tuple[object, Node], None] = {}
    for part in parts:
        if part.op in ("term", "basis", "Sum"):
            found[part.args[0] if part.op == "term" else (part.op, part.shape), part.args[-1]] = None
    return list(found)


def _solved(proof: Proof, fact: Node, pattern: Node, index: Node) -> Node | None:
    """The value of the variable at which the pattern is the index, if it is the variable plus a constant."""
    normal = proof.context.normal
    offset = normal.number(sub(pattern, sym(fact.name)))
    return normal.term(sub(index, offset.term())) if offset.rational() is not None else None


def instantiate(proof: Proof, fact: Node, index: Node) -> bool:
    """Whether the index is in range, and gave a new fact."""
    if body_at(fact, index) in proof.context.facts:
        return False
    for bound in in_range(fact, index):
        may_follow = index.free and bound.op != "integer" and not proof.holds(negation(bound))
        if not (proof.holds(bound) or (may_follow and proof.attempt(bound, by_linear_combination))):
            return False
    proof.step("instance", fact, index)
    return True


def instantiate_all(proof: Proof, index: Node) -> None:
    for fact in list(proof.context.facts):
        if fact.op == "ForAll" and all(map(proof.holds, in_range(fact, index))):
            instantiate(proof, fact, index)
