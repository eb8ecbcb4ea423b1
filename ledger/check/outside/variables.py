"""Runs inside a notebook's kernel, which may lack this package: its text is sent there as a last cell."""

import json
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

MOST_ENTRIES = 10_000  # a larger variable is data, not a result


def as_json(value: Any, depth: int = 0) -> Any:
    """None for all that is no number, short text, or small collection of them."""
    if isinstance(value, (bool, str)):
        return value if len(str(value)) < 1000 else None
    if isinstance(value, numbers.Integral):
        return str(int(value)) if abs(int(value)) < 10**400 else None
    if isinstance(value, (numbers.Real, Decimal)):
        return repr(float(value)) if isinstance(value, numbers.Rational) else str(value)
    if depth > 5 or isinstance(value, type) or _size(value) > MOST_ENTRIES:
        return None
    if hasattr(value, "columns") and hasattr(value, "iloc"):
        return _records(value, depth)
    if isinstance(value, Mapping) or (hasattr(value, "iloc") and hasattr(value, "items")):
        return {_key(key): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_json(item, depth + 1) for item in value]
    if hasattr(value, "to_dicts"):  # polars
        return as_json(value.to_dicts(), depth + 1)
    return as_json(value.tolist(), depth + 1) if hasattr(value, "tolist") else None


def _size(value: Any) -> int:
    size = 1
    for length in getattr(value, "shape", None) or ([len(value)] if hasattr(value, "__len__") else []):
        size *= length
    return size


def _key(key: Any) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _records(frame: Any, depth: int) -> Any:
    """A pandas table as a list of rows, its index first."""
    names = ["", *map(_key, frame.columns)]
    return [
        dict(zip(names, [_key(row[0]), *(as_json(cell, depth + 1) for cell in row[1:])]))  # noqa: B905
        for row in frame.itertuples(name=None)
    ]


def write(variables: Mapping[str, Any], path: str) -> None:
    found = {}
    for name, value in list(variables.items()):
        if not name.startswith("_") and name not in ("In", "Out"):
            try:
                found[name] = as_json(value)
            except Exception:  # any object may be there, and only a result matters
                continue
    with open(path, "w", encoding="utf-8") as file:
        json.dump({name: value for name, value in found.items() if value is not None}, file)
