"""The values of the operations on arrays. To add one, add a function to `EXACT`.

A function in `EXACT` takes and gives exact values, and raises `Undefined` where there surely is no value and
`Unknown` where balls leave that open. A twin in `FLOATING`, which takes batches and gives NaN for no value,
is optional: it lets the search optimise faster. An operation whose code suits both goes in `SHARED`.
"""

from collections.abc import Callable

import numpy as np

from ledger.formula.refute.objects import spectra
from ledger.formula.refute.objects.arrays import Data, identity, inner, spread, transposed
from ledger.formula.theory import arithmetic as ar

# Each takes the number of axes of its last argument, which a batch would hide, and then the arguments.
SHARED: dict[str, Callable[..., Data]] = {
    "add": lambda _, *terms: ar.plus(*terms),
    "neg": lambda _, x: -x,
    "scale": lambda axes, c, x: spread(c, axes) * x,
    "matmul": lambda axes, a, b: a @ b if axes == 2 else (a @ b[..., None])[..., 0],
    "transpose": lambda _, a: transposed(a),
    "dot": lambda axes, x, y: inner(x, y) if axes == 1 else inner(x, y).sum(-1),
    "outer": lambda _, x, y: x[..., :, None] * y[..., None, :],
    "hadamard": lambda _, x, y: x * y,
    "diag": lambda axes, x: x.diagonal(0, -2, -1) if axes == 2 else spread(x) * identity(x.shape[-1], x),
    "trace": lambda _, a: a.diagonal(0, -2, -1).sum(-1),
}

EXACT: dict[str, Callable[..., Data]] = {
    "det": spectra.determinant,
    "inverse": spectra.inverse,
    "matrix_power": spectra.power,
    "power_slope": spectra.power_slope,
    "opnorm": spectra.largest_singular_value,
    "lambda_min": lambda a: spectra.eigenvalues(a)[0],
    "lowest": spectra.lowest,
    "lowest_with": spectra.lowest_with,
}


def _finite(matrix: Data) -> tuple[Data, Data]:
    """The batch with zeros for what LAPACK would refuse, and an offset that is NaN there and 0 elsewhere."""
    offset = (0 * matrix).sum((-1, -2))
    return np.where(spread(offset, 2) == 0, matrix, 0), offset


def asymmetry(matrix: Data) -> Data:
    """How far from symmetric it is, or 0 if rounding could explain that."""
    gap = np.abs(matrix - transposed(matrix)).sum((-1, -2))
    return np.where(gap <= 1e-8 * np.abs(matrix).sum((-1, -2)) + 1e-12, 0, gap)


def spectrum(matrix: Data) -> Data:
    """The eigenvalues of the symmetric part, rising."""
    matrix, offset = _finite((matrix + transposed(matrix)) / 2)
    return (matrix[..., 0] if matrix.shape[-1] == 1 else np.linalg.eigvalsh(matrix)) + spread(offset)


def _inverse(matrix: Data) -> Data:
    regular = spread(np.isfinite(np.linalg.slogdet(matrix)[1]), 2)
    inverse = np.linalg.inv(np.where(regular, matrix, np.eye(matrix.shape[-1])))
    condition = np.abs(matrix).max((-1, -2)) * np.abs(inverse).max((-1, -2))
    return np.where(regular & spread(condition < 1e6, 2), inverse, np.nan)


def _power(matrix: Data, exponent: Data) -> Data:
    if not np.ndim(exponent) and exponent == np.round(exponent):
        return np.linalg.matrix_power(matrix if exponent >= 0 else _inverse(matrix), abs(int(exponent)))
    finite, offset = _finite(matrix)
    values, vectors = np.linalg.eigh(finite)
    powers = np.where(np.abs(values) < 1e-13, 0, values) ** spread(exponent)
    offset = np.where(asymmetry(matrix) > 0, np.nan, offset)
    return (vectors * powers[..., None, :]) @ transposed(vectors) + spread(offset, 2)


FLOATING: dict[str, Callable[..., Data]] = {
    "det": np.linalg.det,
    "inverse": _inverse,
    "matrix_power": _power,
    "opnorm": lambda a: np.sqrt(spectrum(transposed(a) @ a)[..., -1]),
    "lambda_min": lambda a: np.where(asymmetry(a) > 0, np.nan, spectrum(a)[..., 0]),
}
