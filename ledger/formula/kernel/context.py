"""What is known at one place in a proof, and what is evident from it.

A context speaks of one point that the statement allows, of which nothing else is known. Each of its facts has
a value and is true there. No fact is random: what holds at every outcome stands inside `surely`.
"""

from collections.abc import Iterable
from copy import copy

from ledger.formula.effort import Budget
from ledger.formula.kernel import masks
from ledger.formula.kernel.masks import OF_GAP, REAL, UNREAL
from ledger.formula.kernel.normal import Normal, is_finite_range
from ledger.formula.kernel.outcomes import Outcomes
from ledger.formula.kernel.rational import Ring
from ledger.formula.kernel.refusal import Rejected, Unproved
from ledger.formula.kernel.signs import Signs
from ledger.formula.kernel.values import fixed_parts, has_value, needs_of
from ledger.formula.language.shapes import free_symbols
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import (
    BINDERS,
    FALSE,
    NUMBER,
    ORDERS,
    OVER_OUTCOMES,
    RELATIONS,
    TRUE,
    Node,
    Shape,
    at_outcome,
    body_at,
    infinite,
    negation,
    says,
    sub,
    sym,
    variable_of,
    walk,
)


def gap(relation: Node) -> Node:
    """The side that is said to be larger, less the other."""
    left, right = relation.args
    return sub(right, left) if relation.op in ("<", "<=") else sub(left, right)


def is_comparison(claim: Node) -> bool:
    """Whether it relates two finite numbers."""
    return claim.op in RELATIONS and claim.args[0].shape == NUMBER and not any(map(infinite, claim.args))


def in_range(binder: Node, index: Node) -> list[Node]:
    _, first, last = binder.args
    bounds = [
        says("<=", a, b) for a, b in ((first, index), (index, last)) if not (infinite(a) or infinite(b))
    ]
    return [says("integer", index), *bounds]


