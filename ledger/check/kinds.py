"""The decorators that mark a function as a check of one kind."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, overload

from ledger.outcomes import Kind

_Function = TypeVar("_Function", bound=Callable[..., Any])
MAX_DIGITS = 10_000


class Marking(NamedTuple):
    kind: Kind
    digits: int | None = None
    complete: str = ""  # why its cases are all the cases

    def __call__(self, function: _Function) -> _Function:
        setattr(function, "ledger_marking", self)  # noqa: B010
        return function


def marking_of(function: object) -> Marking | None:
    return getattr(function, "ledger_marking", None)


@overload
def symbolic(function: _Function, /) -> _Function: ...
@overload
def symbolic(*, complete: str | None = ...) -> Callable[[_Function], _Function]: ...
def symbolic(function: Any = None, /, *, complete: str | None = None) -> Any:
    """A check in exact arithmetic: SymPy, FLINT, integers and fractions.

    It is graded `computed`, unless `complete` says why its cases are all the cases. Then it is a guarantee.
    """
    gives_reason = isinstance(complete, str) and complete.strip()
    if not (function is None or callable(function)) or not (complete is None or gives_reason):
        raise ValueError('write @ledger.symbolic(complete="Why these cases are all the cases.")')
    marking = Marking("symbolic", complete=" ".join((complete or "").split()))
    return marking if function is None else marking(function)


@overload
def numeric(function: _Function, /) -> _Function: ...
@overload
def numeric(*, digits: int = ...) -> Callable[[_Function], _Function]: ...
def numeric(function: Any = None, /, *, digits: int = 30) -> Any:
    """An mpmath check to `digits` digits, run at two higher working precisions that must agree."""
    if (
        not (function is None or callable(function))
        or type(digits) is not int
        or not 0 < digits <= MAX_DIGITS
    ):
        raise ValueError(f"write @ledger.numeric(digits=N), with a whole N from 1 to {MAX_DIGITS}")
    marking = Marking("numeric", digits)
    return marking if function is None else marking(function)


def randomized(function: _Function) -> _Function:
    """A check on random inputs, from Hypothesis's `@given` or from `ev.rng`."""
    return Marking("randomized")(function)


def replay(function: _Function) -> _Function:
    """A check that reruns an experiment against the claim's `reported` values."""
    return Marking("replay")(function)
