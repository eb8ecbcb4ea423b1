"""Inequalities by the signs of derivatives, with all symbols but one as parameters.

Suppose that the gap f is negative at x, and not negative at an anchor on one side of x or on each. Between two
neighbours whose signs differ, the mean value theorem gives a point where the sign of f' is known. Those points
and the anchors give points for f'' in the same way, and so on, until some point cannot have its sign. Before
each step the function is divided by whatever has a known sign and makes its derivative simpler.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ledger.formula.kernel import masks
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, OF_GAP, POSITIVE, REAL
from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import (
    FALSE,
    MINUS_ONE,
    ONE,
    ZERO,
    Node,
    any_of,
    call,
    div,
    mul,
    negation,
    says,
    sub,
    sym,
)
from ledger.formula.tactics.analysis.bounds import positive_sides
from ledger.formula.tactics.analysis.curves import (
    VARIABLE,
    at,
    coefficients_in,
    landmarks,
    moves,
    replaced,
    slope_of,
    span,
    transcendentals,
    zeros_of,
)
from ledger.formula.tactics.analysis.expansion import atoms_in, expand, factors_of, is_function, strict_sign
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.proof import Effort, Proof, Stuck, Tactic, solve

_ORDER_OF = {POSITIVE: ">", NONNEGATIVE: ">=", NEGATIVE: "<", NONPOSITIVE: "<=", NIL: "=="}
_MOST_DERIVATIVES, _MOST_VARIABLES, _MOST_ANCHORS = 8, 3, 4
_WORK = (0, 120_000, 600_000)  # for one choice of the variable


class Point(NamedTuple):
    place: Node
    mask: int  # the sign of the present function there

    def says(self, curve: Node) -> Node:
        return says(_ORDER_OF[self.mask], at(curve, self.place), ZERO)


def by_slopes(proof: Proof, claim: Node) -> None:
    """The claim as it stands, or with the logarithm of each side if it has exponentials."""
    proof.ensure_value(claim)
    expand(proof, *claim.args, split_logs=False)
    if proof.holds(claim):
        return
    powers = [atom for atom in proof.context.normal.number(gap(claim)).atoms() if atom.op == "exp"]
    simple = all(proof.context.normal.number(atom.args[0]).top.total_degree() == 1 for atom in powers)
    ways = [_by_some_variable, _by_logarithms][: 1 + bool(powers)]
    if not any(proof.attempt(claim, way) for way in (ways if simple else ways[::-1])):
        raise Stuck


def _by_logarithms(proof: Proof, claim: Node) -> None:
    sides = positive_sides(proof, claim)
    if not sides:
        raise Stuck
    strict = "=" not in claim.op
    logs = says("<" if strict else "<=", *(call("log", side) for side in sides))
    expand(proof, *logs.args, split_logs=False)
    proof.step("have", logs, by=[_by_some_variable])
    name = "bound.log-increases" + ("" if strict else "-strictly")
    proof.step("contradict", claim, by=[lambda case, _: case.lemma(name, a=sides[1], b=sides[0])])


def _by_some_variable(proof: Proof, claim: Node) -> None:
    """The variable is an atom or, where the bound is tight at infinity, its reciprocal."""
    normal = proof.context.normal
    whole, choices = normal.term(gap(claim)), []
    for atom in atoms_in(proof, whole):
        curve = replaced(whole, atom, VARIABLE)
        if atom.op != "pi" and not is_function(atom) and proof.holds(says("real", atom)):
            with suppress(Rejected):
                functions = transcendentals(proof, curve)
                choices += [(_difficulty(proof, curve), not functions, curve, atom)]
                if functions and proof.holds(says("!=", atom, ZERO)):
                    turned = normal.term(at(curve, call("inv", VARIABLE)))
                    at_infinity = any(not normal.number(f.args[-1]).bottom.is_one() for f in functions)
                    choices += [(choices[-1][0], False, turned, call("inv", atom))] * at_infinity
    choices.sort(key=lambda choice: choice[:2])
    for *_, curve, place in choices[:_MOST_VARIABLES]:
        if proof.attempt(claim, partial(_by_variable, curve, place), work=_WORK[proof.effort]):
            return
    raise Stuck


def _by_variable(curve: Node, place: Node, proof: Proof, claim: Node) -> None:
    anchors = _anchors(proof, curve, place, claim.op)
    if not anchors:
        raise Stuck
    point = Point(place, REAL & ~OF_GAP[claim.op])

    def refute(case: Proof, _: Node) -> None:
        case.tried.add("slopes")
        case.hidden.add(negation(claim))
        _locate(curve, point, anchors, None, None, case, FALSE)

    proof.step("contradict", claim, by=[refute])


def _anchors(proof: Proof, curve: Node, place: Node, order: str) -> list[Node]:
    """Points where the gap vanishes, or turns, or the hypotheses end, and where the claim can be shown."""
    normal = proof.context.normal
    whole = normal.number(curve)
    top = normal.ring.polynomial_term(whole.top)
    ends = [normal.term(end) for end in _ends(proof, place)]
    turns = [*zeros_of(proof, slope_of(proof, curve)), *zeros_of(proof, slope_of(proof, top))]
    guesses = dict.fromkeys([*landmarks(proof, curve), *ends, *turns, ZERO, ONE])
    found = [guess for guess in guesses if _sign_at(proof, top, guess) == NIL]
    for guess in dict.fromkeys([*ends, *turns]):
        claim = says(">=" if "=" in order else ">", at(curve, guess), ZERO)
        if guess not in found and _has_value(proof, curve, guess):
            found += [guess] * proof.show(claim, Effort.LIGHT if found else None)
    return found[:_MOST_ANCHORS]


def _ends(proof: Proof, place: Node) -> Iterator[Node]:
    normal = proof.context.normal
    atom, value = (place.args[0], call("inv", VARIABLE)) if place.op == "inv" else (place, VARIABLE)
    for fact in relations(proof):
        if fact.op != "!=":
            yield from zeros_of(proof, normal.number(replaced(normal.term(gap(fact)), atom, value)))


def _has_value(proof: Proof, curve: Node, place: Node) -> bool:
    try:
        proof.ensure_value(at(curve, place), Effort.LIGHT)
    except (Stuck, Rejected):
        return False
    return proof.holds(says("real", place))


def _sign_at(proof: Proof, curve: Node, place: Node) -> int:
    """Show and return the curve's sign at an anchor, if it is evident once simplified, or a constant's."""
    if not _has_value(proof, curve, place):
        return REAL
    value = at(curve, place)
    mask = proof.context.signs.of(value)
    if mask in (NIL, POSITIVE, NEGATIVE) or not any(map(is_function, atoms_in(proof, value))) and value.free:
        return mask
    for mask in (NIL, POSITIVE, NEGATIVE):  # noqa: B020
        claim = Point(place, mask).says(curve)
        if proof.attempt(claim, lambda inner, _: expand(inner, value)) or (
            not value.free and proof.show(claim, Effort.LIGHT)
        ):
            proof.hidden.add(claim)
            return mask
    return proof.context.signs.of(value)


def _locate(
    curve: Node, point: Point, anchors: Sequence[Node], low: Node | None, high: Node | None, proof: Proof, _: Node
) -> None:
    """Split into cases until the nearest anchor on each side of the point is known."""
    if proof.holds(FALSE):
        return
    if not anchors:
        _descend(proof, curve, point, low, high)
        return
    anchor, *rest = anchors
    above, below, equal = (says(order, point.place, anchor) for order in (">", "<", "=="))
    is_nearer_low = low is None or _is_below(proof, low, anchor)
    is_nearer_high = high is None or _is_below(proof, anchor, high)
    if not (is_nearer_low and is_nearer_high):
        _locate(curve, point, rest, low, high, proof, FALSE)
        return

    tactics = [
        partial(_locate, curve, point, rest, anchor, high),
        partial(_locate, curve, point, rest, low, anchor),
        partial(_coincide, curve, point, equal),
    ]
    proof.step("cases", FALSE, any_of(above, below, equal), by=[_unless_absurd(tactic) for tactic in tactics])


def _unless_absurd(tactic: Tactic) -> Tactic:
    def guarded(proof: Proof, claim: Node) -> None:
        if not (proof.holds(FALSE) or proof.attempt(FALSE, by_linear_combination)):
            tactic(proof, claim)

    return guarded


def _coincide(curve: Node, point: Point, equal: Node, proof: Proof, _: Node) -> None:
    there = Point(equal.args[1], point.mask).says(curve)
    proof.step("combine", there, [[equal, at(curve, sym(HOLE))]])
    if not proof.holds(FALSE):
        proof.need(FALSE)


def _is_below(proof: Proof, small: Node, large: Node) -> bool:
    return proof.show(says("<", small, large), Effort.LIGHT)


def _descend(proof: Proof, curve: Node, first: Point, low: Node | None, high: Node | None) -> None:
    """From the signs of a function to those of its derivative, until there is a contradiction."""
    normal, points, algebraic = proof.context.normal, [first], []
    ends = [end for end in (low, high) if end]
    whole = normal.number(curve)
    for level in range(_MOST_DERIVATIVES):
        divisor = _divisor(proof, whole, points, ends)
        simpler = (whole * divisor**-1).term()
        functions = transcendentals(proof, simpler)
        divided = [_divided(proof, curve, divisor.term(), simpler, point, bool(level)) for point in points]
        if proof.holds(FALSE):
            return
        if not functions and not algebraic:
            algebraic = [point.says(simpler) for point in divided]
        if not moves(simpler):
            break
        row = [
            *([_anchored(proof, simpler, low, divided[0], level)] if low else []),
            *divided,
            *([_anchored(proof, simpler, high, divided[-1], level)] if high else []),
        ]
        whole = slope_of(proof, simpler)
        curve = whole.term()
        points = [point for pair in pairwise(row) if (point := _between(proof, simpler, curve, *pair))]
        if proof.holds(FALSE):
            return
        if not points or not whole:
            break
    if not any(proof.show(negation(fact)) for fact in algebraic):
        raise Stuck


def _anchored(proof: Proof, curve: Node, anchor: Node, neighbour: Point, level: int) -> Point:
    """An anchor with the curve's sign there. The sign opposite to its neighbour's is the useful one."""
    mask = _sign_at(proof, curve, anchor)
    wanted = Point(anchor, NONNEGATIVE if neighbour.mask & NEGATIVE else NONPOSITIVE)
    if mask not in (NIL, POSITIVE, NEGATIVE) and _has_value(proof, curve, anchor):
        if proof.show(wanted.says(curve), Effort.LIGHT):
            proof.hidden.add(wanted.says(curve))
            return Point(anchor, proof.context.signs.of(at(curve, anchor)))
    return Point(anchor, mask)


def _between(proof: Proof, curve: Node, slope: Node, left: Point, right: Point) -> Point | None:
    """A point between these two where the sign of the slope is known."""
    mask = masks.plus(right.mask, masks.times(NEGATIVE, left.mask))
    if mask not in _ORDER_OF or mask == NIL:
        return None
    try:
        above, _, _, _, change, *_ = proof.step("mean_value", span(curve, left.place, right.place), by=[solve])
    except (Stuck, Rejected):
        return None
    point, sign = Point(above.args[1], mask), ONE if mask & POSITIVE else MINUS_ONE
    rate = div(sign, sub(right.place, left.place))
    parts = [[[rate, at(curve, right.place)]], [[MINUS_ONE, rate, at(curve, left.place)]]]
    proof.hidden.update((change, point.says(slope)))
    proof.step("combine", point.says(slope), [[change, mul(MINUS_ONE, rate, sym(HOLE))]], parts)
    return point


def _divided(proof: Proof, curve: Node, divisor: Node, quotient: Node, point: Point, may_close: bool) -> Point:
    """Carry the point's sign over to the quotient, and try light effort against it."""
    factor = at(divisor, point.place)
    sign = proof.context.signs.of(factor)
    if sign not in (POSITIVE, NEGATIVE):
        raise Stuck
    result = Point(point.place, masks.times(point.mask, sign))
    if proof.holds(FALSE):
        return result
    fact, side = result.says(quotient), ONE if result.mask & POSITIVE else MINUS_ONE
    if may_close and (not transcendentals(proof, quotient) or len(proof.context.normal.number(quotient).top) < 3):
        proof.show(negation(fact), Effort.LIGHT)
    proof.hidden.add(fact)
    if not proof.holds(FALSE):
        proof.step("combine", fact, [], [[[side, at(curve, point.place), call("inv", factor)]]])
    return result


