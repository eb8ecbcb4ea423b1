"""Identities that each stage must meet to rounding error, whatever the accuracy of the theory."""

from dataclasses import replace

import numpy as np
import scipy.linalg

import ledger
from checks.three_layer.closure import hessians
from checks.three_layer.closure.protocol import Floats
from learning_dynamics import closure, network, wishart


@ledger.randomized
def training_steps(ev: ledger.Evidence) -> None:
    """The loop that simulation and solver share, against differences of the loss and an SVD."""
    d = 7
    for arm in ("gd", "muon-third"):
        problem = replace(closure.preset(arm), steps=2)
        run = closure.simulate(problem, d, rng=ev.rng)
        ev.equal(run.inputs.shape, (8 * d, d))
        for t in range(2):
            theta, slope = run.state(t), _differenced_gradient(run, t)
            ev.close(run.losses[t], _loss(run, theta), rtol=1e-12)
            ev.close(run.gradients[t], slope.direct, atol=1e-8)
            update = np.vstack([_direction(block, problem.exponent) for block in (slope.V, slope.U)])
            moved = theta.widths.unflatten(theta.flatten() - problem.head_learning_rate * slope.flatten())
            moved = moved.with_direct(theta.direct - problem.learning_rate * update)
            ev.close(run.state(t + 1).flatten(), moved.flatten(), atol=1e-7, label=f"{arm} step")

        first, second, third = (state.direct for state in run.states)
        ev.close(first[:, :5], problem.student.direct, rtol=1e-14)
        ev.close(run.correlations[2, 1], third @ second.T, rtol=1e-10)
        ev.close(run.overlaps[2], third @ np.eye(d, 2), rtol=1e-12)
        ev.close(run.head[2], moved.with_direct(np.zeros((3, 1))).flatten()[[2, 3, *range(5, 12)]], atol=1e-7)
        before, after = (second - first).ravel(), (third - second).ravel()
        ev.close(run.update_cosines[0], before @ after / np.sqrt(before @ before * after @ after), rtol=1e-12)


def _loss(run: closure.Trajectory, theta: network.Parameters) -> float:
    problem = run.problem
    targets = network.forward(problem.teacher.padded(theta.widths.k), run.inputs, link=problem.link)
    return float(problem.loss.value(network.forward(theta, run.inputs, link=problem.link) - targets).mean())


def _differenced_gradient(run: closure.Trajectory, t: int) -> network.Parameters:
    widths, flat = run.state(t).widths, run.state(t).flatten()
    rises = [
        _loss(run, widths.unflatten(flat + nudge)) - _loss(run, widths.unflatten(flat - nudge))
        for nudge in 1e-5 * np.eye(len(flat))
    ]
    return widths.unflatten(np.array(rises) / 2e-5)


def _direction(gradient: Floats, exponent: float | None) -> Floats:
    """G under GD, and Φ_a(G)/√d under Muon."""
    if exponent is None:
        return gradient
    left, singular, right = np.linalg.svd(gradient, full_matrices=False)
    image = (left * singular**exponent) @ right
    return np.asarray(np.sqrt(len(gradient)) * image / np.linalg.norm(image))


@ledger.randomized
def solver(ev: ledger.Evidence) -> None:
    """The noise has the stated covariance, and the inputs are white once the memory is removed."""
    problem = replace(closure.preset("gd"), steps=4)
    solution = closure.solve(problem, rng=ev.rng, points=4096)
    gaussians = solution.inputs.copy()
    gaussians[:, solution.initial_span :] -= solution.innovations / np.sqrt(problem.sample_ratio)
    ev.close(gaussians.T @ gaussians / 4096, np.eye(20), atol=0.04)
    ev.close(solution.innovations.T @ solution.innovations / 4096, np.eye(15), atol=1e-12)

    forces = np.hstack([solution.derivatives(t).g for t in range(5)])
    known = np.arange(20) < 5 + 3 * np.repeat(np.arange(5), 3)[:, None]
    noise = solution.gradients.reshape(15, 20) - known * (forces.T @ gaussians / 4096)
    ev.close(noise @ noise.T, forces.T @ forces / 4096 / problem.sample_ratio, rtol=1e-9, atol=1e-14)


@ledger.randomized
def fresh_blocks(ev: ledger.Evidence) -> None:
    """The law built from M, Q(t,t) and φ alone, against the solution's own weights on the same points."""
    problem = replace(closure.preset("muon-polar"), steps=6)
    solution = closure.solve(problem, rng=ev.rng, points=512)
    law, zeta = closure.fresh_law(solution, 6, points=256), solution.inputs[:256, :5]
    turn = scipy.linalg.polar(solution.weights[6, :, 2:], side="left")[0]
    probe = np.hstack([zeta[:, :2], zeta[:, 2:] @ turn])
    hessian = hessians.on_inputs(problem, solution.state(6), probe, 2)
    ev.close(law.blocks.atoms, hessian.blocks, atol=1e-11)
    ev.close(law.blocks.alpha, problem.sample_ratio, rtol=1e-15)
    undressed = np.einsum("nab,ni,nj->aibj", hessian.blocks, zeta, zeta).reshape(15, 15) / 256
    ev.close(law.kernel(np.eye(3), law.blocks.atoms), undressed, atol=1e-12)

    far = hessians.on_inputs(problem, solution.state(6), 4 * probe, 2).blocks
    nearest = law.rare_blocks[np.abs(far[:32, None] - law.rare_blocks).max(axis=(2, 3)).argmin(axis=1)]
    ev.close(far[:32], nearest, atol=1e-10, label="the blocks at four times the inputs are rare ones")


