"""`lean`, with real Lean 4. Run by `nox -s lean`."""

import pytest

pytestmark = pytest.mark.lean

LAKEFILE = """
name = "paper"
defaultTargets = ["Paper"]

[[lean_lib]]
name = "Paper"
srcDir = "src"
globs = ["Paper.*"]
"""
BASIC = """
namespace Paper
theorem swap (a b : Nat) : a + b = b + a := by omega
theorem middle (p : Prop) : p ∨ ¬p := Classical.em p
theorem gap : 1 = 2 := sorry
theorem on_gap : 2 = 1 := gap.symm
axiom wish : False
theorem on_wish : 0 = 1 := wish.elim
theorem compiled : 10 * 10 = 100 := by native_decide
def statement : Prop := 1 = 2
end Paper
"""
VERDICTS = {
    "swap": "holds",
    "middle": "holds",
    "on_gap": "inconclusive",
    "on_wish": "inconclusive",
    "wish": "inconclusive",
    "compiled": "inconclusive",
    "hidden_gap": "inconclusive",
    "statement": "error",
    "absent": "error",
    "broken": "error",
    "twice": "error",
}


@pytest.fixture(scope="module")
def project(new_folder):
    folder = new_folder()
    folder.write("formal/lakefile.toml", LAKEFILE)
    folder.write("formal/src/Paper.lean", "import Paper.Basic")
    folder.write("formal/src/Paper/Basic.lean", BASIC)
    folder.write("formal/src/Paper/Broken.lean", "theorem Paper.broken : 1 = 2 := rfl")
    folder.write("formal/src/Paper/Hidden.lean", "module\npublic theorem Paper.hidden_gap : 1 = 2 := sorry")
    folder.write("formal/src/Paper/Draft.lean", "theorem Paper.twice : 1 = 1 := rfl")
    folder.write("formal/src/Paper/Final.lean", "theorem Paper.twice : 1 = 2 := sorry")
    folder.claims(
        {"id": "chosen", "check": {"lean": "Paper.twice", "module": "Paper.Draft"}, "timeout": 900},
        *({"id": name, "check": {"lean": f"Paper.{name}"}, "timeout": 900} for name in VERDICTS),
        {"id": "numbers", "check": {"lean": "Paper.swap"}, "reported": {"x": "1"}, "timeout": 900},
    )
    return folder


@pytest.fixture(scope="module")
def entries(project):
    return project.verify()


def test_only_a_theorem_on_the_standard_axioms_holds(entries):
    assert {name: entries[name]["verdict"] for name in VERDICTS} == VERDICTS
    assert (entries["swap"]["grade"], entries["swap"]["trusts"]) == ("exact", ["lean"])
    assert entries["chosen"]["verdict"] == "holds"


def test_the_reason_names_the_gap(entries):
    assert "a `sorry`" in entries["on_gap"]["reason"]
    assert "the axiom Paper.wish" in entries["on_wish"]["reason"]
    assert "is a definition" in entries["statement"]["reason"]
    assert "Broken.lean:1" in entries["broken"]["checks"][0]["output"]


def test_a_theorem_compares_no_reported_value(entries):
    assert entries["numbers"]["verdict"] == "vacuous"


def test_the_report_shows_the_statement(project, entries):
    assert "Paper.swap (a b : Nat) : a + b = b + a" in (project.root / "reports/ledger.html").read_text(
        "utf-8"
    )


def test_an_earlier_build_does_not_outlive_its_proof(project, entries):
    project.write("formal/src/Paper/Basic.lean", BASIC.replace("by omega", "sorry"))
    assert project.verify("swap")["swap"]["verdict"] == "inconclusive"
    project.write("formal/src/Paper/Basic.lean", "-- theorem swap is gone")
    assert project.verify("swap")["swap"]["verdict"] == "error"
