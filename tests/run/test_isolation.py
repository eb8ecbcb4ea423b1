import os
import signal
import sys
import time

import psutil
import pytest

MISBEHAVING = """
import ctypes, multiprocessing, os, subprocess, sys, time
import ledger

def linger(**options):
    open(f"pid-{subprocess.Popen(['sleep', '600'], **options).pid}", "w").close()

@ledger.symbolic
def fine(ev):
    print("chatter"); ev.equal(sys.stdin.read(), "")
@ledger.symbolic
def crash(ev): ctypes.string_at(0)
@ledger.symbolic
def hang(ev):
    linger(start_new_session=True); ctypes.PyDLL(None).sleep(600)
@ledger.symbolic
def blow_up(ev):
    hoard = []
    while len(hoard) < 100: hoard.append(b"x" * 2**25); time.sleep(0.005)
@ledger.symbolic
def stray(ev):
    ev.equal(1, 1); linger(start_new_session=True)
@ledger.symbolic
def pool(ev):
    with multiprocessing.get_context("spawn").Pool(1) as workers: ev.equal(workers.map(abs, [-1]), [1])
"""
LEAKY = """
import random, mpmath, numpy as np
import ledger

seen = []
AT_IMPORT = random.random()

def look(ev):
    draws = [AT_IMPORT, random.random(), random.Random().random(), np.random.rand()]
    draws += [np.random.default_rng().random(), ev.rng.random()]
    ev.table("draws", [[*draws, hash("text")]])
    ev.equal([len(seen), mpmath.mp.dps], [0, 15])
    seen.append(1); mpmath.mp.dps = 3

@ledger.randomized
def first(ev): look(ev)
@ledger.randomized
def second(ev): look(ev)
"""
SLEEPER = """
import os, subprocess, time, ledger
@ledger.symbolic
def sleep(ev):
    for pid in (subprocess.Popen(["sleep", "600"], start_new_session=True).pid, os.getpid()):
        open(f"pid-{pid}", "w").close()
    time.sleep(600)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def recorded_processes(folder):
    return [int(path.name[4:]) for path in folder.root.glob("pid-*")]


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("spawn", ["false", "true"])
def test_a_misbehaving_check_costs_only_its_own_claim(folder, spawn):
    folder.write("pyproject.toml", f"[tool.ledger]\nspawn = {spawn}\nmemory_mb = 300")
    folder.write("checks/bad.py", MISBEHAVING)
    folder.write("checks/dies.py", "import os; os.abort()")
    folder.write("checks/typo.py", "def f(:")
    told = {
        "bad:crash": "SIGSEGV",
        "bad:hang": "timed out after 2 s",
        "bad:blow_up": "memory limit of 300 MB",
        "bad:stray": "left a process running",
        "bad:absent": "no function 'absent'",
        "bad:linger": "not marked as a check",
        "dies:f": "SIGABRT",
        "typo:f": "SyntaxError",
        "nowhere:f": "there is no module checks.nowhere",
    }
    names = [*told, "bad:fine", "bad:pool"]
    folder.claims(
        *({"id": name, "check": f"checks.{name}", "timeout": 2 if "hang" in name else 99} for name in names)
    )
    entries = folder.verify("--jobs", "2")
    for name, words in told.items():
        assert entries[name]["verdict"] == "error"
        assert words in entries[name]["reason"]
    assert entries["bad:fine"]["verdict"] == entries["bad:pool"]["verdict"] == "holds"
    assert "chatter" not in folder.output
    assert len(recorded_processes(folder)) == 2
    wait_for(lambda: not any(map(alive, recorded_processes(folder))))


def test_a_check_sees_the_same_world_however_it_is_run(folder):
    def draws(*arguments):
        entry = folder.verify("--fresh", *arguments)["second"]
        assert entry["verdict"] == "holds"
        return entry["checks"][0]["tables"][0]["rows"][0]

    folder.write("leaky.py", LEAKY)
    folder.claims(*({"id": name, "check": f"leaky:{name}"} for name in ("first", "second")))
    alone = draws("second")
    assert draws("--jobs", "1") == alone
    assert not set(draws("--seed", "1")[:6]) & set(alone)
    folder.write("pyproject.toml", "[tool.ledger]\nspawn = true")
    assert draws() == alone


def test_a_module_that_cannot_be_forked_still_isolates_its_checks(folder):
    checks = "".join(f"@ledger.symbolic\ndef {name}(ev): look(ev)\n" for name in "ab")
    folder.write("started.py", f"import jax.numpy as jnp, ledger\nONES = jnp.ones(3)\n{checks}"
                 "def look(ev): ev.equal([int((ONES @ ONES)), str(ONES.dtype)], [3, 'float64'])")  # fmt: skip
    folder.write("opened.py", f"import ledger\nFILE = open('opened.py')\n{checks}"
                 "def look(ev): ev.equal(FILE.read(6), 'import')")  # fmt: skip
    folder.claims(*({"id": f"{m}.{f}", "check": f"{m}:{f}"} for m in ("started", "opened") for f in "ab"))
    assert {entry["verdict"] for entry in folder.verify("--jobs", "1").values()} == {"holds"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_run_stops_everything_and_leaves_no_file(folder, stop):
    folder.write("sleeper.py", SLEEPER)
    folder.claims({"id": "a", "check": "sleeper:sleep"})
    folder.environment["TMPDIR"] = str(folder.root)
    process = folder.start("verify", before="signal.signal(signal.SIGINT, signal.SIG_DFL)")
    wait_for(lambda: len(recorded_processes(folder)) == 2)
    os.kill(process.pid, stop)
    output = process.communicate(timeout=60)[0]
    wait_for(lambda: not any(map(alive, recorded_processes(folder))))
    assert list((folder.root / "reports").iterdir()) == []
    if stop != signal.SIGKILL:
        assert (process.returncode, output) == (130, "Interrupted.\n")
        assert list(folder.root.glob("ledger-*")) == []


def test_a_module_can_configure_a_library_before_it_imports_it(folder):
    source = (
        "import os, ledger\nos.environ['SYMPY_GROUND_TYPES'] = 'python'\nimport sympy\n@ledger.symbolic\n"
    )
    folder.write("c.py", source + "def f(ev): ev.equal(sympy.external.gmpy.GROUND_TYPES, 'python')")
    folder.claims({"id": "a", "check": "c:f"})
    assert folder.verify()["a"]["verdict"] == "holds"


def test_the_parent_imports_neither_the_checks_nor_their_libraries(folder):
    folder.write("leaky.py", LEAKY)
    folder.claims({"id": "a", "check": ["leaky:first", {"formula": "sin(pi) == 0"}]})
    assert folder.verify(python=["-X", "importtime"])["a"]["verdict"] == "holds"
    imported = {line.rpartition("|")[2].strip() for line in folder.output.splitlines()}
    assert "yaml" in imported
    assert not imported & {"leaky", "jax", "sympy", "flint", "mpmath"}


def test_a_check_runs_under_the_debugger(folder):
    folder.write("c.py", "import ledger\n@ledger.symbolic\ndef f(ev):\n    n = 6 * 7\n    ev.equal(n, 0)\n")
    folder.claims({"id": "a", "check": "c:f"})
    folder.run("verify", "a", "--debug", typed="next\np n + 100\ncontinue\np n + 200\nquit\n")
    assert "142" in folder.output
    assert "42 is not 0" in folder.output
    assert "242" in folder.output
    folder.claims({"id": "a", "check": "c:g"})
    folder.run("verify", "a", "--debug")
    assert "c has no function 'g'" in folder.output and "Traceback" not in folder.output


@pytest.mark.parametrize("spawn", ["false", "true"])
def test_a_check_is_never_taken_from_another_package_of_the_same_name(folder, new_folder, spawn):
    check = "import ledger\n@ledger.numeric\ndef f(ev): ev.equal(1, {})\n".format
    other = new_folder()
    other.write("checks/__init__.py", "")
    other.write("checks/facts.py", check(1))
    folder.environment["PYTHONPATH"] = os.pathsep.join([str(other.root), *sys.path])
    folder.write("pyproject.toml", f"[tool.ledger]\nspawn = {spawn}")
    folder.write("checks/facts.py", check(2))
    folder.write("time.py", check(1))
    folder.claims({"id": "own", "check": "checks.facts:f"}, {"id": "hidden", "check": "time:f"})
    entries = folder.verify()
    assert entries["own"]["verdict"] == "refuted"
    assert "time.py is hidden by another module" in entries["hidden"]["reason"]


def test_a_python_whose_pools_cannot_be_shut_down_gives_a_clear_error(folder):
    folder.write(
        "checks.py",
        """
        import ledger, multiprocessing, threading

        @ledger.symbolic
        def a(ev):
            del threading._shutdown
            ev.less(1, 2)
        """,
    )
    folder.claims({"id": "a", "check": "checks:a"})
    assert "cannot shut down pools in this version of Python" in folder.verify()["a"]["reason"]
