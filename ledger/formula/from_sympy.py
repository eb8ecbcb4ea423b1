"""Decide the equality of two SymPy expressions by the formula check's own methods."""

from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ledger.formula.calculus.rewrite import MAY_DIVERGE, OPAQUE
from ledger.formula.decide import decide
from ledger.formula.decision import Decision
from ledger.formula.language.declarations import Declared, read_kind
from ledger.formula.language.meaning import Reader, build, written
from ledger.formula.language.statement import Link, Statement
from ledger.formula.language.terms import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Domain,
    Node,
    infinite,
    neg,
    num,
    says,
    sym,
    walk,
)
from ledger.formula.theory.functions import FUNCTIONS, VARIADIC
from ledger.formula.unknown_functions import decide_with_unknown_functions

_CONSTANTS = {
    sympy.pi: Node("pi"),
    sympy.E: build("E"),
    sympy.I: Node("I"),
    sympy.EulerGamma: Node("EulerGamma"),
    sympy.Catalan: Node("Catalan"),
    sympy.GoldenRatio: build("GoldenRatio"),
}
_ENDS = {sympy.oo: INFINITY, -sympy.oo: neg(INFINITY)}
_SIDES = {"+": ONE, "-": MINUS_ONE, "+-": ZERO}
_ARITHMETIC = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow"}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_STATED = ("complex", "real", "integer", *_SIGNS)  # with any other assumption, a symbol ranges over less


def decide_equal(a: Any, b: Any, translator: "Translator | None" = None) -> Decision:
    """Whether two scalars are equal for all values that their symbols' assumptions allow.

    >>> x = sympy.Symbol("x")
    >>> decide_equal((x + 1) ** 2, x**2 + 2 * x + 1).grade
    'exact'
    """
    translator = translator or Translator()
    try:
        left = translator.side(a)
        right = translator.node(b) if infinite(left) and b in _ENDS else translator.side(b)
    except Untranslatable as cause:
        return Decision("inconclusive", message=f"{cause} is not a finite, exact, commutative scalar.")
    except RecursionError:
        return Decision("inconclusive", message="The expression nests too deeply.")
    claim = says("==", left, right)
    symbols = {name: translator.symbols[name] for name in translator.names_in(claim)}
    signs = tuple(sign for name in symbols for sign in translator.signs[name])
    decision = _decided(Statement(symbols, signs, (Link("", claim, claim),), True, {"formula": []}))
    if translator.widened and decision.outcome == "refuted":
        message = (
            f"The sides differ at a point that the assumptions on {translator.widened} may exclude:"
            f" {decision.witness}. Use only real, integer and sign assumptions."
        )
        return Decision("inconclusive", message=message, cases=decision.cases)
    return decision


def _decided(statement: Statement) -> Decision:
    """The sides need agree only where both have a value, except that a divergent one equals no number."""
    ops = {node.op for node in walk(statement.links[0].claim)}
    if not ops.isdisjoint(OPAQUE):
        return decide_with_unknown_functions(statement)
    if not ops.isdisjoint(MAY_DIVERGE - {"Derivative"}):
        everywhere = decide(statement._replace(defined=False), advise=False)
        if everywhere.outcome in ("refuted", "passed") or not everywhere.mend:
            return everywhere
    return decide(statement, advise=False)


class Untranslatable(Exception):
    pass


