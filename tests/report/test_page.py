import csv
import re
from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO, StringIO

import pytest
from fontTools.ttLib import TTFont

from ledger.report.html import graph, relations, render, replays
from ledger.report.html.downloads import csv_url


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.text = html, [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.tags if attribute in attrs]

    def words(self, name):
        """The text of the header, or of a claim."""
        pattern = rf'<(\w+) id="{re.escape(name)}".*?</\1>'
        return " ".join(Page(re.search(pattern, self.html, re.DOTALL)[0]).text.split())


@pytest.fixture(scope="module")
def draw():
    kept = {}

    def memo(key, compute):
        return kept[key] if key in kept else kept.setdefault(key, compute())

    return lambda document: Page(render(document, memo))


@pytest.fixture(scope="module")
def page(make, draw):
    return draw(make.sample())


@pytest.fixture(scope="module")
def proofs(make, draw):
    return draw(make.proofs())


def test_the_first_screen_counts_each_papers_own_claims(proofs):
    words = proofs.words("/summary")
    assert "2 of 6 claims hold as stated" in words and "gate failed" in words
    assert (
        "Algebra 3 claims of its own 1 holds as stated 1 holds once amended 0 hold under hypotheses "
        "1 refuted 0 undecided Of the 2 that hold: 1 proved, 1 only evidence. "
        "Counted apart: 1 claim added by the ledger. 1 holds as stated; 1 proved, 0 only evidence. "
        "Spectra 3 claims of its own 1 holds as stated 0 hold once amended 1 holds under hypotheses "
        "0 refuted 1 undecided Of the 1 that holds: 0 proved, 1 only evidence."
    ) in words


def test_the_first_screen_names_what_is_not_established(proofs):
    assert proofs.words("/which/1").startswith("Algebra Refuted series Hold once amended positive Proved")
    assert proofs.words("/which/2") == (
        "Spectra Undecided bulk undermined Hold under hypotheses tail "
        "Open hypotheses A limit exists Refuted hypotheses gap"
    )


def test_an_expected_failure_does_not_hold_although_the_gate_passes(make, draw):
    known = make.entry("typo", "refuted", expect="refuted", because="The sign is wrong.")
    words = draw(make.document(make.entry("a"), known)).words("/summary")
    assert "1 of 2 claims holds" in words and "gate passed" in words
    assert "Refuted typoThe sign is wrong." in words


def test_a_partial_run_says_so(make, draw):
    left_out = make.entry("b", "unchecked", selected=False, accepted=True)
    words = draw(make.document(make.entry("a"), left_out, selection=["a"])).words("/summary")
    assert "1 of 2 claims holds as stated in a partial run" in words
    assert "nothing of the 1 claim left out" in words


def test_an_addition_has_no_status_in_the_paper(proofs):
    assert "not in the paper" in proofs.words("ours") and "status" not in proofs.words("ours")


def test_an_entry_reads_in_a_referees_order(proofs):
    labels = ["For every", "Amended", "Checked", "Verdict", "Rests on", "Cites", "Would fall", "Evidence"]
    assert sorted(labels, key=proofs.words("positive").index) == labels


def test_a_proof_shows_its_steps_and_what_it_trusts_but_no_certificate(proofs):
    words = proofs.words("means")
    assert "It trusts a certificate that the kernel checked" in words and "Python" not in words
    assert "line 1 (a−b)2≥0 proved by a sum of squares" in words and "Monotone roots. If" in words
    assert "A crosscheck" in words and "RAW-CERTIFICATE" not in proofs.html
    assert "Its cases are all the cases: One witness proves" in proofs.words("ours")


def test_a_counterexample_is_typeset_with_its_mend(proofs):
    assert "Counterexample r=1 n=2" in proofs.words("series") and "given: [r != 1]" in proofs.words("series")


def test_a_comparison_shows_its_code_and_the_figures_of_one_case(proofs):
    words = proofs.words("means")
    assert "ev.close(fast(x), slow(x), atol=size)" in words and "def compare(ev" in words
    assert "0.0005% of the tolerance (atol 4.6e-08)" in words and "0.00035" not in words


def test_a_margin_is_readable(make, draw):
    minute = make.comparison(margin="error 3e-15, 2.7e-147% of the tolerance")
    page = draw(make.document(make.entry("a", checks=[make.check(comparisons=[minute])])))
    assert '<span class="whole">3e-15</span>, under 0.0001% of the tolerance' in page.html


