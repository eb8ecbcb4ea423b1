"""A real Dask scheduler and workers, on loopback."""

import json
import shutil
import subprocess
import sys
import time

import pytest

CHECKS = """
import ctypes, os, time, ledger

@ledger.shared
def draw(rng): return rng.random()
@ledger.randomized
def true(ev): ev.table("draws", [[draw(), ev.rng.random()]]); ev.less(draw(), 1)
@ledger.symbolic
def false(ev): ev.equal(1, 2)
@ledger.symbolic
def crash(ev): ctypes.string_at(0)
@ledger.symbolic
def slow(ev):
    if "WORKER" in os.environ and not os.path.exists("stalled"):
        with open("stalling", "w") as note: note.write(os.environ["WORKER"])
        os.rename("stalling", "stalled"); time.sleep(600)
    ev.equal(1, 1)
"""


def wait_for(path):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return path.read_text()


@pytest.fixture
def dask(folder, tmp_path):
    processes = {}

    def start(name, *arguments, **variables):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes[name] = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *common],
            cwd=tmp_path,
            env=folder.environment | {"WORKER": name, "TMPDIR": str(tmp_path)} | variables,
            stderr=subprocess.DEVNULL,
        )
        return processes[name]

    yield start
    for process in processes.values():
        process.kill()
        process.wait()


def test_a_cluster_gives_a_local_run_s_verdicts(folder, dask, tmp_path):
    def findings(entries):
        return {name: (entry["verdict"], entry["checks"][0].get("tables")) for name, entry in entries.items()}

    def worker(name, **variables):
        return dask(name, "worker", address, "--name", name, "--no-nanny", "--nthreads", "1", **variables)

    dask("scheduler", "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    folder.write("checks.py", CHECKS)
    claims = [{"id": name, "check": f"checks:{name}"} for name in ("slow", "true", "false", "crash")]
    folder.claims(*claims, {"id": "formula", "check": {"formula": "2 + 2 == 4"}})
    local = findings(folder.verify())
    address = json.loads(wait_for(tmp_path / "scheduler.json"))["address"]

    shutil.copytree(folder.root, tmp_path / "old")
    (tmp_path / "old/checks.py").write_text(CHECKS.replace("equal(1, 2)", "equal(1, 1)"))
    outdated = worker("outdated", LEDGER_ROOT=str(tmp_path / "old"))
    assert folder.run("verify", "--fresh", "--scheduler", address) == 2
    assert "Refused the worker outdated" in folder.output
    assert "sources differ" in folder.output
    outdated.terminate()
    outdated.wait()

    workers = {name: worker(name) for name in ("one", "two")}
    run = folder.start("verify", "--fresh", "--scheduler", address)
    workers[wait_for(folder.root / "stalled")].kill()
    output = run.communicate(timeout=240)[0]
    assert run.returncode == 1, output
    report = json.loads((folder.root / "reports/ledger.json").read_text())
    assert findings({entry["id"]: entry for entry in report["claims"]}) == local


def test_faults_are_planted_on_a_cluster(folder, dask, tmp_path):
    dask("scheduler", "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    address = json.loads(wait_for(tmp_path / "scheduler.json"))["address"]
    dask("one", "worker", address, "--no-nanny", "--nthreads", "2")
    folder.write("model.py", "def total(a, b): return a + b")
    folder.write(
        "checks.py", "import ledger, model\n@ledger.symbolic\ndef a(ev): ev.equal(model.total(2, 3), 5)"
    )
    folder.claims({"id": "a", "check": "checks:a"})
    assert folder.run("mutate", "--scheduler", address) == 0, folder.output
    assert "a: refuted 2 of 2 faults" in folder.output
