"""Hypotheses of the usual sorts that a counterexample breaks, as the author would type them."""

from collections.abc import Iterator
from itertools import combinations

from ledger.formula.effort import Unknown
from ledger.formula.language.meaning import Reader
from ledger.formula.language.parser import parse_expression
from ledger.formula.language.printer import to_text
from ledger.formula.language.statement import for_all_outcomes
from ledger.formula.language.terms import NUMBER, ONE, div, num
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.trials import Trial
from ledger.formula.refute.objects.truth import Truth

_MOST_SYMBOLS = 12


def remedies(trial: Trial) -> tuple[str, ...]:
    reader = Reader({name: symbol.term for name, symbol in trial.plan.symbols.items()})
    found = []
    for text in dict.fromkeys(_usual(trial.plan)):
        try:
            claim = for_all_outcomes(reader.proposition(parse_expression(text)))
            found += [text] * (trial.point.root.truth(claim) is Truth.FALSE)
        except Unknown:
            continue
    return tuple(found)


def _usual(plan: Plan) -> Iterator[str]:
    symbols = dict(list(plan.symbols.items())[:_MOST_SYMBOLS])
    numbers = [name for name, s in symbols.items() if s.domain and s.domain.kind == "real"]
    constants = [term for recipe in plan.recipes.values() for term in recipe.classes.values()]
    for recipe in plan.recipes.values():
        for step in numbers if "smooth" in recipe.classes else ():
            if not any(step in constant.free for constant in constants):
                yield from (
                    f"{step} <= {to_text(div(top, recipe.classes['smooth']))}" for top in (num(2), ONE)
                )
    squares = [
        name
        for name, s in symbols.items()
        if s.term.shape.sort == "array" and s.term.shape.sizes[1:] == s.term.shape.sizes[:1]
    ]
    general = [name for name in squares if plan.recipes[name].form in ("matrix", "invertible")]
    yield from (f"{name}.T == {name}" for name in general)
    yield from (f"{name} >> 0" for name in squares if name not in general)
    yield from (f"{name} >= 0" for name in numbers)
    for name, symbol in symbols.items():
        if symbol.kind.name == "random" and symbol.term.shape == NUMBER:
            yield from (f"{name} >= 0", f"Expectation({name}) == 0")
        elif symbol.kind.name == "sequence" and not symbol.term.shape.sizes:
            index = next(letter for letter in ("k", "j", f"{name}_index") if letter != name)
            yield f"ForAll({name}[{index}] >= 0, ({index}, 0, oo))"
    yield from (f"{name} <= 1" for name in numbers if not any(name in c.free for c in constants))
    if len(general) > 1:
        yield " and ".join(f"{name}.T == {name}" for name in general)
    for a, b in combinations(squares, 2):
        if len(squares) == 2 and symbols[a].term.shape == symbols[b].term.shape:
            yield f"{a} @ {b} == {b} @ {a}"
    yield from (f"{name} >> 0" for name in general)
