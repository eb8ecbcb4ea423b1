"""The checks of "Filling a sticker album"."""

import math
import random
from fractions import Fraction
from statistics import fmean

import mpmath
import sympy
from album import mean_and_variance, purchases, unfinished
from hypothesis import given
from hypothesis import strategies as st

import ledger

SIZES = range(1, 41)


def harmonic(n: int, power: int = 1) -> Fraction:
    return sum(Fraction(1, k**power) for k in range(1, n + 1))


@ledger.symbolic
def wait(ev: ledger.Evidence) -> None:
    p, z = sympy.symbols("p z", positive=True)
    generating = p * z / (1 - (1 - p) * z)  # E z^W
    first, second = (generating.diff(z, order).subs(z, 1) for order in (1, 2))
    ev.equal(first, 1 / p)
    ev.equal(second + first - first**2, (1 - p) / p**2)
    with ev.control("only the failures counted"):
        ev.equal(first, (1 - p) / p)


@ledger.symbolic
def mean(ev: ledger.Evidence) -> None:
    for n in SIZES:
        exact, _ = mean_and_variance(n)
        ev.equal(exact, n * harmonic(n))
        with ev.control("one term short"):
            ev.equal(exact, n * harmonic(n - 1))


@ledger.numeric(digits=30)
def halves(ev: ledger.Evidence) -> None:
    for n in (10, 100, 1000, 2000):
        waits = [mpmath.mpf(n) / missing for missing in range(n, 0, -1)]
        ratio = sum(waits[n // 2 :]) / sum(waits[: n // 2])
        ev.at_most(ratio, 10, label=f"n = {n}")


@ledger.symbolic
def variance(ev: ledger.Evidence) -> None:
    for n in SIZES:
        _, exact = mean_and_variance(n)
        ev.equal(exact, n**2 * harmonic(n, 2) - n * harmonic(n))
        with ev.control("the last term dropped"):
            ev.equal(exact, n**2 * harmonic(n, 2))


@ledger.numeric(digits=30)
def basel(ev: ledger.Evidence) -> None:
    total = mpmath.nsum(lambda k: 1 / k**2, [1, mpmath.inf])
    ev.close(total, mpmath.pi**2 / 6)
    with ev.control("355/113 for pi"):
        ev.close(total, (mpmath.mpf(355) / 113) ** 2 / 6)


@ledger.randomized
@given(n=st.integers(1, 200))
def spread(ev: ledger.Evidence, n: int) -> None:
    _, exact = mean_and_variance(n)
    ev.less(float(exact), math.pi**2 * n**2 / 6)
    with ev.control("without the constant"):
        ev.less(exact, n**2)


@ledger.randomized
@given(n=st.integers(2, 50), t=st.integers(0, 500))
def tail(ev: ledger.Evidence, n: int, t: int) -> None:
    chance = float(unfinished(n, t))
    ev.at_most(chance, n * math.exp(-t / n))
    with ev.control("one sticker alone"):
        ev.at_most(chance, math.exp(-t / n))


@ledger.replay
def cost(ev: ledger.Evidence) -> None:
    price = Fraction(20, 100)
    ev.reproduces("dollars", price * mean_and_variance(50)[0])
    with ev.control("no duplicates"):
        ev.reproduces("dollars", price * 50)


@ledger.replay
def swap(ev: ledger.Evidence) -> None:
    generator = random.Random(1)  # the paper's own seed
    ev.reproduces("purchases", fmean(purchases(50, generator, copies=2) / 2 for _ in range(2000)))
    with ev.control("no swapping"):
        ev.reproduces("purchases", fmean(purchases(50, generator) for _ in range(2000)))
