"""What statuses, verdicts and grades mean, in the words that every report and export uses."""

from ledger.outcomes import GUARANTEES, Grade, Outcome, Status, Trust, Verdict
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
    "outdated": "The paper’s wording is not the one that was accepted for it.",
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
    "outdated": "≠",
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
    "replayed": "The experiment, run again or as its results were stored, gave what is claimed.",
    "tested": "A bound pytest test passed.",
}

TRUST_MEANINGS: dict[Trust, str] = {
    "kernel": "a certificate that the kernel checked, the textbook lemmas that it names, and FLINT",
    "rules": "built-in rules that give no certificate",
    "z3": "an answer of the solver z3 that nothing has checked",
    "lean": "a theorem that Lean checked from its standard axioms",
    "code": "the author’s Python code",
}

GLOSSARY = {
    "gate": "The test of a whole run. It passes if every claim is holds or holds-if, or ends as expected. "
    "So a passed gate does not mean that every claim holds.",
    "expected": "The ledger declares this verdict and gives a reason, so the gate accepts it.",
    "own check only": "The claim’s own checks have this grade, but what it rests on is not established.",
    "would fall": "The claims that rest on an entry or on a cited work, directly or through others.",
    "witness": "The case in which a comparison failed.",
    "control": "A deliberately wrong variant that a check has to reject. It shows that the check can fail.",
    "crosscheck": "A further check that has to pass, and takes no part in the grade.",
    "agree": "A replay agrees if it rounds to the reported value at its printed digits, or meets its bound.",
    "censored": "A replay that ended before its event. It gives only a lower bound, and is not drawn.",
    "rtol": "The error allowed, as a fraction of the size of the second side.",
    "atol": "The error allowed whatever the size. A comparison allows atol + rtol × |second side|.",
    "false alarm": "The chance that a statistical test rejects a true claim.",
}


def strength(entry: Entry) -> str:
    """What a grade is worth to its entry. Only a claim that holds outright can have a guarantee."""
    if entry["grade"] is None:
        return ""
    if entry["verdict"] != "holds":
        return "own check only"
    return "guarantee" if entry["grade"] in GUARANTEES else "evidence"


def grade_meaning(entry: Entry) -> str:
    if entry["grade"] == "replayed" and any(check.get("kind") == "data" for check in entry["checks"]):
        return "Stored results give what is claimed. Their check reran nothing."
    return GRADE_MEANINGS[entry["grade"]] if entry["grade"] else ""


def trusts(entry: Entry) -> list[Trust]:
    """What a guarantee rests on. Where a report does not say, the kinds of its checks do."""
    if entry["grade"] not in GUARANTEES:
        return []
    return entry.get("trusts") or list(
        dict.fromkeys("rules" if check.get("kind") == "formula" else "code" for check in entry["checks"])
    )


def trusts_code(entry: Entry) -> bool:
    """Whether a guarantee depends on Python code having built the right operands."""
    return "code" in trusts(entry)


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
