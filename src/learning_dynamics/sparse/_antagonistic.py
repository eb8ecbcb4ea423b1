"""The cavity equations of a sparse matrix with A_ij = −A_ji = ±1 and a random diagonal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Numbers


def cavity_step(
    z: Numbers, diagonal: Numbers, children: Any, g: Numbers, h: Numbers
) -> tuple[Numbers, Numbers]:
    """g_i = 1/(z − D_i + Σ_j g_j) and h_i = |g_i|² Σ_j h_j, with sums over the children j of each site i.

    `children` is a dense or sparse matrix of zeros and ones, with a row a site. `g` and `h` have a row a
    child and a column for each z. On a tree, g is the root's entry of (z − A)⁻¹.

    >>> leaf = np.array([[0.5]])  # one child, with g = h = 1/2
    >>> cavity_step(np.array([1.5]), np.zeros(1), np.ones((1, 1)), leaf, leaf)
    (array([[0.5]]), array([[0.125]]))
    """
    parent = 1 / (z - diagonal[:, None] + children @ g)
    return parent, (parent.real**2 + parent.imag**2) * (children @ h)


@dataclass(frozen=True, eq=False)
class Population:
    """What population dynamics found at each z."""

    growth: Numbers  # the logarithm of the factor by which a sweep multiplies the mean of h
    green: Numbers  # the mean of g: outside the support, the limit of tr (z − A)⁻¹/N

    @property
    def inside(self) -> Numbers:
        """Where h grows. At strong disorder, and near the real axis, this misses part of the support."""
        return self.growth > 0


@dataclass(frozen=True, kw_only=True)
class AntagonisticEnsemble:
    """An Erdős–Rényi graph of mean `degree`, with A_ij = −A_ji = ±1 and A_ii uniform on ±`disorder`.

    >>> ensemble = AntagonisticEnsemble(degree=4, disorder=3)
    >>> ensemble.population([1 + 1j, 5 + 1j], np.random.default_rng(0)).inside
    array([ True, False])
    """

    degree: float
    disorder: float

    def __post_init__(self) -> None:
        if not (1 <= self.degree < np.inf and 0 <= self.disorder < np.inf):
            raise ValueError(f"Need a finite degree of 1 or more and a finite disorder of 0 or more: {self}.")

    def sample(self, size: int, rng: np.random.Generator) -> Numbers:
        """One dense matrix with `size` rows."""
        if size <= self.degree:
            raise ValueError(f"size must exceed the mean degree {self.degree}, but is {size}.")
        linked = rng.random((size, size)) < self.degree / (size - 1)
        upper = np.triu(linked * rng.choice([-1.0, 1.0], (size, size)), 1)
        return np.asarray(upper - upper.T + np.diag(rng.uniform(-self.disorder, self.disorder, size)))

    def population(
        self, z: ArrayLike, rng: np.random.Generator, *, size: int = 2000, sweeps: int = 60
    ) -> Population:
        """Iterate `cavity_step` on `size` pairs (g, h), and average over the last two thirds of the sweeps.

        Every z sees the same random draws, so that the growth rate is smooth in z.
        """
        from scipy.sparse import csr_array

        points = np.asarray(z, dtype=np.complex128)
        if not np.isfinite(points).all() or ((points.real == 0) & (self.disorder == 0)).any():
            raise ValueError(
                "z must be finite and, without disorder, off the imaginary axis, where g has poles."
            )
        if size < 100 or sweeps < 3:
            raise ValueError(f"Need a size of at least 100 and at least 3 sweeps, not {size} and {sweeps}.")
        g, h = np.zeros((size, points.size), dtype=np.complex128), np.ones((size, points.size))
        factors, means = [], []
        for _ in range(sweeps):
            offsets = np.concatenate([[0], np.cumsum(rng.poisson(self.degree, size))])
            links = np.ones(offsets[-1]), rng.integers(size, size=offsets[-1]), offsets
            diagonal = rng.uniform(-self.disorder, self.disorder, size)
            g, h = cavity_step(points.ravel(), diagonal, csr_array(links, shape=(size, size)), g, h)
            factors.append(h.mean(axis=0))
            means.append(g.mean(axis=0))
            if not factors[-1].all():
                raise ValueError("The population died out. Raise its size, or lower the number of sweeps.")
            h /= factors[-1]
        growth, green = (np.mean(series[sweeps // 3 :], axis=0) for series in (np.log(factors), means))
        return Population(growth.reshape(points.shape), green.reshape(points.shape))
