"""Where a library has changed an internal that the ledger relies on, no check passes."""

import pytest

CHECKS = """
import ledger
from hypothesis import given, strategies as st

@ledger.randomized
@given(n=st.integers())
def examples(ev, n): ev.at_most(0, n * n)

@ledger.symbolic
def draws(ev):
    import numpy as np
    ev.less(int(np.random.default_rng().integers(9)), 9)
"""
FUNCTIONS = {name: f"checks.paper:{name}" for name in ("examples", "draws")}
BOUND = {"pytest": "test_paper.py::test_sum"}
# Each stands for a later version, and is run as Python starts.
CHANGES = {
    "Hypothesis constants": (
        FUNCTIONS["examples"],
        "from hypothesis.internal.conjecture import providers; del providers._get_local_constants",
    ),
    "Hypothesis settings": (
        FUNCTIONS["examples"],
        "import hypothesis.core as core; run = core.StateForActualGivenExecution.__init__\n"
        "core.StateForActualGivenExecution.__init__ = "
        "lambda self, stuff, test, _, *a, **k: run(self, stuff, test, core.Settings(), *a, **k)",
    ),
    "NumPy entropy": (
        FUNCTIONS["draws"],
        "import numpy.random, types; numpy.random.bit_generator = types.SimpleNamespace()",
    ),
    "pytest bytecode": (BOUND, "from _pytest.assertion import rewrite; del rewrite._write_pyc"),
}


@pytest.fixture
def paper(folder):
    folder.write("checks/paper.py", CHECKS)
    folder.write("test_paper.py", "def test_sum(): assert sum([1, 1]) == 2")
    return folder


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_internal_is_an_error_that_names_the_library(paper, change):
    check, code = CHANGES[change]
    paper.environment["PYTHONPATH"] = str(paper.write("later/sitecustomize.py", code).parent)
    paper.claims({"id": "fact", "check": check})
    entry = paper.verify()["fact"]
    assert entry["verdict"] == "error"
    assert f"this version of {change.split()[0]} has changed" in entry["reason"]


def test_a_new_interpreter_is_seeded_and_watched_as_a_fork_is(paper):
    paper.write(
        "checks/more.py",
        """
        import ledger

        @ledger.randomized
        def seeded(ev):
            import numpy as np, random
            ev.less(np.random.default_rng().random() + np.random.rand() + random.Random().random(), -1)

        @ledger.symbolic
        def lost(ev):
            from concurrent.futures import ThreadPoolExecutor
            ev.equal(1 + 1, 2)
            ThreadPoolExecutor(1).submit(divmod, 1, 0)
        """,
    )
    checks = FUNCTIONS | {"bound": BOUND, "seeded": "checks.more:seeded", "lost": "checks.more:lost"}
    paper.claims(*({"id": name, "check": check} for name, check in checks.items()))
    found = []
    for spawn in ("false", "true"):
        paper.write("pyproject.toml", f"[tool.ledger]\nspawn = {spawn}")
        entries = paper.verify("--fresh").values()
        found.append([(e["grade"] or e["verdict"], e["checks"][0].get("witness")) for e in entries])
    assert found[0] == found[1]
    assert [ending for ending, _ in found[0]] == ["sampled", "sampled", "tested", "refuted", "error"]
