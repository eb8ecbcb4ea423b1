"""Terms and propositions, as trees. Building one rewrites nothing, so what is checked is what was written."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple
from weakref import ref

# A binder's variable is its `name`, bound in args[0] alone. Its other arguments are:
# Sum, Product, Integral, ForAll: the two ends; Expectation: the mean and standard deviation;
# Limit: the point and the side (1, -1, or 0 for both); Derivative, Gradient, bounded, Subs: the point.
BINDERS = frozenset(
    {
        "Sum",
        "Product",
        "Integral",
        "ForAll",
        "Expectation",
        "Limit",
        "Derivative",
        "Gradient",
        "bounded",
        "Subs",
    }
)
# These speak of all outcomes at once, so they are not random although their arguments are.
OVER_OUTCOMES = frozenset({"mean", "surely", "law", "independent", "iid"})
ORDERS = frozenset({"<", "<=", ">", ">="})
RELATIONS = ORDERS | {"==", "!="}
_NO_NAMES: frozenset[str] = frozenset()


class Size(NamedTuple):
    """A dimension: the sum of some `size` symbols, in order of name, and of a whole number."""

    names: tuple[str, ...] = ()
    extra: int = 0

    def plus(self, other: "Size") -> "Size":
        return Size(tuple(sorted(self.names + other.names)), self.extra + other.extra)

    def __str__(self) -> str:
        return " + ".join([*self.names, *([str(self.extra)] if self.extra or not self.names else [])])


class Shape(NamedTuple):
    """An array has one size or two. A function has its argument's and its value's; a sequence, its terms'."""

    sort: Literal["number", "array", "proposition", "function", "sequence"]
    sizes: tuple[Size, ...] = ()

    def __str__(self) -> str:
        sizes = ", ".join(map(str, self.sizes))
        if self.sort == "array":
            return f"{'vector' if len(self.sizes) == 1 else 'matrix'}({sizes})"
        return f"{self.sort}({sizes})" if sizes else self.sort


NUMBER, PROPOSITION = Shape("number"), Shape("proposition")


def shaped(*sizes: Size) -> Shape:
    """A number, a vector or a matrix, for no size, one or two."""
    return Shape("array", sizes) if sizes else NUMBER


class Node:
    """An immutable term. Equal terms are one object, so they are compared and hashed by identity.

    `op` is num, sym, random (a random variable), a constant, an operation or a relation. `free` holds the
    names of its free `sym`s, and `random` says whether its value depends on the outcome.
    """

    __slots__ = ("__weakref__", "args", "free", "name", "op", "random", "ratio", "shape")
    op: str
    args: tuple["Node", ...]
    name: str
    ratio: tuple[int, int]
    shape: Shape
    free: frozenset[str]
    random: bool

    def __new__(
        cls,
        op: str,
        args: tuple["Node", ...] = (),
        name: str = "",
        ratio: tuple[int, int] = (0, 1),
        shape: Shape = NUMBER,
    ) -> "Node":
        key = (op, args, name, ratio, shape)
        known = _NODES.get(key)
        if known is not None and (node := known()) is not None:
            return node
        node = object.__new__(cls)
        node.op, node.args, node.name, node.ratio, node.shape = key
        free = frozenset((name,)) if op == "sym" else _NO_NAMES
        random = op == "random"
        if op in BINDERS:
            free, random, args = args[0].free - {name}, args[0].random, args[1:]
        for arg in args:
            random |= arg.random
            if not arg.free <= free:
                free = free | arg.free if free else arg.free
        node.free, node.random = free, random and op not in OVER_OUTCOMES
        _NODES[key] = ref(node)
        if len(_NODES) > _sweep_at:
            _sweep()
        return node

    def __repr__(self) -> str:
        if self.op == "num":
            return "{}/{}".format(*self.ratio).removesuffix("/1")
        if not self.args:
            return self.name or self.op
        return f"{self.op}{f'[{self.name}]' if self.name else ''}({', '.join(map(repr, self.args))})"

    def with_args(self, args: tuple["Node", ...]) -> "Node":
        """The same operation on other arguments of the same shapes."""
        return self if args == self.args else Node(self.op, args, self.name, shape=self.shape)


# Not a WeakValueDictionary, whose callback for each term that dies costs as much as building the term.
_NODES: dict[tuple[object, ...], ref[Node]] = {}
_FEWEST_SWEPT = _sweep_at = 10_000


def _sweep() -> None:
    """Forget the terms that are no longer in use. The newest go first, since a key holds its arguments."""
    global _sweep_at
    keys = list(_NODES)
    while keys:
        if _NODES[key := keys.pop()]() is None:
            del _NODES[key]
    _sweep_at = 2 * len(_NODES) + _FEWEST_SWEPT


class Domain(NamedTuple):
    """Where a number ranges. A missing end is infinite; only `open_low` and `open_high` exclude an end."""

    kind: Literal["real", "integer", "complex"]
    low: Node | None = None
    high: Node | None = None
    open_low: bool = False
    open_high: bool = False


def num(numerator: int, denominator: int = 1) -> Node:
    return Node("num", ratio=(numerator, denominator))


