"""Who rests on whom: what each entry rests on, and what would fall with it or with a cited work."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from ledger.records import Document, Entry
from ledger.report.failures import supports

MAX_INDIRECT = 20_000  # indirect links of one direction in a page, which would otherwise grow as a square
_MOST_UNFOLDED = 16

Arrows = Mapping[str, list[str]]


class Reach(NamedTuple):
    direct: list[str]
    indirect: list[str]  # the nearest first
    complete: bool


class Relations:
    def __init__(self, document: Document) -> None:
        self.entries = {entry["id"]: entry for entry in document["claims"] + document["hypotheses"]}
        self.parents: dict[str, list[str]] = {}
        self.dependants: dict[str, list[str]] = {}
        citing: dict[str, list[str]] = {key: [] for key in document["citations"]}
        self._links: dict[str, str] = {}
        for name, entry in self.entries.items():
            if "uses" in entry or "assumes" in entry:
                self.parents[name] = supports(entry)
                for parent in self.parents[name]:
                    self.dependants.setdefault(parent, []).append(name)
            for key in entry.get("cites", ()):
                citing[key].append(name)
        self.rests_on = _reaches(self.parents, self.parents)
        self.would_fall = _reaches(self.dependants, self.dependants)
        self.falls_with_work = _reaches(citing, self.dependants)

    def link(self, name: str) -> Markup:
        return Markup(self._link(name))

    def links(self, names: Iterable[str]) -> Markup:
        return Markup(" ".join(map(self._link, names)))

    def reach(self, reach: Reach, view: str, name: str) -> Markup:
        """A list of links, the direct ones first, and the link that narrows the page to all of them."""
        html = f'<span class="direct">{self.links(reach.direct)}</span>'
        if reach.indirect:
            html += f' <small class="stock">and through {"it" if len(reach.direct) == 1 else "them"}</small> '
            html += " ".join(map(self._link, reach.indirect))
        if not reach.complete:
            html += ' <small class="stock">and more in turn</small>'
        if (count := len(reach.direct) + len(reach.indirect)) > _MOST_UNFOLDED:
            summary = f"{count:,} entries{'' if reach.complete else ' and more'}"
            html = f'<details><summary class="stock">{summary}</summary>{html}</details>'
        return Markup(
            f'{html} <a class="only stock" href="#/claims?{view}={quote(name)}">Show only these</a>'
        )

    def hypotheses(self, entry: Entry) -> tuple[list[str], list[str]]:
        """Those that an entry rests on: the refuted ones that it does not name as causes, and the rest."""
        names, causes = entry.get("open_hypotheses", []), entry.get("undermined_by", [])
        refuted = [name for name in names if self.entries[name]["verdict"] == "refuted"]
        return [name for name in refuted if name not in causes], [
            name for name in names if name not in refuted
        ]

    def _link(self, name: str) -> str:
        if name not in self._links:
            entry, text = self.entries[name], escape(name)
            verdict = entry["verdict"]
            kind = " hypothesis" if verdict == "refuted" and entry["status"] == "hypothesis" else ""
            word = "" if verdict == "holds" else f" <small>{verdict}{kind}</small>"
            self._links[name] = f'<a class="ref {verdict}" href="#{text}">{text}{word}</a>'
        return self._links[name]


def _reaches(starts: Arrows, arrows: Arrows) -> dict[str, Reach]:
    """Every list whole if the page has room for them all, and otherwise an equal share of each."""
    whole, room = {}, MAX_INDIRECT
    for name, direct in starts.items():
        whole[name] = _reach(direct, arrows, room)
        if not whole[name].complete:
            share = MAX_INDIRECT // len(starts)
            return {name: _reach(direct, arrows, share) for name, direct in starts.items()}
        room -= len(whole[name].indirect)
    return whole


def _reach(direct: list[str], arrows: Arrows, most: int) -> Reach:
    found, seen = list(direct), set(direct)
    for name in found:
        for other in arrows.get(name, ()):
            if other not in seen:
                if len(found) - len(direct) == most:
                    return Reach(direct, found[len(direct) :], complete=False)
                seen.add(other)
                found.append(other)
    return Reach(direct, found[len(direct) :], complete=True)
