"""The mathematics of three-layer learning and of the kernel diagnostic for feedback alignment."""

from importlib.util import find_spec

from learning_dynamics._arrays import Array, Floats, Integers, Numbers
from learning_dynamics._errors import ConvergenceError, DivergenceError

__all__ = ["Array", "ConvergenceError", "DivergenceError", "Floats", "Integers", "Numbers"]

if _missing := [name for name in ("jax", "matplotlib", "optax") if find_spec(name) is None]:
    raise ModuleNotFoundError(
        f"learning_dynamics needs {', '.join(_missing)}. Install claim-ledger with its extra `dynamics`: "
        "pip install './claim-ledger[dynamics]', with the path of your clone.",
        name=_missing[0],
    )
