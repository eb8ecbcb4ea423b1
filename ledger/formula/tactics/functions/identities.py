"""The tactics that use the laws of the named functions."""

from ledger.formula.effort import Exhausted
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import FALSE, ZERO, Node, says
from ledger.formula.tactics.functions import powers
from ledger.formula.tactics.functions.constants import by_annihilator, by_exponentiating, may_be_zero
from ledger.formula.tactics.functions.simplifier import Simplifier, joined
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.proof import Proof, Stuck

_MOST_WORK = 80_000
_BASIC = joined(powers.LAWS)


def simplify(proof: Proof, *terms: Node) -> bool:
    """Give the functions in these numbers canonical forms, in which what is real stays so.

    Terms that are to be compared go in one call. Returns whether any normal form has changed.
    """
    return Simplifier(proof, [term for term in terms if proof.holds(has_value(term))]).run(_BASIC)


def simplify_for(proof: Proof, claim: Node) -> bool:
    """Simplify the claim and the known relations, for the tactics that come after."""
    proof.ensure_value(claim)
    terms = [gap(relation) for relation in (claim, *relations(proof)) if relation is not FALSE]
    try:
        with proof.limited(_MOST_WORK):
            return simplify(proof, *terms)
    except (Exhausted, RecursionError):
        return True  # the steps that it did make stand


def by_identities(proof: Proof, claim: Node) -> None:
    """Show an equation by giving its sides one canonical form."""
    proof.ensure_value(claim)
    difference = gap(claim)
    simplifier = Simplifier(proof, [difference])
    if not (claim.free or may_be_zero(simplifier, difference)):
        raise Stuck
    simplifier.run(_BASIC)
    if proof.holds(claim):
        return
    for finish in (by_annihilator, by_exponentiating):
        if proof.attempt(
            says("==", difference, ZERO),
            lambda inner, _, finish=finish: finish(Simplifier(inner, []), difference),  # type: ignore[misc]
        ):
            return
