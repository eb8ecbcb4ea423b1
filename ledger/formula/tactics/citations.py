"""A lemma as the report shows it."""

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
    lines = " and ".join(f"${setter.tex(parse_expression(line))}$" for line in row.formula)
    symbols = [
        f"${setter.declaration(symbol, kind)}$" for symbol, kind in row.kinds.items() if kind not in _UNSTATED
    ]
    hypotheses = [f"${setter.tex(parse_expression(text))}$" for text in row.given]
    scope = f", for {', '.join(symbols)}" if symbols else ""
    return {
        "name": name,
        "statement": f"{lines}{scope}{', if ' if hypotheses else ''}{' and '.join(hypotheses)}.",
    }
