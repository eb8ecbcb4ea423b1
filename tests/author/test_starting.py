"""`init`, `new` and the schema, and the exit codes of `import` and `coverage`."""

import json
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft7Validator

from ledger.author import requirement
from ledger.cli import main
from ledger.read import read_ledger


@pytest.fixture
def run(root, monkeypatch):
    monkeypatch.chdir(root)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def files(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def report(root):
    return json.loads((root / "reports/ledger.json").read_text("utf-8"))["claims"]


def test_a_new_ledger_verifies_with_a_check_of_each_kind(root, run):
    assert run("init").exit_code == 0
    assert run("verify").exit_code == 0
    kinds = [check["kind"] for claim in report(root) for check in claim["checks"]]
    assert kinds == ["formula", "formula", "symbolic", "numeric", "randomized", "replay"]
    before = files(root)
    assert "created" not in run("init").stdout
    assert files(root) == before


def test_init_overwrites_nothing(root, run):
    (root / "checks").mkdir()
    for name in ("noxfile.py", ".gitignore", "checks/example.py"):
        (root / name).write_text("# mine\n")
    before = files(root)
    assert "kept    noxfile.py" in run("init").stdout
    assert files(root).items() > before.items()
    assert read_ledger(root).claims["example.means"].checks[0].target == "checks.example_2:means"


def test_init_adds_no_examples_to_a_ledger(root, run):
    (root / "claims").mkdir()
    run("new", "mine")
    run("init")
    assert list(read_ledger(root).claims) == ["mine"]


def test_the_workflow_knows_the_ledgers_folder(root, run):
    (root / ".git").mkdir()
    assert "move .github/workflows/ledger.yml" in run("init", "a: 'b'").stdout
    job = yaml.safe_load((root / "a: 'b'/.github/workflows/ledger.yml").read_text())["jobs"]["verify"]
    assert job["defaults"]["run"]["working-directory"] == "a: 'b'"


GIT = {"url": "https://example.org/l.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("record", "options", "source", "warned"),
    [
        (GIT, [], "git+https://example.org/l.git@abc", False),
        ({**GIT, "url": "file:///l"}, [], "git+file:///l@abc", True),
        ({"url": "file:///a%20b.whl", "archive_info": {}}, [], "file:///a%20b.whl", True),
        (None, [], None, True),
        (None, ["--source", "git+ssh://git@example.org/l@v1"], "git+ssh://git@example.org/l@v1", False),
    ],
)
def test_the_project_is_never_installed_by_its_bare_name(
    root, run, monkeypatch, record, options, source, warned
):
    installed = SimpleNamespace(read_text=lambda name: record and json.dumps(record))
    monkeypatch.setattr(requirement, "distributions", lambda name: [installed])
    assert ("Before you push" in run("init", *options).stdout) == warned
    lines = [line for text in files(root).values() if text for line in text.decode().splitlines()]
    mentions = [line for line in lines if "claim-ledger" in line and '"title"' not in line]
    assert mentions == ([f"claim-ledger @ {source}"] if source else [])


@pytest.mark.parametrize(
    "source", ["claim-ledger", "https://me:word@example.org/l.whl", "https://a\n--index-url b"]
)
def test_a_bad_source_is_refused(root, run, source):
    assert run("init", "--source", source).exit_code == 2
    assert not files(root)


def test_a_new_claim_does_not_hold(root, run):
    (root / "claims").mkdir()
    cases = {"a.b": "symbolic", "a-b": "numeric", "1.10": "randomized", "class": "replay", "定理": "symbolic"}
    for name, kind in cases.items():
        assert run("new", name, "--kind", kind, "--statement", r"no: $\beta$ #1").exit_code == 0
    assert run("verify").exit_code == 1
    found = {(claim["id"], claim["verdict"], claim["statement"]) for claim in report(root)}
    assert found == {(name, "inconclusive", r"no: $\beta$ #1") for name in cases}


@pytest.mark.parametrize(
    "arguments",
    [
        ["example.means"],
        ["../a"],
        ["a b"],
        ["a", "--uses", "b"],
        ["a", "--status", "imported"],
        ["a", "--statement", "$"],
    ],
)
def test_a_refused_claim_leaves_nothing_behind(root, run, arguments):
    run("init")
    before = files(root)
    assert run("new", *arguments).exit_code == 2
    assert files(root) == before


def test_import_and_coverage_as_gates(run, paper):
    paper(r"\begin{lemma}\label{a} True. \end{lemma}")
    assert [run(command, "paper.tex").exit_code for command in ("coverage", "import", "coverage")] == [
        2,
        0,
        0,
    ]
    assert run("verify").exit_code == 1
    assert (
        run("coverage", "absent.tex").exit_code == run("coverage", "paper.tex", "--paper", "X").exit_code == 2
    )
    paper("")
    assert run("coverage", "paper.tex").exit_code == 1


def test_the_schema_accepts_our_ledgers_and_rejects_slips(run, pytestconfig):
    validator = Draft7Validator(json.loads(run("schema").stdout))
    Draft7Validator.check_schema(validator.schema)
    shipped = [
        *pytestconfig.rootpath.glob("claims/**/*.yaml"),
        *pytestconfig.rootpath.glob("examples/*/claims/*.yaml"),
    ]
    assert shipped
    for file in shipped:
        validator.validate(yaml.load(file.read_text("utf-8"), yaml.CSafeLoader))
    good = {"id": "thm:é_1", "status": "proved", "statement": "A."}
    assert validator.is_valid({"claims": [good]})
    for slip in (
        {"use": "a"},
        {"status": "true"},
        {"expect": "refuted"},
        {"check": "a/b.py"},
        {"id": "a b"},
        {"table": {"lable": "t"}},
        {"check": {"for": {"x": "real"}}},
    ):
        assert not validator.is_valid({"claims": [good | slip]})
