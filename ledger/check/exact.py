"""`equal`: exact equality. It passes what is surely equal, and refutes only what is surely unequal."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from enum import Enum
from fractions import Fraction
from typing import Any

from ledger.check.finding import EMPTY, SELF_COMPARISON, Finding, Unusable
from ledger.check.operands import library_of, matched, operand, same_array, shown, side_by_side
from ledger.check.scalars import rational
from ledger.outcomes import weakest

_LABELS = (str, bytes, type(None), Enum)
_RATIONALS = (int, bool, Fraction)
_EQUAL = Finding("passed", margin="exactly equal")
_SAME_FLAG = _EQUAL._replace(of_flags=True)
_SAME_TRUTH = _SAME_FLAG._replace(of_truths=True)
_BOTH_EMPTY = Finding("passed", margin="both are empty", of_empties=True)
_BOTH_NONE = _EQUAL._replace(
    needs_control=True,
    detail="both sides are None, as from a function that lacks a `return`. If that is meant, add a control.",
)
_FLINT_RINGS = ("fmpz", "fmpq", "nmod", "fq_default")  # how the names of their elements' types start
_MOST_PAIRS_TRIED = 400


def equal(a: Any, b: Any) -> Finding:
    if type(a) in _RATIONALS and type(b) in _RATIONALS and a == b:
        return _same(a, b)
    if a is b and isinstance(a, list | dict | set) and library_of(a) != "sympy":
        return SELF_COMPARISON
    if _is_mapping(a) and _is_mapping(b):
        return _equal_mappings(a, b)
    if isinstance(a, Set) and isinstance(b, Set):
        return _equal_mappings(
            dict.fromkeys(map(_exact_member, a), 2), dict.fromkeys(map(_exact_member, b), 2)
        )
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        if len(a) != len(b):
            return Finding("refuted", detail=f"{shown(a)} has {len(a)} items, and {shown(b)} has {len(b)}")
        return _combined_parts(list(zip(range(len(a)), a, b, strict=True)))
    left, right = operand(a), operand(b)
    if (
        len(left.shape) == len(right.shape) == 1
        and left.size != right.size
        and not (left.size and right.size)
    ):
        return Finding("refuted", detail=f"{shown(a)} is not {shown(b)}")
    shape = matched(left, right)
    findings = []
    for index, (x, y) in enumerate(side_by_side(left, right)):
        nested = shape.shape and left.shape == right.shape and isinstance(x, Set | Mapping | list | tuple)
        finding = equal(x, y) if nested else _equal_scalars(_exact(x), _exact(y))
        if finding.outcome == "refuted":
            return finding._replace(detail=finding.detail + shape.position(index))
        findings.append(finding)
    if not findings:
        return _BOTH_EMPTY if isinstance(a, list | tuple) or isinstance(b, list | tuple) else EMPTY
    return SELF_COMPARISON if same_array(left, right) else _combined(findings)


def _same(x: Any, y: Any) -> Finding:
    if type(x) is bool or type(y) is bool:
        return _SAME_TRUTH
    return _SAME_FLAG if type(x) is int and x in (0, 1) else _BOTH_NONE if x is None else _EQUAL


def _undecided(x: Any, y: Any, advice: str = "") -> Finding:
    return Finding("inconclusive", detail=f"cannot decide whether {shown(x)} is {shown(y)}. {advice}".strip())


def _is_mapping(value: object) -> bool:
    return isinstance(value, Mapping) and library_of(value) != "sympy"  # whose polynomials are dicts too


def _equal_mappings(a: Mapping[Any, Any], b: Mapping[Any, Any]) -> Finding:
    """Keys are paired by their values, so that one number written in two ways is one key."""
    if isinstance(a, Counter) and isinstance(b, Counter):
        a, b = ({key: count for key, count in side.items() if count} for side in (a, b))
    left, right = ({_key(key): key for key in side} for side in (a, b))
    pairs = {key: key for key in left if key in right}
    spare = [key for key in right if key not in pairs]
    if len(pairs) < len(left) or spare:
        if all(map(_is_atom, (*left, *right))):
            return Finding("refuted", detail=f"{shown(list(a))} are not {shown(list(b))}")
        if len(left) * len(right) > _MOST_PAIRS_TRIED:
            return _undecided(list(a), list(b), "Compare ordered lists.")
        found = {(x, y): _EQUAL if x == y else equal(x, y) for x in left for y in right}
        for side, keys in enumerate((left, right)):
            for key in keys:
                if all(_always_differ(pair, found[pair]) for pair in found if pair[side] == key):
                    return Finding("refuted", detail=f"only one side has {shown(key)}")
        matches = [pair for pair in found if found[pair].outcome == "passed"]
        pairs = dict(matches)
        if not len(matches) == len(left) == len(pairs) == len(right) == len(set(pairs.values())):
            return _undecided(list(a), list(b), "Compare ordered lists.")
        findings = [found[pair] for pair in matches]
    else:
        findings = []
    if len(left) < len(a) or len(right) < len(b):
        return _undecided(list(a), list(b), "Two keys of one side are equal.")
    values = _combined_parts([(left[x], a[left[x]], b[right[y]]) for x, y in pairs.items()])
    return _combined([values, *findings])


def _key(key: Any) -> Any:
    return tuple(map(_key, key)) if isinstance(key, tuple) else rational(key)


def _exact_member(member: Any) -> Any:
    if isinstance(member, tuple | frozenset):
        return (tuple if isinstance(member, tuple) else frozenset)(map(_exact_member, member))
    return _exact(member)


def _is_atom(key: Any) -> bool:
    """Whether it equals only what Python's `==` says that it does."""
    if isinstance(key, tuple | frozenset):
        return all(map(_is_atom, key))
    return isinstance(key, (*_RATIONALS, float, *_LABELS)) or getattr(key, "is_Symbol", False) is True


