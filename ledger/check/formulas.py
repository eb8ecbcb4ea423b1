"""Formula checks, bound in a claim file or made from a Python check."""

from collections.abc import Mapping, Sequence
from typing import cast

from ledger.check.finding import Finding, Unusable
from ledger.formula.decide import Decision, decide
from ledger.formula.language.statement import Statement, read_statement
from ledger.formula.language.typeset import to_tex, typesetter_for
from ledger.formula.syntax import FormulaError, parse
from ledger.records import CheckResult, FormulaSource, ProofLine


def from_decision(decision: Decision) -> Finding:
    return Finding(
        decision.outcome,
        decision.grade or "exact",
        decision.witness if decision.outcome == "refuted" else decision.message,
        cases=max(decision.cases, 1),
        margin=decision.message,
        digits=decision.digits,
        trusts=decision.trusts,
    )


def formula(
    text: str | Sequence[str],
    domains: Mapping[str, object],
    given: str | Sequence[str],
    let: Mapping[str, str] | None,
) -> Finding:
    typed = {
        symbol: [str(end) for end in domain] if isinstance(domain, list | tuple) else str(domain)
        for symbol, domain in domains.items()
    }
    try:
        return from_decision(decide(parse(text, typed, given=given, let=let), advise=False))
    except FormulaError as error:
        raise Unusable(f"bad formula: {error}") from None


def run_formula(typed: FormulaSource) -> CheckResult:
    statement = read_statement(typed)
    decision = decide(statement)
    result: CheckResult = {
        "check": "; ".join(typed["formula"]),
        "kind": "formula",
        "outcome": decision.outcome,
        "message": decision.message,
        "tex": to_tex(statement),
        "typed": typed,
    }
    found = {
        "grade": decision.grade,
        "trusts": list(decision.trusts),
        "witness": decision.witness,
        "witness_tex": list(decision.witness_tex),
        "digits": decision.digits,
        "lines": _lines(statement, decision),
        "lemmas": list(decision.lemmas),
        "certificate": decision.certificate,
        "mend": decision.mend,
    }
    result.update(cast(CheckResult, {key: value for key, value in found.items() if value}))
    return result


def _lines(statement: Statement, decision: Decision) -> list[ProofLine]:
    if len(decision.links) < 2:
        return []
    setter = typesetter_for(statement)
    return [
        {"name": link.name, "tex": setter.tex(link.written), "result": found.result, "how": found.how}
        for link, found in zip(statement.links, decision.links, strict=True)
    ]
