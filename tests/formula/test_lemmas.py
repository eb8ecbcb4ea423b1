"""Every lemma that a certificate may cite is searched for a counterexample, with no help from any proof."""

from itertools import product

import math_core
import pytest

from ledger.formula.decide import search_for
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.statement import read_statement
from ledger.formula.tactics.citations import citation
from ledger.formula.theory.lemmas import TOPICS, lemma, lemmas_of

LEMMAS = [row for topic in TOPICS for row in lemmas_of(topic).values()]
STAND_INS = {
    "any": ["real", "vector(rows)", "matrix(rows, rows)"],
    "array": ["vector(rows)", "matrix(rows, rows)"],
    "integrable": ["random", "random(vector(rows))", "random(matrix(rows, rows))"],
}
FAMILIES = ["{0}_terms[Abs(index)]", "(index + {0}_terms[0])/({0}_terms[1] - index)"]


def instances(row):
    """The lemma as statements: its four kinds of its own get each stand-in whose shapes fit."""
    loose = [name for name, kind in row.kinds.items() if kind in STAND_INS]
    families = [name for name, kind in row.kinds.items() if kind == "family"]
    for chosen, family in product(
        product(*(STAND_INS[row.kinds[n]] for n in loose)), FAMILIES[: 1 + bool(families)]
    ):
        kinds = {name: kind for name, kind in row.kinds.items() if name not in families}
        kinds |= dict(zip(loose, chosen, strict=True)) | {f"{name}_terms": "sequence" for name in families}
        kinds = {"rows": "size", **kinds} if any("rows" in kind for kind in chosen) else kinds
        let = {f"{name}(index)": family.format(name) for name in families}
        source = {"formula": list(row.formula), "for": kinds, "let": let, "given": list(row.given)}
        try:
            yield read_statement(source, internal=True)
        except ValueError as error:
            if not loose or "shapes do not fit" not in str(error):
                raise


def fault_of(row):
    statements = list(instances(row))
    assert statements
    for statement in statements:
        links = range(len(statement.links))
        with precision(128):
            search = search_for(statement)
            found = search.first_look() or search.thorough(links) or search.valueless
        if found or not search.allowed:
            return found or "no point meets its hypotheses"
        for support in map(search.support, links):
            if support.doubt or not support.points:
                return support.doubt or support.shortfall
    return None


@pytest.mark.parametrize("row", LEMMAS, ids=lambda row: row.name)
def test_a_lemma_has_a_value_and_is_true_wherever_it_is_tried(row):
    assert fault_of(row) is None


@pytest.mark.parametrize(
    "row",
    [
        lemma("false.square-root", "a: real", "sqrt(a**2) == a"),
        lemma("false.branch-cut", "a b: complex", "log(a*b) == log(a) + log(b)", given="a != 0; b != 0"),
        lemma("false.no-value", "a: real", "a/a == 1"),
    ],
    ids=lambda row: row.name,
)
def test_a_faulty_lemma_would_be_caught(row):
    assert fault_of(row)


def test_every_lemma_is_listed_once_under_its_topic_and_is_typeset():
    for topic in TOPICS:
        assert all(name.startswith(f"{topic}.") for name in lemmas_of(topic))
    for row in LEMMAS:
        for tex in citation(row.name)["statement"].split("$")[1::2]:
            assert (
                math_core.LatexToMathML()
                .convert_with_local_state(tex, displaystyle=False)
                .startswith("<math")
            )


def test_a_cited_lemma_brackets_an_or_among_its_hypotheses():
    assert r"= 1$ and ($a \in \mathbb{R} \;\text{or}" in citation("power.exp-is-one")["statement"]
