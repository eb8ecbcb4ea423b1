"""Each method of proof alone, against plain evaluation. In `decide`, sampling would hide its faults."""

from contextlib import suppress
from itertools import chain, islice

import pytest
from flint import acb, fmpq

from ledger.formula.calculus.analysis.asymptotics import Expander
from ledger.formula.calculus.analysis.infinite import Encloser
from ledger.formula.calculus.bisection import Bisection
from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.exact.canonical import canonical
from ledger.formula.calculus.exact.signs import STRICT
from ledger.formula.calculus.intervals import Ranges, between, outer_ends
from ledger.formula.calculus.rewrite import Relation, derivative, lower
from ledger.formula.effort import Budget, Divergent, Undefined, Unknown
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.terms import Node, says
from ledger.formula.oracles.rules.algebra import by_canonical_form
from ledger.formula.refute.numbers.gauge import Gauge
from ledger.formula.refute.numbers.points import Points
from ledger.formula.syntax import parse
from ledger.formula.theory import arithmetic as ar


@pytest.fixture(autouse=True)
def working_precision():
    with precision(128):
        yield


RELATIONS = ("==", "<=", ">=", "<", ">")


def on_a_box(text, kinds):
    statement = parse(text, kinds)
    claim, domains = statement.links[0].claim, {name: s.domain for name, s in statement.symbols.items()}
    return Relation(claim.args[0], claim.op, claim.args[1], domains)


def value(node, point):
    return Encloser(Budget(100_000)).value(node, point)


def read(text, domains):
    formula = on_a_box(f"{text} == 0*x*y", {"x": "real", "y": "real", **domains})
    return lower(formula.left), formula.domains


def samples(node, domains):
    """(point, value) wherever the expression can be evaluated."""
    points = Points(domains)
    for place in chain(points.corners(40), points.ordinary(6, 0), islice(points.extremes(0), 12)):
        with suppress(Unknown):
            point = {name: value(x, {}) if isinstance(x, Node) else x for name, x in place.items()}
            found = value(node, point)
            yield point, found


@pytest.mark.parametrize("circular", [True, False])
def test_a_canonical_form_has_the_value_and_sign_of_its_expression(generator, circular):
    compared = 0
    for _ in generator.rounds(150):
        text, declared = generator.expression(3), generator.domains()
        node, domains = read(text, declared)
        try:
            form, ratio = canonical(node, domains, Budget(50_000), circular=circular)
            level, real, zero = form.signs.positive(ratio), form.signs.is_real(ratio), form.is_zero(ratio.num)
            top, bottom = form.ring.tree(ratio.num), form.ring.tree(ratio.den)
            if not form.is_trusted():
                continue
        except Undefined:
            assert not list(samples(node, domains)), (text, declared)
            continue
        except Unknown:
            continue
        for point, expected in samples(node, domains):
            case = (text, declared, point)
            assert not (zero and ar.is_nonzero(expected)), case
            assert not ((real or level) and ar.is_nonzero(acb(expected).imag)), case
            assert not (level and acb(expected).real < 0), case
            assert not (level == STRICT and ar.is_zero(expected)), case
            with suppress(Unknown):
                assert not ar.is_zero(value(bottom, point)), case
                assert not ar.is_nonzero(value(top, point) - expected * value(bottom, point)), case
                compared += 1
    assert compared > 2000


def test_what_a_canonical_form_proves_is_so(generator):
    pick, proved = generator.pick, 0
    for _ in generator.rounds(250):
        a, b = generator.expression(2), generator.expression(1)
        term, bound = (generator.expression(2, names, ["sqrt", "exp", "Abs", "gamma"]) for names in "tn")
        left, right = pick([
            (a, b),
            (f"log({a})", f"log({b})"),
            (f"Max({a}, x)", f"{b}*sign(x)"),
            (f"Sum({term}, (t, 1, n))", bound),
            (f"Sum({bound}, (t, 1, n))", f"n*{bound}"),
            (f"Integral({a}, (t, 0, x))", f"x*{a}"),
            (f"re({a})", f"Abs({a})"),
        ])  # fmt: skip
        text, declared = (
            f"{left} {pick(('==', '<=', '>=', '<', '>'))} {right}",
            {**generator.domains(), "n": "natural"},
        )
        left, relation, right, domains = on_a_box(text, declared)
        formula = Relation(lower(left), relation, lower(right), domains)
        if domains and by_canonical_form(formula, Budget(50_000)):
            proved += 1
            points = Points(domains)
            for place in chain(points.corners(30), points.ordinary(4, 0)):
                claim = says(relation, formula.left, formula.right)
                reading = Gauge(claim).at(place, (128,), Budget(20_000)).reading
                assert reading.result not in ("fails", "suspect"), (text, declared, place)
                assert "has to be real" not in reading.reason or "Max" in text, (text, declared, place)
    assert proved > 30


def test_an_interval_holds_every_value(generator):
    compared = 0
    for _ in generator.rounds(300):
        text, declared = generator.expression(3), generator.domains(real=True)
        node, domains = read(text, declared)
        box = {name: between(*outer_ends(domain)) for name, domain in domains.items()}
        total = generator.pick([True, False])
        try:
            low, high = Ranges(box, Budget(50_000), total=total).of(node)
        except Unknown:
            continue
        for point, found in samples(node, domains):
            assert not ar.is_nonzero(acb(found).imag), (text, declared, point)
            assert not (acb(found).real < low or acb(found).real > high), (text, declared, point)
            compared += 1
    assert compared > 2000


