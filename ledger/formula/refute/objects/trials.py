"""One exact trial of a point: whether it is allowed, and what becomes of each link there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from random import Random

from ledger.formula.effort import Budget, Divergent, Exhausted, Undefined, Unknown
from ledger.formula.language.terms import Node
from ledger.formula.refute.objects.arrays import signs
from ledger.formula.refute.objects.exact import ExactFrame
from ledger.formula.refute.objects.parameters import Blocks, Rationals
from ledger.formula.refute.objects.points import Layout, Point
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.tails import Tail, continuation, first_indices
from ledger.formula.refute.objects.truth import Truth

Result = Truth | Unknown


class Trial:
    def __init__(
        self, plan: Plan, layout: Layout, blocks: Blocks, budget: Budget, random: Random, style: str = "small"
    ) -> None:
        self.plan, self.layout = plan, layout
        self.parameters = Rationals(blocks, random, style)
        self.point = Point(plan, layout, self.parameters, ExactFrame, budget)
        self.frame = self.point.root  # which comes to know the later terms of the sequences
        self.results: dict[int, Result] = {}
        self.tails: dict[str, Tail] = {}
        self.broken: Node | None = None  # a hypothesis that was not shown
        self.allowed = False  # the facts and hypotheses are shown, and under `defined` no link lacks a value
        self.valued = False  # every link was shown to have a value
        self.obstacle: Unknown | None = None

    @property
    def blocks(self) -> Blocks:
        return self.parameters.used

    @property
    def counts(self) -> bool:
        """Whether the statement speaks of this point."""
        return self.allowed and (self.valued or not self.plan.statement.defined)

    @property
    def has_broken_equation(self) -> bool:
        claim = self.broken
        return claim is not None and (claim.args[0] if claim.op == "ForAll" else claim).op == "=="

    def is_unsettled(self, link: int) -> bool:
        result = self.results.get(link)
        return result is Truth.OPEN or (
            isinstance(result, Unknown) and not isinstance(result, Undefined | Divergent)
        )

    def failing(self, links: Sequence[int]) -> int | None:
        return next((i for i in links if self.results.get(i) is Truth.FALSE), None) if self.counts else None

    def run(self, links: Sequence[int], hint: dict[str, Tail], *, only_if_false: bool = False) -> "Trial":
        try:
            self.allowed = self._run(links, hint, only_if_false)
        except Unknown as obstacle:
            self.obstacle = obstacle
        return self

    def _run(self, links: Sequence[int], hint: dict[str, Tail], only_if_false: bool) -> bool:
        point, defined = self.point, self.plan.statement.defined
        for name in filter(self.plan.has_to_solve, self.plan.symbols if self.layout.solving else ()):
            point.symbol(name)  # which records that its equations hold
        if not all(self._shows(point.root, claim, claim) for claim in self.plan.finite):
            return False
        for link in range(len(self.plan.links)) if defined else links:
            try:
                self.results[link] = point.root.truth(self.plan.links[link])
            except Unknown as fault:
                if defined and isinstance(fault, Undefined | Divergent):
                    return False
                self.results[link] = fault
        has_series = bool(self.plan.on_series or self.plan.links_on_series)
        if only_if_false and Truth.FALSE not in self.results.values() and not has_series:
            return False
        for name, index in product(point.terms, range(point.reach - 1 if has_series else 0)):
            point.term(name, index)
        for name in self.plan.symbols:
            if name not in point.terms and not self.plan.symbols[name].kind.random:
                point.symbol(name)
        checked = point.horizon
        for claim, index in first_indices(point, checked):
            if not self._shows(point.root.at_index(claim.name, index), claim.args[0], claim):
                return False
        if self.plan.endless or has_series:
            self.tails, self.frame = continuation(point, checked, hint)
            hint.update(self.tails)
            self.results |= {
                link: self.frame.truth(self.plan.links[link]) for link in self.plan.links_on_series
            }
        self.valued = all(isinstance(result, Truth) for result in self.results.values())
        self.valued &= not (point.unfinished and Truth.CLOSE in self.results.values())
        for function in point.functions:
            for margin in function.margins():
                point.budget.spend(20)
                if -1 in signs(margin):
                    return False
        return True

    def _shows(self, frame: ExactFrame, claim: Node, hypothesis: Node) -> bool:
        self.broken = hypothesis
        if frame.truth(claim) is Truth.TRUE:
            self.broken = None
        return self.broken is None

    def equations(self, horizon: int) -> Iterator[tuple[ExactFrame, Node]]:
        """The equations among the hypotheses, each with the frame in which it is meant."""
        root = self.point.root
        for claim in self.plan.conditions:
            body = claim.args[0] if claim.op == "ForAll" else claim
            if body.op == "==" and body is claim:
                yield root, claim
            elif body.op == "==":
                with suppress(Undefined, Exhausted):
                    indices = root.indices(claim)
                    if claim in self.plan.endless:
                        indices = range(indices.start, horizon + 1)
                    yield from ((root.at_index(claim.name, index), body) for index in indices)
