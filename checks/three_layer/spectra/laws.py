"""The block laws that several checks share, and plain routes to their spectra."""

import numpy as np

from learning_dynamics import Numbers
from learning_dynamics.wishart import BlockLaw, sample

ATOMS, COUNTS, ALPHA = [[[2, 1], [1, -1]], [[-1, 0], [0, 1]], [[1, -1], [-1, 3]]], [2, 1, 1], 3


def noncommuting() -> BlockLaw:
    """Three 2×2 blocks, two of them indefinite, no two of which commute."""
    return BlockLaw(ATOMS, weights=COUNTS, alpha=ALPHA)


def pooled(law: BlockLaw) -> BlockLaw:
    """The wrong theory: scalar weights with the blocks' eigenvalues, as if the blocks commuted."""
    return BlockLaw(np.linalg.eigvalsh(law.atoms).ravel(), weights=law.weights.repeat(law.p), alpha=law.alpha)


def sample_independently(law: BlockLaw, d: int, rng: np.random.Generator) -> Numbers:
    """A block Wishart matrix whose blocks are drawn independently, and not in exact proportions."""
    counts = rng.multinomial(round(law.alpha * d), law.weights)
    return sample(BlockLaw(law.atoms, weights=counts, alpha=law.alpha), d, rng)


def iterated_blocks(z: complex) -> Numbers:
    """T (I + S T/α)⁻¹ for the noncommuting law, by plain iteration of S⁻¹ = E[T (I + S T/α)⁻¹] − z."""
    atoms = blocks = np.array(ATOMS, dtype=float)
    for _ in range(600):
        s = np.linalg.inv(np.average(blocks, axis=0, weights=COUNTS) - z * np.eye(2))
        blocks = atoms @ np.linalg.inv(np.eye(2) + s @ atoms / ALPHA)
    return blocks


def parts(values: Numbers | np.complexfloating) -> Numbers:
    """Real and imaginary parts, along a new last axis."""
    return np.stack([values.real, values.imag], axis=-1)
