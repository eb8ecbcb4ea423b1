import re

import pytest

from ledger import tex

MACROS = {
    "R": r"\mathbb{R}",
    "norm": r"\lVert #1 \rVert",
    "pair": r"(#2, #1)",
    "nR": r"\norm{\R}",
    "twice": "xx",
}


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
        (r"\sin[2](x)\log[a](b)\not\!\perp", r"\sin^2(x)\log[a](b)\not\perp"),
        (r"\hat\twice", r"\hat{xx}"),
        (r"a\dotsb\pmb{x}\smash[b]{y}\mathclap{z}", r"a\cdots\boldsymbol{x}{y}{z}"),
        (r"\left<u\mright> \big{(}\big.", r"\left\langle u\right\rangle\big("),
        (r"\begin{psmallmatrix}a\end{psmallmatrix}", r"\begin{pmatrix}a\end{pmatrix}"),
        (r"\begin{alignedat}{2}a&b\end{alignedat}", r"\begin{aligned}a&b\end{aligned}"),
        (r"\begin{split}\left(a\\&b\right)\end{split}", r"\begin{aligned}(a\\&b)\end{aligned}"),
        (r"\begin{array}[t]{@{}*{2}{c}|p{1cm}}a\end{array}", r"\begin{array}{cc|l}a\end{array}"),
        (r"\begin{dcases*}1&if \(x\)\end{dcases*}", r"\begin{dcases}1&{\text{if }{x}}\end{dcases}"),
        (r"\text{\bf \textsc{a}\_\"o}", r"\text{a\_ö}"),
        (
            r"\dv[2]{f}{x}\pdv{f}{x}{y}",
            r"\frac{\mathrm{d}^2f}{\mathrm{d}x^2}\frac{\partial^2f}{\partial x\,\partial y}",
        ),
        (
            r"\qty(a)\qty[b]\qty{c}\abs*{d}",
            r"\left(a\right)\left[b\right]\left\{c\right\}\left\lvert d\right\rvert",
        ),
        (r"\braket{a}{b}", r"\left\langle a\middle|b\right\rangle"),
        (r"\mqty(\dmat{1,2})", r"\begin{pmatrix}1&\\&2\end{pmatrix}"),
        (
            r"\qty{1.5e-3}{\kilo\metre\per\second\squared}",
            r"{1.5\times10^{-3}\,\mathrm{km}\,\mathrm{s}^{-2}}",
        ),
        (r"\SIrange{1}{2}{\percent}", r"{1\,\mathrm{\%}\text{ to }2\,\mathrm{\%}}"),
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
