"""When the paper no longer says what a claim was written for."""

from ledger.records import PaperWording


def why_outdated(wordings: list[PaperWording]) -> str:
    """Empty if every statement is as it was accepted."""
    reasons = []
    for wording in wordings:
        label, where = wording["label"], wording["where"]
        if not where:
            reasons.append(f"its source, {label}, is not in the paper")
        elif not wording["accepted"]:
            reasons.append(f"the wording of {label} ({where}) has not been accepted yet")
        elif not wording["current"]:
            reasons.append(f"{label} no longer labels a statement of the paper")
        elif wording["current"] != wording["accepted"]:
            reasons.append(f"the paper's wording of {label} has changed ({where})")
    return "; ".join(reasons)