def _always_differ(pair: Collection[Any], finding: Finding) -> bool:
    """Expressions that differ at some point may trade places at others, as in {x, -x} and {|x|, -|x|}."""
    return finding.outcome == "refuted" and all(map(_is_polynomial, pair))


def _is_polynomial(key: Any) -> bool:
    if isinstance(key, tuple | frozenset):
        return all(map(_is_polynomial, key))
    return not getattr(key, "free_symbols", None) or (
        hasattr(key, "is_polynomial") and bool(key.is_polynomial())
    )


def _combined_parts(parts: list[tuple[Any, Any, Any]]) -> Finding:
    findings = []
    for key, a, b in parts:
        findings.append(equal(a, b))
        if findings[-1].outcome == "refuted":
            return findings[-1]._replace(detail=f"{findings[-1].detail} at [{key!r}]")
    return _combined(findings)._replace(of_empties=False) if findings else _BOTH_EMPTY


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
        (finding for finding in passed if finding.grade == grade),
        key=lambda finding: (finding.needs_control, finding.of_flags, finding.of_truths),
    )
    trusts = tuple({word: None for finding in passed for word in finding.trusts})
    return least_sure._replace(cases=sum(finding.cases for finding in findings), trusts=trusts)


def _exact(value: Any) -> Any:
    value = rational(value)
    if isinstance(value, (int, Fraction, *_LABELS)):
        return value
    library = library_of(value)
    if library == "sympy":
        return _exact_sympy(value)
    is_ball = library == "flint" and type(value).__name__.startswith(("arb", "acb", "arf"))
    if isinstance(value, float | complex) or is_ball or library == "mpmath":
        raise _inexact(value)
    if library in ("numpy", "ml_dtypes") and value.dtype.kind in "fcV":
        raise _inexact(value)
    return value


def _inexact(value: Any) -> Unusable:
    return Unusable(
        f"`equal` refuses floats, as in {shown(value)}. Use `close` with a tolerance, or exact fractions."
    )


def _exact_sympy(value: Any) -> Any:
    import sympy

    if not isinstance(value, sympy.Basic):  # an element of a polynomial ring or field, or a matrix of them
        domain = getattr(getattr(value, "ring", getattr(value, "field", value)), "domain", None)
        if domain is not None and not domain.is_Exact:
            raise _inexact(value)
        return value
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return bool(value)
    if isinstance(value, sympy.Poly):
        if value.domain.characteristic():
            return value
        value = value.as_expr()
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
    if all(isinstance(side, (*_RATIONALS, *_LABELS)) for side in (x, y)):
        return _same(x, y) if x == y else _unequal(x, y)
    for side in (x, y):
        if not isinstance(side, (*_RATIONALS, *_LABELS)) and library_of(side) not in ("sympy", "flint"):
            if hasattr(side, "free_symbols"):  # the user's own class of SymPy expressions
                continue
            return _undecided(
                x, y, f"`equal` does not know the type {type(side).__name__}. Compare its parts."
            )
    if any(type(side).__name__.endswith("_series") for side in (x, y)):
        return _equal_series(x, y)
    if any(hasattr(side, "free_symbols") and not getattr(side, "is_Poly", False) for side in (x, y)):
        from ledger.check.expressions import equal_expressions

        return equal_expressions(x, y, _EQUAL) or _undecided(x, y)
    return _equal_in_ring(x, y)


def _unequal(x: Any, y: Any) -> Finding:
    return Finding("refuted", detail=f"{shown(x)} is not {shown(y)}")


def _equal_series(x: Any, y: Any) -> Finding:
    """FLINT's own `==` is false for truncated series, since their unknown terms may differ."""
    if not all(type(side).__name__.endswith("_series") for side in (x, y)):
        return _undecided(x, y, "Compare the coefficients.")
    known = min(x.prec, y.prec)
    first, second = ([*map(rational, side.coeffs()), *[0] * known][:known] for side in (x, y))
    if first != second:
        return _unequal(x, y)
    return _EQUAL if x.prec == y.prec > 0 else _undecided(x, y, "They are known to different orders.")


def _equal_in_ring(x: Any, y: Any) -> Finding:
    moduli = {side.domain.characteristic() for side in (x, y) if getattr(side, "is_Poly", False)}
    if len(moduli) > 1 or not all(map(_is_ring_element, (x, y))):
        return _undecided(x, y)
    try:
        difference = _in_ring(x, y) - _in_ring(y, x)
    except Exception:  # each library has its own way of refusing
        return _undecided(x, y, "They belong to different rings.")
    is_zero = getattr(difference, "is_zero_matrix", None) or difference == 0 or not difference
    return _EQUAL if is_zero else _unequal(x, y)


def _is_ring_element(value: Any) -> bool:
    if library_of(value) == "flint":
        return type(value).__name__.startswith(_FLINT_RINGS) and hasattr(value, "__sub__")
    if library_of(value) == "sympy":
        return type(value).__module__.startswith("sympy.polys") and hasattr(value, "__sub__")
    return isinstance(value, _RATIONALS)


def _in_ring(value: Any, other: Any) -> Any:
    if not isinstance(value, Fraction):
        return value
    return value.numerator if value.denominator == 1 else (other * 0 + value.numerator) / value.denominator
