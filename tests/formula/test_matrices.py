"""Statements on matrices of every size are proved by the kernel, and their false twins are not."""

import pytest

from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import prove
from ledger.formula.theory.lemmas import lemma

SQUARE, SYMMETRIC, DEFINITE = (f"A B: {kind}" for kind in ("matrix(n, n)", "symmetric(n)", "pd(n)"))
WIDE, UPDATE = "X Y: matrix(m, n); r: positive", "A: invertible(n); u v: vector(n)"
BETWEEN = "H: symmetric(n); mu L: positive; k: natural; x: vector(n) | H >> mu*eye(n); H << L*eye(n)"
BLOCKS = "A: pd(m); B: matrix(m, n); C: symmetric(n)"

# Symbols and hypotheses, a true formula, and the change to it that makes it false
# fmt: off
TWINS = {
    "push through": (WIDE, "inv(Y.T @ Y + r*eye(n)) @ Y.T == Y.T @ inv(Y @ Y.T + r*eye(m))", "== Y", "== X"),
    "rank-one inverse": (f"{UPDATE} | 1 + dot(v, inv(A) @ u) != 0",
                         "inv(A + outer(u, v)) @ u == inv(A) @ u/(1 + dot(v, inv(A) @ u))",
                         "inv(A) @ u/", "u/"),
    "skew": ("S: matrix(n, n) | S.T == -S", "inv(eye(n) + S).T @ (eye(n) - S) == eye(n)", "- S", "+ S"),
    "one-sided inverse": (f"{SQUARE} | A @ B == eye(n)", "B @ A == eye(n)", "B @", "B.T @"),
    "traces by rotation": (WIDE,
                           "r*trace(inv(X @ X.T + r*eye(m))) - r*trace(inv(X.T @ X + r*eye(n))) == m - n",
                           "m - n", "n - m"),
    "eigenvectors": ("A: symmetric(n); u v: vector(n) | A @ u == u; A @ v == 2*v", "dot(u, v) == 0",
                     "v)", "u)"),
    "roots": (DEFINITE, "A**(-1/2) @ A @ A**(-1/2) == eye(n)", "@ A @", "@ B @"),
    "diagonals": ("C D: diagonal(n); A: symmetric(n)", "C @ D == D @ C", "D", "A"),
    "null vector": ("A: matrix(n, n) | opnorm(A) < 1", "det(eye(n) - A) != 0", "- A", "- 2*A"),
    "full rank": ("X: matrix(m, n); S: pd(m) | det(X.T @ X) != 0", "det(X.T @ S @ X) > 0",
                  "X.T @ S @ X", "X @ X.T"),
    "determinant lemma": (UPDATE, "det(A + outer(u, v)) == det(A)*(1 + dot(v, inv(A) @ u))",
                          "inv(A)", "inv(A.T)"),
    "Sylvester": (WIDE, "det(eye(m) + X @ Y.T) == det(eye(n) + Y.T @ X)", "+ Y.T", "- Y.T"),
    "Schur determinant": (BLOCKS, "det(block([[A, B], [B.T, C]])) == det(A)*det(C - B.T @ inv(A) @ B)",
                          "C -", "C +"),
    "similarity": ("P: invertible(n); A: matrix(n, n); t: real",
                   "det(t*eye(n) - inv(P) @ A @ P) == det(t*eye(n) - A)", "inv(P)", "P.T"),
    "larger determinant": ("A: pd(n); B: psd(n)", "det(A + B) >= det(A)", "det(A)", "2*det(A)"),
    "Gaussian divergence": (DEFINITE, "log(det(A)) - log(det(B)) <= trace(inv(B) @ A) - n", "<=", "<"),
    "two by two": ("A: matrix(2, 2)", "A @ A == trace(A)*A - det(A)*eye(2)", "- det", "+ det"),
    "small inverse": ("A: invertible(2)", "trace(inv(A)) == trace(A)/det(A)", "/", "*"),
    "small products": ("x y: vector(2)", "det(diag(hadamard(x, y))) == x[1]*x[2]*y[1]*y[2]", "y[2]", "y[1]"),
    "Young": (WIDE, "X.T @ Y + Y.T @ X << r*X.T @ X + Y.T @ Y/r", "/r", "*r"),
    "Schur complement": (f"{BLOCKS} | block([[A, B], [B.T, C]]) >> 0", "C >> B.T @ inv(A) @ B",
                         "inv(A)", "A"),
    "harmonic mean": (DEFINITE, "inv(A) + inv(B) >> 4*inv(A + B)", "4*", "5*"),
    "parallel sum": (DEFINITE, "inv(inv(A) + inv(B)) << A", "<< A", "<< A/2"),
    "traces of squares": (SYMMETRIC, "trace(A @ B @ A @ B) <= trace(A @ A @ B @ B)", "<=", ">="),
    "weighted Cauchy-Schwarz": ("A: pd(n); x y: vector(n)",
                                "dot(x, y)**2 <= dot(x, A @ x)*dot(y, inv(A) @ y)",
                                "inv(A)", "A"),
    "Weyl": (SYMMETRIC, "lambda_min(A + B) <= lambda_min(A) + lambda_max(B)", "max", "min"),
    "shared eigenvector": ("A: psd(n); r: positive", "opnorm(inv(A + r*eye(n))) <= 1/r", "1/r", "1/(2*r)"),
    "contraction": (BETWEEN, "norm(x - H @ x/L) <= (1 - mu/L)*norm(x)", "- mu", "- 2*mu"),
    "iterated contraction": (BETWEEN, "opnorm((eye(n) - H/L)**k) <= (1 - mu/L)**k",
                             "mu/L)**k", "mu/L)**(2*k)"),
    "perturbed product": (WIDE, "opnorm(X.T @ X - Y.T @ Y) <= (opnorm(X) + opnorm(Y))*opnorm(X - Y)",
                          "opnorm(X) + ", ""),
    "Frobenius": (SQUARE, "norm(A @ B) <= opnorm(A)*norm(B)", "*norm", "*opnorm"),
    "least squares": ("X: matrix(m, n); y: vector(m); w: vector(n)",
                      "Gradient(norm(X @ w - y)**2, w) == 2*X.T @ (X @ w - y)", "2*X", "X"),
    "gradient in a matrix": (UPDATE, "Gradient(dot(u, inv(A) @ v), A) == -inv(A).T @ outer(u, v) @ inv(A).T",
                             "outer(u, v)", "outer(v, u)"),
    "second derivative": ("A: pd(n); H: symmetric(n)", "Subs(Derivative(log(det(A + t*H)), t, 2), t, 0) <= 0",
                          "<=", "<"),
}
# fmt: on


