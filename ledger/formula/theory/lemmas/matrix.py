"""Inverses, blocks, powers and entries."""

from ledger.formula.theory.lemmas import lemma

_SQUARE = "n: size; A: matrix(n, n)"
_ROW = "1 <= i <= n"
_P, _Q = "first_part(m, n)", "last_part(m, n)"

# fmt: off
LEMMAS = (
    lemma("matrix.inverse", "n: size; A: invertible(n)", "A @ inv(A) == eye(n)", "inv(A) @ A == eye(n)"),
    lemma("matrix.blocks", "m n: size", f"{_P}.T @ {_P} == eye(m)", f"{_Q}.T @ {_Q} == eye(n)",
          f"{_P}.T @ {_Q} == 0", f"{_P} @ {_P}.T + {_Q} @ {_Q}.T == eye(m + n)"),
    lemma("matrix.whole-powers", f"{_SQUARE}; p q: integer", "A**p @ A**q == A**(p + q)",
          given="(p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix.powers-commute", f"{_SQUARE}; p q: integer", "A**p @ A**q == A**q @ A**p",
          given="(p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix.real-powers", f"{_SQUARE}; p q: real", "A**p @ A**q == A**(p + q)",
          given="A >> 0; (p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix.unit-vectors", "n: size", "eye(n) == Sum(outer(basis(n, i), basis(n, i)), (i, 1, n))"),
    lemma("matrix.entry-of-ones", "n: size; i: integer", "ones(n)[i] == 1", given=_ROW),
    lemma("matrix.entrywise-vectors", "n: size; x y: vector(n); i: integer", "hadamard(x, y)[i] == x[i]*y[i]",
          given=_ROW),
    lemma("matrix.entrywise-matrices", "m n: size; x y: matrix(n, m); i j: integer",
          "hadamard(x, y)[i, j] == x[i, j]*y[i, j]", given=f"{_ROW}; 1 <= j <= m"),
    lemma("matrix.diagonal-of", "n: size; x: matrix(n, n); i: integer", "diag(x)[i] == x[i, i]", given=_ROW),
    lemma("matrix.on-the-diagonal", "n: size; x: vector(n); i: integer", "diag(x)[i, i] == x[i]", given=_ROW),
    lemma("matrix.off-the-diagonal", "n: size; x: vector(n); i j: integer", "diag(x)[i, j] == 0",
          given=f"{_ROW}; 1 <= j <= n; i != j"),
    lemma("matrix.diagonals-commute", "n: size; x y: vector(n)", "diag(x) @ diag(y) == diag(hadamard(x, y))",
          "diag(y) @ diag(x) == diag(hadamard(x, y))"),
    lemma("matrix.diagonal-times", "n: size; x y: vector(n)", "diag(x) @ y == hadamard(x, y)"),
    lemma("matrix.ones", "n: size", "dot(ones(n), ones(n)) == n"),
    lemma("matrix.all-ones", "m n: size", "ones(m, n) == outer(ones(m), ones(n))"),
)
# fmt: on
