"""Several square roots at once: bound each by a rational function that touches it where the claim is tight.

For any w > 0, the inequality of the means gives 2 t² w/(t² + w²) <= t <= (t² + w²)/(2 w), with equality at t
= w.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from flint import arb, fmpq

from ledger.formula.effort import Unknown
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.enclosure import enclose
from ledger.formula.kernel.masks import NONNEGATIVE, NONPOSITIVE, within
from ledger.formula.kernel.rational import Ratio, rational_term
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import HALF, ZERO, Node, add, call, mul, neg, num, says, sub, sym, walk
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.polynomials import Polynomials
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.squares import by_squares
from ledger.formula.tactics.zeros import value_at

_CENTRES = [fmpq(*pair) for pair in ((1, 1), (1, 3), (1, 2), (1, 4), (2, 1), (3, 1), (2, 3), (4, 1))]


def by_rational_bounds(proof: Proof, claim: Node) -> None:
    proof.ensure_value(claim)
    centre, terms = _centre(proof, claim), list(_summands(gap(claim)))
    tried = set()
    for whole in (False, True):
        for to_first_order in (False, True):
            guesses = tuple(_approximation(proof, term, centre, whole, to_first_order) for term in terms)
            if any(guesses) and guesses not in tried:
                tried.add(guesses)
                if proof.attempt(claim, partial(_bounded, terms=terms, guesses=guesses), work=600_000):
                    return
    raise Stuck


def _summands(node: Node) -> Iterator[Node]:
    if node.op == "add":
        yield from (term for arg in node.args for term in _summands(arg))
    elif node.op == "neg":
        yield from map(neg, _summands(node.args[0]))
    else:
        yield node


def _centre(proof: Proof, claim: Node) -> fmpq:
    """A value for all the symbols at once, at which the claim and the equations seem to be equalities."""
    equations = [claim, *(fact for fact in relations(proof) if fact.op == "==")]
    for centre in _CENTRES:
        try:
            gaps = [
                enclose(gap(fact), dict.fromkeys(fact.free, centre), proof.context.budget)
                for fact in equations
            ]
        except Unknown:
            continue
        if all(abs(value) < arb("1e-20") for value in gaps):
            return centre
    raise Stuck


def _square(view: Polynomials, term: Node) -> Ratio | None:
    """The term's square, if the term has a root of something variable and its square has only symbols."""
    has_root = any(atom.free for atom in view.normal.number(term).atoms() if atom in view.ring.roots)
    square = view.normal.number(mul(term, term))
    return square if has_root and all(atom.op == "sym" for atom in square.atoms()) else None


def _approximation(proof: Proof, term: Node, centre: fmpq, whole: bool, to_first_order: bool) -> Node | None:
    """A rational function near the term's absolute value: for the term as a whole, or for the roots in it."""
    view = Polynomials(proof, as_written=True)
    if not _square(view, term):
        return None
    sign = num(-1) if within(proof.context.signs.of(term), NONPOSITIVE) else num(1)
    roots = mul(*(part for part in walk(term) if part.op == "pow" and part.args[1] is HALF and part.free))
    if whole or not (square := _square(view, roots)):
        return _near_root(view, _square(view, term), sorted(term.free), centre, to_first_order)
    near = _near_root(view, square, sorted(term.free), centre, to_first_order)
    above = not view.ring.roots.keys() & view.ring.atoms_of(view.normal.number(term).bottom)
    return mul(sign, term, *((near, call("inv", roots)) if above else (roots, call("inv", near))))


def _near_root(
    view: Polynomials, square: Ratio | None, names: Sequence[str], centre: fmpq, to_first_order: bool
) -> Node:
    """The root's value at the centre, times 1 or its tangent, made homogeneous if the square is."""
    assert square
    everything = sorted({*names, *(node.name for node in view.proof.context.scope if node.op == "sym")})
    point = {sym(name): centre for name in everything}
    top, bottom = (value_at(view, part, point) for part in (square.top, square.bottom))
    if not top * bottom > 0:
        raise Stuck
    degrees = [{sum(powers) for powers in part.monoms()} for part in (square.top, square.bottom)]
    degree = max(degrees[0]) - max(degrees[1])
    homogeneous = len(degrees[0]) == len(degrees[1]) == 1 and degree % 2 == 0
    unit = mul(rational_term(1 / (centre * len(point))), add(*point)) if homogeneous else num(1)
    tangent = [unit]
    for atom in square.atoms() if to_first_order else ():
        place = view.ring.atoms.index(atom)
        slopes = [
            value_at(view, view.ring.current(part).derivative(place), point)
            for part in (square.top, square.bottom)
        ]
        step = sub(atom, mul(rational_term(centre), unit))
        tangent.append(mul(rational_term((slopes[0] / top - slopes[1] / bottom) / 2), step))
    return mul(_root_of(view, top / bottom), add(*tangent), call("pow", unit, num(int(degree) // 2 - 1)))


def _root_of(view: Polynomials, value: fmpq) -> Node:
    """The square root of a rational, by way of a constant root that is already there if one fits."""
    for atom, (order, radicand) in view.ring.roots.items():
        known = view.normal.number(radicand).rational()
        if order == 2 and known and known > 0:
            share = view.normal.number(call("pow", rational_term(value / known), HALF))
            if share.rational():
                return mul(share.term(), atom)
    return call("pow", rational_term(value), HALF)


def _bounded(proof: Proof, claim: Node, terms: Sequence[Node], guesses: Sequence[Node | None]) -> None:
    bounds, losses = [], []
    for term, guess in zip(terms, guesses, strict=True):
        if guess is None:
            bounds.append(term)
            continue
        if within(proof.context.signs.of(term), NONNEGATIVE):
            proof.need(says(">", term, ZERO), effort=Effort.LIGHT)
            loss = build("t*(t - w)**2/(t**2 + w**2)", t=term, w=guess)
        else:
            proof.need(says(">", guess, ZERO), effort=Effort.LIGHT)
            loss = build("(t + w)**2/(2*w)", t=term, w=guess)
        bounds.append(sub(term, loss))
        losses.append([[loss]])
    weaker = says(">=" if "=" in claim.op else ">", add(*bounds), ZERO)
    proof.ensure_value(weaker)
    if not proof.attempt(weaker, by_squares):
        raise Stuck
    proof.step("combine", claim, [], [*losses, [[gap(weaker)]]])
