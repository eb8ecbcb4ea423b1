"""Instances of the tangent lines, monotonicity and ranges at the terms that occur, combined linearly."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from flint import arb, fmpq

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.enclosure import enclose
from ledger.formula.kernel.masks import NIL, NONNEGATIVE, POSITIVE, within
from ledger.formula.kernel.rational import rational_term
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    FALSE,
    NUMBER,
    ONE,
    ORDERS,
    ZERO,
    Node,
    call,
    literal,
    mul,
    says,
    sub,
    walk,
)
from ledger.formula.tactics.analysis.expansion import (
    atoms_in,
    expand,
    factors_of,
    has_kinks,
    is_algebraic,
    is_function,
    is_power,
    shows_plainly,
    strict_sign,
    write_out_definitions,
)
from ledger.formula.tactics.linear import combine_linearly
from ledger.formula.tactics.logic import either_way, outer_parts, relations
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve
from ledger.formula.theory.lemmas import lemma_named

_MOST_QUANTITIES, _MOST_EXPONENTS, _MOST_MULTIPLIERS, _DIGITS = 6, 4, 12, 10**9
_SIGNS = ("positive", "nonnegative", "negative")


def by_bounds(proof: Proof, claim: Node) -> None:
    proof.tried.add("bounds")
    proof.ensure_value(claim)
    write_out_definitions(proof, *claim.args)
    if not (proof.holds(claim) or has_kinks(proof, claim)):
        by_contradiction(proof, claim, _refute)


def _refute(proof: Proof, claim: Node) -> None:
    """More instances join at each stage."""
    stated = related(proof, claim)
    if not stated:
        raise Stuck
    sides = [side for relation in stated for side in relation.args]
    parts = [part for part in outer_parts(*sides) if part.shape == NUMBER]
    logs = [part.args[0] for part in parts if part.op == "log" or (is_power(part) and part.op == "pow")]
    arguments = [part.args[0] for part in parts if part.op == "log"]
    powers = [part for part in parts if is_power(part)]
    quantities = _positive(proof, [ONE, *logs, *powers])
    given = len(proof.context.facts)
    for part in dict.fromkeys([*parts, *atoms_in(proof, *sides)]):
        _state_range(proof, part)
    exponents = [ZERO, *(part.args[0] for part in powers if part.op == "exp")][:_MOST_EXPONENTS]
    for a, b in permutations(exponents, 2):
        proof.try_lemma("bound.exp-tangent", a=a, b=b)
        if proof.holds(says("<=", a, b)):
            proof.try_lemma("bound.exp-increases", a=a, b=b)
    if len(proof.context.facts) > given and _combines(proof, stated, multiplied=False):
        return
    for relation in stated if logs or powers else ():
        _take_logs(proof, relation)
    for quantity in quantities[1:]:
        if quantity.op != "exp" or proof.holds(says("!=", quantity.args[0], ZERO)):
            _state_tangents(proof, ONE, quantity)
    _compare(proof, [ONE, *_positive(proof, logs)])
    for argument in arguments:
        _compare_with_terms(proof, argument)
    if _combines(proof, stated):
        return
    if proof.effort > Effort.LIGHT and len(quantities) > 1:
        products = (product for side in sides[-2:] for product in _products(side))
        for a, b in combinations(_positive(proof, [*products, *arguments]), 2):
            if {a.op, b.op} != {"exp"}:
                _state_tangents(proof, a, b)
        if _combines(proof, stated):
            return
    if not (enclose_constants(proof, sides) and _combines(proof, stated)):
        raise Stuck


def related(proof: Proof, claim: Node) -> list[Node]:
    """The known relations that a chain of shared symbols ties to the claim, in order."""
    known = [fact for fact in relations(proof) if fact.op != "!=" and proof.context.normal.number(gap(fact))]
    names = set(claim.free)
    for _ in known:
        names.update(*(fact.free for fact in known if claim is FALSE or fact.free & names))
    return [fact for fact in known if fact.free & names or not fact.free]


def _products(side: Node) -> Iterator[Node]:
    """Of each term of a sum, the part that a weight may stand in front of."""
    if side.op in ("add", "neg"):
        for term in side.args:
            yield from _products(term)
    elif side.op == "mul" and any(map(is_power, side.args)):
        yield mul(*filter(is_power, side.args))
    else:
        factors = [factor for factor in (side.args if side.op == "mul" else [side]) if factor.free]
        yield from [mul(*factors), *factors] if not any(map(is_function, factors)) else []


def _positive(proof: Proof, terms: Sequence[Node]) -> list[Node]:
    """The first few different ones that are evidently positive, or are shown to be under a logarithm."""
    found = {proof.context.normal.term(term): term for term in terms if proof.holds(has_value(term))}
    kept = [term for term in found.values() if strict_sign(proof, term) > 0]
    return kept[:_MOST_QUANTITIES]


def _state_tangents(proof: Proof, first: Node, second: Node) -> None:
    strictly = "-strictly" if proof.holds(says("!=", first, second)) else ""
    for a, b in ((first, second), (second, first)):
        proof.lemma(f"bound.log-tangent{strictly}", a=a, b=b)


def _compare(proof: Proof, arguments: Sequence[Node]) -> None:
    for a, b in permutations(arguments, 2):
        for order, strictly in (("<", "-strictly"), ("<=", "")):
            if proof.holds(says(order, a, b)):
                proof.lemma(f"bound.log-increases{strictly}", a=a, b=b)
                break


def _compare_with_terms(proof: Proof, argument: Node) -> None:
    """The logarithm of a sum of powers exceeds that of each."""
    normal = proof.context.normal
    whole = normal.number(argument)
    for monomial, value in normal.ring.monomials(whole.top) if 1 < len(whole.top) <= _MOST_QUANTITIES else ():
        term = mul(
            rational_term(value),
            normal.ring.monomial_term(monomial),
            call("inv", normal.ring.polynomial_term(whole.bottom)),
        )
        if any(map(is_power, whole.atoms())) and proof.holds(build("0 < a < b", a=term, b=argument)):
            proof.lemma("bound.log-increases-strictly", a=term, b=argument)


def positive_sides(proof: Proof, order: Node) -> tuple[Node, Node] | None:
    """The smaller and the larger side, with terms moved across if that makes both positive."""
    small, large = order.args if order.op[0] == "<" else order.args[::-1]
    if all(proof.holds(says(">", side, ZERO)) for side in (small, large)) or (
        not is_algebraic(order) and all(strict_sign(proof, side) > 0 for side in (small, large))
    ):
        return small, large
    normal = proof.context.normal
    whole = normal.number(gap(order))
    kept = {powers: x for powers, x in whole.top.terms() if x > 0}
    large = normal.ring.quotient(whole.top.context().from_dict(kept), whole.bottom).term()
    sides = normal.term(sub(large, gap(order))), large
    return sides if all(proof.holds(says(">", side, ZERO)) for side in sides) else None


def _take_logs(proof: Proof, relation: Node) -> None:
    for order in [relation] if relation.op in ORDERS else [says(op, *relation.args) for op in ("<=", ">=")]:
        if (sides := positive_sides(proof, order)) and all(_is_product(proof, side) for side in sides):
            strictly = "" if "=" in order.op else "-strictly"
            proof.try_lemma(f"bound.log-increases{strictly}", a=sides[0], b=sides[1])


def _is_product(proof: Proof, side: Node) -> bool:
    """Whether taking its logarithm leaves no power inside one."""
    ring = proof.context.normal.ring
    sums = (factor for factor, _ in factors_of(proof.context.normal.number(side)) if len(factor) > 1)
    return not any(map(is_power, ring.atoms_of(*sums)))


def _state_range(proof: Proof, part: Node) -> None:
    if is_function(part) and lemma_named(f"bound.{part.op}") and part.free:
        proof.try_lemma(f"bound.{part.op}", a=part.args[0])
        any(
            _cite_plainly(proof, f"bound.{part.op}-{sign}", part.args[0])
            for sign in _SIGNS
            if part.op in ("sin", "cos")
        )
        if part.op == "sin":
            proof.try_lemma("bound.circle", a=part.args[0])
    elif part.op == "tan":
        _cite_plainly(proof, "bound.cos-positive", part.args[0])


def _cite_plainly(proof: Proof, name: str, a: Node) -> bool:
    row = lemma_named(name)
    assert row
    return all(shows_plainly(proof, build(text, a=a)) for text in row.given) and bool(
        proof.try_lemma(name, a=a)
    )


def enclose_constants(proof: Proof, terms: Sequence[Node]) -> bool:
    """State close rational bounds on pi, log(2) and the like. Returns whether there are any."""
    constants = [
        atom
        for atom in atoms_in(proof, *terms)
        if all(part.op in ("num", "pi", "add", "mul", "inv") or is_function(part) for part in walk(atom))
    ]
    for atom in constants:
        value = enclose(atom, {}, proof.context.budget)
        if not (isinstance(value, arb) and abs(value) < _DIGITS):
            return False
        middle = int(float(value) * _DIGITS // 1)
        for order, step in ((">", -1), ("<", 2)):
            proof.step("evaluate", says(order, atom, rational_term(fmpq(middle + step, _DIGITS))), "64")
    return bool(constants)


def _combines(proof: Proof, stated: Sequence[Node], *, multiplied: bool = True) -> bool:
    """Conclude False from the relations, each perhaps times a hypothesis or an atom of known sign."""
    if multiplied:
        expand(proof, *map(gap, related(proof, stated[-1])))
    if proof.holds(FALSE):
        return True
    view = Polynomials(proof)
    knowns = view.connected(view.facts(), atoms_in(proof, *stated[-1].args))
    if combine_linearly(view, knowns):
        return True
    if not multiplied or (proof.effort == Effort.LIGHT and len(knowns) > _MOST_MULTIPLIERS):
        return False
    plain = [known for known in knowns if known.mask != NIL and _has_no_function(view, known)]
    atoms = map(view.atom, atoms_in(proof, *(side for fact in stated for side in fact.args)))
    signed = [atom for atom in atoms if within(atom.mask, NONNEGATIVE)]
    signed.sort(key=lambda atom: (is_function(atom.factors[-1]), atom.mask != POSITIVE))
    multipliers = [*(known for known in plain if len(known.polynomial) > 1), *signed][:_MOST_MULTIPLIERS]
    products = (view.times(known, multiplier) for known in knowns for multiplier in multipliers)
    return combine_linearly(view, [*knowns, *filter(None, products)])


def _has_no_function(view: Polynomials, known: Known) -> bool:
    return all(
        not is_function(atom) or atom in view.ring.roots for atom in view.ring.atoms_of(known.polynomial)
    )


def by_vanishing_base(proof: Proof, claim: Node) -> None:
    """Split off the case in which the base of a power is zero, and the power has no logarithm."""
    proof.ensure_value(claim)
    for part in outer_parts(claim):
        if part.op == "pow" and is_power(part) and proof.context.normal.term(part).op == "pow":
            base, power = part.args
            if not strict_sign(proof, base) and shows_plainly(proof, says(">=", base, ZERO)):
                break
    else:
        raise Stuck

    def settled(case: Proof, goal: Node) -> None:
        is_zero = case.holds(says("==", power, ZERO))
        case.rewrite(*case.lemma(f"bound.{'zeroth-power' if is_zero else 'power-of-zero'}", a=base, c=power))
        solve(case, goal)

    def at_zero(case: Proof, goal: Node) -> None:
        case.step("have", says("==", base, ZERO), by=[solve])
        case.need(says(">=", power, ZERO))
        if case.show(says(">", power, ZERO), Effort.LIGHT):
            settled(case, goal)
        else:
            either_way(case, goal, says("==", power, ZERO), settled, settled)

    either_way(proof, claim, says("<=", base, ZERO), at_zero, solve)


def by_real_parts(proof: Proof, claim: Node) -> None:
    """A logarithm or a power is real if its argument or its base is not negative."""
    for part in outer_parts(claim):
        has_cut = part.op == "log" or (part.op == "pow" and literal(part.args[1]) is None)
        if has_cut and not proof.holds(says("real", part)):
            any(proof.show(says(order, part.args[0], ZERO)) for order in (">", ">="))
