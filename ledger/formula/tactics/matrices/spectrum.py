"""The order `>>`, the extreme eigenvalues and the operator norm, as statements on quadratic forms.

An extreme eigenvalue bounds the form everywhere, and is attained at an eigenvector. Which of the two a claim
needs shows in the sign with which the eigenvalue stands in it.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from ledger.formula.kernel.context import gap, is_comparison
from ledger.formula.kernel.masks import NONNEGATIVE, NONPOSITIVE, within
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.meaning import build
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import FALSE, ORDERS, ZERO, Node, add, neg, num, says, scale, sym, walk
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.matrices.definite import is_semidefinite
from ledger.formula.tactics.matrices.identities import by_cofactors, completed, prepare
from ledger.formula.tactics.matrices.laws import array_equations
from ledger.formula.tactics.matrices.words import FORMS, identity, is_square, is_vector
from ledger.formula.tactics.proof import Effort, Hopeless, Proof, Stuck, solve

_EXTREMES, _FUNCTIONS = ("lambda_min", "opnorm"), ("inverse", "matrix_power")
_MOST_ATTAINED = 3


def by_test_vector(proof: Proof, claim: Node) -> None:
    """A symmetric matrix is semidefinite if its form is not negative at its lowest eigenvector."""
    matrix = claim.args[0]
    proof.ensure_value(claim)
    prepare(proof, claim)
    proof.need(build("A.T == A", A=matrix))
    least = says(">=", make("lambda_min", matrix), ZERO)
    routes = [solve, _at_any_vector]
    if not _commuting_with(proof, matrix):
        is_subtle = proof.effort == Effort.THOROUGH or any(x.op == "matrix_power" for x in walk(matrix))
        routes = [_at_any_vector, solve][: 1 + is_subtle]
    if not any(proof.attempt(least, route) for route in routes):
        raise Stuck
    proof.lemma("spectrum.semidefinite", A=matrix)


def _at_any_vector(proof: Proof, claim: Node) -> None:
    """The form is bounded without the knowledge that the vector is an eigenvector, which is mostly noise."""
    (matrix,) = claim.args[0].args
    vector = make("lowest", matrix)
    form = build("dot(x, A @ x)", x=vector, A=matrix)
    proof.tried.add("eigenvectors")
    if any(part.op in ("trace", "dot", *_EXTREMES) for part in walk(matrix)):
        _unit_length(proof, proof.lemma("spectrum.unit", A=matrix)[0])
    for atom in (part for part in outer_parts(matrix) if part.op in _EXTREMES):
        _bound(proof, atom)
    proof.need(says(">=", form, ZERO))
    _unit_length(proof, proof.lemma("spectrum.unit", A=matrix)[0])
    (eigen,) = proof.lemma("spectrum.eigenvector", A=matrix)
    frame = neg(make("dot", vector, sym(HOLE, vector.shape)))
    proof.step("combine", claim, [[eigen, frame]], [[[form]]])


def _unit_length(proof: Proof, equation: Node) -> None:
    if proof.context.normal.array(gap(equation)):
        proof.rewrite(equation)


def state_bounds(proof: Proof, claim: Node) -> bool:
    """Say of each extreme that it bounds the quadratic form, where the claim can use that."""
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    for atom in _roles(proof, claim)[0]:
        if not _bound_by_hypothesis(proof, claim, atom):
            _bound(proof, atom)
    return len(proof.context.facts) > known


def by_eigenvectors(proof: Proof, claim: Node) -> None:
    proof.ensure_value(claim)
    if claim.op == "==" and any(_extremes_in(claim.args)):
        proof.need(*(says(order, *claim.args) for order in ("<=", ">=")))
        return
    bounding, attained = _roles(proof, claim)
    if not attained and not any(part.op in FORMS for part in walk(claim)) and any(_extremes_in(claim.args)):
        attained = bounding[:1]  # the bounds need some vector to speak of
    if not 0 < len(attained) <= _MOST_ATTAINED:
        raise Stuck
    state_bounds(proof, claim)
    proof.tried |= {"eigenvectors", "norms"}
    if not proof.attempt(claim, partial(_attain_each, attained)):
        raise Hopeless


def _roles(proof: Proof, claim: Node) -> tuple[list[Node], list[Node]]:
    """The extremes that have to bound the form, and those that have to be attained."""
    normal, signs = proof.context.normal, proof.context.signs
    bounding: dict[Node, None] = {}
    attained: dict[Node, None] = {}
    has_forms = any(part.op in FORMS for part in walk(claim))
    has_vectors = "eigenvectors" in proof.tried
    for fact in (claim, *relations(proof)):
        whole = normal.number(gap(fact)) if is_comparison(fact) and fact.op != "!=" else None
        for atom in _extremes_in(whole.atoms()) if whole else ():
            assert whole
            slope = None
            if fact.op in ORDERS and atom in whole.atoms() and atom not in whole.ring.atoms_of(whole.bottom):
                place = whole.ring.atoms.index(atom)
                slope = whole.ring.quotient(whole.ring.current(whole.top).derivative(place), whole.bottom)
                slope = slope if (fact is claim) == (atom.op == "opnorm") else -slope
            if not (slope and within(signs.of_ratio(slope), NONPOSITIVE)):
                bounding[atom] = None
            is_bound = slope and within(signs.of_ratio(slope), NONNEGATIVE)
            if not is_bound and not has_vectors and (fact is claim or (slope and not has_forms)):
                attained[atom] = None
    return list(bounding), list(attained)


def _extremes_in(terms: Sequence[Node]) -> Iterator[Node]:
    """Those inside another, or inside an eigenvector, are only numbers to it."""
    for term in terms:
        if term.op in _EXTREMES:
            yield term
        elif not term.shape.sizes and not term.name:
            yield from _extremes_in(term.args)


def _is_symmetric(proof: Proof, matrix: Node) -> bool:
    return proof.holds(build("A.T == A", A=matrix))


def _bound(proof: Proof, atom: Node) -> None:
    (matrix,) = atom.args
    size = matrix.shape.sizes[0]
    if atom.op == "lambda_min":
        if not proof.holds(build("A >> c*J", A=matrix, c=atom, J=identity(size))):
            proof.lemma("spectrum.least", A=matrix)
            for either in (matrix, neg(matrix)):
                if len(proof.context.normal.array(either)) == 1 and is_semidefinite(proof, either):
                    proof.lemma("spectrum.nonnegative", A=either)
    elif not proof.holds(build("c**2*J >> A @ A.T", A=matrix, c=atom, J=identity(size))):
        if matrix.shape.sizes[1] == size:
            proof.lemma("spectrum.within-radius", A=matrix)
        for square in _squares_of(proof, matrix):
            proof.lemma("spectrum.least", A=square)


def _bound_by_hypothesis(proof: Proof, claim: Node, atom: Node) -> bool:
    """Where all that is said of a norm is that it is at most c, c takes its place in the bounds."""
    normal = proof.context.normal
    facts = [
        fact
        for fact in (claim, *relations(proof))
        if fact is not FALSE and atom in normal.number(gap(fact)).atoms()
    ]
    if atom.op != "opnorm" or len(facts) != 1 or facts[0] is claim or facts[0].op != "<=":
        return False
    (size, most), (matrix,) = facts[0].args, atom.args
    if size.op != "opnorm" or not proof.holds(says(">=", most, ZERO)):
        return False
    bounds = [("c**2*J - A @ A.T", 2, 0), ("c**2*J - A.T @ A", 2, 1)]
    bounds += [("c*J - (A + A.T)/2", 1, 0), ("c*J + (A + A.T)/2", 1, 0)] if is_square(matrix) else []

    def weaken(text: str, power: int, one: Node, inner: Proof, _: Node) -> None:
        _bound(inner, atom)
        slack, over = build("c**k - s**k", c=most, s=atom, k=num(power)), gap(facts[0])
        inner.step("combine", says(">=", slack, ZERO), [], [[[over, *[add(most, atom)] * (power - 1)]]])
        is_semidefinite(inner, scale(slack, one))
        inner.lemma("psd.sum", A=scale(slack, one), B=build(text, c=atom, J=one, A=matrix))

    for text, power, side in bounds:
        one = identity(matrix.shape.sizes[side])
        bound = make("psd", build(text, c=most, J=one, A=matrix))
        if not proof.holds(bound):
            proof.step("have", bound, by=[partial(weaken, text, power, one)])
    return True


def _squares_of(proof: Proof, matrix: Node) -> list[Node]:
    """-A.T @ A and -A @ A.T, whose least eigenvalue is from here on written with the norm of A."""
    squares = {}
    for equation in proof.lemma("spectrum.singular-value", A=matrix):
        _name_eigenvalue(proof, equation)
        squares[proof.context.normal.term(equation.args[0].args[0])] = equation.args[0].args[0]
    return list(squares.values())


def _name_eigenvalue(proof: Proof, equation: Node) -> None:
    normal = proof.context.normal
    if normal.term(equation.args[0]) is normal.key(equation.args[0]):
        proof.rewrite(equation)


def _attain_each(atoms: Sequence[Node], proof: Proof, claim: Node) -> None:
    if not atoms:
        solve(proof, claim)
        return
    (matrix,), rest = atoms[0].args, atoms[1:]

    def attained(matrix: Node, case: Proof, goal: Node, equation: Node | None = None) -> None:
        if not case.holds(FALSE):
            if equation:
                _name_eigenvalue(case, equation)
            _attain(case, matrix)
            _attain_each(rest, case, goal)

    if atoms[0].op == "lambda_min":
        attained(matrix, proof, claim)
    elif matrix.shape.sizes[0] == matrix.shape.sizes[1] and _is_symmetric(proof, matrix):
        (either,) = proof.lemma("spectrum.radius", A=matrix)
        cases = [partial(attained, option.args[0].args[0], equation=option) for option in either.args]
        proof.step("cases", claim, either, by=cases)
    else:
        squares = _squares_of(proof, matrix)
        attained(next((x for x in squares if _commuting_with(proof, x)), squares[0]), proof, claim)


def _attain(proof: Proof, matrix: Node) -> None:
    """Bring in an eigenvector. If the matrix is a function of another, it is one of that too."""
    other = _commuting_with(proof, matrix)
    if other:
        unit, *_ = proof.lemma("spectrum.shared-eigenvector", A=matrix, B=other)
    else:
        (unit,) = proof.lemma("spectrum.unit", A=matrix)
        proof.lemma("spectrum.eigenvector", A=matrix)
    _unit_length(proof, unit)
    vector = unit.args[0].args[0]
    functions = [part for part in outer_parts(matrix) if part.op in _FUNCTIONS] if other else []
    for function in (*functions, make("inverse", matrix), make("inverse", neg(matrix))):
        if proof.holds(has_value(function)):
            _apply_to_eigenvalue(proof, function, vector)


def _apply_to_eigenvalue(proof: Proof, function: Node, vector: Node) -> None:
    image = make("matmul", function.args[0], vector)
    algebra = completed(proof, image)
    rest, uses = algebra.reduced(algebra.normal.array(image))
    if rest.keys() == algebra.normal.array(vector).keys():
        values = {"A": function.args[0], "x": vector, "c": next(iter(rest.values())).term()}
        algebra.conclude(proof, build("A @ x == c*x", **values), uses)
        if function.op == "inverse":
            proof.try_lemma("spectrum.inverse", **values)
        else:
            proof.try_lemma("spectrum.power", **values, p=function.args[1])


def _commuting_with(proof: Proof, matrix: Node) -> Node | None:
    """A symmetric matrix of which this one may be a function that is not affine."""
    normal = proof.context.normal
    words = normal.array(matrix)
    letters = [atom for word in words for atom, _ in word]
    if any(map(is_vector, letters)) or all(
        len(w) < 2 and x.op not in _FUNCTIONS for w in words for x, _ in w
    ):
        return None
    parts = list(outer_parts(*letters))
    symbols = [part for part in parts if part.op in ("sym", "hessian") and len(part.shape.sizes) == 2]
    if len(symbols) != 1 and not any(
        all(side.op == "matmul" for side in fact.args) for fact in array_equations(proof)
    ):
        return None
    for other in (*symbols, *(part.args[0] for part in parts if part.op in _FUNCTIONS)):
        if other.shape == matrix.shape and _is_symmetric(proof, other):
            law = build("A @ B == B @ A", A=matrix, B=other)
            if proof.holds(law) or proof.attempt(law, by_cofactors, Effort.LIGHT, 40_000):
                return other
    return None
