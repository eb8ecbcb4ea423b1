"""Lemmas and domains at the points where the named functions go wrong: zeros, poles and branch cuts."""

import random
from itertools import product
from math import prod

import pytest
from flint import acb, fmpq

from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.kernel.enclosure import enclose, precision
from ledger.formula.language.meaning import open_term
from ledger.formula.language.terms import body_at, num, sym
from ledger.formula.theory import arithmetic
from ledger.formula.theory.functions import FUNCTIONS
from ledger.formula.theory.lemmas import lemma, lemmas_of

TOPICS = ("power", "trig", "complex", "gamma", "zeta", "classical", "special", "integer")
MOST_POINTS = 250
INTEGERS = [fmpq(n) for n in (0, 1, -1, 2, -2, 3, -3, 4, 6, -6)]
REALS = INTEGERS[:7] + [fmpq(n, 2) for n in (1, -1, 3, -3, -5)] + [fmpq(1, 4)]
UNREAL = [acb(*parts) for parts in ((0, 1), (0, -1), (0, 2), (0, -2), (0, 0.5), (-1, 1), (-3, -4), (0.5, 7))]
POINTS = {
    "integer": INTEGERS,
    "natural": [n for n in INTEGERS if n >= 0],
    "real": REALS,
    "positive": [x for x in REALS if x > 0],
    "complex": REALS + UNREAL,
}
ORDERS = {"<": lambda d: d < 0, ">": lambda d: d > 0, "<=": lambda d: not d > 0, ">=": lambda d: not d < 0}
OPEN, VALUELESS = "cannot be evaluated", "has no value"


def value(term, point):
    """`enclose` leaves out empty ranges."""
    if term.op in ("Sum", "Product"):
        first, last = (arithmetic.whole(value(end, point)) for end in term.args[1:])
        terms = [value(body_at(term, num(k)), point) for k in range(first, last + 1)]
        return sum(terms, fmpq(0)) if term.op == "Sum" else prod(terms, start=fmpq(1))
    if not term.args:
        return enclose(term, point, Budget(10**7))
    values = {f"@{place}": arithmetic.settled(value(arg, point)) for place, arg in enumerate(term.args)}
    return enclose(term.with_args(tuple(map(sym, values))), values, Budget(10**7))


def truth(claim, point):
    """True, False, OPEN or VALUELESS. Balls that overlap count as equal."""
    if claim.op in ("and", "or"):
        parts, settles = [truth(part, point) for part in claim.args], claim.op == "or"
        return next(found for found in (settles, OPEN, VALUELESS, not settles) if found in parts)
    if claim.op in ("not", "True"):
        found = truth(claim.args[0], point) if claim.args else False
        return found if found in (OPEN, VALUELESS) else not found
    try:
        first, *second = (acb(value(arg, point)) for arg in claim.args)
    except Unknown as obstacle:
        return VALUELESS if isinstance(obstacle, Undefined) else OPEN
    if not all(side.rad() < 1e-12 for side in (first, *second)):
        return OPEN
    if claim.op in ("real", "integer"):
        return first.imag.contains(0) if claim.op == "real" else first.contains_integer()
    if claim.op in ("==", "!="):
        return first.overlaps(second[0]) == (claim.op == "==")
    if not (first.imag.contains(0) and second[0].imag.contains(0)):
        return VALUELESS
    return ORDERS[claim.op]((first - second[0]).real)


def points(kinds):
    everywhere = list(product(*(POINTS[kind] for kind in kinds.values())))
    random.Random(0).shuffle(everywhere)
    return [dict(zip(kinds, values, strict=True)) for values in everywhere[: 40 * MOST_POINTS]]


def faults(row):
    hypotheses = [open_term(text) for text in row.given if text != "defined"]
    lines, tried = [open_term(text) for text in row.formula], 0
    for point in points(row.kinds):
        if tried < MOST_POINTS and all(truth(hypothesis, point) is True for hypothesis in hypotheses):
            tried += 1
            for found in (truth(line, point) for line in lines):
                if found is False or (found is VALUELESS and "defined" not in row.given):
                    yield found, point


@pytest.mark.parametrize("topic", TOPICS)
def test_the_lemmas_hold_at_zeros_and_poles_and_on_cuts(topic):
    with precision(128):
        assert {
            row.name: found for row in lemmas_of(topic).values() if (found := list(faults(row))[:2])
        } == {}


@pytest.mark.parametrize(
    "row",
    [
        lemma("false.on-the-cut", "z: complex", "log(1/z) == -log(z)", given="z != 0"),
        lemma("false.at-a-pole", "z: complex", "gamma(z + 1) == z*gamma(z)", given="z != 0"),
        lemma("false.at-zero", "b x: complex", "b**x*b**(1 - x) == b"),
    ],
    ids=lambda row: row.name,
)
def test_a_lemma_that_fails_only_at_such_points_would_be_caught(row):
    with precision(128):
        assert list(faults(row))


@pytest.mark.parametrize(
    "row", [row for row in FUNCTIONS.values() if row.domain or row.defined_if], ids=lambda row: row.signature
)
def test_a_function_has_a_value_where_its_row_says_and_with_a_domain_only_there(row):
    condition, has_value = open_term(row.domain or row.defined_if), open_term(f"{row.signature} == 0")
    with precision(128):
        for point in points(dict.fromkeys(row.parameters, "complex"))[: 2 * MOST_POINTS]:
            evaluated = truth(has_value, point) in (True, False)
            if truth(condition, point) is True:
                assert evaluated, point
            elif row.domain:
                assert not evaluated, point
