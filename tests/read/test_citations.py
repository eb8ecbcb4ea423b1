import random

import pytest

from ledger.read.citations import read_citations
from ledger.read.faults import Faults


def read(*texts):
    faults = Faults()
    citations, _ = read_citations({f"{n}.bib": text for n, text in enumerate(texts)}, None, faults)
    return citations, faults


def cited(*texts):
    citations, faults = read(*texts)
    assert not faults
    return citations["k"]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"G{\"o}del, Erd\H{o}s, \v Cech, \L{}o\'s", "Gödel, Erdős, Čech, Łoś"),
        (r"Stra\ss e, Mart\'{\i}n", "Straße, Martín"),
        (r"\textsf{NP} and {\em co}-\mbox{NP} in \texttt{C}", "NP and co-NP in C"),
        (r"\href{https://example.org/a%20b}{Online notes}", "Online notes"),
        (r"See \url{https://example.org/~a_b%20c}", "See https://example.org/~a_b%20c"),
        (r"$\alpha$-stable laws in {$\mathcal{O}(n^{3/2})$}", "α-stable laws in O(n^(3/2))"),
        (r"50% of R&D --- for $5", "50% of R&D — for $5"),
        (r"\unheardof{Words} by \apj", "Words by apj"),
        (r"{\noopsort{a}}Pages 1--2 \emph", "Pages 1–2"),
    ],
)
def test_a_field_keeps_its_text_and_loses_its_commands(typed, text):
    assert cited(f"@misc{{k, title = {{{typed}}}}}")["title"] == text


@pytest.mark.parametrize(
    "texts",
    [
        ['@STRING{p = "Proc. of "} @string(q = P # {the }) @misc(k, booktitle = q # "Meeting " # 3)'],
        ["@misc{k, booktitle = p # 3}", '@string{p = "Proc. of the Meeting "}'],
        ["@misc{k, BookTitle = {Proc. of the\n Meeting 3}, booktitle = {Other},,}"],
        ["@misc{k, title={T}, crossref={P}}", "@proceedings{p, title={Proc. of the Meeting 3}}"],
        [
            "a@b.org\n%@misc{k,\n@comment{@misc{k, note={x}}}",
            "@misc{k,\n% note={y},\n note={Proc. of the Meeting 3}}",
        ],
        [r'@preamble{"\newcommand{\m}{Meeting}"} @misc{k, journal = "Proc. of the {\m} 3"}'],
    ],
)
def test_entries_are_read_as_bibtex_reads_them(texts):
    assert cited(*texts)["venue"] == "Proc. of the Meeting 3"


@pytest.mark.parametrize(
    ("fields", "url"),
    [
        (r"url={https://example.org/a\_b\%20c\#d\&e{\_}f}", "https://example.org/a_b%20c#d&e_f"),
        (r"url={\url{https://example.org/\~{}a}}", "https://example.org/~a"),
        (r"doi={doi:10.1/a\_b<2>}", "https://doi.org/10.1/a_b%3C2%3E"),
        (r"howpublished={\href{https://example.org/a\_b}{Notes}}", "https://example.org/a_b"),
        (r"url={javascript:x}, note={\url{javascript:y}}", ""),
    ],
)
def test_links_lose_their_escapes(fields, url):
    assert cited(f"@misc{{k, {fields}}}")["url"] == url


def test_a_broken_entry_is_named_and_the_next_is_read():
    citations, faults = read("\n@misc{cut, title = {x} year}\n@misc{k, title={T}}")
    assert (list(citations), [str(fault.place) for fault in faults]) == (["k"], ["0.bib:2:1"])


def test_strings_that_keep_doubling_are_refused():
    _, faults = read('@string{s = "ab"}' + "@string{s = s # s}" * 60)
    assert "longer than" in faults[0].message


PIECES = r"""\href \url { } {} $ $$ \( \[ \" \' \c \ % # & ^ _ \frac \sqrt \SI \begin \end{a} \item [ ] a é
    \text \left"""


def test_nothing_in_a_field_crashes():
    rng = random.Random(0)
    read_whole = 0
    for _ in range(1500):
        citations, _ = read(
            f"@misc{{k, title = {{{''.join(rng.choices(PIECES.split(), k=rng.randrange(8)))}}}}}"
        )
        read_whole += "k" in citations
    assert read_whole > 1000
