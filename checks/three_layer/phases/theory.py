"""What the mean-field state predicts, laid out as `networks` lays out its measurements. It reads no run."""

import numpy as np

import ledger
from checks.three_layer.phases import protocol
from checks.three_layer.phases.protocol import SIDES, SPECTRUM_TIMES, Cell
from learning_dynamics import closure, phases, wishart
from learning_dynamics.arguments import Floats

_POINTS = 4096
_ROUGH = 1024  # enough for a wrong theory, whose error is far above the quadrature's


@ledger.shared
def diagram(rng: np.random.Generator, name: str) -> phases.Diagram:
    return phases.diagram(phases.presets()[name], protocol.DIAGRAM_RATIOS, rng=rng, points=_POINTS)


def column(cell: Cell) -> phases.Column:
    name, alpha = cell
    return diagram(name).columns[protocol.DIAGRAM_RATIOS.index(alpha)]


@ledger.shared
def rows(rng: np.random.Generator, name: str) -> phases.Rows:
    problem = protocol.problem((name, protocol.ROWS_RATIO))
    return phases.rows(closure.solve(problem, rng=rng, points=_POINTS), contacts=False)


@ledger.shared
def wrong(rng: np.random.Generator, which: str) -> dict[str, Floats]:
    """A wrong theory's sector errors and fresh teacher weights, indexed by cell."""
    errors, weights = [], []
    for cell in protocol.CELLS:
        solution = closure.solve(
            protocol.problem(cell), rng=rng, points=_ROUGH, **protocol.WRONG_THEORIES[which]
        )
        errors.append(phases.sector_errors(solution, protocol.SECTOR_TIMES))
        weights.append([[_weight(solution, t, side) for side in SIDES] for t in SPECTRUM_TIMES])
    return {"errors": np.array(errors), "weights": np.array(weights)}


def _weight(solution: closure.Solution, t: float, side: wishart.Side) -> float:
    end = closure.predict(closure.fresh_law(solution, t), side, limit=1, rare=True, tolerance=1e-5)
    return float(end.overlaps.sum())


def outermost_modes(tracks: dict[wishart.Side, phases.Track]) -> Floats:
    """The first branch's location and weight, by time and side. Where it is not detached, NaN and 0."""
    at = np.searchsorted(tracks["left"].times, SPECTRUM_TIMES)
    first = [tracks[side].branches[0] for side in SIDES]
    return np.stack([np.column_stack([each.locations[at], each.weights[at]]) for each in first], axis=1)


def weights_at_first_clock(cell: Cell) -> list[float]:
    """On each side, interpolated between the diagram's times."""
    found = column(cell)
    return [float(np.interp(found.clocks[2], found.times, found.fresh[side].weights)) for side in SIDES]
