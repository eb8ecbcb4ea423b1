"""What is evident of random variables: that some have all their moments, and that some are independent."""

from collections.abc import Mapping

from ledger.formula.kernel.normal import is_finite_range
from ledger.formula.language.declarations import Declared
from ledger.formula.language.terms import Node

# How large a random term can be. LIGHT means that exp(c*|X|) has a mean for every c.
BOUNDED, LIGHT, ALL_MOMENTS, UNKNOWN = range(4)
_OF_LAW = dict.fromkeys(("Uniform", "Beta", "Bernoulli", "Binomial", "Rademacher"), BOUNDED)
_OF_LAW |= {"Normal": LIGHT, "Poisson": LIGHT}
_NO_LARGER = frozenset(
    {"add", "neg", "Abs", "Max", "re", "floor", "transpose", "trace", "diag", "opnorm", "lambda_min"}
)
_PRODUCTS = frozenset({"mul", "scale", "matmul", "dot", "outer", "hadamard"})
_EXPONENTIAL = frozenset({"exp", "sinh", "cosh", "sin", "cos"})


class Outcomes:
    def __init__(self, symbols: Mapping[str, Declared]) -> None:
        self.symbols = symbols
        self._growth: dict[Node, int] = {}

    def has_moments(self, node: Node) -> bool:
        """Whether every power of the term has a finite mean, if the term has a value at every outcome."""
        return self.growth(node) <= ALL_MOMENTS

    def growth(self, node: Node) -> int:
        if node.random and node not in self._growth:
            self._growth[node] = self._from_parts(node)
        return self._growth.get(node, BOUNDED)

    def _from_parts(self, node: Node) -> int:
        op, args = node.op, node.args
        if op == "random":
            kind = self.symbols[node.name].kind
            return _OF_LAW.get(
                kind.inner.name if kind.name == "iid" and kind.inner else kind.name, ALL_MOMENTS
            )
        if op == "sign":
            return BOUNDED
        if op == "piecewise":
            return max(map(self.growth, args[1:]))
        parts = [self.growth(arg) for arg in args]
        largest = max(parts)
        polynomial = max(largest, ALL_MOMENTS) if largest else BOUNDED
        if op in _NO_LARGER or (
            op == "Sum" and is_finite_range(node) and not (args[1].random or args[2].random)
        ):
            return largest
        if op in _PRODUCTS:
            return polynomial if sum(map(bool, parts)) > 1 else largest
        if op == "det" or (op == "pow" and args[1].op == "num" and args[1].ratio[0] >= 0):
            return polynomial
        if op in _EXPONENTIAL or (op == "pow" and not args[0].random):
            return {BOUNDED: BOUNDED, LIGHT: ALL_MOMENTS}.get(largest, UNKNOWN)
        if op in ("apply", "grad"):  # a Lipschitz gradient grows linearly, and its function quadratically
            kind = self.symbols[args[0].name].kind
            if kind.name == "smooth" or "smooth" in kind.parameters:
                return polynomial if op == "apply" else largest
        return UNKNOWN

    def are_independent(self, left: Node, right: Node) -> bool:
        """A variable that is declared by its law is independent of all the others."""
        mine, theirs = _variables(left), _variables(right)
        by_law = (all(self.symbols[name].kind.name != "random" for name in names) for names in (mine, theirs))
        return mine.isdisjoint(theirs) and any(by_law)


def _variables(root: Node) -> set[str]:
    stack, seen = [root], set()
    while stack:
        node = stack.pop()
        if node.random and node not in seen:
            seen.add(node)
            stack += node.args
    return {node.name for node in seen if node.op == "random"}
