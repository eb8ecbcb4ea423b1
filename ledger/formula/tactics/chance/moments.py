"""Work out means from the declared laws and from independence, and rewrite each to its value."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ledger.formula.kernel.context import gap
from ledger.formula.kernel.rational import Monomial
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.kernel.rules import HOLE
from ledger.formula.language.shapes import make, sized
from ledger.formula.language.terms import (
    NUMBER,
    ONE,
    RELATIONS,
    ZERO,
    Node,
    add,
    at_outcome,
    call,
    mul,
    num,
    says,
    scale,
    shaped,
    size_term,
    sub,
    sym,
    walk,
)
from ledger.formula.tactics.analysis.curves import coefficients_in
from ledger.formula.tactics.chance.outcomes import average, mean, means_in, stated, variables_of
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.proof import Proof, Stuck, Tactic, solve
from ledger.formula.theory.lemmas import lemma_named

_MOST_ROUNDS, _ERRORS = 24, ("erf", "erfc")
_TWO_VALUES = {"Bernoulli": (0, 1), "Rademacher": (-1, 1)}


def work_out_means(proof: Proof, claim: Node) -> bool:
    """Returns whether any mean was."""
    known, met = len(proof.context.facts), set()
    written = list(means_in(*stated(proof, claim)))
    for _ in range(_MOST_ROUNDS):
        normal = proof.context.normal
        atoms = [atom for atom in means_in(*map(normal.term, written)) if atom not in met]
        for atom in atoms:
            met.add(atom)
            if atom in outer_parts(*map(normal.term, written)) and proof.context.normal.term(atom) is atom:
                with suppress(Stuck, Rejected):
                    _work_out(proof, atom, claim)
        if proof.context.normal is normal:
            break
    return len(proof.context.facts) > known


def law_of(proof: Proof, variable: Node) -> str:
    """The start of its lemmas' names, or "" if it has no law."""
    kind = proof.context.outcomes.symbols[variable.name].kind
    if kind.name == "iid" and kind.inner:
        return f"{kind.inner.name.lower()}-sample"
    return "" if kind.name == "random" else kind.name.lower() if variable.shape == NUMBER else "gaussian"


def cite(proof: Proof, variable: Node, what: str, **values: Node) -> Sequence[Node]:
    """The lines of a lemma on the variable's law, whose parameters are the lemma's first symbols."""
    row = lemma_named(f"law.{law_of(proof, variable)}-{what}")
    if not row:
        raise Stuck
    kind = proof.context.outcomes.symbols[variable.name].kind
    names = [name for name, text in row.kinds.items() if text != "size"]
    values |= dict(zip(names, (kind.inner or kind).parameters.values(), strict=False))
    values |= zip("n", map(size_term, variable.shape.sizes), strict=False)
    lines = proof.lemma(row.name, X=variable, **{name: x for name, x in values.items() if name in row.kinds})
    proof.hidden.update(lines)
    return lines


def _work_out(proof: Proof, atom: Node, claim: Node) -> None:
    normal, body = proof.context.normal, atom.args[0]
    variables = variables_of(body)
    by_law = [variable for variable in variables if law_of(proof, variable)]
    form = normal.array(body)
    monomials = [monomial for value in form.values() for monomial in normal.ring.monomials(value.top)]
    if not by_law or len(monomials) != 1:
        raise Stuck
    factors = monomials[0][0]
    core = normal.array_term(dict.fromkeys(form, normal.ring.constant(1)), body.shape)
    ways = [_separate, _generate, _by_powers, _by_two_values, _by_vector_moments, _by_folding]
    # A bound on a Gaussian tail is easier to show than the same bound on erf.
    if claim.op == "==" or law_of(proof, by_law[0]) != "normal" or any(x.op in _ERRORS for x in walk(claim)):
        ways.append(_by_distribution)
    for way in ways:
        for variable in by_law if way in (_separate, _by_two_values) else by_law[:1]:
            with suppress(Stuck, Rejected):
                if _solve_for(proof, atom, way(proof, variable, factors, core)):
                    return


