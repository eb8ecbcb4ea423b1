"""LaTeX for the paper itself: macros that quote the run, and a table of claims for an appendix."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.records import Document, Entry
from ledger.report import wording
from ledger.report.export.latex_text import CHARACTER_MACRO, plain, prose, stand_ins
from ledger.report.standing import Paper, papers

_NUMBER = re.compile(r"([<>]?[-+]?\d*\.?\d+)(?:[eE]([-+]?\d{1,4}))?")

_LOOKUPS = r"""\providecommand\ledgerlookup[1]{\ifcsname ledger/\detokenize{#1}\endcsname
  \csname ledger/\detokenize{#1}\expandafter\endcsname\else
  \PackageError{ledger}{The ledger has no \detokenize{#1}}{Check the id, and run ledger export again.}\fi}
\providecommand\ledgerdefine[1]{\expandafter\def\csname ledger/\detokenize{#1}\endcsname}
\DeclareRobustCommand\ledgerstatus[1]{\ledgerlookup{status/#1}}
\DeclareRobustCommand\ledgerverdict[1]{\ledgerlookup{verdict/#1}}
\DeclareRobustCommand\ledgergrade[1]{\ledgerlookup{grade/#1}}
\DeclareRobustCommand\ledgerreported[2]{\ledgerlookup{reported/#1/#2}}
\DeclareRobustCommand\ledgerreplayed[2]{\ledgerlookup{replayed/#1/#2}}
\DeclareRobustCommand\ledgerreplays[2]{\ledgerlookup{replays/#1/#2}}
\DeclareRobustCommand\ledgeragreeing[2]{\ledgerlookup{agreeing/#1/#2}}
\DeclareRobustCommand\ledgercount[1]{\ledgerlookup{count/#1}}
\DeclareRobustCommand\ledgerpaper[2]{\ledgerlookup{paper/#1/#2}}
\DeclareRobustCommand\ledgerrun[1]{\ledgerlookup{run/#1}}"""

_TABLE_HEAD = r"""\small
\begin{longtable}{@{}p{.53\linewidth}p{\dimexpr.17\linewidth-2\tabcolsep}%
  p{\dimexpr.30\linewidth-2\tabcolsep}@{}}
\toprule
Claim & Status & Verdict and grade \\
\midrule
\endhead
\bottomrule
\endfoot"""


def macros(document: Document) -> str:
    lines = [r"% Written by `ledger export`. \input it in the preamble.", CHARACTER_MACRO, _LOOKUPS]
    if document["run"]["selection"]:
        lines.append(r"\PackageWarningNoLine{ledger}{These verdicts come from a partial run}")
    definitions = "".join(rf"\ledgerdefine{{{key}}}{{{text}}}" + "\n" for key, text in _facts(document))
    return "\n".join([*lines, definitions])


def table(document: Document) -> str:
    body = "".join(
        _heading(heading, summary)
        + "".join(_row(entry, document["files"][entry["file"]]["macros"]) for entry in entries)
        for heading, summary, entries in _sections(document)
        if entries
    )
    run = document["run"]
    stamp = f"Checked on {run['started'][:10]} with seed {run['seed']}, at commit {_commit(document)}."
    note = plain(f"{stamp} {wording.partial_run(run)}".strip())
    return "\n".join(
        [
            r"% Written by `ledger export`. It needs \usepackage{amssymb,booktabs,longtable,mathtools}.",
            r"\begingroup",
            CHARACTER_MACRO,
            stand_ins(body) + _TABLE_HEAD,
            body + r"\end{longtable}",
            rf"\noindent {note} A guarantee reaches only as far as its claim's scope.\par",
            "\\endgroup\n",
        ]
    )


def _sections(document: Document) -> Iterator[tuple[str, str, list[Entry]]]:
    for paper in papers(document):
        for heading, tally in (paper.name, paper.own), (f"{paper.name}: added by the ledger", paper.added):
            yield heading, f"{wording.counted(tally.total, 'claim')}: {tally.summary}", tally.all
    yield "Hypotheses", "", document["hypotheses"]


def _heading(heading: str, summary: str) -> str:
    text = rf"\textbf{{{plain(heading)}}}" + (rf"\newline {plain(summary)}" if summary else "")
    return rf"\multicolumn{{3}}{{@{{}}p{{\linewidth}}@{{}}}}{{{text}}} \\*[3pt]" + "\n"


def _row(entry: Entry, macros: Mapping[str, str]) -> str:
    name = plain(entry["id"]).replace(".", r".\allowbreak{}")
    claim = [prose(entry.get("title") or entry["statement"], macros), rf"{{\footnotesize\ttfamily {name}}}"]
    verdict = [rf"\textbf{{{entry['verdict']}}}", plain(wording.grade_phrase(entry))]
    if entry["verdict"] == "holds-if":
        verdict[0] += " " + _names(entry.get("open_hypotheses", []), entry.get("more_hypotheses", 0))
    if entry["verdict"] == "undermined":
        verdict[0] += " by " + _names(entry.get("undermined_by", []), entry.get("more_causes", 0))
    if "amended" in entry:
        verdict.insert(1, "once amended")
        claim.insert(1, r"{\footnotesize Amended: " + prose(entry["amended"], macros) + "}")
    status = ["added" if entry.get("added") else entry["status"]]
    cells = (r"\raggedright " + r"\newline ".join(filter(None, cell)) for cell in (claim, status, verdict))
    return " & ".join(cells) + " \\tabularnewline \\addlinespace\n"


def _names(names: list[str], more: int) -> str:
    return plain(", ".join(names) + (f" and {more} more" if more else ""))


def _standings(paper: Paper) -> Iterator[tuple[str, int]]:
    for prefix, tally in ("", paper.own), ("added ", paper.added):
        counts = {"claims": tally.total, "proved": len(tally.proved), "evidence": tally.evidence}
        yield from ((prefix + name, count) for name, count in (*counts.items(), *tally.counts.items()))


def _facts(document: Document) -> Iterator[tuple[str, str]]:
    run = document["run"]
    yield "run/commit", plain(_commit(document))
    yield "run/date", plain(run["started"][:10])
    yield "run/seed", str(run["seed"])
    yield "count/claims", str(len(document["claims"]))
    entries = document["claims"] + document["hypotheses"]
    counts = Counter(entry["verdict"] for entry in document["claims"])
    counts["open"] = sum(entry["verdict"] == "open" for entry in document["hypotheses"])
    for verdict in wording.VERDICT_MEANINGS:
        yield f"count/{verdict}", str(counts[verdict])
    for paper in [Paper("", document["claims"]), *papers(document)]:
        yield from ((f"paper/{_key(paper.name)}/{name}", str(count)) for name, count in _standings(paper))
    for entry in entries:
        claim = _key(entry["id"])
        yield f"status/{claim}", entry["status"]
        yield f"verdict/{claim}", entry["verdict"]
        yield f"grade/{claim}", entry["grade"] or "none"
        for name, text in entry.get("reported", {}).items():
            yield f"reported/{claim}/{_key(name)}", _number(text)
        for value in (value for check in entry["checks"] for value in check.get("values", ())):
            quantity = f"{claim}/{_key(value['name'])}"
            yield f"replayed/{quantity}", _number(value["replayed"])
            if "replays" in value:
                yield f"replays/{quantity}", str(value["replays"])
                yield f"agreeing/{quantity}", str(value.get("agreeing", 0))


def _key(name: str) -> str:
    """A name fit for \\csname. Any other character becomes its code, as in `<25>` for a percent sign."""
    return re.sub(r"[^\w.:,;=+()/ -]|(?<= ) ", lambda match: f"<{ord(match[0]):X}>", name)


def _number(text: str) -> str:
    number = _NUMBER.fullmatch(text)
    if not number:
        return plain(text)
    digits = re.sub("[<>]", r"{\g<0>}", number[1])
    return (
        rf"\ensuremath{{{digits}\times10^{{{int(number[2])}}}}}" if number[2] else rf"\ensuremath{{{digits}}}"
    )


def _commit(document: Document) -> str:
    run = document["run"]
    return (run["commit"] or "unknown")[:10] + (" (modified)" if run["dirty"] else "")
