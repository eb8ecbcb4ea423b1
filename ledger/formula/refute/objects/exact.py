"""Values and truth at a point, exactly or in ball arithmetic. Whatever is not certain raises `Unknown`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import partial
from itertools import product
from math import prod

import numpy as np
from flint import acb, arb, fmpq

from ledger.formula.effort import Divergent, Exhausted, Undefined, Unknown
from ledger.formula.kernel.enclosure import operate
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    BINDERS,
    INFINITY,
    NUMBER,
    PROPOSITION,
    RELATIONS,
    Node,
    add,
    at_outcome,
    call,
    infinite,
    mul,
    neg,
    sym,
    walk,
)
from ledger.formula.refute.objects import spectra
from ledger.formula.refute.objects.analysis import enclosed
from ledger.formula.refute.objects.arrays import (
    Data,
    Symbolic,
    each,
    entries,
    is_rational,
    is_symbolic,
    signs,
)
from ledger.formula.refute.objects.forms import over_cells
from ledger.formula.refute.objects.frames import Frame, variables_in
from ledger.formula.refute.objects.laws import Joint
from ledger.formula.refute.objects.moments import DENSITIES, Variable
from ledger.formula.refute.objects.operations import EXACT, SHARED
from ledger.formula.refute.objects.recipes import CLASSES
from ledger.formula.theory import arithmetic as ar

_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_KEEP_SYMMETRY = ("add", "neg", "scale", "inverse", "transpose", "hadamard", "matrix_power")
# A term made of these changes sign finitely often, so if its integral converges it does so absolutely.
_SETTLING = ("sym", "add", "neg", "mul", "inv", "log", "exp", "pow", "Abs", "Max")
CLOSE_DIGITS = 15


class Truth(IntEnum):
    """Of a claim that has a value. `CLOSE` is true as far as it could be seen, and `OPEN` may be either."""

    FALSE = 0
    OPEN = 1
    CLOSE = 2
    TRUE = 3

    @staticmethod
    def of(known: bool) -> "Truth":
        return Truth.TRUE if known else Truth.FALSE


class NoValue(Undefined):
    """Names the operation that has no value, although its arguments have."""

    def __init__(self, cause: str, node: Node) -> None:
        super().__init__(cause)
        self.node = node


class _Infinite(Divergent):
    """A divergence that has left the term in which it arose."""

    def __init__(self, cause: Divergent, direction: int, *, bare: bool) -> None:
        super().__init__(str(cause), direction)
        self.bare = bare


def _combined(parts: Iterable[Callable[[], Truth]], deciding: Truth) -> Truth:
    """Kleene's `and`, which FALSE decides, or his `or`, which TRUE decides."""
    found, faults = [Truth(Truth.TRUE - deciding)], []
    for part in parts:
        try:
            found.append(part())
        except Exhausted:
            raise
        except Unknown as fault:
            faults.append(fault)
        if found[-1] is deciding:
            return deciding
    if faults and set(found) == {found[0]} and all(isinstance(f, Undefined | Divergent) for f in faults):
        raise faults[0]
    if faults:
        raise Unknown(str(faults[0]))
    return min(found) if deciding is Truth.FALSE else max(found)


def compared(left: Data, relation: str, right: Data) -> Truth:
    gap = fmpq(0) if left is right else left - right
    if type(gap) is acb or (relation not in ("==", "!=") and type(left) is acb):
        if relation not in ("==", "!="):
            surely = any(type(side) is acb and ar.is_nonzero(side.imag) for side in (left, right))
            raise (Undefined if surely else Unknown)("an order between numbers that are not real")
        gap = abs(gap)
    possible = signs(gap)
    if possible <= _SIGNS[relation] or possible.isdisjoint(_SIGNS[relation]):
        return Truth.of(possible <= _SIGNS[relation])
    if isinstance(gap, Symbolic) or 0 not in _SIGNS[relation]:
        return Truth.OPEN
    scale = ar.magnitude(left) + ar.magnitude(right) + arb(10) ** -8
    return Truth.CLOSE if ar.magnitude(gap) < scale * arb(10) ** -CLOSE_DIGITS else Truth.OPEN


