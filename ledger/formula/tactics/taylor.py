"""Orders of growth near a finite point."""

from ledger.formula.language.terms import Node
from ledger.formula.tactics.proof import Proof


def by_taylor(proof: Proof, claim: Node) -> None:
    """The kernel asks for each derivative that has to vanish, and those are side conditions."""
    proof.step("taylor", claim)
