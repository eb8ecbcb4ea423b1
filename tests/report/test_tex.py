import re

import pytest

from ledger import tex

MACROS = {"R": r"\mathbb{R}", "norm": r"\lVert #1 \rVert", "pair": r"(#2, #1)", "nR": r"\norm{\R}"}


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a < b & c", "a &lt; b &amp; c"),
        ("$x$", "<math><mi>x</mi></math>"),
        (r"\(x\)", "<math><mi>x</mi></math>"),
        ("$$x$$", '<math display="block"><mi>x</mi></math>'),
        (r"\[x\]", '<math display="block"><mi>x</mi></math>'),
        ("$x$$y$", "<math><mi>x</mi></math><math><mi>y</mi></math>"),
        ("$x$ $y$, z", '<math><mi>x</mi></math> <span class="whole"><math><mi>y</mi></math>,</span> z'),
        (r"\$5 or \$6", "$5 or $6"),
        ("one\ntwo\n \nthree\n", 'one\ntwo<span class="par"></span>three'),
        (r"50% of C:\data", r"50% of C:\data"),
    ],
)
def test_text_becomes_html(text, html):
    assert tex.to_html(text, {}) == html


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (r"\R^n", r"\mathbb{R}^n"),
        (r"\norm x", r"\lVert x\rVert"),
        (r"\norm{\norm{a_{ij}}}y", r"\lVert\lVert a_{ij}\rVert\rVert y"),
        (r"\pair{a}{\alpha}", r"(\alpha, a)"),
        (r"\nR", r"\lVert\mathbb{R}\rVert"),
        (r"\Re z", r"\Re z"),
        (r"\text{if $x \in \R$ is odd}", r"{\text{if }{x \in \mathbb{R}}\text{ is odd}}"),
        (r"\mbox{if}", r"\text{if}"),
    ],
)
def test_a_formula_is_set_like_its_long_form(short, long):
    assert tex.to_html(f"${short}$", MACROS) == tex.to_html(f"${long}$", {})


def test_the_same_text_follows_each_files_macros():
    assert tex.to_html(r"$\v$", {"v": "a"}) != tex.to_html(r"$\v$", {"v": "b"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It costs $5.", "has no partner"),
        ("$$x$", "has no partner"),
        (r"\(x", "has no partner"),
        (r"x\]", "has no partner"),
        (r"$\alpah$", r'Unknown command "\alpah"'),
        (r"$\input{secret}$", r'Unknown command "\input"'),
        (r"$\frac{1}{2$", "is not closed"),
        (r"$\norm$", "lacks an argument"),
        ("$5% < x$", "would hide the rest"),
        (r"$\def\a{\a\a}\a$", "cannot use"),
        ("$" + r"\sqrt" * 50_000 + " x$", "longer than 4,000"),
        ("$" + r"\norm{" * 400 + "x" + "}" * 400 + "$", "longer than 4,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(tex.TexError, match=re.escape(cause)):
        tex.check_text(text, MACROS)


def test_the_deepest_formula_allowed_fits_the_stack():
    depth = tex.MAX_FORMULA // 4 - 1
    assert tex.to_html("$" + "x^{" * depth + "x" + "}" * depth + "$", {}).count("<msup>") == depth


@pytest.mark.parametrize(
    "macros",
    [
        {"a": r"\a"},
        {"a": r"\b", "b": r"\a"},
        {"a": r"\a{#1#1}"},
        {"a": r"\b{#1#1#1}", "b": r"\c{" + "#1" * 100 + "}", "c": "#1" * 100},
        {"a": r"\nothing"},
        {r"\a": "x"},
        {"a1": "x"},
    ],
)
def test_a_bad_macro_is_refused_by_name(macros):
    with pytest.raises(tex.TexError, match=re.escape(f"'{next(iter(macros))}'")):
        tex.check_macros(macros)


def test_a_macro_may_be_half_of_a_pair():
    macros = {"lp": r"\left(", "rp": r"\right)"}
    tex.check_macros(macros)
    assert tex.to_html(r"$\lp x\rp$", macros) == tex.to_html(r"$\left(x\right)$", {})


def test_markup_in_mathematics_stays_text():
    html = tex.to_html(r"$\text{<script>}\operatorname{<b>}$", {})
    assert "<script" not in html and "<b>" not in html and "&lt;script&gt;" in html
