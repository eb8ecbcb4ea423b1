"""The Hermite basis He_γ of functions of a standard Gaussian, and the table that multiplies in it."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from numpy.typing import ArrayLike

from learning_dynamics._arguments import namespace, rows
from learning_dynamics._arrays import Array, Floats, Integers

MAX_DEGREE = 100  # γ! overflows a float at 171
MAX_SIZE = 100_000  # degree four reaches it beyond k = 36


@dataclass(frozen=True)
class Basis:
    """The monic probabilists' Hermite polynomials, by degree and then by descending multi-index."""

    multi_indices: Integers  # one row γ for each polynomial
    weights: Floats  # γ! = E[He_γ²]

    @cached_property
    def degrees(self) -> Integers:
        """|γ| for each polynomial."""
        return np.asarray(self.multi_indices.sum(axis=1))

    def evaluate(self, z: ArrayLike) -> Floats:
        """He_γ(z) along the last axis, for points `z` of shape (..., k)."""
        k = self.multi_indices.shape[1]
        table = hermevander(rows("z", z, k, "k"), self.degrees[-1])
        return np.asarray(math.prod(table[..., axis, self.multi_indices[:, axis]] for axis in range(k)))

    def sector_errors(self, difference: Array) -> Array:
        """½ Σ_{|γ| = r} γ! `difference`_γ², for each degree r."""
        return _add_up(self.degrees, self.weights / 2, difference**2, self.degrees[-1] + 1)


def _indices(shared: Array, into: Array) -> Array:
    """JAX remembers the type that it first gave an array, which is wrong once 64-bit mode has changed."""
    return shared if namespace(into) is np else shared.astype(np.int32)


def _add_up(places: Array, factors: Floats, values: Array, size: int) -> Array:
    """At each of `size` places, the sum of `factors` × `values` over the entries that name it."""
    xp = namespace(values)
    if xp is np:
        return np.bincount(places, factors * values, size)
    return (
        xp.zeros(size, values.dtype).at[_indices(places, values)].add(factors.astype(values.dtype) * values)
    )


@cache
def basis(k: int, *, degree: int = 4) -> Basis:
    """All He_γ in `k` variables with |γ| ≤ `degree`.

    >>> basis(2, degree=2).multi_indices.tolist()
    [[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    """
    if k < 1 or not 0 <= degree <= MAX_DEGREE:
        raise ValueError(f"a basis needs k ≥ 1 and 0 ≤ degree ≤ {MAX_DEGREE}, not k = {k}, degree = {degree}")
    if math.comb(k + degree, k) > MAX_SIZE:
        raise ValueError(f"degree {degree} in {k} variables has over {MAX_SIZE:,} polynomials; lower either")
    indices = [
        [factors.count(axis) for axis in range(k)]
        for total in range(degree + 1)
        for factors in combinations_with_replacement(range(k), total)
    ]
    weights = [float(math.prod(map(math.factorial, index))) for index in indices]
    result = Basis(np.array(indices), np.array(weights))
    for shared in (result.multi_indices, result.weights, result.degrees):
        shared.flags.writeable = False
    return result


@dataclass(frozen=True)
class Products:
    """The numbers t[γ, i, j] in He_i He_j = Σ_γ t[γ, i, j] He_γ, for |i|, |j| ≤ 2, laid out three ways."""

    by_result: Any  # sparse in coordinate form, γ × (i, j)
    by_factor: Any  # sparse, (γ, i) × j
    affine: Floats  # dense, γ × i × j, for |γ| ≤ 2 and |i|, |j| ≤ 1

    def multiply(self, pairs: Array) -> Array:
        """The coefficients of Σ `pairs`[i, j] He_i He_j."""
        table = self.by_result
        return _add_up(table.row, table.data, pairs.ravel()[_indices(table.col, pairs)], table.shape[0])


@cache
def products(k: int) -> Products:
    """The table, from He_a He_b = Σ_t C(a, t) C(b, t) t! He_{a+b−2t} in each coordinate."""
    from scipy.sparse import coo_array

    indices = basis(k).multi_indices
    position = {tuple(index): row for row, index in enumerate(indices.tolist())}
    size = math.comb(k + 2, 2)
    entries = []
    for (i, left), (j, right) in product(enumerate(indices[:size].tolist()), repeat=2):
        options = [_linearisation(a, b) for a, b in zip(left, right, strict=True)]
        for terms in product(*options):
            index, factors = zip(*terms, strict=True)
            entries.append((position[index], i, j, math.prod(factors)))
    gamma, first, second, value = np.array(entries).T
    table = coo_array((value.astype(float), (gamma, first * size + second)), (len(indices), size * size))
    affine = table.tocsr()[:size].toarray().reshape(size, size, size)[:, : k + 1, : k + 1]
    return Products(table, table.reshape(-1, size).tocsr(), affine.copy())


@cache
def _linearisation(a: int, b: int) -> list[tuple[int, int]]:
    """He_a He_b in one variable, as pairs of a degree and its coefficient."""
    return [(a + b - 2 * t, math.comb(a, t) * math.perm(b, t)) for t in range(min(a, b) + 1)]
