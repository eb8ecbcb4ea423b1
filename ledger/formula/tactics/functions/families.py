"""Functions that come in families, with a recurrence between neighbours, and the other named functions."""

from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    IMAGINARY,
    MINUS_ONE,
    ONE,
    Node,
    add,
    call,
    literal,
    mul,
    neg,
    num,
    sub,
)
from ledger.formula.tactics.functions.powers import factors
from ledger.formula.tactics.functions.simplifier import Law, Laws, Simplifier, by_lemmas, joined
from ledger.formula.theory.functions import FUNCTIONS

_HIGHEST_DEGREE = 30
_WITH_RECURRENCE = ("legendre", "chebyshevt", "chebyshevu", "hermite", "gegenbauer", "assoc_laguerre")
_BESSEL = ("besselj", "besseli", "bessely", "besselk")


def _named_arguments(atom: Node) -> dict[str, Node]:
    return dict(zip(FUNCTIONS[atom.op, len(atom.args)].parameters, atom.args, strict=True))


def _written_out(s: Simplifier, atom: Node) -> bool:
    is_low = literal(atom.args[0]) in range(_HIGHEST_DEGREE)
    return is_low and s.use(atom, f"classical.{atom.op}", **_named_arguments(atom))


def _recurrence(s: Simplifier, atom: Node) -> bool:
    """Down to the lowest sibling and the one after it."""
    values = _named_arguments(atom) | {"n": sub(atom.args[0], ONE)}
    return 2 <= s.lowest(atom, 0)[1] < _HIGHEST_DEGREE and s.use(
        atom, f"classical.{atom.op}-recurrence", **values
    )


def _bessel_recurrence(s: Simplifier, atom: Node) -> bool:
    (order, z), name = atom.args, f"special.{atom.op}-recurrence"
    value = s.rational(order)
    if value is not None and value.q == 2:
        middle = value - 1 if value > 0 else value + 1
        return 1 < abs(value) < _HIGHEST_DEGREE and s.use(atom, name, n=middle, z=z)
    if not 2 <= s.lowest(atom, 0)[1] < _HIGHEST_DEGREE:
        return False
    if s.can_show("z != 0", z=z):
        return s.use(atom, name, n=sub(order, ONE), z=z)
    return s.relate(name, n=sub(order, ONE), z=z)


def _second_kind(s: Simplifier, atom: Node) -> bool:
    n, z = atom.args
    is_wanted = any(other.op in ("besselj", "besseli") for other in s.atoms) or s.rational(n) is not None
    if not is_wanted or s.evident("integer(n)", n=n):
        return False
    return s.use(atom, f"special.{atom.op}", n=n, z=z)


def _modified(s: Simplifier, atom: Node) -> bool:
    n, z = atom.args
    turned = (other.args[1] for other in s.atoms if other.op == "besselj")
    is_wanted = any(not s.number(add(mul(z, z), mul(other, other))) for other in turned)
    name = "special.besseli-whole" if s.evident("integer(n)", n=n) else "special.besseli"
    return is_wanted and s.use(atom, name, n=n, z=z)


