"""Gaps between the bands of the support."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from learning_dynamics.wishart._dyson import HAIR, resolvent
from learning_dynamics.wishart._ends import approach, edges
from learning_dynamics.wishart._law import BlockLaw
from learning_dynamics.wishart._real_axis import MAX_STEPS, Solution, land

_ZOOMS = 4
_ZOOM_POINTS = 15  # each zoom is eight times finer than the last


@dataclass(frozen=True)
class Gap:
    """An open interval without spectrum, between two parts of the support."""

    low: float
    high: float
    mass_below: float  # the share of the eigenvalues to its left


def _search(law: BlockLaw, low: float, high: float, points: int, zooms: int) -> Solution | None:
    """A solution in some gap: at a point of the grid, or else near a dip of the density."""
    grid = np.linspace(low, high, points + 2)
    above = resolvent(law, grid[1:-1] + 1j * HAIR * law.scale)
    height = np.trace(above.imag, axis1=1, axis2=2)
    landings = (land(law, grid[index + 1], above[index]) for index in np.argsort(height))
    padded = np.pad(height, 1, constant_values=np.inf if zooms < _ZOOMS else 0)  # a band's ends are no dips
    dips = np.flatnonzero((height <= padded[:-2]) & (height <= padded[2:]))
    closer = (_search(law, grid[dip], grid[dip + 2], _ZOOM_POINTS, zooms - 1) for dip in dips if zooms)
    return next(filter(None, chain(landings, closer)), None)


def _gaps_between(law: BlockLaw, low: float, high: float, points: int) -> list[Gap]:
    inside = _search(law, low, high, points, _ZOOMS) if high - low > HAIR * law.scale else None
    if inside is None:
        return []
    start, end = (float(approach(inside, limit, MAX_STEPS).z) for limit in (low, high))
    gap = Gap(start, end, inside.mass_below)
    return [*_gaps_between(law, low, start, points), gap, *_gaps_between(law, end, high, points)]


def gaps(law: BlockLaw, *, points: int = 100) -> tuple[Gap, ...]:
    """The gaps between the two outer edges, from left to right. Atoms of weight zero are ignored.

    Each band is searched on a grid of `points`, and 4,096 times more finely around each dip of the
    density. A gap that falls between grid points and leaves no dip is missed: raise `points` to look closer.

    >>> (gap,) = gaps(BlockLaw([1], alpha=0.25))  # three quarters of the mass sit at zero
    >>> round(gap.high, 11), gap.mass_below
    (1.0, 0.75)
    """
    if points < 3:
        raise ValueError(f"points must be at least 3, not {points}.")
    present = law.weights > 0
    law = BlockLaw(law.atoms[present], weights=law.weights[present], alpha=law.alpha)
    return tuple(_gaps_between(law, *edges(law), points))
