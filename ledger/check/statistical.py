"""`agrees` and `mean_at_most`: a t-test of each component's mean, with Bonferroni's correction."""

import math
from fractions import Fraction
from typing import Any

from ledger.check.approximate import AGAINST_ZERO, Tolerance
from ledger.check.finding import EMPTY, OWN_MEAN, Finding, Unusable
from ledger.check.operands import Operand, labels_of, library_of, matched, operand, refuse_other_labels
from ledger.check.scalars import DOUBLE, numbers

_WHY_NOISY = (
    ": the samples vary too much, or too much bias is allowed. "
    "Draw more samples, or test a quantity with less variance."
)
_TOO_NOISY = "the test would also accept a mean of zero" + _WHY_NOISY
_BOUND_TOO_NOISY = "the test would also accept a mean past the bound by the bound's own size" + _WHY_NOISY
_NO_SPREAD = (
    "the samples are all the same and miss the prediction a little, which a rare event would explain. "
    "Draw more samples or, if nothing is random, use `close`."
)
_ROUND, _ROUND_IN_NUMPY = 100_000, 100  # the largest denominator of a round number; a mean is NumPy's
_MOST_TRIED = 100


def real_array(value: Any) -> Any:
    import numpy as np

    side, _ = numbers(operand(value))
    if np.iscomplexobj(side.items):
        raise Unusable("the values are complex. Compare their real and imaginary parts.")
    return np.asarray(side.items, dtype=float).reshape(side.shape)


class _Means:
    """The mean of each component of the samples, and how far from its prediction chance could put it."""

    def __init__(self, draws: Any, predicted: Any, bias: Tolerance, false_alarm: float, tails: int) -> None:
        import numpy as np
        from scipy.special import stdtrit

        if not 0 < false_alarm < 1:
            raise Unusable("`false_alarm` is a probability, above 0 and below 1.")
        if draws.ndim == 0 or len(draws) < 2:
            raise Unusable(
                "a test of a mean needs two or more samples, along axis 0. One value has no spread."
            )
        self.shape = matched(
            Operand(draws.shape[1:], draws[0].ravel()),
            Operand(predicted.shape, predicted.ravel()),
            any_scalar=tails == 1,
        )
        self.draws = draws.reshape(len(draws), -1)
        self.mean, self.predicted = np.broadcast_arrays(self.draws.mean(axis=0), predicted.ravel())
        self.bias, self.false_alarm = bias, false_alarm
        tail = false_alarm / (tails * self.mean.size)
        self.rounding = 16 * DOUBLE.eps * abs(self.predicted)
        self.slack = Tolerance(*map(float, bias)).around(self.predicted) + self.rounding
        self.noise = -stdtrit(len(draws) - 1, tail) * self.draws.std(axis=0, ddof=1) / np.sqrt(len(draws))
        if not np.isfinite(self.noise + self.slack).all():
            raise Unusable("the samples' variance overflows. Rescale them.")
        self.constant = (self.draws == self.draws[0]).all(axis=0)
        self.allowed = np.maximum(self.noise, self._unseen_events(tail)) + self.slack

    def _unseen_events(self, tail: float) -> Any:
        """Where most samples are one value, the others are rare events, maybe too few to show a spread.

        Their rate is bounded as Clopper and Pearson do. With none, their size is that of the data, or one.
        """
        import numpy as np
        from scipy.special import betainccinv

        count, usual = len(self.draws), np.median(self.draws, axis=0)
        hits = (self.draws != usual).sum(axis=0)
        guess = np.maximum(1, np.maximum(abs(usual), abs(self.predicted)))
        size = np.where(hits, abs(self.draws - usual).sum(axis=0) / np.maximum(hits, 1), guess)
        rate = betainccinv(hits + 1, np.maximum(count - hits, 1), tail)
        settled = self.constant & (abs(self.mean - self.predicted) <= self.slack)
        return np.where((2 * hits < count) & ~settled, size * (rate - hits / count), 0)

    def tested(self, gaps: Any) -> Finding:
        import numpy as np

        with np.errstate(all="ignore"):
            shares = np.nan_to_num(gaps / self.allowed, nan=0.0)
        worst = int(shares.argmax())
        seen = (
            f"the mean of {len(self.draws)} samples is {self.mean[worst]:.6g} against "
            f"{self.predicted[worst]:.6g}{self.shape.position(worst)}, and {self.allowed[worst]:.2g} is "
            f"allowed at a false-alarm rate of {self.false_alarm:g}"
        )
        tolerance = (*self.bias.recorded(), ("false_alarm", self.false_alarm))
        finding = Finding("passed", "statistical", "", self.draws.size, seen, float(shares[worst]), tolerance)
        if gaps[worst] > self.allowed[worst]:
            width = float(self.slack[worst]), -self.false_alarm, float(gaps[worst])
            return finding._replace(outcome="refuted", detail=seen, width=width)
        # Noise widens a test too, so a control's error has to be one that this test would see.
        finding = finding._replace(
            width=(float(self.slack.min()), -self.false_alarm, float(self.allowed.min()))
        )
        if (self.constant & (self.mean != 0) & (gaps > self.slack)).any():
            return finding._replace(outcome="inconclusive", detail=_NO_SPREAD)
        return finding

    def is_own_mean(self, prediction: Any) -> bool:
        """Counts can meet a round prediction by chance. No samples meet any other to the last digit."""
        eps = numbers(operand(prediction))[1].eps
        rounding = self.rounding + max(16 * DOUBLE.eps, 2 * eps) * abs(self.draws).mean(axis=0)
        if self.constant.all() or (abs(self.mean - self.predicted) > rounding).any():
            return False
        if not self.predicted.any():  # the mean may have been subtracted
            first = self.draws[:_MOST_TRIED, self.constant.argmin()]
            return len(set(abs(first))) == len(first) and not _are_round(first, _ROUND)
        return not _are_round(
            self.predicted, _ROUND_IN_NUMPY if library_of(prediction) == "numpy" else _ROUND
        )


