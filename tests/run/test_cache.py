import os
import random
import shutil
import sqlite3
from importlib.util import find_spec
from pathlib import Path
from time import sleep

import pytest

# name: an expression that is 1 until its input is edited to 2, and that input
READERS = {
    "data": ("int(open('data.txt').read())", "data.txt", "{}"),
    "constant": ("constants.N", "constants.py", "N = {}"),
    "attribute": ("__import__('model').Model.n", "src/model.py", "class Model: n = {}"),
    "outside": ("__import__('outside').N", "../outside/outside.py", "N = {}"),
    "script": ("int(subprocess.check_output([sys.executable, 'script.py']))", "script.py", "print({})"),
    "array": ("int(__import__('numpy').loadtxt('array.txt'))", "array.txt", "{}"),
    "by_path": ("__import__('runpy').run_path('by_path.py')['N']", "by_path.py", "N = {}"),
    "at_import": ("AT_IMPORT", "early.txt", "{}"),
}
# name: an expression that is 1 until this file appears
PROBES = {
    "exists": ("1 + os.path.exists('flag')", "flag"),
    "is_file": ("1 + pathlib.Path('flag2').is_file()", "flag2"),
    "access": ("1 + os.access('flag3', os.R_OK)", "flag3"),
    "listing": ("len(os.listdir('listed'))", "listed/new"),
    "globbed": ("len(list(pathlib.Path('globbed').rglob('*.csv')))", "globbed/deep/new.csv"),
    "optional": ("1 + bool(importlib.util.find_spec('optional'))", "optional.py"),
    "shadowed": ("1 + (not hasattr(__import__('colorsys'), 'rgb_to_hsv'))", "src/colorsys.py"),
}
OTHERS = {"variable": "int(os.environ.get('KNOB', 1))", "bystander": "1"}
EXPRESSIONS = {name: case[0] for name, case in (READERS | PROBES).items()} | OTHERS


def module(expressions, prelude=""):
    checks = (
        f"@ledger.symbolic\ndef {name}(ev): ev.equal({value}, 1)\n" for name, value in expressions.items()
    )
    return f"import importlib.util, os, pathlib, subprocess, sys, ledger\n{prelude}\n" + "".join(checks)


def edit(folder, name, value):
    """Give a check's input the value 1 or 2, keeping its size and its modification time."""
    if name in READERS:
        os.utime(folder.write(READERS[name][1], READERS[name][2].format(value)), (1e9, 1e9))
    elif name in PROBES and value == 2:
        folder.write(PROBES[name][1], "")
    elif name in PROBES:
        (folder.root / PROBES[name][1]).unlink(missing_ok=True)
    else:
        folder.environment["KNOB"] = str(value)


@pytest.fixture
def varied(folder):
    folder.root = folder.root / "paper"
    folder.environment["PYTHONPATH"] = str(folder.root.parent / "outside")
    preludes = {"constant": "import constants", "at_import": "AT_IMPORT = int(open('early.txt').read())"}
    for name, expression in EXPRESSIONS.items():
        folder.write(f"checks/{name}.py", module({name: expression}, preludes.get(name, "")))
    folder.claims(*({"id": name, "check": f"checks.{name}:{name}"} for name in EXPRESSIONS))
    folder.write("listed/old", "")
    folder.write("globbed/deep/old.csv", "")
    for name in READERS:
        edit(folder, name, 1)
    assert {entry["verdict"] for entry in folder.verify().values()} == {"holds"}
    return folder


def rerun(entries):
    return {name for name, entry in entries.items() if not entry["cached"]}


def evidence(entries):
    passing = ("cached", "seconds", "ran_because")
    return [
        (
            entry["verdict"],
            [{k: v for k, v in check.items() if k not in passing} for check in entry["checks"]],
        )
        for entry in entries.values()
    ]


def test_no_edit_that_makes_a_check_false_stays_green(varied):
    assert rerun(varied.verify()) == {"script"}
    for name in EXPRESSIONS:
        edit(varied, name, 2)
    entries = varied.verify()
    assert {name for name, entry in entries.items() if entry["verdict"] != "refuted"} == {"bystander"}
    assert entries["bystander"]["cached"]
    assert entries["data"]["checks"][0]["ran_because"] == "the file data.txt changed"
    assert entries["variable"]["checks"][0]["ran_because"] == "the variable KNOB changed"


def test_a_warm_run_equals_a_fresh_one_after_random_edits(varied):
    rng = random.Random(0)
    for _ in range(4):
        for name in rng.sample(list(EXPRESSIONS), 6):
            edit(varied, name, rng.choice([1, 2]))
        assert evidence(varied.verify()) == evidence(varied.verify("--fresh"))


