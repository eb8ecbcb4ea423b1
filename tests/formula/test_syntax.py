import json
from pathlib import Path

import math_core
import pytest

from ledger.formula.decide import INTERNAL_ERROR, decide
from ledger.formula.language.typeset import to_tex
from ledger.formula.syntax import FormulaError, parse
from ledger.formula.theory.functions import FUNCTIONS

HERE = Path(__file__).parent
X = {"x": "real"}
CASES = [{"for": {}, **case["check"]} for case in json.loads((HERE / "labelled.json").read_text())]
TOKENS = [
    *"xxy01279+-*/^(),.<>=[]'!_ \\{}#\0é²٣−", "**", "==", "oo", "pi", "1e9", "sqrt(", "Sum(", "Limit(",
    "hyper(", "Derivative(", "Max(", "gamma(", ",(x,0,3))", ",x)", "'+'", "dir=",
]  # fmt: skip


def render(formula):
    return math_core.LatexToMathML().convert_with_local_state(to_tex(formula), displaystyle=True)


@pytest.mark.parametrize(
    ("text", "domains", "mend"),
    [
        ("sinn(x) == 0", X, "Did you mean `sin`"),
        ("max(x, 0) == 0", X, "Did you mean `Max`"),
        ("e**x > 0", X, "Did you mean `E`"),
        ("x + y == 0", X, "Undeclared symbol `y`"),
        ("x = 0", X, "Write `==`"),
        ("x − 1 == 0", X, "Write `-`"),
        ("2x == 0", X, "written with `\\*`"),
        ("(x+1)(x-1) == 0", X, "written with `\\*`"),
        ("x! == 1", X, "factorial"),
        (r"\sqrt{x} == 0", X, "not TeX"),
        ("$x > 0$", X, "not TeX"),
        ("x > 0, x < 1", X, "Write `and`"),
        ("x > 1 => x > 0", X, "premise under `given`"),
        ("x > 0", {"x": "(0, 1]"}, "open end"),
        ("x > y", {"x, y": "real"}, "a kind of its own"),
        ("x > y", {"x": "", "y": "real"}, "a kind of its own"),
        ("A > 0", {"A": "symmetric(2)"}, "`A >> B`"),
        ("A @ A.T == I", {"A": "orthogonal(2)"}, r"eye\(n\)"),
        ("x", X, "one of =="),
        ("", {}, "ends at the start"),
        ("sin(x, x) == 0", X, r"Write sin\(x\)"),
        ("Integral(x, x) == 0", X, r"\(x, low, high\)"),
        ("Derivative(x, x, 1000) == 0", X, "at most 20"),
        ("Limit(x, x, 0, 'up') == 0", {}, "Write Limit"),
        ("exp(-oo) == 0", {}, "not a number"),
        ("x == 1e999999999", X, "digits"),
        pytest.param("(" * 5000 + "x" + ")" * 5000 + " == 0", X, "levels deep", id="deep"),
        pytest.param("x+" * 20000 + "x == 0", X, "characters", id="long"),
        ("__import__('os').getcwd() == 0", {}, "Unexpected"),
        ("x.real == 0", X, "Unexpected"),
        ("x == 0", {"x": "reals"}, "Did you mean `real`"),
        ("x == 0", {"x": ["1", "0"]}, "is empty"),
        ("x == 0", {"x": ["pi", "3"]}, "is empty"),
        ("x == 0", {"x": ["1e-399", "1e-400"]}, "is empty"),
        ("x == 0", {"x": ["oo", "oo"]}, "is empty"),
        ("x == 0", {"x": ["0"]}, "two ends"),
        ("x == 0", {"x": ["0", "y"]}, "Undeclared symbol `y`"),
        ("x == 0", {"x": ["0", "sqrt(-1)"]}, "not a real number"),
        ("x == 0", {"x": ["0", "(-1)**0.5"]}, "not a real number"),
        ("x == 0", {"x": ["0", "9**9**9**9"]}, "workable size"),
        ("E == 0", {"E": "real"}, "is a constant"),
    ],
)
def test_an_error_names_its_mend(text, domains, mend):
    with pytest.raises(FormulaError, match=mend):
        parse(text, domains)


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("1/2*3 == (1-2)-(3-4)", r"\frac{1 \cdot 3}{2} = \left(1 - 2\right) - \left(3 - 4\right)"),
        ("(-2)**2 > -2^2", r"{\left(- 2\right)}^{2} > - {2}^{2}"),
        ("floor(tanh(200)) <= 0.50", r"\left\lfloor \tanh\left(200\right)\right\rfloor \le 0.50"),
        ("Limit(1/t, t, 0) == oo", r"\lim_{t \to {0}^{+}} \frac{1}{t} = \infty"),
        ("Sum(k, (k, 1, 2))*3 == 9", r"\left(\sum_{k = 1}^{2} k\right) \cdot 3 = 9"),
    ],
)
def test_a_formula_is_typeset_as_written(text, tex):
    assert to_tex(parse(text, {})) == tex


def test_everything_that_parses_renders():
    odd = dict.fromkeys(("lambda", "gamma", "sigma_w", "x1", "α", "a_b_c", "_"), "positive")
    formulas = [parse("+".join(odd) + " > 0", odd), *(parse(case["formula"], case["for"]) for case in CASES)]
    formulas += [
        parse(f"{row.signature} == 0", dict.fromkeys(row.parameters, "real")) for row in FUNCTIONS.values()
    ]
    assert all(render(formula).startswith("<math") for formula in formulas)


def test_every_function_is_documented():
    page = (HERE.parents[1] / "docs" / "formulas.md").read_text()
    assert [name for name, _ in FUNCTIONS if f"`{name}`" not in page and f"`{name}(" not in page] == []


def test_any_text_is_refused_or_rendered(generator):
    accepted = 0
    for _ in generator.rounds(6000):
        case = generator.pick(CASES)
        letters = list(case["formula"])
        for _ in range(generator.pick([1, 1, 2, 6])):
            at = generator.random.randrange(len(letters) + 1)
            letters[at : at + generator.pick([0, 1, 3])] = generator.pick(["", generator.pick(TOKENS)])
        end = "".join(generator.pick(TOKENS) for _ in range(generator.pick([1, 2, 3])))
        domains = {**case["for"], "y": ["0", end]} if generator.random.random() < 0.2 else case["for"]
        try:
            formula = parse("".join(letters), domains)
        except FormulaError:
            continue
        accepted += 1
        assert render(formula).startswith("<math")
        if accepted % 25 == 0:
            assert INTERNAL_ERROR not in decide(formula).message, letters
    assert accepted > 300
