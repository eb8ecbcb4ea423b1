"""The operations on vectors, matrices, functions and random variables. Adding one is adding one row."""

from typing import NamedTuple


class Operation(NamedTuple):
    """One row. Its formulas are in the formula language, over the signature's parameters.

    `shapes` lists what it takes and gives. `[m n]` is a matrix, `[n]` a vector, `[]` a number, `f[n m]` a
    function, `s[n]` a sequence and `?` a proposition. A letter stands for the same size throughout, and `*`
    for any number of sizes.
    """

    signature: str
    shapes: tuple[str, ...]
    tex: str = ""  # with #0, #1, ... for the arguments
    means: str = ""  # its definition, if it has one
    domain: str = ""  # exactly where it has a value, if its arguments have
    linear: bool = False  # in each of its arguments
    slope: str = ""  # its derivative as the last argument moves along `h`
    smooth: str = ""  # an open condition, under which `slope` holds
    internal: bool = False  # lemmas name it, and formulas do not

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameters(self) -> list[str]:
        return self.signature.partition("(")[2].rstrip(")").split(", ")


_SQUARE_TO_NUMBER, _SQUARE = ("[n n] -> []",), ("[n n] -> [n n]",)
_SYMMETRIC = "A.T == A"

O = Operation  # noqa: E741
# fmt: off
_ROWS = (
    # Written with operators
    O("scale(c, A)", ("[], [n] -> [n]", "[], [m n] -> [m n]"), domain="real(c)", linear=True, internal=True),
    O("matmul(A, B)", ("[m n], [n k] -> [m k]", "[m n], [n] -> [m]"), linear=True, internal=True),
    O("transpose(A)", ("[m n] -> [n m]",), linear=True, internal=True),
    O("matrix_power(A, p)", ("[n n], [] -> [n n]",), internal=True,
      domain="real(p) and (integer(p) or A >> 0) and (p >= 0 or det(A) != 0)"),
    # The derivative of A**p along h, if h is symmetric. It is linear in h.
    O("power_slope(A, p, h)", ("[n n], [], [n n] -> [n n]",), internal=True,
      tex=r"\mathrm{D}\left({#0}^{#1}\right)\left[#2\right]", domain="real(p) and A >> 0 and det(A) != 0"),
    O("term(a, k)", ("s[*], [] -> [*]",), domain="integer(k) and k >= 0", internal=True),
    O("apply(f, x)", ("f[n *], [n] -> [*]",), internal=True),
    # Vectors and matrices
    O("dot(x, y)", ("[n], [n] -> []", "[m n], [m n] -> []"), r"\left\langle #0, #1\right\rangle",
      linear=True),
    O("norm(x)", ("[n] -> []", "[m n] -> []"), r"\left\|#0\right\|", "sqrt(dot(x, x))"),
    O("outer(x, y)", ("[m], [n] -> [m n]",), r"{#0}\,{#1}^{\top}", linear=True),
    O("hadamard(x, y)", ("[n], [n] -> [n]", "[m n], [m n] -> [m n]"), r"#0 \odot #1", linear=True),
    O("diag(x)", ("[n] -> [n n]", "[n n] -> [n]"), linear=True),
    O("trace(A)", _SQUARE_TO_NUMBER, r"\operatorname{tr}", linear=True),
    O("det(A)", _SQUARE_TO_NUMBER, r"\det", slope="det(A)*trace(inv(A) @ h)", smooth="det(A) != 0"),
    O("inverse(A)", _SQUARE, domain="det(A) != 0", slope="-inv(A) @ h @ inv(A)", internal=True),
    O("opnorm(A)", ("[m n] -> []",), r"\left\|#0\right\|_{\mathrm{op}}"),
    O("lambda_min(A)", _SQUARE_TO_NUMBER, r"\lambda_{\min}", domain=_SYMMETRIC),
    O("lambda_max(A)", _SQUARE_TO_NUMBER, r"\lambda_{\max}", "-lambda_min(-A)"),
    # A unit eigenvector for the least eigenvalue. It is any one of them, but always the same.
    O("lowest(A)", ("[n n] -> [n]",), r"v_{\min}", domain=_SYMMETRIC, internal=True),
    # One that is also an eigenvector of B.
    O("lowest_with(A, B)", ("[n n], [n n] -> [n]",), r"v_{\min}\left(#0; #1\right)", internal=True,
      domain="A.T == A and B.T == B and A @ B == B @ A"),
    # Functions
    O("grad(f, x)", ("f[n], [n] -> [n]",), r"\nabla #0\left(#1\right)", slope="hessian(f, x) @ h",
      smooth="regular(f)"),
    O("hessian(f, x)", ("f[n], [n] -> [n n]",), r"\nabla^2 #0\left(#1\right)", domain="regular(f)"),
    O("jacobian(f, x)", ("f[n m], [n] -> [m n]",), r"\mathrm{D}#0\left(#1\right)",
      slope="jacobian_slope(f, x, h)", smooth="regular(f)"),
    O("jacobian_slope(f, x, h)", ("f[n m], [n], [n] -> [m n]",), internal=True,
      tex=r"\mathrm{D}^2 #0\left(#1\right)\left[#2\right]", domain="regular(f)"),
    # Random variables
    O("mean(X)", ("[*] -> [*]",), internal=True),
    O("Variance(X)", ("[] -> []",), r"\operatorname{Var}", "Expectation(X**2) - Expectation(X)**2"),
    O("Covariance(X, Y)", ("[], [] -> []",), r"\operatorname{Cov}",
      "Expectation(X*Y) - Expectation(X)*Expectation(Y)"),
    # Propositions
    O("psd(A)", ("[n n] -> ?",), r"#0 \succeq 0", internal=True),
    O("real(x)", ("[] -> ?",), r"#0 \in \mathbb{R}"),
    O("integer(x)", ("[] -> ?",), r"#0 \in \mathbb{Z}"),
    O("defined(x)", ("[*] -> ?", "? -> ?"), r"#0 \text{ has a value}", internal=True),
    O("surely(p)", ("? -> ?",), r"#0 \text{ almost surely}", internal=True),
    O("independent(X, Y)", ("[*], [**] -> ?",), r"#0 \text{ is independent of } #1", internal=True),
    O("iid(X)", ("[n] -> ?",), r"#0 \text{ has independent entries}", internal=True),
    O("regular(f)", ("f[*] -> ?",), r"#0 \in C^\infty", internal=True),
    O("convex(f)", ("f[n] -> ?",), r"#0 \text{ is convex}", internal=True),
    O("strong(f, mu)", ("f[n], [] -> ?",), r"#0 \text{ is } #1\text{-strongly convex}", internal=True),
    O("smooth(f, L)", ("f[n], [] -> ?",), r"#0 \text{ is } #1\text{-smooth}", internal=True),
    O("lipschitz(f, G)", ("f[n], [] -> ?",), r"#0 \text{ is } #1\text{-Lipschitz}", internal=True),
    O("piecewise(p, a, b)", ("?, [*], [*] -> [*]",), internal=True),
)
# fmt: on

OPERATIONS = {row.name: row for row in _ROWS}

# Arrays that their shape determines. `basis(n, i)` is the i-th unit vector, and the two `part`s are the
# (m + n) x m and (m + n) x n pieces of the identity, out of which `block` builds a matrix.
SIZED = {
    "zeros": ("zeros(n) or zeros(m, n)", r"\mathbf{0}"),
    "ones": ("ones(n) or ones(m, n)", r"\mathbf{1}"),
    "eye": ("eye(n)", "I"),
    "basis": ("basis(n, i)", "e"),
    "first_part": ("first_part(m, n)", "P"),
    "last_part": ("last_part(m, n)", "Q"),
}
