"""Inner products of Hadamard products. Each has many forms, since a factor may cross to the other side."""

from collections.abc import Iterator
from functools import partial, reduce

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import Word, entrywise_factors, word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import BINDERS, Node, says, sym, walk
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.words import flipped, word_in
from ledger.formula.tactics.proof import Proof

Move = dict[str, Node]  # the terms for the lemma that moves one factor


def move_factors(proof: Proof, claim: Node) -> bool:
    """Rewrite the forms of one inner product in the claim to the same one. Returns whether any was."""
    proof.ensure_value(claim)
    normal = proof.context.normal
    if any(part.op in BINDERS for part in walk(claim)):
        # A rewrite would reach into a derivative, and the value that it was given would be lost.
        plain = claim.with_args(tuple(map(normal.term, claim.args)))
        if not any(part.op in BINDERS for part in walk(plain)):
            return proof.show(plain)
    atoms = [part for part in outer_parts(normal.term(gap(claim))) if part.op == "dot"]
    equations: dict[Node, Node] = {}
    for atom in atoms:
        if atom in equations:
            continue
        routes = _forms_of(proof, atom)
        for other in atoms:
            if other is not atom and other in routes and other not in equations:
                laws = [proof.lemma("entrywise.adjoint", **move)[0] for move in routes[other]]
                equations[other] = says("==", other, atom)
                proof.step("combine", equations[other], [[law, build("-x", x=sym(HOLE))] for law in laws])
                equations.setdefault(atom, says("==", atom, atom))
    changes = [equation for equation in equations.values() if equation.args[0] is not equation.args[1]]
    if changes:
        proof.rewrite(*changes)
    return bool(changes)


def _forms_of(proof: Proof, atom: Node) -> dict[Node, list[Move]]:
    """Each atom that the inner product can be turned into, with the moves that lead there."""
    normal = proof.context.normal
    routes: dict[Node, list[Move]] = {atom: []}
    queue = [atom]
    for form in queue:
        word = word_in(form)
        for move in (*_moves(word), *_moves(flipped(normal, word))):
            proof.spend(100)
            moved = normal.term(make("dot", move["x"], make("hadamard", move["y"], move["z"])))
            if moved.op == "dot" and moved not in routes:
                routes[moved] = [*routes[form], move]
                queue.append(moved)
    return routes


def _moves(word: Word) -> Iterator[Move]:
    """Leave one factor of the row on its side, and send the others across."""
    factors = [word_term(factor) for factor in entrywise_factors(((word[0][0], False),))]
    for place, kept in enumerate(factors if len(factors) > 1 else ()):
        others = reduce(partial(make, "hadamard"), factors[:place] + factors[place + 1 :])
        yield {"x": kept, "y": others, "z": word_term(word[1:])}
