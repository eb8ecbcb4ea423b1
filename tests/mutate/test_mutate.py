import pytest

from ledger.mutate.faults import Catalogue

MODEL = """
    RATE = 3

    def table():
        return [n + n for n in range(4)]

    DOUBLES = table()

    def area(width, height):
        if width < 0:
            raise ValueError(width - 1)
        return RATE * width + height

    def pick(items):
        return items[1]

    def unused(x):
        return x + 1
"""
CHECKS = """
    from pathlib import Path
    import ledger, model

    @ledger.symbolic
    def sound(ev):
        Path("area.txt").write_text(str(model.area(2, 5)))
        ev.equal(model.area(2, 5), 11)

    @ledger.symbolic
    def hollow(ev):
        ev.equal(len([model.area(2, 5)]), 1)

    @ledger.symbolic
    def crashes(ev):
        ev.equal(model.pick((4, 7)) % 2, 1)

    @ledger.symbolic
    def tabled(ev):
        ev.equal(model.DOUBLES[3], 6)

    @ledger.shared
    def computed():
        return model.area(2, 5)

    @ledger.symbolic
    def sharing(ev):
        ev.equal(computed(), 11)

    @ledger.symbolic
    def alone(ev):
        ev.equal(sum(range(5)), 10)
"""


@pytest.fixture
def project(folder):
    folder.write("model.py", MODEL)
    folder.write("checks/c.py", CHECKS)
    folder.write("tests/test_area.py", "import model\ndef test_area():\n    assert model.area(2, 5) == 11")
    folder.write("area.txt", "mine")
    names = ("sound", "hollow", "crashes", "tabled", "sharing", "alone")
    bound = {"id": "bound", "check": {"pytest": "tests/test_area.py::test_area"}}
    folder.claims(*({"id": name, "check": f"checks.c:{name}"} for name in names), bound)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.root.rglob("*") if path.is_file()}


def test_each_claim_is_told_what_it_refuted_and_no_file_changes(project):
    before = contents(project)
    assert project.run("mutate") == 1
    for line in (
        "sound: refuted 3 of 4 faults, and 1 crashed",
        "hollow: refuted 0 of 4 faults",
        "survived  model.py:11  RATE * width + height  ->  RATE * width - height",
        "survived  model.py:1  3  ->  4",
        "crashes: refuted 0 of 1 fault, and 1 crashed",
        "survived  model.py:4  4  ->  5",
        "sharing: refuted 6 of 7 faults",
        "alone: refuted 2 of 2 faults",
        "bound: refuted 4 of 4 faults",
        "A check refuted none of its faults in: hollow, crashes.",
    ):
        assert line in project.output, project.output
    assert "model.py:17" not in project.output
    assert contents(project) == before


@pytest.mark.parametrize("spawn", ["false", "true"])
def test_a_selection_of_sound_checks_passes_within_its_count(project, spawn):
    project.write("pyproject.toml", f"[tool.ledger]\nspawn = {spawn}")
    assert project.run("mutate", "sound", "--count", "2") == 0, project.output
    assert "2 faults drawn: 1 refuted, 1 crashed." in project.output


def test_the_users_tests_tell_which_survivors_change_a_result(project):
    project.run("mutate", "hollow", "--kind", "sign", "--in", "model.py", "--quick", "--tests", "tests")
    assert "1 fault drawn: 1 survived and changed a result." in project.output


def test_a_check_cannot_write_past_the_copy(project):
    project.write("checks/c.py", CHECKS.replace('"area.txt"', repr(str(project.root / "area.txt"))))
    assert project.run("mutate", "sound") == 1
    assert "outside its copy" in project.output
    assert (project.root / "area.txt").read_text() == "mine"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_a_fault_lands_in_place_in_a_file_as_windows_saves_it(tmp_path, encoding):
    header = "# coding: latin-1" if encoding == "latin-1" else "#"
    text = f"{header}\ndef f(é, b):\n    return (é\n        + b)\nlast = f(5, b=1)\n"
    (tmp_path / "m.py").write_text(text, encoding=encoding, newline="\r\n")
    reach = {"files": ["m.py"], "lines": [("m.py", 3)], "names": [], "imported": []}
    values = set()
    for fault in Catalogue(tmp_path).met_by([reach])[0]:
        exec(planted := fault.planted_in(text), space := {})
        assert planted.count("\n") == text.count("\n")
        values.add(space["last"])
    assert values == {4, 5}


def test_quick_leaves_a_fault_that_keeps_crashing(folder):
    check = "@ledger.symbolic\ndef c{}(ev):\n    time.sleep(0.1); ev.equal(model.pick((4, 7)), 7)\n"
    folder.write("model.py", "def pick(items):\n    return items[1]")
    folder.write("checks/c.py", "import time, ledger, model\n" + "".join(map(check.format, range(8))))
    folder.claims(*({"id": f"c{n}", "check": f"checks.c:c{n}"} for n in range(8)))
    folder.run("mutate", "--kind", "constant", "--count", "1", "--quick", "--jobs", "1")
    assert "1 fault drawn: 1 crashed." in folder.output
    assert 3 <= folder.output.count("refuted 0 of 1 fault, and 1 crashed") < 8
