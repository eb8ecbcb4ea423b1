"""Markov's inequality, for each event and each increasing function that suggests itself."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import ONE, ORDERS, ZERO, Node, call, div, mul, num, says, sub, sym
from ledger.formula.tactics.analysis.curves import replaced
from ledger.formula.tactics.analysis.expansion import is_power
from ledger.formula.tactics.chance.moments import law_of, work_out_means
from ledger.formula.tactics.chance.outcomes import average, mean, means_in, variables_of
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import either_way, outer_parts
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve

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

    def by_event(case: Proof, goal: Node) -> None:
        indicator = goal.args[0].args[-1] if least is not ONE else goal.args[0]

        def decided(inner: Proof, _: Node) -> None:
            inner.rewrite(*inner.step("branch", indicator))
            if least is ONE and function.op == "exp" and inner.holds(indicator.args[0]):
                inner.lemma("bound.exp-increases", a=ZERO, b=goal.args[1].args[0])
            solve(inner, goal)

        either_way(case, goal, indicator.args[0], decided, decided)

    return average(proof, says("<=", mul(least, event), function), by_event, work=_WORK)


def by_chernoff(proof: Proof, claim: Node) -> None:
    """Bound a tail by the moment generating function, at the best rate for a Gaussian or a Poisson."""
    proof.tried.update(("outcomes", "means", "Chernoff"))
    event = events_in(claim)[0]
    test, small = event.args[0], claim.args[claim.op[0] == ">"]
    if test.op not in ORDERS or small is not mean(event):
        raise Stuck
    excess, large = gap(test), claim.args[claim.op[0] != ">"]
    for rate in _rates(proof, excess):

        def bounded(inner: Proof, _: Node, rate: Node = rate) -> None:
            tilted = call("exp", mul(rate, excess))
            inner.need(says(">=", rate, ZERO))
            if not _bound(inner, event, ONE, tilted):
                raise Stuck
            work_out_means(inner, says("<=", mean(tilted), large))
            bounds = _upper_bounds(inner, mean(tilted))
            inner.hidden.update(
                (says("<=", mean(event), mean(tilted)), *(says("<=", *pair) for pair in pairwise(bounds)))
            )
            inner.need(says(claim.op.replace(">", "<"), bounds[-1], large))
            inner.hidden.clear()
            by_linear_combination(inner, claim)

        if proof.attempt(claim, bounded):
            return
    raise Stuck


def _upper_bounds(proof: Proof, generating: Node) -> list[Node]:
    """The mean's value and, if a Poisson's or a Gaussian's function bounds a power in it, that bound."""
    value = proof.context.normal.term(generating)
    power = next((part for part in outer_parts(value) if part.op == "pow" and is_power(part)), None)
    if not power:
        return [value]
    base, count = power.args
    exponent = build("a**2/2", a=base.args[0]) if base.op == "cosh" else sub(base, ONE)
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


def _rates(proof: Proof, excess: Node) -> Iterator[Node]:
    normal, variables = proof.context.normal, variables_of(excess)
    centre, variance = mean(excess), mean(call("pow", sub(excess, mean(excess)), num(2)))
    work_out_means(proof, says("<=", centre, variance))
    if len(variables) == 1 and law_of(proof, variables[0]) in ("poisson", "binomial"):
        slope = normal.term(sub(replaced(excess, variables[0], ONE), replaced(excess, variables[0], ZERO)))
        work_out_means(proof, says(">=", mean(variables[0]), ZERO))
        ratio = build("1 - c/(s*m)", c=centre, s=slope, m=mean(variables[0]))
        yield div(call("log", proof.context.normal.term(ratio)), slope)
    else:
        yield proof.context.normal.term(build("-c/v", c=centre, v=variance))
