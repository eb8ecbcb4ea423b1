"""Phase retrieval's minima at zero overlap turn unstable before their complexity vanishes."""

import math
from functools import cache

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from checks.three_layer.landscape import direct_search
from learning_dynamics import Floats, wishart
from learning_dynamics.landscape import EquatorMinima, Loss, equator_minima, phase_retrieval_loss

LOSS = phase_retrieval_loss(0.01)


def hessian_law(loss: Loss, minima: EquatorMinima, ratio: float) -> wishart.BlockLaw:
    """The Hessian before its shift."""
    return wishart.BlockLaw(loss(minima.student, minima.teacher)[2], alpha=ratio, weights=minima.weights)


@ledger.randomized
def thresholds(ev: ledger.Evidence) -> None:
    from scipy.optimize import brentq

    typical = cache(lambda ratio: equator_minima(LOSS, ratio=ratio, nodes=28))
    stable = cache(lambda ratio: equator_minima(LOSS, ratio=ratio, teacher_test="schur", nodes=28))
    ratios = [3.0, 4.0, 4.5, 5.0, 6.0, 7.0, 7.5, 8.0]
    for ratio in ratios:
        ev.at_most(
            stable(ratio).complexity, typical(ratio).complexity + 1e-8, label="a stricter count is smaller"
        )
    ev.less(
        [0, typical(4.0).teacher_margin], [typical(3.0).teacher_margin, 0], label="an outlier crosses zero"
    )
    ev.less([0, stable(5.0).complexity], [stable(4.5).complexity, 0], label="then the stable minima run out")
    ev.less([0, typical(8.0).complexity], [typical(7.0).complexity, 0], label="then the complexity vanishes")
    ev.close(
        [typical(8.0).teacher_curvature, stable(5.0).teacher_margin], 0, atol=1e-4, label="the tests bind"
    )
    with ev.control("the curvature binds before the complexity vanishes"):
        ev.close(typical(6.0).teacher_curvature, 0, atol=1e-4)
    with ev.control("the diagonal entry as a test of stability"):
        ev.less(typical(6.0).teacher_curvature, 0)

    crossings = {
        "typical minima turn unstable": brentq(lambda r: typical(r).teacher_margin, 3.0, 4.0, xtol=0.005),
        "stable minima run out": brentq(lambda r: stable(r).complexity, 4.5, 5.0, xtol=0.005),
        "the complexity vanishes": brentq(lambda r: typical(r).complexity, 7.0, 8.0, xtol=0.005),
    }
    ev.table("thresholds", {"event": list(crossings), "n/d": [round(r, 2) for r in crossings.values()]})
    figure = curves(
        ratios,
        axes=("samples per dimension", "annealed complexity"),
        theory={
            "bulk and diagonal entry nonnegative": [typical(ratio).complexity for ratio in ratios],
            "whole Hessian nonnegative": [stable(ratio).complexity for ratio in ratios],
        },
    )
    plot = figure.axes[0]
    plot.set_ylim(-0.03, 0.06)
    plot.axhline(0, color="0.5", linewidth=0.6)
    plot.axvspan(
        crossings["typical minima turn unstable"], crossings["the complexity vanishes"], color="0.93"
    )
    ev.figure(
        "bbp-first", figure, caption="Shaded: exponentially many minima, typically with a negative outlier."
    )


@ledger.randomized
def kac_rice_factors(ev: ledger.Evidence) -> None:
    """At α = 6, the exponent is put together again from its factors, with the block-Wishart solvers."""
    minima = equator_minima(LOSS, ratio=6, nodes=32)
    law, shift, weights = hessian_law(LOSS, minima, 6), minima.shift, minima.weights
    _, slopes, curvatures = LOSS(minima.student, minima.teacher)

    spectrum = wishart.outliers(law, minima.teacher[:, None], "left")
    ev.close(spectrum.edge.location, shift, rtol=1e-5, label="the bulk touches zero")
    ev.close(-spectrum.margins, [minima.teacher_margin], rtol=1e-3, label="the Schur complement")
    ev.close(weights @ (minima.teacher**2 * curvatures) - shift, minima.teacher_curvature, rtol=1e-9)
    ev.less([root.location - shift for root in spectrum.roots], -0.5, label="a negative outlier")

    d, gaps = 1e12, np.exp(np.arange(-14.0, 18, 1.25))
    volume_and_density = math.log(math.pi) / 2 - math.lgamma(d / 2) / d
    volume_and_density -= math.log(2 * math.pi * (weights @ slopes**2) / (6 * d)) / 2
    transform = np.array([1 / wishart.solve(law, spectrum.edge.location - gap).b.item() for gap in gaps])
    log_determinant = 1.25 * gaps @ (1 / (1 + gaps) - transform)  # log x = ∫ 1/(1 + s) − 1/(x + s) ds
    entropy = -6 * weights @ np.log(weights / minima.prior)
    ev.close(
        volume_and_density + log_determinant + entropy, minima.complexity, rtol=5e-3, label="the exponent"
    )
    with ev.control("no determinant"):
        ev.close(volume_and_density + entropy, minima.complexity, rtol=5e-3)


