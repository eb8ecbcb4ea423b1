"""Induction, on the variable of a ForAll or on an integer symbol."""

from ledger.formula.kernel.context import is_comparison
from ledger.formula.kernel.normal import is_finite_range
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.terms import (
    BINDERS,
    FALSE,
    HALF,
    ONE,
    ORDERS,
    Node,
    add,
    body_at,
    call,
    for_all,
    literal,
    num,
    says,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.tactics.instances import instantiate, instantiate_all, instantiate_for
from ledger.formula.tactics.logic import either_way, keep_signs, outer_parts, relations
from ledger.formula.tactics.proof import Proof, Stuck, solve

_COUNTERS = {
    "term": 1,
    "pow": 1,
    "matrix_power": 1,
    "Sum": 2,
    "Product": 2,
    "gamma": 0,
    "harmonic": 0,
    "fibonacci": 0,
}
_LONGEST_STRIDE = 4
_WITH_INDICES = {"induction", "summation", "terms", "common range"}
_VARIABLE = "j'"


def without_induction(proof: Proof, claim: Node) -> None:
    """A short try, since a claim about the n-th term often follows from the lines before it."""
    proof.tried |= _WITH_INDICES
    solve(proof, claim)


def by_induction(proof: Proof, claim: Node) -> None:
    """On a symbol, the claim is shown for each value up to the symbol's own, so the hypotheses stay as
    they are.
    """
    proof.tried |= _WITH_INDICES
    if claim.op == "ForAll":
        _induct(proof, claim)
        return
    if is_comparison(claim) and any(part.op == "basis" for part in walk(claim)):
        proof.ensure_value(claim)  # an inner product may have become a sum
        claim = claim.with_args(tuple(map(proof.context.normal.term, claim.args)))
    counting = {
        name
        for part in outer_parts(claim)
        if part.op in _COUNTERS
        for name in part.args[_COUNTERS[part.op]].free
    }
    for n in [sym(name) for name in sorted(counting)][:3]:
        least = _least(proof, n) if proof.holds(says("integer", n)) else None
        if least is None:
            continue
        generals = [
            substitute(form, {n.name: sym(_VARIABLE)}) for form in (claim, *_with_a_potential(claim, n))
        ]
        generals = list(dict.fromkeys([*generals, _in_counters(claim, n)]))
        for place, general in enumerate(generals):
            whole, share = (
                for_all(_VARIABLE, general, least, n),
                proof.context.budget.left // min(2, len(generals) - place),
            )
            if proof.attempt(whole, _induct, work=share):
                keep_signs(proof, *proof.step("instance", whole, n))
                solve(proof, claim)
                return
    raise Stuck


def _with_a_potential(claim: Node, n: Node) -> list[Node]:
    """A bound by a squared distance at the start is often one by how far that distance has since fallen."""
    ends = [
        add(part.args[2], ONE)
        for part in outer_parts(claim)
        if part.op == "Sum" and n.name in part.args[2].free
    ]
    for part in outer_parts(claim) if claim.op in ORDERS else ():
        terms = [term for term in walk(part) if term.op == "term"]
        if (
            part.op == "dot"
            and part.args[0] is part.args[1]
            and len(terms) == 1
            and terms[0].args[1].op == "num"
        ):
            later = _replaced(part, terms[0], terms[0].with_args((terms[0].args[0], ends[0] if ends else n)))
            stronger = _replaced(claim, call("pow", call("pow", part, HALF), num(2)), sub(part, later))
            return [stronger if stronger is not claim else _replaced(claim, part, sub(part, later))]
    return []


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node is old or node.op in BINDERS:
        return new if node is old else node
    return node.with_args(tuple(_replaced(arg, old, new) for arg in node.args))


def _least(proof: Proof, n: Node) -> Node | None:
    """The greatest whole number that the symbol is evidently no less than."""
    numbers = {
        count + step
        for fact in relations(proof)
        if n.name in fact.free
        for part in walk(fact)
        if (count := literal(part)) is not None
        for step in (0, 1)
    }
    candidates = (num(count) for count in sorted({*numbers, 0, 1}, reverse=True)[:12])
    return next((low for low in candidates if proof.holds(says(">=", n, low))), None)


def _in_counters(node: Node, n: Node) -> Node:
    """The variable in place of the symbol, only where it is an index, an exponent or the end of a range."""
    if n.name not in node.free or not node.args:
        return node
    args = [
        arg if node.op in BINDERS and not place else _in_counters(arg, n)
        for place, arg in enumerate(node.args)
    ]
    if node.op in _COUNTERS:
        args[_COUNTERS[node.op]] = substitute(node.args[_COUNTERS[node.op]], {n.name: sym(_VARIABLE)})
    return node.with_args(tuple(args))


def _induct(proof: Proof, whole: Node) -> None:
    index, first = proof.context.fresh(), whole.args[1]
    earlier = for_all(whole.name, whole.args[0], first, sub(index, ONE))

    def start(case: Proof, body: Node, value: Node) -> None:
        if not case.holds(FALSE):
            case.need(says("==", index, value))
            instantiate_for(case, body)
            instantiate_all(case, add(value, ONE))
            case.rewrite(says("==", index, value))
            solve(case, body)

    def step(case: Proof, body: Node, depth: int) -> None:
        if case.holds(FALSE):
            return
        case.lemma("order.integer-step", a=sub(first, num(1 - depth)), b=index)
        instantiate_for(case, body)
        for back in range(1, depth + 1):
            instantiate(case, earlier, sub(index, num(back)))
        if is_comparison(body) or body.op == "==":
            case.ensure_value(body)
        for back in range(depth):
            step_back(case, body_at(whole, sub(index, num(back))) if back else body, index, depth - back)
        solve(case, body)

    def from_depth(inner: Proof, body: Node, depth: int, deepest: int) -> None:
        value = sub(first, num(1 - depth))

        def later(case: Proof, goal: Node) -> None:
            if depth == deepest:
                step(case, goal, depth)
            else:
                case.lemma("order.integer-step", a=value, b=index)
                from_depth(case, goal, depth + 1, deepest)

        either_way(inner, body, says("<=", index, value), lambda case, goal: start(case, goal, value), later)

    proof.step("induct", whole, by=[lambda inner, body: from_depth(inner, body, 1, _order(inner, whole))])


def _order(proof: Proof, whole: Node) -> int:
    """How many earlier terms a recurrence reaches back to."""
    order = 2 if any(part.op == "fibonacci" for part in walk(whole)) else 1
    for fact in proof.context.facts:
        if fact.op == "ForAll" and fact.args[0] is not whole.args[0]:
            indices = (part.args[1] for part in walk(fact.args[0]) if part.op == "term")
            offsets = [
                proof.context.normal.number(sub(index, sym(fact.name))).rational() for index in indices
            ]
            whole_offsets = [int(offset.floor()) for offset in offsets if offset is not None]
            order = max(order, min(3, max(whole_offsets, default=0) - min(whole_offsets, default=0)))
    return order


def step_back(proof: Proof, claim: Node, index: Node, steps: int) -> None:
    """Write each sum, product and power that ends at the index by way of the one some steps before."""
    forms = [proof.context.normal.term(side) for side in _sides(claim)]
    for atom in list(outer_parts(*forms)):
        if atom.op in ("Sum", "Product", "pow") and index.name in atom.args[-1].free:
            normal = proof.context.normal
            end = atom.args[-1]
            stride = normal.number(sub(end, substitute(end, {index.name: sub(index, num(steps))}))).rational()
            if stride in range(1, _LONGEST_STRIDE + 1) and index.name not in atom.args[0].free:
                try:
                    _peel(proof, atom, int(stride or 0))
                except (Stuck, Rejected):
                    continue


def _sides(claim: Node) -> list[Node]:
    if claim.op in ("and", "or", "not"):
        return [side for part in claim.args for side in _sides(part)]
    return [] if claim.op in ("ForAll", "surely", "defined") else list(claim.args)


def _peel(proof: Proof, atom: Node, count: int) -> None:
    if atom.op == "pow":
        base, power = atom.args
        proof.rewrite(*proof.lemma("sum.natural-powers", x=base, a=sub(power, num(count)), b=num(count)))
    elif is_finite_range(atom):
        for back in range(count):
            last = sub(atom.args[2], num(back)) if back else atom.args[2]
            proof.ensure_value(atom)
            instantiate_all(proof, last)
            name = "sum.last-term" if atom.op == "Sum" else "sum.last-factor"
            proof.rewrite(*proof.lemma(name, F=as_family(atom), a=atom.args[1], b=last))


def as_family(binder: Node) -> Node:
    """A lemma takes a term in an index as the body of a Sum."""
    return Node("Sum", binder.args, binder.name, shape=binder.shape)
