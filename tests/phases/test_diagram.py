import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from learning_dynamics import closure, phases


def solve(problem, points=2048, **options):
    return closure.solve(problem, rng=np.random.default_rng(0), points=points, **options)


@pytest.fixture(scope="module")
def solution():
    return solve(phases.presets()["GD"], compress=True)


def test_an_error_is_half_its_start_at_its_clock(solution):
    clocks = phases.clocks(solution)
    assert_allclose(phases.sector_errors(solution, list(clocks.values())).diagonal(), 0.5, atol=1e-3)
    assert clocks[2] < clocks[4] < clocks[3]


def test_a_clock_that_does_not_ring_is_infinite():
    assert phases.clocks(solve(replace(phases.presets()["GD"], steps=3))) == dict.fromkeys(
        (2, 3, 4), math.inf
    )


def test_a_student_that_starts_at_the_teacher_has_no_clock():
    problem = closure.preset("gd")
    with pytest.raises(ValueError, match="no error"):
        phases.clocks(solve(replace(problem, student=problem.teacher, steps=1)))


def test_the_margin_changes_sign_at_a_contact(solution):
    negative_start = solve(replace(closure.preset("muon-detaching"), steps=10))
    for each, detaches in ((solution, False), (negative_start, True)):
        (contact,) = phases.follow(each, "left").branches[0].contacts
        before, after = (
            closure.predict(closure.fresh_law(each, t, spread=1.5), limit=0, rare=True).margins[0]
            for t in (contact.time - 0.2, contact.time + 0.2)
        )
        assert (contact.detaches, after > 0, before > 0) == (detaches, detaches, not detaches)


def test_a_branch_lies_beyond_its_edge_while_its_margin_is_positive(solution):
    track = phases.follow(solution, "left", branches=3, every=20, contacts=False)
    for branch in track.branches:
        assert_array_equal(branch.locations < track.edges, branch.margins > 0)
        assert_array_equal(branch.weights > 0, branch.margins > 0)


@pytest.mark.parametrize(
    ("weights", "phase"),
    [([0, 0], "absent"), ([0.02, 0.05], "absent"), ([0.5, 0.05], "transient"), ([0, 0.5], "persistent")],
)
def test_the_phase_goes_by_the_teacher_weight_and_not_by_the_margin(weights, phase):
    assert phases.Branch(np.ones(2), np.ones(2), np.array(weights), ()).phase == phase


def test_compression_keeps_the_same_data_branch_with_few_directions():
    problem = replace(closure.preset("gd"), steps=12)
    whole, compressed = solve(problem, 8192), solve(problem, 8192, compress=True)
    assert compressed.opened[-1] < whole.opened[-1] / 2
    ends = [closure.predict(closure.same_data_law(each, 12), limit=1) for each in (whole, compressed)]
    assert_allclose(ends[1].outliers, ends[0].outliers, rtol=0.03)
    assert_allclose(compressed.correlations, whole.correlations, atol=0.01)


def test_spread_points_give_the_same_law(solution):
    plain, spread = (closure.fresh_law(solution, 10, spread=each).blocks for each in (1, 1.5))
    assert_allclose(spread.mean, plain.mean, atol=3e-3)


def test_a_decaying_step_shrinks_muon_s_cycle():
    decaying = phases.presets()["Muon, a = 0"]
    moves = np.linalg.norm(np.diff(solve(decaying, compress=True).weights, axis=0), axis=(1, 2))
    assert_allclose(moves, 0.08 * 3**0.5 / (1 + np.arange(80) / 10), rtol=1e-6)


def test_a_parallel_diagram_is_the_serial_one():
    problem = replace(phases.presets()["GD"], steps=10)
    with ThreadPoolExecutor(2) as pool:
        serial, parallel = (
            phases.diagram(problem, [8, 2], rng=np.random.default_rng(0), points=512, mapper=mapper)
            for mapper in (map, pool.map)
        )
    assert_array_equal(serial.weights("left"), parallel.weights("left"))
    assert serial.phases("left") == {2: "absent", 8: "persistent"}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"every": 0}, "every"), ({"branches": 0}, "branches"), ({"branches": 16, "every": 80}, "has 15")],
)
def test_a_bad_option_is_named(solution, options, message):
    with pytest.raises(ValueError, match=message):
        phases.follow(solution, "left", **options)


@pytest.mark.parametrize("ratios", [[], [0, 2], [np.nan]])
def test_bad_sample_ratios_are_refused(ratios):
    with pytest.raises(ValueError, match="sample_ratios"):
        phases.diagram(closure.preset("gd"), ratios, rng=np.random.default_rng(0))
