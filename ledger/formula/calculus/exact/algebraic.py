"""Zero tests for algebraic numbers: one that is not zero cannot be arbitrarily small.

An expression is a quotient of algebraic integers whose conjugates are at most `top` and `bottom` in size.
If it lies in a field of degree D and is not zero, the norm of its numerator is at least 1, and so its own
size is at least 1/(top**(D-1) * bottom).
"""

from math import lcm

from flint import arb

from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.effort import Budget, Exhausted, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import IMAGINARY, PI, Node
from ledger.formula.theory import arithmetic as ar

_MAX_BITS = 60_000


class _Sizes:
    def __init__(self) -> None:
        self.done: dict[Node, tuple[arb, arb]] = {}
        self.degree = 1  # of the radicals
        self.turn = 1  # the order of the roots of unity

    def of(self, node: Node) -> tuple[arb, arb]:
        if node not in self.done:
            self.done[node] = self._sizes(node)
        return self.done[node]

    def _sizes(self, node: Node) -> tuple[arb, arb]:
        op, args = node.op, node.args
        if op == "num":
            return arb(max(1, abs(node.ratio[0]))), arb(node.ratio[1])
        if op == "I":
            self.turn = lcm(self.turn, 4)
            return arb(1), arb(1)
        if (
            op == "exp"
            and args[0].op == "mul"
            and args[0].args[0].op == "num"
            and args[0].args[1:] in ((IMAGINARY, PI), (PI, IMAGINARY))
        ):
            self.turn = lcm(self.turn, 2 * args[0].args[0].ratio[1])
            return arb(1), arb(1)
        if (
            op == "algebraic"
        ):  # times the leading coefficient it is an algebraic integer, within Cauchy's bound
            sizes = [abs(arg.ratio[0]) for arg in args]
            self.degree *= len(args) - 1
            return arb(sizes[-1] + max(sizes)), arb(sizes[-1])
        if op == "inv":
            return self.of(args[0])[::-1]
        if op == "pow" and args[1].op == "num" and args[1].ratio[0] > 0:
            (top, bottom), (p, q) = self.of(args[0]), args[1].ratio
            self.degree *= q
            return (top * bottom ** (q - 1)) ** (arb(p) / q), bottom**p
        if op not in ("add", "mul"):
            raise Unknown("not plainly algebraic")
        top, bottom = self.of(args[0])
        for other_top, other_bottom in map(self.of, args[1:]):
            top = top * other_top if op == "mul" else top * other_bottom + other_top * bottom
            bottom *= other_bottom
        return top, bottom


def is_algebraic_zero(node: Node, budget: Budget) -> bool:
    sizes = _Sizes()
    try:
        if ar.is_nonzero(Evaluator(budget).value(node, {})):
            return False
        top, bottom = sizes.of(node)
        least = 1 / (top ** (sizes.degree * sizes.turn - 1) * bottom)
        needed = (top / least).log() / arb.const_log2()
        if not needed < _MAX_BITS:
            return False
        with precision(2 * int(float(needed)) + 128):
            return bool(ar.magnitude(Evaluator(budget).value(node, {})) < least)
    except Exhausted:
        raise
    except Unknown:
        return False
