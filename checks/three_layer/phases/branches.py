"""The predicted phases and contacts, against the outermost modes of trained networks."""

import itertools

import numpy as np

import ledger
from checks.three_layer.phases import networks, protocol, theory
from checks.three_layer.phases.comparisons import by_size, distance, errors_fall, mean_at_largest, run_errors
from checks.three_layer.phases.networks import LOCATION, WEIGHT
from checks.three_layer.phases.protocol import CELLS, OPTIMIZERS, SIDES, SPECTRUM_TIMES, VISIBLE_WEIGHT
from learning_dynamics import Floats, phases


@ledger.randomized
def predicted_phases(ev: ledger.Evidence) -> None:
    diagrams = {name: theory.diagram(name) for name in OPTIMIZERS}
    for name, diagram in diagrams.items():
        left, right = (list(map(str, diagram.phases(side).values())) for side in SIDES)
        ev.equal(left, ["absent"] + 7 * ["transient"], label=f"the left end under {name}")
        ev.equal(right, 3 * ["absent"] + 5 * ["persistent"], label=f"the right end under {name}")
    caption = (
        "From the mean-field state alone. The left branch is a direction of negative curvature, and the "
        "right one the stiffest direction. The phases do not depend on the optimiser; the times do."
    )
    ev.figure("phase diagram", phases.diagram_figure(diagrams), caption=caption)


@ledger.randomized
def fresh(ev: ledger.Evidence) -> None:
    sampled = np.array([networks.measured(cell)["fresh"] for cell in CELLS])
    predicted = np.array([theory.outermost_modes(theory.column(cell).fresh) for cell in CELLS])

    _modes_agree(ev, sampled, predicted)
    weights, aligned = mean_at_largest(sampled[..., WEIGHT]), predicted[..., WEIGHT] >= phases.TEACHER_WEIGHT
    ev.less(VISIBLE_WEIGHT, weights[aligned], label="networks show each predicted branch")
    ev.less(weights[~aligned], VISIBLE_WEIGHT, label="and no other")
    errors_fall(ev, {"teacher weights": run_errors(sampled[..., WEIGHT], predicted[..., WEIGHT])})
    with ev.control("the left branch persists under Muon"):
        persisting = predicted.copy()
        muon = [name != "GD" for name, _ in CELLS]
        persisting[muon, -1, 0] = predicted[muon, 0, 0]
        ev.less(distance(sampled[..., WEIGHT], persisting[..., WEIGHT]), protocol.WEIGHT_ERROR)

    table = [
        {"optimiser": name, "α": alpha, "step": t, "end": side}
        | {"predicted": round(predicted[i, j, k, WEIGHT], 3)}
        | by_size(sampled[i, :, :, j, k, WEIGHT])
        for (i, (name, alpha)), (j, t), (k, side) in itertools.product(
            enumerate(CELLS), enumerate(SPECTRUM_TIMES), enumerate(SIDES)
        )
    ]
    ev.table("teacher weights", table, caption="Of the outermost mode at each end of the fresh Hessian.")


@ledger.randomized
def same_data(ev: ledger.Evidence) -> None:
    sampled = np.array([networks.measured((name, protocol.ROWS_RATIO))["same data"] for name in OPTIMIZERS])
    rows = [theory.rows(name) for name in OPTIMIZERS]
    predicted = np.array([theory.outermost_modes(each.same_data) for each in rows])
    wrong = {which: theory.wrong_modes(which) for which in protocol.WRONG_THEORIES}

    _modes_agree(ev, sampled, predicted)
    errors_fall(ev, {"teacher weights": run_errors(sampled[..., WEIGHT], predicted[..., WEIGHT])})
    with ev.control("the fresh law"):
        _modes_agree(ev, sampled, np.array([theory.outermost_modes(each.fresh) for each in rows]))
    for which, prediction in wrong.items():
        with ev.control(which):
            _modes_agree(ev, sampled[:1], prediction[None])


