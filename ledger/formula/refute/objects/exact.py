"""Values and truth at a point, exactly or in ball arithmetic. Whatever is not certain raises `Unknown`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import acb, fmpq

from ledger.formula.effort import Divergent, Undefined, Unknown
from ledger.formula.kernel.enclosure import operate
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    BINDERS,
    NUMBER,
    PROPOSITION,
    RELATIONS,
    Node,
    infinite,
)
from ledger.formula.refute.objects import spectra
from ledger.formula.refute.objects.analysis import enclosed, slope_along
from ledger.formula.refute.objects.arrays import (
    Data,
    Symbolic,
    entries,
    is_rational,
)
from ledger.formula.refute.objects.expectations import independent, limiting, mean, throughout
from ledger.formula.refute.objects.frames import Frame, variables_in
from ledger.formula.refute.objects.laws import Joint
from ledger.formula.refute.objects.operations import EXACT, SHARED
from ledger.formula.refute.objects.recipes import CLASSES
from ledger.formula.refute.objects.truth import SIGNS, Truth, combined, compared, is_of_sort
from ledger.formula.theory import arithmetic as ar

_KEEP_SYMMETRY = ("add", "neg", "scale", "inverse", "transpose", "hadamard", "matrix_power")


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

    def slope(self, binder: Node, direction: Data) -> Data:
        try:
            return super().slope(binder, direction)
        except Unknown as unknown:
            if type(unknown) is not Unknown:
                raise
        return slope_along(self, binder, direction)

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
            return mean(self, args[0])
        if op in BINDERS:
            return limiting(self, node)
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
                return combined((partial(self.truth, arg) for arg in args), Truth.of(op == "or"))
            case "not":
                inner = self.truth(args[0])
                return Truth.of(not inner) if inner in (Truth.TRUE, Truth.FALSE) else Truth.OPEN
            case "ForAll":
                cases = (partial(self.at_index(claim.name, k).truth, args[0]) for k in self.indices(claim))
                if not infinite(args[2]):
                    return combined(cases, Truth.FALSE)
                return combined([*cases, self._unfinished], Truth.FALSE)
            case "surely":
                joint = Joint(self, variables_in(args[0]))
                cases = (partial(throughout, self, args[0], joint, case) for _, case in joint.cases())
                return combined(cases, Truth.FALSE)
            case "bounded":
                return Truth.of(all(entries(enclosed(self, claim))))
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
                return is_of_sort(op, self.value(args[0]))
            case "independent":
                return independent(self, args, lambda values: values)
            case "iid":
                return independent(self, args, lambda values: list(values[0]))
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
            holds = endless[0] - endless[1] in SIGNS[relation]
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


def _length(value: Data) -> int:
    """About how many machine words a fraction in it takes, beyond the first."""
    sample = value.flat[-1] if isinstance(value, np.ndarray) else value
    return sample.height_bits() // 60 if type(sample) is fmpq else 0


def _factors(node: Node) -> Iterator[Node]:
    if node.op == "matmul":
        for arg in node.args:
            yield from _factors(arg)
    else:
        yield node
