"""The per-example block T, and the fresh Hessian that is built from it."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ledger
from checks.three_layer.geometry.instances import Instance, fixed, instances
from checks.three_layer.geometry.routes.algebra import (
    derivative,
    plain,
    symbols,
)
from checks.three_layer.geometry.routes.definition import (
    LINKS,
    LOSSES,
    Array,
    Function,
    backpropagated,
    output,
    unpack,
)
from checks.three_layer.geometry.routes.nodal import complex_step
from checks.three_layer.geometry.routes.symbolic import PROVED
from learning_dynamics import hermite, network
from learning_dynamics.network import Parameters, Widths

CASES = instances(Widths(4, 6, 3), tuple(LINKS))


def differentiate(
    theta: Parameters, x: Array, y: Array, link: Function, loss: Function
) -> tuple[Array, Array]:
    """Each example's loss gradient and Hessian in all of θ, by complex steps."""
    flat, widths = np.concatenate([np.ravel(block) for block in theta]), theta.widths

    def gradients(flat: Array) -> Array:
        slope = loss.slope(output(flat, widths, x, link) - y)
        return np.asarray(slope[..., None] * backpropagated(flat, widths, x, link))

    return complex_step(lambda flat: loss.value(output(flat, widths, x, link) - y), flat), complex_step(
        gradients, flat
    )


def places(widths: Widths) -> tuple[Array, Array]:
    """The flat indices of the biases (b, c), which shift u, and of the direct weights (V; U), as a matrix."""
    at = unpack(np.arange(widths.size), widths)
    return np.concatenate([at.b[0], at.c[0]]), np.vstack([at.V, at.U])


@ledger.symbolic
def link_hessian_on_symbols(ev: ledger.Evidence) -> None:
    z, theta, y = symbols(z=PROVED.k, theta=PROVED.size, y=1)
    residual = output(theta, PROVED, z[None])[0] - y[0]
    biases, parameters = theta[places(PROVED)[0]], PROVED.unflatten(theta)
    slopes = derivative(residual**2 / 2, biases)
    library = network.example_derivatives(parameters, network.preactivations(parameters, z[None]), y)
    ev.equal(plain([library.g[0], *library.T[0]]), plain([slopes, *derivative(slopes, biases)]))


@ledger.randomized
@settings(max_examples=50)
@given(case=CASES, loss_name=st.sampled_from(list(LOSSES)))
@example(case=fixed(PROVED), loss_name="squared")
@example(case=fixed(PROVED, "saturated"), loss_name="saturated")
def link_hessian(ev: ledger.Evidence, case: Instance, loss_name: str) -> None:
    (student, _), link, loss = case.networks, LINKS[case.link], LOSSES[loss_name]
    x, y = ev.rng.uniform(-2, 2, size=(6, case.widths.k)), ev.rng.normal(size=6)
    u = network.preactivations(student, x)
    ours = network.example_derivatives(student, u, y, link=link.library, loss=loss.library)

    (gradients, hessians), (biases, direct) = differentiate(student, x, y, link, loss), places(case.widths)
    blocks, head = hessians[:, biases][:, :, biases], gradients.mean(axis=0)
    head[direct] = 0
    losses = loss.value(output(np.array(case.student), case.widths, x, link) - y)
    tolerance = 1e-11 * (1 + np.abs(hessians).max() + np.abs(gradients).max())
    ev.close(ours.T, blocks, atol=tolerance, label="T")
    ev.close(ours.g, gradients[:, biases], atol=tolerance, label="g")
    ev.close(ours.head_gradient.flatten(), head, atol=tolerance, label="the other parameters' gradient")
    ev.close(ours.loss, losses, rtol=1e-11, atol=1e-12, label="the loss")
    with ev.control("without the residual's term"):
        fitted = network.forward(student, x, link=link.library)
        wrong = network.example_derivatives(student, u, fitted, link=link.library, loss=loss.library)
        ev.close(wrong.T, blocks, atol=tolerance)


