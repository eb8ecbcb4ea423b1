"""Solvable models of an eigenvalue that leaves the bulk, and a classifier of such branches."""

from learning_dynamics.bbp._bath import Bath
from learning_dynamics.bbp._branch import Branch, Contact, Spike, classify
from learning_dynamics.bbp._discontinuous import BetaEnsemble
from learning_dynamics.bbp._transient import TransientModel, regression_flow

__all__ = [
    "Bath",
    "BetaEnsemble",
    "Branch",
    "Contact",
    "Spike",
    "TransientModel",
    "classify",
    "regression_flow",
]
