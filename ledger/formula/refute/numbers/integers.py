"""Large integers at which something rare happens."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq, fmpz_mod_poly_ctx

from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import Domain, Node, walk
from ledger.formula.theory import arithmetic as ar

_MAX_SLOPES = 6
_FAR, _LARGEST = 2**300, 2**110
_MAX_DEGREE = 24


def rare_integers(claim: Node, name: str) -> Iterator[int]:
    nodes = [node for node in walk(claim) if name in node.free]
    for node in nodes:
        if node.op in ("gcd", "lcm") and node.free == {name}:
            with suppress(Unknown):
                yield from _with_a_common_factor(node, name)
    periodic = [node for node in nodes if node.op in ("floor", "sin", "cos", "tan") and node.free == {name}]
    slopes = dict.fromkeys(slope for node in periodic[:_MAX_SLOPES] if (slope := _slope(node, name)))
    close = sorted({near for slope in slopes for near in _convergents(slope)})
    yield from (near + step for step in (0, -1, 1, -2) for near in close)
    yield from (2**k + step for k in (*range(5, 21), 31, 32, 53, 64) for step in (0, -1, 1))


def _slope(node: Node, name: str) -> fmpq | None:
    """How many periods a step of the integer takes the argument, far out."""
    with suppress(Unknown), precision(1024):
        value = ar.ball(ar.real(Evaluator(Budget(5_000)).value(node.args[0], {name: fmpq(_FAR)}))) / _FAR
        value = abs(value if node.op == "floor" else value / arb.pi())
        if 10**-12 < value < 10**12:
            return ar.rational(arb(value.mid()))
    return None


def _convergents(value: fmpq) -> set[int]:
    """The integers whose product with the value is closest to a whole number, or to half of one."""
    found = set()
    for rest in (value, 2 * value):
        before, current = 1, 0
        while current < _LARGEST and rest.q > 1:
            before, current = current, int(rest.floor()) * current + before
            rest = 1 / (rest - rest.floor())
            found.add(current)
    return found


def _with_a_common_factor(node: Node, name: str) -> Iterator[int]:
    """Two polynomials share a prime factor only if it divides their resultant, at their common roots."""
    polynomials = []
    for arg in node.args:
        form, ratio = canonical(arg, {name: Domain("integer")}, Budget(3_000), circular=False)
        atoms = ratio.atoms()
        if len(atoms) != 1 or atoms[0].kind != "symbol" or ratio.num.total_degree() > _MAX_DEGREE:
            return
        polynomials.append(form.ring.univariate(ratio.num, atoms[0]).numer())
    resultant = polynomials[0].resultant(polynomials[1])
    if not resultant or resultant.bit_length() > 1_000:
        return
    for prime, _ in resultant.factor_smooth(24):
        if prime.is_probable_prime():
            first, second = (fmpz_mod_poly_ctx(prime)(polynomial.coeffs()) for polynomial in polynomials)
            common = first.gcd(second)
            if common.degree() > 0:
                yield from (int(root) + shift for root, _ in common.roots() for shift in (0, int(prime)))
