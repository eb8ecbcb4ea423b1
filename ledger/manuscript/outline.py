"""Keeps track of the open environments, and so of the theorem that each word, label and reference is in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from ledger.manuscript.model import Excerpt, Manuscript, Theorem
from ledger.tex.macros import Macro, Macros
from ledger.tex.prose import DISPLAYS
from ledger.tex.tokens import Token, UnreadableManuscript

MAX_NESTING = 100
_WITHOUT_COUNTER = ("itemize", "description", "center", "minipage", "quote", "equation*", "align*", "gather*")
_FLOATS = ("table", "figure", "sidewaystable", "wraptable", "wrapfigure", "longtable", "algorithm")
_EXCERPTED = (*DISPLAYS, "subequations", "enumerate", "itemize", "description")

Saved = tuple[Macros, int]  # the macros in force, and how many global definitions there have been


@dataclass
class Proof:
    """A proof, or a section, which is one if its heading says so."""

    follows: Theorem | None = None
    within: "Proof | None" = None
    of: list[str] = field(default_factory=list)  # the labels in its heading
    references: list[str] = field(default_factory=list)

    def subject(self, owners: dict[str, Theorem]) -> Theorem | None:
        named = next((owners[label] for label in self.of if label in owners), None)
        return named or self.follows or (self.within.subject(owners) if self.within else None)


@dataclass
class Scope:
    name: str
    opening: Token
    saved: Saved  # to go back to at its end
    proof: Proof
    theorem: Theorem | None = None  # whose statement this is in
    is_statement: bool = False  # the theorem's own environment
    is_heading: bool = False
    numbered: bool = False  # a label here is that of an equation or an item
    excerpts: tuple[Excerpt, ...] = ()  # that are open
    labelled: Excerpt | None = None  # the one that a label here stands for
    in_definition: bool = False  # or in a remark or the like, which is excerpted whole


class Outline:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self._proofs = [Proof()]
        self._scopes = [Scope("", Token("text", ""), ({}, 0), self._proofs[0])]
        self._last: Theorem | None = None  # the one that a proof without a heading would prove
        self._sections: list[tuple[int, Proof]] = []
        self._global: list[tuple[str, Macro]] = []

    @property
    def scope(self) -> Scope:
        return self._scopes[-1]

    @property
    def macros_at_start(self) -> Macros:
        """Those by which the open theorem or excerpt will be read."""
        scope = self.scope
        return (
            scope.theorem.macros
            if scope.theorem
            else scope.excerpts[0].macros
            if scope.excerpts
            else self.manuscript.macros
        )

    def define(self, name: str, macro: Macro | None, *, is_global: bool = False) -> None:
        macros = dict(self.manuscript.macros)  # theorems already read keep the old ones
        if macro is None:
            macros.pop(name, None)
        else:
            macros[name] = macro
            self._global += [(name, macro)] * is_global
        self.manuscript.macros = macros

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Of what is read meanwhile, keep only the definitions."""
        kept = dict(vars(self))
        manuscript = self.manuscript
        vars(self).update(vars(Outline(Manuscript(manuscript.path, macros=manuscript.macros))))
        try:
            yield
        finally:
            manuscript.macros = self.manuscript.macros
            vars(self).update(kept)

    def save(self) -> Saved:
        return self.manuscript.macros, len(self._global)

    def restore(self, saved: Saved) -> None:
        """End a group, and with it the definitions that were local to it."""
        macros, count = saved
        self.manuscript.macros = {**macros, **dict(self._global[count:])} if self._global[count:] else macros

    def within(self, *names: str) -> bool:
        return any(scope.name.removesuffix("*") in names for scope in self._scopes)

    def enter(self, name: str, opening: Token) -> Scope:
        if len(self._scopes) > MAX_NESTING:
            raise UnreadableManuscript(
                f"{opening.where}: environments are nested over {MAX_NESTING} deep. Add the missing \\end."
            )
        numbered = self.scope.numbered or name not in _WITHOUT_COUNTER
        self._scopes.append(
            replace(
                self.scope,
                name=name,
                opening=opening,
                saved=self.save(),
                is_statement=False,
                numbered=numbered,
            )
        )
        return self.scope

    def enter_other(self, name: str, opening: Token, *, is_definition: bool) -> None:
        scope = self.enter(name, opening)
        if name.removesuffix("*") in _FLOATS:
            scope.labelled = None
        elif not (scope.theorem or scope.in_definition) and (
            is_definition or name.removesuffix("*") in _EXCERPTED
        ):
            scope.labelled, scope.in_definition = Excerpt(self.macros_at_start), is_definition
            scope.excerpts += (scope.labelled,)
        self.write(opening._replace(kind="begin", text=name))

    def enter_theorem(self, name: str, opening: Token, theorem: Theorem) -> None:
        scope = self.enter(name, opening)
        scope.theorem, scope.is_statement, scope.is_heading, scope.numbered = theorem, True, False, False
        self.manuscript.theorems.append(theorem)

    def enter_proof(self, name: str, opening: Token) -> None:
        self._proofs.append(Proof(follows=self.scope.theorem or self._last, within=self.scope.proof))
        scope = self.enter(name, opening)
        scope.theorem, scope.proof = None, self._proofs[-1]

    def enter_heading(self, opening: Token) -> None:
        numbered = self.scope.numbered
        scope = self.enter("", opening)
        scope.is_heading, scope.numbered = True, numbered

    def start_section(self, level: int, is_proof: bool) -> None:
        """Unless its heading is "Proof of ...", a section goes on with the proof that it is in."""
        self._sections = [(outer, proof) for outer, proof in self._sections if outer < level]
        self._proofs.append(self._sections[-1][1] if self._sections and not is_proof else Proof())
        self._sections.append((level, self._proofs[-1]))
        if self.scope.theorem is None and self.scope.proof.follows is None:
            self.scope.proof, self._last = self._proofs[-1], None

    def leave(self, name: str) -> None:
        if all(scope.name != name for scope in self._scopes[1:]):
            return
        while (scope := self._scopes.pop()).name != name:
            self._refuse_if_statement(scope)
        if scope.is_statement and scope.theorem:
            scope.proof.references += scope.theorem.sources[:1]  # a step of the proof that it stands in
            self._last = None if scope.theorem.status == "hypothesis" else scope.theorem
        elif scope.proof is not self.scope.proof:
            self._last = None
        if name:
            self.restore(scope.saved)

    def write(self, token: Token) -> None:
        self.manuscript.record(token)
        for excerpt in self.scope.excerpts:
            excerpt.tokens.append(token)
        if theorem := self.scope.theorem:
            (theorem.title if self.scope.is_heading else theorem.body).append(token)

    def label(self, label: str) -> None:
        if label in self.manuscript.labels and self.scope.theorem:
            self.manuscript.warnings.append(f"{self.scope.theorem.where}: the label {label} is used twice.")
        self.manuscript.labels.add(label)
        if theorem := self.scope.theorem:
            (theorem.inner_labels if self.scope.numbered else theorem.labels).append(label)
        elif self.scope.labelled:
            self.manuscript.excerpts.setdefault(label, []).append(self.scope.labelled)

    def refer(self, labels: list[str]) -> None:
        scope = self.scope
        if scope.theorem:
            scope.theorem.statement_references += labels
            scope.theorem.title_references += labels if scope.is_heading else []
        else:
            (scope.proof.of if scope.is_heading else scope.proof.references).extend(labels)

    def cite(self, keys: list[str]) -> None:
        theorem = self.scope.theorem
        if theorem and (
            self.scope.is_heading or all(token.text.strip() in ("", "(") for token in theorem.body[:9])
        ):
            theorem.cites += keys

    def finish(self) -> None:
        """Hand each proof's references to the theorem that it proves."""
        for scope in self._scopes:
            self._refuse_if_statement(scope)
        owners = self.manuscript.owners()
        for proof in {id(proof): proof for proof in self._proofs}.values():
            if theorem := proof.subject(owners):
                theorem.proof_references += proof.of + proof.references
        self._merge_restatements(owners)

    def _merge_restatements(self, owners: dict[str, Theorem]) -> None:
        r"""One without a label that is headed "Theorem \ref{main}" is that theorem again."""
        for theorem in list(self.manuscript.theorems):
            if theorem.may_restate and not (theorem.labels or theorem.inner_labels):
                label = next((label for label in theorem.title_references if label in owners), None)
                if label is not None:
                    owners[label].proof_references += theorem.proof_references
                    self.manuscript.excerpts.setdefault(label, []).append(
                        Excerpt(theorem.macros, theorem.body)
                    )
                    self.manuscript.theorems.remove(theorem)

    @staticmethod
    def _refuse_if_statement(scope: Scope) -> None:
        if scope.is_statement:
            raise UnreadableManuscript(
                f"{scope.opening.where}: \\begin{{{scope.name}}} is never closed. Add \\end{{{scope.name}}}."
            )
