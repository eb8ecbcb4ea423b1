"""Floors, gcd and lcm, divisibility, and cases by residue."""

from math import gcd, lcm, prod

from flint import fmpq

from ledger.formula.effort import Unknown
from ledger.formula.kernel.context import gap, is_comparison
from ledger.formula.kernel.enclosure import enclose
from ledger.formula.kernel.rational import rational_term
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    BINDERS,
    FALSE,
    MINUS_ONE,
    ONE,
    ZERO,
    Node,
    add,
    call,
    for_all,
    literal,
    mul,
    neg,
    num,
    says,
    sub,
)
from ledger.formula.tactics.functions.powers import total
from ledger.formula.tactics.functions.simplifier import Laws, Simplifier
from ledger.formula.tactics.logic import either_way, outer_parts, relations
from ledger.formula.tactics.proof import Proof, Stuck, solve
from ledger.formula.theory.arithmetic import integer

Citations = list[tuple[str, dict[str, Node]]]
_MOST_CASES = (0, 12, 150)  # by effort


def _floor(s: Simplifier, atom: Node) -> bool:
    (x,) = atom.args
    if not x.free:
        try:
            value = integer(enclose(atom, {}, s.proof.context.budget))
        except Unknown:
            s.proof.spend(0)
            return False
        return value is not None and s.use(atom, "integer.floor-value", x=x, n=value)
    fraction = s.proof.context.signs.fraction_of(x)
    if fraction is not None:
        whole = s.normal.term(sub(x, rational_term(fraction)))
    else:
        parts = s.summands(x)
        whole = total(
            [
                (fmpq(value.floor()), unit)
                for value, unit in parts
                if value.floor() and s.evident("integer(n)", n=unit)
            ]
        )
    return whole is not ZERO and s.use(atom, "integer.floor-shift", x=sub(x, whole), n=whole)


def _multiple_in(s: Simplifier, a: Node, b: Node) -> Node | None:
    """A whole multiple of b, whose removal makes a simpler."""
    top, divisor = s.number(a), s.number(b)
    if not (divisor and top.bottom.is_one() and divisor.bottom.is_one()):
        return None
    ring = s.ring
    monomial, value = next(ring.monomials(divisor.top))
    leading = s.number(ring.monomial_term(monomial)).scaled(value).top
    quotient = divmod(ring.current(top.top), ring.current(leading))[0]
    parts = [
        (fmpq(value.floor() if value > 0 else value.ceil()), ring.monomial_term(monomial))
        for monomial, value in ring.monomials(quotient)
    ]
    whole = total([(value, unit) for value, unit in parts if value and s.evident("integer(n)", n=unit)])
    return None if whole is ZERO else whole


def _gcd_or_lcm(s: Simplifier, atom: Node) -> bool:
    """Each law works on the first argument, and symmetry brings the other one there."""
    s.note_value(atom)
    for a, b in (atom.args, atom.args[::-1]):
        if citation := _first_argument(s, atom.op, a, b):
            if a is not atom.args[0]:
                return s.use(atom, f"integer.{atom.op}-symmetry", a=b, b=a)
            return s.use(atom, f"integer.{citation[0]}", **citation[1])
    a, b = atom.args
    return s.ring.rank(a) > s.ring.rank(b) and s.use(atom, f"integer.{atom.op}-symmetry", a=a, b=b)


def _first_argument(s: Simplifier, op: str, a: Node, b: Node) -> tuple[str, dict[str, Node]] | None:
    if a is ZERO or (a is ONE and op == "gcd"):
        return f"{op}-{'zero' if a is ZERO else 'one'}", {"a": b}
    if b is ZERO or (b is ONE and op == "gcd"):
        return None
    if s.looks_negative(a):
        return f"{op}-sign", {"a": s.normal.term(neg(a)), "b": b}
    if a.op == "Abs" and s.evident("integer(n)", n=a.args[0]):
        return f"{op}-abs", {"a": a.args[0], "b": b}
    if op == "gcd" and (c := _multiple_in(s, a, b)):
        return "euclid", {"a": s.normal.term(sub(a, mul(c, b))), "b": b, "c": c}
    first, second = s.number(a), s.number(b)
    common = s.ring.whole(s.ring.current(first.top).gcd(s.ring.current(second.top)))
    contents = [value for part in (first, second) for value in part.top.coeffs()]
    common = common.scaled(fmpq(gcd(*(int(value.p) for value in contents))))
    values = {"a": (first * common**-1).term(), "b": (second * common**-1).term(), "c": common.term()}
    if values["c"] is not ONE and all(s.evident("integer(n)", n=value) for value in values.values()):
        return f"{op}-factor", values
    return None


