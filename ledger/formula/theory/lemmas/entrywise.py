"""The Hadamard product of vectors."""

from ledger.formula.theory.lemmas import lemma

# fmt: off
LEMMAS = (
    lemma("entrywise.adjoint", "n: size; x y z: vector(n)",
          "dot(hadamard(x, y), z) == dot(x, hadamard(y, z))"),
)
# fmt: on
