"""Means of any random variables."""

from ledger.formula.theory.lemmas import lemma

_INDEPENDENT = "independent(X, Y)"

# fmt: off
LEMMAS = (
    lemma("mean.monotone", "X Y: integrable", "Expectation(X) <= Expectation(Y)", given="X <= Y"),
    lemma("mean.equal", "X Y: integrable", "Expectation(X) == Expectation(Y)", given="X == Y"),
    lemma("mean.bounded-exponent", "X: random; c: real", "Expectation(exp(X)) <= exp(c)", given="X <= c"),
    lemma("mean.independent-product", "X: random; Y: integrable",
          "Expectation(X*Y) == Expectation(X)*Expectation(Y)", given=_INDEPENDENT),
    lemma("mean.independent-dot", "X Y: integrable",
          "Expectation(dot(X, Y)) == dot(Expectation(X), Expectation(Y))", given=_INDEPENDENT),
    lemma("mean.independent-outer", "X Y: integrable",
          "Expectation(outer(X, Y)) == outer(Expectation(X), Expectation(Y))", given=_INDEPENDENT),
)
# fmt: on
