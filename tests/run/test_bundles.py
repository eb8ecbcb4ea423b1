"""Large ledgers are read in forks and decided in bundles. Neither may change a verdict or hide a fault."""

import subprocess
import sys

import pytest

from ledger.run.bundles import Bundles
from ledger.run.execution import execute
from ledger.run.jobs import Context, Job


def formula(text, timeout=60):
    return Job("formula", text, timeout, {"formula": [text]})


def replies(jobs, root):
    batches = execute(jobs, Context(str(root), (".",), 0, 4096, False), 2, None)
    done = [pair for batch in batches for pair in batch]
    assert len(done) == len(jobs)
    return [dict(done)[job].reply for job in jobs]


def test_each_bundled_formula_gets_its_own_result(tmp_path):
    jobs = [formula(f"{n} + 1 == {n + 1 + (n % 97 == 0)}") for n in range(601)]
    assert len(Bundles(jobs).jobs) == 201
    found = [(reply["result"]["check"], reply["result"]["outcome"]) for reply in replies(jobs, tmp_path)]
    assert found == [(job.target, "passed" if n % 97 else "refuted") for n, job in enumerate(jobs)]


def test_a_formula_that_fails_its_bundle_takes_no_other_with_it(tmp_path):
    jobs = [formula("1 +" if n == 7 else f"{n} < {n + 1}") for n in range(400)]
    assert [n for n, reply in enumerate(replies(jobs, tmp_path)) if "result" not in reply] == [7]


def test_a_fault_in_any_file_of_a_large_ledger_stops_lint_and_verify(folder):
    padding = "#" * 60_000
    for n in range(4):
        claim = f"{{id: c{n}, status: proved, statement: S, check: {{formula: '{'y' if n else 1} == 1'}}}}"
        folder.write(f"claims/{n}.yaml", f"{padding}\nclaims: [{claim}]")
    (folder.root / ".ledger").mkdir()
    for command in ("lint", "lint", "verify", "verify --fresh"):
        assert folder.run(*command.split()) == 2
        places = [line.split(":2:")[0] for line in folder.output.splitlines() if "Undeclared symbol" in line]
        assert places == [f"claims/{n}.yaml" for n in (1, 2, 3)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fork_that_fails_leaves_its_items_out():
    program = """
import os
from ledger.read.forking import in_forks
os.sched_getaffinity = lambda _: {0, 1}
print(sorted(in_forks(str.upper, "abc").values()), in_forks({"a": "A", "c": "C"}.__getitem__, "abc"))
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert printed == "['A', 'B', 'C'] {'a': 'A', 'c': 'C'}\n"
