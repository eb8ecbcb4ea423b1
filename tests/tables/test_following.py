"""The ledger follows the numbers in the paper: through `verify`, `lint`, `import` and `coverage`."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from ledger.cli import main
from ledger.read import UnreadableLedger, read_ledger

MANUAL = (Path(__file__).parents[2] / "docs/results.md").read_text(encoding="utf-8")
FILES = {
    "latex": "paper.tex",
    "csv": "results/summary.csv",
    "json": "results/test.json",
    "yaml": "claims/paper.yaml",
}


@pytest.fixture
def example(folder):
    """The manual's."""
    for language, name in FILES.items():
        folder.write(name, re.search(rf"(?ms)^```{language}\n(.*?)^```", MANUAL)[1])
    return folder


def edit(folder, name, old, new):
    text = (folder.root / name).read_text(encoding="utf-8")
    assert old in text
    folder.write(name, text.replace(old, new))


def verdicts(folder):
    return [entry["verdict"] for entry in folder.verify().values()]


def ledger(folder, *arguments):
    return CliRunner().invoke(main, ["--root", str(folder.root), *map(str, arguments)])


def test_a_number_that_changes_in_the_paper_or_in_the_results_turns_the_gate_red(example):
    assert verdicts(example) == ["holds", "holds"]
    assert "reran nothing" in (example.root / "reports/ledger.html").read_text(encoding="utf-8")
    edit(example, "paper.tex", r"\pm 0.01", r"\pm 0.03")
    assert (verdicts(example), example.status) == (["refuted", "holds"], 1)
    edit(example, "results/summary.csv", "0.0112", "0.0312")
    edit(example, "paper.tex", ".001", ".0001")
    assert verdicts(example) == ["holds", "refuted"]


def test_a_new_row_in_the_paper_is_not_passed_over(example):
    edit(example, "paper.tex", r"\bottomrule", r"Ours+ & 99.9\% & -- \\")
    entry = example.verify()["main-table"]
    assert entry["verdict"] == "vacuous"
    assert "Nearest to 'Ours+, Accuracy': 'ours, acc'" in entry["reason"]


def test_the_report_marks_each_cell_and_a_misprint_excuses_only_itself(example):
    edit(example, "paper.tex", "93.4", "94.3")
    table = "table: {label: tab:main, skip: 'Baseline, Loss'}\n"
    table += "    misprints: {'Ours, Accuracy': Two digits swapped.}"
    edit(example, "claims/paper.yaml", "table: tab:main", table)
    assert (verdicts(example), example.status) == (["refuted", "holds"], 0)
    page = (example.root / "reports/ledger.html").read_text(encoding="utf-8")
    marks = re.findall(r'<td class="(\w+)" title="[^"]*">([^<]*)', page)
    assert [mark for mark, _ in marks] == ["matching", "unchecked", "failing", "matching"]
    assert marks[2][1] == "94.3%"
    edit(example, "paper.tex", "91.2", "90.2")
    assert example.run("verify") == 1


@pytest.mark.parametrize(
    ("text", "words", "value"),
    [
        (r"ResNet-50 reaches~\cite{a2020} a top-1 of $76.1\%$.", "reaches", "76.1%"),
        ("the mean\n  error % of 3\n was $-0.5$", "mean error was", "-0.5"),
        (r"so $p<.001$ here", "so p <", "<.001"),
        (r"a rate of \num{4.2e-3}, or 5", "rate of", "4.2e-3"),
        (r"\ours{} gives $1.23 \pm 0.04$", r"\ours{} gives", "1.23 ± 0.04"),
        (r"\ours{} gives $1.23 \pm 0.04$", "Fast gives", "1.23 ± 0.04"),
        (r"a gain of \gain (Table~\ref{tab:1}), and again 7", "gain", "12,500"),
        (r"at step 1 it is 3, at step 12 it is 4", "at step 1", "3"),
    ],
)
def test_after_reads_the_first_number_that_follows(folder, text, words, value):
    folder.write("paper.tex", r"\newcommand{\ours}{\textsc{Fast}}\def\gain{12{,}500}" + text)
    claim = f"{{id: a, status: empirical, statement: A., reported: {{x: {{after: '{words}'}}}}}}"
    folder.write("claims/a.yaml", f"manuscript: paper.tex\nclaims: [{claim}]")
    assert read_ledger(folder.root).claims["a"].reported == {"x": value}


