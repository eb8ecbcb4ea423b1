"""Every row of the table: its values against SymPy's, and its formulas against its values."""

from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
import sympy
from flint import acb, fmpq

from ledger.formula.calculus.analysis.scales import FRACTION
from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.rewrite import lower, template
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.meaning import open_term
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.functions import FUNCTIONS

ROWS = pytest.mark.parametrize("row", FUNCTIONS.values(), ids=lambda row: row.signature)
LAST = [
    "0",
    "1",
    "-1",
    "2",
    "5",
    "-3",
    "1/3",
    "-2/3",
    "5/2",
    "-7/4",
    "2*I",
    "-2*I",
    "I/2",
    "1/2+I",
    "-3/2-I/4",
]
OTHERS = {
    1: [()],
    2: [("0",), ("3",), ("-2",), ("1/2",)],
    3: [("3", "1/2"), ("2", "-3")],
    4: [("3", "1/2", "2")],
}


@pytest.fixture(autouse=True)
def working_precision():
    with precision(128):
        yield


def value(node, point=None):
    return Evaluator(Budget(10**6)).value(node, point or {})


def constant(text):
    return value(lower(open_term(text)))


def cases(row, last=LAST):
    """(arguments as text, as a point, the function's value), wherever it has one."""
    for others, final in product(OTHERS[len(row.parameters)], last):
        texts = (*others, final)
        point = dict(zip(row.parameters, map(constant, texts), strict=True))
        with suppress(Unknown):
            found = value(template(row.signature), point)
            yield texts, point, found


@ROWS
def test_values_and_branches_are_sympys(row):
    compared = 0
    for texts, _, found in cases(row):
        try:
            function = abs if row.name == "abs" else getattr(sympy, row.name)
            expected = complex(sympy.N(function(*map(sympy.S, texts)), 20))
        except (TypeError, ValueError, ZeroDivisionError):
            continue
        if expected == expected and abs(expected) < 1e100:
            assert complex(acb(found)) == pytest.approx(expected, rel=1e-12, abs=1e-14), texts
            compared += 1
    assert compared


@ROWS
def test_the_columns_agree_with_the_values(row):
    seen = list(cases(row, [*LAST, "11/2", "30", "3/4", "1/5"]))
    compared = Counter()
    for texts, point, found in seen:
        x, first = point[row.parameters[-1]], point[row.parameters[0]]
        real = all(map(ar.is_real, point.values()))
        applies = {
            "means": True,
            "near": True,
            "mirror": real or not row.cut,
            "far": real and x >= 2,
            "finite": ar.integer(first) in range(9),
        }
        for column in (column for column in applies if applies[column] and getattr(row, column)):
            with suppress(Unknown):
                equal = value(template(getattr(row, column)), {**point, "theta": FRACTION})
                assert acb(equal).overlaps(acb(found)), (column, texts)
                compared[column] += 1
        if real and ar.is_real(found):
            low, high = row.bounds
            assert not ((low is not None and found < low) or (high is not None and found > high)), texts
            if row.sign:
                assert not found * value(template(row.sign), point) < 0, texts
                compared["sign"] += 1
        if row.slope:
            with suppress(Unknown):
                slope, step = value(template(row.slope), point), fmpq(1, 10**12)
                moved = value(template(row.signature), {**point, row.parameters[-1]: x + step})
                if real or ar.is_nonzero(x.real):  # a step from the imaginary axis may leave a cut
                    assert not abs(ar.ball((moved - found) / step - slope)) > (1 + abs(slope)) / 10**8, texts
                    compared["slope"] += 1
                assert not (real and ar.is_real(found) and ar.is_real(slope) and row.trend * slope < 0), texts
    assert len(seen) >= 4
    for column in ("means", "near", "mirror", "far", "finite", "sign", "slope"):
        assert compared[column] >= 4 or not getattr(row, column), f"`{column}` was hardly ever evaluated"
