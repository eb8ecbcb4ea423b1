"""Tactics that take a claim apart by its form, or split into cases."""

from collections.abc import Iterator

from ledger.formula.kernel.context import is_comparison
from ledger.formula.kernel.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    BINDERS,
    FALSE,
    NUMBER,
    OVER_OUTCOMES,
    ZERO,
    Node,
    any_of,
    literal,
    negation,
    says,
    walk,
)
from ledger.formula.tactics.proof import Effort, Hopeless, Proof, Stuck, Tactic, solve

ORDER_OF = {POSITIVE: ">", NONNEGATIVE: ">=", NEGATIVE: "<", NONPOSITIVE: "<=", NIL: "=="}


def outer_parts(*roots: Node) -> Iterator[Node]:
    """The subterms that stand under no binder, no mean and no branch of a Piecewise, inner ones first."""
    seen: set[Node] = set()

    def visit(node: Node) -> Iterator[Node]:
        if node not in seen:
            seen.add(node)
            inner = (
                node.args[1:]
                if node.op in BINDERS
                else node.args[:1]
                if node.op == "piecewise"
                else node.args
            )
            for arg in () if node.op in OVER_OUTCOMES else inner:
                yield from visit(arg)
            yield node

    for root in roots:
        yield from visit(root)


def relations(proof: Proof) -> list[Node]:
    """The known relations between numbers."""
    return [fact for fact in proof.context.facts if is_comparison(fact) and fact not in proof.hidden]


def keep_signs(proof: Proof, *terms: Node) -> None:
    """State each sign that shows in how a root, a denominator or a sum is written, but not in its
    normal form.
    """
    context = proof.context
    for part in outer_parts(*terms):
        is_whole = part.op in ("Sum", "mean") or (part.op == "dot" and part.args[0] is part.args[1])
        if is_whole or part.op in ("inv", "log") or (part.op == "pow" and literal(part.args[1]) is None):
            for term in (part,) if is_whole else (part.args[0],):
                if term.args and term.shape == NUMBER and proof.holds(has_value(term)):
                    mask = context.signs.of(term)
                    if (
                        mask in ORDER_OF
                        and mask != NIL
                        and context.signs.of_ratio(context.normal.number(term)) != mask
                    ):
                        proof.step("have", says(ORDER_OF[mask], term, ZERO), by=[lambda *_: None])


def either_way(proof: Proof, claim: Node, test: Node, if_so: Tactic = solve, if_not: Tactic = solve) -> None:
    """Show the claim where the test is true, and where it is false."""
    proof.step("cases", claim, any_of(test, negation(test)), by=[if_so, if_not])


def by_form(proof: Proof, claim: Node) -> None:
    """`and`, `or`, ForAll, `surely`, `defined` and `not`."""
    op, args = claim.op, claim.args
    if op == "and":
        proof.need(*args)
    elif op == "or":
        if not any(proof.show(option, Effort.LIGHT) for option in args):
            valued = [option for option in args if proof.holds(has_value(option))] or args
            rest = any_of(*(option for option in args if option is not valued[0]))
            either_way(proof, claim, valued[0], lambda *_: None, lambda case, _: case.need(rest))
    elif op == "ForAll":
        proof.tried.add("induction")
        proof.step("induct", claim, by=[solve])
    elif op == "surely":
        proof.step("outcome", claim, by=[solve])
    elif op == "defined" and proof.context.missing(claim) is not claim:
        proof.ensure_value(args[0])
    elif op == "not":
        proof.step("contradict", claim, by=[solve])
    else:
        raise Stuck


def by_strict_order(proof: Proof, claim: Node) -> None:
    """Two numbers differ if one is the larger."""
    if claim.op != "!=" or not any(proof.show(says(order, *claim.args)) for order in (">", "<")):
        raise Stuck


def by_evaluation(proof: Proof, claim: Node) -> None:
    if not is_comparison(claim) or claim.free or any(part.op == "random" for part in walk(claim)):
        raise Stuck
    for bits in (64,) if claim.op == "==" else (64, 512, 4096)[: proof.effort + 2]:
        if proof.attempt(claim, lambda inner, _, bits=bits: inner.step("evaluate", claim, str(bits))):  # type: ignore[misc]
            return


