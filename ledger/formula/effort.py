"""The ways a computation gives up, and the count of work that bounds it."""

from typing import Any


class Unknown(Exception):
    """This method cannot tell. More precision, or another method, might."""


class Undefined(Unknown):
    """The expression has no value here. `term` is the part at fault, if one is known."""

    term: Any = None


class Exhausted(Unknown):
    """The allotted work is spent."""


class Divergent(Unknown):
    """A sum, integral or limit provably has no finite value.

    `direction` is 1 or -1 if it provably tends to oo or -oo, and otherwise 0. It is not `bare` inside a
    function, which might make something finite of it.
    """

    def __init__(self, reason: str, direction: int = 0) -> None:
        super().__init__(reason)
        self.direction = direction
        self.bare = True


class Budget:
    """Work is counted, never timed, so that verdicts are reproducible. A unit is about a microsecond."""

    def __init__(self, units: int, parent: "Budget | None" = None) -> None:
        self.left = units
        self.parent = parent

    def spend(self, units: int) -> None:
        self.left -= units
        if self.parent:
            self.parent.spend(units)
        if self.left < 0:
            raise Exhausted("the work limit was reached")
