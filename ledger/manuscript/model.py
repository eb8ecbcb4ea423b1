"""What is read from a manuscript."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Literal

from ledger.manuscript.expansion import expanded_passage
from ledger.tex.macros import Macros
from ledger.tex.stream import Allowance
from ledger.tex.tokens import Token, name_of


@dataclass(eq=False)
class Theorem:
    """A theorem-like environment that states a claim or a hypothesis."""

    environment: str
    where: str  # "paper.tex:12"
    status: Literal["proved", "empirical", "hypothesis"]
    macros: Macros  # as they stood there
    title: list[Token] = field(default_factory=list)
    body: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # its own
    inner_labels: list[str] = field(default_factory=list)  # of its equations and items
    cites: list[str] = field(default_factory=list)  # in its title: the result is someone else's
    statement_references: list[str] = field(default_factory=list)
    proof_references: list[str] = field(default_factory=list)
    may_restate: bool = False  # its heading is given as an argument, or says that it repeats another
    title_references: list[str] = field(default_factory=list)
    lean: list[str] = field(default_factory=list)  # the declarations that a blueprint names for it

    @property
    def sources(self) -> list[str]:
        """The values of `source` that stand for it. With no label, a digest of its wording has to do."""
        if self.labels or self.inner_labels:
            return self.labels or self.inner_labels[:1]
        return [f"unlabelled:{sha256(name_of([*self.title, *self.body]).encode()).hexdigest()[:8]}"]

    @property
    def description(self) -> str:
        label = self.sources[0]
        return f"{self.environment} " + ("without a label" if label.startswith("unlabelled:") else label)


@dataclass(eq=False)
class Excerpt:
    """An equation, a definition or a list that stands outside any theorem."""

    macros: Macros
    tokens: list[Token] = field(default_factory=list)


@dataclass
class Manuscript:
    path: Path
    also: tuple[str, ...] = ()  # further environments that were taken for claims
    title: list[Token] = field(default_factory=list)
    macros: Macros = field(default_factory=dict)
    theorems: list[Theorem] = field(default_factory=list)
    excerpts: dict[str, list[Excerpt]] = field(default_factory=dict)  # by each label in them
    labels: set[str] = field(default_factory=set)  # of anything at all
    headings: set[str] = field(default_factory=set)  # of its sections
    bibliographies: list[Path] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)  # definitions, remarks and the like
    warnings: list[str] = field(default_factory=list)
    sought: list[str] = field(default_factory=list)  # each file that was looked for, be it there or not
    passages: list[tuple[Macros, list[Token]]] = field(
        default_factory=list
    )  # as typed, by the macros in force

    @cached_property
    def text(self) -> list[Token]:
        """All that it says, in order, with its macros expanded."""
        allowance = Allowance()
        return [
            token for macros, tokens in self.passages for token in expanded_passage(tokens, macros, allowance)
        ]

    def record(self, token: Token) -> None:
        if not self.passages or self.passages[-1][0] is not self.macros:
            self.passages.append((self.macros, []))
        self.passages[-1][1].append(token)

    def remarks(self, *, has_tables: bool = False) -> list[str]:
        """What was not read, or not taken for a claim."""
        lines = list(self.warnings)
        if counts := ", ".join(f"{count} {name}" for name, count in (+self.passed_over).items()):
            lines.append(f"Not taken for claims: {counts}. Add one with --env NAME.")
        if not (self.theorems or has_tables):
            lines.append(
                f"{self.path} has no theorem. If it is the main file, name its environments with --env."
            )
        return lines

    def owners(self) -> dict[str, Theorem]:
        """The theorem that each label is in."""
        return {
            label: theorem
            for theorem in reversed(self.theorems)
            for label in (*theorem.sources, *theorem.inner_labels)
        }
