"""Orders of growth for every value of the other symbols, by Taylor's theorem."""

from collections.abc import Mapping

from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Ratio
from ledger.formula.calculus.exact.signs import STRICT
from ledger.formula.calculus.rewrite import ENTIRE, derivative, is_natural_power
from ledger.formula.effort import Budget
from ledger.formula.language.terms import Domain, Node, infinite, literal, substitute, walk

_MAX_ORDER = 8
_ANALYTIC_ON_REALS = frozenset({"atan", "tanh", "asinh", "erfc", "sech"})


def vanishes_to_its_order(claim: Node, domains: Mapping[str, Domain], budget: Budget) -> bool:
    """Whether f/h is bounded at a finite point because both are analytic, and f vanishes as often as h."""
    quotient, target = claim.args
    if infinite(target) or quotient.op != "mul" or len(quotient.args) != 2 or quotient.args[1].op != "inv":
        return False
    at = _At(claim.name, target, domains, budget)
    top, bottom = quotient.args[0], quotient.args[1].args[0]
    if not (at.is_real(target, substituted=False) and at.is_analytic(top) and at.is_analytic(bottom)):
        return False
    for _ in range(_MAX_ORDER + 1):
        if at.is_nonzero(bottom):
            return True
        if not (at.is_zero(top) and at.is_zero(bottom)):
            return False
        top, bottom = (derivative(side, claim.name, budget) for side in (top, bottom))
    return False


class _At:
    """What is proved of terms at the point."""

    def __init__(self, name: str, target: Node, domains: Mapping[str, Domain], budget: Budget) -> None:
        self.name, self.target, self.domains, self.budget = name, target, domains, budget

    def _form(self, node: Node, *, substituted: bool = True) -> tuple[Canonical, Ratio]:
        there = substitute(node, {self.name: self.target}) if substituted else node
        return canonical(there, self.domains, self.budget, circular=False)

    def is_zero(self, node: Node) -> bool:
        form, value = self._form(node)
        return form.is_zero(value.num) and form.is_trusted()

    def is_nonzero(self, node: Node) -> bool:
        form, value = self._form(node)
        return form.signs.is_nonzero(value.num) and form.is_trusted()

    def is_real(self, node: Node, *, substituted: bool = True) -> bool:
        form, value = self._form(node, substituted=substituted)
        return form.signs.is_real(value) and form.is_trusted()

    def is_positive(self, node: Node) -> bool:
        form, value = self._form(node)
        return form.signs.positive(value) == STRICT and form.is_trusted()

    def is_analytic(self, root: Node) -> bool:
        """Every part counts, the fixed ones too, so that the whole has a value near the point."""
        return all(
            node.op in ENTIRE or is_natural_power(node) or self._is_regular(node) for node in walk(root)
        )

    def _is_regular(self, node: Node) -> bool:
        if node.op == "inv" or (node.op == "pow" and literal(node.args[1]) is not None):
            return self.is_nonzero(node.args[0])
        if node.op in ("log", "pow"):
            return self.is_positive(node.args[0])
        return node.op in _ANALYTIC_ON_REALS and self.is_real(node.args[0])
