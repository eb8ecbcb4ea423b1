"""A point: the value of each symbol, built from parameters by its recipe when it is first asked for."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from flint import acb

from ledger.formula.effort import Budget, Exhausted, Undefined, Unknown
from ledger.formula.language.terms import HALF, Node, call, infinite
from ledger.formula.refute.objects.arrays import (
    Data,
    constant,
    identity,
    is_exact,
    larger,
    orthonormal,
    plain,
    smaller,
    spread,
    transposed,
    unit_vector,
)
from ledger.formula.refute.objects.frames import Frame
from ledger.formula.refute.objects.functions import Function, family_for
from ledger.formula.refute.objects.parameters import Batch, Key, Rationals, Role
from ledger.formula.refute.objects.recipes import BRANCH, Bound, Plan, Recipe
from ledger.formula.refute.objects.solving import solution
from ledger.formula.refute.objects.spectra import is_symmetric, mirrored
from ledger.formula.refute.objects.truth import Truth

AnyFrame = TypeVar("AnyFrame", bound=Frame)
Take = Callable[..., Data]
MAX_INDEX = 2000


class _Circular(Unknown):
    pass


class Layout(NamedTuple):
    """The discrete choices of a point."""

    integers: Mapping[str, int]
    atoms: int = 1  # outcomes of the variables of no given law
    apart: bool = False  # those variables are independent, with that many outcomes each
    table: bool = False  # functions are tables of values
    reach: int = 2
    solving: bool = False  # the equations of the recipes are solved
    rank: int = 1  # of a projector, or the number of reflections in an orthogonal matrix


class Point(Generic[AnyFrame]):
    def __init__(
        self, plan: Plan, layout: Layout, parameters: Rationals | Batch, frame: type[AnyFrame], budget: Budget
    ) -> None:
        self.plan, self.layout, self.parameters, self.budget = plan, layout, parameters, budget
        self.reach, self.unfinished = layout.reach, False
        self.root = frame(self)
        self.values: dict[str, Any] = {}
        self.terms: dict[str, dict[int, Data]] = {name: {} for name in plan.symbols if plan.is_sequence(name)}
        self.later: Callable[[str, Data], Data] | None = None  # gives the terms that are not yet fixed
        self._atoms: tuple[Data, dict[str, list[Data]]] | None = None
        self._building: set[Hashable] = set()

    def extent(self, node: Node) -> tuple[int, ...]:
        integers = self.layout.integers
        return tuple(size.extra + sum(integers[name] for name in size.names) for size in node.shape.sizes)

    @property
    def functions(self) -> list[Function]:
        return [self.symbol(name) for name, recipe in self.plan.recipes.items() if recipe.classes]

    @property
    def horizon(self) -> int:
        """The last index at which a sequence has been asked for."""
        return max((index for terms in self.terms.values() for index in terms), default=0)

    def symbol(self, name: str) -> Any:
        if name == BRANCH:
            return self.root.number(1 if self.layout.rank % 3 < 2 else -1)
        if name not in self.values:
            recipe = self.plan.recipes[name]
            if name in self.layout.integers:
                self.values[name] = self.root.number(self.layout.integers[name])
            elif recipe.classes:
                self.values[name] = self._function(name, recipe)
            else:
                self.values[name] = self._built(name, None, [(b, self.root) for b in recipe.bounds])
        return self.values[name]

    def term(self, name: str, index: Data) -> Data:
        terms = self.terms[name]
        if self.later and not (isinstance(index, int) and index in terms):
            return self.later(name, index)
        if index not in terms:
            if index > MAX_INDEX:
                raise Unknown("an index is too large")
            if any(bound.variable for bound in self.plan.recipes[name].bounds) and index > len(terms) + 8:
                for earlier in range(index):  # in order, so that recursion stays shallow
                    self.term(name, earlier)
            terms[index] = self._built(name, index, self.bounds_at(name, index))
        return terms[index]

    def bounds_at(self, name: str, index: int) -> list[tuple[Bound, AnyFrame]]:
        found = []
        for bound in self.plan.recipes[name].bounds:
            at = index - bound.offset
            if not bound.variable:
                found += [(bound, self.root)] * (at == 0)
            elif self.root.whole(bound.source.args[1]) <= at and (
                infinite(last := bound.source.args[2]) or at <= self.root.whole(last)
            ):
                found.append((bound, self.root.at_index(bound.variable, at)))
        return found

    def atoms(self) -> tuple[Data, Mapping[str, list[Data]]]:
        """The chances of the outcomes, and the value at each of every variable that has no given law."""
        if self._atoms is None:
            names = [name for name, symbol in self.plan.symbols.items() if symbol.kind.name == "random"]
            count, groups = self.layout.atoms, [[name] for name in names] if self.layout.apart else [names]
            self.budget.spend(10 * count ** len(groups))
            chances = [
                _normalised(self._take(group[0], "chances")("", Role.WEIGHT, (count,))) for group in groups
            ]
            outcomes = list(product(range(count), repeat=len(groups)))
            values = {}
            for place, group in enumerate(groups):
                for name in group:
                    bounds = [(bound, self.root) for bound in self.plan.recipes[name].bounds]
                    own = [self._built(name, atom, bounds) for atom in range(count)]
                    values[name] = [own[outcome[place]] for outcome in outcomes]
            weights = [prod(plain(c[..., i]) for c, i in zip(chances, at, strict=True)) for at in outcomes]
            self._atoms = weights, values
        return self._atoms

    def _take(self, name: str, index: Hashable) -> Take:
        def take(part: Hashable, role: Role, shape: tuple[int, ...] = ()) -> Data:
            self.budget.spend(6 + (3 * prod(shape) if self.root.exact else prod(shape) // 8))
            return self.parameters.take(Key(name, index, part), role, shape)

        return take

    def _function(self, name: str, recipe: Recipe) -> Function:
        classes = {word: self.root.value(term) for word, term in recipe.classes.items()}
        centre = self.root.value(recipe.stationary) if recipe.stationary else None
        sizes = self.extent(self.plan.symbols[name].term)
        return family_for(classes, table=self.layout.table)(self._take(name, None), sizes, classes, centre)

    def _built(self, name: str, index: int | None, bounds: list[tuple[Bound, AnyFrame]]) -> Data:
        if (name, index) in self._building:
            raise _Circular("a value is defined by itself")
        self._building.add((name, index))
        try:
            limits = []
            for bound, frame in bounds:
                with suppress(_Circular):  # such as a[k] >= a[0], at 0
                    limits.append((bound.relation, frame.value(bound.term)))
            if self.root.exact and any(type(limit) is acb and relation != "==" for relation, limit in limits):
                raise Unknown("a bound is not real")
            for relation, limit in limits:
                if relation == "==":
                    return limit
            recipe, take = self.plan.recipes[name], self._take(name, index)
            term = self.plan.symbols[name].term
            if term.shape.sizes:
                value = self._array(recipe, take, term, dict(reversed(limits)))
            else:
                value = self._number(recipe, take, limits)
            if self.layout.solving and self.plan.has_to_solve(name):
                free = bool(term.shape.sizes) and recipe.form in ("vector", "matrix", "sphere")
                self.root.done.pop(Node("dot", (term, term)), None)
                value = solution(self.root, name, recipe.equations, start := value, free=free)
                if not free and np.ndim(start) == 2 and start.shape == start.T.shape and is_symmetric(start):
                    value = mirrored(value)
                self.root.done.update(dict.fromkeys(recipe.equations, Truth.TRUE))
            return value
        except Undefined as fault:  # of a hypothesis, and so no fault of the formula that asked
            raise Unknown(str(fault)) from None
        finally:
            self._building.discard((name, index))

    def _number(self, recipe: Recipe, take: Take, limits: list[tuple[str, Data]]) -> Data:
        if recipe.form == "complex":
            if not self.root.exact:
                raise Exhausted("floating points are real")
            real, imaginary = take("", Role.FREE, (2,))
            return acb(real, imaginary) if imaginary else real
        if recipe.form in ("natural", "integer"):
            free = take("", Role.SLACK if recipe.form == "natural" else Role.FREE)
            return self.root.number(int(free.floor())) if self.root.exact else np.floor(free)
        ends = zip((">=", "<="), recipe.kind.parameters.values(), strict=False)
        limits = limits + [(relation, self.root.value(end)) for relation, end in ends if not infinite(end)]
        limits += [(">", self.root.number(0))] * (recipe.form == "positive")
        low = high = None
        for relation, limit in limits:
            if relation[0] == ">":
                low = limit if low is None else larger(low, limit)
            else:
                high = limit if high is None else smaller(high, limit)
        if low is None and high is None:
            return take("", Role.FREE)
        if low is not None and high is not None:
            share = take("", Role.SHARE)
            return (
                (low, high)[int(share)] if self.root.exact and share in (0, 1) else low + (high - low) * share
            )
        slack = take("", Role.POSITIVE if any(len(relation) == 1 for relation, _ in limits) else Role.SLACK)
        if self.root.exact and slack == 0:
            return high if low is None else low
        return high - slack if low is None else low + slack

    def _array(self, recipe: Recipe, take: Take, term: Node, limits: dict[str, Data]) -> Data:
        shape = self.extent(term)
        size, form = shape[0], recipe.form
        if form not in ("vector", "matrix", "simplex", "sphere"):
            self.budget.spend(30 + (size**3 if self.root.exact else 5 * size))
        if len(limits) == 2:
            turn = orthonormal(take("turn", Role.FREE, (size - 1, size))) if size > 1 else 1
            inside = _congruent(
                turn * (identity(1, limits[">>"]) if size == 1 else 1), take("", Role.SHARE, (size,))
            )
            gap = limits["<<"] - limits[">>"]
            return limits[">>"] + (gap @ inside + inside @ gap) / 2
        if limits:
            gap = _definite(take, size, Role.SLACK)
            return limits[">>"] + gap if ">>" in limits else limits["<<"] - gap
        match form:
            case "simplex":
                return _normalised(take("", Role.WEIGHT, shape))
            case "sphere":
                return self._on_sphere(recipe, take, term)
            case "psd" | "pd":
                return _definite(take, size, Role.SLACK if form == "psd" else Role.POSITIVE)
            case "diagonal":
                free = take("", Role.FREE, (size,))
                return spread(free) * identity(size, free)
            case "orthogonal" | "projector":
                reflections = max(shape) - (form == "orthogonal" and self.layout.rank % 2 and max(shape) > 1)
                turn = orthonormal(take("", Role.FREE, (reflections, max(shape))))
                if form == "orthogonal":
                    return turn[..., : shape[0], : shape[1]]
                kept = turn[..., : self.layout.rank % (size + 1)]
                return kept @ transposed(kept) if kept.shape[-1] else 0 * turn
            case "idempotent":
                free = take("", Role.FREE, shape)
                kept = np.arange(size) < self.layout.rank % (size + 1)
                turn = orthonormal(take("turn", Role.FREE, (1, size)))
                core = free * _mask(np.outer(kept, ~kept), free) + _mask(np.diag(kept), free)
                return turn @ core @ turn
        free = take("", Role.FREE, shape)
        if form == "symmetric":
            return np.where(np.tri(size, dtype=bool), free, transposed(free))
        if form == "invertible":
            return free + identity(size, free)
        return free - transposed(free) if form == "skew" else free

    def _on_sphere(self, recipe: Recipe, take: Take, term: Node) -> Data:
        assert recipe.square
        shape, square = self.extent(term), self.root.value(recipe.square)
        if recipe.axis is None or recipe.axis >= shape[0]:
            unit = unit_vector(take("", Role.FREE, (prod(shape),)))
            unit = unit.reshape(*unit.shape[:-1], *shape)
        else:
            unit = orthonormal(self._take("", shape)("axes", Role.FREE, shape * 2))[..., recipe.axis]
        if self.root.exact and (type(square) is acb or not square >= 0):
            raise Unknown("a squared length may be negative")
        self.root.done[call("dot", term, term)] = square  # exact, even if the radius is irrational
        return spread(self.root.value(call("pow", recipe.square, HALF)), len(shape)) * unit


def _mask(pattern: Data, like: Data) -> Data:
    return constant(pattern, exact=is_exact(like))


def _normalised(weights: Data) -> Data:
    total = spread(weights.sum(-1))
    if is_exact(weights) and total[0] == 0:
        raise Unknown("every weight is zero")
    return weights / total


def _congruent(matrix: Data, diagonal: Data) -> Data:
    return (matrix * diagonal[..., None, :]) @ transposed(matrix)


def _definite(take: Take, size: int, role: Role) -> Data:
    pivots, free = take("pivots", role, (size,)), take("", Role.FREE, (size, size))
    below = free * _mask(np.tri(size, k=-1), free) / (1 + size // 5)  # or large ones would be nearly singular
    return _congruent(below + identity(size, free), pivots)
