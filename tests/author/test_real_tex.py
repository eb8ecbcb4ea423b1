"""TeX as people write it: no word, theorem or dependency is lost, and nothing deleted is kept."""

import re

import pytest

from ledger import tex
from ledger.author.drafting import import_manuscript
from ledger.read import read_ledger


def lemma(text, label="a", kind="lemma"):
    return rf"\begin{{{kind}}}\label{{{label}}} {text} \end{{{kind}}}" + "\n"


def shown(ledger):
    """The characters of the first statement as the report sets it."""
    (file,) = ledger.files.values()
    claim = next(iter(ledger.claims.values()))
    assert not claim.note
    html = tex.to_html(claim.statement, file["macros"])
    return re.sub(r"<[^>]*>|\s|&ApplyFunction;", "", html).replace("&lt;", "<")


@pytest.mark.parametrize(
    ("typed", "statement"),
    [
        (
            r"\textsf{Cover} \texttt{sort} \textup{(i)} \mbox{a-b} \textmd{c} {\sc d}",
            "Cover sort (i) a-b c d",
        ),
        (r"\href{https://example.org/a%20b}{Notes} at \url{a.org/~b_c}", "Notes at a.org/~b_c"),
        (r"\colorbox{red}{A} \raisebox{1pt}[0pt]{B} \scalebox{2}{C} \fbox{D} \parbox{2cm}{E}", "A B C D E"),
        (r"\unheardof{two}{words} \enquote{q} \texorpdfstring{$x$}{x} \LaTeX{}", "two words “q” $x$ LaTeX"),
        (r"A\\[2pt] B \hspace*{1em} C\vskip 2pt plus 1pt D \par E", "A B C D\n\nE"),
        (r"\begin{enumerate}[label=(\roman*)]\item A \item B\end{enumerate}", "(i) A\n\n(ii) B"),
        (r"\begin{minipage}[t]{.5\linewidth}A\end{minipage}", "A"),
        (r"\begin{tabular}{ll}\hline A & B \\ C & D\end{tabular}", "A | B\n\nC | D"),
        (r"See \citep[\S\,3]{k} and \Vref{b}.", "See [k, § 3] and [b]."),
    ],
)
def test_no_command_loses_its_text(imported, typed, statement):
    assert imported(lemma(typed)).claims["a"].statement == statement


@pytest.mark.parametrize(
    ("preamble", "typed"),
    [
        ("", r"\deleted[id=A]{old} \added{new}"),
        ("", r"\replaced[comment={why}]{new}{old}"),
        ("", r"\sout{old \ref{b}}\xout{old}\cancel{old} new\todo[inline]{old}\marginpar{old}"),
        (r"\usepackage{soul}", r"\st{old} \hl{new}"),
        (r"\usepackage{trackchanges}", r"\remove[A]{old}\change{old}{new}"),
        (r"\documentclass{aastex631}", r"\replaced{old}{new}"),
        (r"\newcommand{\del}[1]{{\color{red}\sout{#1}}}", r"\del{old} new"),
        (
            r"\providecommand{\DIFdel}[1]{{\tiny #1}} \providecommand{\DIFdelbegin}{}",
            r"\DIFdelbegin \DIFdel{old}\DIFdelend \DIFaddbegin \DIFadd{new}\DIFaddend",
        ),
        ("", "\\if0 old \\fi \\ifnum0=1 old \\else new \\fi"),
        (r"\def\full{1}", r"\ifnum\full>0 new\else old\fi \ifx\full\undefined old\fi \unless\iftrue old\fi"),
        (r"\newtoggle{long}\toggletrue{long}", r"\iftoggle{long}{new}{old}"),
        (r"\newboolean{b}\setboolean{b}{false}", r"\ifthenelse{\boolean{b}}{old}{new}"),
        (r"\newcommand{\n}[1]{\ifthenelse{\equal{#1}{}}{new}{old}}", r"\n{}"),
        (r"\NewEnviron{cut}{}", r"\begin{cut}old\end{cut} new"),
        (r"\NewDocumentEnvironment{cut}{+b}{}{}", r"\begin{cut}old\end{cut} new"),
        (r"\newenvironment{cut}{\comment}{\endcomment}", r"\begin{cut}old\end{cut} new"),
        (r"\excludeversion{cut}", r"\begin{cut}old\end{cut} new"),
        (r"\long\def\/*#1*/{}", r"\/* old * old */ new"),
    ],
)
def test_deleted_text_is_left_out(imported, preamble, typed):
    claim = imported(lemma(typed) + lemma("B", "b"), preamble).claims["a"]
    assert (claim.statement, claim.uses) == ("new", ())


