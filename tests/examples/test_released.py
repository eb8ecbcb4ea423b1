"""`released/` is the stickers ledger of version 0.1.0, with the report that it wrote. Never edit it."""

import json
import shutil
from pathlib import Path

from click.testing import CliRunner

from ledger.cli import main

RELEASED = Path(__file__).parent / "released"
REPORT = RELEASED / "ledger.json"


def ledger(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def verdicts(report):
    document = json.loads(report.read_bytes())
    return {entry["id"]: entry["verdict"] for entry in document["claims"] + document["hypotheses"]}


def test_it_keeps_its_verdicts_and_its_report_is_replaced(tmp_path):
    root = shutil.copytree(RELEASED, tmp_path / "stickers")
    (root / "reports").mkdir()
    report = Path(shutil.copy(REPORT, root / "reports"))
    assert ledger("--root", root, "verify").exit_code == 0
    assert report.read_bytes() != REPORT.read_bytes()
    assert verdicts(report) == verdicts(REPORT)


def test_its_report_is_exported(tmp_path):
    assert ledger("export", "--from", REPORT, "-o", tmp_path).exit_code == 0
    assert (tmp_path / "ledger.xml").read_text("utf-8").count("<testcase ") == len(verdicts(REPORT))
    assert "8 of 10 hold as stated" in (tmp_path / "ledger.svg").read_text("utf-8")
    assert "Missing one" in (tmp_path / "ledger-table.tex").read_text("utf-8")


def test_recheck_confirms_none_of_its_guarantees_and_rejects_none():
    result = ledger("recheck", REPORT)
    assert result.exit_code == 0
    assert "0 certificates checked, 0 rejected, 4 without one." in result.stdout
