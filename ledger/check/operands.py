"""The two sides of a comparison, flattened. NumPy is used only when a side is already an array."""

import math
from typing import Any, NamedTuple

from ledger.check.finding import Unusable

_LONGEST_SHOWN = 400
_PLAIN = (int, float, bool, complex, str)


class Operand(NamedTuple):
    shape: tuple[int, ...]
    items: Any  # a list of scalars, or a flat array of machine numbers
    address: object = None  # equal for one array seen twice
    owner: object = None  # its array or its rows, which keeps that address from being reused
    given: object = None  # what the array was made from, such as a data frame

    @property
    def size(self) -> int:
        return len(self.items)

    def scalars(self) -> list[Any]:
        return self.items if isinstance(self.items, list) else self.items.tolist()

    def position(self, flat: int) -> str:
        index = []
        for length in reversed(self.shape):
            flat, remainder = divmod(flat, length)
            index.append(remainder)
        return f" at index {index[::-1]}" if index else ""


def library_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def operand(value: Any) -> Operand:
    if type(value) in _PLAIN:
        return Operand((), [value])
    address = id(value) if type(value).__hash__ is None else None
    if isinstance(value, list | tuple | range):
        return _stack([operand(item) for item in value], address)
    if library_of(value) in ("sympy", "mpmath", "flint"):
        return (
            operand(value.tolist())._replace(address=address)
            if hasattr(value, "tolist")
            else Operand((), [value])
        )
    if hasattr(value, "toarray"):  # a sparse matrix
        return _array(value.toarray())._replace(address=address)
    if hasattr(value, "__array__"):
        return _array(value)
    if hasattr(value, "__next__"):
        raise Unusable("an iterator cannot be compared. Make a list of it.")
    return Operand((), [value])


def _array(value: Any) -> Operand:
    import numpy as np

    if isinstance(value, np.ndarray) and hasattr(value, "mask") and np.any(value.mask):
        raise Unusable(
            "a masked array has no value where it is masked. Compare `compressed()` or `filled()`."
        )
    array = np.asarray(value)
    address = (array.ctypes.data, array.shape, array.strides) if array.ndim else None
    flat = array.ravel()
    return Operand(array.shape, flat.tolist() if array.dtype.kind in "OUS" else flat, address, array, value)


def _stack(rows: list[Operand], address: object) -> Operand:
    if rows and all(row.address is not None for row in rows):
        address = [row.address for row in rows]
    shapes = {row.shape for row in rows}
    if len(shapes) > 1:
        raise Unusable(f"a list holds items of different shapes, {sorted(shapes)}. Compare them one by one.")
    return Operand(
        (len(rows), *next(iter(shapes), ())), [item for row in rows for item in row.items], address, rows
    )


def matched(a: Operand, b: Operand, *, any_scalar: bool = False) -> Operand:
    """The side whose shape the comparison has. Only a scalar 0 stretches, unless `any_scalar`."""
    if a.shape == b.shape:
        _match_labels(a, b)
        return a
    for scalar, other in ((b, a), (a, b)):
        if not scalar.shape and (any_scalar or scalar.items[0] == 0):
            return other
    raise Unusable(f"the shapes {a.shape} and {b.shape} differ, and nothing is broadcast. Reshape one side.")


def _match_labels(a: Operand, b: Operand) -> None:
    if isinstance(a.owner, list) and isinstance(b.owner, list):
        for rows in zip(a.owner, b.owner, strict=True):
            _match_labels(*rows)
    elif a.given is not None and b.given is not None:
        refuse_other_labels(labels_of(a.given), labels_of(b.given))


def labels_of(value: Any) -> list[Any]:
    """Those of each axis of a pandas object."""
    return list(getattr(value, "axes", ()))


def refuse_other_labels(left_axes: list[Any], right_axes: list[Any]) -> None:
    """Elements are paired by position, where a user of pandas expects them to be paired by label."""
    for left_axis, right_axis in zip(left_axes, right_axes, strict=False):
        for left, right in zip(left_axis, right_axis, strict=False):
            if repr(left) != repr(right) and left != right:  # NaN differs from itself
                raise Unusable(
                    f"the sides' labels disagree: {shown(left)} stands against {shown(right)}. "
                    "Align them with `reindex_like`, or pair them by position with `to_numpy`."
                )


def side_by_side(a: Operand, b: Operand) -> list[tuple[Any, Any]]:
    size = math.prod(a.shape or b.shape)
    left, right = (side.scalars() if side.shape else side.scalars() * size for side in (a, b))
    return list(zip(left, right, strict=True))


def same_array(a: Operand, b: Operand) -> bool:
    return a.address is not None and (a.address == b.address or (a.given is not None and a.given is b.given))


def shown(value: object) -> str:
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except ValueError:  # an integer past Python's limit on printed digits
        return "a number too long to print"
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 60]} ... {text[-50:]}"
