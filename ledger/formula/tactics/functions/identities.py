"""The tactics that use the laws of the named functions."""

from contextlib import suppress
from itertools import accumulate

from ledger.formula.effort import Exhausted
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import (
    FALSE,
    ORDERS,
    ZERO,
    Node,
    any_of,
    call,
    literal,
    negation,
    says,
    sym,
    walk,
)
from ledger.formula.tactics.functions import angles, factorials, families, integers, parts, powers
from ledger.formula.tactics.functions.dependence import (
    by_annihilator,
    by_exponentiating,
    by_square_root,
    may_be_zero,
)
from ledger.formula.tactics.functions.simplifier import Simplifier, joined
from ledger.formula.tactics.logic import either_way, outer_parts, relations, take_whole_steps
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve
from ledger.formula.tactics.substitution import substitute_equations

_MOST_WORK, _MOST_SPLITS, _MOST_SOLVED = 80_000, 3, 8
# These laws keep what is real evidently so.
_BASIC = joined(angles.LAWS, powers.LAWS, parts.LAWS, factorials.LAWS, families.LAWS, integers.LAWS)
_OF_PARTS = {"re": parts.LAWS["re"], "floor": integers.LAWS["floor"]}
_FOR_ORDERS = joined(angles.QUOTIENTS, factorials.QUOTIENTS, parts.CARTESIAN)
# Each stage of an identity adds laws that unfold more definitions, and so lose more of what was known.
_STAGES = (
    joined(_BASIC, parts.MODULI),
    joined(angles.BY_EXP, factorials.DEFINITIONS, families.DEFINITIONS, integers.LATTICE),
    joined(angles.BY_LOG, integers.BY_GCD),
    families.CLOSED_FORMS,
    parts.BY_CONJUGATES,
    parts.CARTESIAN,
)
_LAWS_BY_STAGE = tuple(accumulate(_STAGES, joined))


def simplify(proof: Proof, *terms: Node) -> bool:
    """Give the functions in these numbers canonical forms, in which what is real stays so.

    Terms that are to be compared go in one call. Returns whether any normal form has changed.
    """
    s = Simplifier(proof, [term for term in terms if proof.holds(has_value(term))])
    equations = (fact for fact in relations(proof) if fact.op == "==")
    angles_are_tied = any(part.op in ("sin", "cos", "tan") and part.free for part in walk(*equations))
    changed = s.run(_BASIC)
    further = joined(_FOR_ORDERS, angles.ADDITION) if angles_are_tied else _FOR_ORDERS
    return (any(atom.op in further for atom in s.atoms) and s.run(joined(_BASIC, further))) or changed


def simplify_for(proof: Proof, claim: Node) -> bool:
    """Simplify the claim and the known relations, for the tactics that come after."""
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    with suppress(Exhausted, RecursionError), proof.limited(_MOST_WORK):  # the steps that it did make stand
        _take_logarithms(proof, claim)
        if claim.op in ORDERS:
            parts.state_bounds(Simplifier(proof, []), claim)
            integers.state_bounds(Simplifier(proof, []), claim)
        terms = [gap(relation) for relation in (claim, *relations(proof)) if relation is not FALSE]
        simplify(proof, *terms)
    return len(proof.context.facts) > known


def simplify_parts(proof: Proof, claim: Node) -> bool:
    """For the side conditions of the named functions, which speak of real parts and of integers."""
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    options = [
        fact
        for fact in proof.context.facts
        if fact.op == "or" and (claim is FALSE or not fact.free.isdisjoint(claim.free))
    ]
    compared = (part for fact in (claim, *options, *relations(proof)) for part in outer_parts(fact))
    terms = [part for part in compared if part.op in ("re", "floor") and proof.holds(has_value(part))]
    Simplifier(proof, terms).run(_OF_PARTS)
    for fact in options:
        left = [option for option in fact.args if not proof.holds(negation(option))]
        if len(left) <= 1 and not any(map(proof.holds, left)):
            proof.step("cases", any_of(*left), fact, by=[lambda *_: None] * len(fact.args))
    return len(proof.context.facts) > known


def _hypotheses(proof: Proof) -> list[Node]:
    """The known equations that normal forms do not already have."""
    normal = proof.context.normal
    return [fact for fact in relations(proof) if fact.op == "==" and normal.number(gap(fact))]


