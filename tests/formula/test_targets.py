"""The targets of the formula check, on a sample of the cases. benchmarks/formulas.py scores them all."""

import json
from collections import Counter
from pathlib import Path

from ledger.formula.decide import INTERNAL_ERROR, decide
from ledger.formula.syntax import parse
from ledger.outcomes import GUARANTEES

WEAK = ("numeric", "sampled")


def cases(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text())


def verdict_on(check):
    decision = decide(
        parse(check["formula"], check.get("for", {}), given=check.get("given", ())), advise=False
    )
    assert INTERNAL_ERROR not in decision.message, check
    return decision.grade or decision.outcome


def tally(sample):
    found = {True: Counter(), False: Counter()}
    for case in sample:
        verdict = verdict_on(case["check"])
        assert verdict not in (("refuted",) if case["truth"] else GUARANTEES), case
        found[case["truth"]][verdict] += 1
    return found


def share(counts, *verdicts):
    return sum(counts[verdict] for verdict in verdicts) / counts.total()


def test_false_formulas_are_refuted():
    found = tally([case for case in cases("labelled") if not case["truth"]][::3])[False]
    assert share(found, "refuted") >= 0.85
    assert share(found, *WEAK) <= 0.05


def test_public_formulas_hold():
    found = tally(cases("public")[::25])[True]
    assert share(found, *GUARANTEES, *WEAK) >= 0.9
    assert share(found, *GUARANTEES) >= 0.3


def test_a_true_equation_with_a_tiny_error_never_holds_with_a_guarantee():
    true = [case["check"] for case in cases("labelled") if case["truth"] and "==" in case["check"]["formula"]]
    found = Counter(
        verdict_on({**check, "formula": f"{check['formula']} + {error}"})
        for check in true[:12]
        for error in ("10**-9", "exp(-10**6)")
    )
    assert not any(found[grade] for grade in GUARANTEES)
    assert share(found, "refuted") >= 0.5
