"""How much of real manuscripts is typeset, and what following one costs.

Usage: python benchmarks/manuscripts.py MAIN.tex ...
"""

import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from ledger.manuscript import read_manuscript
from ledger.manuscript.wording import Wording

DIAGRAM = re.compile(r"tikz|xymatrix|\{(CD|asy|picture|prooftree)\}")


def processor_seconds(root, *words):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    done = subprocess.run([sys.executable, "-m", "ledger", *words], cwd=root, capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return spent() - before


def measure(path):
    manuscript, wording = read_manuscript(path), Wording()
    for theorem in manuscript.theorems:
        wording.text(theorem.title, theorem.macros)
        wording.text(theorem.body, theorem.macros)
    diagrams = sum(DIAGRAM.search(tex) is not None for tex in wording.untypeset)
    missed = len(wording.untypeset) - diagrams + wording.with_stand_ins
    with tempfile.TemporaryDirectory() as root:
        importing, first = processor_seconds(root, "import", path), processor_seconds(root, "verify")
        unchanged = min(processor_seconds(root, "verify") for _ in range(3))
    return (len(manuscript.theorems), wording.formulas - diagrams, missed), (importing, first, unchanged)


if __name__ == "__main__":
    print("statements formulas not typeset   import   verify unchanged")
    totals = [0, 0, 0]
    for name in sys.argv[1:]:
        counts, seconds = measure(Path(name).resolve())
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print("{:10} {:8} {:11} {:6.2f} s {:6.2f} s {:7.2f} s".format(*counts, *seconds), name, flush=True)
    print("{:10} {:8} {:11}".format(*totals), f"({totals[2] / max(totals[1], 1):.2%})")
