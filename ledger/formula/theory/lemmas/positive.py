"""The laws of exponents and logarithms, among real numbers and for positive bases."""

from ledger.formula.theory.lemmas import lemma

# fmt: off
LEMMAS = (
    lemma("positive.exp-sum", "a b: real", "exp(a + b) == exp(a)*exp(b)"),
    lemma("positive.exp-multiple", "a c: real", "exp(c*a) == exp(a)**c"),
    lemma("positive.power", "a: positive; c: real", "a**c == exp(c*log(a))"),
    lemma("positive.power-of-zero", "a: real; c: positive", "a**c == 0", given="a == 0"),
    lemma("positive.zeroth-power", "a c: real", "a**c == 1", given="c == 0"),
    lemma("positive.log-product", "a b: positive", "log(a*b) == log(a) + log(b)"),
    lemma("positive.log-power", "a: positive; c: real", "log(a**c) == c*log(a)"),
    lemma("positive.log-exp", "a: real", "log(exp(a)) == a"),
    lemma("positive.sinh", "a: real", "sinh(a) == (exp(a) - 1/exp(a))/2"),
    lemma("positive.cosh", "a: real", "cosh(a) == (exp(a) + 1/exp(a))/2"),
    lemma("positive.tanh", "a: real", "tanh(a) == (exp(2*a) - 1)/(exp(2*a) + 1)"),
    lemma("positive.sech", "a: real", "sech(a) == 2*exp(a)/(exp(2*a) + 1)"),
    lemma("positive.sinc", "a: real", "sinc(a) == sin(a)/a", given="a != 0"),
)
# fmt: on
