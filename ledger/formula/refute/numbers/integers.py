"""Large integers at which something rare happens."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import arb, fmpq, fmpz_mod_poly_ctx

from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import PI, Domain, Node, mul, walk
from ledger.formula.theory import arithmetic as ar

_MAX_CONSTANTS = 4
_MAX_DEGREE = 24


def rare_integers(claim: Node, name: str) -> Iterator[int]:
    nodes = [node for node in walk(claim) if name in node.free]
    for node in nodes:
        if node.op in ("gcd", "lcm") and node.free == {name}:
            with suppress(Unknown):
                yield from _with_a_common_factor(node, name)
    constants = [PI] if any(node.op in ("sin", "cos", "tan") for node in nodes) else []
    if constants or any(node.op == "floor" for node in nodes):
        factors = ([arg for arg in node.args if not arg.free] for node in nodes if node.op == "mul")
        constants += [mul(*fixed) for fixed in factors if fixed]
        values = islice(_irrational_values(dict.fromkeys(constants)), _MAX_CONSTANTS)
        close = sorted({near for value in values for near in _convergents(value)})
        yield from (near + step for step in (0, -1, 1, -2) for near in close)
    yield from (2**k + step for k in (*range(5, 21), 31, 32, 53, 64) for step in (0, -1, 1))


def _irrational_values(constants: dict[Node, None]) -> Iterator[fmpq]:
    for constant in constants:
        with suppress(Unknown):
            with precision(256):
                value = Evaluator(Budget(2_000)).value(constant, {})
                near = (
                    ar.rational(abs(arb(value.mid())))
                    if type(value) is arb and not value.is_exact()
                    else None
                )
            if near:
                yield near


def _convergents(value: fmpq) -> list[int]:
    """The integers that a multiple of the value, or of half of it, comes closest to, and those multiples."""
    found = set()
    for rest in (value, value / 2):
        tops, bottoms = (0, 1), (1, 0)
        while tops[1] < 2**64 and bottoms[1] < 2**64:
            whole = int(rest.floor())
            tops, bottoms = (
                (tops[1], whole * tops[1] + tops[0]),
                (bottoms[1], whole * bottoms[1] + bottoms[0]),
            )
            found |= {tops[1], bottoms[1]}
            if rest == whole:
                break
            rest = 1 / (rest - whole)
    return sorted(found)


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
