"""Closed forms as short cuts for evaluation. Each has a value only where the sum or integral has one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.forms import MAX_STEPS, Canonical
from ledger.formula.calculus.exact.ring import Polynomial, Ratio
from ledger.formula.calculus.exact.signs import STRICT
from ledger.formula.calculus.rewrite import row_of
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    Domain,
    Node,
    add,
    call,
    infinite,
    mul,
    num,
    says,
    sub,
    substitute,
    walk,
)

_TOTAL = frozenset({"Abs", "sign", "floor", "re", "erfc", "sinc"})


def is_laborious(node: Node) -> bool:
    """Whether it is an integral, or a finite sum that may have many terms."""
    if node.op != "Sum":
        return node.op == "Integral"
    low, high = node.args[1:]
    if infinite(low) or infinite(high):
        return False
    return (
        low.op != "num"
        or high.op != "num"
        or low.ratio[1] == high.ratio[1] == 1 < (high.ratio[0] - low.ratio[0]) // 200
    )


def with_closed_forms(node: Node, domains: Mapping[str, Domain], budget: Budget) -> Node:
    """The expression, with a short cut for each integral or long sum that has a closed form."""
    if is_laborious(node):
        with suppress(Unknown):
            form, value = canonical(node, domains, budget, circular=True)
            closed = value.tree()
            if all(part.op not in BINDERS for part in walk(closed)):
                conditions = (_probe(node), *_conditions(node, form), *form.undoubted())
                return call("either", call("given", closed, *conditions), node)
    if node.op in BINDERS or not any(map(is_laborious, walk(node))):
        return node
    budget.spend(200)
    return node.with_args(tuple(with_closed_forms(arg, domains, budget) for arg in node.args))


def _conditions(whole: Node, form: Canonical) -> Iterator[Node]:
    """The parts that need a value, but may have cancelled. One that varies over a range has to be safe."""
    for part, args in list(form.partial.items()):
        bound = [form.domains[name] for name in part.free - whole.free]
        if part.op in ("Sum", "Product"):
            if not any(map(infinite, part.args[1:])):
                yield from _range_conditions(part, whole, form)
        elif part.op in BINDERS or _is_total(part, args, form):
            continue
        elif not bound:
            yield part
        else:
            dense = all(domain.kind == "real" for domain in bound)
            if part.op not in ("inv", "log", "pow") or not _rarely_zero(args[0].num, whole, dense, form):
                raise Unknown("a part may have no value inside the range")


def _range_conditions(part: Node, whole: Node, form: Canonical) -> Iterator[Node]:
    """A finite range has whole ends, and does not run backwards."""
    low, high = part.args[1:]
    if low.free | high.free <= whole.free:
        yield call("provided", ZERO, says(">=", add(high, ONE), low))
    elif not (
        all(end.free <= whole.free or form.aside(end).is_integer() for end in (low, high))
        and form.signs.positive(form.aside(sub(add(high, ONE), low)))
    ):
        raise Unknown("an inner range may not be whole, or may run backwards")


def _is_total(part: Node, args: list[Ratio], form: Canonical) -> bool:
    """Whether the operation has a value wherever its arguments do, or is replaced by its meaning."""
    match part.op:
        case "Max":
            return all(map(form.signs.is_real, args))
        case "pow":
            return bool(form.signs.positive(args[1]))
        case "gamma":
            return form.signs.positive(args[0]) == STRICT
        case "binomial" | "rf":
            return args[1].is_integer() and bool(form.signs.positive(args[1]))
    row = row_of(part)
    polynomial = row and row.finite and args[0].integer() in range(MAX_STEPS)
    return part.op in _TOTAL or bool(polynomial or (row and row.means))


def _rarely_zero(polynomial: Polynomial, whole: Node, dense: bool, form: Canonical) -> bool:
    """Whether it has no zero, or only isolated ones in a `dense` range unless the probe meets one too."""
    for factor, _ in form.ring.factors(polynomial)[1]:
        varying = [atom for atom in form.ring.atoms_of(factor) if not atom.node.free <= whole.free]
        if form.signs.is_nonzero(factor) or not varying:
            continue
        if len(factor) == 1 and varying[0].kind in ("power", "abs"):
            if not _rarely_zero(varying[0].args[0].num, whole, dense, form):
                return False
        elif not dense or any(atom.kind != "symbol" for atom in varying):
            return False
    return True


def _probe(node: Node) -> Node:
    """The integrand at one inner point. A closed form may be defined where the integrand is not."""
    if not is_laborious(node):
        return node
    body, low, high = node.args
    if node.op == "Sum":  # a range of one term, which is defined only if the ends are integers
        ends = (
            Node("Sum", (_probe(substitute(body, {node.name: end})), end, end), "#") for end in (low, high)
        )
        return add(*ends)
    share = num(37, 101)
    if infinite(low) or infinite(high):
        end, other = (high, low) if infinite(low) else (low, high)
        inside = add(ZERO if infinite(end) else end, mul(num(infinite(other)), share))
    else:
        inside = add(low, mul(share, sub(high, low)))
    return _probe(substitute(body, {node.name: inside}))


def residue(gap: Node, domains: Mapping[str, Domain], budget: Budget, *, circular: bool) -> Node | None:
    """A difference in canonical form, which shows what subtraction would round away."""
    with suppress(Unknown):
        form, value = canonical(gap, domains, budget, circular=circular)
        if len(value.num) + len(value.den) <= 200:
            return call("given", value.tree(), *form.undoubted()) if form.doubts else value.tree()
    return None
