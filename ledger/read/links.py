"""What only the whole ledger shows: duplicates, unknown names, cycles and overstated statuses."""

from collections.abc import Collection, Iterator

from ledger.read.faults import Faults
from ledger.read.model import Draft

_LONGEST_CYCLE_SHOWN = 12


def index(drafts: list[Draft], faults: Faults) -> dict[str, Draft]:
    by_id: dict[str, Draft] = {}
    for draft in drafts:
        first = by_id.setdefault(draft.claim.id, draft)
        if first is not draft:
            faults.add(draft.place, f"duplicate id {draft.claim.id!r}, first at {first.place}. Rename one.")
    return by_id


def check_names(
    draft: Draft, by_id: dict[str, Draft], citations: Collection[str], unread: Collection[str], faults: Faults
) -> None:
    """`unread` holds the words of the files that could not be parsed, which may define any of them."""
    for key, names in draft.links.items():
        for name, place in names.items():
            if key == "cites":
                if name not in citations and name not in unread:
                    faults.unknown(
                        place, "citation", name, citations, "Add it to a .bib file beside the claims."
                    )
            elif key == "misprints":
                if name not in (reported := draft.claim.reported):
                    faults.unknown(place, "reported value", name, reported, "A misprint is one of those.")
            elif name not in by_id:
                if name not in unread:
                    faults.unknown(place, "id", name, by_id, "Add that claim, or remove it here.")
            elif key == "uses" and by_id[name].claim.status == "hypothesis":
                faults.add(place, f"{name} is an open hypothesis. List it under `assumes`.")
            elif key == "assumes" and by_id[name].claim.status != "hypothesis":
                faults.add(place, f"{name} is a claim, not an open hypothesis. List it under `uses`.")


def dependency_order(by_id: dict[str, Draft], faults: Faults) -> list[str]:
    """Every id after all that it rests on. Each cycle found is a fault."""

    def supports(name: str) -> Iterator[str]:
        claim = by_id[name].claim
        return iter(claim.uses + claim.assumes)

    done: dict[str, None] = {}
    for start in by_id:
        path = {} if start in done else {start: supports(start)}
        while path:
            name = next(reversed(path))
            support = next(path[name], None)
            if support is None:
                done[path.popitem()[0]] = None
            elif support in path:
                faults.add(by_id[name].place, _cycle_message(list(path), support))
            elif support in by_id and support not in done:
                path[support] = supports(support)
    return list(done)


def _cycle_message(path: list[str], start: str) -> str:
    cycle = [*path[path.index(start) :], start]
    if len(cycle) > _LONGEST_CYCLE_SHOWN:
        cycle[_LONGEST_CYCLE_SHOWN - 3 : -2] = ["..."]
    return f"a cycle in `uses`: {' -> '.join(cycle)}. Remove one link, or move it to `see`."


def check_statuses(by_id: dict[str, Draft], order: list[str], faults: Faults) -> None:
    assuming: set[str] = set()
    for name in order:
        claim, _, place, _ = by_id[name]
        if claim.assumes or any(used in assuming or used not in by_id for used in claim.uses):
            assuming.add(name)
        if place is None:
            continue
        if claim.status == "imported" and not claim.cites:
            faults.add(place, f"{name} is imported but cites nothing. Add `cites` with its BibTeX key.")
        if claim.status == "conditional" and name not in assuming:
            faults.add(place, f"{name} is conditional on no hypothesis. Add `assumes`, or change its status.")
        if claim.status in ("proved", "imported"):
            for support in claim.uses + claim.assumes:
                status = by_id[support].claim.status if support in by_id else "proved"
                if status not in ("proved", "imported"):
                    weaker = "empirical" if status == "empirical" else "conditional"
                    what = "hypothesis" if status == "hypothesis" else f"{status} claim"
                    faults.add(
                        place,
                        f"{name} is {claim.status} but rests on the {what} {support}. "
                        f"Make it {weaker}, or move that link to `see`.",
                    )
