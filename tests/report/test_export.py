import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from ledger.errors import LedgerError
from ledger.report.export import export
from ledger.report.export.latex_text import prose

AWKWARD = "]]><b a='1'>&amp; \"x\" 100% #1 {_^~} [*] \\input{absent} ^^5cinput \x1b[0m α ≤ é ą 中 🙂"


def exported(document, folder, name):
    export(document, folder, ["junit", "badge", "latex"])
    return (folder / name).read_text(encoding="utf-8")


def test_only_the_chosen_formats_are_written(make, tmp_path):
    paths = export(make.sample(), tmp_path / "new", ["latex", "badge", "latex"])
    assert [path.name for path in paths] == ["ledger-macros.tex", "ledger-table.tex", "ledger.svg"]
    assert set((tmp_path / "new").iterdir()) == set(paths)


def test_an_unknown_format_writes_nothing(make, tmp_path):
    with pytest.raises(LedgerError, match=r"no format 'pdf'\. Choose among junit, badge, latex"):
        export(make.sample(), tmp_path, ["junit", "pdf"])
    assert not list(tmp_path.iterdir())


def test_junit_passes_only_what_holds(make, tmp_path):
    suite = ElementTree.fromstring(exported(make.sample(), tmp_path, "ledger.xml"))[0]
    results = {}
    for case in suite.iter("testcase"):
        results.setdefault(case[0].tag, []).append(case.get("name"))
    assert results == {
        "system-out": ["square", "moment", "bound"],
        "skipped": ["closure", "corollary", "clocks", "open.limit"],
        "failure": ["sign", "descent", "empty", "later"],
        "error": ["crash"],
    }
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["12", "4", "1", "4"]
    assert suite.find("*[@name='sign']/failure").text == "refuted: -1 is not 1\nx = -1"
    assert "rests on open.limit" in suite.find("*[@name='closure']/skipped").get("message")


def test_junit_fails_a_claim_that_holds_against_expectation(make, tmp_path):
    surprise = make.entry("a", expect="refuted", because="A typo.", accepted=False)
    root = ElementTree.fromstring(exported(make.document(surprise), tmp_path, "ledger.xml"))
    assert root.find(".//failure").get("message") == "holds (expected refuted: A typo.)"


def test_text_stays_text_in_xml(make, tmp_path):
    root = ElementTree.fromstring(exported(make.with_text_everywhere(AWKWARD), tmp_path, "ledger.xml"))
    assert root.find(".//testcase").get("name") == AWKWARD.replace("\x1b", r"\x1b")
    assert root.find(".//b") is None


@pytest.mark.parametrize(
    ("second", "run", "title", "green"),
    [
        ({}, {}, "2 of 2 hold as stated · 0 proved, 2 only evidence", True),
        ({"amended": "A sign."}, {}, "1 of 2 hold as stated, 1 once amended", False),
        ({"verdict": "holds-if"}, {}, "1 of 2 hold as stated, 1 under hypotheses", False),
        ({"verdict": "refuted", "expect": "refuted"}, {}, "1 of 2 hold as stated, 1 refuted", False),
        ({"verdict": "refuted", "expect": "refuted", "added": True}, {}, "0 of 1 added hold", False),
        ({"verdict": "error"}, {}, "1 undecided · 0 proved, 1 only evidence · gate failed", False),
        ({}, {"selection": ["<a>"]}, "partial run", False),
    ],
)
def test_the_badge_is_green_only_if_everything_holds(make, tmp_path, second, run, title, green):
    svg = exported(make.document(make.entry("a"), make.entry("b", **second), **run), tmp_path, "ledger.svg")
    assert title in ElementTree.fromstring(svg).findtext("{*}title")
    assert ("#1a7441" in svg) == green


def test_the_badge_has_a_row_for_each_paper(make, tmp_path):
    svg = ElementTree.fromstring(exported(make.proofs(), tmp_path, "ledger.svg"))
    assert [row.partition(":")[0] for row in svg.findtext("{*}title").splitlines()] == ["Algebra", "Spectra"]
    awkward = ElementTree.fromstring(exported(make.with_text_everywhere(AWKWARD), tmp_path, "ledger.svg"))
    assert awkward.findtext("{*}title").startswith(AWKWARD[:30])