class Translator:
    def __init__(self) -> None:
        self.symbols: dict[str, Declared] = {}
        self.signs: dict[str, list[Node]] = {}
        self.widened = ""
        self.done: dict[Any, Node] = {}
        self.labels: dict[Any, str] = {}

    def kind_of(self, symbol: Any) -> str:
        return "integer" if symbol.is_integer else "real" if symbol.is_real else "complex"

    def names_in(self, claim: Node) -> list[str]:
        """Of the statement's symbols, in the order in which they are declared."""
        return sorted(claim.free)

    def side(self, value: Any) -> Node:
        if isinstance(value, int | Fraction):
            return num(value.numerator, value.denominator)
        return _ENDS.get(value) or self.node(value)

    def node(self, expr: Any) -> Node:
        if expr not in self.done:
            self.done[expr] = self.translate(expr)
        return self.done[expr]

    def translate(self, expr: Any) -> Node:
        if not isinstance(expr, sympy.Expr) or expr.is_commutative is False or expr.is_Matrix:
            raise Untranslatable(expr)
        if expr.is_Rational:
            return num(int(expr.p), int(expr.q))
        if type(expr) in _ARITHMETIC:
            return Node(_ARITHMETIC[type(expr)], tuple(map(self.node, expr.args)))
        if isinstance(expr, sympy.Symbol):
            return self._symbol(expr)
        if expr in _CONSTANTS:
            return _CONSTANTS[expr]
        if expr.is_Number or expr is sympy.zoo or isinstance(expr, sympy.Order | sympy.AccumBounds):
            raise Untranslatable(expr)
        name = type(expr).__name__
        if type(expr) is getattr(sympy, name, None):
            if name in ("Sum", "Product", "Integral", "Limit", "Derivative"):
                return self._binder(name, expr) or self._opaque(expr)
            if name == "hyper":
                return Node(
                    name, tuple(map(self.node, (*expr.ap, *expr.bq, expr.argument))), str(len(expr.ap))
                )
            args = expr.args[:1] if name == "Heaviside" and expr.args[1] == sympy.S.Half else expr.args
            if (name, len(args)) in FUNCTIONS or name in VARIADIC:
                values = {f"x{place}": self.node(arg) for place, arg in enumerate(args)}
                return build(f"{name}({', '.join(values)})", **values)
        if isinstance(expr, AppliedUndef):
            return Node("smooth", tuple(map(self.node, expr.args)), self.label(expr.func))
        return self._opaque(expr)

    def label(self, thing: Any) -> str:
        """A name of its own for each thing, even for two that print alike."""
        if thing not in self.labels:
            label = str(thing)[:60].replace("∂", "d").replace("#", "")
            while label in self.labels.values():
                label += "′"
            self.labels[thing] = label
        return self.labels[thing]

    def _opaque(self, expr: Any) -> Node:
        """An unknown function of the expression's free symbols."""
        parts = {part for free in expr.free_symbols for part in sympy.preorder_traversal(free)}  # into an Idx
        symbols = sorted((s for s in parts if isinstance(s, sympy.Symbol)), key=sympy.default_sort_key)
        return Node("opaque", tuple(map(self.node, symbols)), self.label(expr))

    def _binder(self, name: str, expr: Any) -> Node | None:
        if name == "Limit":
            body, variable, point, side = expr.args
            if not isinstance(variable, sympy.Symbol):
                return None
            return Node(
                name, (self.node(body), self.side(point), _SIDES[str(side)]), self.node(variable).name
            )
        if name == "Derivative":
            if not all(isinstance(x, sympy.Symbol) and order.is_Integer for x, order in expr.variable_count):
                return None
            node = self.node(expr.expr)
            for variable in map(self.node, expr.variables):
                node = Node(name, (node, variable), variable.name)
            return node
        if any(len(limit) != 3 or not isinstance(limit[0], sympy.Symbol) for limit in expr.limits):
            return None
        node = self.node(expr.function)
        for variable, low, high in expr.limits:
            backwards = name != "Integral" and (high - low + 1).is_negative
            if backwards:  # SymPy counts such a range negatively
                low, high = high + 1, low - 1
            node = Node(name, (node, self.side(low), self.side(high)), self.node(variable).name)
            node = Node("neg" if name == "Sum" else "inv", (node,)) if backwards else node
        return node

    def _symbol(self, symbol: Any) -> Node:
        name = self.label(symbol)
        x = sym(name)
        kind = self.kind_of(symbol)
        meant = read_kind(written(kind), Reader({}))
        domain = Domain("integer", ONE) if kind == "size" else Domain(kind)  # type: ignore[arg-type]
        self.symbols[name] = Declared(x, meant, tuple(meant.facts_of(x)), domain)
        self.signs[name] = [
            says(order, x, ZERO) for fact, order in _SIGNS.items() if getattr(symbol, f"is_{fact}")
        ]
        stated = sympy.Dummy(**{fact: True for fact in _STATED if getattr(symbol, f"is_{fact}")})
        known = {**sympy.Dummy(complex=True).assumptions0, **stated.assumptions0}
        if not symbol.assumptions0.items() <= known.items():
            self.widened = name
        return sym(name)