class Context:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self.budget = budget
        self.scope = frozenset(symbol.term for symbol in statement.symbols.values())
        self.sizes = {name for name, symbol in statement.symbols.items() if symbol.kind.name == "size"}
        self.outcomes = Outcomes(statement.symbols)
        self.facts: dict[Node, None] = {}  # in the order learnt
        self.valued: dict[Node, None] = {}  # the terms that are known to have a value
        self._fresh_names = 0
        self._free: dict[Node, frozenset[Node]] = {}
        symmetric = (
            fact.args[1]
            for fact in statement.facts
            if fact.op == "==" and fact.args[0].op == "transpose" and fact.args[0].args == fact.args[1:]
        )
        letters = [matrix for matrix in symmetric if matrix.op == "sym"]
        self.normal = Normal(Ring(budget), self.outcomes.has_moments, symmetric=letters)
        self.signs = Signs(self.normal, self._sign_of_body, self._has_value)
        valued = [has_value(link.claim) for link in statement.links if statement.defined]
        for fact in (*statement.facts, *valued):
            if self.is_safe(fact):  # leaving a hypothesis out is sound
                self.assume(fact)

    def child(self, *assumptions: Node) -> "Context":
        """A context for a sub-proof. Nothing that it learns comes back."""
        self.budget.spend(20 + (len(self.facts) + len(self.valued)) // 20)
        child = copy(self)
        child.facts, child.valued = dict(self.facts), dict(self.valued)
        child.use(self.normal)
        for claim in assumptions:
            child.assume(claim)
        return child

    def use(self, normal: Normal) -> None:
        self.normal, self.signs = normal, Signs(normal, self._sign_of_body, self._has_value, self.signs)

    def check_scope(self, node: Node, *others: Node) -> None:
        """Refuse a term that has a symbol which means nothing here."""
        if not free_symbols(node, self._free) <= self.scope.union(others):
            raise Rejected("a term has a symbol that is not in scope")

    def fresh(self, shape: Shape = NUMBER, prefix: str = "") -> Node:
        """A symbol of which nothing is known. No typed name and no bound variable has an `@`."""
        return sym(f"{prefix}@{self._fresh_names + 1}", shape)

    def declare(self, *symbols: Node) -> None:
        self.scope, self._fresh_names = self.scope.union(symbols), self._fresh_names + 1

    def inside(self, node: Node) -> tuple["Context", Node]:
        """The body of a binder at any value in its range, or the argument of `node` at any outcome."""
        if node.op not in BINDERS:
            return self.at_any_outcome(node.args[0])
        child, variable = self.child(), self.fresh(variable_of(node).shape)
        child.declare(variable)
        if node.op in ("Sum", "Product", "ForAll"):
            for claim in in_range(node, variable):
                child.assume(claim)
            for fact in list(self.facts):
                if fact.op == "ForAll" and all(map(child.holds, in_range(fact, variable))):
                    child.assume(body_at(fact, variable))
        return child, body_at(node, variable)

    def at_any_outcome(self, node: Node) -> tuple["Context", Node]:
        values = {leaf: self.fresh(leaf.shape, leaf.name) for leaf in self.scope if leaf.op == "random"}
        child = self.child()
        child.declare(*values.values())
        for name, symbol in self.outcomes.symbols.items():
            if symbol.term in values and symbol.term.shape == NUMBER:
                child.assume(says("real", self.fresh(NUMBER, name)))
        for fact in self.facts:
            if fact.op == "surely":
                child.assume(at_outcome(fact.args[0], values.__getitem__))
        return child, at_outcome(node, values.__getitem__)

    def _has_value(self, node: Node) -> bool:
        return node in self.valued or not self.child()._missing_value(node)

    def _sign_of_body(self, node: Node) -> int:
        if not self._has_value(node):
            return masks.ANY
        child, body = self.inside(node)
        return child.signs.of(body)

    # Learning

    def assume(self, claim: Node) -> None:
        """Take the claim to have a value and be true."""
        if claim in self.facts:
            return
        self.budget.spend(5)
        self.facts[claim] = None
        op, args = claim.op, claim.args
        if op == "and":
            for part in args:
                self.assume(part)
            return
        self._mark(args[0] if op == "defined" else claim)
        if is_comparison(claim):
            self.signs.learn(gap(claim), OF_GAP[op])
            for side, other, sign in zip(args, args[::-1], (1, -1) if op[0] != "<" else (-1, 1), strict=True):
                if other.op == "num" and side.op != "num":  # so that a quick look finds x > 0 from x >= 1
                    step = masks.times(masks.of_rational(sign), OF_GAP[op])
                    self.signs.learn(side, masks.plus(masks.of_rational(other.ratio[0]), step))
        elif op in ("real", "integer"):
            self.signs.learn(args[0], REAL)
            self.signs.integers += args if op == "integer" else ()
        elif op == "not" and args[0].op == "real":
            self.signs.learn(args[0].args[0], UNREAL)

    def _mark(self, node: Node) -> None:
        """Take the term to have a value."""
        if node not in self.valued and node.args:
            self.valued[node] = None
            parts, conditions, necessary = needs_of(node)
            for part in parts:
                self._mark(part)
            for condition in conditions if conditions and necessary else ():
                self.assume(condition)

    def is_safe(self, node: Node) -> bool:
        """Whether every Sum in the term may be put in normal form, if the term has a value.

        Sum(1/n, (k, 1, n)) is 0 at n = 0, and its normal form is 1. No fact may hold such a sum.
        """
        stack, seen = [node], set()
        while stack:
            part = stack.pop()
            if part not in seen and part.args:
                seen.add(part)
                if part.op == "Sum" and is_finite_range(part) and self._missing_outside(part):
                    return False
                enclosed = (
                    part.args[:1] if part.op in BINDERS else part.args if part.op in OVER_OUTCOMES else ()
                )
                stack += part.args[len(enclosed) :]
                for inner in enclosed:
                    if any(other.op == "Sum" for other in walk(inner)):
                        child, body = self.inside(part) if part.op in BINDERS else self.at_any_outcome(inner)
                        if not child.is_safe(body):
                            return False
        return True

    # What is evident

    def require(self, *claims: Node) -> None:
        for claim in claims:
            if lacking := self.missing(claim):
                raise Unproved(lacking)

    def holds(self, claim: Node) -> bool:
        return self.missing(claim) is None

    def missing(self, claim: Node) -> Node | None:
        """None if the claim evidently has a value and is true, or else what stands in the way."""
        if claim in self.facts or claim is TRUE:
            return None
        self.budget.spend(5)
        op, args = claim.op, claim.args
        match op:
            case "and":
                return self._first_missing(args)
            case "defined":
                return self._missing_value(args[0])
            case "False":
                denied = [fact.args[0] for fact in self.facts if fact.op == "not"]
                return None if self.signs.is_contradictory() or any(map(self.holds, denied)) else claim
            case "or":
                return None if any(map(self.holds, args)) or self._follows(*args) else claim
            case "ForAll" | "surely":
                ends = [says("integer", end) for end in args[1:] if not infinite(end)]
                if lacking := self._first_missing(ends):
                    return lacking
                child, body = self.inside(claim)
                return None if child.holds(body) else claim
        return self._missing_value(claim) or (None if self._is_evident(claim) else claim)

    def _first_missing(self, claims: Iterable[Node]) -> Node | None:
        return next(filter(None, map(self.missing, claims)), None)

    def _follows(self, first: Node, *rest: Node) -> bool:
        """Whether one of the rest is evident wherever the first is false."""
        if not rest or self._missing_value(first):
            return False
        child = self.child(negation(first))
        return child.holds(says("or", *rest)) or child.holds(FALSE)

    def _is_evident(self, claim: Node) -> bool:
        """Whether a claim that has a value is true."""
        op, args = claim.op, claim.args
        if op == "==" and not any(map(infinite, args)) and not self.normal.array(gap(claim)):
            return True
        if is_comparison(claim):
            return self.signs.shows(gap(claim), OF_GAP[op])
        if op in ("real", "integer"):
            return self.signs.shows(args[0], REAL) if op == "real" else self.signs.is_integer(args[0])
        if op == "independent" and self.outcomes.are_independent(*args):
            return True
        if op == "not" and args[0].op in ("real", "integer"):
            number = args[0].args[0]
            if self.signs.shows(number, UNREAL) or (
                args[0].op == "integer" and self.signs.fraction_of(number)
            ):
                return True
        return any(self._say_the_same(claim, fact) for fact in list(self.facts))

    def _say_the_same(self, claim: Node, fact: Node) -> bool:
        if (claim.op, claim.name) != (fact.op, fact.name) or claim.op in (*BINDERS, "defined", "surely"):
            return False
        if [arg.shape for arg in claim.args] != [arg.shape for arg in fact.args] or any(
            map(infinite, fact.args)
        ):
            return False
        if claim.op == "not":
            return self._say_the_same(claim.args[0], fact.args[0])
        if claim.op == "==":
            return self.normal.term(gap(claim)) in (
                self.normal.term(sub(*sides)) for sides in (fact.args, fact.args[::-1])
            )
        return claim.op not in ORDERS and self.normal.key(claim) is self.normal.key(fact)

    def _missing_value(self, node: Node) -> Node | None:
        if node in self.valued or (not node.args and node.op not in ("oo", "undefined")):
            return None
        self.budget.spend(3)
        parts, conditions, _ = needs_of(node)
        for part in parts:
            if lacking := self._missing_value(part):
                return lacking
        lacking = has_value(node) if conditions is None else self._first_missing(conditions)
        if node.op == "mean" and not self.outcomes.has_moments(node.args[0]):
            lacking = lacking or (None if self._has_valued_twin(node, list(node.args)) else has_value(node))
        elif node.op == "Sum" and is_finite_range(node):
            lacking = lacking or self._missing_outside(node)
        if lacking and not self._has_valued_twin(node, list(parts)):
            return lacking
        self._mark(node)
        return None

    def _has_valued_twin(self, node: Node, parts: list[Node]) -> bool:
        """Whether the same function has a value at arguments that are equal to these."""
        if not parts or parts != list(node.args) or node.shape.sort == "proposition":
            return False
        twins = (other for other in list(self.valued) if other.op == node.op and other.shape == node.shape)
        return any(self.normal.key(other) is self.normal.key(node) for other in twins)

    def _missing_outside(self, total: Node) -> Node | None:
        """An empty sum has a value whatever its body is, but what moves out of it may have none."""
        if self.holds(says("<=", *total.args[1:])):
            return None
        return self._first_missing(map(has_value, fixed_parts(total)))
