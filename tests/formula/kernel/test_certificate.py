"""A malformed or oversized certificate is refused, and damage to a good one proves nothing false."""

import copy
import json
from pathlib import Path

import pytest

from ledger.formula.kernel.check import check
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import RULES
from ledger.formula.tactics.prove import prove

X, TWO, TRUE = ["sym", "x"], ["num", "2"], ["True", ""]


def terms(*entries, steps=()):
    return {"terms": list(entries), "steps": list(steps)}


def claimed(*entries):
    """A certificate that asks whether the last term equals zero."""
    last = len(entries) - 1
    return terms(*entries, ["num", "0"], ["==", "", last, last + 1], steps=[["have", [last + 2], []]])


def gram(size, entry):
    rows = [" ".join(entry(i, j) for j in range(i + 1)) for i in range(size)]
    return terms(X, [">=", "", 0, 0], steps=[["combine", [1, [], [[[], [0] * size, rows]]]]])


def nested_steps(depth):
    steps = []
    for _ in range(depth):
        steps = [["have", [0], steps]]
    return terms(TRUE, steps=steps)


MALFORMED = {
    "nothing": None,
    "text": "trust me",
    "no steps": {"terms": []},
    "a step that is a number": terms(TRUE, steps=[0]),
    "a term that is a number": terms(3),
    "a term from the future": terms(["neg", "", 0]),
    "a negative position": terms(X, ["neg", "", -1]),
    "a boolean position": terms(X, X, ["neg", "", True]),
    "a fractional position": terms(X, ["neg", "", 0.0]),
    "text as an argument": terms(["neg", "", "x"]),
    "an operation that is a list": terms([["sym"], "x"]),
    "a name that is a list": terms(["sym", ["x"]]),
    "a name with a space": terms(["sym", "x "]),
    "an unknown operation": terms(X, ["eval", "", 0]),
    "a symbol with arguments": terms(X, ["sym", "y", 0]),
    "a zero denominator": terms(["num", "1/0"]),
    "an exponent in a number": terms(["num", "1e999999999"]),
    "a reserved bound name": terms(X, ["Sum", "@1", 0, 0, 0]),
    "a bound name of two shapes": claimed(
        ["sym", "k", ["array", [2]]], ["dot", "", 0, 0], ["num", "1"], ["Sum", "k", 1, 2, 2]
    ),
    "infinity in a sum": terms(["oo", ""], ["add", "", 0, 0]),
    "shapes that differ": terms(X, ["ones", "", ["array", [2]]], ["add", "", 0, 1]),
    "an empty vector": terms(["ones", "", ["array", [0]]]),
    "a negative size": terms(["ones", "", ["array", ["n", -1]]]),
    "a fractional size": terms(["ones", "", ["array", [1.5]]]),
    "a size that is no size": terms(["ones", "", ["array", ["x", 0]]]),
    "three sizes": terms(["ones", "", ["array", [2], [2], [2]]]),
    "a proposition as a symbol": terms(["sym", "p", ["proposition"]]),
    "an oblong identity": terms(["eye", "", ["array", [2], [3]]]),
}
OVERSIZED = {
    "terms": lambda: terms(*[X] * 300_001),
    "digits": lambda: terms(["num", "9" * 70_000]),
    "size": lambda: terms(["ones", "", ["array", [10**9]]]),
    "summands of a size": lambda: terms(["ones", "", ["array", ["n"] * 101 + [0]]]),
    "depth": lambda: terms(X, *(["exp", "", i] for i in range(501))),
    "sub-proofs": lambda: nested_steps(2000),
    "symbols": lambda: terms(*(["sym", f"x{i}"] for i in range(4000)), ["add", "", *range(4000)]),
    "degree": lambda: claimed(X, *(["mul", "", i, i] for i in range(60))),
    "coefficients": lambda: claimed(
        X, ["num", "9" * 50_000], ["add", "", 0, 1], ["num", "2000"], ["pow", "", 2, 3]
    ),
    "atoms": lambda: claimed(
        X,
        *(term for i in range(70) for term in (["num", f"{i + 1}"], ["exp", "", 2 * i + 1])),
        ["add", "", *range(0, 141, 2)],
    ),
    "a tower": lambda: claimed(TWO, *(["pow", "", 0, i] for i in range(30))),
    "squares": lambda: gram(401, lambda i, j: "0"),
    "denominators": lambda: gram(60, lambda i, j: f"1/{10**60 + 60 * i + j}"),
    "one large entry": lambda: gram(200, lambda i, j: "9" * 3000 if i == 0 else "1"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_certificate_is_rejected(case, name):
    with pytest.raises(Rejected):
        check(case("x: real; n: size | | x*n == x*n").statement, MALFORMED[name])


@pytest.mark.parametrize("name", OVERSIZED)
def test_an_oversized_certificate_is_rejected(case, name, monkeypatch):
    monkeypatch.setattr("ledger.formula.kernel.rational.MAX_ATOMS", 64)
    with pytest.raises(Rejected):
        check(case("x: real; n: size | | x*n == x*n").statement, OVERSIZED[name]())


# A true statement, and the one change that makes it false.
TWINS = [
    ("x y: real | | x**2 + y**2 >= x*y", ">= x*y", ">= 3*x*y"),
    ("a b: positive | | a + b >= 2*sqrt(a*b)", ">=", ">"),
    ("x: real | 0 <= x; x <= 1 | x**3 <= 3 - x", "x <= 1", "x <= 2"),
    ("x y: real | | Abs(x + y) <= Abs(x) + Abs(y)", "+ Abs(y)", "- Abs(y)"),
    ("x: real | | exp(x) >= 1 + x", "1 + x", "1 + 2*x"),
    ("x y: positive | | log(x*y) == log(x) + log(y)", "positive", "complex"),
    ("x: positive | | Derivative(x*log(x), x) == log(x) + 1", "positive", "real"),
    ("n: natural | | Sum(k, (k, 1, n)) == n*(n + 1)/2", "natural", "integer"),
    ("n: size; x y: vector(n) | | dot(x, y)**2 <= dot(x, x)*dot(y, y)", "<=", "<"),
    ("n: size; A: invertible(n) | | inv(A.T) == inv(A).T", "invertible(n)", "matrix(n, n)"),
    ("n: size; A: psd(n); B: matrix(n, n) | | B.T @ A @ B >> 0", "psd", "symmetric"),
    (
        "n: size; f: convex(n); x y: vector(n) | | dot(grad(f, x) - grad(f, y), x - y) >= 0",
        "convex",
        "function",
    ),
]


def places(item):
    """Each list or dictionary in the certificate, with each of its keys."""
    for key in item if isinstance(item, dict) else range(len(item)):
        yield item, key
        if isinstance(item[key], list | dict):
            yield from places(item[key])


def damaged(certificate, random):
    certificate = copy.deepcopy(certificate)
    for _ in range(random.randint(1, 3)):
        everywhere = list(places(certificate))
        holder, key = random.choice(everywhere)
        alike = [other[at] for other, at in everywhere if type(other[at]) is type(holder[key])]
        if random.random() < 0.15 and isinstance(holder, list):
            del holder[key]
        else:
            junk = [None, -1, 0, 10**30, 0.5, True, "", "0", "-1", "oo", [], {}, [[]]]
            holder[key] = copy.deepcopy(random.choice(alike if random.random() < 0.85 else junk))
    return certificate


def proves(statement, certificate):
    try:
        return all(check(statement, certificate).proved)
    except Rejected:
        return False


@pytest.mark.parametrize(("line", "old", "new"), TWINS)
def test_a_certificate_proves_no_false_twin_whole_or_damaged(case, generator, line, old, new):
    true, false = case(line).statement, case(line.replace(old, new)).statement
    certificate = json.loads(json.dumps(prove(true, thorough=True).certificate))
    assert certificate["steps"]
    assert proves(true, certificate)
    assert not proves(false, certificate)
    for _ in generator.rounds(40):
        broken = damaged(certificate, generator.random)
        assert not proves(false, broken), broken


def test_the_certificate_in_the_manual_proves_its_formula(case):
    manual = (Path(__file__).parents[3] / "docs/architecture.md").read_text(encoding="utf-8")
    certificate = json.loads(manual.partition("```json")[2].partition("```")[0])
    assert proves(case("x: real | | x**2 + 1 >= x").statement, certificate)
    assert all(f"| `{rule}` |" in manual for rule in RULES)
