"""What `ledger mutate` prints."""

from collections import Counter
from collections.abc import Iterator
from textwrap import shorten

from ledger.mutate.campaign import Findings, Subject
from ledger.mutate.fates import FATES, SURVIVING, Fate
from ledger.report.wording import counted
from ledger.run.trials import Fault

_EFFECT = {"missed": "changes a result", "rounding": "changes only rounding", "inert": "no change seen"}
_TALLIED = {
    "refuted": "refuted",
    "crashed": "crashed",
    "missed": "survived and changed a result",
    "rounding": "changed only rounding",
    "inert": "changed nothing that was seen",
}
_WIDTH = 60


def summary(findings: Findings) -> str:
    if not findings.claims:
        return "No selected claim has a Python check, so there is nowhere to plant a fault."
    lines = [line for name, subjects in findings.claims.items() for line in _claim(name, subjects)]
    lines += ["", *_totals(findings)]
    hollow = [name for name, subjects in findings.claims.items() if any(s.is_hollow for s in subjects)]
    if hollow:
        lines.append(f"A check refuted none of its faults in: {', '.join(hollow)}.")
    if findings.unmeasured:
        lines.append(f"A check fails with no fault planted in: {', '.join(findings.unmeasured)}.")
    return "\n".join(lines)


def _claim(name: str, subjects: list[Subject]) -> Iterator[str]:
    fates: dict[Fault, Fate] = {}
    for fate in reversed(FATES):  # so that each fault keeps its strongest
        fates |= {fault: fate for subject in subjects for fault, own in subject.fates.items() if own == fate}
    tally = Counter(fates.values())
    crashes = f", and {tally['crashed']} crashed" if tally["crashed"] else ""
    yield f"{name}: " + (
        f"refuted {tally['refuted']} of {counted(len(fates), 'fault')}{crashes}"
        if fates
        else "no fault planted"
    )
    for subject in subjects:
        if remark := _remark(subject):
            yield f"  {subject.sound['check']} {remark}"
    yield from (_survivor(fault, fate) for fault, fate in sorted(fates.items()) if fate in SURVIVING)


def _remark(subject: Subject) -> str:
    if subject.sound["outcome"] != "passed":
        return f"ends {subject.sound['outcome']} as it is: {subject.sound.get('message', '')}"
    if not subject.faults:
        return "runs no code where a fault could be planted"
    if subject.is_hollow:
        untried = len(subject.faults) - len(subject.fates)
        return "refuted none" + (
            f", and a larger --count would try up to {untried:,} more" if untried else ""
        )
    return "calls none of your other code, so the faults are in its own body" if subject.own_body else ""


def _survivor(fault: Fault, fate: Fate) -> str:
    before, after = (
        shorten(text, _WIDTH, placeholder=" ...") for text in (fault.original, fault.replacement)
    )
    return f"  survived  {fault.file}:{fault.line}  {before}  ->  {after}  ({_EFFECT[fate]})"


def _totals(findings: Findings) -> Iterator[str]:
    tally = Counter(findings.drawn.values())
    if tally["missed"]:
        yield "No check refuted these, though they change a result:"
        yield from (
            _survivor(fault, fate) for fault, fate in sorted(findings.drawn.items()) if fate == "missed"
        )
    counts = ", ".join(f"{tally[fate]} {_TALLIED[fate]}" for fate in FATES if tally[fate])
    yield f"{counted(tally.total(), 'fault')} drawn{': ' if counts else ''}{counts}."
    if effective := tally["refuted"] + tally["missed"]:
        share = tally["refuted"] / effective
        yield f"Of the {effective} that change a result without a crash, {share:.0%} were refuted."
