from dataclasses import replace

import jax
import numpy as np
import pytest

from learning_dynamics import DivergenceError, closure, muon, network


@pytest.mark.parametrize("name", ["gd", "muon-polar", "muon-third", "muon-detaching"])
def test_a_run_follows_autodiff_and_the_power_map(name, rng):
    problem, d = replace(closure.preset(name), steps=3), 9
    run = closure.simulate(problem, d, rng=rng)
    targets = network.forward(problem.teacher.padded(d), run.inputs, link=problem.link)

    def loss(theta):
        return problem.loss.value(network.forward(theta, run.inputs, link=problem.link) - targets).mean()

    def direction(block):
        return block if problem.exponent is None else muon.normalized_map(block, problem.exponent) / d**0.5

    with jax.enable_x64(True):
        theta, gradient = problem.student.padded(d), jax.jit(jax.grad(loss))
        for _ in range(3):
            slope = gradient(theta)
            moved = jax.tree.map(lambda block, by: block - problem.head_learning_rate * by, theta, slope)
            theta = moved._replace(
                V=theta.V - problem.learning_rate * direction(slope.V),
                U=theta.U - problem.learning_rate * direction(slope.U),
            )
        np.testing.assert_allclose(run.state(3).flatten(), theta.flatten(), atol=1e-11)
        np.testing.assert_allclose(run.losses[3], loss(theta), rtol=1e-11)


def test_order_parameters_are_indexed_by_time(short, rng):
    run = closure.simulate(short, 10, rng=rng)
    assert (run.correlations.shape, run.overlaps.shape, run.head.shape) == ((5, 5, 3, 3), (5, 3, 2), (5, 9))
    np.testing.assert_allclose(run.correlations[4, 1], run.state(4).direct @ run.state(1).direct.T)
    np.testing.assert_array_equal(run.overlaps[0], [[0.2, 0.05], [-0.05, 0.2], [0.1, 0.1]])
    np.testing.assert_array_equal(run.head[0], [0.1, 0, 0.2, -0.1, 0, 0.4, 0.4, 0.3, 0])


def test_training_leaves_the_inputs_alone(short, rng):
    inputs = rng.standard_normal((40, 6))
    before = inputs.copy()
    closure.train(short, inputs)
    np.testing.assert_array_equal(inputs, before)


def test_gd_leaves_a_student_at_the_teacher(short, rng):
    problem = replace(short, student=short.teacher)
    for run in (closure.simulate(problem, 8, rng=rng), closure.solve(problem, rng=rng, points=256)):
        np.testing.assert_allclose(run.overlaps[-1], short.teacher.direct, atol=1e-12)
        assert run.update_cosines.shape == (3,) and np.isfinite(run.update_cosines).all()


def test_muon_moves_a_block_whose_gradient_lacks_rank(rng):
    problem = replace(closure.preset("muon-polar"), steps=1)
    silent = problem.student._replace(alpha=[0.4, 0.0], beta=[0.0])
    run = closure.simulate(replace(problem, student=silent), 8, rng=rng)
    with jax.enable_x64(True):
        expected = [muon.normalized_map(run.gradients[0, rows]) for rows in (slice(2), slice(2, 3))]
    np.testing.assert_allclose(
        run.weights[0] - run.weights[1], 0.05 * np.vstack(expected) / 8**0.5, atol=1e-14
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample_ratio": 0}, "sample_ratio"),
        ({"sample_ratio": float("nan")}, "sample_ratio"),
        ({"steps": -1}, "steps"),
        ({"steps": 2.5}, "steps"),
        ({"learning_rate": float("inf")}, "learning_rate"),
        ({"head_learning_rate": -1}, "head_learning_rate"),
        ({"exponent": -0.5}, "exponent"),
        ({"student": network.Widths(1, 1, 1).unflatten(np.ones(8))}, "fewer than the teacher's 2 columns"),
    ],
)
def test_a_bad_problem_is_refused(short, change, message):
    with pytest.raises(ValueError, match=message):
        replace(short, **change)


def test_bad_arguments_are_refused(short, rng):
    with pytest.raises(ValueError, match="choose from gd"):
        closure.preset("adam")
    with pytest.raises(ValueError, match="at least the student's 5 columns"):
        closure.simulate(short, 4, rng=rng)
    with pytest.raises(ValueError, match="over 2 GB"):
        closure.simulate(short, 10**6, rng=rng)
    with pytest.raises(ValueError, match="inputs contains NaN"):
        closure.train(short, np.full((8, 5), np.nan))
    with pytest.raises(ValueError, match="between 0 and 4"):
        closure.simulate(short, 5, rng=rng).state(-1)


@pytest.mark.filterwarnings("error")
def test_divergence_is_reported(rng):
    problem = replace(closure.preset("gd"), link=network.QUADRATIC, loss=network.SQUARED_LOSS)
    with pytest.raises(DivergenceError, match=r"diverged at step \d+"):
        closure.simulate(problem, 20, rng=rng)
    with pytest.raises(DivergenceError, match=r"diverged at step \d+"):
        closure.solve(problem, rng=rng, points=1024)
