"""Many downhill walks at once, in floating point, towards a point where a claim fails. It only proposes."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import fmpq

from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.evaluate import Place
from ledger.formula.calculus.intervals import outer_ends
from ledger.formula.calculus.rewrite import unrolled
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import ORDERS, RELATIONS, Domain, Node, infinite, literal, walk
from ledger.formula.refute.numbers.places import rounded
from ledger.formula.refute.numbers.solving import Plan, Solver
from ledger.formula.theory import arithmetic as ar

_NUMPY = {
    "neg": "negative", "inv": "reciprocal", "pow": "power", "Abs": "abs", "Max": "maximum", "re": "real",
    "asin": "arcsin", "acos": "arccos", "atan": "arctan", "atan2": "arctan2", "asinh": "arcsinh",
    "acosh": "arccosh", "atanh": "arctanh",
    **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "floor")},
}  # fmt: skip
_SCALAR = {"erf": math.erf, "erfc": math.erfc, "gamma": math.gamma, "loggamma": math.lgamma}
_STRUCTURE = {"sym", "add", "mul", "given", "either", "piecewise", "and", "or", "real", "integer", *RELATIONS}
_STARTS, _WALKERS = 3000, 160
_STEP_WORK = 8_000  # operations on all the walkers
_MAX_STEPS = 160
_NOISE = 1e-12
_PROPOSALS = 5


def can_descend(claims: Sequence[Node], domains: Mapping[str, Domain]) -> bool:
    return (
        bool(domains)
        and all(domain.kind != "complex" for domain in domains.values())
        and all(map(_is_plain, claims))
    )


def _is_plain(root: Node) -> bool:
    return all(
        not node.free
        or node.op in _STRUCTURE
        or node.op in _NUMPY
        or node.op in _SCALAR
        or (node.op in ("Sum", "Product") and None not in map(literal, node.args[1:]))
        for node in walk(root)
    )


def descend(
    claim: Node | None, facts: Sequence[Node], solver: Solver, domains: Mapping[str, Domain]
) -> Iterator[Place]:
    """Points that seem to meet the facts and break the claim, the simplest fractions first."""
    if not can_descend([claim] if claim else [], domains):
        return
    plans = [
        plan for plan in solver.plans if not plan.rest and all(_is_plain(term) for _, term in plan.steps)
    ]
    for plan in plans[:2]:
        with suppress(Unknown):
            walks = _Walks(
                claim, [fact for fact in facts if fact.op != "==" and _is_plain(fact)], plan, domains
            )
            for row in walks.failures():
                for bits in (3, 7, 14, 26, 52):
                    yield {
                        name: rounded(
                            fmpq(*x.as_integer_ratio()), 60 if domains[name].kind == "integer" else bits
                        )
                        for name, x in row.items()
                    }


class _Walks:
    """A walker's score is below 0 where the claim fails, and above 2 where a fact does."""

    def __init__(
        self, claim: Node | None, facts: list[Node], plan: Plan, domains: Mapping[str, Domain]
    ) -> None:
        import numpy  # imported late: most formulas are settled without it

        self.np: Any = numpy
        self.random = numpy.random.Generator(numpy.random.PCG64(0))
        self.claim, self.plan, self.domains = claim, plan, domains
        self.facts = [fact for fact in facts if fact.op not in ("real", "integer", "!=")]
        ends = [outer_ends(domain) for domain in domains.values()]
        self.low = numpy.array([[-math.inf if low is None else _as_float(low)] for low, _ in ends])
        self.high = numpy.array([[math.inf if high is None else _as_float(high)] for _, high in ends])
        self.whole = numpy.array([[domain.kind == "integer"] for domain in domains.values()])
        self.constants: dict[Node, Any] = {}
        self.written_out: dict[Node, Node] = {}
        self.operations = 0

    def failures(self) -> list[dict[str, float]]:
        np = self.np
        with np.errstate(all="ignore"):
            states = self.random.standard_normal((len(self.domains), _STARTS)) * self.random.choice(
                [0.3, 1, 2, 5], _STARTS
            )
            scores = self._scores(states)
            order = np.argsort(scores, kind="stable")
            feasible = max(_WALKERS, int((scores < 2).sum()))
            spread = order[np.linspace(_WALKERS // 2, feasible - 1, _WALKERS // 2).astype(int)]
            chosen = np.concatenate([order[: _WALKERS // 2], spread])
            states, scores = self._walked(states[:, chosen], scores[chosen])
            values = self._values(states)
        best = [i for i in np.argsort(scores, kind="stable") if scores[i] < -_NOISE]
        # Rounding lures walkers to extreme values, so the mildest failures are proposed too.
        mild = sorted(best, key=lambda i: np.abs(states[:, i]).max())
        picked = dict.fromkeys([*mild[:_PROPOSALS], *best[:_PROPOSALS]])
        return [{name: float(values[row, i]) for row, name in enumerate(self.domains)} for i in picked]

    def _walked(self, states: Any, scores: Any) -> tuple[Any, Any]:
        np, steps, drift = self.np, self.np.full(_WALKERS, 0.5), 0 * states
        for turn in range(_MAX_STEPS):
            if self.operations > _STEP_WORK or (turn % 20 == 0 and (scores < -1e-3).sum() > _WALKERS // 2):
                break
            moving = self.random.random(states.shape) < self.random.choice([0.4, 1], _WALKERS)
            move = steps * self.random.standard_normal(states.shape) * moving + drift * self.random.random(
                _WALKERS
            )
            trial = np.clip(states + move, -20, 20)
            found = self._scores(trial)
            better = found < scores
            states, scores = np.where(better, trial, states), np.where(better, found, scores)
            drift = np.where(better, drift / 2 + move, drift / 2)  # it carries a walker along a valley
            steps = np.minimum(steps * np.where(better, 1.5, 0.85), 3)
        return states, scores

    def _values(self, states: Any) -> Any:
        """Each symbol's value, for a state that ranges over the reals on the scale of a logarithm."""
        np, low, high = self.np, self.low, self.high
        inside = low + (high - low) / (1 + np.exp(-states))
        ray = np.where(np.isfinite(low), low + np.exp(states), high - np.exp(states))
        values = np.where(
            np.isfinite(high - low),
            inside,
            np.where(np.isfinite(low) | np.isfinite(high), ray, np.sinh(states)),
        )
        return np.where(self.whole, np.round(values), values)

    def _scores(self, states: Any) -> Any:
        np = self.np
        self.point, self.done = dict(zip(self.domains, self._values(states), strict=True)), {}  # type: ignore[var-annotated]
        for name, term in self.plan.steps:
            self.point[name] = self._number(term)
        shortfall = np.zeros(states.shape[1])
        for fact in self.facts:
            shortfall += np.maximum(-self._margin(fact), 0)
        margin = self._margin(self.claim) if self.claim else -1.0
        scores = np.where(shortfall == 0, margin, 2 + shortfall)
        return np.where(np.isfinite(scores), scores, math.inf)

    def _margin(self, claim: Node) -> Any:
        """Between -1 and 1, and positive where the proposition is true."""
        np, op = self.np, claim.op
        if op in ("and", "or"):
            return reduce(np.minimum if op == "and" else np.fmax, map(self._margin, claim.args))
        if op not in RELATIONS or any(map(infinite, claim.args)):
            return -1.0 if op == "False" else 1.0
        left, right = map(self._number, claim.args)
        terms = [term for side in claim.args for term in (side.args if side.op == "add" else [side])]
        size = sum(np.abs(self._number(term)) for term in terms)
        if sum(literal(term) != 0 for term in terms) < 2:  # one term against zero has no scale but 1
            size = size + 1
        gap = (right - left if op[0] == "<" else left - right) / (size + 1e-300)
        return gap if op in ORDERS else np.abs(gap) if op == "!=" else -np.abs(gap)

    def _number(self, node: Node) -> Any:
        if node.op == "sym":
            return self.point[node.name]
        if not node.free:
            if node not in self.constants:
                value = (
                    math.nan
                    if node.op == "undefined"
                    else _as_float(Encloser(Budget(50_000)).value(node, {}))
                )
                self.constants[node] = self.np.float64(value)
            return self.constants[node]
        if node not in self.done:
            self.operations += 1
            self.done[node] = self._operation(node)
        return self.done[node]

    def _operation(self, node: Node) -> Any:
        np, op, args = self.np, node.op, node.args
        if op in ("Sum", "Product"):
            if node not in self.written_out:
                self.written_out[node] = unrolled(node, args[1].ratio[0], args[2].ratio[0], Budget(10_000))
            return self._number(self.written_out[node])
        if op in ("given", "either"):
            return self._number(args[0])
        if op == "piecewise":
            margin = self._margin(args[0])
            return np.where(margin >= 0, self._number(args[1]), self._number(args[2])) + 0 * margin
        values = [self._number(arg) for arg in args]
        if op in _SCALAR:
            self.operations += 20
            return np.array([_or_nan(_SCALAR[op], x) for x in values[0].tolist()])
        if op in ("add", "mul"):
            return reduce(np.add if op == "add" else np.multiply, values)
        return getattr(np, _NUMPY[op])(*values)


def _as_float(value: Any) -> float:
    return float(ar.ball(ar.real(value)))


def _or_nan(function: Callable[[float], float], x: float) -> float:
    try:
        return function(x)
    except (ValueError, OverflowError):
        return math.nan
