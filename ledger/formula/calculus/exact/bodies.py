"""The body of a sum or an integral, taken apart by how it depends on the bound variable."""

from ledger.formula.calculus.exact.forms import Canonical
from ledger.formula.calculus.exact.ring import Atom, Polynomial, Ratio
from ledger.formula.effort import Unknown
from ledger.formula.language.terms import (
    Domain,
    Node,
    substitute,
    sym,
)


def bind(node: Node, domain: Domain, form: Canonical) -> tuple[Ratio, Atom]:
    """The body, over a fresh atom for the bound variable."""
    variable = sym(f"{node.name}#{len(form.domains)}")
    form.domains[variable.name] = domain
    form.of(variable)
    return form.of(substitute(node.args[0], {node.name: variable})), form.ring.atoms[variable]


def as_polynomial(value: Ratio, variable: Atom) -> list[Ratio]:
    """The coefficients, if it is a polynomial in the variable."""
    ring, name = value.ring, variable.node.name
    if value.den.degrees()[variable.index] or any(
        a is not variable and name in a.node.free for a in value.atoms()
    ):
        raise Unknown("not a polynomial")
    return [ring.ratio(part, value.den) for part in ring.coefficients(value.num, variable)]


def by_growth(value: Ratio, variable: Atom) -> list[tuple[dict[Atom, int], Ratio]]:
    """The value as a sum of terms: powers of atoms that vary, times a rational function of the variable."""
    ring = value.ring

    def split(polynomial: Polynomial) -> list[tuple[dict[Atom, int], Polynomial]]:
        groups: dict[tuple[tuple[Atom, int], ...], Polynomial] = {}
        for coefficient, powers in ring.monomials(polynomial):
            key = tuple((a, n) for a, n in powers if a is not variable and variable.node.name in a.node.free)
            term = ring.unit * coefficient
            for atom, count in powers:
                term *= 1 if (atom, count) in key else atom.value.num**count
            groups[key] = groups.get(key, 0) + term
        return [(dict(key), part) for key, part in groups.items()]

    (below, bottom), *others = split(value.den)
    if others:
        raise Unknown("a denominator varies in an unknown way")
    return [
        (
            {atom: above.get(atom, 0) - below.get(atom, 0) for atom in {**above, **below}},
            ring.ratio(top, bottom),
        )
        for above, top in split(value.num)
    ]
