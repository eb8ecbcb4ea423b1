"""The forms of claims that the search recognises."""

from collections.abc import Iterator
from itertools import zip_longest

from ledger.formula.language.terms import (
    HALF,
    ONE,
    RELATIONS,
    ZERO,
    Node,
    add,
    call,
    for_all,
    infinite,
    literal,
    mul,
    neg,
    num,
    says,
    walk,
    zero_of,
)

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def simplified(node: Node, done: dict[Node, Node]) -> Node:
    """The same value, with the square root of a norm avoided where that keeps it exact."""
    if node not in done:
        new = node.with_args(tuple(simplified(arg, done) for arg in node.args))
        if new.op == "pow" and is_norm(new.args[0]) and (count := literal(new.args[1])) and count % 2 == 0:
            square = new.args[0].args[0]
            new = square if count == 2 else call("pow", square, num(count // 2))
        elif new.op in RELATIONS and all(map(is_norm, new.args)):
            new = says(new.op, *(side.args[0] for side in new.args))
        if new.op in ("==", "<=") and new.args[1] is ZERO and (array := measured(new.args[0])):
            new = says("==", array, zero_of(array.shape))
        done[node] = new
    return done[node]


def is_norm(node: Node) -> bool:
    return node.op == "pow" and node.args[1] is HALF and _is_square(node.args[0])


def _is_square(node: Node) -> bool:
    return node.op == "dot" and node.args[0] is node.args[1]


def measured(node: Node) -> Node | None:
    """The array whose norm, or squared norm, this is."""
    return measured(node.args[0]) if is_norm(node) else node.args[0] if _is_square(node) else None


def conjuncts(claim: Node) -> Iterator[Node]:
    if claim.op == "and":
        for part in claim.args:
            yield from conjuncts(part)
    elif claim.op == "ForAll":
        yield from (for_all(claim.name, part, *claim.args[1:]) for part in conjuncts(claim.args[0]))
    elif claim.op == "surely":
        yield from (says("surely", part) for part in conjuncts(claim.args[0]))
    else:
        yield claim


def is_endless(claim: Node) -> bool:
    return claim.op == "ForAll" and bool(infinite(claim.args[2]))


def has_series(claim: Node) -> bool:
    """Whether it sums a sequence for ever, and so depends on how that is continued."""
    sums = [part for part in walk(claim) if part.op == "Sum" and infinite(part.args[2])]
    return any(part.op == "term" for part in walk(*sums))


def signed_terms(node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    if node.op in ("add", "neg"):
        for arg in node.args:
            yield from signed_terms(arg, -sign if node.op == "neg" else sign)
    elif node is not zero_of(node.shape):
        yield sign, node


def shift(index: Node, variable: str) -> int | None:
    """c, if the index is `variable + c`."""
    terms = list(signed_terms(index))
    others = [(sign, literal(term)) for sign, term in terms if term.op != "sym" or term.name != variable]
    if [sign for sign, term in terms if literal(term) is None] != [1] or len(others) != len(terms) - 1:
        return None
    return sum(sign * (count or 0) for sign, count in others)


def isolations(claim: Node) -> Iterator[tuple[Node, str, Node]]:
    """Each term of a relation, with the relation and the other side once it stands alone."""
    if claim.op == "psd":
        relation, flipped, terms = ">>", "<<", list(signed_terms(claim.args[0]))
    elif claim.op in _FLIPPED and not any(map(infinite, claim.args)):
        left, right = claim.args
        relation, flipped = claim.op, _FLIPPED[claim.op]
        yield from ((left, relation, right), (right, flipped, left))
        terms = [*signed_terms(left), *signed_terms(right, -1)]
    else:
        return
    for place, (sign, term) in enumerate(terms):
        rest = [part if way != sign else neg(part) for way, part in terms[:place] + terms[place + 1 :]]
        yield term, relation if sign > 0 else flipped, add(*rest) if rest else zero_of(term.shape)


def coefficients_in(node: Node, unknown: Node) -> list[Node] | None:
    """Those of the rising powers of `unknown`, if the term is written as a polynomial in it."""
    if unknown not in walk(node):
        return [node]
    if node is unknown:
        return [ZERO, ONE]
    squared = node.op == "pow" and literal(node.args[1]) == 2
    if node.op not in ("add", "neg", "mul") and not squared:
        return None
    total = [ZERO if node.op in ("add", "neg") else ONE]
    for arg in node.args[:1] * 2 if squared else node.args:
        if (part := coefficients_in(arg, unknown)) is None or len(total) > 3:
            return None
        if node.op in ("add", "neg"):
            total = [
                add(a, b if node.op == "add" else neg(b)) for a, b in zip_longest(total, part, fillvalue=ZERO)
            ]
        else:
            pairs = [(i + j, mul(a, b)) for i, a in enumerate(total) for j, b in enumerate(part)]
            total = [add(*(c for power, c in pairs if power == k)) for k in range(len(total) + len(part) - 1)]
    return total


def names_in(node: Node) -> set[str]:
    """The symbols and random variables that it mentions."""
    return {*node.free, *(part.name for part in walk(node) if part.op == "random")}


def body_of(claim: Node) -> Node:
    return claim.args[0] if claim.op in ("ForAll", "surely") else claim


def comes_after(target: Node, term: Node, variable: str) -> bool:
    """Whether the term has only earlier terms of the target's sequence, as far as plain indices show."""
    place = (lambda index: shift(index, variable)) if variable else literal
    own = [place(part.args[1]) for part in walk(term) if part.op == "term" and part.args[0] is target.args[0]]
    return all(other is None or other < (place(target.args[1]) or 0) for other in own)
