"""The summary that ends `ledger verify`: what failed and what to do next, then where each paper stands."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

import click

from ledger.records import Document, Entry
from ledger.report.caching import uncacheable
from ledger.report.failures import failures, next_step
from ledger.report.rewording import changed, marked, unfollowed
from ledger.report.standing import Tally, papers, phrase
from ledger.report.wording import counted

_MOST_FAILURES_SHOWN = 50
_MOST_PAPERS_SHOWN = 10
_MOST_IDS_SHOWN = 12
_OUTPUT_LINES_SHOWN = 12
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with no character that a terminal would obey, and no line that a CI runner would."""
    text = _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)
    return re.sub(r"(?m)^(\s*:)(?=:)|(#)(?=#\[)", r"\1\2 ", text)


def summary(document: Document, rerun_options: Sequence[str] = ()) -> str:
    shown = failures(document)
    blocks = list(_blocks(shown, rerun_options))
    lines = [line for block in blocks[:_MOST_FAILURES_SHOWN] for line in block]
    if len(blocks) > _MOST_FAILURES_SHOWN:
        lines += [f"... and {len(blocks) - _MOST_FAILURES_SHOWN} more, in the report.", ""]
    lines += [
        *_standings(document),
        *_never_cached(document),
        *map(printable, unfollowed(document["files"])),
        *_counts(document),
    ]
    if failing := sum(not entry["accepted"] for entry in shown):
        lines.append(click.style(f"The gate fails on {failing}.", fg="red", bold=True))
    else:
        lines.append(click.style("The gate passes.", fg="green", bold=True))
    return "\n".join(lines)


def _blocks(shown: list[Entry], rerun_options: Sequence[str]) -> Iterator[Iterable[str]]:
    """One for each failure, and one for all the claims that only lack a check, as drafts do."""
    drafts = [entry for entry in shown if entry["verdict"] == "unchecked" and "expect" not in entry]
    together = dict.fromkeys(entry["id"] for entry in drafts if len(drafts) > 1)
    for entry in shown:
        if entry["id"] not in together:
            yield _failure(entry, rerun_options)
        elif entry is drafts[0]:
            yield [
                f"{click.style('unchecked', fg='red', bold=True)}  {_some(list(together))}",
                f"  no check is bound to these {len(drafts):,}",
                f"  next, for each: {next_step(entry)}",
                "",
            ]


def _failure(entry: Entry, rerun_options: Sequence[str]) -> Iterator[str]:
    place = printable(f"{entry['file']}:{entry['line']}")
    yield f"{click.style(entry['verdict'], fg='red', bold=True)}  {entry['id']}  ({place})"
    details = [entry["reason"]] if "reason" in entry else []
    details += [marked(wording["accepted"], wording["current"]) for wording in changed(entry)]
    if entry.get("expect", entry["verdict"]) != entry["verdict"]:
        details.append(f"it is expected to be {entry['expect']}.")
    for check in entry["checks"]:
        if "witness" in check:
            details.append(f"witness: {check['witness']}")
        if check["outcome"] != "passed" and check.get("message", "") not in ("", entry.get("reason")):
            details.append(f"{check['check']} also ended {check['outcome']}: {check['message']}")
        if "output" in check:
            details += [f"| {line}" for line in check["output"].splitlines()[-_OUTPUT_LINES_SHOWN:]]
    details.append(f"next: {next_step(entry)}")
    details.append("rerun: " + shlex.join(["ledger", "verify", entry["id"], *rerun_options]))
    yield indent(printable("\n".join(details)), "  ")
    yield ""


def _standings(document: Document) -> Iterator[str]:
    run = [paper for paper in papers(document) if any(claim["selected"] for claim in paper.claims)]
    for paper in run[:_MOST_PAPERS_SHOWN]:
        yield click.style(printable(paper.name), bold=True)
        for tally, whose in (paper.own, "of its own"), (paper.added, "added by the ledger"):
            if tally.total:
                yield f"  {counted(tally.total, 'claim')} {whose}"
                yield from (f"    {line}" for line in _tally(tally))
    if len(run) > _MOST_PAPERS_SHOWN:
        yield f"... and {counted(len(run) - _MOST_PAPERS_SHOWN, 'more paper')}, in the report."
    if run:
        yield ""


def _tally(tally: Tally) -> Iterator[str]:
    for name, claims in tally.claims.items():
        if claims:
            ids = _some([claim["id"] for claim in claims])
            yield phrase(name, len(claims)) + ("" if name in ("stated", "left-out") else f": {ids}")
    if tally.holding:
        yield f"of those that hold: {tally.strength}"


def _never_cached(document: Document) -> Iterator[str]:
    reasons = list(uncacheable(document).items())
    for reason, names in reasons[:_MOST_IDS_SHOWN]:
        yield printable(f"Never cached: {_some(names)} ({reason})")
    if len(reasons) > _MOST_IDS_SHOWN:
        yield f"... and {counted(len(reasons) - _MOST_IDS_SHOWN, 'more reason')}, in the report."


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_IDS_SHOWN
    return ", ".join(names[:_MOST_IDS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _counts(document: Document) -> Iterator[str]:
    for key, singular in (("claims", "claim"), ("hypotheses", "hypothesis")):
        entries = document["claims"] if key == "claims" else document["hypotheses"]
        tally = Counter(
            entry["verdict"]
            + (" as expected" if entry["accepted"] and entry.get("expect") == entry["verdict"] else "")
            for entry in entries
            if entry["selected"]
        )
        if total := tally.total():
            counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
            rest = f" ({len(entries) - total} not selected)" if total < len(entries) else ""
            yield f"{total} {singular if total == 1 else key}: {counts}{rest}."
    checks = [check for entry in (*document["claims"], *document["hypotheses"]) for check in entry["checks"]]
    cached = sum(check.get("cached", False) for check in checks)
    yield f"Checks: {len(checks) - cached} run, {cached} unchanged, in {document['run']['seconds']:.1f} s."
