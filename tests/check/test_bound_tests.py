TESTS = """
import threading, numpy as np, pytest
from helpers import same

@pytest.fixture
def checked(): assert 1 + 1 == 2
def test_only_its_fixture(checked): len([]) == 2
def test_idle_numpy():
    for n in []: np.testing.assert_allclose(n, 1)
def test_through_helper(): same(1, 1)
def test_raises():
    with pytest.raises(KeyError): {}[0]
def test_true(): assert 1 + 1 == 2
def test_through_numpy(): np.testing.assert_allclose(1, 1)
def test_false(): assert 1 + 1 == 3
def test_constant(): assert True
def test_tuple():
    assert 1 + 1 == 2
    assert (1 == 2, "why")
def test_some_exist(): assert [n for n in range(3) if n > 1]
def test_generator(): assert (n > 5 for n in range(3))
def test_bracketed():
    assert (1 + 1  # a sum
        == 2), "why"
def test_thread():
    assert 1 + 1 == 2
    thread = threading.Thread(target=same, args=(1, 2)); thread.start(); thread.join()
async def test_never_awaited(): assert 1 + 1 == 2
def test_does_not_raise():
    with pytest.raises(KeyError): pass
def test_method(): assert (np.ones(2) == 5).all
class Result:
    def converged(self): return False
def test_python_method(): assert Result().converged
def test_function(): assert same
def test_kept_generator():
    gaps = (n > 5 for n in range(3))
    assert gaps
def test_map(): assert map(bool, [0])
def test_or_message(): assert 1 == 2 or "they differ"
def test_itself():
    n = 3
    assert n == n
def test_named_truth():
    converged = not Result().converged()
    assert converged
def test_pool():
    from concurrent.futures import ThreadPoolExecutor
    assert 1 + 1 == 2
    with ThreadPoolExecutor(1) as pool: pool.submit(same, 1, 2)
def test_broken(): 1 / 0
def test_skipped(): pytest.skip("later")
def test_idle():
    for n in []: assert n
@pytest.mark.xfail
def test_excused(): assert False
@pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skip)])
def test_half_skipped(n): assert n
"""
EXPECTED = {
    "true": "holds",
    "through_numpy": "holds",
    "through_helper": "holds",
    "raises": "holds",
    "only_its_fixture": "vacuous",
    "idle_numpy": "vacuous",
    "false": "refuted",
    "constant": "vacuous",
    "tuple": "vacuous",
    "generator": "vacuous",
    "bracketed": "holds",
    "some_exist": "holds",
    "thread": "error",
    "never_awaited": "error",
    "does_not_raise": "refuted",
    **dict.fromkeys(("method", "python_method", "function", "kept_generator"), "vacuous"),
    **dict.fromkeys(("map", "or_message", "itself"), "vacuous"),
    "named_truth": "holds",
    "pool": "refuted",
    "broken": "error",
    "skipped": "inconclusive",
    "idle": "vacuous",
    "excused": "inconclusive",
    "half_skipped": "inconclusive",
    "absent": "error",
}


def test_only_a_test_that_ran_and_passed_holds(folder):
    folder.write(
        "pytest.ini",
        "[pytest]\nfilterwarnings =\n error\n default::pytest.PytestUnhandledThreadExceptionWarning",
    )
    folder.write("helpers.py", "def same(a, b): assert a == b")
    folder.write("tests/test_facts.py", TESTS)
    folder.claims(
        *({"id": name, "check": {"pytest": f"tests/test_facts.py::test_{name}"}} for name in EXPECTED)
    )
    entries = folder.verify()
    assert {name: entry["verdict"] for name, entry in entries.items()} == EXPECTED
    assert entries["true"]["grade"] == "tested"
    assert "== 3" in entries["false"]["checks"][0]["witness"]
    assert folder.verify("true")["true"]["cached"]
