"""Decide the equality of SymPy expressions in matrix symbols, for every size.

SymPy's matrices may be complex, and a formula's are real. Only rational expressions are translated, since two
of those that agree at all real points agree at the complex ones too.
"""

from functools import reduce
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from ledger.formula.decision import Decision
from ledger.formula.from_sympy import Translator, Untranslatable, decide_equal
from ledger.formula.language.declarations import Declared, Meant, read_kind
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.meaning import Reader, build, written
from ledger.formula.language.shapes import make, size_of, sized
from ledger.formula.language.terms import (
    NUMBER,
    ONE,
    Domain,
    Node,
    Shape,
    add,
    scale,
    shaped,
    size_term,
    sym,
    walk,
    zero_of,
)

_RATIONAL = (sympy.Add, sympy.Mul, sympy.Rational, sympy.Symbol)


def has_matrix_symbols(*sides: Any) -> bool:
    return any(isinstance(side, sympy.Basic) and side.has(sympy.MatrixExpr) for side in sides)


def decide_matrices_equal(a: Any, b: Any) -> Decision | None:
    """Whether they are equal wherever both have a value. None if they are not rational expressions.

    >>> n = sympy.Symbol("n")
    >>> u, v = sympy.MatrixSymbol("u", n, 1), sympy.MatrixSymbol("v", n, 1)
    >>> decide_matrices_equal(u.T * v, v.T * u).grade
    'exact'
    """
    sides = [sympy.sympify(side) for side in (a, b)]
    shapes = [getattr(side, "shape", (1, 1)) for side in sides]
    if shapes[0] != shapes[1]:
        return Decision("inconclusive", message=f"The shapes differ: {shapes[0]} and {shapes[1]}.")
    translator = _MatrixTranslator(sympy.Tuple(*sides))
    try:
        for side in sides:
            translator.node(side)
    except (Untranslatable, FormulaError, RecursionError):
        return None
    return decide_equal(sides[0], sides[1], translator)


