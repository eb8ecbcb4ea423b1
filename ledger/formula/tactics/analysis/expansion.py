"""The functions in a real term: their canonical forms, and the signs of their parts."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledger.formula.kernel.masks import NEGATIVE, POSITIVE
from ledger.formula.kernel.rational import Polynomial, Ratio
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import ZERO, Node, says
from ledger.formula.tactics.functions.identities import simplify
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.methods import is_transcendental
from ledger.formula.tactics.proof import Effort, Proof
from ledger.formula.theory.functions import FUNCTIONS

_BY_DEFINITION = ("sinh", "cosh", "tanh", "sech", "sinc")
_PLAIN_WORK = 8_000


def is_function(atom: Node) -> bool:
    """Whether it is a function of numbers. A root is one."""
    return atom.op == "pow" or (atom.op, len(atom.args)) in FUNCTIONS


def atoms_in(proof: Proof, *terms: Node) -> list[Node]:
    """The atoms of their normal forms and, before each function among those, the atoms of its arguments."""
    found: dict[Node, None] = {}

    def visit(term: Node) -> None:
        for atom in proof.context.normal.number(term).atoms():
            if atom not in found:
                for arg in atom.args if is_function(atom) else ():
                    visit(arg)
                found[atom] = None

    for term in terms:
        visit(term)
    return list(found)


def shows_plainly(proof: Proof, claim: Node) -> bool:
    """Whether the claim is evident or a combination of the algebraic facts. Failing at this is cheap."""

    if proof.holds(claim):
        return True
    with _algebra_only(proof):
        return proof.attempt(claim, by_linear_combination, Effort.LIGHT, _PLAIN_WORK)


@contextmanager
def _algebra_only(proof: Proof) -> Iterator[None]:
    hidden = {fact for fact in relations(proof) if not is_algebraic(fact)}
    labels = {"bounds", "slopes", "outcomes"} - proof.tried
    proof.hidden |= hidden
    proof.tried |= labels
    try:
        yield
    finally:
        proof.hidden -= hidden
        proof.tried -= labels


def is_algebraic(term: Node) -> bool:
    return not any(part.free and is_transcendental(part) for part in outer_parts(term))


def strict_sign(proof: Proof, term: Node) -> int:
    """1 or -1 if that sign is plain, and otherwise 0."""
    mask = proof.context.signs.of(term) if proof.holds(has_value(term)) else 0
    for sign, bit, order in ((1, POSITIVE, ">"), (-1, NEGATIVE, "<")):
        if mask == bit or (mask & bit and shows_plainly(proof, says(order, term, ZERO))):
            return sign
    return 0


def is_power(part: Node) -> bool:
    """An exponential, or a power that is no root."""
    return part.op == "exp" or (part.op == "pow" and part.args[1].op != "num")


def has_kinks(proof: Proof, claim: Node) -> bool:
    """Whether the claim is yet to be split into cases."""
    return any(atom.op in ("Abs", "Max", "sign", "piecewise") for atom in atoms_in(proof, *claim.args))


def expand(proof: Proof, *terms: Node) -> None:
    """Give the functions canonical forms."""
    for claim in map(has_value, terms):  # as a step, so that the kernel learns what follows from it too
        if claim not in proof.context.facts:
            proof.attempt(claim, lambda *_: None)
    write_out_definitions(proof, *terms)
    with _algebra_only(proof):
        simplify(proof, *terms)


def write_out_definitions(proof: Proof, *terms: Node) -> None:
    """Write the hyperbolic functions as exponentials, and sinc as a quotient."""
    while defined := [
        line
        for atom in atoms_in(proof, *terms)
        if atom.op in _BY_DEFINITION
        for line in proof.try_lemma(f"trig.{atom.op}", z=atom.args[0])
    ]:
        proof.rewrite(*defined)


def factors_of(ratio: Ratio) -> list[tuple[Polynomial, int]]:
    """Its irreducible factors, with negative powers for those of the denominator."""
    return [
        (factor, sign * count)
        for polynomial, sign in ((ratio.top, 1), (ratio.bottom, -1))
        for factor, count in (
            polynomial.factor() if polynomial.total_degree() == 1 else ratio.ring.factors(polynomial)
        )[1]
        if not factor.is_constant()
    ]