def _are_round(values: Any, largest_denominator: int) -> bool:
    return all(
        math.isclose(Fraction(value).limit_denominator(largest_denominator), value, rel_tol=4 * DOUBLE.eps)
        for value in values[:_MOST_TRIED].tolist()
    )


def agrees(samples: Any, prediction: Any, bias: Tolerance, false_alarm: float) -> Finding:
    draws = real_array(samples)
    if not draws.size:
        return EMPTY
    refuse_other_labels(labels_of(samples)[1:], labels_of(prediction))
    means = _Means(draws, real_array(prediction), bias, false_alarm, tails=2)
    finding = means.tested(abs(means.mean - means.predicted))
    if finding.outcome != "passed":
        return finding
    if means.is_own_mean(prediction):
        return OWN_MEAN
    return _unless_blunt(finding, means.allowed, means.predicted, _TOO_NOISY)


def mean_at_most(samples: Any, bound: Any, bias: Tolerance, false_alarm: float) -> Finding:
    draws = real_array(samples)
    if not draws.size:
        return EMPTY
    refuse_other_labels(labels_of(samples)[1:], labels_of(bound))
    means = _Means(draws, real_array(bound), bias, false_alarm, tails=1)
    finding = means.tested(means.mean - means.predicted)
    if finding.outcome != "passed":
        return finding
    if means.is_own_mean(bound):
        return OWN_MEAN
    if (means.mean + means.allowed - means.slack < means.predicted).all():  # shown, however wide the test
        return finding
    return _unless_blunt(finding, means.allowed, means.predicted, _BOUND_TOO_NOISY)


def _unless_blunt(finding: Finding, allowed: Any, predicted: Any, reason: str) -> Finding:
    if not predicted.any():
        return finding._replace(needs_control=True, detail=AGAINST_ZERO)
    return finding if (allowed < abs(predicted)).any() else finding._replace(outcome="vacuous", detail=reason)
