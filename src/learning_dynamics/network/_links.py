"""Links and losses: scalar functions, applied entrywise, with their first two derivatives."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from learning_dynamics._arguments import namespace
from learning_dynamics._arrays import Array


@dataclass(frozen=True)
class Smooth:
    """A C² function of one variable. Each field maps an array to an array of the same shape."""

    value: Callable[[Array], Array]
    first: Callable[[Array], Array]
    second: Callable[[Array], Array]

    @classmethod
    def from_function(cls, function: Callable[[Array], Array]) -> "Smooth":
        """Differentiate an entrywise function written with `jax.numpy`. NumPy input keeps its precision."""
        first = partial(_slope, function)
        return cls(*(partial(_through_jax, each) for each in (function, first, partial(_slope, first))))


def _slope(function: Callable[[Array], Array], x: Array) -> Array:
    import jax

    return jax.jvp(function, (x,), (jax.numpy.ones_like(x),))[1]


def _through_jax(function: Callable[[Array], Array], x: Array) -> Array:
    import jax

    if namespace(x) is not np:
        return function(x)
    with jax.enable_x64(True):
        return np.asarray(function(jax.numpy.asarray(x)))


def _erf(x: Array) -> Array:
    if namespace(x) is np:
        import scipy.special

        return scipy.special.erf(x)
    import jax

    return jax.lax.erf(x)


def _erf_slope(x: Array) -> Array:
    return 2 / math.sqrt(math.pi) * namespace(x).exp(-x * x)


def _tanh(x: Array) -> Array:
    return namespace(x).tanh(x)


QUADRATIC = Smooth(lambda x: x * x - 1, lambda x: 2 * x, lambda x: 0 * x + 2)
TANH = Smooth(_tanh, lambda x: 1 - _tanh(x) ** 2, lambda x: 2 * _tanh(x) * (_tanh(x) ** 2 - 1))
ERF = Smooth(_erf, _erf_slope, lambda x: -2 * x * _erf_slope(x))
SOFTPLUS = Smooth(
    lambda x: namespace(x).logaddexp(0, x),
    lambda x: (1 + _tanh(x / 2)) / 2,
    lambda x: (1 - _tanh(x / 2) ** 2) / 4,
)
SQUARED_LOSS = Smooth(lambda e: e * e / 2, lambda e: e, lambda e: 0 * e + 1)


@cache  # one object a scale, so that `jax.jit` can take it as a static argument
def saturated_loss(scale: float) -> Smooth:
    """H_s(e) = e² / (1 + √(1 + e²/s²)) with s = `scale`: e²/2 near zero, and of slope at most s.

    >>> saturated_loss(1.0).first(np.array([0.01, 1000.0])).round(3)
    array([0.01, 1.  ])
    """
    if not scale > 0:
        raise ValueError(f"the saturation scale must be positive, not {scale}")

    def stretch(x: Array) -> Array:
        return namespace(x).sqrt(1 + (x / scale) ** 2)

    return Smooth(lambda x: x * x / (1 + stretch(x)), lambda x: x / stretch(x), lambda x: stretch(x) ** -3)


@cache
def saturated_link(scale: float) -> Smooth:
    """2 H_s(x) − 1, with H_s as in `saturated_loss`. It tends to x² − 1 as s = `scale` grows.

    >>> [round(float(saturated_link(scale).value(2.0)), 2) for scale in (1, 100)]
    [1.47, 3.0]
    """
    huber = saturated_loss(scale)
    return Smooth(
        lambda x: 2 * huber.value(x) - 1, lambda x: 2 * huber.first(x), lambda x: 2 * huber.second(x)
    )
