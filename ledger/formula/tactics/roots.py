"""Get rid of a square root by isolating it and squaring."""

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.masks import NONNEGATIVE, NONPOSITIVE, within
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import ZERO, Node, says, walk
from ledger.formula.tactics.logic import either_way
from ledger.formula.tactics.proof import Effort, Proof, Stuck


def by_squaring(proof: Proof, claim: Node) -> None:
    """a <= b follows from a**2 <= b**2 and b >= 0, where a is the part with some root, or the rest."""
    proof.ensure_value(claim)
    if claim.op == "==":
        proof.need(*(says(order, *claim.args) for order in ("<=", ">=")))
        return
    normal, signs = proof.context.normal, proof.context.signs
    ring, whole = normal.ring, normal.number(gap(claim))
    roots = [
        atom for atom in ring.atoms_of(whole.top) if _varies(atom) and ring.roots.get(atom, (0,))[0] == 2
    ]
    for root in sorted(roots, key=lambda atom: -len(repr(atom)))[:2]:
        multiple, rest = divmod(ring.current(whole.top), ring.atom(root).top)
        with_root, without = (
            ring.quotient(part, whole.bottom) for part in (ring.product(multiple, ring.atom(root).top), rest)
        )
        mask = signs.of_ratio(with_root)
        if within(mask, NONPOSITIVE):
            small, large = (-with_root).term(), without.term()
        elif within(mask, NONNEGATIVE):
            small, large = (-without).term(), with_root.term()
        else:
            continue
        order = "<=" if "=" in claim.op else "<"

        def squared(
            case: Proof, _: Node, small: Node = small, large: Node = large, order: str = order
        ) -> None:
            case.need(says(">=", large, ZERO), build(f"a**2 {order} b**2", a=small, b=large))
            case.lemma("order.squares" if order == "<=" else "order.squares-strictly", a=small, b=large)

        def by_sign(inner: Proof, goal: Node, small: Node = small) -> None:
            if inner.show(says(">=", small, ZERO), Effort.LIGHT):
                squared(inner, goal)
            else:
                either_way(inner, goal, says(">=", small, ZERO), squared)

        if proof.attempt(claim, by_sign):
            return
    raise Stuck


def _varies(root: Node) -> bool:
    return bool(root.free) or any(part.op == "mean" for part in walk(root))
