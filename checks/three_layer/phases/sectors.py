"""The predicted sector errors, clocks and certificate ratios, against trained networks."""

import itertools

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

import ledger
from checks.three_layer.phases import figures, networks, protocol, theory
from checks.three_layer.phases.comparisons import by_size, distance, errors_fall, mean_at_largest, run_errors
from checks.three_layer.phases.protocol import CELLS, OPTIMIZERS, ROWS_RATIO, SIZES, SPECTRUM_TIMES
from learning_dynamics import closure, hermite, network, phases


@ledger.randomized
def errors(ev: ledger.Evidence) -> None:
    sampled = np.array([networks.measured(cell)["errors"] for cell in CELLS])[..., 1:, :]
    predicted = np.array([theory.column(cell).errors for cell in CELLS])[:, 1:]
    wrong = {which: theory.wrong_errors(which)[:, 1:] for which in protocol.WRONG_THEORIES}

    ev.less(distance(sampled, predicted), protocol.SECTOR_ERROR, label="sector errors")
    errors_fall(ev, {"sector errors": run_errors(sampled, predicted)})
    for which, prediction in wrong.items():
        with ev.control(which):
            ev.less(distance(sampled, prediction), protocol.SECTOR_ERROR)
    distances = [round(distance(sampled, each), 3) for each in (predicted, *wrong.values())]
    caption = f"The root mean square distance from the mean of the runs at d = {SIZES[-1]}."
    ev.table("theories", {"theory": ["full", *wrong], "distance": distances}, caption=caption)


@ledger.randomized
def clocks_and_certificate(ev: ledger.Evidence) -> None:
    runs = {name: networks.measured((name, ROWS_RATIO)) for name in OPTIMIZERS}
    rows = {name: theory.rows(name) for name in OPTIMIZERS}
    clocks = np.array([each["clocks"] for each in runs.values()])
    clocks = clocks.clip(max=protocol.SECTOR_TIMES[-1])  # a small network may never halve a degree
    predicted = np.array([list(each.clocks.values()) for each in rows.values()])
    ratios = np.log10([each["ratios"][..., :2] for each in runs.values()])  # degree 4 has none: its rank is 0
    predicted_ratios = np.log10(
        [each.ratios[np.isin(each.times, SPECTRUM_TIMES), :2] for each in rows.values()]
    )

    ev.close(mean_at_largest(clocks), predicted, rtol=protocol.CLOCK_ERROR, label="clocks")
    ev.less(distance(ratios, predicted_ratios), protocol.LOG_RATIO_ERROR, label="certificate ratios")
    errors_fall(
        ev, {"clocks": run_errors(clocks, predicted), "log ratios": run_errors(ratios, predicted_ratios)}
    )
    with ev.control("degrees 3 and 4 exchanged"):
        ev.close(mean_at_largest(clocks), predicted[:, [0, 2, 1]], rtol=protocol.CLOCK_ERROR)

    table = [
        {"optimiser": name, "degree": degree, "predicted": round(predicted[i, j], 1)}
        | by_size(clocks[i, ..., j])
        for (i, name), (j, degree) in itertools.product(enumerate(OPTIMIZERS), enumerate(phases.DEGREES))
    ]
    ev.table("clocks", table, caption=f"The step at which each error is halved, at α = {ROWS_RATIO}.")
    caption = (
        f"Lines come from the mean-field state alone. Open marks are single networks at d = {SIZES[-1]}; in "
        "row C they are the outermost eigenvalues. Dotted verticals are the predicted clocks. Edges "
        "include rare blocks, which networks of this size have not sampled: hence the gap on the left."
    )
    ev.figure("three rows, theory over runs", figures.rows_over_runs(rows, runs), caption=caption)


@ledger.randomized
def projection(ev: ledger.Evidence) -> None:
    """Theory and runs share `projected_errors`, so it is tested on its own, against Gauss–Hermite nodes."""
    problem = protocol.problem((OPTIMIZERS[0], 4))
    student = closure.simulate(problem, 30, rng=ev.rng).state(20)
    overlap, rest = np.hsplit(student.direct, [problem.k])
    turned = student.with_direct(np.hstack([overlap, np.linalg.cholesky(rest @ rest.T)]))

    nodes, masses = hermegauss(8)
    grid = np.indices((8,) * 5).reshape(5, -1).T
    z, mass, basis = nodes[grid], (masses / masses.sum())[grid].prod(axis=1), hermite.basis(5)
    residual = network.forward(turned, z, link=problem.link) - problem.targets(z)
    direct = basis.sector_errors((mass * residual) @ basis.evaluate(z) / basis.weights)[2:]

    ev.close(hermite.projected_errors(student, problem.teacher, link=problem.link)[2:], direct, rtol=0.1)
    with ev.control("the student's weights off the teacher's span are dropped"):
        inside = student.with_direct(overlap)
        ev.close(hermite.projected_errors(inside, problem.teacher, link=problem.link)[2:], direct, rtol=0.1)
