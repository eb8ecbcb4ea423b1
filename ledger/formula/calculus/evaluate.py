"""The value of a core expression at a point, in exact or ball arithmetic at FLINT's current precision."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

from flint import acb, arb, ctx, fmpq

from ledger.formula.calculus.rewrite import row_of, template
from ledger.formula.effort import Budget, Divergent, Undefined, Unknown
from ledger.formula.language.terms import BINDERS, Node, infinite
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import OPERATIONS, Value, settled
from ledger.formula.theory.functions import Function

Point = Mapping[str, Value]
ELEMENTARY = frozenset({
    "pi", "I", "pow", "exp", "log", "sin", "cos", "tan", "sinc", "sinh", "cosh", "tanh", "sech", "asin",
    "acos", "atan", "acot", "atan2", "asinh", "acosh", "atanh", "acoth", "gcd", "lcm", "fibonacci",
})  # fmt: skip
_RATIONAL = frozenset({"num", "add", "mul", "neg", "inv", "given", "Abs", "sign", "floor", "Max", "re"})
_QUICK = frozenset(
    {"gamma", "beta", "binomial", "rf", "harmonic", "erf", "erfc", "loggamma", "digamma", "factorial2"}
)
_SLOW = frozenset({"polylog", "bessely", "besselk", "zeta", "dirichlet_eta", "polygamma", "hyper"})
_FLATTENING = frozenset(
    [
        "exp",
        "cos",
        "cosh",
        "sech",
        "sinc",
        "tanh",
        "atan",
        "acos",
        "acot",
        "erf",
        "erfc",
        "zeta",
        "dirichlet_eta",
    ]
)
_SMALL = fmpq(1, 10**6)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def cost(node: Node) -> int:
    """The work of one operation at the current precision."""
    op, length = node.op, ctx.prec // 128
    if op in _RATIONAL:
        return 1 + len(node.args) * (1 + length) // 8
    if op in ELEMENTARY:
        return 3 + length + length**2 // 20
    return (15 if op in _QUICK else 300 if op in _SLOW else 50) * (1 + length**2 // 2)


class Evaluator:
    """Evaluates within a budget, and remembers what the result rests on."""

    def __init__(self, budget: Budget, *, lenient: bool = False) -> None:
        self.budget = budget
        self.lenient = lenient  # estimates are allowed where enclosures are out of reach
        self.guessed = False  # some ball is an estimate, not an enclosure
        self.absorbed = False  # some term was too small to show in its sum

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
            if op in BINDERS:
                result = settled(self._binder(node, point))
            elif op == "either":
                try:
                    result = self.value(node.args[0], point, done)
                except Unknown:
                    result = self.value(node.args[1], point, done)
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
                self.budget.spend(2 + cost(node))
                result = settled(self.operation(node)(*args))
                if type(result) is not fmpq and not self.absorbed:
                    self.absorbed = self._absorbs(node, args, result)
            done[node] = result
        return result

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
        if row := row_of(node):
            return partial(self._apply, row, node.op in ELEMENTARY)
        if node.op == "hyper":
            return partial(ar.hypergeometric, int(node.name))
        if node.op == "unproven":
            self.guessed = True
            return ar.plus
        raise Unknown(f"{node.name or node.op} has no known value")

    def cut(self, row: Function, args: tuple[Value, ...]) -> Value:
        """The row's `cut` at these arguments, or 1 if there is no cut."""
        if not row.cut or (row.entire and ar.integer(args[0]) is not None):
            return fmpq(1)
        if row.cut == "x":
            return args[-1]
        return Evaluator(self.budget).value(template(row.cut), dict(zip(row.parameters, args, strict=True)))

    def _apply(self, row: Function, elementary: bool, *args: Value) -> Value:
        assert row.ball
        if not elementary:
            for parameter in args[:-1] if row.signature != "zeta(s, a)" else args[:1]:
                ar.modest(parameter, 100 if row.name in ("polylog", "zeta") else 2000)
            if not ar.is_real(args[-1]) or (row.name in ("zeta", "dirichlet_eta") and not args[-1] > 0):
                ar.modest(args[-1])
            if row.finite and all(type(arg) is fmpq for arg in args) and ar.integer(args[0]) in range(40):
                return self.value(template(row.finite), dict(zip(row.parameters, args, strict=True)))
        if acb not in map(type, args) and (not row.cut or self.cut(row, args) > 0):
            if elementary or row.name == "erfinv":
                return row.ball(ar.ball(args[0]))
            return acb(settled(row.ball(*map(acb, args)))).real
        if row.name == "log" and ar.is_zero(args[0]):
            raise Undefined("the logarithm of zero")
        if row.name == "erfinv":
            raise Unknown("erfinv is known only between -1 and 1")
        return row.ball(*map(acb, args))

    def _binder(self, node: Node, point: Point) -> Value:
        if node.op in ("Sum", "Product") and not any(map(infinite, node.args[1:])):
            first, last = (ar.whole(self.finite(end, point)) for end in node.args[1:])
            return self.accumulate(node, first, last, point)
        from ledger.formula.calculus.analysis.infinite import (
            evaluate_binder,  # imported late: few formulas need it
        )

        absorbed = self.absorbed
        try:
            return evaluate_binder(node, point, self)
        finally:
            self.absorbed = absorbed

    def accumulate(self, node: Node, first: int, last: int, point: Point) -> Value:
        """A Sum or Product over these integers. A reversed range counts negatively, as in SymPy."""
        summing = node.op == "Sum"
        start, stop = sorted((first, last + 1))
        total: Value = fmpq(0 if summing else 1)
        if start == stop:
            return total
        term = Program(node.args[0], node.name, point, self)
        if (stop - start) * term.cost > self.budget.left:
            raise Unknown(f"a {node.op} has too many terms")
        for index in range(start, stop):
            total = settled(total + term(fmpq(index)) if summing else total * term(fmpq(index)))
        return total if first <= last else -total if summing else ar.inverse(total)


class Program:
    """An expression as a function of one variable, with everything else computed once."""

    def __init__(self, body: Node, name: str, point: Point, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.slots: list[Value] = [None]
        self.steps: list[tuple[Node, Callable[..., Value], list[int], int]] = []
        self.cost = 3
        places: dict[Node, int] = {}
        constants: dict[Node, Value] = {}

        def place(node: Node) -> int:
            if node.op == "sym" and node.name == name:
                return 0
            if node not in places:
                if name not in node.free:
                    self.slots.append(evaluator.finite(node, point, constants))
                elif node.op in BINDERS:
                    append(node, lambda x: evaluator.finite(node, {**point, name: x}), [0])
                else:
                    append(node, evaluator.operation(node), [place(arg) for arg in node.args])
                places[node] = len(self.slots) - 1
            return places[node]

        def append(node: Node, operation: Callable[..., Value], sources: list[int]) -> None:
            self.steps.append((node, operation, sources, len(self.slots)))
            self.slots.append(None)
            self.cost += cost(node)

        self.result = place(body)
        evaluator.budget.spend(4 * len(self.slots))

    def __call__(self, x: Value) -> Value:
        self.evaluator.budget.spend(self.cost)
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
