"""The three-layer network f = a0 + alpha·σ(Vx + b) + beta·σ(Ux + Aσ(Vx + b) + c), and its curvature.

The forward pass and the per-example derivatives run on NumPy arrays without compilation, and under JAX's
transformations. The paper's link is σ(x) = x² − 1, the default.
"""

from learning_dynamics.network._curvature import (
    ExampleDerivatives,
    ExampleGradients,
    FreshHessian,
    example_derivatives,
    example_gradients,
    fresh_hessian,
)
from learning_dynamics.network._links import (
    ERF,
    QUADRATIC,
    SOFTPLUS,
    SQUARED_LOSS,
    TANH,
    Smooth,
    saturated_link,
    saturated_loss,
)
from learning_dynamics.network._parameters import Parameters, Widths
from learning_dynamics.network._passes import Layers, forward, layers, preactivations
from learning_dynamics.network._sensitivity import output_derivatives

__all__ = [
    "ERF",
    "QUADRATIC",
    "SOFTPLUS",
    "SQUARED_LOSS",
    "TANH",
    "ExampleDerivatives",
    "ExampleGradients",
    "FreshHessian",
    "Layers",
    "Parameters",
    "Smooth",
    "Widths",
    "example_derivatives",
    "example_gradients",
    "forward",
    "fresh_hessian",
    "layers",
    "output_derivatives",
    "preactivations",
    "saturated_link",
    "saturated_loss",
]
