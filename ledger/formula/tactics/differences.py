"""A polynomial of any degree in nonnegative atoms, by difference substitution.

Where a >= b, write a as b + d with d >= 0. Splitting so, again and again, may leave no negative coefficient.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from ledger.formula.kernel.masks import NIL, NONNEGATIVE, within
from ledger.formula.kernel.rational import Polynomial, rational_term
from ledger.formula.language.terms import FALSE, ONE, Node, add, call, mul, num, says, sub
from ledger.formula.tactics.logic import either_way
from ledger.formula.tactics.polynomials import Known, Polynomials
from ledger.formula.tactics.proof import Proof, Stuck

_MOST_CASES, _DEEPEST, _MOST_ATOMS = 80, 14, 5


class _Split(NamedTuple):
    first: int
    second: int
    if_first_is_larger: "Tree"
    otherwise: "Tree"


Tree: TypeAlias = "_Split | Polynomial"  # a leaf has no negative coefficient


def refute_by_differences(view: Polynomials, denial: Known) -> bool:
    """Conclude False, if the negative of the denial is nowhere negative."""
    atoms = view.ring.atoms_of(denial.polynomial)
    signed = all(within(view.mask_of(atom), NONNEGATIVE) and atom not in view.ring.roots for atom in atoms)
    if denial.mask == NIL or not signed or len(atoms) > _MOST_ATOMS:
        return False
    degree = int(denial.polynomial.total_degree())
    terms = {
        (*(dict(monomial).get(atom, 0) for atom in atoms), degree - sum(n for _, n in monomial)): -value
        for monomial, value in view.coefficients(denial.polynomial).items()
    }
    forms = [*atoms, ONE]  # powers of the last make the polynomial homogeneous
    polynomial = fmpq_mpoly_ctx.get(("d", len(forms))).from_dict(terms)
    try:
        tree = _Search(view.proof).tree(polynomial, 0)
    except Stuck:
        return False
    return view.proof.attempt(FALSE, lambda inner, _: _follow(inner, tree, forms, denial))


class _Search:
    def __init__(self, proof: Proof) -> None:
        self.proof, self.cases = proof, 1

    def tree(
        self, polynomial: Polynomial, depth: int, level: Sequence[int] = (), rest: Sequence[int] = ()
    ) -> Tree:
        """The variables in `level` are compared until the least is known, which makes a corner of the point
        where they are equal.

        The `rest`, which were larger, are then sorted in the same way.
        """
        self.proof.spend(20 + len(polynomial) * 6)
        negative = [(list(map(int, powers)), value) for powers, value in polynomial.terms() if value < 0]
        if not negative:
            return polynomial
        variables = list(polynomial.context().gens())
        self.cases += 1
        at_a_corner = any(sum(map(bool, powers)) == 1 for powers, _ in negative)
        if at_a_corner or depth > _DEEPEST or self.cases > _MOST_CASES:
            raise Stuck
        if len(level) < 2:
            level, rest = rest, ()
        if len(level) < 2:
            level = [k for k, degree in enumerate(polynomial.degrees()) if degree > 0]
        halves = (
            self.tree(
                polynomial.compose(
                    *(x + variables[other] if k == larger else x for k, x in enumerate(variables))
                ),
                depth + 1,
                [other, *level[2:]],
                [*rest, larger],
            )
            for larger, other in (level[:2], level[1::-1])
        )
        return _Split(level[0], level[1], *halves)


def _follow(proof: Proof, tree: Tree, forms: Sequence[Node], denial: Known) -> None:
    if not isinstance(tree, _Split):
        terms = [(list(map(int, powers)), value) for powers, value in tree.terms()]
        proof.step("combine", FALSE, [], [[list(denial.factors)], [[_nested(terms, forms)]]])
        return

    def case(inner: Proof, branch: Tree, larger: int, other: int) -> None:
        rest = sub(forms[larger], forms[other])
        if not inner.holds(FALSE):
            _follow(inner, branch, [rest if k == larger else form for k, form in enumerate(forms)], denial)

    i, j, first, second = tree
    test = says(">=", forms[i], forms[j])
    either_way(
        proof,
        FALSE,
        test,
        lambda inner, _: case(inner, first, i, j),
        lambda inner, _: case(inner, second, j, i),
    )


def _nested(terms: Sequence[tuple[list[int], fmpq]], forms: Sequence[Node]) -> Node:
    """The polynomial in the forms, with equal powers of each taken out, so that it is quick to multiply
    out.
    """
    if not forms:
        return rational_term(terms[0][1])
    groups = groupby(terms, key=lambda term: term[0][0])
    return add(
        *(
            mul(
                _nested([(powers[1:], x) for powers, x in group], forms[1:]),
                call("pow", forms[0], num(n)) if n else ONE,
            )
            for n, group in groups
        )
    )
