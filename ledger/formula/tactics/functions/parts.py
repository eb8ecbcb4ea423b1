"""Real parts, moduli and signs. The imaginary part of z is -re(I*z)."""

from ledger.formula.kernel.masks import NONNEGATIVE, NONPOSITIVE, REAL, within
from ledger.formula.kernel.rational import rational_term
from ledger.formula.language.terms import IMAGINARY, MINUS_ONE, ONE, Node, call, div, mul, num, sub
from ledger.formula.tactics.functions.powers import factors, halves, square_of_abs, without
from ledger.formula.tactics.functions.simplifier import Laws, Simplifier
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.theory.lemmas import lemma_named


def _is_real(s: Simplifier, term: Node) -> bool:
    return s.proof.context.signs.shows(term, REAL)


def _inner(s: Simplifier, z: Node) -> tuple[Node | None, bool]:
    """The atom that z is, or is I times, and whether it is the latter."""
    plain = s.atom_of(z)
    return (plain, False) if plain else (s.atom_of(div(z, IMAGINARY)), True)


def _real_part(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    if _is_real(s, z):
        return s.use(atom, "complex.real", x=z)
    if _is_real(s, turned := s.normal.term(div(z, IMAGINARY))):
        return s.use(atom, "complex.imaginary", x=turned)
    if two := halves(s, z):
        return s.use(atom, "complex.re-of-sum", a=two[0], b=two[1])
    ratio = s.number(z)
    if not ratio.bottom.is_one():
        top, bottom = (s.ring.polynomial_term(part) for part in (ratio.top, ratio.bottom))
        if _is_real(s, bottom):
            return s.use(atom, "complex.re-of-multiple", x=div(ONE, bottom), z=top)
        return s.use(atom, "complex.re-of-quotient", a=top, b=bottom)
    ((monomial, value),) = s.ring.monomials(ratio.top)
    real = s.ring.monomial_term(tuple(power for power in monomial if _is_real(s, power[0])))
    if value != 1 or real is not ONE:
        factor = mul(rational_term(value), real)
        return s.use(atom, "complex.re-of-multiple", x=factor, z=(ratio * s.number(factor) ** -1).term())
    inner, imaginary = _inner(s, z)
    if inner is None:
        first = next(factor for factor, _ in monomial if factor is not IMAGINARY)
        return s.use(atom, "complex.re-of-product", a=first, b=(ratio * s.number(first) ** -1).term())
    if inner.op == "exp" or (inner.op == "log" and not imaginary):
        s.note_value(inner)
        return s.use(atom, f"complex.{'im' if imaginary else 're'}-of-{inner.op}", z=inner.args[0])
    return False


def _known_sign(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    mask = s.sign(z)
    if within(mask, NONNEGATIVE) or within(mask, NONPOSITIVE):
        return s.use(atom, f"order.abs-non{'negative' if within(mask, NONNEGATIVE) else 'positive'}", a=z)
    return False


def _modulus(s: Simplifier, atom: Node) -> bool:
    """Of a product, a power or an exponential, and of a number whose parts are in plain sight."""
    (z,) = atom.args
    inner = s.atom_of(z)
    if inner and inner.op == "exp":
        return s.use(atom, "complex.abs-of-exp", z=inner.args[0])
    if inner and inner.op in ("sin", "cos", "sinh", "cosh"):
        return _cartesian(s, atom)
    if inner and inner.op == "pow":
        b, x = inner.args
        if _is_real(s, x):
            return s.use(atom, "complex.abs-of-power", z=b, x=x)
        return s.wish("b != 0", b=b) and s.use(atom, "complex.abs-of-any-power", a=b, b=x)
    for factor, count in factors(s, z):
        piece = call("pow", factor, num(count))
        if s.number(sub(z, piece)):
            rest = without(s, z, piece)
            return rest is not None and s.use(atom, "complex.abs-of-product", a=piece, b=rest)
        if count != 1:
            return s.use(atom, "complex.abs-of-power", z=factor, x=count)
    if _is_real(s, z):
        return False
    is_plain = all(part is IMAGINARY or _is_real(s, part) for part in s.number(z).atoms())
    return is_plain and s.use(atom, "complex.modulus", z=z)


def _complex_modulus(s: Simplifier, atom: Node) -> bool:
    return not _is_real(s, atom.args[0]) and _modulus(s, atom)


def _real_modulus(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    if not _is_real(s, z):
        return False
    if _known_sign(s, atom) or _modulus(s, atom):
        return True
    square_of_abs(s, atom)
    return False


def _cartesian(s: Simplifier, atom: Node) -> bool:
    return not _is_real(s, atom.args[0]) and s.use(atom, "complex.modulus", z=atom.args[0])


def _sign(s: Simplifier, atom: Node) -> bool:
    return s.wish("z != 0", z=atom.args[0]) and s.use(atom, "complex.sign", z=atom.args[0])


def _by_conjugates(s: Simplifier, atom: Node) -> bool:
    """A number and its real part give its imaginary part, and f(conjugate(z)) gives the real part of f(z)."""
    inner, imaginary = _inner(s, atom.args[0])
    if inner is None:
        return False
    if imaginary:
        return s.use(atom, "complex.parts", z=inner)
    s.note_value(inner)
    if inner.op == "pow":
        b, x = inner.args
        if b is MINUS_ONE:
            return s.use(atom, "complex.mirror-minus-one", z=x)
        return s.use(atom, "complex.mirror-pow", z=b, a=x)
    row = lemma_named(f"complex.mirror-{inner.op}")
    if row is None or inner.op == "log" or len(row.kinds) != len(inner.args):
        return False
    return s.use(atom, row.name, **dict(zip("zn", inner.args[::-1], strict=False)))


def _conjugate_logs(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    if z.op == "sym" and len([other for other in s.siblings(atom, 0) if not _is_real(s, other)]) > 1:
        s.relate("complex.mirror-log", z=z)
    return False


def state_bounds(s: Simplifier, claim: Node) -> None:
    """The triangle inequality for each complex sum, and the range of each argument."""
    for part in outer_parts(claim):
        if part.op == "Abs" and not _is_real(s, part.args[0]) and (two := halves(s, part.args[0])):
            s.cite("complex.triangle", a=two[0], b=two[1])
        elif part.op == "log" and not _is_real(s, part):
            s.cite("complex.arg-range", z=part.args[0])
        elif part.op == "atan2":
            s.cite("trig.atan2-range", y=part.args[0], x=part.args[1])


LAWS: Laws = {"re": [_real_part], "Abs": [_complex_modulus]}
MODULI: Laws = {"Abs": [_real_modulus], "sign": [_sign]}
CARTESIAN: Laws = {"Abs": [_cartesian]}
BY_CONJUGATES: Laws = {"re": [_by_conjugates], "log": [_conjugate_logs]}
