"""Absolute values, maxima, signs and integers."""

from ledger.formula.theory.lemmas import lemma

# fmt: off
LEMMAS = (
    lemma("order.abs-nonnegative", "a: real", "Abs(a) == a", given="a >= 0"),
    lemma("order.abs-nonpositive", "a: real", "Abs(a) == -a", given="a <= 0"),
    lemma("order.abs-square", "a: real", "Abs(a)**2 == a**2"),
    lemma("order.abs-bounds", "a: real", "Abs(a) >= a", "Abs(a) >= -a"),
    lemma("order.max-first", "a b: real", "Max(a, b) == a", given="a >= b"),
    lemma("order.max-second", "a b: real", "Max(a, b) == b", given="a <= b"),
    lemma("order.max-bounds", "a b: real", "Max(a, b) >= a", "Max(a, b) >= b"),
    lemma("order.sign-positive", "a: positive", "sign(a) == 1"),
    lemma("order.sign-negative", "a: real", "sign(a) == -1", given="a < 0"),
    lemma("order.sign-zero", "a: complex", "sign(a) == 0", given="a == 0"),
    lemma("order.squares", "a b: real", "a <= b", given="b >= 0; a**2 <= b**2"),
    lemma("order.squares-strictly", "a b: real", "a < b", given="b >= 0; a**2 < b**2"),
    lemma("order.integer-step", "a b: integer", "a + 1 <= b", given="a < b"),
    lemma("order.floor-bounds", "a: real", "floor(a) <= a", "a < floor(a) + 1"),
)
# fmt: on
