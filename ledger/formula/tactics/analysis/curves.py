"""Terms as functions of one variable: their values, their derivatives and the points that stand out."""

from collections.abc import Iterator
from itertools import combinations

from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.rational import Polynomial, Ratio
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import ONE, ZERO, Node, call, div, literal, neg, num, sub, substitute, sym
from ledger.formula.tactics.analysis.expansion import atoms_in, factors_of, is_function, is_power
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.proof import Proof
from ledger.formula.theory.functions import FUNCTIONS

VARIABLE = sym("t'")  # no typed symbol has this name
_INVERSES = {"exp": "log", "log": "exp"}


def at(curve: Node, point: Node) -> Node:
    return substitute(curve, {VARIABLE.name: point})


def moves(term: Node) -> bool:
    return VARIABLE.name in term.free


def replaced(term: Node, atom: Node, value: Node) -> Node:
    """The term with the value in place of the atom, as far as arithmetic and functions reach."""
    if term is atom:
        return value
    if term.op in ("add", "mul", "neg", "inv") or is_function(term):
        return term.with_args(tuple(replaced(arg, atom, value) for arg in term.args))
    return term


def span(curve: Node, low: Node, high: Node) -> Node:
    return make("Integral", curve, low, high, name=VARIABLE.name)


def slope_of(proof: Proof, curve: Node) -> Ratio:
    slope, _ = slope_at(span(curve, ZERO, ONE), VARIABLE, ONE, proof.context.budget)
    for power in lowered_powers(curve):
        slope = replaced(
            slope, call("pow", power.args[0], sub(power.args[1], ONE)), div(power, power.args[0])
        )
    return proof.context.normal.number(slope)


def lowered_powers(curve: Node) -> list[Node]:
    """Each b**c whose derivative has b**(c - 1), which `slope_of` writes as b**c/b."""
    powers = (part for part in outer_parts(curve) if part.op == "pow" and is_power(part))
    return [part for part in powers if moves(part.args[0]) and not moves(part.args[1])]


def transcendentals(proof: Proof, curve: Node) -> list[Node]:
    """The functions of the variable in its normal form, other than roots."""
    roots = proof.context.normal.ring.roots
    return [
        atom for atom in atoms_in(proof, curve) if is_function(atom) and moves(atom) and atom not in roots
    ]


def guarded_argument(part: Node) -> Node | None:
    """The term on whose sign it depends whether this part is real and smooth."""
    row = FUNCTIONS.get((part.op, len(part.args)))
    if row and row.cut:
        return build(row.cut, **dict(zip(row.parameters, part.args, strict=True)))
    return part.args[0] if part.op == "inv" or (part.op == "pow" and literal(part.args[1]) is None) else None


def coefficients_in(proof: Proof, polynomial: Polynomial, atom: Node) -> list[Polynomial]:
    """Those of the atom's powers, from the zeroth up."""
    ring, found = proof.context.normal.ring, []
    while polynomial:
        unit = ring.atom(atom).top
        polynomial, rest = divmod(ring.current(polynomial), unit)
        found.append(rest)
    return found


def zeros_of(proof: Proof, ratio: Ratio) -> Iterator[Node]:
    """Guesses at where it vanishes: each factor with one moving atom in one power is solved for that."""
    normal = proof.context.normal
    for factor, count in factors_of(ratio):
        moving = [atom for atom in normal.ring.atoms_of(factor) if moves(atom)]
        root = next((atom for atom in moving if normal.ring.roots.get(atom, (0,))[0] == 2), None)
        if count > 0 and root and len(moving) > 1:
            rest = normal.ring.whole(coefficients_in(proof, factor, root)[0])
            conjugate = rest + rest - normal.ring.whole(factor)
            yield from zeros_of(proof, normal.reduced(normal.ring.whole(factor) * conjugate))
        if count < 0 or len(moving) != 1:
            continue
        (atom,), (low, *middle, high) = moving, coefficients_in(proof, factor, moving[0])
        value = normal.ring.quotient(-low, high).term()
        if any(middle) or (value is ZERO and atom.op == "exp"):
            continue
        solution = call("pow", value, num(1, len(middle) + 1))
        for target in [solution, neg(solution)][: 1 + len(middle) % 2] if middle else [value]:
            if atom is VARIABLE:
                yield normal.term(target)
            elif atom.op in _INVERSES:
                yield from zeros_of(proof, normal.number(sub(atom.args[0], call(_INVERSES[atom.op], target))))
            elif atom in normal.ring.roots:
                power = call("pow", target, num(normal.ring.roots[atom][0]))
                yield from zeros_of(proof, normal.number(sub(atom.args[0], power)))


def landmarks(proof: Proof, curve: Node) -> Iterator[Node]:
    """Where a function in it has its simplest value, or two of them have the same."""
    normal = proof.context.normal
    functions = [atom for atom in atoms_in(proof, curve) if is_function(atom)]
    for atom in filter(moves, functions):
        yield from zeros_of(
            proof, normal.number(sub(atom.args[0], ONE if atom.op in ("log", "pow") else ZERO))
        )
    for first, second in combinations(functions, 2):
        if first.op == second.op and (moves(first) or moves(second)):
            yield from zeros_of(proof, normal.number(sub(first.args[0], second.args[0])))
