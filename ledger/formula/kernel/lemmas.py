"""An instance of a lemma from the table: what it needs, and what it gives."""

from collections.abc import Mapping
from functools import partial

from ledger.formula.kernel.context import Context
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.values import has_value
from ledger.formula.language.declarations import read_kind
from ledger.formula.language.meaning import Reader, written
from ledger.formula.language.shapes import make, size_of
from ledger.formula.language.statement import for_all_outcomes
from ledger.formula.language.terms import Node, body_at, conjuncts
from ledger.formula.theory.lemmas import Lemma


def instantiate(lemma: Lemma, values: Mapping[str, Node], context: Context) -> tuple[list[Node], list[Node]]:
    """The premises and the conclusions, with these terms for the lemma's symbols."""
    terms: dict[str, Node] = {}
    reader = Reader(terms, internal=True)
    reader.sizes = context.sizes
    premises: list[Node] = []
    randoms: list[tuple[Node, bool]] = []  # each with whether its kind is a law
    for name, kind_text in lemma.kinds.items():
        value = values[name]
        context.check_scope(value)
        if kind_text == "family":  # any term in an index, which comes as the body of a Sum or a ForAll
            _fits(name, value.op in ("Sum", "ForAll") and not value.random and "defined" in lemma.given)
            reader.families[name] = partial(body_at, value)
            continue
        premises.append(has_value(value))
        if kind_text == "integrable":
            premises.append(has_value(make("mean", value)))
            randoms.append((value, False))
        elif kind_text in ("any", "array"):
            _fits(
                name,
                not value.random and value.shape.sort in ("array", "number" if kind_text == "any" else ""),
            )
        else:
            kind = read_kind(written(kind_text), reader)
            size = size_of(value)
            _fits(name, value.shape == kind.shape and (kind.random or not value.random))
            _fits(name, kind.name != "size" or bool(size and context.sizes.issuperset(size.names)))
            _fits(name, kind.name != "random" or context.outcomes.has_moments(value))
            premises += kind.facts_of(value)
            randoms += [(value, kind.name != "random")] if kind.random else []
        terms[name] = value
    # As in a statement, a law gives a variable that is independent of the others.
    for place, (value, by_law) in enumerate(randoms):
        others = [other for i, (other, _) in enumerate(randoms) if i != place and by_law]
        _fits(lemma.name, len(others) <= 1)
        premises += [make("independent", value, other) for other in others]
    conclusions = [for_all_outcomes(reader.proposition(written(line))) for line in lemma.formula]
    premises += [
        for_all_outcomes(reader.proposition(written(text))) for text in lemma.given if text != "defined"
    ]
    premises += [
        has_value(part) for claim in conclusions if "defined" in lemma.given for part in conjuncts(claim)
    ]
    return premises, conclusions


def _fits(name: str, condition: bool) -> None:
    if not condition:
        raise Rejected(f"the term for `{name}` is not of the lemma's kind")
