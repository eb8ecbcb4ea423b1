import os
from random import Random

import pytest

from ledger.formula.decide import INTERNAL_ERROR, decide
from ledger.formula.syntax import parse

DOMAINS = [
    "real", "real", "positive", "integer", "natural", "complex",
    ["0", "1"], ["-1", "1"], ["-3", "-1"], ["0", "oo"], ["-oo", "0"], ["0.5", "pi"],
]  # fmt: skip
FUNCTIONS = [
    *["sqrt", "exp", "log", "Abs"] * 2, "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "asin", "acos",
    "asinh", "acosh", "atanh", "acot", "sign", "floor", "ceiling", "cbrt", "erf", "erfc", "gamma",
    "factorial", "harmonic", "sinc", "re", "im", "conjugate", "fibonacci",
]  # fmt: skip


class Generator:
    """Seeded random expressions. FORMULA_SEED and FORMULA_ROUNDS turn the quick tests into a long search."""

    def __init__(self, name):
        self.random = Random(f"{name} {os.environ.get('FORMULA_SEED', '')}")
        self.pick = self.random.choice

    def rounds(self, count):
        return range(count * int(os.environ.get("FORMULA_ROUNDS", "1")))

    def domains(self, *, real=False):
        return {name: self.pick([d for d in DOMAINS if not real or d != "complex"]) for name in "xy"}

    def expression(self, depth, names="xy", functions=FUNCTIONS):
        if depth == 0 or self.random.random() < 0.1:
            return self.pick([*names, *names, *names, "1", "2", "3", "(-1)", "(1/2)", "(-2/3)", "pi"])
        a, b = (self.expression(depth - 1, names, functions) for _ in range(2))
        power = self.pick(["2", "2", "3", "(-1)", "(1/2)", "(-1/2)", "(3/2)", "(1/3)", *names])
        calls = [f"{self.pick(functions)}({a})"] * 5
        kinks = [f"Max({a},{b})", f"binomial({a},{b})"] if functions is FUNCTIONS else []
        return self.pick(
            [f"({a}+{b})", f"({a}-{b})", f"({a}*{b})", f"({a}/{b})", f"({a})**{power}"] * 2 + calls + kinks
        )


@pytest.fixture
def generator(request):
    return Generator(request.node.name)


@pytest.fixture
def verdict():
    """The grade of a formula, or its outcome if it did not pass."""

    def verdict(text, given=(), **domains):
        decision = decide(parse(text, domains, given=given), advise=False)
        assert INTERNAL_ERROR not in decision.message, (text, domains)
        return decision.grade or decision.outcome

    return verdict
