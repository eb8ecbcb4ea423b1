"""Canonical exponentials, powers and logarithms.

An exponent is split into its monomials, and all multiples of one monomial become powers of one atom. A base,
or a logarithm's argument, is split into its factors as far as the branch allows. exp(x*log(b)) is written
b**x, and exp(I*pi*x) is written (-1)**x.
"""

from collections.abc import Iterator, Sequence
from math import gcd, lcm

from flint import fmpq, fmpz

from ledger.formula.kernel.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, REAL, within
from ledger.formula.kernel.normal import HIGHEST_ROOT
from ledger.formula.kernel.rational import Ratio, rational_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    IMAGINARY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Node,
    add,
    call,
    div,
    mul,
    neg,
    num,
    says,
    sub,
    sym,
)
from ledger.formula.tactics.functions.simplifier import Laws, Simplifier, by_lemmas, is_function, joined

_HIGHEST_MULTIPLE = 200
_LONGEST_FACTORED, _MOST_BITS_FACTORED = 30, 100


def total(parts: Sequence[tuple[fmpq, Node]]) -> Node:
    return add(*(mul(rational_term(value), unit) for value, unit in parts))


def halves(s: Simplifier, term: Node) -> tuple[Node, Node] | None:
    """Two terms that add up to this one, unless it has a single summand."""
    parts = s.summands(term)
    return (total(parts[: len(parts) // 2]), total(parts[len(parts) // 2 :])) if len(parts) > 1 else None


def as_multiple(s: Simplifier, term: Node, others: Sequence[Node]) -> tuple[int, Node] | None:
    """n and x, where the term is n*x, and x is the largest of which all the others like it are multiples."""
    (own, unit), *rest = s.summands(term)
    values = [parts[0][0] for parts in map(s.summands, others) if len(parts) == 1 and parts[0][1] is unit]
    step = fmpq(gcd(*(int(v.p) for v in (own, *values))), lcm(*(int(v.q) for v in (own, *values))))
    if rest or own == step or abs(own / step) > _HIGHEST_MULTIPLE:
        return None
    return int((own / step).p), mul(rational_term(step), unit)


def _logs(ratio: Ratio) -> list[Node]:
    return [atom for atom in ratio.atoms() if atom.op == "log"]


# Exponents


def _exp(s: Simplifier, atom: Node) -> bool:
    (x,) = atom.args
    if two := halves(s, x):
        return s.use(atom, "power.exp-of-sum", x=two[0], y=two[1])
    exponent = s.number(x)
    for log in _logs(exponent):
        rest = exponent * s.ring.atom(log) ** -1
        if not _logs(rest):
            return s.use(atom, "power.definition", b=log.args[0], x=rest.term())
    turns = s.number(div(x, mul(IMAGINARY, PI)))
    if IMAGINARY in exponent.atoms() and PI not in turns.atoms():
        return s.use(atom, "power.of-minus-one", x=turns.term())
    multiple = as_multiple(s, x, [other.args[0] for other in s.siblings(atom, 0)])
    if multiple is None:
        return False
    unit = call("inv", ONE) if multiple[1] is ONE else multiple[1]  # exp(1)**n would be read as exp(n)
    return s.use(atom, "power.exp-of-multiple", n=multiple[0], x=unit)


def _exponent(s: Simplifier, atom: Node) -> bool:
    b, x = atom.args
    others = [other.args[1] for other in s.siblings(atom, 1)]
    nonzero = within(s.proof.context.signs.of(b), NONZERO)
    is_angle = b is MINUS_ONE and PI in s.ring.atoms_of(s.number(x).bottom)
    if nonzero and (_logs(s.number(x)) or is_angle):
        return (
            s.use(atom, "power.of-minus-one", x=x)
            if b is MINUS_ONE
            else s.use(atom, "power.definition", b=b, x=x)
        )
    if two := halves(s, x):
        if nonzero or s.evident("x >= 0 and y >= 0", x=two[0], y=two[1]):
            return s.use(atom, "power.sum", b=b, x=two[0], y=two[1])
    elif x.op == "num" and b is MINUS_ONE:
        return _root_of_unity(s, atom, others)
    elif (multiple := as_multiple(s, x, others)) and (multiple[0] > 0 or nonzero):
        is_too_fine = x.op == "num" and multiple[0] * x.ratio[1] > HIGHEST_ROOT
        if not is_too_fine and s.use(atom, "power.multiple", b=b, n=multiple[0], x=multiple[1]):
            return True
    if not nonzero and x.free and b.free and (two or s.looks_negative(x) or _logs(s.number(x))):
        s.wishes.append(says("!=", b, ZERO))
    # The base may be zero, so the power goes down only to one that is known to have a value.
    lower = [other for other in others if (s.rational(sub(x, other)) or 0) > 0 and other.op != "num"]
    return bool(lower) and s.use(atom, "power.sum", b=b, x=lower[0], y=s.normal.term(sub(x, lower[0])))


def _root_of_unity(s: Simplifier, atom: Node, others: Sequence[Node]) -> bool:
    """It becomes a product of roots whose orders are powers of primes."""
    top, bottom = atom.args[1].ratio
    (prime, count), *rest = fmpz(bottom).factor() or [(fmpz(1), 1)]
    if rest:
        first = int(prime) ** count
        share = fmpq(top * pow(bottom // first, -1, first) % first, first)
        return s.use(atom, "power.sum", b=MINUS_ONE, x=share, y=fmpq(top, bottom) - share)
    alike = [other for other in others if other.op == "num" and int(prime) ** 6 % other.ratio[1] == 0]
    multiple = as_multiple(s, atom.args[1], alike)
    return multiple is not None and s.use(atom, "power.multiple", b=MINUS_ONE, n=multiple[0], x=multiple[1])


def _period(s: Simplifier, atom: Node) -> bool:
    """Some power of (-1)**x is 1, if x is a rational multiple of an integer."""
    b, x = atom.args
    if b is not MINUS_ONE or x.op == "num":
        return False
    if s.evident("integer(x/2)", x=x):
        return s.use(atom, "power.even", n=div(x, num(2)))
    (value, unit), *rest = s.summands(x)
    order = int((value / 2).q)
    power = call("pow", atom, num(order))
    if rest or order > HIGHEST_ROOT or s.rational(power) == 1 or not s.evident("integer(n)", n=unit):
        return False
    whole = mul(num(int((value / 2).p)), unit)
    lines = [*s.proof.lemma("power.multiple", b=b, x=x, n=num(order)), *s.proof.lemma("power.even", n=whole)]
    equation = says("==", power, ONE)
    s.proof.step("combine", equation, [[lines[0], neg(sym(HOLE))], [lines[1], sym(HOLE)]])
    return s.replace(atom, equation)


# Bases


def factors(s: Simplifier, term: Node) -> Iterator[tuple[Node, int]]:
    """Bases and exponents whose product is the term or its negative. The primes come first."""
    ratio, constant, found = s.number(term), fmpq(1), []
    for polynomial, side in ((ratio.top, 1), (ratio.bottom, -1)):
        if not polynomial or len(polynomial) > _LONGEST_FACTORED:
            return
        s.proof.spend(30 * len(polynomial))
        content, powers = polynomial.factor()
        constant *= content**side
        found += [(s.ring.polynomial_term(factor), side * int(count)) for factor, count in powers]
    if constant.height_bits() <= _MOST_BITS_FACTORED:
        for whole, side in ((constant.p, 1), (constant.q, -1)):
            yield from ((num(int(prime)), side * count) for prime, count in abs(whole).factor())
    yield from found


def _free_factor(s: Simplifier, term: Node, *, whole: bool, strict: bool) -> tuple[Node, int] | None:
    """A factor f**k that may be taken out: any if the exponent is whole, or else one with f >= 0."""
    for factor, count in factors(s, term):
        mask = s.sign(factor)
        if within(mask, NEGATIVE if strict else NONPOSITIVE):
            factor = s.normal.term(neg(factor))
        elif not (whole or within(mask, POSITIVE if strict else NONNEGATIVE)):
            if count % 2 or not within(mask, REAL):
                continue
            factor = call("Abs", factor)
            if not square_of_abs(s, factor):
                continue
        if count != 1 or s.number(sub(term, factor)):
            return factor, count
    return None


def square_of_abs(s: Simplifier, size: Node) -> bool:
    """Have Abs(f)**2 rewritten to f**2. The factor is taken out in the round after that."""
    atom = s.atom_of(size)
    if not s.number(build("a**2 - f**2", a=size, f=size.args[0])):
        return True
    for line in s.cite("order.abs-square", a=size.args[0]) if atom else ():
        s.replace(atom or size, line)
    return False


def _base(s: Simplifier, atom: Node) -> bool:
    """Both b**x and log(b)."""
    b, is_log = atom.args[0], atom.op == "log"
    name = "power.log-of-" if is_log else "power.of-"
    exponent = {} if is_log else {"x": atom.args[1]}
    whole = not is_log and s.evident("integer(x)", **exponent)

    def of_power(base: Node, power: Node) -> bool:
        return s.use(atom, f"{name}power", b=base, x=power, **({} if is_log else {"y": atom.args[1]}))

    inner = s.atom_of(b)
    if inner and inner.op == "exp":
        return s.use(atom, f"{name}exp", a=inner.args[0], **exponent)
    if inner and inner.op == "pow":
        return of_power(*inner.args)
    bases = list(factors(s, b))
    if len(bases) == 1 and bases[0][0].op == "exp" and not whole:
        multiple = mul(num(bases[0][1]), bases[0][0].args[0])
        if s.use(atom, f"{name}exp", a=multiple, **exponent):
            return True
    if found := _free_factor(s, b, whole=whole, strict=is_log):
        piece = call("pow", found[0], num(found[1]))
        if not s.number(sub(b, piece)):
            return of_power(found[0], num(found[1]))
        rest = without(s, b, piece)
        return rest is not None and s.use(atom, f"{name}product", a=piece, b=rest, **exponent)
    ratio = s.number(b)
    if ratio.top.is_constant() and not ratio.bottom.is_one():
        return s.use(atom, f"{name}reciprocal", b=(ratio**-1).term(), **exponent)
    return False


def without(s: Simplifier, term: Node, piece: Node) -> Node | None:
    rest = (s.number(term) * s.number(piece) ** -1).term()
    return None if s.number(sub(term, mul(piece, rest))) else rest


def _dependent_bases(s: Simplifier, atom: Node) -> bool:
    """Of two bases whose product or quotient is constant, like sqrt(2) + 1 and sqrt(2) - 1, one will do."""
    b, *exponent = atom.args
    for a in (other.args[0] for other in s.atoms if other.op == atom.op):
        for count in (2, -2) if exponent and a.op == "add" and b.op == "add" else ():
            if not s.number(sub(b, call("pow", a, num(count)))):
                return s.use(atom, "power.of-power", b=a, x=count, y=exponent[0])
        if s.ring.rank(a) < s.ring.rank(b) and "num" not in (a.op, b.op):
            if s.number(mul(a, b)) and s.number(mul(a, b)).atoms() in ([], [IMAGINARY]):
                if not exponent:
                    return s.use(atom, "power.log-of-product", a=a, b=b)
                return s.use(atom, "power.of-product", a=a, b=b, x=exponent[0])
            for unit in (IMAGINARY, neg(IMAGINARY)) if exponent else ():
                if not s.number(sub(b, mul(unit, a))):
                    return s.use(atom, "power.of-product", a=unit, b=a, x=exponent[0])
    return False


def _imaginary_base(s: Simplifier, atom: Node) -> bool:
    """I and -I are powers of -1."""
    side = s.rational(mul(atom.args[0], IMAGINARY))
    if side not in (1, -1):
        return False
    half = -fmpq(side) / 2
    if s.number(build("(-1)**(1/2) - I")):
        root = build("(-1)**(1/2)")
        return s.use(root, "power.quarter-turn")
    if atom.op == "log":
        return s.use(atom, "power.log-of-power", b=MINUS_ONE, x=half)
    return s.use(atom, "power.of-power", b=MINUS_ONE, x=half, y=atom.args[1])


# Any function


def rationalised(s: Simplifier, ratio: Ratio) -> Ratio:
    """Without roots in the denominator, where they are its factors or it is a constant."""
    ring = s.ring
    for _ in range(8):
        atoms = ring.atoms_of(ratio.bottom)
        if not (roots := [atom for atom in atoms if atom in ring.roots]):
            break
        bottom = ring.current(ratio.bottom)
        splits = [(root, bottom % ring.atom(root).top) for root in roots[::-1]]
        root, rest = next((split for split in splits if not split[1]), splits[0])
        if not rest and (not root.free or len(bottom) == 1) and PI not in root.args:
            factor = ring.atom(root) ** (ring.roots[root][0] - 1)
        elif (
            rest and len(roots) == len(atoms) and ring.roots[root][0] == 2 and not any(a.free for a in atoms)
        ):
            factor = ring.whole(2 * rest - bottom)
        else:
            break
        top, lower = (s.normal.reduced(ring.whole(part) * factor) for part in (ratio.top, ratio.bottom))
        if not lower:
            break
        ratio = top * lower**-1
    return ratio


def _roots_below(s: Simplifier, atom: Node) -> bool:
    """x/sqrt(2) and x*sqrt(2)/2 have different normal forms, and so would functions of them."""
    for place, arg in enumerate(atom.args if is_function(atom) else ()):
        ratio = s.number(arg)
        if not any(root.free for root in s.ring.atoms_of(ratio.bottom) if root in s.ring.roots):
            plain = rationalised(s, ratio)
            if plain is not ratio:
                return s.with_argument(atom, place, plain.term())
    return False


LAWS: Laws = joined(
    by_lemmas(
        "power.of-one",
        "power.of-zero",
        "power.quarter-turn",
        "power.sixth-turn",
        "power.eighth-turn",
        "power.log-of-minus-one",
    ),
    {
        "": [_roots_below],
        "exp": [_exp],
        "pow": [_imaginary_base, _base, _exponent, _period, _dependent_bases],
        "log": [_imaginary_base, _base, _dependent_bases],
    },
)
