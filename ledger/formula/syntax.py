"""Read a formula check, and refuse what cannot be checked. This imports no mathematics library."""

from collections.abc import Mapping, Sequence

from ledger.formula.language.faults import FormulaError
from ledger.formula.language.statement import Statement, read_statement
from ledger.records import FormulaSource

__all__ = ["FormulaError", "Statement", "parse"]


def parse(
    formula: str | Sequence[str],
    kinds: Mapping[str, str | Sequence[str]],
    *,
    let: Mapping[str, str] | None = None,
    given: str | Sequence[str] = (),
) -> Statement:
    """Read a formula, or the lines of one. The other arguments are a check's `for`, `let` and `given`.

    >>> parse("0 <= x^2 <= x", {"x": "real"}, given="0 <= x <= 1").links[1].name
    'link 2'
    """
    source: FormulaSource = {"formula": [formula] if isinstance(formula, str) else list(formula)}
    if kinds:
        source["for"] = {name: kind if isinstance(kind, str) else list(kind) for name, kind in kinds.items()}
    if let:
        source["let"] = dict(let)
    if given:
        source["given"] = [given] if isinstance(given, str) else list(given)
    return read_statement(source)
