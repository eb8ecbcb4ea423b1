"""Where an expression may change its nature: the zeros and turning points of its inner polynomials."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import arb, fmpq, fmpq_poly

from ledger.formula.calculus.evaluate import LAZY, Evaluator, Point, real_roots
from ledger.formula.calculus.rewrite import algebraic_number, instance, number, row_of
from ledger.formula.effort import Budget, Exhausted, Unknown
from ledger.formula.language.terms import RELATIONS, Node, sub, walk
from ledger.formula.theory import arithmetic as ar

_MAX_DEGREE = 12
_NO_SWITCH = LAZY | {"add", "mul", "neg", "given", "and", "or", "not"}
_X = fmpq_poly([0, 1])


def switches(*roots: Node) -> Iterator[Node]:
    """The inner expressions at whose zeros something happens."""
    for node in walk(*roots):
        if node.op == "Max" or node.op in RELATIONS:
            yield sub(*node.args)
        elif node.op == "pow":
            yield node.args[0]
        elif node.op not in _NO_SWITCH:
            yield from node.args
            if (row := row_of(node)) and row.cut:
                yield instance(row.cut, node)


def landmarks(
    roots: tuple[Node, ...], name: str, point: Point, budget: Budget
) -> list[tuple[fmpq, Node | None]]:
    """Hints for one real symbol, with the others fixed: each as a fraction, and exactly if that is known."""
    done: dict[Node, tuple[fmpq_poly, fmpq_poly, bool]] = {}

    def quotient(node: Node) -> tuple[fmpq_poly, fmpq_poly, bool]:
        if node not in done:
            budget.spend(8)
            top, bottom, _ = done[node] = convert(node)
            if max(top.degree(), bottom.degree()) > 4 * _MAX_DEGREE or top.numer().height_bits() > 4_000:
                del done[node]
                raise Unknown("too large")
        return done[node]

    def convert(node: Node) -> tuple[fmpq_poly, fmpq_poly, bool]:
        if name not in node.free:
            value = ar.real(Evaluator(Budget(1_000, budget)).value(node, point))
            nearby = value if type(value) is fmpq else ar.rational(arb(value.mid()))
            if nearby is None:
                raise Unknown("too large")
            return fmpq_poly([nearby]), _X**0, ar.rational(value) is not None
        if node.op == "sym":
            return _X, _X**0, True
        if node.op not in ("add", "mul", "neg", "inv", "pow"):
            raise Unknown("not rational")
        top, bottom, exact = quotient(node.args[0])
        if node.op == "pow":
            count, denominator = node.args[1].ratio
            if node.args[1].op != "num" or denominator != 1 or abs(count) > _MAX_DEGREE:
                raise Unknown("not rational")
            return (top**count, bottom**count, exact) if count >= 0 else (bottom**-count, top**-count, exact)
        for other_top, other_bottom, other_exact in map(quotient, node.args[1:]):
            top = top * other_top if node.op == "mul" else top * other_bottom + other_top * bottom
            bottom, exact = bottom * other_bottom, exact and other_exact
        return (
            (bottom, top, exact)
            if node.op == "inv"
            else (top * (-1 if node.op == "neg" else 1), bottom, exact)
        )

    found: dict[fmpq, Node | None] = {}
    seen: list[fmpq_poly] = []
    with suppress(Exhausted):
        for switch in (switch for switch in switches(*roots) if name in switch.free):
            budget.spend(5)
            try:
                top, bottom, exact = quotient(switch)
            except Unknown:
                continue
            for polynomial in (top, top.derivative() * bottom - top * bottom.derivative()):
                if 0 < polynomial.degree() <= _MAX_DEGREE and polynomial not in seen:
                    seen.append(polynomial)
                    budget.spend(30 * polynomial.degree() ** 2)
                    for nearby, root in exact_roots(polynomial):
                        term = root if isinstance(root, Node) else number(root)
                        plain = exact and term.op != "algebraic"
                        found[nearby] = found.get(nearby) or (term if plain else None)
    return sorted(found.items(), key=lambda item: item[0])


def exact_roots(polynomial: Any) -> Iterator[tuple[fmpq, fmpq | Node]]:
    """The real roots, each as a fraction close to it and exactly."""
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            yield -factor[0] / factor[1], -factor[0] / factor[1]
        elif factor.numer().height_bits() <= 600:
            for index, root in enumerate(real_roots(factor)):
                if (nearby := ar.rational(arb(root.mid()))) is not None:
                    yield nearby, algebraic_number(factor, index)