def _modes_agree(ev: ledger.Evidence, sampled: Floats, predicted: Floats) -> None:
    """In their teacher weights everywhere, and in their eigenvalues where a teacher branch is predicted."""
    aligned = predicted[..., WEIGHT] >= phases.TEACHER_WEIGHT
    ev.less(distance(sampled[..., WEIGHT], predicted[..., WEIGHT]), protocol.WEIGHT_ERROR, label="weights")
    locations = mean_at_largest(sampled)[aligned, LOCATION]
    ev.close(locations, predicted[aligned, LOCATION], rtol=protocol.LOCATION_ERROR, label="eigenvalues")


@ledger.randomized
def predicted_order(ev: ledger.Evidence) -> None:
    columns = {cell: theory.column(cell) for cell in itertools.product(OPTIMIZERS, protocol.DIAGRAM_RATIOS)}
    for (name, alpha), column in columns.items():
        left, right = (column.fresh[side].branches[0] for side in SIDES)
        if alpha >= 3:
            ev.less(0, left.margins[0], label="the left branch is detached from the start")
        if alpha >= 6:
            ev.less(
                [column.clocks[2], column.clocks[4]], left.contacts[0].time, label="and outlasts two clocks"
            )
        if alpha == 3:
            ev.less(0.5, column.errors, label="at α = 3 no error is halved")
        if alpha == 4:
            ev.less(column.errors[-1, 0], 0.5, label="at α = 4 degree 2 is halved")
            ev.less(right.margins, 0, label="with no right branch")
        if alpha == 6:
            ev.less(column.clocks[2], _last_detachment(right), label=f"at α = 6 the clock is first, {name}")
        if alpha == 32:
            ev.less(_last_detachment(right), column.clocks[2], label=f"at α = 32 the contact is, {name}")

    table = [
        {"optimiser": name, "α": alpha}
        | {f"degree {degree}": _step(clock) for degree, clock in column.clocks.items()}
        | {f"{side} contacts": _contacts(column.fresh[side]) for side in SIDES}
        for (name, alpha), column in columns.items()
    ]
    ev.table("clocks and contacts", table, caption="Predicted steps. A + detaches, and a − is absorbed.")


def _last_detachment(branch: phases.Branch) -> float:
    """For a branch that is detached at the end. It is 0 if the branch never met the edge."""
    return branch.contacts[-1].time if branch.contacts else 0.0


def _step(clock: float) -> str:
    return f"{clock:.0f}" if np.isfinite(clock) else "none"


def _contacts(track: phases.Track) -> str:
    contacts = track.branches[0].contacts
    return ", ".join(f"{'+' if each.detaches else '−'}{each.time:.0f}" for each in contacts) or "none"


@ledger.randomized
def order_in_networks(ev: ledger.Evidence) -> None:
    cells = protocol.ORDER_CELLS
    sampled = np.array([networks.at_first_clock(cell)["fresh"] for cell in cells])[..., WEIGHT]
    predicted = np.array([theory.weights_at_first_clock(cell) for cell in cells])
    (left, right), ample = mean_at_largest(sampled).T, np.array([alpha == 16 for _, alpha in cells])

    ev.less(
        distance(sampled, predicted), protocol.WEIGHT_ERROR, label="teacher weights at the degree-2 clock"
    )
    ev.less(VISIBLE_WEIGHT, left, label="the left branch is still there")
    ev.less(right[~ample], phases.TEACHER_WEIGHT, label="at α = 6 the right one is not there yet")
    ev.less(phases.TEACHER_WEIGHT, right[ample], label="at α = 16 it is")
    errors_fall(ev, {"teacher weights": run_errors(sampled, predicted)})
    with ev.control("the clock is the left branch's contact, where its weight is zero"):
        ev.less(distance(sampled, predicted * [0, 1]), protocol.WEIGHT_ERROR)

    table = [
        {"optimiser": name, "α": alpha, "end": side, "predicted": round(predicted[i, k], 3)}
        | by_size(sampled[i, ..., k])
        for (i, (name, alpha)), (k, side) in itertools.product(enumerate(cells), enumerate(SIDES))
    ]
    ev.table(
        "at the first clock", table, caption="The outermost mode's teacher weight, at each run's own clock."
    )
