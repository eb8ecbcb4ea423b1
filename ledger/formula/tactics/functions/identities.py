"""The tactics that use the laws of the named functions."""

from itertools import accumulate

from ledger.formula.effort import Exhausted
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import FALSE, ZERO, Node, negation, says, walk
from ledger.formula.tactics.functions import angles, factorials, families, integers, parts, powers
from ledger.formula.tactics.functions.dependence import by_annihilator, by_exponentiating, may_be_zero
from ledger.formula.tactics.functions.simplifier import Simplifier, joined
from ledger.formula.tactics.logic import either_way, relations, take_whole_steps
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.substitution import substitute_equations

_MOST_WORK, _MOST_SPLITS, _MOST_SOLVED = 80_000, 3, 8
# These laws keep what is real evidently so.
_BASIC = joined(angles.LAWS, powers.LAWS, parts.LAWS, factorials.LAWS, families.LAWS, integers.LAWS)
_FOR_ORDERS = joined(factorials.QUOTIENTS, parts.CARTESIAN)
# Each stage of an identity adds laws that unfold more definitions, and so lose more of what was known.
_STAGES = (
    joined(_BASIC, parts.MODULI),
    joined(angles.BY_EXP, factorials.DEFINITIONS, families.DEFINITIONS, integers.LATTICE),
    joined(angles.BY_LOG, integers.BY_GCD),
    parts.BY_CONJUGATES,
    parts.CARTESIAN,
)
_LAWS_BY_STAGE = tuple(accumulate(_STAGES, joined))


def simplify(proof: Proof, *terms: Node) -> bool:
    """Give the functions in these numbers canonical forms, in which what is real stays so.

    Terms that are to be compared go in one call. Returns whether any normal form has changed.
    """
    s = Simplifier(proof, [term for term in terms if proof.holds(has_value(term))])
    changed = s.run(_BASIC)
    angles_are_tied = any(
        part.op in ("sin", "cos", "tan") and part.free for part in walk(*_hypotheses(proof))
    )
    further = joined(_FOR_ORDERS, angles.ADDITION) if angles_are_tied else _FOR_ORDERS
    return (any(atom.op in further for atom in s.atoms) and s.run(joined(_BASIC, further))) or changed


def simplify_for(proof: Proof, claim: Node) -> bool:
    """Simplify the claim and the known relations, for the tactics that come after."""
    proof.ensure_value(claim)
    normal, known = proof.context.normal, len(proof.context.facts)
    terms = [gap(relation) for relation in (claim, *relations(proof)) if relation is not FALSE]
    try:
        with proof.limited(_MOST_WORK):
            if claim.op != "==":
                integers.bound_divisors(proof, claim)
            bounded = len(proof.context.facts) > known
            return simplify(proof, *(term for term in terms if normal.number(term))) or bounded
    except (Exhausted, RecursionError):
        return True  # the steps that it did make stand


def _hypotheses(proof: Proof) -> list[Node]:
    """The known equations that normal forms do not already have."""
    normal = proof.context.normal
    return [fact for fact in relations(proof) if fact.op == "==" and normal.number(gap(fact))]


def by_identities(proof: Proof, claim: Node) -> None:
    """Show an equation by giving its sides one canonical form."""
    proof.ensure_value(claim)
    s = Simplifier(proof, [gap(claim)])
    if not (claim.free or may_be_zero(s, gap(claim))):
        raise Stuck
    if proof.effort > Effort.LIGHT:
        substitute_equations(proof, may_go=lambda atom: atom.op == "sym")
        s.relations = _hypotheses(proof)
    _by_stages(s, claim, _MOST_SPLITS if proof.effort > Effort.LIGHT else 0)


def _by_stages(s: Simplifier, claim: Node, splits: int) -> None:
    proof, laws = s.proof, _LAWS_BY_STAGE[0]
    for stage, (added, laws) in enumerate(zip(_STAGES, _LAWS_BY_STAGE, strict=True)):
        is_new = not stage or any(atom.op in added for atom in s.atoms)
        if is_new and (s.run(laws) or not stage) and _is_settled(s, claim):
            return
    for _ in range(_MOST_SOLVED):
        if not s.solve_a_relation():
            break
        s.run(laws)
        if _is_settled(s, claim):
            return
    open_wishes = (wish for wish in s.wishes if wish.free and proof.holds(has_value(wish)))
    wish = next(
        (wish for wish in open_wishes if not (proof.holds(wish) or proof.holds(negation(wish)))), None
    )
    if not (wish and splits):
        raise Stuck

    def in_case(case: Proof, _: Node) -> None:
        if not case.holds(FALSE):
            take_whole_steps(case, claim)
            substitute_equations(case, may_go=lambda atom: atom.op == "sym")
            inner = Simplifier(case, s.terms)
            inner.relations = list(s.relations)
            _by_stages(inner, claim, splits - 1)

    either_way(proof, claim, wish, in_case, in_case)


def _is_settled(s: Simplifier, claim: Node) -> bool:
    (difference,) = s.terms
    return s.proof.holds(claim) or any(
        s.proof.attempt(
            says("==", difference, ZERO),
            lambda inner, _, finish=finish: finish(Simplifier(inner, []), difference),  # type: ignore[misc]
        )
        for finish in (by_annihilator, by_exponentiating, integers.by_divisibility)
    )
