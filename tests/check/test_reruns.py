"""A check that reads `ev.reported` runs again with other numbers: seldom, and leaving no trace."""

CHECKS = """
import ledger
from pathlib import Path

def count(name):
    with open(name, "a") as runs: runs.write("x")

@ledger.replay
def writes(ev):
    Path("summary.txt").write_text(ev.reported["a"])
    for name, typed in ev.reported.items(): ev.close({"a": 0.931, "b": 12.0}[name], float(typed), rtol=0.01)
    count("writes")

@ledger.replay
def reads_afterwards(ev):
    ev.reproduces("a", 0.931); ev.reproduces("b", 12)
    print(dict(ev.reported))
    count("reads_afterwards")
"""


def test_files_end_with_the_true_numbers_after_few_runs(folder):
    folder.write("checks/paper.py", CHECKS)
    runs = {"writes": 3, "reads_afterwards": 1}
    reported = {"a": "0.93", "b": "12"}
    folder.claims(*({"id": name, "check": f"checks.paper:{name}", "reported": reported} for name in runs))
    assert [entry["verdict"] for entry in folder.verify().values()] == ["holds", "holds"]
    assert (folder.root / "summary.txt").read_text() == "0.93"
    assert {name: len((folder.root / name).read_text()) for name in runs} == runs
