"""The kinds that a symbol may have under `for`, apart from intervals and the kinds built on another."""

from typing import Literal, NamedTuple


class Kind(NamedTuple):
    """One row. In its signature `m` and `n` are sizes, and the other parameters are terms.

    `facts` is all that is true of a value `x` of this kind beyond its shape. A law's parameters have to meet
    its `facts` too, and it gives a random variable that is independent of the others.
    """

    signature: str
    sort: Literal["number", "array", "function", "law"]
    sizes: str = ""  # of a value, as in "m n"
    facts: tuple[str, ...] = ()
    tex: str = ""  # with #x for the symbol, and #0, #1, ... for the parameters
    keywords: tuple[str, ...] = ()  # each one that is given adds the fact `keyword(x, value)`

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameters(self) -> list[str]:
        inside = self.signature.partition("(")[2].rstrip(")")
        return inside.split(", ") if inside else []


def _square(name: str, words: str, *facts: str) -> Kind:
    return Kind(
        f"{name}(n)", "array", "n n", facts, rf"#x \in \mathbb{{R}}^{{#0 \times #0}} \text{{ {words}}}"
    )


def _law(signature: str, *facts: str, sizes: str = "") -> Kind:
    name, _, inside = signature.partition("(")
    letter = {"Normal": r"\mathcal{N}", "ChiSquared": r"\chi^2"}.get(name, rf"\operatorname{{{name}}}")
    slots = ", ".join(f"#{place}" for place in range(inside.count(",") + 1))
    slots = slots.replace("#1", "{#1}^2") if signature == "Normal(mean, sd)" else slots
    return Kind(
        signature, "law", sizes, facts, rf"#x \sim {letter}" + (rf"\left({slots}\right)" if inside else "")
    )


_FUNCTION = r"#x : \mathbb{R}^{#0} \to \mathbb{R}"
K = Kind
# fmt: off
_ROWS = (
    K("complex", "number", tex=r"#x \in \mathbb{C}"),
    K("real", "number", "", ("real(x)",), r"#x \in \mathbb{R}"),
    K("positive", "number", "", ("x > 0",), r"#x \in \left(0, \infty\right)"),
    K("integer", "number", "", ("integer(x)",), r"#x \in \mathbb{Z}"),
    K("natural", "number", "", ("integer(x)", "x >= 0"), r"#x \in \{0, 1, 2, \dots\}"),
    K("size", "number", "", ("integer(x)", "x >= 1"), r"#x \in \{1, 2, 3, \dots\}"),
    K("vector(n)", "array", "n", (), r"#x \in \mathbb{R}^{#0}"),
    K("simplex(n)", "array", "n", ("ForAll(x[i] >= 0, (i, 1, n))", "Sum(x[i], (i, 1, n)) == 1"),
      r"#x \in \mathbb{R}^{#0} \text{ a probability vector}"),
    K("matrix(m, n)", "array", "m n", (), r"#x \in \mathbb{R}^{#0 \times #1}"),
    _square("symmetric", "symmetric", "x.T == x"),
    _square("psd", "positive semidefinite", "x.T == x", "x >> 0"),
    _square("pd", "positive definite", "x.T == x", "x >> 0", "det(x) > 0"),
    _square("invertible", "invertible", "det(x) != 0"),
    _square("orthogonal", "orthogonal", "x.T @ x == eye(n)", "x @ x.T == eye(n)", "det(x) != 0"),
    _square("diagonal", "diagonal", "x.T == x", "x == diag(diag(x))"),
    K("smooth(n, L)", "function", "n", ("L >= 0", "smooth(x, L)"), _FUNCTION + r"\ #1\text{-smooth}"),
    K("convex(n)", "function", "n", ("convex(x)",), _FUNCTION + r" \text{ convex}",
      ("strong", "smooth", "lipschitz")),
    K("function(n)", "function", "n", ("regular(x)",), _FUNCTION + r" \text{ in } C^\infty"),
    K("function(n, m)", "function", "n m", ("regular(x)",), _FUNCTION + r"^{#1} \text{ in } C^\infty"),
    _law("Normal(mean, sd)", "real(mean)", "sd > 0"),
    _law("Normal(centre, covariance)", "covariance >> 0", sizes="n"),
    _law("Uniform(a, b)", "a < b"),
    _law("Exponential(rate)", "rate > 0"),
    _law("Gamma(shape, scale)", "shape > 0", "scale > 0"),
    _law("Beta(a, b)", "a > 0", "b > 0"),
    _law("ChiSquared(k)", "k > 0"),
    _law("Bernoulli(p)", "0 <= p", "p <= 1"),
    _law("Binomial(trials, p)", "integer(trials)", "trials >= 0", "0 <= p", "p <= 1"),
    _law("Poisson(mean)", "mean >= 0"),
    _law("Rademacher"),
)
# fmt: on

KINDS: dict[str, tuple[Kind, ...]] = {
    name: tuple(row for row in _ROWS if row.name == name) for name in dict.fromkeys(row.name for row in _ROWS)
}
BUILT_ON_ANOTHER = ("sequence", "random", "iid")
