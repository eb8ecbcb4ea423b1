import random

import pytest

from ledger.author.coverage import coverage
from ledger.author.drafting import import_manuscript
from ledger.manuscript import UnreadableManuscript
from ledger.read import read_ledger


def lemma(label, text="True.", proof=None):
    after = "" if proof is None else rf"\begin{{proof}} {proof} \end{{proof}}"
    return rf"\begin{{lemma}}\label{{{label}}} {text} \end{{lemma}} {after}" + "\n"


def write_claims(root, text, name="own.yaml"):
    (root / "claims").mkdir(exist_ok=True)
    (root / "claims" / name).write_text(text)


def contents(root):
    return {path: path.read_bytes() for path in (root / "claims").iterdir()}


@pytest.mark.parametrize(
    ("preamble", "typed", "statement"),
    [
        (
            "",
            "Let $x$ be \\emph{G\\\"odel's $n$-th} % not this\n number~--- odd.",
            "Let $x$ be Gödel's $n$-th number — odd.",
        ),
        ("", r"\(a\)$b$ \[c\] $$d$$", "$a$$b$ $$c$$ $$d$$"),
        ("", r"\begin{equation}\label{e} a \tag{1}\end{equation}", "$$a$$"),
        (
            "",
            r"\begin{align*} a &= b \nonumber \\ &= c \end{align*}",
            r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$",
        ),
        ("", r"$f = \text{odd if $n$ is}$", r"$f = \text{odd if $n$ is}$"),
        ("", r"It costs \$5 \& 3\% of <b>: #1", r"It costs \$5 & 3% of <b>: #1"),
        ("", r"\begin{enumerate}\item A \item B\end{enumerate}", "(1) A\n\n(2) B"),
        (
            "",
            r"By Lemma~\ref{a_b}, see \cite[p.~3]{k}\footnote{Or $x$.}",
            "By Lemma [a_b], see [k, p. 3] (Or $x$.)",
        ),
        (r"\newcommand{\sgd}{\textsc{sgd}\xspace}", r"\sgd converges", "sgd converges"),
        (r"\newcommand{\e}{\ensuremath{\epsilon}}", r"\e-net", r"$\epsilon$-net"),
        (r"\newcommand{\norm}[2][2]{\|#2\|_{#1}}", r"$\norm{x} \norm[1]{y}$", r"$\|x\|_{2} \|y\|_{1}$"),
        ("", r"It is \unheardof. $\mathds{1}$", r"It is unheardof. $\mathds{1}$"),
        ("", r"$\xymatrix{A}$ and $x$", r"\xymatrix{A} and $x$"),
        ("", r"$x$ \emph{is} \textbf{not} ``odd'', and $y$ -- even", "$x$ is not “odd”, and $y$ – even"),
        ("", "one $ too few", r"one \$ too few"),
    ],
)
def test_statements(imported, preamble, typed, statement):
    assert imported(lemma("a", typed), preamble).claims["a"].statement == statement


def test_keeps_the_macros_that_statements_use(imported):
    preamble = r"""\def\R{\mathbb{R}} \newcommand\Rn[1]{\R^{#1}} \newcommand{\unused}{u}
        \DeclareMathOperator*{\amin}{arg\,min} \title{On $\R$: a note}"""
    ledger = imported(
        lemma("a", r"$\amin_{\Rn{n}} f$") + r"\renewcommand{\R}{R}" + lemma("b", r"$\R$"), preamble
    )
    (file,) = ledger.files.values()
    assert file["macros"] == {"R": r"\mathbb{R}", "Rn": r"\R^{#1}", "amin": r"\operatorname*{arg\,min}"}
    assert [claim.statement for claim in ledger.claims.values()] == [r"$\amin_{\Rn{n}} f$", "$R$"]


def test_references_become_links(imported):
    claims = imported(
        lemma("a", r"\begin{equation}\label{eq:a} x \end{equation}")
        + lemma("b", r"As in \cref{main}.", proof=r"By \eqref{eq:a}, \ref{sec} and \ref{b}.")
        + r"Prose about \ref{c}."
        + lemma("main")
        + lemma("c")
        + r"\begin{proof}[Proof of \autoref{main}] By \Cref{a, b}. \end{proof}"
        + lemma("d")
        + r"\section{Proof of Lemma \ref{d}}\label{sec} \subsection{Step} By \ref{c}."
        + r"\section{Outlook} \ref{a}"
    ).claims
    assert {name: claim.uses for name, claim in claims.items()} == {
        "a": (),
        "b": ("a",),
        "main": ("a", "b"),
        "c": (),
        "d": ("c",),
    }
    assert claims["b"].see == ("main",)


def test_no_status_is_overstated_and_no_draft_has_a_check(root, imported):
    write_claims(root, "claims: [{id: run, status: empirical, statement: Seen., source: 'tab:run'}]")
    ledger = imported(
        r"\begin{conjecture}\label{open} Perhaps. \end{conjecture} \label{tab:run} \bibliography{refs}"
        + lemma("if", r"Assume \ref{open}.")
        + lemma("then", proof=r"\ref{if}")
        + r"\newtheorem{obs}{Observation} \begin{obs}\label{noted} By \ref{if}. \end{obs}"
        + lemma("seen", proof=r"\ref{tab:run}")
        + r"\begin{theorem}[{\cite[Thm 2]{old}}]\label{theirs} True. \end{theorem}"
        + r"\begin{theorem}[\citet{absent}]\label{also} True. \end{theorem}",
        files={
            "refs.bib": '@string{j = "Annals"} @article{old, title={Old}, journal=j} @misc{other, title={X}}'
        },
    )
    assert {name: claim.status for name, claim in ledger.claims.items()} == {
        "run": "empirical",
        "open": "hypothesis",
        "if": "conditional",
        "then": "conditional",
        "noted": "empirical",
        "seen": "empirical",
        "theirs": "imported",
        "also": "imported",
    }
    assert ledger.claims["if"].assumes == ("open",)
    assert (sorted(ledger.citations), ledger.citations["old"]["venue"]) == (["absent", "old"], "Annals")
    assert not any(claim.checks or claim.expect for claim in ledger.claims.values())


