"""What the runner and a worker say to each other, each as one line of JSON."""

from typing import Any, Literal, TypedDict

from ledger.records import CheckResult
from ledger.run.trials import Reach


class Request(TypedDict):
    """A job, as a worker gets it."""

    form: str
    target: str
    module: str  # to import first, or ""
    options: Any  # the other keys of the check's form
    reported: dict[str, str]
    handed: dict[str, str] | None  # packed shared values. None computes them in place.
    preload: tuple[str, ...]
    seed: int  # the run's
    own_seed: int
    origin: str  # see `Context`
    fault: tuple[Any, ...] | None  # the fields of a `Fault`


class Reply(TypedDict, total=False):
    """It has exactly one key."""

    result: CheckResult
    results: list[CheckResult]  # of a bundle of formulas
    value: str  # a packed shared value
    needs: str  # the request for one
    failure: str


class Noted(TypedDict):
    """The fields of an `Inputs`."""

    read: dict[str, str]
    unobservable: str | None
    changed: list[str]
    blind_since: float | None


class Loaded(TypedDict):
    """The libraries, or the check's module, have been imported."""

    event: Literal["loaded"]
    level: Literal["template", "host"]
    inputs: Noted


class Replied(TypedDict):
    event: Literal["replied"]
    reply: Reply
    inputs: Noted | None  # None from the formulas' worker, which reads nothing and does not end
    reach: Reach | None
    variables: dict[str, str]  # those that a failed check set itself, whose values are not to be shown


class Ended(TypedDict):
    event: Literal["ended"]
    level: Literal["host", "check"]
    status: int  # negative for a signal
    peak_kb: int
    strays: bool  # it left a process running


Message = Loaded | Replied | Ended
