"""Inverses, blocks, powers and entries."""

from ledger.formula.theory.lemmas import lemma

_SQUARE = "n: size; A: matrix(n, n)"
_P, _Q = "first_part(m, n)", "last_part(m, n)"

# fmt: off
LEMMAS = (
    lemma("matrix.inverse", "n: size; A: invertible(n)", "A @ inv(A) == eye(n)", "inv(A) @ A == eye(n)"),
    lemma("matrix.blocks", "m n: size", f"{_P}.T @ {_P} == eye(m)", f"{_Q}.T @ {_Q} == eye(n)",
          f"{_P}.T @ {_Q} == 0", f"{_P} @ {_P}.T + {_Q} @ {_Q}.T == eye(m + n)"),
    lemma("matrix.whole-powers", f"{_SQUARE}; p q: integer", "A**p @ A**q == A**(p + q)",
          given="(p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix.real-powers", f"{_SQUARE}; p q: real", "A**p @ A**q == A**(p + q)",
          given="A >> 0; (p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix.ones", "n: size", "dot(ones(n), ones(n)) == n"),
    lemma("matrix.all-ones", "m n: size", "ones(m, n) == outer(ones(m), ones(n))"),
)
# fmt: on