def sym(name: str, shape: Shape = NUMBER) -> Node:
    return Node("sym", name=name, shape=shape)


def call(op: str, *args: Node) -> Node:
    """An operation whose value is a number. `shapes.make` builds any other."""
    return Node(op, args)


def says(op: str, *args: Node) -> Node:
    """A proposition."""
    return Node(op, args, shape=PROPOSITION)


ZERO, ONE, MINUS_ONE, HALF = num(0), num(1), num(-1), num(1, 2)
PI, IMAGINARY, INFINITY = Node("pi"), Node("I"), Node("oo")
TRUE, FALSE = says("True"), says("False")


def zero_of(shape: Shape) -> Node:
    return ZERO if shape == NUMBER else Node("zeros", shape=shape)


def size_term(size: Size) -> Node:
    return add(*map(sym, size.names), num(size.extra))


def add(*terms: Node) -> Node:
    kept = tuple(term for term in terms if term is not ZERO)
    return Node("add", kept, shape=kept[0].shape) if len(kept) > 1 else kept[0] if kept else ZERO


def mul(*factors: Node) -> Node:
    """A product of numbers, without its factors 1. A 0 stays, since its neighbours may be undefined."""
    kept = tuple(factor for factor in factors if factor is not ONE)
    return Node("mul", kept) if len(kept) > 1 else kept[0] if kept else ONE


def scale(factor: Node, node: Node) -> Node:
    """A number times a number or an array."""
    if node.shape == NUMBER:
        return mul(factor, node)
    return node if factor is ONE else Node("scale", (factor, node), shape=node.shape)


def neg(node: Node) -> Node:
    return node.args[0] if node.op == "neg" else Node("neg", (node,), shape=node.shape)


def sub(left: Node, right: Node) -> Node:
    return left if right is ZERO else add(left, neg(right))


def div(top: Node, bottom: Node) -> Node:
    return mul(top, Node("inv", (bottom,)))


def all_of(*parts: Node) -> Node:
    return says("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def conjuncts(claim: Node) -> list[Node]:
    """The parts that `and` joins, however they nest."""
    return [part for arg in claim.args for part in conjuncts(arg)] if claim.op == "and" else [claim]


def any_of(*parts: Node) -> Node:
    return says("or", *parts) if len(parts) > 1 else parts[0] if parts else FALSE


def for_all(name: str, claim: Node, first: Node, last: Node) -> Node:
    return Node("ForAll", (claim, first, last), name, shape=PROPOSITION)


_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "and": "or", "or": "and"}


@lru_cache(maxsize=1024)  # a shared part is negated once
def negation(claim: Node) -> Node:
    """What is true exactly where the claim is false. Where it has no value, neither has this."""
    op, args = claim.op, claim.args
    if op in ("True", "False"):
        return FALSE if claim is TRUE else TRUE
    if op in ("and", "or"):
        return says(_OPPOSITES[op], *map(negation, args))
    if op in RELATIONS and args[0].shape == NUMBER:
        return says(_OPPOSITES[op], *args)
    if op == "==":
        gap = sub(*args)
        return says(">", call("dot", gap, gap), ZERO)
    return args[0] if op == "not" else says("not", claim)


def infinite(node: Node) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    return -infinite(node.args[0]) if node.op == "neg" else int(node.op == "oo")


def literal(node: Node) -> int | None:
    """The integer that is written here, if one is."""
    return node.ratio[0] if node.op == "num" and node.ratio[1] == 1 else None


def walk(*roots: Node) -> Iterator[Node]:
    """Every subexpression, a shared one once."""
    seen: set[Node] = set()
    stack = list(roots)
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            stack.extend(node.args)
            yield node


def variable_of(binder: Node, name: str | None = None) -> Node:
    """A binder's variable, or another of the same shape."""
    return sym(name or binder.name, binder.args[1].shape if binder.op == "Gradient" else NUMBER)


def body_at(binder: Node, value: Node) -> Node:
    return substitute(binder.args[0], {binder.name: value})


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    """Replace free symbols, renaming a bound variable that would capture a replacement."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node.free.isdisjoint(values):
            return node
        if node.op == "sym":
            return values[node.name]
        if node not in done:
            if node.op in BINDERS:
                body, name = node.args[0], node.name
                inner = {key: value for key, value in values.items() if key != name and key in body.free}
                while any(name in value.free for value in inner.values()) or name in body.free - {node.name}:
                    name += "'"
                if name != node.name:
                    inner[node.name] = variable_of(node, name)
                args = (substitute(body, inner), *map(visit, node.args[1:]))
                done[node] = Node(node.op, args, name, shape=node.shape)
            else:
                done[node] = node.with_args(tuple(map(visit, node.args)))
        return done[node]

    return visit(root)


def at_outcome(root: Node, value_of: Callable[[Node], Node]) -> Node:
    """Replace each random variable by its value at one outcome. No binder may bind a symbol of the values."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node.random and node not in done:
            done[node] = (
                value_of(node) if node.op == "random" else node.with_args(tuple(map(visit, node.args)))
            )
        return done.get(node, node)

    return visit(root)
