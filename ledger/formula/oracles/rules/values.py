"""That a link has a value at every allowed point, apart from convergence, which the rules show as they go.

The kernel says what each operation needs. This walks into the integrals and series where it stops.
"""

from collections.abc import Callable, Sequence

from ledger.formula.calculus.box import box_of
from ledger.formula.calculus.rewrite import MAY_DIVERGE
from ledger.formula.kernel.values import needs_of
from ledger.formula.language.declarations import declare
from ledger.formula.language.meaning import Reader
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import (
    ORDERS,
    RELATIONS,
    Domain,
    Node,
    body_at,
    infinite,
    negation,
    says,
    walk,
)

Kernel = Callable[
    [Statement, Node], bool
]  # whether it accepts that a proposition is true at every allowed point
_BEYOND_THE_KERNEL = MAY_DIVERGE | {"given", "uncut", "provided", "bounded"}


class Values:
    """`by_rules` shows a relation on a box where its sides have values, and an order's sides real."""

    def __init__(self, by_kernel: Kernel, by_rules: Callable[[Node, dict[str, Domain]], object]) -> None:
        self.by_kernel, self.by_rules = by_kernel, by_rules
        self.known: dict[tuple[tuple[Node, ...], Node], bool] = {}

    def of_link(self, statement: Statement, claim: Node) -> bool:
        """The rules show for themselves that the sides of an order are real."""
        if claim.op in ORDERS | {"=="}:
            return all(infinite(side) or self._of(statement, side) for side in claim.args)
        return self._of(statement, claim)

    def _of(self, statement: Statement, node: Node) -> bool:
        key = (tuple(statement.facts), node)
        if key not in self.known:
            self.known[key] = self._shown(statement, node)
        return self.known[key]

    def _shown(self, statement: Statement, node: Node) -> bool:
        op, args = node.op, node.args
        if op in ("num", "sym", "bounded"):  # an order of growth is false where it has no value
            return True
        if op in ("unproven", "uncut"):
            return False
        if op in ("given", "provided"):
            parts, conditions = (args, ()) if op == "given" else (args[:1], args[1].args)
        elif op in ("Sum", "Integral") and (op == "Integral" or any(map(infinite, args[1:]))):
            return self._of_range(statement, node)
        else:
            parts, conditions, _ = needs_of(node)  # type: ignore[assignment]
        return (
            conditions is not None
            and all(self._of(statement, part) for part in parts)
            and all(self._is_true(statement, condition) for condition in conditions)
        )

    def _of_range(self, statement: Statement, node: Node) -> bool:
        kind, (_, low, high) = "integer" if node.op == "Sum" else "real", node.args
        ends = [end for end in (low, high) if not infinite(end)]
        if not all(self._of(statement, end) and self._is_true(statement, says(kind, end)) for end in ends):
            return False
        ordered = infinite(low) < 0 or infinite(high) > 0
        if node.op == "Sum":
            return ordered and self._inside(statement, node, kind, "<=", low, high, self._of)
        ordered = ordered or (len(ends) == 2 and self._is_true(statement, says("<=", low, high)))
        ranges = [(low, high)] if ordered else [(low, high), (high, low)]
        return all(self._inside(statement, node, kind, "<", *pair, self._of) for pair in ranges)

    def _inside(
        self, statement: Statement, binder: Node, kind: str, order: str, low: Node, high: Node, show: Kernel
    ) -> bool:
        """Shows something of the body, with the bound variable as one more symbol."""
        name = "t"
        while name in statement.symbols:
            name += "t"
        variable = declare(name, kind, Reader({}))
        pairs = ((low, variable.term), (variable.term, high))
        bounds = [says(order, a, b) for a, b in pairs if not (infinite(a) or infinite(b))]
        wider = _assuming(statement._replace(symbols={**statement.symbols, name: variable}), bounds)
        return show(wider, body_at(binder, variable.term))

    def _is_true(self, statement: Statement, claim: Node) -> bool:
        """For a condition whose terms are known to have values."""
        op, args = claim.op, claim.args
        if op == "defined":
            return self._of(statement, args[0])
        if op == "ForAll":
            return self._inside(statement, claim, "integer", "<=", args[1], args[2], self._is_true)
        if op == "or" and len(args) == 2 and args[1].op == "defined":
            return self._is_true(_assuming(statement, [negation(args[0])]), args[1])
        if all(part.op not in _BEYOND_THE_KERNEL for part in walk(claim)) and self.by_kernel(
            statement, claim
        ):
            return True
        if op in ("and", "or"):
            return (all if op == "and" else any)(self._is_true(statement, part) for part in args)
        return op in RELATIONS and bool(self.by_rules(claim, box_of(statement)))


def _assuming(statement: Statement, hypotheses: Sequence[Node]) -> Statement:
    return statement._replace(hypotheses=(*statement.hypotheses, *hypotheses))
