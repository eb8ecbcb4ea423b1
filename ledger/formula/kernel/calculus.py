"""Derivatives, with the open conditions under which they are valid.

Only analytic operations are differentiated, so it does not matter whether the variable is real or complex.
"""

from ledger.formula.effort import Budget
from ledger.formula.kernel.normal import Normal, is_finite_range
from ledger.formula.kernel.rational import Ring
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    BINDERS,
    HALF,
    NUMBER,
    ONE,
    ZERO,
    Node,
    add,
    all_of,
    any_of,
    body_at,
    call,
    for_all,
    literal,
    mul,
    neg,
    num,
    says,
    sub,
    substitute,
    sym,
    walk,
    zero_of,
)
from ledger.formula.theory.functions import FUNCTIONS
from ledger.formula.theory.operations import OPERATIONS


def slope_at(binder: Node, point: Node, direction: Node, budget: Budget) -> tuple[Node, list[Node]]:
    """The derivative of a binder's body at a point, along a direction, and the conditions that it needs.

    If they are true, then near the point the body has a value and is analytic, and this is its derivative.
    """
    variable = _apart(point, binder, direction)
    rules = _Derivative(variable.name, direction, budget)
    body = rules.without_derivatives(body_at(binder, variable))
    slope = rules.of(body)
    conditions = [*map(has_value, (body, *rules.inner_bodies)), *rules.conditions, has_value(slope)]
    for term in (body, *rules.inner_bodies):
        if any(variable.name in part.free and _has_to_be_real(part) for part in walk(term)):
            conditions += _stays_real(term, variable.name)
    values = {variable.name: point}
    return substitute(slope, values), [substitute(condition, values) for condition in conditions]


def _apart(like: Node, *terms: Node) -> Node:
    """A symbol of this shape, with a name that none of the terms uses."""
    taken, name = {part.name for part in walk(like, *terms)}, "#t"
    while name in taken:
        name += "'"
    return sym(name, like.shape)


def _has_to_be_real(node: Node) -> bool:
    return node.shape.sort == "array" or node.op == "erfinv"


def _stays_real(root: Node, name: str) -> list[Node]:
    """Conditions at a point under which an analytic term is real at the real points near it.

    Each number in it that varies is real, and so are its arguments. A varying power has a positive base.
    """
    conditions, stack, seen = [], [root], set()
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            conditions += [says("real", node)] if node.shape == NUMBER and node.op != "num" else []
            if node.op == "pow" and name in node.args[1].free:
                conditions.append(says(">", node.args[0], ZERO))
            if node.op == "Sum" and name in node.free:
                inside = all_of(*_stays_real(node.args[0], name))
                conditions.append(for_all(node.name, inside, *node.args[1:]))
            elif name in node.free:
                stack += node.args
    return conditions


def _off_cut(node: Node) -> Node:
    return any_of(says(">", node, ZERO), says(">", call("re", node), ZERO), says("not", says("real", node)))


