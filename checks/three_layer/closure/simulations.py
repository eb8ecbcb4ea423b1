"""Networks trained at each size, and what is measured on them. Nothing here reads the theory."""

from collections import defaultdict
from typing import Any

import numpy as np

import ledger
from checks.three_layer.closure import hessians, protocol
from checks.three_layer.closure.protocol import CHECKPOINTS, Floats, Key
from learning_dynamics import closure


@ledger.shared
def measured(rng: np.random.Generator, arm: str) -> dict[Key, Floats]:
    """Each measurement, indexed by size and then by run."""
    problem, rng = protocol.problem(arm), protocol.stream(rng, arm)
    found = defaultdict(list)
    for d in protocol.SIZES:
        for _ in range(protocol.RUNS):
            for key, value in _measure(closure.simulate(problem, d, rng=rng), arm, rng).items():
                found[key].append(value)
    shape = len(protocol.SIZES), protocol.RUNS
    return {key: np.reshape(values, shape + np.shape(values[0])) for key, values in found.items()}


def _measure(run: closure.Trajectory, arm: str, rng: np.random.Generator) -> dict[Key, Any]:
    problem, found = run.problem, protocol.order_parameters(run)
    for t in CHECKPOINTS[arm]:
        hessian, _ = hessians.on_probe(run, t, rng)
        found["deciles", t] = protocol.deciles(hessian.blocks)
        if arm != "muon-detaching":
            bulk = np.linalg.eigvalsh(hessian.orthogonal)
            found["edge", t] = found["least in the bulk", t] = bulk[0]
            found["transform", t] = protocol.transform(bulk)
        (found["outlier", t],), (found["overlap", t],) = hessians.lowest_modes(problem, hessian.matrix, 1)
    for t in protocol.same_data_times(arm):
        matrix = hessians.on_inputs(problem, run.state(t), run.inputs, problem.k).matrix
        values, weights = hessians.lowest_modes(problem, matrix, len(matrix))
        found["same-data outlier", t], found["same-data overlap", t] = values[0], weights[0]
        found["same-data transform", t] = protocol.transform(values)
    return found
