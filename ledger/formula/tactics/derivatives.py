"""Carry out each Derivative and Gradient, so that the other tactics see none."""

from contextlib import suppress

from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.normal import Word
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import NUMBER, Node, add, scale, sub, sym, variable_of, walk, zero_of
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.identities import square_known_norms
from ledger.formula.tactics.matrices.words import FORMS, flipped, term_of, word_in
from ledger.formula.tactics.proof import Proof, Stuck

_DERIVATIVES = ("Derivative", "Gradient")


def differentiate(proof: Proof, claim: Node) -> bool:
    if not carry_out_derivatives(proof, claim, *proof.context.facts):
        return False
    # A later rewriting may change a derivative's body, and with it what is evident about the claim.
    proof.attempt(has_value(claim), lambda *_: None)
    return True


def carry_out_derivatives(proof: Proof, *terms: Node) -> bool:
    """Rewrite each derivative that stands under no binder to its value. Returns whether any was."""
    before = proof.context.normal
    square_known_norms(proof)
    for part in outer_parts(*terms):
        if part.op in _DERIVATIVES and not part.random:
            normal = proof.context.normal
            if part in proof.context.valued and normal.key(part) in normal.rules:
                continue
            with suppress(Stuck, Rejected):
                carry_out(proof, part)
    return proof.context.normal is not before


def carry_out(proof: Proof, node: Node) -> Node:
    """Rewrite one Derivative or Gradient to its value, and return that."""
    is_scalar = node.args[1].shape == NUMBER
    (equation,) = proof.step("differentiate", node) if is_scalar else [_gradient(proof, node)]
    if not proof.context.normal.array(sub(*equation.args)):
        return equation.args[1]
    proof.rewrite(equation)
    if any(part.op in _DERIVATIVES for part in outer_parts(equation.args[1])):
        carry_out_derivatives(proof, equation.args[1])
    return equation.args[1]


def _gradient(proof: Proof, node: Node) -> Node:
    """Read the gradient g off the slope along an unknown direction, and check it along the error."""
    direction = variable_of(node, "@direction")
    slope, _ = slope_at(node, node.args[1], direction, proof.context.budget)
    guess = _coefficient(proof, slope, direction)
    error = sub(node, guess)
    (along,) = proof.step("differentiate", node, guess)
    (along_itself,) = proof.step("differentiate", node, node)
    frames = [[along_itself, sym(HOLE)], [along, build("-x", x=sym(HOLE))]]
    proof.step("combine", build("dot(x, x) <= 0", x=error), [[e, build("-x", x=f)] for e, f in frames])
    proof.lemma("vector.definite", x=error)
    proof.step("combine", make("==", node, guess), [[build("x == 0", x=error), sym(HOLE, node.shape)]])
    return make("==", node, guess)


def _coefficient(proof: Proof, slope: Node, direction: Node) -> Node:
    """The g for which a number that is linear in the direction is dot(g, direction)."""
    normal, parts = proof.context.normal, []
    ring, whole = normal.ring, normal.number(slope)
    for atom in whole.atoms():
        if direction in walk(atom):
            if atom.op not in FORMS:
                raise Stuck
            word = word_in(atom)
            word = word if (direction, False) in word else flipped(normal, word)
            if (direction, False) not in word:
                raise Stuck
            factor = ring.quotient(ring.current(whole.top) // ring.atom(atom).top, whole.bottom)
            place = word.index((direction, False))
            rest: Word = flipped(normal, word[place + 1 :] + word[:place])
            parts.append(scale(factor.term(), term_of(rest, direction.shape)))
    return add(zero_of(direction.shape), *parts)
