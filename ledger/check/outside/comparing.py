"""Pairs each reported value with the result of the same name, and compares them all."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from ledger.check.finding import Unusable
from ledger.check.outside.results import Result, Results
from ledger.printed import Number, is_readable, read_value, slip_of_scale
from ledger.printed.names import folded, has_heading, loosened
from ledger.records import CheckResult, Value

_MOST_TOLD = 5
_MOST_SEARCHED = 20_000  # names, for the nearest ones
_FULL_PRECISION = re.compile(r"[-+]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_Parts = tuple[str, ...]


def compare(
    result: CheckResult, reported: Mapping[str, str], results: Results, options: Mapping[str, Any]
) -> None:
    """Fill in `result`. A value that is not found is left to the claim's other checks."""
    index = _Index(results, reported, options.get("names", {}))
    values: list[Value] = []
    witnesses, errors, missing = [], [], []
    for name, typed in reported.items():
        try:
            if (parts := index.find(name)) is None:
                missing.append(name)
                continue
            if doubt := next((results.doubts[part] for part in parts if part in results.doubts), None):
                raise Unusable(doubt)
            scale = _scale_of(name, options.get("scale", {}))
            matches, slip = _agrees(name, typed, parts, scale, results.origin)
        except Unusable as error:
            errors.append(str(error))
            continue
        replayed = ", ".join(parts) + (f" × {scale}" if scale else "")
        values.append({"name": name, "reported": typed, "replayed": replayed, "matches": matches})
        if not matches:
            witnesses.append(f"{name} is reported as {typed}, and {results.origin} has {replayed}{slip}")

    if values:
        result["values"] = values
    if missing:
        result["uncompared"] = missing
        result["nearest"] = {name: index.nearest(name) for name in missing[:_MOST_TOLD]}
    if errors:  # before a refutation, which a misprint may excuse
        raise Unusable(" ".join(list(dict.fromkeys(errors))[:_MOST_TOLD]))
    if witnesses:
        result["outcome"], result["witness"] = "refuted", _listed(witnesses)
        verb = "differs" if len(witnesses) == 1 else "differ"
        result["message"] = f"{len(witnesses):,} of {len(values):,} values {verb}. {results.how}"
    elif values:
        result["outcome"], result["grade"], result["message"] = "passed", "replayed", results.how
    else:
        nearest = [
            f"{name!r} (nearest: {'; '.join(near) or 'none'})" for name, near in result["nearest"].items()
        ]
        result["outcome"] = "vacuous"
        result["message"] = (
            f"{results.origin} has none of the reported names, such as {', '.join(nearest)}. "
            "Map each heading that differs, by `names: {PAPER'S: FILE'S}`."
        )


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_TOLD
    return "; ".join(items[:_MOST_TOLD]) + (f"; and {more:,} more" if more > 0 else "")


def _scale_of(name: str, scales: Mapping[str, str]) -> str:
    """Of the longest heading that applies. `*` stands for every value."""
    headings = [heading for heading in scales if heading == "*" or has_heading(name, heading)]
    return scales[max(headings, key=lambda heading: len(heading.strip("*")))] if headings else ""


def _agrees(name: str, typed: str, parts: _Parts, scale: str, origin: str) -> tuple[bool, str]:
    if not is_readable(typed):
        return parts == (typed,), ""
    printed, found = read_value(typed), [number for part in parts for number in _numbers(name, part, origin)]
    if len(found) != len(printed):
        raise Unusable(
            f"{name} is reported as {typed}, which is {len(printed)} number{'s' * (len(printed) > 1)}, and "
            f"{origin} has {', '.join(parts)}. Give each number, in a list "
            "or by `names: {HEADING: [mean, sd]}`."
        )
    if len(found) == 1 and re.fullmatch(r"\(.*\)", parts[0]) and not re.match(r"[(\[]", typed):
        raise Unusable(f"{origin} has {parts[0]} for {name}. If the brackets mean a minus sign, write one.")
    if scale:
        found = [number.times(Fraction(scale)) for number in found]
    if any(number.bound for number in found):
        return all(map(_within, found, printed)), ""
    values = [number.value for number in found]
    slip = slip_of_scale(printed, values)
    return all(map(Number.admits, printed, values)), f"{slip} (see `scale`)" if slip else ""


