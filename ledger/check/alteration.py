"""Whether a value that a check took from `ev.reported` was really checked.

Nothing follows a number through the user's arithmetic. So the check runs again as if the paper had printed
other numbers, and its comparisons show which ones matter.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from ledger.check.operands import library_of
from ledger.records import Value

_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn")
_MANTISSA = re.compile(r"(?<![\d.,eE^])(?<![eE{^][-+])(?<!\^\{)(?!10\^)(?:\d[\d,]*(?:\.\d+)?|\.\d+)")


class _Side(NamedTuple):
    digest: int
    typed_numbers: frozenset[float]  # the reported ones among its elements


class _Call(NamedTuple):
    left: _Side
    right: _Side
    failed: bool


class Transcript:
    """What one run of a check compared, under one set of reported values."""

    def __init__(self, typed: Mapping[str, str]) -> None:
        self.typed = typed
        self.values: dict[str, Value] = {}
        self._calls: dict[object, list[_Call]] = {}

    def note(self, place: object, left: Any, right: Any, *, failed: bool) -> None:
        self._calls.setdefault(place, []).append(_Call(self._side(left), self._side(right), failed))

    def _side(self, operand: Any) -> _Side:
        elements = list(_elements(operand))
        return _Side(hash(repr(elements)), self._typed_numbers.intersection(elements))

    @cached_property
    def _typed_numbers(self) -> frozenset[float]:
        return frozenset(number for typed in self.typed.values() for number in _readings(typed))

    def paired(self, other: "Transcript") -> Iterator[tuple[object, _Call, _Call]]:
        for place, calls in self._calls.items():
            for count, pair in enumerate(zip(calls, other._calls.get(place, ()), strict=False)):
                yield (place, count), *pair


def _elements(operand: Any) -> Iterator[float | str]:
    if isinstance(operand, Mapping):
        operand = list(operand.items())
    elif hasattr(operand, "tolist") or (hasattr(operand, "__array__") and library_of(operand) != "sympy"):
        operand = (operand if hasattr(operand, "tolist") else operand.__array__()).tolist()
    if isinstance(operand, list | tuple | set | frozenset):
        for item in operand:
            yield from _elements(item)
        return
    try:
        yield float(operand)
    except (TypeError, ValueError):
        yield str(operand)
    except OverflowError:
        yield hash(operand)


def _readings(typed: str) -> set[float]:
    with suppress(ValueError):
        number = float(typed.strip("<>=% "))
        return {number, number / 100} if "%" in typed else {number}
    return set()


def _nudged(digits: str) -> str:
    return digits[:-1] + str(int(digits[-1]) + (3 if digits[-1] < "7" else -3))


def _enlarged(digits: str) -> str:
    whole, point, fraction = digits.replace(",", "").partition(".")
    return f"{2 * int(whole or 0) + 1 + int(fraction[-1:] or 0)}{point}{fraction}"


def _altered(typed: Mapping[str, str], names: Iterable[str], change: Callable[[str], str]) -> dict[str, str]:
    altered = dict(typed)
    for name in names:
        text = _MANTISSA.sub(
            lambda match: change(match[0].rstrip(",")) + "," * (match[0][-1] == ","), typed[name]
        )
        altered[name] = text if text != typed[name] else f"not {text}"
    return altered


class Alterations:
    """`rerun(values, afresh)` runs the check again. `afresh` imports the user's modules again first."""

    def __init__(
        self, first: Transcript, looked_up: set[str], rerun: Callable[[Mapping[str, str], bool], Transcript]
    ) -> None:
        self._first, self._rerun = first, rerun
        self._wrote = False
        sys.addaudithook(self._see)
        self._nudged = rerun(_altered(first.typed, looked_up, _nudged), False)

    def _see(self, event: str, args: tuple[Any, ...]) -> None:
        if event in _STARTS_A_PROGRAM or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            self._wrote = True

    def undo(self) -> None:
        """No file that the check writes may be left with numbers that the paper never printed."""
        if self._wrote:
            self._rerun(self._first.typed, True)

    def compared(self, names: set[str]) -> set[str]:
        """Those of `names` on which some comparison depends."""
        plain = self._handed_over() & names
        rest = names - plain
        if len(rest) > 1 and not self._matters(rest, jointly=True):
            return plain
        return plain | {name for name in sorted(rest) if self._matters({name})}

    def echo(self, names: set[str]) -> str | None:
        """One of `names` whose replay follows the paper's number, whatever that is."""
        for name in sorted(names):
            if name in self._nudged.values and not _follows(name, self._first, self._nudged):
                continue
            base, again = self._baselines
            if base.values.get(name) == again.values.get(name) and _follows(name, base, self._with({name})):
                return name
        return None

    def _handed_over(self) -> set[str]:
        """The usual case, which the one rerun settles: the number itself stands on one side."""
        before, after = self._first.typed, self._nudged.typed
        owners: dict[float, list[str]] = {}
        for name, typed in after.items():
            for number in _readings(typed):
                owners.setdefault(number, []).append(name)
        found = set()
        for _, old, new in self._first.paired(self._nudged):
            if (old.left.digest == new.left.digest) == (old.right.digest == new.right.digest):
                continue
            was, now = (old.right, new.right) if old.left.digest == new.left.digest else (old.left, new.left)
            for number in now.typed_numbers:
                name, *namesakes = owners[number]
                if (
                    not namesakes
                    and before[name] != after[name]
                    and _readings(before[name]) & was.typed_numbers
                ):
                    found.add(name)
        return found

    @cached_property
    def _baselines(self) -> tuple[Transcript, Transcript]:
        """Two, since a side that moves by itself, as a timing does, shows nothing."""
        return self._rerun(self._first.typed, True), self._rerun(self._first.typed, True)

    def _with(self, names: set[str], change: Callable[[str], str] = _nudged) -> Transcript:
        return self._rerun(_altered(self._first.typed, names, change), True)

    def _matters(self, names: set[str], *, jointly: bool = False) -> bool:
        """Where both sides move, as a number compared with itself does, the comparison has to fail."""
        base, again = self._baselines
        steady = {
            call: (a.left.digest == b.left.digest, a.right.digest == b.right.digest)
            for call, a, b in base.paired(again)
        }
        for change in (_nudged, _enlarged):
            for call, old, new in base.paired(self._with(names, change)):
                left, right = steady.get(call, (False, False))
                moved = int(left and old.left.digest != new.left.digest)
                moved += right and old.right.digest != new.right.digest
                if moved == 1 or (moved and (jointly or (new.failed and not old.failed))):
                    return True
        return False


def _follows(name: str, before: Transcript, after: Transcript) -> bool:
    old, new = before.values.get(name), after.values.get(name)
    return bool(old and new and new.get("matches") and new["replayed"] != old["replayed"])
