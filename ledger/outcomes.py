"""The ledger's vocabulary: what a paper says, what a run found, and how strong the finding is."""

from collections.abc import Iterable
from typing import Literal, get_args

Status = Literal["proved", "imported", "conditional", "empirical"]
Verdict = Literal[
    "holds",
    "holds-if",
    "open",
    "refuted",
    "undermined",
    "inconclusive",
    "vacuous",
    "error",
    "unchecked",
    "outdated",
]
Outcome = Literal["refuted", "error", "vacuous", "inconclusive", "passed"]
Grade = Literal["exact", "certified", "computed", "numeric", "sampled", "statistical", "replayed", "tested"]
Trust = Literal["kernel", "rules", "z3", "lean", "code"]  # what a guarantee rests on
OutsideKind = Literal["data", "command", "notebook", "lean"]  # checks with no Python of the user's
Kind = Literal["symbolic", "numeric", "randomized", "replay", "formula", "pytest", OutsideKind]

STATUSES: tuple[Status, ...] = get_args(Status)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)  # worst first
GRADES: tuple[Grade, ...] = get_args(Grade)  # strongest first
OUTSIDE_KINDS: tuple[OutsideKind, ...] = get_args(OutsideKind)
GUARANTEES: tuple[Grade, ...] = ("exact", "certified")
HOLDING: tuple[Verdict, ...] = ("holds", "holds-if")
EXPECTABLE: tuple[Verdict, ...] = ("refuted", "undermined", "inconclusive", "unchecked")
MAX_SEED = 2**53  # every reader of JSON keeps it exactly


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=OUTCOMES.index)


def weakest(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=GRADES.index)
