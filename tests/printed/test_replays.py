import pytest

from ledger import Evidence
from ledger.check.finding import ComparisonFailed, Unusable


def replay(typed, value):
    Evidence(values={"x": typed}).reproduces("x", value)


@pytest.mark.parametrize(
    ("typed", "right", "wrong"),
    [
        (r"4.2\times10^{-3}", 0.00423, 0.0043),
        (r"12\%", 0.123, 0.13),
        ("12,500", 12500, 12.5),
        (r"1.23 \pm 0.04", (1.231, 0.044), (1.231, 0.05)),
        ("1.234(5)", [1.2341, 0.0052], [1.2351, 0.0052]),
        ("p < .001", 0.0002, 0.001),
        ("–3.1", -3.12, 3.12),
    ],
)
def test_a_replay_is_compared_with_the_number_as_printed(typed, right, wrong):
    replay(typed, right)
    with pytest.raises(ComparisonFailed):
        replay(typed, wrong)


def test_a_mean_alone_does_not_reproduce_a_mean_and_its_error():
    with pytest.raises(Unusable, match="2 numbers"):
        replay("1.23 ± 0.04", 1.23)


@pytest.mark.parametrize(("typed", "value", "size"), [("12%", 12.1, "large"), ("91.2", 0.9123, "small")])
def test_a_miss_by_a_factor_of_100_says_so(typed, value, size):
    with pytest.raises(ComparisonFailed, match=f"too {size} by a factor of 100: one is a percentage"):
        replay(typed, value)
