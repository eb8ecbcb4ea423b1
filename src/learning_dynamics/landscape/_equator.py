"""The annealed complexity of the minima of a single-index risk that know nothing of the teacher.

The risk is the mean of ℓ(y, y*) over n = αd samples, with y = x·θ, y* = x·θ*, x standard normal, and θ a
unit vector orthogonal to θ*. Given the empirical law ν of the pairs (y, y*), a critical point's Hessian
is a Wishart matrix with weights ℓ″, less t = E_ν[yℓ′]. Primes are derivatives in y.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from learning_dynamics._arguments import array, count, positive
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import ConvergenceError

Loss = Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]
"""Maps (y, y*) to ℓ, ℓ′ and ℓ″, entry by entry."""

TeacherTest = Literal["none", "diagonal", "schur"]


@dataclass(frozen=True)
class EquatorMinima:
    """The minima that dominate the expected count. The law ν is given on a grid with y* > 0."""

    complexity: float  # lim log E #minima / d
    student: Floats  # y at each node
    teacher: Floats  # y* at each node
    weights: Floats  # ν
    prior: Floats  # N(0, I₂), the law at a fixed θ
    shift: float  # t
    teacher_curvature: float  # θ*ᵀHθ* = E[y*² ℓ″] − t
    teacher_margin: float  # its Schur complement E[y*² D] − t; below 0, an outlier has crossed zero


def phase_retrieval_loss(offset: float) -> Loss:
    """ℓ = (y² − y*²)²/(a + y*²), with a = `offset`. As ℓ″ > −4, the Hessian's bulk has a left edge.

    >>> phase_retrieval_loss(1.0)(np.array([2.0]), np.array([1.0]))
    (array([4.5]), array([12.]), array([22.]))
    """
    positive(offset=offset)

    def loss(student: Floats, teacher: Floats) -> tuple[Floats, Floats, Floats]:
        gap, scale = student**2 - teacher**2, offset + teacher**2
        return gap**2 / scale, 4 * student * gap / scale, (4 * gap + 8 * student**2) / scale

    return loss


def equator_minima(
    loss: Loss, *, ratio: float, teacher_test: TeacherTest = "diagonal", nodes: int = 48
) -> EquatorMinima:
    """Maximise the Kac–Rice exponent over ν and g > 0, at α = `ratio` > 1, for a `loss` that is even in y*.

        Σ = (log α − 1)/2 − log E[ℓ′²]/2 − log g − gt + α E log(1 + gℓ″/α) − α KL(ν ‖ N(0, I₂))

    With D = ℓ″/(1 + gℓ″/α), the bulk is nonnegative if t = E[D] − 1/g and g² E[D²] ≤ α.
    `teacher_test` is what else a minimum must pass: "diagonal" asks `teacher_curvature` ≥ 0, which is only
    necessary; "schur" asks `teacher_margin` ≥ 0, which makes the whole Hessian nonnegative; "none" counts
    the minima of the risk restricted to the equator.

    The grid has `nodes` values of y* and three times as many of y, up to 7 and crowded near 0.
    ν is found by convex duality, and g and E[ℓ′²] by a local search.

    >>> loss = phase_retrieval_loss(0.01)
    >>> [equator_minima(loss, ratio=ratio, nodes=24).complexity > 0 for ratio in (4, 10)]
    [True, False]
    """
    from scipy.optimize import minimize

    positive(ratio=ratio)
    if ratio <= 1:
        raise ValueError(f"ratio is n/d and must be above 1, not {ratio}")
    if teacher_test not in get_args(TeacherTest):
        raise ValueError(f"teacher_test must be one of {get_args(TeacherTest)}, not {teacher_test!r}")
    count("nodes", nodes, least=16)
    student, teacher, log_prior = _label_grid(nodes)
    slope, curvature = array("the loss's derivatives", loss(student, teacher)[1:], 2, len(student))
    if not np.allclose(loss(student, -teacher)[1], slope):
        raise ValueError(
            "The loss must be even in y*, or the equator's minima are not critical on the sphere"
        )
    if not slope.any():
        raise ValueError("The loss does not depend on y, so every point is critical")
    radial = student * slope

    def exponent(logs: Floats) -> tuple[float, Floats, Floats]:
        """Σ, ν and D at fixed g and s, where −log(A)/2 is the largest value of (1 + log 2s)/2 − sA."""
        resolvent, stiffness = np.exp(logs)
        factor = 1 + resolvent * curvature / ratio
        allowed = factor > 0
        factor = np.where(allowed, factor, 1)
        dressed = curvature / factor
        tilt = np.log(factor) - (resolvent * radial + stiffness * slope**2) / ratio
        constraints = [resolvent * (radial - dressed) + 1, (resolvent * dressed) ** 2 / ratio - 1]
        if teacher_test != "none":
            constraints.append(
                resolvent * (radial - teacher**2 * (dressed if teacher_test == "schur" else curvature))
            )
        value, weights = _project(np.where(allowed, log_prior + tilt, -np.inf), np.array(constraints))
        return np.log(2 * ratio * stiffness) / 2 - logs[0] + ratio * value, weights, dressed

    # Start from the scales of the untilted law, at the best point of a coarse scan.
    prior = np.exp(log_prior)
    centre = -np.log([prior @ np.abs(curvature) + prior @ np.abs(slope), 2 * prior @ slope**2])
    start = max(
        (centre + rise * np.array([1, 2]) for rise in range(-2, 7)), key=lambda logs: exponent(logs)[0]
    )
    options = {"initial_simplex": start + np.eye(3, 2) / 2, "xatol": 1e-5, "fatol": 1e-10}
    with np.errstate(invalid="ignore"):
        search = minimize(lambda logs: -exponent(logs)[0], start, method="Nelder-Mead", options=options)
    complexity, weights, dressed = exponent(search.x)
    if not search.success or not np.isfinite(complexity):
        raise ConvergenceError("No law of minima was found. There may be none; otherwise try more nodes.")
    shift = float(weights @ radial)
    bare, margin = (float(weights @ (teacher**2 * values)) - shift for values in (curvature, dressed))
    return EquatorMinima(float(complexity), student, teacher, weights, prior, shift, bare, margin)


def _label_grid(nodes: int) -> tuple[Floats, Floats, Floats]:
    """y, y* and the log of their Gaussian weights: a midpoint rule in asinh(10y), which converges fast."""
    top = np.arcsinh(70)
    across, along = (2 * np.arange(3 * nodes) + 1) / (3 * nodes) - 1, (np.arange(nodes) + 0.5) / nodes
    mapped = top * np.array(np.meshgrid(across, along)).reshape(2, -1)
    labels = np.sinh(mapped) / 10
    log_weights = np.sum(np.log(np.cosh(mapped)) - labels**2 / 2, axis=0)
    return labels[0], labels[1], log_weights - np.logaddexp.reduce(log_weights)


def _project(log_measure: Floats, constraints: Floats) -> tuple[float, Floats]:
    """max −KL(ν ‖ measure) with E_ν f₀ = 0 and E_ν f_k ≤ 0 for the other rows f_k of `constraints`; and ν.

    Newton's method minimises the dual log Σ measure · exp(−λ·f). The value is −∞ if it does not settle,
    as when no ν meets the constraints.
    """
    from scipy.optimize import lsq_linear

    def dual(multipliers: Floats) -> tuple[float, Floats]:
        logs = log_measure - multipliers @ constraints
        weights = np.exp(np.maximum(logs - logs.max(), -300))  # subnormal numbers are slow
        return float(logs.max() + np.log(weights.sum())), weights / weights.sum()

    multipliers = np.zeros(len(constraints))
    lowest = np.concatenate([[-np.inf], multipliers[1:]])
    value, weights = dual(multipliers)
    for _ in range(40):
        means = constraints @ weights
        centred = constraints - means[:, None]
        variances, axes = np.linalg.eigh((centred * weights) @ centred.T)
        scales = np.sqrt(variances.clip(1e-12 * (1 + variances[-1])))
        step = lsq_linear((axes * scales).T, means @ axes / scales, (lowest - multipliers, np.inf), "bvls").x
        if means @ step < 1e-13:
            return value, weights
        for length in 0.25 ** np.arange(20):
            trial = dual(multipliers + length * step)
            if trial[0] < value - 1e-4 * length * means @ step:
                break
        else:
            break
        multipliers, (value, weights) = multipliers + length * step, trial
    return -np.inf, weights
