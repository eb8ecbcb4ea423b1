"""Array helpers that serve both kinds of evaluation.

An exact number is an `fmpq` or a ball, and an exact array is a NumPy array of those. Floating-point values
come in batches, with the batch along the leading axes. Code that counts axes from the right suits both.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.language.terms import Node
from ledger.formula.theory import arithmetic as ar

Data: TypeAlias = Any  # a number or an array, exact or floating
Signs: TypeAlias = frozenset[int]
ANY_SIGN: Signs = frozenset({-1, 0, 1})
SURELY = {sign: frozenset({sign}) for sign in ANY_SIGN}


class Symbolic:
    """An exact number that depends on unknowns, such as an outcome. Subclasses add `+` and `*`."""

    def operate(self, node: Node, args: list[Data]) -> Data:
        """The value of an operation on numbers, of which this is one."""
        raise NotImplementedError

    def signs(self) -> Signs:
        """The signs that it may have."""
        raise NotImplementedError

    def __neg__(self) -> Data:
        return self * fmpq(-1)  # type: ignore[operator]

    def __sub__(self, other: Data) -> Data:
        return self + -other

    def __rsub__(self, other: Data) -> Data:
        return -self + other


def signs(value: Data) -> Signs:
    """The signs that a real number may have."""
    if isinstance(value, Symbolic):
        return value.signs()
    ar.real(value)
    if value > 0 or value < 0 or value == 0:
        return SURELY[1 if value > 0 else -1 if value < 0 else 0]
    return ANY_SIGN - {-1} if value >= 0 else ANY_SIGN - {1} if value <= 0 else ANY_SIGN


def is_exact(value: Data) -> bool:
    return bool(np.asarray(value).dtype == object)


def entries(value: Data) -> list[Data]:
    return value.ravel().tolist() if isinstance(value, np.ndarray) else [value]


def is_rational(value: Data) -> bool:
    return all(type(entry) is fmpq for entry in entries(value))


def is_symbolic(value: Data) -> bool:
    return any(isinstance(entry, Symbolic) for entry in entries(value))


def each(function: Callable[..., Data], *args: Data) -> Data:
    return np.frompyfunc(function, len(args), 1)(*args)


def constant(integers: Data, *, exact: bool) -> Data:
    whole = np.asarray(integers, dtype=int)
    return each(fmpq, whole.astype(object)) if exact else whole.astype(float)


def identity(size: int, like: Data) -> Data:
    return constant(np.eye(size), exact=is_exact(like))


def spread(value: Data, axes: int = 1) -> Data:
    """The value with more axes on the right, so that it can scale an array."""
    return np.asarray(value)[(..., *[None] * axes)]


def plain(value: Data) -> Data:
    """A number itself, where NumPy has wrapped one."""
    return value[()] if isinstance(value, np.ndarray) and not value.ndim else value


def transposed(matrix: Data) -> Data:
    return matrix.swapaxes(-1, -2)


def inner(x: Data, y: Data) -> Data:
    return (x * y).sum(-1)


def larger(a: Data, b: Data) -> Data:
    """The larger at each place."""
    return each(_larger, a, b) if is_exact(a) else np.maximum(a, b)


def _larger(a: Data, b: Data) -> Data:
    if not (isinstance(a, Symbolic) or isinstance(b, Symbolic)):
        return ar.maximum(a, b)
    possible = signs(a - b)
    if {-1, 1} <= possible:
        raise Unknown("the larger of two numbers varies")
    return b if -1 in possible else a


def smaller(a: Data, b: Data) -> Data:
    return -larger(-a, -b)


def unit_vector(free: Data) -> Data:
    """A stereographic image, which is rational. The first entry of `free` only chooses a hemisphere."""
    rest = free[..., 1:]
    square = spread(inner(free, free)) - free[..., :1] * free[..., :1]
    side = constant(np.where(free[..., :1] < 0, -1, 1), exact=is_exact(free))
    return np.concatenate([side * (1 - square), 2 * rest], -1) / (1 + square)


def orthonormal(free: Data) -> Data:
    """An orthogonal matrix: a reflection along each row of `free` that is not zero."""
    size = free.shape[-1]
    matrix = identity(size, free) + 0 * free[..., :1, :]
    for row in range(free.shape[-2]):
        normal = free[..., row, :]
        square = spread(inner(normal, normal), 2)
        square = square + constant(square == 0, exact=is_exact(free))
        matrix = matrix - 2 * (matrix @ normal[..., None]) * normal[..., None, :] / square
    return matrix
