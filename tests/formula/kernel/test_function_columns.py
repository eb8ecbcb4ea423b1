"""The columns of the table of functions that the kernel believes, beside Arb's values."""

from contextlib import suppress
from itertools import product

import pytest
from flint import acb, fmpq

from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel import masks
from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.context import Context
from ledger.formula.kernel.enclosure import enclose, precision
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import ONE, says
from ledger.formula.theory.functions import FUNCTIONS

ROWS = [row for row in FUNCTIONS.values() if row.primitive]
LAST = ["-2", "-3/2", "-1", "-1/3", "0", "1/3", "1", "5/2", "I", "-2*I", "I - 2"]
OTHERS = ["-2", "-1/2", "0", "3", "1/3 + I"]
STEP = fmpq(1, 2**60)


def calls(row, generator):
    *others, _ = row.parameters
    every = list(product(*[OTHERS] * len(others), LAST))
    return generator.random.sample(every, min(len(every), len(generator.rounds(20))))


def at(term, x):
    return acb(enclose(term, {"x": x}, Budget(10**7)))


def may_be(value):
    """The mask of a ball, at its widest."""
    real = [not value.real >= 0, value.real.contains(0), not value.real <= 0]
    bits = [value.imag.contains(0) and may for may in real] + [not value.imag.is_zero()]
    return sum(bit << place for place, bit in enumerate(bits))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.signature)
def test_the_domain_sign_and_slope_of_a_function(case, generator, row):
    setting, tried = case("x: complex | | x == x"), 0
    with precision(256):
        for *others, last in calls(row, generator):
            text = f"{row.name}({', '.join([*others, 'x'])})"
            context = Context(setting.statement, Budget(10**6))
            term, point = setting.term(f"Subs({text}, x, {last})"), setting.term(last)
            if not context.holds(has_value(term)):
                continue
            found, tried = at(term, None), tried + 1
            assert may_be(found) & context.signs.of(term, deep=False), (text, last)
            assert may_be(found) & context.signs.of(term), (text, last)
            assert found.contains_integer() or not context.holds(says("integer", term)), (text, last)
            assert not (row.nonzero and may_be(found) == masks.NIL), (text, last)
            with suppress(Rejected):
                slope, conditions = slope_at(
                    setting.term(f"Derivative({text}, x)"), point, ONE, context.budget
                )
                context.require(*conditions)
                body, centre = setting.term(text), enclose(point, {}, context.budget)
                for step in (STEP, -STEP) if row.name == "erfinv" else (STEP, acb(0, -STEP)):
                    with suppress(Unknown):
                        error = (at(body, centre + step) - found) / step - at(slope, None)
                        assert not abs(error) > 1e-9, (text, last, step)
    assert tried
