"""From the written tree to the core language: definitions are expanded and derivatives carried out.

The core adds a few operations:

- `given(d, f, ...)` is d, where the others are defined too.
- `uncut(x, w, ...)`, a condition of `given`, is x where that avoids (-oo, 0] or the others are all positive.
- `provided(x, p)` is x, where the proposition p is true.
- `algebraic(c0, c1, ...)` is a root of that polynomial. Its name is its rank among the real roots, or
  else the two parts of a number close to it.
- `bracket(a, b)` is one number between a and b, such as a zero that a change of sign shows.
- `either(a, b)` is b, for which a is a short cut wherever a is defined.
- `unproven(x)` is x, reached by a step that is usually but not always valid.
- `opaque` is a function of which nothing is known, and `smooth` one known only to be smooth.

"""

from collections.abc import Container, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.meaning import open_term
from ledger.formula.language.terms import (
    BINDERS,
    HALF,
    IMAGINARY,
    INFINITY,
    MINUS_ONE,
    ONE,
    ORDERS,
    PI,
    RELATIONS,
    ZERO,
    Domain,
    Node,
    add,
    all_of,
    call,
    div,
    infinite,
    mul,
    neg,
    num,
    says,
    sub,
    substitute,
    sym,
    walk,
)
from ledger.formula.theory.functions import FUNCTIONS, Function

JUMPS = frozenset({"sign", "floor", "atan2", "acot", "acoth"})
KINKS = JUMPS | {"Abs", "Max"}
MAY_DIVERGE = frozenset({"Integral", "Limit", "Derivative", "oo", "unproven"})
OPAQUE = frozenset({"opaque", "smooth"})
ENTIRE = frozenset({"num", "sym", "pi", "I", "add", "mul", "neg", "exp", "sin", "cos", "sinh", "cosh", "erf"})
PIECEWISE = frozenset({"Abs", "Max", "re", "sign", "floor"})
_GAMMA_QUOTIENTS = frozenset({"binomial", "rf", "beta"})
_RECIPROCAL_CUTS = {"acot": "1+1/x**2", "acoth": "1-1/x**2"}
_MAX_FACTORS = 20
_FOLDED = frozenset({"add", "mul", "neg", "inv"})
_PIECEWISE_SLOPES = {  # each is undefined at the kink
    "Abs": "re(conjugate(a)*da)/Abs(a)",
    "sign": "I*sign(a)*im(da/a)",
    "floor": "0*da/sin(pi*Max(a, a))",
    "re": "re(da)",
    "Max": "(da+db+(da-db)*(a-b)/Abs(a-b))/2",
    "atan2": "(b*da-a*db)/(a**2+b**2)",
}


class Relation(NamedTuple):
    """One relation between numbers in the core language, on a box."""

    left: Node
    relation: str
    right: Node
    domains: Mapping[str, Domain]


def number(value: fmpq) -> Node:
    return num(int(value.p), int(value.q))


def row_of(node: Node) -> Function | None:
    return FUNCTIONS.get((node.op, len(node.args)))


@cache
def template(text: str) -> Node:
    return lower(open_term(text))


def instance(text: str, node: Node) -> Node:
    """A formula of the node's row, at the node's arguments."""
    return substitute(
        template(text), dict(zip(FUNCTIONS[node.op, len(node.args)].parameters, node.args, strict=True))
    )


def lower(root: Node, done: dict[Node, Node] | None = None, planar: Container[str] = ()) -> Node:
    """The expression in the core language. The symbols in `planar` are complex."""
    if not root.args:
        return root
    done = {} if done is None else done
    lowered = done.get(root)
    if lowered is None:
        node = root.with_args(tuple([lower(arg, done, planar) for arg in root.args]))
        if node.op in ("Integral", "Expectation"):
            node = node.with_args((_with_steps(node.args[0], planar), *node.args[1:]))
        lowered = _lower_derivative(node, planar) if node.op == "Derivative" else _lower(node)
        done[root] = lowered
    return lowered


def _lower(node: Node) -> Node:
    op, args = node.op, node.args
    if op in _FOLDED:
        return node if node.free else _fold(node)
    if op == "Expectation":
        z = sym(node.name + "~")
        body = substitute(args[0], {node.name: add(args[1], mul(args[2], z))})
        density = substitute(template("exp(-z**2/2)/sqrt(2*pi)"), {"z": z})
        mean = Node("Integral", (mul(body, density), neg(INFINITY), INFINITY), z.name)
        if args[1].op == args[2].op == "num" and args[2].ratio[0] > 0:
            return mean
        return call("provided", mean, all_of(says("real", args[1]), says(">", args[2], ZERO)))
    return node