def test_what_bisection_proves_is_so(generator):
    proved = 0
    for _ in generator.rounds(150):
        text = f"{generator.expression(2, 'x')} - {generator.expression(2, generator.pick(['x', 'xy']))}"
        declared, strict = generator.domains(real=True), generator.pick([True, False])
        node, domains = read(text, declared)
        bisection = Bisection(
            node, {name: domains[name] for name in sorted(node.free)}, Budget(5_000), strict=strict
        )
        if next(bisection.search(), None) is None and bisection.proved:
            proved += 1
            for point, found in samples(node, domains):
                wrong = (
                    ar.is_nonzero(acb(found).imag) or acb(found).real < 0 or (strict and ar.is_zero(found))
                )
                assert not wrong, (text, declared, strict, point)
    assert proved > 5


def test_an_expansion_encloses_its_function_from_its_start_on(generator):
    compared = 0
    for _ in generator.rounds(300):
        text = generator.expression(3, ["x", "x", "(1/x)"])
        node, start = read(text, {})[0], generator.pick([4, 16, 100])
        expander = Expander("x", {}, Evaluator(Budget(30_000)), start, generator.pick([1, 2, 5]))
        try:
            expansion = expander.of(node)
        except Unknown:
            continue
        for x in (start, start + 1, 3 * start, 1000):
            scales = type(expander.scales)(x, Budget(10**6))
            with suppress(Unknown):
                found = acb(value(node, {"x": fmpq(x)}))
                total = acb(0)
                for term in expansion.terms:
                    wave = acb(0, scales.at_start(term.phase).log()).exp()
                    total += term.coefficient * scales.at_start(term.scale) * wave
                assert total.overlaps(found), (text, start, expander.order, x)
                assert not (expansion.real and ar.is_nonzero(found.imag)), (text, start, x)
                compared += 1
    assert compared > 400


def test_a_derivative_matches_the_difference_quotient(generator):
    compared, step = 0, fmpq(1, 10**15)
    for _ in generator.rounds(300):
        text = generator.expression(3)
        node, point = (
            read(text, {})[0],
            {"x": fmpq(generator.random.randrange(-300, 300), 101), "y": fmpq(5, 7)},
        )
        with suppress(Unknown):
            slope = value(derivative(node, "x", Budget(50_000)), point)
            left, middle, right = (value(node, {**point, "x": point["x"] + k * step}) for k in (-1, 0, 1))
            error = abs(ar.ball((right - left) / (2 * step) - slope))
            assert not error > (1 + abs(slope) + abs(middle)) / 10**6, (text, point)
            compared += 1
    assert compared > 150


def test_a_closed_form_matches_certified_summation_and_quadrature(generator):
    pick, compared = generator.pick, 0
    for _ in generator.rounds(40):
        weight = pick(["1", "t", "(t**2-x)", "(3-t)", "(y*t+1)"])
        shapes = [
            f"Sum({weight}*{pick(['x**t', '(x/3)**(2*t)', 'x**(-t)', '(-1/2)**t', 'exp(-x*t)', '(-1)**t'])}"
            f"{pick(['', '/factorial(t)', '/2**t'])}, (t, {pick('013')}, oo))",
            f"Sum({pick(['1', 't', '(-1)**t', '(-1)**t*t'])}"
            f"/((t+{pick(['1', '1/2', '1/3', '-2'])})**{pick('123')}"
            f"*(t+{pick(['2', '5/2'])})), (t, {pick('013')}, oo))",
            f"Integral({weight}*{pick(['1', 't**x', '1/sqrt(t)', 't**(x-1)', '(1-t)**y', 'Abs(t-1)', '1/t'])}"
            f"*{pick(['1', 'exp(-t)', 'exp(1-x*t**2)', 'exp(t-t**2)', 'exp(-t)*cos(x*t)', 'exp(y*t)'])},"
            f" (t, {pick(['0, 1', '0, 2', '0, oo', '0, oo', '-oo, oo', 'x, 1', '-oo, y'])}))",
        ]
        text = pick(shapes)
        declared = {name: pick([["0", "0.5"], ["-0.5", "0.5"], "positive", ["1", "3"]]) for name in "xy"}
        node, domains = read(text, declared)
        try:
            form, ratio = canonical(node, domains, Budget(100_000), circular=True)
            if not form.is_trusted():
                continue
        except Unknown:
            continue
        points = Points(domains)
        for point in (points.base, next(points.corners(50))):
            try:
                expected = value(node, point)
                found = value(ratio.tree(), point)
            except Unknown as failure:
                assert not isinstance(failure, Divergent), (text, declared, point)
                continue
            assert not ar.is_nonzero(found - expected), (text, declared, point)
            compared += 1
    assert compared > 15


@pytest.mark.parametrize("term", ["1/k", "sqrt(k)", "log(k)", "x/(k**2 + 3)", "k*log(k+1)", "(-1/2)**k + k"])
def test_an_expansion_of_a_long_sum_encloses_its_terms_added_up(term):
    total, point = read(f"Sum({term}, (k, 2, 20100))", {})[0], {"x": fmpq(2, 3)}
    added, expanded = (kind(Budget(10**6)) for kind in (Evaluator, Encloser))
    exact, enclosure = added.value(total, point), expanded.value(total, point)
    assert expanded.budget.left > added.budget.left
    assert acb(exact).overlaps(acb(enclosure))
    assert ar.radius(enclosure) < 10**-15