@pytest.mark.parametrize(
    ("preamble", "typed", "characters"),
    [
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs{a}\abs*{b}\abs[\Big]{c}", "|a||b||c|"),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1\,\delimsize|\,#2}", r"\ip*{a}{b}", "(a|b)"),
        (
            r"\DeclarePairedDelimiterXPP\p[1]{P}[]{_0}{\renewcommand\given{\delimsize|}#1}",
            r"\p[\big]{a\given b}",
            "P[a|b]0",
        ),
        (r"\DeclarePairedDelimiter\n{|}{|} \let\o\n \def\n{\@ifstar{\o}{\o*}}", r"\n{a}\n*{b}", "|a||b|"),
        (r"\DeclareMathOperator*{\E}{\mathbb{E}}", r"\E_x\nolimits", "𝔼x"),
        (r"\NewDocumentCommand\f{s O{2} m}{\IfBooleanT{#1}{-}#3^{#2}}", r"\f{a}\f*[3]{b}", "a2−b3"),
        (r"\def\f(#1,#2){#2#1}", r"\f(a,b)", "ba"),
        (r"\def\x{\ifmmode a\else$b$\fi}", r"\x", "a"),
        (r"\newcommand\f[1]{\ifx\relax#1\relax 0\else#1\fi}", r"\f{}\f{a}", "0a"),
        (r"\let\old\phi \let\phi\varphi \let\varphi\old", r"\phi\varphi", "φϕ"),
        (r"\let\old\sqrt \renewcommand\sqrt[1]{\old{#1}!}", r"\sqrt a", "a!"),
        (
            r"\def\d#1{\expandafter\def\csname b#1\endcsname{#1#1}}"
            r"\def\l#1{\ifx\l#1\else\d{#1}\expandafter\l\fi} \l ABC\l",
            r"\bA\bC",
            "AACC",
        ),
        (r"\foreach\x in {A,...,C}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathit\x}}", r"\cB", "𝐵"),
        (r"\usepackage{physics}", r"\div v\braket{a}\Re{z}", "∇·v⟨a|a⟩Re{z}"),
        (r"\DeclareSIUnit\mile{mi}", r"\SI{2}{\mile\per\hour}", "2mih−1"),
    ],
)
def test_the_papers_own_macros_are_typeset(imported, preamble, typed, characters):
    assert shown(imported(lemma(f"${typed}$"), preamble)).replace("⋅", "·") == characters


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\newtheoremrep{lemma}{Lemma}", lemma("A", kind="lemmarep")),
        (r"\newkeytheorem{key}[name=Lemma]", lemma("A", kind="key")),
        (r"\NewTcbTheorem{box}{Lemma}{}{}", r"\begin{box}{}{a} A \end{box}"),
        ("", r"\begin{theoremEnd}[end]{lemma}\label{a} A \end{theoremEnd}"),
        (r"\newEndThm[end]{keyE}{lemma}", r"\begin{keyE}[][normal]\label{a} A \end{keyE}"),
        ("", r"\begin{lemma}[name={T, t}, label=a] A \end{lemma}"),
        ("", lemma("A", kind="maintheorem") + lemma("B", "b", "algorithm")),
        (r"\newenvironment{key}[1]{\label{#1}\textbf{Theorem.}}{}", r"\begin{key}{a} A \end{key}"),
        (r"\NewEnviron{key}[1]{\begin{lemma}\label{#1}\BODY\end{lemma}}", r"\begin{key}{a} A \end{key}"),
        (
            r"\NewDocumentEnvironment{key}{o}{\begin{lemma}\IfValueT{#1}{\label{#1}}}{\end{lemma}}",
            r"\begin{key}[a] A \end{key}",
        ),
        (r"\def\name{a}", lemma("A", r"\name")),
        (r"\newmdtheoremenv{quest}{Q}", lemma("A") + lemma("B", "b", "quest")),
    ],
)
def test_no_theorem_is_lost_to_an_environment(imported, preamble, body):
    assert {name: claim.statement for name, claim in imported(body, preamble).claims.items()} == {"a": "A"}