class _MatrixTranslator(Translator):
    """A dimension of 1 is dropped: a column and a row are each a vector, and a 1 x 1 matrix is a number."""

    def __init__(self, whole: Any) -> None:
        super().__init__()
        matrices = [part for part in sympy.preorder_traversal(whole) if isinstance(part, sympy.MatrixExpr)]
        self.sizes = {x for matrix in matrices for x in sympy.Tuple(*matrix.shape).free_symbols}
        self.size_names = {self.label(size) for size in sorted(self.sizes, key=sympy.default_sort_key)}

    def kind_of(self, symbol: Any) -> str:
        return "size" if symbol in self.sizes else "integer" if symbol.is_integer else "real"

    def names_in(self, claim: Node) -> list[str]:
        return [*sorted(self.size_names), *sorted(claim.free - self.size_names)]

    def translate(self, expr: Any) -> Node:
        if isinstance(expr, sympy.MatrixExpr):
            return self._matrix(expr, self._shape(*expr.shape))
        if isinstance(expr, MatrixElement):
            return self._entry(*expr.args)
        if isinstance(expr, sympy.Trace | sympy.Determinant):
            matrix = self.node(expr.arg)
            return (
                matrix
                if matrix.shape == NUMBER
                else make("trace" if isinstance(expr, sympy.Trace) else "det", matrix)
            )
        is_whole_power = isinstance(expr, sympy.Pow) and (expr.exp.is_integer or expr.exp in self.sizes)
        is_finite_sum = isinstance(expr, sympy.Sum) and not expr.has(sympy.oo, -sympy.oo)
        is_real = expr.is_real and not has_matrix_symbols(expr) and all(x.is_real for x in expr.free_symbols)
        if not (isinstance(expr, _RATIONAL) or is_whole_power or is_finite_sum or is_real):
            raise Untranslatable(expr)
        node = super().translate(expr)
        if any(part.op in ("opaque", "smooth") for part in walk(node)):
            raise Untranslatable(expr)
        return node

    def _shape(self, *dimensions: Any) -> Shape:
        sizes = [size_of(self.node(sympy.sympify(size))) for size in dimensions if size != 1]
        if not all(sizes):
            raise Untranslatable(dimensions)
        return shaped(*filter(None, sizes))

    def _matrix(self, expr: Any, shape: Shape) -> Node:
        match expr:
            case sympy.MatrixSymbol():
                return self._matrix_symbol(expr, shape)
            case sympy.MatAdd():
                return make("add", *map(self.node, expr.args))
            case sympy.MatMul():
                numbers = [self.node(arg) for arg in expr.args if not arg.is_Matrix]
                matrices = [(self.node(arg), arg.rows, arg.cols) for arg in expr.args if arg.is_Matrix]
                return reduce(
                    lambda array, factor: scale(factor, array), numbers, reduce(_times, matrices)[0]
                )
            case sympy.Transpose():
                return make("transpose", self.node(expr.arg)) if shape.sizes[1:] else self.node(expr.arg)
            case sympy.MatPow() if expr.exp.is_integer or expr.exp in self.sizes:
                return build("A**k", A=self.node(expr.base), k=self.node(expr.exp))
            case sympy.HadamardProduct():
                op = "hadamard" if shape.sizes else "mul"
                return reduce(lambda x, y: make(op, x, y), map(self.node, expr.args))
            case sympy.ZeroMatrix():
                return zero_of(shape)
            case sympy.Identity() | sympy.OneMatrix():
                return sized("eye" if expr.is_Identity else "ones", shape) if shape.sizes else ONE
            case sympy.BlockMatrix() if all(1 not in part.shape for part in expr.blocks):
                parts = {f"x{place}": self.node(part) for place, part in enumerate(expr.blocks)}
                names, width = list(parts), expr.blockshape[1]
                rows = (", ".join(names[start : start + width]) for start in range(0, len(names), width))
                return build(f"block([[{'], ['.join(rows)}]])", **parts)
            case sympy.ImmutableMatrix():
                places = [(i, j) for i in range(expr.rows) for j in range(expr.cols) if expr[i, j] != 0]
                return add(zero_of(shape), *(scale(self.node(expr[x]), self._unit(expr, *x)) for x in places))
        raise Untranslatable(expr)

    def _matrix_symbol(self, symbol: Any, shape: Shape) -> Node:
        name = self.label(symbol)
        term, real = sym(name, shape), read_kind(written("real"), Reader({}))
        if shape == NUMBER:
            self.symbols[name] = Declared(term, real, tuple(real.facts_of(term)), Domain("real"))
        else:
            kind = "matrix" if shape.sizes[1:] else "vector"
            sizes = dict(zip("mn"[-len(shape.sizes) :], map(size_term, shape.sizes), strict=True))
            self.symbols[name] = Declared(term, Meant(kind, shape, lambda _: [], sizes), ())
        self.signs[name] = []
        return term

    def _units(self, matrix: Any, *indices: Any) -> list[Node]:
        """SymPy counts from 0."""
        places = zip(matrix.shape, map(sympy.sympify, indices), strict=True)
        pairs = [(size, index) for size, index in places if size != 1 or index != 0]
        if any(
            size == 1 or not (index.is_integer and index.is_nonnegative is not False) for size, index in pairs
        ):
            raise Untranslatable(matrix)
        return [sized("basis", self._shape(size), self.node(index + 1)) for size, index in pairs]

    def _unit(self, matrix: Any, *indices: Any) -> Node:
        units = self._units(matrix, *indices)
        return make("outer", *units) if units[1:] else units[0] if units else ONE

    def _entry(self, matrix: Any, *indices: Any) -> Node:
        array, unit = self.node(matrix), self._unit(matrix, *indices)
        return array if array.shape == NUMBER else make("dot", unit, array)


def _times(left: tuple[Node, Any, Any], right: tuple[Node, Any, Any]) -> tuple[Node, Any, Any]:
    """The product of two terms, each with its numbers of rows and of columns."""
    (a, rows, inner), (b, _, columns) = left, right
    if inner == 1:
        product = scale(a, b) if rows == 1 else scale(b, a) if columns == 1 else make("outer", a, b)
    elif rows == 1:
        product = make("dot", a, b) if columns == 1 else make("matmul", make("transpose", b), a)
    else:
        product = make("matmul", a, b)
    return product, rows, columns
