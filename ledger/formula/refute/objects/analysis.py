"""Integrals, series, limits, derivatives and orders of growth, handed to the calculus of numbers.

The objects in a binder's body are evaluated first, which leaves each entry as a term in the bound variable.
"""

from collections.abc import Callable, Mapping

import numpy as np
from flint import fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.rewrite import lower, number
from ledger.formula.effort import Budget, Divergent, Exhausted, Unknown
from ledger.formula.language.terms import BINDERS, NUMBER, Node, add, infinite, mul, sym
from ledger.formula.refute.objects.arrays import Data, Signs, Symbolic, each, plain
from ledger.formula.refute.objects.forms import Form
from ledger.formula.refute.objects.frames import Frame

_WORK = 60_000
_VARIABLE = "#bound"


class _HasObjects(Unknown):
    pass


class _Page:
    """Turns values into terms, with a symbol for each ball."""

    def __init__(self, frame: Frame, extra: Mapping[str, Data]) -> None:
        self.frame, self.values = frame, dict(extra)

    def term(self, value: Data) -> Node:
        self.frame.point.budget.spend(4)
        if isinstance(value, _Written) and value.page is self:
            return value.node
        if isinstance(value, Symbolic):
            raise Unknown("a limit, series or integral depends on an unknown")
        if type(value) in (int, fmpq):
            return number(fmpq(value))
        name = next((name for name, known in self.values.items() if known is value), f"#{len(self.values)}")
        self.values[name] = value
        return sym(name)

    def reduced(self, node: Node, bound: frozenset[str]) -> Node:
        """The same term, with its parts that do not vary evaluated."""
        if (
            node.shape.sizes
            or node.shape.sort not in ("number", "proposition")
            or node.op in ("mean", "surely")
        ):
            raise _HasObjects("a limit, series or integral of objects has no known value")
        scopes = [
            bound | {node.name} if node.op in BINDERS and not i else bound for i in range(len(node.args))
        ]
        return node.with_args(
            tuple(
                self.term(self.frame.value(arg))
                if arg.shape == NUMBER and arg.free.isdisjoint(scope) and not infinite(arg)
                else self.reduced(arg, scope)
                for arg, scope in zip(node.args, scopes, strict=True)
            )
        )

    def evaluated(self, scalar: Node) -> Data:
        encloser = Encloser(Budget(_WORK, self.frame.point.budget))
        try:
            return (encloser.value if scalar.shape == NUMBER else encloser.truth)(lower(scalar), self.values)
        except (Divergent, Exhausted):
            raise
        except Unknown as unknown:  # a hole in an integrand, say, proves nothing
            raise Unknown(str(unknown)) from None


class _Written(Symbolic):
    def __init__(self, page: _Page, node: Node) -> None:
        self.page, self.node = page, node

    def _joined(self, join: Callable[..., Node], other: Data) -> Data:
        if isinstance(other, np.ndarray | Form):  # a Form takes this as a coefficient
            return NotImplemented
        return _Written(self.page, join(self.node, self.page.term(other)))

    def __add__(self, other: Data) -> Data:
        return self._joined(add, other)

    def __mul__(self, other: Data) -> Data:
        return self._joined(mul, other)

    __radd__, __rmul__ = __add__, __mul__

    def operate(self, node: Node, args: list[Data]) -> Data:
        return _Written(self.page, node.with_args(tuple(map(self.page.term, args))))

    def signs(self) -> Signs:
        raise Unknown("a sign varies with a bound variable")


def enclosed(frame: Frame, binder: Node, extra: Mapping[str, Data] = {}) -> Data:
    """A binder's value, or its truth for each entry of its body. `extra` has the values of more symbols."""
    page = _Page(frame, extra)
    try:
        return page.evaluated(page.reduced(binder, frozenset(extra)))
    except _HasObjects:
        if extra:
            raise
    others = tuple(arg if infinite(arg) else page.term(frame.value(arg)) for arg in binder.args[1:])
    body = frame.bind(binder.name, _Written(page, sym(_VARIABLE))).value(binder.args[0])
    shape = binder.shape if binder.op == "bounded" else NUMBER
    return each(
        lambda e: page.evaluated(Node(binder.op, (page.term(e), *others), _VARIABLE, shape=shape)), body
    )


def slope_along(frame: Frame, binder: Node, direction: Data) -> Data:
    """The derivative of a binder's body at its point."""
    page = _Page(frame, {})
    moved = plain(frame.value(binder.args[1]) + direction * _Written(page, sym(_VARIABLE)))
    body = frame.bind(binder.name, moved).value(binder.args[0])
    return each(
        lambda e: page.evaluated(Node("Derivative", (page.term(e), number(fmpq(0))), _VARIABLE)), body
    )