def _distribute(s: Simplifier, atom: Node) -> bool:
    for a, b in (atom.args, atom.args[::-1]):
        if a.op == "lcm":
            if a is not atom.args[0]:
                (line,) = s.proof.lemma("integer.gcd-symmetry", a=b, b=a)
                (law,) = s.proof.lemma("integer.distributive", a=a.args[0], b=a.args[1], c=b)
                return s.chain(atom, line, law)
            return s.use(atom, "integer.distributive", a=a.args[0], b=a.args[1], c=b)
    return False


def _coprime_factors(s: Simplifier, atom: Node) -> bool:
    for a, b in (atom.args, atom.args[::-1]):
        if (
            a.op == "mul"
            and len(a.args) == 2
            and s.evident("gcd(a, b) == 1 or gcd(b, a) == 1", a=a.args[0], b=a.args[1])
        ):
            s.cite("integer.gcd-symmetry", a=a.args[0], b=a.args[1])
            s.relate("integer.gcd-multiplicative", a=a.args[0], b=a.args[1], c=b)
    return False


def _lcm_as_quotient(s: Simplifier, atom: Node) -> bool:
    a, b = atom.args
    if not (s.evident("b != 0", b=b) or s.wish("a != 0", a=a)):
        return False
    s.cite("integer.gcd-positive", a=a, b=b)
    return s.use(atom, "integer.gcd-times-lcm", a=a, b=b)


# Divisibility


def _division(s: Simplifier, a: Node, b: Node) -> Citations | None:
    """Lemmas by which a divides b, from how gcd and lcm nest in them (Whitman's procedure)."""
    s.proof.spend(100)
    quotient = (s.number(b) * s.number(a) ** -1).term() if s.number(a) else None
    if quotient is not None and s.number(quotient).bottom.is_one() and s.evident("integer(n)", n=quotient):
        return [("multiple", {"a": a, "b": quotient})]
    of_first = {"a": a.args[0], "b": a.args[1], "c": b} if a.op in ("gcd", "lcm") else {}
    of_second = {"a": a, "b": b.args[0], "c": b.args[1]} if b.op in ("gcd", "lcm") else {}
    if a.op == "lcm" or b.op == "gcd":
        pairs = [(part, b) for part in a.args] if a.op == "lcm" else [(a, part) for part in b.args]
        first = _division(s, *pairs[0])
        second = first and _division(s, *pairs[1])
        last = ("lcm-divides", of_first) if a.op == "lcm" else ("divides-gcd", of_second)
        return [*first, *second, last] if first and second else None
    for part in a.args if of_first else ():
        if found := _division(s, part, b):
            return [*found, ("gcd-divides", of_first)]
    for part in b.args if of_second else ():
        if found := _division(s, a, part):
            return [*found, ("divides-lcm", of_second)]
    return None


def _show_division(s: Simplifier, a: Node, b: Node) -> None:
    citations = _division(s, a, b)
    if citations is None:
        raise Stuck
    for name, values in citations:
        s.proof.lemma(f"integer.{name}", **values)


def by_divisibility(s: Simplifier, term: Node) -> None:
    """Two natural numbers that divide each other are equal."""
    parts = s.summands(term)
    if (
        len(parts) != 2
        or parts[0][0] != -parts[1][0]
        or not any(unit.op in ("gcd", "lcm") for _, unit in parts)
    ):
        raise Stuck
    a, b = (unit.args[0] if unit.op == "Abs" else unit for _, unit in parts)
    _show_division(s, a, b)
    _show_division(s, b, a)
    s.proof.lemma("integer.antisymmetry", a=a, b=b)
    for _, unit in parts:
        if unit.op != "Abs":
            s.proof.rewrite(*s.proof.lemma("order.abs-nonnegative", a=unit))


