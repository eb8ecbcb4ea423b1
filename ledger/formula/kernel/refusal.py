"""How the kernel says no."""

from ledger.formula.language.terms import Node


class Rejected(Exception):
    """A step does not follow. This says nothing about whether its claim is true."""


class Unproved(Rejected):
    """A step needs `claim`, which is not evident where the step stands."""

    def __init__(self, claim: Node) -> None:
        super().__init__("a step needs a fact that has not been shown")
        self.claim = claim
