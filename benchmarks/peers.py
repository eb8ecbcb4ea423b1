"""The formula check beside other provers, in CPU time.

`nox -s peers` installs those in an environment of their own.

python benchmarks/peers.py pepit
python benchmarks/peers.py inequalities [EVERY]    # z3 and triples, on every EVERY-th case
"""

import json
import multiprocessing
import resource
import sys
import time
from fractions import Fraction
from pathlib import Path
from unittest.mock import patch

from ledger.formula.decide import decide
from ledger.formula.kernel.check import check
from ledger.formula.syntax import parse
from ledger.outcomes import GUARANTEES

CASES = Path(__file__).parents[1] / "tests" / "formula" / "public.json"
LIMIT = 5  # seconds of CPU that a peer gets for one case


def least_cpu(action, repeat=3):
    times = []
    for _ in range(repeat):
        started = time.process_time()
        result = action()
        times.append(time.process_time() - started)
    return min(times), result


def worst_cases():
    """Each has a name, our statement of the tight bound, that bound, and PEPit's example with its
    arguments.
    """
    from PEPit.examples import nonconvex_optimization as nonconvex
    from PEPit.examples import tutorials
    from PEPit.examples import unconstrained_convex_minimization as convex

    kinds = {"d": "size", "x": "vector(d)", "s": "vector(d)"}
    step = {"T(y)": "y - grad(f, y)"}
    for count in (1, 2, 4):
        last, bound = "T(" * count + "x" + ")" * count, Fraction(1, 4 * count + 2)
        formula = f"f({last}) - f(s) <= {bound}*norm(x - s)**2"
        statement = parse(formula, {**kinds, "f": "convex(d, smooth=1)"}, let=step, given="grad(f, s) == 0")
        yield (
            f"convex, {count} steps",
            statement,
            bound,
            convex.wc_gradient_descent,
            {"L": 1, "gamma": 1, "n": count},
        )
    strong, bound = {**kinds, "f": "convex(d, strong=1/10, smooth=1)"}, Fraction(81, 100)
    statement = parse(f"norm(T(x) - T(s))**2 <= {bound}*norm(x - s)**2", strong, let=step)
    arguments = {"L": 1, "mu": 0.1, "gamma": 1, "n": 1}
    yield "contraction", statement, bound, tutorials.wc_gradient_descent_contraction, arguments
    formula = "Min(norm(grad(f, x))**2, norm(grad(f, T(x)))**2) <= 4/3*(f(x) - f(T(x)))"
    statement = parse(formula, {**kinds, "f": "smooth(d, 1)"}, let=step)
    yield "not convex", statement, Fraction(4, 3), nonconvex.wc_gradient_descent, {"L": 1, "gamma": 1, "n": 1}


def beside_pepit():
    print(f"{'':20}{'ours':>10}{'PEPit':>10}{'ratio':>8}  verdict, and PEPit's error")
    for name, statement, bound, example, arguments in worst_cases():
        ours, decision = least_cpu(lambda statement=statement: decide(statement))
        theirs, (value, _) = least_cpu(lambda example=example, given=arguments: example(**given, verbose=-1))
        verdict = f"{decision.grade or decision.outcome} {' '.join(decision.trusts)}"
        print(f"{name:20}{ours:10.3f}{theirs:10.3f}{theirs / ours:8.1f}  {verdict}, {abs(value - bound):.0e}")


def by_z3(typed):
    """Through our own translation, with no limit on z3's work."""
    from ledger.formula.oracles import z3

    statement = parse(typed["formula"], typed.get("for", {}), given=typed.get("given", ()))
    with patch.object(z3, "_WORK", 2**31):
        return all(isinstance(z3.ask(statement, link), z3.Proof) for link in range(len(statement.links)))


def by_triples(typed):
    import sympy
    from triples import sum_of_squares

    from ledger.formula.kernel.context import gap
    from ledger.formula.language.printer import to_text

    statement = parse(typed["formula"], typed.get("for", {}), given=typed.get("given", ()))
    symbols = {name: sympy.Symbol(name) for name in statement.symbols}

    def gaps(claims, *relations):
        return [sympy.sympify(to_text(gap(claim)), symbols) for claim in claims if claim.op in relations]

    orders, claims = ("<", "<=", ">", ">="), [link.claim for link in statement.links]
    goals, known = gaps(claims, *orders), (gaps(statement.facts, *orders), gaps(statement.facts, "=="))
    return len(goals) == len(claims) and all(sum_of_squares(goal, *known) is not None for goal in goals)


def _limited(prover, typed):
    resource.setrlimit(resource.RLIMIT_CPU, (LIMIT, LIMIT))
    try:
        proved = prover(typed)
    except Exception:
        proved = False
    sys.exit(0 if proved else 1)


def in_a_process(prover, typed):
    """Whether it proves the case within the limit, and the CPU time that it takes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = multiprocessing.get_context("fork").Process(target=_limited, args=(prover, typed))
    process.start()
    process.join()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process.exitcode == 0, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def beside_provers(every="1"):
    cases = [c for c in json.loads(CASES.read_text()) if c["truth"] and not c["name"].startswith("fungrim")]
    cases = [case["check"] for case in cases[:: int(every)]]
    for prover in (by_z3, by_triples):  # so that no import is timed
        prover({"formula": "a**2 + b**2 >= a*b", "for": {"a": "real", "b": "real"}})
    results = {"z3": [], "triples": [], "ours": [], "recheck": []}
    for typed in cases:
        results["z3"].append(in_a_process(by_z3, typed))
        results["triples"].append(in_a_process(by_triples, typed))
    for typed in cases:
        statement = parse(typed["formula"], typed.get("for", {}), given=typed.get("given", ()))
        seconds, decision = least_cpu(lambda statement=statement: decide(statement), 1)
        results["ours"].append((decision.grade in GUARANTEES, seconds))
        if decision.trusts == ("kernel",):
            again, checked = least_cpu(lambda s=statement, d=decision: check(s, d.certificate), 1)
            results["recheck"].append((all(checked.proved), again))
    for name, found in results.items():
        proved, seconds = map(sum, zip(*found, strict=True))
        print(f"{name:10}{proved:5} of {len(cases)}{seconds:9.1f} s")
    either = sum(a or b for (a, _), (b, _) in zip(results["z3"], results["triples"], strict=True))
    print(f"{'either peer':10}{either:4} of {len(cases)}")


if __name__ == "__main__":
    {"pepit": beside_pepit, "inequalities": beside_provers}[sys.argv[1]](*sys.argv[2:])
