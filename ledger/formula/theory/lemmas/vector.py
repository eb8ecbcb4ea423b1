"""Inner products, of vectors or of matrices."""

from ledger.formula.theory.lemmas import lemma

LEMMAS = (lemma("vector.definite", "x: array", "x == 0", given="dot(x, x) <= 0"),)