@ledger.randomized
def link_hessian_by_autodiff(ev: ledger.Evidence) -> None:
    """The library under JAX, with a built-in link and with one that it differentiates itself."""
    import jax

    student, u, y = PROVED.random(ev.rng, scale=0.7), ev.rng.normal(size=(4, 5)), ev.rng.normal(size=4)

    def loss(u: Array, y: Array) -> jax.Array:
        return jax.numpy.square(network.layers(student, u, link=network.ERF).f - y) / 2

    blocks = jax.jit(jax.vmap(jax.hessian(loss)))(u, y)
    own = network.Smooth.from_function(jax.scipy.special.erf)
    traced = jax.jit(lambda u: network.example_derivatives(student, u, y, link=own).T)
    ev.close(traced(u), blocks, rtol=1e-11, atol=1e-12, label="compiled")
    ev.close(
        network.example_derivatives(student, u, y, link=own).T, blocks, rtol=1e-11, atol=1e-12, label="NumPy"
    )
    ev.close(network.example_derivatives(student, u, y, link=network.ERF).T, blocks, rtol=1e-11, atol=1e-12)
    with ev.control("another link"):
        ev.close(
            network.example_derivatives(student, u, y, link=network.TANH).T, blocks, rtol=1e-11, atol=1e-12
        )


@ledger.randomized
@settings(max_examples=40)
@given(case=CASES, extra=st.integers(1, 4))
@example(case=fixed(PROVED), extra=3)
def fresh_identity(ev: ledger.Evidence, case: Instance, extra: int) -> None:
    (student, teacher), link, k, n = case.networks, LINKS[case.link], case.widths.k, 8
    z, xi = ev.rng.normal(size=(n, k)), ev.rng.normal(size=(n, extra))
    x, y, padded = (
        np.hstack([z, xi]),
        network.forward(teacher, z, link=link.library),
        student.padded(k + extra),
    )
    blocks = network.example_derivatives(student, network.preactivations(student, z), y, link=link.library).T
    wishart = np.mean(
        [np.kron(block, np.outer(row, row)) for block, row in zip(blocks, xi, strict=True)], axis=0
    )

    (gradients, hessians), direct = (
        differentiate(padded, x, y, link, LOSSES["squared"]),
        places(padded.widths)[1],
    )
    whole, orthogonal = (
        hessians.mean(axis=0)[np.ix_(at.ravel(), at.ravel())] for at in (direct, direct[:, k:])
    )
    tolerance = 1e-11 * (1 + np.abs(hessians).max())
    ev.close(wishart, orthogonal, atol=tolerance, label="blocks that never saw ξ give the orthogonal Hessian")

    fresh = network.fresh_hessian(padded, x, y, k=k, link=link.library)
    ev.close(fresh.matrix, whole, atol=tolerance, label="the library's Hessian")
    ev.close(fresh.orthogonal, orthogonal, atol=tolerance, label="its orthogonal block")
    ev.close(fresh.blocks, blocks, atol=tolerance, label="its blocks")
    with ev.control("after one gradient step in the ambient space"):
        step = gradients.mean(axis=0)[direct]
        moved = padded.with_direct(padded.direct - 0.1 * step / (1 + np.abs(step).max()))
        flipped = np.hstack([z, -xi])
        after = [
            network.fresh_hessian(moved, probe, y, k=k, link=link.library).blocks for probe in (x, flipped)
        ]
        ev.close(after[0], after[1], atol=tolerance)


@ledger.symbolic
def unbounded(ev: ledger.Evidence) -> None:
    """The library at the witness."""
    student, points = Widths(1, 1, 1).unflatten(np.array([1.0, 0, 0, 1, 0, 0, 1, 0])), [2, 10, 100]
    u = network.preactivations(student, np.array(points)[:, None])
    library = network.example_derivatives(student, u, np.zeros(3)).T[:, 0, 0]
    ev.equal(
        [round(value) for value in library], [28 * z**6 - 60 * z**4 + 24 * z**2 for z in points], label="T"
    )
    cut = hermite.truncation(student, lambda z: np.zeros(len(z)), link=network.QUADRATIC)
    tails = cut.epsilon0, cut.epsilon1, cut.epsilon2.upper
    ev.equal([round(1e8 * tail) for tail in tails], [0, 0, 0], label="the tails, to eight places")
