"""A run's findings in other formats: JUnit XML for CI, a badge for a README, and LaTeX for the paper."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ledger.errors import LedgerError
from ledger.records import Document
from ledger.report.export import badge, junit, latex
from ledger.report.files import refuse_foreign, write_atomically

__all__ = ["FORMATS", "export"]

FORMATS: dict[str, dict[str, Callable[[Document], str]]] = {
    "junit": {"ledger.xml": junit.report},
    "badge": {"ledger.svg": badge.badge},
    "latex": {"ledger-macros.tex": latex.macros, "ledger-table.tex": latex.table},
}


def export(document: Document, folder: Path, formats: Sequence[str]) -> list[Path]:
    """Write the files of each format into `folder`, and return their paths."""
    for name in formats:
        if name not in FORMATS:
            raise LedgerError(f"There is no format '{name}'. Choose among {', '.join(FORMATS)}.")
    texts = {folder / file: write(document) for name in formats for file, write in FORMATS[name].items()}
    refuse_foreign(texts)
    for path, text in texts.items():
        write_atomically(path, text.encode())
    return list(texts)
