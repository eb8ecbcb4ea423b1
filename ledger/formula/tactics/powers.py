"""Real powers of a matrix: under a change of basis, side by side, in a trace, and differentiated."""

from collections.abc import Iterator
from itertools import product

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.normal import Array, Word, word_term
from ledger.formula.kernel.rules import HOLE
from ledger.formula.kernel.values import has_value
from ledger.formula.language.shapes import make
from ledger.formula.language.terms import ONE, ZERO, Node, literal, num, says, scale, sym
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.matrices.completion import Algebra
from ledger.formula.tactics.matrices.identities import show_reduced, square_known_norms
from ledger.formula.tactics.matrices.laws import array_equations
from ledger.formula.tactics.matrices.words import FORMS, flipped, is_square, is_vector, term_of, word_in
from ledger.formula.tactics.proof import Effort, Proof, Stuck

_MOST_JOINS = 16


def simplify_powers(proof: Proof, claim: Node) -> bool:
    """Cite the laws that apply to the powers in the claim. Returns whether any did."""
    proof.ensure_value(claim)
    known = len(proof.context.facts)
    for part in outer_parts(claim):
        if part.op == "matrix_power" and (simpler := _simpler(proof, part)):
            proof.rewrite(simpler)
    _join_neighbours(proof, claim)
    for part in _parts(proof, claim, "trace"):
        if part.args[0].op == "matrix_power" and not proof.holds(says(">", part, ZERO)):
            proof.try_lemma("matrix_power.trace", A=part.args[0].args[0], p=part.args[0].args[1])
    if claim.op == "==" and not proof.holds(claim):
        plain = claim.with_args(tuple(map(proof.context.normal.term, claim.args)))
        proof.attempt(plain, _by_eigenvectors)
    return len(proof.context.facts) > known


def _parts(proof: Proof, claim: Node, op: str) -> list[Node]:
    return [part for part in outer_parts(*map(proof.context.normal.term, claim.args)) if part.op == op]


def _rules(proof: Proof) -> Algebra:
    """The known equations as rules. Their consequences are left out: among powers those never end."""
    algebra = Algebra(proof, lambda _: False)
    for equation in array_equations(proof):
        _adopt(algebra, equation)
    return algebra


def _adopt(algebra: Algebra, equation: Node) -> None:
    algebra.add(equation)
    while algebra.grow(0, 0):
        pass


def _simpler(proof: Proof, power: Node) -> Node | None:
    """An equation that takes the power inside a conjugation, and joins it with a whole power there."""
    (base, exponent), normal = power.args, proof.context.normal
    if normal.term(power) is not normal.key(power) or base.op == "sym":
        return None
    algebra = _rules(proof)
    form, _ = algebra.reduced(normal.array(base))
    if len(form) != 1 or next(iter(form.values())).rational() != 1:
        return None
    (word,) = form
    if len(word) > 2 and word[0][0] is word[-1][0] and word[0][1] != word[-1][1] and is_square(word[0][0]):
        outer, inner = word_term(word[:1]), word_term(word[1:-1])
        laws = proof.try_lemma("matrix_power.conjugate", A=inner, U=outer, p=exponent)
    elif len(word) > 1 and len(set(word)) == 1:
        inner = None
        laws = proof.try_lemma("matrix_power.iterated", A=word_term(word[:1]), q=num(len(word)), p=exponent)
    else:
        return None
    if not laws:
        return None
    (law,), hole = laws, sym(HOLE, base.shape)
    equations = [[law, hole]]
    if (reduced := show_reduced(proof, algebra, base)) is not base:
        proof.need(has_value(make("matrix_power", reduced, exponent)))
        equations.append([make("==", base, reduced), make("matrix_power", hole, exponent)])
    claim = make("==", power, law.args[1])
    proof.step("combine", claim, equations)
    if inner and (further := _simpler(proof, make("matrix_power", inner, exponent))):
        proof.rewrite(further)
    return claim


