"""No earlier run's report may pass for this one's, however this one ends."""

from collections.abc import Iterable
from pathlib import Path

from ledger.records import Document
from ledger.report.files import JSON_NAME, PAGE_NAME, is_ours, remove, write_atomically

_VERDICT_EXPORTS = {"ledger.xml": "junit", "ledger.svg": "badge"}
_LATEX_EXPORT = "ledger-macros.tex"


class Withdrawal:
    """Takes a folder's reports away before a run, since a run that is killed can tidy nothing.

    The LaTeX exports stay, because the paper does not compile without them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        names = [name for name in (JSON_NAME, PAGE_NAME, *_VERDICT_EXPORTS) if is_ours(folder / name)]
        self.had_page = JSON_NAME in names or PAGE_NAME in names
        self._exports = {name: (folder / name).read_bytes() for name in names if name in _VERDICT_EXPORTS}
        for name in names:
            remove(folder / name)

    def renew_exports(self, document: Document, *, apart_from: Iterable[str] = ()) -> None:
        """Write again each export that was there. A partial run that passes has nothing to add to them."""
        run = document["run"]
        if run["selection"] and run["passed"]:
            for name, content in self._exports.items():
                write_atomically(self.folder / name, content)
            return
        formats = {_VERDICT_EXPORTS[name] for name in self._exports}
        if not run["selection"] and is_ours(self.folder / _LATEX_EXPORT):
            formats.add("latex")
        if formats := formats.difference(apart_from):
            from ledger.report.export import export

            export(document, self.folder, sorted(formats))
