"""The mean-field theory of gradient descent on frozen features, against finite runs and exact integrals."""

from dataclasses import replace

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats, dmft

MODEL = dmft.Regression(ratio=2, spectrum=(2, 1, 0.5, 0.5), noise_variance=0.25, ridge=0.05)
SCHEDULE = np.linspace(0.15, 0.35, 20)
TIMES = np.arange(21)
PAIRS = np.ix_([1, 3, 8, 20], [1, 3, 8, 20])


def marchenko_pastur(ratio: float) -> tuple[Floats, Floats]:
    """Nodes and weights for the spectrum of XᵀX/α with isotropic features and α > 1."""
    angles = np.pi * (np.arange(200) + 0.5) / 200
    nodes = 1 + 1 / ratio + 2 * np.cos(angles) / np.sqrt(ratio)
    return nodes, np.sin(angles) ** 2 / nodes / 100


@ledger.randomized
def closure(ev: ledger.Evidence) -> None:
    test, train = [], []
    for _ in range(32):
        data = MODEL.sample(400, ev.rng)
        run = dmft.descend(MODEL, data, SCHEDULE)
        test.append((run.errors * data.variances) @ run.errors.T / 400)
        train.append(run.residuals @ run.residuals.T / 800)
    theory = dmft.mean_field(MODEL, SCHEDULE)

    ev.agrees([c[PAIRS] for c in test], theory.error_correlation[PAIRS], rtol=0.01, label="C_u")
    ev.agrees([c[PAIRS] for c in train], theory.residual_correlation[PAIRS], rtol=0.01, label="C_r")
    population = dmft.mean_field(replace(MODEL, ratio=1e12), SCHEDULE).error_correlation
    with ev.control("infinitely many samples"):
        ev.agrees([c[PAIRS] for c in test], population[PAIRS], rtol=0.01)
    figure = curves(
        TIMES,
        axes=("step", "mean squared error"),
        theory={
            "theory, excess test error": theory.error_correlation.diagonal(),
            "theory, training error": theory.residual_correlation.diagonal(),
        },
        measured={
            "runs, test": [c.diagonal() for c in test],
            "runs, training": [c.diagonal() for c in train],
        },
        control={"infinitely many samples": population.diagonal()},
    )
    ev.figure("dmft", figure, caption="32 runs at d = 400 and n = 800, with a rising step size.")


@ledger.randomized
def isotropic(ev: ledger.Evidence) -> None:
    """With λ = 1, each eigenvector of XᵀX moves alone, so the kernels are Marchenko–Pastur integrals."""
    ratio, noise, ridge = ev.rng.uniform([1.5, 0.1, 0.05], [4, 1, 0.3])
    nodes, weights = marchenko_pastur(ratio)
    left = np.vstack([np.ones_like(nodes), np.cumprod(1 - np.outer(SCHEDULE, nodes + ridge), axis=0)])
    learned = (1 - left) / (nodes + ridge)
    unfitted = 1 - nodes * learned
    test = (weights * unfitted) @ unfitted.T + noise / ratio * (weights * nodes * learned) @ learned.T
    train = (weights * (nodes + noise / ratio) * unfitted) @ unfitted.T + noise * (1 - 1 / ratio)

    theory = dmft.mean_field(dmft.Regression(ratio=ratio, noise_variance=noise, ridge=ridge), SCHEDULE)
    ev.close(theory.error_correlation, test, rtol=1e-10, label="C_u")
    ev.close(theory.residual_correlation, train, rtol=1e-10, label="C_r")


@ledger.randomized
def single_site(ev: ledger.Evidence) -> None:
    theory = dmft.mean_field(MODEL, SCHEDULE)

    def moments(paths: Floats, teacher: Floats) -> Floats:
        """Of weights that share λ = 2: means, two-time products, and two that test the law's shape."""
        aligned = (paths * teacher)[[3, 8, 20]]
        features = [*aligned, *(aligned * aligned[-1]), np.abs(aligned[-1]), np.cos(4 * aligned[0])]
        return np.asarray(np.mean(features, axis=1))

    def process(kernels: dmft.MeanField) -> Floats:
        teacher = ev.rng.choice([-1.0, 1.0], 3200)
        paths = kernels.single_site(2, teacher, kernels.noise(3200, ev.rng))
        return moments(paths, teacher)

    runs = []
    for _ in range(32):
        data = MODEL.sample(400, ev.rng)
        runs.append(moments(dmft.descend(MODEL, data, SCHEDULE).errors[:, :100], data.teacher[:100]))

    ev.agrees([run - process(theory) for run in runs], 0, atol=0.002, label="real weights less the process")
    white = replace(theory, residual_correlation=np.diag(theory.residual_correlation.diagonal()))
    with ev.control("white noise"):
        ev.agrees([run - process(white) for run in runs], 0, atol=0.002)
    with ev.control("no memory"):
        ev.agrees(
            [run - process(replace(theory, residual_response=np.eye(21))) for run in runs], 0, atol=0.002
        )

    # The process is linear, so the columns of a square root of C_r give its covariance without sampling.
    drive = np.hstack(
        [np.zeros((21, 1)), np.linalg.cholesky(theory.residual_correlation + 1e-13 * np.eye(21))]
    )
    paths = [np.sqrt(value) * theory.single_site(value, np.eye(22)[0], drive) for value in MODEL.spectrum]
    ev.close(np.mean([u @ u.T for u in paths], axis=0), theory.error_correlation, rtol=1e-9, label="closure")


