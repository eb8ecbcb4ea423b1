"""The usual inequalities between means, each shown at every outcome for the terms that occur."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.context import gap, is_comparison
from ledger.formula.kernel.rational import Monomial
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    HALF,
    NUMBER,
    ONE,
    ORDERS,
    ZERO,
    Node,
    add,
    call,
    literal,
    mul,
    neg,
    num,
    says,
    sub,
    walk,
)
from ledger.formula.tactics.analysis.curves import VARIABLE, at, replaced, span
from ledger.formula.tactics.chance.exponentials import state_exponential_bounds
from ledger.formula.tactics.chance.moments import cite, law_of, work_out_means
from ledger.formula.tactics.chance.outcomes import (
    average,
    mean,
    means_in,
    outcome_of,
    state_sign,
    stated,
    variables_of,
)
from ledger.formula.tactics.chance.tails import state_tail_bounds
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve
from ledger.formula.tactics.substitution import substitute_equations
from ledger.formula.tactics.vectors import cauchy_schwarz
from ledger.formula.theory.lemmas import lemma_named

_MOST_TERMS, _MOST_HYPOTHESES, _WORK = 6, 4, 60_000


def by_outcomes(proof: Proof, claim: Node) -> None:
    """A claim that is linear in its outermost means may hold at every outcome."""
    proof.tried.add("outcomes")
    _begin(proof, claim)
    relation = says("==" if claim.op == "==" else ">=", _opened(gap(claim)), ZERO)
    if not (relation.random and average(proof, relation)):
        raise Stuck


def _opened(term: Node) -> Node:
    """The term without the means in which it is linear."""
    if term.op == "mean":
        return term.args[0]
    if term.op in ("add", "neg") or (term.op == "mul" and sum(_opened(x).random for x in term.args) == 1):
        return term.with_args(tuple(map(_opened, term.args)))
    return term


def _begin(proof: Proof, claim: Node) -> None:
    """State the ranges of the laws, unless every mean has been worked out already."""
    proof.ensure_value(claim)
    if not any(means_in(proof.context.normal.term(gap(claim)))):
        raise Stuck
    for part in walk(*stated(proof, claim)):
        if part.op == "random" and lemma_named(f"law.{law_of(proof, part)}-range"):
            cite(proof, part, "range")


def by_mean_bounds(proof: Proof, claim: Node) -> None:
    """State the bounds, and leave arithmetic in the means to the other tactics."""
    proof.tried.update(("outcomes", "means"))
    _begin(proof, claim)
    bodies = [part.args[0] for part in means_in(*stated(proof, claim))]
    for state in (
        _state_signs,
        _state_class_bounds,
        _state_hypotheses,
        state_tail_bounds,
        state_exponential_bounds,
        _state_tangents,
        _state_squares,
    ):
        known = len(proof.context.facts)
        state(proof, claim, bodies)
        if len(proof.context.facts) > known:
            work_out_means(proof, claim)
            if proof.holds(claim) or proof.attempt(claim, by_linear_combination, work=_WORK):
                return
    if not _by_substituted_bound(proof, claim):
        solve(proof, claim)


def _by_substituted_bound(proof: Proof, claim: Node) -> bool:
    """Put a stated bound in the place of the one mean of an exponential, and leave the rest to analysis."""
    small, large = claim.args[:: -1 if claim.op[0] == ">" else 1]
    if claim.op not in ORDERS or small.op != "mean" or small.args[0].op != "exp":
        return False
    substitute_equations(proof)
    for fact in stated(proof, claim)[:0:-1]:
        if fact.op == "<=" and fact.args[0] is small and fact.args[1].op == "mean":
            proof.hidden.add(fact)
            shown = proof.show(
                says(claim.op.replace(">", "<"), proof.context.normal.term(fact.args[1]), large)
            )
            proof.hidden.remove(fact)
            return shown and proof.attempt(claim, by_linear_combination)
    return False


def _state_signs(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    """Squares that are written, and the variance of each random vector."""
    for body in bodies:
        if body.shape == NUMBER:
            state_sign(proof, body)
    for form in proof.context.normal.number(gap(claim)).atoms():
        inner = form.args[1].args[0] if form.op == "dot" and form.args[1].op == "matmul" else ZERO
        if inner.op == "mean" and inner.args[0].op == "outer":
            x, g = form.args[0], inner.args[0].args[0]
            proof.try_lemma("second_moment.number", x=x, y=x, X=g, Y=g)
            state_sign(proof, build("dot(x, g - m)**2", x=x, g=g, m=mean(g)))
    for vector in _vectors(proof, bodies):
        state_sign(proof, _product(sub(vector, mean(vector)), sub(vector, mean(vector))))


def _vectors(proof: Proof, bodies: Sequence[Node]) -> list[Node]:
    products = (part for part in walk(*map(proof.context.normal.term, bodies)) if part.op == "dot")
    found = (arg for part in products if part.args[0] is part.args[1] for arg in part.args if arg.random)
    return list(dict.fromkeys(found))[:_MOST_TERMS]


def _product(left: Node, right: Node) -> Node:
    if left.shape != NUMBER:
        return make("dot", left, right)
    return call("pow", left, num(2)) if left is right else mul(left, right)


def _state_hypotheses(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    """The mean of each almost sure order, of each two multiplied, and of each times a variable."""
    sure = (fact.args[0] for fact in proof.context.facts if fact.op == "surely")
    parts = [part for fact in sure for part in (fact.args if fact.op == "and" else [fact])]
    orders = [part for part in parts if part.op in (*ORDERS, "==") and part.args[0].shape == NUMBER]
    gaps = [gap(order) for order in orders[:_MOST_HYPOTHESES]]
    for order, slack in zip(orders, gaps, strict=False):
        average(proof, says("==" if order.op == "==" else ">=", slack, ZERO), effort=Effort.LIGHT)
        for size in (part for part in order.args if part.random and _is_size(part)):
            small, large = order.args if order.op[0] != ">" else order.args[::-1]
            if size is small:
                state_sign(proof, mul(slack, add(small, large))) or average(
                    proof, build("a**2 <= b**2", a=small, b=large), work=_WORK
                )
    for pair in combinations(gaps, 2):
        state_sign(proof, mul(*pair))


def _is_size(term: Node) -> bool:
    return term.op == "Abs" or (term.op == "pow" and term.args[1] is HALF)


def _state_class_bounds(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    """The inequalities of a function's class, between a random point and each other point."""
    normal = proof.context.normal
    calls = [part for part in walk(*stated(proof, claim)) if part.op in ("apply", "grad")]
    for function in dict.fromkeys(part.args[0] for part in calls if part.random):
        own = [part for part in calls if part.args[0] is function]
        points = list(dict.fromkeys(normal.term(part.args[1]) for part in own))[:_MOST_TERMS]
        sloped = {normal.term(part.args[1]) for part in own if part.op == "grad" or not part.random}
        known = {fact.op: fact.args[-1] for fact in proof.context.facts if fact.args[:1] == (function,)}
        constants = {name: known[op] for op, name in (("strong", "mu"), ("smooth", "L")) if op in known}
        lower = "strongly-convex" if "strong" in known else "convex"
        for x, y in permutations(points, 2):
            names = ["descent"] * ("smooth" in known) + [lower] * ("convex" in known)
            names += [f"smooth-{lower}"] * (len(names) == 2 and x in sloped)
            for name in names if y in sloped and (x.random or y.random) else ():
                _average_lemma(proof, f"function.{name}", f=function, x=x, y=y, **constants)


