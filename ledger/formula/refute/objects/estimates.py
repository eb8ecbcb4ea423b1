"""Monte Carlo estimates of a link whose means are not known. They may support it, and never refute."""

from math import prod

import numpy as np

from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.declarations import Meant
from ledger.formula.language.terms import RELATIONS, Node
from ledger.formula.refute.objects.arrays import Data
from ledger.formula.refute.objects.floating import FloatFrame
from ledger.formula.refute.objects.frames import variables_in
from ledger.formula.refute.objects.parameters import Batch
from ledger.formula.refute.objects.points import Point
from ledger.formula.refute.objects.trials import Trial

_REPEATS, _DRAWS = 8, 1000
_AGREES, _DISAGREES = 4, 12  # standard errors


class _SampledFrame(FloatFrame):
    """The rows of its batch are one point, with other draws in each."""

    def outcomes(self, body: Node) -> tuple[Data, FloatFrame]:
        values, symbols = {}, self.point.plan.symbols
        for name in variables_in(body):
            if symbols[name].kind.name == "random":
                raise Unknown("a variable of no given law is not sampled")
            shape = (_DRAWS, _REPEATS, *self.point.extent(symbols[name].term))
            self.point.budget.spend(prod(shape) // 20)
            seed = [list(symbols).index(name), self.point.parameters.width]  # type: ignore[attr-defined]
            values[name] = self._drawn(symbols[name].kind, np.random.default_rng(seed), shape)
        return np.full((_DRAWS, 1), 1 / _DRAWS), self.bind("", values)

    def _drawn(self, kind: Meant, generator: np.random.Generator, shape: tuple[int, ...]) -> Data:
        law = kind.inner or kind
        terms = zip(self.parameters(law), law.parameters.values(), strict=True)
        values = [value[0] if np.ndim(value) > len(term.shape.sizes) else value for value, term in terms]
        if law.shape.sizes:
            return generator.multivariate_normal(values[0], values[1], shape[:2], check_valid="ignore")
        match law.name:
            case "Rademacher":
                return generator.choice([-1.0, 1.0], shape)
            case "Bernoulli" | "Binomial":
                return generator.binomial(int(values[0]) if values[1:] else 1, values[-1], shape).astype(
                    float
                )
            case "Exponential":
                return generator.exponential(1 / values[0], shape)
            case "ChiSquared":
                return generator.chisquare(values[0], shape)
        return getattr(generator, law.name.lower())(*values, shape).astype(float)


def seems_true(trial: Trial, link: int, budget: Budget) -> bool | None:
    """Whether an estimate agrees with the link at an allowed point, or None if it does not tell."""
    claim = trial.plan.links[link]
    root = Point(trial.plan, trial.layout, Batch.of(trial.blocks, _REPEATS), _SampledFrame, budget).root
    try:
        with np.errstate(all="ignore"):
            margins = root.gap(claim)[0] if claim.op == "==" else root.value(claim)
            if np.ndim(margins) == 0 or len(margins) != _REPEATS:
                return None
            middle, error = margins.mean(0), margins.std(0, ddof=1) / np.sqrt(_REPEATS)
    except (Unknown, ValueError):  # NumPy refuses the parameters of a law that are too large
        return None
    if claim.op == "==":
        middle, error = -np.abs(middle), error + 1e-12
    if not np.isfinite(error).all():
        return None
    if np.all(middle >= -_AGREES * error):
        return True
    return (
        False if claim.op in RELATIONS and np.any((middle < -_DISAGREES * error) & (error > 1e-9)) else None
    )
