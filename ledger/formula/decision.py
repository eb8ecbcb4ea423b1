"""What the formula check returns."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ledger.outcomes import Grade, Outcome, Trust
from ledger.records import Lemma


class LinkResult(NamedTuple):
    result: Literal["proved", "evidence", "refuted", "undecided"]
    how: str = ""  # "by a sum of squares", "at 400 points"


@dataclass(frozen=True)
class Decision:
    """`message` says how it was decided, or why not; `witness` gives a refutation's point and both values.

    `cases` counts the points tried, and `digits` the fewest digits to which two sides were seen to agree.
    """

    outcome: Outcome
    grade: Grade | None = None
    message: str = ""
    witness: str = ""
    cases: int = 0
    digits: int | None = None
    trusts: tuple[Trust, ...] = ()  # what a guarantee rests on
    links: tuple[LinkResult, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    certificate: Any = None  # of the links that the kernel proved, if there is a guarantee
    witness_tex: tuple[str, ...] = ()
    mend: str = ""  # to paste, as in "given: [r != 1]"
