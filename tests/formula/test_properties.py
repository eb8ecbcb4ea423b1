"""No true formula is refuted, and no false one gets a guarantee, over generated expressions."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from ledger.outcomes import GUARANTEES

LAWS = [  # true for all complex A and B
    "(A+B)**2 == A**2 + 2*A*B + B**2",
    "exp(A+B) == exp(A)*exp(B)",
    "sin(A+B) == sin(A)*cos(B) + cos(A)*sin(B)",
    "cosh(A)**2 - sinh(A)**2 == A/A",
    "sqrt(A)**2 == A",
    "exp(log(A)) == A",
    "A**(B+1) == A*A**B",
    "Abs(A*B) == Abs(A)*Abs(B)",
    "Abs(A+B) <= Abs(A) + Abs(B)",
    "Abs(A) + 1 > re(A)",
    "gamma(A+1) == A*gamma(A)",
    "sin(asin(A)) == A",
    "floor(A+3) == floor(A) + 3",
    "Derivative(A*B, x) == Derivative(A, x)*B + A*Derivative(B, x)",
    "Sum(A*k + B, (k, 1, 4)) == 10*A + 4*B",
    "Integral(A*t + B, (t, 0, 2)) == 2*A + 2*B",
]
ERRORS = ["10**-70", "exp(-10**5)", "exp(-10**14*Abs(x-0.6180339)**2)", "1/(10**90+Abs(y))"]  # never zero
SMOOTH = ["sin", "cos", "atan", "tanh", "erf"]


def law(generator):
    a, b = (f"({generator.expression(2)})" for _ in range(2))
    text = generator.pick(LAWS).replace("Abs", "abs").replace("A", "{0}").replace("B", "{1}")
    domains = generator.domains()
    if "Derivative" in text and domains["x"] in ("integer", "natural"):
        domains["x"] = "real"
    return text.format(a, b), domains


def test_examples_and_decisions_are_the_same_in_every_process():
    script = """
from conftest import Generator, decide, parse
generator = Generator("a name")
for _ in range(30):
    text = f"{generator.expression(2)} <= {generator.expression(2)}"
    print(text, decide(parse(text, generator.domains(real=True))))
"""
    settings = ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "CI": "1", "PYTEST_XDIST_WORKER": "gw1"})
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parent, env=os.environ | extra
        )
        for extra in settings
    )
    assert one.count(b"Decision(") == 30
    assert one == other


def test_true_laws_are_never_refuted(generator, verdict):
    found = Counter()
    for _ in generator.rounds(60):
        text, domains = law(generator)
        found[result := verdict(text, "defined", **domains)] += 1
        assert result != "refuted", (text, domains)
    assert found["exact"] > found.total() / 2


def test_broken_laws_never_get_a_guarantee(generator, verdict):
    found = Counter()
    for _ in generator.rounds(60):
        text, domains = law(generator)
        if "==" in text:
            text += f" + {generator.pick(ERRORS)}"
            found[result := verdict(text, "defined", **domains)] += 1
            assert result not in GUARANTEES, (text, domains)
    assert found["refuted"] > found.total() / 2


@pytest.mark.parametrize(
    "shape",
    [
        "Integral(Derivative({f}, x), (x, 1, oo)) == Limit({f}, x, oo) - {at_one}",
        "Sum({f} - {next}, (x, 1, oo)) == {at_one} - Limit({f}, x, oo)",
    ],
)
def test_telescoping_sums_and_integrals_are_never_refuted(generator, verdict, shape):
    """Each f is smooth on [1, oo) and has a limit."""

    def bounded(depth):
        if depth == 0:
            return generator.pick(
                ["(1/@)", "exp(-@)", "(1/sqrt(@))", "(log(@)/@)", "(sin(@)/@**2)", "atan(@)", "2"]
            )
        a, b = bounded(depth - 1), bounded(depth - 1)
        return generator.pick(
            [f"({a}+{b})", f"({a}*{b})", f"({a}/(1+{b}**2))", f"{generator.pick(SMOOTH)}({a})"]
        )

    held = 0
    for _ in generator.rounds(8):
        f = bounded(generator.pick([1, 1, 2]))
        text = shape.format(f=f.replace("@", "x"), next=f.replace("@", "(x+1)"), at_one=f.replace("@", "1"))
        result = verdict(text)
        assert result != "refuted", text
        held += result != "inconclusive"
    assert held >= 3
