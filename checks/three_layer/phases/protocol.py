"""Where the theory meets the simulations, and how closely it has to.

The points and tolerances were fixed from the theory alone, before any network was trained in these settings.
"""

from dataclasses import replace

from learning_dynamics import closure, phases, wishart

Cell = tuple[str, float]  # an optimiser and an α

OPTIMIZERS = tuple(phases.presets())
SIDES: tuple[wishart.Side, ...] = ("left", "right")
DIAGRAM_RATIOS = (2, 3, 4, 6, 8, 12, 16, 32)
SIZES = (50, 140, 400)
RUNS = 4

# The left branch appears between α = 2 and 4, and the right one between 4 and 8.
CELLS = [(name, alpha) for name in OPTIMIZERS for alpha in (2, 4, 8)]
SECTOR_TIMES = tuple(range(0, 81, 10))
SPECTRUM_TIMES = (10, 80)  # before and after every contact at those α

ROWS_RATIO = 8  # the clocks, the certificate and the same-data spectrum are compared here

# At the degree-2 clock, the right branch is still in the bulk at α = 6, and is leaving it at α = 16.
ORDER_CELLS = [(name, alpha) for name in OPTIMIZERS[:2] for alpha in (6, 16)]
ORDER_STEPS = 30

# What the mean over runs at the largest size is allowed: sampling error, finite size and quadrature together.
SECTOR_ERROR = 0.06  # root mean square, in units of the initial error
WEIGHT_ERROR = 0.1  # root mean square
LOG_RATIO_ERROR = 0.3  # root mean square, in decades
CLOCK_ERROR = 0.15  # relative, for each
LOCATION_ERROR = 0.1  # relative, for each
VISIBLE_WEIGHT = 0.15  # a network shows a teacher branch if its outermost mode has more

# The exponent in d of a single run's error. Near an edge, a teacher weight converges as d^(−1/3) at best.
FALLING = -0.15

WRONG_THEORIES = {"no memory": {"memory": False}, "no noise": {"noise": False}}


def problem(cell: Cell) -> closure.Problem:
    name, alpha = cell
    return replace(phases.presets()[name], sample_ratio=alpha)
