"""The Muon power map, its derivative, and the step that it takes."""

from collections.abc import Callable
from typing import Any

import jax
import mpmath
import numpy as np

import ledger
from checks.three_layer import muon_routes as routes
from learning_dynamics import muon

EXPONENTS = (0.0, 1 / 7, 1 / 3, 1.0)
GENERIC = [[2, -1, 1, 3], [1, 4, -2, 1], [-1, 1, 3, 2]]
TIED = [[1, 1, 1, 1], [1, -1, 1, -1], [2, 2, -2, -2]]  # singular values 4, 2 and 2, exactly
DIRECTION = [[1, -2, 3, 1], [2, 1, -1, 4], [-3, 2, 5, -1]]


def _derivative(function: Callable[..., Any]) -> Callable[..., Any]:
    return jax.jit(lambda g, delta, a: jax.jvp(lambda x: function(x, a), (g,), (delta,))[1])


def _draw(rng: np.random.Generator) -> routes.Array:
    """Singular values that are well apart and well away from zero."""
    return routes.with_singular_values(rng, list(rng.uniform([3, 1.5, 0.4], [3.5, 2, 0.9])))


@ledger.randomized
def power_map(ev: ledger.Evidence) -> None:
    for a in (*EXPONENTS, *ev.rng.uniform(0, 2, 6)):
        g = _draw(ev.rng) * 10 ** ev.rng.uniform(-3, 3)
        expected = routes.floats(routes.gram_map(mpmath.matrix(g.tolist()), mpmath.mpf(a)))
        ev.close(muon.power_map(g, a), expected, rtol=0, atol=1e-12 * abs(expected).max(), label="Ψ")
        phi = np.asarray(muon.normalized_map(g, a))
        ev.close(phi, expected / np.sqrt(np.mean(expected**2)), rtol=0, atol=1e-12, label="Φ")
        ev.close(np.mean(phi**2), 1.0, rtol=1e-13, atol=0, label="unit root mean square")
    polar = np.asarray(muon.power_map(routes.with_singular_values(ev.rng, [2, 1e-9, 0])))
    ev.close(np.linalg.svdvals(polar), [1.0, 1.0, 0.0], rtol=0, atol=1e-12, label="only a true zero is cut")
    with ev.control("Ψ has unit root mean square as well"):
        ev.close(np.mean(np.asarray(muon.power_map(g)) ** 2), 1.0, rtol=1e-13, atol=0)


@ledger.randomized
def nonseparable(ev: ledger.Evidence) -> None:
    """Each partial derivative is analytic in G, so one G where none vanishes settles the generic case."""
    g, nudges = np.array(GENERIC, float), 1e-5 * np.eye(12).reshape(12, 3, 4)

    def sensitivities(a: float) -> routes.Array:
        ends = np.array([[muon.power_map(g + e, a), muon.power_map(g - e, a)] for e in nudges])
        return np.asarray(abs(ends[:, 0] - ends[:, 1]) / 2e-5)

    for a in (0.0, 1 / 7, 1 / 3, 1 / 2, 2.0):
        ev.less(1e-7, sensitivities(a), label="all 144 partial derivatives")
    with ev.control("a = 1, the identity"):
        ev.less(1e-7, sensitivities(1.0))


@ledger.numeric(digits=30)
def frechet_formula(ev: ledger.Evidence) -> None:
    delta = mpmath.matrix(DIRECTION)
    for g in map(mpmath.matrix, (GENERIC, TIED)):
        for a in (mpmath.mpf(0), mpmath.mpf(1) / 7, mpmath.mpf(1) / 3):
            found = routes.entries(routes.loewner(g, delta, a))
            ev.close(found, routes.entries(routes.difference(g, delta, a)))
    with ev.control("the derivative at another exponent"):
        ev.close(found, routes.entries(routes.difference(g, delta, mpmath.mpf(0))))


@ledger.randomized
def frechet(ev: ledger.Evidence) -> None:
    """The library's derivative against the paper's formula, as two singular values close in."""
    derivative, delta = _derivative(muon.power_map), ev.rng.normal(size=(3, 4))
    near = [routes.with_singular_values(ev.rng, [4, 1 + gap, 1]) for gap in (0.5, 1e-4, 1e-8, 1e-12, 0)]
    for g in (*near, np.array(TIED, float), 2 * np.eye(3, 4)):
        for a in EXPONENTS:
            exact = routes.loewner(mpmath.matrix(g.tolist()), mpmath.matrix(delta.tolist()), mpmath.mpf(a))
            ev.close(derivative(g, delta, a), routes.floats(exact), rtol=0, atol=1e-13, label="wide")
            ev.close(derivative(g.T, delta.T, a), routes.floats(exact.T), rtol=0, atol=1e-13, label="tall")
    with ev.control("plain autodiff, at a gap of 1e-12"):
        exact = routes.loewner(mpmath.matrix(near[3].tolist()), mpmath.matrix(delta.tolist()), mpmath.mpf(0))
        ev.close(
            _derivative(routes.through_eigh)(near[3], delta, 0.0), routes.floats(exact), rtol=0, atol=1e-13
        )


