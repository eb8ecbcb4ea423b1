"""Hypotheses to suggest: one that excludes a point with no value, and usual ones that a witness breaks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import permutations

from flint import acb, fmpq

from ledger.formula.calculus.evaluate import Evaluator, Place
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.rewrite import instance, number, row_of
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.printer import to_text
from ledger.formula.language.terms import ONE, ZERO, Domain, Node, literal, says, sub, walk
from ledger.formula.refute.numbers.places import Site, value_of
from ledger.formula.theory import arithmetic as ar


def excluding(term: Node | None, place: Place, domains: Mapping[str, Domain]) -> str:
    """A hypothesis that is not true at this point, where that term has no value."""
    if term is not None and term.free and term.free <= domains.keys():
        with suppress(Unknown):
            site = Site(place, Budget(20_000))
            for condition in _conditions(term, domains):
                with suppress(Unknown):
                    if not Evaluator(Budget(20_000), site.exactly).truth(condition, site.point):
                        return to_text(_simplified(condition, domains))
    return "defined"


def _conditions(term: Node, domains: Mapping[str, Domain]) -> Iterator[Node]:
    op, args = term.op, term.args
    if op == "real":  # the innermost function that has left the real line
        for part in reversed(list(walk(*args))):
            if part.op == "pow" and literal(part.args[1]) is None:
                yield says(">=", part.args[0], ZERO)
            elif (row := row_of(part)) and row.cut:
                yield says(">" if part.op == "log" else ">=", instance(row.cut, part), ZERO)
        yield says("real", *args)
    elif op == "integer":
        yield says("integer", *args)
    elif op in ("Sum", "Product"):
        yield says(">=", args[2], sub(args[1], ONE))
    elif op == "provided":
        yield from args[1].args
    elif op in ("log", "gamma", "digamma", "loggamma") and all(
        domains[name].kind != "complex" for name in term.free
    ):
        yield says(">", args[0], ZERO)
    elif op in ("inv", "pow", "log"):
        yield from (says("!=", factor, ZERO) for factor in _factors(args[0]))
    elif (row := row_of(term)) and row.domain:
        yield instance(row.domain, term)


def _factors(node: Node) -> list[Node]:
    if node.op in ("mul", "neg", "Abs", "pow"):
        return [factor for arg in node.args[: 1 if node.op == "pow" else None] for factor in _factors(arg)]
    return [node]


def _simplified(condition: Node, domains: Mapping[str, Domain]) -> Node:
    """`r != 1` for `1 - r != 0`, and the like."""
    if len(condition.args) != 2 or len(condition.free) != 1 or condition.args[0].shape != ZERO.shape:
        return condition
    form, gap = canonical(sub(*condition.args), domains, Budget(3_000), circular=False)
    factors, atoms = form.ring.factors(gap.num)[1], gap.atoms()
    line = factors[0][0] if condition.op == "!=" and len(factors) == 1 else gap.num
    if len(atoms) != 1 or atoms[0].kind != "symbol" or line.total_degree() != 1 or not gap.den.is_one():
        return condition
    constant, slope = form.ring.univariate(line, atoms[0]).coeffs()
    relation = condition.op if slope > 0 else condition.op.replace(">", "<")
    return says(relation, atoms[0].node, number(-constant / slope))


def usual_hypotheses(place: Place, domains: Mapping[str, Domain]) -> tuple[str, ...]:
    """Those that the point breaks, the weakest first."""
    values = {name: value_of(place[name]) for name in domains}
    ranked: list[tuple[int, str]] = []
    for name, x in values.items():
        whole = domains[name].kind == "integer"
        if domains[name].kind == "complex":
            tests = [(0, f"{name} != 0", ar.is_zero(x)), (2, f"re({name}) > 0", acb(x).real <= 0)]
            tests += [(3, f"Abs({name}) < 1", abs(x) >= 1), (4, f"real({name})", not ar.is_real(x))]
        elif not ar.is_real(x):
            continue
        elif whole:
            least = int(x) + 1 if type(x) is fmpq and 0 <= x < 20 else 0
            tests = [
                (1, f"{name} >= 0", x < 0),
                (2, f"{name} >= 1", x < 0),
                (2, f"{name} >= {least}", least > 0),
            ]
        else:
            tests = [
                (0, f"{name} != 0", ar.is_zero(x)),
                (1, f"{name} >= 0", x < 0),
                (2, f"{name} > 0", x <= 0),
            ]
            tests += [
                (3, f"{name} <= 1", x > 1),
                (4, f"Abs({name}) < 1", abs(x) >= 1),
                (5, f"{name} >= 1", x < 1),
            ]
        ranked += [(rank, text) for rank, text, broken in tests if broken]
    for (a, x), (b, y) in permutations(list(values.items())[:4], 2):
        if a < b and x == y:
            ranked.append((1, f"{a} != {b}"))
        elif ar.is_real(x) and ar.is_real(y) and domains[a].kind == domains[b].kind != "complex" and x > y:
            ranked.append((4, f"{a} <= {b}"))
    return tuple(text for _, text in sorted(ranked, key=lambda entry: entry[0]))
