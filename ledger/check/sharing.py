"""`shared`: work that several checks need, computed once a run in a process of its own.

A check that needs a value which it was not handed ends with `Needs`. The runner computes the value, and
starts the check again with it. Values live only as long as the run.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, overload

from ledger.check import concurrency, randomness
from ledger.check.finding import Unusable
from ledger.check.seeding import derive

if TYPE_CHECKING:
    from numpy.random import Generator

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

DEFAULT_BITS = 53  # mpmath's precision, which a numeric check raises for its shared values too
handed: dict[str, str] | None = None  # packed values by request; None outside a run
requested: list[str] = []
_run_seed = 0


class Needs(BaseException):
    pass


def use_run_seed(seed: int) -> None:
    """Seed the values that are computed in place, as they are under the debugger."""
    global _run_seed
    _run_seed = seed


def pack(value: object) -> str:
    import base64
    import pickle

    return base64.b64encode(pickle.dumps(value)).decode()


def unpack(text: str) -> Any:
    import base64
    import pickle

    return pickle.loads(base64.b64decode(text))


@overload
def shared(
    function: Callable[Concatenate[Generator, _Arguments], _Value],
) -> Callable[_Arguments, _Value]: ...
@overload
def shared(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]: ...
def shared(function: Callable[..., _Value]) -> Callable[..., _Value]:
    """Compute a module-level function once for all the checks that call it with the same arguments.

    It is seeded by its own name and arguments. A first parameter named `rng` gets a NumPy generator,
    and callers omit it.
    """
    name = f"{function.__module__}:{function.__qualname__}"

    @wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        bits = sys.modules["mpmath"].mp.prec if "mpmath" in sys.modules else DEFAULT_BITS
        if options:
            args, options = _by_position(function, args, options)
        request = f"{name} {bits} {pack((args, sorted(options.items())))}"
        if handed is None:
            return _call(function, derive(_run_seed, seed_name(request)), args, options)
        if "<" in name:
            raise Unusable(f"the shared function {name} must be defined at the top of its module.")
        requested.append(request)
        if request not in handed:
            raise Needs
        value, is_random = unpack(handed[request])
        if is_random:
            randomness.note_draw()
        return value

    return call


def _takes_rng(function: Callable[..., Any]) -> bool:
    import inspect

    return next(iter(inspect.signature(function).parameters), None) == "rng"


def _by_position(
    function: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """So that `f(50)` and `f(n=50)` are one request, with one seed."""
    import inspect

    supplied = (None,) if _takes_rng(function) else ()
    bound = inspect.signature(function).bind(*supplied, *args, **options)
    return bound.args[len(supplied) :], bound.kwargs


def compute(
    function: Callable[..., _Value], seed: int, args: tuple[Any, ...], options: dict[str, Any]
) -> tuple[_Value, bool]:
    """The value, and whether it is random."""
    randomness.begin(watch=True)
    concurrency.forget()
    value = _call(function, seed, args, options)
    for error in concurrency.lost_exceptions():
        raise error
    return value, randomness.end(function)


def _call(
    function: Callable[..., _Value], seed: int, args: tuple[Any, ...], options: dict[str, Any]
) -> _Value:
    if _takes_rng(function):
        import numpy as np

        args = (np.random.default_rng(seed), *args)
    return function(*args, **options)


def seed_name(request: str) -> str:
    """The function's name and its arguments, but not the precision."""
    name, _, arguments = request.split(" ")
    return name if arguments == pack(((), [])) else f"{name} {arguments}"


def missing() -> str | None:
    """A request that went unanswered, even if the check caught `Needs`."""
    return next((request for request in requested if request not in (handed or {})), None)
