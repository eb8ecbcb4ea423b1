"""The law of the blocks, and matrices drawn from it."""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import floats
from learning_dynamics._arrays import Numbers


def symmetric_part(matrices: Numbers) -> Numbers:
    return np.asarray((matrices + matrices.mT) / 2)


class BlockLaw:
    """The block Wishart ensemble H = (1/n) Σ T_i ⊗ ξ_i ξ_iᵀ, with ξ_i ~ N(0, I_d) and n/d = `alpha`.

    T is `atoms[j]` with probability proportional to `weights[j]` (equal by default). The atoms are
    symmetric p×p matrices, definite or not; a flat list means p = 1. An atom of weight zero stands for a
    block that occurs, but rarely: it leaves the density alone and may still move an edge.

    >>> BlockLaw([1, -2], weights=[3, 1], alpha=2).mean
    array([[0.25]])
    """

    def __init__(self, atoms: ArrayLike, *, alpha: float, weights: ArrayLike | None = None) -> None:
        blocks = floats("atoms", atoms)
        if blocks.ndim == 1:
            blocks = blocks[:, None, None]
        if blocks.ndim != 3 or blocks.shape[1] != blocks.shape[2] or blocks.size == 0:
            raise ValueError(f"atoms must have shape (count, p, p) or (count,), not {np.shape(atoms)}.")
        if np.abs(blocks - blocks.mT).max() > 1e-10 * np.abs(blocks).max():
            raise ValueError("atoms must be symmetric. Pass (T + Tᵀ)/2 if the difference is rounding.")
        mass = np.ones(len(blocks)) if weights is None else floats("weights", weights)
        if mass.shape != (len(blocks),) or mass.min() < 0 or mass.max() == 0:
            raise ValueError(f"weights must be {len(blocks)} numbers, none negative and not all zero.")
        if not 0 < alpha < np.inf:
            raise ValueError(f"alpha = n/d must be positive and finite, not {alpha}.")
        # Stored with the atoms along the fast axis, which is how the solvers read them.
        self.atoms: Numbers = np.asfortranarray(symmetric_part(blocks)).mT
        self.weights: Numbers = mass / mass.sum()
        self.alpha = float(alpha)
        self.p: int = blocks.shape[1]
        self.mean = self.expect(self.atoms)
        norms = np.linalg.norm(self.atoms, axis=(1, 2))
        self.scale = float(self.weights @ norms)  # E‖T‖, the unit of every tolerance
        if not 0 < self.scale < np.inf:
            raise ValueError("The blocks are all zero, or too small or large to square. Rescale them.")
        self.bound = float(1.01 * norms.max() * (1 + self.alpha**-0.5) ** 2)  # beyond both edges
        for array in (self.atoms, self.weights, self.mean):
            array.setflags(write=False)

    def expect(self, blocks: Numbers) -> Numbers:
        """E[X], for one matrix X an atom along the third axis from the end."""
        return np.asarray(np.einsum("j,...jab->...ab", self.weights, blocks))

    def lift(self, blocks: Numbers, left: Numbers, right: Numbers) -> Numbers:
        """E[X ⊗ x yᵀ], for X = `blocks[j]`, x = `left[j]` and y = `right[j]`. X's index is the slow one."""
        weighted = self.weights[:, None, None] * blocks
        indices = range(self.p)
        return np.block([[(left.T * weighted[:, a, b]) @ right for b in indices] for a in indices])


def sample(law: BlockLaw, d: int, rng: np.random.Generator, *, teacher: ArrayLike | None = None) -> Numbers:
    """One draw of (1/n) Σ T_i ⊗ x_i x_iᵀ, with n = round(αd) and x_i = (z_i, ξ_i).

    Each atom occurs n·weight times, rounded. z_i is the row of `teacher` (count × k) for sample i's atom,
    and is absent by default. The result has p (k + d) rows, and the block index is the slow one.

    >>> eigenvalues = np.linalg.eigvalsh(sample(BlockLaw([1], alpha=4), 300, np.random.default_rng(0)))
    >>> eigenvalues[[0, -1]].round(1)  # near the edges, 0.25 and 2.25
    array([0.3, 2.2])
    """
    n = round(law.alpha * d)
    if n < 1:
        raise ValueError(f"d = {d} leaves no sample at alpha = {law.alpha}. Raise d.")
    chosen = np.searchsorted(np.cumsum(law.weights), (np.arange(n) + 0.5) / n)
    inputs = rng.standard_normal((n, d))
    if teacher is not None:
        rows = floats("teacher", teacher)
        if rows.ndim != 2 or len(rows) != len(law.atoms):
            raise ValueError(f"teacher must have shape ({len(law.atoms)}, k), not {rows.shape}.")
        inputs = np.hstack([rows[chosen], inputs])
    drawn = BlockLaw(law.atoms[chosen], alpha=law.alpha)
    return symmetric_part(drawn.lift(drawn.atoms, inputs, inputs))
