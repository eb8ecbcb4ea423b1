"""An equation that is a sum of polynomial multiples of the known equations. The atoms may be complex."""

from itertools import combinations_with_replacement
from math import comb

from flint import fmpq_mat

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NIL
from ledger.formula.kernel.rational import rational_term
from ledger.formula.language.terms import Node, call, mul
from ledger.formula.tactics.polynomials import Known, Polynomials
from ledger.formula.tactics.proof import Effort, Proof, Stuck

_MOST_MONOMIALS = {Effort.QUICK: 130, Effort.THOROUGH: 800}


def by_multiples_of_equations(proof: Proof, claim: Node) -> None:
    proof.ensure_value(claim)
    view = Polynomials(proof, as_written=True)
    goal = view.cleared(gap(claim), NIL)
    if goal is None:
        raise Stuck
    equations = view.connected(
        [*(known for known in view.facts() if known.mask == NIL), goal], view.ring.atoms_of(goal.polynomial)
    )[:-1]
    atoms = view.ring.atoms_of(goal.polynomial, *(known.polynomial for known in equations))
    top = max(int(known.polynomial.total_degree()) for known in (goal, *equations))
    while equations and top < 12 and comb(len(atoms) + top, top) <= _MOST_MONOMIALS[proof.effort]:
        multiples = [
            product
            for known in equations
            for size in range(top - int(known.polynomial.total_degree()) + 1)
            for monomial in combinations_with_replacement(atoms, size)
            if (product := view.times(known, *map(view.atom, monomial)))
        ]
        if _is_combination(view, claim, goal, multiples):
            return
        top += 1
    raise Stuck


def _is_combination(view: Polynomials, claim: Node, goal: Known, multiples: list[Known]) -> bool:
    columns = [view.coefficients(known.polynomial) for known in (*multiples, goal)]
    rows = {
        monomial: place
        for place, monomial in enumerate(dict.fromkeys(m for column in columns for m in column))
    }
    view.proof.spend(len(rows) * len(columns) * min(len(rows), len(columns)) // 200)
    system = fmpq_mat(len(rows), len(columns))
    for place, column in enumerate(columns):
        for monomial, value in column.items():
            system[rows[monomial], place] = value
    reduced, rank = system.rref()
    parts, pivot, cleared_by = [], 0, call("inv", mul(*goal.factors[1:]))
    for row in range(rank):
        while not reduced[row, pivot]:
            pivot += 1
        if pivot == len(multiples):
            return False
        if weight := reduced[row, len(multiples)]:
            parts.append([[*multiples[pivot].factors, rational_term(weight), cleared_by]])
    view.proof.step("combine", claim, [], parts)
    return True
