"""The example whose theorems are all formulas."""

import json
import shutil

from click.testing import CliRunner

from ledger.cli import main


def test_its_rates_are_guaranteed_with_no_python_and_its_wrong_line_is_found(
    tmp_path, pytestconfig, monkeypatch
):
    leftovers = shutil.ignore_patterns(".ledger", "reports")
    root = shutil.copytree(pytestconfig.rootpath / "examples/descent", tmp_path / "descent", ignore=leftovers)
    monkeypatch.chdir(root)
    assert not list(root.rglob("*.py"))
    assert CliRunner().invoke(main, ["coverage", "paper.tex"]).exit_code == 0
    assert CliRunner().invoke(main, ["verify"]).exit_code == 0
    claims = {
        claim["id"]: claim for claim in json.loads((root / "reports/ledger.json").read_bytes())["claims"]
    }
    wrong = claims.pop("prop:longer")
    assert [line["result"] for line in wrong["checks"][0]["lines"]] == ["proved", "refuted", "undecided"]
    assert [(claim["verdict"], claim["trusts"]) for claim in claims.values()] == [("holds", ["kernel"])] * 5
    rechecked = CliRunner().invoke(main, ["recheck", "reports/ledger.json"])
    assert rechecked.exit_code == 0
    assert "5 certificates checked, 0 rejected" in rechecked.output
