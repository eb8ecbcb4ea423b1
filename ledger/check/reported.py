"""`reproduces` and `ranges`: replayed values against the paper's, at the precision that it printed."""

import math
import operator
import re
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ledger.check.finding import EMPTY, Finding, Unusable
from ledger.check.operands import library_of, operand, shown
from ledger.check.scalars import brief, numbers
from ledger.check.statistical import real_array
from ledger.records import Value

_MOST_SAMPLES_KEPT = 200
_BOUNDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SPELLINGS = str.maketrans({"−": "-", "≥": ">=", "≤": "<=", " ": "", "\xa0": "", "\u2009": "", "\u202f": ""})
_NUMBER = re.compile(r"([<>]=?)?([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?)(%?)")


class ReportedValues(Mapping[str, str]):
    """A claim's `reported` values, which remember the ones that were looked up, and those compared."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values
        self.looked_up: set[str] = set()
        self.used: set[str] = set()

    def __getitem__(self, name: str) -> str:
        value = self._values[name]
        self.looked_up.add(name)
        return value

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def items(self) -> ItemsView[str, str]:
        return self._values.items()

    def values(self) -> ValuesView[str]:
        return self._values.values()

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def peek(self, name: str) -> str:
        if name not in self._values:
            known = ", ".join(self._values) or "nothing"
            raise Unusable(f"the claim reports no value named {name!r}. It reports {known}.")
        return self._values[name]


class _Printed(NamedTuple):
    value: Fraction
    half_unit: Fraction
    bound: str | None

    @classmethod
    def parse(cls, typed: str) -> "_Printed":
        match = _NUMBER.fullmatch(typed.translate(_SPELLINGS))
        if not match:
            raise Unusable(
                f"the reported value {typed!r} is not a number. Write it with a decimal point and no commas, "
                "as in 1200, 0.000390, 3.9e-4, 12% or '>1200'."
            )
        unit = Fraction(1, 100) if match[3] else 1
        number = Decimal(match[2])
        return cls(
            Fraction(number) * unit, Fraction(10) ** int(number.as_tuple().exponent) * unit / 2, match[1]
        )

    def admits(self, value: Fraction) -> bool:
        if self.bound:
            return bool(_BOUNDS[self.bound](value, self.value))
        return abs(value - self.value) <= self.half_unit


def _fraction(number: Any) -> Fraction:
    """A float counts as the decimal that it prints as, so that 0.1 meets the bound '<=0.1'."""
    if isinstance(number, complex) or library_of(number) == "flint" or hasattr(number, "_mpc_"):
        raise Unusable(f"{shown(number)} is not a real number.")
    return Fraction(number) if isinstance(number, int | Fraction) else Fraction(str(number))


def reproduces(name: str, typed: str, value: Any) -> tuple[Finding, Value]:
    if isinstance(value, str):
        same, replayed, margin = value == typed, value, "the same text"
    else:
        side, _ = numbers(operand(value))
        if side.shape:
            raise Unusable(
                f"`reproduces` takes one number, not the shape {side.shape}. For many, use `ranges`."
            )
        printed, number = _Printed.parse(typed), side.scalars()[0]
        same = printed.admits(_fraction(number))
        replayed = shown(float(number) if isinstance(number, Fraction) else number)
        margin = f"{replayed} against {typed}" + ("" if printed.bound else f" ± {brief(printed.half_unit)}")
    witness = f"{name} is reported as {typed}, and the replay gives {replayed}"
    finding = Finding("passed" if same else "refuted", "replayed", "" if same else witness, margin=margin)
    return finding, {"name": name, "reported": typed, "replayed": replayed, "matches": same}


def ranges(name: str, typed: str, samples: Any, censored: Any) -> tuple[Finding, Value | None]:
    printed = _Printed.parse(typed)
    replays = _replays(samples, censored)
    if not replays:
        return EMPTY, None
    agreeing = below = above = 0
    for value, is_floor in replays:
        exact = _fraction(value) if math.isfinite(value) else None
        if is_floor:
            past = exact is None or exact >= printed.value + (0 if printed.bound else printed.half_unit)
            agreeing += past and printed.bound in (">", ">=")
            above += past and printed.bound not in (">", ">=")
        elif exact is not None and printed.admits(exact):
            agreeing += 1
        else:
            is_below = printed.bound in (">", ">=") or (not printed.bound and value < printed.value)
            below, above = below + is_below, above + (not is_below)
    seen = sorted(value for value, is_floor in replays if not is_floor)
    ordered = sorted(replays, key=lambda replay: (replay[1], replay[0]))
    middle, middle_is_floor = ordered[len(ordered) // 2]
    median = (
        f"{middle:.6g}"
        if not middle_is_floor
        else f">{middle:.6g}"
        if math.isfinite(middle)
        else "not reached"
    )
    summary = f"{agreeing} of {len(replays)} agree with {name} = {typed} (median {median})"
    return Finding("inconclusive", "replayed", summary, len(replays), summary), {
        "name": name,
        "reported": typed,
        "replayed": median,
        "replays": len(replays),
        "agreeing": agreeing,
        "below": below,
        "above": above,
        "censored": len(replays) - len(seen),
        "samples": _thinned(seen),
    }


def _replays(samples: Any, censored: Any) -> list[tuple[float, bool]]:
    """Each replay's value, and whether it is only a floor. None or infinity was never reached."""
    side = operand(samples)
    floors = [False] * side.size if censored is None else operand(censored).scalars()
    if len(side.shape) != 1 or len(floors) != side.size:
        raise Unusable("`ranges` takes one number a replay and, in `censored`, one flag a replay.")
    unreached = [value is None or value == math.inf for value in side.scalars()]
    values = real_array(
        [0 if never else value for value, never in zip(side.scalars(), unreached, strict=True)]
    )
    return [
        (math.inf, True) if never else (float(value), bool(floor))
        for value, never, floor in zip(values, unreached, floors, strict=True)
    ]


def _thinned(values: list[float]) -> list[float]:
    if len(values) <= _MOST_SAMPLES_KEPT:
        return values
    return [
        values[step * (len(values) - 1) // (_MOST_SAMPLES_KEPT - 1)] for step in range(_MOST_SAMPLES_KEPT)
    ]
