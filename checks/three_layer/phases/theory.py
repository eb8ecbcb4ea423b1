"""What the mean-field state predicts, laid out as `networks` lays out its measurements. It reads no run."""

import numpy as np

import ledger
from checks.three_layer.phases import protocol
from checks.three_layer.phases.protocol import SIDES, SPECTRUM_TIMES, Cell
from learning_dynamics import Floats, closure, phases, wishart

_POINTS = 4096
_ROUGH = 1024  # enough for a wrong theory's sector errors, whose error is far above the quadrature's


@ledger.shared
def diagram(rng: np.random.Generator, name: str) -> phases.Diagram:
    return phases.diagram(phases.presets()[name], protocol.DIAGRAM_RATIOS, rng=rng, points=_POINTS)


def column(cell: Cell) -> phases.Column:
    name, alpha = cell
    return diagram(name).columns[protocol.DIAGRAM_RATIOS.index(alpha)]


@ledger.shared
def rows(rng: np.random.Generator, name: str) -> phases.Rows:
    return phases.rows(_solve((name, protocol.ROWS_RATIO), rng, _POINTS), contacts=False)


@ledger.shared
def wrong_errors(rng: np.random.Generator, which: str) -> Floats:
    """A wrong theory's sector errors, indexed by cell."""
    solutions = (_solve(cell, rng, _ROUGH, **protocol.WRONG_THEORIES[which]) for cell in protocol.CELLS)
    return np.array([phases.sector_errors(solution, protocol.SECTOR_TIMES) for solution in solutions])


@ledger.shared
def wrong_modes(rng: np.random.Generator, which: str) -> Floats:
    """A wrong theory's `outermost_modes` on the training data, under the first optimiser."""
    cell = protocol.OPTIMIZERS[0], protocol.ROWS_RATIO
    solution = _solve(cell, rng, _POINTS, **protocol.WRONG_THEORIES[which])
    laws = [closure.same_data_law(solution, t) for t in SPECTRUM_TIMES]
    return np.array([[_outermost_mode(law, side) for side in SIDES] for law in laws])


def _outermost_mode(law: closure.HessianLaw, side: wishart.Side) -> tuple[float, float]:
    end = closure.predict(law, side, limit=1, rare=True, tolerance=1e-5)
    return (end.outliers[0], end.overlaps[0]) if len(end.outliers) else (np.nan, 0.0)


def _solve(cell: Cell, rng: np.random.Generator, points: int, **omissions: bool) -> closure.Solution:
    return closure.solve(protocol.problem(cell), rng=rng, points=points, compress=True, **omissions)


def outermost_modes(tracks: dict[wishart.Side, phases.Track]) -> Floats:
    """The first branch's location and weight, by time and side. Where it is not detached, NaN and 0."""
    at = np.searchsorted(tracks["left"].times, SPECTRUM_TIMES)
    first = [tracks[side].branches[0] for side in SIDES]
    return np.stack([np.column_stack([each.locations[at], each.weights[at]]) for each in first], axis=1)


def weights_at_first_clock(cell: Cell) -> list[float]:
    """On each side, interpolated between the diagram's times."""
    found = column(cell)
    return [float(np.interp(found.clocks[2], found.times, found.fresh[side].weights)) for side in SIDES]
