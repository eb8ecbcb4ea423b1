"""The known relations as polynomials in the kernel's atoms, from which a contradiction can be combined."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from ledger.formula.kernel import masks
from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    OF_GAP,
    POSITIVE,
    REAL,
    within,
)
from ledger.formula.kernel.normal import Normal
from ledger.formula.kernel.rational import Monomial, Polynomial, Ratio
from ledger.formula.language.terms import FALSE, MINUS_ONE, ZERO, Node, call, num, says
from ledger.formula.tactics.logic import relations
from ledger.formula.tactics.proof import Effort, Proof, Stuck, Tactic


class Known(NamedTuple):
    """A polynomial that is zero, positive or not negative. The kernel sees that from its `factors`."""

    polynomial: Polynomial
    mask: int  # NIL, POSITIVE or NONNEGATIVE
    factors: tuple[Node, ...]


class Polynomials:
    """A view of one proof's facts. It is out of date once the proof has a new rewriting rule."""

    def __init__(self, proof: Proof, *, as_written: bool = False) -> None:
        """With `as_written` no symbol is rewritten. An identity that holds then also holds for the kernel."""
        normal = proof.context.normal
        rules = {atom: value for atom, value in normal.rules.items() if atom.op != "sym"}
        if as_written and len(rules) < len(normal.rules):
            normal = Normal(normal.ring, normal.has_moments, rules, normal.products, normal.symmetric)
        self.proof, self.normal, self.ring = proof, normal, normal.ring
        self.one = Known(self.ring.constant(1).top, POSITIVE, ())
        self._atom_masks: dict[Node, int] = {}

    def facts(self) -> list[Known]:
        """Each known equation and order that no other is plainly stronger than, without denominators.

        The newest come last.
        """
        found: dict[str, Known] = {}
        for fact in relations(self.proof):
            if fact.op != "!=" and (known := self.cleared(gap(fact), OF_GAP[fact.op])):
                key, slack = self._bound(known)
                earlier = found.pop(key, None)
                is_weaker = earlier and (self._bound(earlier)[1], earlier.mask) < (slack, known.mask)
                found[key] = earlier if earlier and is_weaker else known
        return list(found.values())

    def _bound(self, known: Known) -> tuple[str, fmpq]:
        """A key that orders which differ by a constant share, and that constant."""
        scaled = known.polynomial / abs(known.polynomial.leading_coefficient())
        last = len(scaled) - 1
        slack = fmpq(0) if known.mask == NIL or any(scaled.monomial(last)) else scaled.coefficient(last)
        return f"{scaled - slack} {known.mask == NIL}", slack

    def cleared(self, term: Node, mask: int) -> Known | None:
        """A term of known sign, times whatever positive factors make it a polynomial.

        None if it is constant.
        """
        ratio, factors = self.normal.number(term), [term]
        if not ratio.bottom.is_one():
            for factor, power in self.ring.factors(ratio.bottom)[1]:
                node = self.ring.polynomial_term(factor)
                sign = POSITIVE if mask == NIL or power % 2 == 0 else self.strict_sign(node)
                factors += [
                    call("pow", node, num(power + (not sign))),
                    *([MINUS_ONE] if sign == NEGATIVE else []),
                ]
                if mask != NIL and not within(self.proof.context.signs.of(node), REAL):
                    return None
            ratio = self.normal.reduced(reduce(Ratio.__mul__, map(self.normal.number, factors)))
        if not ratio.bottom.is_one() or ratio.top.is_constant():
            return None
        for atom in self.ring.atoms_of(
            ratio.top.term_content()
        ):  # a common factor such as sqrt(2) only costs
            if not atom.free and self.mask_of(atom) == POSITIVE:
                factors.append(call("inv", atom))
                ratio *= self.ring.atom(atom) ** -1
        return Known(ratio.top, mask, tuple(factors))

    def strict_sign(self, node: Node) -> int:
        """POSITIVE or NEGATIVE if a nonzero term can be shown to be, and otherwise 0."""
        mask = self.proof.context.signs.of(node)
        if mask in (POSITIVE, NEGATIVE):
            return mask
        if self.proof.effort > Effort.LIGHT and within(mask, REAL):
            for order, sign in ((">", POSITIVE), ("<", NEGATIVE)):
                if self.proof.show(says(order, node, ZERO), Effort.LIGHT):
                    return sign
        return 0

    def times(self, *parts: Known) -> Known | None:
        """Their product, unless the square of a root brings a denominator back."""
        ratio = self.normal.reduced(
            reduce(Ratio.__mul__, (self.ring.whole(part.polynomial) for part in parts))
        )
        mask = reduce(masks.times, (part.mask for part in parts))
        factors = tuple(factor for part in parts for factor in part.factors)
        return Known(ratio.top, mask, factors) if ratio.bottom.is_one() else None

    def atom(self, atom: Node) -> Known:
        """The atom, or its negative if that is the nonnegative one. Its mask may be any."""
        mask, polynomial = self.mask_of(atom), self.ring.atom(atom).top
        if within(mask, NONPOSITIVE) and mask != NIL:
            return Known(-polynomial, masks.times(NEGATIVE, mask), (MINUS_ONE, atom))
        return Known(polynomial, mask, (atom,))

    def mask_of(self, atom: Node) -> int:
        if atom not in self._atom_masks:
            self._atom_masks[atom] = self.proof.context.signs.of(atom)
        return self._atom_masks[atom]

    def mask_of_monomial(self, monomial: Monomial) -> int:
        return reduce(masks.times, (masks.power(self.mask_of(atom), n) for atom, n in monomial), POSITIVE)

    def signed_atoms(self, knowns: Iterable[Known]) -> list[Known]:
        atoms = map(self.atom, self.ring.atoms_of(*(known.polynomial for known in knowns)))
        return [atom for atom in atoms if within(atom.mask, NONNEGATIVE)]

    def coefficients(self, polynomial: Polynomial) -> dict[Monomial, fmpq]:
        return dict(self.ring.monomials(polynomial))

    def connected(self, knowns: Sequence[Known], seeds: Iterable[Node]) -> list[Known]:
        """Those that a chain of shared atoms ties to these atoms. A root is tied to what stands under it."""
        reached = set(self._with_radicands(seeds))
        atoms = [self._with_radicands(self.ring.atoms_of(known.polynomial)) for known in knowns]
        chosen = [False] * len(knowns)
        while new := [i for i, own in enumerate(atoms) if not chosen[i] and not reached.isdisjoint(own)]:
            for i in new:
                chosen[i] = True
                reached.update(atoms[i])
        return self._without_idle([known for known, kept in zip(knowns, chosen, strict=True) if kept])

    def _without_idle(self, knowns: list[Known]) -> list[Known]:
        """Drop the hypotheses that some atom can meet all by itself. The last relation always stays."""
        while knowns:
            homes: dict[Node, list[Known]] = {}
            for known in knowns:
                for atom in self.ring.atoms_of(known.polynomial):
                    homes.setdefault(atom, []).append(known)
            fixed = {*self.radicands(knowns), *self.ring.atoms_of(knowns[-1].polynomial)}
            free = (atom for atom in homes if atom.op in ("term", "sym") and atom not in fixed)
            idle = next((homes[atom] for atom in free if self._can_meet(atom, homes[atom])), None)
            if idle is None:
                break
            knowns = [known for known in knowns if all(known is not other for other in idle)]
        return knowns

    def _can_meet(self, atom: Node, knowns: Sequence[Known]) -> bool:
        """Whether it solves their one equation, or meets all the orders by going far enough one way."""
        slopes = [
            divmod(self.ring.current(known.polynomial), self.ring.atom(atom).top)[0] for known in knowns
        ]
        if atom in self.ring.atoms_of(*slopes):
            return False
        signs = {self.proof.context.signs.of_ratio(self.ring.whole(slope)) for slope in slopes}
        if signs not in ({POSITIVE}, {NEGATIVE}):
            return False
        if any(known.mask == NIL for known in knowns):
            return len(knowns) == 1 and self.mask_of(atom) == REAL
        return within(signs.pop(), self.mask_of(atom))

    def radicands(self, knowns: Iterable[Known]) -> list[Node]:
        """The atoms that stand under the roots in these."""
        roots = [
            atom
            for known in knowns
            for atom in self.ring.atoms_of(known.polynomial)
            if atom in self.ring.roots
        ]
        return self._with_radicands(
            x for root in roots for x in self.normal.number(self.ring.roots[root][1]).atoms()
        )

    def _with_radicands(self, atoms: Iterable[Node]) -> list[Node]:
        found = list(atoms)
        for atom in found:
            if atom in self.ring.roots:
                found += [x for x in self.normal.number(self.ring.roots[atom][1]).atoms() if x not in found]
        return found


def by_contradiction(proof: Proof, claim: Node, refute: Tactic) -> None:
    """Show an order, a `!=` or False by a tactic for False, and an equation of reals as two orders.

    The tactic is given the claim, whose negation is then the newest fact.
    """

    def closed(inner: Proof, _: Node) -> None:
        if not inner.holds(FALSE):
            refute(inner, claim)

    if claim is FALSE:
        refute(proof, claim)
    elif claim.op != "==":
        proof.step("contradict", claim, by=[closed])
    else:
        for order in (says(op, *claim.args) for op in ("<=", ">=")):
            if not (
                proof.holds(order)
                or proof.attempt(order, lambda inner, goal: by_contradiction(inner, goal, refute))
            ):
                raise Stuck
