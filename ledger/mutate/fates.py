"""What became of a fault in one check, and in the ledger as a whole."""

import math
import re
from collections.abc import Iterable
from typing import Literal, get_args

from ledger.records import CheckResult

# Strongest first. After "crashed", the check passed: with other evidence, with the same but for rounding,
# or with the very same.
Fate = Literal["refuted", "crashed", "missed", "rounding", "inert"]
FATES: tuple[Fate, ...] = get_args(Fate)
SURVIVING: tuple[Fate, ...] = ("missed", "rounding", "inert")

_ROUNDING = 1e-9
_EVIDENCE = ("outcome", "comparisons", "values", "tables", "figures")
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")
# What magnifies a rounding error: a margin's share of its tolerance, and the hashes in an SVG's names.
_MAGNIFIED = re.compile(r"""[\d.e+-]+(% of the tolerance| digits agree)|(id="|#)\w+[0-9a-f]{10}\b""")


def fate_of(faulty: CheckResult, sound: CheckResult) -> Fate:
    if faulty["outcome"] != "passed":
        return "refuted" if faulty["outcome"] == "refuted" else "crashed"
    if _differ(faulty, sound, _ROUNDING):
        return "missed"
    return "rounding" if _differ(faulty, sound, 0) else "inert"


def strongest(fates: Iterable[Fate]) -> Fate:
    return min(fates, key=FATES.index)


def _differ(first: CheckResult, second: CheckResult, tolerance: float) -> bool:
    """Whether two pieces of evidence differ in a word, or in a number by more than `tolerance`."""
    one, other = (
        _NUMBER.split(_MAGNIFIED.sub("", repr([result.get(key) for key in _EVIDENCE])))
        for result in (first, second)
    )
    return one[::2] != other[::2] or not all(
        math.isclose(float(x), float(y), rel_tol=tolerance, abs_tol=tolerance)
        for x, y in zip(one[1::2], other[1::2], strict=True)
    )
