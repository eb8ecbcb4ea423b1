"""The paper's numbers beside their replays, with a histogram that shows where each one falls."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from ledger.records import Entry, Value

WIDTH, HEIGHT, BINS = 200, 24, 25
_LOGARITHMIC_ABOVE = 100  # the ratio of the largest value to the smallest
_NUMBER = re.compile(r"[<>≤≥=\s]*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*")


@dataclass(frozen=True)
class Histogram:
    bars: str  # an SVG path
    mark: float  # where the reported value lies
    low: str
    high: str
    logarithmic: bool


@dataclass(frozen=True)
class Row:
    name: str
    reported: str
    replayed: str  # empty if no check replayed it
    differs: bool = False
    agreement: str = ""  # these are for a value replayed over many instances
    criterion: str = ""
    position: str = ""
    histogram: Histogram | None = None


def rows(entry: Entry) -> list[Row]:
    """Less the cells that the paper's own table shows."""
    grids = entry["table"]["grids"] if "table" in entry else []
    cells = {cell["name"] for grid in grids for row in grid for cell in row if "name" in cell}
    values = [value for check in entry["checks"] for value in check.get("values", ())]
    replayed = [_row(value) for value in values if value["name"] not in cells or "replays" in value]
    names = cells | {row.name for row in replayed}
    return replayed + [
        Row(name, text, "") for name, text in entry.get("reported", {}).items() if name not in names
    ]


def _row(value: Value) -> Row:
    if "replays" not in value:
        return Row(value["name"], value["reported"], value["replayed"], value.get("matches") is False)
    agreeing = value.get("agreeing", 0)
    counts = (
        (value.get("below", 0), "below it"),
        (value.get("above", 0), "above it"),
        (value.get("censored", 0), "censored"),
    )
    return Row(
        value["name"],
        value["reported"],
        value["replayed"],
        agreement=f"{agreeing:,} of {value['replays']:,}",
        criterion=_criterion(value["reported"], agreeing),
        position=", ".join(f"{count:,} {where}" for count, where in counts if count),
        histogram=_histogram(value.get("samples", []), value["reported"]),
    )


def _criterion(reported: str, count: int) -> str:
    """What a replay has to do to agree."""
    one, many = ("is", "are") if reported.startswith(tuple("<>≤≥")) else ("rounds to", "round to")
    return f"{one if count == 1 else many} {reported}"


def _histogram(samples: list[float], reported: str) -> Histogram | None:
    number = _NUMBER.fullmatch(reported)
    if not number or not samples:
        return None
    values = [float(number[1]), *samples]
    low, high = min(values), max(values)
    if not math.isfinite(high - low):
        return None
    logarithmic = low > 0 and high > _LOGARITHMIC_ABOVE * low
    scaled = [math.log(value) for value in values] if logarithmic else values
    start, extent = min(scaled), max(scaled) - min(scaled)
    # The extremes stand at the centres of the outer bins.
    mark, *places = ((value - start) / extent * (BINS - 1) if extent else BINS // 2 for value in scaled)
    counts = Counter(map(round, places))
    step, tallest = WIDTH / BINS, max(counts.values())
    bars = "".join(
        f"M{(index + 0.5) * step:g} {HEIGHT}v-{max(2, HEIGHT * count / tallest):.1f}"
        for index, count in sorted(counts.items())
    )
    return Histogram(bars, round((mark + 0.5) * step, 1), f"{low:.4g}", f"{high:.4g}", logarithmic)
