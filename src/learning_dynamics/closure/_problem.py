"""A teacher, a student and an optimiser: all that the theory and a simulation have in common."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics import muon, network
from learning_dynamics._arguments import count
from learning_dynamics._arrays import Floats
from learning_dynamics.network import ExampleDerivatives, ExampleGradients, Parameters, Smooth

_RANK_CUT = 1e-6  # of G's largest singular value: below it, GGᵀ is close to singular in float64


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Full-batch training on n = `sample_ratio`·d standard Gaussian inputs, reused at every step.

    The teacher reads the first k coordinates. The student's initial direct weights W = (V; U) have k or more
    columns and are zero beyond them, which loses nothing: the inputs' law is rotation-invariant.

    W takes steps of −η G under GD (`exponent=None`). Under Muon, V and U each take −η Φ_a(G)/√d, with
    a = `exponent` and η = `learning_rate`. All other parameters take GD steps at `head_learning_rate`.
    With `decay`, W's step at time t is η/(1 + `decay`·t).
    With `onsager`, G is first replaced by its cavity field G − Σ_s Ω(t, s) ΔW^s: see `Response`.
    """

    teacher: Parameters
    student: Parameters
    link: Smooth
    loss: Smooth
    sample_ratio: float
    steps: int
    learning_rate: float
    head_learning_rate: float
    exponent: float | None = None
    decay: float = 0.0
    onsager: bool = False

    def __post_init__(self) -> None:
        for name in ("teacher", "student"):
            blocks = Parameters(*(np.asarray(block, dtype=float) for block in getattr(self, name)))
            object.__setattr__(self, name, blocks.checked())
        if self.student.widths.k < self.k:
            raise ValueError(f"the student has fewer than the teacher's {self.k} columns; use `padded`")
        if not 0 < self.sample_ratio < math.inf:
            raise ValueError(f"sample_ratio is n/d and must be positive and finite, not {self.sample_ratio}")
        count("steps", self.steps, 0)
        for name in ("learning_rate", "head_learning_rate", "exponent", "decay"):
            value = getattr(self, name)
            if value is not None and not 0 <= value < math.inf:
                raise ValueError(f"{name} must be finite and at least 0, not {value}")

    @property
    def k(self) -> int:
        """The number of teacher coordinates."""
        return self.teacher.widths.k

    @property
    def rows(self) -> int:
        """q = m + p, the number of rows of the student's W."""
        return len(self.student.direct)

    def targets(self, inputs: Floats) -> Floats:
        """The teacher's output on each row of `inputs`."""
        return np.asarray(network.forward(self.teacher, inputs[:, : self.k], link=self.link))

    def derivatives(self, theta: Parameters, inputs: Floats, targets: Floats) -> ExampleDerivatives:
        """The loss of the student `theta` at each example, with its gradient g and Hessian T in u = Wx."""
        u = _fields(theta.direct, inputs)
        return network.example_derivatives(theta, u, targets, link=self.link, loss=self.loss)

    def gradients(self, theta: Parameters, inputs: Floats, targets: Floats) -> ExampleGradients:
        """`derivatives` without T."""
        u = _fields(theta.direct, inputs)
        return network.example_gradients(theta, u, targets, link=self.link, loss=self.loss)

    def step_matrix(self, gradient: Floats, t: int = 0) -> Floats:
        """The q × q matrix ηC for which W⁺ = W − ηC G, at time t.

        C = I under GD. Under Muon, a block of r rows has C = √r Γ^((a−1)/2) / √(tr Γ^a), where Γ = GGᵀ.
        If Γ is singular, its powers are taken on its range.
        """
        rate = self.learning_rate / (1 + self.decay * t)
        if self.exponent is None:
            return rate * np.eye(self.rows)
        factor, m = np.zeros((self.rows, self.rows)), self.student.widths.m
        for block in (slice(m), slice(m, None)):
            frame, singular, _ = np.linalg.svd(gradient[block], full_matrices=False)
            kept = singular > _RANK_CUT * singular[0]
            if rank := int(kept.sum()):
                on_range = muon.gram_factor(
                    np.diag(singular[kept] ** 2), columns=rank, exponent=self.exponent
                )
                factor[block, block] = (
                    math.sqrt(len(frame)) / rank * frame[:, kept] @ on_range @ frame[:, kept].T
                )
        return rate * factor


def _fields(weights: Floats, inputs: Floats) -> Floats:
    """u = Wx for each row x. In a solve, most of W's columns are still zero, and are skipped."""
    used = 1 + np.flatnonzero(weights.any(axis=0)).max(initial=0)
    if weights.shape[1] != inputs.shape[1]:
        raise ValueError(f"the student has {weights.shape[1]} columns, and the inputs {inputs.shape[1]}")
    return np.asarray((weights[:, :used] @ inputs[:, :used].T).T)
