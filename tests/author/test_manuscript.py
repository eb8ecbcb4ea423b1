import pytest

from ledger.manuscript import UnreadableManuscript, files, read_manuscript


def theorem(label, environment="theorem"):
    return rf"\begin{{{environment}}}\label{{{label}}} True. \end{{{environment}}}"


def labels(manuscript):
    return [theorem.sources[0] for theorem in manuscript.theorems]


NO, YES = theorem("no"), theorem("yes")


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", f"% {NO}\n{YES}"),
        ("", rf"50\% of {YES}"),
        ("", f"a line \\\\% {NO}\n{YES}"),
        ("", rf"\iffalse {NO} \ifx ab {NO} \else {NO} \fi $a \iff b$ {NO} \fi {YES}"),
        ("", rf"\iffalse {NO} \else {YES} \fi"),
        (r"\newif\iflong \longtrue", rf"\iflong {YES} \else {NO} \fi"),
        (r"\newif\iflong", rf"\iflong {NO} \else {YES} \fi"),
        (r"\newif\iflong \DeclareOption{long}{\longtrue}", rf"\iflong \else {YES} \fi"),
        (r"\newif\iflong \newcommand\golong{\longtrue} \golong", rf"\iflong {YES} \fi"),
        ("", rf"\iftrue \ifanonymous \else {YES} \fi \else {NO} \fi"),
        ("", rf"\begin{{comment}} {NO} {{ \end{{comment}} {YES}"),
        (r"\excludecomment{old}", rf"\begin{{old}} {NO} \end{{old}} {YES}"),
        ("", rf"\begin{{verbatim}} {NO} \end{{verbatim}} {YES}"),
        ("", rf"\verb|\begin{{theorem}} %| \url{{a%20b}} {YES}"),
        (r"\def\cut[#1]{}", rf"\cut {YES} ]"),
        (r"\newcommand{\cut}[1]{}", rf"\cut{{{NO}}} {YES}"),
        (rf"\newcommand{{\unused}}{{{NO}}}", YES),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}}", rf"\be x \ee {YES}"),
        (r"\def\bt{\begin{theorem}} \def\et{\end{theorem}}", r"\bt\label{yes} True. \et"),
        (r"\newcommand{\thmlabel}[1]{\label{#1}}", r"\begin{theorem}\thmlabel{yes} True.\end{theorem}"),
        (
            r"\newenvironment{boxed}{\begin{center}\begin{lemma}}{\end{lemma}\end{center}}",
            theorem("yes", "boxed"),
        ),
        (r"\newenvironment{own}{\inner}{\endinner} \newtheorem{inner}{Theorem}", theorem("yes", "own")),
        (r"\newtheorem{satz}[section]{Satz}", theorem("yes", "satz")),
        (r"\newtheorem*{key}{Key Insight}", theorem("yes", "key")),
        (r"\def\mk#1#2{\newtheorem{#1}{#2}} \mk{l}{Lemma}", theorem("yes", "l")),
        (r"\declaretheorem[name=Lemma, sibling=x]{lm}", theorem("yes", "lm")),
        (r"\spnewtheorem{mine}{Theorem}{\bf}{\it}", theorem("yes", "mine")),
        (r"\newtcbtheorem{box}{Theorem}{colback=red}{}", r"\begin{box}{Title}{yes} True. \end{box}"),
        (
            r"\newtheorem{df}{D\'efinition} \newtheorem{rk}{Remark}",
            theorem("a", "df") + theorem("b", "rk") + YES,
        ),
        ("", r"\begin{restatable}[Name]{theorem}{again}\label{yes} True. \end{restatable} \again*"),
        ("", r"\begin{theorem} \begin{equation}\label{eq} x \end{equation} \label{yes} \end{theorem}"),
        ("", rf"{YES} \end{{document}} {NO}"),
        (r"\ifthenelse{\boolean{x}}{\endinput}{}", YES),
        (r"\def\loop{\label{x}\loop\loop}", rf"\loop {YES}"),
    ],
)
def test_finds_what_tex_would_print(paper, preamble, body):
    assert labels(paper(body, preamble)) == ["yes"]


