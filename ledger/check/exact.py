"""`equal`: exact equality, of numbers, expressions and what is built from them."""

from fractions import Fraction
from typing import Any

from ledger.check.finding import EMPTY, SELF_COMPARISON, Finding, Unusable
from ledger.check.operands import library_of, matched, operand, same_array, shown, side_by_side
from ledger.check.scalars import rational
from ledger.outcomes import weakest

_LABELS = (str, bytes, type(None), set, frozenset)
_RATIONALS = (int, bool, Fraction)
_EQUAL = Finding("passed", margin="exactly equal")
_SAME_TRUTH = _EQUAL._replace(of_truths=True)
_BOTH_NONE = _EQUAL._replace(
    needs_control=True,
    detail="both sides are None, as from a function that lacks a `return`. If that is meant, add a control.",
)
_PRODUCTS_ONLY = {"power_base": False, "power_exp": False, "log": False}
_UNLIKE_MATRICES = "the matrices differ once multiplied out. Compare `as_explicit()` at a fixed size."


def equal(a: Any, b: Any) -> Finding:
    if type(a) in _RATIONALS and type(b) in _RATIONALS and a == b:
        return _SAME_TRUTH if type(a) is bool else _EQUAL
    if _is_dict(a) and _is_dict(b) and a is not b:
        if a.keys() != b.keys():
            return Finding("refuted", detail=f"the keys {shown(list(a))} are not {shown(list(b))}")
        return _combined_parts([(key, a[key], b[key]) for key in a])
    if isinstance(a, list | tuple) and isinstance(b, list | tuple) and not (a is b and isinstance(a, list)):
        if len(a) != len(b):
            return Finding("refuted", detail=f"{shown(a)} has {len(a)} items, and {shown(b)} has {len(b)}")
        return _combined_parts(list(zip(range(len(a)), a, b, strict=True)))
    left, right = operand(a), operand(b)
    shape = matched(left, right)
    findings = []
    for index, (x, y) in enumerate(side_by_side(left, right)):
        finding = _equal_scalars(_exact(x), _exact(y))
        if finding.outcome == "refuted":
            return finding._replace(detail=finding.detail + shape.position(index))
        findings.append(finding)
    if not findings:
        return EMPTY
    return SELF_COMPARISON if same_array(left, right) else _combined(findings)


def _is_dict(value: object) -> bool:
    return isinstance(value, dict) and library_of(value) != "sympy"  # whose polynomials are dicts too


def _combined_parts(parts: list[tuple[Any, Any, Any]]) -> Finding:
    findings = []
    for key, a, b in parts:
        findings.append(equal(a, b))
        if findings[-1].outcome == "refuted":
            return findings[-1]._replace(detail=f"{findings[-1].detail} at [{key!r}]")
    return _combined(findings) if findings else EMPTY


def _combined(findings: list[Finding]) -> Finding:
    for outcome in ("refuted", "inconclusive"):
        for finding in findings:
            if finding.outcome == outcome:
                return finding
    passed = [finding for finding in findings if finding.outcome == "passed"]
    if not passed:
        return findings[0]
    grade = weakest(finding.grade for finding in passed)
    least_sure = min(
        (finding for finding in passed if finding.grade == grade), key=lambda finding: finding.needs_control
    )
    trusts = tuple({word: None for finding in passed for word in finding.trusts})
    return least_sure._replace(cases=sum(finding.cases for finding in findings), trusts=trusts)


def _exact(value: Any) -> Any:
    value = rational(value)
    if isinstance(value, int | Fraction):
        return value
    if isinstance(value, set | frozenset):
        return frozenset(_exact(item) for item in value)
    if isinstance(value, tuple):  # in a set
        return tuple(_exact(item) for item in value)
    if isinstance(value, _LABELS):
        return value
    library = library_of(value)
    if library == "sympy":
        return _exact_sympy(value)
    if library == "flint" and not type(value).__name__.startswith(("arb", "acb", "arf")):
        return value
    if isinstance(value, float | complex) or library in ("numpy", "mpmath", "flint"):
        raise _inexact(value)
    raise Unusable(f"`equal` cannot tell that a {type(value).__name__} is exact. Compare its parts.")


def _inexact(value: Any) -> Unusable:
    return Unusable(
        f"`equal` refuses floats, as in {shown(value)}. Use `close` with a tolerance, or exact fractions."
    )


def _exact_sympy(value: Any) -> Any:
    import sympy

    if not isinstance(value, sympy.Basic):  # an element of a polynomial ring or field
        domain = getattr(getattr(value, "ring", getattr(value, "field", None)), "domain", None)
        if domain is not None and not domain.is_Exact:
            raise _inexact(value)
        return value
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return bool(value)
    value = value.as_expr() if isinstance(value, sympy.Poly) else value
    if value.has(sympy.Float):
        raise _inexact(value)
    infinite_term = any(
        factor in (sympy.oo, -sympy.oo) for term in sympy.Add.make_args(value) for factor in _factors(term)
    )
    if infinite_term or value.has(sympy.nan, sympy.zoo, sympy.AccumBounds):
        raise Unusable(f"{shown(value)} is not finite, so comparing it shows nothing.")
    return value


def _factors(term: Any) -> tuple[Any, ...]:
    return tuple(term.args) if getattr(term, "is_Mul", False) else (term,)


def _equal_scalars(x: Any, y: Any) -> Finding:
    if hasattr(x, "free_symbols") or hasattr(y, "free_symbols"):
        return _equal_expressions(x, y)
    if isinstance(x, _LABELS) or isinstance(y, _LABELS):
        same = x == y
    else:
        x, y = _in_ring(x, y), _in_ring(y, x)
        same = x == y or x - y == 0  # subtracting refuses operands from unrelated rings
    if same:
        return _SAME_TRUTH if type(x) is bool else _BOTH_NONE if x is None else _EQUAL
    if _holds_expressions(x) or _holds_expressions(y):
        return Finding(
            "inconclusive", detail="two sets of expressions differ in form. Compare ordered lists."
        )
    return Finding("refuted", detail=f"{shown(x)} is not {shown(y)}")


def _holds_expressions(value: Any) -> bool:
    if isinstance(value, frozenset | tuple):
        return any(hasattr(item, "free_symbols") or _holds_expressions(item) for item in value)
    return False


def _in_ring(value: Any, other: Any) -> Any:
    if not isinstance(value, Fraction) or isinstance(other, int | Fraction):
        return value
    return value.numerator if value.denominator == 1 else (other * 0 + value.numerator) / value.denominator


def _equal_expressions(x: Any, y: Any) -> Finding:
    import sympy

    if not all(isinstance(side, sympy.Expr | int | Fraction) for side in (x, y)):
        if x == y:
            return _EQUAL
        return Finding("inconclusive", detail=f"cannot decide whether {shown(x)} is {shown(y)}.")
    if all(isinstance(side, sympy.MatrixExpr) for side in (x, y)):
        if x.shape == y.shape and x.expand(**_PRODUCTS_ONLY) == y.expand(**_PRODUCTS_ONLY):
            return _EQUAL
        return Finding("inconclusive", detail=_UNLIKE_MATRICES)

    from ledger.check.formulas import from_decision
    from ledger.formula.from_sympy import decide_equal

    return from_decision(decide_equal(x, y))
