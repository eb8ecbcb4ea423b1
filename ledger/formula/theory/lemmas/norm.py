"""The operator norm, and how it bounds the Euclidean and Frobenius norms."""

from ledger.formula.theory.lemmas import lemma

_ONE = "m n: size; A: matrix(m, n)"

# fmt: off
LEMMAS = (
    lemma("norm.triangle", "x y: array", "norm(x + y) <= norm(x) + norm(y)"),
    lemma("norm.multiple", "x: array; c: real", "norm(c*x) == Abs(c)*norm(x)"),
    lemma("norm.inner-product", "x y: array", "Abs(dot(x, y)) <= norm(x)*norm(y)"),
    lemma("norm.image", f"{_ONE}; x: vector(n)", "norm(A @ x) <= opnorm(A)*norm(x)"),
    lemma("norm.product", f"{_ONE}; k: size; B: matrix(n, k)", "opnorm(A @ B) <= opnorm(A)*opnorm(B)",
          "norm(A @ B) <= opnorm(A)*norm(B)", "norm(A @ B) <= norm(A)*opnorm(B)"),
    lemma("norm.outer", "m n: size; x: vector(m); y: vector(n)", "opnorm(outer(x, y)) == norm(x)*norm(y)",
          "norm(outer(x, y)) == norm(x)*norm(y)"),
    lemma("norm.operator-triangle", f"{_ONE}; B: matrix(m, n)", "opnorm(A + B) <= opnorm(A) + opnorm(B)"),
    lemma("norm.operator-multiple", f"{_ONE}; c: real", "opnorm(c*A) == Abs(c)*opnorm(A)"),
    lemma("norm.operator-transpose", _ONE, "opnorm(A.T) == opnorm(A)"),
    lemma("norm.operator-identity", "n: size", "opnorm(eye(n)) == 1"),
    lemma("norm.operator-power", "n: size; A: matrix(n, n); k: natural; c: real", "opnorm(A**k) <= c**k",
          given="opnorm(A) <= c"),
    lemma("norm.frobenius", _ONE, "opnorm(A) <= norm(A)"),
)
# fmt: on