def _numbers(name: str, text: str, origin: str) -> tuple[Number, ...]:
    if _FULL_PRECISION.fullmatch(text):
        return (Number(Fraction(text), Fraction(0)),)
    if not is_readable(text):
        raise Unusable(
            f"{origin} has {repr(text[:80]) if text else 'nothing'} for {name}, where a number is due."
        )
    return read_value(text)


def _within(found: Number, printed: Number) -> bool:
    """A result that is itself a bound, such as R's `<2e-16`, supports only a bound that it implies."""
    if not found.bound or printed.admits(found.value):
        return printed.admits(found.value) and (
            not found.bound or found.bound[0] == (printed.bound or " ")[0]
        )
    return (found.value, found.bound) == (printed.value, printed.bound)


class _Index:
    """Finds a name as it is; failing that, in any letter case; failing that, by its words alone."""

    def __init__(self, results: Results, reported: Mapping[str, str], names: Mapping[str, list[str]]) -> None:
        self._results = results
        self._renamed = {name: list(_renamings(name, names)) for name in reported}
        self._tables: dict[Callable[[str], str], dict[str, list[Result]]] = {}
        # A name that the user has mapped is no rival of one that merely looks like its target.
        self._mapped = {name for name in reported if any(has_heading(name, heading) for heading in names)}
        self._rivals: dict[Callable[[str], str], Counter[tuple[str, bool]]] = {
            spell: Counter((spell(self._renamed[name][0][0]), name in self._mapped) for name in reported)
            for spell in (folded, loosened)
        }
        self._exactly = Counter(choices[0][0] for choices in self._renamed.values())

    def find(self, name: str) -> _Parts | None:
        for choice in self._renamed[name]:
            found = [self._one(part, name in self._mapped) for part in choice]
            if None not in found:
                return tuple(text for parts in found for text in parts or ())
        return None

    def _one(self, name: str, is_mapped: bool) -> _Parts | None:
        for spell in (str, folded, loosened):
            key = spell(name)
            if spell is not str and self._rivals[spell][key, is_mapped] > max(self._exactly[name], 1):
                return None  # the paper itself tells two values apart by what this spelling drops
            if found := self._table(spell).get(key):
                if len(parts := dict.fromkeys(value.parts for value in found)) > 1:
                    shown = " and ".join(", ".join(part) for part in list(parts)[:2])
                    raise Unusable(
                        f"{self._results.origin} has {name!r} more than once, as {shown}. Keep one."
                    )
                return found[0].parts
        return None

    def _table(self, spell: Callable[[str], str]) -> dict[str, list[Result]]:
        if spell not in self._tables:
            table = self._tables[spell] = defaultdict(list)
            between = " " if spell is loosened else ", "
            for value in self._results.values:
                table[between.join(filter(None, map(spell, value.name)))].append(value)
        return self._tables[spell]

    @cached_property
    def _known(self) -> dict[str, str]:
        values = self._results.values[:_MOST_SEARCHED]
        return {loosened(name): name for name in (", ".join(value.name) for value in values)}

    def nearest(self, name: str) -> list[str]:
        sought = loosened(self._renamed[name][0][0])[:200]
        return [self._known[key] for key in difflib.get_close_matches(sought, self._known, n=3, cutoff=0.3)]


def _renamings(name: str, names: Mapping[str, list[str]]) -> Iterator[list[str]]:
    """The file's names for a value: by whole headings, then by the parts of stacked ones.

    A heading that maps to a list gives several names, one for each number of the value.
    """
    if not names:
        yield [name]
        return
    theirs = {folded(heading): others for heading, others in names.items()}
    either = "|".join(map(re.escape, sorted(theirs, key=len, reverse=True)))
    choices = []
    for pattern in (rf"(?:^|(?<=, ))({either})(?=, |$)", rf"(?<![^ ])({either})(?=,? |$)"):
        pieces = re.split(pattern, folded(name))
        if len(pieces) > 1:
            options = [theirs[piece] if at % 2 else [piece] for at, piece in enumerate(pieces)]
            choices.append(["".join(words) for words in product(*options)])
    # A name that `names` maps whole is never sought under its own spelling.
    is_mapped = any(has_heading(name, heading) for heading in names)
    yield from choices if is_mapped else [*choices, [name]]
