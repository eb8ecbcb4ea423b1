"""`ledger recheck`, as a referee runs it on a stranger's report."""

import copy
import json
import multiprocessing
import os

import pytest

from ledger.errors import LedgerError
from ledger.review import recheck as module
from ledger.review.recheck import describe, recheck

CUBE = {
    "for": {"x": "real"},
    "let": {"c(u)": "u**3"},
    "given": ["0 <= x <= 1"],
    "formula": "c(x) <= 3 - x",
}
CHECK = """
    from pathlib import Path

    from ledger import symbolic

    Path("imported").touch()

    @symbolic(complete=True)
    def two(ev):
        ev.equal(1 + 1, 2)
"""
needs_fork = pytest.mark.skipif(
    multiprocessing.get_start_method() != "fork", reason="the worker has to inherit a stand-in"
)


@pytest.fixture(scope="module")
def published(new_folder):
    author = new_folder()
    author.claims(
        {"id": "cube", "check": CUBE},
        {"id": "lines", "check": {"for": {"y": [0, 1]}, "formula": ["y >= 0", "Abs(y) == y"]}},
    )
    assert author.run("verify") == 0, author.output
    return json.loads((author.root / "reports/ledger.json").read_text(encoding="utf-8"))


@pytest.fixture
def report(published):
    return copy.deepcopy(published)


def cube_of(report):
    entry = next(entry for entry in report["claims"] if entry["id"] == "cube")
    return entry, entry["checks"][0]


def run(folder, report, **options):
    folder.write("ledger.json", json.dumps(report))
    return folder.run("recheck", "ledger.json", **options)


def results(folder, report):
    return {found.claim: found for found in recheck(folder.write("ledger.json", json.dumps(report)))}


def test_a_report_alone_is_confirmed_with_no_search_and_none_of_the_authors_code(folder, report):
    folder.write("checks/mine.py", CHECK)
    entry, _ = cube_of(report)
    coded = {"check": "checks.mine:two", "grade": "exact", "trusts": ["code"]}
    report["claims"].append(entry | {"id": "coded\x1b[2J", "trusts": ["code"], "checks": [coded]})
    assert run(folder, report, python=["-X", "importtime"]) == 0, folder.output
    assert "cube: c(x) <= 3 - x | for x: real | let c(u) = u**3 | given 0 <= x <= 1" in folder.output
    assert "lines: y >= 0; Abs(y) == y | for y: [0, 1]" in folder.output
    assert "it trusts code" in folder.output
    assert "\x1b" not in folder.output
    assert folder.output.endswith("2 certificates checked, 0 rejected, 1 without one.\n")
    imported = {line.rpartition("|")[2].strip() for line in folder.output.splitlines()}
    assert "ledger.formula.kernel.check" in imported
    unwanted = ("checks", "sympy", "z3", "numpy", *(f"ledger.formula.{x}" for x in ("tac", "orac", "refute")))
    assert not [name for name in imported if name.startswith(unwanted)]
    assert not (folder.root / "imported").exists()


def test_a_tampered_report_exits_1(folder, report):
    cube_of(report)[1]["typed"]["given"] = ["0 <= x <= 2"]
    assert run(folder, report) == 1
    assert "These do NOT check:\n  cube: " in folder.output


@pytest.mark.parametrize("text", [None, "{", '{"version": 1, "run": {}}'])
def test_what_is_no_report_exits_2(folder, text):
    if text:
        folder.write("ledger.json", text)
    assert folder.run("recheck", "ledger.json") == 2
    assert "Traceback" not in folder.output


def test_a_report_of_the_first_release_lists_its_guarantees_as_unchecked(folder, report):
    for entry in report["claims"]:
        entry.pop("trusts")
        entry["checks"] = [{"check": "x == x", "grade": "exact", "domains": {"x": "real"}}]
    assert run(folder, report) == 0
    assert "cube: it does not say what it trusts" in folder.output
    assert folder.output.endswith("0 certificates checked, 0 rejected, 2 without one.\n")


def restated(check, formula):
    check["check"], check["typed"]["formula"] = formula, [formula]


TAMPERINGS = {
    "the formula": lambda entry, check: restated(check, "c(x) <= 1 - x"),
    "the formula on show": lambda entry, check: check.update(check="c(x) <= 1 - x"),
    "an unreadable formula": lambda entry, check: restated(check, "c(x) <="),
    "a hypothesis": lambda entry, check: check["typed"].pop("given"),
    "a definition": lambda entry, check: check["typed"]["let"].update({"c(u)": "3*u**3"}),
    "a kind that is no text": lambda entry, check: check["typed"]["for"].update(x=3),
    "no typed formula": lambda entry, check: check.pop("typed"),
    "no steps": lambda entry, check: check["certificate"].update(steps=[]),
    "no terms": lambda entry, check: check["certificate"].update(terms=[]),
    "no certificate": lambda entry, check: check.pop("certificate"),
    "no check": lambda entry, check: entry.update(checks=[]),
    "a check that hides": lambda entry, check: entry.update(checks=[{"check": "1 == 2", "trusts": ["z3"]}]),
    "only a crosscheck": lambda entry, check: entry.update(checks=[{"check": "a:b", "crosscheck": True}]),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_tampering_rejects_that_claim_and_no_other(folder, report, name):
    TAMPERINGS[name](*cube_of(report))
    found = results(folder, report)
    assert (found["cube"].result, found["lines"].result) == ("rejected", "confirmed")


def test_a_line_that_an_oracle_proved_is_named_as_unchecked(folder, report):
    entry, check = cube_of(report)
    check["typed"]["formula"].append("x**5 + 1/2 >= x**2")
    check["check"] = "; ".join(check["typed"]["formula"])
    entry["trusts"] = check["trusts"] = ["kernel", "z3"]
    assert results(folder, report)["cube"][1:] == ("uncertified", "it trusts z3 for line 2")


def test_a_file_that_is_too_large_is_not_read(folder, report, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", 100)
    with pytest.raises(LedgerError, match="more than any ledger's report"):
        results(folder, report)


def spin(*_):
    while True:
        pass


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    ("stand_in", "limits"),
    [(spin, {"MAX_SECONDS": 0.05}), (spin, {"MAX_MEMORY": -(10**12)}), (lambda *_: os._exit(1), {})],
    ids=["time", "memory", "crash"],
)
def test_a_check_that_escapes_the_kernels_count_is_stopped(folder, report, monkeypatch, stand_in, limits):
    for name, value in {"check_certificate": stand_in, **limits}.items():
        monkeypatch.setattr(module, name, value)
    assert [found[1:] for found in results(folder, report).values()] == [
        ("rejected", "checking it ran out of time or memory"),
        ("rejected", "checking stopped before it"),
    ]
    assert not multiprocessing.active_children()


def test_a_scrambled_report_gets_an_answer_and_never_confirms_a_falsehood(folder, published, generator):
    junk = [None, 0, -1, 1.5, True, "", "kernel", "exact", [], {}, [[]], [0], ["kernel"], {"x": None}]
    for _ in generator.rounds(30):
        report = copy.deepcopy(published)
        entry, check = cube_of(report)
        restated(check, "c(x) <= 1 - x")
        holder = generator.pick([report, entry, check, check, check["typed"], check["certificate"]])
        holder[generator.pick(sorted(holder))] = generator.pick(junk)
        try:
            found = results(folder, report)
        except LedgerError:
            continue
        assert "rejected" in describe(list(found.values()))
        assert "cube" not in found or found["cube"].result != "confirmed"
