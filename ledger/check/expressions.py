"""Equality of SymPy expressions, which may hold parts that no formula could."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ledger.check.finding import Finding
from ledger.check.formulas import from_decision
from ledger.check.operands import shown
from ledger.formula.from_sympy import decide_equal
from ledger.formula.from_sympy_matrices import decide_matrices_equal, has_matrix_symbols

_PRODUCTS_ONLY = {"power_base": False, "power_exp": False, "log": False}
_UNLIKE_MATRICES = (
    "the matrices are not rational expressions, and differ once multiplied out."
    " Compare `as_explicit()` at a fixed size."
)
_BINDERS = (sympy.Integral, sympy.Derivative, sympy.Limit, sympy.Sum, sympy.Product)
_ELEMENTARY = ("exponential", "trigonometric", "hyperbolic", "complexes", "miscellaneous")


def equal_expressions(x: Any, y: Any, same: Finding) -> Finding | None:
    """`same` if they are alike in form, and None if one is no expression."""
    if not all(isinstance(side, sympy.Expr | int | Fraction) for side in (x, y)):
        return same if type(x) is type(y) and x == y else None
    are_matrices = all(isinstance(side, sympy.MatrixExpr) for side in (x, y))
    if are_matrices and x.shape == y.shape and x.expand(**_PRODUCTS_ONLY) == y.expand(**_PRODUCTS_ONLY):
        return same
    if has_matrix_symbols(x, y) and (decision := decide_matrices_equal(x, y)):
        return from_decision(decision)
    if are_matrices:
        return Finding("inconclusive", detail=_UNLIKE_MATRICES)
    finding = from_decision(decide_equal(x, y))
    if finding.outcome == "passed" and (doubt := _doubt(sympy.Tuple(x, y))):
        return Finding("inconclusive", detail=doubt)
    return finding


def _doubt(sides: Any) -> str:
    """Algebra treats an unknown function as a symbol, and evaluates nothing around it."""
    unknown = {call for call in sides.atoms(sympy.Function) if _is_unknown(call)}
    if not unknown:
        return ""
    rough = [call for call in unknown if not isinstance(call, AppliedUndef)]
    for binder in sides.atoms(*_BINDERS):
        is_finite_sum = isinstance(binder, sympy.Sum | sympy.Product) and not binder.has(sympy.oo, -sympy.oo)
        if not is_finite_sum and binder.has(*rough):
            return f"{shown(binder)} may not exist, since its body may jump or diverge. Try `doit`."
    for part in _known_parts(sides, unknown):
        if decide_equal(part, part).outcome != "passed":
            return f"{shown(part)} may have no value."
    return ""


def _is_unknown(call: Any) -> bool:
    """Whether the ledger finds no value for it, and so cannot even tell it from itself plus one."""
    if isinstance(call, AppliedUndef):
        return True
    if type(call).__module__.rpartition(".")[2] in _ELEMENTARY:
        return False
    return decide_equal(call, call + 1).outcome != "refuted"


def _known_parts(expression: Any, unknown: set[Any]) -> Iterator[Any]:
    for part in expression.args:
        if part.is_Add or part.is_Mul or (part not in unknown and part.has(*unknown)):
            yield from () if isinstance(part, _BINDERS) else _known_parts(part, unknown)
        elif isinstance(part, sympy.Expr) and not (part.is_Atom or isinstance(part, AppliedUndef)):
            yield part
