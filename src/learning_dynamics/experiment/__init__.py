"""The three-layer paper's experiment: gradient descent (GD) and Muon on one reused sample, side by side.

`run_study` does all of it. `replay` runs both optimisers on one instance, and `train` runs one.
"""

from learning_dynamics.experiment._description import describe
from learning_dynamics.experiment._figures import panel
from learning_dynamics.experiment._instance import Instance, draw_instance
from learning_dynamics.experiment._instance_file import load_instance, save_instance
from learning_dynamics.experiment._observation import DEGREES, Run, Spectrum, observe, replay, spectrum
from learning_dynamics.experiment._protocol import Optimizer, Protocol, Sizes
from learning_dynamics.experiment._statistics import (
    ClockSummary,
    Comparison,
    compare_risks,
    half_time,
    summarize_clocks,
)
from learning_dynamics.experiment._study import Study, run_study
from learning_dynamics.experiment._tables import (
    clock_table,
    eigenpair_table,
    geometry_table,
    risk_table,
    write_study,
)
from learning_dynamics.experiment._training import train

__all__ = [
    "DEGREES",
    "ClockSummary",
    "Comparison",
    "Instance",
    "Optimizer",
    "Protocol",
    "Run",
    "Sizes",
    "Spectrum",
    "Study",
    "clock_table",
    "compare_risks",
    "describe",
    "draw_instance",
    "eigenpair_table",
    "geometry_table",
    "half_time",
    "load_instance",
    "observe",
    "panel",
    "replay",
    "risk_table",
    "run_study",
    "save_instance",
    "spectrum",
    "summarize_clocks",
    "train",
    "write_study",
]
