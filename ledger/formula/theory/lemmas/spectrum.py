"""Extreme eigenvalues, and their eigenvectors."""

from ledger.formula.theory.lemmas import lemma

_SYMMETRIC, _EIGEN = "n: size; A: symmetric(n)", "n: size; A: matrix(n, n); x: vector(n); c: real"
_SHARED = "lowest_with(A, B)"

# fmt: off
LEMMAS = (
    lemma("spectrum.unit", _SYMMETRIC, "dot(lowest(A), lowest(A)) == 1"),
    lemma("spectrum.eigenvector", _SYMMETRIC, "A @ lowest(A) == lambda_min(A)*lowest(A)"),
    lemma("spectrum.shared-eigenvector", "n: size; A B: symmetric(n)", f"dot({_SHARED}, {_SHARED}) == 1",
          f"A @ {_SHARED} == lambda_min(A)*{_SHARED}",
          f"B @ {_SHARED} == dot({_SHARED}, B @ {_SHARED})*{_SHARED}", given="A @ B == B @ A"),
    lemma("spectrum.least", _SYMMETRIC, "A >> lambda_min(A)*eye(n)"),
    lemma("spectrum.semidefinite", _SYMMETRIC, "A >> 0", given="lambda_min(A) >= 0"),
    lemma("spectrum.nonnegative", "n: size; A: matrix(n, n)", "lambda_min(A) >= 0", "lambda_max(A) >= 0",
          given="A >> 0"),
    lemma("spectrum.trace", "n: size; A: matrix(n, n)", "trace(A)*eye(n) >> A", given="A >> 0"),
    lemma("spectrum.inverse", _EIGEN, "c != 0", "inv(A) @ x == x/c",
          given="A @ x == c*x; dot(x, x) > 0; det(A) != 0"),
    lemma("spectrum.power", f"{_EIGEN}; p: real", "A**p @ x == c**p*x",
          given="A @ x == c*x; dot(x, x) > 0; integer(p) or A >> 0; p >= 0 or det(A) != 0"),
    lemma("spectrum.singular-value", "m n: size; A: matrix(m, n)", "lambda_min(-A.T @ A) == -opnorm(A)**2",
          "lambda_min(-A @ A.T) == -opnorm(A)**2"),
    lemma("spectrum.within-radius", "n: size; A: matrix(n, n)", "opnorm(A)*eye(n) >> (A + A.T)/2",
          "(A + A.T)/2 >> -opnorm(A)*eye(n)"),
    lemma("spectrum.radius", _SYMMETRIC, "lambda_min(A) == -opnorm(A) or lambda_min(-A) == -opnorm(A)"),
)
# fmt: on
