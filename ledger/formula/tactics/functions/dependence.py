"""Show that a term is zero where its normal form does not, since roots or logarithms can be dependent."""

from math import lcm

from flint import fmpq_mat

from ledger.formula.effort import Unknown
from ledger.formula.kernel.enclosure import enclose
from ledger.formula.kernel.rational import Monomial, Ratio
from ledger.formula.language.terms import HALF, PI, ZERO, Node, mul, num, says
from ledger.formula.tactics.functions.simplifier import Simplifier
from ledger.formula.tactics.proof import Stuck
from ledger.formula.theory.arithmetic import is_nonzero

_HIGHEST_DEGREE = 64
_ANGLES = ("atan", "asin", "acos", "atan2")


def may_be_zero(s: Simplifier, constant: Node) -> bool:
    try:
        return not is_nonzero(enclose(constant, {}, s.proof.context.budget))
    except Unknown:
        s.proof.spend(0)
        return True


def _is_algebraic(s: Simplifier, atom: Node) -> bool:
    return all(part in s.ring.roots for part in s.atoms_in(atom))


def by_annihilator(s: Simplifier, term: Node) -> None:
    """The term is zero if each of its algebraic coefficients is.

    Roots span a finite algebra, in which a number that is zero has a multiple whose normal form is.
    """
    ring, groups = s.ring, dict[Monomial, Ratio]()
    for monomial, value in ring.monomials(s.number(term).top):
        algebraic = tuple(power for power in monomial if _is_algebraic(s, power[0]))
        rest = tuple(power for power in monomial if power not in algebraic)
        part = s.number(ring.monomial_term(algebraic)).scaled(value)
        groups[rest] = groups[rest] + part if rest in groups else part
    if any(len(part.top) == 1 or not may_be_zero(s, part.term()) for part in groups.values()):
        raise Stuck
    cofactor = ring.constant(1)
    for part in groups.values():
        if left := s.normal.reduced(part * cofactor):
            cofactor = s.normal.reduced(cofactor * _annihilator(s, left))
    s.proof.step("evaluate", says("!=", cofactor.term(), ZERO), "512")
    s.proof.lemma("power.zero-product", a=term, b=cofactor.term())


def _annihilator(s: Simplifier, value: Ratio) -> Ratio:
    """Q(value), where t*Q(t) is the polynomial of least degree that the normal form of the value solves."""
    powers = [s.ring.constant(1), value]
    while len(powers) <= _HIGHEST_DEGREE and powers[-1].bottom.is_one():
        columns = [dict(s.ring.monomials(power.top)) for power in powers[1:]]
        rows = list(dict.fromkeys(monomial for column in columns for monomial in column))
        s.proof.spend(len(rows) * len(columns) ** 2 // 4)
        reduced, rank = fmpq_mat([[column.get(row, 0) for column in columns] for row in rows]).rref()
        if rank < len(columns):
            return sum((powers[i].scaled(-reduced[i, rank]) for i in range(rank)), powers[rank])
        powers.append(s.normal.reduced(powers[-1] * value))
    raise Stuck


def by_exponentiating(s: Simplifier, term: Node) -> None:
    """A sum of logarithms or of angles is zero if its exponential is 1, and it is real or small."""
    ratio = s.number(term)
    inverses = [atom for atom in ratio.atoms() if atom.op == "log" or atom.op in _ANGLES]
    if not inverses:
        raise Stuck
    first = next((atom for atom in inverses if atom.op != "log"), inverses[0])
    weight = s.ring.quotient(divmod(s.ring.current(ratio.top), s.ring.atom(first).top)[0], ratio.bottom)
    if not weight or not set(inverses).isdisjoint(weight.atoms()):
        raise Stuck
    scaled = s.normal.reduced(ratio * weight**-1).term()
    whole = mul(num(lcm(*(int(value.q) for value, unit in s.summands(scaled) if unit is not PI))), scaled)
    if whole.free and not s.evident("real(a)", a=whole):
        raise Stuck
    if first.op == "log":
        s.proof.lemma("power.exp-is-one", a=whole)
    else:
        for atom in inverses:
            if atom.free and atom.op in _ANGLES:
                s.note_value(atom)
                s.proof.lemma(f"trig.{atom.op}-range", **dict(zip("yx", atom.args, strict=False)))
        s.proof.lemma("trig.full-turn", t=whole)
    s.proof.step("combine", says("==", term, ZERO), [], [[[whole, (ratio * s.number(whole) ** -1).term()]]])


def by_square_root(s: Simplifier, term: Node) -> None:
    """The term is zero if it says that a square root is a number which has that square, and is positive."""
    top = s.ring.current(s.number(term).top)
    for root in s.ring.atoms_of(top):
        if root.free and root.op == "pow" and root.args[1] is HALF:
            factor, rest = divmod(top, s.ring.atom(root).top)
            if rest and s.evident("a != 0", a=s.ring.polynomial_term(factor)):
                value = s.ring.quotient(-rest, factor).term()
                if s.evident("b >= 0", b=value):
                    s.proof.rewrite(*s.proof.lemma("power.square-root", a=root.args[0], b=value))
                    return
    raise Stuck
