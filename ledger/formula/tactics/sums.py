"""Sums over a range: compare them term by term, add up a known inequality, or take the end terms off."""

from collections.abc import Sequence

from ledger.formula.kernel.context import gap, is_comparison
from ledger.formula.kernel.normal import is_finite_range
from ledger.formula.kernel.values import has_value
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    NUMBER,
    ONE,
    ZERO,
    Node,
    add,
    body_at,
    conjuncts,
    for_all,
    mul,
    num,
    says,
    size_term,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.gram import by_gram_matrix
from ledger.formula.tactics.instances import instantiate_all, instantiate_for
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve

_INDEX = sym("i'")
_WORK_PER_TRY = 150_000
_FARTHEST = 3  # the most terms by which two ranges may differ, to be made one


def sums_in(proof: Proof, *claims: Node) -> list[Node]:
    """The sums in the normal forms of these relations."""
    forms = (proof.context.normal.term(gap(claim)) for claim in claims)
    return [part for part in outer_parts(*forms) if part.op == "Sum" and is_finite_range(part)]


def write_out_entries(proof: Proof, claim: Node) -> bool:
    """Beside a sum over entries, an inner product is such a sum too."""
    proof.ensure_value(claim)
    normal, sizes = (
        proof.context.normal,
        {part.shape for part in walk(claim, *relations(proof)) if part.op == "basis"},
    )
    forms = [normal.term(gap(relation)) for relation in (claim, *relations(proof))]
    products = [
        part
        for part in outer_parts(*forms)
        if part.op == "dot" and part.args[0].shape in sizes and all(x.op != "basis" for x in walk(part))
    ]
    for part in products:
        proof.rewrite(*proof.lemma("sum.inner-product", x=part.args[0], y=part.args[1]))
    return bool(products)


def by_vector_of_ones(proof: Proof, claim: Node) -> None:
    """The sum of a vector's entries is its inner product with ones, so the claim may be one about a
    Gram matrix.
    """
    proof.ensure_value(claim)
    stated = [
        proof.context.normal.key(part) for part in outer_parts(claim, *relations(proof)) if part.op == "Sum"
    ]
    vectors = {
        x: None
        for total in stated
        for entry in total.args[:1]
        if entry.op == "dot"
        for x in entry.args
        if x.op != "basis"
    }
    if not vectors:
        raise Stuck
    for x in vectors:
        (equation,) = proof.lemma("sum.entries", x=x)
        if proof.context.normal.term(equation.args[0]).op == "Sum":
            proof.rewrite(equation)
    proof.rewrite(*proof.lemma("matrix.ones", n=size_term(next(iter(vectors)).shape.sizes[0])))
    for unit in [part for part in outer_parts(claim) if part.op == "basis"]:
        proof.rewrite(*proof.lemma("matrix.entry-of-ones", n=size_term(unit.shape.sizes[0]), i=unit.args[0]))
    if not proof.holds(claim):
        by_gram_matrix(proof, claim)


def by_terms(proof: Proof, claim: Node) -> None:
    """The gap is one sum, perhaps with an equal share of the rest in each term, whose terms all have
    its sign.
    """
    proof.ensure_value(claim)
    normal, ring = proof.context.normal, proof.context.normal.ring
    whole = normal.number(gap(claim))
    sums = [atom for atom in ring.atoms_of(whole.top) if atom.op == "Sum" and is_finite_range(atom)]
    if not sums or claim.op == "!=":
        raise Stuck
    _, first, last = sums[0].args
    rest, terms = whole.top, []
    for atom in (atom for atom in sums if atom.args[1:] == (first, last)):
        multiple, rest = divmod(ring.current(rest), ring.atom(atom).top)
        terms += (
            [mul(ring.quotient(multiple, whole.bottom).term(), body_at(atom, _INDEX))] if multiple else []
        )
    count = normal.number(add(sub(last, first), ONE))
    share = ring.quotient(rest, whole.bottom) * count**-1
    proof.tried |= {"induction", "summation"}
    order = {"<": ">", "<=": ">="}.get(claim.op, claim.op)
    shared = [add(*terms, share.term())] if rest and proof.show(has_value(share.term()), Effort.LIGHT) else []
    for term in (*shared, add(*terms)):
        if proof.attempt(
            for_all(_INDEX.name, says(order, term, ZERO), first, last), solve, work=_WORK_PER_TRY
        ):
            proof.tried.add("terms")
            total = make("Sum", term, first, last, name=_INDEX.name)
            proof.step("have", says(order, total, ZERO), by=[solve])
            if proof.show(claim, Effort.LIGHT):
                return
    raise Stuck