def by_hypothesis_cases(proof: Proof, claim: Node) -> None:
    """Split a known `or` of which no part is known."""
    facts = proof.context.facts
    for fact in list(facts):
        if fact.op == "or" and not any(
            part.op in ("defined", "not") or proof.holds(part) for part in fact.args
        ):
            proof.step("cases", claim, fact, by=[solve] * len(fact.args))
            return
    raise Stuck


def _kinks(proof: Proof, claim: Node) -> Iterator[Node]:
    """Those of the claim, and of the relations that share a symbol or a term of a sequence with it."""
    is_plain = not is_comparison(claim) or not proof.holds(has_value(claim))
    own = [claim, *(() if is_plain else map(proof.context.normal.term, claim.args))]
    unknowns = _unknowns(proof, *own)
    related = [
        fact for fact in relations(proof) if not unknowns or not unknowns.isdisjoint(_unknowns(proof, fact))
    ]
    for part in outer_parts(*own, *related):
        if part.op in ("Abs", "Max", "sign", "piecewise") and _is_unresolved(proof, part):
            yield from [part] if part.op == "piecewise" or proof.holds(says("real", part.args[0])) else []


def _unknowns(proof: Proof, *terms: Node) -> set[Node]:
    indices = {part for node in walk(*terms) if node.op in ("term", "basis") for part in walk(*node.args)}
    found = {node for node in walk(*terms) if node.op in ("sym", "term", "random")} - indices
    return {proof.context.normal.key(node) if node in proof.context.valued else node for node in found}


def resolve_kinks(proof: Proof, claim: Node) -> int:
    """Rewrite each Abs, Max, sign or Piecewise if it is evident which formula it is, or else state its
    bounds.
    """
    known, count = len(proof.context.facts), 0
    for part in _kinks(proof, claim):
        if _resolve(proof, part):
            count += 1
        elif part.op in ("Abs", "Max") and not proof.holds(says(">=", part, part.args[0])):
            proof.lemma(f"order.{part.op.lower()}-bounds", **dict(zip("ab", part.args, strict=False)))
    return count or len(proof.context.facts) - known


def by_kinks(proof: Proof, claim: Node) -> None:
    """Split where one of those changes from one formula to another. Kinks in the claim come first."""
    part = next(_kinks(proof, claim), None)
    tests = [test for test, _ in _tests(part) if not proof.holds(negation(test))] if part else []
    if not part or not tests or proof.holds(tests[0]):
        raise Stuck

    def resolved(case: Proof, goal: Node) -> None:
        if not case.holds(FALSE):
            _resolve(case, part)
            solve(case, goal)

    try:
        either_way(proof, claim, tests[0], resolved, resolved)
    except Stuck:
        raise Hopeless from None


def _is_unresolved(proof: Proof, part: Node) -> bool:
    normal = proof.context.normal
    return proof.holds(has_value(part)) and normal.term(part) is normal.key(part)


def _tests(part: Node) -> list[tuple[Node, str]]:
    """The conditions under which the kink is one formula, each with the lemma that says so."""
    a = part.args[0]
    match part.op:
        case "Abs":
            return [
                (says(">=", a, ZERO), "order.abs-nonnegative"),
                (says("<=", a, ZERO), "order.abs-nonpositive"),
            ]
        case "Max":
            return [(says(">=", *part.args), "order.max-first"), (says("<=", *part.args), "order.max-second")]
        case "sign":
            return [
                (says(order, a, ZERO), f"order.sign-{word}")
                for order, word in ((">", "positive"), ("<", "negative"), ("==", "zero"))
            ]
    return [(a, ""), (negation(a), "")]


def _resolve(proof: Proof, part: Node) -> bool:
    """Rewrite the kink to one formula, if it is evident which."""
    for test, name in _tests(part):
        if proof.holds(test):
            if part.op == "piecewise":
                proof.rewrite(*proof.step("branch", part))
            else:
                proof.rewrite(*proof.lemma(name, **dict(zip("ab", part.args, strict=False))))
            return True
    return False


def take_whole_steps(proof: Proof, _: Node) -> int:
    """Between integers, a < b gives a + 1 <= b."""
    count = 0
    for fact in relations(proof):
        if fact.op in ("<", ">") and all(proof.holds(says("integer", side)) for side in fact.args):
            low, high = fact.args if fact.op == "<" else fact.args[::-1]
            if not proof.holds(build("a + 1 <= b", a=low, b=high)):
                count += bool(proof.lemma("order.integer-step", a=low, b=high))
    return count
