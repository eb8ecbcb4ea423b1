"""Asymptotic expansions that are enclosures: each equals its function for every x from the start on."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cmp_to_key
from itertools import takewhile
from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from ledger.formula.calculus.analysis.scales import LOG_POWER, POWER, Monomial, Scale, Scales
from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.effort import Unknown
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, off_cut, settled


class Term(NamedTuple):
    """coefficient * scale * phase**I. Unless `steady`, the coefficient may vary with x inside its ball."""

    coefficient: Value
    scale: Scale
    phase: Scale
    steady: bool = True

    def envelope(self) -> Value:
        """A ball that holds the term over its scale."""
        return ar.within(self.coefficient, real=False) if self.phase.entries else self.coefficient


class Expansion(NamedTuple):
    terms: list[Term]  # the largest first
    real: bool


def tidy(value: Value) -> Value:
    value = settled(value)
    exact = ar.rational(value)
    return value if exact is None else exact


class Algebra:
    """Arithmetic on expansions, which keep `order` scales and fold the rest into a remainder."""

    def __init__(self, start: int, order: int, evaluator: Evaluator) -> None:
        self.scales = Scales(start, evaluator.budget)
        self.order, self.evaluator, self.unit = order, evaluator, self.scales.unit

    def constant(self, value: Value, *, steady: bool = True) -> Expansion:
        terms = [] if ar.is_zero(value) else [Term(tidy(value), self.unit, self.unit, steady)]
        return Expansion(terms, ar.is_real(settled(value)))

    def single(self, scale: Scale) -> Expansion:
        return Expansion([Term(fmpq(1), scale, self.unit)], True)

    def collect(self, terms: Iterable[Term], real: bool) -> Expansion:
        groups: dict[Scale, dict[Scale, Term]] = {}
        for term in terms:
            group = groups.setdefault(term.scale, {})
            other = group.get(term.phase)
            group[term.phase] = term if other is None else self._merged(term, other)
        kept: list[Term] = []
        remainder: Term | None = None
        count = 0
        for scale in sorted(groups, key=cmp_to_key(self.scales.compare), reverse=True):
            self.evaluator.budget.spend(8 + 5 * len(groups[scale]))
            level = [term for term in groups[scale].values() if not ar.is_zero(term.coefficient)]
            if not level:
                continue
            count += 1
            if remainder is None and count <= self.order and all(term.steady for term in level):
                kept += level
                continue
            if remainder is None:
                kept += [term for term in level if term.steady and count <= self.order]
                level = [term for term in level if not (term.steady and count <= self.order)]
                remainder = Term(fmpq(0), scale, self.unit, False)
            size = ar.plus(*(term.envelope() for term in level))
            if scale is not remainder.scale:
                size *= self.scales.supremum(self.scales.times(scale, remainder.scale, -1))
            remainder = remainder._replace(coefficient=settled(remainder.coefficient + size))
        kept += [remainder] if remainder else []
        if real and all(term.phase is self.unit for term in kept):
            kept = [
                t if ar.is_real(t.coefficient) else t._replace(coefficient=tidy(t.coefficient.real))
                for t in kept
            ]
        return Expansion([term for term in kept if not ar.is_zero(term.coefficient)], real)

    def _merged(self, a: Term, b: Term) -> Term:
        total, steady = a.coefficient + b.coefficient, a.steady and b.steady
        if steady and type(total) is not fmpq:
            total = self.snapped(total, ar.magnitude(a.coefficient))
        return Term(total, a.scale, a.phase, steady)

    def snapped(self, value: Value, size: Value) -> Value:
        """When estimates are allowed, what rounding alone keeps from being zero is taken for zero."""
        undecided = self.evaluator.guesswork and not (ar.is_zero(value) or ar.is_nonzero(value))
        if undecided and ar.magnitude(value) * arb(2) ** (ctx.prec * 3 // 4) < size:
            self.evaluator.assume("a cancellation")
            return fmpq(0)
        return tidy(value)

    def add(self, *parts: Expansion) -> Expansion:
        return self.collect((term for part in parts for term in part.terms), all(part.real for part in parts))

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        self.evaluator.budget.spend(5 + 3 * len(a.terms) * len(b.terms))
        times = self.scales.times
        products = (
            Term(
                s.coefficient * t.coefficient,
                times(s.scale, t.scale),
                times(s.phase, t.phase),
                s.steady and t.steady,
            )
            for s in a.terms
            for t in b.terms
        )
        return self.collect(products, a.real and b.real)

    def scaled(self, a: Expansion, factor: Value) -> Expansion:
        return self.multiply(a, self.constant(factor))

    def relative(self, a: Expansion, scale: Scale) -> Value:
        """A ball that holds all the values of the expansion over a scale that is at least as large."""
        total: Value = fmpq(0)
        for term in a.terms:
            ratio = self.scales.times(term.scale, scale, -1)
            total += term.envelope() * (1 if ratio is self.unit else self.scales.supremum(ratio))
        return acb(total).real if a.real and type(total) is acb else settled(total)

    def envelope(self, a: Expansion) -> tuple[Value, Scale]:
        """(ball, scale) such that the function is always in their product."""
        scale = a.terms[0].scale if a.terms else self.unit
        return self.relative(a, scale), scale

    def grows(self, a: Expansion) -> bool:
        return bool(a.terms) and a.terms[0].scale.trend() > 0

    def head(self, a: Expansion, scale: Scale) -> tuple[Value, bool, Expansion]:
        """The coefficient of the leading scale, whether it is steady, and the smaller terms."""
        level = list(takewhile(lambda term: term.scale is scale, a.terms))
        total = ar.plus(fmpq(0), *(term.envelope() for term in level))
        rest = Expansion(a.terms[len(level) :], a.real and ar.is_real(total))
        return total, all(term.steady and term.phase is self.unit for term in level), rest

    def series(self, coefficients: Sequence[Value], steady: bool, last: Value, small: Expansion) -> Expansion:
        """A Taylor polynomial in `small`, with a last coefficient that may vary inside its ball."""
        total = self.constant(last, steady=False)
        for coefficient in reversed(coefficients):
            total = self.add(self.multiply(total, small), self.constant(coefficient, steady=steady))
        return total

    def _factored(self, a: Expansion) -> tuple[Expansion, Expansion, Value]:
        """(lead, small, span): a = lead * (1 + small), lead is one term, and span holds 1 + small."""
        if not a.terms:
            raise Unknown("a term is zero")
        first = a.terms[0]
        lead, steady, rest = self.head(a, first.scale)
        phase = self.unit
        if len(rest.terms) == len(a.terms) - 1 and first.phase is not self.unit:
            lead, steady, phase = first.coefficient, first.steady, first.phase
        over = self.scales.times
        inverse = Term(
            settled(ar.inverse(lead)), over(self.unit, first.scale, -1), over(self.unit, phase, -1), steady
        )
        real = ar.is_real(lead) and phase is self.unit
        small = self.multiply(rest, Expansion([inverse], real))
        span = 1 + self.relative(small, self.unit)
        if not acb(span).real > 0:
            raise Unknown("the leading term does not lead yet")
        return Expansion([Term(lead, first.scale, phase, steady)], real), small, span

    def power(self, a: Expansion, exponent: fmpq) -> Expansion:
        if exponent.q == 1 and 0 <= exponent <= 64:
            if exponent < 2:
                return a if exponent else self.constant(fmpq(1))
            half = self.power(self.multiply(a, a), fmpq(exponent.p // 2))
            return self.multiply(half, a) if exponent.p % 2 else half
        size, scale = self.envelope(a)
        raised = self.single(self.scales.make({key: q * exponent for key, q in scale.entries.items()}))
        try:
            lead, small, span = self._factored(a)
            coefficient, _, phase, steady = lead.terms[0]
            if exponent.q != 1 and (
                phase is not self.unit or not (small.real or off_cut(coefficient * span))
            ):
                raise Unknown("a power may cross its cut")
        except Unknown:
            return self.multiply(raised, self.constant(ar.power(size, exponent), steady=False))
        turned = self.scales.make({key: q * exponent for key, q in phase.entries.items()})
        value = tidy(ar.power(coefficient, exponent))
        front = Expansion(
            [Term(value, raised.terms[0].scale, turned, steady)], lead.real and ar.is_real(value)
        )
        if not small.terms:
            return front
        weights = [fmpq(1)]
        for k in range(self.order):
            weights.append(weights[-1] * (exponent - k) / (k + 1))
        last = weights.pop() * settled(ar.power(span, exponent - self.order))
        return self.multiply(front, self.series(weights, True, last, small))

    def log(self, a: Expansion) -> Expansion:
        lead, small, span = self._factored(a)
        coefficient, scale, phase, steady = lead.terms[0]
        if phase is not self.unit or not (small.real or off_cut(coefficient * span)):
            raise Unknown("a logarithm may cross its cut")
        parts = [self.constant(acb(coefficient).log(), steady=steady)]
        for monomial, q in scale.parts:
            if monomial == LOG_POWER:
                raise Unknown("log(log(x)) is beyond the scales")
            inner = self.scales.make({(POWER, 0): monomial[0], (LOG_POWER, 0): monomial[1]})
            parts.append(Expansion([Term(q, inner, self.unit, steady)], True))
        if small.terms:
            weights = [fmpq(0), *(fmpq((-1) ** (k + 1), k) for k in range(1, self.order + 1))]
            last = weights.pop() * settled(ar.power(span, fmpq(-self.order)))
            parts.append(self.series(weights, True, last, small))
        return self.add(*parts)

    def exp(
        self, a: Expansion, key: Hashable, weight: Value, weight_key: Hashable, factor: fmpq
    ) -> Expansion:
        """exp(factor * weight * a). The keys name `a` and `weight`, so that equal scales can cancel."""
        large = list(takewhile(lambda term: term.scale.trend() > 0, a.terms))
        real = a.real and ar.is_real(weight)
        rates: tuple[dict[tuple[Monomial, int], fmpq], ...] = ({}, {})  # of the scale and of the phase
        for term in large:
            powers = term.scale.powers()
            rational = powers and all(type(power) is fmpq for power in powers)
            if term.phase is not self.unit or not powers or not rational or powers < POWER:
                return self._exp_bound(self.scaled(a, weight * factor))
            exact = type(term.coefficient) is fmpq
            value = weight if exact else weight * term.coefficient
            halves = (value, fmpq(0)) if ar.is_real(value) else (value.real, value.imag)
            for half, rate in enumerate(map(tidy, halves)):
                q = factor * term.coefficient if exact else factor
                name = (weight_key, half) if exact else (weight_key, half, key, powers, term.steady)
                entry = (powers, 0 if type(rate) is fmpq else self.scales.constant(name, rate))
                rates[half][entry] = rates[half].get(entry, 0) + (q * rate if type(rate) is fmpq else q)
        bounded = Expansion(a.terms[len(large) :], a.real and all(ar.is_real(t.coefficient) for t in large))
        centre, steady, small = self.head(self.scaled(bounded, weight * factor), self.unit)
        steady &= all(term.steady for term in large)
        front = Term(
            tidy(ar.ball(centre).exp()), self.scales.make(rates[0]), self.scales.make(rates[1]), steady
        )
        result = Expansion([front], real)
        if not small.terms:
            return self.collect([front], real)
        weights = [fmpq(1)]
        for k in range(self.order):
            weights.append(weights[-1] / (k + 1))
        last = weights.pop() * settled(ar.ball(ar.hull(self.relative(small, self.unit), 0)).exp())
        return self.multiply(result, self.series(weights, True, last, small))._replace(real=real)

    def _exp_bound(self, a: Expansion) -> Expansion:
        """A bound of exp(a), where a falls at least linearly."""
        size, scale = self.envelope(a)
        excess = self.scales.times(self.scales.identity, scale, -1)
        most = 1 if excess is self.unit else self.scales.supremum(excess).upper()
        rate = ar.rational(min(settled(acb(size).real / most).upper(), arb(0)).max(arb(-1000)).upper())
        if rate is None or not rate < 0:
            raise Unknown("an exponential grows beyond the scales")
        falling = self.scales.make({((fmpq(1), fmpq(0)), 0): rate})
        return Expansion([Term(ar.within(1, real=a.real), falling, self.unit, False)], a.real)