def _with_steps(node: Node, planar: Container[str]) -> Node:
    """An integrand, with its plainest cases written through `sign`, which the quadrature can certify."""
    if node.op in BINDERS or all(part.op != "piecewise" for part in walk(node)):
        return node
    node = node.with_args(tuple(_with_steps(arg, planar) for arg in node.args))
    if node.op != "piecewise" or not all(map(_is_total, node.args[1:])):
        return node
    condition, chosen, other = node.args
    if any(part.op == "I" or (part.op == "sym" and part.name in planar) for part in walk(condition)):
        return node
    step = _indicator(condition)
    return add(mul(step, chosen), mul(sub(ONE, step), other)) if step else node


def _is_total(node: Node) -> bool:
    """Whether it has a value everywhere, and is real for real symbols unless it mentions I."""
    return all(
        part.op in ENTIRE or part.op in ("Abs", "sign") or is_natural_power(part) for part in walk(node)
    )


def is_natural_power(node: Node) -> bool:
    exponent = node.args[1] if node.op == "pow" else PI
    return exponent.op == "num" and exponent.ratio[0] >= 0 and exponent.ratio[1] == 1


def _indicator(claim: Node) -> Node | None:
    if claim.op in ORDERS and all(map(_is_total, claim.args)):
        side = call("sign", difference(claim.args[0], claim.op, claim.args[1]))
        strict = mul(HALF, add(call("Abs", side), side))
        return strict if "=" not in claim.op else add(strict, ONE, neg(call("Abs", side)))
    steps = [step for part in claim.args if claim.op in ("and", "or") and (step := _indicator(part))]
    if not steps or len(steps) < len(claim.args):
        return None
    return mul(*steps) if claim.op == "and" else sub(ONE, mul(*(sub(ONE, step) for step in steps)))


def _lower_derivative(node: Node, planar: Container[str]) -> Node:
    """The derivative, with no value where the function may jump across a cut."""
    body, at = node.args
    varying = [part for part in walk(body) if node.name in part.free]
    if any(part is IMAGINARY or (part.op == "sym" and part.name in planar) for part in walk(at)):
        planar = {node.name, *(name for name in body.free if name in planar)}  # as after `Subs`
    if node.name in planar and any(part.op in PIECEWISE | {"atan2", "piecewise"} for part in varying):
        raise Unknown(f"a derivative in the complex {node.name} may not exist. Declare {node.name} real")
    if any(part.op == "erfinv" and IMAGINARY in _margins(part.args, planar) for part in varying):
        raise Unknown("erfinv has a value only at real numbers, so its derivative may have none")
    try:
        slope = derivative(body, node.name, Budget(200_000))
    except Unknown:
        return node  # left to numerical differentiation
    bound = {part.name for part in walk(body) if part.op in BINDERS}
    guards = [guard for part in varying if (guard := _cut_guard(part, node.name, planar, bound))]
    angles = (part.args for part in varying if part.op == "atan2")
    guards += [call("uncut", add(x, mul(IMAGINARY, y)), IMAGINARY) for y, x in angles]
    outside = [guard for guard in guards if guard.free.isdisjoint(bound)]
    if len(outside) < len(guards):  # a guard on a bound variable cannot be checked from out here
        slope = call("unproven", slope)
    return substitute(call("given", slope, body, *outside), {node.name: at})


def cut_of(node: Node) -> tuple[tuple[Node, ...], Node] | None:
    """Arguments, and an expression that is in (-oo, 0] wherever a complex step in them may cause a jump."""
    row, args = row_of(node), node.args
    if node.op in ("floor", "Max", "atan2"):  # no complex step is safe
        return args, ZERO
    if node.op == "pow" and not (args[1].op == "num" and args[1].ratio[1] == 1):
        return args[:1], args[0]
    if node.op == "hyper" and 2 * int(node.name) >= len(args):
        return args[-1:], sub(ONE, args[-1])
    if node.op in _RECIPROCAL_CUTS:
        return args, instance(_RECIPROCAL_CUTS[node.op], node)
    if row and row.cut and not (row.entire and args[0].op == "num" and args[0].ratio[1] == 1):
        return args[-1:], instance(row.cut, node)
    return None


