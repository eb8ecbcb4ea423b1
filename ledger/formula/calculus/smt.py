"""Propositions about real numbers and integers, as questions to z3.

z3's division and powers are total, and it has no complex numbers. So each term comes with two conditions:
where it surely has the real value given, and where it surely has none. Where neither is true, as at the
root of a negative number, z3 may take a proposition about it to be anything.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from ledger.formula.calculus.evaluate import Place, real_roots
from ledger.formula.calculus.rewrite import algebraic_number, unrolled
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import RELATIONS, Domain, Node, body_at, literal, num, walk

_MAX_EXPONENT = 32
_MAX_RANGE = 64
_MAX_BITS = 4_000
_ALGEBRAIC = frozenset({
    "num", "sym", "add", "mul", "neg", "inv", "pow", "Abs", "Max", "sign", "floor", "re", "piecewise",
    "undefined", "given", "Sum", "Product", "ForAll", "and", "or", "not", "True", "False", "real", "integer",
    *RELATIONS,
})  # fmt: skip
_COMPARE = {"==": "__eq__", "!=": "__ne__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}


class _Term(NamedTuple):
    value: Any
    real: Any  # it surely has that value
    valueless: Any  # it surely has none


class _Truth(NamedTuple):
    """Each says that the proposition surely is so."""

    true: Any
    false: Any
    valueless: Any


class Answer(NamedTuple):
    impossible: bool = False
    place: Place | None = None  # a point that z3 proposes. It is not confirmed.


def is_algebraic(claim: Node, domains: Mapping[str, Domain]) -> bool:
    """Whether z3 may be able to read it. This does not load z3."""
    return all(domains[name].kind != "complex" for name in claim.free) and all(
        node.op in _ALGEBRAIC
        and (node.op != "pow" or node.args[1].op == "num")
        and (node.op not in ("Sum", "Product", "ForAll") or all(end.op == "num" for end in node.args[1:]))
        for node in walk(claim)
    )


class Question:
    """Whether some point meets all that is asked. What z3 cannot read is left out, which only widens that."""

    def __init__(self, domains: Mapping[str, Domain], assumed: Iterable[Node]) -> None:
        import z3  # imported late: it takes longer than most formulas

        self.z3, self.context = z3, z3.Context()  # a fresh one, so that no earlier question sways the answer
        self.domains, self.budget = domains, Budget(100_000)
        self.symbols: dict[str, Any] = {}
        self.constraints: list[Any] = []
        self.terms: dict[Node, _Term] = {}
        self.whole = self.auxiliary = False
        self.yes, self.no = z3.BoolVal(True, self.context), z3.BoolVal(False, self.context)
        for claim in assumed:
            with suppress(Unknown):
                truth = self._read(claim)
                self.constraints.append(self._not(self._any(truth.false, truth.valueless)))

    def where_it_may_have_a_value(self, claim: Node) -> None:
        with suppress(Unknown):
            self.constraints.append(self._not(self._read(claim).valueless))

    def where_it_may_not_hold(self, claim: Node) -> None:
        self.constraints.append(self._not(self._read(claim).true))

    def answer(self, work: int) -> Answer:
        z3 = self.z3
        # z3's default solvers share out time between methods, so their answers would depend on the machine.
        solver = (
            z3.SimpleSolver(self.context) if self.whole else z3.Tactic("qfnra-nlsat", self.context).solver()
        )
        # Each root or division adds a variable, and z3 counts little of the work that this brings.
        solver.set("rlimit", work // 4 if self.auxiliary else work)
        solver.add(*self.constraints)
        try:
            result = solver.check()
        except z3.Z3Exception:
            return Answer()
        if result != z3.sat:
            return Answer(impossible=result == z3.unsat)
        model = solver.model()
        return Answer(place={name: self._exact(model.eval(x, True)) for name, x in self.symbols.items()})

    def _exact(self, value: Any) -> fmpq | Node:
        if not self.z3.is_algebraic_value(value):
            return _fraction(value)
        polynomial, near = fmpq_poly([_fraction(c) for c in value.poly()]), _fraction(value.approx(40))
        found = [
            (abs(root - near).mid(), factor, index)
            for factor, _ in polynomial.factor()[1]
            for index, root in enumerate(real_roots(factor))
        ]
        return algebraic_number(*min(found, key=lambda entry: entry[0])[1:])

    def _all(self, *parts: Any) -> Any:
        kept = [part for part in parts if part is not self.yes]
        if any(part is self.no for part in kept):
            return self.no
        return self.z3.And(*kept) if len(kept) > 1 else kept[0] if kept else self.yes

    def _any(self, *parts: Any) -> Any:
        kept = [part for part in parts if part is not self.no]
        if any(part is self.yes for part in kept):
            return self.yes
        return self.z3.Or(*kept) if len(kept) > 1 else kept[0] if kept else self.no

    def _not(self, part: Any) -> Any:
        return self.no if part is self.yes else self.yes if part is self.no else self.z3.Not(part)

    def _read(self, claim: Node) -> _Truth:
        if not is_algebraic(claim, self.domains):
            raise Unknown("it is not algebraic")
        return self._truth(claim)

    def _truth(self, claim: Node) -> _Truth:
        op, args = claim.op, claim.args
        if op in ("True", "False"):
            return _Truth(*((self.yes, self.no) if op == "True" else (self.no, self.yes)), self.no)
        if op == "not":
            true, false, valueless = self._truth(args[0])
            return _Truth(false, true, valueless)
        if op in ("and", "or", "ForAll"):
            cases = [body_at(claim, num(k)) for k in range(*self._range(claim))] if op == "ForAll" else args
            return self._joined([self._truth(case) for case in cases], either=op == "or")
        sides = [self._term(arg) for arg in args]
        if op in RELATIONS:
            holds = getattr(sides[0].value, _COMPARE[op])(sides[1].value)
        elif op == "real":
            holds = self.yes
        else:
            self.whole = True
            is_whole = args[0].op == "sym" and self.domains[args[0].name].kind == "integer"
            holds = self.yes if is_whole else self.z3.IsInt(sides[0].value)
        real = self._all(*(side.real for side in sides))
        valueless = self._any(*(side.valueless for side in sides))
        return _Truth(self._all(real, holds), self._all(real, self._not(holds)), valueless)

    def _joined(self, parts: list[_Truth], *, either: bool) -> _Truth:
        decisive = self._any(*(part.true if either else part.false for part in parts))
        yielding = [part.false if either else part.true for part in parts]
        valueless = self._all(
            self._any(*(part.valueless for part in parts)),
            *(self._any(other, part.valueless) for other, part in zip(yielding, parts, strict=True)),
        )
        unanimous = self._all(*yielding)
        return _Truth(decisive, unanimous, valueless) if either else _Truth(unanimous, decisive, valueless)

    def _range(self, binder: Node) -> tuple[int, int]:
        first, last = map(literal, binder.args[1:])
        if first is None or last is None or last - first > _MAX_RANGE:
            raise Unknown("a range is too long")
        return first, last + 1

    def _term(self, node: Node) -> _Term:
        if node not in self.terms:
            self.budget.spend(50)
            self.terms[node] = self._translate(node)
        return self.terms[node]

    def _number(self, numerator: int, denominator: int = 1) -> Any:
        if max(numerator.bit_length(), denominator.bit_length()) > _MAX_BITS:
            raise Unknown("a number is too long")
        return self.z3.RealVal(f"{numerator}/{denominator}", self.context)

    def _translate(self, node: Node) -> _Term:
        z3, op, args = self.z3, node.op, node.args
        match op:
            case "num":
                return _Term(self._number(*node.ratio), self.yes, self.no)
            case "undefined":
                return _Term(self._number(0), self.no, self.yes)
            case "sym":
                whole = self.domains[node.name].kind == "integer"
                self.whole |= whole
                x = self.symbols[node.name] = (z3.Int if whole else z3.Real)(
                    f"x{len(self.symbols)}", self.context
                )
                return _Term(z3.ToReal(x) if whole else x, self.yes, self.no)
            case "Sum" | "Product":
                first, stop = self._range(node)
                return self._term(unrolled(node, first, stop - 1, self.budget))
            case "piecewise":
                case, a, b = self._truth(args[0]), self._term(args[1]), self._term(args[2])
                real = self._any(self._all(case.true, a.real), self._all(case.false, b.real))
                lost = self._all(case.true, a.valueless), self._all(case.false, b.valueless)
                return _Term(z3.If(case.true, a.value, b.value), real, self._any(case.valueless, *lost))
            case "pow":
                return self._power(self._term(args[0]), *args[1].ratio)
            case "inv":
                return self._inverse(self._term(args[0]))
        parts = [self._term(arg) for arg in args]
        values, real = [part.value for part in parts], self._all(*(part.real for part in parts))
        if op == "given":  # a derivative may exist where its formula has no value
            return _Term(values[0], real, self._any(*(part.valueless for part in parts[1:])))
        return _Term(self._operation(op, values), real, self._any(*(part.valueless for part in parts)))

    def _operation(self, op: str, values: list[Any]) -> Any:
        z3, x = self.z3, values[0]
        match op:
            case "add":
                return z3.Sum(values)
            case "mul":
                return z3.Product(values)
            case "neg":
                return -x
            case "re":
                return x
            case "Abs":
                return z3.If(x >= 0, x, -x)
            case "Max":
                return z3.If(x >= values[1], x, values[1])
            case "sign":
                return z3.If(x > 0, self._number(1), z3.If(x < 0, self._number(-1), self._number(0)))
            case "floor":
                self.whole = True
                return z3.ToReal(z3.ToInt(x))
        raise Unknown(f"z3 has no {op}")

    def _fresh(self) -> Any:
        self.auxiliary = True
        return self.z3.FreshReal("y", self.context)

    def _inverse(self, term: _Term) -> _Term:
        if self.z3.is_rational_value(term.value) and term.value.numerator_as_long():
            return term._replace(value=self.z3.simplify(1 / term.value))
        inverse, zero = self._fresh(), term.value == 0
        self.constraints.append(self._any(zero, inverse * term.value == 1))
        valueless = self._any(term.valueless, self._all(term.real, zero))
        return _Term(inverse, self._all(term.real, self._not(zero)), valueless)

    def _power(self, base: _Term, top: int, bottom: int) -> _Term:
        if max(abs(top), bottom) > _MAX_EXPONENT:
            raise Unknown("an exponent is too large")
        if bottom > 1:
            root, negative = self._fresh(), base.value < 0
            raised = self.z3.Product([root] * bottom)
            self.constraints += [root >= 0, self._any(negative, raised == base.value)]
            base = _Term(root, self._all(base.real, self._not(negative)), base.valueless)
        power = base._replace(value=self.z3.Product([base.value] * abs(top)) if top else self._number(1))
        return self._inverse(power) if top < 0 else power


def _fraction(value: Any) -> fmpq:
    return fmpq(value.as_string())
