"""What one call of a comparison found, and the ways in which a check ends early."""

from typing import Any, NamedTuple

from ledger.outcomes import Grade, Outcome, Trust


class Finding(NamedTuple):
    outcome: Outcome
    grade: Grade = "exact"
    detail: str = ""  # the witness, or why the comparison shows nothing
    cases: int = 1
    margin: str = ""
    strain: float = 0  # of several calls, the margin with the most strain is the one shown
    tolerance: tuple[tuple[str, float], ...] = ()
    needs_control: bool = False  # it is vacuous, unless a control vouches for it
    width: tuple[Any, ...] = ()  # of the tolerance: a control must have failed at one as wide, in each part
    digits: int | None = None
    trusts: tuple[Trust, ...] = ()  # what decided it, beyond arithmetic
    of_truths: bool = False  # both sides are truth values
    of_flags: bool = False  # both are truth values, zero or one, which any test may have produced
    of_empties: bool = False  # neither has an element


EMPTY = Finding(
    "vacuous", detail="there are no elements to compare. Check what built them, or compare `len`.", cases=0
)
SELF_COMPARISON = Finding(
    "vacuous", detail="a value is compared with itself. Reach one side by an independent route."
)
OWN_MEAN = Finding(
    "vacuous", detail="the samples are compared with their own mean. Predict it by an independent route."
)


class ComparisonFailed(AssertionError):
    """A comparison failed. It is on record, whether or not this is caught."""


class Unusable(ValueError):
    """A comparison cannot be made as written."""


class ChangedLibrary(Unusable):
    """A library lacks an internal that the ledger relies on, where it has no public interface."""

    def __init__(self, library: str, task: str) -> None:
        super().__init__(
            f"this version of {library} has changed, and the ledger cannot {task}. "
            f"Upgrade claim-ledger, or install an earlier {library}."
        )


class GaveUp(BaseException):
    """The check called `inconclusive`."""
