"""Identities of the named functions get certificates, and their false twins do not."""

import pytest

from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import prove

# A symbol's letter says what it is.
KINDS = {
    "complex": "zws",
    "real": "xy",
    "positive": "pq",
    "integer": "jkl",
    "natural": "mn",
}


def proved(text):
    formula, *given = text.split(" if ")
    words = set("".join(char if char.isalnum() else " " for char in text).split())
    kinds = {letter: kind for kind, letters in KINDS.items() for letter in letters if letter in words}
    return all(prove(parse(formula, kinds, given=given), thorough=False).proved)


TRUE = """
exp(z + 2*w)*exp(-z/2) == exp(z/2)*exp(w)**2
exp(z + 2*pi*I*k) == exp(z)
2**(n + 3) - 4**(n/2) == 7*2**n
6**z == 2**z*3**z
z**(n + 2) == z**2*z**n
z**n == z*z**(n - 1) if n >= 1
(z*w)**n == z**n*w**n
(-1)**(k*2 + 1)*(-2)**k*(-1)**k == -2**k
(p**x)**y == p**(x*y)
p**log(q) == q**log(p)
2**(log(p)/log(2)) == p
log(12*p**2/q) == 2*log(2*p) + log(3) - log(q)
log(exp(x)*sqrt(p)) == x + log(p)/2
log(-p) == log(p) + I*pi
sqrt(8*p/q) == 2*sqrt(2)*sqrt(p)/sqrt(q)
sqrt(4*x**2) == 2*Abs(x)
sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)
cbrt(2 + sqrt(5)) - cbrt(sqrt(5) - 2) == 1
exp(x/sqrt(2)) == exp(x*sqrt(2)/2)
I**z == exp(I*pi*z/2)
exp(I*pi/6)**2 == (1 + I*sqrt(3))/2
log(3 + 2*sqrt(2)) == 2*log(1 + sqrt(2))
(sqrt(2) - 1)**k*(sqrt(2) + 1)**k == 1
exp(x + y) >= exp(x) if exp(y) >= 1
"""
FALSE = """
log(z*w) == log(z) + log(w) if defined
log(exp(z)) == z
log(x**2) == 2*log(x) if x != 0
sqrt(z*w) == sqrt(z)*sqrt(w)
sqrt(1/z) == 1/sqrt(z) if z != 0
sqrt(x**2) == x
(z**2)**w == z**(2*w) if defined
exp(z)**w == exp(z*w)
z**n == z*z**(n - 1)
(-1)**(2*x) == 1
sqrt(3 - 2*sqrt(2)) == 1 - sqrt(2)
2*log(-1) == log(1)
"""


@pytest.mark.parametrize("text", TRUE.strip().splitlines())
def test_a_true_identity_is_proved(text):
    assert proved(text)


@pytest.mark.parametrize("text", FALSE.strip().splitlines())
def test_a_false_twin_is_not_proved(text):
    assert not proved(text)
