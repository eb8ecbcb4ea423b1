"""The first screen's numbers, and the order in which claims are listed."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from ledger.records import Document, Entry
from ledger.report.caching import uncacheable
from ledger.report.failures import failures
from ledger.report.standing import Paper, paper_names, papers

MOST_PAPERS = 20  # on the first screen
MOST_NAMED = 30  # in each of its lists
LARGE_LEDGER = 1_000  # entries; above this the browser lays out only what is near the screen


@dataclass(frozen=True)
class Group:
    """The claims of one file."""

    name: str
    entries: list[Entry]


@dataclass(frozen=True)
class Overview:
    papers: list[Paper]
    whole: Paper  # all of them as one
    names: list[str]  # of the papers that have one
    failures: list[Entry]
    concerned: dict[str, list[str]]  # for each hypothesis, the papers that state it or rest on it
    all_hypotheses: list[Entry]
    paper_of: dict[str, str]  # each claim file's
    uncacheable: dict[str, list[str]]
    large: bool
    checks: int
    cached_checks: int

    def hypotheses(self, paper: Paper, verdict: str) -> list[Entry]:
        return [
            hypothesis
            for hypothesis in self.all_hypotheses
            if hypothesis["verdict"] == verdict and paper.name in self.concerned[hypothesis["id"]]
        ]


def overview(document: Document) -> Overview:
    entries = document["claims"] + document["hypotheses"]
    cached = [check.get("cached", False) for entry in entries for check in entry["checks"]]
    found = papers(document)
    return Overview(
        papers=found,
        whole=found[0] if len(found) == 1 else Paper("", document["claims"]),
        names=list(dict.fromkeys(file["paper"] for file in document["files"].values() if file["paper"])),
        failures=failures(document),
        concerned=_concerned(document),
        all_hypotheses=document["hypotheses"],
        paper_of=paper_names(document),
        uncacheable=uncacheable(document),
        large=len(entries) > LARGE_LEDGER,
        checks=len(cached),
        cached_checks=sum(cached),
    )


def groups(paper: Paper) -> list[Group]:
    by_file: dict[str, list[Entry]] = {}
    for claim in paper.claims:
        by_file.setdefault(claim["file"], []).append(claim)
    return [Group(PurePosixPath(file).stem.replace("_", " "), claims) for file, claims in by_file.items()]


def _concerned(document: Document) -> dict[str, list[str]]:
    names = paper_names(document)
    found: dict[str, set[str]] = {hypothesis["id"]: set() for hypothesis in document["hypotheses"]}
    for claim in document["claims"]:
        for name in claim.get("open_hypotheses", ()):
            found[name].add(names[claim["file"]])
    for hypothesis in document["hypotheses"]:
        if document["files"][hypothesis["file"]]["paper"] or not found[hypothesis["id"]]:
            found[hypothesis["id"]].add(names[hypothesis["file"]])
    return {name: sorted(papers) for name, papers in found.items()}