def test_what_cannot_be_observed_runs_every_time(folder):
    expressions = {
        "socket": "1 + bool(__import__('socket').socket().close())",
        "ctypes": "__import__('ctypes').CDLL(None).abs(-1)",
        "database": "__import__('sqlite3').connect(':memory:').execute('select 1').fetchone()[0]",
        "extension": "int(bool(__import__('brotli')))",
        "clock": "int(__import__('time').time() > 0)",
        "entropy": "len(os.urandom(1))",
        "device": "len(open('/dev/zero', 'rb').read(1))",
        "failing": "1 // 0",
        "plain": "int(bool(__import__('jax.numpy').numpy.ones(2).sum()))",
        "figure": "1 + bool(ev.figure('f', matplotlib.figure.Figure()))",
    }
    folder.write("checks.py", module(expressions, "import matplotlib.figure"))
    folder.claims(*({"id": name, "check": f"checks:{name}"} for name in expressions))
    folder.verify()
    assert rerun(folder.verify()) == expressions.keys() - {"plain", "figure"}


def test_the_folders_that_a_library_makes_on_a_new_machine_cost_no_rerun(folder, tmp_path):
    folder.environment["MPLCONFIGDIR"] = str(tmp_path / "not yet" / "made")
    folder.write("checks.py", module({"figure": "1"}, "import matplotlib.figure"))
    folder.claims({"id": "figure", "check": "checks:figure"})
    folder.verify()
    assert rerun(folder.verify()) == set()


@pytest.fixture
def small(folder):
    folder.write("checks.py", module({"a": "int(open('a.txt').read())", "b": "int(ev.reported['n'])"}))
    folder.write("a.txt", "1")
    folder.claims({"id": "a", "check": "checks:a"}, {"id": "b", "check": "checks:b", "reported": {"n": "1"}})
    folder.verify()
    return folder


def test_the_seed_the_values_and_ci_are_respected(small):
    small.claims({"id": "a", "check": "checks:a"}, {"id": "b", "check": "checks:b", "reported": {"n": "2"}})
    (small.root / "a.txt").touch()
    entries = small.verify()
    assert (rerun(entries), entries["b"]["verdict"]) == ({"b"}, "refuted")
    assert rerun(small.verify("--seed", "1")) == {"a", "b"}
    small.environment["CI"] = "true"
    assert rerun(small.verify("--seed", "1")) == {"a", "b"}


def test_a_file_that_another_check_rewrites_is_read_again(small):
    small.write("writer.py", module({"write": "open('a.txt', 'w').write('2')"}))
    small.claims({"id": "a", "check": "checks:a"}, {"id": "w", "check": "writer:write"})
    assert small.verify()["a"]["verdict"] == "refuted"


def test_a_link_that_is_entered_is_an_input(folder):
    folder.write("checks.py", module({"a": "os.chdir('latest') or int(open('n').read())"}))
    folder.claims({"id": "a", "check": "checks:a"})
    for value, verdict in (("1", "holds"), ("2", "refuted")):
        (folder.root / "latest").unlink(missing_ok=True)
        (folder.root / "latest").symlink_to(folder.write(f"run{value}/n", value).parent)
        assert folder.verify()["a"]["verdict"] == verdict


def test_a_damaged_cache_gives_no_wrong_verdict(small):
    file = small.root / ".ledger/cache.sqlite"
    small.write("a.txt", "2")
    small.verify()
    with sqlite3.connect(file) as database:
        for number, data in database.execute("SELECT rowid, data FROM rows").fetchall():
            database.execute(
                "UPDATE rows SET data = ? WHERE rowid = ?", (data.replace(b"refuted", b"passed"), number)
            )
    database.close()
    assert small.verify()["a"]["verdict"] == "refuted"
    for damage in (file.read_bytes()[:5000], b"not a database" * 500):
        file.write_bytes(damage)
        assert small.verify()["a"]["verdict"] == "refuted"
    assert rerun(small.verify()) == set()


def test_two_runs_at_once(small):
    small.write("a.txt", "2")
    runs = [small.start("verify") for _ in range(2)]
    for run in runs:
        assert "1 refuted, 1 holds" in run.communicate(timeout=120)[0]
    assert small.verify()["a"]["verdict"] == "refuted"


