"""The evident sign of a number that has a value: from how it is built, and from the signs that are known.

A quick look goes by the term as it stands. A deep one also puts each part in normal form, so that it finds
x + 1 > 0 from 2*x >= 0, or the sign of a polynomial from those of its monomials or its factors.
"""

from collections.abc import Callable
from functools import lru_cache, reduce

from flint import fmpq

from ledger.formula.kernel import masks
from ledger.formula.kernel.masks import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    REAL,
    UNREAL,
    within,
)
from ledger.formula.kernel.normal import Normal, is_finite_range
from ledger.formula.kernel.rational import Polynomial, Ratio
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import Node, literal, sub, walk
from ledger.formula.theory.functions import FUNCTIONS, Function
from ledger.formula.theory.operations import OPERATIONS

_FIXED = {"pi": POSITIVE, "EulerGamma": POSITIVE, "Catalan": POSITIVE, "I": UNREAL, "opnorm": NONNEGATIVE}
_DECIDED = (0, NEGATIVE, NIL, POSITIVE, UNREAL)


@lru_cache(maxsize=4096)
def _sums_multiples(node: Node) -> bool:
    """A normal form splits the real Sum(I*z[k]*x[k]) into I and an array Sum(z[k]*x[k]) that is not real."""
    return any(part.op in ("Sum", "mean") and part.args[0].op == "scale" for part in walk(node))