def test_a_value_that_differs_is_marked(make, draw):
    values = [{"name": name, "reported": "1", "replayed": "2", "matches": name == "c"} for name in "abc"]
    keys = {"reported": dict.fromkeys("abc", "1"), "misprints": {"a": "A typo."}}
    words = draw(make.document(make.entry("t", "refuted", checks=[make.check(values=values)], **keys))).words(
        "t"
    )
    assert "a misprint12 b differs12 c12" in words


def test_a_refuted_hypothesis_is_not_called_open(proofs):
    assert "Undermined by gap refuted hypothesis" in proofs.words("bulk")
    assert "open hypotheses" not in proofs.words("bulk")


def test_checks_that_are_never_cached_are_named(proofs):
    assert "Never cachedmeans it started a subprocess" in proofs.words("/run")


def test_a_sized_bracket_keeps_a_row_under_its_exponent(make, draw):
    page = draw(make.document(make.entry("a", statement=r"$\big(x\big)^2$")))
    assert '<msup><mrow><mo minsize="1.2em"' in page.html


def test_only_a_claim_that_holds_has_a_guarantee(page):
    assert "exact: guarantee, trusting its code" in page.words("square")
    assert "exact: guarantee status" in page.words("moment")
    assert "sampled: evidence" in page.words("bound")
    assert "guarantee" not in page.words("closure")
    assert "Not established: it rests on open hypotheses. open.limit" in page.words("closure")


def test_evidence_is_shown(page):
    assert "error 3e-15, 0.3% of the tolerance" in page.words("square")
    assert "Control: dropped term" in page.words("square") and "def square(ev)" in page.words("square")
    assert "y: [0, pi]" in page.words("moment")
    assert "x = -1" in page.words("sign") and "ledger verify sign --seed 7" in page.words("sign")
    assert "Undermined by sign refuted" in page.words("descent")
    assert all(
        text in page.words("clocks") for text in ("1 of 6 rounds to 120", "0.000390", ">1200", "1 censored")
    )


def test_claims_hypotheses_and_works_list_all_that_would_fall(page, proofs):
    assert "Would fall closure holds-if and through it corollary" in page.words("open.limit")
    assert "Would fall bound and through it closure holds-if corollary" in page.words("square")
    assert "Would fall positive and through it ours" in proofs.words("/cite/zdeborova")


def test_every_link_leads_somewhere_and_nothing_is_fetched(page):
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert {href[1:].partition("?")[0] for href in page.values("href") if href.startswith("#")} <= set(ids)
    assert all(source.startswith("data:") for source in page.values("src"))
    assert set(re.findall(r"url\((.{4})", page.html)) == {"data", "#/ar"}


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "\"'><img src=x onerror=a>&lt;", "{{ 7*7 }}"])
def test_text_stays_text(make, draw, text):
    def skeleton(page):
        return [(tag, sorted(attrs)) for tag, attrs in page.tags]

    def without_formula(document):
        del document["claims"][0]["checks"][0]["tex"]  # whether it is mathematics depends on the text
        return document

    page = draw(without_formula(make.with_text_everywhere(text)))
    plain = draw(without_formula(make.with_text_everywhere("PLAIN")))
    assert skeleton(page) == skeleton(plain)
    assert page.words("user").count(text) == 4 and page.text.count(text) > 40
    assert text in page.values("id")


def test_a_caption_that_is_not_tex_is_shown_as_typed(make, draw):
    figure = {"name": "cost", "caption": "<i>Under $5", "svg": make.SVG}
    page = draw(make.document(make.entry("a", checks=[make.check(figures=[figure])])))
    assert "<i>Under $5" in page.words("a")


def test_a_spreadsheet_runs_no_cell():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-0.5", -2, 0.1 + 0.2, None, 'a,"b"\nc']
    url = csv_url({"columns": ["=x"] * len(cells), "rows": [cells]})
    header, row = csv.reader(StringIO(b64decode(url.partition(",")[2]).decode()))
    assert header[0] == "\ufeff'=x"
    assert row[:6] == ["'" + cell for cell in cells[:6]]
    assert row[6:] == ["-0.5", "-2", "0.30000000000000004", "", 'a,"b"\nc']


def test_a_remembered_table_follows_its_cells():
    kept = {}
    for last in (1, 1.0, "1", 2):
        table = {"columns": ["n"], "rows": [[0]] * 3_000 + [[last]]}
        assert csv_url(table, lambda key, compute: kept.setdefault(key, compute())) == csv_url(table)
    assert len(kept) == 4


