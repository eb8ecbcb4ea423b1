"""The canonical form of an expression, with its sums and integrals in closed form."""

from collections.abc import Mapping

from flint import fmpq

from ledger.formula.calculus.exact.closed_forms import closed_form
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Crowded, Ratio, Ring
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.terms import Domain, Node


def canonical(
    root: Node, domains: Mapping[str, Domain], budget: Budget, *, circular: bool
) -> tuple[Canonical, Ratio]:
    """The expression's form, built again if a pass ran out of variables or learnt how to merge more atoms."""
    hints: dict[Node, int] = {}
    size, passes = 8 * (1 + len(domains) // 4), 0
    while True:
        form = Canonical(Ring(size, budget), domains, hints, circular, closed_form)
        try:
            value = form.of(root)
        except Crowded:
            if size > 500 + 2 * len(domains):
                raise
            size *= 4
            continue
        except Undefined as cause:
            if form.done_in_doubt or form.done_in_slope:
                raise Unknown(str(cause)) from None
            raise
        passes += 1
        if not form.powers.stale or passes == 5 or not value.num:
            return form, value


def exact_value(constant: Node, budget: Budget) -> fmpq | None:
    """The value of a constant, if it is provably rational. The caller has to show it defined."""
    form, value = canonical(constant, {}, budget, circular=True)
    found = fmpq(0) if form.is_zero(value.num) else value.rational()
    return found if form.is_trusted() else None