@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        (
            "paper.tex",
            "on every seed",
            "always",
            "yaml:14:10: the words 'on every seed' are not in the paper",
        ),
        ("paper.tex", "Test results", "Loss on every seed", "stand twice in the paper, from paper.tex:1"),
        ("paper.tex", "$p < .001$", "clearly", "no number follows"),
        ("paper.tex", "$p <", r"\pvalue, $q <", "what it prints is not known"),
        ("paper.tex", "< .001", "= 0,001", "'0,001' is not a number"),
        (
            "paper.tex",
            "tab:main",
            "tab:mains",
            "yaml:6:12: unknown table 'tab:main'. Did you mean 'tab:mains'",
        ),
        (
            "paper.tex",
            "91.2",
            "91,2",
            "paper.tex:7: in the cell 'Baseline, Accuracy', '91,2%' is not a number",
        ),
        ("claims/paper.yaml", "manuscript: paper.tex", "", "`table` reads the paper"),
        ("claims/paper.yaml", "tab:main", "{label: tab:main, only: Los}", "Did you mean 'Loss'"),
        ("claims/paper.yaml", "tab:main", "{label: tab:main, only: Ours, skip: Ours}", "no number to check"),
        (
            "claims/paper.yaml",
            "tab:main",
            "tab:main\n    reported: {'Ours, Loss': 1}",
            "is a cell of the table",
        ),
        ("claims/paper.yaml", "on every seed", "on every, seed", "words with a comma in single quotes"),
    ],
)
def test_a_number_that_cannot_be_taken_from_the_paper_is_a_fault(example, file, old, new, fault):
    edit(example, file, old, new)
    with pytest.raises(UnreadableLedger, match=re.escape(fault)):
        read_ledger(example.root)


def test_lint_refuses_a_typed_number_that_it_cannot_read(folder):
    folder.claims({"id": "a", "reported": {"x": "1,25", "y": "ResNet-50", "z": {"text": "3x3"}}})
    result = ledger(folder, "lint")
    assert (result.exit_code, "'1,25' is not a number" in result.output, "1 fault" in result.output) == (
        2,
        True,
        True,
    )


def test_import_drafts_each_table_of_results_once(example):
    (example.root / "claims/paper.yaml").unlink()
    others = r"""
    \begin{table}\caption{Notation.}\label{tab:n}
    \begin{tabular}{ll}$n$ & size \\ $d$ & depth\end{tabular}\end{table}
    \begin{table}\caption{Costs in \$ for $\alpha$.}
    \begin{tabular}{lcc}M & x & y \\ a & 5 & $2\pi$\end{tabular}\end{table}
    """
    edit(example, "paper.tex", r"\end{table}", r"\end{table}" + others)
    result = ledger(example, "import", example.root / "paper.tex")
    assert "skips 1 cell that cannot be read" in result.output
    claims = read_ledger(example.root).claims.values()
    assert [(claim.status, len(claim.reported)) for claim in claims] == [("empirical", 4), ("empirical", 1)]
    assert "Nothing to draft" in ledger(example, "import", example.root / "paper.tex").output
    assert (
        "no check yet for the table tab:main"
        in ledger(example, "coverage", example.root / "paper.tex").output
    )


def test_coverage_lists_what_no_claim_checks_and_fails_if_that_is_everything(example):
    paper = example.root / "paper.tex"
    edit(example, "paper.tex", "Our method is", r"With 40\% less data, (1) our method is")
    edit(example, "claims/paper.yaml", "tab:main", "{label: tab:main, only: Ours}")
    result = ledger(example, "coverage", paper)
    assert result.exit_code == 0
    assert "no claim checks 2 of the 4 numbers in the table tab:main" in result.output
    assert "no claim for the 40% in the abstract. Report it as {after: 'With'}" in result.output
    assert "1 of 2 numbers of the abstract" in result.output
    example.write("claims/paper.yaml", "claims: [{id: a, status: empirical, statement: A.}]")
    result = ledger(example, "coverage", paper)
    assert (result.exit_code, "no claim for the table tab:main (4 numbers)" in result.output) == (1, True)


def test_a_python_check_compares_the_cells_of_a_table(example):
    check = """
    import ledger

    @ledger.replay
    def rerun(ev):
        ev.reproduces("Ours, Accuracy", 467 / 500)
        ev.reproduces("Ours, Loss", (0.2549, 0.0112))
    """
    example.write("checks/table.py", check)
    claim = "{id: a, status: empirical, statement: A., "
    claim += "table: {label: tab:main, only: Ours}, check: checks.table:rerun}"
    example.write("claims/paper.yaml", f"manuscript: paper.tex\nclaims: [{claim}]")
    assert verdicts(example) == ["holds"]
    edit(example, "paper.tex", "93.4", "93.5")
    assert verdicts(example) == ["refuted"]
