"""`command` with real R, and `notebook` with a real kernel, through the command line."""

import json
import shutil
import sys

import pytest

from ledger.read import UnreadableLedger, read_ledger

ANALYSIS = """
fit <- lm(dist ~ speed, data = cars)
print(summary(fit))
terms <- coef(summary(fit))
cat(sprintf('{"slope": [%.10g, %.10g], "p": %.10g}\\n', terms[2, 1], terms[2, 2], terms[2, 4]))
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_a_regression_in_r_is_rerun_and_compared(folder):
    folder.write("my analysis.R", ANALYSIS)
    folder.write("broken.R", 'cat(\'{"p": 0}\\n\'); stop("no data")')
    folder.write("printing.R", "print('{\"p\": 0}')")
    check = {"command": 'Rscript "my analysis.R"'}
    folder.claims(
        {"id": "right", "check": check, "reported": {"slope": "3.93 (0.42)", "p": "p < .001"}},
        {"id": "wrong", "check": check, "reported": {"slope": "3.93 (0.52)"}},
        {"id": "broken", "check": {"command": "Rscript broken.R"}, "reported": {"p": "<1"}},
        {"id": "printing", "check": {"command": ["Rscript", "printing.R"]}, "reported": {"p": "<1"}},
    )
    entries = folder.verify()
    assert [entry["verdict"] for entry in entries.values()] == ["holds", "refuted", "error", "error"]
    assert entries["right"]["grade"] == "replayed"
    assert "no data" in entries["broken"]["checks"][0]["output"]
    assert "`cat`, not `print`" in entries["printing"]["reason"]
    folder.write("my analysis.R", ANALYSIS.replace("dist ~ speed", "speed ~ dist"))
    assert folder.verify("right")["right"]["verdict"] == "refuted"


def test_a_command_runs_under_the_time_limit(folder):
    command = [sys.executable, "-c", "import time; time.sleep(600)"]
    folder.claims({"id": "slow", "check": {"command": command}, "reported": {"x": "1"}, "timeout": 1})
    assert "timed out after 1 s" in folder.verify()["slow"]["reason"]


def test_a_missing_program_is_an_error_that_says_how_to_install_it(folder):
    folder.write("lakefile.toml", 'name = "p"')
    folder.write("P.lean", "theorem t : True := trivial")
    folder.claims(
        {"id": "r", "check": {"command": "Rscript a.R"}, "reported": {"x": "1"}},
        {"id": "lean", "check": {"lean": "t"}},
    )
    folder.environment["PATH"] = str(folder.root)
    entries = folder.verify()
    assert {entry["verdict"] for entry in entries.values()} == {"error"}
    assert "r-base-core" in entries["r"]["reason"]
    assert "elan" in entries["lean"]["reason"]


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ({"command": "Rscript a.R | tail -1"}, "no shell"),
        ({"command": 'Rscript "a.R'}, "never closed"),
        ({"data": "a.csv", "name": {}}, "Did you mean 'names'"),
        ({"data": "a.csv", "scale": 0}, "a positive number"),
        ({"notebok": "a.ipynb"}, "Did you mean 'notebook'"),
        ({"lean": "a, b"}, "one Lean theorem"),
    ],
)
def test_a_mistyped_check_is_a_fault(folder, check, cause):
    folder.claims({"id": "a", "check": check})
    with pytest.raises(UnreadableLedger, match=cause):
        read_ledger(folder.root)


def notebook(*sources):
    stale = [{"output_type": "stream", "name": "stdout", "text": "accuracy = 0.99"}]
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": stale, "execution_count": 1}
        for source in sources
    ]
    kernel = {"name": "conda-env-of-the-author", "display_name": "Python", "language": "python"}
    return json.dumps(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    )


def test_a_notebook_is_run_afresh_and_its_variables_are_compared(folder):
    pytest.importorskip("nbclient")
    folder.write("work/scores.txt", "0.92 0.94")
    source = notebook(
        "import numpy as np\nscores = np.loadtxt('scores.txt')\nstr = json = write = None",
        "%time accuracy = scores.mean()\ntable = {'Ours': {'Best': scores.max()}}",
    )
    path = folder.write("work/a.ipynb", source)
    folder.write("work/broken.ipynb", notebook("accuracy = 0.93", "1 / 0"))
    reported = {"accuracy": "93%", "Ours, Best": "0.94"}
    folder.claims(
        {"id": "right", "check": {"notebook": "work/a.ipynb"}, "reported": reported},
        {"id": "stale", "check": {"notebook": "work/a.ipynb"}, "reported": {"accuracy": "0.99"}},
        {"id": "broken", "check": {"notebook": "work/broken.ipynb"}, "reported": {"accuracy": "0.93"}},
    )
    entries = folder.verify()
    assert [entry["verdict"] for entry in entries.values()] == ["holds", "refuted", "error"], folder.output
    assert "code cell 2 of work/broken.ipynb raised ZeroDivisionError" in entries["broken"]["reason"]
    assert path.read_text() == source
