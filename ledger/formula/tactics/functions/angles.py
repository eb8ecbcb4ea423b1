"""Trigonometric and hyperbolic functions: their special values, and their definitions by exp and log."""

from flint import acb, arb, fmpq

from ledger.formula.effort import Unknown
from ledger.formula.kernel.enclosure import enclose
from ledger.formula.kernel.rational import rational_term
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import IMAGINARY, PI, Node, div, mul, num, sub
from ledger.formula.tactics.functions.powers import as_multiple, halves, total
from ledger.formula.tactics.functions.simplifier import Laws, Simplifier, by_lemmas, joined

_FINEST_ANGLE = 120  # an angle is recognised if it is a multiple of pi over this
_MOST_EXPANDED = 8


def _turns(s: Simplifier, atom: Node) -> bool:
    """Values at multiples of pi/12, and shifts by multiples of pi/2."""
    (x,) = atom.args
    if PI not in s.number(x).atoms():
        return False
    if (share := s.rational(div(x, PI))) is not None:
        return (12 * share).q == 1 and s.use(atom, f"trig.{atom.op}", z=x)
    parts = s.summands(x)
    shift = [
        (value, unit)
        for value, unit in parts
        if s.evident("integer(x/pi)", x=mul(rational_term(value), unit, num(1 + (unit is PI))))
    ]
    if len(shift) == len(parts):
        return s.use(atom, f"trig.{atom.op}", z=x)
    if not shift or atom.op == "tan":
        return False
    return s.use(atom, f"trig.{atom.op}-of-sum", a=s.normal.term(sub(x, total(shift))), b=total(shift))


def _share_of_pi(s: Simplifier, angle: Node) -> fmpq | None:
    """The simple fraction of pi that a constant seems to be."""
    try:
        value = acb(enclose(div(angle, PI), {}, s.proof.context.budget)) * _FINEST_ANGLE
    except Unknown:
        s.proof.spend(0)
        return None
    count = value.real.unique_fmpz() if value.imag.contains(0) and value.real.rad() < arb(2) ** -40 else None
    return None if count is None else fmpq(count, _FINEST_ANGLE)


def _inverse(s: Simplifier, atom: Node) -> bool:
    """The angle is guessed, and the lemma's hypothesis checks it."""
    (z,), direct = atom.args, atom.op[1:]
    if not z.free and direct != "cosh":
        share = _share_of_pi(s, atom)
        angle = None if share is None else mul(rational_term(share), PI)
    else:
        inner = s.atom_of(z)
        angle = inner.args[0] if inner and inner.op == direct else None
    return angle is not None and s.use(atom, f"trig.{atom.op}-of-{direct}", z=z, t=angle)


def _polar(s: Simplifier, atom: Node) -> bool:
    (b,) = atom.args
    share = None if b.free or s.evident("real(b)", b=b) else _share_of_pi(s, build("arg(b)", b=b))
    return share is not None and s.use(atom, "power.log-of-polar", b=b, t=share)


def _reciprocal(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    for other in (other.args[0] for other in s.siblings(atom, 0)):
        if z.free and s.ring.rank(other) < s.ring.rank(z) and abs(s.rational(mul(z, other)) or 0) == 1:
            return s.use(atom, "trig.atan-of-reciprocal", z=other)
    return False


def _exp_of_atan(s: Simplifier, atom: Node) -> bool:
    (x,) = atom.args
    for angle in s.number(x).atoms():
        count = s.rational(div(x, mul(IMAGINARY, angle))) if angle.op in ("atan", "atan2") else None
        if count == 1:
            s.note_value(angle)
            values = dict(zip("z" if angle.op == "atan" else "yx", angle.args, strict=True))
            return s.use(atom, f"trig.exp-of-{angle.op}", **values)
        if count and count.q == 1:
            return s.use(atom, "power.exp-of-multiple", n=count, x=mul(IMAGINARY, angle))
    return False


def _off_zero(s: Simplifier, atom: Node) -> bool:
    s.note_value(atom)
    return s.wish("z != 0", z=atom.args[0]) and s.use(atom, f"trig.{atom.op}", z=atom.args[0])


def _addition(s: Simplifier, atom: Node) -> bool:
    (x,) = atom.args
    two = halves(s, x)
    others = [other.args[0] for other in s.atoms if other.op in ("sin", "cos")] + [s.summands(x)[0][1]]
    if not two and (multiple := as_multiple(s, x, others)) and x.free and 1 < multiple[0] <= _MOST_EXPANDED:
        two = sub(x, multiple[1]), multiple[1]
    if two:
        return s.use(atom, f"trig.{atom.op}-of-sum", a=two[0], b=two[1])
    return s.relate("trig.pythagoras", z=x)


LAWS: Laws = joined(
    {"sin": [_turns], "cos": [_turns], "tan": [_turns], "exp": [_exp_of_atan], "log": [_polar]},
    by_lemmas(
        "trig.sin-odd",
        "trig.cos-even",
        "trig.sinc-even",
        "trig.asin-odd",
        "trig.asinh-odd",
        "trig.atan-odd",
        "trig.acot-zero",
    ),
    {"asin": [_inverse], "acos": [_inverse], "acosh": [_inverse], "atan": [_inverse, _reciprocal]},
)
QUOTIENTS: Laws = {"sinc": [_off_zero]}
ADDITION: Laws = joined(by_lemmas("trig.tan"), {"sin": [_addition], "cos": [_addition]})
HYPERBOLIC: Laws = by_lemmas("trig.sinh", "trig.cosh", "trig.tanh", "trig.sech")
BY_EXP: Laws = joined(
    HYPERBOLIC,
    by_lemmas("trig.sin", "trig.cos", "trig.tan"),
    {"sinc": [_off_zero], "acot": [_off_zero], "acoth": [_off_zero]},
)
BY_LOG: Laws = by_lemmas(
    *(f"trig.{name}" for name in ("asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh"))
)
