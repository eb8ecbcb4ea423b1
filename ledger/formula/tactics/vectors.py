"""Equations between arrays, and Cauchy–Schwarz, each derived from the positivity of a squared norm."""

from collections.abc import Callable
from itertools import combinations

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    FALSE,
    HALF,
    NUMBER,
    ZERO,
    Node,
    call,
    num,
    says,
    scale,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.proof import Proof, Stuck, solve

_MOST_NORMS = 6


def substitute_arrays(proof: Proof) -> int:
    """Solve each equation between arrays for an atom that stands alone in it, and rewrite.

    Returns how many were.
    """
    for part in outer_parts(*(fact for fact in relations(proof) if fact.op in ("==", "<=", ">="))):
        square = part.args[0] if part.op == "pow" else part
        if square.op == "dot" and square.args[0] is square.args[1] and proof.holds(says("<=", part, ZERO)):
            if part is not square:
                proof.step(
                    "combine",
                    says("==", square, ZERO),
                    [[says("==", part, ZERO), build("x**2", x=sym(HOLE))]],
                )
            proof.lemma("vector.definite", x=square.args[0])
    equations = [fact for fact in proof.context.facts if fact.op == "==" and fact.args[0].shape != NUMBER]
    return sum(_solve_for_an_atom(proof, fact) for fact in equations)


def substitute_vectors(proof: Proof, _: Node) -> int:
    equations = [
        fact for fact in proof.context.facts if fact.op == "==" and len(fact.args[0].shape.sizes) == 1
    ]
    return sum(_solve_for_an_atom(proof, fact) for fact in equations)


def _solve_for_an_atom(proof: Proof, equation: Node) -> bool:
    normal, shape = proof.context.normal, equation.args[0].shape
    form = normal.array(gap(equation))
    left = normal.array(equation.args[0])  # an equation that defines an atom is read that way
    defined = list(left) if len(left) == 1 else []
    # A law of powers is used from the product to the single atom, so solving for that would go in a circle.
    has_powers = any(atom.op == "matrix_power" for word in form for atom, _ in word)
    for word in sorted(form, key=lambda w: (w not in defined, -sum(len(list(walk(atom))) for atom, _ in w))):
        if (
            len(word) != 1
            or (has_powers and word[0][0].args)
            or not proof.holds(says("!=", form[word].term(), ZERO))
        ):
            continue
        rest = {other: -value * form[word] ** -1 for other, value in form.items() if other != word}
        solved = make("==", word_term(word), normal.array_term(rest, shape))
        is_symmetry = word[0][1] and solved.args[1] is word[0][0]
        if is_symmetry or word[0][0] not in walk(solved.args[1]):
            frame = scale(call("inv", form[word].term()), sym(HOLE, shape))
            proof.step("combine", solved, [[equation, frame]])
            proof.rewrite(solved)
            return True
    return False


def by_vanishing_norm(proof: Proof, claim: Node) -> None:
    """Two arrays are equal if the distance between them cannot be positive."""
    substitute_arrays(proof)
    if not proof.holds(claim):
        difference = gap(claim)
        proof.need(says("<=", make("dot", difference, difference), ZERO))
        proof.lemma("vector.definite", x=difference)


def by_cauchy_schwarz(proof: Proof, claim: Node) -> None:
    """With the bounds on the inner products, the rest may be arithmetic."""
    proof.ensure_value(claim)
    known, normal = len(proof.context.facts), proof.context.normal
    bound_inner_products(proof, claim)
    monomials = normal.ring.monomials(normal.number(gap(claim)).top)
    squared = any(
        sum(n for atom, n in monomial if atom.op in ("dot", "trace")) > 1 for monomial, _ in monomials
    )
    for part in outer_parts(claim) if squared else ():
        if part.op == "dot" and part.args[0] is not part.args[1]:
            cauchy_schwarz(proof, part.args[0], part.args[1])
    if len(proof.context.facts) == known:
        raise Stuck
    if not proof.attempt(claim, by_linear_combination) and squared:
        proof.tried.add("Cauchy–Schwarz")
        solve(proof, claim)


def bound_inner_products(proof: Proof, claim: Node) -> None:
    """For each two arrays whose norms stand unsquared, the inner product is at most the product of those."""
    normal = proof.context.normal
    roots = {
        atom
        for relation in (claim, *relations(proof))
        if relation.args
        for atom in normal.number(gap(relation)).atoms()
    }
    norms = {
        normal.term(part): part
        for part in outer_parts(claim, *relations(proof))
        if part.op == "pow"
        and part.args[1] is HALF
        and part.args[0].op == "dot"
        and len(set(part.args[0].args)) == 1
    }
    for first, second in combinations(
        [part for atom, part in norms.items() if atom in roots][:_MOST_NORMS], 2
    ):
        x, y = first.args[0].args[0], second.args[0].args[0]
        if x.shape == y.shape:
            cauchy_schwarz(proof, x, y)
            for sign in (1, -1):
                _bound_by_root(
                    proof, call("mul", num(sign), make("dot", x, y)), call("mul", first, second), x, y
                )


def cauchy_schwarz(proof: Proof, x: Node, y: Node, inner: Callable[[Node, Node], Node] | None = None) -> Node:
    """Show and return <x, y>**2 <= <x, x> <y, y>, for `dot` or for another inner product with evident
    squares.
    """
    inner = inner or (lambda u, v: make("dot", u, v))
    a, b, c = inner(x, x), inner(y, y), inner(x, y)
    claim = build("c**2 <= a*b", a=a, b=b, c=c)
    excess = sub(*claim.args)
    first, second, third = (
        inner(z, z)
        for z in (sub(scale(b, x), scale(c, y)), sub(scale(c, x), scale(a, y)), sub(x, scale(c, y)))
    )
    parts = [
        [claim.args[0], first],
        [second],
        [excess, third],
        [num(2), excess, excess],
        [num(2), excess, a, b],
    ]
    if not proof.holds(claim):
        proof.step(
            "contradict",
            claim,
            by=[
                lambda case, _: (
                    case.holds(FALSE) or case.step("combine", FALSE, [], [[part] for part in parts])
                )
            ],
        )
    return claim


def _bound_by_root(proof: Proof, small: Node, large: Node, x: Node, y: Node) -> None:
    """From Cauchy–Schwarz for x and y, which says that small**2 <= large**2, to small <= large."""
    excess, slack = sub(small, large), gap(cauchy_schwarz(proof, x, y))
    parts = [[slack], [excess, excess], [num(2), excess, large]]
    claim = says("<=", small, large)
    if not proof.holds(claim):
        proof.step(
            "contradict",
            claim,
            by=[
                lambda case, _: (
                    case.holds(FALSE) or case.step("combine", FALSE, [], [[part] for part in parts])
                )
            ],
        )
