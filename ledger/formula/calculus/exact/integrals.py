"""Integrals in closed form: polynomials times exponentials or Gaussians, and Euler's gamma and beta."""

from contextlib import nullcontext

from flint import fmpq

from ledger.formula.calculus.exact.bodies import as_polynomial, bind, by_growth
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Atom, Ratio, divides
from ledger.formula.calculus.exact.signs import STRICT
from ledger.formula.calculus.rewrite import KINKS
from ledger.formula.effort import Unknown
from ledger.formula.language.terms import (
    ONE,
    ZERO,
    Domain,
    Node,
    add,
    call,
    infinite,
    mul,
    sub,
    substitute,
    sym,
    walk,
)

End = Ratio | int  # an int is the sign of an infinite end


def integral(node: Node, form: Canonical) -> Ratio:
    body, start, stop = node.args
    kinks = [part for part in walk(body) if part.op in KINKS and node.name in part.free]
    if kinks and infinite(start) * infinite(stop) < 0:
        body = substitute(body, {node.name: add(sym(node.name), _corner(kinks[0], node, form))})
        return form.of(add(node.with_args((body, start, ZERO)), node.with_args((body, ZERO, stop))))
    low, high = ends = [infinite(end) or form.of(end) for end in (start, stop)]
    finite = [end for end in ends if isinstance(end, Ratio)]
    if not all(map(form.signs.is_real, finite)) or (not finite and low == high):
        raise Unknown("the range is not an interval")
    ordered = (
        form.signs.positive(finite[1] - finite[0]) == STRICT
        if len(finite) == 2
        else infinite(stop) > 0 or infinite(start) < 0
    )
    inside = [None if infinite(end) or end.free or not ordered else end for end in (start, stop)]
    with nullcontext() if ordered else form.doubting():
        integrand, variable = bind(node, Domain("real", inside[0], inside[1], True, True), form)
    total = form.ring.constant(0)
    for atoms, factor in by_growth(integrand, variable):
        parts = (atom.args[0] * count for atom, count in atoms.items() if atom.kind == "exp")
        exponent = as_polynomial(sum(parts, form.ring.constant(0)), variable)
        others = {atom: count for atom, count in atoms.items() if atom.kind != "exp"}
        if others or factor.den.degrees()[variable.index]:
            if not ordered or infinite(start):
                raise Unknown("not one of Euler's integrals")
            if start != ZERO or not (stop == ONE or infinite(stop)):
                return integral(_standardised(node), form)
            total += _eulerian(others, factor, exponent, variable, stop == ONE, form)
            continue
        coefficients = as_polynomial(factor, variable)
        moments = _moments(exponent, len(coefficients), low, high, form)
        for coefficient, moment in zip(coefficients, moments, strict=True):
            total += coefficient * moment
    return total


def _standardised(node: Node) -> Node:
    """The integral over [0, 1] or [0, oo), from one over a range that starts at a finite end."""
    body, start, stop = node.args
    width, name = ONE if infinite(stop) else sub(stop, start), node.name + "#"
    while name in node.free:
        name += "#"
    moved = substitute(body, {node.name: add(start, mul(width, sym(name)))})
    return Node(node.op, (mul(width, moved), ZERO, stop if infinite(stop) else ONE), name)


