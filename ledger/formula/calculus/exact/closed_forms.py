"""What a sum, product, integral or limit is in the ring."""

from ledger.formula.calculus.exact import integrals, sums
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Ratio
from ledger.formula.calculus.rewrite import ENTIRE, MAY_DIVERGE, is_natural_power
from ledger.formula.effort import Unknown
from ledger.formula.language.terms import (
    BINDERS,
    Node,
    infinite,
    walk,
)


def closed_form(node: Node, form: Canonical) -> Ratio:
    bounded = not any(map(infinite, node.args[1:]))
    finite_sum = bounded and node.op in ("Sum", "Product")
    doubts = len(form.doubts)
    try:
        if finite_sum:
            return sums.finite(node, form)
        if node.op == "Integral":
            return integrals.integral(node, form)
        if node.op == "Sum":
            return sums.series(node, form)
        raise Unknown(f"this {node.op} has no closed form here")
    except Unknown as failure:
        if type(failure) is not Unknown or _may_diverge(node):  # as an atom it would cancel against itself
            raise
    form.forget(doubts)
    return form.ring.atom(node, "function").value


def _may_diverge(node: Node) -> bool:
    """Whether it may have no value. An unknown function is smooth, and as small at infinity as need be."""
    parts = list(walk(node))
    if all(part.op not in MAY_DIVERGE for part in parts):
        return False
    bound = {part.name for part in parts if part.op in BINDERS}
    tame = all(
        part.op in ENTIRE | BINDERS | {"smooth", "given"}
        or is_natural_power(part)
        or part.free.isdisjoint(bound)
        for part in parts
    )
    return not (tame and any(part.op == "smooth" for part in parts))
