import pytest

from ledger.author.drafting import import_manuscript
from ledger.manuscript import read_manuscript
from ledger.read import read_ledger


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "mon article é"
    folder.mkdir()
    return folder


@pytest.fixture
def paper(root):
    """Write a manuscript, with any other files, and read it."""

    def write(body, preamble="", files=None, name="paper.tex", **options):
        for file, text in (files or {}).items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(text, encoding="utf-8")
        text = f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
        (root / name).write_text(text, encoding="utf-8")
        return read_manuscript(root / name, **options)

    return write


@pytest.fixture
def imported(root, paper):
    """Import a manuscript, and read the ledger back."""

    def run(*arguments, **options):
        import_manuscript(root, paper(*arguments, **options))
        return read_ledger(root)

    return run
