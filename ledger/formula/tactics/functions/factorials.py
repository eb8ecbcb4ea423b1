"""Gamma and its kin, and zeta: recurrence, reflection and multiplication."""

from flint import fmpq, fmpz

from ledger.formula.language.terms import ONE, ZERO, Node, add, call, div, literal, mul, neg, num, sub
from ledger.formula.tactics.functions.simplifier import Laws, Simplifier, by_lemmas, joined

_MOST_STEPS, _HIGHEST_ORDER, _FINEST = 60, 6, 24
_FAMILY = ("gamma", "rf", "binomial")
_RECURRENCES = {
    "gamma": "gamma.recurrence",
    "loggamma": "gamma.log-recurrence",
    "harmonic": "gamma.harmonic-recurrence",
    "zeta": "zeta.recurrence",
}


def _recur(s: Simplifier, atom: Node, low: Node, steps: int) -> list[Node]:
    """The recurrence from the function at `low`, some steps up."""
    s.note_value(atom.with_args((*atom.args[:-1], low)))
    values = {"s": atom.args[0], "a": low} if atom.op == "zeta" else {"x": low}
    return list(s.cite(_RECURRENCES[atom.op], n=steps, **values)) if steps <= _MOST_STEPS else []


def _shift(s: Simplifier, atom: Node) -> bool:
    """A rational argument goes between 0 and 1, and any other down to its lowest sibling."""
    x, value = atom.args[-1], s.rational(atom.args[-1])
    if atom.op == "zeta" and len(atom.args) == 1:
        return False
    if value is None:
        lowest, steps = s.lowest(atom, len(atom.args) - 1)
        low = lowest.args[-1]
    else:
        steps = int(value.ceil()) - 1
        low = x if steps < 0 else s.normal.term(sub(x, num(steps)))
    return bool(steps) and any(s.solve_for(atom, line) for line in _recur(s, atom, low, abs(steps)))


def _reflection(s: Simplifier, atom: Node) -> bool:
    """Of gamma or harmonic, towards a sibling at about the negative argument."""
    (x,), name = atom.args, "gamma.reflection" if atom.op == "gamma" else "gamma.harmonic-reflection"
    mirrored = s.normal.term(sub(num(1 if atom.op == "gamma" else -1), x))
    if (value := s.rational(x)) is not None:
        return atom.op == "gamma" and fmpq(1, 2) < value < 1 and s.use(atom, name, x=x, y=mirrored)
    for other in s.siblings(atom, 0) if s.looks_negative(x) else ():
        steps = s.rational(sub(mirrored, other.args[0]))
        if steps is not None and steps.q == 1:
            s.note_value(atom, other)
            for line in _recur(s, atom, other.args[0], int(steps.p)) if steps > 0 else ():
                mirrored = line.args[0].args[0]
            return s.use(atom, name, x=x, y=mirrored)
    return False


def _hardest_in(value: fmpq) -> tuple[int, fmpq] | None:
    """n and x, if the value is the least simple of x, x + 1/n, ..., x + (n - 1)/n and n*x."""
    for n in (int(prime) for prime, _ in fmpz(value.q).factor() if 0 < value < 1 and value.q <= _FINEST):
        x = value - fmpq((n * value).ceil() - 1, n)
        if value == max((n * x, *(x + fmpq(k, n) for k in range(n))), key=lambda a: (a.q, a)):
            return n, x
    return None


def _multiplication(s: Simplifier, atom: Node) -> bool:
    if atom.op == "zeta" and len(atom.args) == 1:
        return False
    y, value, found = atom.args[-1], s.rational(atom.args[-1]), None
    if value is not None and atom.op != "harmonic" and (hardest := _hardest_in(value)):
        found = hardest[0], num(int(hardest[1].p), int(hardest[1].q))
    for other in s.siblings(atom, len(atom.args) - 1) if value is None else ():
        for n in range(2, _HIGHEST_ORDER + 1):
            apart = s.rational(sub(mul(num(n), other.args[-1]), y))
            found = (n, div(y, num(n))) if apart is not None and apart.q == 1 else found
    if not found:
        return False
    (n, x), name = found, "multiplication" if atom.op == "gamma" else "harmonic-multiplication"
    s.note_value(atom)
    if atom.op == "zeta":
        return s.use(atom, "zeta.multiplication", s=atom.args[0], a=x, n=n)
    return s.use(atom, f"gamma.{name}", x=x, y=y if value is None else mul(num(n), x), n=n)


def _rational_harmonic(s: Simplifier, atom: Node) -> bool:
    value = s.rational(atom.args[0])
    if value is None or not 0 < value < 1 or value.q > _FINEST:
        return False
    return s.use(atom, "gamma.gauss-digamma", p=int(value.p), q=int(value.q))


def _exp_of_loggamma(s: Simplifier, atom: Node) -> bool:
    inner = s.atom_of(atom.args[0])
    if inner is None or inner.op != "loggamma":
        return False
    s.note_value(inner)
    return s.use(atom, "gamma.exp-of-log", x=inner.args[0])


# Products


def _is_natural(s: Simplifier, n: Node) -> bool:
    return s.evident("integer(n)", n=n) and s.can_show("n >= 0", n=n)


