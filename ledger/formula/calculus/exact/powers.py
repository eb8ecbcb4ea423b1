"""Exponentials, logarithms, powers and absolute values, by the laws that hold on principal branches."""

from math import lcm

from flint import fmpq, fmpz

from ledger.formula.calculus.exact.ring import Atom, Polynomial, Ratio, Ring
from ledger.formula.calculus.exact.signs import STRICT, Signs
from ledger.formula.effort import Undefined, Unknown
from ledger.formula.language.terms import IMAGINARY, PI, Node, call


def _primes(value: fmpq) -> list[tuple[fmpz, int]]:
    """A positive rational as powers of integers, which are prime unless they are hard to factor."""
    found = []
    for part, side in ((value.p, 1), (value.q, -1)):
        factors = (
            part.factor()
            if part.bit_length() <= 80
            else part.factor(trial_limit=200)
            if part.bit_length() <= 2_000
            else [(part, 1)]
        )
        found += [(factor, side * int(count)) for factor, count in factors]
    return found


class Powers:
    """One atom stands for all of base**(c*m) with c rational: it is base**(m/d), for a common denominator d.

    `hints` keeps each d from one pass to the next; `stale` says that another pass would merge more atoms.
    """

    def __init__(self, ring: Ring, signs: Signs, hints: dict[Node, int]) -> None:
        self.ring, self.signs, self.hints = ring, signs, hints
        self.stale = False

    def hint(self, key: Node, value: int) -> int:
        self.stale |= self.hints.get(key, value) != value
        self.hints[key] = value
        return value

    def imaginary(self) -> Ratio:
        atom = self.ring.atom(IMAGINARY, "function")
        self.ring.relate(atom, 2, self.ring.constant(-1))
        return atom.value

    def pi(self) -> Ratio:
        return self.ring.atom(PI, "function").value

    def exp(self, exponent: Ratio) -> Ratio:
        result = self.ring.constant(1)
        for coefficient, monomial in exponent.terms():
            result *= self._exp_of_term(coefficient, monomial)
        return result

    def _exp_of_term(self, coefficient: fmpq, monomial: Ratio) -> Ratio:
        atoms = self.ring.atoms_of(monomial.num)
        for atom in atoms:
            if atom.kind == "log" and monomial.num.degrees()[atom.index] == 1:
                rest = Ratio(self.ring, monomial.num / atom.value.num, monomial.den)
                return self._of_prime(atom.args[0], rest * coefficient, nonzero=True)
        turns = None
        if len(atoms) > 1 and {IMAGINARY, PI} <= {atom.node for atom in atoms}:
            turns = monomial / (self.imaginary() * self.pi())
            if turns.rational() == 1 and coefficient.q <= 2:
                return self.imaginary() ** (int((2 * coefficient).p) % 4)
        key = monomial.tree()
        parts = self.hint(key, lcm(self.hints.get(key, 1), int(coefficient.q)))
        exponent = monomial * fmpq(1, parts)
        atom = self.ring.atom(call("exp", key if parts == 1 else exponent.tree()), "exp", exponent)
        count = int((coefficient * parts).p)
        if turns is not None and turns.is_integer():
            count %= 2 * parts
            if turns.rational() != 1:
                atom.integer = parts == 1
                self.ring.relate(atom, 2 * parts, self.ring.constant(1))
            elif parts % 2:
                self.ring.relate(atom, parts, self.ring.constant(-1))
            else:
                self.ring.relate(atom, parts // 2, self.imaginary())
        return atom.value**count

    def _split(self, value: Ratio) -> tuple[list[tuple[Ratio, int]], Ratio]:
        """Factors that are provably not negative, with their powers, and what remains."""
        ring = self.ring
        known: list[tuple[Ratio, int]] = []
        rest = ring.constant(1)
        for polynomial, side in ((value.num, 1), (value.den, -1)):
            content, factors = ring.factors(polynomial)
            ring.budget.spend(20 + min(content.height_bits(), 80) ** 2 // 10)
            known += [(ring.constant(fmpq(prime)), side * count) for prime, count in _primes(abs(content))]
            rest *= 1 if content > 0 else -1
            for factor, count in factors:
                base = ring.whole(factor)
                if sign := self.signs.sign(factor):
                    known.append((base if sign > 0 else -base, side * count))
                    rest *= -1 if sign < 0 and count % 2 else 1
                elif count % 2 == 0 and self.signs.is_real(base):
                    known.append((self._absolute_atom(factor), side * count))
                else:
                    rest *= base ** (side * count)
        return known, rest

    def _sole_atom(self, value: Ratio) -> Atom | None:
        atoms = value.atoms()
        return (
            atoms[0] if len(atoms) == 1 and value.num == atoms[0].value.num and value.den.is_one() else None
        )

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        count = exponent.integer()
        if count is not None:
            return base**count
        if not base.num:
            return base if self.signs.positive(exponent) == STRICT else self._opaque_power(base, exponent)
        known, rest = self._split(base)
        result = self.ring.constant(1)
        if rest.rational() == -1:
            result = self.exp(self.imaginary() * self.pi() * exponent)
        elif rest.rational() != 1:
            result = self._of_prime(rest, exponent, nonzero=self.signs.is_nonzero(rest.num))
        for factor, count in known:
            nonzero = count < 0 or self.signs.positive(factor) == STRICT
            atom = self._sole_atom(factor)
            if atom and atom.kind == "exp" and self.signs.is_real(atom.args[0]):
                result *= self.exp(atom.args[0] * exponent * count)
            elif atom and atom.kind == "power" and atom.order and self.signs.positive(atom.args[0]):
                result *= self._of_prime(atom.args[0], atom.args[1] * exponent * count, nonzero=nonzero)
            else:
                result *= self._of_prime(factor, exponent * count, nonzero=nonzero)
        return result

    def _opaque_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        return self.ring.atom(call("pow", base.tree(), exponent.tree()), "power", base, exponent).value

    def _of_prime(self, base: Ratio, exponent: Ratio, *, nonzero: bool) -> Ratio:
        """A power of a base that is not split further."""
        terms = list(exponent.terms())
        # 0**(a+b) = 0**a * 0**b needs both to be defined.
        if (
            not nonzero
            and exponent.rational() is None
            and not all(self.signs.positive(m * c) for c, m in terms)
        ):
            return self._opaque_power(base, exponent)
        result = self.ring.constant(1)
        for coefficient, monomial in terms:
            constant = monomial.rational() == 1
            if constant and coefficient.q == 1:
                result *= base ** int(coefficient.p)
                continue
            if not nonzero and coefficient < 0 and not constant:
                coefficient, monomial = -coefficient, -monomial
            key = call("pow", base.tree(), monomial.tree())
            parts = self.hint(key, lcm(self.hints.get(key, 1), int(coefficient.q)))
            step = monomial * fmpq(1, parts)
            atom = self.ring.atom(call("pow", key.args[0], step.tree()), "power", base, step)
            if constant:
                self.ring.relate(atom, parts, base)
            result *= atom.value ** int((coefficient * parts).p)
        return result

    def log(self, value: Ratio) -> Ratio:
        if not value.num:
            raise Undefined("the logarithm of zero")
        known, rest = self._split(value)
        total = self.ring.constant(0)
        if rest.rational() == -1:
            total = self.imaginary() * self.pi()
        elif rest.rational() != 1:
            total = self._log_atom(rest)
        for factor, count in known:
            atom = self._sole_atom(factor)
            if atom and atom.kind == "exp" and self.signs.is_real(atom.args[0]):
                total += atom.args[0] * count
            elif atom and atom.kind == "power" and self._has_real_log(atom):
                total += self.log(atom.args[0]) * atom.args[1] * count
            else:
                total += self._log_atom(factor) * count
        return total

    def _has_real_log(self, power: Atom) -> bool:
        """Whether log(b**e) = e*log(b) wherever the left is defined. For 0**0, b >= 0 is not enough."""
        level = self.signs.positive(power.args[0])
        return self.signs.is_real(power.args[1]) and (level == STRICT or bool(level and power.order))

    def _log_atom(self, value: Ratio) -> Ratio:
        return self.ring.atom(call("log", value.tree()), "log", value).value

    def _absolute_atom(self, factor: Polynomial) -> Ratio:
        inner = self.ring.whole(factor)
        atom = self.ring.atom(call("Abs", inner.tree()), "abs", inner)
        atom.integer = inner.is_integer()
        self.ring.relate(atom, 2, inner * inner)
        return atom.value

    def absolute(self, value: Ratio) -> Ratio:
        if not self.signs.is_real(value):
            try:
                return self.power(value * self.conjugate(value), self.ring.constant(fmpq(1, 2)))
            except NoConjugate:
                return self.ring.atom(call("Abs", value.tree()), "function", value).value
        result = self.ring.constant(1)
        for polynomial, side in ((value.num, 1), (value.den, -1)):
            content, factors = self.ring.factors(polynomial)
            result *= abs(content) ** side
            for factor, count in factors:
                sign = self.signs.sign(factor)
                size = (
                    self.ring.whole(factor if sign > 0 else -factor) if sign else self._absolute_atom(factor)
                )
                result *= size ** (side * count)
        return result

    def conjugate(self, value: Ratio) -> Ratio:
        halves = []
        for polynomial in (value.num, value.den):
            total = self.ring.constant(0)
            for coefficient, powers in self.ring.monomials(polynomial):
                term = self.ring.constant(coefficient)
                for atom, count in powers:
                    term *= self._conjugate_atom(atom) ** count
                total += term
            halves.append(total)
        return halves[0] / halves[1]

    def _conjugate_atom(self, atom: Atom) -> Ratio:
        if atom.node == IMAGINARY:
            return -atom.value
        if self.signs.facts(atom) is not None:
            return atom.value
        if atom.kind == "exp":
            return self.exp(self.conjugate(atom.args[0]))
        if atom.kind == "log":
            return self.log(self.absolute(atom.args[0])) * 2 - atom.value
        raise NoConjugate("a conjugate is not known")


class NoConjugate(Unknown):
    """The conjugate of an atom has no expression in the ring."""
