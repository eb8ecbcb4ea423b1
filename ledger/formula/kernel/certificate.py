"""A certificate as JSON, and its reading.

It is {"terms": [...], "steps": [...]}. A term is [operation, name, *arguments], where an argument is the
position of an earlier term; a number is ["num", "p/q"]; and a leaf with a shape has that last. A step is
[rule, [arguments], *sub-proofs], in which every integer is the position of a term.
"""

from typing import Any

from flint import fmpq

from ledger.formula.effort import Budget
from ledger.formula.kernel.rational import MAX_BITS, rational_term
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.shapes import MAX_SIZE, make, sized
from ledger.formula.language.terms import BINDERS, NUMBER, Node, Shape, Size

MAX_TERMS, MAX_DEPTH, MAX_SUMMANDS = 300_000, 500, 100  # the last, in one size
_SIZES_OF_SORT = {"array": (1, 2), "function": (1, 2), "sequence": (0, 1, 2), "number": (0,)}


def read_certificate(certificate: Any, sizes: set[str], budget: Budget) -> list[Any]:
    """Its steps, with terms in place of their positions. Every term is well formed."""
    if len(certificate["terms"]) > MAX_TERMS:
        raise Rejected(f"it has over {MAX_TERMS} terms")
    terms: list[Node] = []

    def resolved(item: Any) -> Any:
        budget.spend(1)
        if type(item) is int and item >= 0:
            return terms[item]
        if type(item) is list:
            return [resolved(part) for part in item]
        if type(item) is dict:
            return {key: resolved(part) for key, part in item.items()}
        if type(item) is not str:
            raise Rejected("it holds something that is neither a term nor text")
        return item

    depths: dict[Node, int] = {}
    for op, name, *rest in certificate["terms"]:
        budget.spend(8 + len(name) // 16)
        shape = _shape(rest.pop(), sizes) if rest and type(rest[-1]) is list else None
        term = _term(op, name, resolved(rest), shape)
        budget.spend(len(term.free) * len(term.args))
        depths[term] = 1 + max((depths[arg] for arg in term.args), default=0)
        if depths[term] > MAX_DEPTH:
            raise Rejected(f"a term nests over {MAX_DEPTH} levels deep")
        terms.append(term)
    return list(resolved(certificate["steps"]))


def _term(op: str, name: str, args: list[Node], shape: Shape | None) -> Node:
    if (
        type(op) is not str
        or type(name) is not str
        or " " in name
        or not all(type(arg) is Node for arg in args)
    ):
        raise Rejected("a term is malformed")
    if op == "num" and len(name) < MAX_BITS // 3:
        return rational_term(fmpq(name))
    if op in ("sym", "random") and not args:
        return Node(op, name=name, shape=shape or NUMBER)
    if op in BINDERS and "@" in name:
        raise Rejected("a bound variable has a reserved name")
    return sized(op, shape, *args) if shape else make(op, *args, name=name)


def _shape(entry: list[Any], known: set[str]) -> Shape:
    sort, *sizes = entry
    shape = Shape(sort, tuple(Size(tuple(sorted(names)), extra) for *names, extra in sizes))
    fits = all(
        known.issuperset(size.names)
        and len(size.names) <= MAX_SUMMANDS
        and type(size.extra) is int
        and (not size.names) <= size.extra <= 20 * MAX_SIZE
        for size in shape.sizes
    )
    if not fits or len(sizes) not in _SIZES_OF_SORT[sort]:
        raise Rejected("a shape is malformed")
    return shape