def _is_one_of_several(s: Simplifier, atom: Node) -> bool:
    return any(other.op in _FAMILY and other is not atom for other in s.atoms)


def _binomial(s: Simplifier, atom: Node) -> bool:
    x, k = atom.args
    if s.evident("integer(k) and k < 0", k=k):
        return s.use(atom, "gamma.binomial-below", x=x, n=k)
    if s.evident("integer(x) and integer(k) and 0 <= x < k", x=x, k=k):
        return s.use(atom, "gamma.binomial-above", m=x, n=k)
    factorials = [s.normal.key(call("gamma", add(part, ONE))) for part in (x, k, sub(x, k))]
    if all(factorial in s.atoms for factorial in factorials):
        return s.use(atom, "gamma.binomial-quotient", a=x, b=k)
    is_plain = not (k.free and s.normal.term(sub(x, k)).free)
    return (
        (is_plain or _is_one_of_several(s, atom))
        and _is_natural(s, k)
        and s.use(atom, "gamma.binomial", x=x, n=k)
    )


def _any_binomial(s: Simplifier, atom: Node) -> bool:
    x, k = atom.args
    if s.evident("integer(k)", k=k):
        return s.wish("k >= 0", k=k) and s.use(atom, "gamma.binomial", x=x, n=k)
    return s.use(atom, "gamma.binomial-quotient", a=x, b=k)


def _binomial_sum(s: Simplifier, atom: Node) -> bool:
    body, first, n = atom.args
    parts = body.args if body.op == "mul" else (body,)
    if first is not ZERO or not any(part.op == "binomial" and part.args[0] is n for part in parts):
        return False
    bases = [part.args for part in parts if part.op == "pow" and atom.name not in part.args[0].free]
    x, y = (next((b for b, power in bases if (power.op == "sym") is up), ONE) for up in (True, False))
    lines = s.cite("gamma.binomial-theorem", x=x, y=y, n=n) if len(bases) == len(parts) - 1 else ()
    return any(s.atom_of(line.args[0]) is atom and s.replace(atom, line) for line in lines)


def _rising(s: Simplifier, atom: Node) -> bool:
    """A product of consecutive factors is split at the ends of a shorter one that it contains."""
    x, n = atom.args
    if literal(n) in range(_MOST_STEPS):
        return s.use(atom, "gamma.rising", x=x, n=n)
    others = [other for other in s.atoms if other.op == "rf" and other is not atom]
    if not others or not _is_natural(s, n):
        return False
    for y, m in (other.args for other in others):
        before, after = s.normal.term(sub(y, x)), s.normal.term(sub(add(x, n), add(y, m)))
        if all(s.evident("integer(n) and n >= 0", n=part) for part in (before, after)) and _is_natural(s, m):
            first = before if s.number(before) else m
            return s.use(atom, "gamma.rising-split", x=x, m=first, n=s.normal.term(sub(n, first)))
    return False


def _rising_as_quotient(s: Simplifier, atom: Node) -> bool:
    x, n = atom.args
    has_gamma = any(
        other.op == "gamma" and s.evident("integer(a - x)", a=other.args[0], x=x) for other in s.atoms
    )
    if not (s.can_show("x > 0", x=x) if s.evident("real(x)", x=x) else has_gamma):
        return False
    s.note_value(call("gamma", x), call("gamma", add(x, n)))
    return s.use(atom, "gamma.rising-quotient", x=x, a=n)


def _rising_by_siblings(s: Simplifier, atom: Node) -> bool:
    x, n = atom.args
    others = [other.args for other in s.atoms if other.op == "rf" and other is not atom]
    if any(not s.number(sub(n, mul(num(2), m))) for _, m in others):
        return s.use(atom, "gamma.rising-duplication", x=x, n=s.normal.term(div(n, num(2))))
    if s.lowest(atom, 0)[1]:
        return s.use(atom, "gamma.rising-shift", x=sub(x, ONE), n=n)
    mirrors = (y for y, _ in others if s.rational(add(x, y, n)) is not None)
    if any(s.ring.rank(y) < s.ring.rank(x) for y in mirrors):
        return s.use(atom, "gamma.rising-reflection", x=x, n=n)
    if s.evident("integer(x)", x=x):  # it has a factor 0, or all its factors have one sign
        if s.evident("x <= 0", x=x) and s.wish("x + n <= 0", x=x, n=n):
            return s.use(atom, "gamma.rising-reflection", x=x, n=n)
        if s.evident("x <= 0", x=x) and s.can_show("x + n > 0", x=x, n=n):
            return s.use(atom, "gamma.rising-zero", x=x, n=n)
        s.wish("x > 0", x=x)
    return False


def _double_factorial(s: Simplifier, atom: Node) -> bool:
    (n,) = atom.args
    for name, half in (("even", div(n, num(2))), ("odd", div(add(n, ONE), num(2)))):
        if s.evident("integer(n)", n=half):
            return s.use(atom, f"gamma.{name}-double", n=half)
    return bool(s.lowest(atom, 0, 2)[1]) and s.use(atom, "gamma.double-recurrence", n=sub(n, num(2)))


