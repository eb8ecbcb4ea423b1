"""`ledger accept`: show how the paper's wording has changed, and record the new wording."""

from collections.abc import Sequence
from textwrap import indent

from ledger.author.writing import replace_file
from ledger.judge.selection import select
from ledger.read import Ledger
from ledger.read.accepted import Accepted, file_beside, written
from ledger.records import PaperWording
from ledger.report.rewording import marked, unfollowed
from ledger.report.wording import counted


def accept(ledger: Ledger, selection: Sequence[str] = ()) -> str:
    selected = select(ledger, selection)
    records: dict[str, list[Accepted]] = {}
    lines: list[str] = []
    accepted: set[str] = set()
    for name, claim in ledger.claims.items():
        for wording in ledger.wordings.get(name, []):
            text = wording["accepted"]
            if name in selected and not wording["where"]:
                lines.append(
                    f"Not accepted: the source of {name}, {wording['label']}, is not in the paper. "
                    f"Correct it at {claim.file}:{claim.line}, or remove the claim.\n"
                )
            elif name in selected and text != wording["current"]:
                text = wording["current"]
                lines.append(f"{name}  ({wording['where']})\n{indent(_change(wording), '  ')}\n")
                accepted.add(name)
            if text:
                file = file_beside(claim.file)
                records.setdefault(file, []).append(Accepted(wording["label"], (name,), text, file))
    if accepted:
        for file, own in records.items():
            replace_file(ledger.root / file, written(own))
        for file in set(ledger.wording_files) - records.keys():
            (ledger.root / file).unlink()
        files = sorted({file_beside(ledger.claims[name].file) for name in accepted})
        lines.append(f"Accepted the wording of {counted(len(accepted), 'claim')}, in {', '.join(files)}.")
        lines.append("See that each one's statement and check still say what the paper does.")
    elif not lines:
        lines.append(_why_nothing(ledger))
    return "\n".join([*lines, *unfollowed(ledger.files)])


def _change(wording: PaperWording) -> str:
    return marked(wording["accepted"], wording["current"]) if wording["accepted"] else wording["current"]


def _why_nothing(ledger: Ledger) -> str:
    if any("manuscript" in file for file in ledger.files.values()):
        return "Nothing to accept: no wording has changed."
    return "Nothing to accept: no claim file names its paper, as in `manuscript: paper.tex`."
