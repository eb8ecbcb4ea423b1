"""What statuses, verdicts and grades mean, in the words that every report and export uses."""

from ledger.outcomes import GUARANTEES, Grade, Outcome, Status, Verdict
from ledger.records import Entry, Run

STATUS_MEANINGS: dict[Status, str] = {
    "proved": "The paper gives a proof.",
    "imported": "The paper takes it from the literature.",
    "conditional": "The paper derives it from hypotheses that it leaves open.",
    "empirical": "The paper observes it in an experiment.",
}

VERDICT_MEANINGS: dict[Verdict, str] = {
    "holds": "Its checks passed, and all that it uses holds.",
    "holds-if": "Its checks passed, but it rests on open hypotheses, so it is not established.",
    "refuted": "A comparison failed. The witness is shown.",
    "undermined": "Its own checks passed, but something that it rests on does not hold.",
    "inconclusive": "Its check ran and could not decide. That counts neither for it nor against it.",
    "vacuous": "Its check could not have failed, so passing shows nothing.",
    "error": "Its check raised, crashed, met a limit, or compared NaN or infinity.",
    "unchecked": "No check is bound to it, or this run left it out.",
    "open": "A hypothesis: assumed and not established. A diagnostic can refute it, but never close it.",
}

SIGNS: dict[Verdict | Outcome, str] = {
    "holds": "✓",
    "holds-if": "◐",
    "open": "○",
    "refuted": "✕",
    "undermined": "↓",
    "inconclusive": "?",
    "vacuous": "∅",
    "error": "!",
    "unchecked": "–",
    "passed": "✓",
}

GRADE_MEANINGS: dict[Grade, str] = {
    "exact": "Decided in exact arithmetic.",
    "certified": "Decided in ball arithmetic, with every rounding error bounded.",
    "computed": "Exact, in the cases that ran.",
    "numeric": "Both sides agree to a stated number of digits, at two working precisions.",
    "sampled": "No counterexample among the cases tried.",
    "statistical": "Not rejected by a test with a stated false-alarm rate.",
    "replayed": "The experiment was run again, and gave what is claimed.",
    "tested": "A bound pytest test passed.",
}


def strength(entry: Entry) -> str:
    """What a grade is worth to its entry. Only a claim that holds outright can have a guarantee."""
    if entry["grade"] is None:
        return ""
    if entry["verdict"] != "holds":
        return "own check only"
    return "guarantee" if entry["grade"] in GUARANTEES else "evidence"


def trusts_code(entry: Entry) -> bool:
    """Whether a guarantee depends on Python code having built the right operands."""
    return entry["grade"] in GUARANTEES and any(check.get("kind") != "formula" for check in entry["checks"])


def grade_phrase(entry: Entry) -> str:
    """Such as "sampled (evidence)"; empty where there is no grade."""
    worth = strength(entry)
    if worth == "guarantee" and trusts_code(entry):
        worth += ", trusting its code"
    return f"{entry['grade']} ({worth})" if worth else ""


def partial_run(run: Run) -> str:
    """A warning for a run of part of the ledger; empty for a whole one."""
    selection = " ".join(run["selection"])
    return f"Partial run: only {selection} and what it uses were checked." if selection else ""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
