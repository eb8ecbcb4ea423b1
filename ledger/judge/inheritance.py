"""Ids that claims hand down to those that use them. Each list is cut, so that a report grows linearly."""

from collections.abc import Sequence

MOST_LISTED = 20


class Inheritance:
    def __init__(self) -> None:
        self._listed: dict[str, list[str]] = {}
        self._whole: dict[str, int] = {}  # as a set of bits, which keeps the count exact and cheap
        self._positions: dict[str, int] = {}

    def add(self, heir: str, own: Sequence[str], supports: Sequence[str]) -> tuple[list[str], int]:
        """The ids to list for `heir`, its own first, and how many more it inherits."""
        listed, whole = dict.fromkeys(own), 0
        for name in own:
            whole |= 1 << self._positions.setdefault(name, len(self._positions))
        length = max(len(listed), MOST_LISTED)
        for support in supports:
            if support in self._whole:
                whole |= self._whole[support]
                listed.update(dict.fromkeys(self._listed[support][:MOST_LISTED]))
        names = list(listed)[:length]
        if names:
            self._listed[heir], self._whole[heir] = names, whole
        return names, whole.bit_count() - len(names)
