"""The three rows of one solution, and the diagram over α = n/d and time."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from learning_dynamics import closure, wishart
from learning_dynamics._arguments import array, positive
from learning_dynamics._arrays import Floats
from learning_dynamics.phases._branches import Phase, Track, follow_law, hessian_laws
from learning_dynamics.phases._sectors import certificate_ratios, checkpoints, clocks, sector_errors

SIDES: tuple[wishart.Side, ...] = ("left", "right")


@dataclass(frozen=True)
class Column:
    """The sectors and the fresh spectrum at one α."""

    sample_ratio: float
    times: Floats
    errors: Floats  # as from `sector_errors`
    clocks: dict[int, float]
    fresh: dict[wishart.Side, Track]


@dataclass(frozen=True)
class Rows(Column):
    """The paper's three rows: a `Column`, with the certificate and the spectrum on the training data."""

    ratios: Floats  # as from `certificate_ratios`
    same_data: dict[wishart.Side, Track]


@dataclass(frozen=True)
class Diagram:
    """A `Column` for each α, in rising order."""

    columns: tuple[Column, ...]

    @property
    def sample_ratios(self) -> Floats:
        return np.array([each.sample_ratio for each in self.columns])

    def weights(self, side: wishart.Side) -> Floats:
        """The teacher weight on one side, with a row for each α and a column for each time."""
        return np.array([each.fresh[side].weights for each in self.columns])

    def phases(self, side: wishart.Side) -> dict[float, Phase]:
        """The phase on one side, by α."""
        return {each.sample_ratio: each.fresh[side].phase for each in self.columns}

    def boundaries(self, side: wishart.Side) -> list[tuple[float, float]]:
        """The neighbouring values of α between which that phase changes."""
        phases = self.phases(side)
        return [(low, high) for low, high in pairwise(phases) if phases[low] != phases[high]]


def column(
    solution: closure.Solution, *, every: int = 10, branches: int = 1, contacts: bool = True
) -> Column:
    """The sector errors, their clocks and both ends of the fresh spectrum. The options are `follow`'s.

    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> column(solution).fresh["left"].weights[:2].round(1)
    array([0.7, 0.6])
    """
    times, laws = checkpoints(solution, every), hessian_laws(solution, same_data=False)
    return Column(
        sample_ratio=solution.problem.sample_ratio,
        times=np.array(times, dtype=float),
        errors=sector_errors(solution, times),
        clocks=clocks(solution, every=every),
        fresh={side: follow_law(laws, times, side, branches, contacts) for side in SIDES},
    )


def rows(solution: closure.Solution, *, every: int = 10, branches: int = 1, contacts: bool = True) -> Rows:
    """All three of the paper's rows, on fresh inputs and on the training data. The options are `follow`'s.

    >>> problem = replace(closure.preset("gd"), steps=10)
    >>> found = rows(closure.solve(problem, rng=np.random.default_rng(0), points=2048))
    >>> found.errors.shape, found.ratios.shape, found.same_data["left"].times
    ((2, 3), (2, 3), array([ 0., 10.]))
    """
    times, laws = checkpoints(solution, every), hessian_laws(solution, same_data=True)
    return Rows(
        **vars(column(solution, every=every, branches=branches, contacts=contacts)),
        ratios=certificate_ratios(solution, times),
        same_data={side: follow_law(laws, times, side, branches, contacts) for side in SIDES},
    )


def diagram(
    problem: closure.Problem,
    sample_ratios: Sequence[float],
    *,
    rng: np.random.Generator,
    points: int = 4096,
    every: int = 10,
    branches: int = 1,
    contacts: bool = True,
    mapper: Callable[[Callable[[float], Column], Iterable[float]], Iterable[Column]] = map,
) -> Diagram:
    """Solve `problem` at each α of `sample_ratios`, on the same `points` quadrature points.

    `every`, `branches` and `contacts` are as in `follow`. The columns are independent: for `mapper`, pass an
    executor's `map` to compute them in parallel, with the same result.

    >>> problem = replace(closure.preset("gd"), steps=10)
    >>> diagram(problem, [2, 8], rng=np.random.default_rng(0), points=1024).boundaries("left")
    [(2.0, 8.0)]
    """
    ratios = np.unique(array("sample_ratios", sample_ratios, None))
    positive(sample_ratios=ratios)
    options = {"every": every, "branches": branches, "contacts": contacts}
    solve = partial(_solve_column, problem, rng.spawn(1)[0], points, options)
    return Diagram(tuple(mapper(solve, ratios.tolist())))


def _solve_column(
    problem: closure.Problem, rng: np.random.Generator, points: int, options: dict[str, Any], alpha: float
) -> Column:
    solution = closure.solve(
        replace(problem, sample_ratio=alpha), rng=deepcopy(rng), points=points, compress=True
    )
    return column(solution, **options)
