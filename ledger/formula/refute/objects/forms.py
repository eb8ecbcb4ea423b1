"""Values that depend on a few independent variables with infinitely many outcomes.

A `Form` is a sum of polynomials times exponentials of polynomials, so its mean is known in closed form. It
lives in a `Cell`, a box of outcomes. Asking for a sign that changes within the box splits the box.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from flint import acb, fmpq, fmpq_poly

from ledger.formula.effort import Budget, Divergent, Unknown
from ledger.formula.language.terms import Node
from ledger.formula.refute.objects.arrays import SURELY, Data, Signs, Symbolic, larger, signs
from ledger.formula.refute.objects.moments import Variable
from ledger.formula.theory import arithmetic as ar

Polynomial = dict[tuple[int, ...], Data]  # a monomial lists its variables in order; ~i is the logarithm of i
Part = tuple[Polynomial, Polynomial]  # an exponent with no constant term, and its factor


class Box(NamedTuple):
    variables: tuple[Variable, ...]
    answers: tuple[int, ...] = ()  # to the questions of sign that were asked before it was split off
    weight: Data = fmpq(1)
    turns: tuple[tuple[int, int, Data], ...] = ()  # two places, and what gave their variables from these


class _Split(Exception):
    def __init__(self, cell: "Cell", boxes: list[Box]) -> None:
        self.cell, self.boxes = cell, boxes


class Cell:
    def __init__(self, box: Box, budget: Budget) -> None:
        self.box, self.budget = box, budget
        self.answers: list[int] = []

    def values(self) -> list[Data]:
        values = [
            variable.low if variable.is_fixed else Form(self, [({}, {(place,): fmpq(1)})])
            for place, variable in enumerate(self.box.variables)
        ]
        for i, j, matrix in reversed(self.box.turns):
            values[i], values[j] = [values[i] * a + values[j] * b for a, b in matrix]
        return values

    def mean(self, value: Data) -> Data:
        """The part of the mean that this cell contributes."""
        parts = value.parts if isinstance(value, Form) and value.cell is self else [({}, {(): value})]
        total = fmpq(0)
        for exponent, factor in parts:
            if any(len(m) > (2 if m[0] >= 0 else 1) or m[0] != m[-1] for m in exponent):
                raise Unknown("a mean has no closed form")
            for monomial, coefficient in factor.items():
                powers = Counter(monomial)
                for place, variable in enumerate(self.box.variables):
                    self.budget.spend(3 if variable.is_whole and not exponent else 30)
                    tilts = (exponent.get(key, fmpq(0)) for key in ((place,), (place, place)))
                    try:
                        if powers[~place] or (~place,) in exponent:
                            power = powers[place] + exponent.get((~place,), fmpq(0))
                            coefficient = coefficient * variable.logarithmic_moment(
                                power, powers[~place], *tilts
                            )
                        else:
                            coefficient = coefficient * variable.moment(powers[place], *tilts)
                    except Divergent:
                        alone = len(factor) == 1 or all(
                            place >= 0 for term in (*exponent, *factor) for place in term
                        )
                        nonzero = any(
                            not isinstance(c, Symbolic) and ar.is_nonzero(c) for c in factor.values()
                        )
                        if len(parts) > 1 or not (alone and nonzero):
                            raise Unknown("a mean may be infinite") from None
                        raise
                total = total + coefficient
        return total * self.box.weight

    def sign(self, polynomial: Polynomial) -> int:
        """The sign, almost everywhere in the cell."""
        asked = len(self.answers)
        self.answers.append(
            self.box.answers[asked] if asked < len(self.box.answers) else self._sign(polynomial)
        )
        return self.answers[-1]

    def _sign(self, polynomial: Polynomial) -> int:
        places = sorted({place for monomial in polynomial for place in monomial})
        self.budget.spend(40)
        if places[0] < 0:
            raise Unknown("the sign of a logarithm is not followed")
        if len(places) > 1:
            self._turn(polynomial, *places[:2])
            return self._plain_sign(polynomial)
        variable = self.box.variables[places[0]]
        coefficients = [
            polynomial.get((places[0],) * k, fmpq(0)) for k in range(1 + max(map(len, polynomial)))
        ]
        roots = real_roots(coefficients)

        def sign_at(x: Data) -> int:
            return _sure(signs(sum(c * x**k if k else c for k, c in enumerate(coefficients))))

        def within(piece: Variable, answers: Sequence[int], weight: Data = fmpq(1)) -> Box:  # noqa: B008
            variables = tuple(piece if old is variable else old for old in self.box.variables)
            return Box(variables, tuple(answers), self.box.weight * weight, self.box.turns)

        if variable.law == "Poisson":
            count = max(
                (ar.whole(ar.magnitude(r).ceil()) + 1 for r in roots if not r < variable.low),
                default=0,
            )
            if not count:
                return sign_at(variable.low)
            self.budget.spend(50 * count)
            atoms = [within(variable.at(k), (), variable.chance(k)) for k in range(int(variable.low), count)]
            raise _Split(
                self,
                [*atoms, within(variable.between(fmpq(count), None), [*self.answers, sign_at(fmpq(count))])],
            )
        pieces = [
            variable.between(*ends)
            for ends in pairwise([variable.low, *filter(variable.has, roots), variable.high])
        ]
        if len(pieces) == 1:
            return sign_at(variable.inside())
        raise _Split(self, [within(piece, [*self.answers, sign_at(piece.inside())]) for piece in pieces])

    def _turn(self, polynomial: Polynomial, i: int, j: int) -> None:
        """Make a sum of two Gaussian variables one variable, beside another that is independent of it."""
        variables = list(self.box.variables)
        if max(map(len, polynomial)) > 1 or not all(
            variables[k].law == "Normal" and variables[k].is_whole for k in (i, j)
        ):
            return
        a, b, u, v = polynomial[i,], polynomial[j,], variables[i].parameters[0], variables[j].parameters[0]
        if all(type(number) is fmpq for number in (a, b, u, v)):
            total = a * a * u + b * b * v
            variables[i], variables[j] = Variable("Normal", (total,)), Variable("Normal", (u * v * total,))
            matrix = ((a * u / total, b / total), (b * v / total, -a / total))
            raise _Split(
                self, [Box(tuple(variables), (), self.box.weight, (*self.box.turns, (i, j, matrix)))]
            )

    def _plain_sign(self, polynomial: Polynomial) -> int:
        """That of all its terms, if they agree."""
        found: set[int] = set()
        for monomial, coefficient in polynomial.items():
            for place, power in Counter(monomial).items():
                variable = self.box.variables[place]
                if variable.law == "Poisson" or (
                    power % 2 and (variable.low is None or not variable.low >= 0)
                ):
                    raise Unknown("a sign depends on several random variables")
            found |= signs(coefficient)
        return _sure(frozenset(found))


def _sure(possible: Signs) -> int:
    if len(possible) > 1:
        raise Unknown("a sign could not be told")
    return min(possible)


def real_roots(coefficients: list[Data]) -> list[Data]:
    """The distinct real roots, rising."""
    if len(coefficients) == 2:
        return [ar.real(ar.settled(-coefficients[0] / coefficients[1]))]
    if not all(type(c) is fmpq for c in coefficients):
        if len(coefficients) > 3:
            raise Unknown("the roots of an inexact polynomial are not known")
        c, b, a = coefficients
        if _sure(signs(square := b * b - 4 * a * c)) < 0:
            return []
        found = [ar.settled((way * ar.power(square, fmpq(1, 2)) - b) / (2 * a)) for way in (1, -1)]
    else:
        found = []
        for factor, _ in fmpq_poly(coefficients).factor()[1]:
            if factor.degree() == 1:
                found.append(-factor[0] / factor[1])
            else:
                roots: Data = factor.complex_roots()
                found += [root.real for root, _ in roots if root.imag.is_zero()]
    found.sort(key=lambda root: ar.ball(root).mid())
    if not all(a < b for a, b in pairwise(found)):
        raise Unknown("two roots could not be told apart")
    return found


def over_cells(
    variables: Sequence[Variable], budget: Budget, evaluate: Callable[[list[Data]], Data]
) -> Iterator[tuple[Cell, Data]]:
    """What `evaluate` makes of the variables, in each of some cells of positive chance that cover them."""
    boxes = [Box(tuple(variables))]
    while boxes:
        cell = Cell(boxes.pop(), budget)
        try:
            yield cell, evaluate(cell.values())
        except _Split as split:
            if split.cell is not cell:
                raise
            boxes += split.boxes


def _sum(first: Polynomial, second: Polynomial) -> Polynomial:
    total = dict(first)
    for monomial, coefficient in second.items():
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return total


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for left, a in first.items():
        for right, b in second.items():
            monomial = tuple(sorted(left + right)) if left and right else left or right
            total[monomial] = total[monomial] + a * b if monomial in total else a * b
    return total


class Form(Symbolic):
    def __init__(self, cell: Cell, parts: list[Part]) -> None:
        self.cell, self.parts = cell, parts

    def _parts_of(self, other: Data) -> list[Part]:
        if isinstance(other, Form) and other.cell is self.cell:
            return other.parts
        if isinstance(other, Form | acb):
            raise Unknown("a mean has no closed form")
        return [({}, {(): fmpq(other) if type(other) is int else other})]

    def _gathered(self, parts: list[Part]) -> Data:
        kept: list[Part] = []
        for exponent, factor in parts:
            exponent = {monomial: c for monomial, c in exponent.items() if not ar.is_zero(c)}
            place = next((i for i, (other, _) in enumerate(kept) if other == exponent), len(kept))
            kept[place : place + 1] = [
                (exponent, _sum(kept[place][1], factor) if place < len(kept) else factor)
            ]
            self.cell.budget.spend(5 + len(factor) + len(kept))
        kept = [(e, terms) for e, f in kept if (terms := {m: c for m, c in f.items() if not ar.is_zero(c)})]
        if all(not exponent and list(factor) == [()] for exponent, factor in kept):
            return kept[0][1][()] if kept else fmpq(0)
        return Form(self.cell, kept)

    def __add__(self, other: Data) -> Data:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return self._gathered(self.parts + self._parts_of(other))

    def __mul__(self, other: Data) -> Data:
        if isinstance(other, np.ndarray):
            return NotImplemented
        pairs = [(mine, its) for mine in self.parts for its in self._parts_of(other)]
        self.cell.budget.spend(sum(2 * len(mine[1]) * len(its[1]) for mine, its in pairs))
        return self._gathered([(_sum(a, b), _product(f, g)) for (a, f), (b, g) in pairs])

    __radd__, __rmul__ = __add__, __mul__

    def polynomial(self) -> Polynomial:
        if self.parts[0][0]:
            raise Unknown("a mean has no closed form")
        return self._factor()

    def _factor(self) -> Polynomial:
        """That of its only part, with numbers for coefficients."""
        if len(self.parts) > 1 or any(isinstance(c, Symbolic) for c in self.parts[0][1].values()):
            raise Unknown("a mean has no closed form")
        return self.parts[0][1]

    def _exp(self) -> Data:
        exponent = dict(self.polynomial())
        constant = exponent.pop((), fmpq(0))
        return Form(self.cell, [(exponent, {(): fmpq(1) if constant == 0 else ar.ball(constant).exp()})])

    def signs(self) -> Signs:
        polynomial = self._factor()
        if list(polynomial) == [()]:
            return signs(polynomial[()])
        return SURELY[self.cell.sign(polynomial)]

    def operate(self, node: Node, args: list[Data]) -> Data:
        match node.op:
            case "re":
                return self
            case "Abs" | "sign":
                return fmpq(_sure(self.signs())) * (self if node.op == "Abs" else fmpq(1))
            case "Max":
                return larger(*args)
            case "exp":
                return self._exp()
            case "cosh" | "sinh":
                return (self._exp() + (-self)._exp() * fmpq(1 if node.op == "cosh" else -1)) * fmpq(1, 2)
            case "pow" if any(isinstance(arg, Symbolic) and arg is not self for arg in args):
                pass
            case "pow" if self is not args[0] and signs(args[0]) == {1}:
                exponent = self * ar.ball(args[0]).log()
                return exponent._exp() if isinstance(exponent, Form) else fmpq(1)
            case "pow" if type(args[1]) is fmpq and ar.integer(args[1]) in range(65):
                return ar.times(fmpq(1), *[self] * int(args[1]))
            case "log" | "inv" | "pow" if self is args[0] and (logarithm := self._log()) is not None:
                if node.op == "log":
                    return logarithm
                exponent = logarithm * (fmpq(-1) if node.op == "inv" else args[1])
                return exponent._exp() if isinstance(exponent, Form) else fmpq(1)
            case "pow" if type(args[1]) is fmpq and args[1] == fmpq(1, 2):
                return self._root()
        raise Unknown("a mean has no closed form")

    def _log(self) -> Data:
        """That of a positive multiple of a product of Gamma variables, or else None."""
        (monomial, coefficient), *others = self.polynomial().items()
        variables = self.cell.box.variables
        if (
            others
            or not coefficient > 0
            or not all(0 <= i < len(variables) and variables[i].law == "Gamma" for i in monomial)
        ):
            return None
        logarithms: Polynomial = {(~place,): fmpq(count) for place, count in Counter(monomial).items()}
        return Form(self.cell, [({}, logarithms)]) + (
            fmpq(0) if coefficient == 1 else ar.ball(coefficient).log()
        )

    def _root(self) -> Data:
        """The square root of c*x**2, as in the norm of a vector with one entry."""
        (monomial, coefficient), *others = self.polynomial().items()
        if others or len(monomial) != 2 or monomial[0] != monomial[1] or not coefficient > 0:
            raise Unknown("a mean has no closed form")
        root = Form(self.cell, [({}, {monomial[:1]: ar.settled(ar.power(coefficient, fmpq(1, 2)))})])
        return root * fmpq(_sure(root.signs()))
