"""Relations that a canonical form shows. Unlike the kernel's, it closes series and integrals."""

from contextlib import suppress

from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.signs import STRICT, WEAK
from ledger.formula.calculus.rewrite import Relation, difference
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import infinite, walk

_CIRCULAR = frozenset({"sin", "cos", "tan", "asin", "acos", "atan", "sinc"})


def by_canonical_form(formula: Relation, budget: Budget) -> str | None:
    """How the relation was shown on its whole domain, or None: failing to prove refutes nothing."""
    if not (infinite(formula.left) or infinite(formula.right)):
        with suppress(Unknown):
            return _identity(formula, budget) if formula.relation == "==" else _order(formula, budget)
    return None


def _is_circular(formula: Relation) -> bool:
    return any(node.op in _CIRCULAR for node in walk(formula.left, formula.right))


def _identity(formula: Relation, budget: Budget) -> str | None:
    for circular in (True, False) if _is_circular(formula) else (True,):
        form, gap = canonical(difference(*formula[:3]), formula.domains, budget, circular=circular)
        if form.is_zero(gap.num) and form.is_trusted():
            return "by the canonical form of the two sides"
    return None


def _order(formula: Relation, budget: Budget) -> str | None:
    form, gap = canonical(difference(*formula[:3]), formula.domains, budget, circular=False)
    if not all(form.signs.is_real(form.of(side)) for side in (formula.left, formula.right)):
        return None
    is_weak, level = "=" in formula.relation, form.signs.positive(gap) or WEAK * form.is_zero(gap.num)
    if level >= (WEAK if is_weak else STRICT) and form.is_trusted():
        return "by the sign of the canonical form of the difference"
    return _identity(formula, budget) if is_weak and _is_circular(formula) else None
