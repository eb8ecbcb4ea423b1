"""Rates of growth as x tends to infinity, with bounds that hold for all x from some start on.

A scale is exp(Q), where Q is a sum of multiples of monomials x**a * log(x)**b. The monomial (0, 1) is log(x),
and so gives a power of x; by convention (0, 0) is log(log(x)), and gives a power of log(x).
"""

from collections.abc import Hashable, Mapping

from flint import arb, fmpq

from ledger.formula.effort import Budget, Unknown
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value

Monomial = tuple[fmpq, fmpq]
# A monomial's multiple is a rational times a named constant, so that irrational multiples cancel exactly.
Entries = Mapping[tuple[Monomial, int], fmpq]
POWER: Monomial = (fmpq(0), fmpq(1))
LOG_POWER: Monomial = (fmpq(0), fmpq(0))
LINEAR: Monomial = (fmpq(1), fmpq(0))
FRACTION = arb(0).union(arb(1))


class Scale:
    """Interned: equal scales of one `Scales` are one object."""

    def __init__(self, entries: Entries, constants: list[Value]) -> None:
        self.entries = entries
        self.parts = _collected([(monomial, constants[name] * q) for (monomial, name), q in entries.items()])

    def trend(self) -> int:
        """1 if it tends to infinity, -1 if to zero, and 0 if it is 1."""
        if self.parts and not ar.is_nonzero(self.parts[0][1]):
            raise Unknown("two rates of growth cannot be told apart")
        return 0 if not self.parts else 1 if self.parts[0][1] > 0 else -1

    def powers(self) -> tuple[Value, Value] | None:
        """(s, b), if it is x**s * log(x)**b."""
        found = {POWER: fmpq(0), LOG_POWER: fmpq(0), **dict(self.parts)}
        return (found[POWER], found[LOG_POWER]) if len(found) == 2 else None


def _collected(parts: list[tuple[Monomial, Value]]) -> list[tuple[Monomial, Value]]:
    """Like monomials added up, the fastest first."""
    merged: list[tuple[Monomial, Value]] = []
    for monomial, value in sorted(parts, key=lambda part: part[0], reverse=True):
        if merged and merged[-1][0] == monomial:
            value += merged.pop()[1]
        merged.append((monomial, value))
    return [part for part in merged if not ar.is_zero(part[1])]


class Scales:
    def __init__(self, start: int, budget: Budget) -> None:
        assert start >= 3  # so that log(log(x)) is positive
        self.start, self.budget = start, budget
        self.x, self.log = arb(start), arb(start).log()
        self.constants: list[Value] = [fmpq(1)]
        self.names: dict[Hashable, int] = {}
        self.interned: dict[str, Scale] = {}
        self.combined: dict[tuple[Scale, Scale, int], Scale] = {}
        self.suprema: dict[Scale, arb] = {}
        self.unit = self.make({})
        self.identity = self.make({(POWER, 0): fmpq(1)})

    def constant(self, key: Hashable, value: Value) -> int:
        if key not in self.names:
            self.names[key] = len(self.constants)
            self.constants.append(value)
        return self.names[key]

    def make(self, entries: Entries) -> Scale:
        self.budget.spend(10 + 15 * len(entries))
        kept = [item for item in entries.items() if item[1]]
        key = str(sorted(kept))
        if key not in self.interned:
            self.interned[key] = Scale(dict(kept), self.constants)
        return self.interned[key]

    def times(self, a: Scale, b: Scale, power: int = 1) -> Scale:
        """a * b**power."""
        if b is self.unit:
            return a
        found = self.combined.get((a, b, power))
        if found is None:
            entries = dict(a.entries)
            for key, q in b.entries.items():
                entries[key] = entries.get(key, 0) + q * power
            found = self.combined[a, b, power] = self.make(entries)
        return found

    def compare(self, a: Scale, b: Scale) -> int:
        return self.times(a, b, -1).trend()

    def _at_start(self, monomial: Monomial) -> arb:
        return arb(self.x ** arb(monomial[0]) * self.log ** arb(monomial[1]))

    def at_start(self, scale: Scale) -> arb:
        logs = (q * (self.log.log() if m == LOG_POWER else self._at_start(m)) for m, q in scale.parts)
        return arb(ar.settled(arb(ar.plus(arb(0), *logs)).exp()))

    def decay(self, scale: Scale) -> Value:
        """Show that the scale decreases, and return r >= 0 such that scale * x**r does not increase."""
        slopes: list[tuple[Monomial, Value]] = []  # of x * Q'(x)
        for (a, b), q in scale.parts:
            slopes += [((a, b - 1), q)] if (a, b) == LOG_POWER else [((a, b), q * a), ((a, b - 1), q * b)]
        if not slopes:
            raise Unknown("a term does not decrease")
        ((a, b), bound), *others = _collected(slopes)
        for (other_a, other_b), q in others:
            if not q <= 0:
                if not other_b - b <= (a - other_a) * self.log:
                    raise Unknown("a term does not decrease yet")
                bound += q * FRACTION * self._at_start((other_a - a, other_b - b))
        if not bound < 0:
            raise Unknown("a term does not decrease yet")
        return (-bound * self._at_start((a, b))).lower() if b >= -a * self.log else arb(0)

    def supremum(self, scale: Scale) -> arb:
        """A ball that holds all the values of a decreasing scale."""
        if scale not in self.suprema:
            self.budget.spend(30)
            self.decay(scale)
            self.suprema[scale] = self.at_start(scale) * FRACTION
        return self.suprema[scale]

    def integral(self, scale: Scale) -> Value:
        """A ball that holds the scale's integral from the start on."""
        if powers := scale.powers():
            s, b = powers
            if s == -1 and b < -1:
                return self.log ** ar.ball(b + 1) / (-b - 1)
            if s < -1 and b == 0:
                return self.x ** ar.ball(s + 1) / (-s - 1)
            if s < -1:
                rate = ar.ball(-s - 1)
                return ar.settled(
                    (rate * self.log).gamma_upper(ar.ball(ar.modest(b) + 1)) / rate ** ar.ball(b + 1)
                )
        stretched = self.times(scale, self.identity)
        return ar.settled(FRACTION * self.at_start(stretched) / self.decay(stretched))

    def is_too_slow(self, scale: Scale) -> bool:
        """Whether the scale's integral is provably infinite."""
        harmonic = self.make({(POWER, 0): fmpq(-1), (LOG_POWER, 0): fmpq(-1)})
        return self.compare(scale, harmonic) >= 0
