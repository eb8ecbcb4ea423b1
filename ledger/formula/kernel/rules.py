"""The rules of inference. Each checks its premises, and returns what follows once its branches are proved."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, product
from operator import eq, ge, gt, ne
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz

from ledger.formula.effort import Budget
from ledger.formula.kernel import masks
from ledger.formula.kernel.calculus import slope_at
from ledger.formula.kernel.context import Context, gap, in_range, is_comparison
from ledger.formula.kernel.enclosure import enclose, precision
from ledger.formula.kernel.lemmas import instantiate
from ledger.formula.kernel.masks import NIL, NONNEGATIVE, OF_GAP, POSITIVE, within
from ledger.formula.kernel.normal import Normal
from ledger.formula.kernel.rational import MAX_BITS, Ratio
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.values import has_value
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import (
    FALSE,
    NUMBER,
    ONE,
    PROPOSITION,
    ZERO,
    Node,
    add,
    all_of,
    body_at,
    for_all,
    infinite,
    literal,
    mul,
    negation,
    says,
    sub,
    substitute,
    sym,
    zero_of,
)
from ledger.formula.theory import arithmetic
from ledger.formula.theory.lemmas import lemma_named

HOLE = "@"  # where the sides of an equation go, in a term that is used as a frame
MAX_SQUARES, MAX_PRECISION, MAX_ORDER = 400, 40_000, 12

_TEST_OF_GAP = {"==": eq, "!=": ne, "<": gt, ">": gt, "<=": ge, ">=": ge}


class Inference(NamedTuple):
    conclusions: Sequence[Node]
    branches: Sequence[tuple[Context, Node]] = ()  # sub-proofs: a context, and the claim to show in it
    witness: Node | None = None  # a fresh symbol, which the conclusions say exists
    normal: Normal | None = None  # the normal forms from here on

    def conclude(self, context: Context) -> None:
        if self.witness:
            context.declare(self.witness)
        if self.normal:
            context.use(self.normal)
        for claim in self.conclusions:
            context.assume(claim)


def _expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


def _terms(context: Context, *nodes: Node) -> None:
    for node in nodes:
        context.check_scope(node)
        _expect(not node.random, "a random term stands outside a mean")


def _claims(context: Context, *claims: Node, op: str = "") -> None:
    _terms(context, *claims)
    _expect(
        all(claim.shape == PROPOSITION and op in ("", claim.op) for claim in claims),
        "a claim has the wrong form",
    )


# Logic


def have(context: Context, claim: Node) -> Inference:
    """Show the claim in a sub-proof."""
    _claims(context, claim)
    return Inference([claim], [(context.child(), claim)])


def contradict(context: Context, claim: Node) -> Inference:
    """A claim that has a value, and cannot be false, is true."""
    _claims(context, claim)
    context.require(has_value(claim))
    return Inference([claim], [(context.child(negation(claim)), FALSE)])


def cases(context: Context, claim: Node, options: Node) -> Inference:
    """Show the claim under each part of a true `or`."""
    _claims(context, claim)
    _claims(context, options, op="or")
    context.require(options)
    _expect(context.is_safe(options), "a case has a sum with no normal form")
    return Inference([claim], [(context.child(option), claim) for option in options.args])


def branch(context: Context, node: Node) -> Inference:
    """A Piecewise is the branch that its test chooses."""
    _terms(context, node)
    _expect(node.op == "piecewise", "only a Piecewise has branches")
    test, chosen, otherwise = node.args
    if not context.holds(test):
        test, chosen = negation(test), otherwise
    context.require(test, has_value(chosen))
    return Inference([says("==", node, chosen)])


def instance(context: Context, claim: Node, index: Node) -> Inference:
    """A true ForAll, at one index in its range."""
    _claims(context, claim, op="ForAll")
    _terms(context, index)
    _expect(index.shape == NUMBER, "an index is not a number")
    context.require(claim, *in_range(claim, index))
    return Inference([body_at(claim, index)])


def induct(context: Context, claim: Node) -> Inference:
    """Show a ForAll at any index, given that it is true at all the earlier ones."""
    _claims(context, claim, op="ForAll")
    context.require(*(says("integer", end) for end in claim.args[1:] if not infinite(end)))
    index, (child, body) = context.fresh(), context.inside(claim)
    child.assume(for_all(claim.name, claim.args[0], claim.args[1], sub(index, ONE)))
    return Inference([claim], [(child, body)])


def outcome(context: Context, claim: Node) -> Inference:
    """Show a `surely`, or a claim that is not random, at any outcome."""
    _claims(context, claim)
    return Inference([claim], [context.at_any_outcome(claim.args[0] if claim.op == "surely" else claim)])


def lemma(context: Context, name: str, values: Mapping[str, Node]) -> Inference:
    """A lemma from the table, with these terms for its symbols."""
    row = lemma_named(name)
    _expect(row, "it names a lemma that is not in the table")
    assert row
    context.budget.spend(10 * len(str(row)))
    premises, conclusions = instantiate(row, values, context)
    context.require(*premises)
    _expect(all(map(context.is_safe, conclusions)), "a lemma has a sum with no normal form")
    return Inference(conclusions)


# Algebra


def combine(
    context: Context, claim: Node, equations: Sequence[Sequence[Node]], products: Sequence[Sequence[Any]] = ()
) -> Inference:
    """The gap of the claim is a sum of parts whose signs are known, and of a rest whose sign is evident.

    An equation comes with a frame. Its part is the frame around its left side, less the frame around its
    right. A product is a list of factors, and optionally a sum of squares: a basis, and a Gram matrix for it.
    To show False, the parts and the rest have to add up to zero and yet not be zero.
    """
    _claims(context, claim)
    _expect(claim is FALSE or is_comparison(claim) or _equates_arrays(claim), "`combine` shows a relation")
    context.require(has_value(claim))
    whole, normal = ZERO if claim is FALSE else gap(claim), context.normal
    parts, mask = list(normal.array(whole).items()), NIL
    for equation, frame in equations:
        change = _framed(context, equation, frame)
        _expect(change.shape == whole.shape, "a frame has the wrong shape")
        parts += [(word, -value) for word, value in normal.array(change).items()]
    for factors, *squares in products:
        _expect(whole.shape == NUMBER, "an array has no sign")
        value, sign = _product(context, factors)
        if squares:
            value, sign = value * _sum_of_squares(context, *squares), masks.times(sign, NONNEGATIVE)
        parts.append(((), -value))
        mask = masks.plus(mask, sign)
    rest = normal.total(parts)
    _expect(whole.shape == NUMBER or not rest, "the parts do not add up to the claim")
    mask = masks.plus(mask, context.signs.of_ratio(rest[()])) if rest else mask
    _expect(
        not mask & NIL if claim is FALSE else within(mask, OF_GAP[claim.op]),
        "the parts do not show the claim",
    )
    return Inference([claim])


def _equates_arrays(claim: Node) -> bool:
    return claim.op == "==" and claim.args[0].shape != NUMBER


def _framed(context: Context, equation: Node, frame: Node) -> Node:
    _claims(context, equation, op="==")
    context.check_scope(frame, sym(HOLE, equation.args[0].shape))
    _expect(not frame.random and frame.shape.sort in ("number", "array"), "a frame is a number or an array")
    _expect(not any(map(infinite, equation.args)), "an infinite side is not a number")
    change = sub(*(substitute(frame, {HOLE: side}) for side in equation.args))
    context.require(equation, has_value(change))
    return change


def _product(context: Context, factors: Sequence[Node]) -> tuple[Ratio, int]:
    _terms(context, *factors)
    term, sign = make("mul", ONE, *factors), POSITIVE
    context.require(has_value(term))
    for factor in factors:
        is_stated = within(context.signs.known.get(factor, masks.ANY), NONNEGATIVE)
        sign = sign if sign == NIL else masks.times(sign, context.signs.of(factor, deep=not is_stated))
    return context.normal.number(term), sign


def _sum_of_squares(context: Context, basis: Sequence[Node], triangle: Sequence[str]) -> Ratio:
    """The sum of Q[i, j] <b[i], b[j]>, where Q is positive semidefinite.

    `triangle` has its rows, to the diagonal.
    """
    size, normal = len(basis), context.normal
    _expect(0 < size <= MAX_SQUARES, "a sum of squares is too large")
    _terms(context, *basis)
    shape = make("add", *basis).shape
    context.require(*(says("real", term) if shape == NUMBER else has_value(term) for term in basis))
    context.budget.spend(size * sum(map(len, triangle)) // 8)
    rows = [[fmpq(entry) for entry in row.split()] for row in triangle]
    _expect(list(map(len, rows)) == list(range(1, size + 1)), "a Gram matrix has the wrong size")
    _expect(_is_semidefinite(rows, context.budget), "a Gram matrix is not positive semidefinite")
    forms, total = [normal.array(term) for term in basis], normal.ring.constant(0)
    for i, row in enumerate(rows):
        weights = [
            (form, entry * (1 if i == j else 2))
            for j, (form, entry) in enumerate(zip(forms, row, strict=False))
            if entry
        ]
        mixed = normal.total(
            (word, value.scaled(weight)) for form, weight in weights for word, value in form.items()
        )
        total += normal.inner(forms[i], mixed, shape)
    return total


def _is_semidefinite(rows: Sequence[Sequence[fmpq]], budget: Budget) -> bool:
    """Its eigenvalues are real, so none is negative exactly if no coefficient of det(t + Q) is."""
    size, entries, common = len(rows), list(chain(*rows)), fmpz(1)
    for entry in entries:
        common = common.lcm(entry.q)
        _expect(common.bit_length() <= MAX_BITS, "a Gram matrix is too large")
    bits = common.bit_length() + max(map(fmpq.height_bits, entries))
    budget.spend(size**3 * bits * (size + bits // 100) // 60_000)
    gram = fmpq_mat(size, size, [rows[max(i, j)][min(i, j)] for i, j in product(range(size), repeat=2)])
    return all(coefficient >= 0 for coefficient in (-gram).charpoly().coeffs())


def rewrite(context: Context, *equations: Node) -> Inference:
    """From here on, normal forms have each right side in place of its left.

    A left side is an atom, a product of atoms that are numbers, or the transpose of the atom on the right.
    """
    _claims(context, *equations, op="==")
    context.require(*equations)
    old = context.normal
    rules, products, symmetric = dict(old.rules), old.products, set(old.symmetric)
    for left, right in (equation.args for equation in equations):
        _expect(not (infinite(left) or infinite(right)), "an infinite side is not a number")
        form = old.array(left)
        _expect(len(form) == 1, "a left side is not an atom or a product")
        ((word, value),) = form.items()
        if left.shape == NUMBER:
            _expect(
                value.bottom.is_one() and value.top.coeffs() == [1] and value.atoms(),
                "a left side is not a product",
            )
            if value.top.total_degree() == 1:
                rules[value.atoms()[0]] = right
            else:
                products += ((value.top, right),)
            continue
        _expect(len(word) == 1 and value.rational() == 1, "a left side is not an atom")
        atom, flipped = word[0]
        if flipped and old.term(right) is atom:
            symmetric.add(atom)
        else:
            rules[atom] = make("transpose", right) if flipped else right
    return Inference((), normal=Normal(old.ring, old.has_moments, rules, products, symmetric))


# Analysis


def evaluate(context: Context, claim: Node, bits: str) -> Inference:
    """A relation with no symbols, in exact or ball arithmetic."""
    _claims(context, claim)
    _expect(
        is_comparison(claim) and 2 <= int(bits) <= MAX_PRECISION,
        "`evaluate` shows a relation between numbers",
    )
    with precision(int(bits)):
        _expect(is_shown_at(claim, {}, context.budget), "the values do not show the claim")
    return Inference([claim])


def is_shown_at(claim: Node, point: Mapping[str, arithmetic.Value], budget: Budget) -> bool:
    """Between balls, a comparison is true only if it is true of all their points."""
    left, right = (enclose(side, point, budget) for side in claim.args)
    if claim.op not in ("==", "!="):
        left, right = arithmetic.real(left), arithmetic.real(right)
    return bool(_TEST_OF_GAP[claim.op](right - left if claim.op[0] == "<" else left - right, 0))


def boxes(context: Context, claim: Node, ranges: Sequence[Sequence[Node]], tree: str) -> Inference:
    """A relation in ball arithmetic on each piece of a box. A range is a symbol between two rationals.

    In the tree, a digit halves the present piece along that range, lower half first, and a dot ends it.
    """
    _claims(context, claim, *(says("<=", *pair) for row in ranges for pair in (row[:2], row[1:])))
    are_ranges = all((a.op, x.op, x.shape, b.op) == ("num", "sym", NUMBER, "num") for a, x, b in ranges)
    _expect(is_comparison(claim) and are_ranges, "`boxes` shows a relation between numbers on a box")
    context.require(*(says("<=", *pair) for row in ranges for pair in (row[:2], row[1:])))
    pieces = [{x.name: (fmpq(*a.ratio), fmpq(*b.ratio)) for a, x, b in ranges}]
    for mark in tree:
        context.budget.spend(20 + len(pieces) + 5 * len(ranges))
        piece = pieces.pop()
        if mark == ".":
            point = {name: arithmetic.hull(*ends) for name, ends in piece.items()}
            _expect(is_shown_at(claim, point, context.budget), "the values do not show the claim")
        else:
            name = ranges[int(mark)][1].name
            low, high = piece[name]
            pieces += [piece | {name: ((low + high) / 2, high)}, piece | {name: (low, (low + high) / 2)}]
    _expect(not pieces, "a piece of the box is left over")
    return Inference([claim])


def differentiate(context: Context, node: Node, direction: Node = ONE) -> Inference:
    """The value of a Derivative, or the inner product of a Gradient with a direction."""
    _terms(context, node, direction)
    _expect(node.op in ("Derivative", "Gradient"), "only a Derivative or a Gradient is carried out")
    point, scalar = node.args[1], node.args[1].shape == NUMBER
    _expect(
        direction is ONE if scalar else direction.shape == point.shape, "the direction has the wrong shape"
    )
    slope, conditions = slope_at(node, point, direction, context.budget)
    context.require(has_value(point), has_value(direction), *conditions)
    return Inference([make("==", node if scalar else make("dot", node, direction), slope)])


def mean_value(context: Context, span: Node) -> Inference:
    """The mean value theorem for f on [a, b], which come as the Integral of f from a to b.

    The branch shows that f is real and analytic at any point of [a, b]. The witness is a point inside.
    """
    _terms(context, span)
    _expect(
        span.op == "Integral" and not any(map(infinite, span.args)),
        "the mean value theorem needs a finite span",
    )
    (_, low, high), point = span.args, context.fresh()
    context.require(says("<", low, high))
    slope, conditions = slope_at(span, point, ONE, context.budget)
    child = context.child()
    child.declare(point)
    child.assume(all_of(says("<=", low, point), says("<=", point, high)))
    everywhere = all_of(*conditions, has_value(body_at(span, point)), says("real", body_at(span, point)))
    ends = body_at(span, low), body_at(span, high)
    change = says("==", sub(ends[1], ends[0]), mul(slope, sub(high, low)))
    facts = [says("<", low, point), says("<", point, high), everywhere, says("real", slope), change]
    return Inference([*facts, *(says("real", end) for end in ends)], [(child, everywhere)], witness=point)


def taylor(context: Context, claim: Node) -> Inference:
    """g == O((x - a)**k), if g is smooth at a, and vanishes there with its first k - 1 derivatives."""
    _claims(context, claim, op="bounded")
    quotient, point = claim.args
    _expect(quotient.op in ("mul", "scale") and len(quotient.args) == 2, "`taylor` bounds a quotient")
    top, divisor = quotient.args if quotient.op == "mul" else quotient.args[::-1]
    _expect(divisor.op == "inv" and not infinite(point), "`taylor` bounds a quotient near a finite point")
    base, power = divisor.args[0].args if divisor.args[0].op == "pow" else (divisor.args[0], ONE)
    variable, *shift = base.args if base.op == "add" else (base,)
    order = literal(power) or 0
    _expect(
        variable is sym(claim.name) and claim.name not in add(*shift).free and 0 < order <= MAX_ORDER,
        "`taylor` divides by a power of the distance from the point",
    )
    slope = make("Derivative", top, point, name=claim.name)
    context.require(says("real", point), says("==", add(point, *shift), ZERO))
    context.require(*slope_at(slope, point, ONE, context.budget)[1])
    for _ in range(order):
        context.require(make("==", substitute(top, {claim.name: point}), zero_of(top.shape)))
        top = make("Derivative", top, variable, name=claim.name)
    return Inference([claim])


RULES: dict[str, Callable[..., Inference]] = {
    rule.__name__: rule
    for rule in (
        have,
        contradict,
        cases,
        branch,
        instance,
        induct,
        outcome,
        lemma,
        combine,
        rewrite,
        evaluate,
        boxes,
        differentiate,
        mean_value,
        taylor,
    )
}
