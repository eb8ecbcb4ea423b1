"""Markov's inequality, for each event and each increasing function that suggests itself."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    ONE,
    ORDERS,
    ZERO,
    Node,
    add,
    call,
    div,
    mul,
    neg,
    num,
    says,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.analysis.curves import replaced
from ledger.formula.tactics.analysis.expansion import is_power
from ledger.formula.tactics.chance.moments import law_of, work_out_means
from ledger.formula.tactics.chance.outcomes import average, by_events, mean, means_in, variables_of
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import either_way, outer_parts
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.tactics.vectors import cauchy_schwarz

Exponent: TypeAlias = Callable[[Node], Node]  # an upper bound on the logarithm of a generating function
_WORK = 40_000


def events_in(claim: Node) -> list[Node]:
    """The indicators whose means are the claim's probabilities."""
    bodies = (part.args[0] for part in means_in(claim))
    return [body for body in bodies if body.op == "piecewise" and body.args[1:] == (ONE, ZERO)]


def state_tail_bounds(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    for event in events_in(claim):
        average(proof, says("<=", event, ONE), effort=Effort.LIGHT)
        test = event.args[0]
        if test.op in ORDERS and not all(side.random for side in test.args):
            moving, level = test.args if test.args[0].random else test.args[::-1]
            if any(
                part.op == "mul"
                and mean(event) in part.args
                and mean(call("pow", moving, num(2))) in part.args
                for part in walk(claim)
            ):
                _state_second_moment_bound(proof, event, moving, level)
                continue
            for function in dict.fromkeys(_functions(proof, moving, level, bodies)):
                there = replaced(function, moving, level)
                if not there.random:
                    _bound(proof, event, there, function)
            if moving.op == "Abs":
                _bound(proof, event, build("a**2", a=level), build("x**2", x=moving.args[0]))


def _functions(proof: Proof, moving: Node, level: Node, bodies: Sequence[Node]) -> Iterator[Node]:
    """The statement's own, the term, its square, and the shifted square that gives Cantelli's bound."""
    yield from (body for body in bodies if body.op != "piecewise" and body.shape == moving.shape)
    yield moving
    if moving.op != "Abs":
        yield call("pow", moving, num(2))
        if not any(law_of(proof, variable) for variable in variables_of(moving)):
            centred = sub(moving, mean(moving))
            yield build(
                "((a - m)*x + v)**2", x=centred, a=level, m=mean(moving), v=mean(mul(centred, centred))
            )


def _bound(proof: Proof, event: Node, least: Node, function: Node) -> bool:
    """Show and average that the function is never negative, and at least this much in the event."""
    if proof.holds(says(">", least, ZERO)) and proof.context.outcomes.has_moments(function):
        return average(proof, says("<=", event, div(function, least)), work=_WORK)
    return average(proof, says("<=", mul(least, event), function), work=_WORK)


def _state_second_moment_bound(proof: Proof, event: Node, moving: Node, level: Node) -> None:
    """Paley and Zygmund's bound from below: Cauchy–Schwarz for the part of the mean that is in the event."""
    inside = mul(moving, event)
    if average(proof, says("<=", moving, add(level, inside)), work=_WORK) and average(
        proof, says("==", mul(event, event), event), work=_WORK
    ):
        cauchy_schwarz(proof, moving, event, lambda x, y: mean(mul(x, y)))
        squares = says("<=", *(call("pow", x, num(2)) for x in (sub(mean(moving), level), mean(inside))))
        proof.show(says(">=", mean(moving), level), Effort.LIGHT)
        proof.show(squares, Effort.LIGHT)


def by_chernoff(proof: Proof, claim: Node) -> None:
    """Bound a tail by the moment generating function, and two tails by half as much each."""
    proof.tried.update(("outcomes", "means", "Chernoff"))
    small, large = claim.args[:: -1 if claim.op[0] == ">" else 1]
    event, order = small.args[0] if small.op == "mean" else ZERO, claim.op.replace(">", "<")
    if event not in events_in(claim) or event.args[0].op not in ORDERS:
        raise Stuck
    lower, upper = event.args[0].args[:: -1 if event.args[0].op[0] == ">" else 1]
    if upper.op == "Abs":
        halves = [
            make("piecewise", says(">=", x, lower), ONE, ZERO) for x in (upper.args[0], neg(upper.args[0]))
        ]
        for half in halves:
            proof.step("have", says(order, mean(half), div(large, num(2))), by=[by_chernoff])
        average(proof, says("<=", event, add(*halves)))
        by_linear_combination(proof, claim)
        return
    for rate, exponent_of in _tilts(proof, sub(upper, lower)):
        tilted = call("exp", mul(rate, sub(upper, lower)))
        if proof.attempt(claim, partial(_by_tilt, event, tilted, exponent_of, says(order, small, large))):
            return
    raise Stuck


def _by_tilt(
    event: Node, tilted: Node, exponent_of: Exponent, wanted: Node, proof: Proof, claim: Node
) -> None:
    def in_event(case: Proof, goal: Node) -> None:
        def inside(inner: Proof, _: Node) -> None:
            inner.lemma("bound.exp-increases", a=ZERO, b=goal.args[1].args[0])
            by_events(inner, goal)

        either_way(case, goal, goal.args[0].args[0], inside, by_events)

    proof.need(says(">=", mul(*tilted.args[0].args[:-1]), ZERO), effort=Effort.LIGHT)
    work_out_means(proof, says(">=", mean(tilted), ZERO))
    if not average(proof, says("<=", event, tilted), in_event):
        raise Stuck
    bounds = _upper_bounds(proof, mean(tilted), exponent_of)
    steps = {says("<=", *pair) for pair in ((mean(event), mean(tilted)), *pairwise(bounds))}
    proof.hidden |= steps
    proof.need(says(wanted.op, bounds[-1], wanted.args[1]))
    proof.hidden -= steps
    by_linear_combination(proof, claim)


def _upper_bounds(proof: Proof, generating: Node, exponent_of: Exponent) -> list[Node]:
    """The mean's value and, if it has a power, a bound in which that is an exponential."""
    value = proof.context.normal.term(generating)
    power = next((part for part in outer_parts(value) if part.op == "pow" and is_power(part)), None)
    if not power:
        return [value]
    base, count = power.args
    exponent = exponent_of(base)
    weight, bound = replaced(value, power, ONE), call("exp", mul(count, exponent))
    larger = says("<=", value, mul(weight, bound))

    def compared(inner: Proof, _: Node) -> None:
        inner.need(says(">", base, ZERO), says("<=", call("log", base), exponent))
        inner.lemma("bound.exp-increases", a=mul(count, call("log", base)), b=mul(count, exponent))
        (defined,) = inner.lemma("power.definition", b=base, x=count)
        inner.step(
            "combine", larger, [[defined, mul(weight, sym(HOLE))]], [[[weight, sub(bound, defined.args[0])]]]
        )

    return [value, larger.args[1]] if proof.attempt(larger, compared) else [value]


def _tilts(proof: Proof, excess: Node) -> Iterator[tuple[Node, Exponent]]:
    """Rates that are best for a Gaussian, a Poisson or a fair coin, each with its bound on a logarithm."""
    variables = variables_of(excess)
    centre, variance = mean(excess), mean(call("pow", sub(excess, mean(excess)), num(2)))
    work_out_means(proof, says("<=", centre, variance))
    law = law_of(proof, variables[0]) if len(variables) == 1 else ""
    if law not in ("poisson", "binomial", "bernoulli-sample"):
        yield proof.context.normal.term(build("-c/v", c=centre, v=variance)), _gaussian_exponent
        return
    count = next(atom for atom in proof.context.normal.number(excess).atoms() if atom.random)
    work_out_means(proof, says(">=", mean(count), ZERO))
    normal = proof.context.normal
    slope = normal.term(sub(*(replaced(normal.term(excess), count, end) for end in (ONE, ZERO))))
    ratio = normal.number(build("1 - c/(s*m)", c=centre, s=slope, m=mean(count)))
    if proof.holds(has_value(ratio.term())):
        yield div(call("log", ratio.term()), slope), lambda base: sub(base, ONE)
    if law != "poisson":
        kind = proof.context.outcomes.symbols[variables[0].name].kind
        p = (kind.inner or kind).parameters["p"]
        step = normal.term(build("-4*c*p/(s*m)", c=centre, p=p, s=slope, m=mean(count)))
        yield div(step, slope), lambda _: build("p*t + t**2/8", p=p, t=step)


def _gaussian_exponent(base: Node) -> Node:
    return build("a**2/2", a=base.args[0]) if base.op == "cosh" else call("log", base)
