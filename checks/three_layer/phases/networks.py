"""Networks trained at each size, and what is measured on them. Nothing here reads the theory."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse.linalg import eigsh

import ledger
from checks.three_layer.phases import protocol
from checks.three_layer.phases.protocol import SECTOR_TIMES, SPECTRUM_TIMES, Cell
from learning_dynamics import Floats, closure, phases

Measured = dict[str, Floats]  # each quantity is indexed by size, then by run
LOCATION, WEIGHT = 0, 1  # along the last axis of `outermost_modes`


def outermost_modes(run: closure.Trajectory, t: float, inputs: Floats) -> Floats:
    """The eigenvalue and the teacher weight of the Hessian's lowest mode, and those of its highest.

    Single precision is ample, and halves the time.
    """
    problem, (n, d) = run.problem, inputs.shape
    blocks = problem.derivatives(run.state(t), inputs, problem.targets(inputs)).T.astype(np.float32) / n
    x, q = inputs.astype(np.float32, copy=False), problem.rows
    hessian = np.empty((q, d, q, d), dtype=np.float32)
    for a, b in zip(*np.triu_indices(q), strict=True):
        hessian[a, :, b] = hessian[b, :, a] = x.T @ (blocks[:, a, b, None] * x)
    start = np.ones(q * d, dtype=np.float32)
    values, vectors = eigsh(hessian.reshape(q * d, -1), 2, which="BE", v0=start, ncv=40, tol=1e-3)
    return np.column_stack([values, np.sum(vectors.reshape(q, d, 2)[:, : problem.k] ** 2, axis=(0, 1))])


def probe(run: closure.Trajectory, rng: np.random.Generator) -> Floats:
    """As many fresh inputs as the run was trained on."""
    return rng.standard_normal(run.inputs.shape, dtype=np.float32)  # type: ignore[return-value]


@ledger.shared
def measured(rng: np.random.Generator, cell: Cell) -> Measured:
    def measure(run: closure.Trajectory) -> dict[str, Any]:
        inputs = probe(run, rng)
        found = {
            "errors": phases.sector_errors(run, SECTOR_TIMES),
            "fresh": [outermost_modes(run, t, inputs) for t in SPECTRUM_TIMES],
        }
        if cell[1] == protocol.ROWS_RATIO:
            found["clocks"] = list(phases.clocks(run, every=10).values())
            found["ratios"] = phases.certificate_ratios(run, SPECTRUM_TIMES)
            found["same data"] = [outermost_modes(run, t, run.inputs) for t in SPECTRUM_TIMES]
        return found

    return _at_each_size(protocol.problem(cell), measure, rng)


@ledger.shared
def at_first_clock(rng: np.random.Generator, cell: Cell) -> Measured:
    """The fresh spectrum when a run has halved its error of degree 2, or at its last step if it has not."""

    def measure(run: closure.Trajectory) -> dict[str, Any]:
        clock = min(phases.clocks(run, every=10)[2], protocol.ORDER_STEPS)
        return {"clock": clock, "fresh": outermost_modes(run, clock, probe(run, rng))}

    return _at_each_size(replace(protocol.problem(cell), steps=protocol.ORDER_STEPS), measure, rng)


def _at_each_size(
    problem: closure.Problem,
    measure: Callable[[closure.Trajectory], dict[str, Any]],
    rng: np.random.Generator,
) -> Measured:
    found = [
        [measure(closure.simulate(problem, d, rng=rng)) for _ in range(protocol.RUNS)] for d in protocol.SIZES
    ]
    return {key: np.array([[run[key] for run in size] for size in found]) for key in found[0][0]}
