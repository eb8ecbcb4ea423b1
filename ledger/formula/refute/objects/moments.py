"""The laws with infinitely many outcomes, and their moments over an interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import comb

from flint import arb, fmpq

from ledger.formula.effort import Divergent, Unknown
from ledger.formula.refute.objects.arrays import Data
from ledger.formula.theory import arithmetic as ar

_ONE = fmpq(1)
DENSITIES = {  # of x, with the parameters a and b
    "Normal": "exp(-x**2/(2*a))/sqrt(2*pi*a)",
    "Gamma": "x**(a - 1)*exp(-x/b)/(gamma(a)*b**a)",
    "Uniform": "1/(b - a)",
    "Beta": "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)",
}


@dataclass(frozen=True, eq=False)
class Variable:
    """A variable of a law, on the part of its range from `low` to `high`. An end of None is infinite.

    The laws: Normal(variance) about 0, Gamma(shape, scale), Uniform(a, b), Beta(a, b) and Poisson(mean).
    """

    law: str
    parameters: tuple[Data, ...]
    low: Data = None
    high: Data = None
    is_whole: bool = True
    is_fixed: bool = False  # at `low`, with its chance counted elsewhere

    def between(self, low: Data, high: Data) -> "Variable":
        return replace(self, low=low, high=high, is_whole=False)

    def at(self, count: int) -> "Variable":
        return replace(self, low=fmpq(count), is_fixed=True)

    def has(self, x: Data) -> bool:
        """Whether it is strictly inside."""
        if (self.low is None or x > self.low) and (self.high is None or x < self.high):
            return True
        if (self.low is not None and x <= self.low) or (self.high is not None and x >= self.high):
            return False
        raise Unknown("a point may be an end of an interval")

    def inside(self) -> Data:
        if self.low is None or self.high is None:
            return (
                self.low + 1 if self.low is not None else fmpq(1, 7) if self.high is None else self.high - 1
            )
        return (self.low + self.high) / 2

    def chance(self, count: int) -> Data:
        mean = ar.ball(self.parameters[0])
        return (-mean).exp() * mean**count / arb.fac_ui(count)

    def moment(self, power: int, slope: Data, curvature: Data) -> Data:
        """The mean of x**power * exp(slope*x + curvature*x**2), with 0 counted outside the interval."""
        if self.is_fixed or (self.is_whole and not power and slope == 0 and curvature == 0):
            return _ONE
        if self.law == "Normal":
            return ar.settled(_normal(self, power, slope, curvature))
        if not ar.is_zero(curvature):
            raise Unknown("a mean has no closed form")
        return ar.settled(_MOMENTS[self.law](self, power, slope))

    def logarithmic_moment(self, power: Data, logarithms: int, slope: Data, curvature: Data) -> Data:
        """The same with a real power, and times a power of log(x). It is for a Gamma variable."""
        shape = self.parameters[0] + power
        if not ar.is_zero(curvature) or logarithms > 2 * self.is_whole:
            raise Unknown("a mean has no closed form")
        if not shape > 0:
            raise (Divergent if shape <= 0 and self.low == 0 else Unknown)("an expectation is infinite")
        moment = _gamma(self, power, slope)
        centre = ar.ball(shape).digamma() - ar.ball(1 / self.parameters[1] - slope).log()
        return ar.settled(moment * (1, centre, centre * centre + ar.polygamma(_ONE, shape))[logarithms])


def _exp(x: Data) -> Data:
    return _ONE if x == 0 else ar.ball(x).exp()


def _power(x: Data, exponent: Data) -> Data:
    return ar.real(ar.settled(ar.power(x, fmpq(exponent) if type(exponent) is int else exponent)))


def _decaying(rate: Data, x: Variable) -> Data:
    if not rate > 0:
        endless = rate <= 0 and x.high is None and (x.low is None or x.law != "Normal")
        raise Divergent("an expectation is infinite") if endless else Unknown("a mean may be infinite")
    return rate


def _normal(x: Variable, power: int, slope: Data, curvature: Data) -> Data:
    variance = 1 / _decaying(1 / x.parameters[0] - 2 * curvature, x)
    mean, width = slope * variance, ar.ball(2 * variance).sqrt()

    def beyond(end: Data, side: int) -> Data:
        return fmpq(1, 2) if end == mean else (side * (end - mean) / width).erfc() / 2

    def edge(end: Data, k: int) -> Data:
        if end is None:
            return 0
        distance = (end - mean) / width
        return _power(end, k) * (-distance * distance).exp() / (width * arb.pi().sqrt())

    if x.low is None:
        chance = _ONE if x.high is None else beyond(x.high, -1)
    else:
        chance = beyond(x.low, 1) - (0 if x.high is None else beyond(x.high, 1))
    before, moment = fmpq(0), chance
    for k in range(power):  # by parts
        before, moment = moment, mean * moment + variance * (k * before + edge(x.low, k) - edge(x.high, k))
    return moment * _power(variance / x.parameters[0], fmpq(1, 2)) * _exp(slope * mean / 2)


def _gamma(x: Variable, power: Data, slope: Data) -> Data:
    shape, scale = x.parameters
    rate = _decaying(1 / scale - slope, x)
    above = [
        fmpq(0)
        if end is None
        else _ONE
        if end == 0
        else ar.ball(end * rate).gamma_upper(shape + power, regularized=1)
        for end in (x.low, x.high)
    ]
    whole = ar.rising(shape, _ONE * power) * _power(rate * scale, -shape) * _power(rate, -power)
    return ar.real(ar.settled(whole)) * (above[0] - above[1])


def _uniform(x: Variable, power: int, slope: Data) -> Data:
    length = x.parameters[1] - x.parameters[0]
    if slope == 0:
        return (_power(x.high, power + 1) - _power(x.low, power + 1)) / ((power + 1) * length)
    integral = fmpq(0)
    for k in range(power + 1):  # by parts
        ends = _power(x.high, k) * _exp(slope * x.high) - _power(x.low, k) * _exp(slope * x.low)
        integral = (ends - k * integral) / slope
    return integral / length


def _beta(x: Variable, power: int, slope: Data) -> Data:
    a, b = x.parameters
    whole = ar.real(ar.settled(ar.rising(a, fmpq(power)) / ar.rising(a + b, fmpq(power))))
    if x.is_whole:
        return whole if slope == 0 else whole * ar.real(ar.hypergeometric(1, a + power, a + b + power, slope))
    if not ar.is_zero(slope):
        raise Unknown("a mean has no closed form")
    below = [
        end if end == 0 or end == 1 else ar.ball(end).beta_lower(a + power, b, regularized=1)
        for end in (x.low, x.high)
    ]
    return whole * (below[1] - below[0])


def _poisson(x: Variable, power: int, slope: Data) -> Data:
    mean = x.parameters[0] * _exp(slope)
    moments = [_ONE]
    for k in range(power):
        moments.append(mean * sum(comb(k, j) * moment for j, moment in enumerate(moments)))
    if not power and x.low > 0:
        return _exp(mean - x.parameters[0]) * ar.ball(mean).gamma_lower(x.low, regularized=1)
    head = sum(k**power * _exp(slope * k) * x.chance(k) for k in range(int(x.low)))
    return moments[-1] * _exp(mean - x.parameters[0]) - head


_MOMENTS: dict[str, Callable[[Variable, int, Data], Data]] = {
    "Gamma": _gamma,
    "Uniform": _uniform,
    "Beta": _beta,
    "Poisson": _poisson,
}
