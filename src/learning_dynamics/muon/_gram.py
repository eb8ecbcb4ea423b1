"""A Muon step seen through Gram matrices, whose size does not grow with the number of columns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Floats
from learning_dynamics.muon._inputs import check_exponent


@dataclass(frozen=True)
class Overlaps:
    """The overlaps of m weight rows W with themselves and with k teacher rows Θ."""

    student: Floats  # W Wᵀ, m×m
    teacher: Floats  # W Θᵀ, m×k


def gram_factor(gram: ArrayLike, *, columns: int, exponent: float = 0.0) -> Floats:
    """C = √(mn) S^b / √(tr S^a) with b = (a − 1)/2, so that Φ_a(G) = C G.

    S = `gram` is G Gᵀ for an m×n G of full row rank, n = `columns` and a = `exponent`.

    >>> gram_factor([[4.0]], columns=9).tolist()
    [[1.5]]
    """
    check_exponent(exponent)
    gram = np.asarray(gram, dtype=float)
    if gram.ndim != 2 or not 0 < gram.shape[0] == gram.shape[1] <= columns or not np.isfinite(gram).all():
        raise ValueError(f"Expected a finite square G Gᵀ of at most {columns} rows, got shape {gram.shape}.")
    values, vectors = np.linalg.eigh(gram)
    if values[0] <= len(gram) * np.finfo(float).eps * values[-1]:
        raise ValueError("G Gᵀ is singular, so G lacks full row rank. Apply normalized_map to G instead.")
    scale = np.sqrt(len(gram) * columns / np.sum(values**exponent))
    factor: Floats = scale * (vectors * values ** ((exponent - 1) / 2)) @ vectors.T
    return factor


def overlap_step(
    weights: Overlaps,
    gradient: Overlaps,
    cross: Floats,
    *,
    columns: int,
    learning_rate: float,
    exponent: float = 0.0,
) -> Overlaps:
    """The overlaps of W⁺ = W − η Φ_a(G), without W or G.

        W⁺W⁺ᵀ = WWᵀ − η (YC + CYᵀ) + η² CSC        W⁺Θᵀ = WΘᵀ − η C GΘᵀ

    `weights` holds WWᵀ and WΘᵀ, `gradient` holds S = GGᵀ and GΘᵀ, `cross` is Y = WGᵀ, η = `learning_rate`,
    and C is `gram_factor` at these `columns` and this `exponent`.

    >>> weights = Overlaps(np.eye(1), np.zeros((1, 1)))  # W = (0, 1), against Θ = (1, 0)
    >>> gradient = Overlaps(np.eye(1), -np.eye(1))  # G = (−1, 0)
    >>> overlap_step(weights, gradient, np.zeros((1, 1)), columns=2, learning_rate=0.1).teacher.round(3)
    array([[0.141]])
    """
    if not (
        weights.student.shape == gradient.student.shape == cross.shape
        and weights.teacher.shape == gradient.teacher.shape
    ):
        raise ValueError("WWᵀ, GGᵀ and WGᵀ must have one shape, and so must WΘᵀ and GΘᵀ.")
    step = learning_rate * gram_factor(gradient.student, columns=columns, exponent=exponent)
    return Overlaps(
        student=weights.student - cross @ step - step @ cross.T + step @ gradient.student @ step,
        teacher=weights.teacher - step @ gradient.teacher,
    )
