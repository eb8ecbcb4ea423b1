"""What `decide` asks of a search, and what a search may report. Links are counted from 0."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ledger.formula.language.statement import Statement


class Counterexample(NamedTuple):
    """An allowed point at which a link is false. Both are confirmed in exact or ball arithmetic."""

    link: int
    reason: str  # "The inequality fails"
    text: str  # "at n = 3: left = 9, right = 8", in the author's symbols
    tex: tuple[str, ...]  # an equation for each symbol and side
    exact: bool  # or else it was confirmed by balls
    remedies: tuple[str, ...] = ()  # usual hypotheses that this point breaks, such as "x >= 0", best first


class Valueless(NamedTuple):
    """An allowed point at which a link certainly has no value. Never reported under `defined`."""

    link: int
    cause: str  # "division by zero"
    text: str  # "at r = 1", or "" if there is no symbol
    given: str = "defined"  # a hypothesis that excludes it, such as "r != 1"


class Support(NamedTuple):
    """The evidence for one link that no counterexample was found to."""

    points: int = 0  # at which it was seen to hold
    shortfall: str = "It was tried nowhere."  # a sentence on why that is not enough, or "" if it is
    doubt: str = ""  # a sentence on a sign that it is false. It also blocks an oracle's guarantee.
    scope: str = ""  # such as "of sizes 1 to 6"
    skipped: int = 0  # points that could not be evaluated
    digits: int | None = None  # the fewest to which two sides were seen to agree
    estimated: bool = False  # some value was an estimate, and no enclosure


class Search(ABC):
    """The search of one statement. Its work is counted, so it always finds the same.

    `allowed` says that a point was shown, exactly or by balls, to meet every fact and hypothesis, and under
    `defined` to give every link a value. No guarantee is given without one. `seems_allowed` says that a
    point met the hypotheses and was not shown to lack a value, which is enough for evidence. `impossible` is
    a sentence on why there is no such point, if that is known.
    """

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.allowed = self.seems_allowed = False
        self.impossible = ""
        self.valueless: Valueless | None = None
        self.cases = 0  # points tried

    @abstractmethod
    def first_look(self) -> Counterexample | None:
        """Try every link at an allowed point or a few, for less than a quick proof costs."""

    @abstractmethod
    def thorough(self, links: Sequence[int]) -> Counterexample | None:
        """Search these links, after `first_look`. After a find, it may be called for the earlier links."""

    @abstractmethod
    def support(self, link: int) -> Support:
        """The evidence that `thorough` left."""
