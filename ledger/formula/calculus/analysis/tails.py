"""Certified tails of sums and integrals, and certified divergence, from an expansion."""

from collections.abc import Callable
from itertools import combinations, pairwise

from flint import acb, acb_series, arb, ctx, fmpq

from ledger.formula.calculus.analysis.expansion import Algebra, Expansion, Term
from ledger.formula.calculus.analysis.scales import FRACTION, LINEAR, POWER, Scales
from ledger.formula.effort import Divergent, Exhausted, Unknown
from ledger.formula.theory import arithmetic as ar
from ledger.formula.theory.arithmetic import Value, settled


def frequency(term: Term) -> Value | None:
    """w, if the term's phase is exp(I*w*x)."""
    parts = term.phase.parts
    return fmpq(0) if not parts else parts[0][1] if len(parts) == 1 and parts[0][0] == LINEAR else None


def complex_power(term: Term) -> Value | None:
    """s, if the term is a fixed multiple of x**s for an s that is not real."""
    powers, phase = term.scale.powers(), term.phase.parts
    plain = term.steady and powers and powers[1] == 0 and len(phase) == 1 and phase[0][0] == POWER
    return acb(ar.ball(powers[0]), ar.ball(phase[0][1])) if plain and powers else None


def integral_tail(algebra: Algebra, expansion: Expansion) -> Value:
    """The integral from the start on."""
    return _tail(algebra, expansion, _integral_of, discrete=False)


def sum_tail(algebra: Algebra, expansion: Expansion) -> Value:
    """The sum over the integers from the start on."""
    return _tail(algebra, expansion, _sum_of, discrete=True)


def sum_up_to(algebra: Algebra, expansion: Expansion, last: int) -> Value:
    """The sum over the integers from the start to `last`."""
    scales, total = algebra.scales, fmpq(0)
    for term in expansion.terms:
        s, logs = term.scale.powers() or (None, None)
        if s is not None and ar.integer(logs) in range(6) and not term.phase.entries:
            count = ar.whole(logs)
            start, stop = (_hurwitz(s, count, end, scales) for end in (scales.start, last + 1))
            total += term.coefficient * (start - stop)
        else:
            size = Term(ar.magnitude(term.coefficient), term.scale, scales.unit, False)
            total += ar.within(_sum_of(scales, size), real=expansion.real)
    return settled(acb(total).real if expansion.real else total)


def _hurwitz(s: Value, logs: int, start: int, scales: Scales) -> arb:
    """The sum of n**s * log(n)**logs from `start` on. Its differences are right even if it diverges."""
    scales.budget.spend(100 * (1 + logs) * (1 + ctx.prec // 128) ** 2)
    if s == -1 and not logs:
        return -arb(start).digamma()
    taylor = acb_series([acb(-ar.modest(s)), 1], prec=logs + 1).zeta(acb(start))
    if taylor.prec <= logs:
        raise Unknown("FLINT's series are capped too short")
    return arb(settled(acb(taylor[logs]).real * arb.fac_ui(logs) * (-1) ** logs))


def _tail(
    algebra: Algebra, expansion: Expansion, of: Callable[[Scales, Term], Value], *, discrete: bool
) -> Value:
    total: Value = fmpq(0)
    unbounded = []
    for term in expansion.terms:
        algebra.evaluator.budget.spend(60)
        try:
            total += settled(of(algebra.scales, term))
        except Exhausted:
            raise
        except Unknown:
            unbounded.append(term)
    if not unbounded:
        return acb(total).real if expansion.real and not ar.is_real(total) else total
    scale = unbounded[0].scale
    lead, _, _ = algebra.head(Expansion(unbounded, False), scale)
    what = "a sum" if discrete else "an integral"
    if ar.is_nonzero(lead) and algebra.scales.is_too_slow(scale):
        raise Divergent(f"{what} diverges", direction(lead) if expansion.real else 0)
    if scale.trend() >= 0 and keeps_swinging([t for t in unbounded if t.scale is scale], discrete=discrete):
        raise Divergent(f"{what} diverges, since what it adds up does not tend to zero")
    raise Unknown(f"the tail of {what} could not be bounded")


def direction(lead: Value) -> int:
    return 1 if acb(lead).real > 0 else -1 if acb(lead).real < 0 else 0


def keeps_swinging(level: list[Term], *, discrete: bool) -> bool:
    """Whether these terms of one scale are waves that cannot cancel."""
    frequencies = [frequency(term) for term in level]
    if not all(term.steady and ar.is_nonzero(term.coefficient) for term in level) or None in frequencies:
        return False
    gaps = (ar.ball(ar.plus(a, ar.times(b, -1))) for a, b in combinations(frequencies, 2))
    return all(ar.is_nonzero((gap / 2).sin() if discrete else gap) for gap in gaps)


def _integral_of(scales: Scales, term: Term) -> Value:
    if (s := complex_power(term)) is not None and s.real < -1:
        return -term.coefficient * acb(scales.x) ** (s + 1) / (s + 1)
    powers, phase = term.scale.powers(), term.phase.parts
    if term.steady and powers and powers[1] == 0 and len(phase) == 1 and ar.is_nonzero(phase[0][1]):
        (p, logs), rate = phase[0]
        s = powers[0]
        if p > 0 and logs == 0 and s + 1 < p:
            scales.budget.spend(150)
            wave = acb(0, -rate * scales.x ** arb(p)).expint(acb(ar.modest(1 - (s + 1) / p)))
            return term.coefficient * wave * scales.x ** ar.ball(s + 1) / p
    return term.envelope() * scales.integral(term.scale)


def _sum_of(scales: Scales, term: Term) -> Value:
    if (s := complex_power(term)) is not None and s.real < -1:
        scales.budget.spend(200 * (1 + ctx.prec // 128) ** 2)
        return term.coefficient * (-ar.modest(s)).zeta(acb(scales.start))
    s, logs = term.scale.powers() or (None, None)
    rate = frequency(term)
    if term.steady and rate is not None and ar.is_nonzero((ar.ball(rate) / 2).sin()):
        turn = acb(0, ar.ball(rate)).exp()
        if s is not None and logs == 0 and s < 0:
            return term.coefficient * _wave_sum(turn, s, scales)
        scales.decay(term.scale)  # then Abel's inequality holds
        return ar.within(2 * term.coefficient * scales.at_start(term.scale) / (1 - turn), real=False)
    if s is not None and s < -1 and ar.integer(logs) in range(6):
        return term.envelope() * _hurwitz(s, ar.whole(logs), scales.start, scales)
    scales.decay(term.scale)
    return term.envelope() * (scales.integral(term.scale) + FRACTION * scales.at_start(term.scale))


def _wave_sum(turn: acb, s: Value, scales: Scales) -> Value:
    """The sum of turn**n * n**s from the start on, by repeated summation by parts.

    Every difference of n**s keeps its sign and tends to zero, so the last one bounds the remainder.
    """
    steps = 14
    scales.budget.spend(300)
    differences = [arb(scales.start + k) ** ar.ball(s) for k in range(steps)]
    total, weight = acb(0), turn**scales.start / (1 - turn)
    for _ in range(steps):
        last = weight * differences[0]
        total += last
        weight *= turn / (1 - turn)
        differences = [b - a for a, b in pairwise(differences)]
    return total + ar.within(last, real=False)
