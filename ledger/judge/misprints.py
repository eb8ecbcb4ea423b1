"""A claim that is known to be refuted. What is known excuses nothing else."""

from collections.abc import Iterable

from ledger.read import Claim
from ledger.records import CheckResult, Problem

_MOST_NAMED = 10


def uncompared(claim: Claim, checks: list[CheckResult]) -> str:
    """Why the claim's reported values are not all checked, if they are not."""
    readers = [check for check in checks if check.get("kind") not in ("formula", "pytest", "lean")]
    unused = set(claim.reported).intersection(*(check.get("uncompared", ()) for check in readers))
    if not unused:
        return ""
    nearest = {name: near for check in readers for name, near in check.get("nearest", {}).items()}
    if nearest:
        guesses = [
            f" Nearest to {name!r}: {_named(near)}."
            for name, near in nearest.items()
            if near and name in unused
        ]
        return (
            f"no result has the name of the reported {_named(sorted(unused))}.{''.join(guesses)} "
            "Map each heading that differs, by `names: {PAPER'S: FILE'S}`."
        )
    return (
        f"no check compares the reported {_named(sorted(unused))}. "
        "Call `ev.reproduces` or `ev.ranges` for each, or remove it from the claim."
    )


def unexcused(claim: Claim, checks: list[CheckResult]) -> str:
    """What is wrong with a claim whose reported values are expected to fail, apart from that."""
    values = [value for check in checks for value in check.get("values", ())]
    missed = {value["name"]: None for value in values if value.get("matches") is False}
    if not (missed or claim.misprints):
        return ""
    if claim.misprints and (unlisted := [name for name in missed if name not in claim.misprints]):
        return f"the replay also differs from the reported {_named(unlisted)}, which is no known misprint."
    for problem in filter(None, map(_apart_from_values, checks)):
        if claim.misprints or problem["outcome"] in ("error", "vacuous"):
            return f"apart from its misprints, a check ended {problem['outcome']}: {problem['message']}"
    if sound := [name for name in claim.misprints if name not in missed]:
        return f"`misprints` lists {_named(sound)}, from which no replay differs. Remove it there."
    return uncompared(claim, checks)


def _apart_from_values(check: CheckResult) -> Problem | None:
    if check["outcome"] == "refuted" and any(v.get("matches") is False for v in check.get("values", ())):
        return check.get("besides_values")
    if check["outcome"] == "passed":
        return None
    return {"outcome": check["outcome"], "message": check.get("message", "")}


def _named(names: Iterable[str]) -> str:
    listed = [f"'{name}'" if "," in name else name for name in names]
    more = len(listed) - _MOST_NAMED
    return ", ".join(listed[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
