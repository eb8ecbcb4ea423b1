"""Extreme eigenvalues and the operator norm."""

from ledger.formula.theory.lemmas import lemma

_SYMMETRIC = "n: size; A: symmetric(n)"

# fmt: off
LEMMAS = (
    lemma("spectrum.unit", _SYMMETRIC, "dot(lowest(A), lowest(A)) == 1"),
    lemma("spectrum.eigenvector", _SYMMETRIC, "A @ lowest(A) == lambda_min(A)*lowest(A)"),
    lemma("spectrum.least", _SYMMETRIC, "A >> lambda_min(A)*eye(n)"),
    lemma("spectrum.semidefinite", _SYMMETRIC, "A >> 0", given="lambda_min(A) >= 0"),
)
# fmt: on