def _margins(roots: Sequence[Node], planar: Container[str]) -> Iterator[Node]:
    """Expressions such that, where all of them are positive, the roots are real nearby."""
    stack, seen = list(roots), set()
    while stack:
        node = stack.pop()
        if node in seen or node.op in ("Abs", "re"):
            continue
        seen.add(node)
        stack.extend(node.args)
        _, cut = cut_of(node) or ((), ZERO)
        if node.op == "I" or (node.op == "sym" and node.name in planar):
            yield IMAGINARY
        elif cut != PI and not (cut.op == "num" and cut.ratio[0] >= 0):
            yield cut


def _cut_guard(node: Node, name: str, planar: Container[str], bound: set[str]) -> Node | None:
    """A condition that fails wherever a step in this symbol may take the node across its cut."""
    moving, cut = cut_of(node) or ((), ZERO)
    if not any(name in arg.free for arg in moving):
        return None
    margins = list(_margins(moving, planar))
    if any(margin is IMAGINARY or not margin.free.isdisjoint(bound) for margin in margins):
        return call("uncut", cut, IMAGINARY)
    return call("uncut", cut, *margins) if margins else None


def _may_jump(node: Node, name: str) -> bool:
    """Whether the operation may be discontinuous in this symbol at a point where it has a value."""
    if name not in node.free or node.op in ENTIRE or node.op in ("Abs", "Max", "inv"):
        return False
    if node.op in JUMPS | _GAMMA_QUOTIENTS | {"opaque", "piecewise"} or _cut_guard(node, name, (), set()):
        return True
    if node.op == "pow":  # 0**x jumps at 0
        base, exponent = node.args
        return name in exponent.free and not (base.op == "num" and base.ratio[0])
    return node.op != "smooth" and any(name in arg.free for arg in node.args[:-1])


def _fold(node: Node) -> Node:
    """Arithmetic on small literals, so that 1/2 is one number."""
    if any(arg.op != "num" for arg in node.args) or len(node.args) > 8:
        return node
    p, q = node.args[0].ratio
    if node.op == "neg":
        return num(-p, q)
    if node.op == "inv":
        return num(q if p > 0 else -q, abs(p)) if p else node
    for r, s in (arg.ratio for arg in node.args[1:]):
        p, q = p * r if node.op == "mul" else p * s + r * q, q * s
    return num(*Fraction(p, q).as_integer_ratio())


def check_range(first: int, last: int) -> None:
    if last < first - 1:
        raise Undefined("a range runs backwards")


def unrolled(node: Node, first: int, last: int, budget: Budget) -> Node:
    """A Sum or Product, term by term."""
    check_range(first, last)
    budget.spend((last + 1 - first) * 5 * sum(1 for _ in walk(node.args[0])))
    terms = [substitute(node.args[0], {node.name: num(k)}) for k in range(first, last + 1)]
    return add(*terms) if node.op == "Sum" else mul(*terms)


def is_entire(node: Node, names: Sequence[str]) -> bool:
    """Whether the expression is plainly an entire function of these symbols."""
    return all(
        part.op in ENTIRE or part.free.isdisjoint(names) or is_natural_power(part) for part in walk(node)
    )


def _as_product(node: Node) -> Node | None:
    """A binomial or rising factorial of a few factors, without the poles that gamma would bring."""
    top, (count, denominator) = node.args[0], node.args[1].ratio
    if node.args[1].op != "num" or denominator != 1 or count > _MAX_FACTORS:
        return None
    if node.op == "rf":
        return mul(*(add(top, num(k)) for k in range(count))) if count >= 0 else None
    return mul(*(mul(add(top, num(-k)), num(1, k + 1)) for k in range(count))) if count >= 0 else ZERO


