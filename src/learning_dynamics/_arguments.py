"""Argument checks. Each returns the argument in the form to compute with. JAX is imported only if in use."""

from numbers import Integral
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arrays import Array, Floats

_PLAIN = (np.ndarray, np.generic, float, int, list, tuple)


def namespace(*arrays: Array) -> ModuleType:
    """`jax.numpy` if any of the arrays is JAX's, else `numpy`."""
    if all(isinstance(array, _PLAIN) for array in arrays):
        return np
    import jax

    return jax.numpy if any(isinstance(array, jax.Array) for array in arrays) else np


def finite(name: str, value: Array) -> Array:
    """`value` as an array of finite reals. Tracers and arrays of exact objects pass uninspected."""
    if namespace(value) is np:
        value = np.asarray(value)
    else:
        import jax

        if isinstance(value, jax.core.Tracer):
            return value
    if value.dtype == object:
        return value
    if value.dtype.kind in "biu":
        return value.astype(float)
    if value.dtype.kind != "f":
        raise ValueError(f"{name} has dtype {value.dtype}; pass finite real numbers")
    if not np.isfinite(value).all():
        raise ValueError(f"{name} contains NaN or infinity; pass finite reals, or lower the step size")
    return value


def rows(name: str, value: Array, width: int, meaning: str) -> Array:
    """`value` as a finite array whose last axis has length `width`."""
    value = finite(name, value)
    if value.shape[-1:] != (width,):
        raise ValueError(
            f"{name} has shape {value.shape}; its last axis must have length {meaning} = {width}"
        )
    return value


def floats(name: str, value: ArrayLike) -> Floats:
    """`value` as a NumPy array of finite float64s."""
    result = np.asarray(value)
    result = finite(name, result.astype(float) if result.dtype == object else result)
    return np.asarray(result, dtype=np.float64)


def array(name: str, value: ArrayLike, *shape: int | None) -> Floats:
    """`value` as a non-empty float64 array of finite reals. None in `shape` stands for any length."""
    result = floats(name, value)
    if result.ndim != len(shape) or any(
        length == 0 or wanted not in (None, length)
        for length, wanted in zip(result.shape, shape, strict=True)
    ):
        pattern = ", ".join("any" if wanted is None else str(wanted) for wanted in shape)
        raise ValueError(f"{name} has shape {result.shape}; pass a non-empty array of shape ({pattern})")
    return result


def symmetric(name: str, value: ArrayLike, size: int) -> Floats:
    matrix = array(name, value, size, size)
    if np.abs(matrix - matrix.T).max() > 1e-10 * np.abs(matrix).max():
        raise ValueError(f"{name} must be symmetric; for a matrix M of independent entries, pass (M + Mᵀ)/√2")
    return matrix


def positive(**numbers: ArrayLike) -> None:
    for name, value in numbers.items():
        if not np.all((np.asarray(value) > 0) & np.isfinite(value)):
            raise ValueError(f"{name} must be finite and above 0, not {value!s}")


def non_negative(**numbers: ArrayLike) -> None:
    for name, value in numbers.items():
        if not np.all((np.asarray(value) >= 0) & np.isfinite(value)):
            raise ValueError(f"{name} must be finite and at least 0, not {value!s}")


def count(name: str, value: int, least: int = 1) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")


def counts(**numbers: int) -> None:
    for name, value in numbers.items():
        count(name, value)