def by_summation(proof: Proof, claim: Node) -> None:
    """Add each known relation up over the claim's range, and let the sums telescope."""
    proof.ensure_value(claim)
    proof.tried.add("summation")
    known, normal = len(proof.context.facts), proof.context.normal
    ranges = [atom.args[1:] for atom in sums_in(proof, claim)]
    facts = [fact for fact in proof.context.facts if fact.op == "ForAll"]
    if not ranges:
        indices = [part.args[1] for part in outer_parts(claim) if part.op == "term" and part.args[1].free]
        ranges = [(fact.args[1], normal.term(sub(index, ONE))) for index in indices[:1] for fact in facts]
    for first, last in list(dict.fromkeys(ranges))[:2]:
        for fact in facts:
            for part in conjuncts(fact.args[0]):
                if (
                    is_comparison(part)
                    and part.op != "!="
                    and any(x.op in ("term", "basis") for x in walk(part))
                ):
                    order = "==" if part.op == "==" else ">="
                    total = says(order, make("Sum", gap(part), first, last, name=fact.name), ZERO)
                    proof.attempt(total, lambda inner, goal: inner.ensure_value(goal), Effort.LIGHT)
    _telescope(proof, sums_in(proof, claim, *relations(proof)))
    if len(proof.context.facts) == known:
        raise Stuck
    instantiate_for(proof, claim)
    if not proof.holds(claim):
        by_linear_combination(proof, claim)


def _telescope(proof: Proof, sums: Sequence[Node]) -> None:
    """Relate each sum to the others that its terms, one step back, give."""
    for atom in sums:
        _, first, last = atom.args
        before = make("Sum", body_at(atom, sub(_INDEX, ONE)), first, last, name=_INDEX.name)
        is_indexed = atom.shape == NUMBER and any(part.op == "term" for part in walk(atom))
        if (
            is_indexed
            and proof.holds(has_value(before))
            and set(sums).issuperset(sums_in(proof, says("==", before, ZERO)))
        ):
            for end in (last, sub(first, ONE)):
                instantiate_all(proof, end)
            for line in proof.try_lemma("sum.telescope", F=atom, a=first, b=last):
                instantiate_for(proof, line.args[1])


def by_common_range(proof: Proof, claim: Node) -> None:
    """Shift sums, and take terms off their ends, until they run over one range."""
    proof.ensure_value(claim)
    proof.tried.add("common range")
    sums, normal = sums_in(proof, claim), proof.context.normal
    if len({atom.args[1:] for atom in sums}) < 2:
        raise Stuck
    offsets = [
        [normal.number(sub(a, b)).rational() for a, b in zip(atom.args[1:], sums[0].args[1:], strict=True)]
        for atom in sums
    ]
    if any(x is None or x not in range(-_FARTHEST, _FARTHEST + 1) for pair in offsets for x in pair):
        raise Stuck
    ends = [[int(x or 0) for x in pair] for pair in offsets]
    if len({high - low for low, high in ends}) == 1 and proof.attempt(
        claim, lambda inner, _: _shifted(inner, claim, sums, ends)
    ):
        return
    latest, earliest = max(low for low, _ in ends), min(high for _, high in ends)
    for atom, (low, high) in zip(sums, ends, strict=True):
        _, first, last = atom.args
        for _ in range(latest - low):
            instantiate_all(proof, first)
            proof.rewrite(*proof.lemma("sum.first-term", F=atom, a=first, b=last))
            first = normal.term(add(first, ONE))
        for _ in range(high - earliest):
            instantiate_all(proof, last)
            proof.rewrite(*proof.lemma("sum.last-term", F=atom, a=first, b=last))
            last = normal.term(sub(last, ONE))
    solve(proof, claim)


def _shifted(proof: Proof, claim: Node, sums: Sequence[Node], ends: Sequence[Sequence[int]]) -> None:
    for atom, (low, _) in zip(sums, ends, strict=True):
        if low:
            proof.rewrite(*proof.lemma("sum.shift", F=atom, a=atom.args[1], b=atom.args[2], c=num(low)))
    solve(proof, claim)