def derivative(root: Node, name: str, budget: Budget) -> Node:
    """The derivative of a core expression, valid wherever it and the expression are both defined."""
    done: dict[Node, Node] = {}

    def slope(node: Node) -> Node:
        if name not in node.free:
            return ZERO
        if node not in done:
            budget.spend(12 * (1 + len(node.args)))
            done[node] = rule(node)
        return done[node]

    def chain(inner: Node, *outer: Node) -> Node:
        return ZERO if slope(inner) == ZERO else mul(*outer, slope(inner))

    def rule(node: Node) -> Node:
        op, args = node.op, node.args
        match op:
            case "sym":
                return ONE
            case "add":
                return add(*map(slope, args))
            case "neg":
                return chain(args[0], MINUS_ONE)
            case "mul":
                budget.spend(len(args) ** 2)
                return add(*(chain(arg, *args[:i], *args[i + 1 :]) for i, arg in enumerate(args)))
            case "inv":
                return chain(args[0], MINUS_ONE, call("pow", node, num(2)))
            case "pow":
                base, exponent = args
                lowered = _fold(call("add", exponent, MINUS_ONE))
                reduced = {ZERO: ONE, ONE: base}.get(lowered) or call("pow", base, lowered)
                through_base = chain(base, exponent, reduced) if exponent != ZERO else ZERO
                return add(through_base, chain(exponent, node, call("log", base)))
            case "Max" if args[0] == args[1]:  # it only insists on a real value
                return slope(args[0])
            case "binomial" | "rf" if (polynomial := _as_product(node)) is not None:
                return slope(polynomial)
            case "piecewise":
                cases = node.with_args((args[0], slope(args[1]), slope(args[2])))
                return add(cases, *borders(args[0]))
            case "given" | "unproven" | "provided":
                return call(op, slope(args[0]), *args[1:])
            case "smooth":
                function, *taken = node.name.split("∂")
                names = ("∂".join([function, *sorted([*taken, str(i)])]) for i in range(len(args)))
                return add(
                    *(chain(arg, Node(op, args, partial)) for arg, partial in zip(args, names, strict=True))
                )
        if op in BINDERS and op != "Derivative":
            return through_binder(node)
        if op in _PIECEWISE_SLOPES:
            values = {"a": args[0], "da": slope(args[0]), "b": args[-1], "db": slope(args[-1])}
            return substitute(template(_PIECEWISE_SLOPES[op]), values)
        if not any(name in arg.free for arg in args[:-1]):
            if op == "hyper":
                count = int(node.name)
                shifted = Node(op, (*(add(arg, ONE) for arg in args[:-1]), args[-1]), node.name)
                return chain(args[-1], div(mul(*args[:count]), mul(*args[count:-1])), shifted)
            if (row := row_of(node)) and row.slope:
                return chain(args[-1], instance(row.slope, node))
        if (row := row_of(node)) and row.near and op in _GAMMA_QUOTIENTS:
            return slope(instance(row.near, node))
        if row and row.means:
            return slope(instance(row.means, node))
        raise Unknown(f"{op} cannot be differentiated")

    def borders(claim: Node) -> list[Node]:
        """Zeros that have a value only where a small step keeps the truth of a condition."""
        if name not in claim.free:
            return []
        if claim.op in ("and", "or", "not"):
            return [zero for part in claim.args for zero in borders(part)]
        if claim.op not in RELATIONS:
            raise Unknown("a case cannot be differentiated")
        gap = sub(*claim.args)
        zero = mul(ZERO, slope(gap), call("inv", gap))
        return [zero if _is_total(gap) else call("unproven", zero)]  # a side may stop being real

    def through_binder(node: Node) -> Node:
        body, low, high = node.args
        inner = ZERO if node.name == name else slope(body)
        bounded = not (infinite(low) or infinite(high))
        if node.op == "Integral":
            ends = [
                chain(end, side, substitute(body, {node.name: end}))
                for end, side in ((high, ONE), (low, MINUS_ONE))
            ]
            if inner == ZERO:
                jumps = any(_may_jump(part, node.name) for part in walk(body))
                return call("unproven", add(*ends)) if jumps else add(*ends)
            total = add(Node(node.op, (inner, low, high), node.name), *ends)
            return total if bounded and is_entire(body, (name, node.name)) else call("unproven", total)
        if node.op == "Limit" or name in low.free | high.free:
            raise Unknown(f"{node.op} cannot be differentiated")
        if node.op == "Product" and low.op == high.op == "num" and low.ratio[1] == high.ratio[1] == 1:
            return slope(unrolled(node, low.ratio[0], high.ratio[0], budget))
        total = Node("Sum", (inner if node.op == "Sum" else div(inner, body), low, high), node.name)
        total = total if node.op == "Sum" else mul(node, total)
        return total if bounded else call("unproven", total)

    return slope(root)


def square_root(node: Node) -> Node:
    return call("pow", node, HALF)


def difference(left: Node, relation: str, right: Node) -> Node:
    """What the relation asserts to be zero, positive or not negative."""
    return sub(right, left) if relation in ("<", "<=") else sub(left, right)


def algebraic_number(irreducible: fmpq_poly, index: int) -> fmpq | Node:
    """The real root of that rank, from the least up, as plainly as it can be written."""
    if irreducible.degree() == 1:
        return -irreducible[0] / irreducible[1]
    if irreducible.degree() == 2:
        middle = -irreducible[1] / (2 * irreducible[2])
        spread = square_root(number(middle**2 - irreducible[0] / irreducible[2]))
        return add(*[number(middle)] * bool(middle), spread if index else neg(spread))
    return Node("algebraic", tuple(num(int(c)) for c in irreducible.numer().coeffs()), str(index))
