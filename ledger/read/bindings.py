"""A claim's `check` key: the functions, formulas and tests that it is bound to."""

from ledger.formula.syntax import FormulaError, parse
from ledger.read.keys import CHECK_KEYS, FUNCTION
from ledger.read.model import Check
from ledger.read.nodes import Mapping, Node, Sequence
from ledger.read.values import Values


def read_checks(values: Values, node: Node) -> tuple[Check, ...]:
    return tuple(check for item in values.items(node) if (check := _read_check(values, item)))


def _read_check(values: Values, node: Node) -> Check | None:
    if not isinstance(node, Mapping):
        target = values.text_of(node, "a check")
        if not FUNCTION.fullmatch(target) or ".py:" in target:
            values.fault(
                node,
                f"{target[:80]!r} does not name a check. Write `module:function`, as in "
                "checks.algebra:square, or `{formula: ...}`, or `{pytest: path::name}`.",
            )
        return Check("function", target)
    fields = values.fields(node, "a check", CHECK_KEYS)
    if fields.keys() == {"pytest"}:
        target = values.text_of(fields["pytest"], "pytest")
        if "::" not in target or target.startswith(("-", "@")):
            values.fault(fields["pytest"], "name one test, as in tests/test_algebra.py::test_square.")
        return Check("pytest", target)
    if "formula" in fields and "pytest" not in fields:
        return _read_formula(values, fields)
    values.fault(
        node, "a check has either `formula`, with an optional `for`, or `pytest`. List several apart."
    )
    return None


def _read_formula(values: Values, fields: dict[str, Node]) -> Check:
    earlier_faults = len(values.faults)
    formula = values.text_of(fields["formula"], "a formula")
    domains: dict[str, str | list[str]] = {}
    if "for" in fields:
        for symbol, (_, domain) in values.pairs(fields["for"], "`for`").items():
            if isinstance(domain, Sequence):
                domains[symbol] = [values.text_of(end, "an interval's end") for end in domain]
            else:
                domains[symbol] = values.text_of(domain, "a domain")
    if len(values.faults) == earlier_faults:
        try:
            parse(formula, domains)
        except FormulaError as error:
            values.fault(fields["formula"], f"bad formula: {error}")
    return Check("formula", formula, {"formula": [formula], "for": domains})
