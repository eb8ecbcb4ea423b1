"""Integrals, series and limits of numbers, once the objects in them have been evaluated."""

from collections.abc import Mapping

from flint import fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.rewrite import lower, number
from ledger.formula.effort import Budget, Divergent, Exhausted, Unknown
from ledger.formula.language.terms import BINDERS, NUMBER, Node, infinite, sym
from ledger.formula.refute.objects.arrays import Data, Symbolic
from ledger.formula.refute.objects.frames import Frame

_WORK = 60_000


def enclosed(frame: Frame, root: Node, extra: Mapping[str, Data]) -> Data:
    """The value of a binder whose variable meets only numbers. `extra` has the values of more symbols."""
    values = dict(extra)

    def reduced(node: Node, bound: frozenset[str]) -> Node:
        if node is not root and node.shape == NUMBER and node.free.isdisjoint(bound) and not infinite(node):
            value = frame.value(node)
            if isinstance(value, Symbolic):
                raise Unknown("a limit, series or integral depends on an outcome")
            if type(value) is fmpq:
                return number(value)
            values[name := f"#{len(values)}"] = value
            return sym(name)
        if (
            node.shape.sizes
            or node.shape.sort not in ("number", "proposition")
            or node.op in ("mean", "surely")
        ):
            raise Unknown("a limit, series or integral of objects has no known value")
        inner = bound | {node.name} if node.op in BINDERS else bound
        return node.with_args(tuple(reduced(arg, bound if i else inner) for i, arg in enumerate(node.args)))

    scalar = reduced(root, frozenset(extra))
    evaluator = Encloser(Budget(_WORK, frame.point.budget))
    try:
        value = evaluator.value(lower(scalar), values)
    except (Divergent, Exhausted):
        raise
    except Unknown as unknown:  # a hole in an integrand, say, proves nothing
        raise Unknown(str(unknown)) from None
    return value
