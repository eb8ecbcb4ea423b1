"""Determinants."""

from ledger.formula.theory.lemmas import lemma

_ONE = "n: size; A: matrix(n, n)"

# fmt: off
LEMMAS = (
    lemma("determinant.product", "n: size; A B: matrix(n, n)", "det(A @ B) == det(A)*det(B)"),
    lemma("determinant.transpose", _ONE, "det(A.T) == det(A)"),
    lemma("determinant.multiple", f"{_ONE}; c: real", "det(c*A) == c**n*det(A)"),
    lemma("determinant.identity", "n: size", "det(eye(n)) == 1"),
    lemma("determinant.inverse", "n: size; A: invertible(n)", "det(inv(A)) == 1/det(A)"),
    lemma("determinant.power", f"{_ONE}; p: real", "det(A**p) == det(A)**p",
          given="integer(p) or A >> 0; p >= 0 or det(A) != 0"),
    lemma("determinant.rank-one", "n: size; x y: vector(n)", "det(eye(n) + outer(x, y)) == 1 + dot(x, y)"),
    lemma("determinant.triangular", "m n: size; A: matrix(m, m); B: matrix(m, n); D: matrix(n, n)",
          "det(block([[A, B], [zeros(n, m), D]])) == det(A)*det(D)",
          "det(block([[A, zeros(m, n)], [B.T, D]])) == det(A)*det(D)"),
    lemma("determinant.one-row", "A: matrix(1, 1)", "det(A) == A[1, 1]"),
    lemma("determinant.two-rows", "A: matrix(2, 2)", "det(A) == A[1, 1]*A[2, 2] - A[1, 2]*A[2, 1]"),
    lemma("determinant.three-rows", "A: matrix(3, 3)",
          "det(A) == A[1, 1]*(A[2, 2]*A[3, 3] - A[2, 3]*A[3, 2])"
          " - A[1, 2]*(A[2, 1]*A[3, 3] - A[2, 3]*A[3, 1])"
          " + A[1, 3]*(A[2, 1]*A[3, 2] - A[2, 2]*A[3, 1])"),
    lemma("determinant.logarithm", _ONE, "log(det(A)) <= trace(A) - n", given="A >> 0; det(A) > 0"),
    lemma("determinant.singular", _ONE, "A @ lowest(A.T @ A) == 0", given="det(A) == 0"),
)
# fmt: on
