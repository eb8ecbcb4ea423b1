"""The search for statements about vectors, matrices, functions, random variables and sequences."""

from collections.abc import Sequence

from ledger.formula.refute.protocol import Counterexample, Search, Support


class ObjectSearch(Search):
    def first_look(self) -> Counterexample | None:
        return None

    def thorough(self, links: Sequence[int]) -> Counterexample | None:
        return None

    def support(self, link: int) -> Support:
        return Support()
