"""Make a system of polynomial relations smaller before a certificate is sought for it."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from ledger.formula.kernel import masks
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NEGATIVE, NIL, NONNEGATIVE, POSITIVE, REAL, within
from ledger.formula.kernel.rational import Polynomial
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.terms import ZERO, Node, add, mul, says, sym
from ledger.formula.tactics.logic import ORDER_OF
from ledger.formula.tactics.polynomials import Known, Polynomials
from ledger.formula.tactics.proof import Effort

_ELIMINATED = ("Sum", "Product", "term", "pow")


def without_linear_atoms(view: Polynomials, knowns: list[Known]) -> list[Known]:
    """Fourier and Motzkin's step, for a sum, a power or a sequence's term that the last relation and
    one other bound.
    """
    ring = view.ring
    while True:
        last = knowns[-1]
        for atom in ring.atoms_of(last.polynomial):
            others = [known for known in knowns[:-1] if atom in ring.atoms_of(known.polynomial)]
            is_free = atom.op in _ELIMINATED and atom not in ring.roots and atom not in view.radicands(knowns)
            if is_free and len(others) == 1 and (both := _resolvent(view, atom, last, others[0])):
                knowns = [*(known for known in knowns[:-1] if known is not others[0]), both]
                break
        else:
            return knowns


def _resolvent(view: Polynomials, atom: Node, denial: Known, other: Known) -> Known | None:
    ring, signs = view.ring, view.proof.context.signs
    mine, theirs = (
        divmod(ring.current(known.polynomial), ring.atom(atom).top)[0] for known in (denial, other)
    )
    if atom in ring.atoms_of(mine, theirs) or (view.mask_of(atom) != REAL and atom.op == "term"):
        return None
    share = ring.quotient(-mine, theirs)  # of the other relation, which cancels the atom
    weights = ring.whole(share.bottom), ring.whole(share.top)
    if signs.of_ratio(weights[0]) == NEGATIVE:
        weights = -weights[0], -weights[1]
    if signs.of_ratio(weights[0]) != POSITIVE:
        return None
    if other.mask != NIL and not view.proof.show(says(">=", weights[1].term(), ZERO), Effort.LIGHT):
        return None
    second = view.proof.context.signs.of(weights[1].term())
    total = view.normal.reduced(
        weights[0] * ring.whole(denial.polynomial) + weights[1] * ring.whole(other.polynomial)
    )
    if not total.bottom.is_one() or total.top.is_constant():
        return None
    term = add(mul(weights[0].term(), *denial.factors), mul(weights[1].term(), *other.factors))
    return Known(total.top, masks.plus(denial.mask, masks.times(second, other.mask)), (term,))


def with_hypotheses_squared(view: Polynomials, knowns: Sequence[Known]) -> list[Known]:
    """A hypothesis such as norm(g) <= G becomes one in squares, if the last relation has none of its
    roots.
    """
    ring, found = view.ring, []
    wanted = set(ring.atoms_of(knowns[-1].polynomial))
    for known in knowns[:-1]:
        roots = {atom for atom in ring.atoms_of(known.polynomial) if atom in ring.roots and atom.free}
        if roots and roots.isdisjoint(wanted) and len(known.polynomial) <= 2:
            total = known.polynomial.context().from_dict(
                {powers: abs(x) for powers, x in known.polynomial.terms()}
            )
            term = ring.polynomial_term(total)
            mask = view.proof.context.signs.of(term)
            product = view.times(known, Known(total, mask, (term,))) if within(mask, NONNEGATIVE) else None
            known = product if product and roots.isdisjoint(ring.atoms_of(product.polynomial)) else known
        found += [] if known.polynomial.is_constant() else [known]
    return [*found, knowns[-1]]


def homogenised(
    view: Polynomials, knowns: Sequence[Known], weights: Mapping[Node, fmpq]
) -> list[Known] | None:
    """Use an equation such as a + b + c == 1 to make the other relations homogeneous, and drop it."""
    equations = [known for known in knowns if known.mask == NIL]
    parts = by_degree(view, equations[0].polynomial, weights) if len(equations) == 1 else {}
    if len(parts) != 2 or 0 not in parts:
        return None
    step, ring = max(parts), view.ring
    unit = ring.whole(parts[step] / -parts[fmpq(0)].leading_coefficient())
    is_one = says("==", unit.term(), ring.constant(1).term())
    others = [(known, by_degree(view, known.polynomial, weights)) for known in knowns if known.mask != NIL]
    if any(((max(own) - degree) / step).q != 1 for _, own in others for degree in own):
        return None
    view.proof.need(is_one)
    found = []
    for known, own in others:
        if len(own) > 1:
            terms = [(ring.whole(part), int((max(own) - degree) / step)) for degree, part in own.items()]
            total = view.normal.reduced(
                sum((part * unit**power for part, power in terms[1:]), terms[0][0] * unit ** terms[0][1])
            )
            claim = says(ORDER_OF[known.mask], total.term(), ZERO)
            frame = add(*(mul(part.term(), *[sym(HOLE)] * power) for part, power in terms))
            view.proof.step("combine", claim, [[is_one, frame]], [[list(known.factors)]])
            known = Known(total.top, known.mask, (gap(claim),))
        found.append(known)
    return found


def by_degree(
    view: Polynomials, polynomial: Polynomial, weights: Mapping[Node, fmpq]
) -> dict[fmpq, Polynomial]:
    """The homogeneous parts."""
    parts: dict[fmpq, dict[object, fmpq]] = {}
    polynomial = view.ring.current(polynomial)
    for (monomial, coefficient), powers in zip(
        view.ring.monomials(polynomial), polynomial.monoms(), strict=True
    ):
        parts.setdefault(sum((weights[atom] * n for atom, n in monomial), fmpq(0)), {})[powers] = coefficient
    return {degree: polynomial.context().from_dict(terms) for degree, terms in parts.items()}
