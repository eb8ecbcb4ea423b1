"""Bring atoms to a canonical form, inner ones first, by citing lemmas and rewriting with them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

from flint import fmpq

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, REAL, within
from ledger.formula.kernel.normal import Normal
from ledger.formula.kernel.rational import Ratio, rational_term
from ledger.formula.kernel.refusal import Rejected, Unproved
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build, open_term
from ledger.formula.language.terms import ORDERS, Node, div, neg, says, sub, substitute, sym
from ledger.formula.tactics.proof import Effort, Proof, Stuck, solve
from ledger.formula.theory.functions import FUNCTIONS
from ledger.formula.theory.lemmas import lemma_named

# A law tries to replace one atom by something nearer to canonical, and says whether it did.
Law: TypeAlias = Callable[["Simplifier", Node], object]
Laws: TypeAlias = Mapping[str, Sequence[Law]]  # by operation; those under "" are for every operation
_MOST_ROUNDS, _MOST_ON_A_CONDITION = 60, 20_000
_PLAIN = ("exp", "pow", "log", "Abs")  # other atoms are eliminated before these


def is_function(node: Node) -> bool:
    return node.op == "pow" or (node.op, len(node.args)) in FUNCTIONS or node.op == "hyper"


def joined(*tables: Laws) -> Laws:
    ops = dict.fromkeys(op for table in tables for op in table)
    return {op: [law for table in tables for law in table.get(op, ())] for op in ops}


class Simplifier:
    """It works on some numbers that have values. Its equations stay in the proof's normal forms."""

    def __init__(self, proof: Proof, terms: Iterable[Node]) -> None:
        self.proof, self.terms, self.ring = proof, list(terms), proof.context.normal.ring
        self.atoms: list[Node] = []  # of the terms, as they were when this round began
        self.relations: list[Node] = []  # true equations that are simplified too, and solved afterwards
        self.wishes: list[Node] = []  # conditions that a law lacked, on which the proof could split
        self._equations: list[Node] = []  # found in this round
        self._replaced: set[Node] = set()
        self._replacing: set[Node] = set()
        self._answers: dict[Node, bool] = {}
        self._cited: set[tuple[object, ...]] = set()

    @property
    def normal(self) -> Normal:
        return self.proof.context.normal

    def run(self, laws: Laws) -> bool:
        """Apply the laws until none applies. Returns whether any did."""
        for done in range(_MOST_ROUNDS):
            related = len(self.relations)
            self.atoms = self.atoms_in(*self.terms, *map(gap, self.relations))
            self._equations, self._replaced, self._replacing = [], set(), set()
            for atom in self.atoms:
                waits = atom in self._replacing or (
                    self._replaced and not self._replaced.isdisjoint(self.atoms_in(atom))
                )
                if (is_function(atom) or atom.op == "Sum") and not waits:
                    self.proof.spend(60)
                    any(law(self, atom) for law in (*laws.get("", ()), *laws.get(atom.op, ())))
            if self._equations:
                self.proof.rewrite(*self._equations)
            elif related == len(self.relations):
                return done > 0
        return True

    def solve_a_relation(self) -> bool:
        """Get rid of one atom of the terms: a rare function, or else a symbol, or else a common function."""
        wanted, self._equations = self.atoms_in(*self.terms), []
        for relation in self.relations:
            atoms = self.number(gap(relation)).atoms()
            inner = self.atoms_in(*(arg for atom in atoms if is_function(atom) for arg in atom.args))
            for atom in sorted(atoms, key=lambda atom: 2 * (atom.op in _PLAIN) + (not atom.args)):
                is_free = atom not in inner and atom not in self.ring.roots and (atom.args or atom.free)
                if atom in wanted and is_free and self.solve_for(atom, relation):
                    self.proof.rewrite(*self._equations)
                    return True
        return False

    # Looking at terms

    def number(self, term: Node) -> Ratio:
        return self.normal.number(term)

    def rational(self, term: Node) -> fmpq | None:
        return self.number(term).rational()

    def atom_of(self, term: Node) -> Node | None:
        """The atom that the term is equal to, if any."""
        ratio = self.number(term)
        is_one = ratio.bottom.is_one() and ratio.top.total_degree() == 1 and ratio.top.coeffs() == [1]
        return ratio.atoms()[0] if is_one else None

    def atoms_in(self, *terms: Node) -> list[Node]:
        """The atoms of the terms and of their functions' arguments, inner ones first."""
        found: dict[Node, None] = {}

        def visit(term: Node) -> None:
            for atom in self.number(term).atoms():
                if atom not in found:
                    self.proof.spend(10)
                    for arg in atom.args if is_function(atom) else ():
                        visit(arg)
                    found[atom] = None

        for term in terms:
            visit(term)
        return list(found)

    def siblings(self, atom: Node, place: int) -> list[Node]:
        """The atoms, this one among them, that differ from it at most in this argument."""
        fixed = atom.args[:place], atom.args[place + 1 :]
        return [
            other
            for other in self.atoms
            if (other.op, len(other.args)) == (atom.op, len(atom.args))
            and (other.args[:place], other.args[place + 1 :]) == fixed
        ]

    def lowest(self, atom: Node, place: int, step: int = 1) -> tuple[Node, int]:
        """The sibling whose argument lies the most whole steps below this one's, and how many."""
        apart = (
            (other, self.rational(sub(atom.args[place], other.args[place])))
            for other in self.siblings(atom, place)
        )
        whole = [(other, int(d.p) // step) for other, d in apart if d is not None and (d / step).q == 1]
        return max(whole, key=lambda pair: pair[1])

    def summands(self, term: Node) -> list[tuple[fmpq, Node]]:
        """Rational multiples of monomials, some perhaps over a denominator, that add up to the term."""
        ratio, ring = self.number(term), self.ring
        whole, rest = divmod(ratio.top, ratio.bottom)
        parts = [(value, ring.monomial_term(monomial)) for monomial, value in ring.monomials(whole)]
        for monomial, value in ring.monomials(rest):
            top = self.number(ring.monomial_term(monomial)).top
            parts.append((value, ring.quotient(top, ratio.bottom).term()))
        return sorted(parts, key=lambda part: (bool(part[1].free), ring.rank(part[1])))

    def looks_negative(self, term: Node) -> bool:
        """True of exactly one of a term and its negative, unless it is zero."""
        parts = self.summands(term)
        return bool(parts and parts[-1][0] < 0)

    # Side conditions

    def evident(self, text: str, /, **values: Node) -> bool:
        return self.proof.holds(build(text, **values))

    def can_show(self, text: str, /, **values: Node) -> bool:
        claim = build(text, **values)
        if claim not in self._answers:
            self._answers[claim] = self.proof.holds(claim) or (
                self._is_constrained(claim)
                and self.proof.attempt(claim, solve, Effort.LIGHT, work=_MOST_ON_A_CONDITION)
            )
        return self._answers[claim]

    def wish(self, text: str, /, **values: Node) -> bool:
        """As `can_show`, and if it cannot be shown it becomes a wish."""
        if self.can_show(text, **values):
            return True
        self.wishes.append(build(text, **values))
        return False

    def note_value(self, *atoms: Node) -> None:
        """Have the kernel know the conditions under which these atoms have values, in canonical terms."""
        for atom in atoms:
            if has_value(atom) not in self.proof.context.facts:
                self.proof.attempt(has_value(atom), lambda *_: None)

    def sign(self, term: Node) -> int:
        """The term's mask, after a light attempt to show that it is not negative or not positive."""
        signs = self.proof.context.signs
        mask = signs.of(term)
        if within(mask, REAL) and mask not in (POSITIVE, NEGATIVE) and self._is_constrained(term):
            for order, allowed in ((">", NONNEGATIVE), ("<", NONPOSITIVE)):
                if within(mask, allowed) or self.can_show(f"a {order}= 0", a=term):
                    self.can_show(f"a {order} 0", a=term)
                    break
        return self.proof.context.signs.of(term)

    def _is_constrained(self, term: Node) -> bool:
        """Whether there is any chance that the facts bear on its sign."""
        ordered = (fact.free for fact in self.proof.context.facts if fact.op in (*ORDERS, "!=", "or"))
        return not term.free or not term.free.isdisjoint(frozenset().union(*ordered))

    # Replacing atoms

    def cite(self, name: str, /, **values: Node | fmpq | int) -> Sequence[Node]:
        """A lemma's lines. There are none if its hypotheses cannot be shown, or could not be before."""
        terms = {
            key: value if isinstance(value, Node) else rational_term(fmpq(value))
            for key, value in values.items()
        }
        key = (name, *terms.items())
        if key in self._cited:
            return ()
        try:
            return self.proof.lemma(name, **terms)
        except (Stuck, Rejected) as failure:
            if isinstance(lacking := failure.__cause__, Unproved) and lacking.claim.op == "!=":
                self.wishes.append(lacking.claim)
            self._cited.add(key)
            return ()

    def relate(self, name: str, /, **values: Node | fmpq | int) -> bool:
        """Add a lemma's lines to the relations. It replaces nothing."""
        if (name, *values.items()) not in self._cited:
            self.relations += self.cite(name, **values)
            self._cited.add((name, *values.items()))
        return False

    def use(self, atom: Node, name: str, /, **values: Node | fmpq | int) -> bool:
        """Replace the atom by what this instance of a lemma says that it is."""
        return any(self.solve_for(atom, line) for line in self.cite(name, **values))

    def solve_for(self, atom: Node, equation: Node) -> bool:
        """Replace the atom, if this true equation is linear in it."""
        if self.atom_of(equation.args[0]) is atom:
            return self.replace(atom, equation)
        whole, ring = self.number(gap(equation)), self.ring
        factor, rest = divmod(ring.current(whole.top), ring.atom(atom).top)
        if not factor or atom in ring.atoms_of(factor):
            return False
        if not self.wish("a != 0", a=ring.polynomial_term(factor)):
            return False
        solved = says("==", atom, ring.quotient(-rest, factor).term())
        frame = div(sym(HOLE), ring.quotient(factor, whole.bottom).term())
        return self.follows(solved, (equation, frame)) and self.replace(atom, solved)

    def with_argument(self, atom: Node, place: int, value: Node) -> bool:
        """Replace the atom by the same function of an argument that is evidently equal."""
        frame = atom.with_args((*atom.args[:place], sym(HOLE), *atom.args[place + 1 :]))
        equation = says("==", atom, substitute(frame, {HOLE: value}))
        return self.follows(equation, (says("==", atom.args[place], value), frame)) and self.replace(
            atom, equation
        )

    def chain(self, atom: Node, *equations: Node) -> bool:
        """Replace the atom by the last side of these equations, each of which begins where the last ends."""
        whole = says("==", atom, equations[-1].args[1])
        return self.follows(whole, *((equation, sym(HOLE)) for equation in equations)) and self.replace(
            atom, whole
        )

    def follows(self, claim: Node, *framed: tuple[Node, Node]) -> bool:
        try:
            self.proof.step("combine", claim, framed)
        except (Stuck, Rejected):
            return False
        return True

    def replace(self, atom: Node, equation: Node) -> bool:
        """Rewrite with a true equation, whose left side is the atom or a power of it."""
        inside = self.atoms_in(equation.args[1])
        if atom in inside and self.atom_of(equation.args[0]):
            return False
        self._equations.append(equation)
        self._replaced.add(atom)
        self._replacing.update(inside)
        return True


@cache
def _left_side(name: str) -> Node:
    row = lemma_named(name)
    assert row, name
    return open_term(row.formula[0]).args[0]


def by_lemmas(*names: str) -> Laws:
    """Laws that read each lemma from left to right.

    An argument of its left side is a constant, a symbol, or -x for a term that looks negative.
    """
    return joined(*({_left_side(name).op: [_matching(name)]} for name in names))


def _matching(name: str) -> Law:
    def law(simplifier: Simplifier, atom: Node) -> bool:
        left = _left_side(name)
        if (len(left.args), left.name) != (len(atom.args), atom.name):
            return False
        pairs = list(zip(left.args, atom.args, strict=True))
        values = {pattern.name: arg for pattern, arg in pairs if pattern.op == "sym"}
        for pattern, arg in pairs:
            if pattern.op == "neg" and pattern.args[0].op == "sym":
                if not simplifier.looks_negative(arg):
                    return False
                values[pattern.args[0].name] = simplifier.normal.term(neg(arg))
        differences = (sub(substitute(pattern, values), arg) for pattern, arg in pairs)
        if any(map(simplifier.number, differences)):
            return False
        simplifier.note_value(atom)
        return simplifier.use(atom, name, **values)

    return law
