"""What an oracle answers."""

from typing import NamedTuple

from ledger.formula.calculus.evaluate import Place
from ledger.outcomes import Grade, Trust


class Proof(NamedTuple):
    how: str  # completes "Proved ..."
    grade: Grade
    trust: Trust


class Objection(NamedTuple):
    """A point at which the oracle thinks that the link may not hold. It is not confirmed."""

    place: Place
