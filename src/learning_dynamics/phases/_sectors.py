"""The paper's first two rows along a solution or a run: sector errors, their clocks, and the certificate."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from learning_dynamics import hermite
from learning_dynamics._arguments import count
from learning_dynamics._arrays import Floats
from learning_dynamics.closure import Trajectory

DEGREES = (2, 3, 4)
_QUADRATURE_FLOOR = 1e-5  # of the teacher's ½‖f‖²: a smaller sector error is noise


def sector_errors(trajectory: Trajectory, times: Sequence[float]) -> Floats:
    """E_r(t)/E_r(0), with a row for each of `times` and a column for each degree r = 2, 3, 4.

    >>> from learning_dynamics import closure
    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> sector_errors(solution, [0, 20]).round(1)
    array([[1. , 1. , 1. ],
           [0.3, 0.8, 0.5]])
    """
    return np.array([_errors(trajectory, t) for t in times]) / _initial_errors(trajectory)


def clocks(trajectory: Trajectory, *, every: int = 5) -> dict[int, float]:
    """For each degree, the time at which its error first falls to half; infinity if it does not.

    The errors are inspected `every` so many steps, and the time is then found by root finding.

    >>> from learning_dynamics import closure
    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> round(clocks(solution)[2])
    15
    """
    from scipy.optimize import brentq

    initial, times = _initial_errors(trajectory), checkpoints(trajectory, every)

    @cache
    def excess(t: float) -> Floats:
        return _errors(trajectory, t) / initial - 0.5

    def clock(index: int) -> float:
        for before, after in pairwise(times):
            if excess(after)[index] <= 0:
                return float(brentq(lambda t: excess(t)[index], before, after, xtol=0.01))
        return math.inf

    return {degree: clock(index) for index, degree in enumerate(DEGREES)}


def certificate_ratios(trajectory: Trajectory, times: Sequence[float]) -> Floats:
    """λ⁺/ρ of `hermite.Sector`, for the risk up to degree four, laid out as in `sector_errors`.

    It is NaN where the lower degrees use up every parameter, as they do for degree 4 in the presets.

    >>> from learning_dynamics import closure
    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> certificate_ratios(solution, [10]).round(1)
    array([[0.1, 0. , nan]])
    """
    problem, ratios = trajectory.problem, []
    for t in times:
        geometry = hermite.projected_geometry(trajectory.state(t), problem.teacher, link=problem.link)
        sectors = hermite.schur_sectors(geometry)
        ratios.append([sectors[degree].ratio for degree in DEGREES])
    return np.array(ratios)


def checkpoints(trajectory: Trajectory, every: int) -> list[int]:
    """0, `every`, 2 `every` and so on, and the last step."""
    count("every", every)
    return [*range(0, trajectory.problem.steps, every), trajectory.problem.steps]


def _errors(trajectory: Trajectory, t: float) -> Floats:
    problem = trajectory.problem
    return hermite.projected_errors(trajectory.state(t), problem.teacher, link=problem.link)[list(DEGREES)]


def _initial_errors(trajectory: Trajectory) -> Floats:
    problem, errors = trajectory.problem, _errors(trajectory, 0)
    silent = problem.teacher.widths.unflatten(np.zeros(problem.teacher.widths.size))
    whole = hermite.projected_errors(silent, problem.teacher, link=problem.link).sum()
    if not errors.min() > _QUADRATURE_FLOOR * whole:
        raise ValueError(f"degree {DEGREES[errors.argmin()]} starts with no error, so it has none to halve")
    return errors
