"""One known misprint excuses no other value, and no other failure."""

import pytest

CHECKS = """
import ledger

@ledger.replay
def table(ev):
    for name, value in {"a": 0.5, "b": 0.25}.items():
        ev.reproduces(name, value)

@ledger.replay
def then_fails(ev): table(ev); ev.less(2, 1)

@ledger.replay
def then_crashes(ev): table(ev); 1 / 0

@ledger.replay
def twice(ev): table(ev); ev.reproduces("b", 0.9); ev.reproduces("b", 0.25)
"""
KNOWN = {"misprints": {"a": "It should be 0.5."}}
EXPECTED = {"expect": "refuted", "because": "Known."}
# name: the check, the reported values, further keys, and what keeps the gate from accepting it
CASES = {
    "known": ("table", {"a": 0.6, "b": 0.25}, KNOWN, None),
    "another": ("table", {"a": 0.6, "b": 0.99}, KNOWN, "also differs from the reported b"),
    "another-once": ("twice", {"a": 0.6, "b": 0.25}, KNOWN, "also differs from the reported b"),
    "mended": ("table", {"a": 0.5, "b": 0.25}, KNOWN, "`misprints` lists a"),
    "left-out": ("table", {"a": 0.6, "b": 0.25, "c": 1}, KNOWN, "no check compares the reported c"),
    "fails": ("then_fails", {"a": 0.6, "b": 0.25}, KNOWN, "ended refuted: `less`"),
    "crashes": ("then_crashes", {"a": 0.6, "b": 0.25}, KNOWN, "ZeroDivisionError"),
    "expected": ("table", {"a": 0.6, "b": 0.25}, EXPECTED, None),
    "expected-crashes": ("then_crashes", {"a": 0.6, "b": 0.25}, EXPECTED, "ZeroDivisionError"),
}


def test_exactly_the_misprints_have_to_fail(folder):
    folder.write("checks/paper.py", CHECKS)
    folder.claims(
        *(
            {"id": name, "check": f"checks.paper:{check}", "reported": reported} | keys
            for name, (check, reported, keys, _) in CASES.items()
        )
    )
    entries = folder.verify()
    for name, (*_, objection) in CASES.items():
        assert entries[name]["accepted"] == (objection is None), name
        assert (objection or "") in entries[name]["reason"]
    known = entries["known"]
    assert [known[key] for key in ("verdict", "expect", "because")] == [
        "refuted",
        "refuted",
        "It should be 0.5.",
    ]
    assert [value["matches"] for value in known["checks"][0]["values"]] == [False, True]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"misprints": {"z": "Wrong."}}, "unknown reported value 'z'"),
        ({"misprints": {"a": ""}}, "the reason is blank"),
        ({"misprints": ["a"]}, "`key: value` pairs"),
        (KNOWN | {"expect": "inconclusive", "because": "Hard."}, "expected to be refuted"),
    ],
)
def test_a_slip_in_misprints_is_a_fault(folder, keys, fault):
    folder.claims({"id": "table", "reported": {"a": 0.6}} | keys)
    assert folder.run("lint") == 2
    assert fault in folder.output