def _eulerian(
    atoms: dict[Atom, int],
    factor: Ratio,
    exponent: list[Ratio],
    variable: Atom,
    bounded: bool,
    form: Canonical,
) -> Ratio:
    """From 0: a polynomial times t**(s-1), and (1-t)**(u-1) up to 1 or exp(c - a*t**p) up to infinity."""
    ring, t = form.ring, variable.value
    bases, orders = (t, -t + 1), [ring.constant(1), ring.constant(1)]
    for atom, count in atoms.items():
        which = [i for i, base in enumerate(bases) if atom.kind == "power" and not (atom.args[0] - base).num]
        if not which or len(as_polynomial(atom.args[1], variable)) > 1:
            raise Unknown("not one of Euler's integrals")
        orders[which[0]] += atom.args[1] * count
    for i, base in enumerate(bases):
        while divides(base.num, factor.den):
            factor, orders[i] = Ratio(ring, factor.num, factor.den / base.num), orders[i] - 1
    (s, u), (c, *rates) = orders, exponent

    def gamma(value: Ratio) -> Ratio:
        if form.signs.positive(value) != STRICT:
            raise Unknown("the integral may diverge")
        return form.aside(call("gamma", value.tree()))

    def moment(order: Ratio) -> Ratio:
        if bounded and not rates:
            return gamma(order) * gamma(u) / gamma(order + u)
        pure = (
            rates and not any(rate.num for rate in rates[:-1]) and form.signs.positive(-rates[-1]) == STRICT
        )
        if u.rational() != 1 or bounded or not pure:
            raise Unknown("not one of Euler's integrals")
        share = fmpq(1, len(rates))
        return gamma(order * share) * form.powers.power(-rates[-1], order * -share) * share

    terms = (weight * moment(s + n) for n, weight in enumerate(as_polynomial(factor, variable)) if weight.num)
    return sum(terms, ring.constant(0)) * form.powers.exp(c)


def _corner(kink: Node, node: Node, form: Canonical) -> Node:
    """Where a kink of a linear argument lies. The whole line may be cut at any real point."""
    inner = sub(*kink.args) if kink.op == "Max" else kink.args[0]
    if not inner.free <= {node.name, *form.domains}:
        return ZERO
    with form.doubting():
        line = as_polynomial(*bind(node.with_args((inner, *node.args[1:])), Domain("real"), form))
    if len(line) != 2 or not all(map(form.signs.is_real, line)) or not form.signs.is_nonzero(line[1].num):
        return ZERO
    corner = (-line[0] / line[1]).tree()
    # As `given`, its divisions do not count as the formula's own.
    return ZERO if node.name in corner.free else call("given", corner, ZERO) if corner.free else corner


def _moments(exponent: list[Ratio], count: int, low: End, high: End, form: Canonical) -> list[Ratio]:
    """The integrals of t**n * exp(c + b*t + a*t**2) for n below `count`, by parts."""
    zero, powers = form.ring.constant(0), form.powers
    if len(exponent) > 3 or count > 100:
        raise Unknown("the exponent is not quadratic")
    c, b, a = [*exponent, zero, zero][:3]
    if a.num and form.signs.positive(-a) != STRICT:
        raise Unknown("the Gaussian may not decay")
    for end in (low, high):
        if (
            isinstance(end, int)
            and not a.num
            and form.signs.positive((b + powers.conjugate(b)) * -end) != STRICT
        ):
            raise Unknown("the integrand may not decay")

    def boundary(power: int) -> Ratio:
        at_low, at_high = (
            zero if isinstance(t, int) else t**power * powers.exp(c + b * t + a * t * t) for t in (low, high)
        )
        return at_high - at_low

    if not a.num and not b.num:
        return [boundary(n + 1) * fmpq(1, n + 1) for n in range(count)]
    moments: list[Ratio] = []
    if not a.num:
        form.doubts.append(b.num)
        for n in range(count):
            moments.append((boundary(n) - (moments[-1] * n if n else zero)) / b)
        return moments
    half = form.ring.constant(fmpq(1, 2))
    root, centre = powers.power(-a, half), b / a * fmpq(-1, 2)
    at_low, at_high = (
        form.ring.constant(t) if isinstance(t, int) else form.aside(call("erf", (root * (t - centre)).tree()))
        for t in (low, high)
    )
    moments.append(
        powers.power(powers.pi(), half) / root * powers.exp(c + b * centre * half) * (at_high - at_low) * half
    )
    for n in range(1, count):
        earlier = moments[-2] * (n - 1) if n > 1 else zero
        moments.append((boundary(n - 1) - earlier - b * moments[-1]) / (a * 2))
    return moments
