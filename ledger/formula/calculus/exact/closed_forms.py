"""What a sum, product, integral or limit is in the ring."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger.formula.calculus.exact import integrals, sums
from ledger.formula.calculus.exact.ring import Ratio
from ledger.formula.calculus.rewrite import MAY_DIVERGE, OPAQUE
from ledger.formula.effort import Unknown
from ledger.formula.language.terms import (
    Node,
    infinite,
    walk,
)

if TYPE_CHECKING:
    from ledger.formula.calculus.exact.canonical import Canonical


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
        # What may diverge is no atom, or it would cancel against itself. Unknown functions are trusted.
        ops = {part.op for part in walk(node)}
        if type(failure) is not Unknown or (ops & MAY_DIVERGE and not ops & OPAQUE):
            raise
    form.forget(doubts)
    return form.ring.atom(node, "function").value
