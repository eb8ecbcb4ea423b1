"""The value of a core expression at a point, in exact or ball arithmetic at FLINT's current precision."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from flint import acb, arb, ctx, fmpq, fmpq_poly

from ledger.formula.calculus.rewrite import check_range, instance, row_of
from ledger.formula.effort import Budget, Divergent, Exhausted, Undefined, Unknown
from ledger.formula.kernel.enclosure import cost, operate
from ledger.formula.language.terms import (
    BINDERS,
    IMAGINARY,
    ORDERS,
    RELATIONS,
    Node,
    call,
    infinite,
    mul,
    sub,
)
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import OPERATIONS, Value, settled

Point = Mapping[str, Value]
Place = Mapping[str, fmpq | Node]  # an exact point: each symbol is a rational or a constant term
Curve = Callable[[Value], Value]
Exactly = Callable[[Node, Point], fmpq | None]
_FLATTENING = frozenset({
    "exp", "cos", "cosh", "sech", "sinc", "tanh", "atan", "acos", "acot", "erf", "erfc", "zeta",
    "dirichlet_eta",
})  # fmt: skip
_NEEDS_REALS = frozenset({"Max", "atan2"})
_STEPS = frozenset({"floor", "sign"})
LAZY = BINDERS | {"piecewise", "provided", "either"}  # these do not evaluate all their arguments first
_SHORT_LOOK = 64  # the integers tried of a range with no end
_SMALL = fmpq(1, 10**6)


def arithmetic_cost(node: Node) -> int:
    return 2 + cost(node) if node.op in OPERATIONS else 0


class Guesswork(Protocol):
    """What stands in where no enclosure is in reach. Only `evidence` has any, and no proof may import it."""

    def assume(self) -> None:
        """Note a step that is usually valid."""

    def integral(self, f: Curve, low: Value, high: Value | None) -> Value: ...
    def series(self, term: Curve) -> Value: ...
    def limit(self, f: Curve) -> Value: ...
    def derivative(self, f: Curve, x: Value) -> Value: ...


class Evaluator:
    """Encloses values within a budget. Integrals, series and limits are left to `Encloser`.

    `exactly`, if given, finds the rational value of a term where balls cannot decide, as at a tie.
    """

    guesswork: Guesswork | None = None

    def __init__(self, budget: Budget, exactly: Exactly | None = None) -> None:
        self.budget, self.exactly = budget, exactly
        self.absorbed = False  # some term was too small to show in its sum

    def assume(self, step: str) -> None:
        if not self.guesswork:
            raise Unknown(f"{step} could not be justified")
        self.guesswork.assume()

    def value(self, node: Node, point: Point, done: dict[Node, Value] | None = None) -> Value:
        op = node.op
        if op == "num":
            return fmpq(*node.ratio)
        if op == "sym":
            if node.name not in point:
                raise Unknown(f"{node.name} has no value here")
            return point[node.name]
        done = {} if done is None else done
        result = done.get(node)
        if result is None:
            if op in LAZY:
                result = self._lazy(node, point, done)
            else:
                try:
                    args = [self.value(arg, point, done) for arg in node.args]
                except Divergent as divergence:
                    raise self._divergence(node, point, done, divergence) from None
                except Undefined:
                    if op != "given":
                        raise
                    for condition in node.args[1:]:
                        self.finite(condition, point, done)
                    raise Unknown("the rules for a derivative break down here") from None
                self.budget.spend(arithmetic_cost(node))
                try:
                    result = settled(self.operation(node)(*args))
                except Unknown as failure:
                    result = self._retried(node, args, point, failure)
                if type(result) is not fmpq:
                    if op in _STEPS and not result.is_exact():
                        result = settled(self.operation(node)(self.sharpened(node.args[0], args[0], point)))
                    self.absorbed = self.absorbed or self._absorbs(node, args, result)
            done[node] = result
        return result

    def _retried(self, node: Node, args: list[Value], point: Point, failure: Unknown) -> Value:
        """An operation that failed, again on exact arguments if they can be had."""
        try:
            if type(failure) is not Unknown:
                raise failure
            if node.op in _NEEDS_REALS:
                args = [self.real(arg, value, point) for arg, value in zip(node.args, args, strict=True)]
            args = [self.sharpened(arg, value, point) for arg, value in zip(node.args, args, strict=True)]
            if (row := row_of(node)) and row.domain and not self.truth(instance(row.domain, node), point):
                raise Undefined(
                    f"a pole of {node.op}" if row.name != "erfinv" else "erfinv is out of its range"
                )
            return settled(self.operation(node)(*args))
        except Undefined as cause:
            cause.term = cause.term or node
            raise

    def sharpened(self, node: Node, value: Value, point: Point) -> Value:
        """The value, made exact if its ball holds an integer and it provably is one."""
        if type(value) is fmpq or not self.exactly or not acb(value).contains_integer():
            return value
        exact = self.exactly(node, point) if ar.radius(value) < _SMALL else None
        return exact if exact is not None and acb(value).overlaps(acb(exact)) else value

    def real(self, node: Node, value: Value, point: Point) -> Value:
        """The value of a term that has to be real."""
        if ar.is_real(value):
            return value
        if ar.is_nonzero(value.imag):
            cause = Undefined("a value that has to be real is not")
            cause.term = call("real", node)
            raise cause
        if self.exactly and self.exactly(call("re", mul(IMAGINARY, node)), point) == 0:
            return value.real
        raise Unknown("a value that has to be real may not be")

    def _lazy(self, node: Node, point: Point, done: dict[Node, Value]) -> Value:
        op, args = node.op, node.args
        if op == "either":
            try:
                return self.value(args[0], point, done)
            except Unknown:
                return self.value(args[1], point, done)
        if op == "piecewise":
            return self.value(args[1] if self.truth(args[0], point, done) else args[2], point, done)
        if op == "provided":
            if not self.truth(args[1], point, done):
                cause = Undefined("a parameter is out of its range")
                cause.term = node
                raise cause
            return self.value(args[0], point, done)
        try:
            return settled(self._binder(node, point))
        except Undefined as cause:
            if cause.term is not node and cause.term and node.name in cause.term.free - node.free:
                cause.term = None  # it speaks of the bound variable
            raise

    def truth(self, claim: Node, point: Point, done: dict[Node, Value] | None = None) -> bool:
        """Whether a proposition is true. `Undefined` says that it is neither true nor false."""
        op, args = claim.op, claim.args
        done = {} if done is None else done
        self.budget.spend(3)
        if op in RELATIONS:
            return self._relation(claim, point, done)
        match op:
            case "True" | "False":
                return op == "True"
            case "not":
                return not self.truth(args[0], point, done)
            case "and" | "or":
                return _decided_by(op == "or", (partial(self.truth, part, point, done) for part in args))
            case "ForAll":
                return self._for_all(claim, point)
            case "real" | "integer":
                value = self.finite(args[0], point, done)
                try:
                    value = self.real(args[0], value, point)
                    if op == "integer":
                        ar.whole(self.sharpened(args[0], value, point))
                except Undefined:
                    return False
                return True
        raise Unknown(f"the truth of `{op}` is not known")

    def _relation(self, claim: Node, point: Point, done: dict[Node, Value]) -> bool:
        op, sides = claim.op, claim.args
        values = [fmpq(0) if infinite(side) else self.finite(side, point, done) for side in sides]
        if op in ORDERS:
            values = [self.real(side, value, point) for side, value in zip(sides, values, strict=True)]
        gap = fmpq(infinite(sides[0]) - infinite(sides[1])) or values[0] - values[1]
        if type(gap) is not fmpq and not ar.is_nonzero(gap):
            gap = fmpq(0) if sides[0] is sides[1] else self.sharpened(sub(*sides), gap, point)
        if ar.is_zero(gap):
            return op in ("==", "<=", ">=")
        if not ar.is_nonzero(gap):
            raise Unknown("two sides could not be told apart")
        return op == "!=" if op not in ORDERS else bool(gap > 0) == (op[0] == ">")

    def _for_all(self, claim: Node, point: Point) -> bool:
        first = self._end(claim, claim.args[1], point)
        last = None if infinite(claim.args[2]) else self._end(claim, claim.args[2], point)
        if last is not None and last - first <= self.budget.left:
            return self._on_each(claim, range(first, last + 1), point)
        with suppress(Undefined):
            if not self._on_each(claim, range(first, first + min(_SHORT_LOOK, self.budget.left)), point):
                return False
        raise Unknown("a range is too long to try")

    def _on_each(self, claim: Node, indices: range, point: Point) -> bool:
        cases = (partial(self.truth, claim.args[0], {**point, claim.name: fmpq(k)}) for k in indices)
        return _decided_by(False, cases)

    def _end(self, binder: Node, end: Node, point: Point) -> int:
        value = self.sharpened(end, self.finite(end, point), point)
        try:
            return ar.whole(value)
        except Undefined:
            cause = Undefined(f"an end of a {binder.op} is not an integer")
            cause.term = call("integer", end)
            raise cause from None

    def _absorbs(self, node: Node, args: list[Value], result: Value) -> bool:
        """Whether rounding hides an argument: a tiny term, or one at which a function has gone flat."""
        if node.op == "add":
            blur = ar.radius(result)
            return any(abs(arg) < blur and ar.is_nonzero(arg) for arg in args)
        if node.op not in _FLATTENING or _SMALL < abs(args[0]) < 8 or not ar.is_nonzero(args[0]):
            return False
        if node.op == "cos" and not abs(args[0]) < 1:
            return False
        try:
            return not ar.is_nonzero(result - self.operation(node)(args[0] * 2, *args[1:]))
        except Unknown:
            return False

    def finite(self, node: Node, point: Point, done: dict[Node, Value] | None = None) -> Value:
        """The value of a part of a binder, whose divergence does not settle what the whole does."""
        try:
            return self.value(node, point, done)
        except Divergent as divergence:
            divergence.bare, divergence.direction = False, 0
            raise

    def _divergence(self, node: Node, point: Point, done: dict[Node, Value], first: Divergent) -> Divergent:
        """What becomes of a divergent argument: only sums and nonzero multiples of it surely diverge."""
        others = []
        for arg in node.args:
            with suppress(Divergent):
                others.append(self.value(arg, point, done))
        factor = {"add": fmpq(1), "neg": fmpq(-1), "mul": ar.times(fmpq(1), *others)}.get(node.op, fmpq(0))
        alone = len(others) == len(node.args) - 1
        first.bare &= ar.is_nonzero(factor) and (alone or node.op == "add")
        oriented = first.bare and alone and all(map(ar.is_real, others))
        first.direction *= (1 if factor > 0 else -1) if oriented else 0
        return first

    def operation(self, node: Node) -> Callable[..., Value]:
        """The function that gives the node's value from its arguments' values."""
        if node.op in OPERATIONS:
            return OPERATIONS[node.op]
        if node.op == "unproven":
            self.assume("a step in a derivative")
            return ar.plus
        if node.op == "algebraic":
            return partial(self._root, node.name)
        if node.op == "bracket":
            return ar.hull
        if node.op == "undefined":
            raise Undefined("no case of a Piecewise applies")
        return lambda *args: operate(node, args, self.budget)

    def _root(self, which: str, *coefficients: fmpq) -> Value:
        self.budget.spend(len(coefficients) ** 2 * (1 + ctx.prec // 128) ** 2)
        polynomial: Any = fmpq_poly(list(coefficients))
        if " " not in which:
            return real_roots(polynomial)[int(which)]
        near = acb(*map(fmpq, which.split()))
        roots = sorted(
            (root for root, _ in polynomial.complex_roots()), key=lambda root: abs(root - near).mid()
        )
        if not abs(roots[0] - near) < abs(roots[1] - near):
            raise Unknown("two roots could not be told apart")
        return roots[0]

    def _binder(self, node: Node, point: Point) -> Value:
        if node.op not in ("Sum", "Product") or any(map(infinite, node.args[1:])):
            raise Unknown(f"this {node.op} is not finite")
        first, last = (self._end(node, end, point) for end in node.args[1:])
        try:
            check_range(first, last)
        except Undefined as cause:
            cause.term = node
            raise
        return self.accumulate(node, first, last, point)

    def accumulate(self, node: Node, first: int, last: int, point: Point) -> Value:
        """A Sum or Product over these integers."""
        summing = node.op == "Sum"
        total: Value = fmpq(0 if summing else 1)
        if last < first:
            return total
        term = Program(node.args[0], node.name, point, self)
        if (last + 1 - first) * term.cost > self.budget.left:
            raise Unknown(f"a {node.op} has too many terms")
        for index in range(first, last + 1):
            total = settled(total + term(fmpq(index)) if summing else total * term(fmpq(index)))
        return total


def _decided_by(decisive: bool, parts: Iterable[Callable[[], bool]]) -> bool:
    """`or` if truth is decisive, and else `and`. A decisive part outweighs any that has no value."""
    failure: Unknown | None = None
    for part in parts:
        try:
            if part() == decisive:
                return decisive
        except Exhausted:
            raise
        except Undefined as cause:
            failure = failure or cause
        except Unknown as obstacle:
            failure = Unknown(str(obstacle))
    if failure:
        raise failure
    return not decisive


def real_roots(polynomial: Any) -> list[arb]:
    """From the least up."""
    roots = [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
    return sorted(roots, key=arb.mid)


class Program:
    """An expression as a function of one variable, with everything else computed once."""

    def __init__(self, body: Node, name: str, point: Point, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.slots: list[Value] = [None]
        self.steps: list[tuple[Node, Callable[..., Value], list[int], int]] = []
        self.cost = self.unpaid = 3  # `operate` pays for the named functions itself
        places: dict[Node, int] = {}
        constants: dict[Node, Value] = {}

        def place(node: Node) -> int:
            if node.op == "sym" and node.name == name:
                return 0
            if node not in places:
                if name not in node.free:
                    self.slots.append(evaluator.finite(node, point, constants))
                elif node.op in LAZY:
                    append(node, lambda x: evaluator.finite(node, {**point, name: x}), [0])
                else:
                    append(node, evaluator.operation(node), [place(arg) for arg in node.args])
                places[node] = len(self.slots) - 1
            return places[node]

        def append(node: Node, operation: Callable[..., Value], sources: list[int]) -> None:
            self.steps.append((node, operation, sources, len(self.slots)))
            self.slots.append(None)
            self.cost += cost(node)
            self.unpaid += arithmetic_cost(node) - 2 * (node.op in OPERATIONS)

        self.result = place(body)
        evaluator.budget.spend(4 * len(self.slots))

    def __call__(self, x: Value) -> Value:
        self.evaluator.budget.spend(self.unpaid)
        slots = self.slots
        slots[0] = x
        for _, operation, sources, target in self.steps:
            slots[target] = settled(operation(*[slots[source] for source in sources]))
        return slots[self.result]


def show(value: Value, digits: int = 15) -> str:
    """A short fraction as it is, and anything else to the digits that are known."""
    if type(value) is fmpq and value.height_bits() <= max(64, 2 * digits):
        return str(value)
    value = ar.ball(value)
    if type(value) is acb:
        imaginary = f"{'-' if value.imag < 0 else '+'} {show(abs(value.imag), digits)}*I"
        return f"{show(value.real, digits)} {imaginary}"
    if value.rel_accuracy_bits() < 8 and not value.is_zero():
        return f"{arb(value.mid()).str(3, radius=False)} ± {ar.radius(value).str(2, radius=False)}"
    mantissa, e, exponent = str(value.str(digits, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
