"""A multilayer perceptron and its tangent kernels, applied to a vector without ever being formed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import jax
import jax.numpy as jnp

from learning_dynamics._arguments import finite
from learning_dynamics._arrays import Array

Activation = Callable[[jax.Array], jax.Array]


class Layer(NamedTuple):
    """The map x ↦ x @ weight + bias."""

    weight: Array
    bias: Array


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Problem:
    """A network and its N training samples, one a row. The loss is ‖f(inputs) − labels‖²/(2N).

    `activation` is an elementwise JAX function, applied after every layer but the last.
    """

    layers: tuple[Layer, ...]
    inputs: Array
    labels: Array
    activation: Activation = field(default=jnp.tanh, metadata={"static": True})


class Linearization(NamedTuple):
    """One forward pass, with all that the products by J and by its transpose need."""

    weights: list[Array]
    signals: list[Array]  # what enters each layer
    slopes: list[jax.Array]  # the activation's derivative after each hidden layer
    residual: jax.Array

    def pull(self, cotangent: Array, feedback: Sequence[Array] | None) -> tuple[Layer, ...]:
        """Jᵀ v, or J̃ᵀ v when `feedback` stands in for the weights of the upper layers."""
        backward = self.weights[1:] if feedback is None else feedback
        errors = [cotangent]
        for matrix, slope in zip(reversed(backward), reversed(self.slopes), strict=True):
            errors.insert(0, slope * (errors[0] @ matrix.T))
        return tuple(Layer(x.T @ e, e.sum(axis=0)) for x, e in zip(self.signals, errors, strict=True))

    def push(self, direction: Sequence[Layer]) -> Array:
        """J δ."""
        change, *upper = (x @ d.weight + d.bias for x, d in zip(self.signals, direction, strict=True))
        for direct, weight, slope in zip(upper, self.weights[1:], self.slopes, strict=True):
            change = direct + (slope * change) @ weight
        return change

    def kernel(self, vector: Array, feedback: Sequence[Array] | None) -> Array:
        return self.push(self.pull(vector, feedback))


def linearize(problem: Problem, layers: Sequence[Layer]) -> Linearization:
    signals, slopes = [problem.inputs], []
    for weight, bias in layers[:-1]:
        drive = signals[-1] @ weight + bias
        signal, slope = jax.jvp(problem.activation, (drive,), (jnp.ones_like(drive),))
        signals.append(signal)
        slopes.append(slope)
    output = jnp.asarray(signals[-1] @ layers[-1].weight + layers[-1].bias)
    return Linearization([layer.weight for layer in layers], signals, slopes, output - problem.labels)


def validate(problem: Problem, feedback: Sequence[Array] | None) -> None:
    if problem.inputs.ndim != 2 or not len(problem.inputs) or not problem.layers:
        raise ValueError("A problem needs at least one layer, and inputs with one sample a row.")
    samples, width = problem.inputs.shape
    for index, (weight, bias) in enumerate(problem.layers):
        if bias.ndim != 1 or weight.shape != (width, bias.size):
            raise ValueError(
                f"Layer {index} has a weight of shape {weight.shape} and a bias of shape {bias.shape}; "
                f"it needs ({width}, outputs) and (outputs,)."
            )
        width = bias.size
    if problem.labels.shape != (samples, width):
        raise ValueError(
            f"The labels have shape {problem.labels.shape}; the outputs have {(samples, width)}."
        )
    upper = [layer.weight.shape for layer in problem.layers[1:]]
    if feedback is not None and [matrix.shape for matrix in feedback] != upper:
        raise ValueError(f"Give one feedback matrix for each layer after the first, of shapes {upper}.")
    for leaf in jax.tree.leaves((problem, feedback)):
        finite("the problem or its feedback", leaf)


def kernel_product(problem: Problem, vector: Array, *, feedback: Sequence[Array] | None = None) -> jax.Array:
    """K v, with K = J Jᵀ for backpropagation or K = J J̃ᵀ for feedback alignment.

    J is the Jacobian of all outputs in all parameters. J̃ᵀ is backpropagation with the `feedback` matrices
    in place of the weights of every layer after the first. v = `vector` has the shape of the labels.

    >>> import numpy as np
    >>> line = Problem((Layer(np.ones((1, 1)), np.zeros(1)),), np.array([[2.0]]), np.zeros((1, 1)))
    >>> kernel_product(line, np.ones((1, 1))).tolist()  # 2² from the weight, 1 from the bias
    [[5.0]]
    """
    validate(problem, feedback)
    if vector.shape != problem.labels.shape:
        raise ValueError(
            f"The vector has shape {vector.shape}; it needs the labels', {problem.labels.shape}."
        )
    return jnp.asarray(_kernel_product(problem, vector, feedback))


@jax.jit
def _kernel_product(problem: Problem, vector: Array, feedback: Sequence[Array] | None) -> Array:
    return linearize(problem, problem.layers).kernel(vector, feedback)
