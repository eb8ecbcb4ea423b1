"""Try each tactic on each link of a statement, and hand what they find to the kernel."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.check import PRECISION, check
from ledger.formula.kernel.context import Context
from ledger.formula.kernel.enclosure import precision
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import FALSE, Node
from ledger.formula.tactics.citations import citation
from ledger.formula.tactics.encoding import encode
from ledger.formula.tactics.logic import keep_signs
from ledger.formula.tactics.methods import METHODS
from ledger.formula.tactics.proof import Effort, Proof, Stuck, Tactic
from ledger.outcomes import Grade
from ledger.records import Lemma

_WORK = {Effort.LIGHT: 150_000, Effort.QUICK: 400_000, Effort.THOROUGH: 3_500_000}  # for each link
_NO_STEPS = encode([])
_BALLS = frozenset({"evaluate", "boxes"})


class Attempt(NamedTuple):
    """What the kernel accepted. `how` has words for each link that it proved, as in "by a sum of squares"."""

    certificate: Any
    proved: list[bool]
    how: list[str]
    lemmas: list[Lemma]
    grade: Grade


def prove(statement: Statement, thorough: bool) -> Attempt:
    """A certificate for as many links as the tactics reach. Each may lean on the proved ones before it."""
    claims = [link.claim for link in statement.links]
    with suppress(Rejected):
        if not thorough and all(check(statement, _NO_STEPS).proved):
            return Attempt(_NO_STEPS, [True] * len(claims), [_in_words([])] * len(claims), [], "exact")
    certificate, methods = _search(statement, claims, Effort.THOROUGH if thorough else Effort.QUICK)
    try:
        checked = check(statement, certificate)
    except Rejected:
        return Attempt(_NO_STEPS, [False] * len(claims), [""] * len(claims), [], "exact")
    lemmas = [citation(name) for name in sorted(checked.lemmas)]
    grade: Grade = "certified" if checked.rules & _BALLS else "exact"
    return Attempt(certificate, checked.proved, [_in_words(used) for used in methods], lemmas, grade)


def doubt_about(statement: Statement, claim: Node) -> Node | None:
    """None if the kernel accepts that the claim is true at every allowed point, or else the first open
    condition.
    """
    certificate, _ = _search(statement, [claim], Effort.QUICK)
    with suppress(Rejected, Unknown), precision(PRECISION):
        if check(statement, certificate, [claim]).proved[0]:
            return None
        proof = Proof(Context(statement, Budget(_WORK[Effort.QUICK])), solve, Effort.QUICK)
        while (lacking := proof.context.missing(claim)) and lacking is not claim and proof.show(lacking):
            proof.spend(1000)
        return lacking or claim
    return claim


def solve(proof: Proof, claim: Node) -> None:
    """Try each method that the effort allows, until one shows the claim."""
    if proof.holds(claim) or proof.holds(FALSE):
        return
    keep_signs(proof, claim)
    proof.prepared = False
    for method in METHODS:
        if method.effort <= proof.effort and method.applies(proof, claim):
            tactic, words = _tactic(method.tactic), [method.words] if method.words else []
            if not method.prepares:
                if proof.attempt(claim, tactic, work=method.work and method.work[proof.effort]):
                    proof.methods += words
                    return
            elif _prepare(proof, claim, tactic):
                proof.prepared = True
                proof.methods += words
                if proof.holds(claim) or proof.holds(FALSE):
                    return
            if proof.hopeless is claim:
                break
    raise Stuck


def _prepare(proof: Proof, claim: Node, tactic: Tactic) -> bool:
    try:
        return bool(tactic(proof, claim))
    except (Stuck, Rejected):
        return True  # the steps that it did make stand


def _tactic(name: str) -> Tactic:
    """Imported late, since few formulas need most of them."""
    module, _, function = name.partition(":")
    return getattr(import_module(f"ledger.formula.tactics.{module}"), function)  # type: ignore[no-any-return]


def _search(statement: Statement, claims: Sequence[Node], effort: Effort) -> tuple[Any, list[list[str]]]:
    methods: list[list[str]] = [[] for _ in claims]
    with precision(PRECISION):
        try:
            proof = Proof(Context(statement, Budget(_WORK[effort])), solve, effort)
            keep_signs(proof, *statement.facts)
        except (Rejected, Unknown, RecursionError):
            return _NO_STEPS, methods
        for place, claim in enumerate(claims):
            proof.context.budget.left, proof.methods = _WORK[effort], methods[place]
            with suppress(Rejected, Unknown, RecursionError):
                if proof.show(claim) and place + 1 < len(claims):
                    keep_signs(proof, claim)
    return encode(proof.steps), methods


def _in_words(methods: list[str]) -> str:
    *first, last = list(dict.fromkeys(reversed(methods)))[:3] or ["normal forms and signs"]
    return f"by {', '.join(first)} and {last}" if first else f"by {last}"
