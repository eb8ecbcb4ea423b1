"""Search, filters, the address, links and the graph."""

import pytest

pytestmark = pytest.mark.browser


def shown(page):
    return page.evaluate(
        "[...document.querySelectorAll('article:not([hidden], [hidden] *)')].map((card) => card.id)"
    )


def top(page, name):
    return page.evaluate("(id) => document.getElementById(id).getBoundingClientRect().top", name)


def on_screen(page, name):
    return name in shown(page) and 0 <= top(page, name) < 700


def until(page, condition):
    """Playwright's own waiting evaluates text, which the page's policy forbids."""
    for _ in range(600):
        if condition():
            return True
        page.wait_for_timeout(50)
    return False


def highlighted(page):
    return page.evaluate("[...CSS.highlights.get('found')].map(String)")


def back(page):
    page.evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")


def long_document(make):
    """Sixty claims. Every third is refuted, and each rests on the first."""
    rest = (make.entry(f"c{n}", "holds" if n % 3 else "refuted", uses=["c0"]) for n in range(1, 60))
    return make.document(make.entry("c0", "refuted"), *rest)


def test_search_matches_the_words_that_a_reader_sees(visit, make):
    page = visit(make.proofs())
    for query, found in {
        "Gauss-Newton": ["means"],
        "newton GAUSS": ["means"],
        "Zdeborova": ["positive"],
        "nonconvex": ["cases"],
        "non—convex": ["cases"],
        "edge": ["cases"],  # not "ledger"
        "AMP": [],  # not "sampled"
        "kernel": [],  # not the stock words on what a proof trusts
        "fast": [],  # folded away
        "(": shown(page),
    }.items():
        page.fill("[name=search]", query)
        assert shown(page) == found, query


def test_search_highlights_what_it_found(visit, make):
    page = visit(make.proofs())
    page.fill("[name=search]", "gauss-newton")
    assert until(page, lambda: highlighted(page) == ["Gauß–Newton"])
    page.click("[name=clear]")
    assert highlighted(page) == [] and len(shown(page)) == 9


def test_search_looks_in_the_evidence_once_it_is_unfolded(visit):
    page = visit()
    page.fill("[name=search]", "DROPPED expanded")
    assert shown(page) == [] and page.locator(".nothing").is_visible()
    page.click("[name=unfold]")
    assert shown(page) == ["square"] and page.inner_text("output") == "Showing 1 of 12"
    assert not page.locator("[id='/hypotheses']").is_visible()


def test_filters_combine(visit):
    page = visit()
    page.select_option("[name=verdict]", "holds")
    page.select_option("[name=grade]", "exact")
    assert shown(page) == ["square", "moment"]
    page.select_option("[name=status]", "empirical")
    assert shown(page) == [] and 0 < page.locator(".nothing h3").bounding_box()["y"] < 400


def test_a_paper_has_the_hypotheses_that_it_rests_on(visit, make):
    assert shown(visit(make.proofs(), "#/claims?paper=Spectra&verdict=open")) == ["limit"]


def test_a_count_in_the_summary_shows_its_claims(visit, make):
    page = visit(make.proofs())
    page.click(".counts .stated a")
    assert shown(page) == ["means"] and on_screen(page, "means")
    assert page.inner_text("output") == "Showing 1 of 9: the paper’s own, as stated"


@pytest.mark.parametrize("name", ["descent", "théorème:1"])
def test_an_address_leads_to_its_claim(visit, make, name):
    document = make.sample()
    document["claims"].append(make.entry("théorème:1"))
    assert on_screen(visit(document, f"#{name}"), name)


def test_an_unknown_id_is_said_to_be_unknown(visit):
    page = visit(fragment="#100%?only=gone")
    assert "no entry “100%”" in page.inner_text(".lost") and page.locator("[name=theme]").is_visible()


def test_a_filter_keeps_the_claim_on_the_screen_or_shows_the_first_result(visit, make):
    page = visit(long_document(make), "#c40")
    page.select_option("[name=verdict]", "holds")
    assert on_screen(page, "c40")
    page.select_option("[name=verdict]", "refuted")
    assert on_screen(page, "c0")


def test_back_reload_and_a_sent_link_return_to_the_same_view_and_place(visit, make):
    document = long_document(make)
    page = visit(document, "#/claims")
    page.select_option("[name=verdict]", "holds")
    page.evaluate("document.getElementById('c40').scrollIntoView(); scrollBy(0, 10)")
    assert until(page, lambda: page.evaluate("location.hash") == "#c40?verdict=holds")
    view, place = shown(page), top(page, "c40")

    def is_the_same():
        same_place = abs(top(page, "c40") - place) < 2
        return same_place and shown(page) == view and page.input_value("[name=verdict]") == "holds"

    page.dispatch_event("#c40 .rests .ref", "click")  # with no scrolling first. The filter hides its end.
    assert on_screen(page, "c0") and len(shown(page)) == 60
    back(page)
    assert is_the_same()
    page.reload()
    assert until(page, is_the_same)
    sent = visit(document, page.evaluate("location.hash"))
    assert shown(sent) == view and on_screen(sent, "c40")


def test_a_typed_search_is_one_step_of_the_history(visit):
    page = visit(fragment="#/claims")
    page.locator("[name=search]").press_sequentially("expanded")
    assert page.evaluate("location.hash").endswith("?search=expanded")
    back(page)
    assert len(shown(page)) == 12 and page.input_value("[name=search]") == ""


def test_the_graph_lights_both_directions_and_links_to_claims(visit):
    page = visit()
    node = page.locator(".drawings a[href='#bound']")
    node.hover()
    assert page.locator(".drawings a.faded").get_attribute("href") == "#open.limit"
    assert page.locator(".drawings path.falling").count() == 2
    node.click()
    assert on_screen(page, "bound")


def test_show_only_follows_either_direction_and_is_in_the_address(visit, make):
    page = visit(fragment="#corollary")
    page.click("#corollary .rests .only")
    page.reload()
    assert shown(page) == ["square", "bound", "closure", "corollary", "open.limit"]
    page.click("#bound .falls .only")
    assert shown(page) == ["bound", "closure", "corollary"]
    page = visit(make.proofs())
    page.click(".work .only")
    assert shown(page) == ["positive", "ours"]


def test_a_large_ledger_is_searched_and_linked_but_not_all_laid_out(visit, make):
    page = visit(make.chain(3_000), "#c1499")
    assert until(page, lambda: on_screen(page, "c1499")) and page.locator("#c1499 pre").is_visible()
    assert not page.locator("#c2900").is_visible()
    page.evaluate("document.getElementById('c2900').parentElement.scrollIntoView()")
    assert until(page, page.locator("#c2900").is_visible)
    page.click("#c1499 .rests .only")
    assert len(shown(page)) == 1_500
    page.click("[name=clear]")
    page.fill("[name=search]", "c2999")
    assert shown(page) == ["c2999"]
    page.click("#c2999 .evidence summary")
    assert until(page, page.locator("#c2999 pre").is_visible)
