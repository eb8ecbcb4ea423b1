"""Points on which some equations hold. All are proposals: whoever uses one checks it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

from flint import arb, fmpq

from ledger.formula.calculus.bisection import simplest
from ledger.formula.calculus.evaluate import Evaluator, Place
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.ring import Atom, Ratio
from ledger.formula.calculus.landmarks import exact_roots
from ledger.formula.calculus.rewrite import number, square_root
from ledger.formula.effort import Budget, Exhausted, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import (
    IMAGINARY,
    PI,
    ZERO,
    Domain,
    Node,
    add,
    call,
    div,
    mul,
    neg,
    num,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.refute.numbers.places import Coordinate, as_term, as_terms, parts, rounded, value_of
from ledger.formula.refute.numbers.points import Axis
from ledger.formula.theory import arithmetic as ar

_MAX_PLANS = 6
_MAX_DEGREE = 40
_BRACKET_BITS = 200


class Plan(NamedTuple):
    """Each step gives a symbol in terms of the free ones and the earlier steps. `rest` comes first."""

    steps: tuple[tuple[str, Node], ...] = ()
    rest: tuple[Node, ...] = ()


class Solver:
    """Moves a point onto the common zeros of some terms, by changing as few symbols as it can."""

    def __init__(self, gaps: Sequence[Node], domains: Mapping[str, Domain], budget: Budget) -> None:
        self.names, self.domains, self.turn = list(domains), dict(domains), 0
        self.split = [
            name
            for name, domain in domains.items()
            if domain.kind == "complex"
            and any(node.op in ("re", "Abs") and name in node.free for node in walk(*gaps))
        ]
        joins = {name: add(sym(f"{name}#re"), mul(IMAGINARY, sym(f"{name}#im"))) for name in self.split}
        for name in self.split:
            del self.domains[name]
            self.domains |= {f"{name}#re": Domain("real"), f"{name}#im": Domain("real")}
        gaps = [substitute(_in_parts(gap), joins) for gap in gaps] if joins else gaps
        plans: list[Plan] = []
        with suppress(Exhausted):
            for plan in islice(self._plans(list(gaps), budget, choices=3), _MAX_PLANS):
                plans.append(plan._replace(steps=(*plan.steps, *joins.items())))
        self.plans = plans or ([Plan(tuple(joins.items()), tuple(gaps))] if budget.left < 0 else [])

    def _plans(self, gaps: list[Node], budget: Budget, choices: int) -> Iterator[Plan]:
        if not gaps:
            yield Plan()
            return
        options: list[tuple[int, int, str, list[Node]]] = []
        for position, gap in enumerate(gaps):
            try:
                form, ratio = canonical(gap, self.domains, Budget(10_000, budget), circular=False)
            except Unknown:
                budget.spend(0)
                continue
            others = gaps[:position] + gaps[position + 1 :]
            if not any(atom.node.free for atom in form.ring.atoms_of(ratio.num)):
                if form.is_zero(ratio.num):
                    yield from self._plans(others, budget, choices)
                return
            for name in reversed(self.domains):
                if name in gap.free and (zeros := self._zeros(form.ring.whole(ratio.num), name, budget)):
                    awkward = 4 * (self.domains[name].kind == "integer") + sum(map(_is_irrational, zeros))
                    options.append((awkward, position, name, zeros))
            if any(not awkward for awkward, *_ in options):
                break
        if not options:
            yield Plan((), tuple(gaps))
        options.sort(key=lambda option: option[0])
        for _, position, name, zeros in options[:choices]:
            for zero in zeros:
                others = [substitute(gap, {name: zero}) for i, gap in enumerate(gaps) if i != position]
                for plan in self._plans(others, budget, 1):
                    yield Plan((*plan.steps, (name, zero)), plan.rest)

    def _zeros(self, value: Ratio, name: str, budget: Budget) -> list[Node]:
        """Terms for the symbol, in the other symbols, at which the value is likely to be zero."""
        ring, found = value.ring, []
        for factor, _ in ring.factors(value.num)[1]:
            varying = [atom for atom in ring.atoms_of(factor) if name in atom.node.free]
            if len(varying) != 1 or factor.degrees()[varying[0].index] > _MAX_DEGREE:
                continue
            if self.domains[name].kind == "complex" and factor.degrees()[varying[0].index] > 2:
                return []  # its roots are found one point at a time
            for root in _roots([ring.tree(part) for part in ring.coefficients(factor, varying[0])]):
                if varying[0].kind == "symbol":
                    found.append(root)
                    continue
                for gap in _undone(varying[0], root, name):
                    with suppress(Unknown):
                        _, inner = canonical(gap, self.domains, Budget(5_000, budget), circular=False)
                        found += self._zeros(inner, name, budget)
                    budget.spend(20)
        return found

    def completions(self, place: Place, budget: Budget) -> Iterator[Place]:
        self.turn += 1
        for plan in self.plans:
            if not (plan.steps or plan.rest):
                yield place
                continue
            with suppress(Unknown):
                start = dict(place)
                for name in self.split:
                    start[f"{name}#re"], start[f"{name}#im"] = parts(place[name])
                for solved in islice(self._solved(start, plan.rest, frozenset(), budget), 12):
                    with suppress(Unknown):
                        yield self._stepped(dict(solved), plan, budget)

    def _stepped(self, place: dict[str, Coordinate], plan: Plan, budget: Budget) -> Place:
        for name, term in plan.steps:
            used = {other: place[other] for other in term.free}
            value = Evaluator(budget).value(term, {other: value_of(x) for other, x in used.items()})
            if not ar.is_real(value) and name in self.domains and self.domains[name].kind != "complex":
                raise Unknown("a solution is not real")
            place[name] = value if type(value) is fmpq else substitute(term, as_terms(used))
        return {name: place[name] for name in self.names}

    def _solved(
        self, place: Place, gaps: Sequence[Node], fixed: frozenset[str], budget: Budget
    ) -> Iterator[Place]:
        """Each equation is solved for a symbol that the earlier ones do not have."""
        if not gaps:
            yield place
            return
        gap, *others = sorted(gaps, key=lambda gap: len(gap.free - fixed))
        names = [name for name in self.domains if name in gap.free and name not in fixed]
        names = [name for name in names if self.domains[name].kind != "integer"] or names
        if names:
            name = names[self.turn % len(names)]
            curve = substitute(gap, {other: as_term(place[other]) for other in gap.free - {name}})
            for x in _zeros_of_curve(curve, name, self.domains[name], budget):
                yield from self._solved({**place, name: x}, others, fixed | gap.free, budget)


def _in_parts(node: Node) -> Node:
    """A term with each complex modulus written as a root."""
    if all(part.op != "Abs" for part in walk(node)):
        return node
    node = node.with_args(tuple(map(_in_parts, node.args)))
    if node.op != "Abs":
        return node
    across, up = call("re", *node.args), call("re", mul(IMAGINARY, *node.args))
    return square_root(add(mul(across, across), mul(up, up)))


def _is_irrational(term: Node) -> bool:
    return any(node.op == "log" or (node.op == "pow" and node.args[1].ratio[1] > 1) for node in walk(term))


def _roots(coefficients: list[Node]) -> list[Node]:
    """Of a polynomial that is linear, quadratic, or a pure power."""
    degree, constant, lead = len(coefficients) - 1, coefficients[0], coefficients[-1]
    if all(middle is ZERO for middle in coefficients[1:-1]):
        power = ZERO if constant is ZERO else div(neg(constant), lead)
        if degree == 1:
            return [power]
        root = call("pow", power, num(1, degree))
        return [root, neg(call("pow", neg(power), num(1, degree)) if degree % 2 else root)]
    if degree > 2:
        return []
    middle = coefficients[1]
    spread = square_root(sub(mul(middle, middle), mul(num(4), lead, constant)))
    return [div(sub(signed, middle), mul(num(2), lead)) for signed in (spread, neg(spread))]


def _undone(atom: Atom, value: Node, name: str) -> list[Node]:
    """Simpler terms, at whose zeros the atom may have this value."""
    op, args = atom.node.op, atom.node.args
    if op == "pow":
        base, exponent = args
        if name not in exponent.free:
            return [sub(base, call("pow", value, call("inv", exponent)))]
        return [] if name in base.free else [sub(mul(exponent, call("log", base)), call("log", value))]
    if op in ("exp", "log"):
        return [sub(args[0], call("log" if op == "exp" else "exp", value))]
    if op in ("sin", "cos") and value is ZERO:
        return [sub(args[0], mul(num(2 * k + (op == "cos"), 2), PI)) for k in (0, 1, -1)]
    return [sub(args[0], value), add(args[0], value)] if op == "Abs" else []


def _zeros_of_curve(curve: Node, name: str, domain: Domain, budget: Budget) -> Iterator[Coordinate]:
    form, ratio = canonical(curve, {name: domain}, Budget(5_000, budget), circular=False)
    atoms = form.ring.atoms_of(ratio.num)
    if len(atoms) == 1 and atoms[0].kind == "symbol" and ratio.num.total_degree() <= _MAX_DEGREE:
        budget.spend(200 + 10 * int(ratio.num.total_degree()) ** 2)
        polynomial = form.ring.univariate(ratio.num, atoms[0])
        yield from (root for _, root in exact_roots(polynomial))
        yield from _complex_roots(polynomial) if domain.kind == "complex" else ()
        return

    def height(x: fmpq) -> arb:
        return arb(ar.real(Evaluator(budget).value(curve, {name: x})))

    samples = []
    for x in Axis(domain if domain.kind == "real" else Domain("real")).grid():
        with suppress(Unknown):
            samples.append((x, height(x)))
    yield from (x for x, y in samples if not ar.is_nonzero(y))
    for (low, below), (high, above) in pairwise(samples):
        if below * above < 0:
            with suppress(Unknown):
                with precision(2 * _BRACKET_BITS):
                    middle = _regula_falsi(height, low, high)
                slack = max(abs(middle), fmpq(1, 2**_BRACKET_BITS)) / 2**_BRACKET_BITS
                plain = simplest(middle - slack, middle + slack)
                yield (
                    plain
                    if plain.height_bits() < 64
                    else call("bracket", number(middle - slack), number(middle + slack))
                )


def _complex_roots(polynomial: Any) -> Iterator[Node]:
    for factor, _ in polynomial.factor()[1]:
        coefficients = tuple(num(int(c)) for c in factor.numer().coeffs())
        for root, _ in factor.complex_roots():
            if ar.is_nonzero(root.imag):
                yield Node("algebraic", coefficients, f"{rounded(root.real, 60)} {rounded(root.imag, 60)}")


def _regula_falsi(height: Callable[[fmpq], arb], a: fmpq, b: fmpq) -> fmpq:
    """A zero between two points of opposite sign, by the Illinois method."""
    at_a, at_b = height(a), height(b)
    for _ in range(60):
        x = ar.rational(arb(((a * at_b - b * at_a) / (at_b - at_a)).mid()))
        if x is None:
            break
        at_x = height(x)
        if not ar.is_nonzero(at_x) or abs(x - b) * 2 ** (_BRACKET_BITS + 20) <= abs(x):
            return x
        a, at_a = (b, at_b) if at_x * at_b < 0 else (a, at_a / 2)
        b, at_b = x, at_x
    raise Unknown("no zero was found")