class ExactFrame(Frame):
    exact = True

    def number(self, numerator: int, denominator: int = 1) -> Data:
        return fmpq(numerator, denominator)

    def whole(self, node: Node) -> int:
        value = self.value(node)
        if isinstance(value, Symbolic):
            raise Unknown("an index varies")
        return ar.whole(value)

    def truth(self, claim: Node) -> Truth:
        return self.value(claim)  # type: ignore[no-any-return]

    def compute(self, node: Node) -> Data:
        self.point.budget.spend(4)
        try:
            return super().compute(node)
        except NoValue:
            raise
        except Undefined as fault:
            raise NoValue(str(fault), node) from None
        except Divergent as divergence:
            if isinstance(divergence, _Infinite):  # what becomes of it within a larger term is not followed
                raise _Infinite(divergence, 0, bare=False) from None
            raise _Infinite(divergence, divergence.direction, bare=divergence.bare) from None

    def require(self, condition: Node) -> None:
        try:
            if self.truth(condition) is Truth.TRUE:
                return
        except (Undefined, Divergent):
            pass
        raise Unknown("the rules for a derivative may break down here")

    def special(self, node: Node) -> Data:
        op, args = node.op, node.args
        if node.shape == PROPOSITION:
            return self._truth(node)
        if op == "undefined":
            raise Undefined("no case of Piecewise applies")
        if op == "piecewise":
            if (test := self.truth(args[0])) not in (Truth.TRUE, Truth.FALSE):
                raise Unknown("a case could not be told")
            return self.value(args[1 if test else 2])
        if op == "mean":
            return self._mean(args[0])
        if op in BINDERS:
            return self._limiting(node)
        if op in EXACT:
            values = [
                self._symmetrised(arg) if len(arg.shape.sizes) == 2 else self.value(arg) for arg in args
            ]
            self.point.budget.spend(sum(30 + 6 * np.size(v) + np.size(v) ** 2 // 8 for v in values))
            self.point.budget.spend(0 if op in ("det", "inverse") else 30 * np.size(values[0]))
            self.point.budget.spend(np.size(values[0]) ** 2 * _length(values[0]) // 8)
            found = EXACT[op](*values)
            return found if node.shape.sizes or isinstance(found, Symbolic) else ar.settled(found)
        values = [self.value(arg) for arg in args]
        if op in SHARED and args[-1].shape != NUMBER:
            if op == "scale" and type(values[0]) is acb:
                raise (Undefined if ar.is_nonzero(values[0].imag) else Unknown)("an array is not real")
            work = sum(map(np.size, values)) * (
                values[1].shape[-1] if op == "matmul" and node.shape.sizes[1:] else 1
            )
            work = work * (2 + _length(values[0]) + _length(values[-1])) // 3
            self.point.budget.spend(4 + work * (len(values[0]) if op in ("outer", "diag") else 1))
            return self.shared(node, values)
        for value in values:
            if isinstance(value, Symbolic):
                return (
                    ar.OPERATIONS[op](*values) if op in ("add", "mul", "neg") else value.operate(node, values)
                )
        return operate(node, values, self.point.budget)

    def accumulated(self, node: Node) -> Data:
        total = super().accumulated(node)
        return total if node.shape.sizes or isinstance(total, Symbolic) else ar.settled(total)

    def _symmetrised(self, node: Node) -> Data:
        """The matrix, in a form that shows it to be symmetric if balls hide that and its term does not."""
        value = self.value(node)
        return spectra.mirrored(value) if not is_rational(value) and self._is_symmetric(node) else value

    def _is_symmetric(self, node: Node) -> bool:
        if len(node.shape.sizes) != 2 or node.shape.sizes[0] != node.shape.sizes[1]:
            return False
        if spectra.is_symmetric(self.value(node)):
            return True
        if node.op in _KEEP_SYMMETRY:
            return all(self._is_symmetric(arg) for arg in node.args if arg.shape != NUMBER)
        if node.op == "matmul":
            chain = list(_factors(node))
            return all(
                self._is_symmetric(a) if a is b else make("transpose", a) is b or make("transpose", b) is a
                for a, b in zip(chain, reversed(chain), strict=True)
            )
        return node.op == "outer" and node.args[0] is node.args[1]

    def _truth(self, claim: Node) -> Truth:
        op, args = claim.op, claim.args
        if op in RELATIONS:
            return self._relation(op, *args)
        match op:
            case "True" | "False":
                return Truth.of(op == "True")
            case "and" | "or":
                return _combined((partial(self.truth, arg) for arg in args), Truth.of(op == "or"))
            case "not":
                inner = self.truth(args[0])
                return Truth.of(not inner) if inner in (Truth.TRUE, Truth.FALSE) else Truth.OPEN
            case "ForAll":
                cases = (partial(self.at_index(claim.name, k).truth, args[0]) for k in self.indices(claim))
                if not infinite(args[2]):
                    return _combined(cases, Truth.FALSE)
                return _combined([*cases, self._unfinished], Truth.FALSE)
            case "surely":
                joint = Joint(self, variables_in(args[0]))
                cases = (partial(self._throughout, args[0], joint, case) for _, case in joint.cases())
                return _combined(cases, Truth.FALSE)
            case "psd":
                return self._semidefinite(self._symmetrised(args[0]))
            case "defined":
                try:
                    self.point.unfinished, before = False, self.point.unfinished
                    self.value(args[0])
                    return Truth.CLOSE if self.point.unfinished else Truth.TRUE
                except (Undefined, Divergent):
                    return Truth.FALSE
                finally:
                    self.point.unfinished |= before
            case "real" | "integer":
                return _is_of_sort(op, self.value(args[0]))
            case "independent":
                return self._independent(args, lambda values: values)
            case "iid":
                return self._independent(args, lambda values: list(values[0]))
        if op in CLASSES and (own := self.value(args[0]).classes.get(op)) is not None:
            relation = "<=" if op == "strong" else ">="
            if len(args) == 1 or compared(self.value(args[1]), relation, own) is Truth.TRUE:
                return Truth.TRUE
        if op in EXACT:
            return Truth.of(EXACT[op](*map(self.value, args)))
        raise Unknown(f"`{op}` could not be decided")

    def _unfinished(self) -> Truth:
        self.point.unfinished = True
        return Truth.CLOSE

    def _relation(self, relation: str, left: Node, right: Node) -> Truth:
        sides: list[Data] = []
        endless = []
        for side in (left, right):
            try:
                sides.append(fmpq(0) if infinite(side) else self.value(side))
                endless.append(infinite(side))
            except Divergent as divergence:
                if self.point.plan.statement.defined or any(endless) or not divergence.bare:
                    raise
                if not divergence.direction and relation == "==" and not (infinite(left) or infinite(right)):
                    self.value(right if side is left else left)
                    return Truth.FALSE
                if not divergence.direction:
                    raise
                sides.append(fmpq(0))
                endless.append(divergence.direction)
        if any(endless):
            if any(type(side) is acb for side in sides) or all(endless):
                raise Unknown("infinite sides are compared")
            holds = endless[0] - endless[1] in _SIGNS[relation]
            if holds and not (infinite(left) or infinite(right)):
                raise Divergent("a side is infinite")
            return Truth.of(holds)
        self.point.budget.spend(2 * np.size(sides[0]))
        return min(compared(a, relation, b) for a, b in zip(*map(entries, sides), strict=True))

    def _semidefinite(self, matrix: Data) -> Truth:
        self.point.budget.spend(20 + 4 * matrix.size + matrix.size**2 // 8)
        symmetric = spectra.is_symmetric(matrix)
        if symmetric is False or is_rational(matrix):
            return Truth.of(bool(symmetric) and spectra.is_semidefinite(matrix))
        self.point.budget.spend(60 * matrix.size)
        least = spectra.eigenvalues(spectra.mirrored(matrix))[0]
        size = sum(map(ar.magnitude, entries(matrix)))
        found = compared(least, ">=", fmpq(0))
        if found is Truth.OPEN:
            found = min(compared(least + size, ">=", size), Truth.CLOSE)
        return found if symmetric else min(found, Truth.CLOSE)

    def _throughout(self, claim: Node, joint: Joint, case: dict[str, Data]) -> Truth:
        cells = over_cells(joint.variables, self.point.budget, partial(self._at_outcome, claim, joint, case))
        return min(truth for _, truth in cells)  # type: ignore[no-any-return]

    def _at_outcome(self, node: Node, joint: Joint, case: dict[str, Data], variables: list[Data]) -> Data:
        return self.bind("", joint.outcome(case, variables)).value(node)

    def _mean(self, body: Node) -> Data:
        joint, total = Joint(self, variables_in(body)), fmpq(0)
        try:
            for chance, case in joint.cases():
                total = total + self._mean_in_case(body, joint, case) * chance
        except Divergent as divergence:
            divergence.direction = int(body.op == "exp")
            raise
        return total if body.shape.sizes or isinstance(total, Symbolic) else ar.settled(total)

    def _mean_in_case(self, body: Node, joint: Joint, case: dict[str, Data]) -> Data:
        if not joint.variables:
            return self._at_outcome(body, joint, case, [])
        try:
            cells = over_cells(
                joint.variables, self.point.budget, partial(self._at_outcome, body, joint, case)
            )
            return ar.plus(*(each(cell.mean, value) for cell, value in cells))
        except Unknown as unknown:
            if type(unknown) is not Unknown or len(joint.variables) > 1 or body.shape != NUMBER:
                raise
        return self._by_quadrature(body, joint, case)

    def _by_quadrature(self, body: Node, joint: Joint, case: dict[str, Data]) -> Data:
        (variable,), x = joint.variables, sym("#x")
        known = {f"#{name}": value for name, value in joint.outcome(case, [fmpq(0)]).items()}
        if any(map(np.ndim, known.values())):
            raise Unknown("a mean has no closed form")
        body = at_outcome(
            body,
            lambda leaf: add(
                sym(f"#{leaf.name}"), *[x] * (leaf.name in joint.affine and _varies(joint, leaf.name))
            ),
        )
        known |= {"##a": variable.parameters[0], "##b": variable.parameters[-1]}
        known |= {
            f"##{end}": value for end in ("low", "high") if (value := getattr(variable, end)) is not None
        }
        weight = build(
            DENSITIES.get(variable.law, "exp(-a)*a**x/factorial(x)"), x=x, a=sym("##a"), b=sym("##b")
        )
        low = neg(INFINITY) if variable.low is None else sym("##low")
        high = INFINITY if variable.high is None else sym("##high")
        binder = Node(
            "Integral" if variable.law in DENSITIES else "Sum", (mul(body, weight), low, high), x.name
        )
        try:
            if any(part.op not in _SETTLING for part in walk(body) if x.name in part.free):
                enclosed(self, binder.with_args((mul(call("Abs", body), weight), low, high)), known)
            return enclosed(self, binder, known)
        except Divergent:
            raise Undefined("an expectation does not exist") from None

    def _limiting(self, node: Node) -> Data:
        """An integral, a series, a limit or a Gaussian mean."""
        if node.op in ("Integral", "Expectation") and not any(map(infinite, node.args)):
            a, b = (self.value(end) for end in node.args[1:])
            try:
                if node.op == "Expectation" and signs(a) and signs(b) == {1}:
                    return self._averaged(node, Variable("Normal", (b * b,)), a)
                if (
                    node.op == "Integral"
                    and signs(b - a) in ({1}, {-1})
                    and not (is_symbolic(a) or is_symbolic(b))
                ):
                    ends = (a, b) if ar.real(a) < b else (b, a)
                    return self._averaged(node, Variable("Uniform", ends, *ends), fmpq(0)) * (b - a)
            except Unknown as unknown:
                if type(unknown) is not Unknown:
                    raise
        return enclosed(self, node, {})

    def _averaged(self, node: Node, variable: Variable, offset: Data) -> Data:
        if is_symbolic(variable.parameters[0]):
            raise Unknown("a law varies")
        cells = over_cells(
            [variable], self.point.budget, lambda x: self.bind(node.name, x[0] + offset).value(node.args[0])
        )
        return ar.plus(*(cell.mean(value) for cell, value in cells))

    def _independent(self, args: tuple[Node, ...], parts_of: Callable[[list[Data]], list[Data]]) -> Truth:
        """Whether the chance of each combination of the parts' values is the product of their chances."""
        groups = [variables_in(arg) for arg in args]
        symbols, names = self.point.plan.symbols, [name for group in groups for name in group]
        if len(args) == 1 and args[0].op == "random" and symbols[args[0].name].kind.name == "iid":
            return Truth.TRUE
        free = [any(symbols[name].kind.name == "random" for name in group) for group in groups]
        if len(args) > 1 and len(set(names)) == len(names) and not all(free):
            return Truth.TRUE
        joint = Joint(self, list(dict.fromkeys(names)))
        together: dict[tuple[Data, ...], Data] = defaultdict(fmpq)
        apart: dict[int, dict[Data, Data]] = defaultdict(lambda: defaultdict(fmpq))
        for chance, case in joint.cases():
            if joint.variables:
                raise Unknown("independence could not be decided")
            parts = parts_of([self._at_outcome(arg, joint, case, []) for arg in args])
            if not all(map(is_rational, [chance, *parts])):
                raise Unknown("independence could not be decided")
            values = tuple(tuple(entries(part)) for part in parts)
            together[values] += chance
            for place, value in enumerate(values):
                apart[place][value] += chance
        return Truth.of(
            len(together) == prod(map(len, apart.values()))
            and all(
                together[values] == ar.times(*(apart[place][value] for place, value in enumerate(values)))
                for values in product(*apart.values())
            )
        )


def _length(value: Data) -> int:
    """About how many machine words a fraction in it takes, beyond the first."""
    sample = value.flat[-1] if isinstance(value, np.ndarray) else value
    return sample.height_bits() // 60 if type(sample) is fmpq else 0


def _varies(joint: Joint, name: str) -> bool:
    places = joint.affine[name][2]
    return bool(places.stop > places.start)


def _factors(node: Node) -> Iterator[Node]:
    if node.op == "matmul":
        for arg in node.args:
            yield from _factors(arg)
    else:
        yield node


def _is_of_sort(sort: str, value: Data) -> Truth:
    if type(value) is acb:
        return Truth.FALSE if ar.is_nonzero(value.imag) else Truth.OPEN
    if sort == "real":
        return Truth.TRUE
    if isinstance(value, Symbolic):
        return Truth.OPEN
    try:
        ar.whole(value)
    except Unknown as fault:
        return Truth.FALSE if isinstance(fault, Undefined) else Truth.OPEN
    return Truth.TRUE
