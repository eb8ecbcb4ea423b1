"""An inequality with room to spare on a bounded box: halve the box until ball arithmetic shows each piece."""

from collections.abc import Mapping

from flint import fmpq

from ledger.formula.effort import Exhausted, Unknown
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rational import rational_term
from ledger.formula.kernel.rules import is_shown_at
from ledger.formula.language.terms import Node, sym
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.proof import Proof, Stuck
from ledger.formula.theory.arithmetic import hull

_MOST_SYMBOLS, _MOST_HALVINGS = 4, 16  # the last, along each symbol


def by_boxes(proof: Proof, claim: Node) -> None:
    names = sorted(claim.free)
    if not 0 < len(names) <= _MOST_SYMBOLS:
        raise Stuck
    box = {name: _range_of(proof, sym(name)) for name in names}
    ranges = [[rational_term(low), sym(name), rational_term(high)] for name, (low, high) in box.items()]
    proof.step("boxes", claim, ranges, _tree(proof, claim, box, 0))


def _range_of(proof: Proof, symbol: Node) -> tuple[fmpq, fmpq]:
    """The closest rational bounds that the known orders put on the symbol alone."""
    normal = proof.context.normal
    lows: list[fmpq] = []
    highs: list[fmpq] = []
    for order in (fact for fact in relations(proof) if fact.op not in ("==", "!=")):
        slack = normal.number(gap(order))
        if slack.atoms() == [symbol] and slack.bottom.is_one() and slack.top.total_degree() == 1:
            slope, offset = [*slack.top.coeffs(), fmpq(0)][:2]
            (lows if slope > 0 else highs).append(-offset / slope)
    if not (lows and highs):
        raise Stuck
    return max(lows), min(highs)


def _tree(proof: Proof, claim: Node, box: Mapping[str, tuple[fmpq, fmpq]], depth: int) -> str:
    proof.spend(30)
    try:
        if is_shown_at(claim, {name: hull(*ends) for name, ends in box.items()}, proof.context.budget):
            return "."
    except Exhausted:
        raise
    except Unknown:
        pass  # a smaller piece may have a value
    if depth == _MOST_HALVINGS * len(box):
        raise Stuck
    place = depth % len(box)
    name, (low, high) = list(box.items())[place]
    halves = (low, (low + high) / 2), ((low + high) / 2, high)
    return str(place) + "".join(_tree(proof, claim, {**box, name: half}, depth + 1) for half in halves)
