"""Gradient flow on E ((w·x)² − (w*·x)²)², for x ~ N(0, Q), Q = diag(λ) of trace 1 and w* all ones."""

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count, non_negative, positive
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import ConvergenceError


def power_law(dimension: int, exponent: float) -> Floats:
    """λ_i ∝ i^−a for i = 1, …, d, summing to 1, with d = `dimension` and a = `exponent`.

    >>> power_law(3, 1) * 11
    array([6., 3., 2.])
    """
    count("dimension", dimension)
    non_negative(exponent=exponent)
    values: Floats = np.arange(1.0, dimension + 1) ** -exponent
    return values / float(values.sum())


def phase_flow(spectrum: ArrayLike, start: ArrayLike, times: ArrayLike) -> Floats:
    """w(t) at increasing `times`, as rows, from w(0) = `start`, with λ = `spectrum`.

    dw/dt = −4(3s − 1) Qw + 8u Qw*, where s = wᵀQw and u = wᵀQw*.

    >>> phase_flow([0.5, 0.5], [0.01, 0.0], [0, 20]).round(3)
    array([[0.01, 0.  ],
           [1.  , 1.  ]])
    """
    from scipy.integrate import solve_ivp

    values = _unit_trace(spectrum)
    start, times = array("start", start, len(values)), array("times", times, None)
    if times[0] < 0 or times[-1] == 0 or np.any(np.diff(times) <= 0):
        raise ValueError("times must increase, start at 0 or later, and end after 0")

    def velocity(_: float, weights: Floats) -> Floats:
        result: Floats = values * (8 * (values @ weights) - 4 * (3 * (values @ weights**2) - 1) * weights)
        return result

    floor = 1e-10 * (min(np.abs(start).max(), 1) or 1)  # a tiny start must be followed to relative accuracy
    flow = solve_ivp(velocity, (0, times[-1]), start, "DOP853", t_eval=times, rtol=1e-10, atol=floor)
    if not flow.success:
        raise ConvergenceError(f"The flow could not be integrated: {flow.message} Try a smaller start.")
    return np.asarray(flow.y.T)


def escape_rate(spectrum: ArrayLike) -> float:
    """The rate ρ at which w leaves the origin: the root above 4 max λ of 8 Σ λ_i²/(ρ − 4λ_i) = 1.

    >>> round(escape_rate([0.25] * 4), 9)
    3.0
    """
    from scipy.optimize import brentq

    values = _unit_trace(spectrum)
    top = values.max()
    bracket = 4 * top + 4 * top**2, 4 * top + 16 * (values @ values)
    return float(brentq(lambda rate: 8 * np.sum(values**2 / (rate - 4 * values)) - 1, *bracket, xtol=1e-300))


def tail_error(spectrum: ArrayLike, times: ArrayLike) -> Floats:
    """Σ λ_i exp(−16 λ_i t): the late value of (w − w*)ᵀQ(w − w*) from a small start, if λ has a long tail.

    >>> tail_error([0.5, 0.5], [0, 1 / 8]).round(3)
    array([1.   , 0.368])
    """
    values, times = _unit_trace(spectrum), array("times", times, None)
    non_negative(times=times)
    errors: Floats = np.exp(-16 * np.outer(times, values)) @ values
    return errors


def _unit_trace(spectrum: ArrayLike) -> Floats:
    values = array("spectrum", spectrum, None)
    positive(spectrum=values)
    if abs(values.sum() - 1) > 1e-9:
        raise ValueError(f"spectrum sums to {values.sum():g}; divide it by its sum, so that w*ᵀQw* = 1")
    return values
