"""A contradiction as a sum of known polynomials times sums of squares, whose weights are yet to be found."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from ledger.formula.kernel.masks import NIL, POSITIVE
from ledger.formula.kernel.rational import Ratio, rational_term
from ledger.formula.language.terms import FALSE, NUMBER, Node, mul, scale
from ledger.formula.tactics import semidefinite
from ledger.formula.tactics.grading import Grading
from ledger.formula.tactics.polynomials import Known, Polynomials
from ledger.formula.tactics.proof import Stuck
from ledger.formula.tactics.simplex import Column

_STRICT = "strict"  # the row in which the weights of the positive parts add up to 1


class Combination:
    """With a grading, its units are left out of the search, and their powers are put back afterwards."""

    def __init__(self, view: Polynomials, grading: Grading | None = None) -> None:
        self.view, self.grading = view, grading or Grading(view, (), ())
        self._equations: list[tuple[Known, Column]] = []
        self._blocks: list[tuple[Known, Sequence[Node], semidefinite.Block]] = []
        self._kernels: list[Sequence[Sequence[fmpq]]] = []
        self._products: dict[tuple[Node, Node], Ratio] = {}
        self._columns: dict[str, Column] = {}

    def add(self, known: Known | None) -> None:
        """Any multiple of an equation, or a nonnegative multiple of an order."""
        if known and known.polynomial:
            column = self._column(self.view.ring.whole(known.polynomial))
            if known.mask == NIL:
                self._equations.append((known, column))
            else:
                strict = {**column, _STRICT: fmpq(1)} if known.mask == POSITIVE else column
                self._blocks.append((known, (), {(0, 0): strict}))
                self._kernels.append(())

    def add_squares(
        self, weight: Known | None, basis: Sequence[Node], kernel: Sequence[Sequence[fmpq]] = ()
    ) -> None:
        """An order times a sum of squares of combinations of the basis: real numbers, or arrays of one shape.

        `kernel` lists values of the basis at which the sum is known to vanish.
        """
        if weight and basis:
            factor = self.view.ring.whole(weight.polynomial)
            pairs = [(i, j) for i in range(len(basis)) for j in range(i + 1)]
            block = {(i, j): self._column(factor * self._inner(basis[i], basis[j])) for i, j in pairs}
            self._blocks.append((weight, basis, block))
            self._kernels.append(kernel)

    def _inner(self, left: Node, right: Node) -> Ratio:
        normal = self.view.normal
        if left.shape == NUMBER:
            return normal.number(left) * normal.number(right)
        if (left, right) not in self._products:
            self._products[left, right] = normal.inner(normal.array(left), normal.array(right), left.shape)
        return self._products[left, right]

    def _column(self, ratio: Ratio) -> Column:
        key = f"{ratio.top}/{ratio.bottom}"
        if key not in self._columns:
            ratio = self.view.normal.reduced(ratio)
            if not ratio.bottom.is_one():
                raise Stuck
            self._columns[key] = {
                tuple(power for power in monomial if power[0] not in self.grading.units): coefficient
                for monomial, coefficient in self.view.ring.monomials(ratio.top)
            }
        return self._columns[key]

    def conclude(self) -> bool:
        """Conclude False, if the parts can add up to zero with some weight on a positive one."""
        proof = self.view.proof
        free, blocks = [column for _, column in self._equations], [block for *_, block in self._blocks]
        solution = semidefinite.solve(free, blocks, {_STRICT: fmpq(1)}, proof.spend, self._kernels)
        if solution is None:
            return False
        weights = zip(self._equations, solution.free, strict=True)
        parts: list[list[Any]] = [[self._factors(known, rational_term(x))] for (known, _), x in weights if x]
        for (known, basis, _), gram in zip(self._blocks, solution.grams, strict=True):
            used = [i for i in range(gram.nrows()) if gram[i, i]]
            if used and not basis:
                parts.append([self._factors(known, rational_term(gram[0, 0]))])
            elif used:
                rows = [" ".join(str(gram[i, j]) for j in used[: place + 1]) for place, i in enumerate(used)]
                terms = [scale(self.grading.to_unit_scale(basis[i]), basis[i]) for i in used]
                parts.append([self._factors(known), terms, rows])
        proof.step("combine", FALSE, [], parts)
        return True

    def _factors(self, known: Known, *others: Node) -> list[Node]:
        return [*known.factors, *others, self.grading.to_unit_scale(mul(*known.factors))]
