import pytest

TRUE, FALSE = {"formula": "1 + 1 == 2"}, {"formula": "1 + 1 == 3"}


def verdicts(entries):
    return {name: entry["verdict"] for name, entry in entries.items()}


def test_verdicts_follow_the_graph(folder):
    folder.claims(
        {"id": "false", "check": [TRUE, FALSE]},
        {"id": "child", "check": TRUE, "uses": "false"},
        {"id": "grandchild", "check": TRUE, "uses": "child"},
        {"id": "bystander", "check": TRUE, "see": "false"},
        {"id": "bare"},
        {"id": "on-bare", "check": TRUE, "uses": "bare"},
        {"id": "if", "status": "conditional", "check": TRUE, "assumes": "hope"},
        {"id": "heir", "status": "conditional", "check": TRUE, "uses": "if"},
        {"id": "let-down", "status": "conditional", "check": TRUE, "assumes": "dashed"},
        {"id": "unreplayed", "status": "empirical", "check": TRUE, "reported": {"n": "3"}},
        hypotheses=[{"id": "hope", "check": TRUE}, {"id": "dashed", "check": FALSE}],
    )
    entries = folder.verify()
    assert verdicts(entries) == {
        "false": "refuted",
        "child": "undermined",
        "grandchild": "undermined",
        "bystander": "holds",
        "bare": "unchecked",
        "on-bare": "undermined",
        "if": "holds-if",
        "heir": "holds-if",
        "let-down": "undermined",
        "unreplayed": "vacuous",
        "hope": "open",
        "dashed": "refuted",
    }
    assert (entries["grandchild"]["undermined_by"], entries["grandchild"]["grade"]) == (["false"], "exact")
    assert entries["heir"]["open_hypotheses"] == ["hope"]
    assert folder.status == 1
    assert "witness:" in folder.output
    assert "rerun: ledger verify false" in folder.output


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ({"check": TRUE}, 0),
        ({"check": FALSE}, 1),
        ({}, 1),
        ({"check": FALSE, "expect": "refuted", "because": "An erratum."}, 0),
        ({"check": FALSE, "expect": "inconclusive", "because": "Hard."}, 1),
        ({"check": [FALSE, "absent:f"], "expect": "refuted", "because": "An erratum."}, 1),
        ({"check": TRUE, "expect": "refuted", "because": "An erratum."}, 1),
    ],
)
def test_the_gate(folder, claim, status):
    folder.claims({"id": "a"} | claim)
    assert folder.run("verify") == status


def test_a_selection_runs_what_it_uses_and_is_judged_alone(folder):
    folder.claims(
        {"id": "base", "check": TRUE},
        {"id": "x.1", "check": TRUE, "uses": "base"},
        {"id": "y", "check": FALSE},
    )
    assert verdicts(folder.verify("x.*")) == {"base": "holds", "x.1": "holds", "y": "unchecked"}
    assert folder.status == 0
    assert folder.run("verify", "bsae") == 2
    assert "Did you mean 'base'" in folder.output


def test_an_unreadable_ledger_leaves_no_earlier_report(folder):
    folder.claims({"id": "a", "check": TRUE})
    folder.verify()
    folder.claims({"id": "a", "check": TRUE, "uses": "b"})
    assert folder.run("verify") == 2
    assert "Traceback" not in folder.output
    assert list((folder.root / "reports").iterdir()) == []


def test_a_chain_of_five_thousand(folder):
    links = ({"id": f"c{n}", "check": TRUE, "uses": f"c{n - 1}"} for n in range(4999, 0, -1))
    folder.claims(*links, {"id": "c0", "check": FALSE})
    assert folder.verify()["c4999"]["undermined_by"] == ["c0"]


def test_a_message_cannot_drive_the_terminal(folder):
    folder.write(
        "c.py", "import ledger\n@ledger.symbolic\ndef f(ev): ev.inconclusive('\\x1b]0;x\\n::error::y')"
    )
    folder.claims({"id": "a", "check": "c:f"})
    folder.verify()
    assert "\\x1b]0;x\n  : :error::y" in folder.output


def test_an_export_verifies_unless_it_is_given_a_report(folder):
    def junit(*arguments):
        assert folder.run("export", "junit", *arguments) == 0
        return next((folder.root / "reports").glob("*.xml")).read_text()

    folder.claims({"id": "a", "check": TRUE})
    folder.verify()
    folder.write("green.json", (folder.root / "reports/ledger.json").read_text("utf-8"))
    folder.claims({"id": "a", "check": FALSE})
    assert "<failure" in junit()
    assert "<failure" not in junit("--from", "green.json")
    assert folder.run("export", "--from", "claims/all.yaml") == 2
    folder.write("cut.json", '{"version": 1, "run": {}}')
    assert folder.run("export", "--from", "cut.json") == 2


def test_long_lists_of_inherited_causes_are_cut_and_counted(folder):
    true = {"check": {"formula": "1 + 1 == 2"}, "status": "conditional"}
    links = [
        {"id": f"c{n}", "uses": [f"l{n}", *(f"c{m}" for m in range(max(0, n - 2), n))], "assumes": [f"h{n}"]}
        | true
        for n in range(60)
    ]
    folder.claims(
        *({"id": f"l{n}"} for n in range(60)), *links, hypotheses=[{"id": f"h{n}"} for n in range(60)]
    )
    last = folder.verify()["c59"]
    assert (last["undermined_by"][0], len(last["undermined_by"]), last["more_causes"]) == ("l59", 20, 40)
    assert (last["open_hypotheses"][0], last["more_hypotheses"]) == ("h59", 40)
    assert last["reason"].endswith("and 55 more")
