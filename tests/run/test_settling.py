"""No verdict rests on an input that differs when the run ends."""

import pytest

PRELUDE = """
import ledger, os, pathlib, shutil, subprocess, sys, time

def await_reader():
    while not os.access({signal!r}, os.F_OK):
        time.sleep(0.01)

def done(value):
    os.makedirs({signal!r}, exist_ok=True)
    return value

def outside(program):
    return subprocess.check_output([sys.executable, "-S", "-c", program])
"""
WRITERS = {
    "open": "pathlib.Path('n').write_text('2')",
    "rename": "pathlib.Path('new').write_text('2'); os.replace('new', 'n')",
    "subprocess": """outside("open('n', 'w').write('2')")""",
}
READERS = {"open": "open('n').read()", "subprocess": """outside("print(open('n').read())")"""}


def checks(folder, tmp_path, **bodies):
    source = "".join(f"@ledger.symbolic\ndef {name}(ev): {body}\n" for name, body in bodies.items())
    folder.write("checks.py", PRELUDE.format(signal=str(tmp_path / "read")) + source)
    folder.claims(*({"id": name, "check": f"checks:{name}"} for name in bodies))
    folder.write("n", "1")


@pytest.mark.parametrize(
    ("writer", "reader"),
    [("open", "open"), ("rename", "subprocess"), ("subprocess", "open"), ("subprocess", "subprocess")],
)
def test_a_file_rewritten_after_it_was_read_is_read_again(folder, tmp_path, writer, reader):
    checks(
        folder,
        tmp_path,
        write=f"await_reader(); {WRITERS[writer]}; ev.less(1, 2)",
        read=f"ev.equal(done(int({READERS[reader]})), 1)",
    )
    entry = folder.verify("--fresh", "--jobs", "2")["read"]
    assert entry["verdict"] == "refuted"
    assert entry["checks"][0]["ran_because"] == "the file n changed during the run"


def test_an_input_that_never_settles_is_an_error(folder, tmp_path):
    checks(folder, tmp_path, count="n = open('n').read(); open('n', 'w').write(n + '1'); ev.less(0, int(n))")
    entry = folder.verify()["count"]
    assert entry["verdict"] == "error" and "the file n changed after each" in entry["reason"]


def test_a_checks_own_scratch_files_are_no_fault(folder, tmp_path):
    checks(
        folder,
        tmp_path,
        own="open('a', 'w').write('1'); ev.equal(int(open('a').read()), 1); os.remove('a')",
        unseen="""outside("open('b', 'w').write('1')"); ev.equal(int(open('b').read()), 1); os.remove('b')""",
        made="os.makedirs('c/d', exist_ok=True); shutil.copy('n', 'c/n'); ev.less(1, 2)",
    )
    entries = folder.verify()
    assert [entry["verdict"] for entry in entries.values()] == ["holds"] * 3
    assert "during the run" not in entries["made"]["checks"][0]["ran_because"]


def test_a_lone_subprocess_is_not_rerun_for_its_own_output(folder, tmp_path):
    checks(folder, tmp_path, write=f"{WRITERS['subprocess']}; ev.less(1, 2)", other="ev.less(1, 2)")
    assert "during the run" not in folder.verify()["write"]["checks"][0]["ran_because"]


def test_a_check_runs_again_when_what_it_wrote_is_undone(folder, tmp_path):
    checks(
        folder, tmp_path, write=f"{WRITERS['open']}; ev.less(1, 2)", read="ev.equal(int(open('n').read()), 1)"
    )
    folder.verify()
    folder.write("n", "1")
    entries = folder.verify()
    assert entries["write"]["checks"][0]["ran_because"] == "the output n changed"
    assert entries["read"]["verdict"] == "refuted"
