"""An exact check that draws its cases is `sampled`. Only draws count, whatever things are named."""

import pytest

HELPERS = """
import numpy as np
DRAWN = int(np.random.default_rng(0).integers(9))
"""
PRELUDE = """
import os, random, secrets, tempfile
from random import random as uniform
import numpy as np, sympy
import ledger
from helpers import DRAWN as IMPORTED

np.random.seed(1)
source, own = np.random.Generator(np.random.PCG64(1)), random.Random(1)
FIRST = source.integers(9)
DERIVED = int(FIRST) + 0
FILLED = []
for _ in range(2): FILLED.append(own.randrange(9))
def derived(): return DERIVED

@ledger.shared
def drawn_once(rng): return int(rng.integers(9))
@ledger.shared
def counted_once(): return 3
"""
DRAWING = {
    "python": "n = random.randrange(9)",
    "imported_function": "n = int(uniform())",
    "own_instance": "n = own.choice([1, 2])",
    "system": "n = secrets.randbelow(9)",
    "system_bytes": "n = os.urandom(1)[0] % 9",
    "jax_key": "import jax; n = int(jax.random.key_data(jax.random.key(3))[1])",
    "numpy_global": "n = int(np.random.permutation(9)[0])",
    "numpy_legacy": "n = int(np.random.RandomState(0).binomial(8, 0.5))",
    "module_generator": "n = int(source.integers(9))",
    "sobol": "from scipy.stats import qmc; n = int(qmc.Sobol(1).integers(9)[0, 0])",
    "sympy_prime": "n = sympy.randprime(2, 9)",
    "sympy_matrix": "n = sympy.randMatrix(1, max=8)[0]",
    "at_import": "n = derived()",
    "filled_at_import": "n = FILLED[0]",
    "in_another_module": "n = IMPORTED",
    "shared": "n = drawn_once()",
}
NOT_DRAWING = {
    "names": "given = rng = randomness = n = 3",
    "unused_generator": "np.random.default_rng(0); n = 3",
    "sympy_inside": "n = len(sympy.factorint(2**67 - 1)) + len(sympy.solve(sympy.Dummy() ** 2 - 4))",
    "temporary_file": "tempfile.TemporaryFile().close(); n = 3",
    "library_import": "import scipy.stats; n = 3",
    "shared_count": "n = counted_once()",
}


@pytest.fixture(scope="module")
def grades(new_folder):
    folder, cases = new_folder(), DRAWING | NOT_DRAWING
    checks = [
        f"@ledger.symbolic\ndef check_{n}(ev):\n    {body}\n    ev.less(n, 9)\n" for n, body in cases.items()
    ]
    folder.write("helpers.py", HELPERS)
    folder.write("checks/cases.py", PRELUDE + "".join(checks))
    folder.claims(*({"id": name, "check": f"checks.cases:check_{name}"} for name in cases))
    return {name: entry["grade"] or entry["reason"] for name, entry in folder.verify().items()}


def test_a_draw_lowers_the_grade_and_nothing_else_does(grades):
    assert grades == dict.fromkeys(DRAWING, "sampled") | dict.fromkeys(NOT_DRAWING, "computed")
