"""What the kernel says of every allowed point, beside evaluation at some of them.

The route here shares nothing with the kernel: exact Gaussian rationals, read straight off the term.
"""

from fractions import Fraction
from itertools import product
from math import floor

from ledger.formula.effort import Budget, Unknown
from ledger.formula.kernel import masks
from ledger.formula.kernel.context import Context
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.values import has_value
from ledger.formula.language.terms import FALSE, says

REALS = [(Fraction(x), 0) for x in ("-2", "-1", "-1/2", "0", "1/2", "1", "3")]
POINTS = {
    "complex": [*REALS[1::2], (0, 1), (1, -1)],
    "real": REALS,
    "positive": REALS[4:],
    "integer": [(-2, 0), (-1, 0), (0, 0), (1, 0), (2, 0)],
    "natural": [(0, 0), (1, 0), (2, 0), (3, 0)],
}
RELATIONS = {"<": "-", "<=": "-0", ">": "+", ">=": "+0", "==": "0", "!=": "-+i"}
BITS = {"-": masks.NEGATIVE, "0": masks.NIL, "+": masks.POSITIVE, "i": masks.UNREAL}


class NoValue(Exception):
    pass


def require(condition):
    if not condition:
        raise NoValue


def times(a, b):
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


def inverse(a):
    size = Fraction(a[0] ** 2 + a[1] ** 2)
    require(size)
    return a[0] / size, -a[1] / size


def real(a):
    require(not a[1])
    return a[0]


def whole(a):
    require(real(a) % 1 == 0)
    return int(a[0])


def sign_of(a):
    return "i" if a[1] else "+" if a[0] > 0 else "-" if a[0] < 0 else "0"


def folded(op, values):
    total = (int(op in ("mul", "Product")), 0)
    for a in values:
        total = times(total, a) if op in ("mul", "Product") else (total[0] + a[0], total[1] + a[1])
    return total


def value(node, point):
    op, args = node.op, node.args
    if op == "piecewise":
        return value(args[1] if value(args[0], point) else args[2], point)
    if op in ("Sum", "Product"):
        first, last = (whole(value(end, point)) for end in args[1:])
        require(last >= first - 1)
        return folded(op, [value(args[0], point | {node.name: (k, 0)}) for k in range(first, last + 1)])
    parts = [value(arg, point) for arg in args]
    if op in RELATIONS:
        require(op in ("==", "!=") or not (parts[0][1] or parts[1][1]))
        return sign_of(folded("add", [parts[0], times((-1, 0), parts[1])])) in RELATIONS[op]
    match op:
        case "num":
            return Fraction(*node.ratio), 0
        case "sym":
            return point[node.name]
        case "I":
            return 0, 1
        case "add" | "mul":
            return folded(op, parts)
        case "neg":
            return times((-1, 0), parts[0])
        case "inv":
            return inverse(parts[0])
        case "pow":
            count = whole(parts[1])
            return folded("mul", [parts[0] if count >= 0 else inverse(parts[0])] * abs(count))
        case "Max":
            return max(map(real, parts)), 0
        case "re":
            return parts[0][0], 0
        case "floor":
            return floor(parts[0][0]), floor(parts[0][1])
    assert op == "undefined", op
    raise NoValue


def value_or_none(node, point):
    try:
        return value(node, point)
    except NoValue:
        return None


def expression(generator, depth, names="xyn"):
    pick = generator.pick
    if depth == 0 or generator.random.random() < 0.15:
        return pick([*names, *names, *names[3:] * 3, "0", "1", "2", "(-1)", "(1/2)", pick(["I", "1"])])
    a, b = (expression(generator, depth - 1, names) for _ in range(2))
    index = "ijk"[depth - 1]
    end = pick(["n", "n", "2", "n - 1", names[-1], f"{names[-1]} - {names[-1]} + 1"])
    over = f"({expression(generator, depth - 1, names + index)}, ({index}, {pick('011')}, {end}))"
    test = f"{pick(names)} {pick(list(RELATIONS))} {pick('01')}"
    return pick([
        f"({a} + {b})", f"({a} - {b})", f"({a}*{b})", f"({a}*{b})", f"({a}/{b})", f"({a} - {a} + {b})",
        f"({a})**{pick(['2', '2', '3', '(-1)', '0', 'n'])}", f"Max({a}, {b})", f"re({a})", f"floor({a})",
        f"Sum{over}", f"Sum{over}", f"Sum{over}", f"Product{over}", f"Piecewise(({a}, {test}), ({b}, True))",
    ])  # fmt: skip


def test_values_signs_integers_and_normal_forms_agree_with_evaluation(case, generator):
    compared = 0
    for _ in generator.rounds(500):
        kinds = [generator.pick(list(POINTS)), generator.pick(list(POINTS)), "natural"]
        text = expression(generator, 3)
        given = [
            f"{generator.pick([text, expression(generator, 2), 'x', 'y'])} {generator.pick(list(RELATIONS))} "
            + expression(generator, 0)
            for _ in range(generator.pick([0, 1, 1, 2]))
        ]
        line = "x: {}; y: {}; n: {}".format(*kinds) + f" | {'; '.join(given)} | {text} == x*y*n"
        statement = case(line).statement
        term = statement.links[0].claim.args[0]
        try:
            context = Context(statement, Budget(100_000))
            impossible = context.holds(FALSE)
            if not (impossible or context.holds(has_value(term))):
                continue
            form, mask = context.normal.term(term), context.signs.of(term)
            is_integer = context.holds(says("integer", term))
        except (Rejected, Unknown):
            continue
        everywhere = list(product(*(POINTS[kind] for kind in kinds)))
        for place in generator.random.sample(everywhere, 12):
            point = dict(zip("xyn", place, strict=True))
            if all(value_or_none(claim, point) for claim in statement.hypotheses):
                found = value_or_none(term, point)
                assert not impossible, (line, point)
                assert found is not None, (line, point)
                assert BITS[sign_of(found)] & mask, (line, point)
                assert not is_integer or (found[0] % 1, found[1]) == (0, 0), (line, point)
                assert value_or_none(form, point) == found, (line, point)
                compared += 1
    assert compared > 1000


def test_the_masks_of_sums_products_powers_and_maxima_are_exactly_what_numbers_give():
    numbers = [(a, b) for a in (-2, -1, 0, 1, 2) for b in (-1, 0, 1)]
    of_mask = [[x for x in numbers if BITS[sign_of(x)] & mask] for mask in range(16)]

    def mask_of(values):
        return sum({BITS[sign_of(x)] for x in values})

    for left, right in product(range(16), repeat=2):
        pairs = list(product(of_mask[left], of_mask[right]))
        assert masks.plus(left, right) == mask_of(folded("add", pair) for pair in pairs)
        assert masks.times(left, right) == mask_of(times(*pair) for pair in pairs)
        assert masks.larger(left, right) == mask_of(max(a, b) for a, b in pairs if not (a[1] or b[1]))
    for base, count in product(range(1, 16), range(-3, 5)):
        bases = [x if count >= 0 else inverse(x) for x in of_mask[base] if count >= 0 or any(x)]
        found = mask_of(folded("mul", [x] * abs(count)) for x in bases)
        assert masks.within(found, masks.power(base, count))
        assert base & masks.UNREAL or found == masks.power(base, count)