def _square_root(s: Simplifier, square: Node) -> Node:
    """A root of the term, if possible without any new atom."""
    root = mul(*(call("pow", factor, num(count // 2)) for factor, count in factors(s, square)))
    rest = (s.number(square) * s.number(root) ** -2).term()
    mirrored = build("sqrt(-a)", a=rest)
    is_mirrored = rest is MINUS_ONE or s.atom_of(mirrored) in s.atoms
    return mul(root, IMAGINARY, mirrored) if is_mirrored else mul(root, build("sqrt(a)", a=rest))


def _chebyshev(s: Simplifier, atom: Node) -> bool:
    """With x = (w + 1/w)/2, they are sums of powers of w."""
    n, x = atom.args
    root = _square_root(s, s.normal.term(build("x**2 - 1", x=x)))
    w, other = (s.normal.term(add(x, part)) for part in (root, neg(root)))
    if atom.op == "chebyshevu" and not (s.wish("x != 1", x=x) and s.wish("x != -1", x=x)):
        return False
    return s.use(atom, f"classical.{atom.op}-closed", n=n, x=x, w=w, v=other)


def _lambert(s: Simplifier, atom: Node) -> bool:
    """Try the exponents and logarithms in the argument, for W(w*exp(w))."""
    (z,) = atom.args
    guesses = [
        part.args[0] if part.op == "exp" else part
        for part in s.number(z).atoms()
        if part.op in ("exp", "log")
    ]
    guesses += [neg(guess) for guess in guesses]
    return any(s.use(atom, "special.lambert-inverse", z=z, w=w) for w in guesses[:4])


def _exp_of_lambert(s: Simplifier, atom: Node) -> bool:
    inner = s.atom_of(atom.args[0])
    return inner is not None and inner.op == "LambertW" and s.relate("special.lambert", z=inner.args[0])


def _erfc_of_inverse(s: Simplifier, atom: Node) -> bool:
    inner = s.atom_of(atom.args[0])
    if inner is None or inner.op != "erfinv":
        return False
    s.note_value(inner)
    return s.use(atom, "special.erfinv", x=inner.args[0])


def _swapped_parameters(s: Simplifier, atom: Node) -> bool:
    if (atom.name, len(atom.args)) != ("2", 4):
        return False
    a, b, c, z = atom.args
    is_wanted = s.ring.rank(a) > s.ring.rank(b) and atom.with_args((b, a, c, z)) in s.atoms
    return is_wanted and s.use(atom, "special.hyper-symmetry", a=a, b=b, c=c, z=z)


def _relating(name: str) -> Law:
    return lambda s, atom: s.relate(name, z=atom.args[0])


def _elliptic(s: Simplifier, atom: Node) -> bool:
    (z,) = atom.args
    others = [other.args[0] for other in s.atoms if other.op in ("elliptic_k", "elliptic_e")]
    if any(other.op == "hyper" for other in s.atoms):
        return s.use(atom, f"special.{atom.op.replace('_', '-')}", z=z)
    if not z.free and s.evident("z < 0", z=z):
        return s.use(atom, f"special.{atom.op.replace('_', '-')}-imaginary", z=z)
    if atom.op == "elliptic_e" and any(s.rational(add(z, other)) == 1 for other in others):
        s.relate("special.legendre-relation", z=z)
    return False


LAWS: Laws = joined(
    {name: [_written_out] for name in (*_WITH_RECURRENCE, "jacobi")},
    by_lemmas(
        *(f"classical.{name}-parity" for name in _WITH_RECURRENCE[:-1]),
        *(f"classical.{name}-{law}" for name in _WITH_RECURRENCE[:3] for law in ("negative", "at-one")),
        *(f"special.{name}-negative" for name in _BESSEL),
        *(f"special.{name}-{law}" for name in _BESSEL[:2] for law in ("parity", "at-zero")),
        *(f"special.elliptic-{name}" for name in ("k-at-zero", "e-at-zero", "e-at-one", "k-at-half")),
    ),
    {name: [_recurrence] for name in (*_WITH_RECURRENCE, "fibonacci")},
)
DEFINITIONS: Laws = joined(
    by_lemmas(
        *(f"classical.{name}" for name in ("binet", "legendre-at-zero", "hermite-at-zero")),
        *(f"special.{name}-{law}" for name in _BESSEL[:2] for law in ("half", "minus-half")),
        *(f"special.airy{name}-at-zero" for name in ("ai", "bi", "aiprime", "biprime")),
        *(f"special.{name}" for name in ("erf", "erfi", "erfc-reflection", "Shi", "li")),
        *(f"special.{name}-odd" for name in ("Si", "fresnels", "fresnelc")),
        *(f"special.hyper-{name}" for name in ("exp", "binomial", "log", "bessel", "gauss")),
        *(f"special.hyper-{kind}-{law}" for kind in ("1f1", "2f1") for law in ("at-zero", "cancel")),
    ),
    {name: [_bessel_recurrence] for name in _BESSEL},
    {
        "bessely": [_second_kind],
        "besselk": [_second_kind],
        "besseli": [_modified],
        "hyper": [_swapped_parameters],
        "LambertW": [_lambert],
        "exp": [_exp_of_lambert],
        "erfc": [_erfc_of_inverse],
        "airybiprime": [_relating("special.airy-wronskian")],
        "elliptic_k": [_elliptic],
        "elliptic_e": [_elliptic],
    },
)
CLOSED_FORMS: Laws = {"chebyshevt": [_chebyshev], "chebyshevu": [_chebyshev]}
