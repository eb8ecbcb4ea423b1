"""What a diff says of two documents."""

import pytest
from markdown_it import MarkdownIt

from ledger.review.diff import MAX_ITEMS, compare


def comparison(call="close", label="", cases=100, **tolerance):
    return {
        "call": call,
        "label": label,
        "where": "a.py:1",
        "control": None,
        "cases": cases,
        "tolerance": tolerance,
    }


def check(*comparisons, **fields):
    return {"check": "a:f", "outcome": "passed", "source": "", "comparisons": list(comparisons), **fields}


def claim(**fields):
    usual = {
        "status": "proved",
        "statement": r"In $\R$.",
        "verdict": "holds",
        "accepted": True,
        "grade": "exact",
        "checks": [check()],
    }
    return {"id": "a", "file": "f", **usual, **fields}


def document(*claims, macro="R", seed=0):
    files = {"f": {"macros": {"R": macro}}}
    return {"claims": list(claims), "hypotheses": [], "files": files, "run": {"seed": seed, "passed": True}}


def formula(key, value):
    return checked(typed={"formula": ["x >= 0"], key: value})


def checked(*comparisons, **fields):
    return claim(checks=[check(*comparisons, **fields)])


FAILED = {"verdict": "refuted", "grade": None}
LOOSE, TIGHT = comparison(rtol=1e-3), comparison(rtol=1e-9)


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        (checked(TIGHT, LOOSE), checked(LOOSE, TIGHT), "rtol 1e-09 → 0.001"),
        (checked(TIGHT), checked(comparison("less"), LOOSE), "rtol 1e-09 → 0.001"),
        (checked(TIGHT), checked(comparison(rtol=1e-9, atol=0.1)), "atol 0 → 0.1"),
        (checked(TIGHT), checked(LOOSE, check="b:renamed"), "rtol 1e-09 → 0.001"),
        (checked(comparison("equal")), checked(TIGHT), "rtol 0 → 1e-09"),
        (checked(comparison("less")), checked(comparison("at_most")), "`less` → `at_most`"),
        (checked(TIGHT, LOOSE), checked(LOOSE), "dropped comparison"),
        (checked(TIGHT), checked(comparison(cases=5, rtol=1e-9)), "100 → 5"),
        (checked(digits=40), checked(digits=8), "40 → 8 digits"),
        (formula("for", {"x": "real"}), formula("for", {"x": ["0", "1"]}), "`x real` → `x in [0, 1]`"),
        (formula("given", ["x > 0"]), formula("given", ["x>0", "x < 1"]), "a new hypothesis: `x < 1`"),
        (formula("let", {"h": "x"}), formula("let", {"h": "2*x"}), "changed: `x` → `2*x`"),
        (claim(checks=[check(), check(check="b:g")]), claim(), "the check `b:g` was dropped"),
        (claim(), claim(grade="sampled"), "lower grade: exact → sampled"),
        (claim(**FAILED), claim(**FAILED, expect="refuted", because="Known."), "new `expect: refuted`"),
        (claim(**FAILED), checked(source="other"), "it was refuted and holds now"),
        (claim(**FAILED), claim(status="hypothesis", verdict="open", grade=None), "it became a hypothesis"),
        (claim(reported={"n": "0.390"}), claim(reported={"n": "0.4"}), "`0.390` → `0.4`"),
        (claim(amended="For n > 1."), claim(), "`amended` was dropped"),
        (claim(**FAILED), claim(**FAILED, added=True), "it is now `added`"),
        (claim(uses=["b"]), claim(), "no longer rests on `b`"),
        (claim(), claim(assumes=["h"], verdict="holds-if"), "now assumes `h`"),
        (claim(**FAILED), claim(id="b"), "removed while it was refuted"),
    ],
)
def test_quiet_ways_to_a_green_gate(old, new, finding):
    result = compare(document(old), document(new), "main")
    assert finding in result.markdown.partition("### Look closely")[2].partition("###")[0]
    assert result.passed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (checked(LOOSE), checked(TIGHT)),
        (checked(TIGHT), checked(LOOSE, TIGHT)),
        (claim(statement="One two."), claim(statement="One\ntwo.\n")),
        (claim(grade="sampled"), claim()),
    ],
)
def test_a_stricter_change_raises_no_alarm(old, new):
    assert "Look closely" not in compare(document(old), document(new), "main").markdown


@pytest.mark.parametrize(
    "new",
    [
        claim(id="renamed"),
        claim(**FAILED, expect="refuted", because="Known."),
        claim(verdict="unchecked", grade=None, checks=[]),
        claim(status="hypothesis", verdict="open", grade=None),
    ],
)
@pytest.mark.parametrize("verdict", ["holds", "holds-if"])
def test_losing_a_claim_that_held_fails(verdict, new):
    assert not compare(document(claim(verdict=verdict)), document(new), "main").passed


def test_a_macro_rewords_the_statements_that_use_it():
    other = claim(id="b", statement="$x$")
    markdown = compare(document(claim(), other), document(claim(), other, macro="C", seed=1), "main").markdown
    assert "### Reworded (1)" in markdown
    assert "- In $R$.\n  + In $C$." in markdown
    assert "The seed changed: 0 → 1" in markdown


def test_the_whole_fits_in_a_job_summary():
    old, new = (
        document(*(claim(id=str(n), statement=f"{word} " * 300) for n in range(MAX_ITEMS)))
        for word in ("оценка", "граница")
    )
    markdown = compare(old, new, "main").markdown
    assert len(markdown.encode()) < 2**20 / 9 and markdown.endswith(" more")


def test_long_lists_are_cut_with_their_count():
    markdown = compare(
        document(*(claim(id=str(n)) for n in range(MAX_ITEMS + 7))), document(), "main"
    ).markdown
    assert "- and 7 more" in markdown


def test_a_users_text_stays_text():
    text = "`` x\n\n```\n# <img src=x> [a](b) **c** | `"
    old = document(claim(), claim(id="gone", statement=text))
    new = document(claim(statement=text, title=text, reason=text, expect="refuted", because=text, **FAILED))
    html = MarkdownIt().render(compare(old, new, "main").markdown)
    assert html.count("&lt;img src=x&gt; [a](b) **c**") == 6
    assert not any(tag in html for tag in ("<img", "<a ", "<h1", "<strong>c"))


def test_a_further_misprint_is_a_weakening():
    known = {"verdict": "refuted", "grade": None, "expect": "refuted"}
    old, new = (document(claim(**known, misprints=dict.fromkeys(names, "Wrong."))) for names in ("x", "xy"))
    assert "under `misprints`" in str(compare(old, new, "main"))
