"""Real powers of a semidefinite matrix (Higham, Functions of Matrices, chapters 1 and 3)."""

from ledger.formula.theory.lemmas import lemma

_EIGENVECTORS = "n: size; A: pd(n); H: matrix(n, n); x y: vector(n); s t: positive; p: real"
_SLOPE, _RANK_ONE = "dot(x, power_slope(A, p, H) @ y)", "power_slope(A, p, outer(x, y))"

# fmt: off
LEMMAS = (
    lemma("matrix_power.conjugate", "n: size; A U: matrix(n, n); p: real",
          "(U @ A @ U.T)**p == U @ A**p @ U.T",
          given="U.T @ U == eye(n); A >> 0; p >= 0 or det(A) != 0"),
    lemma("matrix_power.iterated", "n: size; A: matrix(n, n); p q: real", "(A**q)**p == A**(q*p)",
          given="A >> 0; (p >= 0 and q >= 0) or det(A) != 0"),
    lemma("matrix_power.trace", "n: size; A: matrix(n, n); p: real", "trace(A**p) > 0",
          given="A >> 0; det(A) != 0"),
    lemma("matrix_power.daleckii-krein", _EIGENVECTORS,
          f"{_SLOPE} == (s**p - t**p)/(s - t)*dot(x, H @ y)",
          f"{_RANK_ONE} == (s**p - t**p)/(s - t)*outer(x, y)",
          given="A @ x == s*x; A @ y == t*y; s != t"),
    lemma("matrix_power.daleckii-krein-tied", _EIGENVECTORS,
          f"{_SLOPE} == p*s**(p - 1)*dot(x, H @ y)",
          f"{_RANK_ONE} == p*s**(p - 1)*outer(x, y)",
          given="A @ x == s*x; A @ y == t*y; s == t"),
)
# fmt: on
