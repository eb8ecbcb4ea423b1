"""A ledger that follows its manuscript: the verdict `outdated`, and `ledger accept`."""

import subprocess

import pytest
from click.testing import CliRunner

from ledger.author.accepting import accept
from ledger.author.coverage import coverage
from ledger.author.drafting import import_manuscript
from ledger.cli import main
from ledger.judge.verdicts import judge
from ledger.manuscript.statements import Statements
from ledger.read import UnreadableLedger, read_ledger
from ledger.report.html import render
from ledger.review.diff import compare, diff
from ledger.verify import Options, verify

PASSED = [{"check": "a", "outcome": "passed", "grade": "exact"}]


def lemma(text, label="a", kind="lemma"):
    return rf"\begin{{{kind}}}\label{{{label}}} {text} \end{{{kind}}}" + "\n"


def verdicts(root):
    """As if every claim had a check that passes."""
    ledger = read_ledger(root)
    for claim in ledger.claims.values():
        claim.checks = (type("Check", (), {"crosscheck": False}),)
    entries = judge(ledger, dict.fromkeys(ledger.claims, PASSED), set(ledger.claims))
    return {name: entry["verdict"] for name, entry in entries.items()}


def write_claims(root, claims, name="own.yaml", top="manuscript: paper.tex"):
    (root / "claims").mkdir(exist_ok=True)
    listed = "".join(f"  - {{status: proved, statement: A., {claim}}}\n" for claim in claims)
    (root / "claims" / name).write_text(f"{top}\nclaims:\n{listed}", encoding="utf-8")


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")


@pytest.fixture
def wording(paper):
    return lambda text: Statements(paper(lemma(text))).wording("a")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It is so, by~this.", "It  is\n so, % not\n\n by \\emph{this}.\\todo{Really?}"),
        (r"$a+b\le x^2_n$.", r"\begin{equation}\label{e} a + b \,\leq\, x^{2}_{n}. \tag{1}\end{equation}"),
        (r"$(\frac12|x|)$ holds", r"\[ \left( \tfrac{1}{2} \bigl\lvert x \bigr\rvert \right) \] holds"),
        (r"\[ a = b + c \]", r"\begin{align*} a &= b \nonumber \\[2pt] &\quad + c \end{align*}"),
        (r"$x \in \mathbb R^n$", r"\newcommand{\R}[1]{{\mathbb{R}}^{#1}} $x\in\R n$"),
        ("It is convex.", r"It is \deleted{not} \replaced{convex}{flat}\sout{ or so}\iffalse ? \fi."),
        ("It is red.", r"\vspace{2mm}\noindent It is \textcolor{blue}{red}.\index{red}"),
    ],
)
def test_layout_is_no_change(wording, first, second):
    assert wording(first) == wording(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It is so.", "It is not so."),
        ("$x < 1$", r"$x \le 1$"),
        ("$x^{12}$", "$x^12$"),
        ("$x^{a+b}$", "$x^a+b$"),
        (r"$\frac{a}{b c}$", r"$\frac{a b}{c}$"),
        (r"$\sqrt{a b}$", r"$\sqrt a b$"),
        (r"$\sqrt[3]{a}$", r"$\sqrt[4]{a}$"),
        (r"$\mathbf{x}$", "$x$"),
        (r"$\left(a\right]$", r"$\left(a\right)$"),
        (r"$2\quad 3$", "$23$"),
        ("$1.5$", "$15$"),
        ("$5!$", "$5$"),
        (r"$\begin{matrix} a & b \\ -c \end{matrix}$", r"$\begin{matrix} a & b -c \end{matrix}$"),
        (r"$\begin{cases} 1 & x \end{cases}$", r"$\begin{cases} 1 x \end{cases}$"),
        (r"\begin{gather} a = b \\ c \end{gather}", r"\[ a = b c \]"),
        (r"\def\n{5} $\n$", r"\def\n{6} $\n$"),
        (r"\def\n{5} {\def\n{7}} $\n$", r"\def\n{6} {\def\n{7}} $\n$"),
        (r"\def\n@a{5} \def\n{\n@a} \n", r"\def\n@a{6} \def\n{\n@a} \n"),
        (r"\unheardof{x}", r"\unknown{x}"),
        (r"\textsf{P}", r"\textsf{NP}"),
        (r"\SI{3}{\metre}", r"\SI{3}{\milli\metre}"),
        (r"By \ref{b}.", r"By \ref{c}."),
        (r"So.\footnote{If $x$.}", r"So.\footnote{If $y$.}"),
        (r"\begin{tikzcd} A \ar[r] \end{tikzcd}", r"\begin{tikzcd} A \ar[l] \end{tikzcd}"),
        (r"\def\n{5} $ \n", r"\def\n{6} $ \n"),
    ],
)
def test_anything_else_is_a_change(wording, first, second):
    assert wording(first) != wording(second)


