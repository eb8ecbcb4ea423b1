"""Exact linear algebra, and certified eigenvalues."""

from functools import reduce
from itertools import pairwise

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from ledger.formula.effort import Undefined, Unknown
from ledger.formula.language.terms import ONE, call
from ledger.formula.refute.objects.arrays import (
    Data,
    Symbolic,
    each,
    entries,
    identity,
    inner,
    is_rational,
    is_symbolic,
)
from ledger.formula.theory import arithmetic as ar

_MOST_EXPANDED = 4  # rows of a determinant that is expanded by cofactors


def to_flint(matrix: Data) -> Data:
    if is_symbolic(matrix):
        raise Unknown("a matrix varies")
    return (fmpq_mat if is_rational(matrix) else arb_mat)(len(matrix), matrix.shape[1], entries(matrix))


def from_flint(matrix: Data) -> Data:
    return np.array(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def determinant(matrix: Data) -> Data:
    if not len(matrix):
        return fmpq(1)
    if is_symbolic(matrix) and len(matrix) <= _MOST_EXPANDED:
        return sum(
            (matrix[0, column] * _cofactor(matrix, 0, column) for column in range(len(matrix))), fmpq()
        )
    return to_flint(matrix).det()


def _cofactor(matrix: Data, row: int, column: int) -> Data:
    return determinant(np.delete(np.delete(matrix, row, 0), column, 1)) * fmpq((-1) ** (row + column))


def inverse(matrix: Data) -> Data:
    if (
        is_symbolic(matrix)
        and len(matrix) <= _MOST_EXPANDED
        and isinstance(whole := determinant(matrix), Symbolic)
    ):
        cofactors = [[_cofactor(matrix, j, i) for j in range(len(matrix))] for i in range(len(matrix))]
        return np.array(cofactors, dtype=object) * whole.operate(call("inv", ONE), [whole])
    try:
        return from_flint(to_flint(matrix).inv())
    except ZeroDivisionError:
        raise (Undefined if is_rational(matrix) else Unknown)("a singular matrix is inverted") from None


def is_symmetric(matrix: Data) -> bool | None:
    """None if balls leave it open. Two entries that are one object are one number."""
    pairs = [(matrix[i, j], matrix[j, i]) for i in range(len(matrix)) for j in range(i)]
    if all(a is b or a == b for a, b in pairs):
        return True
    return False if not is_symbolic(matrix) and any(a != b for a, b in pairs) else None


def mirrored(matrix: Data) -> Data:
    """A matrix that is known to be symmetric, in a form that shows it."""
    return np.where(np.tri(len(matrix), dtype=bool), matrix, matrix.T)


def eigenvalues(matrix: Data) -> list[Data]:
    """Those of a symmetric matrix, rising and with repeats. Rational ones are found exactly."""
    symmetric = is_symmetric(matrix)
    if not symmetric:
        raise (Unknown if symmetric is None else Undefined)("a matrix is not symmetric")
    if len(matrix) == 1 and not is_symbolic(matrix):
        return [matrix[0, 0]]
    flint_matrix = to_flint(matrix)
    if type(flint_matrix) is arb_mat:
        centre = each(lambda x: ar.rational(ar.ball(x).mid()) or fmpq(0), mirrored(matrix))
        blur = arb(0, ar.magnitude(sum(ar.magnitude(x) for x in entries(matrix - centre))))
        return [value + blur for value in eigenvalues(centre)]  # by Weyl's inequality
    found = []
    for factor, count in flint_matrix.charpoly().factor()[1]:
        linear = factor.degree() == 1
        roots = [-factor[0] / factor[1]] if linear else [root.real for root, _ in factor.complex_roots()]
        found += roots * count
    found.sort(key=lambda value: ar.ball(value).mid())
    if not all(a is b or a < b for a, b in pairwise(found)):
        raise Unknown("two eigenvalues could not be told apart")
    return found


def is_semidefinite(matrix: Data) -> bool:
    """For a symmetric rational matrix: the coefficients of det(x + A) are then not negative."""
    return all(coefficient >= 0 for coefficient in (-to_flint(matrix)).charpoly().coeffs())


def eigenspaces(matrix: Data) -> list[tuple[Data, Data]]:
    """Each distinct eigenvalue of a symmetric matrix, with the projector on its eigenspace."""
    values = list({id(value): value for value in eigenvalues(matrix)}.values())
    one = identity(len(matrix), matrix)
    if not all(a < b for a, b in pairwise(values)):
        raise Unknown("two eigenvalues could not be told apart")
    return [
        (a, reduce(np.matmul, [(matrix - one * b) / (a - b) for b in values if b is not a], one))
        for a in values
    ]


def lowest(matrix: Data) -> Data:
    return lowest_with(matrix, identity(len(matrix), matrix))


def lowest_with(matrix: Data, other: Data) -> Data:
    """A unit eigenvector of both, for the least eigenvalue of the first."""
    (_, projector), *_ = eigenspaces(matrix)
    spaces = eigenspaces(other)
    if not (is_rational(matrix) and is_rational(other)):
        raise Unknown("an eigenvector of an inexact matrix might not always be the same one")
    if (matrix @ other != other @ matrix).any():
        raise Undefined("two matrices do not commute")
    for column in (column for _, space in spaces for column in projector @ space):
        if inner(column, column) > fmpq(1, 3 * len(matrix) + 1):
            return column / ar.power(inner(column, column), fmpq(1, 2))
    raise Unknown("an eigenvector could not be enclosed")


def largest_singular_value(matrix: Data) -> Data:
    gram = matrix @ matrix.T if matrix.shape[0] < matrix.shape[1] else matrix.T @ matrix
    top = eigenvalues(mirrored(gram))[-1]
    return ar.power(top, fmpq(1, 2)) if type(top) is fmpq else top.nonnegative_part().sqrt()


def power(matrix: Data, exponent: Data) -> Data:
    if is_symbolic(exponent):
        raise Unknown("the exponent of a matrix varies")
    count = ar.integer(ar.real(exponent))
    if count is not None:
        if abs(count) > 1000:
            raise Unknown("a power is too large")
        return from_flint(to_flint(matrix if count >= 0 else inverse(matrix)) ** abs(count))
    if ar.ball(exponent).contains_integer():
        raise Unknown("an exponent may be an integer")
    spaces = eigenspaces(matrix)
    if not spaces[0][0] >= 0:
        raise (Undefined if spaces[0][0] < 0 else Unknown)("a fractional power of an indefinite matrix")
    return mirrored(sum(part * ar.real(ar.settled(ar.power(value, exponent))) for value, part in spaces))


def power_slope(matrix: Data, exponent: Data, direction: Data) -> Data:
    """Between two eigenspaces, the direction is scaled by the divided difference of the power."""
    if is_symbolic(exponent):
        raise Unknown("the exponent of a matrix varies")
    spaces = eigenspaces(matrix)
    if not spaces[0][0] > 0:
        raise (Undefined if spaces[0][0] <= 0 else Unknown)("a matrix is not positive definite")
    powers = [(value, ar.real(ar.settled(ar.power(value, exponent))), part) for value, part in spaces]
    return sum(
        left @ direction @ right * (exponent * f / s if left is right else (f - g) / (s - t))
        for s, f, left in powers
        for t, g, right in powers
    )
