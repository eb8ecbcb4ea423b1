"""Decide a statement: look for a counterexample, then for a proof, and otherwise weigh the evidence."""

import json
from collections.abc import Sequence

from ledger.formula.decision import Decision, LinkResult
from ledger.formula.effort import Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.statement import Statement, read_statement
from ledger.formula.language.terms import Node, walk
from ledger.formula.oracles import z3
from ledger.formula.oracles.answers import Objection, Proof
from ledger.formula.oracles.rules import cases as rules
from ledger.formula.refute.numbers.search import NumberSearch
from ledger.formula.refute.protocol import Counterexample, Search, Support, Valueless
from ledger.formula.tactics.prove import Attempt, doubt_about, prove
from ledger.outcomes import Grade, weakest

__all__ = ["INTERNAL_ERROR", "Decision", "decide"]

INTERNAL_ERROR = "An internal error stopped the check"
_MAX_REMEDIES, _MAX_EXCLUSIONS = 8, 3
_FEWEST_POINTS = 10  # a hypothesis that leaves fewer saves nothing


def decide(statement: Statement, *, advise: bool = True) -> Decision:
    """The verdict on a formula. It depends on nothing else, and leaves nothing changed.

    With `advise`, a refutation looks for one usual hypothesis that would save the formula.

    >>> from ledger.formula.syntax import parse
    >>> decide(parse("sqrt(x**2) == Abs(x)", {"x": "real"})).grade
    'exact'
    >>> decide(parse("sqrt(x**2) == x", {"x": ["-1", "1"]})).outcome
    'refuted'
    """
    try:
        with precision(128):
            return _Inquiry(statement, advise=advise).decision()
    except Unknown as obstacle:
        return Decision("inconclusive", message=f"It could not be decided: {obstacle}.")
    except RecursionError:
        return Decision(
            "inconclusive", message="It nests too deeply once expanded. Split it into several claims."
        )
    except Exception as fault:  # a fault of ours says nothing about the formula
        return Decision("inconclusive", message=f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}.")


def is_about_numbers(statement: Statement) -> bool:
    """Whether it has no array, function, sequence or random variable."""
    return all(symbol.domain for symbol in statement.symbols.values()) and all(
        node.shape.sort in ("number", "proposition") and node.op not in ("mean", "surely")
        for node in walk(*statement.facts, *(link.claim for link in statement.links))
    )


def search_for(statement: Statement) -> Search:
    if is_about_numbers(statement):
        return NumberSearch(statement)
    from ledger.formula.refute.objects import ObjectSearch  # imported late: it needs NumPy

    return ObjectSearch(statement)


