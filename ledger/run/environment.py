"""The environment and the command line of a worker, fixed so that a result does not depend on the run."""

import os
import sys

from ledger.run.installation import FRAMEWORK

SCRATCH_VARIABLES = (
    "LEDGER_SCRATCH",
    "HYPOTHESIS_STORAGE_DIRECTORY",
    "JAX_COMPILATION_CACHE_DIR",
    "PYTEST_DEBUG_TEMPROOT",
)
_REMOVED = ("PYTHONOPTIMIZE", "PYTHONINSPECT", "PYTEST_ADDOPTS", "PYTEST_CURRENT_TEST", *SCRATCH_VARIABLES)
_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NPROC",
)
_FIXED = {
    **dict.fromkeys(_THREAD_COUNTS, "1"),
    "JAX_ENABLE_X64": "1",
    "JAX_PERSISTENT_CACHE_ENABLE_XLA_CACHES": "none",
    "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
}
SET_FOR_WORKERS = (*_FIXED, *SCRATCH_VARIABLES, "PYTEST_CURRENT_TEST", "PYTEST_VERSION")
# Compiled code reads these out of sight, so each is an input of every check.
_READ_FROM_C = (
    "PYTHON",
    "XLA_",
    "JAX_",
    "TF_",
    "CUDA_",
    "OPENBLAS_",
    "MKL_",
    "OMP_",
    "NPY_",
    "LD_",
    "DYLD_",
    "LC_",
)


def worker_environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _REMOVED} | _FIXED
    environment["XLA_FLAGS"] = (
        f"--xla_cpu_multi_thread_eigen=false {environment.get('XLA_FLAGS', '')}".strip()
    )
    return environment


def scratch_environment(scratch: str) -> dict[str, str]:
    """Where libraries keep what the run's checks share, such as compiled JAX programs."""
    folders = (scratch, os.path.join(scratch, "hypothesis"), os.path.join(scratch, "jax"), scratch)
    return dict(zip(SCRATCH_VARIABLES, folders, strict=True))


def native_variables(environment: dict[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(_READ_FROM_C) or name in ("TZ", "LANG")
    }


def worker_command(module: str, function: str, *arguments: object) -> list[str]:
    """Call a function of this very copy of the framework, before any of the user's folders can shadow it."""
    program = (
        f"import sys; sys.path.insert(0, {os.path.dirname(FRAMEWORK)!a}); import ledger; del sys.path[0]; "
        f"from ledger.run.worker.{module} import {function}; {function}(*{arguments!a})"
    )
    return [sys.executable, "-P", "-c", program]
