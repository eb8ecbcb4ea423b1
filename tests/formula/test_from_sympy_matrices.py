"""Equality of SymPy's matrix expressions is decided for every size."""

import pytest
import sympy
from sympy import BlockMatrix, Determinant, Identity, MatrixSymbol, Trace, ZeroMatrix

from ledger.check.expressions import equal_expressions
from ledger.check.finding import Finding
from ledger.formula.from_sympy_matrices import decide_matrices_equal

m, n, t = sympy.symbols("m n t")
i, j = sympy.symbols("i j", integer=True)
A, B = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n)
X, Y = MatrixSymbol("X", m, n), MatrixSymbol("Y", n, m)
u, v, row = MatrixSymbol("u", n, 1), MatrixSymbol("v", n, 1), MatrixSymbol("row", 1, n)
P, ONE = MatrixSymbol("P", 2, 2), Identity(n)
SWAP = sympy.ImmutableMatrix([[0, 1], [1, 0]])
UPPER = BlockMatrix([[A, Y], [ZeroMatrix(m, n), Identity(m)]])

# A side, one that equals it, and one that does not.
CASES = {
    "inner product": (u.T * v, v.T * u, u.T * u),
    "bilinear form": (u.T * A * v, v.T * A.T * u, v.T * A * u),
    "row": (row * u * row, u.T * row.T * row, row * row.T * u.T),
    "one by one": (u.T * v, Trace(u * v.T), Trace(u * u.T)),
    "trace": (Trace(X * Y), Trace(Y * X), Trace(X * X.T)),
    "resolvent": (A.I - B.I, A.I * (B - A) * B.I, A.I * B.I * (B - A)),
    "push through": (
        (t * Identity(m) + X * Y).I * X,
        X * (t * ONE + Y * X).I,
        X * (ONE + t * Y * X).I,
    ),
    "rank one": (
        (A + u * v.T).I,
        A.I - A.I * u * (Identity(1) + v.T * A.I * u).I * v.T * A.I,
        A.I - A.I * u * (Identity(1) + u.T * A.I * v).I * v.T * A.I,
    ),
    "determinant": (Determinant(t * A * B), t**n * Determinant(A) * Determinant(B), t * Determinant(A * B)),
    "blocks": (Determinant(UPPER), Determinant(A), Trace(A)),
    "entry": ((u * v.T)[i, j], u[i, 0] * v[j, 0], u[j, 0] * v[i, 0]),
    "fixed size": (P * P, Trace(P) * P - Determinant(P) * Identity(2), Trace(P) * P),
    "explicit": (Trace(sympy.MatMul(SWAP, P)), P[0, 1] + P[1, 0], P[0, 0] + P[1, 1]),
}


@pytest.mark.parametrize(("side", "equal", "other"), CASES.values(), ids=CASES)
def test_an_identity_is_proved_and_its_false_twin_is_refuted(side, equal, other):
    assert decide_matrices_equal(side, equal).grade == "exact"
    assert decide_matrices_equal(side, other).outcome == "refuted"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sympy.Adjoint(A), A.T),
        (sympy.conjugate(A[0, 0]), A[0, 0]),
        (sympy.Abs(Trace(A)) ** 2, Trace(A) ** 2),
        (sympy.conjugate(t) * A, t * A),
        (sympy.I * A, sympy.I * B),
        (sympy.sqrt(Trace(A * A.T) ** 2), Trace(A * A.T)),
    ],
    ids=str,
)
def test_what_is_true_of_real_matrices_alone_does_not_pass(left, right):
    assert equal_expressions(left, right, Finding("passed")).outcome != "passed"


def test_unlike_shapes_are_named():
    assert "(n, 1) and (1, n)" in decide_matrices_equal(u, u.T).message
