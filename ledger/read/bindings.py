"""A claim's `check` key: the functions, formulas and tests that it is bound to."""

from ledger.read.formulas import read_formula
from ledger.read.keys import CHECK_KEYS, FUNCTION
from ledger.read.model import Check
from ledger.read.nodes import Mapping, Node
from ledger.read.values import Values


def read_checks(values: Values, node: Node, definitions: dict[str, str]) -> tuple[Check, ...]:
    """`definitions` is the claim file's `let`."""
    return tuple(check for item in values.items(node) if (check := _read_check(values, item, definitions)))


def _read_check(values: Values, node: Node, definitions: dict[str, str]) -> Check | None:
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
        return read_formula(values, fields, definitions)
    values.fault(
        node,
        "a check has either `formula`, with its `for`, `let` and `given`, or `pytest`. List several apart.",
    )
    return None
