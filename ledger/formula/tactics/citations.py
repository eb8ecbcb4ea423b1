"""A lemma as the report shows it."""

from collections.abc import Sequence
from functools import cache

from ledger.formula.language.parser import parse_expression
from ledger.formula.language.typeset import Typesetter
from ledger.formula.theory.lemmas import lemma_named
from ledger.records import Lemma

_UNSTATED = ("size", "any", "array", "family", "integrable")


@cache
def citation(name: str) -> Lemma:
    row = lemma_named(name)
    assert row
    own = {
        symbol
        for symbol, kind in row.kinds.items()
        if kind.startswith(("smooth", "convex", "function", "family"))
    }
    setter = Typesetter(
        own, {symbol for symbol, kind in row.kinds.items() if kind.startswith("Normal(centre")}
    )
    lines = _all_of(row.formula, setter)
    symbols = [
        f"${setter.declaration(symbol, kind)}$" for symbol, kind in row.kinds.items() if kind not in _UNSTATED
    ]
    scope = f", for {', '.join(symbols)}" if symbols else ""
    hypotheses = f", if {_all_of(row.given, setter)}" if row.given else ""
    return {"name": name, "statement": f"{lines}{scope}{hypotheses}."}


def _all_of(texts: Sequence[str], setter: Typesetter) -> str:
    """Joined by "and", with brackets around each that has an "or"."""
    nodes = map(parse_expression, texts)
    return " and ".join(
        f"(${setter.tex(node)}$)" if node.op == "or" and len(texts) > 1 else f"${setter.tex(node)}$"
        for node in nodes
    )