def test_a_rewording_outdates_its_claim_until_it_is_accepted(root, imported):
    body = lemma(r"At most \n.") + lemma(r"By \ref{a}.", "b") + lemma(r"\n", "h", "conjecture")
    imported(body + lemma(r"If \ref{h}.", "c") + lemma("Apart.", "d"), r"\def\n{five}")
    before = verdicts(root)
    assert before == {"a": "holds", "b": "holds", "h": "open", "c": "holds-if", "d": "holds"}
    edit(root / "paper.tex", "five", "six")
    assert verdicts(root) == before | {"a": "outdated", "b": "undermined", "h": "outdated", "c": "undermined"}
    assert "At most [-five.-] {+six.+}" in accept(read_ledger(root), ["a"])
    assert verdicts(root) == before | {"h": "outdated", "c": "undermined"}
    accept(read_ledger(root))
    assert verdicts(root) == before
    assert "no wording has changed" in accept(read_ledger(root))


def test_claims_of_one_statement_are_accepted_one_by_one(root, paper):
    paper(lemma("Old."))
    write_claims(root, ["id: x, source: a", "id: y, source: 'Lemma 1, a'", "id: z, source: Section 2"])
    assert verdicts(root) == {"x": "outdated", "y": "outdated", "z": "holds"}
    accept(read_ledger(root))
    paper(lemma("New."))
    accept(read_ledger(root), ["x"])
    assert verdicts(root) == {"x": "holds", "y": "outdated", "z": "holds"}
    edit(root / "claims/own.yaml", "id: y", "id: renamed")
    assert verdicts(root)["renamed"] == "outdated"


def test_a_claim_may_be_renamed_and_moved(root, imported):
    imported(lemma("So."))
    (root / "claims/paper.yaml").unlink()
    write_claims(root, ["id: x, source: a"])
    assert verdicts(root) == {"x": "holds"}


def test_deleted_drafts_can_be_drafted_again(root, imported):
    imported(lemma("Old."))
    (root / "claims/paper.yaml").unlink()
    imported(lemma("New."))
    assert verdicts(root) == {"a": "holds"}


@pytest.mark.parametrize("after", ["%" + lemma("So."), lemma("So.", "b"), lemma("So.", kind="conjecture")])
def test_a_statement_that_is_withdrawn_outdates_its_claim(root, imported, paper, after):
    imported(lemma("So."))
    paper(after)
    assert verdicts(root) == {"a": "outdated"}


def test_a_label_that_is_gone_cannot_be_accepted(root, imported, paper):
    imported(lemma("So.", "the old name"))
    paper("")
    assert "Not accepted" in accept(read_ledger(root))
    assert verdicts(root) == {"the-old-name": "outdated"}


def test_equations_and_definitions_are_followed_too(root, paper):
    body = r"\section{S}\label{s} N \begin{equation}\label{e} x = N \end{equation}" + lemma(
        "N", "d", "definition"
    )
    paper(body + lemma(r"If N, \begin{equation}\label{i} y \end{equation}"))
    write_claims(root, [f"id: {label}, source: {label}" for label in "sedi"])
    accept(read_ledger(root))
    edit(root / "paper.tex", "N", "M")
    assert verdicts(root) == {"s": "holds", "e": "outdated", "d": "outdated", "i": "outdated"}


def test_a_statement_without_a_label_is_found_again(root, imported, paper):
    def unlabelled(text):
        return rf"\begin{{lemma}} Every whole number {text} is even. \end{{lemma}}"

    (name,) = imported(unlabelled("$n+n$")).claims
    paper(unlabelled("$n + n$"))
    assert verdicts(root) == {name: "holds"}
    manuscript = paper(unlabelled("$n$"))
    assert verdicts(root) == {name: "outdated"}
    accept(read_ledger(root))
    assert verdicts(root) == {name: "holds"}
    assert coverage(read_ledger(root), manuscript).passed


