"""The stages in a row: read, run, judge, report."""

import gc
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from ledger.errors import LedgerError
from ledger.judge.selection import select, with_supports
from ledger.judge.verdicts import judge
from ledger.read import Ledger, Settings, UnreadableLedger, read_ledger, read_settings
from ledger.records import FORMAT_VERSION, Document
from ledger.report.files import JSON_NAME, PAGE_NAME, refuse_foreign, write_reports
from ledger.report.renewal import Withdrawal
from ledger.run.installation import versions
from ledger.run.reading import memo_of, read_cached
from ledger.run.runner import Options, context_of, run_checks
from ledger.run.store import Store

__all__ = [
    "Options",
    "debug_selection",
    "verify",
    "verify_and_export",
    "verify_and_report",
    "withdraw_reports",
]

_VERSIONS_SHOWN = (
    "claim-ledger",
    "hypothesis",
    "jax",
    "mpmath",
    "numpy",
    "python-flint",
    "scipy",
    "sympy",
)


def verify(ledger: Ledger, options: Options) -> Document:
    """Run and judge the selection."""
    started, clock = datetime.now(UTC), time.monotonic()
    selected = select(ledger, options.selection)
    commit, dirty = _revision(ledger.root)
    entries = judge(ledger, run_checks(ledger, with_supports(ledger, selected), options), selected).values()
    return {
        "version": FORMAT_VERSION,
        "run": {
            "started": started.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - clock, 2),
            "seed": context_of(ledger, options).seed,
            "selection": list(options.selection),
            "commit": commit,
            "dirty": dirty,
            "versions": versions(_VERSIONS_SHOWN),
            "passed": all(entry["accepted"] for entry in entries),
        },
        "files": ledger.files,
        "citations": ledger.citations,
        "claims": [entry for entry in entries if entry["status"] != "hypothesis"],
        "hypotheses": [entry for entry in entries if entry["status"] == "hypothesis"],
    }


def verify_and_report(root: Path, options: Options, reports: Path | None = None) -> tuple[Document, Path]:
    """Verify the ledger at `root` and write its reports. Returns the page's path too."""
    with _without_collection():
        earlier = withdraw_reports(root, reports)
        folder = earlier.folder
        memo = memo_of(root, fresh=options.ignores_cache)
        ledger = read_ledger(root, memo)
        refuse_foreign([folder / JSON_NAME, folder / PAGE_NAME])
        with suppress(OSError):  # made now, so that a check which lists the root sees the same next time
            folder.mkdir(parents=True, exist_ok=True)
        document = verify(ledger, options)
        page = write_reports(document, folder, memo)
        earlier.renew_exports(document)
        memo.save()
        Store(root).save("settings", {"reports": ledger.settings.reports.encode()})
        return document, page


def verify_and_export(root: Path, formats: Sequence[str], output: Path | None) -> list[Path]:
    """Verify the whole ledger and export it. The reports that were there already are renewed too."""
    from ledger.report.export import export

    usual = _reports_folder(root)
    folder = output or usual
    withdrawals = [Withdrawal(place) for place in {folder.resolve(), usual.resolve()}]
    document = verify(read_cached(root), Options(progress=True))
    for earlier in withdrawals:
        earlier.renew_exports(document, apart_from=formats if earlier.folder == folder.resolve() else ())
        if earlier.had_page:
            write_reports(document, earlier.folder, memo_of(root))
    return export(document, folder, formats)


def withdraw_reports(root: Path, reports: Path | None) -> Withdrawal:
    return Withdrawal(reports or _reports_folder(root))


def _reports_folder(root: Path) -> Path:
    """Where the settings say. If they are unreadable, where they said at the last run."""
    try:
        return root / read_settings(root).reports
    except UnreadableLedger:
        return root / Store(root).load("settings").get("reports", Settings.reports.encode()).decode()


def debug_selection(root: Path, options: Options) -> None:
    from ledger.run.debugging import debug_claim

    ledger = read_ledger(root)
    name, *others = select(ledger, options.selection)
    if others:
        raise LedgerError("--debug takes the id of one claim.")
    debug_claim(ledger, ledger.claims[name], options)


@contextmanager
def _without_collection() -> Iterator[None]:
    """A large ledger is millions of objects with no cycles, which the collector would keep visiting."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _revision(root: Path) -> tuple[str | None, bool]:
    """The commit that is checked out, and whether the ledger's files differ from it."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "."]
    try:
        lines = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout.splitlines()
    except (OSError, subprocess.CalledProcessError):
        return None, False
    commit = lines[0].split()[-1].decode()
    return commit if commit.isalnum() else None, any(not line.startswith(b"#") for line in lines)
