"""A claim's `check` key: the functions, formulas and tests that it is bound to."""

from ledger.outcomes import OUTSIDE_KINDS
from ledger.read.formulas import read_formula
from ledger.read.keys import FORMULA_KEYS, FUNCTION, PYTEST_KEYS
from ledger.read.model import Check
from ledger.read.nodes import Mapping, Node, Scalar
from ledger.read.outside import read_outside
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
    for kind in OUTSIDE_KINDS:
        if any(isinstance(key, Scalar) and key.value == kind for key in node[::2]):
            return read_outside(values, kind, node)
    fields = values.fields(node, "a check", (*FORMULA_KEYS, *PYTEST_KEYS, *OUTSIDE_KINDS))
    if fields.keys() == {"pytest"}:
        target = values.text_of(fields["pytest"], "pytest")
        if "::" not in target or target.startswith(("-", "@")):
            values.fault(fields["pytest"], "name one test, as in tests/test_algebra.py::test_square.")
        return Check("pytest", target)
    if "formula" in fields and "pytest" not in fields:
        return read_formula(values, fields, definitions)
    values.fault(
        node,
        "a check has either `formula`, with its `for`, `let` and `given`, or one of `pytest`, `data`, "
        "`command`, `notebook` and `lean`. List several apart.",
    )
    return None