def test_outdated_cannot_be_expected_and_no_expectation_hides_it(root, paper):
    paper(lemma("So."))
    write_claims(root, ["id: x, source: a, expect: unchecked, because: Later."])
    assert not verify(read_ledger(root), Options())["run"]["passed"]
    edit(root / "claims/own.yaml", "unchecked", "outdated")
    with pytest.raises(UnreadableLedger, match="expected verdict"):
        read_ledger(root)


def test_the_kept_wording_survives_an_editor_but_not_a_merge_conflict(root, imported):
    imported(lemma("A long statement. " * 20))
    kept = root / "claims/paper.wording.txt"
    kept.write_bytes(b"\xef\xbb\xbf" + kept.read_bytes().replace(b"\n", b" \r\n"))
    assert verdicts(root) == {"a": "holds"}
    edit(kept, "label:", "<<<<<<< HEAD\nlabel:")
    with pytest.raises(UnreadableLedger, match=r"paper\.wording\.txt:3:1"):
        read_ledger(root)


def test_the_page_and_the_diff_show_the_words_as_text(root, imported):
    before = verify(imported(lemma("For $x$, it is small.")), Options())
    edit(root / "paper.tex", "small", "<b>big")
    after = verify(read_ledger(root), Options())
    assert "it is <del>small.</del> <ins>&lt;b&gt;big.</ins>" in render(after)
    words = "`For $x$, it is` ~~`small.`~~ **`<b>big.`**"
    assert words in compare(before, after, "main").markdown
    accept(read_ledger(root))
    accepted = compare(before, verify(read_ledger(root), Options()), "main").markdown
    assert words in accepted and "new wording was accepted, while the claim" in accepted
    edit(root / "claims/paper.yaml", "manuscript: paper.tex", "")
    assert "no longer follows" in compare(before, verify(read_ledger(root), Options()), "main").markdown


def test_verify_sees_an_edit_to_an_included_file_through_its_cache(root, imported):
    imported(r"\input{part}", files={"part.tex": lemma("Old.")})

    def run():
        return CliRunner().invoke(main, ["--root", str(root), "verify"]).output

    assert "outdated" not in run()
    edit(root / "part.tex", "Old", "New")
    assert "[-Old.-] {+New.+}" in run()


@pytest.mark.parametrize("command", ["lint", "verify", "accept"])
def test_an_earlier_draft_is_told_how_to_follow_its_paper(root, paper, command):
    paper(lemma("So."))
    write_claims(root, ["id: x, source: a"], top="# Drafted by `ledger import` from my%20paper.tex")
    assert "`manuscript: my paper.tex`" in CliRunner().invoke(main, ["--root", str(root), command]).output


def test_import_keeps_its_options_for_verify(root, paper):
    import_manuscript(root, paper(lemma("So.", kind="insight"), also=["insight"]), encoding="latin-1")
    (file,) = read_ledger(root).files.values()
    assert file["manuscript"] == {"file": "paper.tex", "encoding": "latin-1", "env": ["insight"]}
    assert verdicts(root) == {"a": "holds"}


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\n{5}",
        r"\def\n@{5} \def\n{\n@}",
        r"\ifours \def\n{5} \else \def\n{7} \fi",
        r"\def\n{5} {\def\n{7}}",
    ],
)
def test_a_macro_of_a_style_file_is_followed(root, imported, definition):
    imported(lemma(r"It is \n."), r"\usepackage{mine}", files={"mine.sty": definition})
    edit(root / "mine.sty", "5", "6")
    assert verdicts(root) == {"a": "outdated"}


def test_diff_reads_a_paper_that_git_lacks_from_the_work_tree(root, imported):
    imported(lemma("Old."))
    git = ["git", "-C", root, "-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=0"]
    for command in (["init"], ["add", "claims"], ["commit", "--message=Start"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    edit(root / "paper.tex", "Old", "New")
    assert "~~`Old.`~~ **`New.`**" in diff(read_ledger(root), "HEAD", Options()).markdown
