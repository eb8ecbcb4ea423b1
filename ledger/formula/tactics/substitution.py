"""Use the known equations to get rid of atoms."""

from collections.abc import Callable

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rational import Ratio
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.terms import ZERO, Node, div, says, sym, walk
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.proof import Proof


def substitute_plainly(proof: Proof, _: Node) -> int:
    return substitute_equations(proof)


def substitute_equations(
    proof: Proof, *, dividing: bool = False, may_go: Callable[[Node], bool] = bool
) -> int:
    """Solve each equation that is linear in some atom for it, and rewrite. Returns how many were.

    The atom's coefficient has to be a constant or, with `dividing`, evidently not zero.
    """
    count = 0
    for fact in relations(proof):
        if fact.op == "==" and (solved := _solved(proof, fact, dividing, may_go)):
            atom, value, coefficient = solved
            equation = says("==", atom, value.term())
            proof.step("combine", equation, [[fact, div(sym(HOLE), coefficient.term())]])
            proof.rewrite(equation)
            count += 1
    return count


def _solved(
    proof: Proof, equation: Node, dividing: bool, may_go: Callable[[Node], bool]
) -> tuple[Node, Ratio, Ratio] | None:
    """An atom, its value, and its coefficient in the equation.

    A term of a sequence that the equation defines goes first, then larger atoms, and then later ones.
    """
    normal = proof.context.normal
    whole, ring, left = normal.number(gap(equation)), normal.ring, normal.term(equation.args[0])
    atoms = ring.atoms_of(whole.top)
    inside = {part for atom in whole.atoms() for arg in atom.args for part in walk(arg)}
    for atom in sorted(
        atoms, key=lambda atom: (atom is left and atom.op == "term", bool(atom.free and atom.args))
    )[::-1]:
        is_root = atom in ring.roots  # its square is already something else
        if (
            atom in inside
            or is_root
            or not (atom.free or len(atoms) == 1 or atom.op == "mean")
            or not may_go(atom)
        ):
            continue
        coefficient, rest = divmod(ring.current(whole.top), ring.atom(atom).top)
        if atom in ring.atoms_of(coefficient):
            continue
        if coefficient.is_constant() or (
            dividing and proof.holds(says("!=", ring.polynomial_term(coefficient), ZERO))
        ):
            return atom, ring.quotient(-rest, coefficient), ring.quotient(coefficient, whole.bottom)
    return None
