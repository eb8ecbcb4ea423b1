"""Sums in closed form: short or polynomial ones, and geometric, exponential and rational series."""

from math import comb, factorial

from flint import fmpq, fmpq_poly

from ledger.formula.calculus.exact.bodies import as_polynomial, bind, by_growth
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Atom, Ratio
from ledger.formula.calculus.exact.signs import STRICT
from ledger.formula.calculus.rewrite import number, unrolled
from ledger.formula.effort import Unknown
from ledger.formula.language.terms import (
    ZERO,
    Domain,
    Node,
    add,
    call,
    infinite,
    mul,
    num,
    sub,
    substitute,
    sym,
)

_FEW_TERMS, _MAX_TERMS = 40, 2_000
_MAX_DEGREE = 20


def finite(node: Node, form: Canonical) -> Ratio:
    low, high = map(form.of, node.args[1:])
    length = (high - low).integer()
    if node.op == "Sum" and (length is None or abs(length) > _FEW_TERMS):
        doubts = len(form.doubts)
        try:
            return _polynomial_sum(node, low, high, form)
        except Unknown as failure:
            if length is None or type(failure) is not Unknown:
                raise
            form.forget(doubts)
    if length is not None and abs(length) <= _MAX_TERMS:
        first = low.integer()
        if first is None:
            body = substitute(node.args[0], {node.name: add(node.args[1], sym("#"))})
            node, first = Node(node.op, (body, *node.args[1:]), "#"), 0
        return form.of(unrolled(node, first, first + length, form.ring.budget))
    raise Unknown("too many terms to write out")


def _polynomial_sum(node: Node, low: Ratio, high: Ratio, form: Canonical) -> Ratio:
    with form.doubting():  # the range may be empty
        coefficients = as_polynomial(*bind(node, Domain("integer"), form))
    total = form.ring.constant(0)
    for degree, coefficient in enumerate(coefficients, 1):
        for power, weight in enumerate(fmpq_poly.bernoulli_poly(degree).coeffs()):
            total += coefficient * ((high + 1) ** power - low**power) * (weight / degree)
    return total


def series(node: Node, form: Canonical) -> Ratio:
    """A sum from a small natural number to infinity, if it provably converges on the whole domain."""
    body, low, high = node.args
    first = None if infinite(low) else form.of(low).integer()
    if first is None or not 0 <= first <= _FEW_TERMS or infinite(high) <= 0:
        raise Unknown("the range of a series has no closed form")
    term, variable = bind(node, Domain("integer", num(first)), form)
    groups = by_growth(term, variable)
    if all(atom.kind == "exp" and atom.integer for atoms, _ in groups for atom in atoms):  # only signs vary
        if any(atoms for atoms, _ in groups):  # then the terms are summed in pairs, and have to tend to zero
            if not all(_tends_to_zero(factor, variable, form) for _, factor in groups):
                raise Unknown("the terms may not tend to zero")
            pair = (
                substitute(body, {node.name: add(mul(num(2), sym(node.name)), num(first + i))})
                for i in (0, 1)
            )
            term, variable = bind(node.with_args((add(*pair), low, high)), Domain("integer", ZERO), form)
            first = 0
        return _rational_series(term, variable, first, form)
    parts = (_power_series(atoms, factor, variable, first, form) for atoms, factor in groups)
    return sum(parts, form.ring.constant(0))


def _tends_to_zero(factor: Ratio, variable: Atom, form: Canonical) -> bool:
    """Whether a rational function does so for every value of the other symbols."""
    bottom = form.ring.coefficients(factor.den, variable)
    return factor.num.degrees()[variable.index] < len(bottom) - 1 and form.signs.is_nonzero(bottom[-1])


def _power_series(
    atoms: dict[Atom, int], factor: Ratio, variable: Atom, first: int, form: Canonical
) -> Ratio:
    """The sum of p(k) * r**k, or of p(k) * r**k / k!, with p written in binomial coefficients."""
    ring, k = form.ring, variable.value
    ratio, exponential = ring.constant(1), False
    for atom, count in atoms.items():
        if atom.kind == "rgamma" and count == 1 and not exponential and (atom.args[0] - k).rational() == 1:
            exponential = True
            continue
        line = as_polynomial(atom.args[-1], variable) if atom.kind in ("exp", "power") else []
        if (
            len(line) != 2
            or line[0].num
            or (atom.kind == "power" and len(as_polynomial(atom.args[0], variable)) > 1)
        ):
            raise Unknown("not a power series")
        with form.doubting():
            step = (
                form.powers.exp(line[1]) if atom.kind == "exp" else form.powers.power(atom.args[0], line[1])
            )
        if atom.kind == "power" and (count < 0 or not form.signs.positive(line[1])):
            form.doubts.append(atom.args[0].num)
        ratio *= step**count
    if not exponential and form.signs.positive(-(ratio * form.powers.conjugate(ratio)) + 1) != STRICT:
        raise Unknown("the series may diverge")
    weights = as_polynomial(factor, variable)
    if len(weights) > _MAX_DEGREE:
        raise Unknown("the degree is too high")
    zero = ring.constant(0)
    values = [sum((w * n**i for i, w in enumerate(weights)), zero) for n in range(max(len(weights), first))]
    total = zero
    for j in range(len(weights)):
        newton = sum((values[i] * ((-1) ** (j - i) * comb(j, i)) for i in range(j + 1)), zero)
        whole = form.powers.exp(ratio) * fmpq(1, factorial(j)) if exponential else (-ratio + 1) ** (-j - 1)
        total += newton * ratio**j * whole
    head = (values[n] * ratio**n * fmpq(1, factorial(n) if exponential else 1) for n in range(first))
    return total - sum(head, zero)


def _rational_series(term: Ratio, variable: Atom, first: int, form: Canonical) -> Ratio:
    """Partial fractions, for a rational function with rational poles, all before the first index."""
    ring = form.ring
    if any(atom is not variable for atom in term.atoms()) or term.den.total_degree() > _MAX_DEGREE:
        raise Unknown("not a rational series")
    top, bottom = (ring.univariate(part, variable)(fmpq_poly([first, 1])) for part in (term.num, term.den))
    if top and top.degree() > bottom.degree() - 2:
        raise Unknown("the series diverges")
    total = ring.constant(0)
    for line, order in bottom.factor()[1]:
        offset = line[0] / line[1] if line.degree() == 1 else fmpq(0)
        if not 0 < offset <= _FEW_TERMS:
            raise Unknown("a pole is not rational, or not before the first index")
        local = fmpq_poly([-offset, 1])
        above, below = top(local), bottom(local).right_shift(order)
        for power in range(order, 0, -1):
            weight = above[0] / below[0]
            total += form.of(_hurwitz(power, offset)) * weight
            above = (above - weight * below).right_shift(1)
    return total


def _hurwitz(power: int, offset: fmpq) -> Node:
    """The sum of (k + offset)**-power over k >= 0. For power 1, less the sum of 1/(k + 1)."""
    base = offset + 1 - offset.ceil()
    head = number(sum(((base + k) ** -power for k in range(int(offset.ceil()) - 1)), fmpq(0)))
    if base.q > 2:
        whole = (
            call("zeta", num(power), number(base))
            if power > 1
            else sub(ZERO, call("harmonic", number(base - 1)))
        )
    elif power > 1:
        whole = mul(num(1 if base == 1 else 2**power - 1), call("zeta", num(power)))
    else:
        whole = ZERO if base == 1 else call("log", num(4))
    return sub(whole, head)
