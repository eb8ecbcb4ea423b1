"""When each Hermite sector is learned and when a teacher branch leaves the bulk, from the mean-field state.

`rows` gives the paper's three rows for one solution, `follow` traces the branches at one end of the spectrum,
and `diagram` repeats that over α = n/d. None takes a simulation as input. The equations are those of
`closure`, and as heuristic.
"""

from learning_dynamics.phases._branches import TEACHER_WEIGHT, Branch, Contact, Phase, Track, follow
from learning_dynamics.phases._diagram import Column, Diagram, Rows, column, diagram, rows
from learning_dynamics.phases._figures import diagram_figure, rows_figure
from learning_dynamics.phases._presets import paper_problem, presets
from learning_dynamics.phases._sectors import DEGREES, certificate_ratios, clocks, sector_errors

__all__ = [
    "DEGREES",
    "TEACHER_WEIGHT",
    "Branch",
    "Column",
    "Contact",
    "Diagram",
    "Phase",
    "Rows",
    "Track",
    "certificate_ratios",
    "clocks",
    "column",
    "diagram",
    "diagram_figure",
    "follow",
    "paper_problem",
    "presets",
    "rows",
    "rows_figure",
    "sector_errors",
]
