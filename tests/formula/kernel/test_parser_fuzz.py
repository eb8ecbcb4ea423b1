"""Whatever is typed is refused with a message, or is a statement that the kernel can take."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from ledger.formula.kernel.check import check
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.syntax import FormulaError, parse

CASES = json.loads((Path(__file__).parents[1] / "theorems.json").read_text(encoding="utf-8"))
CHECKS = [case["check"] for case in (CASES["cases"] if isinstance(CASES, dict) else CASES)]
TOKEN = re.compile(r"\w+|\*\*|[=<>!]=|>>|\.T|\S")
ODD = [
    "oo",
    "-oo",
    "True",
    "defined",
    "not",
    "()",
    "[]",
    "0",
    "1e4001",
    "²",
    "é",
    "\0",
    "'",
    "x.T",
    "=",
    ",",
    "",
]
CALLS = [
    "Sum({}, (k, 1, n))", "ForAll({}, (k, 0, oo))", "Subs({}, x, x)", "Derivative({}, x)", "Gradient({}, x)",
    "Differential({}, x, x)", "Expectation({})", "Probability({})", "Piecewise(({}, True))", "block([[{}]])",
    "O({}, (x, 0))", "hyper({}, (), 1)", "Limit({}, x, 0)", "eye({})", "({}).T", "({})[1]", "random({})",
    "sequence({})", "iid(2, {})", "[{}, 1]", "Normal({}, 1)", "inv({})", "Max({}, 1, 2)", "({})**2", "({},)",
]  # fmt: skip


def mistyped(text, words, generator):
    tokens = TOKEN.findall(text)
    place, how = generator.random.randrange(len(tokens)), generator.random.random()
    alike = [word for word in words if word.isalnum() == tokens[place].isalnum()]
    if how < 0.15:
        return generator.pick(CALLS).format(text)
    if how < 0.45:
        tokens[place] = generator.pick(CALLS).format(tokens[place])
    else:
        tokens[place] = generator.pick(alike if how < 0.85 else ODD)
    return " ".join(tokens)


def texts(item):
    """Each holder of a text in the check, with the text's key."""
    for key in item if isinstance(item, dict) else range(len(item)):
        if isinstance(item[key], list | dict):
            yield from texts(item[key])
        else:
            yield item, key


def test_a_mistyped_check_is_refused_with_a_message_or_reaches_the_kernel(generator):
    read = 0
    for _ in generator.rounds(1500):
        typed = json.loads(json.dumps(generator.pick(CHECKS)), parse_int=str, parse_float=str)
        spots = list(texts(typed))
        words = [word for holder, key in spots for word in TOKEN.findall(holder[key])]
        holder, key = generator.pick([*spots, *spots[-1:] * 3])
        holder[key] = mistyped(holder[key], words, generator)
        with suppress(FormulaError):
            kinds = typed.get("for", {})
            statement = parse(typed["formula"], kinds, let=typed.get("let"), given=typed.get("given", ()))
            read += 1
            try:
                check(statement, {"terms": [], "steps": []})
            except Rejected as refusal:
                if refusal.__cause__:
                    pytest.fail(f"{typed}: {refusal.__cause__!r}")
    assert read > 100


@pytest.mark.parametrize(
    ("first", "doubled", "kind", "formula"),
    [
        ("x > 0", "{0} and {0}", "real", "not d60"),
        ("1", "{0} + {0} + 0*x", "real", "d60 == d60"),
        ("x", "{0}*{0}", "real", "Subs(d60, x, 1) > 0"),
        ("pi", "{0} - {0}", "[0, d60]", "x >= 0"),
        ("x", "Sum({0} + {0}*k, (k, 1, x))", "natural", "Subs(d12, x, 1) > 0"),
    ],
)
def test_definitions_that_double_are_read_without_being_written_out(first, doubled, kind, formula):
    let = {"d0": first} | {f"d{n + 1}": doubled.format(f"d{n}") for n in range(60)}
    assert parse(formula, {"x": kind}, let=let).links


def test_an_end_that_squares_itself_is_refused():
    let = {"d0": "3"} | {f"d{n + 1}": f"d{n}*d{n}" for n in range(60)}
    with pytest.raises(FormulaError, match="workable size"):
        parse("x >= 0", {"x": "[0, d60]"}, let=let)