def test_a_rerun_adds_only_what_is_new(root, imported):
    write_claims(
        root, "paper: Short\nclaims: [{id: b, status: proved, statement: Mine., source: a}]", "paper.yaml"
    )
    body = lemma("a") + lemma("b", proof=r"\ref{a}") + r"\begin{lemma} No label. \end{lemma}"
    imported(body)
    before = contents(root)
    imported(body)
    assert contents(root) == before
    ledger = imported(lemma("new: ü #1") + body)
    assert contents(root).items() > before.items()
    assert (ledger.claims["b-2"].uses, ledger.claims["new:-u-1"].source) == (("b",), "new: ü #1")
    assert len(ledger.claims) == 4
    assert {file["paper"] for file in ledger.files.values()} == {"Short"}


def test_two_papers_may_share_a_label(root, paper):
    first = paper(lemma("main") + lemma("only"), r"\title{First}", name="first.tex")
    second = paper(lemma("main"), r"\title{Second}", name="second.tex")
    import_manuscript(root, first)
    assert not coverage(read_ledger(root), second).passed
    import_manuscript(root, second)
    ledger = read_ledger(root)
    assert list(ledger.claims) == ["main", "only", "main-2"]
    assert coverage(ledger, first).passed
    assert coverage(ledger, second).passed


def test_coverage_names_both_kinds_of_gap(imported, paper):
    ledger = imported(lemma("kept") + lemma("the old name"))
    result = coverage(ledger, paper(lemma("kept") + lemma("fresh") + "%" + lemma("the old name")))
    assert not result.passed
    assert "paper.tex:5: no claim for the lemma fresh." in str(result)
    assert "the source of the-old-name, the old name, is not in the paper." in str(result)


@pytest.mark.parametrize(
    ("source", "lost"),
    [
        *(
            (place, [])
            for place in ("Section 3.2", "§4", "Abstract", "Eq. (3)", "Setup", "arXiv:2101.1", "3.1")
        ),
        *((label, []) for label in ("eq:here", "Section 2, eq:here", r"Equation~\eqref{eq:here}")),
        *((label, [label]) for label in ("thm:gone", "gone", "theorem1")),
        ("Theorem 2 (thm:gone)", ["thm:gone"]),
    ],
)
def test_only_a_label_can_be_lost(root, paper, source, lost):
    write_claims(root, f"claims: [{{id: a, status: proved, statement: A., source: '{source}'}}]")
    result = coverage(read_ledger(root), paper(r"\section{Setup} \label{eq:here}"))
    assert [label for _, label in result.lost] == lost


COMMANDS = r"""
    $ $$ { } [ ] \[ \] \( \) \\ \$ \% \ # #1 & ~ ^ _ ' " : - \a \b \a{x} \item \emph \href \" \frac \left(
    \text{ \def \def\a{\b\a} \newcommand\b[1]{#1#1$} \newcommand\a[2][x]{\ref{#1}#2} \let\a\b \let \verb|$|
    \label{a} \label{b} \label \ref{a} \ref{b} \cite{k} \cite{} \footnote \ensuremath \substack \mathchoice
    \begin{align} \end{align} \begin{enumerate} \end{enumerate} \begin \end \iffalse \else \fi \ifx \newif
    \begin{proof} \end{proof} \section{Proof} \title \newtheorem \input \@x \uses{a} \proves{b} 😀 é x
    \csname \endcsname \expandafter \edef \global \if \ifnum \ifmmode \unless \ifthenelse \equal
    \foreach \@for \begingroup 1
    \NewDocumentCommand\a{s} \def\a#1.{#1} \DeclarePairedDelimiterX \NewEnviron{b} \begin{b} \end{b} \lean
    \SI \qty \dv \mqty \big \right \middle \operatorname \not \sin \deleted \@ifstar \@ifnextchar
"""
PIECES = [
    *COMMANDS.split(),
    " ",
    "\n",
    "\n\n",
    "%\n",
    "\\ ",
    "\\\n",
    "\t",
    "\xa0",
    "\u202e",
    "\x1b",
    " #",
    "---\n",
]


def test_whatever_is_read_can_be_imported_and_is_then_covered(tmp_path, paper):
    rng = random.Random(0)

    def noise():
        return "".join(rng.choices(PIECES, k=rng.randrange(7)))

    read = 0
    for trial in range(400):
        body = "".join(
            rf"{noise()}\begin{{{kind}}}[{noise()}]\label{{{noise()}}}{noise()} {noise()}\end{{{kind}}}"
            for kind in rng.choices(["lemma", "conjecture"], k=rng.randrange(1, 3))
        )
        try:
            manuscript = paper(lemma("first") + body)
        except UnreadableManuscript:
            continue
        read += 1
        root = tmp_path / str(trial)
        import_manuscript(root, manuscript)
        assert coverage(read_ledger(root), manuscript).passed, body
    assert read > 80
