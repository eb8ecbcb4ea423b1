"""Takes a link apart into relations on a box, and hands each to the rules.

The rules show that a proposition is false nowhere on the box. That proves it only where it has a value,
so that is shown too, unless the statement assumes it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.bisection import Bisection
from ledger.formula.calculus.box import box_of, is_empty, narrowed, only_value
from ledger.formula.calculus.comparison import read
from ledger.formula.calculus.exact.short_cuts import with_closed_forms
from ledger.formula.calculus.rewrite import MAY_DIVERGE, Relation, difference, lower
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import (
    BINDERS,
    ORDERS,
    RELATIONS,
    Domain,
    Node,
    body_at,
    infinite,
    negation,
    says,
    substitute,
    sym,
    walk,
)
from ledger.formula.oracles.answers import Proof
from ledger.formula.oracles.rules.algebra import by_canonical_form
from ledger.formula.oracles.rules.values import Kernel, Values
from ledger.formula.theory import arithmetic as ar
from ledger.outcomes import weakest

_ALGEBRA_WORK, _BISECTION_WORK, _EVALUATION_WORK = 3_000_000, 120_000, 2_500_000


def ask(statement: Statement, link: int, by_kernel: Kernel) -> Proof | None:
    domains, claim = box_of(statement), statement.links[link].claim
    fixed = {name: value for name, domain in domains.items() if (value := only_value(domain))}
    planar = [name for name, domain in domains.items() if domain.kind == "complex"]
    with suppress(Unknown):
        claim = lower(claim, None, planar)
        rules, reduced = (
            _Rules(Budget(_ALGEBRA_WORK + 200 * sum(1 for _ in walk(claim)))),
            substitute(claim, fixed),
        )
        if (proof := rules.never_false(reduced, domains)) and (
            statement.defined
            or (not reduced.free and _evaluated(reduced)[1])
            or Values(by_kernel, rules.never_false).of_link(statement, claim)
        ):
            return proof
    return None


@lru_cache(maxsize=1)
def _evaluated(claim: Node) -> tuple[Proof | None, bool]:
    """A proof of a proposition without symbols, and whether it was seen to have a value."""
    light = all(node.op not in MAY_DIVERGE for node in walk(claim))
    budget, has_value = Budget(100_000 if light and claim.op == "==" else _EVALUATION_WORK), False
    if claim.op in RELATIONS:
        with suppress(Unknown):
            claim = with_closed_forms(claim, {}, Budget(300_000))
    for bits in (128,) if claim.op == "==" else (128, 512, 4096, 32768) if light else (128, 256):
        with precision(bits):
            reading = read(claim, {}, Encloser(budget))
        has_value |= reading.has_value
        if reading.result == "holds":
            gap = reading.gap
            if gap is not None and (type(gap) is fmpq or ar.is_zero(gap)):
                return Proof("by exact evaluation", "exact", "rules"), True
            return Proof("in ball arithmetic", "certified", "rules"), True
    return None, has_value


class _Rules:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def never_false(self, claim: Node, domains: Mapping[str, Domain]) -> Proof | None:
        self.budget.spend(1_000)
        op, args = claim.op, claim.args
        if op == "True" or any(map(is_empty, domains.values())):
            return Proof("by cases", "exact", "rules")
        if op == "and":
            return self._in_each([(part, domains) for part in args])
        if op == "or":
            return self._one_of(args, domains)
        if op == "ForAll":
            name = claim.name + "#" * (1 + len(domains))
            bounds = [says(">=", sym(name), args[1]), says("<=", sym(name), args[2])]
            return self.never_false(
                body_at(claim, sym(name)), narrowed({**domains, name: Domain("integer")}, bounds)
            )
        used = {name: domain for name, domain in domains.items() if name in claim.free}
        if op in RELATIONS and claim.free and (cases := _cases(claim)):
            return self._in_each(
                [(case, narrowed(domains, _conjuncts(condition))) for condition, case in cases]
            )
        if op == "!=" and claim.free:
            return self.never_false(says("<", *args), domains) or self.never_false(says(">", *args), domains)
        if op in RELATIONS - {"!="} and (
            how := by_canonical_form(Relation(args[0], op, args[1], used), self.budget)
        ):
            return Proof(how, "exact", "rules")
        if not claim.free:
            is_futile = (
                op == "==" and not any(map(infinite, args)) and any(n.op == "Integral" for n in walk(claim))
            )
            return None if is_futile else _evaluated(claim)[0]  # quadrature never gives an exact value
        return self._by_bisection(claim, used) if op in ORDERS and not any(map(infinite, args)) else None

    def _one_of(self, parts: Sequence[Node], domains: Mapping[str, Domain]) -> Proof | None:
        """A disjunction is false only where all its parts are."""
        for place, part in enumerate(parts):
            others = [negation(other) for i, other in enumerate(parts) if i != place]
            if proof := self.never_false(part, narrowed(domains, others)):
                return proof
        return None

    def _in_each(self, cases: list[tuple[Node, Mapping[str, Domain]]]) -> Proof | None:
        proofs = []
        for claim, domains in cases:
            if not (proof := self.never_false(claim, domains)):
                return None
            proofs.append(proof)
        return Proof("case by case", weakest(proof.grade for proof in proofs), "rules")

    def _by_bisection(self, claim: Node, domains: Mapping[str, Domain]) -> Proof | None:
        with suppress(Unknown):
            claim = with_closed_forms(claim, domains, Budget(300_000, self.budget))
        with suppress(Unknown):
            gap = difference(claim.args[0], claim.op, claim.args[1])
            bisection = Bisection(
                gap, domains, Budget(_BISECTION_WORK, self.budget), strict="=" not in claim.op
            )
            if next(bisection.search(), None) is None and bisection.proved:
                boxes = f"{bisection.boxes} box{'es' * (bisection.boxes > 1)}"
                return Proof(f"in interval arithmetic, on {boxes}", "certified", "rules")
        return None


def _conjuncts(claim: Node) -> Sequence[Node]:
    return claim.args if claim.op == "and" else [claim]


def _cases(claim: Node) -> list[tuple[Node, Node]]:
    """The relation on each side of one Piecewise that it cannot do without, with that side's condition."""
    chosen = next((node for node in _strict_parts(claim) if node.op == "piecewise"), None)
    if chosen is None:
        return []

    def replaced(node: Node, branch: Node) -> Node:
        if node is chosen:
            return branch
        if node.op in BINDERS or chosen not in walk(node):
            return node
        return node.with_args(tuple(replaced(arg, branch) for arg in node.args))

    condition, *branches = chosen.args
    sides = zip((condition, negation(condition)), branches, strict=True)
    return [(side, replaced(claim, branch)) for side, branch in sides if branch.op != "undefined"]


def _strict_parts(root: Node) -> Iterator[Node]:
    """The parts that have a value wherever the whole has."""
    stack, seen = [root], set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            if node.op not in BINDERS | {"piecewise", "given", "provided"}:
                stack += node.args
