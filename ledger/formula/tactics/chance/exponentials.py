"""Means of exponentials of bounded variables: that they are finite, and the usual bounds from above."""

from collections.abc import Iterator, Sequence

from ledger.formula.language.meaning import build
from ledger.formula.language.terms import ONE, ORDERS, ZERO, Node, call, neg, says
from ledger.formula.tactics.analysis.curves import replaced
from ledger.formula.tactics.chance.outcomes import average, variables_of
from ledger.formula.tactics.proof import Effort, Proof, Stuck


def _ends(proof: Proof, variable: Node) -> tuple[Node | None, Node | None]:
    """The fixed bounds that it is known to keep, below and above."""
    low = high = None
    for fact in proof.context.facts:
        sure = fact.args[0] if fact.op == "surely" else ZERO
        for order in (part for part in (sure.args if sure.op == "and" else [sure]) if part.op in ORDERS):
            small, large = order.args[:: -1 if order.op[0] == ">" else 1]
            if small is call("Abs", variable) and not large.random:
                low, high = neg(large), large
            low = small if large is variable and not small.random else low
            high = large if small is variable and not large.random else high
    return low, high


def _at_ends(proof: Proof, term: Node) -> Iterator[Node]:
    variables = variables_of(term)
    for end in _ends(proof, variables[0]) if len(variables) == 1 else ():
        if end and not (value := replaced(term, variables[0], end)).random:
            yield value


def by_bounded_exponent(proof: Proof, claim: Node) -> None:
    """The mean of an exponential has a value if its exponent is largest at an end of the variable's range."""
    (exponent,) = claim.args[0].args[0].args
    ends = list(_at_ends(proof, exponent))
    if not ends:
        raise Stuck
    top = call("Max", *ends) if len(ends) == 2 else ends[0]
    proof.hidden.update(proof.lemma("mean.bounded-exponent", X=exponent, c=top))


def state_exponential_bounds(proof: Proof, _: Node, bodies: Sequence[Node]) -> None:
    """An exponential lies under a parabola while its exponent is at most 1, and under its chord."""
    squares = any(body.op == "pow" for body in bodies)
    for body in (body for body in bodies if body.op == "exp"):
        variable, ends = variables_of(body)[0], list(_at_ends(proof, body))
        if squares and proof.show(says("surely", says("<=", body.args[0], ONE)), Effort.LIGHT):
            average(proof, build("exp(u) <= 1 + u + u**2", u=body.args[0]))
        elif len(ends) == 2:
            a, b = _ends(proof, variable)
            assert a
            assert b
            chord = build("((b - x)*f + (x - a)*g)/(b - a)", a=a, b=b, x=variable, f=ends[0], g=ends[1])
            average(proof, says("<=", body, chord))
