"""Kac–Rice for Gaussian fields on the sphere."""

import math

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from checks.three_layer.landscape import direct_search
from learning_dynamics.landscape import SphericalField

CUBIC = SphericalField((0, 0, 0, 1))


def expected(field: SphericalField, dimension: int) -> float:
    return math.exp(field.log_critical_points(dimension))


@ledger.randomized
def counts(ev: ledger.Evidence) -> None:
    ev.close(expected(CUBIC, 2), 2 * math.sqrt(7), rtol=1e-11, label="Rice's formula on the circle")
    sizes = [2, 3, 4, 9, 60, 61]
    eigenvectors = [expected(SphericalField((0, 0, 1)), size) for size in sizes]
    ev.close(eigenvectors, 2 * np.array(sizes), rtol=1e-11, label="a quadratic form has 2N")

    field, sizes = SphericalField((0, 0.25, 1)), [2, 3, 5, 8, 13, 20]
    found = np.transpose([direct_search.quadratic_with_field(size, 0.25, 400, ev.rng) for size in sizes])
    theory = [expected(field, size) for size in sizes]
    ev.agrees(found, theory, label="direct counts for q² + q/4")
    with ev.control("the linear term ignored"):
        ev.agrees(found, 2 * np.array(sizes))
    weights = [field.conditioned_hessians(size, 40_000, ev.rng).weights.reshape(40, -1) for size in sizes[:3]]
    ev.agrees(np.mean(weights, axis=2).T, theory[:3], label="the determinant, sampled")
    figure = curves(
        sizes,
        axes=("dimension N", "critical points"),
        theory={"Kac–Rice": theory},
        measured={"direct count": found},
        control={"linear term ignored": 2 * np.array(sizes)},
    )
    ev.figure("kac-rice", figure, caption="400 fields of covariance q² + q/4 at each dimension.")


@ledger.randomized
def conditioned_hessian(ev: ledger.Evidence) -> None:
    """On the circle with ξ = q³, f″ has variance 21 at a fixed point and mean square 42 at a critical one."""
    numbers, squares = direct_search.cubic_on_circle(3000, ev.rng)
    drawn = CUBIC.conditioned_hessians(2, 200_000, ev.rng)
    weighted = (drawn.weights * drawn.hessians.ravel() ** 2).reshape(40, -1).mean(axis=1)

    ev.agrees(numbers, expected(CUBIC, 2), rtol=1e-3, label="direct count")
    ev.agrees(squares, 42 * expected(CUBIC, 2), rtol=1e-3, label="Σ f″² over the critical points, direct")
    ev.agrees(weighted, 42 * expected(CUBIC, 2), label="and from conditioned Hessians")
    with ev.control("the Hessian at a fixed point"):
        ev.agrees(squares, np.mean(drawn.hessians**2) * expected(CUBIC, 2), rtol=1e-3)

    # Morse theory: the signs of the determinants add up to the Euler characteristic of the sphere.
    drawn = SphericalField((0, 2, 0.5, 1)).conditioned_hessians(3, 100_000, ev.rng)
    signed = drawn.weights * np.sign(np.linalg.det(drawn.hessians))
    ev.agrees(signed.reshape(40, -1).mean(axis=1), 2, label="Euler characteristic")


@ledger.randomized
def trivialization(ev: ledger.Evidence) -> None:
    strengths = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 6, 9, 12])
    fields = [SphericalField((0, strength, 0, 1)) for strength in strengths]
    limit = np.array([field.complexity() for field in fields])
    logs = np.array([[field.log_critical_points(size) for field in fields] for size in (300, 600)])
    growth = (logs[1] - logs[0] - (strengths < 3) * math.log(2) / 2) / 300  # the count has a factor √N there

    ev.less(0, limit[strengths < 3], label="complex below h² = 3")
    ev.close(growth[strengths < 3], limit[strengths < 3], rtol=1e-3, label="growth rate of the exact count")
    ev.less(growth[strengths > 3], 0, label="above it the count falls with N")
    ev.close(math.exp(logs[1, -1]), 2, rtol=1e-6, label="to one minimum and one maximum")
    ev.close(growth[-1], limit[-1], atol=1e-6, label="so there is no complexity")
    with ev.control("no complexity at h² = 2.5 either"):
        ev.close(growth[strengths < 3][-1], limit[-1], atol=1e-6)

    def found(strength: float) -> float:
        return float(np.mean([direct_search.cubic_minima(24, strength, 6, ev.rng) for _ in range(10)]))

    ev.less(found(12), 1.5, label="minima found by descent at h² = 12")
    with ev.control("below the threshold"):
        ev.less(found(0.25), 1.5)
    figure = curves(
        strengths,
        axes=("field strength h²", "complexity"),
        theory={"limit": limit},
        measured={"growth of the exact count, N = 300 to 600": growth},
    )
    ev.figure("trivialization", figure, caption="The covariance q³ + h²q loses its complexity at h² = 3.")
