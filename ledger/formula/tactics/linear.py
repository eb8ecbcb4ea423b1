"""A contradiction that is a linear combination of the known relations, or of products of two of them."""

from collections.abc import Hashable, Sequence
from itertools import combinations_with_replacement

from flint import fmpq

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from ledger.formula.kernel.rational import rational_term
from ledger.formula.language.terms import FALSE, Node
from ledger.formula.tactics.polynomials import Known, Polynomials, by_contradiction
from ledger.formula.tactics.proof import Proof, Stuck
from ledger.formula.tactics.simplex import nonnegative_solution

_MOST_MULTIPLIED = 16
_STRICT = "strict"  # the row in which the weights of the positive parts add up to 1


def by_linear_combination(proof: Proof, claim: Node) -> None:
    by_contradiction(proof, claim, _refute)


def _refute(proof: Proof, claim: Node) -> None:
    view = Polynomials(proof)
    knowns = view.facts()
    if claim is not FALSE:
        knowns = view.connected(knowns, view.normal.number(gap(claim)).atoms())
    if combine_linearly(view, knowns):
        return
    # A claim about plain symbols is seldom helped by products of facts about vectors or functions.
    is_plain = claim is not FALSE and knowns and _has_only_numbers(view, knowns[-1])
    knowns = [known for known in knowns if not is_plain or _has_only_numbers(view, known)]
    if not combine_linearly(view, [*knowns, *_products(view, knowns)]):
        raise Stuck


def _has_only_numbers(view: Polynomials, known: Known) -> bool:
    return all(
        atom.op not in ("dot", "apply")
        for atom in (*view.ring.atoms_of(known.polynomial), *view.radicands([known]))
    )


def _products(view: Polynomials, knowns: Sequence[Known]) -> list[Known]:
    atoms = [view.atom(atom) for atom in view.ring.atoms_of(*(known.polynomial for known in knowns))]
    orders = [known for known in knowns if known.mask != NIL and len(known.polynomial) > 1][
        -_MOST_MULTIPLIED:
    ]
    signed = [atom for atom in atoms if within(atom.mask, NONNEGATIVE)][:_MOST_MULTIPLIED]
    pairs = [
        *combinations_with_replacement(orders, 2),
        *((known, atom) for known in orders for atom in signed),
    ]
    pairs += [
        (known, atom) for known in knowns if known.mask == NIL for atom in atoms[: 2 * _MOST_MULTIPLIED]
    ]
    return [product for pair in pairs if (product := view.times(*pair))]


def combine_linearly(view: Polynomials, knowns: Sequence[Known]) -> bool:
    """Conclude False if some of these, with monomials of evident sign, add up to zero though one is
    positive.
    """
    columns: list[dict[Hashable, fmpq]] = []
    parts: list[tuple[Known, int]] = []
    for known in knowns:
        column: dict[Hashable, fmpq] = dict(view.coefficients(known.polynomial).items())
        columns.append(column | {_STRICT: fmpq(1)} if known.mask == POSITIVE else column)
        parts.append((known, 1))
        if known.mask == NIL:
            columns.append({row: -value for row, value in column.items()})
            parts.append((known, -1))
    for monomial in dict.fromkeys([(), *(row for column in columns for row in column)]):
        if isinstance(monomial, tuple):
            mask = view.mask_of_monomial(monomial)
            strict: dict[Hashable, fmpq] = {_STRICT: fmpq(1)} if mask in (POSITIVE, NEGATIVE) else {}
            for sign, allowed in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
                columns += [{monomial: fmpq(sign), **strict}] if within(mask, allowed) else []
    weights = nonnegative_solution(columns, {_STRICT: fmpq(1)}, view.proof.spend)
    if weights is None:
        return False
    used = [(*parts[place], weight) for place, weight in sorted(weights.items()) if place < len(parts)]
    view.proof.step(
        "combine",
        FALSE,
        [],
        [[[*known.factors, rational_term(sign * weight)]] for known, sign, weight in used],
    )
    return True