def is_proved(setting, formula):
    symbols, _, given = setting.partition("|")
    kinds = {"m": "size", "n": "size", **lemma("", symbols.strip()).kinds}
    statement = parse(formula, kinds, given=[text for text in given.split(";") if text])
    return all(prove(statement, thorough=False).proved)


@pytest.mark.parametrize(("setting", "formula", "old", "new"), TWINS.values(), ids=TWINS)
def test_a_statement_is_proved_and_its_false_twin_is_not(setting, formula, old, new):
    assert is_proved(setting, formula)
    assert not is_proved(setting, formula.replace(old, new))


@pytest.mark.parametrize(
    ("setting", "formula"),
    [
        ("x: vector(n)", "Gradient(norm(x), x) == Gradient(norm(x), x)"),
        ("x: vector(n)", "Gradient(norm(x)**(-2), x) == Gradient(norm(x)**(-2), x)"),
        ("A: psd(n)", "A @ inv(A) == eye(n)"),
        ("A: symmetric(n)", "A**(1/2) @ A**(1/2) == A"),
        (SQUARE, "lambda_min(A) <= opnorm(A)"),
        ("X: matrix(m, n); Y: matrix(n, m) | Y @ X == eye(n)", "X @ Y == eye(m)"),
    ],
)
def test_what_may_have_no_value_or_no_inverse_is_not_proved(setting, formula):
    assert not is_proved(setting, formula)
