"""The record of a training run, real or mean-field, and the order parameters read from it."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.closure._problem import Problem
from learning_dynamics.network import ExampleDerivatives, Parameters


@dataclass(frozen=True)
class Trajectory:
    """The student at t = 0, …, `problem.steps`. Time is the first axis of every array but `inputs`."""

    problem: Problem
    inputs: Floats  # one example a row
    states: tuple[Parameters, ...]
    gradients: Floats  # G^t, the mean loss's gradient in W
    losses: Floats  # on the training set

    @property
    def weights(self) -> Floats:
        """W^t = (V; U)."""
        return np.array([state.direct for state in self.states])

    @property
    def overlaps(self) -> Floats:
        """M[t] = W^t Θᵀ, of shape q × k, where Θ holds the teacher's coordinates."""
        return self.weights[:, :, : self.problem.k]

    @property
    def correlations(self) -> Floats:
        """Q[t, s] = W^t (W^s)ᵀ, of shape q × q."""
        weights = self.weights
        return weights[:, None] @ weights.swapaxes(1, 2)[None]

    @property
    def head(self) -> Floats:
        """φ[t] = (b, A, c, alpha, beta, a0), the parameters whose number does not grow with d."""
        return np.array([np.hstack([s.b, s.A.ravel(), s.c, s.alpha, s.beta, s.a0]) for s in self.states])

    @property
    def update_cosines(self) -> Floats:
        """At index t, the cosine between W^(t+1) − W^t and the update after it. Below zero, W oscillates."""
        updates = np.diff(self.weights, axis=0)
        updates /= np.linalg.norm(updates, axis=(1, 2), keepdims=True).clip(np.finfo(float).tiny)
        return np.asarray(np.sum(updates[:-1] * updates[1:], axis=(1, 2)))

    def state(self, t: float) -> Parameters:
        """The student after t steps. Between two steps, it moves along the straight line that joins them."""
        if not 0 <= t <= len(self.states) - 1:
            raise ValueError(f"the time must lie between 0 and {len(self.states) - 1}, not at {t}")
        before, share = self.states[math.floor(t)], t % 1
        if not share:
            return before
        return Parameters(
            *(a + share * (b - a) for a, b in zip(before, self.states[math.ceil(t)], strict=True))
        )

    def derivatives(self, t: float) -> ExampleDerivatives:
        """The loss, g and T at each training example, after t steps."""
        return self.problem.derivatives(self.state(t), self.inputs, self.problem.targets(self.inputs))
