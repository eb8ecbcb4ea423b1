"""A proof in the making. Each step goes through the kernel's own rule as it is made."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, TypeAlias

from ledger.formula.effort import Unknown
from ledger.formula.kernel.context import Context
from ledger.formula.kernel.refusal import Rejected, Unproved
from ledger.formula.kernel.rules import RULES
from ledger.formula.kernel.values import has_value
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.meaning import written
from ledger.formula.language.terms import FALSE, Node, size_term
from ledger.formula.theory.lemmas import lemma_named

# A tactic makes steps towards the claim, in a proof that is thrown away unless the claim is then evident.
Tactic: TypeAlias = Callable[["Proof", Node], object]
Step: TypeAlias = list[Any]
_MOST_SIDE_CONDITIONS = 60
_DEEPEST = 14


class Effort(IntEnum):
    LIGHT = 0  # for side conditions, and for the small goals of other tactics
    QUICK = 1  # before the search for a counterexample
    THOROUGH = 2  # after it


class Stuck(Exception):
    """A tactic has no way forward."""


class Hopeless(Stuck):
    """A tactic lost nothing in splitting the claim, and every method has failed on one part."""


class Proof:
    """`solver` is the tactic that tries all the others. `methods` gathers words on those that worked."""

    def __init__(
        self, context: Context, solver: Tactic, effort: Effort, parent: "Proof | None" = None
    ) -> None:
        self.context, self.solver, self.effort = context, solver, effort
        self.steps: list[Step] = []
        self.methods: list[str] = []
        # The claims that are being shown further out, each with the number of facts known there.
        self._open: tuple[tuple[Node, int], ...] = parent._open if parent else ()
        self.tried: set[str] = (
            set(parent.tried) if parent else set()
        )  # what is not to be tried again further in
        # The relations that only served an earlier step, and would lead other tactics astray.
        self.hidden: set[Node] = set(parent.hidden) if parent else set()
        self.prepared = False  # whether a method that prepares has done anything for the present claim
        self.hopeless: Node | None = None
        self._failed: dict[Node, tuple[Effort, int]] = {}

    def holds(self, claim: Node) -> bool:
        """Whether the claim is evident to the kernel."""
        return self.context.holds(claim)

    def show(self, claim: Node, effort: Effort | None = None) -> bool:
        """Prove the claim by any tactic, and add it to the facts. Nothing changes if that fails."""
        if self.holds(claim):
            return True
        effort, known = self.effort if effort is None else min(effort, self.effort), len(self.context.facts)
        tried = self._failed.get(claim)
        if (
            (claim, known) in self._open
            or len(self._open) > _DEEPEST
            or (tried and tried >= (effort, known) and tried[1] == known)
        ):
            return False
        outside, self._open = self._open, (*self._open, (claim, known))
        try:
            shown = self.attempt(claim, self.solver, effort)
        finally:
            self._open = outside
        if not shown:
            self._failed[claim] = effort, len(self.context.facts)
        return shown

    def need(self, *claims: Node, effort: Effort | None = None) -> None:
        """As `show`, but raises `Stuck`."""
        if not all(self.show(claim, effort) for claim in claims):
            raise Stuck

    def attempt(
        self, claim: Node, tactic: Tactic, effort: Effort | None = None, work: int | None = None
    ) -> bool:
        """Try one tactic on the claim, with at most this much work. Nothing changes if it fails."""
        own, self.effort = self.effort, self.effort if effort is None else effort
        try:
            with self.limited(work):
                self.step("have", claim, by=[tactic])
        except (Stuck, Rejected, Unknown, FormulaError, RecursionError) as failure:
            self.hopeless = claim if isinstance(failure, Hopeless) else None
            self.context.budget.spend(0)  # only running out of this attempt's own share is forgiven
            return False
        finally:
            self.effort = own
        return True

    @contextmanager
    def limited(self, work: int | None) -> Iterator[None]:
        budget = self.context.budget
        reserve = max(0, budget.left - work) if work else 0
        budget.left -= reserve
        try:
            yield
        finally:
            budget.left = max(budget.left, -1) + reserve

    def spend(self, work: int) -> None:
        """Count work that the kernel does not see. A unit is about a microsecond."""
        self.context.budget.spend(work)

    def step(self, rule: str, *arguments: Any, by: Sequence[Tactic] = ()) -> Sequence[Node]:
        """Apply a rule of the kernel, with a tactic for each of its branches, and return its conclusions.

        What the rule needs and is not evident is shown first, with light effort. Raises `Stuck` or
        `Rejected`.
        """
        for _ in range(_MOST_SIDE_CONDITIONS):
            try:
                inference = RULES[rule](self.context, *arguments)
                break
            except Unproved as lacking:
                if self.holds(lacking.claim) or not self.show(lacking.claim, Effort.LIGHT):
                    raise Stuck from lacking
        else:
            raise Stuck
        branches = []
        for (context, claim), tactic in zip(inference.branches, by, strict=True):
            branch = Proof(context, self.solver, self.effort, self)
            tactic(branch, claim)
            if FALSE not in context.facts and not context.holds(claim) and not context.holds(FALSE):
                raise Stuck
            branches.append(branch)
        inference.conclude(self.context)
        self.methods += [method for branch in branches for method in branch.methods]
        self.steps.append([rule, list(arguments), *(branch.steps for branch in branches)])
        return inference.conclusions

    def lemma(self, name: str, /, **values: Node) -> Sequence[Node]:
        """Cite a lemma and return its lines. A size that a given term's shape shows may be left out."""
        row = lemma_named(name)
        assert row, name
        for symbol, kind_text in row.kinds.items():
            kind = written(kind_text)
            while kind.name in ("random", "sequence") and kind.args:
                kind = kind.args[0]
            for size, actual in zip(
                kind.args, values[symbol].shape.sizes if symbol in values else (), strict=False
            ):
                if size.op == "sym" and row.kinds.get(size.name) == "size":
                    values.setdefault(size.name, size_term(actual))
        return self.step("lemma", name, values)

    def try_lemma(self, name: str, /, **values: Node) -> Sequence[Node]:
        """As `lemma`, but with no lines if its hypotheses cannot be shown."""
        try:
            return self.lemma(name, **values)
        except (Stuck, Rejected):
            return ()

    def rewrite(self, *equations: Node) -> None:
        self.step("rewrite", *equations)

    def ensure_value(self, node: Node, effort: Effort | None = None) -> None:
        """Show that the term has a value, or raise `Stuck`."""
        for _ in range(_MOST_SIDE_CONDITIONS):
            lacking = self.context.missing(has_value(node))
            if lacking is None:
                return
            if self.holds(lacking) or not self.show(lacking, effort):
                break
        raise Stuck


def solve(proof: Proof, claim: Node) -> None:
    """The tactic that uses any other. It is what a branch usually gets."""
    proof.solver(proof, claim)
