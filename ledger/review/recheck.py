"""`ledger recheck`: check a report's certificates, with no search and none of the author's code."""

from collections.abc import Iterator, Sequence
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NamedTuple

import psutil

from ledger.errors import LedgerError
from ledger.formula.kernel.check import check as check_certificate
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.statement import read_statement
from ledger.outcomes import GUARANTEES
from ledger.records import CheckResult, Entry, FormulaSource
from ledger.report.files import read_document
from ledger.report.wording import counted

MAX_BYTES = 500_000_000
# The kernel counts its work and refuses long before these. They catch what its count misjudges.
MAX_SECONDS, MAX_MEMORY = 60.0, 2_000_000_000  # of CPU for one check, and bytes beyond the report's own
_Result = Literal["confirmed", "rejected", "uncertified"]


class Rechecked(NamedTuple):
    claim: str
    result: _Result
    detail: str


class _Guarantee(NamedTuple):
    claim: str
    check: CheckResult | None
    trusts: list[str]


def recheck(path: Path) -> list[Rechecked]:
    """One result for each check that the report gives as a guarantee."""
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise LedgerError(f"{path} has over {MAX_BYTES:,} bytes, which is more than any ledger's report.")
    document = read_document(path)
    try:
        entries = (*document["claims"], *document["hypotheses"])
        guarantees = [guarantee for entry in entries for guarantee in _guarantees_of(entry)]
    except (AttributeError, KeyError, TypeError):
        raise LedgerError(f"{path} is not a ledger report. Run `ledger verify` again.") from None
    return _within_limits(guarantees)


def describe(results: list[Rechecked]) -> str:
    headings = {
        "confirmed": "The kernel accepts these statements:",
        "uncertified": "These guarantees have no certificate, and were not checked:",
        "rejected": "These do NOT check:",
    }
    groups = {word: [result for result in results if result.result == word] for word in headings}
    lines = []
    for word, group in groups.items():
        if group:
            lines += [headings[word], *(f"  {_on_one_line(f'{r.claim}: {r.detail}')}" for r in group), ""]
    confirmed, uncertified, rejected = map(len, groups.values())
    lines.append(
        f"{counted(confirmed, 'certificate')} checked, {rejected} rejected, {uncertified} without one."
    )
    return "\n".join(lines)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _within_limits(guarantees: Sequence[_Guarantee]) -> list[Rechecked]:
    """The checks run in another process, since FLINT cannot be interrupted."""
    answers, sender = Pipe(duplex=False)
    worker = Process(target=_answer, args=(guarantees, sender), daemon=True)
    ceiling = psutil.Process().memory_info().rss + MAX_MEMORY
    results: list[Rechecked] = []
    worker.start()
    sender.close()
    try:
        watched = psutil.Process(worker.pid)
        while len(results) < len(guarantees) and _is_answered(answers, watched, ceiling):
            results.append(answers.recv())
    except (EOFError, psutil.Error):  # it crashed
        pass
    finally:
        worker.kill()
        worker.join()
    for place, guarantee in enumerate(guarantees[len(results) :]):
        cause = "checking stopped before it" if place else "checking it ran out of time or memory"
        results.append(Rechecked(guarantee.claim, "rejected", cause))
    return results


def _is_answered(answers: Connection, worker: psutil.Process, ceiling: int) -> bool:
    start = None
    while not answers.poll(0.05):
        seconds = sum(worker.cpu_times()[:2])
        start = seconds if start is None else start
        if seconds - start > MAX_SECONDS or worker.memory_info().rss > ceiling:
            return False
    return True


def _answer(guarantees: Sequence[_Guarantee], sender: Connection) -> None:
    for claim, check, trusts in guarantees:
        try:
            sender.send(Rechecked(claim, *_of_check(check, trusts)))
        except Exception as fault:  # whatever a stranger's file sets off, it confirms nothing
            sender.send(Rechecked(claim, "rejected", f"it is malformed ({type(fault).__name__})"))


def _guarantees_of(entry: Entry) -> Iterator[_Guarantee]:
    name, whole = str(entry["id"]), entry["grade"] in GUARANTEES
    for check in entry["checks"]:
        # A claim's guarantee rests on each of its checks, whatever the report says of them.
        if (
            "certificate" in check
            or check.get("grade") in GUARANTEES
            or (whole and not check.get("crosscheck"))
        ):
            alone = whole and entry.get("trusts") == ["kernel"] and not check.get("crosscheck")
            yield _Guarantee(name, check, ["kernel"] if alone else list(check.get("trusts", ())))
    if whole and all(check.get("crosscheck") for check in entry["checks"]):
        yield _Guarantee(name, None, [])


def _of_check(check: CheckResult | None, trusts: list[str]) -> tuple[_Result, str]:
    if check is None:
        return "rejected", "it is given as a guarantee, and has no check"
    others = " and ".join(word for word in trusts if word != "kernel")
    if "certificate" not in check:
        if trusts == ["kernel"]:
            return "rejected", "it is said to trust only the kernel, and has no certificate"
        return "uncertified", f"it trusts {others}" if others else "it does not say what it trusts"
    typed = check.get("typed")
    if not _is_source(typed) or typed is None or "; ".join(typed["formula"]) != check["check"]:
        return "rejected", "the report does not hold the formula as it was typed"
    try:
        statement = read_statement(typed)
        proved = check_certificate(statement, check["certificate"]).proved
    except FormulaError as error:
        return "rejected", f"the formula cannot be read. {error}"
    except Rejected as refusal:
        return "rejected", f"the kernel refuses the certificate, since {refusal}"
    unproved = [
        link.name or "the formula" for link, done in zip(statement.links, proved, strict=True) if not done
    ]
    if not unproved:
        return "confirmed", _stated(typed)
    if others:
        return "uncertified", f"it trusts {others} for {'; '.join(unproved)}"
    return "rejected", f"the certificate does not prove {unproved[0]}"


def _is_source(typed: Any) -> bool:
    def are_texts(items: Any) -> bool:
        return type(items) is list and all(type(item) is str for item in items)

    if type(typed) is not dict or any(type(typed.get(key, {})) is not dict for key in ("for", "let")):
        return False
    kinds = [kind if type(kind) is list else [kind] for kind in typed.get("for", {}).values()]
    return all(
        map(
            are_texts,
            [typed.get("formula"), typed.get("given", []), list(typed.get("let", {}).values()), *kinds],
        )
    )


def _stated(typed: FormulaSource) -> str:
    kinds = (
        f"{name}: {kind if isinstance(kind, str) else '[' + ', '.join(kind) + ']'}"
        for name, kind in typed.get("for", {}).items()
    )
    parts = {
        "for": ", ".join(kinds),
        "let": ", ".join(f"{head} = {body}" for head, body in typed.get("let", {}).items()),
        "given": "; ".join(typed.get("given", ())),
    }
    return "; ".join(typed["formula"]) + "".join(f" | {word} {text}" for word, text in parts.items() if text)
