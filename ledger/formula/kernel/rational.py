"""Rational functions over the rationals, whose variables stand for terms. FLINT does the arithmetic."""

from collections.abc import Iterator
from typing import Any, TypeAlias
from zlib import crc32

from flint import fmpq, fmpq_mpoly_ctx

from ledger.formula.effort import Budget
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.terms import Node, add, call, div, mul, num

Polynomial: TypeAlias = Any  # FLINT's fmpq_mpoly
Monomial: TypeAlias = tuple[tuple[Node, int], ...]  # atoms and their powers
MAX_ATOMS, MAX_DEGREE, MAX_BITS = 2048, 2000, 200_000
_LONGEST_FACTORED = 80


def rational_term(value: fmpq) -> Node:
    return num(int(value.p), int(value.q))


class Ring:
    """The atoms met so far. An atom is a term that arithmetic cannot take apart, such as x or exp(x + 1)."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.atoms: list[Node] = []
        # atom: (q, u), where atom**q == u wherever the atom has a value
        self.roots: dict[Node, tuple[int, Node]] = {}
        self._places: dict[Node, int] = {}
        self._ranks: dict[Node, int] = {}
        self._context = fmpq_mpoly_ctx.get(("x", 8))
        self._one = self._context.constant(1)

    def constant(self, value: fmpq | int) -> "Ratio":
        return Ratio(self, self._context.constant(value), self._one)

    def atom(self, node: Node) -> "Ratio":
        if node not in self._places:
            if len(self.atoms) == self._context.nvars():
                if len(self.atoms) >= MAX_ATOMS:
                    raise Rejected("it has too many different terms")
                self._context = fmpq_mpoly_ctx.get(("x", 2 * len(self.atoms)))
                self._one = self._context.constant(1)
            self._places[node] = len(self.atoms)
            self.atoms.append(node)
        return Ratio(self, self._context.gen(self._places[node]), self._one)

    def whole(self, polynomial: Polynomial) -> "Ratio":
        return Ratio(self, self.current(polynomial), self._one)

    def current(self, polynomial: Polynomial) -> Polynomial:
        """The polynomial among all the variables that there now are."""
        if polynomial.context() is self._context:
            return polynomial
        self.budget.spend(len(self.atoms) ** 2 // 4000)
        return polynomial.project_to_context(self._context)

    def product(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if not (a and b):
            return self._one * 0
        bits = max(map(fmpq.height_bits, a.coeffs())) + max(map(fmpq.height_bits, b.coeffs()))
        self.budget.spend(3 + len(a) * len(b) * (1 + bits // 256) // 8)
        if bits > MAX_BITS or a.total_degree() + b.total_degree() > MAX_DEGREE:
            raise Rejected("a product is too large")
        return self.current(a) * self.current(b)

    def quotient(self, top: Polynomial, bottom: Polynomial) -> "Ratio":
        top, bottom = self.current(top), self.current(bottom)
        if not bottom:
            raise Rejected("it divides by zero")
        if not bottom.is_constant():
            self.budget.spend(10 + (len(top) + len(bottom)) * int(bottom.total_degree()))
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        leading = bottom.leading_coefficient()
        return Ratio(self, top / leading, bottom / leading)

    def monomials(self, polynomial: Polynomial) -> Iterator[tuple[Monomial, fmpq]]:
        used = [place for place, degree in enumerate(polynomial.degrees()) if degree > 0]
        self.budget.spend(len(polynomial) * (2 + polynomial.context().nvars() // 8))
        for powers, coefficient in polynomial.terms():
            yield tuple((self.atoms[i], int(powers[i])) for i in used if powers[i]), coefficient

    def atoms_of(self, *polynomials: Polynomial) -> list[Node]:
        places = {
            i for polynomial in polynomials for i, degree in enumerate(polynomial.degrees()) if degree > 0
        }
        return [self.atoms[place] for place in sorted(places)]

    def factors(self, polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A constant and powers whose product is the polynomial. A long one is not factored."""
        degree = int(polynomial.total_degree())
        if len(polynomial) > _LONGEST_FACTORED or not 1 < degree <= 40:
            return fmpq(1), [(polynomial, 1)]
        self.budget.spend(20 + 4 * len(polynomial) * degree)
        constant, powers = polynomial.factor()
        return constant, [(factor, int(power)) for factor, power in powers]

    def rank(self, node: Node) -> int:
        """A number by which terms are sorted.

        It is the same in every run, whatever bound variables are called.
        """
        if node not in self._ranks:
            label = crc32(f"{node.op} {node.name.partition('#')[0]}".encode(errors="replace"))
            self._ranks[node] = hash((label, node.ratio, *map(self.rank, node.args)))
        return self._ranks[node]

    def monomial_term(self, monomial: Monomial) -> Node:
        ordered = sorted(monomial, key=lambda power: self.rank(power[0]))
        return mul(*(atom if power == 1 else call("pow", atom, num(power)) for atom, power in ordered))

    def polynomial_term(self, polynomial: Polynomial) -> Node:
        parts = [(self.monomial_term(monomial), value) for monomial, value in self.monomials(polynomial)]
        self.budget.spend(10 * len(parts))
        parts.sort(key=lambda part: self.rank(part[0]))
        return add(*(mul(rational_term(value), term) for term, value in parts))


class Ratio:
    """A fraction in lowest terms. Where the term that it came from has a value, `bottom` is not zero."""

    __slots__ = ("bottom", "ring", "top")

    def __init__(self, ring: Ring, top: Polynomial, bottom: Polynomial) -> None:
        self.ring, self.top, self.bottom = ring, top, bottom

    def __bool__(self) -> bool:
        return bool(self.top)

    def __add__(self, other: "Ratio") -> "Ratio":
        ring = self.ring
        if self.bottom.is_one() and other.bottom.is_one():
            ring.budget.spend(2 + (len(self.top) + len(other.top)) // 16)
            return ring.whole(ring.current(self.top) + ring.current(other.top))
        mine, theirs = ring.current(self.bottom), ring.current(other.bottom)
        common = mine.gcd(theirs)
        top = ring.product(self.top, theirs / common) + ring.product(other.top, mine / common)
        return ring.quotient(top, ring.product(mine, theirs / common))

    def __neg__(self) -> "Ratio":
        return Ratio(self.ring, -self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        ring = self.ring
        top = ring.product(self.top, other.top)
        if self.bottom.is_one() and other.bottom.is_one():
            return ring.whole(top)
        return ring.quotient(top, ring.product(self.bottom, other.bottom))

    def __pow__(self, count: int) -> "Ratio":
        if count < 0:
            return self.ring.quotient(self.bottom, self.top) ** -count
        if count <= 1:
            return self if count else self.ring.constant(1)
        half = self ** (count // 2)
        return half * half * self if count % 2 else half * half

    def scaled(self, factor: fmpq) -> "Ratio":
        self.ring.budget.spend(1 + len(self.top) // 16)
        return Ratio(self.ring, self.top * factor, self.bottom) if factor else self.ring.constant(0)

    def rational(self) -> fmpq | None:
        """Its value, if it has no atom."""
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return self.top.leading_coefficient() if self.top else fmpq(0)

    def atoms(self) -> list[Node]:
        return self.ring.atoms_of(self.top, self.bottom)

    def term(self) -> Node:
        top = self.ring.polynomial_term(self.top)
        return top if self.bottom.is_one() else div(top, self.ring.polynomial_term(self.bottom))
