"""Check a certificate against a statement. A guarantee that trusts the kernel is the answer of `check`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.certificate import read_certificate
from ledger.formula.kernel.context import Context
from ledger.formula.kernel.enclosure import precision
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import RULES
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import FALSE, Node

MAX_WORK = 12_000_000
PRECISION = 128
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Checked(NamedTuple):
    proved: list[bool]  # for each claim
    rules: set[str]
    lemmas: set[str]


def check(statement: Statement, certificate: Any, claims: Sequence[Node] | None = None) -> Checked:
    """Which of the statement's links, or of these claims, have a value and are true at every allowed point.

    Raises `Rejected` if a step does not follow, or if the certificate is malformed or too much work.
    """
    checked = Checked([], set(), set())
    try:
        with precision(PRECISION):
            context = Context(statement, Budget(MAX_WORK))
            _run(context, read_certificate(certificate, context.sizes, context.budget), checked)
            for claim in [link.claim for link in statement.links] if claims is None else claims:
                checked.proved.append(context.holds(claim))
    except Unknown as obstacle:
        raise Rejected(str(obstacle)) from None
    except _MALFORMED as fault:
        raise Rejected(f"it is malformed ({type(fault).__name__})") from fault
    return checked


def _run(context: Context, steps: list[Any], checked: Checked) -> None:
    for rule, arguments, *proofs in steps:
        context.budget.spend(20)
        inference = RULES[rule](context, *arguments)
        for (branch, claim), proof in zip(inference.branches, proofs, strict=True):
            _run(branch, proof, checked)
            if FALSE not in branch.facts and not branch.holds(claim):
                branch.require(FALSE)
        inference.conclude(context)
        checked.rules.add(rule)
        if rule == "lemma":
            checked.lemmas.add(arguments[0])
