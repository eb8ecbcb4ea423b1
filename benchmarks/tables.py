"""`verify` on a paper of about 100 pages with 40 tables, each checked against a CSV file.

The other side is what a user would write: a pytest test for each table, with the numbers retyped.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best_of

TABLES, ROWS, COLUMNS, PARAGRAPHS = 40, 12, 8, 12
PARAGRAPH = r"We train \ours{} for 90 epochs~\cite{a}, with $\eta = 10^{-3}$, as in Table~\ref{t0}. " * 8
TEST = """
def test_{name}():
    rows = {{row[0]: row[1:] for row in csv.reader(open("{name}.csv"))}}
    for row, numbers in {typed!r}.items():
        assert [float(cell) for cell in rows[row]] == pytest.approx(numbers, abs=0.05)
"""


def write_project(root: Path) -> None:
    rng = random.Random(0)
    paper, claims = [r"\newcommand{\ours}{\textsc{Fast}}"], ["manuscript: paper.tex", "claims:"]
    tests = ["import csv, pytest"]
    header = ["Method", *(f"Task {column}" for column in range(COLUMNS))]
    for name in (f"t{number}" for number in range(TABLES)):
        rows = {f"Model {row}": [rng.uniform(0, 100) for _ in range(COLUMNS)] for row in range(ROWS)}
        typed = {row: [round(number, 1) for number in numbers] for row, numbers in rows.items()}
        lines = [
            [header, *([row, *map(str, cells)] for row, cells in table.items())] for table in (rows, typed)
        ]
        (root / f"{name}.csv").write_text("\n".join(map(",".join, lines[0])))
        tabular = r"\begin{tabular}{l*{8}{c}}" + r" \\ ".join(map(" & ".join, lines[1])) + r"\end{tabular}"
        paper += [
            *[PARAGRAPH] * PARAGRAPHS,
            rf"\begin{{table}}\caption{{A}}\label{{{name}}}{tabular}\end{{table}}",
        ]
        claims.append(
            f"- {{id: {name}, status: empirical, statement: A., table: {name}, check: {{data: {name}.csv}}}}"
        )
        tests.append(TEST.format(name=name, typed=typed))
    (root / "claims").mkdir()
    (root / "claims/paper.yaml").write_text("\n".join(claims))
    (root / "paper.tex").write_text("\n\n".join(paper))
    (root / "test_tables.py").write_text("\n".join(tests))


def main() -> None:
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_project(root)

        def run(*arguments: str) -> None:
            subprocess.run(
                [sys.executable, "-m", *arguments], cwd=root, env=environment, check=True, capture_output=True
            )

        def after_an_edit() -> None:
            with (root / "paper.tex").open("a") as paper:
                paper.write(" More.")
            run("ledger", "verify")

        print(f"{(root / 'paper.tex').stat().st_size // 1000} kB, {TABLES * ROWS * COLUMNS:,} cells")
        for name, action in {
            "verify --fresh": lambda: run("ledger", "verify", "--fresh"),
            "verify, after an edit to the paper": after_an_edit,
            "verify, unchanged": lambda: run("ledger", "verify"),
            "pytest, numbers retyped": lambda: run("pytest", "-q"),
        }.items():
            before = os.times()
            seconds = best_of(action)
            processor = (sum(os.times()[2:4]) - sum(before[2:4])) / 5
            print(f"{name:36} {seconds:5.2f} s, {processor:5.2f} s of processor time")


if __name__ == "__main__":
    main()
