"""What a reader sees: without scripts, on a phone, in the dark and on paper."""

from io import BytesIO

import pytest
from PIL import Image

pytestmark = pytest.mark.browser
emulated = pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Firefox cannot be told to

CONTRAST = """() => {
  const canvas = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const pixel = [...canvas.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const texts = [...document.querySelectorAll("main :is(a, b, p, small, span, td, pre):not(:empty)")];
  return Math.min(...texts.map((element) => {
    const behind = [];
    for (let e = element; e; e = e.parentElement) behind.unshift(getComputedStyle(e).backgroundColor);
    const ratio = luminance(behind) / luminance([getComputedStyle(element).color]);
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


@emulated
def test_every_verdict_is_readable_without_scripts(visit, make):
    page, sample = visit(java_script_enabled=False), make.sample()
    verdicts = [entry["verdict"] for entry in sample["claims"] + sample["hypotheses"]]
    assert page.locator("article .margin .badge:visible").all_inner_texts() == verdicts
    assert page.locator("#sign").get_by_text("x = -1").is_visible()
    assert page.locator("button:visible, [type=search]:visible, select:visible, .only:visible").count() == 0
    page.click("#square summary")
    assert page.locator("#square pre").is_visible()


@emulated
def test_a_large_page_is_whole_without_scripts(visit, make):
    page = visit(make.chain(1_100), "#c900", java_script_enabled=False)
    page.click("#c900 .evidence summary")
    assert page.locator("#c900 pre").is_visible()


def test_the_first_screen_has_the_answer_and_the_failures(visit):
    page = visit()
    for selector in ("h1", ".stamp", ".standing", "[id='/failures'] li:first-child"):
        box = page.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= 800


def test_a_phones_first_screen_counts_for_each_paper(visit, make):
    boxes = [each.bounding_box() for each in visit(make.proofs(), width=390).locator(".standing").all()]
    assert len(boxes) == 2 and all(box["y"] + box["height"] <= 800 for box in boxes)


def test_each_verdict_has_a_sign_of_its_own(visit):
    badges = visit().locator("[id='/key'] .badge")
    signs = badges.evaluate_all("all => all.map((badge) => getComputedStyle(badge, '::before').content)")
    assert len(set(signs)) == len(signs) >= 9


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(visit, make, scheme):
    for document in make.sample(), make.proofs():
        page = visit(document)
        page.evaluate("(theme) => document.documentElement.dataset.theme = theme", scheme)
        assert page.evaluate(CONTRAST) >= 4.5


@emulated
def test_the_theme_follows_the_system_until_it_is_switched(visit):
    light, dark = visit(color_scheme="light"), visit(color_scheme="dark")
    assert background(light) != background(dark)
    dark.click("[name=theme]")
    assert background(light) == background(dark)


def test_the_chosen_theme_outlasts_a_reload(visit):
    page = visit()
    before = background(page)
    page.click("[name=theme]")
    page.reload()
    assert background(page) != before


def test_nothing_overflows_a_phone(visit, make):
    document = make.sample()
    wide = make.entry(
        "w" * 150, statement="$" + "x+" * 80 + "x$", scope="$" + "y+" * 80 + "y$", uses=["square"]
    )
    document["claims"].append(wide | {"title": "$" + "z+" * 80 + "z$"})
    page = visit(document, width=360)
    page.click("[name=unfold]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("nav").evaluate("nav => nav.scrollWidth <= nav.clientWidth")


def test_an_equation_that_scrolls_is_shaded_at_the_edge_that_hides_something(visit, make):
    blank = r"$$\begin{matrix} x \hspace{%dem} y \end{matrix}$$"
    page = visit(
        make.document(make.entry("wide", statement=blank % 60), make.entry("short", statement=blank % 1)),
        width=390,
    )

    def shaded_edges(name):
        picture = Image.open(BytesIO(page.locator(f"#{name} .scroll").screenshot())).convert("L")
        return [picture.getpixel((x, picture.height // 2)) < 225 for x in (3, picture.width - 4)]

    assert shaded_edges("short") == [False, False] and shaded_edges("wide")[1]
    page.locator("#wide .scroll").evaluate("box => box.scrollLeft = 200")
    assert shaded_edges("wide") == [True, True]


def test_a_figure_enlarges_on_a_phone(visit):
    page = visit(width=390)
    page.click("#clocks img")
    assert page.locator("#clocks img").bounding_box()["width"] > 800
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_sized_bracket_is_as_large_under_an_exponent(visit, make):
    page = visit(make.document(make.entry("a", statement=r"$\Bigg(x\Bigg)^2$")))
    page.evaluate("document.fonts.ready")
    opening, closing = (bracket.bounding_box()["height"] for bracket in page.locator("#a mo").all())
    assert closing == pytest.approx(opening, abs=1)


@emulated
def test_print_fits_wide_equations_and_tables_and_breaks_no_number(visit, make):
    table = {"name": "t", "caption": "", "columns": ["n"] * 14, "rows": [[-1.23456e-10] * 14]}
    wide = make.entry("a", statement="$$" + "x+" * 45 + "x$$", checks=[make.check(tables=[table])])
    page = visit(make.document(wide), "#a", width=670)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 670
    assert page.locator("#a td").first.bounding_box()["height"] < 16
    assert page.locator("button:visible, .only:visible").count() == 0


@emulated
def test_print_is_on_white_and_keeps_every_failure(visit, make):
    page = visit(make.document(*(make.entry(f"c{n}", "refuted") for n in range(9))), color_scheme="dark")
    page.emulate_media(media="print")
    assert background(page) == "rgb(255, 255, 255)"
    assert not page.locator("nav").is_visible()
    assert "c8" in page.locator("[id='/failures']").inner_text()


def test_mathematics_and_figures_load_from_the_file(visit):
    page = visit()
    assert page.evaluate("document.fonts.ready.then((fonts) => [...fonts].map((font) => font.status))") == [
        "loaded"
    ]
    bracket, letter = (page.locator(f"#bound {tag}").first.bounding_box() for tag in ("mo", "mi"))
    assert bracket["height"] > 3 * letter["height"]
    assert page.locator("#clocks img").evaluate("image => image.naturalWidth") == 320


def test_tables_and_attachments_download_whole(visit, make):
    document = make.sample()
    (clocks,) = (claim for claim in document["claims"] if claim["id"] == "clocks")
    protocol = clocks["checks"][0]["attachments"][0]["text"] = "η = 0.1\n" * 400_000
    page, texts = visit(document, "#clocks"), {}
    for link in page.locator("a[download]").all():
        with page.expect_download() as download:
            link.click()
        texts[download.value.suggested_filename] = download.value.path().read_text(encoding="utf-8")
    assert texts["protocol.md"] == protocol
    assert texts["clocks-runs.csv"].splitlines()[500:] == [f"499,{499 / 7}"]


def test_text_runs_nothing(visit, make):
    text = "\"'></pre></title><script>alert(1)</script>"
    page = visit(make.with_text_everywhere(text))
    page.click("[name=unfold]")
    assert page.locator(".statement").first.inner_text() == text
    assert page.locator("script").count() == 2
