"""Uncertified estimates, where no enclosure is in reach. They can support a formula but never refute it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from typing import Generic, TypeVar

from flint import arb, ctx, fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.evaluate import Curve, Evaluator, Exactly
from ledger.formula.effort import Budget, Exhausted, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, settled

T = TypeVar("T")
_GOAL = 60  # bits


@dataclass(frozen=True)
class Estimate(Generic[T]):
    """A result that rests on a guess. It is no number and no truth value, so nothing takes it for one."""

    seeming: T

    def __bool__(self) -> bool:
        raise TypeError("an estimate is neither true nor false")


def with_estimates(
    compute: Callable[[Evaluator], T], budget: Budget, exactly: Exactly | None = None
) -> T | Estimate[T]:
    """What `compute` finds with an evaluator that guesses where it must. If it did, that is an `Estimate`."""
    evaluator = Encloser(budget, exactly)
    guesses = evaluator.guesswork = _Guesses(budget)
    found = compute(evaluator)
    return Estimate(found) if guesses.used else found


class _Guesses:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.used = budget, False

    def assume(self) -> None:
        self.used = True

    def _guess(self, value: Value) -> Value:
        self.used = True
        return value

    def integral(self, f: Curve, low: Value, high: Value | None) -> Value:
        return self._guess(_integral(f, low, high, self.budget))

    def series(self, term: Curve) -> Value:
        return self._guess(_series(term))

    def limit(self, f: Curve) -> Value:
        return self._guess(_limit(f))

    def derivative(self, f: Curve, x: Value) -> Value:
        return self._guess(_derivative(f, x))


def _estimate(best: Value, rougher: Value, size: Value) -> Value:
    slack = 16 * ar.magnitude(best - rougher) + ar.magnitude(best) * arb(2) ** -ctx.prec
    if not slack <= max(ar.magnitude(best), ar.magnitude(size)) * arb(2) ** -40:
        raise Unknown("an estimate did not settle")
    return settled(ar.ball(best) + ar.within(slack, real=ar.is_real(best)))


def _integral(f: Curve, low: Value, high: Value | None, budget: Budget) -> Value:
    """Double-exponential quadrature from `low` to `high`, or to infinity if that is None."""

    def sample(t: fmpq) -> Value:
        budget.spend(10)
        stretch = (arb.pi() * arb(t).sinh() / (2 if high is None else 1)).exp()
        weight = arb.pi() * arb(t).cosh() * stretch
        if high is None:
            return f(low + stretch) * weight / 2
        x = low + (high - low) * stretch / (1 + stretch) if t < 0 else high - (high - low) / (1 + stretch)
        return f(x) * (high - low) * weight / (1 + stretch) ** 2

    total, reach = sample(fmpq(0)), {}
    size, edge = ar.magnitude(total), arb(0)
    for side in (-1, 1):  # go out until the samples are negligible twice
        quiet = 0
        for k in range(1, 14):
            try:
                value = sample(fmpq(side * k, 2))
            except Exhausted:
                raise
            except Unknown:
                if k < 6:
                    raise
                break
            total, size, reach[side], last = total + value, size + ar.magnitude(value), k, ar.magnitude(value)
            quiet = quiet + 1 if last < size * arb(2) ** -_GOAL else 0
            if quiet and k >= 6:
                break
        edge += last
    previous = total / 2
    for level in range(1, 7):
        parts = 2**level
        for k in range(-reach[-1] * parts + 1, reach[1] * parts, 2):
            total += sample(fmpq(k, 2 * parts))
        current = total / (2 * parts)
        if level > 1 and ar.magnitude(current - previous) + edge <= size * arb(2) ** (12 - _GOAL):
            return _estimate(current, previous, size) + ar.within(edge, real=True)
        previous = current
    raise Unknown("the quadrature did not settle")


def _series(term: Curve) -> Value:
    """The sum over n >= 0, by Levin's transform. That also sums divergent series, so the terms must fall."""
    count, skipped = 48, 12
    with precision(ctx.prec + 128):
        terms = [term(fmpq(n)) for n in range(2 * count)]
        sums = [ar.plus(*terms[: n + 1]) for n in range(count + 1)]
        late, later = (max(map(ar.magnitude, terms[n - 4 : n])) for n in (count, 2 * count))
        negligible = max(map(ar.magnitude, terms)) * arb(2) ** -(_GOAL + 10)
        while later > negligible and later < late / 100 and len(terms) < 8 * count:  # they fall geometrically
            terms += [term(fmpq(len(terms) + n)) for n in range(count)]
            late, later = later, max(map(ar.magnitude, terms[-8:]))
        if later <= negligible:
            estimates = [ar.plus(*terms), ar.plus(*terms[:-8])]
        else:
            alternating = all(ar.is_real(t) for t in terms) and terms[-1] * terms[-2] < 0
            if not later < late * (0.9 if alternating else 0.42):
                raise Unknown("a sum converges slowly, if at all")
            estimates = []
            for order in (count - skipped, count - skipped - 4):
                weights = [
                    (-1) ** j
                    * comb(order, j)
                    * (skipped + j + 1) ** (order - 2)
                    * ar.inverse(ar.ball(terms[skipped + j]))
                    for j in range(order + 1)
                ]
                estimates.append(
                    ar.plus(*(w * s for w, s in zip(weights, sums[skipped:], strict=False)))
                    / ar.plus(*weights)
                )
        for n in (400, 3_000, 10**5, 10**9):
            try:
                distant = abs(ar.ball(term(fmpq(n))))
            except Exhausted:
                raise
            except Unknown:
                break
            if distant > later:
                raise Unknown("the terms of a sum rise again")
    return _estimate(estimates[0], estimates[1], terms[0])


def _limit(f: Curve) -> Value:
    """The limit at infinity, by polynomial extrapolation in 1/n from two sets of integers."""
    estimates = []
    with precision(ctx.prec + 256):
        for nodes in (range(40, 64), range(71, 141, 3)):
            values = [ar.ball(f(fmpq(n))) for n in nodes]
            weights = [ar.times(*(fmpq(n, n - m) for m in nodes if m != n)) for n in nodes]
            estimates.append(ar.plus(*(w * v for w, v in zip(weights, values, strict=True))))
    return _estimate(estimates[1], estimates[0], values[0])


def _derivative(f: Curve, x: Value) -> Value:
    """The mean of the two one-sided difference quotients, which agree unless there is a kink."""
    step = fmpq(1, 2**ctx.prec)
    with precision(2 * ctx.prec + 32):
        left, middle, right = (ar.ball(f(x + side * step)) for side in (-1, 0, 1))
        central, forward = (right - left) / (2 * step), (right - middle) / step
    return _estimate(central, forward, middle)