class Signs:
    """The context lends `of_body`, the mask of a sum's or a mean's body anywhere, and `has_value`."""

    def __init__(
        self,
        normal: Normal,
        of_body: Callable[[Node], int],
        has_value: Callable[[Node], bool],
        parent: "Signs | None" = None,
    ) -> None:
        self.normal, self.of_body, self.has_value = normal, of_body, has_value
        self.known: dict[Node, int] = dict(parent.known) if parent else {}
        self.integers: list[Node] = list(parent.integers) if parent else []
        # `known` again, by normal form: for p, the masks of p + c. The terms in `_pending` are not in it yet.
        self._table: dict[str, tuple[tuple[fmpq, int], ...]] = {}
        self._pending = list(self.known)
        self._catching_up = False
        self._contradictory: bool = bool(parent and parent._contradictory)
        self._found: dict[tuple[Node, bool | None], int] = {}  # by `deep`, or None for an atom
        if parent and parent.normal is normal:
            parent._catch_up()
            self._table, self._pending = dict(parent._table), []
            self._contradictory = parent._contradictory

    def learn(self, node: Node, mask: int) -> None:
        before = self.known.get(node, ANY)
        is_plainly_real = mask == REAL and node.args and within(self.of(node, deep=False), REAL)
        if before & mask != before and not is_plainly_real:
            self.known[node] = before & mask
            self._pending += [] if node in self._pending[1:] else [node]
            self._found.clear()

    def is_contradictory(self) -> bool:
        self._catch_up()
        return self._contradictory

    def shows(self, node: Node, allowed: int) -> bool:
        return within(self.of(node, deep=False), allowed) or within(self.of(node), allowed)

    def of(self, node: Node, *, deep: bool = True) -> int:
        if node.op == "num":
            return masks.of_rational(node.ratio[0])
        if (node, deep) not in self._found:
            self.normal.ring.budget.spend(4 + len(node.args))
            mask = self.of(node, deep=False) if deep else self.known.get(node, ANY)
            if mask not in _DECIDED:
                mask &= self._from_parts(node, deep)
            if deep and mask not in _DECIDED:
                mask &= self.of_ratio(self.normal.number(node))
            self._found[node, deep] = mask
        return self._found[node, deep]

    # By how the term is built

    def _from_parts(self, node: Node, deep: bool) -> int:
        op, args = node.op, node.args
        if op in _FIXED:
            return _FIXED[op]
        if op == "piecewise":
            return reduce(
                int.__or__, (self.of(arg, deep=deep) for arg in args[1:] if arg.op != "undefined"), 0
            )
        if op == "mean" or is_finite_range(node):
            return self._accumulated(node) if deep else ANY
        if op in ("dot", "trace") and _sums_multiples(node) and not self.has_value(node):
            return ANY
        if op in OPERATIONS:  # arrays, sequences and functions are real
            return NONNEGATIVE if op == "dot" and args[0] is args[1] else REAL
        row = FUNCTIONS.get((op, len(args)))
        if not row and op not in ("add", "mul", "neg", "inv", "pow"):
            return ANY
        parts = [self.of(arg, deep=deep) for arg in args]
        match op:
            case "add":
                return reduce(masks.plus, parts)
            case "mul":
                return reduce(masks.times, parts)
            case "neg":
                return masks.times(NEGATIVE, parts[0])
            case "inv" | "sign":
                return parts[0] & (NONZERO if op == "inv" else ANY)
            case "pow":
                return self._power(args[1], parts[0], parts[1], deep)
            case "Abs":
                return parts[0] & NIL | (POSITIVE if parts[0] & NONZERO else 0)
            case "Max":
                return masks.larger(*parts)
            case "re":
                return REAL if parts[0] & UNREAL else parts[0]
            case "floor":
                return ANY if parts[0] & UNREAL else parts[0] | NIL * bool(parts[0] & POSITIVE)
        assert row
        return self._function(row, node, parts, deep) & (NONZERO if row.nonzero else ANY)

    def _power(self, exponent: Node, base: int, power: int, deep: bool) -> int:
        count = literal(exponent)
        if count is not None:
            return masks.power(base, count)
        if within(base, NONNEGATIVE) and within(power, REAL):
            return POSITIVE | base & NIL
        whole = deep and within(base, REAL) and self.is_integer(exponent)
        return (REAL if whole else ANY) & (NONZERO | base & NIL)

    def _function(self, row: Function, node: Node, parts: list[int], deep: bool) -> int:
        def mask_of(text: str) -> int:
            return self.of(build(text, **dict(zip(row.parameters, node.args, strict=True))), deep=deep)

        if any(part & UNREAL for part in parts) or not row.primitive or row.name == "acoth":
            return ANY
        closed = row.entire and deep and self.is_integer(node.args[0])
        if row.cut and not closed and not within(mask_of(row.cut), NONNEGATIVE if row.trend else POSITIVE):
            return ANY
        if row.positive and within(mask_of(row.positive), POSITIVE):
            return POSITIVE
        least = row.bounds[0]
        return (mask_of(row.sign) if row.sign else REAL) & (
            REAL if least is None or least < 0 else NONNEGATIVE
        )

    def _accumulated(self, node: Node) -> int:
        body = self.of_body(node)
        combine = masks.times if node.op == "Product" else masks.plus
        mask = body | combine(body, body)
        mask |= combine(mask, mask)
        if node.op == "mean" or self.shows(sub(node.args[2], node.args[1]), NONNEGATIVE):
            return mask
        return mask | (POSITIVE if node.op == "Product" else NIL)

    # By normal form

    def of_ratio(self, ratio: Ratio) -> int:
        self._catch_up()
        if ratio.bottom.is_one():
            return self._of_polynomial(ratio.top)
        quotient = masks.times(self._of_polynomial(ratio.top), self._of_polynomial(ratio.bottom) & NONZERO)
        return quotient & self._looked_up(ratio.top, ratio.bottom)

    def _of_polynomial(self, polynomial: Polynomial) -> int:
        mask = self._by_monomials(polynomial)
        if mask not in _DECIDED and len(polynomial) > 1:
            constant, factors = self.normal.ring.factors(polynomial)
            powers = (masks.power(self._by_monomials(factor), power) for factor, power in factors)
            mask &= reduce(masks.times, powers, masks.of_rational(constant))
        return mask

    def _by_monomials(self, polynomial: Polynomial) -> int:
        total, ring = NIL, self.normal.ring
        widest = ANY if any(self._of_atom(atom) & UNREAL for atom in ring.atoms_of(polynomial)) else REAL
        for monomial, coefficient in ring.monomials(polynomial):
            if total == widest:
                break
            powers = (masks.power(self._of_atom(atom), power) for atom, power in monomial)
            total = masks.plus(total, reduce(masks.times, powers, masks.of_rational(coefficient)))
        return total if polynomial.is_constant() else total & self._looked_up(polynomial)

    def _of_atom(self, atom: Node) -> int:
        if (atom, None) not in self._found:
            stated = self._looked_up(self.normal.ring.atom(atom).top)
            self._found[atom, None] = self._from_parts(atom, deep=True) & stated
        return self._found[atom, None]

    def _entry(self, top: Polynomial, bottom: Polynomial | None) -> tuple[str, fmpq, int]:
        """The key p, the constant c and the sign s, such that top/bottom is s*(p + c) up to a positive
        factor.
        """
        self.normal.ring.budget.spend(5 + len(top))
        leading = top.leading_coefficient()
        top, last = top / leading, len(top) - 1
        constant = top.coefficient(last) if bottom is None and not any(top.monomial(last)) else fmpq(0)
        return f"{top - constant}/{bottom}", constant, masks.of_rational(leading)

    def _looked_up(self, top: Polynomial, bottom: Polynomial | None = None) -> int:
        key, constant, sign = self._entry(top, bottom)
        mask = ANY
        for other, known in self._table.get(key, ()):
            mask &= masks.plus(known, masks.of_rational(constant - other))
        return masks.times(sign, mask)

    def _record(self, mask: int, top: Polynomial, bottom: Polynomial | None = None) -> None:
        if top.is_constant() and bottom is None:
            self._contradictory |= not mask & masks.of_rational(top.leading_coefficient() if top else 0)
            return
        self._contradictory |= not mask & self._looked_up(top, bottom)
        key, constant, sign = self._entry(top, bottom)
        self._table[key] = (*self._table.get(key, ()), (constant, masks.times(sign, mask)))

    def _catch_up(self) -> None:
        if self._pending and not self._catching_up:
            self._catching_up = True
            try:
                while self._pending:
                    self._enter(self._pending[0])
                    del self._pending[0]
            finally:
                self._catching_up = False
                self._found.clear()

    def _enter(self, node: Node) -> None:
        mask, ratio = self.known[node], self.normal.number(node)
        nonzero = [] if mask & NIL else [ratio.top]
        if ratio.bottom.is_one():
            self._record(mask, ratio.top)
        else:
            self._record(mask, ratio.top, ratio.bottom)
            self._record(masks.times(mask, self._of_polynomial(ratio.bottom) & NONZERO), ratio.top)
            nonzero.append(ratio.bottom)
        for polynomial in nonzero:
            for factor, _ in self.normal.ring.factors(polynomial)[1]:
                self._record(NONZERO, factor)

    # Integers

    def is_integer(self, node: Node) -> bool:
        return self.fraction_of(node) == 0

    def fraction_of(self, node: Node) -> fmpq | None:
        """The rational in [0, 1) by which the number evidently exceeds an integer, if there is one."""
        if node in self.integers:
            return fmpq(0)
        ratio = self.normal.number(node)
        for whole in (ratio.scaled(fmpq(0)), *(self.normal.number(known) for known in self.integers)):
            for rest in (ratio - whole, ratio + whole)[: 2 if whole else 1]:
                if (fraction := self._fraction(rest)) is not None:
                    return fraction
        return None

    def _fraction(self, ratio: Ratio) -> fmpq | None:
        fraction = fmpq(0)
        for monomial, coefficient in self.normal.ring.monomials(ratio.top):
            if not monomial:
                fraction = coefficient - coefficient.floor()
            elif coefficient.q != 1 or not all(self._is_whole(atom) for atom, _ in monomial):
                return None
        return fraction if ratio.bottom.is_one() else None

    def _is_whole(self, atom: Node) -> bool:
        op, args, row = atom.op, atom.args, FUNCTIONS.get((atom.op, len(atom.args)))
        if any(self.normal.term(known) is atom for known in self.integers):
            return True
        if op in ("floor", "sign"):
            return self.shows(args[0], REAL)
        natural = op == "pow" and (literal(args[0]) in (1, -1) or self.shows(args[1], NONNEGATIVE))
        return bool(natural or (row and row.whole)) and all(
            self._fraction(self.normal.number(arg)) == 0 for arg in args
        )
