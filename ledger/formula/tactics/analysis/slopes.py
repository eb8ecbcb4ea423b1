"""Inequalities by the signs of derivatives, with all symbols but one as parameters.

Suppose that the gap f is negative at x, and not negative at an anchor on one side of x or on each. Between
two neighbours whose signs differ, the mean value theorem gives a point where the sign of f' is known. Those
points and the anchors give points for f'' in the same way, and so on, until some point cannot have its sign.
Before each step the function is divided by whatever has a known sign and makes its derivative simpler.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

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
    all_of,
    any_of,
    call,
    div,
    mul,
    negation,
    num,
    says,
    sub,
    sym,
)
from ledger.formula.tactics.analysis.bounds import positive_sides
from ledger.formula.tactics.analysis.curves import (
    VARIABLE,
    at,
    coefficients_in,
    guarded_argument,
    landmarks,
    lowered_powers,
    moves,
    replaced,
    slope_of,
    span,
    transcendentals,
    zeros_of,
)
from ledger.formula.tactics.analysis.expansion import (
    atoms_in,
    expand,
    factors_of,
    has_kinks,
    is_function,
    is_power,
    shows_plainly,
    strict_sign,
)
from ledger.formula.tactics.logic import ORDER_OF, outer_parts, relations
from ledger.formula.tactics.proof import Effort, Proof, Stuck, Tactic, solve

Ends: TypeAlias = tuple[Node | None, Node | None]  # the nearest anchor on each side, if there is one
_MOST_DERIVATIVES, _MOST_VARIABLES, _MOST_ANCHORS = 8, 3, 4
_WORK = (0, 120_000, 600_000)  # for one choice of the variable


class Point(NamedTuple):
    place: Node
    mask: int  # the sign of the present function there

    def says(self, curve: Node) -> Node:
        return says(ORDER_OF[self.mask], at(curve, self.place), ZERO)


class Witness(NamedTuple):
    """A point from the mean value theorem. `change` equates the slope there with that between its ends."""

    point: Point
    change: Node
    ends: tuple[Node, Node]
    values: tuple[Node, Node]


class Division(NamedTuple):
    """A function as `quotient` times a `divisor`, which is written so that its sign is evident."""

    quotient: Node
    divisor: Node

    def sign_at(self, proof: Proof, place: Node) -> Node:
        return ONE if proof.holds(says(">", at(self.divisor, place), ZERO)) else MINUS_ONE

    def carried(self, proof: Proof, point: Point) -> Point:
        """The point, with the sign that the quotient then has."""
        sign = masks.of_rational(self.sign_at(proof, point.place).ratio[0])
        return Point(point.place, masks.times(point.mask, sign))


def by_slopes(proof: Proof, claim: Node) -> None:
    """The claim as it stands, or with the logarithm of each side if it has exponentials."""
    proof.ensure_value(claim)
    expand(proof, *claim.args)
    if proof.holds(claim) or has_kinks(proof, claim):
        return
    powers = list(filter(is_power, proof.context.normal.number(gap(claim)).atoms()))
    simple = all(_is_simple(proof, power) for power in powers)
    ways = [_by_some_variable, _by_logarithms][: 1 + bool(powers)]
    if not any(proof.attempt(claim, way) for way in (ways if simple else ways[::-1])):
        raise Stuck


def _is_simple(proof: Proof, power: Node) -> bool:
    """Whether its logarithm is a multiple of one symbol."""
    exponent = proof.context.normal.number(power.args[-1])
    return exponent.top.total_degree() == 1 and not any(base.free for base in power.args[:-1])


def _by_logarithms(proof: Proof, claim: Node) -> None:
    sides = positive_sides(proof, claim)
    if not sides:
        raise Stuck
    strict = "=" not in claim.op
    logs = says("<" if strict else "<=", *(call("log", side) for side in sides))
    expand(proof, *logs.args)
    proof.step("have", logs, by=[_by_some_variable])
    name = "bound.log-increases" + ("" if strict else "-strictly")
    proof.step("contradict", claim, by=[lambda case, _: case.lemma(name, a=sides[1], b=sides[0])])


def _by_some_variable(proof: Proof, claim: Node) -> None:
    """The variable is an atom or, where the bound is tight at infinity, its reciprocal."""
    normal = proof.context.normal
    for factor, count in factors_of(normal.number(gap(claim))):
        weight = normal.ring.polynomial_term(factor)
        if count == 1 and "=" in claim.op and proof.context.signs.of(weight) == NONNEGATIVE:
            rest = (normal.number(gap(claim)) * normal.number(weight) ** -1).term()
            proof.step("have", says(">=", rest, ZERO), by=[_by_some_variable])
            proof.step("combine", claim, [], [[[weight, rest]]])
            return
    if not any(proof.attempt(claim, partial(_by_variables, turned)) for turned in (False, True)):
        raise Stuck


def _by_variables(turned: bool, proof: Proof, claim: Node) -> None:
    whole, choices = proof.context.normal.term(gap(claim)), []
    for atom in atoms_in(proof, whole):
        curve, place = replaced(whole, atom, VARIABLE), atom
        if atom.op == "pi" or is_function(atom) or not proof.holds(says("real", atom)):
            continue
        if turned:
            if not proof.holds(says(">", atom, ZERO)):
                continue
            curve, place = _turned(proof, curve), call("inv", atom)
            expand(proof, at(curve, place), whole)
        with suppress(Rejected):
            choices.append((_difficulty(proof, curve), curve, place))
    choices.sort(key=lambda choice: choice[0])
    tight = [_tight_places(proof, curve, place) for _, curve, place in choices[:_MOST_VARIABLES]]
    for widen in (False, True)[: 2 - turned]:
        for (_, curve, place), anchors in zip(choices, tight, strict=False):
            tactic = partial(_by_variable, curve, place, anchors, widen)
            if proof.attempt(claim, tactic, work=_WORK[proof.effort]):
                return
    raise Stuck


def _turned(proof: Proof, curve: Node) -> Node:
    """The curve as a function of the reciprocal of its positive variable."""
    context, turned = proof.context.child(), at(curve, call("inv", VARIABLE))
    context.declare(VARIABLE)
    context.assume(all_of(says(">", VARIABLE, ZERO), has_value(turned)))
    scratch = Proof(context, proof.solver, Effort.LIGHT, proof)
    expand(scratch, turned)
    return context.normal.term(turned)


def _by_variable(
    curve: Node, place: Node, tight: Sequence[Node], widen: bool, proof: Proof, claim: Node
) -> None:
    """With `widen`, each end of the range or turning point where the claim holds is an anchor too."""
    others = []
    for guess in dict.fromkeys([*_ends(proof, place), *_turns(proof, curve)]) if widen else ():
        there = says(">=" if "=" in claim.op else ">", at(curve, guess), ZERO)
        if guess not in tight and _has_value(proof, curve, guess) and proof.show(there):
            proof.hidden.add(there)
            others.append(guess)
    if not (others if widen else tight):
        raise Stuck
    proof.tried.add("slopes")
    _locate(curve, place, [*tight, *others][:_MOST_ANCHORS], None, None, proof, claim)


def _numerator(proof: Proof, curve: Node) -> Node:
    return proof.context.normal.ring.polynomial_term(proof.context.normal.number(curve).top)


def _turns(proof: Proof, curve: Node) -> list[Node]:
    return [zero for f in (curve, _numerator(proof, curve)) for zero in zeros_of(proof, slope_of(proof, f))]


def _tight_places(proof: Proof, curve: Node, place: Node) -> list[Node]:
    guesses = dict.fromkeys(
        [*landmarks(proof, curve), *_ends(proof, place), *_turns(proof, curve), ZERO, ONE]
    )
    return [guess for guess in guesses if _vanishes(proof, _numerator(proof, curve), guess)]


def _ends(proof: Proof, place: Node) -> Iterator[Node]:
    normal = proof.context.normal
    atom, value = (place.args[0], call("inv", VARIABLE)) if place.op == "inv" else (place, VARIABLE)
    for fact in relations(proof):
        if fact.op != "!=":
            yield from zeros_of(proof, normal.number(replaced(normal.term(gap(fact)), atom, value)))


def _has_value(proof: Proof, curve: Node, place: Node) -> bool:
    """Whether the curve plainly has a real value there."""
    if not proof.holds(says("real", place)):
        return False
    _sign_arguments(proof, curve, place)
    return proof.holds(says("real", at(curve, place)))


def _sign_arguments(proof: Proof, curve: Node, place: Node) -> None:
    """State the signs at this place of the factors in each logarithm, root and denominator."""
    normal = proof.context.normal
    for argument in filter(None, map(guarded_argument, filter(moves, outer_parts(curve)))):
        for factor, _ in factors_of(normal.number(argument)):
            strict_sign(proof, at(normal.ring.polynomial_term(factor), place))


def _vanishes(proof: Proof, curve: Node, place: Node) -> bool:
    """Whether the curve is shown to be zero there, by simplifying."""
    if not _has_value(proof, curve, place):
        return False
    value = at(curve, place)
    claim = says("==", value, ZERO)
    proof.hidden.add(claim)
    if not proof.context.signs.of(value) & NIL or not any(map(is_function, atoms_in(proof, value))):
        return proof.holds(claim)
    return proof.attempt(claim, lambda inner, _: expand(inner, value)) or (
        not value.free and proof.show(claim, Effort.LIGHT)
    )


def _locate(
    curve: Node,
    place: Node,
    anchors: Sequence[Node],
    low: Node | None,
    high: Node | None,
    proof: Proof,
    claim: Node,
) -> None:
    """Split into cases until the nearest anchor on each side of the variable is known."""
    if not anchors:
        _deny(proof, claim, curve, place, (low, high))
        return
    anchor, *rest = anchors
    if (low and not _is_below(proof, low, anchor)) or (high and not _is_below(proof, anchor, high)):
        _locate(curve, place, rest, low, high, proof, claim)
        return
    options = [says(order, place, anchor) for order in (">", "<", "==")]
    tactics: list[Tactic] = [
        partial(_locate, curve, place, rest, anchor, high),
        partial(_locate, curve, place, rest, low, anchor),
        partial(_coincide, curve, options[2]),
    ]
    proof.step("cases", claim, any_of(*options), by=[partial(_unless_absurd, tactic) for tactic in tactics])


def _unless_absurd(tactic: Tactic, proof: Proof, claim: Node) -> None:
    if not (proof.holds(FALSE) or shows_plainly(proof, FALSE)):
        tactic(proof, claim)


def _coincide(curve: Node, equal: Node, proof: Proof, claim: Node) -> None:
    value = at(curve, equal.args[1])
    proof.need(says(">=" if "=" in claim.op else ">", value, ZERO))
    proof.step("combine", claim, [[equal, at(curve, sym(HOLE))]], [[[value]]])


def _is_below(proof: Proof, small: Node, large: Node) -> bool:
    return shows_plainly(proof, says("<", small, large)) or (
        not (small.free or large.free) and proof.show(says("<", small, large), Effort.LIGHT)
    )


def _deny(proof: Proof, claim: Node, curve: Node, place: Node, ends: Ends) -> None:
    division = _division(proof, proof.context.normal.number(curve), [place], ends)
    point, sign = (
        division.carried(proof, Point(place, REAL & ~OF_GAP[claim.op])),
        division.sign_at(proof, place),
    )
    denial = point.says(division.quotient)

    def refute(case: Proof, _: Node) -> None:
        case.hidden.add(denial)
        _descend(case, division.quotient, [point], ends)

    proof.step("contradict", negation(denial), by=[refute])
    proof.step("combine", claim, [], [[[sign, denial.args[0], mul(sign, at(division.divisor, place))]]])


def _descend(proof: Proof, curve: Node, points: Sequence[Point], ends: Ends) -> None:
    """From the signs of a function to those of its derivative, until there is a contradiction."""
    algebraic: list[Node] = []
    for _ in range(_MOST_DERIVATIVES):
        if proof.holds(FALSE):
            return
        if not (points and moves(curve)):
            break
        low, high = ends
        row = [
            *([_anchored(proof, curve, low, points[0])] if low else []),
            *points,
            *([_anchored(proof, curve, high, points[-1])] if high else []),
        ]
        witnesses = [witness for pair in pairwise(row) if (witness := _between(proof, curve, *pair))]
        division = _division(
            proof, slope_of(proof, curve), [witness.point.place for witness in witnesses], ends
        )
        curve = division.quotient
        points = [_learn_sign(proof, division, witness) for witness in witnesses]
        if not algebraic and not transcendentals(proof, curve):
            algebraic = [point.says(curve) for point in points]
    proof.hidden.difference_update(algebraic)
    if not (proof.holds(FALSE) or any(proof.show(negation(fact)) for fact in algebraic)):
        raise Stuck


def _anchored(proof: Proof, curve: Node, anchor: Node, neighbour: Point) -> Point:
    """An anchor with the curve's sign there. The sign opposite to its neighbour's is the useful one."""
    if _vanishes(proof, curve, anchor):
        return Point(anchor, NIL)
    wanted = Point(anchor, NONNEGATIVE if neighbour.mask & NEGATIVE else NONPOSITIVE)
    for point in (Point(anchor, wanted.mask & ~NIL), wanted)[neighbour.mask & NIL == 0 :]:
        if _has_value(proof, curve, anchor) and proof.show(point.says(curve), Effort.LIGHT):
            proof.hidden.add(point.says(curve))
            return point
    return Point(anchor, REAL)


def _between(proof: Proof, curve: Node, left: Point, right: Point) -> Witness | None:
    """A point between these two where the sign of the slope follows from theirs."""
    mask, ends = masks.plus(right.mask, masks.times(NEGATIVE, left.mask)), (left.place, right.place)
    if mask not in ORDER_OF or mask == NIL:
        return None
    try:
        above, _, _, _, change, *_ = proof.step(
            "mean_value", span(curve, *ends), by=[partial(_is_smooth, curve)]
        )
    except (Stuck, Rejected):
        return None
    proof.hidden.add(change)
    for power in lowered_powers(curve):
        base, exponent = at(power, above.args[1]).args
        lowering = proof.lemma("power.sum", b=base, x=exponent, y=MINUS_ONE)
        proof.hidden.update(lowering)
        proof.rewrite(*lowering)
    return Witness(Point(above.args[1], mask), change, ends, (at(curve, ends[0]), at(curve, ends[1])))


def _is_smooth(curve: Node, proof: Proof, claim: Node) -> None:
    """The branch of the mean value theorem, whose newest fact bounds its point from above."""
    if not proof.holds(claim):
        _sign_arguments(proof, curve, relations(proof)[-1].args[0])
        proof.need(claim, effort=Effort.LIGHT)


def _learn_sign(proof: Proof, division: Division, witness: Witness) -> Point:
    """State the sign of the quotient at the witness, after trying light effort on the opposite."""
    point, quotient = division.carried(proof, witness.point), division.quotient
    fact = point.says(quotient)
    if proof.holds(FALSE):
        return point
    if moves(quotient) and (proof.holds(negation(fact)) or _is_short(proof, quotient)):
        proof.attempt(negation(fact), solve, Effort.LIGHT, _WORK[Effort.QUICK] // 4)
    proof.hidden.add(fact)
    (low, high), (first, last) = witness.ends, witness.values
    rate = div(
        ONE if point.mask & POSITIVE else MINUS_ONE, mul(sub(high, low), at(division.divisor, point.place))
    )
    frame = mul(MINUS_ONE, rate, sym(HOLE))
    proof.step("combine", fact, [[witness.change, frame]], [[[rate, last]], [[MINUS_ONE, rate, first]]])
    return point


def _is_short(proof: Proof, curve: Node) -> bool:
    """Whether it is algebraic, or has too few terms for another derivative to be the better way."""
    terms = proof.context.normal.ring.monomials(proof.context.normal.number(curve).top)
    return (
        not transcendentals(proof, curve) or len({tuple(x for x in m if moves(x[0])) for m, _ in terms}) < 3
    )


def _division(proof: Proof, whole: Ratio, places: Sequence[Node], ends: Ends) -> Division:
    """Take out each factor that has a strict sign at each place, and then what simplifies the derivative."""
    ring = proof.context.normal.ring
    signed = ring.constant(1)
    for factor, count in factors_of(whole):
        term = ring.polynomial_term(factor)
        for place in places if count < 0 and transcendentals(proof, term) else ():
            any(proof.show(says(order, at(term, place), ZERO), Effort.LIGHT) for order in (">", "<"))
        if _is_signed(proof, term, places):
            signed *= ring.whole(factor) ** count
    core = whole * signed**-1
    functions = transcendentals(proof, core.term())
    others = [ring.constant(1), *([ring.whole(signed.bottom)] if functions else [])]
    for atom in functions:
        coefficients = coefficients_in(proof, core.top, atom)
        others += [ring.atom(atom) ** k for k, x in enumerate(coefficients) if k and x and is_power(atom)]
        others += [ring.whole(x) for x in coefficients[1:][-1:]]
    if functions:
        others.sort(key=lambda other: _difficulty(proof, (core * other**-1).term()))
    for other in others:
        parts = [ring.polynomial_term(factor) for factor, _ in factors_of(other)]
        if all(
            _is_signed(proof, part, places) and all(_is_nonzero(proof, part, end) for end in ends if end)
            for part in parts
        ):
            break
    powers = factors_of(signed) + factors_of(other)
    divisor = mul(*(call("pow", ring.polynomial_term(factor), num(count)) for factor, count in powers))
    return Division((whole * proof.context.normal.number(divisor) ** -1).term(), divisor)


def _is_signed(proof: Proof, curve: Node, places: Sequence[Node]) -> bool:
    return all(strict_sign(proof, at(curve, place)) for place in places)


def _is_nonzero(proof: Proof, curve: Node, place: Node) -> bool:
    return _has_value(proof, curve, place) and bool(strict_sign(proof, at(curve, place)))


def _difficulty(proof: Proof, curve: Node) -> tuple[int, int]:
    """Of the hardest factor of its derivative: how many functions it has, and how large it is."""
    ring, worst = proof.context.normal.ring, (0, 0)
    for factor, count in factors_of(slope_of(proof, curve)):
        functions = transcendentals(proof, ring.polynomial_term(factor))
        if (count > 0 and len(factor) > 1) or any(not is_power(atom) for atom in functions):
            worst = max(worst, (len(functions), len(factor) + int(factor.total_degree())))
    return worst
