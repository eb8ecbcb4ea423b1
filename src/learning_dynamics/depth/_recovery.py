"""A two-level target on standard Gaussian inputs, and the two stages that learn it."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import hermite_e
from numpy.typing import ArrayLike

from learning_dynamics._arguments import array, count
from learning_dynamics._arrays import Floats


@dataclass(frozen=True)
class Hierarchy:
    """x ↦ Σ_k c_k He_k(p), with p = xᵀAx/√2, A = `feature` and c = `link`.

    If A is symmetric with trace 0 and Frobenius norm 1, then p has mean 0 and variance 1.

    >>> target = Hierarchy(np.diag([1, -1]) / 2**0.5, np.array([0, 1, 0.5]))
    >>> target([[2, 0]]).round(9).tolist()
    [3.5]
    """

    feature: Floats
    link: Floats

    def __call__(self, inputs: ArrayLike) -> Floats:
        return np.asarray(hermite_e.hermeval(_inner(self.feature, inputs), array("link", self.link, None)))


def recover_feature(inputs: ArrayLike, labels: ArrayLike) -> Floats:
    """Stage one: the traceless part of the mean of (y − ȳ) x xᵀ, scaled to Frobenius norm 1.

    The rows of `inputs` are the x, and `labels` the y. It finds ±A from about d² samples if the link
    has a linear term.

    >>> x = np.random.default_rng(0).normal(size=(5000, 2))
    >>> recover_feature(x, x[:, 0] ** 2 - x[:, 1] ** 2).diagonal().round(1)
    array([ 0.7, -0.7])
    """
    inputs = array("inputs", inputs, None, None)
    labels = array("labels", labels, len(inputs))
    moment = (inputs.T * (labels - labels.mean())) @ inputs
    moment -= np.trace(moment) / len(moment) * np.eye(len(moment))
    if np.ptp(labels) == 0 or not moment.any():
        raise ValueError("These data show no quadratic feature; pass varying labels and at least 2 columns")
    return np.asarray(moment / np.linalg.norm(moment))


def fit_link(feature: ArrayLike, inputs: ArrayLike, labels: ArrayLike, *, degree: int) -> Hierarchy:
    """Stage two: least squares for a link of this `degree` on the frozen `feature`. Use new samples.

    >>> target = Hierarchy(np.diag([1, -1]) / 2**0.5, np.array([2, 1, 0.5]))
    >>> x = np.random.default_rng(0).normal(size=(20, 2))
    >>> fit_link(target.feature, x, target(x), degree=2).link.round(9)
    array([2. , 1. , 0.5])
    """
    feature = array("feature", feature, None, None)
    inner = _inner(feature, inputs)
    count("degree", degree, least=0)
    count("the number of samples", len(inner), least=degree + 1)
    return Hierarchy(
        feature, np.asarray(hermite_e.hermefit(inner, array("labels", labels, len(inner)), degree))
    )


def _inner(feature: Floats, inputs: ArrayLike) -> Floats:
    feature = array("feature", feature, len(feature), len(feature))
    inputs = array("inputs", inputs, None, len(feature))
    return np.asarray(np.vecdot(inputs @ feature, inputs) / np.sqrt(2))
