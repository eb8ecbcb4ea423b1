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
    needs_control: bool = False  # it is vacuous, unless the check has a control
    width: tuple[Any, ...] = ()  # of the tolerance: a control must have failed at one as wide, in each part
    digits: int | None = None
    trusts: tuple[Trust, ...] = ()  # what decided it, beyond arithmetic
    of_truths: bool = False  # both sides are truth values


EMPTY = Finding(
    "vacuous", detail="there are no elements to compare. Check what built them, or compare `len`.", cases=0
)
SELF_COMPARISON = Finding(
    "vacuous", detail="an array is compared with itself. Reach one side by an independent route."
)
OWN_MEAN = Finding(
    "vacuous", detail="the samples are compared with their own mean. Predict it by an independent route."
)


class Refuted(AssertionError):
    """A comparison failed. It is on record, whether or not this is caught."""


class Unusable(ValueError):
    """A comparison cannot be made as written."""


class GaveUp(BaseException):
    """The check called `inconclusive`."""