def state_bounds(s: Simplifier, claim: Node) -> None:
    """State that a gcd is at most its arguments, and an lcm at least, where that is known to be so."""
    for part in outer_parts(claim):
        for arg in part.args if part.op in ("gcd", "lcm") else ():
            s.cite(f"integer.{part.op}-size", a=arg, b=part.args[part.args[0] is arg])


# Residues


def _moduli(proof: Proof, claim: Node) -> dict[Node, int]:
    """For each integer symbol, a number by whose remainders the floors, signs and gcds are settled."""
    s, moduli = Simplifier(proof, []), dict[Node, int]()
    parts = list(outer_parts(claim, *relations(proof)))
    ends = [end for part in parts if part.op in BINDERS for end in part.args[1:]]  # their sums would stay
    for part in parts:
        if part.op in ("floor", "integer") and part not in ends:
            term = part.args[0]
        elif part.op == "pow" and part.args[0] is MINUS_ONE:
            term = mul(num(1, 2), part.args[1])
        else:
            continue
        for value, unit in s.summands(term) if proof.holds(says("defined", term)) else ():
            atoms = s.number(unit).atoms()
            if value.q > 1 and all(atom.op == "sym" and s.evident("integer(n)", n=atom) for atom in atoms):
                moduli |= {atom: lcm(moduli.get(atom, 1), int(value.q)) for atom in atoms}
    for atom in s.atoms_in(gap(claim)) if is_comparison(claim) else ():
        for a, b in (atom.args, atom.args[::-1]) if atom.op == "gcd" else ():
            symbols = [part for part in s.number(b).atoms() if part.op == "sym"] if literal(a) else []
            moduli |= {symbol: lcm(moduli.get(symbol, 1), literal(a) or 1) for symbol in symbols}
    return moduli


def by_residues(proof: Proof, claim: Node) -> None:
    """Write an integer symbol as m*q + r, for each remainder r."""
    proof.ensure_value(claim)
    moduli = _moduli(proof, claim)
    if not moduli or prod(moduli.values()) > _MOST_CASES[proof.effort]:
        raise Stuck
    proof.tried.add("residues")
    _split(proof, claim, list(moduli.items()))


def _split(proof: Proof, claim: Node, moduli: list[tuple[Node, int]]) -> None:
    if not moduli:
        solve(proof, claim)
        return
    (n, modulus), q = moduli[0], proof.context.fresh()
    share = build("n/m", n=n, m=num(modulus))
    quotient, remainder = call("floor", share), sub(n, mul(num(modulus), q))

    def at(case: Proof, r: int) -> None:
        case.need(says("==", remainder, num(r)))
        case.rewrite(says("==", n, add(mul(num(modulus), q), num(r))))
        if not case.holds(FALSE):
            _split(case, claim, moduli[1:])

    def at_least(case: Proof, r: int) -> None:
        case.lemma("order.integer-step", a=num(r - 1), b=remainder)
        if r == modulus - 1:
            at(case, r)
        else:
            test = says("<=", remainder, num(r))
            either_way(case, claim, test, lambda low, _: at(low, r), lambda high, _: at_least(high, r + 1))

    def named(case: Proof, _: Node) -> None:
        case.lemma("integer.remainder", a=n, b=num(modulus), c=q)
        at_least(case, 0)

    # A ForAll over one value gives that value a fresh name.
    whole = for_all("q'", claim, quotient, quotient)
    proof.step("induct", whole, by=[named])
    proof.step("instance", whole, quotient)


LAWS: Laws = {"floor": [_floor], "gcd": [_gcd_or_lcm], "lcm": [_gcd_or_lcm]}
LATTICE: Laws = {"gcd": [_distribute, _coprime_factors]}
BY_GCD: Laws = {"lcm": [_lcm_as_quotient]}
