"""The album, worked out without the paper's formulas."""

import random
from fractions import Fraction
from math import comb


def unfinished(n: int, t: int) -> Fraction:
    """P(T_n > t), by inclusion and exclusion over the stickers that are still missing."""
    return sum((-1) ** (j + 1) * comb(n, j) * Fraction(n - j, n) ** t for j in range(1, n + 1))


def mean_and_variance(n: int) -> tuple[Fraction, Fraction]:
    """Of T_n. They are sums over t of P(T_n > t) and (2t + 1) P(T_n > t), whose terms are geometric."""
    first = second = Fraction(0)
    for j in range(1, n + 1):
        weight, q = (-1) ** (j + 1) * comb(n, j), Fraction(n - j, n)
        first += weight / (1 - q)
        second += weight * (1 + q) / (1 - q) ** 2
    return first, second - first**2


def purchases(n: int, generator: random.Random, *, copies: int = 1) -> int:
    """Buy until there are `copies` of each of the n stickers, and count."""
    wanted, missing, bought = [copies] * n, copies * n, 0
    while missing:
        sticker = int(generator.random() * n)
        wanted[sticker] -= 1
        missing -= wanted[sticker] >= 0
        bought += 1
    return bought
