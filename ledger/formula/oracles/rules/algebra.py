"""Exact proofs on a whole domain. Each returns how it went, or None: failing to prove refutes nothing."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from math import lcm

from ledger.formula.calculus.bisection import stays_below
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Ratio
from ledger.formula.calculus.exact.signs import STRICT, WEAK
from ledger.formula.calculus.rewrite import ENTIRE, KINKS, Relation, difference
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.terms import (
    IMAGINARY,
    ONE,
    ZERO,
    Domain,
    Node,
    add,
    call,
    div,
    infinite,
    mul,
    neg,
    num,
    substitute,
    sym,
    walk,
)

_CIRCULAR = frozenset({"sin", "cos", "tan", "asin", "acos", "atan", "sinc"})
_TOTAL = ENTIRE | {"fibonacci", "floor", "Abs"}
_MAX_CASES = 64


class Prover:
    def __init__(self, formula: Relation, budget: Budget) -> None:
        self.formula, self.budget = formula, budget
        self.nowhere = ""  # why the formula is defined nowhere, if it is

    def prove(self) -> str | None:
        if infinite(self.formula.left) or infinite(self.formula.right):
            return None
        return self._on_whole_domain() or (None if self.nowhere else self._by_halves())

    def _on_whole_domain(self) -> str | None:
        with suppress(Unknown):
            return self._identity() if self.formula.relation == "==" else self._inequality()
        return None

    def _by_halves(self) -> str | None:
        """A real symbol that stands in a kink is negative, zero or positive."""
        left, relation, right, domains = self.formula
        kinked = {name for node in walk(left, right) if node.op in KINKS for name in node.free}
        name = next((name for name in domains if name in kinked and domains[name] == Domain("real")), None)
        if name is None:
            return None
        x, positive = sym(name), {**domains, name: Domain("real", ZERO, open_low=True)}
        for value in (x, neg(x), ZERO):
            case = Relation(
                substitute(left, {name: value}), relation, substitute(right, {name: value}), positive
            )
            prover = Prover(case, Budget(30_000, self.budget))
            if not (prover._on_whole_domain() or (value == ZERO and prover.nowhere)):
                return None
        return f"for each sign of {name}"

    def _has(self, ops: frozenset[str]) -> bool:
        return any(node.op in ops for node in walk(self.formula.left, self.formula.right))

    def _form(self, *, circular: bool) -> tuple[Canonical, Ratio]:
        gap = difference(*self.formula[:3])
        try:
            return canonical(gap, self.formula.domains, self.budget, circular=circular)
        except Undefined as cause:
            self.nowhere = str(cause)
            raise

    def _inequality(self) -> str | None:
        left, relation, right, domains = self.formula
        form, gap = self._form(circular=False)
        real = _are_real(form, left, right)
        if real and _has_sign(form, gap, relation):
            return "by the sign of the canonical form of the difference"
        if not real:
            return self._by_induction(form, relation)
        if gap.den.is_one() and any(atom.kind == "log" for atom in gap.atoms()):
            raised = call("exp", difference(left, relation, right))
            if self._holds(ONE, raised, domains, "<=" if "=" in relation else "<"):
                return "by the exponential of the difference"
        if "=" in relation and self._has(_CIRCULAR) and self._identity():
            return "by the canonical form of two real sides"
        return None

    def _identity(self) -> str | None:
        form, gap = self._form(circular=True)
        if form.is_zero(gap.num) and form.is_trusted():
            return "by the canonical form of the two sides"
        if self._has(_CIRCULAR):
            real_form, real_gap = self._form(circular=False)
            if real_form.is_zero(real_gap.num) and real_form.is_trusted():
                return "by the canonical form of the two sides"
        parity = (
            2
            if any(atom.kind == "exp" and atom.order and atom.node.free for atom in form.ring.related)
            else 1
        )
        return (
            self._by_parts()
            or self._by_residues(max(form.modulus, parity))
            or self._by_induction(form, "==")
            or self._by_exponentials(form, gap)
        )

    def _holds(self, left: Node, right: Node, domains: Mapping[str, Domain], relation: str = "==") -> bool:
        """Whether a derived formula has a direct proof."""
        written, equation = difference(left, relation, right), relation == "=="
        with suppress(Unknown):
            form, gap = canonical(written, domains, self.budget, circular=equation)
            if equation:
                return form.is_zero(gap.num) and form.is_trusted()
            return _are_real(form, left, right) and _has_sign(form, gap, relation)
        return False

    def _holds_with(
        self, values: Mapping[str, Node], domains: Mapping[str, Domain], relation: str = "=="
    ) -> bool:
        left, _, right, known = self.formula
        return self._holds(
            substitute(left, values), substitute(right, values), {**known, **domains}, relation
        )

    def _by_parts(self) -> str | None:
        names = [name for name, domain in self.formula.domains.items() if domain.kind == "complex"]
        if names and self._has(frozenset({"re", "Abs"})):
            values = {name: add(sym(f"{name}#re"), mul(IMAGINARY, sym(f"{name}#im"))) for name in names}
            if self._holds_with(
                values, {part: Domain("real") for value in values.values() for part in sorted(value.free)}
            ):
                return "by splitting into real and imaginary parts"
        return None

    def _by_residues(self, modulus: int) -> str | None:
        whole = {name: domain for name, domain in self.formula.domains.items() if domain.kind == "integer"}
        if modulus == 1 or not whole or modulus ** len(whole) > _MAX_CASES:
            return None
        quotients = {
            name: Domain("integer", ZERO if domain.low == ZERO else None) for name, domain in whole.items()
        }
        for residues in product(range(modulus), repeat=len(whole)):
            values = {
                name: add(mul(num(modulus), sym(name)), num(r))
                for name, r in zip(whole, residues, strict=True)
            }
            if not self._holds_with(values, quotients):
                return None
        return f"for each residue modulo {modulus}"

    def _by_exponentials(self, form: Canonical, gap: Ratio) -> str | None:
        """If exp(c*gap) is 1, the gap is a multiple of 2*pi*I/c, and so zero if it is smaller than that."""
        logs = [atom for atom in form.ring.atoms_of(gap.num) if atom.kind == "log"]
        weights = [form.ring.ratio(form.ring.coefficients(gap.num, atom)[1], gap.den) for atom in logs]
        if not logs or any(atom.node.free for atom in weights[0].atoms()) or not weights[0].num:
            return None
        ratios = [(weight / weights[0]).rational() for weight in weights]
        factor = (weights[0].inverse() * lcm(*(int(ratio.q) for ratio in ratios if ratio is not None))).tree()
        written = difference(*self.formula[:3])
        if None in ratios or not self._holds(call("exp", mul(factor, written)), ONE, self.formula.domains):
            return None
        if stays_below(written, div(num(6), call("Abs", factor)), self.formula.domains, Budget(30_000)):
            return "by the exponentials of sides that are less than a period apart"
        return None

    def _by_induction(self, form: Canonical, relation: str) -> str | None:
        left, _, right, domains = self.formula
        kinds = ("Sum", "Product") if relation == "==" else ("Sum",)  # a factor may turn an inequality round
        for total, closed in ((left, right), (right, left)):
            if total.op not in kinds or len(total.args[2].free) != 1:
                continue
            (body, low, high), (name,) = total.args, total.args[2].free
            start, following = domains[name].low, {name: add(sym(name), ONE)}
            if (
                domains[name].kind != "integer"
                or start is None
                or name in low.free | (body.free - {total.name})
                or not _is_total(add(closed, high), name, form)
            ):
                continue
            stride = (form.of(substitute(high, following)) - form.of(high)).integer()
            length = (form.of(substitute(high, {name: start})) - form.of(low)).integer()
            if stride not in range(1, 5) or length is None or length < -1:
                continue
            terms = [substitute(body, {total.name: add(high, num(k + 1))}) for k in range(stride or 0)]
            extended = add(closed, *terms) if total.op == "Sum" else mul(closed, *terms)
            moved = substitute(closed, following)
            step = (extended, moved) if total is left else (moved, extended)
            if self._holds_with({name: start}, {}, relation) and self._holds(
                *step, domains, relation[0] + "="
            ):
                return f"by induction on {name}"
        return None


def _are_real(form: Canonical, *sides: Node) -> bool:
    return all(form.signs.is_real(form.of(side)) for side in sides)


def _has_sign(form: Canonical, gap: Ratio, relation: str) -> bool:
    level = form.signs.positive(gap) or WEAK * form.is_zero(gap.num)
    return level >= (WEAK if "=" in relation else STRICT) and form.is_trusted()


def _is_total(root: Node, name: str, form: Canonical) -> bool:
    """Whether the expression, if defined at one value of this symbol, is defined at all of them."""

    def level(node: Node) -> int:
        return form.signs.positive(form.of(node))

    for node in walk(root):
        if name not in node.free or node.op in _TOTAL:
            continue
        first = node.args[0]
        match node.op:
            case "inv":
                defined = form.signs.is_nonzero(form.of(first).num)
            case "pow":
                defined = bool(level(node.args[1])) or form.signs.is_nonzero(form.of(first).num)
            case "gamma" | "log":
                defined = level(first) == STRICT
            case "harmonic" | "binomial":
                defined = level(add(first, ONE)) == STRICT
            case _:
                defined = False
        if not defined:
            return False
    return True
