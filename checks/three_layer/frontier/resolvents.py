"""Diagnostics of the resolvent along training, given each probe's own blocks: the global and local laws."""

import numpy as np

import ledger
from checks.three_layer.closure import hessians, protocol, trends
from checks.three_layer.closure.protocol import CHECKPOINTS, MAIN_ARMS, SIZES, Floats
from checks.three_layer.closure.trend_figures import trend_panels
from learning_dynamics import closure, wishart

_HEIGHTS = np.array([0.03, 0.01, 0.003])  # of z above the sampled left edge, which lies near −0.05
_RUNS = 4


@ledger.shared
def worst_errors(rng: np.random.Generator) -> Floats:
    """The largest of each of `_errors` over a run's checkpoints, indexed by kind, size and run."""

    def of_run(arm: str, d: int) -> Floats:
        run = closure.simulate(protocol.problem(arm), d, rng=rng)
        return np.asarray(np.max([_errors(run, t, rng) for t in CHECKPOINTS[arm]], axis=0))

    return np.moveaxis(np.array([[of_run(arm, d) for arm in MAIN_ARMS * _RUNS] for d in SIZES]), 2, 0)


def _errors(run: closure.Trajectory, t: int, rng: np.random.Generator) -> list[float]:
    hessian, probe = hessians.on_probe(run, t, rng)
    q, span = run.problem.rows, run.problem.k + run.problem.rows
    zeta, d = probe[:, :span], probe.shape[1] - span
    law = wishart.BlockLaw(hessian.blocks, alpha=len(probe) / d)
    bulk, vectors = np.linalg.eigh(hessian.orthogonal)
    points = bulk[0] + 1j * _HEIGHTS
    resolvents = wishart.resolvent(law, points)

    sampled = np.mean(1 / (bulk - points[0]))
    scalar_law = wishart.BlockLaw(np.linalg.eigvalsh(law.atoms).ravel(), alpha=law.alpha)
    transforms = np.trace(resolvents[0]) / q, wishart.stieltjes(scalar_law, points[0])
    global_errors = [q * d * _HEIGHTS[0] * abs(sampled - transform) for transform in transforms]

    # F_N = H_∥ − self-energy, and F = E[T (I + S T/α)⁻¹ ⊗ ζζᵀ] in the limit.
    undressed = law.lift(law.atoms, zeta, zeta)
    border = vectors.T @ hessian.matrix[np.ix_(~hessian.in_teacher, hessian.in_teacher)]
    finite = [undressed - border.T / (bulk - z) @ border for z in points]
    dressed = np.linalg.solve(np.eye(q) + law.atoms @ resolvents[:, None] / law.alpha, law.atoms)
    gaps = [kernel - law.lift(blocks, zeta, zeta) for kernel, blocks in zip(finite, dressed, strict=True)]
    unit = np.linalg.norm(undressed) / np.sqrt(probe.shape[1])
    return global_errors + [np.linalg.norm(gap) / unit for gap in (*gaps, finite[0] - undressed)]


@ledger.randomized
def global_law(ev: ledger.Evidence) -> None:
    matrix, scalar = worst_errors()[:2]
    trends.stays_bounded(ev, {"qd Im z |m_N − m|": matrix})
    with ev.control("scalar blocks with the same eigenvalues"):
        trends.stays_bounded(ev, {"their error": scalar})
    series = {"matrix Dyson equation": matrix, "scalar blocks": scalar}
    caption = "The worst error over a run's checkpoints, scaled by the size. Growth would count against it."
    ev.figure("global law", trend_panels({"qd Im z × the error of m(z)": series}), caption=caption)


@ledger.randomized
def local_law(ev: ledger.Evidence) -> None:
    *scaled, undressed = worst_errors()[2:]
    series = {f"Im z = {height}": errors for height, errors in zip(_HEIGHTS, scaled, strict=True)}
    trends.stays_bounded(ev, series)
    with ev.control("the undressed kernel E[T ⊗ ζζᵀ]"):
        trends.stays_bounded(ev, {"its error": undressed})
    figure = trend_panels({"√d × the relative error of F": series | {"undressed, Im z = 0.03": undressed}})
    caption = "The Schur kernel's worst error as z nears the left edge. Growth in d would count against it."
    ev.figure("local law", figure, caption=caption)
