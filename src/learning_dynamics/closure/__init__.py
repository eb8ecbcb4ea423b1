"""The closure chain for the three-layer network: mean-field state → block law → bulk edges → outliers.

`solve`, `fresh_law` or `same_data_law`, and `predict` follow it with no simulation as input, and `simulate`
trains the finite networks to compare it with. The equations are heuristic: agreement is evidence, not proof.
"""

from learning_dynamics.closure._dmft import Solution, solve
from learning_dynamics.closure._laws import HessianLaw, fresh_law, same_data_law
from learning_dynamics.closure._presets import preset
from learning_dynamics.closure._problem import Problem
from learning_dynamics.closure._response import Response, response
from learning_dynamics.closure._spectrum import SpectrumEnd, predict
from learning_dynamics.closure._training import simulate, train
from learning_dynamics.closure._trajectory import Trajectory

__all__ = [
    "HessianLaw",
    "Problem",
    "Response",
    "Solution",
    "SpectrumEnd",
    "Trajectory",
    "fresh_law",
    "predict",
    "preset",
    "response",
    "same_data_law",
    "simulate",
    "solve",
    "train",
]
