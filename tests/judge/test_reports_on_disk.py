"""Only the ledger's own files are replaced, and none of them outlives a run that failed."""

import time

import pytest

from ledger.report.files import is_ours

VERDICTS = ("ledger.json", "ledger.html", "ledger.xml", "ledger.svg")
NAMES = (*VERDICTS, "ledger-macros.tex", "ledger-table.tex")


def claim(folder, formula):
    folder.claims({"id": "a", "check": {"formula": formula}}, {"id": "b", "check": {"formula": "1 < 2"}})


@pytest.fixture
def green(folder):
    claim(folder, "1 + 1 == 2")
    assert (folder.run("verify"), folder.run("export")) == (0, 0)
    return folder


def left(folder):
    return {
        name: path.read_text("utf-8") for name in NAMES if (path := folder.root / "reports" / name).exists()
    }


@pytest.mark.parametrize("command", [["verify"], ["export", "latex", "-o", "elsewhere"]])
def test_a_red_run_renews_every_report(green, command):
    before = left(green)
    assert all(is_ours(green.root / "reports" / name) for name in NAMES)
    claim(green, "1 + 1 == 3")
    green.run(*command)
    after = left(green)
    assert all(after[name] != before[name] for name in (*VERDICTS, "ledger-table.tex"))
    assert "gate failed" in after["ledger.svg"] and "<failure" in after["ledger.xml"]


@pytest.mark.parametrize("command", ["verify", "export"])
def test_a_run_that_cannot_start_leaves_no_verdict(green, command):
    green.write("claims/all.yaml", "claims: [")
    assert green.run(command) == 2
    assert left(green).keys().isdisjoint(VERDICTS)


def test_a_ledger_whose_claims_are_gone_leaves_no_verdict(green):
    (green.root / "claims").rename(green.root / "old")
    assert green.run("verify") == 2
    assert left(green).keys().isdisjoint(VERDICTS)


def test_a_run_that_is_killed_leaves_no_verdict(green):
    green.write(
        "checks.py",
        "import ledger, time\n@ledger.symbolic\ndef a(ev): open('began', 'w'); time.sleep(60)",
    )
    green.claims({"id": "a", "check": "checks:a"})
    with green.start("verify") as process:
        while process.poll() is None and not (green.root / "began").exists():
            time.sleep(0.02)
        process.kill()
    assert left(green).keys().isdisjoint(VERDICTS)


def test_unreadable_settings_do_not_hide_the_reports_folder(folder):
    claim(folder, "1 + 1 == 2")
    folder.write("pyproject.toml", "[tool.ledger]\nreports = 'site'")
    assert folder.run("verify") == 0
    folder.write("pyproject.toml", "[tool.ledger\nreports = 'site'")
    assert folder.run("verify") == 2
    assert list((folder.root / "site").iterdir()) == []


def test_a_partial_run_that_passes_keeps_the_exports(green):
    before = left(green)
    assert green.run("verify", "b") == 0
    assert left(green)["ledger.svg"] == before["ledger.svg"]


@pytest.mark.parametrize("name", NAMES)
def test_a_file_of_the_users_is_neither_removed_nor_replaced(folder, name):
    mine = folder.write(f"reports/{name}", '{"version": 1, "run": "mine"}')
    assert folder.run("verify") == 2  # it is no ledger
    claim(folder, "1 + 1 == 2")
    assert folder.run("verify" if name in VERDICTS[:2] else "export") == 2
    assert f"{name} was not written by claim-ledger" in folder.output
    assert mine.read_text() == '{"version": 1, "run": "mine"}'
