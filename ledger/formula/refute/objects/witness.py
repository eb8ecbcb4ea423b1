"""A point, written so that a reader can check it by hand."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from flint import fmpq

from ledger.formula.calculus.evaluate import show
from ledger.formula.effort import Unknown
from ledger.formula.kernel.values import needs_of
from ledger.formula.language.printer import to_text
from ledger.formula.language.terms import RELATIONS, Node, infinite
from ledger.formula.language.typeset import symbol
from ledger.formula.refute.objects import spectra
from ledger.formula.refute.objects.arrays import Data, entries, is_rational, is_symbolic
from ledger.formula.refute.objects.exact import ExactFrame, NoValue
from ledger.formula.refute.objects.functions import Function, Polynomial
from ledger.formula.refute.objects.tails import Tail
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.objects.truth import Truth
from ledger.formula.refute.protocol import Counterexample, Valueless

_REASONS = {
    "==": "The two sides differ",
    "!=": "The two sides are equal",
    "bounded": "The remainder grows faster than the order stated",
    "psd": "The difference is not positive semidefinite",
    **dict.fromkeys(("<", "<=", ">", ">="), "The inequality fails"),
}
_TAILS = {
    "last": "each later term the same",
    "zero": "each later term 0",
    "halving": "each later term half the one before",
    "small": "the next term 1/2048 of that, and each later one half the one before",
}


class Line(NamedTuple):
    text: str
    tex: str


def written(value: Data) -> Line:
    if not np.ndim(value):
        text = show(value)
        top, bar, bottom = text.removeprefix("-").partition("/")
        if type(value) is fmpq and bar:
            return Line(text, rf"{'-' * (value < 0)}\tfrac{{{top}}}{{{bottom}}}")
        digits, _, power = text.partition("e")
        tex = rf"{digits} \cdot 10^{{{int(power)}}}" if power.lstrip("+-").isdigit() else text
        return Line(text, tex.replace("*I", r"\,\mathrm{i}").replace("±", r"\pm"))
    if value.ndim == 1:
        parts = [written(entry) for entry in value]
        if len(parts) == 1 and "frac" in parts[0].tex:  # a stacked fraction in brackets looks like a column
            return Line(f"[{parts[0].text}]", rf"\left({parts[0].text}\right)")
        return Line(
            f"[{', '.join(p.text for p in parts)}]", rf"\left({', '.join(p.tex for p in parts)}\right)"
        )
    rows = r" \\ ".join(" & ".join(written(entry).tex for entry in row) for row in value)
    return Line(
        f"[{', '.join(written(row).text for row in value)}]", rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    )


def _equation(text: str, tex: str, value: Data) -> Line:
    shown = written(value)
    return Line(f"{text} = {shown.text}", f"{tex} = {shown.tex}")


def _point(trial: Trial) -> Iterator[Line]:
    point, variables = trial.point, []
    for name, declared in trial.plan.symbols.items():
        if name in point.terms:
            yield from _sequence(name, point.terms[name], trial.tails.get(name))
        elif declared.kind.random:
            variables += [name] * (declared.kind.name == "random")
        elif isinstance(value := point.symbol(name), Function):
            yield from _function(name, value)
        else:
            yield _equation(name, symbol(name), value)
    if variables:
        yield from _distribution(trial, variables)


def _sequence(name: str, terms: dict[int, Data], tail: Tail | None) -> Iterator[Line]:
    for index in sorted(terms):
        yield _equation(f"{name}[{index}]", f"{symbol(name)}_{{{index}}}", terms[index])
    if tail and tail.rule:
        words = "the later terms by " + (
            "its recurrence" if tail.rule.relation == "==" else "its bound, met with equality"
        )
        yield Line(f"{words} ({name})", rf"{symbol(name)} \colon \text{{{words}}}")
    elif tail:
        yield Line(f"{_TAILS[tail.how]} ({name})", rf"{symbol(name)} \colon \text{{{_TAILS[tail.how]}}}")


def _function(name: str, function: Function) -> Iterator[Line]:
    if isinstance(function, Polynomial):
        yield _polynomial(name, function)
    for x, value, slope in function.seen.values():
        if not is_symbolic(x):
            at = written(x)
            yield _equation(f"{name}({at.text})", f"{symbol(name)}{at.tex}", value)
            yield _equation(f"grad({name}, {at.text})", rf"\nabla {symbol(name)}{at.tex}", slope)


def _polynomial(name: str, function: Polynomial) -> Line:
    centre = None if function.centre is None else written(function.centre)
    u = Line(f"u - {centre.text}", f"u - {centre.tex}") if centre else Line("u", "u")
    level, tilt = written(function.level()), written(function.tilt(*function.outputs))
    texts = [level.text, f"{tilt.text} @ ({u.text})" if function.outputs else f"dot({tilt.text}, {u.text})"]
    texs = [level.tex, rf"{tilt.tex} \cdot \left({u.tex}\right)"]
    for degree, direction, weight in function.parts():
        if any(entries(direction)) and any(entries(weight)):
            along, size = written(direction), written(weight)
            texts.append(f"{size.text}*dot({along.text}, {u.text})**{degree}")
            texs.append(rf"{size.tex} \left\langle {along.tex}, {u.tex} \right\rangle^{degree}")
    text, tex = (" + ".join(parts).replace("+ -", "- ") for parts in (texts, texs))
    return Line(f"{name}(u) = {text}", f"{symbol(name)}(u) = {tex}")


def _distribution(trial: Trial, names: list[str]) -> Iterator[Line]:
    chances, values = trial.point.atoms()
    merged: dict[Line, Data] = {}
    for place, chance in enumerate(chances):
        parts = [_equation(name, symbol(name), values[name][place]) for name in names]
        outcome = Line(" and ".join(part.text for part in parts), ", ".join(part.tex for part in parts))
        merged[outcome] = merged.get(outcome, 0) + chance
    for outcome, chance in merged.items():
        if chance:
            yield _equation(
                f"Probability({outcome.text})", rf"\mathbb{{P}}\left({outcome.tex}\right)", chance
            )


def _at(lines: list[Line]) -> str:
    return f"at {', '.join(line.text for line in lines)}" if lines else ""


def place(trial: Trial) -> str:
    return _at(list(_point(trial)))


def counterexample(trial: Trial, link: int, remedies: Callable[[], tuple[str, ...]]) -> Counterexample:
    lines, frame, claim = list(_point(trial)), trial.point.root, trial.plan.links[link]
    frame = trial.frame if link in trial.plan.links_on_series else frame
    original = trial.plan.statement.links[link].claim
    while claim.op in ("ForAll", "and"):
        if claim.op == "and":
            which = next(i for i, part in enumerate(claim.args) if _is_false(frame, part))
        else:
            index = next(
                k for k in frame.indices(claim) if _is_false(frame.at_index(claim.name, k), claim.args[0])
            )
            name = claim.name.rstrip("'")
            lines.append(_equation(name, symbol(name), fmpq(index)))
            which, frame = 0, frame.at_index(claim.name, index)
        claim, original = claim.args[which], original.args[which]
    reason, sides = _REASONS.get(claim.op, "The formula is false"), []
    try:
        if claim.op == "psd":
            sides = [("difference", matrix := frame.value(claim.args[0]))]
            if spectra.is_symmetric(matrix) is False:
                reason = "The difference is not symmetric"
            else:
                sides.append(("least eigenvalue", spectra.eigenvalues(spectra.mirrored(matrix))[0]))
        elif claim.op in RELATIONS:
            reason = _REASONS[original.op]
            named = zip(("left", "right"), original.args, strict=True)
            sides = [
                (name, frame.value(trial.plan.simplified[side])) for name, side in named if not infinite(side)
            ]
        elif claim.op == "surely":
            reason = "It fails with positive probability"
    except Unknown as unknown:
        reason += f", since {unknown}" * (not sides)
    shown = [_equation(name, rf"\text{{{name}}}", value) for name, value in sides]
    text = ": ".join(filter(None, [_at(lines), ", ".join(line.text for line in shown)]))
    exact = all(is_rational(value) for _, value in sides) and (
        bool(sides) or (claim.op != "bounded" and all(map(_is_plain, frame.done.values())))
    )
    return Counterexample(link, reason, text, tuple(line.tex for line in lines + shown), exact, remedies())


def _is_plain(value: Data) -> bool:
    return isinstance(value, Truth | Function) or is_rational(value)


def _is_false(frame: ExactFrame, claim: Node) -> bool:
    try:
        return frame.truth(claim) is Truth.FALSE
    except Unknown:
        return False


def valueless(trial: Trial, link: int, fault: Unknown) -> Valueless:
    given = "defined"
    if isinstance(fault, NoValue) and fault.node.free <= set(trial.plan.symbols) and not fault.node.random:
        needs = needs_of(fault.node)
        if fault.node.op in ("inv", "inverse", "log", "lambda_min", "pow") and needs.conditions:
            given = " and ".join(map(to_text, needs.conditions))
    return Valueless(link, str(fault), place(trial), given if "..." not in given else "defined")