def test_a_full_disk_leaves_no_report_that_could_pass_for_this_run(small):
    small.write("a.txt", "2")
    assert small.run("verify", before="resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))") == 2
    assert "Cannot write" in small.output
    assert list((small.root / "reports").iterdir()) == []
    assert small.verify()["a"]["verdict"] == "refuted"


def test_times_are_inputs_only_of_the_checks_that_ask(folder):
    expressions = {
        "entry": "int(max(os.scandir('runs'), key=lambda run: run.stat().st_mtime).name)",
        "changed": "int(max(pathlib.Path('files').iterdir(), key=os.path.getctime).name)",
        "names": "len(list(os.scandir('runs'))) - 1",
    }
    folder.write("checks.py", module(expressions))
    folder.claims(*({"id": name, "check": f"checks:{name}"} for name in expressions))
    for name, time in (("2", 1e9), ("1", 1.1e9)):
        os.utime(folder.write(f"runs/{name}/x", "").parent, (time, time))
        os.utime(folder.write(f"files/{name}", ""), (1e9, 1e9))
        sleep(0.02)
    assert {entry["verdict"] for entry in folder.verify().values()} == {"holds"}
    folder.write("runs/2/checkpoint", "")
    os.utime(folder.root / "files/2", (1e9, 1e9))
    entries = folder.verify()
    assert rerun(entries) == {"entry", "changed"}
    assert entries["entry"]["verdict"] == entries["changed"]["verdict"] == "refuted"


def test_a_check_says_why_it_is_never_cached(folder):
    folder.write(
        "tests/test_a.py", "from datetime import datetime\ndef test_a(): assert datetime.now().year > 1"
    )
    folder.claims({"id": "a", "check": {"pytest": "tests/test_a.py::test_a"}})
    folder.verify()
    (check,) = folder.verify()["a"]["checks"]
    assert (check["cached"], check["uncacheable"]) == (False, "it may read the date, in test_a.py")


def test_files_that_trusted_compiled_code_opens_are_inputs(folder):
    fonts = Path(find_spec("matplotlib").origin).parent / "mpl-data/fonts/ttf"
    prelude = (
        "from PIL import ImageFont\nfrom scipy.optimize._highspy._core import _Highs\n"
        "def columns(): (solver := _Highs()).readModel('model.lp'); return solver.getNumCol()"
    )
    expressions = {"font": "1 + ('Serif' in ImageFont.truetype('a.ttf').getname()[0])", "model": "columns()"}
    folder.write("checks.py", module(expressions, prelude))
    folder.claims(*({"id": name, "check": f"checks:{name}"} for name in expressions))
    for font, cost, verdict in (("Sans", "x", "holds"), ("Serif", "x + y", "refuted")):
        shutil.copy(fonts / f"DejaVu{font}.ttf", folder.root / "a.ttf")
        folder.write("model.lp", f"min\n {cost}\nst\n x >= 1\nend\n")
        assert [entry["verdict"] for entry in folder.verify().values()] == [verdict] * 2
    assert rerun(folder.verify()) == set()


def test_progress_bars_and_temporary_files_are_cached(folder):
    prelude = """
import shutil, tempfile, tqdm, tqdm.auto
def through_folder(bring):
    with tempfile.TemporaryDirectory() as scratch:
        os.makedirs(f"{scratch}/a/b")
        bring(os.path.abspath("n.txt"), f"{scratch}/a/n")
        return int(open(f"{scratch}/a/n").read())
def through_file():
    with tempfile.NamedTemporaryFile("w") as file, tempfile.TemporaryFile():
        print(1, file=file, flush=True)
        return int(open(file.name).read())
"""
    readers = {
        name: f"through_folder({name.replace('_', '.')})" for name in ("shutil_copy", "os_link", "os_symlink")
    }
    expressions = readers | {
        "bar": "sum(tqdm.tqdm([1])) * sum(tqdm.auto.trange(2))",
        "file": "through_file()",
    }
    folder.write("checks.py", module(expressions, prelude))
    folder.write("n.txt", "1")
    folder.write("test_a.py", "def test_a(tmp_path): assert (tmp_path / 'a').write_text('a') == 1")
    bound = {"id": "bound", "check": {"pytest": "test_a.py::test_a"}}
    folder.claims(bound, *({"id": name, "check": f"checks:{name}"} for name in expressions))
    assert {entry["verdict"] for entry in folder.verify().values()} == {"holds"}
    folder.write("n.txt", "2")
    folder.write("unrelated.txt", "")
    entries = folder.verify()
    assert rerun(entries) == readers.keys(), [entry["checks"][0]["ran_because"] for entry in entries.values()]