def _solve_for(proof: Proof, atom: Node, equations: Sequence[Node]) -> bool:
    """Rewrite the mean by the first equation in which it stands with a constant coefficient."""
    normal, shape = proof.context.normal, atom.shape
    proof.hidden.update(equations)
    for equation in equations:
        for sign in (1, -1) if equation.args[0].shape == shape else ():
            value = normal.term(sub(atom, scale(num(sign), gap(equation))))
            if atom not in walk(value):
                solved = make("==", atom, value)
                proof.step("combine", solved, [[equation, scale(num(sign), sym(HOLE, shape))]])
                proof.hidden.add(solved)
                proof.rewrite(solved)
                return True
    return False


def _term(proof: Proof, factors: Monomial, core: Node = ONE) -> Node:
    return scale(proof.context.normal.ring.monomial_term(factors), core)


def _separate(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    """The mean of a product is the product of the means, for independent parts."""
    own = tuple(power for power in factors if variables_of(power[0]) == [variable])
    rest = _term(proof, tuple(power for power in factors if power not in own), core)
    if own and rest.random and variable not in variables_of(rest):
        return proof.lemma("mean.independent-product", X=_term(proof, own), Y=rest)
    whole = _term(proof, factors, core)
    if factors and variables_of(core) == [variable] and variable not in variables_of(_term(proof, factors)):
        return proof.lemma("mean.independent-product", X=_term(proof, factors), Y=core)
    if whole.op in ("dot", "outer") and len(variables_of(whole)) > 1:
        return proof.lemma(f"mean.independent-{whole.op}", X=whole.args[0], Y=whole.args[1])
    raise Stuck


def _generate(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    """The mean of an exponential whose exponent is linear."""
    if core is not ONE or any(atom.op != "exp" for atom, _ in factors):
        raise Stuck
    normal, body = proof.context.normal, _term(proof, factors)
    exponent = normal.number(add(*(mul(num(power), atom.args[0]) for atom, power in factors)))
    parts, fixed = [], exponent
    for atom in exponent.atoms():
        if atom.random:
            slope = normal.ring.quotient(
                normal.ring.current(exponent.top) // normal.ring.atom(atom).top, exponent.bottom
            )
            parts.append((atom, slope.term()))
            fixed -= slope * normal.ring.atom(atom)
    if [atom for atom, _ in parts] == [variable] and parts[0][1].random:
        square = normal.ring.quotient(coefficients_in(proof, exponent.top, variable)[-1], exponent.bottom)
        rest = normal.term(
            sub(
                exponent.term(),
                mul(square.term(), call("pow", sub(variable, _centre(proof, variable)), num(2))),
            )
        )
        return cite(proof, variable, "square-generating", c=rest, t=square.term())
    if any(slope.random for _, slope in parts):
        raise Stuck
    if variable.shape != NUMBER and law_of(proof, variable) == "gaussian" and len(variables_of(body)) == 1:
        direction = add(*(scale(slope, _direction(atom, variable)) for atom, slope in parts))
        return cite(proof, variable, "generating", c=fixed.term(), u=direction)
    if len(parts) == len(factors) == factors[0][1] == 1:
        return cite(proof, variable, "generating", c=fixed.term(), t=parts[0][1])
    powers = (call("exp", mul(slope, atom)) for atom, slope in parts)
    return _averaged(proof, says("==", body, mul(call("exp", fixed.term()), *powers)))


def _centre(proof: Proof, variable: Node) -> Node:
    return proof.context.outcomes.symbols[variable.name].kind.parameters.get("mean", ZERO)


def _averaged(proof: Proof, equation: Node, tactic: Tactic = solve) -> Sequence[Node]:
    if not average(proof, equation, tactic):
        raise Stuck
    return [make("==", *map(mean, equation.args))]


def _by_powers(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    if core is not ONE or [atom for atom, _ in factors] != [variable]:
        raise Stuck
    power = factors[0][1]
    return cite(proof, variable, "mean") if power == 1 else cite(proof, variable, "moments", k=num(power - 2))


def _by_folding(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    return cite(proof, variable, "folded") if _term(proof, factors, core).op in ("Abs", "Max") else ()


def _by_distribution(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    event = _term(proof, factors, core)
    sides = event.args[0].args if event.op == "piecewise" and event.args[0].op in RELATIONS else ()
    if sides[:1] != (variable,) or sides[1].random:
        raise Stuck
    return cite(proof, variable, "distribution", c=sides[1])


def _by_two_values(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    """Any function of a variable that has two values is linear in it."""
    values = _TWO_VALUES.get(proof.context.outcomes.symbols[variable.name].kind.name)
    if not values:
        raise Stuck
    body, (low, high) = _term(proof, factors, core), map(num, values)

    def at(value: Node) -> Node:
        return at_outcome(body, lambda leaf: value if leaf is variable else leaf)

    def by_cases(case: Proof, goal: Node) -> None:
        options = next(fact for fact in case.context.facts if fact.op == "or" and _splits(fact, variable))
        case.step("cases", goal, options, by=[partial(_substitute, option) for option in options.args])

    cite(proof, variable, "range")
    weight = mul(num(1, values[1] - values[0]), sub(variable, low))
    line = add(at(low), scale(weight, sub(at(high), at(low))))
    return _averaged(proof, make("==", body, line), by_cases)


def _splits(options: Node, variable: Node) -> bool:
    return all(x.op == "==" and x.args[0].name.partition("@")[0] == variable.name for x in options.args)


def _substitute(equation: Node, proof: Proof, _: Node) -> None:
    proof.rewrite(equation)


def _by_vector_moments(proof: Proof, variable: Node, factors: Monomial, core: Node) -> Sequence[Node]:
    """A product of linear and quadratic forms in one vector. Two linear ones make a quadratic one."""
    if variable.shape == NUMBER or variables_of(_term(proof, factors, core)) != [variable]:
        raise Stuck
    atoms = [atom for atom, power in factors for _ in range(power)]
    if any(atom.op == "Sum" for atom in atoms):
        return cite(proof, variable, "sum")
    if any(atom.op != "dot" for atom in atoms):
        raise Stuck
    size = variable.shape.sizes[0]
    forms = [_matrix(atom.args[1], variable) for atom in atoms if all(arg.random for arg in atom.args)]
    lines = [_direction(atom, variable) for atom in atoms if not all(arg.random for arg in atom.args)]
    degree = 2 * len(forms) + len(lines) + len(core.shape.sizes)
    while len(lines) > 1:
        forms.append(make("outer", lines.pop(), lines.pop()))
    first, second, *_ = *forms, *[sized("zeros", shaped(size, size))] * 2
    direction = lines[0] if lines else sized("zeros", variable.shape)
    if degree > 4:
        raise Stuck
    return cite(
        proof, variable, {3: "third", 4: "fourth"}.get(degree, "covariance"), u=direction, A=first, B=second
    )


def _matrix(column: Node, variable: Node) -> Node:
    """The matrix by which the variable is multiplied in this column."""
    if column is variable:
        return sized("eye", shaped(*variable.shape.sizes * 2))
    if column.op != "matmul" or column.args[0].random:
        raise Stuck
    return make("matmul", column.args[0], _matrix(column.args[1], variable))


def _direction(form: Node, variable: Node) -> Node:
    """The u for which a linear form is dot(u, variable)."""
    if form.op != "dot" or all(arg.random for arg in form.args):
        raise Stuck
    moving, fixed = form.args if form.args[0].random else form.args[::-1]
    return make("matmul", make("transpose", _matrix(moving, variable)), fixed)
