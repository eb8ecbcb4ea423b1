"""What the report is told about a comparison's code."""

import pytest

CHECKS = """
    import ledger
    from checks.helpers import compare

    @ledger.randomized
    def through_a_helper(ev):
        for size in (1e-3, 1e-6):
            compare(ev, size)

    @ledger.symbolic
    def in_loops(ev):
        for unrelated in range(2):
            pass
        for λ, kind in enumerate("ab"):
            for k in range(5):
                λ += 0; ev.equal(
                    min(λ * k, 2),  # a remark
                    λ * k,
                )
"""
HELPERS = """
    def compare(ev, size):
        [ev.close(1 + error, 1.0, atol=size) for error in (1e-9,)]
"""


@pytest.fixture(scope="module")
def checks(new_folder):
    folder = new_folder()
    folder.write("checks/all.py", CHECKS)
    folder.write("checks/helpers.py", HELPERS)
    folder.claims(*({"id": name, "check": f"checks.all:{name}"} for name in ("through_a_helper", "in_loops")))
    return {name: entry["checks"][0] for name, entry in folder.verify().items()}


def test_a_comparison_is_quoted_on_one_line(checks):
    assert checks["in_loops"]["comparisons"][0]["code"] == "ev.equal(min(λ * k, 2), λ * k)"


def test_a_helper_that_compares_is_quoted_once(checks):
    (helper,) = checks["through_a_helper"]["helpers"]
    assert helper["where"] == "checks/helpers.py:1" and helper["source"].endswith("in (1e-9,)]")
    assert "helpers" not in checks["in_loops"]


def test_a_margin_has_the_tolerance_of_its_own_case(checks):
    (close,) = checks["through_a_helper"]["comparisons"]
    assert close["margin"] == "error 1e-09, 0.1% of the tolerance"
    assert (close["margin_tolerance"]["atol"], close["tolerance"]["atol"]) == (1e-6, 1e-3)


def test_a_witness_names_the_case_of_its_loops(checks):
    assert checks["in_loops"]["witness"].endswith(", for λ = 1, kind = 'b', k = 3")
