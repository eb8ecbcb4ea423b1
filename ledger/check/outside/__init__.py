"""Checks with no Python of the user's: a file of results, a command, a notebook, or a Lean theorem."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ledger.check.failures import explain
from ledger.check.finding import Unusable
from ledger.check.outside.comparing import compare
from ledger.outcomes import OutsideKind
from ledger.records import CheckResult


def run_outside(
    kind: OutsideKind, target: str, options: Mapping[str, Any], reported: Mapping[str, str]
) -> CheckResult:
    """Each kind has a module of its name. Lean's gives a result, and the others the values to compare."""
    result: CheckResult = {"check": f"{kind} {target}", "kind": kind, "outcome": "error"}
    if settings := _settings(options):
        result["source"] = settings
    module = import_module(f"{__name__}.{kind}")
    try:
        if kind == "lean":
            module.prove(result, target, options)
        elif not reported:
            result["outcome"] = "vacuous"
            result["message"] = "the claim reports no value to compare. Give it a `table` or `reported`."
        else:
            compare(result, reported, module.results_of(target, options), options)
    except Unusable as error:
        result["outcome"], result["message"] = "error", explain(error)
    return result


def _settings(options: Mapping[str, Any]) -> str:
    """They decide what is compared with what, so the report shows them and `diff` sees them change."""
    lines = [
        f"{key}: {name} → {', '.join(value) if isinstance(value, list) else value}"
        for key in ("names", "scale")
        for name, value in options.get(key, {}).items()
    ]
    if "variable" in options:
        lines.append(f"variable: {options['variable']}")
    return "\n".join(lines)
