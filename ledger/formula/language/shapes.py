"""The shape of each operation's value. Whatever `make` returns is well formed."""

import re
from functools import lru_cache

from ledger.formula.language.faults import FormulaError
from ledger.formula.language.terms import (
    BINDERS,
    NUMBER,
    ORDERS,
    PROPOSITION,
    Node,
    Shape,
    Size,
    infinite,
    literal,
    shaped,
    variable_of,
)
from ledger.formula.theory.functions import CONSTANTS, FUNCTIONS
from ledger.formula.theory.operations import OPERATIONS

MAX_SIZE = 1000
_PATTERN = re.compile(r"\?|[fs]?\[[^]]*\]")
_SORTS = {"f": ("function",), "s": ("sequence",), "[": ("number", "array"), "?": ("proposition",)}
_ARITHMETIC = {("inv", 1), ("pow", 2)}
_AS_TYPED = {
    "add": "+", "neg": "-", "mul": "*", "inv": "/", "pow": "**", "scale": "*", "matmul": "@",
    "transpose": ".T", "matrix_power": "**", "inverse": "inv", "psd": ">>", "term": "[ ]",
    "apply": "the function", "mean": "Expectation", "piecewise": "Piecewise", "bounded": "O",
}  # fmt: skip
_BINDER_ARGUMENTS = {"Derivative": 2, "Gradient": 2, "bounded": 2}


def make(op: str, *args: Node, name: str = "") -> Node:
    """The operation on these arguments, or a FormulaError that names their shapes."""
    shape = _shape_of(op, tuple([arg.shape for arg in args]), name)
    if shape is None:
        given = " and ".join(f"a {arg.shape}" for arg in args[:4]) or "nothing"
        if op == "add":
            given = " and ".join(f"a {shape}" for shape in list(dict.fromkeys(a.shape for a in args))[:2])
        mend = _mend(op, [arg.shape for arg in args])
        raise FormulaError(f"The shapes do not fit: `{_AS_TYPED.get(op, op[:40])}` is given {given}.{mend}")
    for place, arg in enumerate(args):
        if arg.op in ("oo", "neg") and infinite(arg) and not _allows_infinity(op, place):
            raise FormulaError(
                "`oo` is not a number. Use it as the end of a range, the point of a Limit, or a whole side."
            )
    if op == "ForAll" and infinite(args[2]) < 0:
        raise FormulaError("`ForAll` counts upwards, so it cannot end at -oo.")
    return Node(op, args, name, shape=shape)


def _mend(op: str, shapes: list[Shape]) -> str:
    """For the usual slips with matrices."""
    if not any(shape.sort == "array" and len(shape.sizes) == 2 for shape in shapes):
        return ""
    if op in ORDERS and NUMBER not in shapes:
        return " For the semidefinite order write `A >> B`, and for a definite matrix the kind pd(n)."
    return " The identity matrix is eye(n)." if NUMBER in shapes and op in ("add", "==", "matmul") else ""


def _allows_infinity(op: str, place: int) -> bool:
    ranged = op in ("Sum", "Product", "Integral") or (op, place) in (
        ("ForAll", 2),
        ("Limit", 1),
        ("bounded", 1),
    )
    return op in ORDERS or op in ("neg", "==") or (ranged and place > 0)


@lru_cache(maxsize=4096)
def _shape_of(op: str, shapes: tuple[Shape, ...], name: str) -> Shape | None:
    numbers = shapes.count(NUMBER) == len(shapes)
    alike = bool(shapes) and shapes.count(shapes[0]) == len(shapes) and shapes[0].sort in _SORTS["["]
    if op in BINDERS:
        return _of_binder(op, shapes) if name else None
    if op == "hyper":
        return NUMBER if numbers and name.isdecimal() and int(name[:4]) < len(shapes) else None
    if op == "law":  # a random variable, then the parameters of the law `name`
        return PROPOSITION if shapes and all(shape.sort in _SORTS["["] for shape in shapes) else None
    if name:
        return None
    if op == "add" or (op == "neg" and len(shapes) == 1):
        return shapes[0] if alike else None
    if (op == "mul" and shapes) or (op, len(shapes)) in _ARITHMETIC or (op, len(shapes)) in FUNCTIONS:
        return NUMBER if numbers else None
    if op in ORDERS or op in ("==", "!="):
        return PROPOSITION if len(shapes) == 2 and (alike if op == "==" else numbers) else None
    if op in ("and", "or") or (op == "not" and len(shapes) == 1):
        return PROPOSITION if shapes and shapes.count(PROPOSITION) == len(shapes) else None
    if not shapes:
        return NUMBER if op in CONSTANTS else PROPOSITION if op in ("True", "False") else None
    for pattern in OPERATIONS[op].shapes if op in OPERATIONS else ():
        if shape := _matched(pattern, shapes):
            return shape
    return None


