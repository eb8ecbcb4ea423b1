"""Seeds for the global generators. Each library is seeded and watched now, or as it loads."""

import sys
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from ledger.check import concurrency, randomness
from ledger.check.finding import ChangedLibrary

_seed = 0
_watched: set[object] = set()


def _seed_python(module: Any, seed: int) -> None:
    def seed_or_draw(generator: Any, a: Any = None, version: int = 2) -> None:  # for `Random()`
        plain_seed(generator, module.getrandbits(64) if a is None else a, version)

    plain_seed = getattr(module.Random.seed, "plain", module.Random.seed)
    vars(seed_or_draw)["plain"] = plain_seed
    module.Random.seed = seed_or_draw
    module.seed(seed)


def _seed_numpy(module: Any, seed: int) -> None:
    from random import Random

    module.seed(seed % 2**32)
    module.bit_generator.randbits = Random(seed).getrandbits  # for `default_rng()`


def _watch_numpy(module: Any) -> None:
    module.bit_generator.randbits = lambda bits: 1
    if module.SeedSequence().entropy != 1:
        raise ChangedLibrary("NumPy", "seed `default_rng()`")
    randomness.watch_numpy(module)


_SEEDERS: dict[str, Callable[[Any, int], None]] = {
    "random": _seed_python,
    "numpy.random": _seed_numpy,
    "sympy.core.random": lambda module, seed: module.seed(seed),
}
_WATCHERS: dict[str, Callable[[Any], None]] = {
    "os": randomness.watch_system,
    "random": randomness.watch_python,
    "numpy.random": _watch_numpy,
    "jax.random": randomness.watch_jax,
    "threading": concurrency.watch_threads,
    "concurrent.futures": concurrency.watch_futures,
    "concurrent.futures.thread": lambda module: concurrency.watch_executor(module.ThreadPoolExecutor),
    "concurrent.futures.process": lambda module: concurrency.watch_executor(module.ProcessPoolExecutor),
    "multiprocessing.pool": concurrency.watch_pools,
    "asyncio": concurrency.watch_tasks,
}


def derive(run_seed: int, name: str) -> int:
    return int.from_bytes(sha256(f"{run_seed} {name}".encode()).digest()[:8])


def seed_globals(seed: int) -> None:
    global _seed
    _seed = seed
    for name in _WATCHERS | _SEEDERS:
        if name in sys.modules:
            seed_module(name)


def seed_module(name: str) -> None:
    if name in _WATCHERS and sys.modules[name] not in _watched:
        _WATCHERS[name](sys.modules[name])
        _watched.add(sys.modules[name])
    if name in _SEEDERS:
        _SEEDERS[name](sys.modules[name], _seed)
