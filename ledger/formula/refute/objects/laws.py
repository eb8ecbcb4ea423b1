"""The exact joint law of some random variables: finitely many cases, each with variables of `moments`."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import comb, prod

import numpy as np
from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.language.declarations import Meant
from ledger.formula.refute.objects.arrays import Data, signs
from ledger.formula.refute.objects.frames import Frame
from ledger.formula.refute.objects.moments import Variable
from ledger.formula.theory import arithmetic as ar

FINITE_LAWS = ("Bernoulli", "Binomial", "Rademacher")
_ZERO, _ONE = fmpq(0), fmpq(1)
Cases = list[tuple[Data, Data]]  # chances and values


class Joint:
    def __init__(self, frame: Frame, names: Sequence[str]) -> None:
        self.root = frame.point.root
        self.variables: list[Variable] = []
        # Each of the others is offset + matrix @ variables[places], with no matrix for a number.
        self.affine: dict[str, tuple[Data, Data, slice]] = {}
        self.factors: list[list[tuple[Data, dict[str, Data]]]] = []
        symbols = frame.point.plan.symbols
        if free := [name for name in names if symbols[name].kind.name == "random"]:
            chances, values = frame.point.atoms()
            self.factors.append(
                [(c, {name: values[name][i] for name in free}) for i, c in enumerate(chances)]
            )
        for name in names:
            if name not in free:
                self._add(name, symbols[name].kind, frame.point.extent(symbols[name].term))
        self.factors = [[case for case in factor if _is_possible(case[0])] for factor in self.factors]
        self._afford(prod(map(len, self.factors)))

    def _afford(self, cases: int) -> None:
        if 30 * cases > self.root.point.budget.left:
            raise Unknown("there are too many outcomes")

    def cases(self) -> Iterator[tuple[Data, dict[str, Data]]]:
        for chosen in product(*self.factors):
            self.root.point.budget.spend(10)
            values = {name: value for _, part in chosen for name, value in part.items()}
            yield ar.times(_ONE, *(chance for chance, _ in chosen)), values

    def outcome(self, case: dict[str, Data], variables: list[Data]) -> dict[str, Data]:
        values = dict(case)
        for name, (offset, matrix, places) in self.affine.items():
            own = variables[places]
            if own and matrix is not None:
                values[name] = offset + matrix @ np.array(own, dtype=object)
            else:
                values[name] = offset + own[0] if own else offset
        return values

    def _add(self, name: str, kind: Meant, shape: tuple[int, ...]) -> None:
        law, start = kind.inner or kind, len(self.variables)
        parameters = [self.root.value(term) for term in law.parameters.values()]
        if law.name in FINITE_LAWS:
            cases = self._finite(law.name, parameters)
            if shape:
                self._afford(len(cases) ** min(shape[0], 64))
                cases = [
                    (ar.times(*(c for c, _ in chosen)), np.array([v for _, v in chosen], dtype=object))
                    for chosen in product(cases, repeat=shape[0])
                ]
            self.factors.append([(chance, {name: value}) for chance, value in cases])
            return
        if law.shape.sizes:
            offset, (matrix, variances) = parameters[0], _factored(parameters[1])
            self.variables += [Variable("Normal", (variance,)) for variance in variances]
        else:
            offset, matrix = parameters[0] if law.name == "Normal" else _ZERO, None
            if law.name != "Poisson" or _is_possible(parameters[0]):
                self.variables += [_variable(law.name, parameters) for _ in range(prod(shape))]
            if shape:
                self.root.point.budget.spend(shape[0] ** 2)
                offset = np.full(shape, offset, dtype=object)
                matrix = np.where(np.eye(shape[0], dtype=bool), np.array(_ONE), np.array(_ZERO))
        self.affine[name] = offset, matrix, slice(start, len(self.variables))

    def _finite(self, law: str, parameters: list[Data]) -> Cases:
        if law == "Rademacher":
            return [(_ONE / 2, -_ONE), (_ONE / 2, _ONE)]
        trials, p = ar.whole(parameters[0]) if law == "Binomial" else 1, parameters[-1]
        self._afford(trials)
        self.root.point.budget.spend(10 * trials)
        return [
            (ar.settled(comb(trials, k) * ar.power(p, fmpq(k)) * ar.power(1 - p, fmpq(trials - k))), fmpq(k))
            for k in range(trials + 1)
        ]


def _is_possible(chance: Data) -> bool:
    if signs(chance) not in ({0}, {1}):
        raise Unknown("an outcome may be impossible")
    return bool(chance > 0)


def _variable(law: str, parameters: list[Data]) -> Variable:
    a, b = parameters[0], parameters[-1]
    match law:
        case "Normal":
            return Variable(law, (b * b,))
        case "Exponential":
            return Variable("Gamma", (_ONE, 1 / a), _ZERO)
        case "ChiSquared":
            return Variable("Gamma", (a / 2, 2 * _ONE), _ZERO)
        case "Uniform":
            return Variable(law, (a, b), a, b)
    return Variable(law, tuple(parameters), _ZERO, _ONE if law == "Beta" else None)


def _factored(covariance: Data) -> tuple[Data, list[Data]]:
    """Columns and positive variances, with covariance = columns @ diag(variances) @ columns.T."""
    columns, variances = [], []
    for place in range(len(covariance)):
        pivot = covariance[place, place]
        if _is_possible(pivot):
            column = covariance[:, place] / pivot
            column[:place], column[place] = _ZERO, _ONE
            columns.append(column)
            variances.append(pivot)
            covariance = covariance - np.outer(column, column) * pivot
    return np.array(columns, dtype=object).T, variances