@pytest.mark.parametrize(
    ("reported", "samples", "mark"),
    [
        ("1", [1, 3], 4),
        ("2", [1, 3], 100),
        (">1200", [1000, 1100], 196),
        ("1e-3", [1e-6, 1], 100),
        ("0", [0, 0], 100),
        ("none", [1], None),
        ("1e999", [1], None),
        ("5", [], None),
    ],
)
def test_the_mark_shows_where_the_reported_value_falls(make, reported, samples, mark):
    value = {"name": "a", "reported": reported, "replayed": "1", "replays": 2, "samples": samples}
    (row,) = replays.rows(make.entry("a", checks=[make.check(values=[value])]))
    assert (row.histogram and row.histogram.mark) == mark


def test_each_ancestor_is_listed_once(make):
    uses = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}
    diamond = make.document(*(make.entry(name, uses=parents) for name, parents in uses.items()))
    assert relations.Relations(diamond).rests_on["d"] == (["b", "c"], ["a"], True)


def test_lists_are_whole_while_the_page_has_room(make, draw):
    assert len(relations.Relations(make.chain(150)).would_fall["c0"].indirect) == 148
    assert "and more in turn" in draw(make.chain(400)).words("c0")


def test_a_long_chain_gives_a_page_of_linear_size(make):
    short, long = (render(make.chain(length), lambda key, compute: "") for length in (750, 3_000))
    assert len(long) < 4 * len(short) and len(long) < 8_000_000
    assert long.count("<article") == 3_000 and "too large to draw" in long


def test_no_two_tables_download_under_one_name(make, draw):
    table = {"name": "errors", "caption": "", "columns": ["n"], "rows": [[1]]}
    checks = [make.check(tables=[dict(table)]) for _ in range(3)]
    page = draw(make.document(make.entry("a", checks=checks[:2]), make.entry("b", checks=checks[2:])))
    assert page.values("download") == ["a-errors-1.csv", "a-errors-2.csv", "b-errors.csv"]


def test_the_graph_has_every_arrow_and_points_rightwards(make):
    drawn = graph.draw(relations.Relations(make.sample()), lambda key, compute: compute())
    x = {node.entry["id"]: node.x for drawing in drawn.drawings for node in drawing.nodes}
    arrows = {(edge.parent["id"], edge.child["id"]) for drawing in drawn.drawings for edge in drawing.edges}
    assert arrows == {
        ("square", "bound"),
        ("bound", "closure"),
        ("open.limit", "closure"),
        ("closure", "corollary"),
        ("sign", "descent"),
    }
    assert all(x[parent] < x[child] for parent, child in arrows)


def test_the_graph_leaves_out_arrows_that_a_path_implies(make):
    total = make.document(*(make.entry(f"c{n}", uses=[f"c{m}" for m in range(n)]) for n in range(4)))
    (drawing,) = graph.draw(relations.Relations(total), lambda key, compute: compute()).drawings
    assert [edge.parent["id"] + edge.child["id"] for edge in drawing.edges] == ["c0c1", "c1c2", "c2c3"]


def test_a_dense_graph_is_not_laid_out(make):
    lemmas = [f"lemma{n}" for n in range(50)]
    dense = make.document(*map(make.entry, lemmas), *(make.entry(f"c{n}", uses=lemmas) for n in range(50)))
    assert graph.draw(relations.Relations(dense), lambda key, compute: pytest.fail("laid out")).drawings == []


def test_the_memo_never_keeps_a_verdict(make, draw, page):
    document = make.sample()
    document["claims"][0] |= {"verdict": "refuted", "grade": None, "accepted": False}
    document["claims"][1]["statement"] = r"$\aleph \oint$"
    document["claims"][2]["uses"] = ["moment"]
    assert draw(document).html == render(document) != page.html


def test_an_unchanged_page_computes_nothing_slow_again(make):
    kept = {}
    first = render(make.sample(), lambda key, compute: kept.setdefault(key, compute()))
    assert render(make.sample(), lambda key, compute: kept[key]) == first and len(kept) == 3


def test_the_font_has_the_symbols_used_and_its_licence(page):
    font = TTFont(BytesIO(b64decode(re.search(r"font/woff;base64,([^)]*)", page.html)[1])))
    assert set(map(ord, "∑ℝ≤√𝑥ℎ𝜆")) <= set(font.getBestCmap()) and ord("∮") not in font.getBestCmap()
    assert "MATH" in font and "Open Font License" in font["name"].getDebugName(13)
