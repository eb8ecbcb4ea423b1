"""Score the formula check on the true and false statements in tests/formula, by collection.

python benchmarks/formulas.py                     # everything
python benchmarks/formulas.py olympiad matrix.    # the cases whose names contain one of these
python benchmarks/formulas.py fungrim --show unproved --every 5
"""

import argparse
import json
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ledger.formula.decide import INTERNAL_ERROR, Decision, decide
from ledger.formula.syntax import parse
from ledger.outcomes import GUARANTEES

CASES = Path(__file__).parents[1] / "tests" / "formula"
FILES = ("public", "theorems", "textbook", "labelled")


class Result(NamedTuple):
    case: dict
    decision: Decision
    seconds: float  # of CPU

    @property
    def guaranteed(self):
        return self.decision.grade in GUARANTEES

    @property
    def wrong(self):
        mistaken = self.decision.outcome == "refuted" if self.case["truth"] else self.guaranteed
        return mistaken or INTERNAL_ERROR in self.decision.message

    @property
    def missed(self):
        return self.decision.outcome != ("passed" if self.case["truth"] else "refuted")


SHOWN = {
    "wrong": lambda result: result.wrong,
    "missed": lambda result: result.wrong or result.missed,
    "unproved": lambda result: result.missed or (result.case["truth"] and not result.guaranteed),
    "uncertified": lambda result: (
        result.missed or (result.case["truth"] and result.decision.trusts != ("kernel",))
    ),
    "slow": lambda result: result.wrong or result.seconds > 1,
    "all": lambda _: True,
}


def run(case):
    check, started = case["check"], time.process_time()
    statement = parse(
        check["formula"], check.get("for", {}), let=check.get("let"), given=check.get("given", ())
    )
    return Result(case, decide(statement), time.process_time() - started)


def describe(result):
    case, decision = result.case, result.decision
    verdict = " ".join([decision.grade or decision.outcome, *decision.trusts])
    print(f"{'WRONG ' * result.wrong}{case['name']} ({case['truth']}): {verdict}, {result.seconds:.2f} s")
    print(f"    {json.dumps(case['check'], ensure_ascii=False)}")
    print(f"    {decision.message} {decision.witness}", flush=True)


def share(count, total):
    return f"{count}/{total} {count / total:4.0%}" if total else "-"


def row(title, results):
    true, false = ([result for result in results if result.case["truth"] is truth] for truth in (True, False))
    guaranteed = [result for result in true if result.guaranteed]
    cells = [
        sum(result.wrong for result in results),
        share(sum(not result.missed for result in true), len(true)),
        share(len(guaranteed), len(true)),
        share(sum(result.decision.trusts == ("kernel",) for result in guaranteed), len(guaranteed)),
        share(sum(not result.missed for result in false), len(false)),
        sum(result.decision.outcome == "passed" for result in false),
        f"{sum(result.seconds for result in results):.1f}",
        f"{median(result.seconds for result in results):.3f}",
    ]
    print_row(title, cells)


def print_row(title, cells):
    widths = (6, 14, 14, 14, 14, 12, 8, 10)
    print(f"{title:14}" + "".join(f"{cell:>{width}}" for cell, width in zip(cells, widths, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="parts of the cases' names, or a file: " + ", ".join(FILES))
    parser.add_argument("--show", choices=SHOWN, default="wrong", help="which cases to print")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    options = parser.parse_args()
    scored = {}
    for file in FILES:
        cases = [
            case
            for case in json.loads((CASES / f"{file}.json").read_text())
            if not options.names or file in options.names or any(n in case["name"] for n in options.names)
        ]
        scored[file] = []
        for result in map(run, cases[:: options.every]):
            scored[file].append(result)
            if SHOWN[options.show](result):
                describe(result)
    heads = (
        "wrong",
        "true holds",
        "guaranteed",
        "kernel only",
        "false refuted",
        "false holds",
        "CPU s",
        "median s",
    )
    print_row("", heads)
    for file, results in scored.items():
        collections = defaultdict(list)
        for result in results:
            collections[re.split("[:.]", result.case["name"])[0]].append(result)
        for name, members in collections.items():
            row(f"  {name}", members)
        if len(collections) > 1:
            row(file, results)


if __name__ == "__main__":
    main()
