"""The tutorial, step by step, on a copy of its ledger."""

import json
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from ledger.cli import main
from ledger.read import read_ledger


@pytest.fixture
def root(tmp_path, pytestconfig, monkeypatch):
    leftovers = shutil.ignore_patterns(".ledger", "reports", "__pycache__")
    folder = shutil.copytree(
        pytestconfig.rootpath / "examples/stickers", tmp_path / "stickers", ignore=leftovers
    )
    monkeypatch.chdir(folder)
    return folder


def ledger(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_the_claims_are_those_that_import_drafts(root):
    assert ledger("coverage", "paper.tex").exit_code == 0
    finished = read_ledger(root)
    shutil.rmtree(root / "claims")
    assert ledger("import", "paper.tex").exit_code == 0
    keys = ("id", "status", "statement", "uses", "assumes", "cites")
    drafted, shipped = (
        [[getattr(claim, key) for key in keys] for claim in each.claims.values()]
        for each in (read_ledger(root), finished)
    )
    assert drafted == shipped


def test_it_verifies_and_a_slip_in_its_library_shows_in_review(root):
    assert ledger("verify").exit_code == 0
    claims = json.loads((root / "reports/ledger.json").read_text("utf-8"))["claims"]
    assert len(claims) == 11
    assert {claim["status"] for claim in claims} == {"proved", "imported", "conditional", "empirical"}
    kinds = {check["kind"] for claim in claims for check in claim["checks"]}
    assert kinds == {"symbolic", "numeric", "randomized", "replay", "formula"}
    exceptions = {claim["id"]: claim["verdict"] for claim in claims if claim["verdict"] != "holds"}
    assert exceptions == {"prop:halves": "refuted", "cor:cost": "holds-if"}

    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--message=Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    for name, old, new in (
        ("src/album.py", "second - first**2", "second - first**2 - first"),
        ("checks/stickers.py", "digits=30)\ndef basel", "digits=12)\ndef basel"),
    ):
        (root / name).write_text((root / name).read_text().replace(old, new))
    result = ledger("diff", "HEAD")
    assert result.exit_code == 1
    assert "`thm:variance`: holds → **refuted**" in result.stdout
    assert "`cor:spread`, by `thm:variance` (refuted)" in result.stdout
    assert "30 → 12 digits" in result.stdout


def test_a_mistyped_cell_and_a_reworded_lemma_are_caught(root):
    def replace(name, old, new):
        (root / name).write_text((root / name).read_text().replace(old, new))

    replace("paper.tex", "27.9", "29.7")
    replace("paper.tex", r"x \le e^", "x < e^")
    output = ledger("verify", "tab:albums", "lem:miss").output
    assert "Large, Unfinished is reported as 29.7%" in output
    assert "outdated  lem:miss" in output and r"[-\le-] {+<+}" in output
    replace("claims/paper.yaml", "x <= exp", "x < exp")
    assert ledger("accept", "lem:miss").exit_code == 0
    assert "refuted  lem:miss" in ledger("verify", "lem:miss").output
