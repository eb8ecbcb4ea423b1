"""Claims as pytest items. The checks run as `ledger verify` runs them; pytest only shows the verdicts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ledger.errors import LedgerError
from ledger.outcomes import HOLDING
from ledger.read import Claim, find_root, read_ledger
from ledger.records import Document, Entry
from ledger.report.terminal import printable
from ledger.review.pair import entries
from ledger.review.show import describe
from ledger.verify import Options, verify


class ClaimsAsTests:
    def __init__(self, config: pytest.Config) -> None:
        here = config.invocation_params.dir
        paths = [(here / argument.partition("::")[0]).resolve() for argument in config.args]
        try:
            root = config.option.ledger_root
            self._ledger = read_ledger(here / root if root else find_root(paths[0] if paths else here))
        except LedgerError as error:
            raise pytest.UsageError(printable(str(error))) from None
        self._claims: dict[Path, list[Claim]] = {}
        for claim in self._ledger.claims.values():
            self._claims.setdefault(self._ledger.root / claim.file, []).append(claim)
        self._claims = {path.resolve(): claims for path, claims in self._claims.items()}
        self._document: Document | None = None
        self._entries: dict[str, Entry] = {}
        self._folder = (self._ledger.root / self._ledger.settings.claims).resolve()
        whole = not any(path.is_relative_to(self._folder) for path in paths)
        if whole and not any(self._folder.is_relative_to(path) for path in paths):
            config.args.append(str(self._folder))
        config.addinivalue_line("markers", "claim: a claim or a hypothesis of the ledger")

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """No claim is lost to `norecursedirs`, which by default hides folders such as build/."""
        return False if collection_path.resolve().is_relative_to(self._folder) else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if claims := self._claims.get(file_path.resolve()):
            return ClaimFile.from_parent(parent, path=file_path, claims=claims, plugin=self)
        return None

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        verdict = dict(getattr(report, "user_properties", ())).get("ledger verdict")
        if verdict and report.when == "call" and report.passed:
            return "passed", ".", f"PASSED ({verdict})"
        return None

    def judge(self, item: "ClaimItem") -> tuple[Document, Entry]:
        """The first claim to run verifies all that pytest selected, so that their checks run side by side."""
        if self._document is None or not self._entries[item.name]["selected"]:
            alone = hasattr(item.config, "workerinput")  # under xdist, the others may be another worker's
            names = [item.name] if alone else [i.name for i in item.session.items if isinstance(i, ClaimItem)]
            selection = () if len(set(names)) == len(self._ledger.claims) else tuple(names)
            self._document = verify(
                self._ledger, Options(selection=selection, fresh=item.config.option.ledger_fresh)
            )
            self._entries = entries(self._document)
        return self._document, self._entries[item.name]


class ClaimFile(pytest.File):
    def __init__(self, *, claims: list[Claim], plugin: ClaimsAsTests, **node: Any) -> None:
        super().__init__(**node)
        self.claims, self.plugin = claims, plugin

    def collect(self) -> Iterator[pytest.Item]:
        for claim in self.claims:
            yield ClaimItem.from_parent(self, name=claim.id, line=claim.line, plugin=self.plugin)


class ClaimItem(pytest.Item):
    """It passes only if the claim holds. An expected verdict is an xfail, and an open hypothesis a skip."""

    def __init__(self, *, line: int, plugin: ClaimsAsTests, **node: Any) -> None:
        super().__init__(**node)
        self.line, self.plugin = line, plugin
        self.add_marker("claim")

    def runtest(self) -> None:
        document, entry = self.plugin.judge(self)
        verdict = entry["verdict"]
        self.user_properties.append(("ledger verdict", ", ".join(filter(None, [verdict, entry["grade"]]))))
        if not entry["accepted"]:
            pytest.fail(printable(describe(document, self.name)), pytrace=False)
        if verdict == "open":
            raise pytest.skip.Exception("an open hypothesis", _use_item_location=True)
        if verdict not in HOLDING:
            pytest.xfail(printable(f"{verdict}, as expected: {entry.get('because', '')}"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"claim {self.name}"
