"""`ledger diff` on real repositories."""

import os

import pytest


def snapshot(project):
    files = (path for path in project.top.rglob("*") if path.is_file() and ".ledger" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_a_fault_in_src_is_a_loss_and_nothing_is_touched(chain):
    chain.write(".gitattributes", "src export-ignore\n")
    chain.commit()
    assert chain.ledger("verify").exit_code == 0  # its report is stale from here on
    chain.edit("src/model.py", "2 * x", "3 * x")
    chain.git("add", "src")
    before = snapshot(chain)
    result = chain.ledger("diff", "HEAD")
    assert result.exit_code == 1
    assert "- `base`: holds → **refuted**" in result.stdout
    assert "### Newly undermined (1)\n\n- `top`, by `base` (refuted)" in result.stdout
    assert snapshot(chain) == before


def test_quiet_changes_are_named_but_pass(chain):
    chain.commit()
    chain.edit("checks/a.py", "0.3, rtol=1e-12", "0.3, rtol=1e-3")
    chain.edit(
        "checks/a.py", '    with ev.control("a third"):\n        ev.close(0.1 + 0.2, 1 / 3, rtol=1e-12)', ""
    )
    chain.edit("checks/a.py", "import ledger\n", "import ledger\n\n\n")
    chain.edit("claims/a.yaml", "is six", "is seven")
    result = chain.ledger("diff", "HEAD")
    assert result.exit_code == 0
    assert "`top`: looser tolerance at `checks/a.py:13`: rtol 1e-12 → 0.001" in result.stdout
    assert "`top`: dropped control: `a third`" in result.stdout
    assert "`base`: the statement changed, while its check did not" in result.stdout


def test_a_ledger_in_a_subfolder_runs_the_revisions_own_library(chain, monkeypatch):
    """The library lies outside the ledger, and is on Python's path as an editable install would put it."""
    chain.root = chain.top / "paper"
    chain.root.mkdir()
    for folder in ("claims", "checks"):
        (chain.top / folder).rename(chain.root / folder)
    monkeypatch.syspath_prepend(chain.top / "src")
    monkeypatch.setenv("PYTHONPATH", str(chain.top / "src"), prepend=os.pathsep)
    chain.commit()
    chain.edit("../src/model.py", "2 * x", "3 * x")
    assert "- `base`: holds → **refuted**" in chain.ledger("diff", "HEAD").stdout

    chain.git("rm", "--cached", "src/model.py")
    chain.git("commit", "--message=Forget the library")
    assert "- `base`: error → **refuted**" in chain.ledger("diff", "HEAD").stdout


def test_a_revision_without_a_ledger(chain):
    chain.git("commit", "--allow-empty", "--message=Start")
    result = chain.ledger("diff", "HEAD")
    assert result.exit_code == 0
    assert "no ledger before" in result.stdout
    assert "### Added (3)" in result.stdout


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", "HEAD:claims", "HEAD..HEAD", "^HEAD", ""])
def test_only_a_commit_will_do(chain, revision):
    chain.commit()
    result = chain.ledger("diff", "--", revision)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "is no commit" in result.stderr


def test_an_unreadable_revision_is_no_pass(chain):
    chain.write("claims/b.yaml", "claims: [{id: base}]")
    chain.commit()
    (chain.root / "claims/b.yaml").unlink()
    result = chain.ledger("diff", "HEAD")
    assert result.exit_code == 2
    assert "The ledger at HEAD is unreadable" in result.stderr


@pytest.fixture
def tallied(project, tmp_path):
    """Returns the checks that have run since it was last asked."""
    tally = tmp_path / "tally"
    for name in "ab":
        project.write(f"{name}.txt", "1")
        project.write(
            f"checks/{name}.py",
            f"""
            import ledger

            @ledger.symbolic
            def one(ev):
                print({name!r}, file=open({str(tally)!r}, "a"))
                ev.equal(int(open("{name}.txt").read()), 1)
            """,
        )
    project.write("tests/test_c.py", f"def test_c(): assert open({str(tally)!r}, 'a').write('c ') == 2")
    checks = {"a": "checks.a:one", "b": "checks.b:one", "c": "{pytest: 'tests/test_c.py::test_c'}"}
    claims = (
        f"- {{id: {name}, status: proved, statement: x, check: {check}}}" for name, check in checks.items()
    )
    project.write("claims/a.yaml", "\n".join(["claims:", *claims]))
    project.commit()

    def ran():
        names = "".join(sorted(tally.read_text().split()))
        tally.write_text("")
        return names

    return ran


def test_only_what_differs_runs_on_either_side(project, tallied):
    project.ledger("verify")
    assert tallied() == "abc"
    project.write("a.txt", "2")
    for expected in ("a", ""):
        assert "`a`: holds → **refuted**" in project.ledger("diff", "HEAD").stdout
        assert tallied() == expected
    project.ledger("diff", "HEAD", "--fresh")
    assert tallied() == "aabbcc"


def test_in_ci_only_this_jobs_results_are_reused(project, tallied, monkeypatch):
    monkeypatch.setenv("CI", "true")
    project.write("a.txt", "2")
    project.ledger("verify")
    assert tallied() == "abc"
    assert (project.ledger("diff", "HEAD").exit_code, tallied()) == (1, "a")
    monkeypatch.setenv("GITHUB_RUN_ID", "another")
    assert (project.ledger("diff", "HEAD").exit_code, tallied()) == (1, "aabc")
