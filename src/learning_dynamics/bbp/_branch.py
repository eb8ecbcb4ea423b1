"""Two independent labels for an outlier branch: its pattern in time, and the type of each contact."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import floats

Pattern = Literal["absent", "persistent", "transient"]
ContactKind = Literal["continuous", "discontinuous", "unresolved"]

_OFFSETS = (1e-3, 1e-5, 1e-7)  # from a contact, in steps of the grid


@dataclass(frozen=True)
class Spike:
    """A detached top eigenvalue, and its unit eigenvector's squared overlap with the teacher."""

    location: float
    overlap: float


@dataclass(frozen=True)
class Contact:
    """A time at which the branch meets the edge."""

    time: float
    detaches: bool  # False if it is reabsorbed
    kind: ContactKind
    overlap: float  # on the detached side, 1e-7 grid steps away: the jump, if there is one


@dataclass(frozen=True)
class Branch:
    pattern: Pattern
    contacts: tuple[Contact, ...]


def require_strength(strength: float) -> None:
    if not 0 <= strength < np.inf:
        raise ValueError(f"strength must be finite and not negative, not {strength}.")


def _kind(far: float, near: float, nearest: float) -> ContactKind:
    if nearest < near / 2 < far / 4:
        return "continuous"
    return "discontinuous" if abs(nearest - near) < 0.01 * nearest else "unresolved"


def classify(margin: Callable[[float], float], overlap: Callable[[float], float], times: ArrayLike) -> Branch:
    """Label the branch that is detached exactly where `margin(t)` > 0, and has `overlap(t)` there.

    It is absent if it is detached at none of `times`, persistent if it is detached at the last, and
    transient otherwise. Contacts are located between neighbouring times, so two in one step are missed.
    The overlap is read 1e-3, 1e-5 and 1e-7 steps from a contact. The contact is continuous if the overlap
    more than halves both times, discontinuous if it has settled to 1%, and otherwise unresolved.

    >>> branch = classify(lambda t: 1 - abs(t - 2), lambda t: 0.4, [0, 1.5, 4])
    >>> branch.pattern, [(round(contact.time, 9), contact.kind) for contact in branch.contacts]
    ('transient', [(1.0, 'discontinuous'), (3.0, 'discontinuous')])
    """
    from scipy.optimize import brentq

    grid = floats("times", times)
    if grid.ndim != 1 or len(grid) < 2 or (np.diff(grid) <= 0).any():
        raise ValueError("times must be two or more numbers in increasing order.")
    detached = floats("The margin", [margin(time) for time in grid]) > 0
    contacts = []
    for index in np.flatnonzero(detached[1:] != detached[:-1]):
        step, detaches = grid[index + 1] - grid[index], bool(detached[index + 1])
        time = brentq(margin, grid[index], grid[index + 1], xtol=1e-13 * step)
        beside = [time + (offset if detaches else -offset) * step for offset in _OFFSETS]
        overlaps = floats("The overlap", [overlap(t) if margin(t) > 0 else 0 for t in beside])
        contacts.append(Contact(time, detaches, _kind(*overlaps), float(overlaps[-1])))
    return Branch(
        "persistent" if detached[-1] else "transient" if detached.any() else "absent", tuple(contacts)
    )
