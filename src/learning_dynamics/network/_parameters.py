"""The network's parameters, their shapes and their flat order."""

import math
from typing import NamedTuple

import numpy as np

from learning_dynamics._arguments import finite, namespace
from learning_dynamics._arrays import Array


class Parameters(NamedTuple):
    """θ for h = Vx + b, q = σ(h), r = Ux + Aq + c and f = a0 + alpha·q + beta·σ(r). A JAX pytree.

    V is m × k, U is p × k and A is p × m; b and alpha have length m, c and beta length p; a0 is a scalar.
    """

    V: Array
    b: Array
    U: Array
    A: Array
    c: Array
    alpha: Array
    beta: Array
    a0: Array

    @property
    def widths(self) -> "Widths":
        """(k, m, p), read from V and U."""
        if np.ndim(self.V) != 2 or np.ndim(self.U) != 2:
            raise ValueError(
                f"V and U must be matrices, but have shapes {np.shape(self.V)}, {np.shape(self.U)}"
            )
        m, k = np.shape(self.V)
        return Widths(k, m, len(self.U))

    @property
    def direct(self) -> Array:
        """W = (V; U), the (m + p) × k weights that touch the input."""
        return namespace(self.V, self.U).concatenate([self.V, self.U])

    def with_direct(self, weights: Array) -> "Parameters":
        """These parameters with W = (V; U) replaced. The new W may have any number of columns."""
        _, m, p = self.widths
        if np.ndim(weights) != 2 or len(weights) != m + p:
            raise ValueError(
                f"the direct weights have shape {np.shape(weights)}; they need m + p = {m + p} rows"
            )
        return self._replace(V=weights[:m], U=weights[m:])

    def padded(self, d: int) -> "Parameters":
        """The same function of the first k coordinates, on inputs of dimension d ≥ k."""
        k = self.widths.k
        if d < k:
            raise ValueError(f"cannot pad weights on k = {k} coordinates to d = {d}; pass d ≥ k")
        return self.with_direct(namespace(*self).pad(self.direct, ((0, 0), (0, d - k))))

    def flatten(self) -> Array:
        """One vector: V, b, U, A, c, alpha, beta, a0, with matrices row by row."""
        return namespace(*self).concatenate([block.reshape(-1) for block in self.checked()])

    def checked(self) -> "Parameters":
        """These parameters as arrays, or a ValueError that names a misshapen or non-finite block."""
        blocks = Parameters(*map(finite, self._fields, self))
        widths = blocks.widths
        for name, block, shape in zip(self._fields, blocks, widths.shapes, strict=True):
            if block.shape != shape:
                raise ValueError(f"{name} has shape {block.shape}, but V and U imply {widths} and so {shape}")
        return blocks

    def as_numpy(self) -> "Parameters":
        """These parameters, checked, as NumPy arrays in float64."""
        return Parameters(*(np.asarray(block, dtype=float) for block in self.checked()))


class Widths(NamedTuple):
    """The input dimension k, and the widths m and p of the two hidden layers."""

    k: int
    m: int
    p: int

    @property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each block of `Parameters`, in order."""
        k, m, p = self
        if min(self) < 1:
            raise ValueError(f"k, m and p must each be at least 1, but they are {self}")
        return (m, k), (m,), (p, k), (p, m), (p,), (m,), (p,), ()

    @property
    def size(self) -> int:
        """The number of parameters."""
        return sum(map(math.prod, self.shapes))

    def unflatten(self, flat: Array) -> Parameters:
        """The inverse of `Parameters.flatten`.

        >>> Widths(k=2, m=1, p=1).unflatten(np.arange(10)).U
        array([[3, 4]])
        """
        flat = namespace(flat).asarray(flat)
        if flat.shape != (self.size,):
            raise ValueError(f"{self} takes a vector of {self.size} parameters, not shape {flat.shape}")
        blocks, start = [], 0
        for shape in self.shapes:
            stop = start + math.prod(shape)
            blocks.append(flat[start:stop].reshape(shape))
            start = stop
        return Parameters(*blocks)

    def random(self, rng: np.random.Generator, *, scale: float = 1.0) -> Parameters:
        """Parameters whose entries are independent N(0, scale²)."""
        return self.unflatten(rng.normal(scale=scale, size=self.size))
