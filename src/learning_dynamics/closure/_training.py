"""Training at finite size, by the one loop that the mean-field solver also drives."""

from collections.abc import Callable

import numpy as np

from learning_dynamics._arguments import array
from learning_dynamics._arrays import Floats
from learning_dynamics._errors import DivergenceError
from learning_dynamics.closure._problem import Problem
from learning_dynamics.closure._response import ResponseTracker
from learning_dynamics.closure._trajectory import Trajectory
from learning_dynamics.network import Parameters

MAX_ENTRIES = 2**28  # of an input matrix: 2 GB


def simulate(problem: Problem, dimension: int, *, rng: np.random.Generator) -> Trajectory:
    """Draw n = `problem.sample_ratio`·d Gaussian inputs of dimension d = `dimension`, and `train` on them.

    >>> from learning_dynamics.closure import preset
    >>> run = simulate(preset("gd"), 100, rng=np.random.default_rng(0))
    >>> run.inputs.shape, run.losses[[0, -1]].round(1)
    ((800, 100), array([0.2, 0. ]))
    """
    if dimension < problem.student.widths.k:
        raise ValueError(f"the dimension must be at least the student's {problem.student.widths.k} columns")
    examples = round(problem.sample_ratio * dimension)
    refuse_oversize(examples, dimension, "lower the dimension")
    return train(problem, rng.standard_normal((dimension, examples)).T)


def train(problem: Problem, inputs: Floats) -> Trajectory:
    """Train the student on the teacher's outputs at the n × d `inputs`, with G = (1/n) Σ g xᵀ.

    >>> from learning_dynamics.closure import preset
    >>> train(preset("gd"), np.random.default_rng(0).normal(size=(80, 10))).weights.shape
    (31, 3, 10)
    """
    inputs = array("inputs", inputs, None, None)
    return descend(problem, inputs, lambda forces: forces.T @ inputs / len(inputs))


def refuse_oversize(examples: int, dimension: int, remedy: str) -> None:
    if examples * dimension > MAX_ENTRIES:
        raise ValueError(f"{examples} inputs of dimension {dimension} need over 2 GB; {remedy}")


def descend(problem: Problem, inputs: Floats, gradient_of: Callable[[Floats], Floats]) -> Trajectory:
    """Run the optimiser. `gradient_of` maps the n × q forces g to the gradient G, once for each time."""
    states = [problem.student.padded(inputs.shape[1])]
    targets = problem.targets(inputs)
    tracker = ResponseTracker(problem, len(inputs)) if problem.onsager else None
    gradients, losses = [], []
    for t in range(problem.steps + 1):
        theta = states[t]
        with np.errstate(over="ignore", invalid="ignore"):
            examples = problem.gradients(theta, inputs, targets)
            if not np.isfinite(np.square(examples.g).sum()):
                raise DivergenceError(
                    f"training diverged at step {t}; lower the step sizes or saturate the link"
                )
        gradient = gradient_of(examples.g)
        gradients.append(gradient)
        losses.append(examples.loss.mean())
        if t == problem.steps:
            break
        if tracker:
            tracker.observe(problem.derivatives(theta, inputs, targets).T)
            gradient = tracker.response.cavity_field(t, gradient, np.array([each.direct for each in states]))
        step_matrix = problem.step_matrix(gradient, t)
        if tracker:
            tracker.advance(step_matrix)
        slopes = zip(theta, examples.head_gradient, strict=True)
        moved = Parameters(*(block - problem.head_learning_rate * slope for block, slope in slopes))
        states.append(moved.with_direct(theta.direct - step_matrix @ gradient))
    return Trajectory(problem, inputs, tuple(states), np.array(gradients), np.array(losses))
