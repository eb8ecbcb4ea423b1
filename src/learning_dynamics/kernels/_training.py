"""Full-batch training, with the losses that kernels predict for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from learning_dynamics._arguments import count, positive
from learning_dynamics._arrays import Array, Floats
from learning_dynamics._errors import DivergenceError
from learning_dynamics.kernels._network import Layer, Problem, linearize, validate

Feedback = Sequence[Array] | None


@dataclass(frozen=True)
class Diagnosis:
    """Losses at steps 0 to T, along the last axis. Each predictor iterates r ← (I − ηK/N) r from r(0)."""

    measured: Floats
    frozen: Floats  # with K(0)
    varying: Floats  # with K(t)


@dataclass(frozen=True)
class Evolution:
    """How the kernel moves, at steps 0 to T."""

    extrapolated: Floats  # the loss predicted with K(0) + t (K(1) − K(0))
    drift: Floats  # ‖(K(t) − K(0)) r(0)‖ / ‖K(0) r(0)‖
    gain: Floats  # r(0)ᵀ K(t) r(0) / r(0)ᵀ K(0) r(0)
    alignment: Floats  # the cosine between each upper layer's weight and its feedback: (T + 1, layers − 1)
    hidden_share: Floats  # rᵀ K r from all layers but the last, over what BP would get from them


def diagnose(
    problem: Problem, *, feedback: Feedback = None, learning_rate: float = 1e-3, steps: int = 50
) -> Diagnosis:
    """Train by θ ← θ − (η/N) J̃ᵀ r, and predict the losses from K(0) and from K(t). Nothing is fitted.

    η = `learning_rate` and T = `steps`. Without `feedback`, J̃ = J, which is backpropagation.

    >>> line = Problem((Layer(np.ones((1, 1)), np.zeros(1)),), np.array([[2.0]]), np.zeros((1, 1)))
    >>> diagnose(line, learning_rate=0.1, steps=1).measured.round(6).tolist()
    [2.0, 0.5]
    """
    return Diagnosis(*_run(_diagnose, problem, feedback, learning_rate, steps))


def evolution(
    problem: Problem, *, feedback: Feedback = None, learning_rate: float = 1e-3, steps: int = 50
) -> Evolution:
    """Train as `diagnose` does, and measure the kernel's motion along the initial residual.

    >>> line = Problem((Layer(np.ones((1, 1)), np.zeros(1)),), np.array([[2.0]]), np.zeros((1, 1)))
    >>> evolution(line, steps=2).gain  # a linear model's kernel stands still
    array([1., 1., 1.])
    """
    return Evolution(*_run(_evolution, problem, feedback, learning_rate, steps))


def _run(
    scan: Callable[..., Any], problem: Problem, feedback: Feedback, learning_rate: float, steps: int
) -> list[Floats]:
    validate(problem, feedback)
    positive(learning_rate=learning_rate)
    count("steps", steps)
    with jax.enable_x64(True):
        problem, feedback = jax.tree.map(lambda leaf: np.asarray(leaf, np.float64), (problem, feedback))
        series = [np.asarray(s) for s in scan(problem, feedback, learning_rate / len(problem.inputs), steps)]
    if not np.isfinite(series[0]).all():
        raise DivergenceError(f"Training diverged at learning rate {learning_rate}. Lower it.")
    return series


def _loss(residual: Array) -> jax.Array:
    return jnp.sum(residual**2) / (2 * len(residual))


def _inner(first: Sequence[Layer], second: Sequence[Layer]) -> jax.Array:
    return jnp.asarray(sum(map(jnp.vdot, jax.tree.leaves(first), jax.tree.leaves(second))))


def _descend(layers: Sequence[Layer], direction: Sequence[Layer], rate: float) -> Any:
    return jax.tree.map(lambda value, slope: value - rate * slope, tuple(layers), direction)


@partial(jax.jit, static_argnames="steps")
def _diagnose(problem: Problem, feedback: Feedback, rate: float, steps: int) -> Any:
    start = linearize(problem, problem.layers)

    def frozen_step(guess: Array, _: None) -> Any:
        return guess - rate * start.kernel(guess, feedback), _loss(guess)

    def step(state: Any, _: None) -> Any:
        layers, guess = state
        now = linearize(problem, layers)
        following = _descend(layers, now.pull(now.residual, feedback), rate)
        return (following, guess - rate * now.kernel(guess, feedback)), (_loss(now.residual), _loss(guess))

    frozen = jax.lax.scan(frozen_step, start.residual, length=steps + 1)[1]
    measured, varying = jax.lax.scan(step, (tuple(problem.layers), start.residual), length=steps + 1)[1]
    return measured, frozen, varying


@partial(jax.jit, static_argnames="steps")
def _evolution(problem: Problem, feedback: Feedback, rate: float, steps: int) -> Any:
    start = linearize(problem, problem.layers)
    second = linearize(problem, _descend(problem.layers, start.pull(start.residual, feedback), rate))
    initial = start.kernel(start.residual, feedback)

    def step(state: Any, t: jax.Array) -> Any:
        layers, guess = state
        now = linearize(problem, layers)
        image = now.kernel(start.residual, feedback)
        pairs = zip(now.weights[1:], now.weights[1:] if feedback is None else feedback, strict=True)
        direction, slope = now.pull(now.residual, feedback), now.pull(now.residual, None)
        record = (
            _loss(guess),
            jnp.linalg.norm(image - initial) / jnp.linalg.norm(initial),
            jnp.vdot(start.residual, image) / jnp.vdot(start.residual, initial),
            jnp.array([jnp.vdot(w, b) / (jnp.linalg.norm(w) * jnp.linalg.norm(b)) for w, b in pairs]),
            _inner(slope[:-1], direction[:-1]) / _inner(slope[:-1], slope[:-1]),
        )
        guess -= rate * ((1 - t) * start.kernel(guess, feedback) + t * second.kernel(guess, feedback))
        return (_descend(layers, direction, rate), guess), record

    return jax.lax.scan(step, (tuple(problem.layers), start.residual), jnp.arange(steps + 1))[1]
