"""Where a term has a value. This is the one place that says so."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ledger.formula.kernel.normal import is_finite_range
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    BINDERS,
    ONE,
    ORDERS,
    OVER_OUTCOMES,
    ZERO,
    Node,
    add,
    any_of,
    body_at,
    call,
    for_all,
    infinite,
    negation,
    says,
    size_term,
    sym,
)
from ledger.formula.theory.functions import FUNCTIONS
from ledger.formula.theory.operations import OPERATIONS


class Needs(NamedTuple):
    """A term has a value only if its `parts` have. It then has one if the `conditions` are true.

    If they are `necessary`, it has one only then. With no `conditions`, only a rule can show that it has one.
    """

    parts: Sequence[Node]
    conditions: Sequence[Node] | None = ()
    necessary: bool = True


def has_value(node: Node) -> Node:
    claim = says("defined", node)
    return says("surely", claim) if node.random else claim


def needs_of(node: Node) -> Needs:
    op, args = node.op, node.args
    if op in ("oo", "undefined") or (op not in BINDERS and any(map(infinite, args))):
        return Needs((), None)
    if op in BINDERS:
        return _of_binder(node)
    match op:
        case "inv":
            return Needs(args, [says("!=", args[0], ZERO)])
        case "pow":
            base, power = args
            nonzero = says("!=", base, ZERO)
            if power.op == "num":
                return Needs(args, [nonzero] if power.ratio[0] < 0 else [])
            return Needs(args, [any_of(nonzero, says(">=", power, ZERO), says(">", call("re", power), ZERO))])
        case "basis":
            size = size_term(node.shape.sizes[0])
            return Needs(args, [says("integer", *args), says(">=", *args, ONE), says("<=", *args, size)])
        case "piecewise":
            test, then, otherwise = args
            return Needs(
                [test], [any_of(negation(test), has_value(then)), any_of(test, has_value(otherwise))]
            )
        case "and" | "or":  # one part may settle it, whether or not the others have values
            return Needs((), [has_value(arg) for arg in args], necessary=False)
        case "defined":
            return Needs(())
        case "hyper":
            return Needs(args, None)
    if op in OVER_OUTCOMES:  # a mean also has to be finite, which `Context` sees to
        return Needs((), [has_value(arg) for arg in args], necessary=op == "mean")
    if op in ORDERS:
        return Needs(args, [says("real", arg) for arg in args if arg.op != "num"])
    return _from_row(node)


def _from_row(node: Node) -> Needs:
    function = FUNCTIONS.get((node.op, len(node.args)))
    row = function or OPERATIONS.get(node.op)
    if row is None or (function is None and not row.domain):  # arithmetic, and the like
        return Needs(node.args) if row is None or not row.means else Needs(node.args, None)
    text = row.domain or (function.defined_if if function else "")
    if text in ("", "True"):
        return Needs(node.args, () if text else None)
    condition = build(text, **dict(zip(row.parameters, node.args, strict=True)))
    return Needs(node.args, [condition], necessary=bool(row.domain))


def _of_binder(node: Node) -> Needs:
    body, *others = node.args
    ends = [end for end in others if not infinite(end)]
    if not (is_finite_range(node) or node.op == "ForAll"):
        return Needs(ends, None)
    conditions = [*(says("integer", end) for end in ends), for_all(node.name, has_value(body), *others)]
    if node.op == "ForAll":
        return Needs(ends, conditions, necessary=False)
    return Needs(ends, [*conditions, says(">=", add(others[1], ONE), others[0])])


def fixed_parts(total: Node) -> list[Node]:
    """What the normal form of a Sum may move outside: the largest parts of its body that do not vary.

    A part that varies with the index of an inner Sum alone moves out inside that Sum.
    """
    index = sym("@index")
    found: dict[Node, list[Node]] = {}

    def parts_of(node: Node) -> list[Node]:
        if index.name not in node.free:
            return [] if infinite(node) or node.shape.sort not in ("number", "array") else [node]
        if node not in found:
            # A Piecewise that varies stays whole.
            parts = [] if node.op == "piecewise" else list(map(parts_of, node.args))
            if node.op in BINDERS:
                parts[0] = [moved for part in parts[0] for moved in out_of(node, part)]
            found[node] = list(dict.fromkeys(chain(*parts)))
        return found[node]

    def out_of(binder: Node, part: Node) -> list[Node]:
        ends = binder.args[1:]
        if binder.name not in part.free:
            return [part]
        if binder.op == "Sum" and is_finite_range(binder) and index.name not in add(*ends).free:
            return [Node("Sum", (part, *ends), binder.name, shape=part.shape)]
        return []

    return parts_of(body_at(total, index))