def test_follows_every_kind_of_input(paper):
    manuscript = paper(
        r"\input{\parts/a b} \include{parts/c.tex} \input d \subimport{deep/}{e} \subfile{g} % \input{no}",
        r"\usepackage{amsmath, mine} \def\parts{parts}",
        files={
            "mine.sty": r"\newtheorem{own}{Lemma} \def\@x#1\@y{\begin{theorem}}",
            "parts/a b.tex": theorem("a", "own") + r"\input{parts/b}",
            "parts/b.tex": theorem("b") + "\\endinput\n" + NO,
            "parts/c.tex": theorem("c"),
            "d.tex": theorem("d"),
            "deep/e.tex": theorem("e") + r"\input{f}",
            "deep/f.tex": theorem("f"),
            "g.tex": r"\documentclass[paper]{subfiles}\begin{document}" + theorem("g") + r"\end{document}",
        },
    )
    assert labels(manuscript) == list("abcdefg")
    assert manuscript.theorems[2].where.endswith("c.tex:1")


def test_environments_can_be_added_and_skipped(paper):
    body = theorem("a", "definition") + theorem("b", "claim") + theorem("c", "finding")
    assert labels(paper(body)) == ["b"]
    assert labels(paper(body, also=["definition", "finding"], skip=["claim"])) == ["a", "c"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_as_editors_save_them(root, newline, encoding):
    (root / "p.tex").write_bytes(f"% Gödel{newline}\x0c{newline}{theorem('thm:é')}\x1a".encode(encoding))
    (found,) = read_manuscript(root / "p.tex").theorems
    assert (found.labels, found.where[-2:]) == (["thm:é"], ":3")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(root, encoding):
    (root / "p.tex").write_bytes(theorem("é").encode(encoding))
    with pytest.raises(UnreadableManuscript, match="--encoding"):
        read_manuscript(root / "p.tex")
    assert labels(read_manuscript(root / "p.tex", encoding=encoding)) == ["é"]


def test_a_missing_file_is_passed_over_only_where_no_theorem_would_stand(paper):
    body = r"\begin{figure}\input{plot}\end{figure} \IfFileExists{x}{\input{x}}{}" + YES
    assert len(paper(body, r"\input{glyphtounicode}").warnings) == 2
    with pytest.raises(UnreadableManuscript, match=r"paper\.tex:4: cannot find 'appendix'"):
        paper(r"\input{appendix}")


DOUBLING = "".join(rf"\def\{'m' * (n + 1)}{{\{'m' * n}\{'m' * n}}}" for n in range(1, 40))


@pytest.mark.parametrize(
    ("body", "others", "message"),
    [
        (r"\begin{theorem} True.", {}, r"paper\.tex:4: \\begin\{theorem\} is never closed"),
        (r"\begin{proof}\begin{lemma} True. \end{proof}", {}, "never closed"),
        (r"\begin{comment}", {}, "never closed"),
        (r"\iffalse", {}, r"lacks its \\fi"),
        (r"\label{a", {}, r"lacks its \}"),
        (r"\begin{a}" * 200, {}, "nested over 100"),
        (r"\input{a}", {"a.tex": r"\input{b}", "b.tex": r"\input{./a}"}, r"a\.tex -> b\.tex -> a\.tex"),
        (r"\input{0}", {f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(40)}, "more than 30 deep"),
        (r"\input{0}", {f"{n}.tex": rf"\input{{{n + 1}}}" * 9 * (n < 9) for n in range(10)}, "2,000 files"),
        (r"\def\m{\label{" + "x" * 6400 + "}}" + DOUBLING + "\\" + "m" * 40, {}, "keeps growing"),
    ],
    ids=range(10),
)
def test_broken_or_unbounded_input_is_refused(paper, body, others, message):
    with pytest.raises(UnreadableManuscript, match=message):
        paper(body, files=others)


def test_size_is_limited(root):
    with (root / "p.tex").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(UnreadableManuscript, match="more than 10 MB"):
        read_manuscript(root / "p.tex")
