import csv
from dataclasses import replace

import jax
import numpy as np
import optax
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from learning_dynamics import experiment, muon
from learning_dynamics.network import forward

SIZES = experiment.Sizes(k=2, student=(3, 2), teacher=(3, 1), samples=64, dimension=6, probe_samples=50)
PROTOCOL = experiment.Protocol(steps=40, checkpoint_every=20, muon_exponent=1 / 3)
INSTANCE = experiment.draw_instance(np.random.default_rng(0), SIZES)


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    return experiment.run_study(rng, sizes=SIZES, protocol=PROTOCOL, pairs=3, sample_sizes=(32, 128))


def test_training_matches_optax_on_noisy_labels():
    noisy = replace(INSTANCE, labels=INSTANCE.labels + np.sin(np.arange(64)))
    found = experiment.train(noisy, PROTOCOL.optimizers["Muon"], steps=40, every=10)[-1]
    optimizer = muon.optimizer(0.001, exponent=1 / 3, other_learning_rate=0.02)

    @jax.jit
    def step(theta):
        gradient = jax.grad(lambda p: ((forward(p, noisy.inputs) - noisy.labels) ** 2).mean() / 2)(theta)
        return optax.apply_updates(theta, optimizer.update(gradient, optimizer.init(theta))[0])

    with jax.enable_x64(True):
        theta = noisy.student
        for _ in range(40):
            theta = step(theta)
        assert_allclose(found.flatten(), theta.flatten(), atol=1e-11)


def test_sample_sizes_do_not_disturb_the_main_runs(study):
    alone = experiment.run_study(
        np.random.default_rng(0), sizes=SIZES, protocol=PROTOCOL, pairs=1, sample_sizes=()
    )
    assert_allclose(alone.pairs[0]["GD"].errors, study.pairs[0]["GD"].errors, rtol=1e-10)
    assert list(study.by_samples) == [32, 64, 128]
    assert_array_equal(study.by_samples[32][2]["Muon"].errors[0], study.by_samples[128][2]["GD"].errors[0])


def test_writes_every_file_and_overwrites_none(study, tmp_path):
    experiment.write_study(study, tmp_path)
    counts = {"geometry": 2 * 3 * 3, "eigenpairs": 2 * 3 * 30, "clocks": 3 * 2 * 3, "risks": 3}
    for name, count in counts.items():
        assert len(list(csv.DictReader((tmp_path / f"{name}.csv").read_text().splitlines()))) == count
    assert "40 full-batch steps" in (tmp_path / "protocol.md").read_text(encoding="utf-8")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    instance, protocol = experiment.load_instance(tmp_path / "instance.npz")
    assert (instance.sizes, protocol) == (SIZES, PROTOCOL)
    assert_allclose(experiment.replay(instance, protocol)["Muon"].errors, study.pairs[0]["Muon"].errors)
    with pytest.raises(FileExistsError, match="not empty"):
        experiment.write_study(study, tmp_path)


def test_a_diverged_run_stops_and_is_censored():
    pair = experiment.replay(INSTANCE, replace(PROTOCOL, gd_learning_rate=100))
    assert (pair["GD"].diverged, pair["Muon"].diverged) == (True, False)
    assert {pair["GD"].terminal_risk, *pair["GD"].clocks.values()} == {np.inf}
    assert experiment.panel(pair).axes[0].get_title() == "GD (diverged)"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"probe": None, "prob": 1}, r"missing keys \['probe'\].*unknown keys \['prob'\]"),
        ({"student_b": np.zeros(7)}, "in the student, b has shape"),
        ({"labels": np.full(64, np.nan)}, "labels contains NaN"),
        ({"inputs": np.zeros((64, 3))}, "share one k"),
        ({"probe": np.zeros((5, 2))}, "must exceed k"),
        ({"steps": "many"}, "steps must be one number"),
        ({"steps": 30}, "must divide"),
        ({"inputs": np.array([{}])}, "Object arrays"),
    ],
)
def test_a_faulty_instance_file_is_explained(tmp_path, changes, message):
    path = tmp_path / "instance.npz"
    experiment.save_instance(path, INSTANCE, PROTOCOL)
    with np.load(path) as file:
        arrays = dict(file) | changes
    np.savez(path, **{key: value for key, value in arrays.items() if value is not None})
    with pytest.raises(ValueError, match=f"instance.npz: .*{message}"):
        experiment.load_instance(path)


def test_a_file_of_another_kind_is_explained(tmp_path):
    (tmp_path / "instance.npz").write_text("V = 1")
    with pytest.raises(ValueError, match="not a whole"):
        experiment.load_instance(tmp_path / "instance.npz")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: experiment.Sizes(samples=0), "samples must be an integer"),
        (lambda: experiment.Sizes(dimension=10_000), "lower the dimension"),
        (lambda: experiment.Protocol(muon_exponent=-1), "at least 0"),
        (lambda: experiment.Protocol(teacher_weight=50), "between 0 and 1"),
        (lambda: experiment.replay(INSTANCE, PROTOCOL, spectra_at=[5]), "recorded steps"),
        (lambda: experiment.run_study(np.random.default_rng(0), pairs=10**6), "at most"),
    ],
)
def test_refuses_bad_settings(call, message):
    with pytest.raises(ValueError, match=message):
        call()