@pytest.mark.parametrize(
    ("preamble", "proof"),
    [
        (r"\def\lemmaref#1{\hyperref[lem:#1]{Lemma}}", r"\begin{proof} \lemmaref{a} \end{proof}"),
        (r"\newcommand\lem[1]{\cref{lem:#1}}", r"\begin{proof} \lem{a} \end{proof}"),
        (r"\let\oldref\ref \renewcommand\ref[1]{(\oldref{#1})}", r"\begin{proof} \ref{lem:a} \end{proof}"),
        (r"\newcommand\cref[1]{#1}", r"\begin{proof} \cref{lem:a} \end{proof}"),
        ("", r"\begin{appendixproof} \prettyref{lem:a} \end{appendixproof}"),
        (
            r"\newenvironment{rlemma}[1]{\textbf{Lemma \ref{#1}.}}{}",
            lemma("C", "c") + r"\begin{rlemma}{b} B \end{rlemma} \begin{proof} \ref{lem:a} \end{proof}",
        ),
        ("", r"\proof{Proof.} \ref{lem:a} \endproof"),
        (r"\newenvironment{why}{\emph{Proof.}}{\qed}", r"\begin{why} \ref{lem:a} \end{why}"),
        (
            r"\newenvironment{why}[1]{\emph{Proof of \ref{#1}.}}{}",
            lemma("C", "c") + r"\begin{why}{b} \ref{lem:a} \end{why}",
        ),
    ],
)
def test_no_dependency_is_lost(imported, preamble, proof):
    assert imported(lemma("A", "lem:a") + lemma("B", "b") + proof, preamble).claims["b"].uses == ("lem:a",)


def test_a_blueprints_lean_names_become_checks(imported):
    body = lemma(r"\lean{Foo.add_zero}\leanok A") + lemma(r"\lean{b\_one, b'} \uses{a} B", "b")
    claims = imported(body, r"\newcommand{\lean}[1]{}").claims
    assert [(claim.statement, [check[:2] for check in claim.checks]) for claim in claims.values()] == [
        ("A", [("lean", "Foo.add_zero")]),
        ("B", [("lean", "b_one"), ("lean", "b'")]),
    ]


def test_a_symbol_that_nothing_defines_is_named_and_shown_by_its_name(root, paper):
    result = import_manuscript(
        root, paper(lemma(r"$\alpha \unheardof \drawn$ \alsonew"), r"\def\drawn{\mathchar1}")
    )
    assert r"\alsonew, \drawn, \unheardof" in str(result)
    assert shown(read_ledger(root)) == "αunheardofdrawnalsonew"


def test_a_mathchoice_takes_its_arguments_from_beyond_an_ensuremath(imported):
    preamble = r"\newcommand{\bigo}[1]{\ensuremath{\mathchoice{O\left(#1\right)}}{O(#1)}{O(#1)}{O(#1)}}"
    assert shown(imported(lemma(r"$x = \bigo{n}$"), preamble)) == "x=O(n)"


@pytest.mark.parametrize(
    ("heading", "title", "is_restated"),
    [
        (r"Lemma~\ref{a} (Restated)", "", True),
        (r"\cref{a}", "[Rate]", True),
        ("Lemma", r"[Restatement of Lemma~\ref{a}]", True),
        ("Lemma", r"[\Cref{a}, restated]", True),
        (r"Lemma~\ref{a}$'$", "", False),
        (r"Corollary of Lemma~\ref{a}", "", False),
        ("Lemma", r"[Formal version of Lemma~\ref{a}]", False),
        ("Corollary", r"[of \ref{a}]", False),
    ],
)
def test_a_statement_that_says_it_repeats_another_is_drafted_once(imported, heading, title, is_restated):
    again = rf"\begin{{again}}{title} Twice. \end{{again}} \begin{{proof}} By \ref{{b}}. \end{{proof}}"
    ledger = imported(lemma("Once.") + lemma("Base.", "b") + again, rf"\newtheorem*{{again}}{{{heading}}}")
    assert len(ledger.claims) == (2 if is_restated else 3)
    assert ("b" in ledger.claims["a"].uses) == is_restated