@ledger.randomized
def rare_blocks(ev: ledger.Evidence) -> None:
    """Scalar blocks T = ±1 have Marchenko–Pastur's edge, and a rare block of size c takes it to its pole."""
    alpha, spike = 4.0, np.array([[3**0.5, 0.0]])
    for side, sign in (("right", 1), ("left", -1)):
        blocks = wishart.BlockLaw([sign], alpha=alpha)
        for size, tail_limited in ((2.0, False), (4.0, False), (4.5, True)):
            rare = np.array([[[sign * size]], [[0.0]]])
            law = closure.HessianLaw(blocks, wishart.teacher_kernel(blocks, spike), 1, rare)
            end = closure.predict(law, "right" if side == "right" else "left")
            pole = max(size, 1 + alpha**0.5)  # B = −pole/α, where B + c/α vanishes
            ev.close(
                [end.edge, end.far_edge], [sign * 2.25, sign * pole * (1 / alpha + 1 / (pole - 1))], rtol=1e-9
            )
            ev.equal(bool(end.tail_limited), tail_limited)
        ev.close([*end.outliers, *end.overlaps, end.margins[0]], [sign * 3.375, 5 / 6, 2.25], rtol=1e-5)


@ledger.randomized
def same_data_kernel(ev: ledger.Evidence) -> None:
    """F against the Schur complement of matrices whose bulk inputs are orthogonal to the innovations."""
    t, problem = 12, replace(closure.preset("gd"), steps=12)
    solution = closure.solve(problem, rng=ev.rng, points=2048)
    law = closure.same_data_law(solution, t)
    x, f = solution.inputs[:, : 5 + 3 * t], solution.innovations[:, : 3 * t]
    at = wishart.solve(law.blocks, -0.12)

    complements = []
    for _ in range(6):
        bulk = ev.rng.standard_normal((2048, 256))
        inputs = np.hstack([x, bulk - f @ (f.T @ bulk) / 2048])
        theta = solution.state(t).with_direct(solution.weights[t, :, : x.shape[1]]).padded(inputs.shape[1])
        complements.append(
            hessians.schur_complement(hessians.on_inputs(problem, theta, inputs, x.shape[1]), at.z)
        )
    sampled = np.linalg.eigvalsh(np.mean(complements, axis=0))[:2]
    ev.close(sampled, np.linalg.eigvalsh(law.kernel(at.b, at.dressed))[:2], rtol=0.05)
    with ev.control("no term for the constraint"):
        ev.close(sampled, np.linalg.eigvalsh(law.blocks.lift(at.dressed, x, x))[:2], rtol=0.05)


@ledger.randomized
def constraint_term(ev: ledger.Evidence) -> None:
    """Bulk inputs orthogonal to f have covariance I − P over the examples, with P the projector on f.

    They dress the blocks to T (I + [(I − P) ⊗ (αB)⁻¹] T)⁻¹, which is formed here as one large matrix.
    """
    t, points = 4, 256
    solution = closure.solve(replace(closure.preset("gd"), steps=t), rng=ev.rng, points=points)
    law, x, f = (
        closure.same_data_law(solution, t),
        solution.inputs[:, : 5 + 3 * t],
        solution.innovations[:, : 3 * t],
    )
    at = wishart.solve(law.blocks, 1.3 * wishart.edge(law.blocks, "left").location)

    blocks = scipy.linalg.block_diag(*solution.derivatives(t).T)
    self_energy = np.kron(np.eye(points) - f @ np.linalg.pinv(f), np.linalg.inv(8 * at.b))
    dressed = blocks @ np.linalg.inv(np.eye(3 * points) + self_energy @ blocks)
    border = np.einsum("ni,ab->nabi", x, np.eye(3)).reshape(3 * points, -1)
    direct = border.T @ dressed @ border / points
    ev.close(law.kernel(at.b, at.dressed), direct, atol=1e-10, label="the same-data kernel")
    with ev.control("no E[K ⊗ f fᵀ]"):
        cross = law.blocks.lift(at.dressed, x, f)
        bare = cross @ np.linalg.solve(8 * np.kron(at.b, np.eye(3 * t)), cross.T)
        ev.close(law.blocks.lift(at.dressed, x, x) + bare, direct, atol=1e-10)


@ledger.randomized
def teacher_weights(ev: ledger.Evidence) -> None:
    """A mode's weight on some coordinates is how fast its eigenvalue moves as their diagonal is raised."""
    t, problem = 10, replace(closure.preset("muon-polar"), steps=10)
    solution, step = closure.solve(problem, rng=ev.rng, points=512), 1e-6

    def raised(size: int, count: int) -> Floats:
        return np.diag(step * (np.arange(size) % (size // problem.rows) < count))

    def slope(law: closure.HessianLaw, count: int) -> float:
        def moved(b: Floats, dressed: Floats) -> Floats:
            kernel = law.kernel(b, dressed)
            return kernel + raised(len(kernel), count)

        edge = wishart.edge(law.blocks, "left")
        before, after = (wishart.schur_roots(edge, each, limit=1).roots[0] for each in (law.kernel, moved))
        return (after.location - before.location) / step

    for law in (closure.fresh_law(solution, t), closure.same_data_law(solution, t)):
        (weight,) = closure.predict(law, limit=1).overlaps
        ev.close(weight, slope(law, 2), rtol=1e-3, label="the predicted weight")
        with ev.control("the weight on the student's span too"):
            ev.close(weight, slope(law, 5), rtol=1e-3)

    matrix = hessians.on_probe(closure.simulate(problem, 20, rng=ev.rng), t, ev.rng)[0].matrix
    (weight,) = hessians.lowest_modes(problem, matrix, 1)[1]
    below, above = (np.linalg.eigvalsh(matrix + sign * raised(len(matrix), 2))[0] for sign in (-1, 1))
    ev.close(weight, (above - below) / (2 * step), rtol=1e-3, label="the sampled weight")