def _join_neighbours(proof: Proof, claim: Node) -> None:
    """Add up the exponents of powers that stand side by side, in the gap and in the traces in it."""
    normal, algebra = proof.context.normal, _rules(proof)
    forms = [part for part in outer_parts(normal.term(gap(claim))) if part.op in FORMS]
    terms, tried = [gap(claim), *forms], set()
    for _ in range(_MOST_JOINS):
        words = (word for term in terms for word in _words(algebra.reduced(normal.array(term))[0]))
        found = (
            join for word in words for turn in (word, flipped(normal, word)) for join in _joins(proof, turn)
        )
        if not (join := next((join for join in found if join not in tried), None)):
            break
        tried.add(join)
        for law in proof.try_lemma("matrix.real-powers", **dict(zip("Apq", join, strict=True))):
            _adopt(algebra, law)
    rest, uses = algebra.reduced(normal.array(gap(claim)))
    if uses and not rest and claim.op == "==":
        algebra.conclude(proof, claim, uses)
    elif tried:
        simplest = [says("==", form, show_reduced(proof, algebra, form)) for form in forms]
        proof.rewrite(*(equation for equation in simplest if equation.args[0] is not equation.args[1]))


def _words(array: Array) -> Iterator[Word]:
    """Its words, and those in its coefficients. That of a trace is doubled, so that its ends meet."""
    for word, value in array.items():
        yield word
        yield from (word_in(x) * (1 + (x.op == "trace")) for x in value.atoms() if x.op in FORMS)


def _joins(proof: Proof, word: Word) -> Iterator[tuple[Node, Node, Node]]:
    """Each A, p and q such that A**p @ A**q stands in the word."""
    for place, (atom, _) in enumerate(word):
        if atom.op == "matrix_power" and literal(atom.args[1]) is None:
            (base, exponent), rest = atom.args, word[place + 1 :]
            if rest and rest[0][0].op == "matrix_power" and rest[0][0].args[0] is base:
                yield base, exponent, rest[0][0].args[1]
            elif len(form := proof.context.normal.array(base)) == 1:
                yield from ((base, exponent, ONE) for letters in form if rest[: len(letters)] == letters)


def _by_eigenvectors(proof: Proof, claim: Node) -> None:
    """On a known eigenvector, a power is a number. So is its derivative, between two of them."""
    powers = [part for op in ("matrix_power", "power_slope") for part in _parts(proof, claim, op)]
    pairs = {power.args[0]: _eigenpairs(proof, power.args[0]) for power in powers}
    if not any(pairs.values()) or _parts(proof, claim, "piecewise"):
        raise Stuck
    square_known_norms(proof)
    for slope in _parts(proof, claim, "power_slope"):
        direction = slope.args[2]
        if (simpler := show_reduced(proof, _rules(proof), direction)) is not direction:
            equation = make("==", slope, slope.with_args((*slope.args[:2], simpler)))
            frame = slope.with_args((*slope.args[:2], sym(HOLE, slope.shape)))
            proof.step("combine", equation, [[make("==", direction, simpler), frame]])
            proof.rewrite(equation)
    for power in _parts(proof, claim, "matrix_power"):
        for c, x in pairs.get(power.args[0], ()):
            proof.try_lemma("spectrum.power", A=power.args[0], p=power.args[1], c=c, x=x)
    for slope in _parts(proof, claim, "power_slope"):
        for (s, x), (t, y) in product(pairs.get(slope.args[0], ()), repeat=2):
            values = dict(zip("ApHsxty", (*slope.args, s, x, t, y), strict=True))
            if proof.holds(says("==", s, t)):
                proof.try_lemma("matrix_power.daleckii-krein-tied", **values)
            elif proof.show(says("!=", s, t), Effort.LIGHT):
                proof.try_lemma("matrix_power.daleckii-krein", **values)
    _coefficient_by_coefficient(proof, claim)


def _coefficient_by_coefficient(proof: Proof, claim: Node) -> None:
    """An equation holds if, once the rules have done their work, what is left of each word vanishes."""
    whole, algebra = gap(claim), _rules(proof)
    rest = show_reduced(proof, algebra, whole)
    equations = [[make("==", whole, rest), sym(HOLE, whole.shape)]]
    for word, value in algebra.normal.array(rest).items():
        vanishes = says("==", value.term(), ZERO)
        proof.need(vanishes)
        equations.append([vanishes, scale(sym(HOLE), term_of(word, whole.shape))])
    proof.step("combine", claim, equations)


def _eigenpairs(proof: Proof, matrix: Node) -> list[tuple[Node, ...]]:
    """Each c and x of which it is known that matrix @ x == c*x."""
    normal = proof.context.normal
    equations = [fact.args for fact in proof.context.facts if fact.op == "==" and is_vector(fact.args[0])]
    return [
        multiple.args
        for image, multiple in (*equations, *(sides[::-1] for sides in equations))
        if multiple.op == "scale"
        and multiple.shape.sizes[0] == matrix.shape.sizes[0]
        and normal.term(image) is normal.term(make("matmul", matrix, multiple.args[1]))
    ]