def _average_lemma(proof: Proof, name: str, **values: Node) -> None:
    row, there = lemma_named(name), outcome_of(proof)
    assert row
    values = {key: value for key, value in values.items() if key in row.kinds}
    fixed = {key: there(value) for key, value in values.items()}
    for line in row.formula:
        average(proof, build(line, **values), lambda case, _: case.lemma(name, **fixed))


def _state_tangents(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    """Jensen's inequality: a function lies on one side of its tangent at the mean."""
    for body in bodies:
        if body.op == "Max":
            for arg in body.args:
                average(proof, says(">=", body, arg), effort=Effort.LIGHT)
        elif body.op == "Abs":
            for side in (body.args[0], neg(body.args[0])):
                average(proof, says(">=", body, side), effort=Effort.LIGHT)
            average(proof, build("a**2 == b**2", a=body, b=body.args[0]), effort=Effort.LIGHT)
        elif _is_size(body) and body.args[0].op == "dot":
            x = body.args[0].args[0]
            average(proof, build("dot(m, x) <= norm(m)*norm(x)", x=x, m=mean(x)), work=_WORK)
        elif body.shape == NUMBER and not _is_quadratic(proof, body):
            with suppress(Rejected):
                _state_tangent(proof, claim, body)


def _is_quadratic(proof: Proof, body: Node) -> bool:
    monomials = proof.context.normal.ring.monomials(proof.context.normal.number(body).top)
    powers = [[power for power in monomial if power[0].random] for monomial, _ in monomials]
    return all(
        sum(n for _, n in own) <= 2
        and all(atom.op in ("random", "dot", "apply", "piecewise") for atom, _ in own)
        for own in powers
    )


def _state_tangent(proof: Proof, claim: Node, body: Node) -> None:
    others = [part.args[0] for part in means_in(claim)]
    for inner in dict.fromkeys([*others, *variables_of(body)]):
        curve = replaced(body, inner, VARIABLE)
        if inner is not body and inner.shape == NUMBER and not curve.random:
            centre = mean(inner)
            slope, _ = slope_at(span(curve, ZERO, ONE), centre, ONE, proof.context.budget)
            tangent = add(at(curve, centre), mul(slope, sub(inner, centre)))
            is_small = mean(body) in walk(claim.args[claim.op[0] == ">"])
            average(proof, says("<=" if is_small else ">=", body, tangent), work=2 * _WORK)
            return


def _state_squares(proof: Proof, claim: Node, bodies: Sequence[Node]) -> None:
    """Cauchy–Schwarz, for each two means that the claim multiplies, and for each mean that it squares."""
    for weight, x, y in dict.fromkeys(_square_pairs(proof, claim, bodies)):
        with suppress(Stuck, Rejected):
            if y is ONE and weight is ONE:
                state_sign(proof, _product(sub(x, mean(x)), sub(x, mean(x))))
            else:
                cauchy_schwarz(proof, x, y, lambda u, v, w=weight: mean(mul(w, _product(u, v))))  # type: ignore[misc]


def _square_pairs(proof: Proof, claim: Node, bodies: Sequence[Node]) -> Iterator[tuple[Node, Node, Node]]:
    """Each w, x and y such that w*x**2 and w*y**2 have their means in the statement."""
    normal = proof.context.normal
    roots = [body.args[0] for body in bodies if body.op == "pow" and literal(body.args[1]) == 2]
    roots = [x.args[0].args[0] if x.op == "pow" and x.args[0].op == "dot" else x for x in roots]
    roots += [body.args[0] for body in bodies if body.op == "dot" and body.args[0] is body.args[1]]
    multiplied = any(part.op == "mean" and len(variables_of(part.args[0])) > 1 for part in walk(claim))
    for x, y in combinations(list(dict.fromkeys(roots))[:_MOST_TERMS] if multiplied else (), 2):
        if x.shape == y.shape:
            yield ONE, x, y
    yield from (
        (ONE, body, ONE) for body in bodies if body.shape == NUMBER and _is_squared(proof, claim, body)
    )
    forms = (normal.number(body).top for body in bodies if body.shape == NUMBER)
    monomials = (tuple(x for x in m if x[0].random) for form in forms for m, _ in normal.ring.monomials(form))
    halves = list(dict.fromkeys(_halved(proof, monomial) for monomial in ((), *monomials)))
    for (weight, y), (other, x) in combinations(halves[: _MOST_TERMS + 1], 2):
        if weight is other and x is not y and (y is ONE or weight is not ONE or not roots):
            yield weight, x, y
        if weight is other is ONE and ONE not in (x, y) and variables_of(x) == variables_of(y):
            yield ONE, sub(x, mean(x)), sub(y, mean(y))


def _is_squared(proof: Proof, claim: Node, body: Node) -> bool:
    """Whether the mean is compared with a root, or stands in a power."""
    parts = list(walk(*stated(proof, claim)))
    return is_comparison(claim) and (
        call("pow", mean(body), num(2)) in parts
        or (_is_size(body) and any(part.op == "pow" and not part.random for part in parts))
    )


def _halved(proof: Proof, monomial: Monomial) -> tuple[Node, Node]:
    """The w and x for which it is w*x**2."""
    ring = proof.context.normal.ring
    odd = tuple((atom, 1) for atom, power in monomial if power % 2)
    half = tuple((atom, power // 2) for atom, power in monomial if power > 1)
    return ring.monomial_term(odd), ring.monomial_term(half)
