"""A box around a statement's allowed points: its kinds, narrowed by the hypotheses on one symbol."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from flint import fmpq

from ledger.formula.calculus.intervals import end_value
from ledger.formula.calculus.rewrite import lower, number
from ledger.formula.effort import Unknown
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import ORDERS, Domain, Node, infinite, neg, says
from ledger.formula.theory import arithmetic as ar

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def box_of(statement: Statement) -> dict[str, Domain]:
    kinds = {name: symbol.domain for name, symbol in statement.symbols.items() if symbol.domain}
    return narrowed(kinds, conditions_of(statement))


def conditions_of(statement: Statement) -> list[Node]:
    """What is assumed beyond the symbols' own domains: the hypotheses, and ends that depend on a symbol."""
    moving = (s for s in statement.symbols.values() if any(end.free for end in s.kind.parameters.values()))
    return [*(fact for symbol in moving for fact in symbol.facts), *statement.hypotheses]


def narrowed(domains: Mapping[str, Domain], facts: Iterable[Node]) -> dict[str, Domain]:
    box = dict(domains)
    for fact in facts:
        _narrow(box, fact)
    return box


def _narrow(box: dict[str, Domain], fact: Node) -> None:
    op, args = fact.op, fact.args
    if op in ("real", "integer") and args[0].op == "sym" and args[0].name in box:
        domain = box[args[0].name]
        if op == "integer" or domain.kind == "complex":
            box[args[0].name] = _rounded(domain._replace(kind=op))  # type: ignore[arg-type]
    for relation, (x, bound) in ((op, args), (_MIRRORED[op], args[::-1])) if op in _MIRRORED else ():
        if (
            x.op == "Abs"
            and relation in ("<", "<=")
            and box.get(x.args[0].name, Domain("complex")).kind != "complex"
        ):
            if x.args[0].op == "sym":
                _narrow(box, says(relation, x.args[0], bound))
                _narrow(box, says(relation, neg(bound), x.args[0]))
        elif x.op == "sym" and x.name in box:
            if relation in ORDERS and box[x.name].kind == "complex":  # only real numbers are ordered
                box[x.name] = Domain("real")
            if not bound.free and not infinite(bound):
                with suppress(Unknown):
                    box[x.name] = _bounded(box[x.name], relation, lower(bound))


def _bounded(domain: Domain, relation: str, bound: Node) -> Domain:
    """Where two ends cannot be compared, the old one stays."""
    value, strict = end_value(bound), "=" not in relation
    if domain.kind == "complex":
        domain = Domain("real")
    if relation[0] != "<":
        gain = fmpq(1) if domain.low is None else value - end_value(domain.low)
        if gain > 0 or (strict and (ar.is_zero(gain) or bound is domain.low)):
            domain = domain._replace(low=bound, open_low=strict)
    if relation[0] != ">":
        gain = fmpq(1) if domain.high is None else end_value(domain.high) - value
        if gain > 0 or (strict and (ar.is_zero(gain) or bound is domain.high)):
            domain = domain._replace(high=bound, open_high=strict)
    return _rounded(domain)


def _rounded(domain: Domain) -> Domain:
    """An integer's domain, with whole ends that belong to it."""
    if domain.kind != "integer":
        return domain
    ends: list[Node | None] = []
    for end, is_open, side in ((domain.low, domain.open_low, -1), (domain.high, domain.open_high, 1)):
        if end is not None:
            value = side * end_value(end)
            whole = ar.whole(ar.floor(value))
            end = number(fmpq(side * (whole - (is_open and ar.is_zero(value - whole)))))
        ends.append(end)
    return Domain("integer", ends[0], ends[1])


def only_value(domain: Domain) -> Node | None:
    """The value of a domain that is one point."""
    low, high = domain.low, domain.high
    if low is None or high is None or not (low is high or ar.is_zero(end_value(high) - end_value(low))):
        return None
    return lower(low)


def is_empty(domain: Domain) -> bool:
    if domain.low is None or domain.high is None:
        return False
    if only_value(domain):
        return domain.open_low or domain.open_high
    return bool(end_value(domain.high) < end_value(domain.low))
