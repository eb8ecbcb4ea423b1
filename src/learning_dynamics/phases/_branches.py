"""The paper's third row: one end of the Hessian's spectrum, with each branch followed through time."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from itertools import pairwise

import numpy as np

from learning_dynamics import closure, wishart
from learning_dynamics._arguments import count
from learning_dynamics._arrays import Floats
from learning_dynamics.phases._sectors import checkpoints

TEACHER_WEIGHT = 0.1  # a detached branch with less lies along the student's own directions, or is noise
_TOLERANCE = 1e-5  # of an edge: far below the quadrature error
_TIME_TOLERANCE = 0.1  # of a contact, in steps
_SPREAD = 1.5  # of the fresh law's points: it halves the quadrature error of a margin on the right


class Phase(StrEnum):
    """What a branch does within the steps that were solved."""

    ABSENT = "absent"  # it is never a teacher branch
    TRANSIENT = "transient"  # it is one at some time, but not at the last step
    PERSISTENT = "persistent"  # it is one at the last step


@dataclass(frozen=True)
class Contact:
    """A time at which a branch meets the edge."""

    time: float
    detaches: bool  # else it is absorbed


@dataclass(frozen=True)
class Branch:
    """One ordered eigenvalue of the Schur kernel, at each time of its `Track`.

    Two branches repel where they would cross, so the one of a given rank is continuous in time.
    """

    margins: Floats  # how far it is past its threshold: positive while it is detached
    locations: Floats  # its eigenvalue of the Hessian, and NaN while it is in the bulk
    weights: Floats  # its eigenvector's squared weight on the teacher, and 0 while it is in the bulk
    contacts: tuple[Contact, ...]

    @property
    def phase(self) -> Phase:
        """A teacher branch is one that is detached, with a teacher weight of at least 0.1."""
        aligned = self.weights >= TEACHER_WEIGHT
        return Phase.PERSISTENT if aligned[-1] else Phase.TRANSIENT if aligned.any() else Phase.ABSENT


@dataclass(frozen=True)
class Track:
    """One end of the spectrum through training."""

    times: Floats
    edges: Floats  # of the bulk as d → ∞, so with the rare blocks
    sampled_edges: Floats  # without them: nearer to what a network of moderate d shows
    branches: tuple[Branch, ...]  # outermost first

    @property
    def weights(self) -> Floats:
        """The largest teacher weight among the branches, at each time."""
        return np.asarray(np.max([branch.weights for branch in self.branches], axis=0))

    @property
    def phase(self) -> Phase:
        """That of the longest-lived teacher branch."""
        return max((branch.phase for branch in self.branches), key=list(Phase).index)


def follow(
    solution: closure.Solution,
    side: wishart.Side,
    *,
    same_data: bool = False,
    every: int = 10,
    branches: int = 1,
    contacts: bool = True,
) -> Track:
    """Follow the outermost `branches` on one `side` of the fresh Hessian, or of the `same_data` one.

    The spectrum is solved `every` so many steps. Where a margin changes sign between two of them, its root in
    time is a contact, unless `contacts` is off. A branch that comes and goes between two of them is missed.
    Past about 30 steps, solve with `compress=True`: the same-data kernel otherwise has spurious roots.

    >>> solution = closure.solve(closure.preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> first, second = follow(solution, "left", branches=2).branches
    >>> print(first.phase, second.phase, [contact.detaches for contact in second.contacts])
    persistent transient [False]
    """
    return follow_law(
        hessian_laws(solution, same_data), checkpoints(solution, every), side, branches, contacts
    )


def hessian_laws(solution: closure.Solution, same_data: bool) -> Callable[[float], closure.HessianLaw]:
    """The Hessian's law as a function of time. Both ends of the spectrum can share it."""
    if same_data:
        return cache(partial(closure.same_data_law, solution))
    return cache(partial(closure.fresh_law, solution, points=len(solution.inputs), spread=_SPREAD))


def follow_law(
    law_at: Callable[[float], closure.HessianLaw],
    times: list[int],
    side: wishart.Side,
    branches: int,
    contacts: bool,
) -> Track:
    count("branches", branches)

    def end_at(t: float, limit: int) -> closure.SpectrumEnd:
        return closure.predict(law_at(t), side, limit=limit, rare=True, tolerance=_TOLERANCE)

    ends: dict[float, closure.SpectrumEnd] = {t: end_at(t, branches) for t in times}
    if branches > len(ends[0].margins):
        raise ValueError(f"this network has {len(ends[0].margins)} branches to follow, not {branches}")

    def margin(rank: int, t: float) -> float:
        return float((ends.get(t) or end_at(t, 0)).margins[rank])

    def branch(rank: int) -> Branch:
        return Branch(
            margins=np.array([end.margins[rank] for end in ends.values()]),
            locations=np.array([_entry(end.outliers, rank, np.nan) for end in ends.values()]),
            weights=np.array([_entry(end.overlaps, rank, 0.0) for end in ends.values()]),
            contacts=_contacts(partial(margin, rank), times) if contacts else (),
        )

    return Track(
        times=np.array(times, dtype=float),
        edges=np.array([end.far_edge for end in ends.values()]),
        sampled_edges=np.array([end.edge for end in ends.values()]),
        branches=tuple(map(branch, range(branches))),
    )


def _entry(values: Floats, rank: int, missing: float) -> float:
    return float(values[rank]) if rank < len(values) else missing


def _contacts(margin: Callable[[float], float], times: list[int]) -> tuple[Contact, ...]:
    from scipy.optimize import brentq

    return tuple(
        Contact(float(brentq(margin, before, after, xtol=_TIME_TOLERANCE)), detaches=margin(after) > 0)
        for before, after in pairwise(times)
        if (margin(before) > 0) != (margin(after) > 0)
    )
