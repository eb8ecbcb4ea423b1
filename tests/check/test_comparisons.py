from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from ledger.check import exhibits
from ledger.check.approximate import Tolerance, close
from ledger.check.exact import equal
from ledger.check.order import ordered
from ledger.check.reported import reproduces
from ledger.check.statistical import agrees

pairs = st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=1, max_size=6)


@given(pairs, st.sampled_from([0, 1e-9, 0.5, 2]), st.sampled_from([0, 1e-9, 1, 1e5]))
def test_arrays_and_lists_are_judged_alike_and_by_the_definition(values, rtol, atol):
    a, b = map(list, zip(*values, strict=True))
    listed = close(a, b, Tolerance(rtol, atol), None, None)
    assert close(np.array(a), np.array(b), Tolerance(rtol, atol), None, None).outcome == listed.outcome
    assert (listed.outcome == "refuted") == any(abs(x - y) > atol + rtol * abs(y) for x, y in values)
    in_order = ordered(np.array(a), np.array(b), strict=True, digits=None).outcome == "passed"
    assert in_order == all(x < y for x, y in values)


def test_matrix_expressions_are_decided_for_every_size():
    n = sympy.Symbol("n", integer=True, positive=True)
    a, b = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", n, n)
    assert equal((a * b).T, b.T * a.T).outcome == "passed"
    assert equal((a + b) * (a - b), a * a - a * b + b * a - b * b).outcome == "passed"
    for false in (
        (a * b, b * a),
        ((a + b) ** 2, a * a + 2 * a * b + b * b),
        ((a * b) ** 2, a**2 * b**2),
        ((a * b).inv(), a.inv() * b.inv()),
    ):
        assert equal(*false).outcome == "refuted"
    assert equal(sympy.ZeroMatrix(n, n), sympy.ZeroMatrix(n, 1)).outcome == "inconclusive"


@pytest.mark.parametrize("components", [1, 5])
def test_the_false_alarm_rate_is_the_stated_one(components):
    rng, trials, rate = np.random.default_rng(0), 4000, 0.05
    truth = np.full(components, 100.0)
    alarms = sum(
        agrees(rng.normal(truth, 1, (8, components)), truth, Tolerance(0, 0), rate).outcome == "refuted"
        for _ in range(trials)
    )
    assert abs(alarms / trials - rate) < 4 * np.sqrt(rate / trials)


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("0.000390", 0.0003896, 0.0003894),
        ("0.00039", 0.000394, 0.000396),
        ("3.9e-4", 0.000394, 0.000396),
        ("−0.25", -0.254, 0.25),
        ("120", 120, 121),
        ("12.5%", Fraction(1, 8), 12.5),
        ("≤ 0.1", 0.1, 0.1000001),
        ("no", "no", "yes"),
    ],
)
def test_a_value_is_reproduced_at_its_printed_precision(typed, inside, outside):
    assert reproduces("v", typed, inside)[0].outcome == "passed"
    assert reproduces("v", typed, outside)[0].outcome == "refuted"


def test_a_comma_in_a_reported_number_is_not_guessed_at():
    with pytest.raises(ValueError, match="only part thousands"):
        reproduces("v", "1,20", 120)


def test_a_table_may_be_columns_records_or_rows():
    expected = {"name": "t", "caption": "", "columns": ["n", "x"], "rows": [[1, 0.5], [2, "nan"]]}
    assert exhibits.table("t", {"n": np.array([1, 2]), "x": [0.5, np.nan]}, None, "") == expected
    assert exhibits.table("t", [{"n": 1, "x": 0.5}, {"n": 2, "x": np.nan}], None, "") == expected
    assert exhibits.table("t", [(1, 0.5), (2, np.nan)], ["n", "x"], "") == expected


def test_a_figure_is_the_same_each_time():
    def draw():
        figure = Figure()
        figure.subplots().plot([0, 1])
        return exhibits.figure("line", figure, "")["svg"]

    assert "<svg" in draw()
    assert draw() == draw()
