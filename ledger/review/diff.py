"""`ledger diff`: what a change does to the claims, as Markdown for a pull request."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ledger.read import Ledger
from ledger.records import Document, Entry
from ledger.report.terminal import printable
from ledger.report.wording import counted, grade_phrase
from ledger.review.markdown import code, codes, replaced, word_by_word
from ledger.review.pair import Pair, entries, holds, pairs
from ledger.review.revision import find_revision, ledger_at
from ledger.review.weakening import new_expectation, weakenings
from ledger.run.cache import Shelf
from ledger.run.store import Store
from ledger.verify import Options, verify

MAX_ITEMS = 200  # of a section
MAX_SECTION_BYTES = 90_000  # so that all of them fit in a job summary, which GitHub drops past 1 MiB


@dataclass(frozen=True)
class Diff:
    markdown: str
    passed: bool  # all that held still does


def diff(ledger: Ledger, name: str, options: Options) -> Diff:
    """Verify the work tree and the revision `name`, and compare them. No report is read or written."""
    revision = find_revision(ledger.root, name)
    options = replace(options, selection=(), after_verify=True)
    before = None
    with ledger_at(revision, ledger.root, fresh=options.fresh) as earlier:
        # What the work tree's run is about to replace may be just what the revision needs.
        replaced_results = Shelf(Store(ledger.root))
        after = verify(ledger, options)
        if earlier:
            lent = (Shelf(Store(ledger.root)), replaced_results)
            before = verify(earlier[0], replace(options, mirror=earlier[1], lent=lent))
    return compare(before, after, f"{code(name)} ({revision.commit[:10]})")


def compare(before: Document | None, after: Document, base: str) -> Diff:
    old, new, both = entries(before), entries(after), pairs(before, after)
    added = [entry for name, entry in new.items() if name not in old]
    removed = [entry for name, entry in old.items() if name not in new]
    lost = [_verdict_change(pair) for pair in both if pair.stopped_holding]
    lost += [f"{code(entry['id'])}: {entry['verdict']} → removed" for entry in removed if holds(entry)]
    quiet = [f"{code(pair.id)}: {finding}" for pair in both for finding in weakenings(pair)]
    quiet += [f"{code(entry['id'])}: {new_expectation(entry)}" for entry in added if "expect" in entry]
    quiet += [
        f"{code(entry['id'])}: removed while it was {entry['verdict']}"
        for entry in removed
        if not holds(entry) and entry["verdict"] != "open"
    ]
    if before and before["run"]["seed"] != after["run"]["seed"]:
        quiet.append(f"The seed changed: {before['run']['seed']} → {after['run']['seed']}")
    sections = {
        "No longer holds": lost,
        "Newly undermined": list(_undermined(old, new)),
        "Look closely": quiet,
        "Reworded in the paper": [
            f"{code(pair.id)}: {word_by_word(*texts)}" for pair in both for texts in pair.paper_rewordings
        ],
        "Other verdicts changed": [
            _verdict_change(pair)
            for pair in both
            if pair.old["verdict"] != pair.new["verdict"] and not pair.stopped_holding
        ],
        "Not judged at the revision": [
            f"{code(pair.id)}: its check ended in an error there. Does it need a file that git lacks?"
            for pair in both
            if pair.old["verdict"] == "error" and not holds(pair.new)
        ],
        "Added": [f"{_summary(entry)}{_reason(entry)}" for entry in added],
        "Removed": [_summary(entry) for entry in removed],
        "Reworded": [f"{code(pair.id)}{replaced(*pair.rewording)}" for pair in both if pair.rewording],
        "Other changes": [f"{code(pair.id)}: {change}" for pair in both for change in _other_changes(pair)],
    }
    lines = [f"## Claims, compared with {base}", "", _headline(before, after, len(lost), len(quiet))]
    if not any(sections.values()):
        lines += ["", "No claim changed."]
    for title, items in sections.items():
        if items:
            lines += ["", f"### {title} ({len(items):,})", "", *_bullets(items)]
    return Diff("\n".join(lines), passed=not lost)


def _bullets(items: list[str]) -> Iterator[str]:
    room, shown = MAX_SECTION_BYTES, 0
    for item in items[:MAX_ITEMS]:
        if (size := len(printable(item).encode(errors="backslashreplace"))) <= room:
            room, shown = room - size, shown + 1
            yield f"- {item}"
    if shown < len(items):
        yield f"- and {len(items) - shown:,} more"


def _headline(before: Document | None, after: Document, lost: int, quiet: int) -> str:
    def tally(document: Document) -> str:
        return f"{sum(map(holds, document['claims'])):,} of {len(document['claims']):,}"

    sentences = [
        f"**{counted(lost, 'claim')} that held {'is' if lost == 1 else 'are'} lost.**" if lost else "",
        f"**{counted(quiet, 'change')} to look at closely.**" if quiet else "",
        f"Holding, outright or under hypotheses: {tally(after)} now, "
        + (f"{tally(before)} before." if before else "and there was no ledger before."),
        f"`ledger verify` {'passes' if after['run']['passed'] else 'fails'}.",
    ]
    return " ".join(filter(None, sentences))


def _summary(entry: Entry) -> str:
    facts = ", ".join(filter(None, [entry["status"], entry["verdict"], grade_phrase(entry)]))
    return f"{code(entry['id'])} ({facts}): {code(entry['statement'])}"


def _reason(entry: Entry) -> str:
    lines = [entry["reason"]] if "reason" in entry and entry["checks"] else []
    lines += [f"witness: {check['witness']}" for check in entry["checks"] if "witness" in check]
    return "".join(f"  \n  {code(line)}" for line in lines)


def _verdict_change(pair: Pair) -> str:
    expected = (
        ", as expected" if pair.new["accepted"] and pair.new.get("expect") == pair.new["verdict"] else ""
    )
    return f"{code(pair.id)}: {pair.old['verdict']} → **{pair.new['verdict']}**{expected}{_reason(pair.new)}"


def _undermined(old: dict[str, Entry], new: dict[str, Entry]) -> Iterator[str]:
    for name, entry in new.items():
        known = (
            old[name].get("undermined_by", []) if name in old and old[name]["verdict"] == "undermined" else []
        )
        causes = [cause for cause in entry.get("undermined_by", []) if cause not in known]
        if entry["verdict"] == "undermined" and causes:
            yield f"{code(name)}, by " + ", ".join(
                f"{code(cause)} ({new[cause]['verdict']})" for cause in causes
            )


def _other_changes(pair: Pair) -> Iterator[str]:
    for key in ("status", "expect", "because", "title", "source", "scope", "note", "amended", "added"):
        before, after = (" ".join(str(entry.get(key, "")).split()) for entry in (pair.old, pair.new))
        if before != after:
            yield f"{key} {code(before) if before else 'none'} → {code(after) if after else 'none'}"
    for link in ("uses", "assumes", "cites", "see"):
        names: list[Any] = [entry.get(link, []) for entry in (pair.old, pair.new)]
        if sorted(names[0]) != sorted(names[1]):
            yield f"{link} {codes(names[0]) or 'nothing'} → {codes(names[1]) or 'nothing'}"
    if values := [name for name in pair.new.get("reported", {}) if name not in pair.old.get("reported", {})]:
        yield f"newly reports {codes(values)}"
    if pair.old["grade"] and pair.new["grade"] and pair.old["grade"] != pair.new["grade"]:
        yield f"grade {pair.old['grade']} → {pair.new['grade']}"
    if not pair.same_checks:
        yield "its check changed" if pair.old["checks"] else "a check was bound"
