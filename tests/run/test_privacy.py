"""A report holds no variable's value and no path of the machine."""

import os
import sys

import pytest

from ledger.run.privacy import Privacy

SECRET = "ghp_Zq81LmX0aTr5Yw93KdPn27VbHs64CeUj10Ff"
TESTS = """
    import os, numpy
    def test_missing(): assert os.environ["ABSENT"]
    def test_member(): assert "ABSENT" in os.environ
    def test_copy(): assert dict(os.environ) == {}
    def test_value(): assert os.environ["MY_TOKEN"] == "other"
    def test_plain(): assert os.environ["PLAIN"] == "other"
    def test_loaded():
        os.environ["LATE"] = open("late.txt").read()
        assert os.environ["LATE"] == "other"
    def test_paths(): numpy.loadtxt(os.path.abspath("absent.txt"))
    def test_elsewhere(): open(os.path.join(os.path.dirname(os.getcwd()), "absent.txt"))
"""


def test_failing_tests_give_nothing_away(folder):
    folder.write("tests/test_a.py", TESTS)
    folder.write("late.txt", "swordfish")
    names = ("missing", "member", "copy", "value", "plain", "loaded", "paths", "elsewhere")
    folder.claims(*({"id": name, "check": {"pytest": f"tests/test_a.py::test_{name}"}} for name in names))
    folder.environment |= {"MY_TOKEN": SECRET, "PLAIN": "hunter two", "AAA": "first-in-order"}
    assert "$MY_TOKEN" in folder.verify()["value"]["checks"][0]["witness"]
    folder.run("export")
    private = [
        SECRET[:8],
        SECRET[-8:],
        "hunter",
        "swordfish",
        "first-in",
        folder.root.parent.name,
        sys.prefix,
    ]
    for report in (folder.root / "reports").iterdir():
        text = report.read_text("utf-8")
        assert [word for word in private if word in text] == [], report.name


@pytest.mark.skipif(os.name != "posix", reason="the paths are POSIX ones")
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("no file '/my/paper/data/x.csv'", "no file 'data/x.csv'"),
        ("rootdir: /my/paper", "rootdir: ."),
        ("no file '/usr/my data/x.csv'", "no file '…/x.csv'"),
        ("at /usr/lib/x.py:3 and a/usr/b", "at …/x.py:3 and a/usr/b"),
        ("1 /x/ 2, true, 0.5, https://example.org/usr/a", "1 /x/ 2, true, 0.5, https://example.org/usr/a"),
        ("a branch cut, not 'branch'", "a branch cut, not '$REF'"),
        ("'a long ph...of words' != '4821'", "'$WORDS...$WORDS' != '$PIN'"),
    ],
)
def test_what_is_hidden_and_what_is_left(text, shown):
    environment = {
        "CI": "true",
        "REF": "branch",
        "RATE": "0.5",
        "PIN": "4821",
        "WORDS": "a long phrase made of words",
    }
    assert Privacy(["/my/paper"], environment).text(text) == shown
