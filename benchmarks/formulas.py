"""Score the formula check on true and false formulas, and time it against `sympy.simplify`.

The formulas are model-labelled. Each call of `simplify` is cut off after CAP seconds, which flatters it.
"""

import json
import signal
from collections import Counter
from contextlib import suppress
from pathlib import Path

import sympy
from timing import best_of

from ledger.formula.decide import decide
from ledger.formula.syntax import parse
from ledger.outcomes import GUARANTEES

CASES = Path(__file__).parents[1] / "tests" / "formula"
CAP = 10
WEAK = ("numeric", "sampled")
TARGETS = (
    ("false, with a guarantee", False, GUARANTEES, "none"),
    ("true, refuted", True, ("refuted",), "none"),
    ("false, holding at a weaker grade", False, WEAK, "at most 5%"),
    ("false, refuted", False, ("refuted",), "at least 80%"),
    ("true, holding", True, GUARANTEES + WEAK, "at least 90%"),
    ("true, with a guarantee", True, GUARANTEES, "at least 40%"),
)
ASSUMPTIONS = {"natural": {"integer": True, "nonnegative": True}}


class OutOfTime(BaseException):
    """Not an Exception, so that SymPy cannot swallow it."""


def ours(case):
    decision = decide(parse(case["formula"], case["for"]))
    return decision.grade or decision.outcome


def symbol(name, domain):
    if isinstance(domain, str):
        return sympy.Symbol(name, **ASSUMPTIONS.get(domain, {domain: True}))
    low = sympy.S(domain[0])
    return sympy.Symbol(name, **{"positive" if low > 0 else "nonnegative" if low == 0 else "real": True})


def simplify(case):
    """Whether `simplify` passes the formula, or "cut off"."""
    symbols = {name: symbol(name, domain) for name, domain in case["for"].items()}
    relation = next(relation for relation in ("==", "<=", ">=", "<", ">") if relation in case["formula"])
    signal.setitimer(signal.ITIMER_REAL, CAP)
    try:
        with suppress(Exception):
            left, right = (
                sympy.sympify(side, symbols, rational=True) for side in case["formula"].split(relation)
            )
            return sympy.Rel(sympy.simplify(left - right), 0, relation) is sympy.true
        return False
    except OutOfTime:
        return "cut off"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run(method, cases):
    """The results by truth, and the seconds that one pass took."""
    tally = Counter()
    return tally, best_of(lambda: tally.update((case["truth"], method(case)) for case in cases), repeat=1)


def mutants(cases):
    """True equations, made false by an error of one part in a million, or by a narrow bump."""
    for case in cases:
        left, equals, right = case["formula"].partition("==")
        if case["truth"] and equals and "oo" not in right:
            errors = [f"(1 + Abs({right}))/10**6"]
            errors += [f"exp(-10**12*Abs({name} - 3/5)**2)" for name in list(case["for"])[:1]]
            yield from ({**case, "formula": f"{left}=={right} + {error}", "truth": False} for error in errors)


def score(title, cases):
    tally, seconds = run(ours, cases)
    print(f"\n{title}: {len(cases)} formulas in {seconds:.2f} s")
    for label, truth, kinds, target in TARGETS:
        if total := sum(case["truth"] is truth for case in cases):
            count = sum(tally[truth, kind] for kind in kinds)
            print(f"  {label:34}{count:4} of {total:<4}{count / total:7.1%}   target: {target}")
    return seconds


def time_simple_formulas():
    shapes = (
        "(x+{k})**2 == x**2 + 2*{k}*x + {k}**2",
        "(x**2-{k}**2)/(x+{k}) == x - {k}",
        "x**2 + {k}**2 >= 2*{k}*x",
        "sin({k}*x)**2 + cos({k}*x)**2 == 1",
        "exp(x+{k}) == exp(x)*exp({k})",
        "Sum(j+{k}, (j, 1, 10)) == 55 + 10*{k}",
        "{k}*({k}+1) == {k}**2 + {k}",
    )
    cases = [{"formula": shape.format(k=k), "for": {"x": "real"}} for shape in shapes for k in range(1, 101)]
    seconds = best_of(lambda: [ours(case) for case in cases], repeat=3)
    print(f"\nSimple formulas: {seconds / len(cases) * 1e3:.2f} ms each, read and decided")


def interrupt(*_):
    raise OutOfTime


def main():
    names = ("hard", "fresh", "later", "blind")
    hard, fresh, later, blind = (json.loads((CASES / f"{name}.json").read_text()) for name in names)
    seconds = score("Hard", hard)
    score("Fresh", fresh)
    score("Later", later)
    score("Blind", blind)
    score("Mutated", list(mutants(hard + fresh + later + blind)))
    time_simple_formulas()
    signal.signal(signal.SIGALRM, interrupt)
    tally, rival = run(simplify, hard)
    cut = tally[True, "cut off"] + tally[False, "cut off"]
    print(f"\nsimplify on the hard set: {rival:.1f} s, with {cut} cut off at {CAP} s")
    print(f"  It passed {tally[False, True]} false and {tally[True, True]} true formulas.")
    print(f"  The formula check is {rival / seconds:.0f} times faster (target: 10).")


if __name__ == "__main__":
    main()