def _divisor(proof: Proof, whole: Ratio, points: Sequence[Point], anchors: Sequence[Node]) -> Ratio:
    """Something of strict sign at each point, by which to divide before the next derivative."""
    ring = proof.context.normal.ring
    signed = ring.constant(1)
    for factor, count in factors_of(whole):
        if _is_signed(proof, ring.polynomial_term(factor), points, evident=len(factors_of(whole)) == 1):
            signed *= ring.whole(factor) ** count
    core = whole * signed**-1
    functions = transcendentals(proof, core.term())
    others = [ring.constant(1)]
    if functions:
        others.append(ring.whole(signed.bottom))
        for atom in functions:
            coefficients = coefficients_in(proof, core.top, atom)
            if atom.op == "exp":
                others += [ring.atom(atom) ** k for k, x in enumerate(coefficients) if k and x]
            if len(coefficients) > 1:
                others.append(ring.whole(coefficients[-1]))
    ranked = sorted(others, key=lambda other: _difficulty(proof, (core * other**-1).term()))
    for other in ranked:
        parts = [ring.polynomial_term(factor) for factor, _ in factors_of(other)]
        if all(
            _is_signed(proof, part, points) and all(_is_nonzero(proof, part, anchor) for anchor in anchors)
            for part in parts
        ):
            return signed * other
    return signed


def _is_signed(proof: Proof, curve: Node, points: Sequence[Point], *, evident: bool = False) -> bool:
    values = [at(curve, point.place) for point in points]
    if evident or transcendentals(proof, curve) and len(proof.context.normal.number(curve).top) > 3:
        return False
    return all(strict_sign(proof, value) for value in values)


def _is_nonzero(proof: Proof, curve: Node, place: Node) -> bool:
    return _has_value(proof, curve, place) and bool(strict_sign(proof, at(curve, place)))


def _difficulty(proof: Proof, curve: Node) -> tuple[int, int]:
    """Of the hardest factor of its derivative: how many functions it has, and how large it is."""
    ring, worst = proof.context.normal.ring, (0, 0)
    for factor, count in factors_of(slope_of(proof, curve)):
        functions = transcendentals(proof, ring.polynomial_term(factor))
        if count > 0 and len(factor) > 1 or any(atom.op != "exp" for atom in functions):
            worst = max(worst, (len(functions), len(factor) + int(factor.total_degree())))
    return worst
