"""Reads a LaTeX manuscript for its theorems, their labels and what they refer to. It never runs TeX."""

from ledger.manuscript.model import Manuscript, Theorem
from ledger.manuscript.scanner import read_manuscript
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of, source_of

__all__ = [
    "Allowance",
    "Manuscript",
    "Stream",
    "Theorem",
    "Token",
    "UnreadableManuscript",
    "name_of",
    "read_manuscript",
    "source_of",
]
