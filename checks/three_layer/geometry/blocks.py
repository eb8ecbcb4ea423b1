"""The per-example block T, and the fresh Hessian that is built from it."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

import ledger
from checks.three_layer.geometry.instances import Instance, fixed, instances
from checks.three_layer.geometry.routes.algebra import (
    degree,
    derivative,
    evaluate,
    plain,
    substitute,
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
def link_hessian_proof(ev: ledger.Evidence) -> None:
    z, theta, y = symbols(z=PROVED.k, theta=PROVED.size, y=1)
    residual = output(theta, PROVED, z[None])[0] - y[0]
    biases = theta[places(PROVED)[0]]
    slopes = derivative(residual**2 / 2, biases)
    hessian = derivative(slopes, biases)

    V, b, U, A, c, alpha, beta, _ = parameters = PROVED.unflatten(theta)
    h = V @ z + b
    r = U @ z + A @ (h**2 - 1) + c
    w = alpha + 2 * A.T @ (beta * r)
    g, C = np.concatenate([2 * h * w, 2 * beta * r]), np.hstack([2 * A * h, np.eye(PROVED.p, dtype=object)])
    block = np.outer(g, g) + residual * (2 * C.T * beta @ C + np.diag([*2 * w, *0 * r]))
    ev.equal(plain(block), plain(hessian))

    library = network.example_derivatives(parameters, network.preactivations(parameters, z[None]), y)
    ev.equal(
        plain([library.g[0], *library.T[0]]),
        plain([slopes, *hessian]),
        label="the library's code, on symbols",
    )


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


@ledger.symbolic
def fresh_identity_proof(ev: ledger.Evidence) -> None:
    """One example suffices, as the Hessian is their mean. T is built from z and y alone."""
    ambient = PROVED._replace(k=PROVED.k + 2)
    z, xi, theta, y = symbols(z=PROVED.k, xi=2, theta=ambient.size, y=1)
    outside = places(ambient)[1][:, PROVED.k :].ravel()
    f = output(theta, ambient, np.concatenate([z, xi])[None])
    first = derivative(f[0], theta[outside])
    second = derivative(first, theta[outside])
    f, first, second = (substitute(part, theta[outside], [0] * len(outside)) for part in (f, first, second))

    inside = PROVED.unflatten(np.delete(theta, outside))
    block = network.example_derivatives(inside, network.preactivations(inside, z[None]), y).T[0]
    ev.equal(plain(np.outer(first, first) + (f - y) * second), plain(np.kron(block, np.outer(xi, xi))))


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


@ledger.symbolic(complete="One witness proves an existence claim.")
def unbounded(ev: ledger.Evidence) -> None:
    (z,) = symbols(z=1)
    flat = np.array([1, 0, 0, 1, 0, 0, 1, 0], dtype=object)
    f = output(flat, Widths(1, 1, 1), z[None])[0]
    block = derivative(derivative(f**2 / 2, z), z)[0]  # u = Vz = z, and U = 0
    ev.equal(degree(f, z), 4, label="no tail above degree four")
    ev.equal(plain(block), plain(28 * z**6 - 60 * z**4 + 24 * z**2))
    growth = plain(block - z**6)[0].compose(*plain(z + 2))
    ev.less(0, growth.coeffs(), label="T ≥ z⁶ at z = 2 + s, for every s ≥ 0")

    student, points = Widths(1, 1, 1).unflatten(flat.astype(float)), [2, 10, 100]
    u = network.preactivations(student, np.array(points)[:, None])
    library = network.example_derivatives(student, u, np.zeros(3)).T[:, 0, 0]
    ev.equal(
        [round(value) for value in library],
        [evaluate(block, [point])[0] for point in points],
        label="the library",
    )
    cut = hermite.truncation(student, lambda z: np.zeros(len(z)), link=network.QUADRATIC)
    tails = cut.epsilon0, cut.epsilon1, cut.epsilon2.upper
    ev.equal([round(1e8 * tail) for tail in tails], [0, 0, 0], label="the library's tails, to eight places")
