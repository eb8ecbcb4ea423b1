"""The Onsager-corrected gradient: its covariance in trained networks, and the kernels that correct it."""

from dataclasses import dataclass, replace

import numpy as np

import ledger
from checks.three_layer.closure import protocol, trends
from checks.three_layer.closure.protocol import SIZES, Floats
from learning_dynamics import closure

_STEPS = 8
_TIMES = (4, 8)
_RUNS = 32


@dataclass(frozen=True)
class Covariances:
    """Of the gradient's rows at `_TIMES`, off the span of Θ and W⁰. Samples are indexed by size and run."""

    predicted: Floats  # E[g gᵀ]/α
    corrected: Floats
    uncorrected: Floats

    def mismatch(self, samples: Floats) -> Floats:
        return np.asarray(
            np.linalg.norm(samples - self.predicted, axis=(2, 3)) / np.linalg.norm(self.predicted)
        )


def covariances(arm: str, rng: np.random.Generator, *, onsager: bool) -> Covariances:
    problem = replace(protocol.problem(arm), steps=_STEPS, onsager=onsager)
    solution = closure.solve(problem, rng=rng, points=8192)
    kernels, span = closure.response(solution), solution.initial_span
    forces = np.hstack([solution.derivatives(t).g for t in _TIMES])

    def both(d: int) -> Floats:
        run = closure.simulate(problem, d, rng=rng)
        fields = [kernels.cavity_field(t, run.gradients[t], run.weights) for t in _TIMES]
        rows = np.array([np.vstack(fields), np.vstack(list(run.gradients[list(_TIMES)]))])[:, :, span:]
        return np.asarray(rows @ rows.mT * d / (d - span))

    samples = np.array([[both(d) for _ in range(_RUNS)] for d in SIZES])
    predicted = forces.T @ forces / len(forces) / problem.sample_ratio
    return Covariances(predicted, samples[:, :, 0], samples[:, :, 1])


def is_cavity_field(ev: ledger.Evidence, found: Covariances) -> trends.Series:
    """The corrected gradient has the predicted covariance, and the raw one does not. Returns the errors."""
    atol = 0.03 * found.predicted.max()
    ev.agrees(found.corrected[-1], found.predicted, atol=atol, label="covariance of the corrected gradient")
    trends.falls(ev, {"the mismatch": found.mismatch(found.corrected)}, rate=-0.25)
    with ev.control("Ω = 0"):
        ev.agrees(found.uncorrected[-1], found.predicted, atol=atol)
    return {"with Ω": found.mismatch(found.corrected), "Ω = 0": found.mismatch(found.uncorrected)}


@ledger.randomized
def spectral_amp(ev: ledger.Evidence) -> None:
    series = is_cavity_field(ev, covariances("muon-polar", ev.rng, onsager=True))
    ev.table("mismatch", trends.table(series), caption="The covariance's relative error in a single run.")


@ledger.randomized
def kernels(ev: ledger.Evidence) -> None:
    """R_g and R_W against the perturbed equations that define them, and Ω by summation by parts."""
    for onsager in (False, True):
        problem = replace(closure.preset("muon-third"), steps=4, learning_rate=0.3, onsager=onsager)
        run = closure.simulate(problem, 12, rng=ev.rng)
        found, weights = closure.response(run), run.weights
        push = ev.rng.standard_normal((5, 3))
        slope = (_mean_forces(run, found, 1e-6 * push) - _mean_forces(run, found, -1e-6 * push)) / 2e-6
        ev.close(np.einsum("tsab,sb->ta", found.of_force, push), slope, atol=1e-7, label="R_g")

        shift = np.zeros((5, 3))
        for t in range(4):
            field = run.gradients[t] - (found.of_force[t] @ (weights - weights[0])).sum(axis=0)
            ev.close(found.cavity_field(t, run.gradients[t], weights), field, atol=1e-12, label="Ω")
            used = field if onsager else run.gradients[t]
            ev.close(weights[t + 1], weights[t] - problem.step_matrix(used) @ used, atol=1e-12)
            memory = 0 if onsager else np.einsum("sab,sb->a", found.of_force[t], shift)
            shift[t + 1] = shift[t] - problem.step_matrix(used) @ (push[t] + memory)
        ev.close(np.einsum("tsab,sb->ta", found.of_weights, push), shift, atol=1e-10, label="R_W")


def _mean_forces(run: closure.Trajectory, found: closure.Response, push: Floats) -> Floats:
    """E[g^t] in the single-example process, once every example's cavity field ω^t is moved by `push[t]`."""
    problem, targets = run.problem, run.problem.targets(run.inputs)
    changes = np.zeros((len(push), len(targets), problem.rows))
    for t, theta in enumerate(run.states):
        memory = np.einsum("sab,snb->na", found.of_weights[t], changes) / problem.sample_ratio
        fields = run.inputs @ theta.direct.T + push[t] + memory
        pushed = problem.derivatives(theta.with_direct(np.eye(problem.rows)), fields, targets)
        changes[t] = pushed.g - run.derivatives(t).g
    return np.asarray(changes.mean(axis=1))