def _beta(s: Simplifier, atom: Node) -> bool:
    """Its recurrences hold even where gamma(a + b) has a pole."""
    a, b = atom.args
    s.note_value(atom)
    for x, y in (other.args for other in s.atoms if other.op == "beta"):
        steps = [
            step for pair in ((x, a), (y, b)) if (step := literal(s.normal.term(sub(*pair)))) is not None
        ]
        if len(steps) == 2 and max(steps) > 0:
            return s.use(atom, f"gamma.beta-{'first' if steps[0] > 0 else 'second'}", a=a, b=b)
        if (x, y) == (b, a) and s.ring.rank(a) > s.ring.rank(b):
            return s.use(atom, "gamma.beta-symmetry", a=a, b=b)
    return False


def _incomplete(s: Simplifier, atom: Node) -> bool:
    a, x = atom.args
    value = s.rational(a)
    descends = value.q <= 2 and 1 < value < _MOST_STEPS if value is not None else s.lowest(atom, 0)[1]
    return bool(descends) and s.use(atom, "gamma.upper-recurrence", a=sub(a, ONE), x=x)


# Zeta and polylogarithms


def _zeta_values(s: Simplifier, atom: Node) -> bool:
    x, *offset = atom.args
    if offset:
        order = literal(x)
        if order is not None and -_MOST_STEPS < order <= 0:
            return s.use(atom, "zeta.bernoulli-polynomial", n=-order, a=offset[0])
        return False
    if s.evident("integer(x) and x <= 0", x=x):
        return s.use(atom, "zeta.negative", n=s.normal.term(neg(x)))
    has_bernoulli = not x.free or any(other.op == "bernoulli" for other in s.atoms)
    return has_bernoulli and s.evident("integer(x/2)", x=x) and s.use(atom, "zeta.even", n=div(x, num(2)))


def _zeta_reflections(s: Simplifier, atom: Node) -> bool:
    x, *offset = atom.args
    if not offset:
        mirrored = s.normal.term(sub(ONE, x))
        has_mirror = any(other.args[0] is mirrored for other in s.siblings(atom, 0))
        return has_mirror and s.looks_negative(x) and s.use(atom, "zeta.reflection", s=mirrored)
    (a,), name = offset, {2: "two", 3: "three"}.get(literal(x) or 0)
    if name and (not a.free or any(s.rational(add(a, o.args[1])) is not None for o in s.siblings(atom, 1))):
        s.relate(f"zeta.reflection-{name}", a=a)
        if name == "two" and s.rational(a) == fmpq(1, 4):
            s.relate("zeta.catalan")
    return False


def _odd_bernoulli(s: Simplifier, atom: Node) -> bool:
    half = div(sub(atom.args[0], ONE), num(2))
    return s.evident("integer(n)", n=half) and s.use(atom, "zeta.odd-bernoulli", n=half)


def _polylog(s: Simplifier, atom: Node) -> bool:
    order, z = atom.args
    for n in (3, 4, 6) if not z.free and z.op != "num" else ():
        if s.rational(call("pow", z, num(n))) == 1:
            return s.use(atom, "zeta.polylog-at-root", s=order, z=z, n=n)
    others = [other.args[1] for other in s.siblings(atom, 1)]
    if literal(order) == 2 and any(s.rational(add(z, other)) == 1 for other in others):
        s.relate("zeta.dilog-reflection", z=z)
    if any(not s.number(sub(mul(z, z), other)) for other in others):
        s.relate("zeta.polylog-duplication", s=order, z=z)
    return False


LAWS: Laws = joined(
    by_lemmas("gamma.half", "gamma.digamma", "zeta.hurwitz-one"),
    {
        "gamma": [_shift, _reflection, _multiplication],
        "loggamma": [_shift],
        "harmonic": [_shift, _reflection, _multiplication],
        "zeta": [_zeta_values, _shift],
        "binomial": [_binomial],
        "Sum": [_binomial_sum],
        "rf": [_rising],
        "bernoulli": [_odd_bernoulli],
        "exp": [_exp_of_loggamma],
    },
)
QUOTIENTS: Laws = {"rf": [lambda s, atom: _is_one_of_several(s, atom) and _rising_as_quotient(s, atom)]}
DEFINITIONS: Laws = joined(
    by_lemmas(
        *(f"gamma.{name}" for name in ("log", "beta", "polygamma-zero", "polygamma", "expint")),
        *(f"gamma.{name}" for name in ("lower", "upper-at-zero", "upper-one", "upper-half")),
        *(f"zeta.{name}" for name in ("eta-one", "eta", "polylog-zero", "polylog-one")),
        *(f"zeta.polylog-at-{point}" for point in ("zero", "one", "minus-one")),
    ),
    {
        "harmonic": [_rational_harmonic],
        "zeta": [_multiplication, _zeta_reflections],
        "binomial": [_any_binomial],
        "rf": [_rising_as_quotient, _rising_by_siblings],
        "factorial2": [_double_factorial],
        "beta": [_beta],
        "uppergamma": [_incomplete],
        "polylog": [_polylog],
    },
)
