"""Exact means, integrals and independence, and claims about every outcome."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import product
from math import prod

import numpy as np
from flint import fmpq

from ledger.formula.effort import Divergent, Undefined, Unknown
from ledger.formula.language.meaning import build
from ledger.formula.language.terms import (
    INFINITY,
    NUMBER,
    Node,
    add,
    at_outcome,
    call,
    infinite,
    mul,
    neg,
    sym,
    walk,
)
from ledger.formula.refute.objects.analysis import enclosed
from ledger.formula.refute.objects.arrays import (
    Data,
    Symbolic,
    each,
    entries,
    is_rational,
    is_symbolic,
    signs,
)
from ledger.formula.refute.objects.forms import over_cells
from ledger.formula.refute.objects.frames import Frame, variables_in
from ledger.formula.refute.objects.laws import Joint
from ledger.formula.refute.objects.moments import DENSITIES, Variable
from ledger.formula.refute.objects.truth import Truth
from ledger.formula.theory import arithmetic as ar

# A term made of these changes sign finitely often, so if its integral converges it does so absolutely.
_SETTLING = ("sym", "add", "neg", "mul", "inv", "log", "exp", "pow", "Abs", "Max")


def throughout(frame: Frame, claim: Node, joint: Joint, case: dict[str, Data]) -> Truth:
    cells = over_cells(joint.variables, frame.point.budget, partial(_at_outcome, frame, claim, joint, case))
    return min(truth for _, truth in cells)  # type: ignore[no-any-return]


def _at_outcome(frame: Frame, node: Node, joint: Joint, case: dict[str, Data], variables: list[Data]) -> Data:
    return frame.bind("", joint.outcome(case, variables)).value(node)


def mean(frame: Frame, body: Node) -> Data:
    joint, total = Joint(frame, variables_in(body)), fmpq(0)
    try:
        for chance, case in joint.cases():
            total = total + _mean_in_case(frame, body, joint, case) * chance
    except Divergent as divergence:
        divergence.direction = int(body.op == "exp")
        raise
    return total if body.shape.sizes or isinstance(total, Symbolic) else ar.settled(total)


def _mean_in_case(frame: Frame, body: Node, joint: Joint, case: dict[str, Data]) -> Data:
    if not joint.variables:
        return _at_outcome(frame, body, joint, case, [])
    try:
        cells = over_cells(
            joint.variables, frame.point.budget, partial(_at_outcome, frame, body, joint, case)
        )
        return ar.plus(*(each(cell.mean, value) for cell, value in cells))
    except Unknown as unknown:
        if type(unknown) is not Unknown or len(joint.variables) > 1 or body.shape != NUMBER:
            raise
    return _by_quadrature(frame, body, joint, case)


def _by_quadrature(frame: Frame, body: Node, joint: Joint, case: dict[str, Data]) -> Data:
    (variable,), x = joint.variables, sym("#x")
    known = {f"#{name}": value for name, value in joint.outcome(case, [fmpq(0)]).items()}
    if any(map(np.ndim, known.values())):
        raise Unknown("a mean has no closed form")
    body = at_outcome(
        body,
        lambda leaf: add(
            sym(f"#{leaf.name}"), *[x] * (leaf.name in joint.affine and _varies(joint, leaf.name))
        ),
    )
    known |= {"##a": variable.parameters[0], "##b": variable.parameters[-1]}
    known |= {f"##{end}": value for end in ("low", "high") if (value := getattr(variable, end)) is not None}
    weight = build(DENSITIES.get(variable.law, "exp(-a)*a**x/factorial(x)"), x=x, a=sym("##a"), b=sym("##b"))
    low = neg(INFINITY) if variable.low is None else sym("##low")
    high = INFINITY if variable.high is None else sym("##high")
    binder = Node("Integral" if variable.law in DENSITIES else "Sum", (mul(body, weight), low, high), x.name)
    try:
        if any(part.op not in _SETTLING for part in walk(body) if x.name in part.free):
            enclosed(frame, binder.with_args((mul(call("Abs", body), weight), low, high)), known)
        return enclosed(frame, binder, known)
    except Divergent:
        raise Undefined("an expectation does not exist") from None


def limiting(frame: Frame, node: Node) -> Data:
    """An integral, a series, a limit or a Gaussian mean."""
    if node.op in ("Integral", "Expectation") and not any(map(infinite, node.args)):
        a, b = (frame.value(end) for end in node.args[1:])
        try:
            if node.op == "Expectation" and signs(a) and signs(b) == {1}:
                return _averaged(frame, node, Variable("Normal", (b * b,)), a)
            if (
                node.op == "Integral"
                and signs(b - a) in ({1}, {-1})
                and not (is_symbolic(a) or is_symbolic(b))
            ):
                ends = (a, b) if ar.real(a) < b else (b, a)
                return _averaged(frame, node, Variable("Uniform", ends, *ends), fmpq(0)) * (b - a)
        except Unknown as unknown:
            if type(unknown) is not Unknown:
                raise
    return enclosed(frame, node)


def _averaged(frame: Frame, node: Node, variable: Variable, offset: Data) -> Data:
    if is_symbolic(variable.parameters[0]):
        raise Unknown("a law varies")
    cells = over_cells(
        [variable], frame.point.budget, lambda x: frame.bind(node.name, x[0] + offset).value(node.args[0])
    )
    return ar.plus(*(cell.mean(value) for cell, value in cells))


def independent(frame: Frame, args: tuple[Node, ...], parts_of: Callable[[list[Data]], list[Data]]) -> Truth:
    """Whether the chance of each combination of the parts' values is the product of their chances."""
    groups = [variables_in(arg) for arg in args]
    symbols, names = frame.point.plan.symbols, [name for group in groups for name in group]
    if len(args) == 1 and args[0].op == "random" and symbols[args[0].name].kind.name == "iid":
        return Truth.TRUE
    free = [any(symbols[name].kind.name == "random" for name in group) for group in groups]
    if len(args) > 1 and len(set(names)) == len(names) and not all(free):
        return Truth.TRUE
    joint = Joint(frame, list(dict.fromkeys(names)))
    together: dict[tuple[Data, ...], Data] = defaultdict(fmpq)
    apart: dict[int, dict[Data, Data]] = defaultdict(lambda: defaultdict(fmpq))
    for chance, case in joint.cases():
        if joint.variables:
            raise Unknown("independence could not be decided")
        parts = parts_of([_at_outcome(frame, arg, joint, case, []) for arg in args])
        if not all(map(is_rational, [chance, *parts])):
            raise Unknown("independence could not be decided")
        values = tuple(tuple(entries(part)) for part in parts)
        together[values] += chance
        for place, value in enumerate(values):
            apart[place][value] += chance
    return Truth.of(
        len(together) == prod(map(len, apart.values()))
        and all(
            together[values] == ar.times(*(apart[place][value] for place, value in enumerate(values)))
            for values in product(*apart.values())
        )
    )


def _varies(joint: Joint, name: str) -> bool:
    places = joint.affine[name][2]
    return bool(places.stop > places.start)
