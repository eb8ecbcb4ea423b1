"""Each claim's verdict, and whether the gate accepts it."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from ledger.judge.inheritance import Inheritance
from ledger.judge.misprints import uncompared, unexcused
from ledger.judge.wording import why_outdated
from ledger.outcomes import GUARANTEES, HOLDING, Outcome, Verdict, weakest, worst
from ledger.read import Claim, Ledger
from ledger.records import CheckResult, Entry

_COPIED = (
    "title",
    "source",
    "scope",
    "note",
    "added",
    "amended",
    "reported",
    "table",
    "misprints",
    "expect",
    "because",
    "uses",
    "assumes",
    "cites",
    "see",
)
_copied_values = attrgetter(*_COPIED)
_MOST_CAUSES_NAMED = 5


def judge(ledger: Ledger, results: Mapping[str, list[CheckResult]], selected: set[str]) -> dict[str, Entry]:
    """An entry for each claim and hypothesis, in file order. `results` lacks those that were not run."""
    entries: dict[str, Entry] = {}
    assumed, undermining = Inheritance(), Inheritance()
    for name in ledger.order:
        claim = ledger.claims[name]
        entry = entries[name] = _entry(claim, results.get(name))
        if name in ledger.wordings:
            entry["wording"] = ledger.wordings[name]
            if why := why_outdated(entry["wording"]):  # what its checks found was about another statement
                entry["verdict"], entry["grade"], entry["reason"] = "outdated", None, why
                entry.pop("trusts", None)
        if claim.uses or claim.assumes:
            _follow_links(entry, claim, entries, assumed, undermining)
        if name in selected:
            entry["selected"] = True
            entry["accepted"] = _is_accepted(entry, claim)
            is_expected = claim.expect == "refuted" and entry["checks"] and entry["verdict"] != "outdated"
            if is_expected and (why := unexcused(claim, entry["checks"])):
                entry["accepted"], entry["reason"] = False, why
    return {name: entries[name] for name in ledger.claims}


def _is_accepted(entry: Entry, claim: Claim) -> bool:
    if not claim.expect:
        return entry["verdict"] in (*HOLDING, "open")
    broken = any(check["outcome"] in ("error", "vacuous") for check in entry["checks"])
    return entry["verdict"] == claim.expect and not broken


def _entry(claim: Claim, checks: list[CheckResult] | None) -> Entry:
    """The claim as its own checks leave it."""
    if checks and claim.checks[-1].crosscheck:  # copied, since another claim may have it as its check
        checks = [
            {**result, "crosscheck": True} if check.crosscheck else result
            for check, result in zip(claim.checks, checks, strict=True)
        ]
    entry: Entry = {
        "id": claim.id,
        "status": claim.status,
        "statement": claim.statement,
        "file": claim.file,
        "line": claim.line,
        "verdict": "open" if claim.status == "hypothesis" else "unchecked",
        "grade": None,
        "cached": False,
        "controls": 0,
        "selected": False,
        "accepted": True,
        "checks": checks or [],
    }
    copied: Any = entry
    for key, value in zip(_COPIED, _copied_values(claim), strict=True):
        if value:
            copied[key] = list(value) if type(value) is tuple else value
    if not checks:
        if claim.status != "hypothesis":
            entry["reason"] = "it was outside this run's selection" if claim.checks else "no check is bound"
        return entry

    entry["cached"] = all([check.get("cached") for check in checks])  # noqa: C419
    entry["controls"] = sum([control["caught"] for check in checks for control in check.get("controls", ())])
    outcome, reason = _own_outcome(claim, checks)
    if outcome != "passed":
        entry["reason"] = reason
    if claim.status == "hypothesis":
        entry["verdict"] = "open" if outcome in ("passed", "inconclusive") else outcome
    elif outcome == "passed":
        graded = [check for check in checks if not check.get("crosscheck")]
        entry["verdict"], entry["grade"] = "holds", weakest([check["grade"] for check in graded])
        if entry["grade"] in GUARANTEES:
            entry["trusts"] = list({word: None for check in graded for word in check.get("trusts", ())})
    else:
        entry["verdict"] = outcome
    return entry


def _own_outcome(claim: Claim, checks: list[CheckResult]) -> tuple[Outcome, str]:
    outcome = worst([check["outcome"] for check in checks])
    if claim.reported and outcome in ("passed", "inconclusive") and (reason := uncompared(claim, checks)):
        return "vacuous", reason
    if outcome == "passed":
        return outcome, ""
    return outcome, next(check.get("message", "") for check in checks if check["outcome"] == outcome)


def _follow_links(
    entry: Entry, claim: Claim, entries: Mapping[str, Entry], assumed: Inheritance, undermining: Inheritance
) -> None:
    hypotheses, more_hypotheses = assumed.add(claim.id, claim.assumes, claim.uses)
    if hypotheses:
        entry["open_hypotheses"] = hypotheses
    if more_hypotheses:
        entry["more_hypotheses"] = more_hypotheses
    if entry["verdict"] != "holds":
        return
    broken = [name for name in claim.uses if entries[name]["verdict"] not in (*HOLDING, "undermined")]
    broken += [name for name in claim.assumes if entries[name]["verdict"] in ("refuted", "outdated")]
    causes, more_causes = undermining.add(claim.id, broken, claim.uses)
    verdict: Verdict = "undermined" if causes else "holds-if" if hypotheses else "holds"
    entry["verdict"] = verdict
    if more_causes:
        entry["more_causes"] = more_causes
    if causes:
        entry["undermined_by"] = causes
        described = [f"{name} ({entries[name]['verdict']})" for name in causes]
        entry["reason"] = "it rests on " + _listed(described, more_causes)
    elif hypotheses:
        entry["reason"] = "it assumes " + _listed(hypotheses, more_hypotheses)


def _listed(names: list[str], unnamed: int) -> str:
    more = len(names) + unnamed - _MOST_CAUSES_NAMED
    return ", ".join(names[:_MOST_CAUSES_NAMED]) + (f" and {more} more" if more > 0 else "")
