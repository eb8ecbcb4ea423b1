"""A mean is linear, so the matrix of second moments gives the mean of any product of two linear forms."""

from ledger.formula.theory.lemmas import lemma

_TWO = "m n: size; X: random(vector(m)); Y: random(vector(n)); x: vector(m)"

# fmt: off
LEMMAS = (
    lemma("second_moment.vector", _TWO, "Expectation(dot(x, X)*Y) == Expectation(outer(Y, X)) @ x"),
    lemma("second_moment.number", f"{_TWO}; y: vector(n)",
          "Expectation(dot(x, X)*dot(y, Y)) == dot(y, Expectation(outer(Y, X)) @ x)"),
)
# fmt: on
