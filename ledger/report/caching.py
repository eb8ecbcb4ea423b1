"""Which checks run every time, and why."""

from ledger.records import Document


def uncacheable(document: Document) -> dict[str, list[str]]:
    """For each reason, the entries that have such a check."""
    found: dict[str, dict[str, None]] = {}
    for entry in document["claims"] + document["hypotheses"]:
        for check in entry["checks"]:
            if "uncacheable" in check:
                found.setdefault(check["uncacheable"], {})[entry["id"]] = None
    return {reason: list(names) for reason, names in found.items()}
