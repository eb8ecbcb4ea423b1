"""What exact and floating evaluation share: scopes, indices, finite sums, derivatives, functions."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from math import prod
from typing import Any, Protocol, Self

import numpy as np

from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.terms import ONE, Node, all_of, infinite, sym
from ledger.formula.refute.objects.arrays import Data, constant, plain, spread
from ledger.formula.refute.objects.operations import SHARED
from ledger.formula.refute.objects.recipes import Plan

# Each with the order of its derivative
JETS = {"apply": 0, "grad": 1, "jacobian": 1, "hessian": 2, "jacobian_slope": 2}
_DIRECTION = "#direction"


class Values(Protocol):
    """What a frame asks of its point."""

    plan: Plan
    root: Any  # its outermost frame
    budget: Budget
    reach: int  # how far a claim about every index is followed
    unfinished: bool  # such a claim was followed only that far

    def extent(self, node: Node) -> tuple[int, ...]: ...
    def symbol(self, name: str) -> Any: ...
    def term(self, name: str, index: Data) -> Data: ...
    def atoms(self) -> tuple[Data, Mapping[str, list[Data]]]: ...


class Frame:
    """The values of terms at a point. A child frame binds one variable, or fixes an outcome.

    A term is computed once, in the outermost frame that determines it.
    """

    exact: bool

    def __init__(self, point: Values, parent: Self | None = None, name: str = "", bound: Data = None) -> None:
        self.point, self.parent, self.name, self.bound = point, parent, name, bound
        self.done: dict[Node, Data] = {}
        self._children: dict[tuple[str, int], Self] = {}
        self.path: Hashable = ()  # tells it from every other frame

    def bind(self, name: str, value: Data) -> Self:
        """With no name, `value` maps the random variables to their values at one outcome."""
        child = type(self)(self.point, self, name, value)
        child.path = child
        return child

    def at_index(self, name: str, index: int) -> Self:
        if (name, index) not in self._children:
            self.point.budget.spend(4)
            child = self._children[name, index] = self.bind(name, self.number(index))
            child.path = (self.path, name, index)
        return self._children[name, index]

    def owner(self, node: Node) -> Self:
        frame = self
        while frame.parent and not (frame.name in node.free if frame.name else node.random):
            frame = frame.parent
        return frame

    def value(self, node: Node) -> Data:
        frame = self.owner(node)
        found = frame.done.get(node)
        if found is None:
            found = frame.done[node] = frame.compute(node)
        return found

    def compute(self, node: Node) -> Data:
        op, args = node.op, node.args
        match op:
            case "num":
                return self.number(*node.ratio)
            case "sym":
                return self.bound if self.parent else self.point.symbol(node.name)
            case "random":
                return self.bound[node.name]
            case "term":
                return self.point.term(args[0].name, self.sequence_index(args[1]))
            case "zeros" | "ones" | "eye" | "basis" | "first_part" | "last_part":
                return self._sized(node)
            case "dot" | "matmul" if args[op == "matmul"].op == "basis":
                unit, whole = args if op == "dot" else args[::-1]
                self.point.budget.spend(3)
                return plain(self.value(whole)[..., self._place(unit)])
            case "Sum" | "Product" if not any(map(infinite, args[1:])):
                return self.accumulated(node)
            case "Derivative" | "Gradient":
                return self._derivative(node)
        if op in JETS:
            return self.jet(node)
        return self.special(node)

    def number(self, numerator: int, denominator: int = 1) -> Data:
        raise NotImplementedError

    def whole(self, node: Node) -> int:
        """The value, which has to be an integer."""
        raise NotImplementedError

    def special(self, node: Node) -> Data:
        """The value of an operation that the two kinds of evaluation treat differently."""
        raise NotImplementedError

    def require(self, condition: Node) -> None:
        """Raises if a rule of calculus may not apply."""

    def shared(self, node: Node, values: list[Data]) -> Data:
        return plain(SHARED[node.op](len(node.args[-1].shape.sizes), *values))

    def jet(self, node: Node) -> Data:
        function, argument = self.value(node.args[0]), node.args[1]
        self.point.budget.spend(40 + 25 * function.size)
        found = function.jet(JETS[node.op], self.value(argument), (argument, self.owner(argument).path))
        if node.op == "jacobian_slope":
            return (found * self.value(node.args[2])[..., None, None, :]).sum(-1)
        return found

    def sequence_index(self, node: Node) -> Data:
        index = self.whole(node)
        if index < 0:
            raise Undefined("a sequence has no term before the one at 0")
        return index

    def _place(self, basis: Node) -> int:
        index = self.whole(basis.args[0])
        if not 1 <= index <= self.point.extent(basis)[0]:
            raise Undefined("an index is out of range")
        return index - 1

    def _sized(self, node: Node) -> Data:
        shape = self.point.extent(node)
        self.point.budget.spend(10 + prod(shape) // (1 if self.exact else 50))
        if node.op in ("zeros", "ones"):
            return constant(np.full(shape, node.op == "ones"), exact=self.exact)
        if node.op == "basis":
            return constant(np.arange(shape[0]) == self._place(node), exact=self.exact)
        rows, columns = shape
        return constant(
            np.eye(rows, columns, columns - rows if node.op == "last_part" else 0), exact=self.exact
        )

    def indices(self, binder: Node) -> range:
        """Those of a range with finite ends, or the first few of an endless one."""
        first = self.whole(binder.args[1])
        last = first + self.point.reach if infinite(binder.args[2]) else self.whole(binder.args[2])
        if 8 * (last - first) > self.point.budget.left:
            raise Unknown("a range is too long")
        return range(first, last + 1)

    def accumulated(self, node: Node) -> Data:
        indices, summing = self.indices(node), node.op == "Sum"
        if indices.stop < indices.start:
            raise Undefined(f"the range of a {node.op} runs backwards")
        total = constant(np.full(self.point.extent(node), not summing), exact=self.exact)
        for index in indices:
            term = self.at_index(node.name, index).value(node.args[0])
            total = total + term if summing else total * term
        return plain(total)

    def _derivative(self, node: Node) -> Data:
        shape = self.point.extent(node.args[1])
        if not shape:
            return self.slope(node, self.number(1))
        total = 0
        self.point.budget.spend(prod(shape) ** 2)
        for unit in constant(np.eye(prod(shape)), exact=self.exact).reshape(-1, *shape):
            total = total + spread(self.slope(node, unit), len(shape)) * unit
        return total

    def slope(self, binder: Node, direction: Data) -> Data:
        slope, conditions = _slope(binder)
        frame = self.bind(_DIRECTION, direction)
        frame.require(conditions)
        return frame.value(slope)


@lru_cache(maxsize=256)
def _slope(binder: Node) -> tuple[Node, Node]:
    point = binder.args[1]
    direction = sym(_DIRECTION, point.shape) if point.shape.sizes else ONE
    try:
        slope, conditions = slope_at(binder, point, direction, Budget(200_000))
    except (Rejected, FormulaError) as refusal:
        raise Unknown(str(refusal)) from None
    return slope, all_of(*conditions)


@lru_cache(maxsize=1024)
def variables_in(node: Node) -> tuple[str, ...]:
    """The random variables on which the value depends."""
    if node.op == "random":
        return (node.name,)
    return tuple(dict.fromkeys(name for arg in node.args if arg.random for name in variables_in(arg)))
