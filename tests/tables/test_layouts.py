"""Tables as papers write them, and the names that their numbers get."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.manuscript import UnreadableManuscript, read_manuscript
from ledger.manuscript.tables import tables_of
from ledger.printed import is_readable, read_value
from ledger.read.quoted import values_of


def tables(body, preamble="", **files):
    files["paper"] = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    contents = {f"{name}.tex": text.encode() for name, text in files.items()}
    found = tables_of(read_manuscript(Path("paper.tex"), load=lambda path: contents.get(str(path))))
    return {table["labels"][0]: table for table in found}


def floated(tabular, label="t"):
    return rf"\begin{{table*}}[t]\centering\caption{{Results.}}\label{{{label}}}{tabular}\end{{table*}}"


def tabular(columns, rows):
    return rf"\begin{{tabular}}{{{columns}}}{rows}\end{{tabular}}"


def values(columns, rows, preamble="", **files):
    return values_of(tables(floated(tabular(columns, rows)), preamble, **files)["t"])


LAYOUTS = {
    "booktabs, bold cells and citations": (
        "@{}lcc@{}",
        r"""\toprule \textbf{Method} & Acc. (\%) & $\ell_2$ \\ \midrule
        Base~\cite{he2016} & 91.2 & -- \\[2pt] % Old & 1 & 2 \\
        \rowcolor{gray!10} Ours & \textbf{93.4} & $\mathbf{4.2\times10^{-3}}$ \\ \bottomrule""",
        {"Base, Acc. (%)": "91.2", "Ours, Acc. (%)": "93.4", "Ours, ℓ_{2}": "4.2×10⁻³"},
    ),
    "stacked headings": (
        "l*{4}{c}",
        r"""\toprule \multirow{2}{*}{Model} & \multicolumn{2}{c}{A} & \multicolumn{2}{c}{B} \\
        \cmidrule(lr){2-3}\cmidrule(l{2pt}r){4-5} & 1 & 5 & 1 & 5 \\ \midrule
        M & 1.1 & 1.2 & \multicolumn{2}{c}{1.3} \\ N & 2.1 & 2.2 & 2.3 & 2.4 \\""",
        {"M, A 1": "1.1", "M, A 5": "1.2", "M, B": "1.3"}
        | {"N, A 1": "2.1", "N, A 5": "2.2", "N, B 1": "2.3", "N, B 5": "2.4"},
    ),
    "stacked headings with a line under every row": (
        "|l|c|c|",
        r"\hline & \multicolumn{2}{c|}{A} \\ \hline M & x & y \\ \hline "
        r"a & 1 & 2 \\ \hline b & 3 & 4 \\ \hline",
        {"a, A x": "1", "a, A y": "2", "b, A x": "3", "b, A y": "4"},
    ),
    "multirow, downwards and upwards": (
        "llc",
        r"""Set & Model & F1 \\ \hline \multirow{2}{*}{X} & a & 1 \\ & b & 2 \\
        & a & 3 \\ \multirow{-2}{*}{Y} & b & 4""",
        {"X a, F1": "1", "X b, F1": "2", "Y a, F1": "3", "Y b, F1": "4"},
    ),
    "a group's name in its middle row": (
        "llc",
        r"S & M & F \\ \hline & a & 1 \\ X & b & 2 \\ & c & 3 \\ \hline & a & 4 \\ Y & b & 5",
        {"X a, F": "1", "X b, F": "2", "X c, F": "3", "Y a, F": "4", "Y b, F": "5"},
    ),
    "sections": (
        "lc",
        r"""M & F \\ \midrule \multicolumn{2}{l}{\emph{Small}} \\ a & 1 \\
        \midrule \multicolumn{2}{l}{Large} \\ a & 2""",
        {"Small a, F": "1", "Large a, F": "2"},
    ),
    "parameters as headings": (
        "rrr",
        r"$n$ & $d$ & time \\ \hline 10 & 2 & 0.1 \\ 10 & 3 & 0.2 \\ 20 & 2 & 0.3 \\ 20 & 3 & 0.4",
        {"10 2, time": "0.1", "10 3, time": "0.2", "20 2, time": "0.3", "20 3, time": "0.4"},
    ),
    "siunitx": (
        r"l S[table-format=1.2(2)] S[table-format={1.1e1}]",
        r"{M} & {x} & {y / \si{\metre}} \\ \midrule a & 1,25 & 1.2e3 \\ b & \bfseries 1.23(4) & {--}",
        {"a, x": "1.25", "a, y / metre": "1.2e3", "b, x": "1.23(4)"},
    ),
    "a number over two columns": (
        r"l r@{.}l r@{\,$\pm$\,}l rcl",
        r"""& \multicolumn{2}{c}{x} & \multicolumn{2}{c}{y} & \multicolumn{3}{c}{z} \\ \hline
        a & 3&14 & 1.2 & 0.1 & 5 & $\pm$ & 2 \\ b & 27&1 & 2.2 & 0.3 & 6 & $\pm$ & 1""",
        {
            "a, x": "3.14",
            "a, y": "1.2 ± 0.1",
            "a, z": "5±2",
            "b, x": "27.1",
            "b, y": "2.2 ± 0.3",
            "b, z": "6±1",
        },
    ),
    "a regression": (
        "lcc",
        r"""\\[-1.8ex]\hline\hline \\[-1.8ex] & (1) & (2) \\ \hline \\[-1.8ex]
        age & 0.53$^{***}$ & $-$0.10 \\ & (0.04) & (0.20) \\ & & \\ N & 1,200 & 900 \\ \hline
        \textit{Note:} & \multicolumn{2}{r}{$^{*}$p$<$0.1; $^{**}$p$<$0.05} \\""",
        {"age, (1)": "0.53*** (0.04)", "age, (2)": "-0.10 (0.20)", "N, (1)": "1,200", "N, (2)": "900"},
    ),
    "no column headings": (
        "lr",
        r"Accuracy & 0.93 \\ Loss & 0.21 \\ Runs & 5",
        {"Accuracy": "0.93", "Loss": "0.21", "Runs": "5"},
    ),
    "no row headings": ("cc", r"P & R \\ \hline 0.91 & 0.85", {"P": "0.91", "R": "0.85"}),
    "headings on two lines": (
        "lcc",
        r"""M & \makecell{Top\\one} & \begin{tabular}[c]{@{}c@{}}Top\\ five\end{tabular} \\ \hline
        R\&D & 1 & 2 \\ {[0, 1]} & 3 & 4""",
        {"R&D, Top one": "1", "R&D, Top five": "2", "[0, 1], Top one": "3", "[0, 1], Top five": "4"},
    ),
    "repeated headings": (
        "lcc",
        r"M & x & x \\ \hline a & 1.5 & 2 \\ a & 3.5 & 4",
        {"a, x": "1.5", "a, x (2)": "2", "a (2), x": "3.5", "a (2), x (2)": "4"},
    ),
    "a folded table with a blank corner": (
        "lcc",
        r"& x & y \\ \hline a & 1 & 2 \\ \hline & z & w \\ \hline a & 3 & 4",
        {"a, x": "1", "a, y": "2", "a, z": "3", "a, w": "4"},
    ),
    "a table folded sideways": (
        "lc|lc",
        r"M & x & M & x \\ \hline a & 1 & c & 3 \\ b & \numprint{2.5} & &",
        {"a, x": "1", "b, x": "2.5", "c, x": "3"},
    ),
    "a title above the headings": (
        "lc",
        r"""\multicolumn{2}{l}{Panel A} \\ M & x \\ \midrule a & 1 \\
        \multicolumn{2}{l}{Panel B} \\ a & 2""",
        {"Panel A a, x": "1", "Panel B a, x": "2"},
    ),
    "citations as headings": (
        "lc",
        r"& x \\ \cite{a20} & 1 \\ \cite{b21}* & 2",
        {"[a20], x": "1", "[b21]*, x": "2"},
    ),
    "values straight under a span": (
        "lcc",
        r"& \multicolumn{2}{c}{x} \\ a & 1 & 2 \\ b & 3 & 4 \\ \hline c & 5 & 6",
        {"a, x": "1", "a, x (2)": "2", "b, x": "3", "b, x (2)": "4", "c, x": "5", "c, x (2)": "6"},
    ),
    "a folded table": (
        "lc",
        r"M & x \\ \hline a & 1 \\ \hline M & y \\ \hline a & 2",
        {"a, x": "1", "a, y": "2"},
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_each_number_its_name(name):
    columns, rows, expected = LAYOUTS[name]
    assert values(columns, rows) == expected


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{tabularx}{\linewidth}{lX} M & x \\ \hline a & 1 \\ b & 2 \end{tabularx}",
        r"\begin{tabular*}{5cm}[t]{@{\extracolsep{\fill}}lc} M & x \\ \hline a & 1 \\ b & 2 \end{tabular*}",
        r"\resizebox{\linewidth}{!}{\begin{tabular}{lp{2cm}}"
        r"M & x \tabularnewline a & 1 \\ b & 2 \end{tabular}}",
        r"\begin{tabu} to \linewidth {X[l]X} M & x \\ \hline a & 1 \\ b & 2 \end{tabu}",
        r"\begin{tblr}{colspec={lQ[c]}, hlines} M & x \\ a & \SetCell{red} 1 \\ b & 2 \end{tblr}",
        r"$\begin{array}{lc} M & x \\ \hline a & 1 \\ b & 2 \end{array}$",
        r"\begin{threeparttable}\begin{tabular}{lc}"
        r"M & x \\ a & 1\tnote{a} \\ b & 2 \end{tabular}\end{threeparttable}",
    ],
)
def test_the_kin_of_tabular_read_alike(source):
    assert values_of(tables(floated(source))["t"]) == {"a, x": "1", "b, x": "2"}


@pytest.mark.parametrize(
    "source",
    [
        r"""\begin{longtable}{lc}\caption{Long.}\label{t}\\ \toprule M & x \\ \midrule \endfirsthead
        \caption*{Continued}\\ M & x \\ \endhead \multicolumn{2}{r}{see page 2} \\ \endfoot
        a & 1 \\ b & 2 \end{longtable}""",
        r"""\begin{deluxetable}{lc}\tablecaption{Stars.\label{t}}\tablehead{\colhead{M} & \colhead{x}}
        \startdata a & 1 \\ b & 2 \enddata \tablecomments{Of 3 nights.}\end{deluxetable}""",
        r"\begin{center}\begin{tabular}{lc} M & x \\ a & 1 \\ b & 2 \end{tabular}"
        r"\captionof{table}{C}\label{t}\end{center}",
    ],
)
def test_a_table_that_is_no_float_has_its_label(source):
    assert values_of(tables(source)["t"]) == {"a, x": "1", "b, x": "2"}


def test_macros_and_input_files_are_followed():
    preamble = r"\newcommand{\res}[2]{$#1_{\pm#2}$}\newcommand{\ours}{\textsc{Fast}}\def\acc{91.2}"
    found = values(
        "lcc", r"M & x & y \\ \hline \input{part}", preamble, part=r"\ours & \res{1.2}{0.1} & \acc \\"
    )
    assert found == {"Fast, x": "1.2_{±0.1}", "Fast, y": "91.2"}


def test_a_definition_inside_an_argument_does_not_hide_the_table():
    preamble = r"\newcommand{\fit}[1]{\resizebox{5cm}{!}{#1}}\newcommand{\opt}[1][x]{#1}\def\acc{91.2}"
    inner = tabular("lc", r"M & x \\ a & \acc")
    found = tables(floated(rf"\fit{{\renewcommand{{\arraystretch}}{{2}}{inner}}}") + r"\opt[", preamble)
    assert values_of(found["t"]) == {"a, x": "91.2"}


def test_a_table_whose_rows_are_in_a_missing_file_is_not_read_in_part():
    table = tables(floated(tabular("lc", r"M & x \\ \hline a & 1 \\ \input{rows}")))["t"]
    assert "cannot find 'rows'" in table["problem"]


ONE, TWO = (tabular("lc", rf"M & x \\ \hline a & {number}") for number in (1, 2))


@pytest.mark.parametrize(
    "content",
    [
        rf"\caption{{A}}\label{{a}}{ONE}\caption{{B}}\label{{b}}{TWO}",
        rf"{ONE}\caption{{A\label{{a}}}}{TWO}\caption{{B}}\label{{b}}",
        rf"\begin{{minipage}}{{3cm}}{ONE}\caption{{A}}\label{{a}}\end{{minipage}}"
        rf"\begin{{minipage}}{{3cm}}\caption{{B}}\label{{b}}{TWO}\end{{minipage}}",
        rf"\subfloat[A\label{{a}}]{{{ONE}}}\subfloat[B]{{{TWO}\label{{b}}}}\caption{{Both}}\label{{t}}",
        rf"\caption{{Both}}\label{{t}}\begin{{subtable}}{{3cm}}\caption{{A}}\label{{a}}{ONE}\end{{subtable}}"
        rf"\begin{{subtable}}{{3cm}}{TWO}\caption{{B}}\label{{b}}\end{{subtable}}",
    ],
)
def test_each_of_two_tables_in_a_float_has_its_own_label(content):
    found = {
        label: values_of(table) for label, table in tables(rf"\begin{{table}}{content}\end{{table}}").items()
    }
    whole = {"t": {"a, x": "1", "a, x (2)": "2"}} if "Both" in content else {}
    assert found == {"a": {"a, x": "1"}, "b": {"a, x": "2"}} | whole


@pytest.mark.parametrize("cell", [r"\mystery{2}{91.2}", "91,2", r"$\sqrt{2}$", "about 12", r"\undefined"])
def test_a_number_that_cannot_be_read_is_not_passed_over(cell):
    assert not is_readable(values("lc", rf"M & x \\ \hline a & 1 \\ b & {cell}")["b, x"])


DRESSES = [
    r"%s",
    r"\textbf{%s}",
    r"$%s$",
    r"{\bf %s}",
    r"\cellcolor{red!20}%s",
    r"\multicolumn{1}{c}{%s}",
    r"\num{%s}",
]
BREAKS = [
    r"\\",
    r"\\ \hline",
    r"\\[2pt]",
    "\\\\ % 9 & 9 \\\\\n",
    r"\\ \cmidrule(lr){1-2}",
    r"\\ \addlinespace[1ex]",
]
CELLS = st.tuples(st.decimals(-999, 999, places=2), st.sampled_from(DRESSES))


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.lists(CELLS, min_size=3, max_size=3), st.sampled_from(BREAKS)), min_size=1, max_size=5
    )
)
def test_any_dress_leaves_each_number_in_its_place(rows):
    typed = "".join(
        f"r{row} & {' & '.join(dress % number for number, dress in cells)} {end} "
        for row, (cells, end) in enumerate(rows)
    )
    found = values("lccc", rf"\toprule M & c0 & c1 & c2 \\ \midrule {typed}")
    assert {name: read_value(text)[0].value for name, text in found.items()} == {
        f"r{row}, c{column}": number
        for row, (cells, _) in enumerate(rows)
        for column, (number, _) in enumerate(cells)
    }


PIECES = [
    *(
        "&",
        "&",
        "&",
        r"\\",
        r"\\",
        r"\\[",
        "]",
        "{",
        "}",
        "$",
        "(",
        ")",
        "*",
        " ",
        "a",
        "1",
        "2.5",
        "(3)",
        r"\pm",
        "%\n",
    ),
    *(
        r"\hline",
        r"\cmidrule",
        r"\cmidrule(",
        r"\multicolumn",
        r"\multicolumn{2}{c}",
        r"\multicolumn{0}{c}",
        r"\Block",
    ),
    *(
        r"\multirow{-3}{*}",
        r"\multirow{99999}",
        r"\SetCell[c=2]",
        r"\endhead",
        r"\endfoot",
        r"\caption",
        r"\label{x}",
    ),
    *(r"\begin{tabular}", r"\end{tabular}", r"\subfloat", r"\tablehead", "@{.}", "*{3}", "S", "D", "<", "²"),
]


@settings(max_examples=300)
@given(*[st.lists(st.sampled_from(PIECES), max_size=size).map(" ".join) for size in (4, 30)])
def test_no_soup_of_tokens_crashes_the_reader_or_gives_a_name_twice(columns, rows):
    try:
        found = tables(floated(tabular(columns, rows)))
    except UnreadableManuscript:
        found = {}
    for table in found.values():
        names = [cell["name"] for grid in table["grids"] for row in grid for cell in row if "name" in cell]
        assert len(names) == len(set(names))
