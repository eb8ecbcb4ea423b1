"""The manual's examples run, and its links lead somewhere."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

from ledger.read import Settings, read_ledger, read_settings

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
DOCTESTED = sorted(
    ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
    for folder, package in ((PROJECT, "ledger"), (PROJECT / "src", "learning_dynamics"))
    for path in (folder / package).rglob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def page_name(page):
    return str(page.relative_to(PROJECT))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=page_name)
def test_a_page_s_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "page"}
    for block in blocks(page, "python"):
        exec(compile(block, str(page), "exec"), namespace)
    assert namespace.keys() > {"__name__", "__builtins__"}


@pytest.mark.parametrize("module", DOCTESTED)
def test_a_module_s_docstrings_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(module), optionflags=doctest.ELLIPSIS)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_a_page_s_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_example_checks_hold(folder):
    source = "".join(blocks(PROJECT / "docs/checks.md", "python"))
    folder.write("checks/basics.py", source)
    names = re.findall(r"def (\w+)\(ev", source)
    reported = {"collatz": {"reported": {"steps": "111"}}}
    folder.claims(
        *({"id": name, "check": f"checks.basics:{name}"} | reported.get(name, {}) for name in names)
    )
    grades = [entry["grade"] for entry in folder.verify().values()]
    assert grades == ["computed", "exact", "numeric", "sampled", "statistical", "replayed", "statistical"]


def test_the_example_claim_file_is_readable_and_the_settings_are_the_defaults(folder):
    folder.write("claims/moments.yaml", blocks(PROJECT / "docs/claims.md", "yaml")[0])
    folder.write("pyproject.toml", blocks(PROJECT / "docs/claims.md", "toml")[0])
    assert len(read_ledger(folder.root).claims) == 4
    assert read_settings(folder.root) == Settings(jobs=2)


def test_the_readme_s_claim_is_proved(folder):
    folder.write("claims/paper.yaml", blocks(PROJECT / "README.md", "yaml")[0])
    assert folder.verify()["descent"]["trusts"] == ["kernel"]
    folder.write(
        "claims/paper.yaml", blocks(PROJECT / "README.md", "yaml")[0].replace("eta <= 1/L", "eta <= 2/L")
    )
    assert folder.verify()["descent"]["verdict"] == "refuted"
