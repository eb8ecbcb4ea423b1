"""Rewrite real exponentials, logarithms and powers in as few independent atoms as possible."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from flint import fmpq

from ledger.formula.kernel.masks import NEGATIVE, POSITIVE
from ledger.formula.kernel.rational import Polynomial, Ratio, rational_term
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import ONE, ZERO, Node, add, call, mul, neg, num, says, sym
from ledger.formula.tactics.linear import by_linear_combination
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.methods import is_transcendental
from ledger.formula.tactics.proof import Effort, Proof, Stuck
from ledger.formula.theory.functions import FUNCTIONS

_BY_DEFINITION = ("sinh", "cosh", "tanh", "sech", "sinc")
_PLAIN_WORK = 8_000
_MOST_ROUNDS, _HIGHEST_POWER, _MOST_BITS = 8, 40, 32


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

    def combined(inner: Proof, _: Node) -> None:
        inner.tried.add("bounds")
        inner.hidden.update(fact for fact in relations(inner) if not is_algebraic(fact))
        by_linear_combination(inner, claim)

    return proof.holds(claim) or proof.attempt(claim, combined, Effort.LIGHT, _PLAIN_WORK)


def is_algebraic(term: Node) -> bool:
    return not any(map(is_transcendental, outer_parts(term)))


def strict_sign(proof: Proof, term: Node) -> int:
    """1 or -1 if that sign is plain, and otherwise 0."""
    mask = proof.context.signs.of(term) if proof.holds(has_value(term)) else 0
    for sign, bit, order in ((1, POSITIVE, ">"), (-1, NEGATIVE, "<")):
        if mask == bit or (mask & bit and shows_plainly(proof, says(order, term, ZERO))):
            return sign
    return 0


def expand(proof: Proof, *terms: Node, split_logs: bool = True) -> None:
    """Without `split_logs`, only the exponentials and roots are taken out of a logarithm."""
    done: set[Node] = set()
    for _ in range(_MOST_ROUNDS):
        normal, atoms = proof.context.normal, atoms_in(proof, *terms)
        for atom in atoms:
            if atom not in done and is_function(atom) and proof.context.normal.term(atom) is atom:
                done.add(atom)
                with suppress(Stuck, Rejected):
                    _expand_atom(proof, atom, split_logs)
        if proof.context.normal is normal and not _share_bases(proof, atoms):
            return


def _expand_atom(proof: Proof, atom: Node, split_logs: bool) -> None:
    if atom.op in _BY_DEFINITION:
        proof.rewrite(*proof.lemma(f"positive.{atom.op}", a=atom.args[0]))
    elif atom.op == "pow" and atom.args[1].op != "num" and strict_sign(proof, atom.args[0]) > 0:
        proof.rewrite(*proof.lemma("positive.power", a=atom.args[0], c=atom.args[1]))
    elif atom.op == "exp":
        _expand_exp(proof, atom)
    elif atom.op == "log":
        _expand_log(proof, atom, split_logs)


def _expand_exp(proof: Proof, atom: Node) -> None:
    normal = proof.context.normal
    ring, power = normal.ring, normal.number(atom.args[0])
    whole, rest = divmod(ring.current(power.top), ring.current(power.bottom))
    parts = [
        ring.quotient(normal.number(ring.monomial_term(monomial)).top * coefficient, bottom).term()
        for top, bottom in ((whole, ring.constant(1).top), (rest, power.bottom))
        for monomial, coefficient in ring.monomials(top)
    ]
    if len(parts) > 1:
        cited = [
            proof.lemma("positive.exp-sum", a=a, b=add(*parts[i + 1 :])) for i, a in enumerate(parts[:-1])
        ]
        proof.rewrite(*(equation for (equation,) in cited))
    elif power.bottom.is_one() and power.top.total_degree() == 1 and power.atoms()[0].op == "log":
        count = power.top.leading_coefficient()
        if max(abs(count.p), count.q) <= _HIGHEST_POWER:
            (equation,) = proof.lemma("positive.power", a=power.atoms()[0].args[0], c=rational_term(count))
            proof.rewrite(says("==", *equation.args[::-1]))


def _share_bases(proof: Proof, atoms: Sequence[Node]) -> bool:
    """Write exp(x/2), exp(-x) and exp(3*x) as powers of one of them. Returns whether any was."""
    normal, equations = proof.context.normal, []
    groups: dict[Node, list[fmpq]] = {}
    for atom in atoms:
        if atom.op == "exp" and len((power := normal.number(atom.args[0])).top) == 1:
            count = power.top.leading_coefficient()
            groups.setdefault(power.scaled(1 / count).term(), []).append(count)
    for unit, counts in groups.items():
        least = reduce(fmpq.gcd, counts, fmpq(0))
        base = mul(rational_term(least), unit)
        for count in counts:
            if count != least and abs(count / least) <= _HIGHEST_POWER:
                equations += proof.try_lemma("positive.exp-multiple", a=base, c=rational_term(count / least))
    if equations:
        proof.rewrite(*equations)
    return bool(equations)


def _expand_log(proof: Proof, atom: Node, split_logs: bool) -> None:
    (argument,) = atom.args
    normal = proof.context.normal
    atoms = normal.number(argument).atoms()
    if len(atoms) == 1 and normal.term(argument) is atoms[0]:
        if atoms[0].op == "exp":
            proof.rewrite(*proof.lemma("positive.log-exp", a=atoms[0].args[0]))
        elif atoms[0].op == "pow":
            proof.rewrite(*proof.lemma("positive.log-power", a=atoms[0].args[0], c=atoms[0].args[1]))
        return
    powers = _positive_factors(proof, normal.number(argument), split_logs)
    if len(powers) == 1 and powers[0][1] == 1:
        return
    terms = [base if count == 1 else call("pow", base, num(count)) for base, count in powers]
    cited = [
        *(proof.lemma("positive.log-product", a=a, b=mul(*terms[i + 1 :])) for i, a in enumerate(terms[:-1])),
        *(proof.lemma("positive.log-power", a=base, c=num(count)) for base, count in powers if count != 1),
    ]
    value = add(*(mul(num(count), call("log", base)) for base, count in powers))
    equation = says("==", atom, value)
    proof.step("combine", equation, [[line, sym(HOLE)] for (line,) in cited])
    proof.rewrite(equation)


def _positive_factors(proof: Proof, ratio: Ratio, split: bool) -> list[tuple[Node, int]]:
    """Positive terms and their powers, whose product it is. The factors of unknown sign stay together."""
    normal, powers, rest = proof.context.normal, [], ratio
    for factor, count in factors_of(ratio):
        term = normal.ring.polynomial_term(factor)
        if (split or term.op in ("exp", "pow")) and (sign := strict_sign(proof, term)):
            powers.append((term if sign > 0 else neg(term), count))
            rest *= normal.number(powers[-1][0]) ** -count
    constant = rest.rational()
    if constant is None or constant.height_bits() > _MOST_BITS:
        return [*powers, (rest.term(), 1)]
    for whole, sign in ((constant.p, 1), (constant.q, -1)):
        powers += [(num(int(prime)), sign * count) for prime, count in whole.factor()]
    return powers or [(ONE, 1)]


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
