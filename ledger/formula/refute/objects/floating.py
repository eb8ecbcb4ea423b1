"""Values at a batch of points in floating point. They guide the search, and confirm nothing.

A claim's value is a margin, which is positive where the claim seems true. NaN stands for no value.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from math import comb

import numpy as np

from ledger.formula.effort import Undefined, Unknown
from ledger.formula.language.declarations import Meant
from ledger.formula.language.terms import NUMBER, PROPOSITION, RELATIONS, ZERO, Node, infinite
from ledger.formula.refute.objects.arrays import Data, spread
from ledger.formula.refute.objects.frames import Frame, variables_in
from ledger.formula.refute.objects.laws import FINITE_LAWS
from ledger.formula.refute.objects.operations import FLOATING, SHARED, asymmetry, spectrum

ROUNDING = 1e-10
_MOST_OUTCOMES = 1100
_SCALAR: dict[str, Callable[..., Data]] = {
    "mul": lambda *factors: reduce(np.multiply, factors),
    "inv": lambda x: 1 / np.where(x == 0, np.nan, x),
    "pow": np.power,
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "Abs": np.abs,
    "Max": np.maximum,
    "re": lambda x: x,
    "pi": lambda: np.float64(np.pi),
    "sech": lambda x: 1 / np.cosh(x),
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh", "floor")},
}
_SPECIAL = {"erf": "erf", "erfc": "erfc", "gamma": "gamma", "binomial": "binom", "digamma": "digamma"}


class FloatFrame(Frame):
    """Within a mean, the outcomes lie along a further leading axis."""

    exact = False

    def number(self, numerator: int, denominator: int = 1) -> Data:
        if abs(numerator.bit_length() - denominator.bit_length()) > 1000:
            raise Unknown("a number is beyond floating point")
        return np.float64(numerator / denominator)

    def whole(self, node: Node) -> int:
        value = self.value(node)
        if np.ndim(value) or not np.isfinite(value):
            raise Unknown("an index varies within a batch")
        if abs(value - round(value)) > 1e-9:
            raise Undefined("an index is not an integer")
        return round(value)  # type: ignore[no-any-return]

    def compute(self, node: Node) -> Data:
        value = super().compute(node)
        self.point.budget.spend(6 + np.size(value) // 60 if node.args else 1)
        return value

    def special(self, node: Node) -> Data:
        op, args = node.op, node.args
        if node.shape == PROPOSITION:
            self.point.budget.spend(15)
            return self._margin(node)
        if op == "undefined":
            return np.full(self.point.extent(node), np.nan)
        if op == "piecewise":
            test = spread(self.value(args[0]), len(node.shape.sizes))
            if not np.ndim(self.value(args[0])):
                return self.value(args[1 if (test > 0).all() else 2])
            return np.where(test > 0, self.value(args[1]), np.where(test <= 0, self.value(args[2]), np.nan))
        if op == "mean":
            if not args[0].random:
                return self.value(args[0])
            chances, frame = self.outcomes(args[0])
            chances = spread(chances, len(node.shape.sizes))
            return np.where(chances > 0, chances * frame.value(args[0]), 0).sum(0)
        function = FLOATING.get(op) or _SCALAR.get(op)
        if not (function or op in SHARED or op in _SPECIAL):
            raise Unknown(f"`{op}` is not evaluated in floating point")
        values = [self.value(arg) for arg in args]
        if op in _SPECIAL:
            from scipy import special  # imported late: it is slow to load

            function = getattr(special, _SPECIAL[op])
        if op in FLOATING or op == "matmul":
            self.point.budget.spend(
                4 + np.size(values[0]) // (20 if op == "matmul" else 3) + 50 * (op in FLOATING)
            )
        return function(*values) if function else self.shared(node, values)

    def _tolerant(self, claim: Node) -> Data:
        try:
            return self.value(claim)
        except Undefined:
            return np.float64(np.nan)

    def _margin(self, claim: Node) -> Data:
        op, args = claim.op, claim.args
        if op in RELATIONS:
            if any(map(infinite, args)):
                raise Unknown("a side is infinite")
            gap, noise = self.gap(claim)
            if op in ("==", "!="):
                room = noise - np.abs(gap)
                return room.min(tuple(range(-len(args[0].shape.sizes), 0))) if op == "==" else -room
            return (gap if op[0] == ">" else -gap) + (noise if len(op) == 2 else -1e-4 * noise)
        match op:
            case "and":
                return reduce(np.minimum, map(self._tolerant, args))
            case "or":
                return reduce(np.fmax, map(self._tolerant, args))
            case "not":
                return -self.value(args[0])
            case "ForAll":
                cases = [self.at_index(claim.name, k).value(args[0]) for k in self.indices(claim)]
                return reduce(np.minimum, cases) if cases else np.float64(1)
            case "surely":
                if not args[0].random:
                    return self.value(args[0])
                chances, frame = self.outcomes(args[0])
                return np.where(chances > 0, frame.value(args[0]), np.inf).min(0)
            case "psd":
                matrix = self.value(args[0])
                self.point.budget.spend(60 + matrix.size // 3)
                skew = asymmetry(matrix)
                noise = ROUNDING * self._scale(args[0]).max((-1, -2)) + 1e-13
                return np.where(skew > 0, -skew, spectrum(matrix)[..., 0] + noise)
            case "defined":
                value = self._tolerant(args[0])
                finite = np.isfinite(value).all(
                    tuple(range(-min(len(args[0].shape.sizes), np.ndim(value)), 0))
                )
                return np.where(finite, 1.0, -1.0)
            case "integer":
                return 1e-9 - np.abs(self.value(args[0]) - np.round(self.value(args[0])))
            case "real":
                return np.where(np.isfinite(self.value(args[0])), 1.0, -1.0)
        if op == "bounded":
            raise Unknown("an order of growth is not evaluated in floating point")
        return np.float64(-1 if op == "False" else 1)

    def _scale(self, side: Node) -> Data:
        return sum(np.abs(self.value(term)) for term in (side.args if side.op == "add" else (side,)))

    def gap(self, relation: Node) -> tuple[Data, Data]:
        """The left side less the right, and how much of that rounding could explain."""
        left, right = relation.args
        floor = 1e-12 if ZERO in relation.args or left.shape != NUMBER else 1e-300
        return self.value(left) - self.value(right), ROUNDING * (
            self._scale(left) + self._scale(right)
        ) + floor

    def outcomes(self, body: Node) -> tuple[Data, "FloatFrame"]:
        """Their chances, and a frame with all of them."""
        chances = np.ones((1, 1))
        values: dict[str, Data] = {}
        for own, variables in self._factors(variables_in(body)):
            if len(chances) * len(own) > _MOST_OUTCOMES:
                raise Unknown("there are too many outcomes")
            old, new = np.divmod(np.arange(len(chances) * len(own)), len(own))
            chances = chances[old] * own[new]
            values = {name: value[old] for name, value in values.items()}
            values |= {name: value[new] for name, value in variables.items()}
        self.point.budget.spend(40 + chances.size // 20)
        return chances, self.bind("", values)

    def _factors(self, names: tuple[str, ...]) -> Iterator[tuple[Data, dict[str, Data]]]:
        symbols = self.point.plan.symbols
        if free := [name for name in names if symbols[name].kind.name == "random"]:
            chances, values = self.point.atoms()
            yield (
                _stacked(chances, 0),
                {n: _stacked(values[n], len(symbols[n].term.shape.sizes)) for n in free},
            )
        for name in names:
            if name not in free:
                chances, outcomes = self._finite_law(symbols[name].kind)
                for size in self.point.extent(symbols[name].term):
                    if len(chances) ** min(size, 20) > _MOST_OUTCOMES:
                        raise Unknown("there are too many outcomes")
                    picks = np.indices((len(chances),) * size).reshape(size, -1).T
                    chances, outcomes = chances[picks].prod(1), outcomes[picks]
                yield chances, {name: outcomes[:, None]}

    def parameters(self, law: Meant) -> list[Data]:
        return [self.point.root.value(term) for term in law.parameters.values()]

    def _finite_law(self, kind: Meant) -> tuple[Data, Data]:
        law = kind.inner or kind
        if law.name not in FINITE_LAWS:
            raise Unknown("a law has infinitely many outcomes")
        if law.name == "Rademacher":
            return np.full((2, 1), 0.5), np.array([-1.0, 1.0])
        trials = self.point.root.whole(law.parameters["trials"]) if law.name == "Binomial" else 1
        if not 0 <= trials <= 1000:
            raise Unknown("there are too many outcomes")
        counts, p = np.arange(trials + 1.0), self.parameters(law)[-1]
        ways = np.array([[float(comb(trials, k))] for k in range(trials + 1)])
        self.point.budget.spend(trials * np.size(p) // 4)
        return ways * p ** counts[:, None] * (1 - p) ** (trials - counts[:, None]), counts


def _stacked(values: list[Data], axes: int) -> Data:
    """The outcomes along the first axis, and the batch along the second."""
    stack = np.stack(np.broadcast_arrays(*values))
    return stack if stack.ndim == axes + 2 else stack[:, None]