@ledger.randomized
def cavity(ev: ledger.Evidence) -> None:
    kernel = dmft.mean_field(MODEL, SCHEDULE).cavity_kernel

    def leave_one_out(dimension: int) -> tuple[Floats, Floats]:
        """For one sample of each of 32 datasets: its residual, and what training on it added to that."""
        pairs = []
        for _ in range(32):
            data = MODEL.sample(dimension, ev.rng)
            pairs.append([dmft.descend(MODEL, data, SCHEDULE, without=i).residuals[:, 0] for i in (None, 0)])
        used, left_out = np.swapaxes(pairs, 0, 1)
        return used, used - left_out

    def misfit(residuals: Floats, shifts: Floats, kernel: Floats) -> Floats:
        return np.asarray(
            np.linalg.norm(shifts + residuals @ kernel.T, axis=1) / np.linalg.norm(shifts, axis=1)
        )

    small, (residuals, shifts) = leave_one_out(24), leave_one_out(384)
    error = np.median(misfit(residuals, shifts, kernel))
    ev.less(error, 0.12, label="relative error of −Γr at d = 384")
    ev.less(1.5 * error, np.median(misfit(*small, kernel)), label="and it is larger at d = 24")
    memoryless = np.diag(kernel.sum(axis=1))
    with ev.control("the same total reaction, without delay"):
        ev.less(np.median(misfit(residuals, shifts, memoryless)), 0.12)

    nodes, weights = marchenko_pastur(2)
    first = dmft.mean_field(dmft.Regression(ratio=2), np.full(20, 0.3)).cavity_kernel[1:, 0]
    ev.close(first, 0.3 / 2 * (1 - 0.3 * nodes) ** TIMES[:-1, None] @ weights, rtol=1e-10, label="Γ at λ = 1")
    corrections = {"no correction": 0 * kernel, "kernel without delay": memoryless, "retarded kernel": kernel}
    left = {name: (shifts + residuals @ g.T).std(axis=0)[1:] for name, g in corrections.items()}
    figure = curves(TIMES[1:], axes=("step", "unexplained change in the residual"), theory=left)
    ev.figure("cavity", figure, caption="What training on a sample does to its residual: 32 runs, d = 384.")


@ledger.randomized
def replica(ev: ledger.Evidence) -> None:
    model = replace(MODEL, ridge=0.4)
    saddle, errors = dmft.replica_saddle(model), []
    for _ in range(32):
        data = model.sample(200, ev.rng)
        x, y = data.features, data.labels
        weights = np.linalg.solve(x.T @ x / 2 + 0.4 * np.eye(200), x.T @ y / 2)
        errors.append(
            [np.mean(data.variances * (weights - data.teacher) ** 2), np.mean((x @ weights - y) ** 2)]
        )
    statics = [saddle.test_error, saddle.train_error]
    ev.agrees(errors, statics, rtol=0.01, label="the minimiser's errors")
    ev.close(dmft.descend(model, data, np.full(200, 0.3)).errors[-1], weights - data.teacher, atol=1e-9)

    faint = dmft.Regression(ratio=0.5, ridge=1e-9)  # more features than samples: κ stays far above the ridge
    ev.close(dmft.replica_saddle(faint).effective_ridge, 1 / 0.5 - 1, rtol=1e-7, label="κ = 1/α − 1")

    schedules = np.full(200, 0.3), np.geomspace(0.01, 0.35, 40).tolist() + [0.35] * 160
    steady, warmed = (dmft.mean_field(model, steps) for steps in schedules)
    for theory in (steady, warmed):
        ends = [theory.error_correlation[-1, -1], theory.residual_correlation[-1, -1]]
        ev.close(ends, statics, rtol=1e-9, label="where the dynamics ends")
        ev.close(0.4 * (1 + theory.cavity_kernel[-1].sum()), saddle.effective_ridge, rtol=1e-9, label="κ")
    ev.less(2 * steady.error_correlation[10, 10], warmed.error_correlation[10, 10], label="the paths differ")
    with ev.control("the saddle as a prediction for step 10"):
        ev.close(warmed.error_correlation[10, 10], saddle.test_error, rtol=0.1)
    figure = curves(
        np.arange(51),
        axes=("step", "excess test error"),
        theory={
            "constant step": steady.error_correlation.diagonal()[:51],
            "with warm-up": warmed.error_correlation.diagonal()[:51],
            "replica saddle": np.full(51, saddle.test_error),
        },
    )
    ev.figure(
        "replica", figure, caption="Two schedules share a saddle, so it cannot give the path of either."
    )
