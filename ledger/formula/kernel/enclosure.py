"""The value of a term at a point, exactly or as a ball that contains it. Nothing here is an estimate."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

from flint import acb, ctx, fmpq

from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.meaning import open_term
from ledger.formula.language.terms import Node
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import OPERATIONS, Value, settled
from ledger.formula.theory.functions import FUNCTIONS, Function

ELEMENTARY = frozenset({
    "pi", "I", "pow", "exp", "log", "sin", "cos", "tan", "sinc", "sinh", "cosh", "tanh", "sech", "asin",
    "acos", "atan", "acot", "atan2", "asinh", "acosh", "atanh", "acoth", "gcd", "lcm", "fibonacci",
})  # fmt: skip
_RATIONAL = frozenset({"num", "add", "mul", "neg", "inv", "Abs", "sign", "floor", "Max", "re"})
_QUICK = frozenset(
    {"gamma", "beta", "binomial", "rf", "harmonic", "erf", "erfc", "loggamma", "digamma", "factorial2"}
)
_SLOW = frozenset({"polylog", "bessely", "besselk", "zeta", "dirichlet_eta", "polygamma", "hyper"})
_template = cache(open_term)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def cost(node: Node) -> int:
    """The work of one operation at the current precision."""
    op, length = node.op, ctx.prec // 128
    if op in _RATIONAL:
        return 1 + len(node.args) * (1 + length) // 8
    if op in ELEMENTARY:
        return 3 + length + length**2 // 20
    return (15 if op in _QUICK else 300 if op in _SLOW else 50) * (1 + length**2 // 2)


def enclose(root: Node, point: Mapping[str, Value], budget: Budget) -> Value:
    """The value of a number that has no integral, limit or series. It raises unless there surely is one."""
    done: dict[Node, Value] = {}

    def value(node: Node) -> Value:
        if node.op == "num":
            return fmpq(*node.ratio)
        if node.op == "sym" and node.name in point:
            return point[node.name]
        if node not in done:
            if node.op in ("Sum", "Product"):
                done[node] = accumulated(node, *(ar.whole(value(end)) for end in node.args[1:]))
            else:
                done[node] = operate(node, [value(arg) for arg in node.args], budget)
        return done[node]

    def accumulated(node: Node, first: int, last: int) -> Value:
        if last < first:
            raise Unknown("a range is empty")
        budget.spend(5 * (last - first))
        total: Value = fmpq(node.op == "Product")
        for index in range(first, last + 1):
            term = enclose(node.args[0], {**point, node.name: fmpq(index)}, budget)
            total = settled(total + term if node.op == "Sum" else total * term)
        return total

    return value(root)


def operate(node: Node, args: Sequence[Value], budget: Budget) -> Value:
    """The value of the node's operation, at these values of its arguments."""
    budget.spend(2 + cost(node))
    if node.op in OPERATIONS:
        return settled(OPERATIONS[node.op](*args))
    if node.op == "hyper":
        return settled(ar.hypergeometric(int(node.name), *args))
    row = FUNCTIONS.get((node.op, len(args)))
    if row is None or row.ball is None:
        raise Unknown(f"{node.name or node.op} has no known value")
    return settled(_from_row(row, args, budget))


def cut_at(row: Function, args: Sequence[Value], budget: Budget) -> Value:
    """The row's `cut` at these arguments, or 1 if there is no cut."""
    if not row.cut or (row.entire and ar.integer(args[0]) is not None):
        return fmpq(1)
    if row.cut == "x":
        return args[-1]
    return enclose(_template(row.cut), dict(zip(row.parameters, args, strict=True)), budget)


def _from_row(row: Function, args: Sequence[Value], budget: Budget) -> Value:
    assert row.ball
    elementary = row.name in ELEMENTARY
    if not elementary:
        for parameter in args[:-1] if row.signature != "zeta(s, a)" else args[:1]:
            ar.modest(parameter, 100 if row.name in ("polylog", "zeta") else 2000)
        if not ar.is_real(args[-1]) or (row.name in ("zeta", "dirichlet_eta") and not args[-1] > 0):
            ar.modest(args[-1])
        if row.finite and all(type(arg) is fmpq for arg in args) and ar.integer(args[0]) in range(40):
            return enclose(_template(row.finite), dict(zip(row.parameters, args, strict=True)), budget)
    if acb not in map(type, args) and cut_at(row, args, budget) > 0:
        if elementary or row.name == "erfinv":
            return row.ball(ar.ball(args[0]))
        return acb(settled(row.ball(*map(acb, args)))).real
    if row.name == "log" and ar.is_zero(args[0]):
        raise Undefined("the logarithm of zero")
    if row.name == "erfinv":
        raise Unknown("erfinv is known only between -1 and 1")
    return row.ball(*map(acb, args))