def _of_binder(op: str, shapes: tuple[Shape, ...]) -> Shape | None:
    if len(shapes) != _BINDER_ARGUMENTS.get(op, 3) or op == "Subs":
        return None
    body, *others = shapes
    if op == "Gradient":
        return others[0] if body == NUMBER and others[0].sort in _SORTS["["] else None
    if others.count(NUMBER) != len(others):
        return None
    if op == "ForAll":
        return body if body == PROPOSITION else None
    if body == NUMBER or (body.sort == "array" and op in ("Sum", "Derivative", "bounded")):
        return PROPOSITION if op == "bounded" else body
    return None


def _matched(pattern: str, shapes: tuple[Shape, ...]) -> Shape | None:
    *takes, gives = _PATTERN.findall(pattern)
    known: dict[str, tuple[Size, ...]] = {}
    if len(takes) != len(shapes):
        return None
    for wanted, shape in zip(takes, shapes, strict=True):
        rest = shape.sizes
        for letter in wanted.strip("fs[]?").split():
            taken, rest = (rest, ()) if "*" in letter else (rest[:1], rest[1:])
            if known.setdefault(letter, taken) != taken or not (taken or "*" in letter):
                return None
        if rest or shape.sort not in _SORTS[wanted[0]]:
            return None
    if gives == "?":
        return PROPOSITION
    return shaped(*(size for letter in gives.strip("[]").split() for size in known[letter]))


def sized(op: str, shape: Shape, *args: Node) -> Node:
    """An array that its shape determines, a unit vector, or `undefined`, which has no value."""
    rows, *columns = shape.sizes or (None,)
    fits = shape.sort == "array" and not args
    if op == "undefined":
        fits = shape.sort in _SORTS["["] and not args
    elif op == "basis":
        fits = shape.sort == "array" and not columns and [arg.shape for arg in args] == [NUMBER]
        fits = fits and not infinite(args[0])
    elif op == "eye":
        fits = fits and columns == [rows]
    elif op in ("first_part", "last_part"):
        fits = fits and bool(rows and columns and minus(rows, columns[0]))
    elif op not in ("zeros", "ones"):
        fits = False
    if not fits:
        raise FormulaError(f"`{op[:40]}` cannot be a {shape}.")
    return Node(op, args, shape=shape)


def minus(whole: Size, part: Size) -> Size | None:
    """The size that is left, if one is."""
    names = list(whole.names)
    for name in part.names:
        if name not in names:
            return None
        names.remove(name)
    extra = whole.extra - part.extra
    return Size(tuple(names), extra) if extra > 0 or (extra == 0 and names) else None


def size_of(node: Node) -> Size | None:
    """The size that a term spells, if it is a sum of symbols and whole numbers, or a multiple of one."""
    count = literal(node)
    if count is not None:
        return Size((), count) if 1 <= count <= MAX_SIZE else None
    if node.op == "sym":
        return Size((node.name,)) if node.shape == NUMBER else None
    parts = node.args if node.op == "add" else ()
    if node.op == "mul" and len(node.args) == 2 and literal(node.args[0]) in range(1, 10):
        parts = node.args[1:] * node.args[0].ratio[0]
    total = Size()
    for part in parts:
        size = size_of(part)
        if size is None or len(total.names) > 20 or total.extra > 20 * MAX_SIZE:
            return None
        total = total.plus(size)
    return total if parts else None


def free_symbols(root: Node, known: dict[Node, frozenset[Node]]) -> frozenset[Node]:
    """The free symbols and the random variables in a term. Refuses a bound variable of the wrong shape."""
    if root not in known:
        found = [free_symbols(arg, known) for arg in root.args]
        if root.op in BINDERS:
            found[0] -= {variable_of(root)}
            if any(leaf.op == "sym" and leaf.name == root.name for leaf in found[0]):
                raise FormulaError(f"The bound variable `{root.name[:40]}` has two shapes.")
        known[root] = frozenset((root,) if root.op in ("sym", "random") else ()).union(*found)
    return known[root]