class _Inquiry:
    """The cheap steps come first. An oracle is asked only about what the full search could not refute."""

    def __init__(self, statement: Statement, *, advise: bool) -> None:
        self.statement, self.advise = statement, advise
        self.search = search_for(statement)
        self.proofs: list[Proof | None] = [None] * len(statement.links)
        self.attempt: Attempt | None = None
        self.fault: Exception | None = None  # of a tactic

    @property
    def unproved(self) -> list[int]:
        return [link for link, proof in enumerate(self.proofs) if proof is None]

    def decision(self) -> Decision:
        search = self.search
        if found := search.first_look():
            return self._refuted(found)
        if search.impossible:
            return Decision("vacuous", message=search.impossible)
        if not search.valueless:
            self._ask_kernel(thorough=False)
        if self.unproved or not search.allowed:
            if found := search.thorough(self.unproved):
                return self._refuted(found)
            if search.valueless:
                return self._valueless(search.valueless)
            if not search.allowed:
                return self._without_a_point()
        if self.unproved:
            self._ask_kernel(thorough=True)
        if self.unproved and (found := self._ask_oracles()):
            return self._refuted(found)
        if search.valueless:
            return self._valueless(search.valueless)
        if self.unproved and self.fault:
            raise self.fault
        return self._weighed() if self.unproved else self._guaranteed()

    def _ask_kernel(self, *, thorough: bool) -> None:
        try:
            attempt = prove(self.statement, thorough)
        except Exception as fault:  # a counterexample or an oracle may still settle it
            self.fault = fault
            return
        if sum(attempt.proved) > len(self.proofs) - len(self.unproved):
            self.attempt = attempt
            self.proofs = [
                Proof(how, attempt.grade, "kernel") if proved else None
                for proved, how in zip(attempt.proved, attempt.how, strict=True)
            ]

    def _ask_oracles(self) -> Counterexample | None:
        search, statement = self.search, self.statement
        if not isinstance(search, NumberSearch):
            return None
        for link in self.unproved:
            if not search.support(link).doubt:
                answer = rules.ask(statement, link, _kernel_accepts) or z3.ask(statement, link)
                if not isinstance(answer, Objection):
                    self.proofs[link] = answer
                elif found := search.consider(link, answer.place):
                    return found
        return None

    def _named(self, link: int, sentence: str) -> str:
        name = self.statement.links[link].name
        return f"In {name}: {sentence[0].lower()}{sentence[1:]}" if name else sentence

    def _results(self, others: Sequence[LinkResult] = ()) -> tuple[LinkResult, ...]:
        return tuple(
            LinkResult("proved", proof.how) if proof else others[link] if others else LinkResult("undecided")
            for link, proof in enumerate(self.proofs)
        )

    def _guaranteed(self) -> Decision:
        proofs = [proof for proof in self.proofs if proof]
        ways = list(dict.fromkeys(proof.how for proof in proofs))
        return Decision(
            "passed",
            weakest(proof.grade for proof in proofs),
            f"Proved {ways[0]}." if len(ways) == 1 else f"Each of its {len(proofs)} parts is proved.",
            cases=1,
            trusts=tuple(sorted({proof.trust for proof in proofs})),
            links=self._results(),
            lemmas=tuple(self.attempt.lemmas) if self.attempt else (),
            certificate=self.attempt.certificate if self.attempt else None,
        )

    def _weighed(self) -> Decision:
        supports = [Support() if proof else self.search.support(i) for i, proof in enumerate(self.proofs)]
        links = self._results([_as_result(support) for support in supports])
        for link in self.unproved:
            if fault := supports[link].doubt or supports[link].shortfall:
                message = self._named(link, fault)
                return Decision("inconclusive", message=message, cases=self.search.cases, links=links)
        open_ones = [supports[link] for link in self.unproved]
        least = min(open_ones, key=lambda support: support.points)
        digits = min((support.digits for support in open_ones if support.digits), default=None)
        estimated = any(support.estimated for support in open_ones)
        grade: Grade = "sampled" if self.statement.symbols or least.points > 1 else "numeric"
        if grade == "numeric":
            what = f"The sides agree to {digits} digits" if digits else "It holds"
            message = f"{what}, by {'an uncertified estimate' if estimated else 'ball arithmetic'}."
        else:
            message = (
                f"It held {_as_result(least).how}{f', to at least {digits} digits' if digits else ''}"
                f"{', partly by uncertified estimates' * estimated}."
                f"{f' {least.skipped} more could not be evaluated.' if least.skipped else ''}"
            )
        which = ", ".join(self.statement.links[link].name for link in self.unproved)
        message += f" No proof was found{f' of {which}' if len(open_ones) < len(links) else ''}."
        return Decision("passed", grade, message, "", least.points, digits, links=links)

    def _refuted(self, found: Counterexample) -> Decision:
        """Names the first link that fails, and says what is known of those before it."""
        if found.link and not self.attempt:
            self._ask_kernel(thorough=False)
        while (earlier := [link for link in self.unproved if link < found.link]) and (
            sooner := self.search.thorough(earlier)
        ):
            found = sooner
        self.proofs[found.link :] = [None] * (len(self.proofs) - found.link)
        others = [LinkResult("undecided")] * len(self.proofs)
        for link in self.unproved:
            if link < found.link:
                others[link] = _as_result(self.search.support(link))
        others[found.link] = LinkResult("refuted", found.text)
        message = f"{found.reason}, as {'an exact' if found.exact else 'a certified'} evaluation shows."
        remedy = self._remedy(found) if self.advise else ""
        advice = f" With the hypothesis {remedy}, no counterexample is found." if remedy else ""
        return Decision(
            "refuted",
            message=self._named(found.link, message) + advice,
            witness=self._located(found.link, found.text),
            cases=self.search.cases or 1,
            links=self._results(others),
            witness_tex=found.tex,
            mend=self._given_with(remedy) if remedy else "",
        )

    def _located(self, link: int, text: str) -> str:
        return ", ".join(filter(None, [self.statement.links[link].name, text]))

    def _remedy(self, found: Counterexample) -> str:
        """A usual hypothesis under which the search finds allowed points, and no counterexample."""
        for remedy in found.remedies[:_MAX_REMEDIES]:
            try:
                if _Inquiry(self._narrowed([remedy]), advise=False).survives():
                    return remedy
            except (FormulaError, Unknown):
                continue
        return ""

    def survives(self) -> bool:
        search, links = self.search, self.unproved
        if search.first_look() or search.impossible or search.thorough(links) or search.valueless:
            return False
        supports = [search.support(link) for link in links]
        return search.allowed and not any(
            s.doubt or s.shortfall or s.points < _FEWEST_POINTS for s in supports
        )

    def _given_with(self, *hypotheses: str) -> str:
        """The check's `given` with these hypotheses too, as a line of YAML."""
        texts = [*self.statement.source.get("given", ()), *hypotheses]
        return f"given: [{', '.join(map(_yaml_item, texts))}]"

    def _exclusions(self, point: Valueless) -> list[str]:
        """A few hypotheses under which the search finds a value everywhere, or else `defined`."""
        found: list[str] = []
        following = point if point.text else None
        while following and following.given != "defined" and len(found) < _MAX_EXCLUSIONS:
            found.append(following.given)
            try:
                search = search_for(self._narrowed(found))
                if not (search.first_look() or search.valueless or search.impossible):
                    search.thorough(range(len(self.proofs)))
            except (FormulaError, Unknown):
                break
            if search.allowed and not search.valueless:
                return found
            following = search.valueless
        return ["defined"]

    def _narrowed(self, hypotheses: Sequence[str]) -> Statement:
        source = self.statement.source
        return read_statement({**source, "given": [*source.get("given", ()), *hypotheses]})

    def _valueless(self, point: Valueless) -> Decision:
        mend = self._given_with(*self._exclusions(point) if self.advise else [point.given])
        sentence = f"The formula has no value{f' {point.text}' if point.text else ''}: {point.cause}."
        advice = f" If such points are not meant, write `{mend}`." if point.text else " Mend it."
        return Decision(
            "inconclusive",
            message=self._named(point.link, sentence) + advice,
            cases=self.search.cases,
            links=self._results(),
            mend=mend if point.text else "",
        )

    def _without_a_point(self) -> Decision:
        if self.search.seems_allowed and not self.search.impossible:  # enough for evidence, and no more
            self.proofs = [None] * len(self.proofs)
            found = self.search.thorough(self.unproved)
            return self._refuted(found) if found else self._weighed()
        message = self.search.impossible or (
            "A claim needs a point that satisfies its hypotheses, and none was found."
            " Look for a contradiction under `for` and `given`."
        )
        return Decision("vacuous", message=message, cases=self.search.cases)


def _kernel_accepts(statement: Statement, claim: Node) -> bool:
    return doubt_about(statement, claim) is None


def _as_result(support: Support) -> LinkResult:
    if support.doubt or support.shortfall:
        return LinkResult("undecided")
    return LinkResult(
        "evidence", f"at {support.points} point{'s' * (support.points > 1)} {support.scope}".strip()
    )


def _yaml_item(text: str) -> str:
    is_plain = text[0] not in "*&!|>%@`'\"" and not any(mark in text for mark in ",[]{}:#?\n")
    return text if is_plain else json.dumps(text, ensure_ascii=False)
