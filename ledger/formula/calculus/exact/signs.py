"""Proofs that a polynomial in atoms is not negative, by exact rules that recurse on simpler polynomials."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from math import comb
from typing import NamedTuple

from flint import arb, fmpq

from ledger.formula.calculus.exact.ring import Atom, Polynomial, Ratio, Ring
from ledger.formula.calculus.intervals import Ranges, between, outer_ends
from ledger.formula.calculus.rewrite import instance, row_of
from ledger.formula.effort import Budget, Exhausted, Unknown
from ledger.formula.language.terms import Domain, Node
from ledger.formula.theory import arithmetic as ar

UNKNOWN, WEAK, STRICT = 0, 1, 2  # what is proved: nothing, >= 0, > 0
_ALWAYS_REAL = frozenset({"pi", "EulerGamma", "Catalan", "re", "Abs", "gcd", "lcm", "atan2", "factorial2"})
_REAL_ON_REALS = frozenset({"floor", "sign", "binomial", "rf", "harmonic", "bernoulli", "acot"})
_MAX_DEGREE = 40
_MAX_QUESTIONS = 400


class Facts(NamedTuple):
    """What is known of a real atom: its bounds, and whether it stays strictly inside each."""

    low: fmpq | None = None
    high: fmpq | None = None
    above: bool = False
    below: bool = False

    def raised(self, low: fmpq | int | None, strict: bool = False) -> "Facts":
        if low is None or (self.low is not None and (low < self.low or (low == self.low and not strict))):
            return self
        return self._replace(low=fmpq(low), above=strict)

    def lowered(self, high: fmpq | int | None, strict: bool = False) -> "Facts":
        if high is None or (
            self.high is not None and (high > self.high or (high == self.high and not strict))
        ):
            return self
        return self._replace(high=fmpq(high), below=strict)


class Signs:
    def __init__(self, ring: Ring, domains: dict[str, Domain], convert: Callable[[Node], Ratio]) -> None:
        self.ring, self.domains, self.convert = ring, domains, convert
        self.known: dict[Atom, Facts | None] = {}
        self.proved: dict[str, int] = {}

    def is_real(self, value: Ratio) -> bool:
        return all(self.facts(atom) is not None for atom in value.atoms())

    def positive(self, value: Ratio) -> int:
        if value.den.is_one():
            return self.level(value.num)
        for side in (1, -1):
            if self.level(side * value.den):
                return self.level(side * value.num)
        return self.level(value.num * value.den)

    def sign(self, polynomial: Polynomial) -> int:
        """The level proved for the polynomial, or minus the level proved for its negative."""
        return self.level(polynomial) or -self.level(-polynomial)

    def is_nonzero(self, polynomial: Polynomial) -> bool:
        if len(polynomial) == 1 and all(
            a.kind == "exp" or a.node.op == "I" for a in self.ring.atoms_of(polynomial)
        ):
            return True
        return abs(self.sign(polynomial)) == STRICT

    def facts(self, atom: Atom) -> Facts | None:
        """None unless the atom is provably real."""
        if atom not in self.known:
            self.known[atom] = None
            facts = self._facts(atom)
            if facts is not None and atom.kind != "symbol":
                facts = self._tightened(facts, atom.node)
            self.known[atom] = facts
        return self.known[atom]

    def _tightened(self, facts: Facts, node: Node) -> Facts:
        real = (name for name in node.free if self.domains[name].kind != "complex")
        box = {name: between(*outer_ends(self.domains[name])) for name in real}
        with suppress(Unknown):
            low, high = Ranges(box, Budget(2_000, self.ring.budget), total=False).of(node)
            facts = facts.raised(ar.rational(low)).lowered(ar.rational(high))
        return facts

    def _facts(self, atom: Atom) -> Facts | None:
        op, args = atom.node.op, atom.args
        if atom.kind == "symbol":
            domain = self.domains[atom.node.name]
            return (
                None
                if domain.kind == "complex"
                else Facts(*outer_ends(domain), domain.open_low, domain.open_high)
            )
        if atom.kind == "exp" and atom.order == 2 and atom.integer:
            return Facts(fmpq(-1), fmpq(1))
        if op not in _ALWAYS_REAL and not (args and all(map(self.is_real, args))):
            return None
        if atom.kind == "exp":
            return self._about(Facts(fmpq(0), above=True), 1, args[0])
        if atom.kind == "power":
            level = self.positive(args[0])
            if not level:
                return Facts() if args[1].is_integer() else None
            facts = Facts(fmpq(0), above=level == STRICT)
            return facts if atom.order else self._about(facts, 1, (args[0] - 1) * args[1], level == STRICT)
        if atom.kind == "rgamma":
            return Facts(fmpq(0), above=True) if self.positive(args[0]) == STRICT else Facts()
        row = row_of(atom.node)
        if row is None:
            return Facts() if op in _ALWAYS_REAL else None
        if not (row.ball or op in _ALWAYS_REAL or op in _REAL_ON_REALS):
            return None
        closed = row.entire and args[0].is_integer()
        if row.cut and not closed and not self.positive(self.convert(instance(row.cut, atom.node))):
            return None
        facts = Facts().raised(row.bounds[0]).lowered(row.bounds[1])
        return self._about(facts, 0, self.convert(instance(row.sign, atom.node))) if row.sign else facts

    def _about(self, facts: Facts, pivot: int, value: Ratio, valid: bool = True) -> Facts:
        """The facts of an atom whose difference from `pivot` has the sign of `value`."""
        if valid and (level := self.positive(value)):
            return facts.raised(pivot, level == STRICT)
        if valid and (level := self.positive(-value)):
            return facts.lowered(pivot, level == STRICT)
        return facts

    def level(self, polynomial: Polynomial) -> int:
        if polynomial.is_constant():
            return WEAK if not polynomial else STRICT if polynomial.leading_coefficient() > 0 else UNKNOWN
        self.ring.budget.spend(10 + 2 * len(polynomial))
        if len(polynomial) > 500 or max(c.height_bits() for c in polynomial.coeffs()) > 10_000:
            return UNKNOWN
        key = str(polynomial)
        if key not in self.proved:
            if len(self.proved) > _MAX_QUESTIONS:
                return UNKNOWN
            self.proved[key] = UNKNOWN
            self.proved[key] = self._level(polynomial)
        return self.proved[key]

    def _level(self, polynomial: Polynomial) -> int:
        atoms = self.ring.atoms_of(polynomial)
        facts = {atom: found for atom in atoms if (found := self.facts(atom)) is not None}
        if len(facts) < len(atoms):
            return UNKNOWN
        best = self._termwise(polynomial, facts)
        if best == STRICT or polynomial.total_degree() > _MAX_DEGREE:
            return best
        if not any(atom.node.free for atom in atoms):
            try:
                return (
                    STRICT
                    if Ranges({}, self.ring.budget, total=True).of(self.ring.tree(polynomial))[0] > 0
                    else best
                )
            except Exhausted:
                raise
            except Unknown:
                return best
        if len(atoms) == 1 and atoms[0].kind == "symbol":
            return self._univariate(polynomial, atoms[0], facts[atoms[0]])
        if best:
            return best
        content, factors = self.ring.factors(polynomial)
        if (len(factors) > 1 or factors[0][1] > 1) and (best := self._product(content, factors)):
            return best
        if len(atoms) == 1 and (best := self._univariate(polynomial, atoms[0], facts[atoms[0]])):
            return best
        for atom in atoms[:3]:
            parts = self.ring.coefficients(polynomial, atom)
            if (
                best := self._by_relation(parts, atom)
                or self._by_bounds(parts, facts[atom])
                or self._quadratic(parts)
            ):
                return best
        return UNKNOWN

    def _termwise(self, polynomial: Polynomial, facts: dict[Atom, Facts]) -> int:
        best = WEAK
        for coefficient, powers in self.ring.monomials(polynomial):
            positive, strict = coefficient > 0, True
            for atom, power in powers:
                low, high, above, below = facts[atom]
                if low is not None and low >= 0:
                    strict &= low > 0 or above
                elif high is not None and high <= 0:
                    strict &= high < 0 or below
                    positive ^= power % 2 == 1
                elif power % 2:
                    return UNKNOWN
                else:
                    strict = False
            if not positive:
                return UNKNOWN
            best = STRICT if strict else best
        return best

    def _product(self, content: fmpq, factors: list[tuple[Polynomial, int]]) -> int:
        positive, level = content > 0, STRICT
        undecided = self.ring.unit
        for factor, power in factors:
            sign = self.sign(factor)
            level = min(level, abs(sign) or WEAK)
            if power % 2 and sign:
                positive ^= sign < 0
            elif power % 2:
                undecided *= factor
        return min(level, self.level(undecided if positive else -undecided))

    def _univariate(self, polynomial: Polynomial, atom: Atom, facts: Facts) -> int:
        """Exact: the sign is constant between neighbouring real roots."""
        dense = self.ring.univariate(polynomial, atom)
        low, high, above, below = facts
        self.ring.budget.spend(20 * dense.degree() ** 2 * (1 + dense.numer().height_bits() // 64))
        level, marks = STRICT, [end for end in (low, high) if end is not None]
        for factor, power in dense.factor()[1]:
            if factor.degree() == 1:
                marks.append(-factor[0] / factor[1])
                continue
            for root in (z.real for z, _ in factor.complex_roots() if z.imag.is_zero()):
                if (low is not None and root < low) or (high is not None and root > high):
                    continue
                if not atom.integer and power % 2:
                    return UNKNOWN
                mark = ar.rational(arb(root.mid()))
                if mark is None or not root.rad() < 0.25:
                    return UNKNOWN
                level = level if atom.integer else WEAK
                marks.append(mark)
        marks = sorted(marks) or [fmpq(0)]
        if atom.integer:
            points = [fmpq(mark.floor() + step) for mark in marks for step in (-1, 0, 1, 2)]
        else:
            gaps = [(a + b) / 2 for a, b in pairwise(marks)]
            points = [marks[0] - 1, *marks, *gaps, marks[-1] + 1]
        values = [
            dense(x)
            for x in points
            if (low is None or x > low or (x == low and not above))
            and (high is None or x < high or (x == high and not below))
        ]
        return UNKNOWN if not values or min(values) < 0 else min(level, STRICT if min(values) > 0 else WEAK)

    def _by_relation(self, parts: list[Polynomial], atom: Atom) -> int:
        """The sign of a + b*atom, from what the atom stands for."""
        if len(parts) != 2:
            return UNKNOWN
        a, b = map(self.ring.whole, parts)
        inner = atom.args[0] if atom.args else a
        if atom.kind == "abs":
            one, other = self.positive(a + b * inner), self.positive(a - b * inner)
            if best := max(one, other) if self.positive(b) else min(one, other):
                return best
        if atom.kind in ("abs", "power") and atom.order == 2 and atom.equals and self.positive(atom.value):
            excess = a * a - b * b * atom.equals  # the larger part sets the sign
            return (self.positive(a) and self.positive(excess)) or (
                self.positive(b) and self.positive(-excess)
            )
        if atom.kind == "exp" and self.is_real(inner) and self.positive(b):
            return self.positive(a + b * (inner + 1))
        if atom.kind == "log" and self.positive(inner):
            if self.positive(-b):
                return self.positive(a + b * (inner - 1))
            return self.positive(b) and self.positive(a + b - b / inner)
        return UNKNOWN

    def _by_bounds(self, parts: list[Polynomial], facts: Facts) -> int:
        """Expand in powers of the distances to the bounds: it is enough that no coefficient is negative."""
        low, high, above, below = facts
        degree = len(parts) - 1
        self.ring.budget.spend(3 * degree**2)
        if low is None:
            if high is None:
                return UNKNOWN
            parts, low, high, above = [part * (-1) ** k for k, part in enumerate(parts)], -high, None, below
        shifted = [
            sum(parts[j] * (comb(j, k) * low ** (j - k)) for j in range(k, degree + 1))
            for k in range(degree + 1)
        ]
        if high is not None:
            scaled = [part * (high - low) ** j for j, part in enumerate(shifted)]
            shifted = [
                sum(scaled[j] * comb(degree - j, k - j) for j in range(k + 1)) for k in range(degree + 1)
            ]
        levels = []
        for part in shifted:
            levels.append(self.level(part))
            if not levels[-1]:
                return UNKNOWN
        at_ends = (above or levels[0] == STRICT) and (high is None or below or levels[-1] == STRICT)
        return STRICT if at_ends and STRICT in levels else WEAK

    def _quadratic(self, parts: list[Polynomial]) -> int:
        if len(parts) != 3 or not (self.level(parts[2]) and self.level(parts[0])):
            return UNKNOWN
        c, b, a = parts
        return self.level(4 * self.ring.multiply(a, c) - self.ring.multiply(b, b))
