"""The textbook facts that a certificate may cite by name. A test evaluates each of them.

A lemma is a statement in the formula language: wherever its symbols are of their kinds and its hypotheses are
true, its lines have a value and are true. The module that holds it is the first word of its name.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

TOPICS = tuple(module.name for module in iter_modules(__path__))


class Lemma(NamedTuple):
    """`symbols` reads "a b: real; n: size". A lemma has four kinds beyond those of a formula.

    `array` is any vector or matrix, and `any` a number too. `integrable` is any random term that has a mean.
    A `family` F is any term in an index, written F(k). A lemma with one needs the hypothesis `defined`.
    """

    name: str
    symbols: str
    given: tuple[str, ...]
    formula: tuple[str, ...]

    @property
    def kinds(self) -> dict[str, str]:
        groups = (group.split(":") for group in self.symbols.split(";") if group)
        return {name: kind.strip() for names, kind in groups for name in names.split()}


def lemma(name: str, symbols: str, *formula: str, given: str = "") -> Lemma:
    """A row of the table. Hypotheses are set apart by semicolons."""
    return Lemma(name, symbols, tuple(text.strip() for text in given.split(";") if text), formula)


@cache
def lemmas_of(topic: str) -> dict[str, Lemma]:
    return {row.name: row for row in import_module(f"{__name__}.{topic}").LEMMAS} if topic in TOPICS else {}


def lemma_named(name: str) -> Lemma | None:
    return lemmas_of(name.partition(".")[0]).get(name)