@ledger.randomized
def frechet_extensions(ev: ledger.Evidence) -> None:
    """Beyond the paper: along a curve of matrices of rank two, with the exponent moving too."""
    g, left, right = routes.with_singular_values(ev.rng, [3, 1.5, 0]), *ev.rng.normal(size=(2, 4, 4))

    def curve(t: Any) -> jax.Array:
        return muon.power_map((np.eye(3) + t * left[:3, :3]) @ g @ (np.eye(4) + t * right), 0.3 + t)

    ends = np.array([curve(1e-6), curve(-1e-6)])
    slope = jax.jit(lambda t: jax.jvp(curve, (t,), (1.0,))[1])(0.0)
    ev.close(slope, (ends[0] - ends[1]) / 2e-6, rtol=0, atol=1e-7)


@ledger.randomized
def radial(ev: ledger.Evidence) -> None:
    d_psi, d_phi = _derivative(muon.power_map), _derivative(muon.normalized_map)
    for a in (*EXPONENTS, 2.0) * 4:
        g, delta = _draw(ev.rng), ev.rng.normal(size=(3, 4))
        psi, change = np.asarray(muon.power_map(g, a)), np.asarray(d_psi(g, delta, a))
        scale, along = np.sqrt(12 / np.sum(psi**2)), psi * np.sum(psi * change) / np.sum(psi**2)
        ev.close(d_phi(g, delta, a), scale * (change - along), rtol=0, atol=1e-12)
        with ev.control("the radial component kept"):
            ev.close(d_phi(g, delta, a), scale * change, rtol=0, atol=1e-12)


@ledger.randomized
def autodiff(ev: ledger.Evidence) -> None:
    """The paper's test: its formula against JAX's own rule for `eigh`."""
    plain = _derivative(routes.through_eigh)
    for a in EXPONENTS * 5:
        g, delta = _draw(ev.rng), ev.rng.normal(size=(3, 4))
        formula = routes.loewner(mpmath.matrix(g.tolist()), mpmath.matrix(delta.tolist()), mpmath.mpf(a))
        ev.close(plain(g, delta, a), routes.floats(formula), rtol=0, atol=1e-11)
        with ev.control("S^b Δ alone, without the Loewner term"):
            values, vectors = np.linalg.eigh(g @ g.T)
            ev.close(
                plain(g, delta, a), vectors * values ** ((a - 1) / 2) @ vectors.T @ delta, rtol=0, atol=1e-11
            )


@ledger.randomized
def strict_descent(ev: ledger.Evidence) -> None:
    for a in (*EXPONENTS, 2.0):
        for values in ([3, 1.5, 0.4], [2, 2, 0], [1, 0, 0], [1e-100, 1e-101, 1e-102]):
            g = routes.with_singular_values(ev.rng, list(values))
            inner = np.sum(g * np.asarray(muon.normalized_map(g, a)))
            ev.less(0.0, inner)
            ev.close(muon.descent_rate(g, a), inner, rtol=1e-12, atol=0, label="the closed form")
    with ev.control("G = 0"):
        ev.less(0.0, muon.descent_rate(np.zeros((3, 4))))


@ledger.randomized
def optimizer_descends(ev: ledger.Evidence) -> None:
    """To first order, a step of the Optax optimiser lowers the loss by η⟨G, Φ⟩ + η′‖g‖²."""
    gradient = {"matrix": _draw(ev.rng), "vector": ev.rng.normal(size=3)}
    for a, other in ((0.0, None), (1 / 3, 0.02)):
        optimizer = muon.optimizer(0.1, exponent=a, other_learning_rate=other)
        updates, _ = optimizer.update(gradient, optimizer.init(gradient))
        change = sum(np.vdot(gradient[name], updates[name]) for name in gradient)
        by_matrix = 0.1 * muon.descent_rate(gradient["matrix"], a)
        by_vector = (other or 0.1) * np.sum(gradient["vector"] ** 2)
        ev.close(change, -by_matrix - by_vector, rtol=1e-12, atol=0)


@ledger.randomized
def finite_gram(ev: ledger.Evidence) -> None:
    for a in EXPONENTS * 5:
        (w, g), teacher = ev.rng.normal(size=(2, 3, 200)), ev.rng.normal(size=(2, 200))
        before, gradient = muon.Overlaps(w @ w.T, w @ teacher.T), muon.Overlaps(g @ g.T, g @ teacher.T)
        after = muon.overlap_step(before, gradient, w @ g.T, columns=200, learning_rate=0.3, exponent=a)
        stepped = w - 0.3 * np.asarray(muon.normalized_map(g, a))
        ev.close(after.student, stepped @ stepped.T, rtol=0, atol=1e-10, label="W Wᵀ")
        ev.close(after.teacher, stepped @ teacher.T, rtol=0, atol=1e-10, label="W Θᵀ")
        with ev.control("G Wᵀ in place of W Gᵀ, for a matrix that is not symmetric"):
            wrong = muon.overlap_step(before, gradient, g @ w.T, columns=200, learning_rate=0.3, exponent=a)
            ev.close(wrong.student, stepped @ stepped.T, rtol=0, atol=1e-10)