def test_latex_counts_each_papers_own_claims(make, tmp_path):
    assert {
        r"\ledgerdefine{paper/Algebra/claims}{3}",
        r"\ledgerdefine{paper/Algebra/amended}{1}",
        r"\ledgerdefine{paper/Algebra/added proved}{1}",
        r"\ledgerdefine{paper//stated}{2}",
    } <= set(exported(make.proofs(), tmp_path, "ledger-macros.tex").splitlines())
    table = exported(make.proofs(), tmp_path, "ledger-table.tex")
    assert (
        "3 claims: 1 holds as stated, 1 holds once amended, 1 refuted. Of those that hold: 1 proved" in table
    )
    assert table.index("Algebra: added by the ledger") < table.index("ttfamily ours") < table.index("Spectra")


def test_macros_quote_verdicts_and_values(make, tmp_path):
    lines = exported(make.sample(), tmp_path, "ledger-macros.tex").splitlines()
    assert {
        r"\ledgerdefine{verdict/closure}{holds-if}",
        r"\ledgerdefine{count/holds}{3}",
        r"\ledgerdefine{reported/clocks/gap}{\ensuremath{0.000390}}",
        r"\ledgerdefine{replayed/clocks/gap}{\ensuremath{3.9\times10^{-4}}}",
        r"\ledgerdefine{agreeing/clocks/clock}{1}",
    } <= set(lines)


def test_the_table_never_calls_a_conditional_claim_guaranteed(make, tmp_path):
    rows = exported(make.sample(), tmp_path, "ledger-table.tex").splitlines()
    (row,) = (row for row in rows if "ttfamily closure}" in row)
    assert r"\textbf{holds-if} open.limit" in row and "guarantee" not in row


@pytest.mark.parametrize(
    ("text", "macros"),
    [
        (r"\input{a}", {}),
        (r"$\input{a}$", {}),
        (r"$\immediate\write18{a}$", {}),
        (r"$\text{\input{a}}$", {}),
        (r"$\csname input\endcsname$", {}),
        (r"$^^5cinput a$", {}),
        (r"$\harmless$", {"harmless": r"\input{a}"}),
        (r"$\input{a}", {}),
    ],
)
def test_commands_that_are_not_mathematics_are_printed(text, macros):
    latex = prose(text, macros)
    assert not any(command in latex for command in (r"\input", r"\write", r"\csname", "^^", r"\("))


def compile_paper(folder, body):
    (folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{amssymb,booktabs,longtable,mathtools}\input{ledger-macros}"
        rf"\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)


needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


@needs_latex
def test_the_latex_compiles_whatever_the_text(make, tmp_path):
    statements = [
        r"$$\begin{align} a &= \bm b \\ c &\lt \mathscr D \end{align}$$ and $a \\ b$",
        r"$α^β ≤ \text{é 中} \coloneqq \begin{cases} 1 & \text{if $x$} \\ 0 \end{cases}$",
        r"$\color{red} \leqq \argmax \lBrace$",
        r"$$\begin{equation} x \label{a} \end{equation}$$",
    ]
    document = make.with_text_everywhere(AWKWARD)
    sample = make.sample()
    document["files"] |= sample["files"]
    document["claims"] += sample["claims"] + [
        make.entry(f"é_{n}", statement=s) for n, s in enumerate(statements)
    ]
    export(document, tmp_path, ["latex"])
    body = r"\section{\ledgerverdict{é_0}} $\ledgerreplayed{clocks}{gap}$ \input{ledger-table}"
    body += r"\ledgerpaper{Algebra}{added claims} \ledgerpaper{}{stated}"
    result = compile_paper(tmp_path, body)
    assert result.returncode == 0, result.stdout[-1500:]


@needs_latex
def test_quoting_a_claim_that_is_gone_stops_the_compilation(make, tmp_path):
    export(make.sample(), tmp_path, ["latex"])
    result = compile_paper(tmp_path, r"\ledgerverdict{gone}")
    assert result.returncode and b"The ledger has no verdict/gone" in result.stdout
