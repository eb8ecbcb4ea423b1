"""What fails the gate, root causes first, and what to do about each."""

from graphlib import TopologicalSorter

from ledger.outcomes import HOLDING
from ledger.records import CheckResult, Document, Entry

_MOST_CAUSES_NAMED = 3
_LISTED_LATE = {"unchecked": 1, "undermined": 2}  # so that a long list of drafts buries no finding


def supports(entry: Entry) -> list[str]:
    """What an entry rests on directly."""
    return list(dict.fromkeys(entry.get("uses", []) + entry.get("assumes", [])))


def failures(document: Document) -> list[Entry]:
    """All that fails the gate, with its causes, even those that the gate accepts or does not judge."""
    entries = {entry["id"]: entry for entry in document["claims"] + document["hypotheses"]}
    failing = [entry for entry in entries.values() if not entry["accepted"]]
    if not failing:
        return []
    names = {entry["id"] for entry in failing}.union(*(entry.get("undermined_by", ()) for entry in failing))
    parents = {name: supports(entry) for name, entry in entries.items()}
    depth: dict[str, int] = {}  # the most failures on one path that ends here
    for name in TopologicalSorter(parents).static_order():
        depth[name] = (name in names) + max((depth[parent] for parent in parents[name]), default=0)
    return sorted(
        (entry for name, entry in entries.items() if name in names),
        key=lambda entry: (_LISTED_LATE.get(entry["verdict"], 0), depth[entry["id"]]),
    )


def next_step(entry: Entry) -> str:
    """For one of `failures`. Code and commands stand between backticks."""
    verdict, name = entry["verdict"], entry["id"]
    outcomes = {check["outcome"]: check for check in reversed(entry["checks"])}
    if verdict == "outdated":
        if not all(wording["where"] for wording in entry["wording"]):
            return "Correct its `source`, or remove the claim if the paper no longer makes it."
        return f"Bring its statement and its check in line with the paper, then run `ledger accept {name}`."
    if "misprints" in entry and not entry["accepted"] and verdict in (*HOLDING, "refuted"):
        return "List under `misprints` exactly the values that miss, and mend anything else that failed."
    if verdict in (*HOLDING, "open"):
        keys = "`misprints`" if "misprints" in entry else "`expect` and `because`"
        return f"It no longer fails. Remove {keys}."
    if verdict == entry.get("expect") and entry["accepted"]:
        return "This is expected. Mend it, or give what uses it `expect: undermined`."
    if verdict == entry.get("expect") == "refuted" and not outcomes.keys() & {"error", "vacuous"}:
        return "List under `misprints` exactly the values that differ, and mend whatever else went wrong."
    if verdict == "undermined":
        causes = entry.get("undermined_by", [])
        named = ", ".join(f"`{cause}`" for cause in causes[:_MOST_CAUSES_NAMED])
        rest = " and the rest" if len(causes) > _MOST_CAUSES_NAMED else ""
        return f"Mend {named}{rest} first."
    if verdict == "unchecked":
        return "Bind a check to it under `check`, or record `expect: unchecked` and say why under `because`."
    if verdict == "refuted" != entry.get("expect"):
        return _after_refutation(entry, outcomes.get("refuted"))
    if check := outcomes.get("error"):
        debug = f" `ledger verify {name} --debug` steps through it." if "where" in check else ""
        return f"Mend {_the(check)}, which says nothing of the claim until it runs to its end.{debug}"
    if verdict == "vacuous" and any("nearest" in check for check in entry["checks"]):
        return f"`ledger show {name}` lists the names. Add each to the results, or map it by `names`."
    if verdict == "vacuous" or "vacuous" in outcomes:
        return f"Change {_the(outcomes.get('vacuous'))} so that a false claim would fail it."
    check = outcomes.get("inconclusive")
    if check and check.get("kind") == "lean":
        return "Close the gap in the Lean proof, or say why it stays with `expect: inconclusive`."
    if check and "mend" in check:
        return "If the statement means to assume it, put that `given` in the check, in place of any it has."
    return f"Sharpen {_the(check)}, or say why it cannot decide with `expect: inconclusive`."


def _after_refutation(entry: Entry, check: CheckResult | None) -> str:
    if entry["status"] == "hypothesis":
        mend = "weaken the hypothesis, or withdraw the claims that assume it"
    elif check and check.get("values"):
        mend = "correct the number where it is typed, or list it under `misprints`"
    else:
        mend = "correct the statement and say how under `amended`, or record `expect: refuted`"
    return f"Try the witness by hand. If it stands, {mend}. If not, mend {_the(check)}."


def _the(check: CheckResult | None) -> str:
    if check and "where" in check:
        return f"the check at {check['where']}"
    return "the formula" if check and check.get("kind") == "formula" else "the check"
