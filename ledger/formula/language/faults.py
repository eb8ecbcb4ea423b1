"""The error of a formula that cannot be read, and the guess at what was meant."""

from collections.abc import Iterable

RESPELLINGS = {
    "=": "==", "−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">=",
    "∞": "oo", "√": "sqrt(x)", "!": "factorial(n)", "|": "Abs(x)", "%": "Mod(a, b)", "//": "floor(a/b)",
    "{": "(", "}": ")", "[": "(", "]": ")", "π": "pi", "e": "E", "inf": "oo", "infinity": "oo", "max": "Max",
    "min": "Min", "ceil": "ceiling", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign",
    "diff": "Derivative", "integrate": "Integral", "summation": "Sum", "E(": "Expectation", "≠": "!=",
    "&": "and", "~": "not", "⪰": ">>", "≽": ">>", "⪯": "<<", "‖": "norm(x)", "∇": "grad(f, x)", "tr": "trace",
    "P": "Probability", "Pr": "Probability", "transpose": ".T", "inverse": "inv", "ᵀ": ".T",
    "Var": "Variance", "Cov": "Covariance",
}  # fmt: skip


class FormulaError(ValueError):
    """A formula, a kind or a definition cannot be read. The message gives the cause and the mend.

    `part` says where the fault lies: a key of the check, and the symbol or the position under it.
    """

    part: tuple[str, str | int] | None = None


def suggestion(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_lowercase = {candidate.lower(): candidate for candidate in sorted(known)}
    close = [by_lowercase[match] for match in get_close_matches(name.lower(), by_lowercase, 1, 0.7)]
    best = RESPELLINGS.get(name) or (close[0] if close else "")
    return f" Did you mean `{best}`?" if best else ""
