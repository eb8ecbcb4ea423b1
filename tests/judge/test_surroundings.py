"""The command keeps its exit code, and shows no traceback, wherever it runs and whatever takes its output."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ledger.report.files import remove

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full, and bytes as file names")
TRUE = {"id": "a", "statement": "It is ≤ 2.", "check": {"formula": "1 + 1 == 2"}}


def run(folder, *arguments, **options):
    command = [sys.executable, "-m", "ledger", *arguments]
    ended = subprocess.run(command, cwd=folder.root, stderr=subprocess.PIPE, text=True, **options)
    return ended.returncode, ended.stderr


@pytest.mark.parametrize(("formula", "status"), [("1 + 1 == 2", 0), ("1 + 1 == 3", 1)])
def test_a_closed_pipe_leaves_the_exit_code_to_the_gate(folder, formula, status):
    folder.claims({"id": "a", "check": {"formula": formula}})
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert run(folder, "verify", stdout=pipe) == (status, "")


def test_output_to_a_full_disk(folder):
    with open("/dev/full", "wb") as full:
        assert run(folder, "schema", stdout=full) == (
            2,
            "Cannot write the output: No space left on device.\n",
        )


def test_redirected_output_is_utf_8_whatever_the_code_page(folder):
    folder.claims(TRUE)
    folder.environment["PYTHONIOENCODING"] = "latin-1"
    assert folder.run("show", "a") == 0
    assert "It is ≤ 2." in folder.output


def test_a_file_name_that_is_not_utf_8(folder):
    folder.claims(TRUE)
    folder.write(os.fsdecode(b"claims/caf\xe9.yaml"), "claims: []")
    assert folder.run("verify") == 2
    assert "name is not UTF-8" in folder.output


def test_a_current_folder_that_is_gone(folder):
    assert folder.run("lint", before="os.rmdir(os.getcwd())") == 2
    assert "no longer exists" in folder.output


def test_a_report_that_cannot_be_removed_is_emptied(folder, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    report = folder.write("ledger.json", '{"run": {"passed": true}}')
    monkeypatch.setattr(Path, "unlink", refuse)
    remove(report)
    assert report.read_text() == ""
