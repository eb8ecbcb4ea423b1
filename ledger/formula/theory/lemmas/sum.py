"""Finite sums and products."""

from ledger.formula.theory.lemmas import lemma

_RANGE = "F: family; a b: integer"

# fmt: off
LEMMAS = (
    lemma("sum.last-term", _RANGE, "Sum(F(k), (k, a, b)) == Sum(F(k), (k, a, b - 1)) + F(b)",
          given="a <= b; defined"),
    lemma("sum.first-term", _RANGE, "Sum(F(k), (k, a, b)) == F(a) + Sum(F(k), (k, a + 1, b))",
          given="a <= b; defined"),
    lemma("sum.last-factor", _RANGE, "Product(F(k), (k, a, b)) == Product(F(k), (k, a, b - 1))*F(b)",
          given="a <= b; defined"),
    lemma("sum.shift", _RANGE + "; c: integer", "Sum(F(k), (k, a, b)) == Sum(F(k + c), (k, a - c, b - c))",
          given="defined"),
    lemma("sum.telescope", _RANGE, "Sum(F(k) - F(k - 1), (k, a, b)) == F(b) - F(a - 1)", given="defined"),
    lemma("sum.inner-product", "n: size; x y: vector(n)", "dot(x, y) == Sum(x[i]*y[i], (i, 1, n))"),
    lemma("sum.entries", "n: size; x: vector(n)", "Sum(x[i], (i, 1, n)) == dot(x, ones(n))"),
    lemma("sum.natural-powers", "x: complex; a b: natural", "x**(a + b) == x**a*x**b"),
)
# fmt: on
