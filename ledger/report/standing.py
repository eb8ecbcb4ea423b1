"""Where each paper stands: the one count behind the page, the terminal, the badge and the LaTeX."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ledger.records import Document, Entry
from ledger.report.wording import strength

Standing = Literal["stated", "amended", "conditional", "refuted", "undecided", "left-out"]

LABELS: dict[Standing, str] = {
    "stated": "as stated",
    "amended": "once amended",
    "conditional": "under hypotheses",
    "refuted": "refuted",
    "undecided": "undecided",
    "left-out": "left out",
}
MEANINGS: dict[Standing, str] = {
    "stated": "It holds in the paper’s own terms.",
    "amended": "It holds after a change to the paper’s wording. Its entry says which.",
    "conditional": "Its verdict is holds-if.",
    "refuted": "Its verdict is refuted, whether or not that is expected.",
    "undecided": "Any other verdict: it is neither established nor refuted.",
}
ESTABLISHED: tuple[Standing, ...] = ("stated", "amended")


def standing(claim: Entry) -> Standing:
    match claim["verdict"]:
        case "holds":
            return "amended" if "amended" in claim else "stated"
        case "holds-if":
            return "conditional"
        case "refuted":
            return "refuted"
        case "unchecked" if not claim["selected"]:
            return "left-out"
    return "undecided"


def predicate(name: Standing, count: int) -> str:
    """What follows a count, such as "hold once amended"."""
    verb = ("holds " if count == 1 else "hold ") if name in (*ESTABLISHED, "conditional") else ""
    return verb + LABELS[name]


def phrase(name: Standing, count: int) -> str:
    return f"{count:,} {predicate(name, count)}"


class Tally:
    """Some claims, sorted by their standing. Only those that hold outright are proved or have evidence."""

    def __init__(self, claims: Iterable[Entry]) -> None:
        self.all = list(claims)
        self.claims: dict[Standing, list[Entry]] = {name: [] for name in LABELS}
        for claim in self.all:
            self.claims[standing(claim)].append(claim)
        self.counts = {name: len(claims) for name, claims in self.claims.items()}
        self.total = len(self.all)
        established = [claim for name in ESTABLISHED for claim in self.claims[name]]
        self.holding = len(established)
        self.proved = [claim for claim in established if strength(claim) == "guarantee"]
        self.evidence = self.holding - len(self.proved)

    @property
    def breakdown(self) -> str:
        return ", ".join(phrase(name, count) for name, count in self.counts.items() if count)

    @property
    def strength(self) -> str:
        """Such as "2 proved, 9 only evidence"; empty if none holds."""
        return f"{len(self.proved):,} proved, {self.evidence:,} only evidence" if self.holding else ""

    @property
    def summary(self) -> str:
        return self.breakdown + (f". Of those that hold: {self.strength}." if self.holding else ".")


@dataclass
class Paper:
    """The claims that a paper makes, and apart from them those that the ledger added."""

    name: str
    claims: list[Entry]
    own: Tally = field(init=False)
    added: Tally = field(init=False)

    def __post_init__(self) -> None:
        self.own = Tally(claim for claim in self.claims if not claim.get("added"))
        self.added = Tally(claim for claim in self.claims if claim.get("added"))


def paper_names(document: Document) -> dict[str, str]:
    """The paper of each claim file. One that names none gets a name too."""
    named = any(file["paper"] for file in document["files"].values())
    unnamed = "Other claims" if named else "Claims"
    return {path: file["paper"] or unnamed for path, file in document["files"].items()}


def papers(document: Document) -> list[Paper]:
    names = paper_names(document)
    claims: dict[str, list[Entry]] = {}
    for claim in document["claims"]:
        claims.setdefault(names[claim["file"]], []).append(claim)
    return [Paper(*paper) for paper in claims.items()]