def _take_logarithms(proof: Proof, claim: Node) -> None:
    """Of equations between positive products, where they have unknown exponents or the claim has logs."""
    logs = [part for part in outer_parts(claim) if part.op == "log"]
    for fact in _hypotheses(proof):
        is_wanted = any(
            (side.op in ("pow", "exp") and side.args[-1].free)
            or (side.op == "mul" and any(not side.free.isdisjoint(log.free) for log in logs))
            for side in fact.args
        )
        if is_wanted and all(proof.holds(says(">", side, ZERO)) for side in fact.args):
            equation = fact.with_args(tuple(call("log", side) for side in fact.args))
            if equation not in proof.context.facts:
                proof.step("combine", equation, [[fact, call("log", sym(HOLE))]])


def by_identities(proof: Proof, claim: Node) -> None:
    """Show an equation by giving its sides one canonical form."""
    if unknown := [
        part for part in outer_parts(claim) if part.op == "hyper" and not proof.holds(has_value(part))
    ]:
        Simplifier(proof, unknown).run(families.DEFINITIONS)  # only a lemma says that it has a value
    proof.ensure_value(claim)
    s = Simplifier(proof, [gap(claim)])
    if not (claim.free or may_be_zero(s, gap(claim))):
        raise Stuck
    if proof.effort > Effort.LIGHT:
        substitute_equations(proof, may_go=lambda atom: atom.op == "sym")
        _take_logarithms(proof, claim)
        s.relations = _hypotheses(proof)
    _by_stages(s, claim, _MOST_SPLITS if proof.effort > Effort.LIGHT else 0)


def _by_stages(s: Simplifier, claim: Node, splits: int) -> None:
    """A rule for an atom is lost when something inside it is rewritten, so each stage starts from the last's
    normal form.
    """
    proof, steps = s.proof, []
    for stage, (added, laws) in enumerate(zip(_STAGES, _LAWS_BY_STAGE, strict=True)):
        if (not stage or any(atom.op in added for atom in s.atoms)) and (s.run(laws) or not stage):
            if _is_settled(s):
                break
            step = says("==", s.terms[0], s.normal.term(s.terms[0]))
            if proof.attempt(step, lambda *_: None):
                steps.append((step, sym(HOLE)))
                s.terms = [step.args[1]]
    else:
        if not _by_relations(s):
            _by_wish(s, splits)
    if not proof.holds(claim):
        proof.step("combine", claim, steps)


def _by_relations(s: Simplifier) -> bool:
    for _ in range(_MOST_SOLVED):
        if not s.solve_a_relation():
            break
        s.run(_LAWS_BY_STAGE[-1])
        if _is_settled(s):
            return True
    return False


def _by_wish(s: Simplifier, splits: int) -> None:
    """Split on the first condition that a law lacked."""
    proof, claim = s.proof, says("==", s.terms[0], ZERO)

    def in_case(case: Proof, _: Node) -> None:
        if not case.holds(FALSE):
            take_whole_steps(case, claim)
            substitute_equations(case, may_go=lambda atom: atom.op == "sym")
            inner = Simplifier(case, s.terms)
            inner.relations = list(s.relations)
            _by_stages(inner, claim, splits - 1)

    for wish in s.wishes if splits else ():
        if wish.free and proof.holds(has_value(wish)) and not any(map(proof.holds, (wish, negation(wish)))):
            either_way(proof, claim, wish, in_case, in_case)
            return
    raise Stuck


def _is_settled(s: Simplifier) -> bool:
    (difference,) = s.terms
    claim = says("==", difference, ZERO)
    return s.proof.holds(claim) or any(
        s.proof.attempt(
            claim,
            lambda inner, _, finish=finish: finish(Simplifier(inner, []), difference),  # type: ignore[misc]
        )
        for finish in (by_annihilator, by_exponentiating, by_square_root, integers.by_divisibility)
    )


def by_nonzero_parts(proof: Proof, claim: Node) -> None:
    """A root is not zero if its base is not, and a hyperbolic function may show its sign once written out."""
    proof.ensure_value(claim)
    for part in outer_parts(claim):
        if part.op == "pow" and part.args[1].op == "num" and literal(part.args[1]) is None:
            proof.show(says("!=", part.args[0], ZERO), Effort.LIGHT)
    if not proof.holds(claim):
        Simplifier(proof, [gap(claim)]).run(joined(angles.HYPERBOLIC, {"exp": powers.LAWS["exp"]}))


def by_vanishing(proof: Proof, claim: Node) -> None:
    """Two complex numbers differ, if what is known of their parts fails where they are equal."""
    proof.tried.add("vanishing")
    proof.step("contradict", claim, by=[solve])