class _Derivative:
    def __init__(self, name: str, direction: Node, budget: Budget) -> None:
        self.name, self.direction, self.budget = name, direction, budget
        self.conditions: list[Node] = []
        self.inner_bodies: list[Node] = []  # what the derivatives inside the term need to have a value
        self._slopes: dict[Node, Node] = {}
        self._plain: dict[Node, Node] = {}

    def without_derivatives(self, node: Node) -> Node:
        """The term, with each derivative in it that varies carried out."""
        if self.name not in node.free or not node.args:
            return node
        if node not in self._plain:
            self.budget.spend(5)
            if node.op == "Derivative":
                point = self.without_derivatives(node.args[1])
                found, conditions = slope_at(node, point, ONE, self.budget)
                self.conditions += conditions
                # They stay true nearby, if all that they speak of is analytic in this variable too.
                bodies = [point, *(claim.args[0] for claim in conditions if claim.op == "defined")]
                for body in bodies:
                    self.of(body)
                self.inner_bodies += bodies
            elif node.op in BINDERS:
                found = node
            else:
                found = node.with_args(tuple(map(self.without_derivatives, node.args)))
            self._plain[node] = found
        return self._plain[node]

    def of(self, node: Node) -> Node:
        if self.name not in node.free:
            return zero_of(node.shape)
        if node not in self._slopes:
            self.budget.spend(15 * (1 + len(node.args)) ** (2 if node.op == "mul" else 1))
            self._slopes[node] = self._rule(node)
        return self._slopes[node]

    def _rule(self, node: Node) -> Node:
        op, args = node.op, node.args
        moving = [place for place, arg in enumerate(args) if self.name in arg.free]
        if op == "sym":
            return self.direction
        if op == "add":
            return add(*(self.of(args[place]) for place in moving))
        if op == "neg":
            return neg(self.of(args[0]))
        if op == "mul" or (op in OPERATIONS and OPERATIONS[op].linear):
            return add(*(node.with_args((*args[:i], self.of(args[i]), *args[i + 1 :])) for i in moving))
        if op == "inv":
            return neg(mul(self.of(args[0]), node, node))
        if op == "pow":
            return self._power(node, moving)
        if op == "matrix_power" and moving == [0]:
            self._keep_symmetric(args[0])  # and it stays definite nearby, if the slope has a value
            return make("power_slope", *args, self.of(args[0]))
        if op == "Sum" and is_finite_range(node) and moving == [0]:
            return self._sum(node)
        if moving == [len(args) - 1]:
            return self._from_row(node)
        raise Rejected(f"`{op}` cannot be differentiated")

    def _power(self, node: Node, moving: list[int]) -> Node:
        base, power = node.args
        count = literal(power)
        if count is not None and count % 2 == 0 and base.op == "pow" and base.args[1] is HALF:
            return self.of(call("pow", base.args[0], num(count // 2)))  # a squared norm is smooth at 0
        if count is not None:
            return (
                mul(power, call("pow", base, num(count - 1)), self.of(base))
                if count
                else mul(ZERO, self.of(base))
            )
        if moving == [0]:
            whole = all_of(says("integer", power), any_of(says(">=", power, ONE), says("!=", base, ZERO)))
            self.conditions.append(any_of(_off_cut(base), whole))
            return mul(power, call("pow", base, sub(power, ONE)), self.of(base))
        self.conditions.append(_off_cut(base) if 0 in moving else says("!=", base, ZERO))
        return mul(
            node, add(mul(self.of(power), call("log", base)), mul(power, self.of(base), call("inv", base)))
        )

    def _keep_symmetric(self, matrix: Node) -> None:
        """Symmetry is no open condition, so it has to show in the term, whatever the variable is."""
        parts, twist = list(walk(matrix)), sub(matrix, make("transpose", matrix))
        fixed = [x for x in parts if x.op == "sym" and x.shape == matrix.shape and x.name != self.name]
        for symmetric in () if any(part.op in BINDERS for part in parts) else ([], fixed):
            if not Normal(Ring(self.budget), lambda _: False, symmetric=symmetric).array(twist):
                self.conditions += [make("==", make("transpose", x), x) for x in symmetric]
                return
        raise Rejected("a power of a matrix is differentiated only if the matrix stays symmetric")

    def _sum(self, node: Node) -> Node:
        index = _apart(ZERO, node, self.direction)
        inner = _Derivative(self.name, self.direction, self.budget)
        slope = inner.of(body_at(node, index))
        if inner.conditions:
            self.conditions.append(for_all(index.name, all_of(*inner.conditions), *node.args[1:]))
        return make("Sum", slope, *node.args[1:], name=index.name)

    def _from_row(self, node: Node) -> Node:
        op, args, change = node.op, node.args, self.of(node.args[-1])
        if op == "apply":
            self.conditions.append(make("regular", args[0]))
            scalar = node.shape == NUMBER
            return (
                make("dot", make("grad", *args), change)
                if scalar
                else make("matmul", make("jacobian", *args), change)
            )
        function, operation = FUNCTIONS.get((op, len(args))), OPERATIONS.get(op)
        if function and function.ball and function.slope:
            values = dict(zip(function.parameters, args, strict=True))
            if function.cut:
                closed = [says("integer", args[0])] if function.entire else []
                self.conditions.append(any_of(*closed, _off_cut(build(function.cut, **values))))
            return mul(build(function.slope, **values), change)
        if operation and operation.slope:
            values = dict(zip(operation.parameters, args, strict=True))
            self.conditions += [build(operation.smooth, **values)] if operation.smooth else []
            return build(operation.slope, h=change, **values)
        raise Rejected(f"`{op}` cannot be differentiated")
