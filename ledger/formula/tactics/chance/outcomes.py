"""From what is true at every outcome to what is true of the means."""

from collections.abc import Callable, Iterator

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    FALSE,
    ORDERS,
    RELATIONS,
    ZERO,
    Node,
    add,
    at_outcome,
    neg,
    says,
    sym,
    walk,
)
from ledger.formula.tactics.analysis.expansion import shows_plainly
from ledger.formula.tactics.logic import either_way, outer_parts
from ledger.formula.tactics.proof import Effort, Proof, Tactic, solve


def mean(term: Node) -> Node:
    return make("mean", term)


def stated(proof: Proof, claim: Node) -> list[Node]:
    """The claim, and the known relations that have a mean in them."""
    facts = (
        fact for fact in proof.context.facts if fact.op in (*RELATIONS, "psd") and fact not in proof.hidden
    )
    return [claim, *(fact for fact in facts if any(means_in(fact)))]


def means_in(*terms: Node) -> Iterator[Node]:
    """As they are written, outer ones first."""
    return (part for part in walk(*terms) if part.op == "mean" and part.args[0].random)


def variables_of(term: Node) -> list[Node]:
    """The random variables on which its value depends."""
    if term.op == "random":
        return [term]
    return list(dict.fromkeys(x for arg in term.args if term.random for x in variables_of(arg)))


def outcome_of(proof: Proof) -> Callable[[Node], Node]:
    """What a random term is called in the branch of an `outcome` step, if that is the next step."""
    context = proof.context
    return lambda term: at_outcome(term, lambda leaf: context.fresh(leaf.shape, leaf.name))


def by_events(proof: Proof, claim: Node) -> None:
    """Split on each indicator in the claim first."""
    normal = proof.context.normal
    part = next(
        (x for x in outer_parts(claim) if x.op == "piecewise" and normal.term(x) is normal.key(x)), None
    )
    if not part:
        solve(proof, claim)
        return

    def decided(case: Proof, _: Node) -> None:
        case.rewrite(*case.step("branch", part))
        if part.args[0].op in ORDERS and case.holds(part.args[0]):
            _square_sides(case, part.args[0])
        if not (case.holds(claim) or shows_plainly(case, FALSE)):
            by_events(case, claim)

    either_way(proof, claim, part.args[0], decided, decided)


def _square_sides(proof: Proof, order: Node) -> None:
    """From |x| >= a >= 0 to x**2 >= a**2."""
    small, large = order.args[:: -1 if order.op[0] == ">" else 1]
    if large.op == "Abs" and proof.holds(says(">=", small, ZERO)):
        (square,) = proof.lemma("order.abs-square", a=large.args[0])
        claim = build("x**2 >= a**2", x=large.args[0], a=small)
        proof.step("combine", claim, [[square, neg(sym(HOLE))]], [[[gap(order), add(small, large)]]])


def average(
    proof: Proof,
    relation: Node,
    tactic: Tactic = by_events,
    effort: Effort | None = None,
    work: int | None = None,
) -> bool:
    """Show a weak order or an equation at every outcome, and keep only that relation between the means."""
    sides = relation.args[:: -1 if relation.op == ">=" else 1]
    claim = make(relation.op, *map(mean, relation.args))

    def at_any_outcome(case: Proof, goal: Node) -> None:
        case.hidden.update(fact for fact in stated(case, goal)[1:] if fact.op not in ORDERS or _is_long(fact))
        case.tried.update(("outcomes", "means"))
        tactic(case, goal)

    def compared(inner: Proof, _: Node) -> None:
        inner.step("outcome", says("surely", relation), by=[at_any_outcome])
        inner.lemma("mean.equal" if relation.op == "==" else "mean.monotone", X=sides[0], Y=sides[1])

    return proof.attempt(claim, compared, effort, work)


def _is_long(fact: Node) -> bool:
    return len(list(means_in(fact))) > 1


def state_sign(proof: Proof, body: Node) -> bool:
    """State that the mean of an evidently nonnegative term is so, which its normal form may not show."""
    claim = says(">=", mean(body), ZERO)
    is_new = claim not in proof.context.facts and bool(proof.context.normal.number(gap(claim)))
    return is_new and proof.attempt(claim, lambda *_: None)
