"""Formula checks, bound in a claim file or made from a Python check."""

from collections.abc import Mapping

from ledger.check.finding import Finding, Unusable
from ledger.formula.decide import Decision, decide
from ledger.formula.language.statement import read_statement
from ledger.formula.language.typeset import to_tex
from ledger.formula.syntax import FormulaError, parse
from ledger.outcomes import GUARANTEES
from ledger.records import CheckResult, FormulaSource


def from_decision(decision: Decision) -> Finding:
    return Finding(
        decision.outcome,
        decision.grade or "exact",
        decision.witness if decision.outcome == "refuted" else decision.message,
        cases=max(decision.cases, 1),
        margin=decision.message,
        digits=decision.digits,
        trusts=("rules",),
    )


def formula(text: str, domains: Mapping[str, object]) -> Finding:
    typed = {
        symbol: [str(end) for end in domain] if isinstance(domain, list | tuple) else str(domain)
        for symbol, domain in domains.items()
    }
    try:
        return from_decision(decide(parse(text, typed)))
    except FormulaError as error:
        raise Unusable(f"bad formula: {error}") from None


def run_formula(typed: FormulaSource) -> CheckResult:
    text, domains = "; ".join(typed["formula"]), typed.get("for", {})
    parsed = read_statement(typed)
    decision = decide(parsed)
    result: CheckResult = {
        "check": text,
        "kind": "formula",
        "outcome": decision.outcome,
        "message": decision.message,
        "tex": to_tex(parsed),
        "typed": typed,
        "domains": {
            name: domain if isinstance(domain, str) else list(domain) for name, domain in domains.items()
        },
    }
    if decision.outcome == "passed" and decision.grade:
        result["grade"] = decision.grade
        if decision.grade in GUARANTEES:
            result["trusts"] = ["rules"]
    if decision.witness:
        result["witness"] = decision.witness
    if decision.digits:
        result["digits"] = decision.digits
    return result
