"""Short texts that the templates make from records."""

import re
from functools import lru_cache
from html import escape

from markupsafe import Markup

from ledger.records import CheckResult, Comparison, Entry, FormulaSource
from ledger.report import wording

_CODE = re.compile(r"`([^`\n]+)`")
_SCIENTIFIC = re.compile(r"\b\d[\d.]{0,30}e-\d+")
_MINUTE_SHARE = re.compile(r"[\d.]+e-\d+%")
_OPENINGS = {
    "guarantee": "Holds, and is proved.",
    "evidence": "Holds on evidence, not proof.",
    "own check only": "Its own checks passed.",
}


@lru_cache(maxsize=256)
def message(text: str) -> Markup:
    """A message written for the terminal, with its backticks as code and no number broken at its exponent."""
    html = (
        _SCIENTIFIC.sub(r'<span class="whole">\g<0></span>', escape(text)) if "e-" in text else escape(text)
    )
    return Markup(_CODE.sub(r"<code>\1</code>", html))


def worth(entry: Entry) -> str:
    """What the entry's own checks are worth, and what a proof trusts."""
    if not entry["grade"]:
        return ""
    opening = _OPENINGS[wording.strength(entry)]
    text = f"{opening} {wording.grade_meaning(entry)}"
    if trusted := wording.trusts(entry):
        return f"{text} It trusts {'; and '.join(wording.TRUST_MEANINGS[word] for word in trusted)}."
    return text


def check_names(checks: list[CheckResult]) -> Markup:
    """Stands for the checks that have no typeset statement. A function is named without its module."""
    names = (check["check"].rpartition(":")[2] if "where" in check else check["check"] for check in checks)
    return Markup(", ".join(f"<code>{escape(name)}</code>" for name in names))


def contents(entry: Entry) -> str:
    """What an entry's folded evidence holds, such as "3 comparisons, 1 control"."""
    checks = entry["checks"]
    comparisons = tables = files = lines = lemmas = 0
    for check in checks:
        for comparison in check.get("comparisons", ()):
            comparisons += comparison["control"] is None
        lines += len(check.get("lines", ()))
        lemmas += len(check.get("lemmas", ()))
        tables += len(check.get("tables", ()))
        files += len(check.get("attachments", ()))
    counts = [(lines, "line"), (lemmas, "lemma"), (comparisons, "comparison")]
    counts += [(entry["controls"], "control"), (tables, "table"), (files, "file")]
    parts = [wording.counted(count, noun) for count, noun in counts if count]
    if len(checks) > 1:
        found = dict.fromkeys(check.get("grade", check["outcome"]) for check in checks)
        parts.insert(0, f"{len(checks)} checks ({', '.join(found)})")
    return ", ".join(parts)


def authors(names: str) -> str:
    """BibTeX's "A and B and C" as "A, B and C"."""
    return names.replace(" and ", "; " if "," in names else ", ", names.count(" and ") - 1)


def compared(comparison: Comparison) -> Markup:
    """Its label, and the call as it stands in the source."""
    label, code = comparison["label"], comparison.get("code")
    html = f"<b>{escape(label or comparison['call'])}</b> " if label or not code else ""
    return Markup(f"{html}<code>{escape(code)}</code> " if code else html)


def margin(comparison: Comparison) -> str:
    """Such as "Tightest case: error 3e-15, 0.3% of the tolerance (rtol 1e-12)". All of it is of one case."""
    text = _MINUTE_SHARE.sub("under 0.0001%", comparison["margin"])
    tolerance = comparison.get("margin_tolerance", comparison["tolerance"])
    sizes = ", ".join(f"{name.replace('_', ' ')}\xa0{size:.3g}" for name, size in tolerance.items() if size)
    if text and comparison["cases"] > 1 and comparison["outcome"] == "passed":
        text = f"Tightest case: {text.removeprefix('closest: ')}"
    return f"{text} ({sizes})" if text and sizes else text or sizes


def particulars(comparison: Comparison) -> str:
    """Such as "passed · 100 cases · checks/muon.py:12"."""
    return f"{comparison['outcome']} · {wording.counted(comparison['cases'], 'case')} · {comparison['where']}"


def as_typed(source: FormulaSource) -> str:
    """A formula check, laid out as in a claim file."""
    lines = []
    for key, table in ("for", source.get("for")), ("let", source.get("let")):
        if table:
            lines += [f"{key}:", *(f"  {name}: {domain(text)}" for name, text in table.items())]
    for key, items in ("given", source.get("given", [])), ("formula", source["formula"]):
        if len(items) == 1:
            lines.append(f"{key}: {items[0]}")
        elif items:
            lines += [f"{key}:", *(f"  - {item}" for item in items)]
    return "\n".join(lines)


def domain(typed: str | list[str]) -> str:
    return typed if isinstance(typed, str) else f"[{', '.join(typed)}]"
