"""The response functions of the mean-field process, from pathwise derivatives, and the Onsager kernel."""

from dataclasses import dataclass

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.closure._problem import Problem
from learning_dynamics.closure._trajectory import Trajectory

MAX_DERIVATIVES = 2**28  # pathwise derivatives held at once: 2 GB


@dataclass(frozen=True)
class Response:
    """Causal kernels, each indexed [t, s] with q × q entries. With α = n/d, they close the equations

    G^t = Σ_{s≤t} R_g(t,s) W^s + R_*(t) Θ + ξ^t,        ⟨ξ^t, ξ^s⟩ = E[g^t (g^s)ᵀ] / α
    u^t = ω^t + (1/α) Σ_{s<t} R_W(t,s) g^s,             ω Gaussian with covariance Q.
    """

    of_force: Floats  # R_g(t,s) = E ∂g^t/∂ω^s
    of_weights: Floats  # R_W(t,s) = ∂W^t/∂ξ^s

    @property
    def onsager(self) -> Floats:
        """Ω(t,s) = Σ_{r>s} R_g(t,r), which moves the memory term from the weights to their increments."""
        return np.asarray(self.of_force.sum(axis=1, keepdims=True) - self.of_force.cumsum(axis=1))

    def cavity_field(self, t: int, gradient: Floats, weights: Floats) -> Floats:
        """G^t − Σ_{s<t} Ω(t,s) (W^(s+1) − W^s), from G^t = `gradient` and the `weights` at times 0 to t.

        Off the span of Θ and W⁰ this is ξ^t.
        """
        return np.asarray(gradient - (self.onsager[t, :t] @ np.diff(weights[: t + 1], axis=0)).sum(axis=0))


class ResponseTracker:
    """Builds a `Response` beside a run: at each time, call `observe` and then `advance`."""

    def __init__(self, problem: Problem, examples: int) -> None:
        times, q = problem.steps + 1, problem.rows
        if examples * (q * times) ** 2 // 2 > MAX_DERIVATIVES:
            raise ValueError(
                f"the response over {problem.steps} steps at {examples} examples needs over 2 GB; "
                "use fewer steps or examples"
            )
        self.response = Response(np.zeros((times, times, q, q)), np.zeros((times, times, q, q)))
        self._problem = problem
        self._force_slopes: list[Floats] = []  # ∂g^t_a/∂ω^s_b at each example, indexed [t][a, s, b, example]

    def observe(self, blocks: Floats) -> None:
        """Fill R_g(t, ·) from the Hessians T^t = ∂g^t/∂u^t of the examples."""
        t, (n, q, _) = len(self._force_slopes), blocks.shape
        field_slope = np.zeros((q, t + 1, q, n))
        field_slope[:, t] = np.eye(q)[:, :, None]
        for s, slope in enumerate(self._force_slopes):
            memory = self.response.of_weights[t, s] / self._problem.sample_ratio
            field_slope[:, : s + 1] += np.tensordot(memory, slope, axes=1)
        slope = np.einsum("acn,csbn->asbn", blocks.transpose(1, 2, 0).copy(), field_slope)
        self._force_slopes.append(slope)
        self.response.of_force[t, : t + 1] = slope.mean(axis=-1).swapaxes(0, 1)

    def advance(self, step_matrix: Floats) -> None:
        """R_W(t+1,s) = R_W(t,s) − ηC [1_{s=t} + Σ_r R_g(t,r) R_W(r,s)]. The Onsager term cancels the sum."""
        t = len(self._force_slopes) - 1
        of_force, of_weights = self.response.of_force, self.response.of_weights
        drive = np.zeros_like(of_weights[t])
        drive[t] = np.eye(len(step_matrix))
        if not self._problem.onsager:
            drive += np.einsum("rac,rscb->sab", of_force[t], of_weights)
        of_weights[t + 1] = of_weights[t] - step_matrix @ drive


def response(trajectory: Trajectory) -> Response:
    """R_g, R_W and Ω along a solution or a run. The cost grows as the cube of the number of steps.

    >>> from dataclasses import replace
    >>> from learning_dynamics.closure import preset, solve
    >>> solution = solve(replace(preset("gd"), steps=2), rng=np.random.default_rng(0), points=256)
    >>> response(solution).of_weights[1, 0].diagonal()  # one step of GD responds by −η
    array([-1.2, -1.2, -1.2])
    """
    problem, weights = trajectory.problem, trajectory.weights
    tracker = ResponseTracker(problem, len(trajectory.inputs))
    for t, gradient in enumerate(trajectory.gradients):
        tracker.observe(trajectory.derivatives(t).T)
        if t < problem.steps:
            used = tracker.response.cavity_field(t, gradient, weights) if problem.onsager else gradient
            tracker.advance(problem.step_matrix(used, t))
    return tracker.response