@ledger.randomized
def ingredients(ev: ledger.Evidence) -> None:
    """The loss's derivatives by a complex step, and the grid's Gaussian moments."""
    student, teacher = ev.rng.standard_normal((2, 20))
    moved = student + 1e-20j
    value = (moved**2 - teacher**2) ** 2 / (0.01 + teacher**2)
    ev.close(
        LOSS(student, teacher),
        [value.real, 1e20 * value.imag, 1e20 * LOSS(moved, teacher)[1].imag],
        rtol=1e-8,
    )

    grid = equator_minima(LOSS, ratio=6, nodes=28)
    functions = [grid.student**2, grid.teacher**4, np.exp(grid.student / 2) * np.cos(grid.teacher)]
    ev.close(functions @ grid.prior, [1, 3, math.exp(1 / 8 - 1 / 2)], rtol=1e-7)


@ledger.randomized
def known_counts(ev: ledger.Evidence) -> None:
    """Two risks whose minima are known not to multiply, so that the formula's terms must cancel exactly."""

    def quadratic(student: Floats, teacher: Floats) -> tuple[Floats, Floats, Floats]:
        curvature = 1 / (1 + teacher**2)
        return curvature * student**2 / 2, curvature * student, curvature

    def convex(student: Floats, teacher: Floats) -> tuple[Floats, Floats, Floats]:
        residual = student - 2 * teacher**2
        return np.logaddexp(residual, -residual), np.tanh(residual), 1 - np.tanh(residual) ** 2

    form, unique = (
        equator_minima(loss, ratio=2, teacher_test="none", nodes=32) for loss in (quadratic, convex)
    )
    ev.close([form.complexity, unique.complexity], 0, atol=1e-6, label="complexity")
    with ev.control("phase retrieval"):
        ev.close(equator_minima(LOSS, ratio=2, teacher_test="none", nodes=32).complexity, 0, atol=1e-6)
    untilted = wishart.BlockLaw(1 / (1 + form.teacher**2), alpha=2, weights=form.prior)
    ev.close(form.shift, wishart.edge(untilted, "left").location, rtol=2e-3, label="the least eigenvalue")

    shifts = []
    for _ in range(24):
        inputs = ev.rng.standard_normal((400, 200))
        student = inputs @ direct_search.equator_minimum(convex, inputs, ev.rng)
        shifts.append(np.mean(student * convex(student, inputs[:, 0])[1]))
    ev.agrees(shifts, unique.shift, rtol=0.02, label="the multiplier at the convex risk's minimum")


@ledger.randomized
def found_minima(ev: ledger.Evidence) -> None:
    """Real minima, found by descent along the equator. At d = 100 they are still far from the limit."""
    distinct = []
    for _ in range(10):
        inputs = ev.rng.standard_normal((600, 100))
        points = np.array([direct_search.equator_minimum(LOSS, inputs, ev.rng) for _ in range(4)])
        distinct.append(direct_search.distinct(points))
    ev.less(1.5, np.mean(distinct), label="distinct minima from four starts at d = 100")

    small, large = (np.array([_descended(d, ev.rng) for _ in range(20)]) for d in (100, 400))
    ev.agrees(large[:, :3], _annealed(6), rtol=0.1, label="risk, least eigenvalue and overlap at d = 400")
    ev.agrees(large[:, 1] / large[:, 3], 1, rtol=0.03, label="the eigenvalue, from the minimum's own labels")
    with ev.control("the annealed theory at α = 4"):
        ev.agrees(large[:, :3], _annealed(4), rtol=0.1)
    columns = {
        "quantity": ["risk", "least eigenvalue", "its squared teacher overlap"],
        "descent, d = 100": small.mean(axis=0)[:3],
        "descent, d = 400": large.mean(axis=0)[:3],
        "annealed theory": _annealed(6),
    }
    ev.table("minima", columns, caption="At α = 6, as means over twenty landscapes.")


def _descended(d: int, rng: np.random.Generator) -> list[float]:
    """One minimum's risk, least eigenvalue and overlap, and the eigenvalue that its labels predict."""
    inputs = rng.standard_normal((6 * d, d))
    point = direct_search.equator_minimum(LOSS, inputs, rng)
    values, slopes, curvatures = LOSS(inputs @ point, inputs[:, 0])
    found = wishart.outliers(wishart.BlockLaw(curvatures, alpha=6), inputs[:, :1], "left")
    least = found.roots[0].location if found.roots else found.edge.location
    predicted = least - np.mean(slopes * (inputs @ point))
    return [values.mean(), *direct_search.lowest_mode(LOSS, inputs, point), predicted]


@cache
def _annealed(ratio: float) -> list[float]:
    minima = equator_minima(LOSS, ratio=ratio, nodes=32)
    (outlier,) = wishart.outliers(hessian_law(LOSS, minima, ratio), minima.teacher[:, None], "left").roots
    risk = minima.weights @ LOSS(minima.student, minima.teacher)[0]
    return [float(risk), outlier.location - minima.shift, outlier.overlap]
