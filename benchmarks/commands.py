"""Time each command on a small and on a large ledger, with a manuscript to match.

Usage: python benchmarks/commands.py [CLAIMS ...]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from scale import ENVIRONMENT, write_facts
from timing import best_of

GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


def manuscript(count):
    theorem = r"\begin{lemma}\label{l:%d} By Lemma~\ref{l:%d}, $\sum_{k \le %d} x_k^2 \ge 0$. \end{lemma}"
    body = "\n".join(theorem % (number, number // 2, number) for number in range(1, count + 1))
    return (
        rf"\documentclass{{article}} \newtheorem{{lemma}}{{Lemma}} \begin{{document}} {body} \end{{document}}"
    )


def timings(count):
    with tempfile.TemporaryDirectory() as name:
        write_facts(Path(name), count)
        facts, paper = Path(name) / "formulas", Path(name) / "paper"
        paper.mkdir()
        (paper / "paper.tex").write_text(manuscript(count))
        for words in ("init -q", "add .", "commit -qm facts"):
            subprocess.run([*GIT, *words.split()], cwd=facts, check=True)
        for words, folder, repeat in (
            ("--help", facts, 3),
            ("lint", facts, 3),
            ("verify --fresh", facts, 3),
            ("verify", facts, 3),
            ("show fact.0.3", facts, 3),
            ("export", facts, 3),
            ("recheck reports/ledger.json", facts, 3),
            ("diff HEAD", facts, 3),
            ("new another", facts, 1),
            ("import paper.tex", paper, 1),
            ("coverage paper.tex", paper, 3),
            ("accept", paper, 3),
            ("init", paper, 1),
        ):
            command = [sys.executable, "-m", "ledger", *words.split()]
            run = partial(
                subprocess.run, command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=True
            )
            yield words, best_of(run, repeat)


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:] or ("50", "10000")]
    print(" " * 28, *(f"{size:>8}" for size in sizes))
    for row in zip(*map(timings, sizes), strict=True):
        print(f"{row[0][0]:<28}", *(f"{seconds:6.2f} s" for _, seconds in row), flush=True)
