"""`reproduces` and `ranges`: replayed values against the paper's, at the precision that it printed."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ledger.check.finding import EMPTY, Finding, Unusable
from ledger.check.operands import library_of, operand, shown
from ledger.check.scalars import brief, numbers
from ledger.check.statistical import real_array
from ledger.printed import Number, UnreadableNumber, read_value, slip_of_scale
from ledger.records import Value

_MOST_SAMPLES_KEPT = 200


class ReportedValues(Mapping[str, str]):
    """A claim's `reported` values, which remember the ones that were looked up."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values
        self.looked_up: set[str] = set()

    def __getitem__(self, name: str) -> str:
        value = self._values[name]
        self.looked_up.add(name)
        return value

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def peek(self, name: str) -> str:
        if name not in self._values:
            known = ", ".join(self._values) or "nothing"
            raise Unusable(f"the claim reports no value named {name!r}. It reports {known}.")
        return self._values[name]


def _printed(typed: str) -> tuple[Number, ...]:
    try:
        return read_value(typed)
    except UnreadableNumber as error:
        raise Unusable(f"the reported value {error}") from None


def _fraction(number: Any) -> Fraction:
    """A float counts as the decimal that it prints as, so that 0.1 meets the bound '<=0.1'."""
    if isinstance(number, complex) or library_of(number) == "flint" or hasattr(number, "_mpc_"):
        raise Unusable(f"{shown(number)} is not a real number.")
    return Fraction(number) if isinstance(number, int | Fraction) else Fraction(str(number))


def reproduces(name: str, typed: str, value: Any) -> tuple[Finding, Value]:
    slip = ""
    if isinstance(value, str):
        same, replayed, margin = value == typed, value, "the same text"
    else:
        printed, (side, _) = _printed(typed), numbers(operand(value))
        if len(side.shape) > 1 or side.size != len(printed) or (side.shape and len(printed) == 1):
            raise Unusable(
                f"`reproduces` takes one number, not the shape {side.shape}. For many, use `ranges`."
                if len(printed) == 1
                else f"{name} is reported as {typed}, which is {len(printed)} numbers. Give a tuple of them."
            )
        exact = [_fraction(number) for number in side.scalars()]
        same, slip = all(map(Number.admits, printed, exact)), slip_of_scale(printed, exact)
        replayed = ", ".join(shown(float(n) if isinstance(n, Fraction) else n) for n in side.scalars())
        is_rounded = len(printed) == 1 and not printed[0].bound
        margin = f"{replayed} against {typed}" + (f" ± {brief(printed[0].half_unit)}" if is_rounded else "")
    witness = f"{name} is reported as {typed}, and the replay gives {replayed}{slip}"
    finding = Finding("passed" if same else "refuted", "replayed", "" if same else witness, margin=margin)
    return finding, {"name": name, "reported": typed, "replayed": replayed, "matches": same}


def ranges(name: str, typed: str, samples: Any, censored: Any) -> tuple[Finding, Value | None]:
    printed, *others = _printed(typed)
    if others:
        raise Unusable(f"`ranges` places one number among the replays, and {name} is reported as {typed}.")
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
