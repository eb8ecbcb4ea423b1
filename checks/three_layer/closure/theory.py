"""What the closure predicts for each arm, under the keys of `simulations`. It reads no simulation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

import ledger
from checks.three_layer.closure import protocol
from checks.three_layer.closure.protocol import BRANCH_TIME, CHECKPOINTS, MAIN_ARMS, PROBE_POINT, Floats, Key
from checks.three_layer.spectra.edges import TRACY_WIDOM_MEAN
from checks.three_layer.spectra.laws import parts
from learning_dynamics import closure, wishart

Prediction = dict[Key, Any]

_ATOMS = 2048  # of a block law, for its ends: a left edge is then good to about 2%
_ROUGH = 4096  # quadrature points, where a few per cent will do


def overlay_times(arm: str) -> range:
    return range(0, CHECKPOINTS[arm][-1] + 1, 5)


@ledger.shared
def predicted(rng: np.random.Generator, arm: str) -> dict[str, Prediction]:
    """The prediction of the "full" theory and, for the main arms, of each wrong one."""
    problem, rng = protocol.problem(arm), protocol.stream(rng, arm)
    solution = closure.solve(problem, rng=rng)
    if arm not in MAIN_ARMS:
        return {"full": _bulk(solution, arm) | _left_ends(solution, CHECKPOINTS[arm])}

    full = _bulk(solution, arm) | _left_ends(solution, overlay_times(arm)) | _same_data_branch(problem, rng)
    for t in overlay_times(arm):
        full["right", t] = closure.predict(closure.fresh_law(solution, t, points=512), "right", limit=0)
    law, zeta = closure.fresh_law(solution, BRANCH_TIME).blocks, solution.inputs[:4096, : problem.k]
    full["undressed outlier", BRANCH_TIME] = np.linalg.eigvalsh(law.lift(law.atoms, zeta, zeta))[0]

    forgetful = closure.solve(problem, rng=rng, points=_ROUGH, memory=False)
    noiseless = closure.solve(problem, rng=rng, points=_ROUGH, noise=False)
    without_noise = _bulk(noiseless, arm) | _left_ends(noiseless, [20])
    return {"full": full, "no memory": _bulk(forgetful, arm), "no noise": without_noise}


def transform(law: closure.HessianLaw) -> Floats:
    return parts(wishart.stieltjes(law.blocks, PROBE_POINT))


def _bulk(solution: closure.Solution, arm: str) -> Prediction:
    found = protocol.order_parameters(solution)
    for t in CHECKPOINTS[arm]:
        law = closure.fresh_law(solution, t, points=len(solution.inputs))
        found["deciles", t] = protocol.deciles(law.blocks.atoms)
        found["transform", t] = transform(law)
    for t in protocol.same_data_times(arm):
        found["same-data transform", t] = transform(closure.same_data_law(solution, t))
    return found


def _left_ends(solution: closure.Solution, times: Iterable[int]) -> Prediction:
    found: Prediction = {}
    for t in times:
        law = closure.fresh_law(solution, t, points=_ATOMS)
        found["left", t] = end = closure.predict(law)
        found["edge", t] = end.edge
        # The least of N bulk eigenvalues lies inside the edge by the Tracy–Widom mean times N^(−2/3)/γ.
        size = solution.problem.rows * (protocol.SIZES[-1] - solution.initial_span)
        scale = wishart.tracy_widom_scale(wishart.edge(law.blocks, "left"))
        found["least in the bulk", t] = end.edge - TRACY_WIDOM_MEAN / (scale * size ** (2 / 3))
        # With no branch, the lowest mode sits at the edge and has no teacher weight.
        found["outlier", t], found["overlap", t] = [*end.outliers, end.edge][0], [*end.overlaps, 0.0][0]
    return found


def _same_data_branch(problem: closure.Problem, rng: np.random.Generator) -> Prediction:
    solution = closure.solve(replace(problem, steps=BRANCH_TIME), rng=rng, points=_ROUGH)
    end = closure.predict(closure.same_data_law(solution, BRANCH_TIME), limit=1)
    return {
        ("same-data outlier", BRANCH_TIME): end.outliers[0],
        ("same-data overlap", BRANCH_TIME): end.overlaps[0],
    }
