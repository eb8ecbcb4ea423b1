"""Rational functions over atoms: the canonical form in which identities are proved.

Every `Ratio` keeps one promise: at each point where the expression that it came from is defined, its
denominator is not zero and it has that expression's value. Atoms may be related in ways that the ring does
not know, so a zero numerator is a proof and any other numerator is not a refutation.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from ledger.formula.calculus.rewrite import number
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.terms import ONE, Node, add, call, div, mul, num

Polynomial: TypeAlias = Any  # fmpq_mpoly
Kind = Literal["symbol", "exp", "power", "log", "abs", "sign", "rgamma", "function"]
_MAX_GCD_DEGREE = 400
_MAX_FACTOR_DEGREE = 64
_MAX_BITS = 1 << 20
MAX_DENSE_DEGREE = 1_000


class Crowded(Unknown):
    """The ring needs more variables."""


@dataclass(eq=False)
class Atom:
    node: Node
    kind: Kind
    args: tuple["Ratio", ...]  # exp: the exponent; power: the base and the exponent
    index: int
    value: "Ratio"
    integer: bool = False
    order: int = 0  # if not 0, the atom to this power is `equals`
    equals: "Ratio | None" = None


def divides(factor: Polynomial, polynomial: Polynomial) -> bool:
    """Whether it provably does. The quotient of a high degree could fill the memory."""
    return bool(polynomial.total_degree() <= MAX_DENSE_DEGREE and not polynomial % factor)


class Ring:
    def __init__(self, size: int, budget: Budget) -> None:
        self.context: Any = fmpq_mpoly_ctx.get(("g", size), "lex")
        self.size = size
        self.budget = budget
        self.unit: Polynomial = self.context.constant(1)
        self.atoms: dict[Node, Atom] = {}
        self.by_index: dict[int, Atom] = {}
        self.related: list[Atom] = []  # newest first

    def constant(self, value: fmpq | int) -> "Ratio":
        return Ratio(self, self.context.constant(value), self.unit)

    def whole(self, polynomial: Polynomial) -> "Ratio":
        return Ratio(self, polynomial, self.unit)

    def atom(self, node: Node, kind: Kind, *args: "Ratio") -> Atom:
        if node not in self.atoms:
            index = self.size - 1 - len(self.atoms)  # a newer atom leads in the term order
            if index < 0:
                raise Crowded("the formula has too many distinct parts")
            atom = Atom(node, kind, args, index, self.whole(self.context.gen(index)))
            self.atoms[node] = self.by_index[index] = atom
        return self.atoms[node]

    def relate(self, atom: Atom, order: int, equals: "Ratio") -> None:
        if not atom.order:
            atom.order, atom.equals = order, equals
            self.related.insert(0, atom)

    def atoms_of(self, polynomial: Polynomial) -> list[Atom]:
        """The atoms that occur, newest first."""
        return [self.by_index[index] for index, degree in enumerate(polynomial.degrees()) if degree > 0]

    def coefficients(self, polynomial: Polynomial, atom: Atom) -> list[Polynomial]:
        """The polynomial's coefficients as one in this atom, from the constant term up."""
        degree = int(polynomial.degrees()[atom.index])
        if degree > MAX_DENSE_DEGREE:
            raise Unknown("a degree is too high")
        self.budget.spend((degree + 1) * (3 + len(polynomial) // 4))
        found = []
        for _ in range(degree):
            polynomial, remainder = divmod(polynomial, atom.value.num)
            found.append(remainder)
        return [*found, polynomial]

    def univariate(self, polynomial: Polynomial, atom: Atom) -> Any:
        """A polynomial in this atom alone, as an `fmpq_poly`."""
        return fmpq_poly(
            [part.leading_coefficient() if part else 0 for part in self.coefficients(polynomial, atom)]
        )

    def substitute(self, polynomial: Polynomial, atom: Atom, value: "Ratio") -> "Ratio":
        total = self.constant(0)
        for coefficient in reversed(self.coefficients(polynomial, atom)):
            total = total * value + self.whole(coefficient)
        return total

    def multiply(self, a: Polynomial, b: Polynomial) -> Polynomial:
        pairs = len(a) * len(b)
        if pairs > 50:
            bits = sum(max(c.height_bits() for c in p.coeffs()[:: 1 + len(p) // 8]) for p in (a, b))
            self.budget.spend(pairs * (1 + bits // 256) // 40)
        return a * b

    def factors(self, polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A constant and factors with their powers: irreducible ones, if that is affordable."""
        if polynomial.is_constant():
            return (polynomial.leading_coefficient() if polynomial else fmpq(0)), []
        degree = polynomial.total_degree()
        if len(polynomial) == 1 and degree > MAX_DENSE_DEGREE:  # FLINT's exponents would overflow
            ((content, powers),) = self.monomials(polynomial)
            return content, [(atom.value.num, count) for atom, count in powers]
        if len(polynomial) > 1 and (degree > _MAX_FACTOR_DEGREE or len(polynomial) > 300):
            return fmpq(1), [(polynomial, 1)]
        self.budget.spend(30 + len(polynomial) * min(int(degree), _MAX_FACTOR_DEGREE) * 4)
        content, found = polynomial.factor()
        return content, [(factor, int(count)) for factor, count in found]

    def monomials(self, polynomial: Polynomial) -> Iterator[tuple[fmpq, list[tuple[Atom, int]]]]:
        self.budget.spend(len(polynomial) * (4 + self.size // 4))
        for powers, coefficient in polynomial.terms():
            yield (
                coefficient,
                [(self.by_index[index], int(power)) for index, power in enumerate(powers) if power],
            )

    def tree(self, polynomial: Polynomial) -> Node:
        terms = []
        for coefficient, powers in self.monomials(polynomial):
            parts = (
                atom.node if power == 1 else call("pow", atom.node, num(power)) for atom, power in powers
            )
            terms.append(mul(number(coefficient), *parts))
        return add(*terms)

    def ratio(self, top: Polynomial, bottom: Polynomial) -> "Ratio":
        """The quotient in lowest terms, reduced by the atoms' relations."""
        self.budget.spend(2 + len(top) // 16)
        if self.related:
            above, below = top.degrees(), bottom.degrees()
            for atom in self.related:
                if above[atom.index] >= atom.order or below[atom.index] > 0:
                    top, bottom = self._reduce(top, bottom, atom)
                    above, below = top.degrees(), bottom.degrees()
        if bottom.is_one():
            return Ratio(self, top, bottom)
        if not bottom:
            raise Undefined("a denominator is identically zero")
        if not top:
            return Ratio(self, top, self.unit)
        if not bottom.is_constant():
            degree = 1 if min(len(top), len(bottom)) == 1 else max(top.total_degree(), bottom.total_degree())
            if degree <= _MAX_GCD_DEGREE:
                self.budget.spend(5 + (len(top) + len(bottom)) * (2 + int(degree)) // 4)
                common = top.gcd(bottom)
                if not common.is_one():
                    top, bottom = top / common, bottom / common
        scale = bottom.leading_coefficient()
        return Ratio(self, top, bottom) if scale == 1 else Ratio(self, top / scale, bottom / scale)

    def _reduce(self, top: Polynomial, bottom: Polynomial, atom: Atom) -> tuple[Polynomial, Polynomial]:
        assert atom.equals
        generator, index = atom.value.num, atom.index
        if len(bottom) == 1 and atom.kind != "sign" and atom.node.op != "cos":
            # A root in a monomial denominator is not zero, so it may be moved to the numerator.
            lacking = generator ** (-bottom.degrees()[index] % atom.order)
            top, bottom = top * lacking, bottom * lacking
        excess = int(max(top.degrees()[index], bottom.degrees()[index])) // atom.order
        if excess <= 0:
            return top, bottom
        spread = len(atom.equals.num) * len(atom.equals.den)
        self.budget.spend((len(top) + len(bottom)) * (excess * spread ** min(excess, 4) // 8 + 1))
        if not atom.equals.den.is_one():
            scale = atom.equals.den**excess
            top, bottom = top * scale, bottom * scale
        modulus = generator**atom.order * atom.equals.den - atom.equals.num
        return top % modulus, bottom % modulus


class Ratio:
    __slots__ = ("den", "num", "ring")

    def __init__(self, ring: Ring, top: Polynomial, bottom: Polynomial) -> None:
        self.ring, self.num, self.den = ring, top, bottom

    def __add__(self, other: "Ratio | fmpq | int") -> "Ratio":
        ring = self.ring
        if not isinstance(other, Ratio):
            return Ratio(ring, self.num + other * self.den, self.den)
        if self.den == other.den:
            top = self.num + other.num
            return Ratio(ring, top, self.den) if self.den.is_one() else ring.ratio(top, self.den)
        top = ring.multiply(self.num, other.den) + ring.multiply(other.num, self.den)
        return ring.ratio(top, ring.multiply(self.den, other.den))

    def __neg__(self) -> "Ratio":
        return Ratio(self.ring, -self.num, self.den)

    def __sub__(self, other: "Ratio | fmpq | int") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio | fmpq | int") -> "Ratio":
        ring = self.ring
        if not isinstance(other, Ratio):
            return Ratio(ring, self.num * other, self.den if other else ring.unit)
        if self.den is ring.unit and self.num.is_constant():
            return Ratio(ring, self.num * other.num, other.den if self.num else ring.unit)
        bottom = self.den if other.den is ring.unit else ring.multiply(self.den, other.den)
        return ring.ratio(ring.multiply(self.num, other.num), bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return self * other.inverse()

    def inverse(self) -> "Ratio":
        return self.ring.ratio(self.den, self.num)

    def __pow__(self, exponent: int) -> "Ratio":
        if exponent < 0:
            return self.inverse() ** -exponent
        if exponent <= 2:
            return self * self if exponent == 2 else self if exponent else self.ring.constant(1)
        bits = max(c.height_bits() for c in (*self.num.coeffs(), *self.den.coeffs())) - 1
        if bits * exponent > _MAX_BITS or exponent.bit_length() > 200:
            raise Unknown("a power is too large to expand")
        if len(self.num) == len(self.den) == 1 and (exponent < 50 or not self.ring.related):
            self.ring.budget.spend(bits * exponent // 200)
            return self.ring.ratio(self.num**exponent, self.den**exponent)
        if any(atom.order for atom in self.atoms()):  # coefficients grow as its powers are reduced
            self.ring.budget.spend((bits + 1) * exponent // 100)
        half = (self * self) ** (exponent // 2)
        return half * self if exponent % 2 else half

    def rational(self) -> fmpq | None:
        if self.den.is_one() and self.num.is_constant():
            return fmpq(self.num.leading_coefficient()) if self.num else fmpq(0)
        return None

    def integer(self) -> int | None:
        value = self.rational()
        return int(value.p) if value is not None and value.q == 1 else None

    def atoms(self) -> list[Atom]:
        return self.ring.atoms_of(self.num) + ([] if self.den.is_one() else self.ring.atoms_of(self.den))

    def tree(self) -> Node:
        top, bottom = self.ring.tree(self.num), ONE if self.den.is_one() else self.ring.tree(self.den)
        return top if bottom == ONE else div(top, bottom)

    def terms(self) -> Iterator[tuple[fmpq, "Ratio"]]:
        """The value as a sum of rational multiples of monomials, some of them over the denominator."""
        ring = self.ring
        if self.den.is_one() or self.num.total_degree() > _MAX_GCD_DEGREE:
            parts = [(self.num, self.den)]
        else:
            quotient, remainder = divmod(self.num, self.den)
            parts = [(quotient, ring.unit), (remainder, self.den)]
        for top, bottom in parts:
            ring.budget.spend(5 * len(top))
            for powers, coefficient in top.terms():
                monomial = ring.context.term(1, powers)
                yield (
                    coefficient,
                    Ratio(ring, monomial, bottom) if bottom.is_one() else ring.ratio(monomial, bottom),
                )

    def is_integer(self) -> bool:
        """Whether it is a polynomial in integers with integer coefficients."""
        return (
            bool(self.den.is_one())
            and all(coefficient.q == 1 for coefficient in self.num.coeffs())
            and all(atom.integer for atom in self.atoms())
        )
