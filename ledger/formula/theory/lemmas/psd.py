"""Positive semidefinite matrices."""

from ledger.formula.theory.lemmas import lemma

_ONE, _TWO = "n: size; A: matrix(n, n)", "n: size; A B: matrix(n, n)"

# fmt: off
LEMMAS = (
    lemma("psd.symmetric", _ONE, "A.T == A", given="A >> 0"),
    lemma("psd.form", f"{_ONE}; x: vector(n)", "dot(x, A @ x) >= 0", given="A >> 0"),
    lemma("psd.null", f"{_ONE}; x: vector(n)", "A @ x == 0", given="A >> 0; dot(x, A @ x) <= 0"),
    lemma("psd.equal", _TWO, "A >> 0", given="B >> 0; A == B"),
    lemma("psd.identity", "n: size", "eye(n) >> 0"),
    lemma("psd.outer", "n: size; x: vector(n)", "outer(x, x) >> 0"),
    lemma("psd.sum", _TWO, "A + B >> 0", given="A >> 0; B >> 0"),
    lemma("psd.multiple", f"{_ONE}; c: real", "c*A >> 0", given="A >> 0; c >= 0"),
    lemma("psd.congruence", f"{_ONE}; m: size; X: matrix(n, m)", "X.T @ A @ X >> 0", given="A >> 0"),
    lemma("psd.inverse", _ONE, "inv(A) >> 0", given="A >> 0; det(A) != 0"),
    lemma("psd.power", f"{_ONE}; p: real", "A**p >> 0", given="A >> 0; p >= 0 or det(A) != 0"),
    lemma("psd.hadamard", _TWO, "hadamard(A, B) >> 0", given="A >> 0; B >> 0"),
    lemma("psd.trace", _TWO, "trace(A @ B) >= 0", given="A >> 0; B >> 0"),
    lemma("psd.cauchy-schwarz", f"{_ONE}; x y: vector(n)", "dot(x, A @ y)**2 <= dot(x, A @ x)*dot(y, A @ y)",
          given="A >> 0"),
    lemma("psd.trace-cauchy-schwarz", f"{_ONE}; m: size; B: matrix(m, m); X Y: matrix(n, m)",
          "dot(X, A @ Y @ B)**2 <= dot(X, A @ X @ B)*dot(Y, A @ Y @ B)", given="A >> 0; B >> 0"),
    lemma("psd.determinant", _ONE, "det(A) >= 0", given="A >> 0"),
    lemma("psd.larger-determinant", _TWO, "det(A) >= det(B)", given="A >> B; B >> 0"),
)
# fmt: on
